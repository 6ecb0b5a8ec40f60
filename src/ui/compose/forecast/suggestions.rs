//! Edits that did better in the simulation.

use yew::prelude::*;

use crate::advice::Question;
use crate::advice::forecast::{Comparison, Suggestion};
use crate::ui::components::Disclosure;
use crate::units::count_of;

pub fn suggestions(comparison: &Comparison, is_done: bool, choose: &Callback<Question>) -> Html {
    const TITLE: &str = "Start sooner, pay less";
    let found = &comparison.suggestions;
    if found.is_empty() {
        let state = if is_done { "no edit does better" } else { "trying edits…" };
        return html! { <p class="no-suggestions"><strong>{ TITLE }</strong><span class="faint">{ state }</span></p> };
    }
    html! {
        <Disclosure title={TITLE} summary={count_of(found.len(), "idea")} open=true>
            <ul class="suggestions" aria-label="Suggestions">{ for found.iter().map(|each| line(each, choose)) }</ul>
        </Disclosure>
    }
}

fn line(suggestion: &Suggestion, choose: &Callback<Question>) -> Html {
    html! {
        <li>
            <p><strong>{ &suggestion.title }</strong>{ &suggestion.effect }</p>
            if let Some(question) = suggestion.question.clone() {
                <button
                    type="button"
                    class="button"
                    aria-label={format!("Apply: {}", suggestion.title)}
                    onclick={choose.reform(move |_| question.clone())}
                >
                    { "Apply" }
                </button>
            }
        </li>
    }
}
