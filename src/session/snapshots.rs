//! Copies of the world along the way, close together near the present and sparser further off.

use super::Position;
use crate::units::{HOUR, Seconds};
use crate::world::World;

/// A new snapshot is taken after this much time or work, so that going back replays no more.
const SPACING: Seconds = HOUR;
const SPACING_IN_EFFORT: u64 = 50_000;
const MOST: usize = 250;

/// In order. The first, of the session's start, is always kept.
#[derive(Clone)]
pub(super) struct Snapshots(Vec<(Position, World)>);

impl Snapshots {
    pub fn new(start: Position, world: &World) -> Self {
        Self(vec![(start, world.clone())])
    }

    pub fn first_position(&self) -> Position {
        self.0[0].0
    }

    /// The first, if `target` comes before them all.
    pub fn last_up_to(&self, target: Position) -> (Position, &World) {
        let (position, world) = &self.0[self.count_up_to(target) - 1];
        (*position, world)
    }

    pub fn forget_after(&mut self, position: Position) {
        self.0.truncate(self.count_up_to(position));
    }

    /// Keeps a copy if the one before it is far enough back.
    pub fn offer(&mut self, position: Position, world: &World) {
        let (last, earlier) = self.last_up_to(position);
        if position.time - last.time < SPACING && world.effort() - earlier.effort() < SPACING_IN_EFFORT {
            return;
        }
        let index = self.count_up_to(position);
        self.0.insert(index, (position, world.clone()));
        if self.0.len() > MOST {
            self.thin_out(index);
        }
    }

    /// Drops the one that leaves the smallest gap for its distance from the one at `present`.
    fn thin_out(&mut self, present: usize) {
        let effort = |index: usize| self.0[index].1.effort();
        let loss = |index: usize| {
            (effort(index + 1) - effort(index - 1)) as f64
                / effort(index).abs_diff(effort(present)).max(1) as f64
        };
        let least_missed = (1..self.0.len() - 1).min_by(|&a, &b| loss(a).total_cmp(&loss(b)));
        least_missed.map(|index| self.0.remove(index));
    }

    fn count_up_to(&self, position: Position) -> usize {
        self.0.partition_point(|(at, _)| *at <= position).max(1)
    }
}
