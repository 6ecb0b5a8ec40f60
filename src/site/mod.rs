//! A cluster's description, and readers for the files that hold it.

mod accounts;
mod cluster;
mod config;

pub use accounts::*;
pub use cluster::*;
pub use config::*;

/// Everything known about one cluster. It is plain data: an administrator's change edits a copy.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Site {
    pub config: Config,
    /// In the order of `slurm.conf`, which is the order in which Slurm considers them.
    pub nodes: Vec<Node>,
    pub partitions: Vec<Partition>,
    /// The names of the GPU types, in order of first mention.
    pub gpu_types: Vec<String>,
    pub accounts: Accounts,
}

impl Site {
    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }

    pub fn partition(&self, id: PartitionId) -> &Partition {
        &self.partitions[id.0]
    }

    pub fn node_named(&self, name: &str) -> Option<NodeId> {
        self.nodes.iter().position(|node| node.name == name).map(NodeId)
    }

    pub fn partition_named(&self, name: &str) -> Option<PartitionId> {
        self.partitions.iter().position(|partition| partition.name == name).map(PartitionId)
    }

    pub fn gpu_type_named(&self, name: &str) -> Option<GpuTypeId> {
        self.gpu_types.iter().position(|kind| kind == name).map(GpuTypeId)
    }

    pub fn default_partition(&self) -> Option<PartitionId> {
        self.partitions.iter().rposition(|partition| partition.is_default).map(PartitionId)
    }

    pub fn node_ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.nodes.len()).map(NodeId)
    }

    pub fn partition_ids(&self) -> impl Iterator<Item = PartitionId> + use<> {
        (0..self.partitions.len()).map(PartitionId)
    }
}
