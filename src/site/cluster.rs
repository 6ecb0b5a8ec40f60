//! Nodes and partitions.

use serde::{Deserialize, Serialize};

use super::QosId;
use crate::units::{Megabytes, Seconds, TresMap};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NodeId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PartitionId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct GpuTypeId(pub usize);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    pub name: String,
    pub cpus: u32,
    pub sockets: u32,
    pub cores_per_socket: u32,
    pub threads_per_core: u32,
    pub memory: Megabytes,
    pub tmp_disk: Megabytes,
    /// Lighter nodes are used first.
    pub weight: u32,
    pub features: Vec<String>,
    /// The type of each card, by device index. A card with no type has the type named "".
    pub gpus: Vec<GpuTypeId>,
    /// An administrator's remark.
    pub comment: String,
    /// `State=CLOUD`: it is off until a job needs it.
    pub is_cloud: bool,
    /// `SuspendExcNodes`: it is on from the start, and never switched off for being idle.
    pub stays_up: bool,
    /// Its place among the instances of `site.toml`.
    pub instance: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Partition {
    pub name: String,
    /// Ascending.
    pub nodes: Vec<NodeId>,
    pub is_default: bool,
    pub hidden: bool,
    pub state: PartitionState,
    /// `UNLIMITED` when there is none.
    pub max_time: Seconds,
    pub default_time: Option<Seconds>,
    pub min_nodes: u32,
    pub max_nodes: Option<u32>,
    pub max_cpus_per_node: Option<u32>,
    pub default_memory: Option<MemoryRule>,
    pub max_memory: Option<MemoryRule>,
    pub default_memory_per_gpu: Option<Megabytes>,
    pub default_cpus_per_gpu: Option<u32>,
    pub priority_tier: u32,
    pub priority_job_factor: u32,
    /// What happens to this partition's jobs when they are preempted, with the cluster's default filled in.
    pub preempt_mode: PreemptMode,
    pub grace_time: Seconds,
    /// `OverSubscribe=EXCLUSIVE`: every job gets whole nodes.
    pub exclusive: bool,
    /// `LLN=YES`: the least loaded nodes are used first.
    pub least_loaded_first: bool,
    pub accounts: AccessList,
    pub qos_access: AccessList,
    /// The partition's own QOS, whose limits apply to all its jobs.
    pub qos: Option<QosId>,
    /// Units an hour for one of each resource; memory by the megabyte. Without any, a CPU costs 1.
    pub billing_weights: TresMap<f64>,
    /// `TRESBillingWeights` as it was written, which is how `scontrol` shows it.
    pub billing_weights_text: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PartitionState {
    #[default]
    Up,
    /// Takes jobs and starts none.
    Down,
    /// Starts jobs and takes none.
    Drain,
    Inactive,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PreemptMode {
    #[default]
    Off,
    Cancel,
    Requeue,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemoryRule {
    PerCpu(Megabytes),
    PerNode(Megabytes),
}

/// `AllowAccounts` and `DenyAccounts`, or the same for QOS.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum AccessList {
    #[default]
    All,
    Allow(Vec<String>),
    Deny(Vec<String>),
}

impl Partition {
    /// The value of `OverSubscribe`.
    pub fn oversubscription(&self) -> &'static str {
        if self.exclusive { "EXCLUSIVE" } else { "NO" }
    }
}

impl PreemptMode {
    pub fn name(self) -> &'static str {
        match self {
            Self::Off => "OFF",
            Self::Cancel => "CANCEL",
            Self::Requeue => "REQUEUE",
        }
    }
}
