//! Choosing nodes for a job.
//!
//! Slurm's choice is neither first fit nor least loaded. It looks at runs of usable nodes that
//! stand next to each other in `slurm.conf`, and takes from the smallest run that is enough.

use std::cmp::Reverse;

use super::offer::{Demand, Offer};
use super::{NodeSet, NodeUse};

impl Demand<'_> {
    /// The nodes that the job would get from `usable`, in the order chosen.
    pub fn choose_nodes(&self, usable: &NodeSet, in_use: &[NodeUse]) -> Option<Vec<Offer>> {
        self.shape.pools.iter().find_map(|pool| {
            let nodes = usable.iter().filter(|&node| pool.contains(node));
            self.choose_among(nodes.filter_map(|node| self.offer(node, in_use[node.0]).ok()).collect())
        })
    }

    /// The nodes that the job would get from `usable` if nothing else were running.
    pub fn choose_idle_nodes(&self, usable: &NodeSet) -> Option<Vec<Offer>> {
        self.choose_nodes(usable, &vec![NodeUse::default(); self.site.nodes.len()])
    }

    fn choose_among(&self, mut offers: Vec<Offer>) -> Option<Vec<Offer>> {
        let size = |offer: &Offer| offer.cpus + offer.gpus;
        let is_optional = |offer: &Offer| !self.shape.required_nodes.contains(&offer.node);
        loop {
            if !Choice::new(self).could_be_met_by(&offers) {
                return None;
            }
            if let Some(chosen) = Choice::new(self).make(offers.clone()) {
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

impl<'a> Choice<'a> {
    fn new(demand: &'a Demand<'a>) -> Self {
        let (counts, request) = (&demand.shape.counts, demand.request);
        let partition = demand.site.partition(demand.partition);
        let gpus = demand.shape.gpu_total();
        // Every node runs a task, and holds one of the job's GPUs if it has any.
        let limits =
            [counts.max_nodes, partition.max_nodes, counts.tasks, Some(gpus).filter(|&gpus| gpus > 0)];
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

    fn make(mut self, mut offers: Vec<Offer>) -> Option<Vec<Offer>> {
        let shape = self.demand.shape;
        for node in &shape.required_nodes {
            let at = offers.iter().position(|offer| offer.node == *node)?;
            self.take(offers.remove(at));
        }
        for (nodes, count) in &shape.quotas {
            let have = self.chosen.iter().filter(|offer| nodes.contains(offer.node)).count();
            for _ in have..*count as usize {
                let at = offers.iter().position(|offer| nodes.contains(offer.node))?;
                self.take(offers.remove(at));
            }
        }
        let site = self.demand.site;
        if site.config.least_loaded_first || site.partition(self.demand.partition).least_loaded_first {
            offers.sort_by_key(|offer| Reverse(offer.cpus * 1024 / site.node(offer.node).cpus));
            self.take_in_order(&offers);
        } else if self.demand.request.spread {
            self.take_in_order(&offers);
        } else {
            self.take_from_runs(&offers);
        }
        let is_enough = self.tasks_lacking == 0 && self.gpus_lacking == 0;
        (is_enough && (self.least_nodes..=self.most_nodes).contains(&self.chosen.len()))
            .then_some(self.chosen)
    }

    fn take_from_runs(&mut self, offers: &[Offer]) {
        let adjoin = |a: &Offer, b: &Offer| b.node.0 == a.node.0 + 1 && self.rank(a) == self.rank(b);
        let mut runs: Vec<&[Offer]> = offers.chunk_by(adjoin).collect();
        if self.demand.request.contiguous {
            runs.retain(|run| self.could_be_met_by(run));
        }
        while self.wants_more() {
            let Some(best) = (0..runs.len()).min_by_key(|&at| self.order_of_preference(runs[at])) else {
                return;
            };
            let run = runs.remove(best);
            let single = run.iter().filter(|offer| self.is_met_by(&[**offer])).min_by_key(|offer| offer.cpus);
            match single {
                Some(&offer) => self.take(offer),
                None => self.take_in_order(run),
            }
        }
    }

    /// The lightest nodes; then the smallest run that is enough; failing that, the largest.
    fn order_of_preference(&self, run: &[Offer]) -> impl Ord + use<> {
        let cpus: i64 = run.iter().map(|offer| i64::from(offer.cpus)).sum();
        let is_enough = self.is_met_by(run);
        (self.rank(&run[0]), !is_enough, if is_enough { cpus } else { -cpus })
    }

    /// Among nodes of one weight, those that can give more of the job's GPUs go first.
    fn rank(&self, offer: &Offer) -> (u32, Reverse<u32>) {
        (self.demand.site.node(offer.node).weight, Reverse(offer.gpus.min(self.demand.shape.gpu_total())))
    }

    fn take_in_order(&mut self, offers: &[Offer]) {
        for &offer in offers {
            if !self.wants_more() {
                break;
            }
            self.take(offer);
        }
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

    fn is_met_by(&self, offers: &[Offer]) -> bool {
        self.chosen.len() + offers.len() >= self.wanted_nodes && self.could_be_met_by(offers)
    }

    fn could_be_met_by(&self, offers: &[Offer]) -> bool {
        let total = |amount: fn(&Offer) -> u32| offers.iter().map(amount).fold(0, u32::saturating_add);
        self.chosen.len() + offers.len() >= self.least_nodes
            && total(|offer| offer.tasks) >= self.tasks_lacking
            && total(|offer| offer.gpus) >= self.gpus_lacking
    }
}
