//! What backfill can fill: the nodes that have a CPU to spare, until they are booked.
//!
//! The jobs are judged by their entries alone. Bookings only grow in a pass, so one that is ruled out stays so.

use super::bookings::Bookings;
use super::entry::Entry;
use super::{Controller, NodeSet};
use crate::units::Time;

pub(super) struct Gap {
    taken: Bookings,
    /// By now every node with a CPU to spare has met a booking.
    pub end: Time,
}

impl Gap {
    /// `None` if it has no end, or if jobs on the island can make room by preempting.
    pub fn on_island(controller: &Controller, bookings: &Bookings, island: usize) -> Option<Self> {
        let mut nodes = NodeSet::none(&controller.site);
        for partition in controller.layout.partitions.iter().filter(|partition| partition.island == island) {
            if partition.may_preempt {
                return None;
            }
            nodes.insert_all(&partition.nodes);
        }
        let open = nodes.and(&controller.in_service).without(&controller.in_use.full);
        let end = bookings.all_met(open, controller.now)?;
        Some(Self { taken: controller.taken_until(end, bookings), end })
    }

    /// If not, the job's plan will take nothing from the gap.
    pub fn might_hold(&self, controller: &Controller, &Entry { partition, need, .. }: &Entry) -> bool {
        let (nodes, starts) =
            (controller.partition_nodes(partition), controller.now..=self.end - need.length);
        !starts.is_empty() && self.taken.first_room(nodes, need.nodes, starts, need.length).is_some()
    }
}

impl Controller {
    /// The bookings, and each full node until the first of its jobs ends, or until `end`.
    pub(super) fn taken_until(&self, end: Time, bookings: &Bookings) -> Bookings {
        let (mut taken, mut from, mut full) = (bookings.clone(), self.now, self.in_use.full.clone());
        for holder in self.index.holders.iter().take_while(|holder| holder.end < end) {
            taken.add(&full, from, holder.end);
            full.remove_all(&holder.held.node_set);
            from = from.max(holder.end);
        }
        taken.add(&full, from, end);
        taken
    }

    /// If not, the job cannot start now without delaying a booking.
    pub(super) fn might_find_gap(&self, bookings: &Bookings, &Entry { partition, need, .. }: &Entry) -> bool {
        if self.layout.partitions[partition.0].may_preempt {
            return true;
        }
        let (nodes, in_use) = (self.partition_nodes(partition), &self.in_use);
        let full = if need.gpus > 0 { &in_use.full_for_gpus } else { &in_use.full };
        nodes.count_without(full) >= need.nodes && {
            let free = bookings.free(nodes.clone().without(full), self.now, need.length);
            let gpus = |node| self.site.node(node).gpus.len() as u32 - in_use.of(node).gpus.count_ones();
            free.count() >= need.nodes
                && (need.gpus <= need.nodes || free.iter().map(gpus).sum::<u32>() >= need.gpus)
        }
    }
}
