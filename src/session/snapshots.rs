//! Copies of the world along the way, close together near the present and sparser further off.

use super::Position;
use crate::units::{HOUR, Seconds};
use crate::world::World;

/// A new snapshot is taken after this much time or work, so that going back replays no more.
const SPACING: Seconds = HOUR;
const SPACING_IN_EFFORT: u64 = 50_000;
/// With more waiting jobs than this each step takes longer, so snapshots come that much sooner.
const SHORT_QUEUE: u64 = 500;

const MOST: usize = 250;
/// What they may hold together, as [`Snapshots::bytes_between`] reckons it.
const MOST_BYTES: u64 = 128 << 20;
/// However large they are: the start, the present, and some way back.
const FEWEST: usize = 6;

/// Rough sizes, in bytes, of what a copy does not share. A waiting job has a place in the queue,
/// and each event keeps a record of its job alive.
const NODE_BYTES: u64 = 100;
const RUNNING_JOB_BYTES: u64 = 150;
const WAITING_JOB_BYTES: u64 = 300;
const EVENT_BYTES: u64 = 800;

/// In order. The first, of the session's start, is always kept.
#[derive(Clone)]
pub(super) struct Snapshots(Vec<Snapshot>);

#[derive(Clone)]
struct Snapshot {
    position: Position,
    world: World,
    waiting_jobs: u64,
    /// Apart from its events.
    bytes: u64,
}

impl Snapshots {
    pub fn new(start: Position, world: &World) -> Self {
        Self(vec![Snapshot::of(start, world)])
    }

    pub fn first_position(&self) -> Position {
        self.0[0].position
    }

    pub fn positions(&self) -> impl Iterator<Item = Position> {
        self.0.iter().map(|snapshot| snapshot.position)
    }

    /// The first, if `target` comes before them all.
    pub fn last_up_to(&self, target: Position) -> (Position, &World) {
        let Snapshot { position, world, .. } = &self.0[self.count_up_to(target) - 1];
        (*position, world)
    }

    pub fn forget_after(&mut self, position: Position) {
        self.0.truncate(self.count_up_to(position));
    }

    /// Keeps a copy if the one before it is far enough back.
    pub fn offer(&mut self, position: Position, world: &World) {
        let mut index = self.count_up_to(position);
        let last = &self.0[index - 1];
        let effort = (world.effort() - last.world.effort()) * (1 + last.waiting_jobs / SHORT_QUEUE);
        if position.time - last.position.time < SPACING && effort < SPACING_IN_EFFORT {
            return;
        }
        self.0.insert(index, Snapshot::of(position, world));
        while self.0.len() > MOST || self.0.len() > FEWEST && self.bytes() > MOST_BYTES {
            let dropped = self.least_missed(index);
            self.0.remove(dropped);
            index -= usize::from(dropped < index);
        }
    }

    /// Beyond what the first holds.
    fn bytes(&self) -> u64 {
        (1..self.0.len()).map(|index| self.bytes_between(index - 1, index)).sum()
    }

    /// What the one at `later` holds and does not share with the one at `earlier`.
    fn bytes_between(&self, earlier: usize, later: usize) -> u64 {
        let (before, Snapshot { world, bytes, .. }) = (&self.0[earlier].world, &self.0[later]);
        let journals = before.simulation().journal().zip(world.simulation().journal());
        let events =
            journals.map_or(0, |(old, new)| (new.count() - old.count()).min(new.events().len() as u64));
        bytes + EVENT_BYTES * events
    }

    /// The one that leaves the smallest gap for its distance from the one at `present`, and for what it frees.
    fn least_missed(&self, present: usize) -> usize {
        let effort = |index: usize| self.0[index].world.effort();
        let loss = |index: usize| {
            let (before, after) = (index - 1, index + 1);
            let held = self.bytes_between(before, index) + self.bytes_between(index, after);
            let freed = held.saturating_sub(self.bytes_between(before, after)).max(1);
            let distance = effort(index).abs_diff(effort(present)).max(1);
            (effort(after) - effort(before)) as f64 / (distance as f64 * freed as f64)
        };
        let candidates =
            (1..self.0.len() - 1).filter(|&index| index != present).map(|index| (loss(index), index));
        candidates.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(1, |(_, index)| index)
    }

    fn count_up_to(&self, position: Position) -> usize {
        self.0.partition_point(|snapshot| snapshot.position <= position).max(1)
    }
}

impl Snapshot {
    fn of(position: Position, world: &World) -> Self {
        let controller = world.simulation().controller();
        let job_bytes = |is_pending| if is_pending { WAITING_JOB_BYTES } else { RUNNING_JOB_BYTES };
        let (mut waiting_jobs, mut bytes) = (0, NODE_BYTES * controller.site().nodes.len() as u64);
        for job in controller.active_jobs() {
            waiting_jobs += u64::from(job.is_pending());
            bytes += job_bytes(job.is_pending());
        }
        Self { position, world: world.clone(), waiting_jobs, bytes }
    }
}
