//! How far a backfill pass has come on one island, and the plans that it has made there.

use super::entry::Entry;
use super::gap::Gap;
use super::horizon::Horizon;
use super::planner::Planner;
use super::{Controller, JobId};
use crate::site::Backfill;
use crate::units::Time;

pub(super) struct Lane<'a> {
    settings: &'a Backfill,
    queue: &'a [Entry],
    island: usize,
    pub planner: Planner,
    /// No job from this place in the queue on can start.
    pub hope_ends: usize,
    /// The jobs from this place on have no plans yet.
    plans_end: usize,
    plans: usize,
    /// As it last was. It can only have shrunk since.
    gap: Option<Gap>,
    shortcut: Option<Shortcut>,
    pub first_passed: Option<JobId>,
}

/// Plans are being made only up to a horizon.
struct Shortcut {
    horizon: Time,
    /// The lane's planner and `plans_end` before that, in case the horizon comes too near.
    way_back: (Planner, usize),
}

impl<'a> Lane<'a> {
    pub fn new(controller: &Controller, settings: &'a Backfill, queue: &'a [Entry], island: usize) -> Self {
        let (planner, hope_ends) = (Planner::new(controller, settings), queue.len());
        let (plans_end, plans, gap, shortcut, first_passed) = Default::default();
        Self { settings, queue, island, planner, hope_ends, plans_end, plans, gap, shortcut, first_passed }
    }

    /// The job can neither start now, nor keep another from starting.
    pub fn can_do_without(&self, controller: &Controller, entry: &Entry) -> bool {
        self.gap.as_ref().is_some_and(|gap| !gap.might_hold(controller, entry))
    }

    /// The job at `place` goes on waiting. Once there are `few_plans`, its own may be put off.
    pub fn pass_over(&mut self, controller: &Controller, place: usize, few_plans: usize) {
        if self.plans >= few_plans {
            self.gap = Gap::on_island(controller, self.planner.bookings(), self.island);
            if self.can_do_without(controller, &self.queue[place]) {
                return;
            }
        }
        if let Some(gap_end) = self.gap.as_ref().map(|gap| gap.end) {
            let mut shortcut = self.shortcut.take().unwrap_or_else(|| Shortcut {
                // Far enough for any job that starts within the gap to end before it.
                horizon: gap_end + self.queue.iter().map(|entry| entry.need.length).max().unwrap_or(0),
                way_back: (self.planner.clone(), self.plans_end),
            });
            let mut horizon = Horizon::at(shortcut.horizon, controller, &self.planner);
            self.plan_up_to(controller, place, Some(&mut horizon));
            if horizon.time >= gap_end {
                shortcut.horizon = horizon.time;
                return self.shortcut = Some(shortcut);
            }
            (self.planner, self.plans_end) = shortcut.way_back;
        }
        self.plan_up_to(controller, place, None);
    }

    fn plan_up_to(&mut self, controller: &Controller, place: usize, mut horizon: Option<&mut Horizon>) {
        for entry in &self.queue[std::mem::replace(&mut self.plans_end, place + 1)..=place] {
            if controller.layout.island(entry.partition) == self.island
                && horizon.as_ref().is_none_or(|it| it.might_precede(controller, &self.planner, entry))
            {
                self.book(controller, entry, horizon.as_deref_mut());
            }
        }
    }

    /// Reserves nodes for the job, or for the first few tasks of an array.
    fn book(&mut self, controller: &Controller, entry: &Entry, mut horizon: Option<&mut Horizon>) {
        let Some(job) = controller.waiting(entry) else { return };
        for task in 0..controller.tasks_to_book(self.settings, job) {
            let slot = match (self.planner.plan(controller, job, entry.partition), &mut horizon) {
                (slot, Some(horizon)) => horizon.admit(slot, controller, &self.planner, entry),
                (None, None) => break,
                (slot, None) => slot,
            };
            if let Some(slot) = slot {
                self.planner.book(controller, job, &slot);
                self.plans += usize::from(task == 0);
                self.first_passed.get_or_insert(job.id);
            }
        }
    }
}
