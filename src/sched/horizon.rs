//! Making plans only as far ahead as they bear on the [gap](super::gap).
//!
//! A job that cannot start before the horizon is left out, so the bookings beyond it are incomplete. A plan that
//! reaches across it might therefore be wrong. That is left out too, and the horizon comes back to the earliest
//! that it could start.

use super::Controller;
use super::bookings::Bookings;
use super::entry::Entry;
use super::planner::{Planner, Slot};
use crate::units::Time;

pub(super) struct Horizon {
    /// Up to here the bookings are those that planning every job would make.
    pub time: Time,
    taken: Bookings,
}

impl Horizon {
    pub fn at(time: Time, controller: &Controller, planner: &Planner) -> Self {
        Self { time, taken: controller.taken_until(planner.round_up(time), planner.bookings()) }
    }

    /// If not, the job's plan books nothing before the horizon.
    pub fn might_precede(&self, controller: &Controller, planner: &Planner, entry: &Entry) -> bool {
        self.first_room(controller.now, controller, planner, entry).is_some()
    }

    /// The slot, if it is to be booked.
    pub fn admit(
        &mut self,
        slot: Option<Slot>,
        controller: &Controller,
        planner: &Planner,
        entry: &Entry,
    ) -> Option<Slot> {
        if let Some(slot) = slot.filter(|slot| slot.end <= self.time) {
            self.taken.add(&slot.nodes, slot.start, slot.end);
            return Some(slot);
        }
        // Fewer nodes can mean a sooner plan, since ends are taken in batches. So the slot's start is no bound.
        let from = controller.now.max(self.time - entry.need.length + 1);
        if let Some(start) = self.first_room(from, controller, planner, entry) {
            self.time = planner.round_down(start);
        }
        None
    }

    fn first_room(
        &self,
        from: Time,
        controller: &Controller,
        planner: &Planner,
        entry: &Entry,
    ) -> Option<Time> {
        let (nodes, need) = (controller.partition_nodes(entry.partition), entry.need);
        let starts = from..=planner.round_up(self.time) - 1;
        self.taken.first_room(nodes, need.nodes, starts, need.length).map(|(start, _)| start)
    }
}
