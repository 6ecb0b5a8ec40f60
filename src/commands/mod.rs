//! The programs of a login node that know about the cluster.

mod accounting;
mod allocation;
mod cluster;
mod cmsh;
mod columns;
mod condor;
mod context;
mod editor;
mod environment;
mod jobs;
mod lasting;
mod mail;
mod node_view;
mod options;
pub mod programs;
mod queue;
mod registry;
mod running;
mod sacctmgr;
mod salloc;
mod sbatch;
mod scontrol;
mod sinfo;
mod sprio;
mod sreport;
mod srun;
mod sshare;
mod storage;
mod su;
mod submit;
mod sudo;
#[cfg(test)]
pub mod testing;

pub use cluster::Cluster;
pub use context::Context;
pub use editor::EditRequest;
pub use environment::{Environment, home_of, login};
pub use jobs::{Jobs, Run, RunId, Step, StepId, Submitted};
pub use lasting::{Lasting, Notice, Outcome};
pub use mail::{Mail, Message, Topic};
pub use registry::Command;
pub use sbatch::acknowledgement;
pub use storage::{Allowance, Expiry};
pub use submit::Submitter;
