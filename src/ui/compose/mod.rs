//! The Compose view: a form, the script and its estimate, side by side.

mod answer;
mod compact;
mod editor;
mod estimate;
mod files;
mod findings;
mod forecast;
mod form;
mod known;
mod script;

pub use answer::Answer;
pub use compact::Estimator;
pub use editor::Editor;
use gloo::events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use yew::prelude::*;

use self::answer::use_answer;
use self::script::Script;
use super::state::{Store, use_store};

#[component]
pub fn Compose() -> Html {
    let store = use_store();
    use_file_drop(&store);
    let (known, tell) = known::use_known(&store);
    let answer = use_answer(&store, &known);
    super::embed::use_answer_reports(&store, &answer);
    let announcement = estimate::use_announcement(&answer);
    let findings = answer.findings.clone();
    let are_current = findings.text == store.draft.script;
    html! {
        <div class="compose">
            { estimate::glance(&answer) }
            { form::card(&store, if are_current { &findings.diagnostics } else { &[] }) }
            <Script {findings} />
            { estimate::card(&store, &answer, &known, &tell) }
            { announcement }
        </div>
    }
}

/// Opens a file that is dropped anywhere on the page. Left alone, the browser would leave the page for it.
#[hook]
fn use_file_drop(store: &Store) {
    let store = store.clone();
    use_effect_with((), move |()| {
        let listeners = ["dragover", "drop"].map(|name| {
            let (store, options) = (store.clone(), EventListenerOptions::enable_prevent_default());
            EventListener::new_with_options(&gloo::utils::window(), name, options, move |event| {
                let data = event.dyn_ref::<DragEvent>().and_then(DragEvent::data_transfer);
                if let Some(data) = data.filter(|data| data.types().includes(&"Files".into(), 0)) {
                    event.prevent_default();
                    files::open_first(&store, data.files().filter(|_| name == "drop"));
                }
            })
        });
        move || drop(listeners)
    });
}
