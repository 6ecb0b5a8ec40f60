//! What a job used, from moment to moment. Every chart, report and total of usage is read from here.

mod curve;
mod lsf;
mod run;
mod seff;
#[cfg(test)]
pub mod tests;
mod totals;

use std::collections::BTreeMap;
use std::rc::Rc;

pub use curve::Curve;
pub(super) use lsf::{bacct, bhist};
pub use run::{GpuUsage, MEMORY_ACTIVITY, NodeUsage, RunUsage};
pub(super) use seff::seff;
pub use seff::{ASSUMED_HEADING, efficiency_report};
pub use totals::{Portion, Totals};

use super::Cluster;
use super::programs::Figure;
use crate::sched::{Job, JobId, Origin};
use crate::units::{Seconds, Time};

/// One job or array task, over all its runs.
#[derive(Clone, Debug)]
pub struct JobUsage {
    /// Its latest record.
    pub job: Rc<Job>,
    /// Each stay on nodes, in order.
    pub runs: Vec<RunUsage>,
    pub now: Time,
}

impl JobUsage {
    pub fn of(cluster: &Cluster, id: JobId) -> Option<Self> {
        Self::all(cluster, &|job| job.id == id).pop()
    }

    /// The jobs whose latest record is wanted, by id. Those of simulated users run nothing, and are left out.
    pub fn all(cluster: &Cluster, is_wanted: &dyn Fn(&Job) -> bool) -> Vec<Self> {
        let controller = cluster.simulation.controller();
        let mut records: BTreeMap<JobId, Vec<&Rc<Job>>> = BTreeMap::new();
        for job in controller.history().chain(controller.active_jobs()) {
            if job.origin != Origin::Background && !job.was_refused() {
                records.entry(job.id).or_default().push(job);
            }
        }
        let measure = |records: Vec<&Rc<Job>>| {
            let job = Rc::clone(records.last().filter(|job| is_wanted(job))?);
            let runs = records.iter().filter_map(|job| RunUsage::of(cluster, job)).collect();
            Some(Self { job, runs, now: controller.now() })
        };
        records.into_values().filter_map(measure).collect()
    }

    pub fn totals(&self) -> Totals {
        self.runs.iter().map(|run| run.totals).sum()
    }

    /// Before any requeue.
    pub fn submit_time(&self) -> Time {
        self.runs.first().map_or(&self.job, |run| &run.job).submit_time
    }

    /// When it ended, or else now.
    pub fn end_time(&self) -> Time {
        self.job.ended_at().filter(|_| self.job.is_finished()).unwrap_or(self.now)
    }

    /// The run that its latest record stands for.
    pub fn present_run(&self) -> Option<&RunUsage> {
        self.runs.last().filter(|run| run.job.restarts == self.job.restarts)
    }

    /// The time that it has spent in the queue, before and between its runs.
    pub fn time_waited(&self) -> Seconds {
        let unrun = if self.present_run().is_none() { self.end_time() - self.job.submit_time } else { 0 };
        unrun + self.runs.iter().map(RunUsage::time_waited).sum::<Seconds>()
    }

    /// The work of the run at `index` that had to be done again, or will have to be.
    pub fn work_lost(&self, index: usize) -> Seconds {
        let run = &self.runs[index];
        match self.runs.get(index + 1) {
            Some(next) => run.usage.work_lost_before(&next.usage, self.now),
            None if run.job.restarts < self.job.restarts => run.usage.unsaved_work(self.now),
            None => 0,
        }
    }

    /// A quantity of each run, over the whole job.
    pub fn curve(&self, of_run: impl Fn(&RunUsage) -> Curve) -> Curve {
        Curve::sum(&self.runs.iter().map(of_run).collect::<Vec<_>>())
    }

    /// Whether this figure of any of its programs was left for the playground to assume.
    pub fn assumes(&self, figure: Figure) -> bool {
        self.runs.iter().flat_map(|run| &run.usage.programs).any(|program| program.assumed.contains(&figure))
    }

    /// The names of the figures of its usage that no `#SIM` line states.
    pub fn assumed_names(&self) -> Vec<&'static str> {
        let figures = [
            Figure::RunTime,
            Figure::CpuUtilisation,
            Figure::Memory,
            Figure::GpuUtilisation,
            Figure::GpuMemory,
        ];
        figures.into_iter().filter(|&figure| self.assumes(figure)).map(Figure::name).collect()
    }

    pub fn has_gpus(&self) -> bool {
        !self.job.shape.gpus.is_none() || self.runs.iter().any(|run| !run.gpus.is_empty())
    }

    /// What names it to a command, as `%J` does in a tab.
    pub fn command_id(&self) -> String {
        if self.job.task().is_some() { self.job.label() } else { self.job.submitted_id().to_string() }
    }
}

impl Figure {
    pub fn name(self) -> &'static str {
        match self {
            Self::RunTime => "run time",
            Self::Memory => "memory",
            Self::CpuUtilisation => "CPU use",
            Self::GpuMemory => "GPU memory",
            Self::GpuUtilisation => "GPU use",
            Self::CheckpointInterval => "checkpoint interval",
        }
    }
}
