//! A script run to its end in a copy of the world.

mod report;
#[cfg(test)]
mod tests;

use std::rc::Rc;

pub use report::{RunReport, TaskReport, exit_status};

use super::trial::HORIZON;
use super::{Figures, Question, estimate, reason_in_words};
use crate::diagnostic::{Diagnostic, Severity};
use crate::sched::{Job, JobId, Reason};
use crate::units::{DAY, Seconds, Time, format_duration_words};
use crate::world::{ScriptSubmission, World};

/// A job that requeues itself, or has no time limit, is followed only so far.
const MAX_RESTARTS: u32 = 50;
const MAX_LENGTH: Seconds = 90 * DAY;

#[derive(Clone)]
pub struct DryRun {
    pub world: World,
    pub id: JobId,
    /// From reading and submitting the script.
    pub diagnostics: Vec<Diagnostic>,
    submit_time: Time,
    /// When the job last held nodes, or else when it was submitted.
    last_seen_running: Time,
    /// Why it is not followed to its end.
    abandoned: Option<String>,
}

impl Question {
    /// Of an array, only the first and the last task, which are enough to try it. `figures` are its own.
    pub(super) fn with_outer_tasks(mut self, figures: &Figures) -> Self {
        if let Some([first, _, .., last]) = figures.trial.job().array.as_ref().map(|array| &*array.submitted)
        {
            self.options.push(format!("--array={first},{last}"));
        }
        self
    }
}

impl DryRun {
    /// Submits the script, leniently. `Err` says why Slurm refuses it. A `traced` job leaves its trace
    /// in the world's system.
    pub fn start(present: &World, question: &Question, traced: bool) -> Result<Self, Vec<Diagnostic>> {
        let mut diagnostics = estimate(present.simulation(), question).diagnostics;
        let mut world = present.clone();
        world.switch_persona(question.user);
        let submission = ScriptSubmission {
            text: question.script.clone(),
            file_name: crate::shell::files::path::base_name(&question.file_name).to_owned(),
            options: question.options.clone(),
            arguments: Vec::new(),
            traced,
        };
        let id = world.submit_script(&submission).map_err(|printed| {
            if diagnostics.iter().all(|diagnostic| diagnostic.severity != Severity::Error) {
                let refusal = Diagnostic::error("refused", 0..0, "sbatch submitted no job.");
                diagnostics.push(refusal.with_slurm_words(printed));
            }
            diagnostics.clone()
        })?;
        let hopeless = diagnostics.iter().find(|diagnostic| diagnostic.code == "never-starts");
        let (abandoned, now) = (hopeless.map(|diagnostic| diagnostic.message.clone()), world.now());
        Ok(Self { world, id, diagnostics, submit_time: now, last_seen_running: now, abandoned })
    }

    /// Works for about this much [`World::effort`]. True when there is no more to follow.
    pub fn poll(&mut self, budget: u64) -> bool {
        let limit = self.world.effort().saturating_add(budget);
        while self.world.effort() < limit {
            let is_settled = self.world.next_time() != Some(self.world.now());
            if is_settled && self.is_over() {
                return true;
            }
            self.world.step();
        }
        false
    }

    fn is_over(&mut self) -> bool {
        let controller = self.world.simulation().controller();
        let unfinished: Vec<Rc<Job>> =
            controller.records_of(self.id).filter(|job| !job.is_finished()).cloned().collect();
        if unfinished.iter().any(|job| job.holds_nodes()) {
            self.last_seen_running = self.world.next_time().unwrap_or(self.world.now());
        }
        if self.abandoned.is_none() {
            self.abandoned = self.reason_to_give_up(&unfinished);
        }
        unfinished.is_empty() || self.abandoned.is_some()
    }

    fn reason_to_give_up(&self, unfinished: &[Rc<Job>]) -> Option<String> {
        let (first, next) = (unfinished.first()?, self.world.next_time());
        let reason = || reason_in_words(self.world.simulation().controller(), first);
        let is_stuck = |job: &Rc<Job>| {
            job.is_pending()
                && (job.hold.is_some()
                    || matches!(job.reason, Reason::DependencyNeverSatisfied | Reason::PartitionConfig))
        };
        let waiting_since = self.last_seen_running.max(first.begin_time.unwrap_or(0));
        if unfinished.iter().all(is_stuck) || (next.is_none() && first.is_pending()) {
            Some(format!("It will not start by itself. {}", reason()))
        } else if unfinished.iter().any(|job| job.restarts >= MAX_RESTARTS) {
            Some(format!("It has been requeued {MAX_RESTARTS} times, and was followed no further."))
        } else if next.is_none_or(|next| next > self.submit_time + MAX_LENGTH) {
            Some(format!("It would not be over within {}.", format_duration_words(MAX_LENGTH)))
        } else if self.world.now() > waiting_since + HORIZON {
            Some(format!("It was still waiting after {}. {}", format_duration_words(HORIZON), reason()))
        } else {
            None
        }
    }
}
