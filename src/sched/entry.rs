//! A waiting job's place in the queue.

use std::cmp::Reverse;
use std::collections::binary_heap::PeekMut;
use std::collections::{BinaryHeap, vec_deque};

use super::ageing::{Calculation, Priority};
use super::layout::{Islands, Layout};
use super::twins::Likeness;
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
    pub likeness: Option<Likeness>,
}

/// The least that a job takes. It rules most jobs out of a gap without a look at their records.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Need {
    pub nodes: u32,
    pub gpus: u32,
    pub length: Seconds,
}

/// Jobs whose priorities differ only by age, and which therefore never change places.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Peers {
    /// As bits.
    steady: u64,
    association: u32,
    offset: i64,
    /// From submission to eligibility. Ties go by the one and age by the other, so they must agree.
    delay: Seconds,
}

impl Peers {
    pub fn of(entry: &Entry) -> Option<Self> {
        let Priority::Moving { steady, association, offset } = entry.priority else { return None };
        Some(Self { steady: steady.to_bits(), association, offset, delay: entry.delay() })
    }

    pub fn are(one: &Entry, other: &Entry) -> bool {
        one.priority == other.priority && one.delay() == other.delay()
    }
}

impl Turn {
    /// What orders two jobs of one rank.
    pub fn among_equals(self) -> Self {
        Self { rank: Reverse(0), ..self }
    }
}

impl Entry {
    /// `None` unless the job waits, and is not held, dependent or deferred.
    pub fn of(
        job: &Job,
        listed: usize,
        site: &Site,
        layout: &Layout,
        calculation: &Calculation,
    ) -> Option<Self> {
        let eligible_time = job.eligible_time.filter(|_| job.is_pending() && !job.is_deferred)?;
        let (partition, is_reserved) = (*job.partitions.get(listed)?, job.request.reservation.is_some());
        let tier = site.partition(partition).priority_tier;
        let is_settled = matches!(job.reason, Reason::Priority) && !is_reserved;
        let is_limited = layout.has_limits || !job.shape.licenses.is_empty() || job.has_throttle();
        let priority = job.priorities[listed];
        let value = calculation.value(priority, job.eligible_time);
        let entry = Self {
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
            likeness: None,
        };
        Some(Self { likeness: Likeness::of(job, &entry), ..entry })
    }

    fn delay(&self) -> Seconds {
        self.eligible_time - self.turn.submit_time
    }

    pub fn recalculate(&mut self, calculation: &Calculation) {
        let value = calculation.value(self.priority, Some(self.eligible_time));
        self.turn.rank = Reverse(self.turn.rank.0 >> 32 << 32 | u64::from(value));
    }

    pub fn ranked(mut self, calculation: &Calculation) -> Self {
        self.recalculate(calculation);
        self
    }

    pub fn sort(entries: &mut [Self]) {
        entries.sort_by_key(|entry| entry.turn);
    }
}

/// The entries of `lines`, each of which is in order, in one order and with their present ranks.
pub(super) fn in_order<'a>(
    lines: Vec<vec_deque::Iter<'a, Entry>>,
    calculation: &'a Calculation,
) -> Box<dyn Iterator<Item = Entry> + 'a> {
    let mut lines: Vec<_> = lines.into_iter().map(Iterator::peekable).collect();
    let head =
        move |entry: Option<&&Entry>, line: usize| Some(Reverse((entry?.ranked(calculation).turn, line)));
    let mut heads: BinaryHeap<_> =
        lines.iter_mut().enumerate().filter_map(|(at, line)| head(line.peek(), at)).collect();
    Box::new(std::iter::from_fn(move || {
        let mut best = heads.peek_mut()?;
        let Reverse((turn, at)) = *best;
        let entry = Entry { turn, ..*lines[at].next()? };
        match head(lines[at].peek(), at) {
            Some(next) => *best = next,
            None => _ = PeekMut::pop(best),
        }
        Some(entry)
    }))
}
