//! Keeps an estimate of the draft up to date, without ever making typing wait for it.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use yew::prelude::*;

use super::editor::Findings;
use crate::advice::{Figures, Question, estimate, quick_check};
use crate::diagnostic::Diagnostic;
use crate::ui::state::{State, Store};
use crate::ui::worker::{Task, use_task};

/// Longer than the gap between two keystrokes, and shorter than anyone notices.
const PAUSE_MILLISECONDS: u32 = 120;
const FUTURES: u64 = 5;

#[derive(Clone)]
pub struct Answer {
    /// `None` if the command line never gets as far as the script.
    pub question: Option<Question>,
    pub accepted: bool,
    pub findings: Rc<Findings>,
    pub figures: Option<Figures>,
}

/// The first answer comes at once. After a change, the last one stays until the user pauses.
#[hook]
pub fn use_answer(store: &Store) -> Rc<Answer> {
    let answer = use_state(|| Rc::new(Answer::of(store)));
    let is_first = use_mut_ref(|| true);
    let (setter, latest) = (answer.setter(), store.clone());
    use_effect_with(
        (store.draft.clone(), store.settings.clone(), store.revision, store.is_loaded),
        move |_| {
            let refresh = move || setter.set(Rc::new(Answer::of(&latest)));
            let timer = (!is_first.replace(false)).then(|| Timeout::new(PAUSE_MILLISECONDS, refresh));
            move || drop(timer)
        },
    );
    let check = answer.question.clone().map(|question| Rc::new(Task::Check(question)));
    let checked = use_task::<Vec<Diagnostic>>(check).value;
    let key = (Rc::as_ptr(&answer), checked.clone());
    let checked = use_memo(key, |_| checked.map(|found| Rc::new(answer.with_findings(&found))));
    (*checked).clone().unwrap_or_else(|| (*answer).clone())
}

impl Answer {
    fn with_findings(&self, diagnostics: &[Diagnostic]) -> Self {
        let findings = Findings { text: self.findings.text.clone(), diagnostics: diagnostics.to_vec() };
        Self { findings: Rc::new(findings), ..self.clone() }
    }

    fn of(state: &State) -> Self {
        let findings = |diagnostics| Rc::new(Findings { text: state.draft.script.clone(), diagnostics });
        match state.draft.question(state.user()) {
            Ok(question) => {
                let mut estimate = estimate(state.simulation(), &question);
                estimate.figures.iter_mut().for_each(|figures| figures.predict(FUTURES));
                if state.is_loaded {
                    estimate.diagnostics = quick_check(state.simulation(), &question, &estimate);
                }
                Self {
                    question: Some(question),
                    accepted: estimate.accepted,
                    findings: findings(estimate.diagnostics),
                    figures: estimate.figures,
                }
            }
            Err(diagnostic) => {
                Self { question: None, accepted: false, findings: findings(vec![*diagnostic]), figures: None }
            }
        }
    }
}
