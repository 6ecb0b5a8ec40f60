//! The page as part of another: in an iframe, whose address says `?embed=`, or as a JavaScript library.

mod library;

use std::rc::Rc;

use js_sys::JsString;
use wasm_bindgen::prelude::*;
use yew::prelude::*;

use super::address;
use super::compose::{Answer, Estimator};
use super::draft::FILE_NAME;
use super::host::host;
use super::player::Control;
use super::state::{Action, Notice, Store, Theme, use_store};
use super::terminal::Terminal;
use crate::format::json;
use crate::input::limits;
use crate::{api, session};

#[wasm_bindgen]
extern "C" {
    /// The line to the page around this one. `web/embed/frame.ts` is the other side.
    pub type Embedder;

    #[wasm_bindgen(method, js_name = startingScript)]
    pub fn starting_script(this: &Embedder) -> Option<String>;

    /// Says that the page is drawn, and from then on passes on a new script, and whether to be dark.
    #[wasm_bindgen(method)]
    fn connect(this: &Embedder, set_script: JsValue, set_dark: JsValue);

    #[wasm_bindgen(method, js_name = reportScript)]
    fn report_script(this: &Embedder, script: &str);

    #[wasm_bindgen(method, js_name = reportEstimate)]
    fn report_estimate(this: &Embedder, json: &str);
}

/// How much of the page an embed shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Embed {
    Estimator,
    Terminal,
    Lesson,
    All,
}

impl Embed {
    /// `None` on the page itself. `web/embed/frame.ts` has refused any other name.
    pub fn chosen() -> Option<Self> {
        address::parameter("embed").map(|name| match name.as_str() {
            "estimator" => Self::Estimator,
            "terminal" => Self::Terminal,
            "lesson" => Self::Lesson,
            _ => Self::All,
        })
    }

    /// What takes the place of the header, the views and the drawer, if anything does.
    pub fn alone(self) -> Option<Html> {
        match self {
            Self::Estimator => Some(html! { <Estimator /> }),
            Self::Terminal => Some(html! { <LoneTerminal /> }),
            Self::Lesson | Self::All => None,
        }
    }
}

/// It has no editor beside it, so the script is a file in the home folder.
#[component]
fn LoneTerminal() -> Html {
    let store = use_store();
    let dispatcher = store.dispatcher();
    use_effect_with(store.draft.script.clone(), move |script| {
        let write = session::Action::WriteFile { path: FILE_NAME.into(), text: script.clone() };
        dispatcher.dispatch(Action::Control(Control::Act(write)));
    });
    html! { <main class="lone-terminal"><h1 class="unseen">{ "Sandbatch" }</h1><Terminal is_alone=true /></main> }
}

/// Keeps the script and the theme in step with the page around this one.
#[hook]
pub fn use_embedder(store: &Store) {
    use_effect_with(store.draft.script.clone(), |script| {
        host().embedder().iter().for_each(|embedder| embedder.report_script(script));
    });
    let (for_script, for_theme) = (store.dispatcher(), store.dispatcher());
    use_effect_with((), move |()| {
        let Some(embedder) = host().embedder() else { return };
        let set_script = move |script: JsString| {
            for_script.dispatch(match limits::SCRIPT.check(script.length() as usize) {
                Ok(()) => Action::SetScript(script.into()),
                Err(refusal) => {
                    Action::Notify(Notice::new(format!("The page's script was not opened: {refusal}.")))
                }
            });
        };
        let set_dark = move |is_dark| {
            for_theme.dispatch(Action::SetTheme(Some(if is_dark { Theme::Dark } else { Theme::Light })));
        };
        embedder.connect(
            Closure::<dyn FnMut(JsString)>::new(set_script).into_js_value(),
            Closure::<dyn FnMut(bool)>::new(set_dark).into_js_value(),
        );
    });
}

/// Tells the page around this one of each answer that is shown.
#[hook]
pub fn use_answer_reports(store: &Store, answer: &Rc<Answer>) {
    let (answer, store) = (answer.clone(), store.clone());
    use_effect_with(Rc::as_ptr(&answer), move |_| {
        if let Some(embedder) = host().embedder() {
            embedder.report_estimate(&in_json(&store, &answer));
        }
        // While it is held, no later answer can have its address.
        move || drop(answer)
    });
}

#[inline(never)]
fn in_json(store: &Store, answer: &Answer) -> String {
    let findings = &answer.findings;
    let diagnostics = api::Diagnostic::all(&store.draft.file_name, &findings.text, &findings.diagnostics);
    let estimate =
        api::Estimate::of(answer.accepted, diagnostics, answer.figures.as_ref(), store.settings.load);
    json(&estimate)
}
