//! The parts of the Estimate card that the worker fills in.

mod array;
mod days;
mod explain;
mod partitions;
mod risk;
mod share;
mod speeds;
mod suggestions;

use std::rc::Rc;

pub use days::other_days;
pub use share::fair_share;
use yew::prelude::*;

use self::array::Array;
use self::explain::Explainer;
use self::partitions::Partitions;
use super::answer::Answer;
use super::known::Known;
use crate::advice::Question;
use crate::advice::forecast::{Comparison, Forecast};
use crate::ui::components::Same;
use crate::ui::state::{Action, Store, use_store};
use crate::ui::worker::{Task, use_task};

/// What the job risks, how its array goes, and what else the user could ask for.
pub fn choices(store: &Store, answer: &Answer, known: &Rc<Known>, tell: &Callback<Known>) -> Html {
    let figures = answer.figures.as_ref();
    let array = figures.filter(|figures| figures.trial.job().array.is_some()).map(|figures| {
        let (task, forecast) = (answer.task(store, |inquiry| Task::Sweep(inquiry.question)), answer.latest_forecast.clone());
        html! { <Array {task} {forecast} is_stale={figures.forecast.is_none()} count={figures.tasks} deadline={figures.trial.job().request.deadline} /> }
    });
    let (forecast, has_figures) = (figures.and_then(|figures| figures.forecast.clone()), figures.is_some());
    // The chosen partition's start comes first.
    let task = answer.task(store, Task::Compare).filter(|_| forecast.is_some() || !answer.is_refining);
    html! {
        <>
            { figures.zip(answer.latest_forecast.as_deref()).and_then(|(figures, forecast)| risk::risk(figures, forecast)) }
            { array }
            if answer.inquiry.is_some() { <Alternatives {task} {has_figures} {forecast} known={known.clone()} tell={tell.clone()} /> }
        </>
    }
}

pub fn explainer() -> Html {
    html! { <Explainer /> }
}

#[derive(PartialEq, Properties)]
struct AlternativesProps {
    task: Option<Rc<Task>>,
    has_figures: bool,
    forecast: Option<Rc<Forecast>>,
    known: Rc<Known>,
    tell: Callback<Known>,
}

/// The last comparison stays in place until there is a new one, so that the card does not jump.
#[component]
fn Alternatives(props: &AlternativesProps) -> Html {
    let (store, progress) = (use_store(), use_task::<Comparison>(props.task.clone()));
    // It stays the same while the user types, so that the table is not drawn at each key.
    let choose = use_callback(progress.latest.clone().map(Same), {
        let dispatcher = store.dispatcher();
        move |to: Question, comparison| {
            let Some(from) = comparison.as_ref().map(|comparison| &comparison.0.question) else { return };
            if let Some(words) = shlex::try_join(to.options.iter().map(String::as_str))
                .ok()
                .filter(|_| to.options != from.options)
            {
                dispatcher.dispatch(Action::SetOverrides(words));
            }
            dispatcher.dispatch(Action::Rewrite { from: from.script.clone(), to: to.script });
        }
    });
    if let Some(cause) = &progress.failure {
        return html! { <p class="card-section small-print">{ format!("There is no forecast. {cause}") }</p> };
    }
    let Some(comparison) = progress.latest.filter(|comparison| !comparison.offers.is_empty()) else {
        return Html::default();
    };
    html! {
        <div class="alternatives" aria-busy={progress.value.is_none().to_string()}>
            if props.has_figures { { suggestions::suggestions(&comparison, progress.is_done, &choose) } }
            <Partitions
                {comparison}
                {choose}
                forecast={props.forecast.clone().filter(|_| progress.value.is_some())}
                is_done={progress.is_done}
                known={props.known.clone()}
                tell={props.tell.clone()}
            />
        </div>
    }
}
