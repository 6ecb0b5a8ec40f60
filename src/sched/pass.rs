//! The main scheduling pass: jobs start in order of priority, and the first that cannot start
//! stops its partition's queue.

use smallvec::SmallVec;

use super::entry::{Entry, Turn};
use super::layout::Islands;
use super::lifecycle::Start;
use super::offer::Demand;
use super::{Allocation, Controller, Hold, Job, JobId, NodeSet, NodeUse, Reason, Resource};
use crate::request::Sharing;
use crate::site::{NodeId, PartitionId};
use crate::units::{MINUTE, Seconds};

pub(super) enum Attempt {
    Start(Allocation),
    /// It can start once these jobs have gone.
    Preempt(Vec<JobId>),
    Wait(Reason),
}

/// One pass, as far as it has come.
struct Pass {
    /// The nodes that no job ahead is waiting for.
    open: NodeSet,
    stoppages: SmallVec<[Stoppage; 4]>,
}

/// A queue that has stopped, and the job at its head. Each reservation has queues of its own.
struct Stoppage {
    partition: PartitionId,
    reservation: Option<String>,
    head: JobId,
}

impl Pass {
    fn head(&self, partition: PartitionId, reservation: Option<&str>) -> Option<JobId> {
        let is_its =
            |stop: &&Stoppage| stop.partition == partition && stop.reservation.as_deref() == reservation;
        self.stoppages.iter().find(is_its).map(|stoppage| stoppage.head)
    }
}

/// This far down the queue, a job that was only waiting its turn is not examined again until that
/// comes. It is Slurm's `default_queue_depth`.
pub(super) const QUEUE_DEPTH: usize = 100;

impl Controller {
    pub(super) fn schedule(&mut self) {
        self.review_all();
        let mut islands = std::mem::take(&mut self.changed);
        let is_thorough = islands == Islands::ALL;
        let depth = if is_thorough { usize::MAX } else { QUEUE_DEPTH };
        if self.index.queue.bridges_islands() {
            islands = Islands::ALL;
        }
        self.changed_for_backfill |= islands;
        let mut pass = Pass { open: self.in_service.clone(), stoppages: SmallVec::new() };
        let has_stopped = |pass: &Pass, partition| pass.head(partition, None).is_some();
        let front = self.best_entries(islands, depth, |_| true);
        for entry in &front {
            let only_waits = entry.is_clear && has_stopped(&pass, entry.partition);
            if is_thorough || !only_waits && !self.follows_twin(entry) {
                self.consider(entry, &mut pass);
            }
        }
        let mut last = front.get(depth - 1).map(|entry| entry.turn);
        while let Some(entry) = last.and_then(|last| {
            let is_elsewhere = |partition| !islands.overlaps(Islands::only(self.layout.island(partition)));
            self.index.queue.next_worth_a_look(last, |id| is_elsewhere(id) || has_stopped(&pass, id))
        }) {
            if entry.islands.overlaps(islands) {
                self.consider(&entry, &mut pass);
            }
            last = Some(entry.turn);
        }
        self.plan_next_backfill();
    }

    /// Starts the job if its turn has come and it fits, and otherwise gives it its reason.
    fn consider(&mut self, &Entry { turn: Turn { id, .. }, partition, .. }: &Entry, pass: &mut Pass) {
        // An array's record stays in the queue until its last task has started.
        while let Some(job) = self.active.get(id).filter(|job| job.is_pending()) {
            let attempt = match pass.head(partition, job.request.reservation.as_deref()) {
                // An array moves back a little as its tasks start, and may be met again.
                Some(head) if head == id => return,
                _ if let Some(reason) = self.obstacle(job, partition) => Attempt::Wait(reason),
                Some(_) => Attempt::Wait(self.reason_behind(job, partition)),
                None => self.attempt(job, partition, &pass.open, job.limit_in(&self.site, partition)),
            };
            let reason = match attempt {
                Attempt::Start(allocation) => {
                    self.start(id, allocation, Start::InTurn);
                    continue;
                }
                Attempt::Preempt(victims) => {
                    self.preempt(&victims, &job.clone(), partition);
                    Reason::Resources
                }
                Attempt::Wait(reason) if reason == Reason::Priority && job.reason == Reason::Priority => {
                    return;
                }
                Attempt::Wait(reason) => reason,
            };
            let job = &self.active[id];
            if matches!(reason, Reason::Resources | Reason::NodesUnavailable) {
                // A job that names all its nodes keeps only those from the jobs behind it.
                let named = &job.shape.required_nodes;
                if reason == Reason::Resources && named.len() >= job.shape.counts.min_nodes as usize {
                    named.iter().for_each(|&node| pass.open.remove(node));
                } else {
                    let reserved = self.reservation_of(job).map(|reservation| &reservation.nodes);
                    pass.open.remove_all(reserved.unwrap_or(self.partition_nodes(partition)));
                    let reservation = job.request.reservation.clone();
                    pass.stoppages.push(Stoppage { partition, reservation, head: id });
                }
            }
            if matches!(&reason, Reason::Limit(limit) if limit.eases_with_time()) {
                self.retry = Some((self.now - self.now.rem_euclid(MINUTE) + MINUTE, partition));
            }
            return self.keep_waiting(id, reason);
        }
    }

    /// Whether the job can start now, on nodes from `open`, and hold them for `length`.
    pub(super) fn attempt(
        &self,
        job: &Job,
        partition: PartitionId,
        open: &NodeSet,
        length: Seconds,
    ) -> Attempt {
        let demand = Demand { asleep: Some(&self.fleet.asleep), ..self.demand(job, partition) };
        let usable = self.unreserved_nodes(job, partition, length).and(open);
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
            None if demand.choose_idle_nodes(&usable).is_some() => Attempt::Wait(Reason::Resources),
            None => Attempt::Wait(self.why_no_nodes(job, &demand, open, length)),
        }
    }

    /// What keeps the job off each node that it could use, as things stand.
    pub fn shortages(&self, job: &Job, partition: PartitionId) -> Vec<(NodeId, Resource)> {
        let demand = self.demand(job, partition);
        let could_serve = |&node: &NodeId| demand.offer(node, NodeUse::default()).is_ok();
        let shortage = |node: NodeId| Some((node, demand.offer(node, self.in_use.of(node)).err()?));
        self.candidate_nodes(job, partition).iter().filter(could_serve).filter_map(shortage).collect()
    }

    /// The nodes in service that the job may use in the partition.
    pub(super) fn candidate_nodes(&self, job: &Job, partition: PartitionId) -> NodeSet {
        let mut nodes = self.partition_nodes(partition).clone().and(&job.shape.allowed).and(&self.in_service);
        if let Some(reservation) = self.reservation_of(job) {
            nodes = nodes.and(&reservation.nodes);
        }
        if job.request.sharing == Sharing::SameUser || self.private_jobs > 0 {
            nodes.remove_all(&self.nodes_of_strangers(job));
        }
        nodes
    }

    /// Those of them that no reservation keeps from the job between now and the end of `length`.
    pub(super) fn unreserved_nodes(&self, job: &Job, partition: PartitionId, length: Seconds) -> NodeSet {
        let reserved =
            self.reservations_against(job).filter(|other| other.overlaps(self.now, self.now + length));
        reserved.fold(self.candidate_nodes(job, partition), |nodes, other| nodes.without(&other.nodes))
    }

    /// The nodes that `--exclusive=user`, on this job or another, closes to it.
    fn nodes_of_strangers(&self, job: &Job) -> NodeSet {
        let keeps_to_itself = |job: &Job| job.request.sharing == Sharing::SameUser;
        let strangers = self.holders().filter(|other| other.user != job.user);
        let strangers = strangers.filter(|other| keeps_to_itself(job) || keeps_to_itself(other));
        let held = strangers.flat_map(|other| &other.allocation);
        held.fold(NodeSet::none(&self.site), |closed, held| closed.or(&held.node_set))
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
    fn reason_behind(&self, job: &Job, partition: PartitionId) -> Reason {
        if matches!(job.reason, Reason::NodesDown(_) | Reason::NodesSpokenFor | Reason::Maintenance) {
            return job.reason.clone();
        }
        let was_limited = matches!(job.reason, Reason::Limit(_));
        let limit = was_limited.then(|| self.limit_on_resources(job, partition, None)).flatten();
        limit.map_or(Reason::Priority, Reason::Limit)
    }

    fn keep_waiting(&mut self, id: JobId, reason: Reason) {
        let job = &self.active[id];
        if reason == Reason::BadConstraints {
            if self.check_hardware(&mut Job { expected_nodes: None, ..Job::clone(job) }).is_err() {
                self.edit(id, |job| job.hold = Some(Hold::BadConstraints));
                self.review(id);
            }
        } else if job.reason != reason {
            self.edit(id, |job| job.reason = reason);
        }
    }
}

#[test]
fn a_job_far_down_the_queue_starts_when_its_turn_comes() {
    let mut controller = Controller::for_site(crate::site::Site::from_conf(
        "PriorityType=priority/basic\nSchedulerType=sched/builtin\nLicenses=shared\nNodeName=n[1-2] CPUs=1\n\
         PartitionName=long Nodes=n1\nPartitionName=short Nodes=n2\n",
    ));
    let mut submit = |options| controller.submit(controller.submission("alice", options)).unwrap();
    let long: Vec<JobId> = (0..2 * QUEUE_DEPTH).map(|_| submit("-p long -t 600")).collect();
    let short: Vec<JobId> = (0..4).map(|_| submit("-p short -t 10")).collect();
    controller.wait(25 * MINUTE);
    let reason = |id| controller.job(id).map(|job| job.reason.to_string());
    assert!(controller.job(short[2]).unwrap().holds_nodes());
    assert_eq!(
        [reason(short[3]), reason(long[150])],
        ["Resources", "Priority"].map(|word| Some(word.into()))
    );
    assert_eq!(controller.head_of_line(controller.job(long[150]).unwrap()), Some(long[1]));
}
