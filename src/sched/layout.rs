//! What follows from the site alone and is needed on every pass.

use std::ops::BitOrAssign;

use super::occupancy::Occupancy;
use super::rules::RuleBook;
use super::{Job, NodeSet, Resources, Shape};
use crate::site::{
    AssociationId, JobLimits, Node, NodeId, PartitionId, PreemptMode, PreemptType, Site, UsageLimits,
};

pub(super) struct Layout {
    pub partitions: Vec<PartitionLayout>,
    pub total_cpus: u32,
    pub has_limits: bool,
    /// Every island is below this.
    pub island_count: usize,
    /// By association.
    pub children: Vec<Vec<AssociationId>>,
    pub rules: RuleBook,
    /// On any one node.
    pub most_cpus: u32,
    pub all_idle: Occupancy,
    /// The highest priorities of any association, partition and QOS, against which the others are scaled.
    pub top_priorities: [u32; 3],
    /// By node, the place of the next one that differs from it.
    kind_ends: Vec<usize>,
}

pub(super) struct PartitionLayout {
    pub nodes: NodeSet,
    pub resources: Resources,
    /// Below [`Islands::MOST`].
    pub island: usize,
    /// False when its jobs can never preempt.
    pub may_preempt: bool,
}

/// An island is a group of partitions that share nodes. What happens on one island cannot start a
/// job on another, so a pass looks only at those where something has changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Islands(u64);

impl Layout {
    pub fn of(site: &Site) -> Self {
        let sets: Vec<NodeSet> = site
            .partitions
            .iter()
            .map(|partition| NodeSet::of(site, partition.nodes.iter().copied()))
            .collect();
        let has_limits = site.config.enforce_limits && has_limits(site);
        // Limits and licenses are shared by all partitions.
        let is_one_island = has_limits || !site.config.licenses.is_empty();
        let mut islands: Vec<usize> = (0..sets.len()).collect();
        for (later, nodes) in sets.iter().enumerate() {
            for earlier in (0..later).filter(|&earlier| is_one_island || sets[earlier].overlaps(nodes)) {
                let (from, to) = (islands[later], islands[earlier]);
                islands.iter_mut().filter(|island| **island == from).for_each(|island| *island = to);
            }
        }
        let partition = |id: PartitionId| {
            let (nodes, tier) = (&sets[id.0], site.partition(id).priority_tier);
            let mut others = site.partitions.iter().zip(&sets).filter(|(_, theirs)| theirs.overlaps(nodes));
            let may_preempt = match site.config.preempt_type {
                PreemptType::None => false,
                PreemptType::Qos => true,
                PreemptType::PartitionPriority => others
                    .any(|(other, _)| other.priority_tier < tier && other.preempt_mode != PreemptMode::Off),
            };
            let (resources, island) = (nodes.resources(site), islands[id.0] % Islands::MOST);
            PartitionLayout { nodes: nodes.clone(), resources, island, may_preempt }
        };
        let mut kind_ends = Vec::new();
        for alike in site.nodes.chunk_by(|one, next| hardware(one) == hardware(next)) {
            let end = kind_ends.len() + alike.len();
            kind_ends.resize(end, end);
        }
        let accounts = &site.accounts;
        let mut children = vec![Vec::new(); accounts.associations.len()];
        for (index, association) in accounts.associations.iter().enumerate() {
            if let Some(parent) = association.parent.filter(|_| !association.deleted) {
                children[parent.0].push(AssociationId(index));
            }
        }
        let top_priorities = [
            accounts.associations.iter().filter_map(|entry| entry.priority).max(),
            site.partitions.iter().map(|partition| partition.priority_job_factor).max(),
            accounts.qos.iter().filter(|qos| !qos.deleted).map(|qos| qos.priority).max(),
        ];
        let total_cpus = NodeSet::all(site).resources(site).cpus;
        Self {
            partitions: site.partition_ids().map(partition).collect(),
            total_cpus,
            has_limits,
            island_count: site.partitions.len().min(Islands::MOST),
            children,
            rules: RuleBook::default(),
            most_cpus: site.nodes.iter().map(|node| node.cpus).max().unwrap_or(0),
            all_idle: Occupancy::idle(site),
            top_priorities: top_priorities.map(|top| top.unwrap_or(1)),
            kind_ends,
        }
    }

    /// Up to this place, the nodes after `node` offer a job just what it does, when idle.
    pub fn kind_end(&self, node: NodeId) -> usize {
        self.kind_ends[node.0]
    }

    /// Fewer than this are too few, whatever they are.
    pub fn fewest_nodes(&self, shape: &Shape) -> u32 {
        shape.counts.min_nodes.max(shape.counts.min_cpus.div_ceil(self.most_cpus.max(1)))
    }

    pub fn island(&self, partition: PartitionId) -> usize {
        self.partitions[partition.0].island
    }

    pub fn islands_of(&self, job: &Job) -> Islands {
        Islands(job.partitions.iter().fold(0, |bits, &partition| bits | 1 << self.island(partition)))
    }
}

/// All that placement looks at in a node, but for its features, which a job's shape has turned into sets.
fn hardware(node: &Node) -> impl PartialEq {
    let processors = (node.cpus, node.sockets, node.cores_per_socket, node.threads_per_core);
    (processors, node.memory, node.tmp_disk, node.weight, &node.gpus)
}

fn has_limits(site: &Site) -> bool {
    let are_set = |usage: &[&UsageLimits], per_job: &JobLimits| {
        usage.iter().any(|limits| **limits != UsageLimits::default()) || *per_job != JobLimits::default()
    };
    site.accounts.associations.iter().any(|entry| are_set(&[&entry.group, &entry.per_user], &entry.per_job))
        || site
            .accounts
            .qos
            .iter()
            .any(|qos| are_set(&[&qos.group, &qos.per_user, &qos.per_account], &qos.per_job))
}

impl Islands {
    /// A site with more has some treated as one, which costs only time.
    pub const MOST: usize = u64::BITS as usize;
    pub const ALL: Self = Self(u64::MAX);

    pub fn only(island: usize) -> Self {
        Self(1 << island)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn has_several(self) -> bool {
        self.0.count_ones() > 1
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOrAssign for Islands {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
