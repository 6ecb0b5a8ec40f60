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
mod jobtab;
mod lasting;
mod mail;
pub mod metering;
mod node_view;
mod options;
mod pairs;
pub mod programs;
mod queue;
mod registration;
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
pub use jobtab::{administrator, tabs_in_toml};
pub use lasting::{Followed, Lasting, Notice, Outcome};
pub use mail::{Mail, Message, Topic};
pub use registration::{Application, Decision};
pub use registry::Command;
#[cfg(any(test, fuzzing))]
pub use registry::names;
pub use sbatch::acknowledgement;
pub use storage::{Allowance, Expiry};
pub use submit::Submitter;
