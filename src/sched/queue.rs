//! The waiting jobs in the order in which they are tried. It is kept sorted as jobs change, so that
//! a pass costs no more when the queue is long.

use std::cmp::Reverse;
use std::collections::VecDeque;

use super::layout::{Islands, Layout};
use super::{Job, JobId, Reason};
use crate::site::{PartitionId, Site};
use crate::units::Time;

#[derive(Clone, Default)]
pub(super) struct Queue {
    entries: VecDeque<Entry>,
    /// Those of `entries` that are not only waiting their turn.
    unsettled: VecDeque<Entry>,
    /// How many are, by partition.
    settled: Vec<u32>,
    /// How many belong to jobs that could run on several islands.
    bridges: u32,
}

/// One job in one of its partitions. The lower goes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Entry {
    rank: Reverse<u64>,
    submit_time: Time,
    submitted_id: JobId,
    first_task: u32,
    /// Its place among the job's partitions.
    pub listed: u32,
    pub id: JobId,
    pub partition: PartitionId,
    /// The job's, over all its partitions.
    pub islands: Islands,
    pub eligible_time: Time,
    /// It is only waiting its turn, outside any reservation.
    pub is_settled: bool,
    /// It is settled, and no other job can put an obstacle in its way. So only a change to the site or to
    /// the job itself, which calls for a pass over everything, can make it anything else before its turn.
    pub is_clear: bool,
}

impl Entry {
    /// `None` unless the job waits, and is neither held nor dependent.
    pub fn of(job: &Job, listed: usize, site: &Site, layout: &Layout) -> Option<Self> {
        let eligible_time = job.eligible_time.filter(|_| job.is_pending())?;
        let (partition, is_reserved) = (*job.partitions.get(listed)?, job.request.reservation.is_some());
        let tier = site.partition(partition).priority_tier;
        let is_settled = matches!(job.reason, Reason::Priority) && !is_reserved;
        let is_limited = layout.has_limits
            || !job.shape.licenses.is_empty()
            || job.array.as_ref().is_some_and(|array| array.throttle.is_some());
        Some(Self {
            rank: Reverse(
                u64::from(is_reserved) << 63 | u64::from(tier) << 32 | u64::from(job.priorities[listed]),
            ),
            submit_time: job.submit_time,
            submitted_id: job.submitted_id(),
            first_task: job.array.as_ref().map_or(0, |array| array.indices()[0]),
            listed: listed as u32,
            id: job.id,
            partition,
            islands: layout.islands_of(job),
            eligible_time,
            is_settled,
            is_clear: is_settled && !is_limited && job.partitions.len() == 1,
        })
    }

    pub fn is_due(&self, islands: Islands, now: Time) -> bool {
        self.eligible_time <= now && self.islands.overlaps(islands)
    }
}

impl Queue {
    pub fn from_entries(mut entries: Vec<Entry>) -> Self {
        entries.sort();
        let unsettled = entries.iter().filter(|entry| !entry.is_settled).copied().collect();
        let mut queue = Self { unsettled, ..Self::default() };
        entries.iter().for_each(|entry| queue.count(entry, 1));
        Self { entries: entries.into(), ..queue }
    }

    /// Those with a `--begin` that is yet to come are among them.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter()
    }

    /// The entries behind `last`, but for those that wait their turn in a partition that has stopped.
    pub fn worth_a_look(&self, last: &Entry, has_stopped: impl Fn(PartitionId) -> bool) -> Vec<Entry> {
        let mut settled = self.settled.iter().enumerate();
        let all_stopped = settled.all(|(id, &count)| count == 0 || has_stopped(PartitionId(id)));
        let list = if all_stopped { &self.unsettled } else { &self.entries };
        let behind = list.range(list.partition_point(|entry| entry <= last)..);
        behind.filter(|entry| !entry.is_settled || !has_stopped(entry.partition)).copied().collect()
    }

    pub fn bridges_islands(&self) -> bool {
        self.bridges > 0
    }

    pub fn insert(&mut self, entry: Entry) {
        let insert =
            |list: &mut VecDeque<Entry>| list.insert(list.partition_point(|old| *old < entry), entry);
        insert(&mut self.entries);
        if !entry.is_settled {
            insert(&mut self.unsettled);
        }
        self.count(&entry, 1);
    }

    pub fn remove(&mut self, entry: &Entry) {
        let remove = |list: &mut VecDeque<Entry>| list.remove(list.partition_point(|old| old < entry));
        remove(&mut self.entries);
        if !entry.is_settled {
            remove(&mut self.unsettled);
        }
        self.count(entry, -1);
    }

    fn count(&mut self, entry: &Entry, change: i32) {
        self.settled.resize(self.settled.len().max(entry.partition.0 + 1), 0);
        let add = |count: &mut u32| *count = count.wrapping_add_signed(change);
        if entry.is_settled {
            add(&mut self.settled[entry.partition.0]);
        }
        if entry.islands.has_several() {
            add(&mut self.bridges);
        }
    }
}
