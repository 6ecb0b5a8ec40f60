//! The commands that show and control jobs: `squeue`, `scancel`, `sacct`, `sstat` and the half of
//! `scontrol` that is about jobs.

mod job_view;
mod sacct;
mod scancel;
mod scene;
mod scontrol;
mod selector;
mod squeue;
mod sstat;
mod states;
mod step_view;
#[cfg(test)]
mod tests;

pub use sacct::sacct;
pub use scancel::scancel;
pub use scontrol::{Verb, act, show_job, show_step, update_job, write_script};
pub use selector::Selector;
pub use squeue::squeue;
pub use sstat::sstat;

use super::Context;
use super::options::Options;
use crate::site::{Site, UserId};

/// Whether a filter such as `--account=a,b` is absent, or lists `value` in any letter case.
fn admits(options: &Options, filter: &str, value: &str) -> bool {
    options.list(filter).is_none_or(|list| list.iter().any(|item| item.eq_ignore_ascii_case(value)))
}

/// By name or by uid.
fn find_user(site: &Site, word: &str) -> Option<UserId> {
    let by_uid = || site.accounts.users.iter().position(|user| Ok(user.uid) == word.parse()).map(UserId);
    site.accounts.user_named(word).or_else(by_uid)
}

/// The heading that `--clusters` asks for, or the complaint about a cluster that is not this one.
fn cluster_line(context: &Context, options: &Options) -> Result<String, String> {
    options.cluster_line(context.name(), &context.site()).map_err(|complaint| complaint.trim_end().into())
}
