//! Backfill: a job may start ahead of its turn if that delays no job of higher priority.

use super::entry::Entry;
use super::lane::Lane;
use super::layout::Islands;
use super::lifecycle::Start;
use super::pass::Attempt;
use super::planner::Planner;
use super::{Controller, Job, JobId, Reason};
use crate::site::Backfill;

/// Up to here, planning a job costs less than finding out whether its plan matters.
const FEW_PLANS: usize = 8;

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
        let mut lanes: Vec<Option<Lane>> = (0..self.layout.island_count).map(|_| None).collect();
        for (place, entry) in queue.iter().enumerate() {
            let island = self.layout.island(entry.partition);
            let lane = lanes[island].get_or_insert_with(|| Lane::new(self, &settings, &queue, island));
            if lane.hope_ends <= place || lane.can_do_without(self, entry) {
                continue;
            }
            let is_hopeful = |entry: &Entry| {
                self.layout.island(entry.partition) == island && self.might_start(&lane.planner, entry)
            };
            lane.hope_ends =
                place + queue[place..lane.hope_ends].iter().rposition(is_hopeful).map_or(0, |at| at + 1);
            if lane.hope_ends <= place {
                continue;
            }
            while self.try_backfill(&lane.planner, entry, lane.first_passed) {}
            if lane.hope_ends > place + 1 && self.waiting(entry).is_some() {
                lane.pass_over(self, place, few_plans);
            }
        }
    }

    /// Unless it has started, or ended, since the pass began.
    pub(super) fn waiting(&self, entry: &Entry) -> Option<&Job> {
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

    pub(super) fn tasks_to_book(&self, settings: &Backfill, job: &Job) -> usize {
        if matches!(job.reason, Reason::Limit(_)) {
            return 0;
        }
        (job.count().min(self.throttle_room(job)) as usize).min(settings.max_array_reservations.max(1))
    }
}
