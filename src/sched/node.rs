//! What the controller knows about each node.

use fixedbitset::FixedBitSet;

use super::{Allocation, JobId, Resources, Share};
use crate::site::{NodeId, Site, UserId};
use crate::units::{Megabytes, Time, compress_hosts_sorted};

#[derive(Clone, Debug, Default)]
pub struct NodeStatus {
    pub down: bool,
    /// It takes no new jobs.
    pub draining: bool,
    pub note: Option<NodeNote>,
    /// Those that hold part of it, oldest first.
    pub jobs: Vec<JobId>,
}

/// Why an administrator took a node out of service.
#[derive(Clone, Debug)]
pub struct NodeNote {
    pub text: String,
    pub user: UserId,
    pub time: Time,
}

/// How much of a node is allocated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NodeUse {
    pub cpus: u32,
    pub memory: Megabytes,
    /// A bit for each device index.
    pub gpus: u64,
    pub jobs: u32,
}

impl NodeUse {
    pub(super) fn add(&mut self, share: &Share) {
        self.cpus += share.cpus;
        self.memory += share.memory;
        self.gpus |= share.gpus;
        self.jobs += 1;
    }

    pub(super) fn remove(&mut self, share: &Share) {
        self.cpus -= share.cpus;
        self.memory -= share.memory;
        self.gpus &= !share.gpus;
        self.jobs -= 1;
    }
}

/// Takes an allocation out of a table of every node's use.
pub(super) fn release(in_use: &mut [NodeUse], allocation: &Allocation) {
    for share in &allocation.shares {
        in_use[share.node.0].remove(share);
    }
}

/// Some of a site's nodes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NodeSet(FixedBitSet);

impl NodeSet {
    pub fn none(site: &Site) -> Self {
        Self(FixedBitSet::with_capacity(site.nodes.len()))
    }

    pub fn all(site: &Site) -> Self {
        Self::of(site, site.node_ids())
    }

    pub fn of(site: &Site, nodes: impl IntoIterator<Item = NodeId>) -> Self {
        let mut set = Self::none(site);
        nodes.into_iter().for_each(|node| set.insert(node));
        set
    }

    pub fn contains(&self, node: NodeId) -> bool {
        self.0.contains(node.0)
    }

    pub fn insert(&mut self, node: NodeId) {
        self.0.insert(node.0);
    }

    pub fn remove(&mut self, node: NodeId) {
        self.0.remove(node.0);
    }

    pub fn count(&self) -> u32 {
        self.0.count_ones(..) as u32
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_clear()
    }

    /// In the site's order.
    pub fn iter(&self) -> impl Iterator<Item = NodeId> + '_ {
        self.0.ones().map(NodeId)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        !self.0.is_disjoint(&other.0)
    }

    pub fn and(mut self, other: &Self) -> Self {
        self.0.intersect_with(&other.0);
        self
    }

    pub fn or(mut self, other: &Self) -> Self {
        self.0.union_with(&other.0);
        self
    }

    pub fn without(mut self, other: &Self) -> Self {
        self.0.difference_with(&other.0);
        self
    }

    /// All that the nodes hold.
    pub fn resources(&self, site: &Site) -> Resources {
        let mut resources = Resources::default();
        for node in self.iter().map(|node| site.node(node)) {
            resources.nodes += 1;
            resources.cpus += node.cpus;
            resources.memory += node.memory;
            node.gpus.iter().for_each(|&kind| resources.add_gpu(kind));
        }
        resources
    }

    pub fn host_list(&self, site: &Site) -> String {
        compress_hosts_sorted(self.iter().map(|node| &site.node(node).name))
    }
}
