//! The jobs that wait for a partition, in the scheduler's order.

use std::rc::Rc;

use crate::sched::{Controller, Job, JobId};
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
    let lines = controller.lines();
    let mut members: Vec<Vec<JobId>> =
        lines.iter().map(|line| line.iter().map(|(job, _)| job.id).collect()).collect();
    members.iter_mut().for_each(|ids| ids.sort_unstable());
    let mut set_aside = vec![Vec::new(); lines.len()];
    for job in controller.active_jobs().filter(|job| job.is_pending()) {
        let outside = job.partitions.iter().filter(|id| members[id.0].binary_search(&job.id).is_err());
        outside.for_each(|id| set_aside[id.0].push((job, None)));
    }
    let mut waiting = Vec::new();
    for ((partition, line), set_aside) in controller.site().partition_ids().zip(lines).zip(set_aside) {
        let all = line.into_iter().map(|(job, place)| (job, Some(place.position))).chain(set_aside);
        waiting.extend(all.map(|(job, position)| Waiting { job: job.clone(), partition, position }));
    }
    waiting
}
