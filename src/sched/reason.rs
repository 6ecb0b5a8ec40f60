//! Why a job waits, or why it ended badly.

use std::fmt;

use super::BrokenLimit;
use crate::units::signal_description;

/// It prints as Slurm's `Reason` field.
#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Reason {
    None,
    /// First in its partition's queue, and too little is free.
    Resources,
    /// [`super::Controller::head_of_line`] says behind which job.
    Priority,
    /// Too few of the partition's nodes are up and not wanted by a job ahead of it.
    NodesUnavailable,
    /// A node that it needs is wanted by a job ahead of it, or by a reservation.
    NodesSpokenFor,
    /// The host list of the nodes that are down or drained.
    NodesDown(String),
    Maintenance,
    Dependency,
    DependencyNeverSatisfied,
    BeginTime,
    HeldByUser,
    HeldByAdmin,
    RequeuedHeld,
    BadConstraints,
    ArrayTaskLimit,
    Licenses,
    Reservation,
    PartitionDown,
    PartitionInactive,
    PartitionTimeLimit,
    PartitionNodeLimit,
    PartitionConfig,
    InvalidAccount,
    InvalidQos,
    Limit(BrokenLimit),

    NonZeroExitCode,
    RaisedSignal(u8),
    TimeLimit,
    OutOfMemory,
    /// The name of the node that failed under it.
    NodeFailed(String),
    Deadline,
}

impl fmt::Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::NodesDown(nodes) => return write!(out, "ReqNodeNotAvail, UnavailableNodes:{nodes}"),
            Self::Limit(limit) => return limit.fmt(out),
            Self::RaisedSignal(signal) => {
                return write!(out, "RaisedSignal:{signal}({})", signal_description(*signal));
            }
            Self::None => "None",
            Self::Resources => "Resources",
            Self::Priority => "Priority",
            Self::NodesUnavailable => {
                "Nodes required for job are DOWN, DRAINED or reserved for jobs in higher priority partitions"
            }
            Self::NodesSpokenFor => "ReqNodeNotAvail, May be reserved for other job",
            Self::Maintenance => "ReqNodeNotAvail, Reserved for maintenance",
            Self::Dependency => "Dependency",
            Self::DependencyNeverSatisfied => "DependencyNeverSatisfied",
            Self::BeginTime => "BeginTime",
            Self::HeldByUser => "JobHeldUser",
            Self::HeldByAdmin => "JobHeldAdmin",
            Self::RequeuedHeld => "job requeued in held state",
            Self::BadConstraints => "BadConstraints",
            Self::ArrayTaskLimit => "JobArrayTaskLimit",
            Self::Licenses => "Licenses",
            Self::Reservation => "Reservation",
            Self::PartitionDown => "PartitionDown",
            Self::PartitionInactive => "PartitionInactive",
            Self::PartitionTimeLimit => "PartitionTimeLimit",
            Self::PartitionNodeLimit => "PartitionNodeLimit",
            Self::PartitionConfig => "PartitionConfig",
            Self::InvalidAccount => "InvalidAccount",
            Self::InvalidQos => "InvalidQOS",
            Self::NonZeroExitCode => "NonZeroExitCode",
            Self::TimeLimit => "TimeLimit",
            Self::OutOfMemory => "OutOfMemory",
            Self::NodeFailed(_) => "NodeDown",
            Self::Deadline => "DeadLine",
        })
    }
}
