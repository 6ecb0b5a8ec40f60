//! The far end of one partition's long queue, which a new calculation of priorities does not visit.
//!
//! Jobs whose priorities differ only by age never change places. So they are kept in lines of such peers, and
//! only the head of each line needs a priority.
//!
//! What is never inlined stays out of the part of the Wasm that is loaded first.

use std::cmp::Reverse;
use std::collections::binary_heap::PeekMut;
use std::collections::{BTreeMap, BinaryHeap, VecDeque, vec_deque};

use super::ageing::{Calculation, Priority};
use super::entry::{Entry, Turn};
use super::layout::Islands;
use crate::units::Seconds;

#[derive(Clone)]
pub(super) struct Backlog {
    /// The entries' own ranks are out of date.
    lines: BTreeMap<Peers, VecDeque<Entry>>,
    calculation: Calculation,
    /// None of them goes before this.
    pub first: Turn,
    /// Of all their jobs.
    pub islands: Islands,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Peers {
    /// As bits.
    steady: u64,
    association: u32,
    offset: i64,
    /// From submission to eligibility. Ties go by the one and age by the other, so they must agree.
    delay: Seconds,
}

impl Peers {
    fn of(entry: &Entry) -> Option<Self> {
        let Priority::Moving { steady, association, offset } = entry.priority else { return None };
        let delay = entry.eligible_time - entry.turn.submit_time;
        Some(Self { steady: steady.to_bits(), association, offset, delay })
    }

    fn are(one: &Entry, other: &Entry) -> bool {
        Self::of(one) == Self::of(other)
    }
}

impl Backlog {
    pub fn new(first: Turn, calculation: &Calculation) -> Self {
        Self { lines: BTreeMap::new(), calculation: calculation.clone(), first, islands: Islands::default() }
    }

    pub fn takes(entry: &Entry) -> bool {
        entry.is_settled && Peers::of(entry).is_some()
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// They are in order.
    pub fn insert_all(&mut self, entries: &[Entry]) {
        // From the back, so that those that were at the heads of their lines move no others.
        for peers in entries.chunk_by(Peers::are).rev() {
            self.edit_line(&peers[0], |line| {
                peers.iter().rev().for_each(|entry| line.insert(place_in(line, entry), *entry));
            });
            self.first = self.first.min(peers[0].turn);
        }
        entries.iter().for_each(|entry| self.islands |= entry.islands);
    }

    #[inline(never)]
    pub fn remove(&mut self, entry: &Entry) {
        self.edit_line(entry, |line| _ = line.remove(place_in(line, entry)));
    }

    fn edit_line(&mut self, of: &Entry, change: impl FnOnce(&mut VecDeque<Entry>)) {
        let Some(peers) = Peers::of(of) else { return };
        let line = self.lines.entry(peers).or_default();
        change(line);
        if line.is_empty() {
            self.lines.remove(&peers);
        }
    }

    /// Goes over to new priorities, and gives up the best under them. `is_wanted` is told how many it has
    /// given so far, and the turn of the next.
    pub fn take_best(
        &mut self,
        calculation: &Calculation,
        is_wanted: &dyn Fn(usize, Turn) -> bool,
    ) -> Vec<Entry> {
        self.calculation = calculation.clone();
        let (mut best, mut first) = (Vec::new(), self.first);
        for entry in self.merged(self.lines().collect()) {
            first = entry.turn;
            if !is_wanted(best.len(), first) {
                break;
            }
            best.push(entry);
        }
        self.first = first;
        for peers in best.chunk_by(Peers::are) {
            self.edit_line(&peers[0], |line| _ = line.drain(..peers.len()));
        }
        best
    }

    #[inline(never)]
    pub fn next_behind(&self, last: Turn) -> Option<Entry> {
        let next = |line: &VecDeque<Entry>| {
            let place = line.partition_point(|&entry| self.ranked(entry).turn <= last);
            line.get(place).map(|&entry| self.ranked(entry))
        };
        self.lines.values().filter_map(next).min_by_key(|entry| entry.turn)
    }

    pub fn lines(&self) -> impl Iterator<Item = vec_deque::Iter<'_, Entry>> {
        self.lines.values().map(VecDeque::iter)
    }

    /// The entries of `lines`, each of which is in order, in one order and with their present ranks.
    #[inline(never)]
    pub fn merged<'a>(
        &'a self,
        lines: Vec<vec_deque::Iter<'a, Entry>>,
    ) -> Box<dyn Iterator<Item = Entry> + 'a> {
        let mut lines: Vec<_> = lines.into_iter().map(Iterator::peekable).collect();
        let head =
            move |entry: Option<&&Entry>, line: usize| Some(Reverse((self.ranked(**entry?).turn, line)));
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

    fn ranked(&self, mut entry: Entry) -> Entry {
        entry.recalculate(&self.calculation);
        entry
    }
}

/// Where it is, or would go.
fn place_in(line: &VecDeque<Entry>, entry: &Entry) -> usize {
    let is_ahead = |other: &Entry| other.turn.among_equals() < entry.turn.among_equals();
    // Nearly all come and go at the head.
    if line.front().is_some_and(is_ahead) { line.partition_point(is_ahead) } else { 0 }
}
