//! What a job on rented nodes costs beyond its run time.

use crate::sched::{Allocation, Job};
use crate::site::{Site, Subject};
use crate::units::{HOUR, Seconds, Time};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rental {
    /// 0 when its nodes are on already.
    pub boot_time: Seconds,
    pub boot_cost: f64,
    /// Of the nodes that it starts, from its end until they stop.
    pub idle_cost: f64,
    /// How many tasks of an array share an instance, and so its price.
    pub tasks_together: u32,
}

impl Rental {
    /// `None` unless the job's nodes are rented.
    pub(super) fn of(site: &Site, job: &Job, allocation: &Allocation, now: Time) -> Option<Self> {
        let boot_time = job.configuring.map_or(0, |configuring| configuring.until - now);
        let (share, node) = (&allocation.shares[0], site.node(allocation.shares[0].node));
        let room = [
            node.cpus.checked_div(share.cpus),
            (node.gpus.len() as u32).checked_div(share.gpus.count_ones()),
            node.memory
                .checked_div(share.memory)
                .filter(|_| site.config.memory_is_consumable)
                .map(|room| room as u32),
            job.array.as_ref().and_then(|array| array.throttle),
        ];
        allocation.is_rented(site).then(|| Self {
            boot_time,
            boot_cost: allocation.rate * boot_time as f64 / HOUR as f64,
            idle_cost: job.rent.map_or(0.0, |rent| rent.idle_cost),
            tasks_together: room.into_iter().flatten().min().unwrap_or(1).max(1),
        })
    }

    pub fn overhead(self) -> f64 {
        self.boot_cost + self.idle_cost
    }
}

/// What the site assumes of the instances that it has, in sentences.
pub fn instance_assumptions(site: &Site) -> impl Iterator<Item = &str> {
    let has_type =
        |name: &String| site.node_ids().any(|id| site.instance_of(id).is_some_and(|it| it.kind == *name));
    site.about
        .assumptions
        .iter()
        .filter(move |each| {
            each.subject == Subject::Instances && (each.names.is_empty() || each.names.iter().any(has_type))
        })
        .map(|each| each.why.as_str())
}
