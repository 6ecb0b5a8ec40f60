//! The fields of a step that more than one command prints.

use std::ops::Deref;

use super::job_view::JobView;
use crate::commands::{Step, StepId};
use crate::sched::JobState;
use crate::units::{Seconds, Tres, TresMap, UNLIMITED};

#[derive(Clone)]
pub struct StepView<'a> {
    pub job: JobView<'a>,
    pub step: &'a Step,
}

impl Deref for StepView<'_> {
    type Target = Step;

    fn deref(&self) -> &Step {
        self.step
    }
}

impl StepView<'_> {
    /// `12.0` or `12_3.batch`.
    pub fn label(&self) -> String {
        format!("{}.{}", self.job.label(), self.id)
    }

    pub fn is_batch(&self) -> bool {
        self.id == StepId::Batch
    }

    /// A suspended job's steps are suspended with it.
    pub fn present_state(&self) -> JobState {
        if self.is_running() && self.job.state == JobState::Suspended { self.job.state } else { self.state }
    }

    /// As the controller counts them, which is not at all for a batch script.
    pub fn cpu_count(&self) -> u32 {
        if self.is_batch() { 0 } else { self.resources(self.job.scene.site).cpus }
    }

    /// Only jobs are billed.
    pub fn tres(&self) -> TresMap<u64> {
        let site = self.job.scene.site;
        let mut amounts = self.resources(site).tres(site, self.job.partition());
        amounts.remove(&Tres::Billing);
        amounts
    }

    pub fn tres_per_node(&self) -> Option<&str> {
        self.job.request.tres_per_node.as_deref().filter(|_| !self.is_batch())
    }

    /// How its tasks are dealt out among its nodes.
    pub fn layout(&self) -> &'static str {
        match () {
            _ if self.is_batch() => "Unknown",
            _ if self.tasks() as usize > self.shares.len() || !self.job.is_batch() => "Block",
            _ => "Cyclic",
        }
    }

    pub fn limit(&self) -> Seconds {
        self.time_limit.unwrap_or(UNLIMITED)
    }

    /// It cannot have run for longer than its job, which knows of suspensions.
    pub fn time_used(&self) -> Seconds {
        let stop = self.end_time.or(self.job.suspended_at).unwrap_or(self.job.scene.now);
        let length = stop - self.start_time;
        if self.job.time_suspended > 0 { length.min(self.job.time_used()) } else { length }
    }
}
