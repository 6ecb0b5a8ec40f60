//! What the controller knows about each node.

use super::{JobId, Share};
use crate::site::UserId;
use crate::units::{Megabytes, Time};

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
