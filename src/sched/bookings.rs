//! The times for which nodes are promised to waiting jobs.

use std::ops::RangeInclusive;

use super::{NodeSet, Reservation};
use crate::site::Site;
use crate::units::{Seconds, Time};

/// All time, cut into periods wherever a booking starts or ends.
#[derive(Clone)]
pub(super) struct Bookings(Vec<Period>);

/// It lasts until the next one starts.
#[derive(Clone)]
struct Period {
    start: Time,
    booked: NodeSet,
}

impl Bookings {
    pub fn none(site: &Site) -> Self {
        let mut periods = Vec::with_capacity(16);
        periods.push(Period { start: Time::MIN, booked: NodeSet::none(site) });
        Self(periods)
    }

    pub fn add(&mut self, nodes: &NodeSet, start: Time, end: Time) {
        let (first, after) = (self.cut_at(start), self.cut_at(end.max(start)));
        self.0[first..after].iter_mut().for_each(|period| period.booked.insert_all(nodes));
    }

    /// A copy in which the reservations are booked too.
    pub fn with(&self, reservations: &[&Reservation]) -> Self {
        let mut all = self.clone();
        reservations.iter().for_each(|other| all.add(&other.nodes, other.start, other.end));
        all
    }

    /// Those of `nodes` that are not booked from `start` for `length`.
    pub fn free(&self, mut nodes: NodeSet, start: Time, length: Seconds) -> NodeSet {
        let periods = self.0[self.period_of(start)..].iter();
        periods
            .take_while(|period| period.start < start + length)
            .for_each(|period| nodes.remove_all(&period.booked));
        nodes
    }

    /// The first of `times` from which at least `least` of `nodes` are free for `length`, and all that are.
    pub fn first_room(
        &self,
        nodes: &NodeSet,
        least: u32,
        times: RangeInclusive<Time>,
        length: Seconds,
    ) -> Option<(Time, NodeSet)> {
        let (mut start, mut first) = (*times.start(), self.period_of(*times.start()));
        let mut last = first;
        'search: while start <= *times.end() {
            while self.0.get(last + 1).is_some_and(|next| next.start < start + length) {
                last += 1;
            }
            // Going backwards, the period that leaves too few rules out every start up to its end.
            let mut free = nodes.clone();
            for at in (first..=last).rev() {
                free.remove_all(&self.0[at].booked);
                if free.count() < least {
                    (first, last) = (at + 1, last.max(at + 1));
                    start = self.0.get(first)?.start;
                    continue 'search;
                }
            }
            return Some((start, free));
        }
        None
    }

    /// The time by which each of `nodes` has met a booking, from `start` on.
    pub fn all_met(&self, mut nodes: NodeSet, start: Time) -> Option<Time> {
        let is_last = |period: &&Period| {
            nodes.remove_all(&period.booked);
            nodes.is_empty()
        };
        self.0[self.period_of(start)..].iter().find(is_last).map(|period| period.start.max(start))
    }

    /// Each period's nodes and its end, the earliest first.
    pub fn ends(&self) -> impl Iterator<Item = (&NodeSet, Time)> {
        self.0.windows(2).map(|pair| (&pair[0].booked, pair[1].start))
    }

    fn period_of(&self, time: Time) -> usize {
        self.0.partition_point(|period| period.start <= time) - 1
    }

    /// The place of the period that then starts at `time`.
    fn cut_at(&mut self, time: Time) -> usize {
        let at = self.period_of(time);
        if self.0[at].start == time {
            return at;
        }
        self.0.insert(at + 1, Period { start: time, booked: self.0[at].booked.clone() });
        at + 1
    }
}

#[test]
fn room_must_last_on_the_same_nodes() {
    let site = Site::from_conf("NodeName=n[1-200]\nPartitionName=all Nodes=ALL\n");
    let set = |nodes: &[usize]| NodeSet::of(&site, nodes.iter().copied().map(crate::site::NodeId));
    let (mut bookings, all) = (Bookings::none(&site), set(&[0, 1, 170]));
    bookings.add(&all, 0, 100);
    bookings.add(&set(&[0, 170]), 150, 400);
    bookings.add(&set(&[1]), 120, 300);
    assert_eq!(bookings.free(all.clone(), 100, 50), set(&[0, 170]));
    assert_eq!(bookings.first_room(&all, 2, 0..=999, 50), Some((100, set(&[0, 170]))));
    assert_eq!(bookings.first_room(&all, 1, 0..=999, 51), Some((300, set(&[1]))));
    assert_eq!(bookings.first_room(&all, 3, 0..=999, 50), Some((400, all.clone())));
    assert_eq!(bookings.first_room(&all, 1, 0..=299, 51), None);
    assert_eq!(
        [all.clone(), set(&[]), set(&[5])].map(|nodes| bookings.all_met(nodes, 110)),
        [Some(150), Some(110), None]
    );
    assert_eq!(bookings.all_met(set(&[]), -5), Some(-5));
    assert_eq!(bookings.first_room(&all, 4, 0..=999, 1), None);
}
