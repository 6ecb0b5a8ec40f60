//! A cluster's description, and readers for the files that hold it.

mod about;
mod access;
mod accounts;
mod built_in;
mod cloud;
mod cluster;
mod config;
mod directory;
mod dump;
mod energy;
mod gpu_software;
mod job_tabs;
mod modules;
mod monitoring;
mod offers;
mod parallelcluster;
mod projects;
mod read;
mod settings;
mod storage;
mod submit;
mod summary;
mod weights;

pub use about::*;
pub use access::*;
pub use accounts::*;
pub use built_in::*;
pub use cloud::*;
pub use cluster::*;
pub use config::*;
pub use energy::*;
pub use gpu_software::*;
pub use job_tabs::*;
pub use modules::*;
pub use monitoring::*;
pub use offers::*;
pub use parallelcluster::*;
pub use read::*;
pub use settings::*;
pub use storage::*;
pub use submit::*;
pub use summary::*;
pub use weights::*;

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
    pub about: About,
    /// The cluster-wide settings of `slurm.conf`, modelled or not.
    pub written: Vec<WrittenSetting>,
    /// The text of its [`SNAPSHOT_FILE`], which a simulation can start from.
    pub snapshot: Option<std::rc::Rc<str>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct WrittenSetting {
    pub key: String,
    pub value: String,
}

impl Site {
    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }

    /// Such as `gpu[1-4,7]`, sorted.
    pub fn host_list(&self, nodes: impl IntoIterator<Item = NodeId>) -> String {
        crate::units::compress_hosts_sorted(nodes.into_iter().map(|node| &self.node(node).name))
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

    pub fn written_setting(&self, key: &str) -> Option<&str> {
        let found = self.written.iter().find(|setting| setting.key.eq_ignore_ascii_case(key));
        found.map(|setting| setting.value.as_str())
    }

    /// Where `slurmctld` runs.
    pub fn controller_host(&self) -> &str {
        let written = self.written_setting("SlurmctldHost").or(self.written_setting("ControlMachine"));
        written.and_then(|host| host.split('(').next()).unwrap_or("login")
    }

    /// The address in `SlurmctldHost=NAME(ADDRESS)`, or else the name.
    pub fn controller_address(&self) -> &str {
        let given =
            self.written_setting("SlurmctldHost").and_then(|host| host.strip_suffix(')')?.split_once('('));
        given.map_or(self.controller_host(), |(_, address)| address)
    }

    pub fn node_ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.nodes.len()).map(NodeId)
    }

    pub fn partition_ids(&self) -> impl Iterator<Item = PartitionId> + use<> {
        (0..self.partitions.len()).map(PartitionId)
    }
}
