//! The far end of one partition's long queue, which a new calculation of priorities does not visit.
//!
//! Its jobs are kept in lines of [`Peers`], so only the head of each line needs a priority.
//!
//! What is never inlined stays out of the part of the Wasm that is loaded first.

use std::collections::{BTreeMap, VecDeque, vec_deque};

use super::ageing::Calculation;
use super::entry::{Entry, Peers, Turn, in_order};
use super::layout::Islands;

#[derive(Clone)]
pub(super) struct Backlog {
    /// The entries' own ranks are out of date.
    lines: BTreeMap<Peers, VecDeque<Entry>>,
    pub calculation: Calculation,
    /// None of them goes before this.
    pub first: Turn,
    /// Of all their jobs.
    pub islands: Islands,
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
        for entry in in_order(self.lines().collect(), calculation) {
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
            let place = line.partition_point(|entry| entry.ranked(&self.calculation).turn <= last);
            line.get(place).map(|entry| entry.ranked(&self.calculation))
        };
        self.lines.values().filter_map(next).min_by_key(|entry| entry.turn)
    }

    pub fn lines(&self) -> impl Iterator<Item = vec_deque::Iter<'_, Entry>> {
        self.lines.values().map(VecDeque::iter)
    }
}

/// Where it is, or would go.
fn place_in(line: &VecDeque<Entry>, entry: &Entry) -> usize {
    let is_ahead = |other: &Entry| other.turn.among_equals() < entry.turn.among_equals();
    // Nearly all come and go at the head.
    if line.front().is_some_and(is_ahead) { line.partition_point(is_ahead) } else { 0 }
}
