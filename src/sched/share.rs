//! What a job holds on each of its nodes.

use smallvec::SmallVec;

use super::gres::GpuKind;
use super::occupancy::Occupancy;
use super::offer::{Demand, Offer};
use super::placement::Chosen;
use super::{NodeSet, NodeUse, Resources};
use crate::request::Memory;
use crate::site::{NodeId, PartitionId, Site};
use crate::units::{Megabytes, Tres, TresMap, compress_hosts_sorted};

#[derive(Clone, Debug, PartialEq)]
pub struct Allocation {
    pub partition: PartitionId,
    /// In the site's order of nodes. The batch script runs on the first.
    pub shares: Vec<Share>,
    pub(super) node_set: NodeSet,
    pub resources: Resources,
    /// Billing units an hour, unrounded.
    pub rate: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Share {
    pub node: NodeId,
    pub tasks: u32,
    pub cpus: u32,
    /// Ascending. Empty until the job really starts.
    pub cpu_ids: SmallVec<[u32; 4]>,
    pub memory: Megabytes,
    /// A bit for each device index.
    pub gpus: u64,
}

impl Allocation {
    /// As Slurm lists them. `billing` is what the job started at, though the weights may since have changed.
    pub fn tres(&self, site: &Site) -> TresMap<u64> {
        let mut amounts = self.resources.tres(site, self.partition);
        if !self.is_rented(site) {
            amounts.insert(Tres::Billing, self.rate as u64);
            amounts.retain(|_, amount| *amount > 0);
        }
        amounts
    }

    pub fn nodes(&self) -> impl Iterator<Item = NodeId> + '_ {
        self.shares.iter().map(|share| share.node)
    }

    pub fn share_on(&self, node: NodeId) -> Option<&Share> {
        self.shares.iter().find(|share| share.node == node)
    }

    pub fn host_list(&self, site: &Site) -> String {
        compress_hosts_sorted(self.nodes().map(|node| &site.node(node).name))
    }

    pub(super) fn touches(&self, nodes: &NodeSet) -> bool {
        self.node_set.overlaps(nodes)
    }
}

impl Share {
    pub fn gpu_indices(&self) -> impl Iterator<Item = u32> + use<> {
        let mask = self.gpus;
        (0..u64::BITS - mask.leading_zeros()).filter(move |index| mask >> index & 1 == 1)
    }
}

impl Resources {
    pub fn of_shares(shares: &[Share], site: &Site) -> Self {
        let mut resources = Self::default();
        for share in shares {
            resources.nodes += 1;
            resources.cpus += share.cpus;
            resources.memory += share.memory;
            share
                .gpu_indices()
                .for_each(|index| resources.add_gpu(site.node(share.node).gpus[index as usize]));
        }
        resources
    }
}

impl Demand<'_> {
    /// Divides the job among the nodes chosen for it.
    pub fn allocate(&self, chosen: &Chosen, in_use: &Occupancy) -> Allocation {
        let node_set = chosen.node_set(self.site);
        let chosen: &[Offer] = &chosen.offers().collect::<Vec<_>>();
        let mut tasks = self.divide_tasks(chosen);
        let gpus = self.divide_gpus(chosen, &tasks);
        if let Some(each) = self.tasks_per_gpu().filter(|_| self.shape.counts.cpus_per_gpu.is_none()) {
            tasks = gpus.iter().map(|gpus| gpus * each).collect();
        }
        let share =
            |(at, offer): (usize, &Offer)| self.share(offer, in_use.of(offer.node), tasks[at], gpus[at]);
        let mut shares: Vec<Share> = chosen.iter().enumerate().map(share).collect();
        shares.sort_by_key(|share| share.node);

        let licenses = self.shape.licenses.clone();
        let resources = Resources { licenses, ..Resources::of_shares(&shares, self.site) };
        let allocation = Allocation { partition: self.partition, shares, node_set, resources, rate: 0.0 };
        Allocation { rate: allocation.bill(self.site).rate, ..allocation }
    }

    fn divide_tasks(&self, chosen: &[Offer]) -> Vec<u32> {
        let counts = &self.shape.counts;
        let Some(total) = counts.tasks else { return vec![counts.tasks_per_node.unwrap_or(1); chosen.len()] };
        let room: Vec<u32> = chosen.iter().map(|offer| offer.tasks).collect();
        let evenly = counts.tasks_per_node.is_some()
            || self.request.spread
            || self.request.overcommit
            || self.whole_nodes;
        if evenly { deal(total, &room) } else { pack(total, &room) }
    }

    fn divide_gpus(&self, chosen: &[Offer], tasks: &[u32]) -> Vec<u32> {
        let need = &self.shape.gpus;
        if need.per_node == 0 && need.per_task == 0 && need.per_job > 0 {
            return pack(need.per_job, &chosen.iter().map(|offer| offer.gpus).collect::<Vec<_>>());
        }
        tasks.iter().map(|tasks| need.per_node.max(need.per_task * tasks)).collect()
    }

    fn share(&self, offer: &Offer, used: NodeUse, tasks: u32, gpu_count: u32) -> Share {
        let (node, shape) = (self.site.node(offer.node), self.shape);
        let (cpus, gpus) = if self.whole_nodes {
            (node.cpus, GpuKind::Any.cards(node))
        } else {
            let for_tasks = shape.counts.cpus_per_task * if self.request.overcommit { 1 } else { tasks };
            // With --cpus-per-gpu, Slurm gives a node CPUs for all the GPUs that it could have supplied.
            let for_gpus = shape.counts.cpus_per_gpu.map_or(0, |each| offer.cpus.max(each * gpu_count));
            let floor = if shape.counts.tasks.is_some() { 0 } else { shape.min_cpus_per_node };
            let cpus = for_tasks.max(for_gpus).max(floor);
            let core = if self.site.config.allocate_whole_cores { node.threads_per_core.max(1) } else { 1 };
            let others = shape.gpus.others.iter().map(|(kind, count)| (kind, *count));
            let gpus = others.chain([(&shape.gpus.kind, gpu_count)]).fold(0, |taken, (kind, count)| {
                taken | lowest_bits(kind.cards(node) & !used.gpus & !taken, count)
            });
            ((cpus * self.threads_per_cpu(node)).next_multiple_of(core), gpus)
        };
        let memory = match shape.memory {
            _ if shape.takes_all_memory() => node.memory,
            Memory::PerNode(size) => size,
            Memory::PerCpu(size) => size * u64::from(cpus),
            Memory::PerGpu(size) => size * u64::from(gpus.count_ones()),
        };
        // Rounding up to whole cores must not promise more memory than is free.
        let free =
            node.memory.saturating_sub(if self.site.config.memory_is_consumable { used.memory } else { 0 });
        Share { node: offer.node, tasks, cpus, cpu_ids: SmallVec::new(), memory: memory.min(free), gpus }
    }
}

/// One for each place, then as many as fit in each in turn.
pub fn pack(total: u32, room: &[u32]) -> Vec<u32> {
    let mut left = total.saturating_sub(room.len() as u32);
    let fill = |&room: &u32| {
        let more = left.min(room.saturating_sub(1));
        left -= more;
        1 + more
    };
    room.iter().map(fill).collect()
}

/// As evenly as the room allows, with the remainder going to the first places.
pub fn deal(total: u32, room: &[u32]) -> Vec<u32> {
    let mut dealt = vec![0; room.len()];
    let mut left = total;
    loop {
        let open: Vec<usize> = (0..room.len()).filter(|&at| dealt[at] < room[at]).collect();
        if left == 0 || open.is_empty() {
            return dealt;
        }
        let each = (left / open.len() as u32).max(1);
        for at in open {
            let more = each.min(left).min(room[at] - dealt[at]);
            dealt[at] += more;
            left -= more;
        }
    }
}

pub fn lowest_bits(mask: u64, count: u32) -> u64 {
    let rest = (0..count.min(u64::BITS)).fold(mask, |rest, _| rest & rest.wrapping_sub(1));
    mask & !rest
}
