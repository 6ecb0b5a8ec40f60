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
    /// The same again: first those that are not settled, and then those that are, by partition.
    lanes: Vec<VecDeque<Entry>>,
    /// How many belong to jobs that could run on several islands.
    bridges: usize,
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

    pub fn set_priority(&mut self, priority: u32) {
        self.rank = Reverse(self.rank.0 >> 32 << 32 | u64::from(priority));
    }

    /// Where it is, or would go, in a sorted list, whether or not it has settled since.
    fn place_in(&self, list: &VecDeque<Entry>) -> usize {
        let least = Self { is_settled: false, is_clear: false, ..*self };
        list.partition_point(|other| *other < least)
    }

    fn is_same_as(&self, other: &Self) -> bool {
        *self == Self { is_settled: self.is_settled, is_clear: self.is_clear, ..*other }
    }

    fn lane(&self) -> usize {
        if self.is_settled { self.partition.0 + 1 } else { 0 }
    }

    pub fn is_due(&self, islands: Islands, now: Time) -> bool {
        self.eligible_time <= now && self.islands.overlaps(islands)
    }
}

impl Queue {
    pub fn from_entries(entries: Vec<Entry>) -> Self {
        let bridges = entries.iter().filter(|entry| entry.islands.has_several()).count();
        let mut queue = Self { entries: entries.into(), lanes: Vec::new(), bridges };
        queue.revise(|_| {});
        queue
    }

    /// Lets each entry's priority be changed, in their old order, and then sorts them.
    pub fn revise(&mut self, change: impl FnMut(&mut Entry)) {
        let mut entries = std::mem::take(&mut self.entries);
        let all = entries.make_contiguous();
        all.iter_mut().for_each(change);
        all.sort();
        self.lanes.iter_mut().for_each(VecDeque::clear);
        all.iter().for_each(|entry| self.lane_of(entry).push_back(*entry));
        self.entries = entries;
    }

    /// Those with a `--begin` that is yet to come are among them.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter()
    }

    /// The next behind `last`, leaving out those that are settled in a partition that has stopped.
    pub fn next_worth_a_look(&self, last: Entry, has_stopped: impl Fn(PartitionId) -> bool) -> Option<Entry> {
        let is_open = |(at, lane): &(usize, &VecDeque<Entry>)| {
            !lane.is_empty() && at.checked_sub(1).is_none_or(|partition| !has_stopped(PartitionId(partition)))
        };
        let lanes = self.lanes.iter().enumerate().filter(is_open);
        lanes
            .filter_map(|(_, lane)| lane.range(last.place_in(lane)..).find(|entry| !entry.is_same_as(&last)))
            .min()
            .copied()
    }

    pub fn bridges_islands(&self) -> bool {
        self.bridges > 0
    }

    /// Takes out one entry, puts in another, or both.
    pub fn replace(&mut self, old: Option<&Entry>, new: Option<&Entry>) {
        match old.zip(new).filter(|(old, new)| old.is_same_as(new)) {
            Some((old, new)) => {
                let place = old.place_in(&self.entries);
                self.entries[place] = *new;
            }
            None => {
                old.inspect(|old| _ = self.entries.remove(old.place_in(&self.entries)));
                new.inspect(|new| self.entries.insert(new.place_in(&self.entries), **new));
            }
        }
        if let Some(old) = old {
            let lane = self.lane_of(old);
            lane.remove(old.place_in(lane));
            self.bridges -= usize::from(old.islands.has_several());
        }
        if let Some(new) = new {
            let lane = self.lane_of(new);
            lane.insert(new.place_in(lane), *new);
            self.bridges += usize::from(new.islands.has_several());
        }
    }

    fn lane_of(&mut self, entry: &Entry) -> &mut VecDeque<Entry> {
        if self.lanes.len() <= entry.lane() {
            self.lanes.resize(entry.lane() + 1, VecDeque::new());
        }
        &mut self.lanes[entry.lane()]
    }
}
