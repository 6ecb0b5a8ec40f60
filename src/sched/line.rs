//! A partition's queue as a line, in which each job has a place.

use std::rc::Rc;

use super::layout::Islands;
use super::{Controller, Job, JobId, Reason};
use crate::site::PartitionId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct QueuePlace {
    /// 1 is next in line.
    pub position: u32,
    /// The jobs that wait in its partition, itself included. Each array task counts.
    pub length: u32,
}

impl Controller {
    /// The line of each partition, by its id: the jobs that could start if there were room, best first.
    pub fn lines(&self) -> Vec<Vec<(&Rc<Job>, QueuePlace)>> {
        let mut lines: Vec<Vec<(&Rc<Job>, QueuePlace)>> = vec![Vec::new(); self.site.partitions.len()];
        let mut lengths = vec![0; lines.len()];
        for (id, partition) in self.queue() {
            let job = &self.active[id];
            lines[partition.0].push((job, QueuePlace { position: lengths[partition.0] + 1, length: 0 }));
            lengths[partition.0] += job.count();
        }
        for (line, length) in lines.iter_mut().zip(lengths) {
            line.iter_mut().for_each(|(_, place)| place.length = length);
        }
        lines
    }

    /// The job that holds up this one's queue, because too little is free for it.
    pub fn head_of_line(&self, job: &Job) -> Option<JobId> {
        let own = self.places_of(job).entries.iter().map(|entry| entry.turn).min();
        let mut ahead = self
            .leading_entries(Islands::ALL)
            .take_while(|entry| own.is_none_or(|own| entry.turn < own))
            .filter(|entry| job.partitions.contains(&entry.partition))
            .map(|entry| &self.active[entry.turn.id]);
        let is_head = |other: &&Rc<Job>| {
            matches!(other.reason, Reason::Resources | Reason::NodesUnavailable)
                && other.request.reservation == job.request.reservation
        };
        ahead.find(is_head).map(|head| head.id)
    }

    /// Whether a job in one can hold up a job in the other, through nodes, limits or licenses.
    pub fn compete(&self, one: PartitionId, other: PartitionId) -> bool {
        self.layout.island(one) == self.layout.island(other)
    }

    /// `None` for a job that could not start there even if there were room.
    pub fn place_in_line(&self, id: JobId, partition: PartitionId) -> Option<QueuePlace> {
        self.lines()[partition.0].iter().find(|(job, _)| job.id == id).map(|&(_, place)| place)
    }
}
