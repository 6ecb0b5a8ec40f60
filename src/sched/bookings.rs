//! The times for which nodes are promised to waiting jobs.

use super::{NodeSet, Reservation};
use crate::units::{Seconds, Time};

/// A list for each word of a [`NodeSet`], in order of end. So one test covers up to 64 nodes, and
/// a search on a large cluster passes over the bookings of nodes that it cannot use.
#[derive(Clone)]
pub(super) struct Bookings(Vec<Vec<Booking>>);

#[derive(Clone, Copy)]
struct Booking {
    start: Time,
    end: Time,
    nodes: u64,
}

impl Bookings {
    pub fn none(nodes: &NodeSet) -> Self {
        Self(vec![Vec::new(); nodes.words().len()])
    }

    pub fn add(&mut self, nodes: &NodeSet, start: Time, end: Time) {
        for (list, &nodes) in self.0.iter_mut().zip(nodes.words()).filter(|(_, nodes)| **nodes != 0) {
            list.insert(list.partition_point(|other| other.end <= end), Booking { start, end, nodes });
        }
    }

    /// A copy in which the reservations are booked too.
    pub fn with(&self, reservations: &[&Reservation]) -> Self {
        let mut all = self.clone();
        reservations.iter().for_each(|other| all.add(&other.nodes, other.start, other.end));
        all
    }

    /// Those of `candidates` that are not booked from `start` for `length`.
    pub fn free(&self, candidates: &NodeSet, start: Time, length: Seconds) -> NodeSet {
        let mut free = candidates.clone();
        for (nodes, list) in free.words_mut().iter_mut().zip(&self.0) {
            *nodes = unbooked(list, *nodes, start, length);
        }
        free
    }

    /// The first time after `start`, and before `until`, from which one of `booked` is free for `length`.
    pub fn next_gap(&self, booked: &NodeSet, start: Time, length: Seconds, until: Time) -> Option<Time> {
        let mut first = until;
        for (&nodes, list) in booked.words().iter().zip(&self.0).filter(|(nodes, _)| **nodes != 0) {
            // A gap opens only where a booking ends.
            for (at, over) in list.iter().enumerate() {
                if over.end >= first {
                    break;
                }
                if over.end > start && unbooked(&list[at + 1..], nodes & over.nodes, over.end, length) != 0 {
                    first = over.end;
                }
            }
        }
        (first < until).then_some(first)
    }

    /// Calls `visit` with each node's place and the end of each of its bookings.
    pub fn for_each_end(&self, mut visit: impl FnMut(usize, Time)) {
        for (word, list) in self.0.iter().enumerate() {
            for booking in list {
                let bits = (0..u64::BITS as usize).filter(|bit| booking.nodes >> bit & 1 == 1);
                bits.for_each(|bit| visit(word * u64::BITS as usize + bit, booking.end));
            }
        }
    }
}

fn unbooked(list: &[Booking], mut nodes: u64, start: Time, length: Seconds) -> u64 {
    for booking in list {
        if nodes == 0 {
            break;
        }
        if booking.end > start && booking.start < start + length {
            nodes &= !booking.nodes;
        }
    }
    nodes
}

#[test]
fn a_gap_must_be_long_enough_on_one_node() {
    use crate::site::{NodeId, Site};

    let site = Site::from_conf("NodeName=n[1-100]\nPartitionName=all Nodes=ALL\n");
    let set = |nodes: &[usize]| NodeSet::of(&site, nodes.iter().copied().map(NodeId));
    let (mut bookings, all) = (Bookings::none(&set(&[])), set(&[0, 1, 70]));
    bookings.add(&all, 0, 100);
    bookings.add(&set(&[0, 70]), 150, 400);
    bookings.add(&set(&[1]), 120, 300);
    assert_eq!(bookings.free(&all, 100, 50), set(&[0, 70]));
    assert_eq!(bookings.next_gap(&all, 0, 50, Time::MAX), Some(100));
    assert_eq!(bookings.next_gap(&all, 0, 51, Time::MAX), Some(300));
    assert_eq!(bookings.next_gap(&set(&[70]), 0, 51, Time::MAX), Some(400));
    assert_eq!(bookings.next_gap(&all, 0, 51, 300), None);
}
