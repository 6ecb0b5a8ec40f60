//! What rented nodes cost: a whole instance is paid for from its boot until it stops, whatever runs on it.

use std::collections::BTreeSet;

use super::power::Machine;
use super::{Allocation, Bill, BillItem, Controller, JobId};
use crate::site::{NodeId, Site};
use crate::units::{HOUR, Time, Tres};

/// One run's part of the bill. The jobs on a node split its price by the CPUs that they hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rent {
    /// Of the nodes that it started, from when it leaves them until they stop. It is added at the end.
    pub idle_cost: f64,
    paid: f64,
    rate: f64,
    since: Time,
}

/// What all the site's instances have cost, by what they were doing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spending {
    pub booting: f64,
    pub busy: f64,
    pub idle: f64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Activity {
    Off,
    Booting,
    Busy,
    Idle,
}

impl Rent {
    pub(super) fn new(idle_cost: f64, now: Time) -> Self {
        Self { idle_cost, paid: 0.0, rate: 0.0, since: now }
    }

    pub(super) fn until(self, now: Time) -> f64 {
        self.paid + self.rate * (now - self.since).max(0) as f64 / HOUR as f64
    }

    pub(super) fn settled(self, now: Time) -> Self {
        Self { paid: self.until(now) + self.idle_cost, rate: 0.0, since: now, ..self }
    }
}

impl Spending {
    pub fn total(self) -> f64 {
        self.booting + self.busy + self.idle
    }

    pub(super) fn add(&mut self, site: &Site, node: NodeId, machine: &Machine, now: Time) {
        let cost = price(site, node) * (now - machine.since) as f64 / HOUR as f64;
        match machine.activity {
            Activity::Off => {}
            Activity::Booting => self.booting += cost,
            Activity::Busy => self.busy += cost,
            Activity::Idle => self.idle += cost,
        }
    }
}

impl Allocation {
    pub fn is_rented(&self, site: &Site) -> bool {
        self.nodes().any(|node| site.instance_of(node).is_some())
    }

    /// An hour of it: the price of its whole instances, or else what the billing weights make of it.
    pub fn bill(&self, site: &Site) -> Bill {
        if !self.is_rented(site) {
            return self.resources.bill(site, self.partition);
        }
        let prices: Vec<f64> = self.nodes().map(|node| price(site, node)).collect();
        let item = |alike: &[f64]| BillItem {
            resource: Tres::Node,
            amount: alike.len() as u64,
            weight: alike[0],
            rate: alike[0] * alike.len() as f64,
        };
        let items: Vec<BillItem> = prices.chunk_by(|a, b| a == b).map(item).collect();
        Bill { rate: items.iter().map(|item| item.rate).sum(), items }
    }
}

impl Controller {
    /// Since the simulation began.
    pub fn spending(&self) -> Spending {
        let mut spent = self.fleet.spent;
        for (node, machine) in self.site.node_ids().zip(&self.fleet.machines) {
            spent.add(&self.site, node, machine, self.now);
        }
        spent
    }

    /// Splits the price of these nodes anew among the jobs that are on them now.
    pub(super) fn share_rent(&mut self, changed: &Allocation) {
        let jobs: BTreeSet<JobId> =
            changed.nodes().flat_map(|node| self.nodes[node.0].jobs.clone()).collect();
        for id in jobs {
            let shares = self.active[id].allocation.iter().flat_map(|held| &held.shares);
            let parts = shares.map(|share| {
                price(&self.site, share.node) * f64::from(share.cpus)
                    / f64::from(self.in_use.of(share.node).cpus)
            });
            let (rate, now) = (parts.sum::<f64>(), self.now);
            self.edit(id, |job| {
                job.rent = job.rent.map(|rent| Rent { paid: rent.until(now), rate, since: now, ..rent })
            });
        }
    }
}

fn price(site: &Site, node: NodeId) -> f64 {
    site.instance_of(node).map_or(0.0, |instance| instance.price)
}
