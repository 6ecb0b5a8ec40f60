//! Compose at the size of a figure in a manual: the main controls, the script, and its cost and start.

use std::rc::Rc;

use yew::prelude::*;

use super::answer::use_answer;
use super::script::Script;
use super::{estimate, form, use_script_drop};
use crate::ui::embed::use_answer_reports;
use crate::ui::share::script_link;
use crate::ui::state::use_store;

#[component]
pub fn Estimator() -> Html {
    let store = use_store();
    use_script_drop(&store);
    let answer = use_answer(&store, &Rc::default());
    use_answer_reports(&store, &answer);
    let announcement = estimate::use_announcement(&answer);
    let findings = answer.findings.clone();
    let are_current = findings.text == store.draft.script;
    let link = html! {
        if let Some(href) = script_link(&store.settings, &store.draft.script) {
            <a {href} target="_blank">{ "Run it in Sandbatch" }</a>
        }
    };
    html! {
        <main class="estimator">
            <h1 class="unseen">{ "Sandbatch" }</h1>
            { form::strip(&store, if are_current { &findings.diagnostics } else { &[] }) }
            <Script {findings} />
            { estimate::brief(&store, &answer, link) }
            { announcement }
        </main>
    }
}
