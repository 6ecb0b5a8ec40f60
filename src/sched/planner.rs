//! Finding each waiting job's earliest start from time limits alone, and reserving nodes for it.
//!
//! As in Slurm, a reservation holds whole nodes, however little of them the job needs.

use std::rc::Rc;

use super::node::release;
use super::offer::Demand;
use super::{Allocation, Controller, Job, NodeSet, Plan};
use crate::site::{Backfill, NodeId, PartitionId};
use crate::units::{Seconds, Time, UNLIMITED};

/// Running jobs are let go in batches that start this long and double, as the manual says under
/// `bf_window_linear`. So jobs that end at nearly the same time count as ending together.
const FIRST_BATCH: Seconds = 30;

pub(super) struct Planner {
    now: Time,
    horizon: Time,
    resolution: Seconds,
    /// By node.
    bookings: Vec<Vec<Booking>>,
    /// The jobs that hold nodes, by the time at which they must end.
    running: Vec<Running>,
}

#[derive(Clone, Copy)]
struct Booking {
    start: Time,
    end: Time,
}

struct Running {
    end: Time,
    job: Rc<Job>,
    held: Rc<Allocation>,
}

impl Planner {
    pub fn new(controller: &Controller, settings: &Backfill) -> Self {
        let now = controller.now;
        let mut running: Vec<Running> =
            controller.active.values().filter_map(|job| Running::of(job, now)).collect();
        running.sort_by_key(|running| running.end);
        let bookings = vec![Vec::new(); controller.site.nodes.len()];
        Self {
            now,
            horizon: now + settings.window,
            resolution: settings.resolution.max(1),
            bookings,
            running,
        }
    }

    /// Takes note of a job that has just started.
    pub fn add_running(&mut self, job: &Rc<Job>) {
        if let Some(new) = Running::of(job, self.now) {
            self.running.insert(self.running.partition_point(|old| old.end <= new.end), new);
        }
    }

    /// Takes back a booking that starts in the last slot of the window.
    pub fn forget_if_at_horizon(&mut self, plan: &Plan) {
        if plan.start + self.resolution > self.horizon {
            plan.nodes.iter().for_each(|node| _ = self.bookings[node.0].pop());
        }
    }

    pub fn book(&mut self, plan: &Plan) {
        let round = |time: Time| time - time.rem_euclid(self.resolution);
        // A job that is preempting others holds their nodes through their grace.
        let is_claim =
            |running: &Running| running.job.preemption.is_some_and(|claim| claim.for_job == plan.job);
        let start = round(if self.running.iter().any(is_claim) { self.now } else { plan.start });
        let booking = Booking { start, end: round(plan.end).max(start + self.resolution) };
        plan.nodes.iter().for_each(|node| self.bookings[node.0].push(booking));
    }

    /// The nodes that the job could hold from now for `length` without delaying anyone.
    pub fn nodes_free_now(
        &self,
        controller: &Controller,
        job: &Job,
        partition: PartitionId,
        length: Seconds,
    ) -> NodeSet {
        self.free_nodes(controller, job, &controller.candidate_nodes(job, partition), self.now, length).0
    }

    /// The job's earliest start, if that is within the window.
    pub fn plan(&self, controller: &Controller, job: &Job, partition: PartitionId) -> Option<Plan> {
        let demand = Demand::new(&controller.site, job, partition);
        let length = job.request.time_min.unwrap_or(job.limit_in(&controller.site, partition));
        let candidates = controller.candidate_nodes(job, partition);
        let mut from = self.now;
        while from <= self.horizon {
            let (free, more_at) = self.free_nodes(controller, job, &candidates, from, length);
            let Some((ready, nodes)) = self.first_fit(controller, job, &demand, &free, from) else {
                from = more_at?;
                continue;
            };
            let start = ready.max(from);
            let is_clear = |&node: &NodeId| self.next_gap(controller, job, node, start, length) == start;
            match more_at.filter(|&more_at| more_at < start) {
                Some(more_at) => from = more_at,
                None if start > self.horizon => return None,
                None if nodes.iter().all(is_clear) => {
                    return Some(Plan { job: job.id, partition, start, end: start + length, nodes });
                }
                None => from = start,
            }
        }
        None
    }

    /// Those of `candidates` that are not booked from `start` for `length`, and when another is.
    fn free_nodes(
        &self,
        controller: &Controller,
        job: &Job,
        candidates: &NodeSet,
        start: Time,
        length: Seconds,
    ) -> (NodeSet, Option<Time>) {
        let mut free = candidates.clone();
        let mut more_at: Option<Time> = None;
        for node in candidates.iter() {
            let gap = self.next_gap(controller, job, node, start, length);
            if gap > start {
                free.remove(node);
                more_at = Some(more_at.map_or(gap, |time| time.min(gap)));
            }
        }
        (free, more_at)
    }

    /// The first time from `start` at which the node is neither booked nor reserved for `length`.
    fn next_gap(
        &self,
        controller: &Controller,
        job: &Job,
        node: NodeId,
        mut start: Time,
        length: Seconds,
    ) -> Time {
        let reserved = || controller.reservations_against(job).filter(|other| other.nodes.contains(node));
        let taken = || {
            self.bookings[node.0]
                .iter()
                .copied()
                .chain(reserved().map(|other| Booking { start: other.start, end: other.end }))
        };
        while let Some(clash) = taken()
            .filter(|taken| taken.start < start + length && start < taken.end)
            .map(|taken| taken.end)
            .max()
        {
            start = clash;
        }
        start
    }

    /// When, from `from` on, enough of the jobs on `nodes` will have ended, and where the job then goes.
    fn first_fit(
        &self,
        controller: &Controller,
        job: &Job,
        demand: &Demand,
        nodes: &NodeSet,
        from: Time,
    ) -> Option<(Time, Vec<NodeId>)> {
        if nodes.count() < job.shape.counts.min_nodes {
            return None;
        }
        let fit = |in_use: &[_], time: Time| {
            demand
                .choose_nodes(nodes, in_use)
                .map(|chosen| (time, chosen.iter().map(|offer| offer.node).collect()))
        };
        let (over, still_running) =
            self.running.split_at(self.running.partition_point(|running| running.end <= from));
        let mut in_use = controller.in_use.clone();
        over.iter().for_each(|running| release(&mut in_use, &running.held));
        if let Some(found) = fit(&in_use, from) {
            return Some(found);
        }
        let in_the_way = still_running.iter().filter(|running| running.held.touches(nodes));
        let (victims, others): (Vec<&Running>, Vec<&Running>) =
            in_the_way.partition(|running| controller.may_preempt(job, demand.partition, &running.job));
        if !victims.is_empty() {
            victims.iter().for_each(|victim| release(&mut in_use, &victim.held));
            let grace =
                |victim: &&Running| victim.end.min(self.now + controller.preempt_terms(&victim.job).1);
            let marked = victims
                .iter()
                .filter(|victim| victim.job.preemption.is_some())
                .map(|victim| victim.end)
                .max();
            if let Some(found) = fit(&in_use, marked.or(victims.iter().map(grace).max())?.max(self.now + 1)) {
                return Some(found);
            }
        }

        let first_end = others.first()?.end;
        let origin = first_end - first_end.rem_euclid(FIRST_BATCH) + FIRST_BATCH;
        let mut batch = FIRST_BATCH;
        for (at, running) in others.iter().enumerate() {
            release(&mut in_use, &running.held);
            let next_end = others.get(at + 1).map(|next| next.end);
            if next_end.is_some_and(|end| end <= origin + batch) {
                continue;
            }
            if let Some(found) = fit(&in_use, running.end) {
                return Some(found);
            }
            while next_end? > origin + batch {
                batch *= 2;
            }
        }
        None
    }
}

impl Running {
    fn of(job: &Rc<Job>, now: Time) -> Option<Self> {
        let held = job.allocation.clone()?;
        let end = job
            .end_time
            .filter(|_| job.suspended_at.is_none())
            .unwrap_or(UNLIMITED)
            .clamp(now + 1, UNLIMITED);
        Some(Self { end, job: job.clone(), held })
    }
}
