//! What the page asks of JavaScript. `web/host.ts` is the other side.

use std::cell::OnceCell;

use wasm_bindgen::prelude::*;
use web_sys::Element;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Host;

    #[wasm_bindgen(method, js_name = createEditor)]
    pub fn create_editor(this: &Host, parent: &Element, options: JsValue) -> CodeMirror;

    /// Fetches the part of the Wasm that the first estimate does not need. Resolves to whether it came.
    #[wasm_bindgen(method, js_name = loadRest)]
    pub async fn load_rest(this: &Host) -> JsValue;

    /// Resolves to bytes, or to nothing if there is no such file, and fails with the cause as a string. It gives up
    /// on a file once it has more than `most` bytes.
    #[wasm_bindgen(method, js_name = fetchFile)]
    pub fn fetch_file(this: &Host, address: &str, most: usize) -> js_sys::Promise;

    #[wasm_bindgen(method)]
    pub fn parameter(this: &Host, name: &str) -> Option<String>;

    #[wasm_bindgen(method, js_name = forgetParameter)]
    pub fn forget_parameter(this: &Host, name: &str);

    /// `hear` is given the runner's replies, or nothing if the worker has died.
    #[wasm_bindgen(method, js_name = startBackground)]
    pub fn start_background(this: &Host, hear: &Closure<dyn FnMut(Option<String>)>) -> Background;

    pub type Background;

    #[wasm_bindgen(method)]
    pub fn send(this: &Background, message: &str);

    /// Where others can open this page. There is no such place for a page on disk.
    #[wasm_bindgen(method, js_name = pageAddress)]
    pub fn page_address(this: &Host) -> Option<String>;

    /// Whether the part that [`Host::load_rest`] fetches is here already.
    #[wasm_bindgen(method, js_name = hasRest)]
    pub fn has_rest(this: &Host) -> bool;

    /// Leaves a copy of the script where a crash of the Wasm cannot take it.
    #[wasm_bindgen(method, js_name = rememberScript)]
    pub fn remember_script(this: &Host, name: &str, text: &str);

    /// Replaces the page with an apology and that script.
    #[wasm_bindgen(method)]
    pub fn crash(this: &Host, cause: &str);

    #[wasm_bindgen(method, js_name = showDialog)]
    pub fn show_dialog(this: &Host, dialog: &Element);

    #[wasm_bindgen(method, js_name = closeDialog)]
    pub fn close_dialog(this: &Host, dialog: &Element);

    /// Resolves to whether the text reached the clipboard.
    #[wasm_bindgen(method)]
    pub async fn copy(this: &Host, text: &str) -> JsValue;

    #[wasm_bindgen(method)]
    pub fn download(this: &Host, name: &str, text: &str);

    /// `None` unless the page is an embed.
    #[wasm_bindgen(method, getter)]
    pub fn embedder(this: &Host) -> Option<super::embed::Embedder>;

    #[wasm_bindgen(method, js_name = prefersDark)]
    pub fn prefers_dark(this: &Host) -> bool;

    /// Whether the reader has asked their system for reduced motion.
    #[wasm_bindgen(method, js_name = prefersStillness)]
    pub fn prefers_stillness(this: &Host) -> bool;

    /// Moves the focus to the first match of a CSS selector that is drawn.
    #[wasm_bindgen(method, js_name = focusOn)]
    pub fn focus_on(this: &Host, selector: &str);

    #[wasm_bindgen(method, js_name = hasSelection)]
    pub fn has_selection(this: &Host) -> bool;

    /// Reports the element's width and height, at once and whenever they change.
    #[wasm_bindgen(method, js_name = watchSize)]
    pub fn watch_size(this: &Host, element: &Element, report: &Closure<dyn FnMut(i32, i32)>) -> SizeWatcher;

    pub type SizeWatcher;

    #[wasm_bindgen(method)]
    pub fn disconnect(this: &SizeWatcher);

    /// `web/rows.ts` says what is reported.
    #[wasm_bindgen(method, js_name = watchRows)]
    pub fn watch_rows(this: &Host, list: &Element, report: &RowReport) -> RowWatcher;

    pub type RowWatcher;

    #[wasm_bindgen(method, js_name = measureSoon)]
    pub fn measure_soon(this: &RowWatcher);

    #[wasm_bindgen(method)]
    pub fn reveal(this: &RowWatcher, child: usize);

    #[wasm_bindgen(method)]
    pub fn disconnect(this: &RowWatcher);

    /// Its positions count UTF-16 code units.
    pub type CodeMirror;

    #[wasm_bindgen(method, js_name = setText)]
    pub fn set_text(this: &CodeMirror, text: &str);

    #[wasm_bindgen(method, js_name = setFindings)]
    pub fn set_findings(this: &CodeMirror, text: &str, json: &str);

    #[wasm_bindgen(method)]
    pub fn select(this: &CodeMirror, from: usize, to: usize);

    #[wasm_bindgen(method)]
    pub fn destroy(this: &CodeMirror);
}

pub type RowReport = Closure<dyn FnMut(f64, f64, Vec<f64>, i32)>;

thread_local! {
    static HOST: OnceCell<Host> = const { OnceCell::new() };
}

pub fn host() -> Host {
    HOST.with(|host| host.get().cloned()).expect("the host is installed before anything is drawn")
}

impl Host {
    pub fn install(self) {
        HOST.with(|host| drop(host.set(self)));
    }
}
