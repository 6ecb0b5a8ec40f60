//! The programs of a login node that know about the cluster.

mod cluster;
mod columns;
mod context;
mod jobs;
mod lasting;
mod options;
mod registry;
mod steps;

pub use cluster::Cluster;
pub use context::Context;
pub use jobs::{Jobs, Run, RunId, Step, StepId, Submitted};
pub use lasting::{Lasting, Notice, Outcome};
pub use registry::Command;
