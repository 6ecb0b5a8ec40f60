//! Jobs that ask for the same and are kept back by the same thing, such as a user's thousand under one limit.
//!
//! While the first of them stays as it is, so would the rest. So only the first is in the queue that a pass reads.

use std::collections::{BTreeMap, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::num::NonZeroU64;

use super::ageing::Calculation;
use super::entry::{Entry, Peers, in_order};
use super::queue::Queue;
use super::{Job, Reason};

/// A digest of all that a pass goes by, in one partition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Likeness(NonZeroU64);

/// Each line is in order, and never empty. The entries' own ranks are out of date.
#[derive(Clone, Default)]
pub(super) struct Twins(BTreeMap<Likeness, VecDeque<Entry>>);

impl Likeness {
    /// `None` unless trying the job in vain leaves no mark on the rest of a pass.
    #[inline]
    pub fn of(job: &Job, entry: &Entry) -> Option<Self> {
        let is_kept_back = match job.reason {
            Reason::Priority => job.request.reservation.is_some(),
            Reason::Limit(_)
            | Reason::Licenses
            | Reason::Reservation
            | Reason::Maintenance
            | Reason::PartitionDown
            | Reason::PartitionInactive
            | Reason::PartitionTimeLimit
            | Reason::PartitionNodeLimit
            | Reason::PartitionConfig
            | Reason::InvalidAccount
            | Reason::InvalidQos => true,
            _ => false,
        };
        if is_kept_back && !job.has_throttle() { Self::digest(job, entry) } else { None }
    }

    #[inline(never)]
    fn digest(job: &Job, entry: &Entry) -> Option<Self> {
        let (request, hasher) = (&job.request, &mut DefaultHasher::new());
        // Only peers keep their order as priorities move.
        (Peers::of(entry), entry.turn.listed, &job.partitions, &job.reason).hash(hasher);
        (job.user, job.association, job.qos, &job.shape, job.time_limit, request.time_min).hash(hasher);
        (&request.reservation, request.sharing, request.overcommit, request.tmp_disk).hash(hasher);
        (request.sockets_per_node, request.cores_per_socket, request.threads_per_core).hash(hasher);
        (request.spread, request.contiguous, request.use_min_nodes).hash(hasher);
        NonZeroU64::new(hasher.finish()).map(Self)
    }
}

impl Twins {
    /// Leaves in `entries`, which are in order, only those that belong in the queue.
    pub fn take_from(entries: &mut Vec<Entry>) -> Self {
        let mut lines = Self::default();
        entries.retain(|entry| {
            entry.likeness.is_none_or(|likeness| {
                let line = lines.0.entry(likeness).or_default();
                line.push_back(*entry);
                line.len() == 1
            })
        });
        lines
    }

    pub fn remove(&mut self, entry: &Entry, queue: &mut Queue, calculation: &Calculation) {
        let Some(likeness) = entry.likeness else { return queue.replace(Some(entry), None) };
        let Some(line) = self.0.get_mut(&likeness) else { return };
        let place = place_in(line, entry, calculation);
        line.remove(place);
        if place == 0 {
            queue.replace(Some(entry), line.front().map(|next| next.ranked(calculation)).as_ref());
        }
        if line.is_empty() {
            self.0.remove(&likeness);
        }
    }

    pub fn insert(&mut self, entry: &Entry, queue: &mut Queue, calculation: &Calculation) {
        let Some(likeness) = entry.likeness else { return queue.replace(None, Some(entry)) };
        let line = self.0.entry(likeness).or_default();
        let place = place_in(line, entry, calculation);
        if place == 0 {
            queue.replace(line.front().map(|first| first.ranked(calculation)).as_ref(), Some(entry));
        }
        line.insert(place, *entry);
    }

    /// Whether it is now in a line, behind another.
    pub fn follows(&self, entry: &Entry, calculation: &Calculation) -> bool {
        self.line_of(entry).is_some_and(|line| {
            let place = place_in(line, entry, calculation);
            place > 0 && line.get(place).is_some_and(|own| own.turn.id == entry.turn.id)
        })
    }

    /// Puts those that follow `entries`, which are from the queue and in order, among them. The first `most` stay.
    pub fn add_followers(&self, entries: &mut Vec<Entry>, most: usize, calculation: &Calculation) {
        if self.0.is_empty() {
            return;
        }
        let lines = entries.iter().filter_map(|entry| Some(self.line_of(entry)?.range(1..))).collect();
        entries.extend(in_order(lines, calculation).take(most));
        Entry::sort(entries);
        entries.truncate(most);
    }

    fn line_of(&self, entry: &Entry) -> Option<&VecDeque<Entry>> {
        self.0.get(&entry.likeness?)
    }
}

/// Where it is, or would go.
fn place_in(line: &VecDeque<Entry>, entry: &Entry, calculation: &Calculation) -> usize {
    line.partition_point(|other| other.ranked(calculation).turn < entry.turn)
}
