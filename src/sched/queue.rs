//! The waiting jobs in the order in which they are tried. It is kept sorted as jobs change, so that
//! a pass costs no more when the queue is long.

use std::collections::VecDeque;
use std::rc::Rc;

use super::ageing::Calculation;
use super::backlog::Backlog;
use super::entry::{Entry, Peers, Turn, in_order};
use super::layout::Islands;
use crate::site::PartitionId;

#[derive(Clone, Default)]
pub(super) struct Queue {
    /// All but those in `backlogs`.
    entries: VecDeque<Entry>,
    /// Their turns again: first of those that are not settled, and then of those that are, by partition.
    lanes: Vec<VecDeque<Turn>>,
    /// Only a partition with a long queue has one.
    backlogs: Vec<(PartitionId, Rc<Backlog>)>,
    /// How many belong to jobs that could run on several islands.
    bridges: usize,
    /// Many jobs are being added, and it will be made afresh when they all are.
    is_closed: bool,
}

impl Queue {
    /// They are in order.
    pub fn from_entries(entries: Vec<Entry>) -> Self {
        let bridges = entries.iter().filter(|entry| entry.islands.has_several()).count();
        let mut queue = Self { entries: entries.into(), bridges, ..Self::default() };
        queue.fill_lanes();
        queue
    }

    /// One that stays empty. Putting a job in its place moves those behind it, which adds up over a whole queue.
    pub fn closed() -> Self {
        Self { is_closed: true, ..Self::default() }
    }

    /// Puts the entries in the order of their new priorities. `see` is first shown them in their old order, as
    /// far as it matters: to `depth` settled ones in each partition.
    pub fn revise(&mut self, calculation: &Calculation, depth: usize, mut see: impl FnMut(&Entry)) {
        let mut has_moved = false;
        for entry in &mut self.entries {
            let old = entry.turn;
            entry.recalculate(calculation);
            has_moved |= entry.turn != old;
            see(entry);
        }
        if has_moved {
            self.sort();
        }
        if !self.backlogs.is_empty() {
            self.draw_on_backlogs(calculation, depth, see);
        }
        if self.lanes.iter().skip(1).any(|lane| lane.len() > depth.saturating_mul(2)) {
            self.fill_backlogs(calculation, depth);
        }
    }

    #[inline(never)] // Like the next, it stays out of the part of the Wasm that is loaded first.
    fn draw_on_backlogs(&mut self, calculation: &Calculation, depth: usize, mut see: impl FnMut(&Entry)) {
        let count = self.entries.len();
        for (partition, backlog) in &mut self.backlogs {
            let lane = &self.lanes[partition.0 + 1];
            // Fewer than `depth` go before it, counting those that have been taken.
            let is_near =
                |taken, turn| taken < depth && lane.get(depth - taken - 1).is_none_or(|&other| other >= turn);
            let first = self.entries.len();
            Rc::make_mut(backlog).take_best(calculation, &mut self.entries, is_near);
            // They come in order, so the two ends stand for them all.
            let mut drawn = self.entries.range(first..);
            [drawn.next(), drawn.next_back()].into_iter().flatten().for_each(&mut see);
        }
        self.backlogs.retain(|(_, backlog)| !backlog.is_empty());
        if self.entries.len() > count {
            self.sort();
        }
    }

    #[inline(never)]
    fn fill_backlogs(&mut self, calculation: &Calculation, depth: usize) {
        let (mut ahead, mut far) = (vec![0; self.lanes.len()], Vec::with_capacity(self.entries.len()));
        self.entries.retain(|entry| {
            ahead[lane_number(entry)] += 1;
            let is_far = ahead[lane_number(entry)] > depth && Backlog::takes(entry);
            if is_far {
                far.push(*entry);
            }
            !is_far
        });
        // From the back, so that each finds the head of its line free.
        for run in far.chunk_by(|one, next| one.partition == next.partition && Peers::are(one, next)).rev() {
            if backlog_of(&mut self.backlogs, &run[0]).is_none() {
                self.backlogs.push((run[0].partition, Backlog::new(run[0].turn, calculation).into()));
            }
            backlog_of(&mut self.backlogs, &run[0]).into_iter().for_each(|backlog| backlog.insert_all(run));
        }
        self.fill_lanes();
    }

    fn sort(&mut self) {
        Entry::sort(self.entries.make_contiguous());
        self.fill_lanes();
    }

    fn fill_lanes(&mut self) {
        self.lanes.iter_mut().for_each(VecDeque::clear);
        self.entries.iter().for_each(|entry| lane_of(&mut self.lanes, entry).push_back(entry.turn));
    }

    /// All that are on `islands`, and perhaps others.
    pub fn entries(&self, islands: Islands) -> impl Iterator<Item = Entry> {
        let backlogs = move || {
            self.backlogs.iter().map(|(_, backlog)| backlog).filter(move |it| it.islands.overlaps(islands))
        };
        let nearest = backlogs().min_by_key(|backlog| backlog.first);
        let cut = nearest.map_or(self.entries.len(), |backlog| self.place_of(backlog.first));
        // Few callers read this far.
        let rest = nearest.into_iter().flat_map(move |nearest| {
            let lines = backlogs().flat_map(|backlog| backlog.lines());
            in_order(lines.chain([self.entries.range(cut..)]).collect(), &nearest.calculation)
        });
        self.entries.range(..cut).copied().chain(rest)
    }

    /// The next behind `last`, leaving out those that are settled in a partition that has stopped.
    pub fn next_worth_a_look(&self, last: Turn, has_stopped: impl Fn(PartitionId) -> bool) -> Option<Entry> {
        let is_open = |(at, lane): &(usize, &VecDeque<Turn>)| {
            !lane.is_empty() && at.checked_sub(1).is_none_or(|partition| !has_stopped(PartitionId(partition)))
        };
        let lanes = self.lanes.iter().enumerate().filter(is_open);
        let turn = lanes.filter_map(|(_, lane)| lane.get(lane.partition_point(|&turn| turn <= last))).min();
        let mut next = turn.map(|&turn| self.entries[self.place_of(turn)]);
        for (partition, backlog) in &self.backlogs {
            let is_sooner = |turn: Turn| next.is_none_or(|next| turn < next.turn);
            if is_sooner(backlog.first) && !has_stopped(*partition) {
                next = backlog.next_behind(last).filter(|entry| is_sooner(entry.turn)).or(next);
            }
        }
        next
    }

    #[cfg(test)]
    pub fn backlog_count(&self) -> usize {
        self.backlogs.len()
    }

    pub fn bridges_islands(&self) -> bool {
        self.bridges > 0
    }

    /// Takes out one entry, puts in another, or both.
    pub fn replace(&mut self, old: Option<&Entry>, new: Option<&Entry>) {
        if self.is_closed {
            return;
        }
        let bridges =
            |entry: Option<&Entry>| usize::from(entry.is_some_and(|entry| entry.islands.has_several()));
        self.bridges = self.bridges + bridges(new) - bridges(old);
        let place = old.and_then(|old| self.take_from_lane_or_backlog(old));
        match (place, new) {
            (Some(place), Some(new)) if self.entries[place].turn == new.turn => self.entries[place] = *new,
            _ => {
                place.inspect(|&place| _ = self.entries.remove(place));
                new.inspect(|new| self.entries.insert(self.place_of(new.turn), **new));
            }
        }
        if let Some(new) = new {
            let lane = lane_of(&mut self.lanes, new);
            lane.insert(lane.partition_point(|&turn| turn < new.turn), new.turn);
        }
    }

    /// Tells its place in `entries`, if it has one.
    fn take_from_lane_or_backlog(&mut self, entry: &Entry) -> Option<usize> {
        let lane = lane_of(&mut self.lanes, entry);
        let Ok(place) = lane.binary_search(&entry.turn) else {
            backlog_of(&mut self.backlogs, entry)?.remove(entry);
            return None;
        };
        lane.remove(place);
        Some(self.place_of(entry.turn))
    }

    /// Where it is, or would go.
    fn place_of(&self, turn: Turn) -> usize {
        self.entries.partition_point(|entry| entry.turn < turn)
    }
}

fn lane_number(entry: &Entry) -> usize {
    if entry.is_settled { entry.partition.0 + 1 } else { 0 }
}

fn lane_of<'a>(lanes: &'a mut Vec<VecDeque<Turn>>, entry: &Entry) -> &'a mut VecDeque<Turn> {
    if lanes.len() <= lane_number(entry) {
        lanes.resize(lane_number(entry) + 1, VecDeque::new());
    }
    &mut lanes[lane_number(entry)]
}

#[inline(never)]
fn backlog_of<'a>(backlogs: &'a mut [(PartitionId, Rc<Backlog>)], entry: &Entry) -> Option<&'a mut Backlog> {
    let (_, backlog) = backlogs.iter_mut().find(|(partition, _)| *partition == entry.partition)?;
    Some(Rc::make_mut(backlog))
}
