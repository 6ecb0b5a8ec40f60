//! One of the viewer's jobs, over all its runs.

use std::rc::Rc;

use crate::commands::RunId;
use crate::commands::programs::{ProgramRun, Usage};
use crate::sched::{Controller, Job, JobId, Origin};
use crate::site::UserId;
use crate::units::{Seconds, Time};
use crate::world::World;

pub struct JobReport {
    pub job: Rc<Job>,
    /// Before any requeue.
    pub first_submitted: Time,
    /// Of all its runs so far.
    pub cost: f64,
    /// What its earlier runs did and did not save.
    pub lost_work: Seconds,
    /// The modelled program that started last, in this run or else in the one before.
    pub program: Option<ProgramRun>,
}

/// The latest record of each job that the user has submitted. Those that hold nodes come first, then
/// those that wait, then the rest; within each, the newest submission first.
pub fn own_jobs(controller: &Controller, user: UserId) -> Vec<Rc<Job>> {
    let mut seen = std::collections::BTreeSet::new();
    let records =
        controller.active_jobs().chain(controller.own_history().rev().filter(|job| !job.was_refused()));
    let own =
        records.filter(|job| job.user == user && job.origin != Origin::Background && seen.insert(job.id));
    let mut jobs: Vec<Rc<Job>> = own.cloned().collect();
    jobs.sort_by_key(|job| {
        (job.is_finished(), job.is_pending(), std::cmp::Reverse(job.submitted_id()), job.task())
    });
    jobs
}

impl JobReport {
    pub fn of(world: &World, job: &Rc<Job>) -> Self {
        let (controller, now) = (world.simulation().controller(), world.now());
        let is_earlier = |run: &&Rc<Job>| run.id == job.id && run.restarts < job.restarts;
        let earlier: Vec<&Rc<Job>> =
            controller.own_history().filter(is_earlier).take(job.restarts as usize).collect();
        let usages = || (0..=job.restarts).filter_map(|restarts| usage(world, job.id, restarts));
        let leader = |usage: &Usage| usage.programs.iter().rev().find(|program| program.rank == 0).cloned();
        Self {
            job: job.clone(),
            first_submitted: earlier.first().unwrap_or(&job).submit_time,
            cost: earlier.iter().fold(job.cost(now), |cost, run| cost + run.cost(now)),
            lost_work: usages().take(job.restarts as usize).map(|usage| usage.unsaved_work(now)).sum(),
            program: usages().rev().find_map(leader),
        }
    }
}

fn usage(world: &World, job: JobId, restarts: u32) -> Option<&Usage> {
    Some(&world.cluster().jobs.run(RunId { job, restarts })?.usage)
}
