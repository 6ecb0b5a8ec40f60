//! Finding each waiting job's earliest start from time limits alone, and reserving nodes for it.
//!
//! As in Slurm, a reservation holds whole nodes, however little of them the job needs.

use std::rc::Rc;

use super::node::release;
use super::offer::Demand;
use super::{Allocation, Controller, Job, NodeSet, NodeUse, Plan, Reservation};
use crate::site::{Backfill, NodeId, PartitionId};
use crate::units::{Seconds, Time, UNLIMITED};

/// Running jobs are let go in batches that start this long and double, as the manual says under
/// `bf_window_linear`. So jobs that end at nearly the same time count as ending together.
const FIRST_BATCH: Seconds = 30;

pub(super) struct Planner {
    now: Time,
    horizon: Time,
    resolution: Seconds,
    /// Slurm checks reservations only for the time from which it searches, and not for the start that it
    /// then finds. With this, a start that would run into one is passed over.
    is_careful: bool,
    /// By node, in order of start.
    bookings: Vec<Vec<Booking>>,
    /// The jobs that hold nodes, by the time at which they must end.
    running: Vec<Running>,
}

#[derive(Clone, Copy)]
struct Booking {
    start: Time,
    end: Time,
}

/// What is in use once the first `ended` of the running jobs have gone.
struct Ahead {
    in_use: Vec<NodeUse>,
    ended: usize,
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
            is_careful: false,
            bookings,
            running,
        }
    }

    /// For a plan that a user is told, which has to be one that can come true.
    pub fn carefully(self) -> Self {
        Self { is_careful: true, ..self }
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
        let booking =
            Booking { start, end: round(plan.end + self.resolution - 1).max(start + self.resolution) };
        for node in &plan.nodes {
            let bookings = &mut self.bookings[node.0];
            bookings.insert(bookings.partition_point(|other| other.start <= start), booking);
        }
    }

    /// Puts each job after all else on the nodes that come free first, and looks for no gap.
    pub fn book_roughly<'a>(
        &mut self,
        controller: &Controller,
        jobs: impl Iterator<Item = (&'a Job, PartitionId)>,
    ) {
        let last_end =
            |bookings: &Vec<Booking>| bookings.iter().map(|booking| booking.end).fold(self.now, Time::max);
        let mut free_at: Vec<Time> = self.bookings.iter().map(last_end).collect();
        for running in &self.running {
            running.held.nodes().for_each(|node| free_at[node.0] = free_at[node.0].max(running.end));
        }
        let mut booked: Vec<Booking> =
            free_at.iter().map(|&time| Booking { start: time, end: time }).collect();
        for (job, partition) in jobs {
            let candidates = controller.candidate_nodes(job, partition);
            let mut nodes: Vec<(Time, NodeId)> =
                candidates.iter().map(|node| (booked[node.0].end, node)).collect();
            let count = job.expected_nodes.unwrap_or(job.shape.counts.min_nodes).max(1) as usize;
            if count <= nodes.len() {
                let (start, _) = *nodes.select_nth_unstable(count - 1).1;
                let end = (start + job.limit_in(&controller.site, partition)).min(UNLIMITED);
                nodes[..count].iter().for_each(|(_, node)| booked[node.0].end = end);
            }
        }
        for (bookings, booking) in self.bookings.iter_mut().zip(booked) {
            bookings.extend((booking.end > booking.start).then_some(booking));
        }
    }

    /// The nodes that the job could hold from now for `length` without delaying anyone.
    pub fn nodes_free_now(
        &self,
        controller: &Controller,
        job: &Job,
        partition: PartitionId,
        length: Seconds,
    ) -> NodeSet {
        let reserved: Vec<&Reservation> = controller.reservations_against(job).collect();
        self.free_nodes(&reserved, &controller.candidate_nodes(job, partition), self.now, length).0
    }

    /// The job's earliest start, if that is within the window.
    pub fn plan(&self, controller: &Controller, job: &Job, partition: PartitionId) -> Option<Plan> {
        let demand = Demand::new(&controller.site, job, partition);
        let length = job.request.time_min.unwrap_or(job.limit_in(&controller.site, partition));
        let candidates = controller.candidate_nodes(job, partition);
        let reserved: Vec<&Reservation> = controller.reservations_against(job).collect();
        let mut ahead = Ahead { in_use: controller.in_use.clone(), ended: 0 };
        let mut from = self.now;
        while from <= self.horizon {
            let (free, more_at) = self.free_nodes(&reserved, &candidates, from, length);
            let has_enough = free.count() >= job.shape.counts.min_nodes;
            let found = has_enough.then(|| self.first_fit(controller, job, &demand, &free, from, &mut ahead));
            let Some((ready, nodes)) = found.flatten() else {
                from = more_at?;
                continue;
            };
            let start = ready.max(from);
            let checked = if self.is_careful { &reserved[..] } else { &[] };
            let is_clear = |&node: &NodeId| self.next_gap(checked, node, start, length) == start;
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
        reserved: &[&Reservation],
        candidates: &NodeSet,
        start: Time,
        length: Seconds,
    ) -> (NodeSet, Option<Time>) {
        let mut free = candidates.clone();
        let mut more_at: Option<Time> = None;
        for node in candidates.iter().filter(|node| !reserved.is_empty() || !self.bookings[node.0].is_empty())
        {
            let gap = self.next_gap(reserved, node, start, length);
            if gap > start {
                free.remove(node);
                more_at = Some(more_at.map_or(gap, |time| time.min(gap)));
            }
        }
        (free, more_at)
    }

    /// The first time from `start` at which the node is neither booked nor reserved for `length`.
    fn next_gap(&self, reserved: &[&Reservation], node: NodeId, mut start: Time, length: Seconds) -> Time {
        loop {
            for booking in &self.bookings[node.0] {
                if booking.start >= start + length {
                    break;
                }
                start = start.max(booking.end);
            }
            match reserved
                .iter()
                .find(|other| other.overlaps(start, start + length) && other.nodes.contains(node))
            {
                Some(clash) => start = clash.end,
                None => return start,
            }
        }
    }

    /// When, from `from` on, enough of the jobs on `nodes` will have ended, and where the job then goes.
    fn first_fit(
        &self,
        controller: &Controller,
        job: &Job,
        demand: &Demand,
        nodes: &NodeSet,
        from: Time,
        ahead: &mut Ahead,
    ) -> Option<(Time, Vec<NodeId>)> {
        let fit = |in_use: &[_], time: Time| {
            demand
                .choose_nodes(nodes, in_use)
                .map(|chosen| (time, chosen.iter().map(|offer| offer.node).collect()))
        };
        while let Some(over) = self.running.get(ahead.ended).filter(|running| running.end <= from) {
            release(&mut ahead.in_use, &over.held);
            ahead.ended += 1;
        }
        if let Some(found) = fit(&ahead.in_use, from) {
            return Some(found);
        }
        let (still_running, mut in_use) = (&self.running[ahead.ended..], ahead.in_use.clone());
        let may_preempt = controller.layout.partitions[demand.partition.0].may_preempt;
        let is_victim = |running: &&Running| {
            may_preempt
                && running.held.touches(nodes)
                && controller.may_preempt(job, demand.partition, &running.job)
        };
        let victims: Vec<&Running> = still_running.iter().filter(is_victim).collect();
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

        let mut ending = still_running.iter().filter(|running| !is_victim(running)).peekable();
        let (mut origin, mut batch, mut untried) = (None, FIRST_BATCH, None);
        while let Some(running) = ending.find(|running| running.held.touches(nodes)) {
            release(&mut in_use, &running.held);
            let origin =
                *origin.get_or_insert(running.end - running.end.rem_euclid(FIRST_BATCH) + FIRST_BATCH);
            // Any job at all that ends within the batch keeps it open, even one on other nodes.
            let next_end = ending.peek().map(|next| next.end);
            untried = next_end.is_some_and(|end| end <= origin + batch).then_some(running.end);
            if untried.is_some() {
                continue;
            }
            if let Some(found) = fit(&in_use, running.end) {
                return Some(found);
            }
            while next_end? > origin + batch {
                batch *= 2;
            }
        }
        fit(&in_use, untried?)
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
