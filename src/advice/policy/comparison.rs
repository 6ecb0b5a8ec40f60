//! The same load on the cluster with and without some changes.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Proposal;
use super::tally::{Service, Tally};
use crate::sim::Simulation;
use crate::units::{DAY, Seconds};
use crate::world::{Change, STEP_EFFORT, World};

/// How far each future is followed.
pub const SPAN: Seconds = 2 * DAY;
/// A small change reshuffles a whole queue, so one future alone would show mostly chance.
pub const FUTURES: u32 = 4;

/// Each future has the same arrivals and run times on both sides.
pub struct Comparing {
    /// Before, then after.
    presents: [Simulation; 2],
    tallies: [Tally; 2],
    /// Counts both sides of each future.
    runs_done: u32,
    running: Option<Simulation>,
    so_far: Option<Comparison>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// Every total is over all of them.
    pub futures: u32,
    pub all: Pair,
    pub partitions: Vec<Pair>,
    /// Those whose mean wait falls most come first, and those for whom it rises most last.
    pub accounts: Vec<Pair>,
    pub users: Vec<Pair>,
    cpus: u64,
    gpus: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pair {
    pub name: String,
    pub before: Service,
    pub after: Service,
}

impl Comparing {
    pub fn new(present: &World, changes: &[Change]) -> Self {
        let after = Proposal::new(present, changes).world;
        let presents = [present.simulation().clone(), after.simulation().clone()];
        Self { presents, tallies: Default::default(), runs_done: 0, running: None, so_far: None }
    }

    /// Works for about this much [`World::effort`]. True when all futures are done.
    pub fn poll(&mut self, budget: u64) -> bool {
        for _ in 0..budget.div_ceil(STEP_EFFORT) {
            if self.runs_done == 2 * FUTURES {
                break;
            }
            self.step();
        }
        self.runs_done == 2 * FUTURES
    }

    /// Over the futures that are done.
    pub fn result(&self) -> Option<&Comparison> {
        self.so_far.as_ref()
    }

    fn step(&mut self) {
        let (seed, side) = (self.runs_done / 2, (self.runs_done % 2) as usize);
        let present = &self.presents[side];
        let end = present.now() + SPAN;
        let future = self.running.get_or_insert_with(|| present.imagine_future(seed.into(), &|_| None));
        if future.next_time().is_some_and(|next| next <= end) {
            future.step();
            return;
        }
        future.advance_clock(end);
        self.tallies[side].add(future.controller(), present.now());
        self.tallies[side].all.refused += future.refused - present.refused;
        (self.running, self.runs_done) = (None, self.runs_done + 1);
        if side == 1 {
            self.so_far = Some(self.compare());
        }
    }

    fn compare(&self) -> Comparison {
        let [before, after] = &self.tallies;
        let by_gain = |mut pairs: Vec<Pair>| {
            pairs.retain(|pair| pair.wait_change().is_some());
            pairs.sort_by_key(Pair::wait_change);
            pairs
        };
        // A node in no partition can never be used, so it is no part of the capacity.
        let site = self.presents[0].site();
        let usable: BTreeSet<_> = site.partitions.iter().flat_map(|partition| &partition.nodes).collect();
        let nodes = || usable.iter().map(|&&node| site.node(node));
        Comparison {
            futures: self.runs_done / 2,
            all: Pair { name: String::new(), before: before.all, after: after.all },
            partitions: pairs(&before.partitions, &after.partitions),
            accounts: by_gain(pairs(&before.accounts, &after.accounts)),
            users: by_gain(pairs(&before.users, &after.users)),
            cpus: nodes().map(|node| u64::from(node.cpus)).sum(),
            gpus: nodes().map(|node| node.gpus.len() as u64).sum(),
        }
    }
}

impl Comparison {
    /// The part of all CPU time that was allocated.
    pub fn cpu_use(&self, service: &Service) -> Option<f64> {
        self.share(service.cpu_seconds, self.cpus)
    }

    /// `None` on a cluster without GPUs.
    pub fn gpu_use(&self, service: &Service) -> Option<f64> {
        self.share(service.gpu_seconds, self.gpus)
    }

    fn share(&self, seconds: i64, capacity: u64) -> Option<f64> {
        (capacity > 0).then(|| seconds as f64 / (capacity as f64 * SPAN as f64 * f64::from(self.futures)))
    }
}

impl Pair {
    /// Negative for a gain. `None` unless both sides had jobs.
    pub fn wait_change(&self) -> Option<Seconds> {
        Some(self.after.mean_wait()? - self.before.mean_wait()?)
    }
}

fn pairs(before: &BTreeMap<String, Service>, after: &BTreeMap<String, Service>) -> Vec<Pair> {
    let names: BTreeSet<&String> = before.keys().chain(after.keys()).collect();
    let side = |table: &BTreeMap<String, Service>, name: &str| table.get(name).copied().unwrap_or_default();
    let pair =
        |name: &String| Pair { name: name.clone(), before: side(before, name), after: side(after, name) };
    names.into_iter().map(pair).collect()
}
