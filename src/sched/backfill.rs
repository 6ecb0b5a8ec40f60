//! Backfill: a job may start ahead of its turn if that delays no job of higher priority.

use super::entry::Entry;
use super::gap::Gap;
use super::layout::Islands;
use super::lifecycle::Start;
use super::pass::Attempt;
use super::planner::Planner;
use super::{Controller, Job, JobId, Reason};
use crate::site::Backfill;

/// Up to here, planning a job costs less than finding out whether its plan matters.
const FEW_PLANS: usize = 8;

/// How far a backfill pass has come on one island.
#[derive(Clone, Default)]
struct Lane {
    /// No job from this place in the queue on can start.
    hope_ends: usize,
    /// The jobs from this place on have no plans yet.
    plans_end: usize,
    plans: usize,
    /// As it last was. It can only have shrunk since.
    gap: Option<Gap>,
    first_passed: Option<JobId>,
}

impl Lane {
    /// The job can neither start now, nor keep another from starting.
    fn can_do_without(&self, controller: &Controller, entry: &Entry) -> bool {
        self.gap.as_ref().is_some_and(|gap| !gap.might_hold(controller, entry))
    }
}

impl Controller {
    pub(super) fn plan_next_backfill(&mut self) {
        let Some(settings) = &self.site.config.backfill else { return };
        let interval = settings.interval.max(1);
        // Passes keep to a fixed beat, so that one change does not shift all later passes.
        let soonest = self.last_backfill.map_or(self.now, |last| self.now.max(last + 1));
        let beat = soonest + (-soonest).rem_euclid(interval);
        let has_queue = self.leading_entries(Islands::ALL).next().is_some();
        self.backfill_due = has_queue.then_some(beat);
    }

    /// Planning is the costly part. So a job is planned only if one behind it might start now, and far down the
    /// queue it is put off until a job is met whose plan might take from what is free now.
    pub(super) fn backfill(&mut self) {
        self.backfill_after(FEW_PLANS);
    }

    /// No plan is put off until `few_plans` have been made.
    pub(super) fn backfill_after(&mut self, few_plans: usize) {
        (self.backfill_due, self.last_backfill) = (None, Some(self.now));
        let Some(settings) = self.site.config.backfill.clone() else { return };
        let islands = std::mem::take(&mut self.changed_for_backfill);
        let queue = self.backfill_queue(islands, settings.max_jobs);
        let mut planner = Planner::new(self, &settings);
        let mut lanes = vec![Lane { hope_ends: queue.len(), ..Lane::default() }; self.layout.island_count];
        for (place, entry) in queue.iter().enumerate() {
            let island = self.layout.island(entry.partition);
            let lane = &mut lanes[island];
            if lane.hope_ends <= place || lane.can_do_without(self, entry) {
                continue;
            }
            let is_hopeful = |entry: &Entry| {
                self.layout.island(entry.partition) == island && self.might_start(&planner, entry)
            };
            lane.hope_ends =
                place + queue[place..lane.hope_ends].iter().rposition(is_hopeful).map_or(0, |at| at + 1);
            if lane.hope_ends <= place {
                continue;
            }
            while self.try_backfill(&planner, entry, lane.first_passed) {}
            if lane.hope_ends == place + 1 || self.waiting(entry).is_none() {
                continue;
            }
            if lane.plans >= few_plans {
                lane.gap = Gap::on_island(self, planner.bookings(), island);
                if lane.can_do_without(self, entry) {
                    continue;
                }
            }
            for entry in &queue[std::mem::replace(&mut lane.plans_end, place + 1)..=place] {
                if self.layout.island(entry.partition) == island && self.book(&mut planner, &settings, entry)
                {
                    lane.plans += 1;
                    lane.first_passed.get_or_insert(entry.turn.id);
                }
            }
        }
    }

    /// Unless it has started, or ended, since the pass began.
    fn waiting(&self, entry: &Entry) -> Option<&Job> {
        self.active.get(entry.turn.id).map(|job| &**job).filter(|job| job.is_pending())
    }

    pub(super) fn backfill_queue(&self, islands: Islands, most: usize) -> Vec<Entry> {
        self.best_entries(islands, most, |entry| {
            let is_clear = entry.is_clear && self.changed != Islands::ALL;
            is_clear || self.obstacle(&self.active[entry.turn.id], entry.partition).is_none()
        })
    }

    /// If not, the job cannot start in this pass.
    fn might_start(&self, planner: &Planner, entry: &Entry) -> bool {
        if !self.might_find_gap(planner.bookings(), entry) {
            return false;
        }
        let Some(job) = self.waiting(entry) else { return false };
        let (partition, in_use) = (entry.partition, &self.in_use);
        let demand = self.demand(job, partition);
        if !demand.may_preempt() && demand.open_nodes(self.partition_nodes(partition), in_use).is_none() {
            return false;
        }
        let nodes = planner.nodes_free_now(self, job, partition);
        demand.might_fit(&nodes, in_use) || self.choose_victims(job, &demand, &nodes).is_some()
    }

    /// Starts the job, or the next task of an array, if that delays no booking.
    fn try_backfill(&mut self, planner: &Planner, entry: &Entry, ahead: Option<JobId>) -> bool {
        let (id, partition) = (entry.turn.id, entry.partition);
        if self.follows_twin(entry)
            || !self.might_start(planner, entry)
            || self.obstacle(&self.active[id], partition).is_some()
        {
            return false;
        }
        let job = &self.active[id];
        let length = job.least_length(&self.site, partition);
        match self.attempt(job, partition, &planner.nodes_free_now(self, job, partition), length) {
            Attempt::Start(allocation) => {
                let started = self.start(id, allocation, Start::Backfilled { ahead_of: ahead });
                // Its start may have changed the reasons of the jobs behind it.
                self.reschedule_around(started);
                return true;
            }
            Attempt::Preempt(victims) => self.preempt(&victims, &job.clone(), partition),
            Attempt::Wait(reason @ Reason::Limit(_)) => self.edit(id, |job| job.reason = reason),
            Attempt::Wait(_) => {}
        }
        false
    }

    /// Reserves nodes for the job, or for the first few tasks of an array. False if there was no slot.
    fn book(&self, planner: &mut Planner, settings: &Backfill, entry: &Entry) -> bool {
        let Some(job) = self.waiting(entry) else { return false };
        let next = || planner.plan(self, job, entry.partition).map(|slot| planner.book(self, job, &slot));
        std::iter::from_fn(next).take(self.tasks_to_book(settings, job)).count() > 0
    }

    pub(super) fn tasks_to_book(&self, settings: &Backfill, job: &Job) -> usize {
        if matches!(job.reason, Reason::Limit(_)) {
            return 0;
        }
        (job.count().min(self.throttle_room(job)) as usize).min(settings.max_array_reservations.max(1))
    }
}
