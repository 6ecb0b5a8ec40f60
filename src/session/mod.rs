//! The user's actions in order, over a world that can be run forwards and rewound.
//!
//! The same setup and actions always give the same history. So going back is restoring a snapshot
//! and replaying, and a save needs to hold little more than the actions.

mod action;
mod goal;
mod link;
mod marks;
pub mod packed_files;
mod player;
mod save;
mod secrets;
mod snapshots;

use std::rc::Rc;

use serde::{Deserialize, Serialize};

pub use action::{Action, Reply};
pub use goal::{Focus, Goal, Progress};
pub use link::{BadLink, pack, unpack};
pub use player::{Player, Setback};
pub use save::{Divergence, Restoring, Save, Setup};
pub use secrets::{Secret, remove_secrets};

use self::marks::{Mark, Marks};
use self::snapshots::Snapshots;
use crate::sched::{Event, Origin};
use crate::site::Weights;
use crate::units::Time;
use crate::world::World;

#[derive(Clone)]
pub struct Session {
    setup: Rc<Setup>,
    world: World,
    position: Position,
    /// Those after `position` have been rewound, and happen again as time passes.
    log: Vec<Logged>,
    marks: Marks,
    snapshots: Snapshots,
    furthest: Position,
}

/// A point in a session. Steps are counted within a second, so that a release that takes more or
/// fewer of them for the same work still finds its way through a save.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    pub time: Time,
    steps: u32,
    /// How many actions have been taken.
    actions: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Logged {
    /// Just before the action.
    at: Position,
    action: Action,
    /// Of the history up to there.
    digest: u32,
}

impl Session {
    /// `Err` says what is wrong with the site or the user.
    pub fn new(setup: Setup) -> Result<Self, String> {
        let world = setup.open()?;
        Ok(Self::around(Rc::new(setup), world))
    }

    /// `world` is as `setup` opens it.
    fn around(setup: Rc<Setup>, world: World) -> Self {
        let position = Position { time: world.now(), steps: 0, actions: 0 };
        let snapshots = Snapshots::new(position, &world);
        Self {
            setup,
            world,
            position,
            log: Vec::new(),
            marks: Marks::default(),
            snapshots,
            furthest: position,
        }
    }

    pub fn setup(&self) -> &Rc<Setup> {
        &self.setup
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    /// It differs whenever the world does, unless an action has replaced a rewound one.
    pub fn position(&self) -> Position {
        self.position
    }

    /// The latest time that has been reached since the last action. It is ahead after a rewind.
    pub fn furthest_time(&self) -> Time {
        self.furthest.time
    }

    /// Takes an action now. Whatever had been rewound is forgotten, since it may no longer happen.
    pub fn act(&mut self, action: Action) -> Reply {
        if let Err(refusal) = action.check_size() {
            return Reply::Failed(format!("That is too long: {refusal}."));
        }
        self.forget_what_follows();
        self.log.push(Logged { at: self.position, action, digest: 0 });
        self.take_logged_action()
    }

    fn forget_what_follows(&mut self) {
        let at = self.position;
        self.log.truncate(at.actions);
        self.marks.forget_after(at);
        self.snapshots.forget_after(at);
        self.furthest = at;
    }

    /// The events of the last step or action that had any, oldest first.
    pub fn latest_events(&self) -> Vec<&Event> {
        let count = self.event_count();
        let last = self.marks.up_to(self.position).find(|mark| mark.events_before < count);
        let mut events: Vec<&Event> =
            self.events_since(last.map_or(count, |mark| mark.events_before)).collect();
        events.reverse();
        events
    }

    /// The weights that it opened with or was last repriced to, whatever its administrator has set since.
    pub fn listed_weights(&self) -> Weights {
        let repriced =
            self.log[..self.position.actions].iter().rev().find_map(|logged| match &logged.action {
                Action::Reprice(weights) => Some(weights.clone()),
                _ => None,
            });
        let (_, opening) = self.snapshots.last_up_to(self.snapshots.first_position());
        repriced.unwrap_or_else(|| opening.simulation().site().weights())
    }

    /// Makes the present the earliest point to go back to. A save still replays all that led here.
    pub fn forget_past(&mut self) {
        self.marks = Marks::default();
        self.snapshots = Snapshots::new(self.position, &self.world);
    }

    /// Those that have been rewound are not counted.
    pub fn action_count(&self) -> usize {
        self.position.actions
    }

    pub fn has_rewound_actions(&self) -> bool {
        self.position.actions < self.log.len()
    }

    /// All that has been entered at the terminal, oldest first.
    pub fn typed_lines(&self) -> impl Iterator<Item = &str> {
        self.log.iter().filter_map(|logged| match &logged.action {
            Action::Type(text) => Some(text.as_str()),
            _ => None,
        })
    }

    pub fn can_step_back(&self) -> bool {
        self.position > self.snapshots.first_position()
    }

    /// Goes back to the last event or action in `focus`, or to the start.
    pub fn step_back(&mut self, focus: Focus) {
        let is_stop = |mark: &&Mark| mark.at < self.position && (mark.is_mine || focus == Focus::Everything);
        let stop = self.marks.up_to(self.position).find(is_stop).map(|mark| mark.at);
        self.go_to(stop.unwrap_or(self.snapshots.first_position()));
    }

    /// `target` is just after a step or an action that has been taken.
    fn go_to(&mut self, target: Position) {
        self.restore_before(target);
        while self.position < target && self.tick(target.time) {}
    }

    /// Goes to the end of that second, in either direction. Use [`Self::run`] to go far ahead.
    pub fn seek(&mut self, time: Time) {
        self.restore_before(Position { time, steps: u32::MAX, actions: usize::MAX });
        while self.tick(time) {}
        self.advance_clock(time);
    }

    /// Restores the last snapshot up to `target`, unless the world is already between the two.
    fn restore_before(&mut self, target: Position) {
        let (position, world) = self.snapshots.last_up_to(target);
        if !(position..=target).contains(&self.position) {
            (self.position, self.world) = (position, world.clone());
        }
    }

    /// Does the next thing, if it comes no later than `limit`: a rewound action, or a step.
    fn tick(&mut self, limit: Time) -> bool {
        if let Some(time) = self.rewound_action_due().map(|logged| logged.at.time) {
            if time <= limit {
                self.advance_clock(time);
                self.take_logged_action();
            }
            return time <= limit;
        }
        let Some(step) = self.next_step().filter(|step| step.time <= limit) else { return false };
        let events_before = self.event_count();
        self.world.step();
        self.position = Position { steps: step.steps + 1, ..step };
        self.note_progress(events_before, false);
        true
    }

    /// The position from which the world takes its next step.
    fn next_step(&self) -> Option<Position> {
        self.world.next_time().map(|time| self.position.at_time(time))
    }

    /// The next action in the log, if it comes before the world's next step.
    fn rewound_action_due(&self) -> Option<&Logged> {
        self.log
            .get(self.position.actions)
            .filter(|logged| self.next_step().is_none_or(|step| logged.at <= step))
    }

    fn take_logged_action(&mut self) -> Reply {
        let events_before = self.event_count();
        let logged = &mut self.log[self.position.actions];
        // It may come from a release that scheduled differently, and belongs to this history from now on.
        logged.digest = save::digest(&self.world);
        let reply = logged.action.apply(&mut self.world);
        self.position.actions += 1;
        self.note_progress(events_before, true);
        reply
    }

    fn advance_clock(&mut self, time: Time) {
        self.world.advance_clock(time);
        self.position = self.position.at_time(self.world.now());
        self.furthest = self.furthest.max(self.position);
    }

    fn note_progress(&mut self, events_before: u64, is_action: bool) {
        if is_action || self.event_count() > events_before {
            let is_mine = is_action || self.events_since(events_before).any(is_mine);
            self.mark(is_mine, events_before);
        }
        self.furthest = self.furthest.max(self.position);
        self.snapshots.offer(self.position, &self.world);
    }

    fn mark(&mut self, is_mine: bool, events_before: u64) {
        self.marks.add(Mark { at: self.position, is_mine, events_before }, self.snapshots.positions());
    }

    fn event_count(&self) -> u64 {
        self.world.simulation().journal().map_or(0, |journal| journal.count())
    }

    /// Newest first.
    fn events_since(&self, count: u64) -> impl Iterator<Item = &Event> {
        let events = self.world.simulation().journal().into_iter().flat_map(|journal| journal.events().rev());
        events.take((self.event_count() - count) as usize)
    }
}

impl Position {
    fn at_time(self, time: Time) -> Self {
        if time > self.time { Self { time, steps: 0, ..self } } else { self }
    }
}

/// Any persona's jobs are the user's own.
fn is_mine(event: &Event) -> bool {
    event.job.origin != Origin::Background
}

#[cfg(test)]
mod long_runs;
#[cfg(test)]
mod tests;
