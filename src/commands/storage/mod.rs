//! The site's storage areas in the file system: everyone's folders, their quotas, and the purge.

mod folders;
mod purge;
mod quotas;
#[cfg(test)]
mod tests;

pub use folders::{DEFAULT_SIZE, folders_of, job_folders};
pub use purge::Expiry;
pub(super) use purge::Sweep;
pub use quotas::Allowance;
