//! What the Usage view shows, worked out from the jobs' [usage](crate::commands::metering).

mod csv;
mod example;
mod expected;
mod flame;
mod panels;
#[cfg(test)]
mod tests;

pub use csv::{jobs_in_csv, timeline_in_csv};
pub use example::oversized_example;
pub use expected::{format_energy, format_grams};
pub use flame::{Frame, memory_graph, time_graph};
pub use panels::{GpuGroup, Panel, gpu_groups};

use crate::commands::Cluster;
use crate::commands::metering::JobUsage;
use crate::sched::Job;
use crate::site::UserId;
use crate::units::{DAY, Seconds};

/// How far back the summary looks.
const SUMMARY_SPAN: Seconds = 7 * DAY;

/// The jobs of one user, or of everyone, that waited or ran within the span, newest first.
pub fn recent_jobs(cluster: &Cluster, user: Option<UserId>) -> Vec<JobUsage> {
    let since = cluster.simulation.now() - SUMMARY_SPAN;
    let is_recent = |job: &Job| job.ended_at().is_none_or(|end| end >= since);
    let mut jobs = JobUsage::all(cluster, &|job| user.is_none_or(|user| user == job.user) && is_recent(job));
    jobs.sort_by_key(|usage| {
        (std::cmp::Reverse(usage.job.submitted_id()), usage.job.task().unwrap_or(u32::MAX))
    });
    jobs
}
