//! A waiting job's place in the queue.

use std::cmp::Reverse;

use super::ageing::{Calculation, Priority};
use super::layout::{Islands, Layout};
use super::{Job, JobId, Reason};
use crate::site::{PartitionId, Site};
use crate::units::{Seconds, Time};

/// The lower goes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Turn {
    rank: Reverse<u64>,
    pub submit_time: Time,
    submitted_id: JobId,
    first_task: u32,
    /// Its place among the job's partitions.
    pub listed: u32,
    pub id: JobId,
}

/// One job in one of its partitions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Entry {
    pub turn: Turn,
    pub priority: Priority,
    pub partition: PartitionId,
    /// The job's, over all its partitions.
    pub islands: Islands,
    pub eligible_time: Time,
    pub need: Need,
    /// It is only waiting its turn, outside any reservation.
    pub is_settled: bool,
    /// It is settled, and no other job can put an obstacle in its way. So only a change to the site or to
    /// the job itself, which calls for a pass over everything, can make it anything else before its turn.
    pub is_clear: bool,
}

/// The least that a job takes. It rules most jobs out of a gap without a look at their records.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Need {
    pub nodes: u32,
    pub gpus: u32,
    pub length: Seconds,
}

impl Turn {
    /// What orders two jobs of one rank.
    pub fn among_equals(self) -> Self {
        Self { rank: Reverse(0), ..self }
    }
}

impl Entry {
    /// `None` unless the job waits, and is neither held nor dependent.
    pub fn of(
        job: &Job,
        listed: usize,
        site: &Site,
        layout: &Layout,
        calculation: &Calculation,
    ) -> Option<Self> {
        let eligible_time = job.eligible_time.filter(|_| job.is_pending())?;
        let (partition, is_reserved) = (*job.partitions.get(listed)?, job.request.reservation.is_some());
        let tier = site.partition(partition).priority_tier;
        let is_settled = matches!(job.reason, Reason::Priority) && !is_reserved;
        let is_limited = layout.has_limits
            || !job.shape.licenses.is_empty()
            || job.array.as_ref().is_some_and(|array| array.throttle.is_some());
        let priority = job.priorities[listed];
        let value = calculation.value(priority, job.eligible_time);
        Some(Self {
            turn: Turn {
                rank: Reverse(u64::from(is_reserved) << 63 | u64::from(tier) << 32 | u64::from(value)),
                submit_time: job.submit_time,
                submitted_id: job.submitted_id(),
                first_task: job.array.as_ref().map_or(0, |array| array.indices()[0]),
                listed: listed as u32,
                id: job.id,
            },
            priority,
            partition,
            islands: layout.islands_of(job),
            eligible_time,
            need: Need {
                nodes: layout.fewest_nodes(&job.shape),
                gpus: job.shape.least_gpus(),
                length: job.least_length(site, partition),
            },
            is_settled,
            is_clear: is_settled && !is_limited && job.partitions.len() == 1,
        })
    }

    pub fn recalculate(&mut self, calculation: &Calculation) {
        let value = calculation.value(self.priority, Some(self.eligible_time));
        self.turn.rank = Reverse(self.turn.rank.0 >> 32 << 32 | u64::from(value));
    }

    pub fn is_due(&self, islands: Islands, now: Time) -> bool {
        self.eligible_time <= now && self.islands.overlaps(islands)
    }
}
