//! Taking over the jobs of a real controller. It accepted them, so they skip admission.

use std::rc::Rc;

use super::ageing::Priority;
use super::gres::GpuKind;
use super::lifecycle::Start;
use super::queue::Queue;
use super::{
    Allocation, Array, Controller, Hold, Job, JobId, Power, Refusal, Resources, Share, Submission, Tasks,
    lowest_bits,
};
use crate::request::Request;
use crate::site::{AssociationId, NodeId, QosId};
use crate::units::{Megabytes, Time};

pub struct RealJob {
    pub id: JobId,
    pub array_id: Option<JobId>,
    pub submission: Submission,
    pub association: AssociationId,
    pub qos: QosId,
    pub priority: u32,
    pub submit_time: Time,
    pub eligible_time: Option<Time>,
    /// It waits for more than its turn. If nothing here explains that, it is held.
    pub is_blocked: bool,
    pub run: Option<RealRun>,
}

pub struct RealRun {
    pub start: Time,
    pub end: Option<Time>,
    /// Never empty.
    pub shares: Vec<RealShare>,
}

pub struct RealShare {
    pub node: NodeId,
    pub cpus: u32,
    pub memory: Megabytes,
    pub gpus: u32,
    /// The cards to take, if they are free.
    pub gpu_indices: u64,
}

/// One more than the largest array index that any Slurm allows.
const LARGEST_ARRAY: u32 = 4_000_001;

impl Controller {
    /// Returns the jobs that this site cannot express, each with the cause.
    pub fn adopt(&mut self, jobs: &[RealJob]) -> Vec<(JobId, String)> {
        self.reschedule_all();
        self.next_id =
            jobs.iter().map(|job| JobId(job.id.0.saturating_add(1))).fold(self.next_id, JobId::max);
        self.index.queue = Queue::closed();
        let refusal = |job: &RealJob| Some((job.id, self.adopt_one(job).err()?.cause));
        let left_out = jobs.iter().filter_map(refusal).collect();
        jobs.iter().filter(|job| job.run.is_none()).for_each(|job| self.resume_waiting(job));
        self.index = self.fresh_index();
        self.events.clear();
        self.last_backfill = Some(self.now);
        left_out
    }

    /// Makes each association's fair-share factor what the real controller said. It moves on from there.
    pub fn adopt_fair_shares(&mut self, factors: &[(AssociationId, f64)]) {
        self.fair_share.correct(factors);
        self.recalculate_priorities();
    }

    fn adopt_one(&mut self, real: &RealJob) -> Result<(), Refusal> {
        let given = &real.submission.request;
        let partitions = self.find_partitions(given)?;
        let record = |request: Request| {
            let submission =
                Submission { user: real.submission.user, origin: real.submission.origin, request };
            self.new_record(real.id, submission, partitions.clone(), real.association, real.qos)
        };
        let request = Request { array: None, dependency: None, ..given.clone() };
        // A feature, a licence or a node that this site lacks is no reason to lose the job.
        let mut job = record(request.clone())
            .or_else(|_| record(Request { constraint: None, licenses: None, exclude: None, ..request }))?;
        let array_id = real.array_id.unwrap_or(real.id);
        let array = given.array.as_deref().map(|tasks| Array::parse(tasks, array_id, LARGEST_ARRAY));
        let array = array.transpose()?.map(|array| match *array.indices() {
            [only] => Array { tasks: Tasks::One(only), ..array },
            _ => array,
        });
        (job.submit_time, job.eligible_time) = (real.submit_time, real.eligible_time);
        job.priorities = vec![Priority::Fixed(real.priority); job.partitions.len()];
        let allocation = real.run.as_ref().map(|run| self.allocation_like(&job, run));
        self.insert(job);
        if let Some((run, allocation)) = real.run.as_ref().zip(allocation) {
            let asleep: Vec<NodeId> =
                allocation.nodes().filter(|&node| self.power(node) != Power::On).collect();
            asleep.into_iter().for_each(|node| self.set_power(node, Power::On));
            self.start(real.id, allocation, Start::InTurn);
            let (now, limit) = (self.now, self.active[real.id].effective_limit(&self.site));
            let end = run.end.unwrap_or(run.start + limit).max(now + 1);
            self.edit(real.id, |job| (job.start_time, job.end_time) = (Some(run.start), Some(end)));
        }
        self.edit(real.id, |job| job.array = array);
        Ok(())
    }

    /// As much of what the job really holds as is free here. Real nodes may be oversubscribed.
    fn allocation_like(&self, job: &Job, run: &RealRun) -> Allocation {
        let share = |real: &RealShare| {
            let (node, used) = (self.site.node(real.node), self.in_use.of(real.node));
            let free_cards = GpuKind::Any.cards(node) & !used.gpus;
            let named = real.gpu_indices & free_cards;
            let cpus = real.cpus.min(node.cpus.saturating_sub(used.cpus));
            let taken = if self.site.config.memory_is_consumable { used.memory } else { 0 };
            Share {
                node: real.node,
                tasks: (cpus / job.shape.counts.cpus_per_task).max(1),
                cpus,
                cpu_ids: Default::default(),
                memory: real.memory.min(node.memory.saturating_sub(taken)),
                gpus: named | lowest_bits(free_cards & !named, real.gpus.saturating_sub(named.count_ones())),
            }
        };
        let mut shares: Vec<Share> = run.shares.iter().map(share).collect();
        shares.sort_by_key(|share| share.node);
        shares.dedup_by_key(|share| share.node);
        let resources =
            Resources { licenses: job.shape.licenses.clone(), ..Resources::of_shares(&shares, &self.site) };
        let partition = job.partitions[0];
        let node_set = super::NodeSet::of(&self.site, shares.iter().map(|share| share.node));
        Allocation {
            partition,
            rate: resources.bill(&self.site, partition).rate,
            shares,
            node_set,
            resources,
        }
    }

    /// Done once every job is in, since one may depend on any other.
    fn resume_waiting(&mut self, real: &RealJob) {
        let Some(job) = self.active.get(real.id).map(Rc::clone) else { return };
        let dependency = real.submission.request.dependency.as_deref();
        let dependencies = dependency.map(|text| self.parse_dependencies(text, real.id)).transpose();
        let is_explained = |&partition: &_| {
            self.obstacle(&job, partition).is_some()
                || self.limit_on_resources(&job, partition, None).is_some()
        };
        let is_stuck = dependencies.is_err() || real.is_blocked && !job.partitions.iter().all(is_explained);
        let value = |priority| self.calculation.value(priority, job.eligible_time);
        let ours = self.fresh_priorities(&job).into_iter().map(value).max().unwrap_or(0);
        let has_factors = self.site.config.priority.multifactor && real.priority > 0;
        let mut sized = Job::clone(&job);
        _ = self.check_hardware(&mut sized);
        self.edit(real.id, |job| {
            job.dependencies = dependencies.ok().flatten().unwrap_or_default();
            job.hold = job.hold.or(is_stuck.then_some(Hold::Admin));
            job.priority_offset = if has_factors { i64::from(real.priority) - i64::from(ours) } else { 0 };
            job.expected_nodes = sized.expected_nodes;
        });
        self.refresh_priority(real.id);
        self.review(real.id);
    }
}
