//! Trackable resources (TRES): the things that Slurm counts, limits and bills.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// In the order in which the controller prints them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Tres {
    Cpu,
    /// Counted in megabytes.
    Memory,
    Node,
    Billing,
    /// GPUs of any type.
    Gpu,
    GpuOfType(String),
    License(String),
}

pub type TresMap<T> = BTreeMap<Tres, T>;
