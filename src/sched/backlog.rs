//! The far end of one partition's long queue, which a new calculation of priorities does not visit.
//!
//! Its jobs are kept in lines of [`Peers`], so only the head of each line needs a priority.
//!
//! What is never inlined stays out of the part of the Wasm that is loaded first.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, VecDeque, vec_deque};

use super::ageing::{Calculation, Priority};
use super::entry::{Entry, Peers, Turn};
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
        entry.is_settled && matches!(entry.priority, Priority::Moving { .. })
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// They are peers, and in order.
    pub fn insert_all(&mut self, peers: &[Entry]) {
        self.edit_line(&peers[0], |line| {
            // Nearly all return to the head of their line.
            if place_in(line, &peers[peers.len() - 1]) == 0 {
                peers.iter().rev().for_each(|entry| line.push_front(*entry));
            } else {
                peers.iter().for_each(|entry| line.insert(place_in(line, entry), *entry));
            }
        });
        self.first = self.first.min(peers[0].turn);
        peers.iter().for_each(|entry| self.islands |= entry.islands);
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

    /// Goes over to new priorities, and moves the best under them to `best`. `is_wanted` is told how many it has
    /// moved so far, and the turn of the next.
    pub fn take_best(
        &mut self,
        calculation: &Calculation,
        best: &mut VecDeque<Entry>,
        is_wanted: impl Fn(usize, Turn) -> bool,
    ) {
        self.calculation = calculation.clone();
        let head = |line: &VecDeque<Entry>| line.front().map(|entry| entry.ranked(calculation));
        let heads = self.lines.iter().filter_map(|(&peers, line)| Some(Reverse((head(line)?.turn, peers))));
        let (mut heads, before): (BinaryHeap<_>, _) = (heads.collect(), best.len());
        while let Some(Reverse((first, peers))) = heads.pop() {
            self.first = first;
            let Some(line) = self.lines.get_mut(&peers).filter(|_| is_wanted(best.len() - before, first))
            else {
                return;
            };
            let rival = heads.peek().map(|&Reverse((turn, _))| turn);
            while let Some(entry) = head(line)
                && rival.is_none_or(|rival| entry.turn < rival)
                && is_wanted(best.len() - before, entry.turn)
            {
                best.push_back(entry);
                line.pop_front();
            }
            match head(line) {
                Some(next) => heads.push(Reverse((next.turn, peers))),
                None => _ = self.lines.remove(&peers),
            }
        }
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
    line.partition_point(|other| other.turn.among_equals() < entry.turn.among_equals())
}
