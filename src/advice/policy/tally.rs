//! Adds up how a stretch of simulated time served each partition and user.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::sched::{Controller, Job};
use crate::units::{Seconds, Time};

/// Totals over some jobs. Each array task is a job.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Service {
    /// Those that were free to start at some time in the stretch.
    pub jobs: u64,
    pub started: u64,
    /// Submissions that never became jobs. Only the whole cluster's are counted.
    pub refused: u64,
    /// Within the stretch, so a job that never starts counts up to its end.
    pub waited: Seconds,
    pub cpu_seconds: i64,
    pub gpu_seconds: i64,
    pub cost: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Tally {
    pub all: Service,
    pub partitions: BTreeMap<String, Service>,
    pub accounts: BTreeMap<String, Service>,
    pub users: BTreeMap<String, Service>,
}

impl Service {
    pub fn mean_wait(&self) -> Option<Seconds> {
        self.waited.checked_div(self.jobs as Seconds)
    }

    /// One run of a job, between `from` and `to`.
    fn of(job: &Job, from: Time, to: Time) -> Self {
        let mut service = Self::default();
        let start = job.start_time.filter(|_| job.allocation.is_some());
        let end = job.ended_at().unwrap_or(to);
        if let Some(eligible) = job.eligible_time.filter(|&time| time <= to)
            && start.unwrap_or(end) >= from
        {
            service.jobs = job.count().into();
            service.started = start.is_some().into();
            service.waited = (start.unwrap_or(end) - eligible.max(from)).max(0) * service.jobs as Seconds;
        }
        if let (Some(start), Some(held)) = (start, &job.allocation) {
            let seconds = (end - start.max(from)).max(0);
            service.cpu_seconds = seconds * i64::from(held.resources.cpus);
            service.gpu_seconds = seconds * i64::from(held.resources.gpus);
            service.cost = job.cost(to) * seconds as f64 / (end - start).max(1) as f64;
        }
        service
    }

    fn add(&mut self, other: &Self) {
        self.jobs += other.jobs;
        self.started += other.started;
        self.waited += other.waited;
        self.cpu_seconds += other.cpu_seconds;
        self.gpu_seconds += other.gpu_seconds;
        self.cost += other.cost;
    }
}

impl Tally {
    /// Adds what happened from `from` to the controller's present.
    pub fn add(&mut self, controller: &Controller, from: Time) {
        let site = controller.site();
        let past = controller.history().rev().take_while(|job| job.end_time.is_none_or(|end| end >= from));
        for job in past.chain(controller.active_jobs()) {
            let service = Service::of(job, from, controller.now());
            self.all.add(&service);
            for (table, name) in [
                (&mut self.partitions, &site.partition(job.partition()).name),
                (&mut self.accounts, &site.accounts.association(job.association).account),
                (&mut self.users, &site.accounts.user(job.user).name),
            ] {
                table.entry(name.clone()).or_default().add(&service);
            }
        }
    }
}
