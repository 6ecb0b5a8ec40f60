//! Keeps an estimate of the draft up to date, without ever making typing wait for it.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use yew::prelude::*;

use super::editor::Findings;
use super::known::Known;
use crate::advice::forecast::{Forecast, Inquiry, Why};
use crate::advice::{Estimate, Figures, estimate, quick_check};
use crate::diagnostic::Diagnostic;
use crate::ui::state::{State, Store};
use crate::ui::worker::{Task, use_task};

/// Longer than the gap between two keystrokes, and shorter than anyone notices.
const PAUSE_MILLISECONDS: u32 = 120;

#[derive(Clone)]
pub struct Answer {
    /// `None` if the command line never gets as far as the script.
    pub inquiry: Option<Inquiry>,
    /// Of the simulation that it was worked out in.
    revision: u32,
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

/// The first answer comes at once. After a change, the last one stays until the user pauses.
#[hook]
pub fn use_answer(store: &Store, known: &Rc<Known>) -> Rc<Answer> {
    let answer = use_state(|| Rc::new(Answer::of(store, known)));
    let is_first = use_mut_ref(|| true);
    let (setter, latest) = (answer.setter(), store.clone());
    use_effect_with(
        (store.draft.clone(), store.settings.clone(), store.revision, store.is_loaded, known.clone()),
        move |(.., known)| {
            let known = known.clone();
            let refresh = move || setter.set(Rc::new(Answer::of(&latest, &known)));
            let timer = (!is_first.replace(false)).then(|| Timeout::new(PAUSE_MILLISECONDS, refresh));
            move || drop(timer)
        },
    );
    let check = answer.task(store, |inquiry| Task::Check(inquiry.question));
    let checked = use_task::<Vec<Diagnostic>>(check).value;
    let forecast = use_task::<Forecast>(answer.task(store, Task::Forecast));
    let findings = use_memo((answer.findings.clone(), checked), |(quick, checked)| match checked {
        Some(found) => Rc::new(Findings { text: quick.text.clone(), diagnostics: found.to_vec() }),
        None => quick.clone(),
    });
    let latest_forecast = forecast.latest.filter(|_| forecast.value.is_some() || !forecast.is_done);
    let key = (Rc::as_ptr(&answer), findings, forecast.value, forecast.is_done);
    let refined = use_memo(key, |(_, findings, forecast, is_done)| {
        let is_refining = answer.figures.is_some() && !is_done;
        let mut refined =
            Answer { findings: (**findings).clone(), is_refining, latest_forecast, ..Answer::clone(&answer) };
        if let (Some(figures), Some(forecast)) = (&mut refined.figures, forecast) {
            figures.adopt(forecast.clone());
        }
        // While the quick answer is held, no later one can have its address.
        (Rc::new(refined), (*answer).clone())
    });
    refined.0.clone()
}

impl Answer {
    /// `None` while the answer is about a simulation that has since changed, and may be of another site.
    pub fn task(&self, state: &State, task: fn(Inquiry) -> Task) -> Option<Rc<Task>> {
        self.inquiry.clone().filter(|_| self.revision == state.revision).map(task).map(Rc::new)
    }

    fn of(state: &State, known: &Known) -> Self {
        let (inquiry, estimate) = match state.draft.question(state.user()) {
            Ok(question) => {
                let inquiry = known.inquiry(question);
                let present = inquiry.charged(state.simulation());
                let mut estimate = estimate(&present, &inquiry.question);
                if state.is_loaded {
                    estimate.diagnostics = quick_check(&present, &inquiry.question, &estimate);
                }
                (Some(inquiry), estimate)
            }
            Err(diagnostic) => {
                (None, Estimate { accepted: false, diagnostics: vec![*diagnostic], figures: None })
            }
        };
        Self {
            inquiry,
            revision: state.revision,
            is_refining: false,
            latest_forecast: None,
            why: estimate
                .figures
                .as_ref()
                .filter(|_| state.is_loaded)
                .and_then(Figures::why_it_waits)
                .map(Rc::new),
            accepted: estimate.accepted,
            findings: Rc::new(Findings {
                text: state.draft.script.clone(),
                diagnostics: estimate.diagnostics,
            }),
            figures: estimate.figures,
        }
    }
}
