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
    let queue = controller.queue();
    let mut line = Vec::new();
    for partition in controller.site().partition_ids() {
        let mut ahead = 0;
        let ranked =
            queue.iter().filter(|entry| entry.1 == partition).filter_map(|&(id, _)| controller.job(id));
        for job in ranked {
            line.push(Waiting { job: job.clone(), partition, position: Some(ahead + 1) });
            ahead += job.count();
        }
        let set_aside = controller.active_jobs().filter(|job| {
            job.is_pending() && job.partitions.contains(&partition) && !queue.contains(&(job.id, partition))
        });
        line.extend(set_aside.map(|job| Waiting { job: job.clone(), partition, position: None }));
    }
    line
}
