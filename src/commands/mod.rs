//! The programs of a login node that know about the cluster.

mod accounting;
mod cluster;
mod columns;
mod context;
mod jobs;
mod lasting;
mod node_view;
mod options;
mod registry;
mod sacctmgr;
mod scontrol;
mod sinfo;
mod sprio;
mod sreport;
mod sshare;
mod steps;

pub use cluster::Cluster;
pub use context::Context;
pub use jobs::{Jobs, Run, RunId, Step, StepId, Submitted};
pub use lasting::{Lasting, Notice, Outcome};
pub use registry::Command;
