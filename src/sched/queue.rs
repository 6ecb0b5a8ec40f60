//! The waiting jobs in the order in which they are tried. It is kept sorted as jobs change, so that
//! a pass costs no more when the queue is long.

use std::cmp::Reverse;
use std::collections::VecDeque;

use super::ageing::{Calculation, Priority};
use super::layout::{Islands, Layout};
use super::{Job, JobId, Reason};
use crate::site::{PartitionId, Site};
use crate::units::Time;

#[derive(Clone, Default)]
pub(super) struct Queue {
    entries: VecDeque<Entry>,
    /// Their turns again: first of those that are not settled, and then of those that are, by partition.
    lanes: Vec<VecDeque<Turn>>,
    /// How many belong to jobs that could run on several islands.
    bridges: usize,
    /// Many jobs are being added, and it will be made afresh when they all are.
    is_closed: bool,
}

/// The lower goes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Turn {
    rank: Reverse<u64>,
    submit_time: Time,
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
    priority: Priority,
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
            is_settled,
            is_clear: is_settled && !is_limited && job.partitions.len() == 1,
        })
    }

    fn recalculate(&mut self, calculation: &Calculation) {
        let value = calculation.value(self.priority, Some(self.eligible_time));
        self.turn.rank = Reverse(self.turn.rank.0 >> 32 << 32 | u64::from(value));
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
        let mut queue = Self { entries: entries.into(), lanes: Vec::new(), bridges, is_closed: false };
        queue.sort();
        queue
    }

    /// One that stays empty. Putting a job in its place moves those behind it, which adds up over a whole queue.
    pub fn closed() -> Self {
        Self { is_closed: true, ..Self::default() }
    }

    /// Gives each entry its new priority, shows them to `see` in their old order, and then sorts them.
    pub fn revise(&mut self, calculation: &Calculation, mut see: impl FnMut(&Entry)) {
        let mut has_moved = false;
        for entry in &mut self.entries {
            let old = entry.turn.rank;
            entry.recalculate(calculation);
            has_moved |= entry.turn.rank != old;
            see(entry);
        }
        if has_moved {
            self.sort();
        }
    }

    fn sort(&mut self) {
        self.entries.make_contiguous().sort_by_key(|entry| entry.turn);
        self.lanes.iter_mut().for_each(VecDeque::clear);
        self.entries.iter().for_each(|entry| lane_of(&mut self.lanes, entry).push_back(entry.turn));
    }

    /// Those with a `--begin` that is yet to come are among them.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter()
    }

    /// The next behind `last`, leaving out those that are settled in a partition that has stopped.
    pub fn next_worth_a_look(&self, last: Turn, has_stopped: impl Fn(PartitionId) -> bool) -> Option<Entry> {
        let is_open = |(at, lane): &(usize, &VecDeque<Turn>)| {
            !lane.is_empty() && at.checked_sub(1).is_none_or(|partition| !has_stopped(PartitionId(partition)))
        };
        let lanes = self.lanes.iter().enumerate().filter(is_open);
        let next =
            lanes.filter_map(|(_, lane)| lane.get(lane.partition_point(|&turn| turn <= last))).min()?;
        Some(self.entries[self.place_of(*next)])
    }

    pub fn bridges_islands(&self) -> bool {
        self.bridges > 0
    }

    /// Takes out one entry, puts in another, or both.
    pub fn replace(&mut self, old: Option<&Entry>, new: Option<&Entry>) {
        if self.is_closed {
            return;
        }
        match old.zip(new).filter(|(old, new)| old.turn == new.turn) {
            Some((old, new)) => {
                let place = self.place_of(old.turn);
                self.entries[place] = *new;
            }
            None => {
                old.inspect(|old| _ = self.entries.remove(self.place_of(old.turn)));
                new.inspect(|new| self.entries.insert(self.place_of(new.turn), **new));
            }
        }
        if let Some(old) = old {
            let lane = lane_of(&mut self.lanes, old);
            lane.remove(lane.partition_point(|&turn| turn < old.turn));
            self.bridges -= usize::from(old.islands.has_several());
        }
        if let Some(new) = new {
            let lane = lane_of(&mut self.lanes, new);
            lane.insert(lane.partition_point(|&turn| turn < new.turn), new.turn);
            self.bridges += usize::from(new.islands.has_several());
        }
    }

    /// Where it is, or would go.
    fn place_of(&self, turn: Turn) -> usize {
        self.entries.partition_point(|entry| entry.turn < turn)
    }
}

fn lane_of<'a>(lanes: &'a mut Vec<VecDeque<Turn>>, entry: &Entry) -> &'a mut VecDeque<Turn> {
    if lanes.len() <= entry.lane() {
        lanes.resize(entry.lane() + 1, VecDeque::new());
    }
    &mut lanes[entry.lane()]
}
