//! The Estimate card: whether Slurm takes the job, what it costs, and when and where it starts.

mod announcement;
mod cost;
mod request;
mod start;

pub use announcement::use_announcement;

use std::rc::Rc;

use yew::prelude::*;

use super::answer::Answer;
use super::forecast;
use super::known::Known;
use crate::advice::{Figures, Start};
use crate::diagnostic::{Diagnostic, Severity};
use crate::ui::components::{Card, Look, Tone, badge, prose};
use crate::ui::simulate::submit_button;
use crate::ui::state::Store;

/// `details` go below the forecast.
pub fn card(
    store: &Store,
    answer: &Answer,
    known: &Rc<Known>,
    tell: &Callback<Known>,
    details: Html,
) -> Html {
    let actions = html! { <>{ verdict(answer) }{ submit_button(store, Look::Primary) }</> };
    let other_days = |figures| store.is_loaded.then(|| forecast::other_days(store, answer, figures));
    html! {
        <Card title="Estimate" class="estimate" {actions}>
            <div aria-busy={answer.is_refining.to_string()}>
                { obstacle(answer).map(explain) }
                { answer.figures.as_ref().map(|figures| headline(store, figures, other_days(figures))) }
            </div>
            if store.is_loaded { { forecast::choices(store, answer, known, tell) } }
            { details }
            if store.is_loaded { { forecast::explainer() } }
        </Card>
    }
}

pub fn details(store: &Store, answer: &Answer, known: &Rc<Known>, tell: &Callback<Known>) -> Html {
    html! {
        if let Some(figures) = &answer.figures {
            { cost::breakdown(figures) }
            { start::queue(figures, answer.why.as_deref()) }
            if store.is_loaded { { forecast::fair_share(figures, known, tell) } }
            { request::effective(figures) }
        }
    }
}

/// The card without its details, which are a link away.
pub fn brief(store: &Store, answer: &Answer, link: Html) -> Html {
    html! {
        <Card title="Estimate" class="estimate" actions={html! { <>{ verdict(answer) }{ link }</> }}>
            <div aria-busy={answer.is_refining.to_string()}>
                { obstacle(answer).map(explain) }
                { answer.figures.as_ref().map(|figures| headline(store, figures, None)) }
            </div>
        </Card>
    }
}

/// The answer in one line, for a screen on which the card is out of sight.
pub fn glance(answer: &Answer) -> Html {
    html! {
        <div class="glance card" aria-hidden="true">
            if let Some(figures) = &answer.figures { { cost::figure(figures) }{ start::figure(figures) } }
            if let Some(error) = obstacle(answer) { <p class="glance-obstacle">{ verdict(answer) }{ " " }{ prose(&error.message) }</p> }
        </div>
    }
}

fn verdict(answer: &Answer) -> Html {
    match obstacle(answer) {
        _ if !answer.accepted => badge(Tone::Danger, "Refused"),
        Some(_) => badge(Tone::Warning, "Accepted, but stuck"),
        None => badge(Tone::Good, "Accepted"),
    }
}

/// The error that keeps the job from being accepted, or from ever starting.
fn obstacle(answer: &Answer) -> Option<&Diagnostic> {
    // A refusal is only a note when the real cluster may well accept the job.
    let is_obstacle = |found: &&Diagnostic| found.severity == Severity::Error || found.slurm_says.is_some();
    let mut errors = answer.findings.diagnostics.iter().filter(is_obstacle);
    match &answer.figures {
        _ if !answer.accepted => errors.min_by_key(|error| (error.severity, error.slurm_says.is_none())),
        Some(Figures { start: Start::Unknown(_), .. }) | None => {
            errors.find(|error| error.code == "never-starts")
        }
        Some(_) => None,
    }
}

/// What to do about it is under the script.
fn explain(error: &Diagnostic) -> Html {
    html! {
        <div class="card-section stack obstacle">
            if let Some(words) = &error.slurm_says { <pre class="verbatim">{ words.trim_end() }</pre> }
            <p><strong>{ prose(&error.message) }</strong></p>
        </div>
    }
}

fn headline(store: &Store, figures: &Figures, other_days: Option<Html>) -> Html {
    html! {
        <div class="card-section stack">
            <div class="headline">
                <div>{ cost::figure(figures) }{ cost::caption(figures) }</div>
                <div>{ start::figure(figures) }{ start::caption(figures) }</div>
            </div>
            { other_days }
            <p class="small-print">
                { cost::small_print(figures) }{ " " }{ start::caveat(store) }
            </p>
        </div>
    }
}

/// A large number under its name.
fn figure(name: &str, value: String, unit: &str) -> Html {
    html! {
        <p class="figure" style={format!("--length:{}", value.len() + unit.len() / 2)}>
            <span class="figure-name">{ name }</span>
            <strong>{ value }</strong>{ " " }{ unit }
        </p>
    }
}
