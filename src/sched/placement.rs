//! Choosing nodes for a job.
//!
//! Slurm's choice is neither first fit nor least loaded. It looks at runs of usable nodes that
//! stand next to each other in `slurm.conf`, and takes from the smallest run that is enough.

use std::borrow::Cow;
use std::cmp::{Ordering, Reverse};

use super::offer::{Demand, Offer};
use super::{NodeSet, NodeUse};
use crate::site::NodeId;

impl Demand<'_> {
    /// The nodes that the job would get from `usable`, in the order chosen.
    pub fn choose_nodes(&self, usable: &NodeSet, in_use: &[NodeUse]) -> Option<Vec<Offer>> {
        // Most tries on a busy cluster fail, and counting CPUs shows that far sooner than offers do.
        let free_cpus = |node: NodeId| self.site.node(node).cpus.saturating_sub(in_use[node.0].cpus);
        let (least, mut roomy, mut total) = (self.least_cpus(), 0, 0_u32);
        for cpus in usable.iter().map(free_cpus).filter(|&cpus| cpus >= least) {
            (roomy, total) = (roomy + 1, total.saturating_add(cpus));
        }
        if roomy < self.shape.counts.min_nodes || total < self.shape.counts.min_cpus {
            return None;
        }
        self.shape.pools.iter().find_map(|pool| {
            let nodes = usable.iter().filter(|&node| pool.contains(node) && free_cpus(node) >= least);
            self.choose_among(nodes.filter_map(|node| self.offer(node, in_use[node.0]).ok()).collect())
        })
    }

    /// The nodes that the job would get from `usable` if nothing else were running.
    pub fn choose_idle_nodes(&self, usable: &NodeSet) -> Option<Vec<Offer>> {
        self.choose_nodes(usable, &vec![NodeUse::default(); self.site.nodes.len()])
    }

    /// How many nodes [`Self::choose_idle_nodes`] gives. When the job fixes that number, a few nodes
    /// usually show that it fits, which saves looking at the rest of a large cluster.
    pub fn count_idle_nodes(&self, usable: &NodeSet) -> Option<u32> {
        let counts = &self.shape.counts;
        let few = || NodeSet::of(self.site, usable.iter().take(counts.min_nodes as usize));
        let quick = (counts.max_nodes == Some(counts.min_nodes)).then(|| self.choose_idle_nodes(&few()));
        Some(quick.flatten().or_else(|| self.choose_idle_nodes(usable))?.len() as u32)
    }

    fn choose_among(&self, mut offers: Vec<Offer>) -> Option<Vec<Offer>> {
        let size = |offer: &Offer| offer.cpus + offer.gpus;
        let is_optional = |offer: &Offer| !self.shape.required_nodes.contains(&offer.node);
        loop {
            if !Choice::new(self).could_be_met_by(&offers) {
                return None;
            }
            if let Some(chosen) = Choice::new(self).make(&offers) {
                return Some(chosen);
            }
            // Small nodes used up the node count, so try again without the smallest.
            let smallest = offers.iter().filter(|offer| is_optional(offer)).map(size).min()?;
            offers.retain(|offer| size(offer) > smallest || !is_optional(offer));
        }
    }
}

/// A choice in the making, and what it still lacks.
struct Choice<'a> {
    demand: &'a Demand<'a>,
    chosen: Vec<Offer>,
    least_nodes: usize,
    wanted_nodes: usize,
    most_nodes: usize,
    tasks_lacking: u32,
    gpus_lacking: u32,
}

/// Usable nodes that stand together, in the order in which they would be taken.
struct Run<'a> {
    offers: Cow<'a, [Offer]>,
    adjoins_chosen: bool,
}

impl<'a> Choice<'a> {
    fn new(demand: &'a Demand<'a>) -> Self {
        let (counts, request) = (&demand.shape.counts, demand.request);
        let partition = demand.site.partition(demand.partition);
        let gpus = demand.shape.gpu_total();
        // Every node holds one of the job's GPUs, or failing that one of its tasks.
        let divided = Some(demand.shape.gpus.per_job).filter(|&gpus| gpus > 0).or(counts.tasks);
        let limits = [counts.max_nodes, partition.max_nodes, divided];
        let most = limits.into_iter().flatten().min().unwrap_or(u32::MAX);
        let wanted = match counts.max_nodes {
            _ if request.spread => counts.max_nodes.or(counts.tasks).map_or(counts.min_nodes, |_| most),
            Some(_) if !request.use_min_nodes && gpus == 0 => most,
            _ => counts.min_nodes,
        };
        Self {
            demand,
            chosen: Vec::new(),
            least_nodes: counts.min_nodes as usize,
            wanted_nodes: wanted as usize,
            most_nodes: most as usize,
            tasks_lacking: counts.tasks.unwrap_or(0),
            gpus_lacking: gpus,
        }
    }

    fn make(mut self, offers: &[Offer]) -> Option<Vec<Offer>> {
        let shape = self.demand.shape;
        for node in &shape.required_nodes {
            self.take(*offers.iter().find(|offer| offer.node == *node)?);
        }
        for (nodes, count) in &shape.quotas {
            let have = self.chosen.iter().filter(|offer| nodes.contains(offer.node)).count();
            for _ in have..*count as usize {
                self.take(*offers.iter().find(|offer| nodes.contains(offer.node) && !self.has(offer))?);
            }
        }
        let site = self.demand.site;
        if site.config.least_loaded_first || site.partition(self.demand.partition).least_loaded_first {
            let mut offers = offers.to_vec();
            offers.sort_by_key(|offer| Reverse(offer.cpus * 1024 / site.node(offer.node).cpus));
            self.take_in_order(&offers);
        } else if self.demand.request.spread {
            self.take_in_order(offers);
        } else {
            self.take_from_runs(offers);
        }
        let is_enough = self.tasks_lacking == 0 && self.gpus_lacking == 0;
        (is_enough && (self.least_nodes..=self.most_nodes).contains(&self.chosen.len()))
            .then_some(self.chosen)
    }

    fn take_from_runs(&mut self, offers: &[Offer]) {
        let adjoin = |a: &Offer, b: &Offer| b.node.0 == a.node.0 + 1 && self.rank(a) == self.rank(b);
        let mut runs: Vec<Run> = offers.chunk_by(adjoin).map(|run| self.run_of(run)).collect();
        let must_suffice = self.demand.request.contiguous;
        runs.retain(|run| !run.offers.is_empty() && (!must_suffice || self.could_be_met_by(&run.offers)));
        while self.wants_more() {
            let better =
                |best: usize, next: usize| if self.prefers(&runs[next], &runs[best]) { next } else { best };
            let Some(best) = (0..runs.len()).reduce(better) else { return };
            let run = runs.remove(best);
            let is_last = self.chosen.len() + 1 >= self.wanted_nodes && !run.adjoins_chosen;
            let singles = run.offers.iter().filter(|offer| is_last && self.could_be_met_by(&[**offer]));
            match singles.min_by_key(|offer| offer.cpus) {
                Some(&offer) => self.take(offer),
                None => self.take_in_order(&run.offers),
            }
        }
    }

    /// A run that holds a node already chosen is used upwards from it, and then downwards.
    fn run_of<'run>(&self, offers: &'run [Offer]) -> Run<'run> {
        let Some(at) = offers.iter().position(|offer| self.has(offer)) else {
            return Run { offers: offers.into(), adjoins_chosen: false };
        };
        let outwards = offers[at..].iter().chain(offers[..at].iter().rev());
        Run { offers: outwards.filter(|offer| !self.has(offer)).copied().collect(), adjoins_chosen: true }
    }

    /// Whether a run displaces the best of those before it. This is no ordering: one that is too
    /// small in nodes still displaces one that is enough, if it has more CPUs.
    fn prefers(&self, run: &Run, best: &Run) -> bool {
        let cpus = |run: &Run| run.offers.iter().map(|offer| offer.cpus).sum::<u32>();
        match self.rank(&run.offers[0]).cmp(&self.rank(&best.offers[0])) {
            _ if run.adjoins_chosen && !best.adjoins_chosen => true,
            Ordering::Less => true,
            Ordering::Greater => false,
            Ordering::Equal if self.could_be_met_by(&run.offers) => {
                !self.could_be_met_by(&best.offers) || cpus(run) < cpus(best)
            }
            Ordering::Equal => cpus(run) > cpus(best),
        }
    }

    /// Among nodes of one weight, those that are on and then those that can give more of the job's GPUs go first.
    fn rank(&self, offer: &Offer) -> (u32, bool, Reverse<u32>) {
        let total = self.demand.shape.gpu_total();
        let usable =
            if self.demand.whole_nodes && total > 0 { offer.free_gpus } else { offer.free_gpus.min(total) };
        let is_asleep = self.demand.asleep.is_some_and(|asleep| asleep.contains(offer.node));
        (self.demand.site.node(offer.node).weight, is_asleep, Reverse(usable))
    }

    fn take_in_order(&mut self, offers: &[Offer]) {
        // No node is offered twice, so only those that were chosen before can come up again.
        let before = self.chosen.len();
        for &offer in offers {
            if !self.wants_more() {
                break;
            }
            if self.chosen[..before].iter().all(|chosen| chosen.node != offer.node) {
                self.take(offer);
            }
        }
    }

    fn has(&self, offer: &Offer) -> bool {
        self.chosen.iter().any(|chosen| chosen.node == offer.node)
    }

    fn take(&mut self, offer: Offer) {
        self.tasks_lacking = self.tasks_lacking.saturating_sub(offer.tasks);
        self.gpus_lacking = self.gpus_lacking.saturating_sub(offer.gpus);
        self.chosen.push(offer);
    }

    fn wants_more(&self) -> bool {
        let lacks = self.chosen.len() < self.wanted_nodes || self.tasks_lacking > 0 || self.gpus_lacking > 0;
        lacks && self.chosen.len() < self.most_nodes
    }

    fn could_be_met_by(&self, offers: &[Offer]) -> bool {
        let total = |amount: fn(&Offer) -> u32| offers.iter().map(amount).fold(0, u32::saturating_add);
        self.chosen.len() + offers.len() >= self.least_nodes
            && total(|offer| offer.tasks) >= self.tasks_lacking
            && total(|offer| offer.gpus) >= self.gpus_lacking
    }
}
