//! The main scheduling pass: jobs start in order of priority, and the first that cannot start
//! stops its partition's queue.

use std::rc::Rc;

use super::layout::Islands;
use super::lifecycle::Start;
use super::offer::Demand;
use super::{Allocation, Controller, Hold, Job, JobId, NodeSet, NodeUse, Reason, Resource};
use crate::request::Sharing;
use crate::site::{NodeId, PartitionId};
use crate::units::Seconds;

pub(super) enum Attempt {
    Start(Allocation),
    /// It can start once these jobs have gone.
    Preempt(Vec<JobId>),
    Wait(Reason),
}

/// A queue that has stopped, and the job at its head. Each reservation has queues of its own.
struct Stoppage {
    partition: PartitionId,
    head: Rc<Job>,
}

/// This far down the queue, a job that was only waiting its turn is not examined again until that
/// comes. It is Slurm's `default_queue_depth`.
const QUEUE_DEPTH: usize = 100;

impl Controller {
    pub(super) fn schedule(&mut self) {
        self.review_all();
        let mut islands = std::mem::take(&mut self.changed);
        let depth = if islands == Islands::ALL { usize::MAX } else { QUEUE_DEPTH };
        if self.layout.has_several_islands
            && self.queued_jobs().any(|job| self.layout.islands_of(job).has_several())
        {
            islands = Islands::ALL;
        }
        self.changed_for_backfill |= islands;
        let mut open = self.in_service.clone();
        let mut stoppages: Vec<Stoppage> = Vec::new();
        for (place, (id, partition)) in self.queue_on(islands).into_iter().enumerate() {
            // An array's record stays in the queue until its last task has started.
            while let Some(job) = self.active.get(&id).filter(|job| job.is_pending()).cloned() {
                let is_its_queue = |stoppage: &&Stoppage| {
                    stoppage.partition == partition
                        && stoppage.head.request.reservation == job.request.reservation
                };
                let stoppage = stoppages.iter().find(is_its_queue);
                let is_passed_over =
                    place >= depth && stoppage.is_some() && matches!(job.reason, Reason::Priority { .. });
                let obstacle = if is_passed_over { None } else { self.obstacle(&job, partition) };
                let attempt = match (obstacle, stoppage) {
                    (Some(reason), _) => Attempt::Wait(reason),
                    (None, Some(stoppage)) => {
                        Attempt::Wait(self.reason_behind(&job, partition, stoppage.head.id))
                    }
                    (None, None) => self.attempt(&job, partition, &open, job.limit_in(&self.site, partition)),
                };
                let reason = match attempt {
                    Attempt::Start(allocation) => {
                        self.start(id, allocation, Start::InTurn);
                        continue;
                    }
                    Attempt::Preempt(victims) => {
                        self.preempt(&victims, &job, partition);
                        Reason::Resources
                    }
                    Attempt::Wait(reason) => reason,
                };
                if matches!(reason, Reason::Resources | Reason::NodesUnavailable) {
                    // A job that names all its nodes keeps only those from the jobs behind it.
                    let named = &job.shape.required_nodes;
                    if reason == Reason::Resources && named.len() >= job.shape.counts.min_nodes as usize {
                        named.iter().for_each(|&node| open.remove(node));
                    } else {
                        let reserved = self.reservation_of(&job).map(|reservation| &reservation.nodes);
                        open = open.without(reserved.unwrap_or(self.partition_nodes(partition)));
                        stoppages.push(Stoppage { partition, head: job.clone() });
                    }
                }
                self.keep_waiting(job, reason);
                break;
            }
        }
        self.plan_next_backfill();
    }

    /// Whether the job can start now, on nodes from `open`, and hold them for `length`.
    pub(super) fn attempt(
        &self,
        job: &Job,
        partition: PartitionId,
        open: &NodeSet,
        length: Seconds,
    ) -> Attempt {
        let demand = Demand { asleep: Some(&self.fleet.asleep), ..Demand::new(&self.site, job, partition) };
        let reserved =
            self.reservations_against(job).filter(|other| other.overlaps(self.now, self.now + length));
        let usable = reserved
            .fold(self.candidate_nodes(job, partition).and(open), |nodes, other| nodes.without(&other.nodes));
        let chosen = demand.choose_nodes(&usable, &self.in_use);
        let allocation = chosen.map(|chosen| demand.allocate(&chosen, &self.in_use));

        if let Some(limit) = self.limit_on_resources(job, partition, allocation.as_ref()) {
            return Attempt::Wait(Reason::Limit(limit));
        }
        if let Some(allocation) = allocation {
            return Attempt::Start(allocation);
        }
        match self.choose_victims(job, &demand, &usable) {
            Some(victims) => Attempt::Preempt(victims),
            None if demand.count_idle_nodes(&usable).is_some() => Attempt::Wait(Reason::Resources),
            None => Attempt::Wait(self.why_no_nodes(job, &demand, open, length)),
        }
    }

    /// What keeps the job off each node that it could use, as things stand.
    pub fn shortages(&self, job: &Job, partition: PartitionId) -> Vec<(NodeId, Resource)> {
        let demand = Demand::new(&self.site, job, partition);
        let could_serve = |&node: &NodeId| demand.offer(node, NodeUse::default()).is_ok();
        let shortage = |node: NodeId| Some((node, demand.offer(node, self.in_use[node.0]).err()?));
        self.candidate_nodes(job, partition).iter().filter(could_serve).filter_map(shortage).collect()
    }

    /// The nodes in service that the job may use in the partition.
    pub(super) fn candidate_nodes(&self, job: &Job, partition: PartitionId) -> NodeSet {
        let mut nodes = self.partition_nodes(partition).clone().and(&job.shape.allowed).and(&self.in_service);
        if let Some(reservation) = self.reservation_of(job) {
            nodes = nodes.and(&reservation.nodes);
        }
        nodes.without(&self.nodes_of_strangers(job))
    }

    /// The nodes that `--exclusive=user`, on this job or another, closes to it.
    fn nodes_of_strangers(&self, job: &Job) -> NodeSet {
        let keeps_to_itself = |job: &Job| job.request.sharing == Sharing::SameUser;
        let mut closed = NodeSet::none(&self.site);
        if keeps_to_itself(job) || self.private_jobs > 0 {
            let strangers = self.active.values().filter(|other| other.user != job.user);
            let strangers = strangers.filter(|other| keeps_to_itself(job) || keeps_to_itself(other));
            strangers
                .flat_map(|other| &other.allocation)
                .flat_map(|held| held.nodes())
                .for_each(|node| closed.insert(node));
        }
        closed
    }

    /// The job would not fit on the nodes left to it even if they were empty.
    fn why_no_nodes(&self, job: &Job, demand: &Demand, open: &NodeSet, length: Seconds) -> Reason {
        let all = self.partition_nodes(demand.partition);
        if all.clone().and(open).count() < job.shape.counts.min_nodes {
            return Reason::NodesUnavailable;
        }
        if demand.choose_idle_nodes(all).is_none() {
            return Reason::BadConstraints;
        }
        let wanted = match &job.shape.required_nodes[..] {
            [] => all.clone(),
            named => NodeSet::of(&self.site, named.iter().copied()),
        };
        let mut reserved =
            self.reservations_against(job).filter(|other| other.overlaps(self.now, self.now + length));
        // Slurm names nodes that are down, but not those that are only drained.
        let down = NodeSet::of(&self.site, wanted.iter().filter(|&node| self.node(node).down));
        if reserved.any(|other| other.is_maintenance() && all.clone().without(&other.nodes).is_empty()) {
            Reason::Maintenance
        } else if !down.is_empty() {
            Reason::NodesDown(down.host_list(&self.site))
        } else if wanted.overlaps(&self.nodes_of_strangers(job)) {
            Reason::Resources
        } else {
            Reason::NodesSpokenFor
        }
    }

    /// A job behind the head is not tried, so a cause found earlier is still named.
    fn reason_behind(&self, job: &Job, partition: PartitionId, head: JobId) -> Reason {
        if matches!(job.reason, Reason::NodesDown(_) | Reason::NodesSpokenFor | Reason::Maintenance) {
            return job.reason.clone();
        }
        let was_limited = matches!(job.reason, Reason::Limit(_));
        let limit = was_limited.then(|| self.limit_on_resources(job, partition, None)).flatten();
        limit.map_or(Reason::Priority { behind: head }, Reason::Limit)
    }

    fn keep_waiting(&mut self, job: Rc<Job>, reason: Reason) {
        let id = job.id;
        if reason == Reason::BadConstraints {
            if self.check_hardware(&mut Job { expected_nodes: None, ..Job::clone(&job) }).is_err() {
                self.edit(id, |job| job.hold = Some(Hold::BadConstraints));
                self.review(id);
            }
        } else if job.reason != reason {
            drop(job);
            self.edit(id, |job| job.reason = reason);
        }
    }
}
