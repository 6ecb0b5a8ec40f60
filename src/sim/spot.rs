//! The provider takes spot instances back, at random.

use std::collections::BTreeMap;

use super::Chance;
use crate::sched::{Controller, Event, EventKind};
use crate::site::NodeId;
use crate::units::{HOUR, Time};

/// Only instances with jobs are at risk here, so that an idle cluster comes to rest.
#[derive(Clone)]
pub(super) struct Interruptions {
    seed: u64,
    due: BTreeMap<NodeId, Time>,
}

impl Interruptions {
    pub fn new(seed: u64) -> Self {
        Self { seed, due: BTreeMap::new() }
    }

    pub fn next_time(&self) -> Option<Time> {
        self.due.values().copied().min()
    }

    pub fn strike(&mut self, controller: &mut Controller) {
        let Some((&node, _)) = self.due.iter().min_by_key(|&(_, &time)| time) else { return };
        self.due.remove(&node);
        controller.power_down(node);
    }

    pub fn follow(&mut self, event: &Event, controller: &Controller) {
        let site = controller.site();
        if site.about.cloud.instances.is_empty()
            || !matches!(event.kind, EventKind::Started { .. } | EventKind::Ended)
        {
            return;
        }
        let nodes = event.job.allocation.iter().flat_map(|held| held.nodes());
        for node in nodes.filter(|&node| site.instance_of(node).is_some_and(|instance| instance.spot)) {
            if controller.node(node).jobs.is_empty() {
                self.due.remove(&node);
            } else {
                self.due.entry(node).or_insert_with(|| draw(self.seed, node, controller));
            }
        }
    }

    /// An instance's risk does not grow with its age, so a fresh draw is all that a future needs.
    pub fn redraw(&mut self, seed: u64, controller: &Controller) {
        self.seed = seed;
        self.due.iter_mut().for_each(|(&node, time)| *time = draw(seed, node, controller));
    }
}

fn draw(seed: u64, node: NodeId, controller: &Controller) -> Time {
    let (now, mean) = (controller.now(), controller.site().about.cloud.spot_lifetime_hours * HOUR as f64);
    now + 1 + Chance::new(seed, "spot", &[node.0 as u64, now as u64]).exponential(mean) as Time
}
