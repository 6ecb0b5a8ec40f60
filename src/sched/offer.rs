//! What one node can give one job.

use super::layout::Layout;
use super::shape::takes_whole_nodes;
use super::{Controller, Job, NodeSet, NodeUse, Shape};
use crate::request::{Memory, Request};
use crate::site::{Node, NodeId, PartitionId, Site};
use crate::units::Megabytes;

/// A job's needs in one partition.
#[derive(Clone, Copy)]
pub(super) struct Demand<'a> {
    pub site: &'a Site,
    pub layout: &'a Layout,
    pub partition: PartitionId,
    pub shape: &'a Shape,
    pub request: &'a Request,
    pub whole_nodes: bool,
    /// Nodes that would have to boot, and so are taken after others of their weight.
    pub asleep: Option<&'a NodeSet>,
}

/// The most of a node that the job could use.
#[derive(Clone, Copy, Debug)]
pub(super) struct Offer {
    pub node: NodeId,
    /// Only those that the job has a use for, which is the size by which nodes are compared.
    pub cpus: u32,
    pub tasks: u32,
    pub gpus: u32,
    /// Before the shortage of CPUs to go with them is counted.
    pub free_gpus: u32,
}

/// What a node has too little of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Resource {
    Gpus,
    Cpus,
    Memory,
    /// The job wants the node to itself.
    WholeNode,
    /// Its temporary disk, sockets, cores or threads.
    Hardware,
}

impl Controller {
    pub(super) fn demand<'a>(&'a self, job: &'a Job, partition: PartitionId) -> Demand<'a> {
        self.demand_for(&job.request, &job.shape, partition)
    }

    pub(super) fn demand_for<'a>(
        &'a self,
        request: &'a Request,
        shape: &'a Shape,
        partition: PartitionId,
    ) -> Demand<'a> {
        let whole_nodes = takes_whole_nodes(request, self.site.partition(partition));
        Demand {
            site: &self.site,
            layout: &self.layout,
            partition,
            shape,
            request,
            whole_nodes,
            asleep: None,
        }
    }
}

impl Demand<'_> {
    /// False when the job can never preempt another.
    pub fn may_preempt(&self) -> bool {
        self.layout.partitions[self.partition.0].may_preempt
    }

    pub fn offer(&self, id: NodeId, used: NodeUse) -> Result<Offer, Resource> {
        let (node, shape) = (self.site.node(id), self.shape);
        let counts = &shape.counts;
        let mut gpus = self.free_gpus(node, used)?;
        if self.whole_nodes && used.jobs > 0 {
            return Err(Resource::WholeNode);
        }
        let least_cpus = self.least_cpus();
        let mut cpus = self.free_cpus(node, used);
        if cpus < least_cpus {
            return Err(Resource::Cpus);
        }
        if !self.has_hardware(node) {
            return Err(Resource::Hardware);
        }

        let free = self.free_memory(node, used);
        let times = |size: Megabytes| u32::try_from(free / size).unwrap_or(u32::MAX);
        let fits = match shape.memory {
            _ if shape.takes_all_memory() => free >= node.memory,
            Memory::PerNode(size) => free >= size,
            Memory::PerCpu(size) if self.whole_nodes => times(size) >= node.cpus,
            Memory::PerCpu(size) => {
                cpus = cpus.min(times(size) / self.threads_per_cpu(node));
                cpus >= least_cpus
            }
            Memory::PerGpu(size) => {
                gpus = gpus.min(times(size));
                gpus >= self.least_gpus()
            }
        };
        if !fits {
            return Err(Resource::Memory);
        }

        let free_gpus = gpus;
        gpus = gpus.min(self.cpus_per_gpu().map_or(u32::MAX, |per_gpu| cpus / per_gpu));
        let mut tasks = if self.request.overcommit { u32::MAX } else { cpus / counts.cpus_per_task };
        tasks = tasks.min(counts.tasks_per_node.unwrap_or(u32::MAX));
        tasks = tasks
            .min(counts.tasks_per_socket.map_or(u32::MAX, |each| each.saturating_mul(node.sockets.max(1))));
        tasks = tasks.min(gpus.checked_div(shape.gpus.per_task).unwrap_or(u32::MAX));
        if counts.max_nodes == Some(1) && counts.tasks.is_some_and(|all| all > tasks) {
            return Err(Resource::Gpus);
        }
        Ok(Offer { node: id, cpus: cpus.min(self.useful_cpus(tasks, gpus)), tasks, gpus, free_gpus })
    }

    /// The most CPUs that the job could use on a node with room for so many tasks and GPUs.
    fn useful_cpus(&self, tasks: u32, gpus: u32) -> u32 {
        let (counts, need) = (&self.shape.counts, &self.shape.gpus);
        let tasks_follow_gpus = need.per_task > 0 || need.per_node > 0 && counts.max_nodes == Some(1);
        let tasks = counts.tasks.filter(|_| tasks_follow_gpus).map_or(tasks, |all| all.min(tasks));
        let left_for_one_node =
            need.per_job.checked_sub(counts.min_nodes).map_or(u32::MAX, |spare| spare + 1);
        let for_gpus = self.cpus_per_gpu().map(|per_gpu| per_gpu.saturating_mul(gpus.min(left_for_one_node)));
        tasks.saturating_mul(counts.cpus_per_task).min(for_gpus.unwrap_or(u32::MAX))
    }

    /// The fewest CPUs that the job takes on any one node.
    pub fn least_cpus(&self) -> u32 {
        let counts = &self.shape.counts;
        let all_on_one = if counts.max_nodes == Some(1) { counts.min_cpus } else { 0 };
        let for_gpus = self.cpus_per_gpu().unwrap_or(0).saturating_mul(self.least_gpus());
        self.shape.min_cpus_per_node.max(all_on_one).max(for_gpus)
    }

    /// Slurm keeps tasks with their GPUs when `--ntasks` is a multiple of `--gpus`.
    pub fn tasks_per_gpu(&self) -> Option<u32> {
        let (counts, need) = (&self.shape.counts, &self.shape.gpus);
        let is_free = need.per_node == 0 && counts.tasks_per_node.is_none() && !self.request.overcommit;
        let tasks = counts.tasks.filter(|tasks| is_free && tasks.is_multiple_of(need.per_job))?;
        tasks.checked_div(need.per_job).filter(|&each| each > 0)
    }

    fn cpus_per_gpu(&self) -> Option<u32> {
        let counts = &self.shape.counts;
        counts.cpus_per_gpu.or_else(|| Some(self.tasks_per_gpu()?.saturating_mul(counts.cpus_per_task)))
    }

    /// The fewest GPUs that the job takes on any one node.
    pub fn least_gpus(&self) -> u32 {
        let need = &self.shape.gpus;
        need.per_node.max(need.per_task).max(need.per_job.min(1))
    }

    /// A job that wants one thread of each core still occupies them all.
    pub fn threads_per_cpu(&self, node: &Node) -> u32 {
        if self.request.threads_per_core == Some(1) { node.threads_per_core.max(1) } else { 1 }
    }

    fn free_gpus(&self, node: &Node, used: NodeUse) -> Result<u32, Resource> {
        let need = &self.shape.gpus;
        if need.is_none() {
            return Ok(0);
        }
        let free = (need.kind.cards(node) & !used.gpus).count_ones();
        let has_others =
            need.others.iter().all(|(kind, count)| (kind.cards(node) & !used.gpus).count_ones() >= *count);
        if free < self.least_gpus() || !has_others {
            return Err(Resource::Gpus);
        }
        Ok(if need.per_node > 0 { need.per_node } else { free })
    }

    fn free_cpus(&self, node: &Node, used: NodeUse) -> u32 {
        let usable =
            self.site.partition(self.partition).max_cpus_per_node.unwrap_or(node.cpus).min(node.cpus);
        usable.saturating_sub(used.cpus) / self.threads_per_cpu(node)
    }

    fn free_memory(&self, node: &Node, used: NodeUse) -> Megabytes {
        if self.site.config.memory_is_consumable {
            node.memory.saturating_sub(used.memory)
        } else {
            node.memory
        }
    }

    pub fn has_hardware(&self, node: &Node) -> bool {
        let request = self.request;
        request.tmp_disk.unwrap_or(0) <= node.tmp_disk
            && request.sockets_per_node.unwrap_or(0) <= node.sockets
            && request.cores_per_socket.unwrap_or(0) <= node.cores_per_socket
            && request.threads_per_core.unwrap_or(0) <= node.threads_per_core
    }
}
