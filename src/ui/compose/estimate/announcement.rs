//! The answer in brief, for a screen reader.

use yew::prelude::*;

use super::{Answer, cost, obstacle, start, verdict};
use crate::diagnostic::Severity;
use crate::units::count_of;

/// It changes only once an answer has settled. The card follows each keystroke, which would be chatter.
#[hook]
pub fn use_announcement(answer: &Answer) -> Html {
    let said = use_mut_ref(Html::default);
    if answer.is_settled() {
        *said.borrow_mut() = in_brief(answer);
    }
    let said = said.borrow().clone();
    html! { <div class="unseen announcement" aria-live="polite" aria-atomic="true">{ said }</div> }
}

fn in_brief(answer: &Answer) -> Html {
    let count = |severity, noun| {
        count_of(answer.findings.diagnostics.iter().filter(|each| each.severity == severity).count(), noun)
    };
    let findings = format!("{}, {}.", count(Severity::Error, "error"), count(Severity::Warning, "warning"));
    html! {
        <>
            { verdict(answer) }
            if let Some(error) = obstacle(answer) { <p>{ &error.message }</p> }
            if let Some(figures) = &answer.figures { { cost::figure(figures) }{ start::figure(figures) } }
            <p>{ findings }</p>
        </>
    }
}
