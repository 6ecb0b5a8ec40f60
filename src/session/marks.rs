//! Where something happened that is worth stopping at, on the way back.

use std::collections::{BTreeMap, BTreeSet};

use super::Position;

/// Past four times this many, there stay this many each side of the present, and as many of the user's own.
const KEPT: usize = 20_000;

#[derive(Clone, Default)]
pub(super) struct Marks(BTreeMap<Position, Mark>);

#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub at: Position,
    pub is_mine: bool,
    /// The journal's count before it.
    pub events_before: u64,
}

impl Marks {
    /// The latest first.
    pub fn up_to(&self, position: Position) -> impl Iterator<Item = &Mark> {
        self.0.range(..=position).rev().map(|(_, mark)| mark)
    }

    pub fn forget_after(&mut self, position: Position) {
        while self.0.last_key_value().is_some_and(|(&at, _)| at > position) {
            self.0.pop_last();
        }
    }

    /// One that has been dropped comes back when a replay passes it. `snapshots` are where replays begin.
    pub fn add(&mut self, mark: Mark, snapshots: impl Iterator<Item = Position>) {
        self.0.entry(mark.at).or_insert(mark);
        if self.0.len() > 4 * KEPT {
            self.thin_out(mark.at, KEPT, snapshots);
        }
    }

    fn thin_out(&mut self, present: Position, count: usize, snapshots: impl Iterator<Item = Position>) {
        let near =
            self.up_to(present).take(count).chain(self.0.range(present..).map(|(_, mark)| mark).take(count));
        let own = self.0.values().rev().filter(|mark| mark.is_mine).take(count);
        // A step back from a snapshot needs somewhere to go, and the replay to there finds the rest.
        let last_ones = snapshots.flat_map(|snapshot| self.up_to(snapshot).take(2));
        let kept: BTreeSet<Position> = near.chain(own).chain(last_ones).map(|mark| mark.at).collect();
        self.0.retain(|at, _| kept.contains(at));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_near_the_users_own_and_those_before_a_snapshot_stay() {
        let (mut marks, at) = (Marks::default(), |time| Position { time, steps: 0, actions: 0 });
        for time in 0..100_000 {
            marks.add(Mark { at: at(time), is_mine: time == 7, events_before: 0 }, [at(500)].into_iter());
        }
        let times: Vec<_> = marks.0.keys().map(|at| at.time).collect();
        assert_eq!((&times[..4], times.len()), (&[7, 499, 500, 60_001][..], 3 + 39_999));
    }
}
