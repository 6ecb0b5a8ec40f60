//! What `scontrol` does with jobs and steps.

mod act;
mod settings;
mod show;
mod update;

pub use act::{Verb, act};
pub use show::{show_job, show_step, write_script};
pub use update::update_job;
