//! What many nodes can give one job, worked out without visiting each.

use super::occupancy::Occupancy;
use super::offer::{Demand, Offer};
use super::{NodeSet, NodeUse};

/// Neighbours that make the same offer, as idle nodes of one kind do.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    pub first: Offer,
    pub nodes: u32,
}

/// What some nodes offer between them.
#[derive(Clone, Copy, Default)]
pub(super) struct Supply {
    pub nodes: u32,
    pub cpus: u32,
    pub tasks: u32,
    pub gpus: u32,
}

impl Stretch {
    pub fn supply(&self) -> Supply {
        Supply::default().and(self)
    }
}

impl Supply {
    pub fn of(offers: &[Stretch]) -> Self {
        offers.iter().fold(Self::default(), Self::and)
    }

    fn and(self, &Stretch { first, nodes }: &Stretch) -> Self {
        let add = |sum: u32, each: u32| {
            (u64::from(sum) + u64::from(each) * u64::from(nodes)).min(u32::MAX.into()) as u32
        };
        Self {
            nodes: self.nodes + nodes,
            cpus: add(self.cpus, first.cpus),
            tasks: add(self.tasks, first.tasks),
            gpus: add(self.gpus, first.gpus),
        }
    }
}

impl Demand<'_> {
    /// Whether enough is free on `usable` in all. It is quicker than choosing nodes, which may still fail.
    pub fn might_fit(&self, usable: &NodeSet, in_use: &Occupancy) -> bool {
        let (counts, mut supply) = (&self.shape.counts, Supply::default());
        self.open_nodes(usable, in_use).is_some_and(|open| {
            self.visit_offers(&open, in_use, |offer| {
                supply = supply.and(&offer);
                supply.nodes >= counts.min_nodes
                    && supply.tasks >= counts.tasks.unwrap_or(0)
                    && supply.gpus >= self.shape.gpu_total()
            })
        })
    }

    /// Those of `usable` that are not full, unless they are too few. Most tries on a busy cluster end here.
    pub fn open_nodes(&self, usable: &NodeSet, in_use: &Occupancy) -> Option<NodeSet> {
        let closed = match () {
            _ if self.whole_nodes => &in_use.busy,
            _ if self.least_gpus() > 0 => &in_use.full_for_gpus,
            _ => &in_use.full,
        };
        (usable.count_without(closed) >= self.layout.fewest_nodes(self.shape))
            .then(|| usable.clone().without(closed))
    }

    /// Goes through the offers in the site's order, and tells whether `is_enough` stopped it.
    pub fn visit_offers(
        &self,
        nodes: &NodeSet,
        in_use: &Occupancy,
        mut is_enough: impl FnMut(Stretch) -> bool,
    ) -> bool {
        // A job that needs particular nodes takes them one by one.
        let is_particular = !self.shape.required_nodes.is_empty() || !self.shape.quotas.is_empty();
        let (idle, least_cpus, mut place) = (nodes.clone().without(&in_use.busy), self.least_cpus(), 0);
        // What idle nodes of the last kind offered, and where that kind ends.
        let (mut idle_offer, mut kind_end) = (None, 0);
        while let Some(node) = nodes.first_from(place) {
            place = node.0 + 1;
            let offer = if idle.contains(node) && !is_particular {
                if node.0 >= kind_end {
                    idle_offer = self.offer(node, NodeUse::default()).ok();
                    kind_end = self.layout.kind_end(node);
                }
                let same_power = self.asleep.map_or(usize::MAX, |asleep| asleep.run_end(node));
                place = kind_end.min(same_power).min(idle.run_end(node));
                idle_offer
            } else {
                let used = in_use.of(node);
                let has_cpus = self.site.node(node).cpus.saturating_sub(used.cpus) >= least_cpus;
                has_cpus.then(|| self.offer(node, used).ok()).flatten()
            };
            if let Some(offer) = offer
                && is_enough(Stretch { first: Offer { node, ..offer }, nodes: (place - node.0) as u32 })
            {
                return true;
            }
        }
        false
    }
}
