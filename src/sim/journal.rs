//! The record of what has happened, for those who tell or chart it.

use std::rc::Rc;

use super::retention::{EVENTS, KEPT_FOR, RUNS};
use crate::sched::{Controller, Event, Origin};
use crate::site::AssociationId;
use crate::units::{DAY, MINUTE, Seconds, Time};

const SAMPLE_INTERVAL: Seconds = 10 * MINUTE;

#[derive(Clone)]
pub struct Journal {
    events: rpds::Vector<Event>,
    count: u64,
    /// Whether any was a simulated user's.
    has_others: bool,
    samples: rpds::Vector<Sample>,
    next_sample: Time,
}

#[derive(Clone, Debug)]
pub struct Sample {
    pub time: Time,
    /// Allocated, over the whole cluster.
    pub cpus: u32,
    pub gpus: u32,
    /// Each array task counts.
    pub waiting_jobs: u32,
    fair_shares: Rc<[f32]>,
}

impl Journal {
    pub(super) fn new(start: Time) -> Self {
        // One of them must fall on each midnight, when old entries are dropped.
        let next_sample = start + (-start).rem_euclid(SAMPLE_INTERVAL);
        Self {
            events: rpds::Vector::new(),
            count: 0,
            has_others: false,
            samples: rpds::Vector::new(),
            next_sample,
        }
    }

    /// Oldest first.
    pub fn events(&self) -> impl DoubleEndedIterator<Item = &Event> + ExactSizeIterator {
        self.events.iter()
    }

    /// How many events there have ever been, dropped ones included.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// Oldest first, at even intervals.
    pub fn samples(&self) -> impl DoubleEndedIterator<Item = &Sample> + ExactSizeIterator {
        self.samples.iter()
    }

    pub(super) fn record(&mut self, event: &Event) {
        self.events.push_back_mut(event.clone());
        self.count += 1;
        self.has_others |= event.job.origin == Origin::Background;
    }

    /// Takes each sample that falls before `time`. Nothing is due in between, so the controller's
    /// clock may be moved to each.
    pub(super) fn sample_until(&mut self, time: Time, controller: &mut Controller) {
        // A long leap takes only the samples that would be kept, and the midnight that drops the others.
        self.next_sample += (time.saturating_sub(self.next_sample + KEPT_FOR + DAY) / DAY).max(0) * DAY;
        while self.next_sample < time {
            controller.advance_to(self.next_sample);
            self.samples.push_back_mut(Sample::of(controller));
            if self.next_sample % DAY == 0 {
                self.drop_older_than(self.next_sample - KEPT_FOR, controller);
            }
            self.next_sample += SAMPLE_INTERVAL;
        }
    }

    fn drop_older_than(&mut self, oldest: Time, controller: &mut Controller) {
        if self.samples.first().is_some_and(|sample| sample.time < oldest) {
            self.samples = self.samples.iter().filter(|sample| sample.time >= oldest).cloned().collect();
        }
        // Until then all is kept, and looking through it every day would add up.
        if self.has_others || self.events.len() > EVENTS.own {
            EVENTS.prune_events(&mut self.events, oldest);
        }
        if self.has_others || controller.history().len() > RUNS.own {
            RUNS.prune_history(controller, oldest);
        }
    }
}

impl Sample {
    pub fn of(controller: &Controller) -> Self {
        let site = controller.site();
        let nodes = || site.node_ids().map(|node| controller.node_use(node));
        let associations = (0..site.accounts.associations.len()).map(AssociationId);
        Self {
            time: controller.now(),
            cpus: nodes().map(|used| used.cpus).sum(),
            gpus: nodes().map(|used| used.gpus.count_ones()).sum(),
            waiting_jobs: controller.waiting_count(),
            fair_shares: associations.map(|id| controller.standing(id).factor as f32).collect(),
        }
    }

    /// `None` before the association existed.
    pub fn fair_share(&self, association: AssociationId) -> Option<f64> {
        self.fair_shares.get(association.0).map(|&factor| factor.into())
    }
}
