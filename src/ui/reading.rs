//! Takes in a chosen file or a paste, unless it is past its limit.

use gloo::events::{EventListener, EventListenerOptions, EventListenerPhase};
use js_sys::{JsString, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Element, File};
use yew::prelude::*;

use super::state::{Action, Notice, Store};
use crate::input::{SizeLimit, limits};

// Unlike web-sys's, these leave the text in JavaScript, however long it is.
#[wasm_bindgen]
extern "C" {
    type PasteEvent;
    type Clipboard;

    #[wasm_bindgen(method, getter, js_name = clipboardData)]
    fn clipboard(this: &PasteEvent) -> Option<Clipboard>;

    #[wasm_bindgen(method, js_name = getData)]
    fn data(this: &Clipboard, format: &str) -> JsString;
}

/// A file that is too large is refused unread.
pub async fn bytes_of(file: &File, limit: &SizeLimit) -> Result<Vec<u8>, Notice> {
    limit.check(file.size() as usize).map_err(|refusal| not_opened(file, &refusal))?;
    let buffer = JsFuture::from(file.array_buffer()).await;
    let buffer = buffer.map_err(|_| not_opened(file, "the browser could not read it; is it a folder?"))?;
    Ok(Uint8Array::new(&buffer).to_vec())
}

pub fn not_opened(file: &File, cause: &str) -> Notice {
    let stop = if cause.ends_with('?') { "" } else { "." };
    Notice::new(format!("{} was not opened: {cause}{stop}", file.name()))
}

/// Stops a paste that is too long before it replaces anything, and before the browser lays it out.
#[hook]
pub fn use_paste_limits(store: &Store) {
    let dispatcher = store.dispatcher();
    use_effect_with((), move |()| {
        let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
        let listener =
            EventListener::new_with_options(&gloo::utils::window(), "paste", options, move |event| {
                let (Some(field), Some(clipboard)) =
                    (event.target_dyn_into::<Element>(), event.unchecked_ref::<PasteEvent>().clipboard())
                else {
                    return;
                };
                if let Err(refusal) = limit_in(&field).check(clipboard.data("text/plain").length() as usize) {
                    event.prevent_default();
                    event.stop_propagation();
                    dispatcher
                        .dispatch(Action::Notify(Notice::new(format!("Nothing was pasted: {refusal}."))));
                }
            });
        move || drop(listener)
    });
}

fn limit_in(field: &Element) -> &'static SizeLimit {
    let is_in = |selector| matches!(field.closest(selector), Ok(Some(_)));
    if is_in(".editor") {
        limits::SCRIPT
    } else if is_in("input, .command") {
        limits::TYPED
    } else {
        limits::PASTED
    }
}
