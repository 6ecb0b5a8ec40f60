//! Finding each waiting job's earliest start from time limits alone, and reserving nodes for it.
//!
//! As in Slurm, a reservation holds whole nodes, however little of them the job needs.

use std::borrow::Cow;

use super::bookings::Bookings;
use super::index::Holder;
use super::occupancy::Occupancy;
use super::offer::Demand;
use super::placement::Chosen;
use super::{Controller, Job, NodeSet, Plan, Reservation};
use crate::site::{Backfill, NodeId, PartitionId};
use crate::units::{Seconds, Time, UNLIMITED};

/// Running jobs are let go in batches that start this long and double, as the manual says under
/// `bf_window_linear`. So jobs that end at nearly the same time count as ending together.
const FIRST_BATCH: Seconds = 30;

#[derive(Clone)]
pub(super) struct Planner {
    now: Time,
    horizon: Time,
    resolution: Seconds,
    /// Slurm checks reservations only for the time from which it searches, and not for the start that it
    /// then finds. With this, a start that would run into one is passed over.
    is_careful: bool,
    bookings: Bookings,
}

/// When and where a job could run.
pub(super) struct Slot {
    pub start: Time,
    pub end: Time,
    chosen: Chosen,
    pub nodes: NodeSet,
}

/// One job's search for a slot.
struct Search<'a> {
    controller: &'a Controller,
    job: &'a Job,
    demand: Demand<'a>,
    /// What is in use once the first `ended` of the running jobs have gone.
    in_use: Occupancy,
    ended: usize,
}

impl Planner {
    pub fn new(controller: &Controller, settings: &Backfill) -> Self {
        Self {
            now: controller.now,
            horizon: controller.now + settings.window,
            resolution: settings.resolution.max(1),
            is_careful: false,
            bookings: Bookings::none(&controller.site),
        }
    }

    /// For a plan that a user is told, which has to be one that can come true.
    pub fn carefully(self) -> Self {
        Self { is_careful: true, ..self }
    }

    /// Whether it starts in the last slot of the window.
    pub fn is_at_horizon(&self, slot: &Slot) -> bool {
        slot.start + self.resolution > self.horizon
    }

    /// To `bf_resolution`, as a booking's start is.
    pub fn round_down(&self, time: Time) -> Time {
        time - time.rem_euclid(self.resolution)
    }

    pub fn round_up(&self, time: Time) -> Time {
        self.round_down(time + self.resolution - 1)
    }

    pub fn book(&mut self, controller: &Controller, job: &Job, slot: &Slot) {
        // A job that is preempting others holds their nodes through their grace.
        let has_claim = controller.index.holders.iter().any(|holder| holder.claimed_by == Some(job.id));
        let start = self.round_down(if has_claim { self.now } else { slot.start });
        let end = self.round_up(slot.end).max(start + self.resolution);
        self.bookings.add(&slot.nodes, start, end);
    }

    /// Puts each job after all else on the nodes that come free first, and looks for no gap.
    pub fn book_roughly<'a>(
        &mut self,
        controller: &Controller,
        jobs: impl Iterator<Item = (&'a Job, PartitionId)>,
    ) {
        let site = &controller.site;
        let mut free_at = vec![self.now; site.nodes.len()];
        for (nodes, end) in self.bookings.ends() {
            nodes.iter().for_each(|node| free_at[node.0] = end.max(self.now));
        }
        for holder in &controller.index.holders {
            holder
                .held
                .nodes()
                .for_each(|node| free_at[node.0] = free_at[node.0].max(controller.end_of(holder)));
        }
        let mut booked_until = free_at.clone();
        for (job, partition) in jobs {
            let candidates = controller.candidate_nodes(job, partition);
            let mut nodes: Vec<(Time, NodeId)> =
                candidates.iter().map(|node| (booked_until[node.0], node)).collect();
            let count = job.expected_nodes.unwrap_or(job.shape.counts.min_nodes).max(1) as usize;
            if count <= nodes.len() {
                let (start, _) = *nodes.select_nth_unstable(count - 1).1;
                let end = (start + job.limit_in(site, partition)).min(UNLIMITED);
                nodes[..count].iter().for_each(|(_, node)| booked_until[node.0] = end);
            }
        }
        let mut nodes: Vec<NodeId> =
            site.node_ids().filter(|node| booked_until[node.0] > free_at[node.0]).collect();
        let times = |node: &NodeId| (free_at[node.0], booked_until[node.0]);
        nodes.sort_unstable_by_key(times);
        for alike in nodes.chunk_by(|one, other| times(one) == times(other)) {
            let (start, end) = times(&alike[0]);
            self.bookings.add(&NodeSet::of(site, alike.iter().copied()), start, end);
        }
    }

    /// The nodes that the job could hold from now without delaying anyone.
    pub fn nodes_free_now(&self, controller: &Controller, job: &Job, partition: PartitionId) -> NodeSet {
        let length = job.least_length(&controller.site, partition);
        self.bookings.free(controller.unreserved_nodes(job, partition, length), self.now, length)
    }

    pub fn bookings(&self) -> &Bookings {
        &self.bookings
    }

    /// The job's earliest start, if that is within the window.
    pub fn plan(&self, controller: &Controller, job: &Job, partition: PartitionId) -> Option<Slot> {
        let length = job.least_length(&controller.site, partition);
        let candidates = controller.candidate_nodes(job, partition);
        let reserved: Vec<&Reservation> = controller.reservations_against(job).collect();
        let taken = match reserved[..] {
            [] => Cow::Borrowed(&self.bookings),
            _ => Cow::Owned(self.bookings.with(&reserved)),
        };
        let checked = if self.is_careful { &taken } else { &self.bookings };
        let demand = controller.demand(job, partition);
        let mut search = Search { controller, job, demand, in_use: controller.in_use.clone(), ended: 0 };
        let (mut from, least) = (self.now, controller.layout.fewest_nodes(&job.shape));
        loop {
            let free;
            (from, free) = taken.first_room(&candidates, least, from..=self.horizon, length)?;
            let found = search.first_fit(&free, from);
            let start = found.as_ref().map_or(Time::MAX, |(ready, _)| from.max(*ready));
            // With another node to choose from, it may start sooner.
            let booked = candidates.clone().without(&free);
            if let Some((more_at, _)) = taken.first_room(&booked, 1, from..=start - 1, length) {
                from = more_at;
                continue;
            }
            let (_, chosen) = found.filter(|_| start <= self.horizon)?;
            let nodes = chosen.node_set(&controller.site);
            if checked.free(nodes.clone(), start, length) == nodes {
                return Some(Slot { start, end: start + length, chosen, nodes });
            }
            from = start;
        }
    }
}

impl Slot {
    pub fn plan(&self, job: &Job, partition: PartitionId) -> Plan {
        let nodes = self.chosen.offers().map(|offer| offer.node).collect();
        Plan { job: job.id, partition, start: self.start, end: self.end, nodes }
    }
}

impl Controller {
    /// A job that should have ended by now is taken to be about to.
    fn end_of(&self, holder: &Holder) -> Time {
        holder.end.max(self.now + 1)
    }
}

impl Search<'_> {
    /// When, from `from` on, enough of the jobs on `nodes` will have ended, and where the job then goes.
    fn first_fit(&mut self, nodes: &NodeSet, from: Time) -> Option<(Time, Chosen)> {
        let (controller, demand) = (self.controller, &self.demand);
        let fit = |in_use: &Occupancy, time: Time| Some((time, demand.choose_nodes(nodes, in_use)?));
        let holders = &controller.index.holders;
        while let Some(over) = holders.get(self.ended).filter(|holder| controller.end_of(holder) <= from) {
            self.in_use.release(&over.held);
            self.ended += 1;
        }
        if let Some(found) = fit(&self.in_use, from) {
            return Some(found);
        }
        let (still_running, mut in_use) = (&holders[self.ended..], self.in_use.clone());
        let is_victim = |holder: &&Holder| {
            demand.may_preempt()
                && holder.held.touches(nodes)
                && controller.may_preempt(self.job, demand.partition, &controller.active[holder.id])
        };
        let victims: Vec<&Holder> = still_running.iter().filter(is_victim).collect();
        if !victims.is_empty() {
            victims.iter().for_each(|victim| in_use.release(&victim.held));
            let grace = |victim: &&Holder| {
                let (_, grace) = controller.preempt_terms(&controller.active[victim.id]);
                controller.end_of(victim).min(controller.now + grace)
            };
            let marked = victims.iter().filter(|victim| victim.claimed_by.is_some());
            let gone =
                marked.map(|victim| controller.end_of(victim)).max().or(victims.iter().map(grace).max())?;
            if let Some(found) = fit(&in_use, gone.max(controller.now + 1)) {
                return Some(found);
            }
        }

        let mut ending = still_running.iter().filter(|holder| !is_victim(holder)).peekable();
        let (mut origin, mut batch, mut untried) = (None, FIRST_BATCH, None);
        while let Some(holder) = ending.find(|holder| holder.held.touches(nodes)) {
            in_use.release(&holder.held);
            let end = controller.end_of(holder);
            let origin = *origin.get_or_insert(end - end.rem_euclid(FIRST_BATCH) + FIRST_BATCH);
            // Any job at all that ends within the batch keeps it open, even one on other nodes.
            let next_end = ending.peek().map(|next| controller.end_of(next));
            untried = next_end.is_some_and(|end| end <= origin + batch).then_some(end);
            if untried.is_some() {
                continue;
            }
            if let Some(found) = fit(&in_use, end) {
                return Some(found);
            }
            while next_end? > origin + batch {
                batch *= 2;
            }
        }
        fit(&in_use, untried?)
    }
}
