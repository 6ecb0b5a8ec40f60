//! One job followed through one imagined future after another.

use std::rc::Rc;

use super::Spread;
use super::working::Pace;
use crate::advice::trial::HORIZON;
use crate::advice::{Figures, Trial};
use crate::sched::{Allocation, EventKind, Job, JobState};
use crate::sim::Work;
use crate::site::{NodeId, PartitionId, PreemptMode, PreemptType};
use crate::units::{HOUR, Seconds, UNLIMITED};
use crate::world::STEP_EFFORT;

pub(super) const FUTURES: usize = 49;

/// In the units of `World::effort`.
const COPY_EFFORT: u64 = 200;
/// After this much, futures are followed only to the job's start; after twice as much, no more are drawn.
const MAX_EFFORT: u64 = 2_000_000;
/// With more jobs than this, as in a large cluster's snapshot, each step costs more and only a near
/// start is forecast.
const MANY_JOBS: u64 = 1000;
const NEAR: Seconds = 6 * HOUR;

/// Every sampler draws the same futures in the same order, so two requests meet the same luck.
pub(super) struct Sampler {
    pub trial: Trial,
    pub work: Work,
    /// One for each future. `UNLIMITED`, and no allocation, where it never started.
    pub starts: Vec<(Seconds, Option<Rc<Allocation>>)>,
    /// For the first of those futures, or all.
    pub fates: Vec<Fate>,
    effort: u64,
}

/// What became of the job, or of all the array's tasks, in one future.
#[derive(Clone, Debug, Default)]
pub(super) struct Fate {
    /// From now. `UNLIMITED` unless all its work was done within the horizon.
    pub end: Seconds,
    pub was_preempted: bool,
    /// Work that no checkpoint held when it was preempted.
    pub lost: Seconds,
    pub lost_cost: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Until {
    Start,
    End,
}

impl Sampler {
    /// `None` if only a person can get the job going, or it may not start within what can be simulated.
    pub fn new(figures: &Figures, work: Work) -> Option<Self> {
        let (trial, job) = (figures.trial.with_work(work), figures.trial.job());
        let controller = trial.simulation.controller();
        let is_near = job.begin_time.is_none_or(|time| time <= controller.now() + HORIZON);
        let can_start = !job.is_pending() || (is_near && controller.could_start_unaided(job));
        let is_in_reach = crowding(&trial) == 1 || figures.wait().is_some_and(|wait| wait <= NEAR);
        (can_start && is_in_reach).then_some(Self {
            trial,
            work,
            starts: Vec::new(),
            fates: Vec::new(),
            effort: 0,
        })
    }

    /// Adds a future. False when it has enough.
    pub async fn draw(&mut self, until: Until, pace: &Pace) -> bool {
        if self.starts.len() >= FUTURES || self.effort > 2 * MAX_EFFORT {
            return false;
        }
        let until = if self.effort > MAX_EFFORT { Until::Start } else { until };
        let mut course = Course::new(&self.trial, self.work);
        course.follow(self.starts.len(), until, pace).await;
        self.effort += course.effort;
        self.starts.push(course.start);
        self.fates.extend((until == Until::End).then_some(course.fate));
        true
    }

    pub async fn draw_up_to(&mut self, count: usize, until: Until, pace: &Pace) {
        while self.starts.len() < count && self.draw(until, pace).await {}
    }

    /// The last future again, for a job that saves its work differently.
    pub async fn last_fate_with(&mut self, checkpoint: Option<Seconds>, pace: &Pace) -> Fate {
        let work = Work { checkpoint, ..self.work };
        let trial = self.trial.with_work(work);
        let mut course = Course::new(&trial, work);
        course.follow(self.fates.len() - 1, Until::End, pace).await;
        course.fate
    }

    pub fn start(&self) -> Option<Spread> {
        Spread::of(self.starts.iter().map(|&(wait, _)| wait))
    }

    pub fn end(&self) -> Option<Spread> {
        Spread::of(self.fates.iter().map(|fate| fate.end))
    }

    /// `None` where no job is ever preempted.
    pub fn chance_of_preemption(&self) -> Option<f64> {
        let preempted = self.fates.iter().filter(|fate| fate.was_preempted).count();
        (is_preemptible(&self.trial) && !self.fates.is_empty())
            .then(|| preempted as f64 / self.fates.len() as f64)
    }
}

/// How many ordinary steps each step is worth.
fn crowding(trial: &Trial) -> u64 {
    let simulation = &trial.simulation;
    let jobs = simulation.snapshot_time().map_or(0, |_| simulation.controller().active_jobs().count() as u64);
    if jobs > MANY_JOBS { jobs / 200 } else { 1 }
}

fn is_preemptible(trial: &Trial) -> bool {
    let nodes_of = |partition| trial.simulation.site().partition(partition).nodes.iter().copied();
    trial.job().partitions.iter().any(|&partition| is_at_risk(trial, partition, nodes_of(partition)))
}

/// Whether the job could lose one of these nodes. A spot instance that is taken back counts.
fn is_at_risk(trial: &Trial, partition: PartitionId, mut nodes: impl Iterator<Item = NodeId>) -> bool {
    let (controller, site) = (trial.simulation.controller(), trial.simulation.site());
    let mut there = Job::clone(trial.job());
    (there.partitions, there.allocation) = (vec![partition], None);
    let may_be_preempted = controller.preempt_terms(&there).0 != PreemptMode::Off;
    let outranks = |other| match site.config.preempt_type {
        PreemptType::Qos => site.accounts.qos.iter().any(|qos| qos.preempts.contains(&there.qos)),
        _ => site.partition(other).priority_tier > site.partition(partition).priority_tier,
    };
    nodes.any(|node| {
        let is_spot = site.instance_of(node).is_some_and(|instance| instance.spot);
        is_spot || (may_be_preempted && site.partitions_of(node).any(outranks))
    })
}

/// The job's way through one future.
struct Course<'a> {
    trial: &'a Trial,
    work: Work,
    start: (Seconds, Option<Rc<Allocation>>),
    fate: Fate,
    effort: u64,
}

impl<'a> Course<'a> {
    fn new(trial: &'a Trial, work: Work) -> Self {
        let allocation = trial.job().allocation.clone().filter(|_| !trial.job().is_configuring());
        let start = (if allocation.is_some() { 0 } else { UNLIMITED }, allocation);
        Self { trial, work, start, fate: Fate { end: UNLIMITED, ..Fate::default() }, effort: 0 }
    }

    async fn follow(&mut self, index: usize, until: Until, pace: &Pace) {
        if !self.has_come_far_enough(until) {
            self.simulate(index, until, pace).await;
        }
        if self.is_settled() {
            self.fate.end = self.start.0 + self.work.length;
        }
    }

    fn has_come_far_enough(&self, until: Until) -> bool {
        self.is_settled() || (until == Until::Start && self.start.1.is_some())
    }

    /// A single job has started on nodes that nobody can take from it, so nothing can change its end.
    fn is_settled(&self) -> bool {
        let is_safe = |held: &Rc<Allocation>| !is_at_risk(self.trial, held.partition, held.nodes());
        self.trial.job().array.is_none() && self.start.1.as_ref().is_some_and(is_safe)
    }

    async fn simulate(&mut self, index: usize, until: Until, pace: &Pace) {
        let (id, now) = (self.trial.id, self.trial.simulation.now());
        let (mut future, mut is_all_done) = (self.trial.future(index as u64), true);
        let crowding = crowding(self.trial);
        let mut effort = COPY_EFFORT * crowding;
        // A long job that has started is followed for the horizon and its own length.
        let extra = self.work.length.min(HORIZON);
        while future.now() <= now + HORIZON + self.start.1.as_ref().map_or(0, |_| extra) && future.step() {
            self.effort += effort;
            pace.spend(std::mem::replace(&mut effort, STEP_EFFORT * crowding)).await;
            let mut has_ended = false;
            for event in future.take_events().iter().filter(|event| event.job.submitted_id() == id) {
                match event.kind {
                    EventKind::Started { .. } if self.start.1.is_none() => {
                        self.start = (event.time - now, event.job.allocation.clone());
                        if self.has_come_far_enough(until) {
                            return;
                        }
                    }
                    EventKind::Ended => {
                        has_ended = true;
                        let goes_on =
                            future.controller().job(event.job.id).is_some_and(|job| !job.is_finished());
                        is_all_done &= goes_on || event.job.state == JobState::Completed;
                        self.count_loss(&event.job, event.job.elapsed(event.time));
                    }
                    _ => {}
                }
            }
            if has_ended && future.controller().records_of(id).all(|job| job.is_finished()) {
                self.fate.end = if is_all_done { future.now() - now } else { UNLIMITED };
                return;
            }
        }
    }

    fn count_loss(&mut self, run: &Job, elapsed: Seconds) {
        if let (JobState::Preempted | JobState::NodeFail, Some(held)) = (run.state, &run.allocation) {
            let lost = self.work.checkpoint.map_or(elapsed, |interval| elapsed % interval.max(1));
            self.fate.was_preempted = true;
            self.fate.lost += lost;
            self.fate.lost_cost += held.rate * lost as f64 / HOUR as f64;
        }
    }
}
