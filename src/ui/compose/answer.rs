//! Keeps an estimate of the draft up to date, without ever making typing wait for it.

use std::rc::Rc;

use js_sys::Date;
use yew::prelude::*;

use super::editor::Findings;
use super::known::Known;
use super::pause::use_pause;
use crate::advice::forecast::{Forecast, Inquiry, Why};
use crate::advice::{Figures, estimate, quick_check};
use crate::diagnostic::Diagnostic;
use crate::ui::draft::Draft;
use crate::ui::state::{State, Store};
use crate::ui::worker::{Task, use_task};

/// Where answers take longer, as for a huge script or queue, they too wait for a pause.
const SLOW_MILLISECONDS: f64 = 50.0;

#[derive(Clone)]
pub struct Answer {
    /// `None` if the command line never gets as far as the script.
    pub inquiry: Option<Inquiry>,
    /// Of the simulation that it was worked out in.
    revision: u32,
    /// Whether the user has stopped typing, so that longer work is worth starting.
    is_paused: bool,
    /// Whether the forecast is still being refined.
    pub is_refining: bool,
    /// The forecast, or until there is one, that of an earlier answer, whose room is kept for it.
    pub latest_forecast: Option<Rc<Forecast>>,
    /// `None` for a job that starts at once.
    pub why: Option<Rc<Why>>,
    pub accepted: bool,
    pub findings: Rc<Findings>,
    pub figures: Option<Figures>,
}

/// The cost and the checks follow each keystroke. The worker's dry run and forecast follow each pause.
#[hook]
pub fn use_answer(store: &Store, known: &Rc<Known>) -> Rc<Answer> {
    let answer = use_quick_answer(store, known);
    let check = answer.task(store, |inquiry| Task::Check(inquiry.question));
    let checked = use_task::<Vec<Diagnostic>>(check).value;
    let forecast = use_task::<Forecast>(answer.task(store, Task::Forecast));
    let findings = use_memo((answer.findings.clone(), checked), |(quick, checked)| match checked {
        Some(found) => Rc::new(Findings { text: quick.text.clone(), diagnostics: found.to_vec() }),
        None => quick.clone(),
    });
    let latest_forecast = forecast.latest.filter(|_| forecast.value.is_some() || !forecast.is_done);
    let forecast_of = use_mut_ref(|| None::<Rc<Answer>>);
    if forecast.value.is_some() {
        forecast_of.replace(Some(answer.clone()));
    }
    // While the script's body is edited, the start must not flicker between two kinds of figure.
    let still_holds = forecast_of.borrow().as_ref().is_some_and(|earlier| earlier.is_for_same_job(&answer));
    let key =
        (Rc::as_ptr(&answer), findings, latest_forecast.clone().filter(|_| still_holds), forecast.is_done);
    let refined = use_memo(key, |(_, findings, forecast, is_done)| {
        let is_refining = answer.figures.is_some() && !is_done;
        let mut refined =
            Answer { findings: (**findings).clone(), is_refining, latest_forecast, ..Answer::clone(&answer) };
        if let (Some(figures), Some(forecast)) = (&mut refined.figures, forecast) {
            figures.adopt(forecast.clone());
        }
        // While the quick answer is held, no later one can have its address.
        (Rc::new(refined), answer.clone())
    });
    refined.0.clone()
}

/// What the page's own thread works out. A simulation that moves is followed only when it pauses.
#[hook]
fn use_quick_answer(store: &Store, known: &Rc<Known>) -> Rc<Answer> {
    let inputs = Inputs { draft: store.draft.clone(), known: known.clone(), revision: store.revision };
    let is_paused = use_pause(inputs.clone());
    let last = use_mut_ref(|| None::<Worked>);
    let worked = match last.take() {
        Some(worked) if !worked.is_due(&inputs, is_paused, store.is_loaded) => worked,
        earlier => {
            let began = Date::now();
            let answer = Rc::new(Answer::of(store, known));
            let is_slow = Date::now() - began > SLOW_MILLISECONDS;
            let slow_times = if is_slow { earlier.map_or(0, |earlier| earlier.slow_times) + 1 } else { 0 };
            Worked { answer, inputs, is_loaded: store.is_loaded, slow_times }
        }
    };
    let answer = worked.answer.clone();
    last.replace(Some(worked));
    let marked = use_memo((Rc::as_ptr(&answer), is_paused), |_| {
        (Rc::new(Answer { is_paused, ..Answer::clone(&answer) }), answer.clone())
    });
    marked.0.clone()
}

#[derive(Clone, PartialEq)]
struct Inputs {
    draft: Rc<Draft>,
    known: Rc<Known>,
    revision: u32,
}

struct Worked {
    answer: Rc<Answer>,
    inputs: Inputs,
    is_loaded: bool,
    /// How many answers in a row have been slow. One alone may only have met code that was not yet compiled.
    slow_times: u32,
}

impl Worked {
    fn is_due(&self, inputs: &Inputs, is_paused: bool, is_loaded: bool) -> bool {
        let is_edited = self.inputs.draft != inputs.draft || self.inputs.known != inputs.known;
        self.is_loaded != is_loaded
            || if is_paused { self.inputs != *inputs } else { is_edited && self.slow_times < 2 }
    }
}

impl Answer {
    /// Whether the user has paused, and the worker has nothing more to add to the start.
    pub fn is_settled(&self) -> bool {
        self.is_paused && !self.is_refining
    }

    /// `None` while the user types, or the answer is about a simulation that has since changed.
    pub fn task(&self, state: &State, task: fn(Inquiry) -> Task) -> Option<Rc<Task>> {
        self.inquiry
            .clone()
            .filter(|_| self.is_paused && self.revision == state.revision)
            .map(task)
            .map(Rc::new)
    }

    /// Whether both ask the same simulation for the same thing, whatever commands their scripts hold.
    fn is_for_same_job(&self, other: &Self) -> bool {
        let usage = |answer: &Self| answer.inquiry.as_ref().map(|inquiry| inquiry.recent_usage);
        let (Some(own), Some(others)) = (&self.figures, &other.figures) else { return false };
        (self.revision, usage(self), &own.programs) == (other.revision, usage(other), &others.programs)
            && own.trial.job().request == others.trial.job().request
    }

    fn of(state: &State, known: &Known) -> Self {
        let (inquiry, accepted, diagnostics, figures) = match state.draft.question(state.user()) {
            Ok(question) => {
                let inquiry = known.inquiry(question);
                let present = inquiry.charged(state.simulation());
                let estimate = estimate(&present, &inquiry.question);
                let checked = state.is_loaded.then(|| quick_check(&present, &inquiry.question, &estimate));
                (Some(inquiry), estimate.accepted, checked.unwrap_or(estimate.diagnostics), estimate.figures)
            }
            Err(diagnostic) => (None, false, vec![*diagnostic], None),
        };
        Self {
            inquiry,
            revision: state.revision,
            is_paused: false,
            is_refining: false,
            latest_forecast: None,
            why: figures.as_ref().filter(|_| state.is_loaded).and_then(Figures::why_it_waits).map(Rc::new),
            accepted,
            findings: Rc::new(Findings { text: state.draft.script.clone(), diagnostics }),
            figures,
        }
    }
}
