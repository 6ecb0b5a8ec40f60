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
mod pause;
mod script;

pub use answer::Answer;
pub use compact::Estimator;
pub use editor::Editor;
use yew::prelude::*;

use self::answer::use_answer;
use self::pause::{use_drawn_at_rest, use_is_typing};
use self::script::Script;
use super::components::use_file_drop;
use super::state::{Store, use_store};

#[component]
pub fn Compose() -> Html {
    let store = use_store();
    use_script_drop(&store);
    let (known, tell) = known::use_known(&store);
    let answer = use_answer(&store, &known);
    super::embed::use_answer_reports(&store, &answer);
    let announcement = estimate::use_announcement(&answer);
    let findings = answer.findings.clone();
    let are_current = findings.text == store.draft.script;
    // The headline and the checks follow each key. The rest would slow them down, and jump about.
    let is_typing = use_is_typing(&store);
    let faults = if are_current { &findings.diagnostics[..] } else { &[] };
    let form = use_drawn_at_rest(is_typing, || form::card(&store, faults));
    let details = use_drawn_at_rest(is_typing, || estimate::details(&store, &answer, &known, &tell));
    html! {
        <div class="compose">
            { estimate::glance(&answer) }
            { form }
            <Script {findings} />
            { estimate::card(&store, &answer, &known, &tell, details) }
            { announcement }
        </div>
    }
}

#[hook]
fn use_script_drop(store: &Store) {
    let store = store.clone();
    use_file_drop(Callback::from(move |dropped| files::open_first(&store, dropped)));
}
