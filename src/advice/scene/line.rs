//! The jobs that wait for a partition, in the scheduler's order.

use std::rc::Rc;

use crate::sched::{Controller, Job};
use crate::site::PartitionId;

pub struct Waiting {
    pub job: Rc<Job>,
    pub partition: PartitionId,
    /// 1 is next in its partition, and each array task counts. `None` for a job that could not start
    /// even if there were room.
    pub position: Option<u32>,
}

/// Partition by partition. A job that waits for several is listed in each.
pub fn line(controller: &Controller) -> Vec<Waiting> {
    let mut waiting = Vec::new();
    for (partition, line) in controller.site().partition_ids().zip(controller.lines()) {
        let is_in_line = |job: &Job| line.iter().any(|(other, _)| other.id == job.id);
        let set_aside = controller
            .active_jobs()
            .filter(|job| job.is_pending() && job.partitions.contains(&partition) && !is_in_line(job));
        let ranked = line.iter().map(|&(job, place)| (job, Some(place.position)));
        let all = ranked.chain(set_aside.map(|job| (job, None)));
        waiting.extend(all.map(|(job, position)| Waiting { job: job.clone(), partition, position }));
    }
    waiting
}
