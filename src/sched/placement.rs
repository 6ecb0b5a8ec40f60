//! Choosing nodes for a job.
//!
//! Slurm's choice is neither first fit nor least loaded. It looks at runs of usable nodes that
//! stand next to each other in `slurm.conf`, and takes from the smallest run that is enough.

use std::cmp::{Ordering, Reverse};
use std::ops::Range;

use smallvec::SmallVec;

use super::NodeSet;
use super::occupancy::Occupancy;
use super::offer::{Demand, Offer};
use super::supply::{Stretch, Supply};
use crate::site::{NodeId, Site};

/// The nodes that a job would get, in the order chosen.
#[derive(Default)]
pub(super) struct Chosen(Stretches);

type Stretches = SmallVec<[Stretch; 5]>;

impl Chosen {
    pub fn offers(&self) -> impl Iterator<Item = Offer> {
        let offer = |first: Offer, step| Offer { node: NodeId(first.node.0 + step as usize), ..first };
        self.0.iter().flat_map(move |stretch| (0..stretch.nodes).map(move |step| offer(stretch.first, step)))
    }

    pub fn count(&self) -> u32 {
        self.0.iter().map(|stretch| stretch.nodes).sum()
    }

    pub fn node_set(&self, site: &Site) -> NodeSet {
        let mut set = NodeSet::none(site);
        self.0.iter().for_each(|stretch| set.insert_run(stretch.first.node, stretch.nodes as usize));
        set
    }
}

impl Demand<'_> {
    /// The nodes that the job would get from `usable`.
    pub fn choose_nodes(&self, usable: &NodeSet, in_use: &Occupancy) -> Option<Chosen> {
        let open = self.open_nodes(usable, in_use)?;
        self.shape.pools.iter().find_map(|pool| self.choose_among(&open.clone().and(pool), in_use))
    }

    /// The nodes that the job would get from `usable` if nothing else were running.
    pub fn choose_idle_nodes(&self, usable: &NodeSet) -> Option<Chosen> {
        self.choose_nodes(usable, &self.layout.all_idle)
    }

    fn choose_among(&self, nodes: &NodeSet, in_use: &Occupancy) -> Option<Chosen> {
        let size = |stretch: &Stretch| stretch.first.cpus + stretch.first.gpus;
        let is_optional = |stretch: &Stretch| !self.shape.required_nodes.contains(&stretch.first.node);
        let mut offers = Stretches::new();
        self.visit_offers(nodes, in_use, |offer| {
            offers.push(offer);
            false
        });
        loop {
            let mut choice = Choice::new(self);
            if !choice.could_be_met_by(Supply::of(&offers)) {
                return None;
            }
            if choice.make(&mut offers).is_some() {
                return Some(choice.chosen);
            }
            // Small nodes used up the node count, so try again without the smallest.
            let smallest = offers.iter().filter(|stretch| is_optional(stretch)).map(size).min()?;
            offers.retain(|stretch| size(stretch) > smallest || !is_optional(stretch));
            offers.sort_unstable_by_key(|stretch| stretch.first.node);
        }
    }
}

/// A choice in the making, and what it still lacks.
struct Choice<'a> {
    demand: &'a Demand<'a>,
    chosen: Chosen,
    nodes: u32,
    least_nodes: u32,
    wanted_nodes: u32,
    most_nodes: u32,
    tasks_lacking: u32,
    gpus_lacking: u32,
}

/// Usable nodes that stand together.
struct Run {
    /// Their places among the offers, which are in the order in which they would be taken.
    places: Range<usize>,
    supply: Supply,
    rank: Rank,
    adjoins_chosen: bool,
}

/// The lower goes first.
type Rank = (u32, bool, Reverse<u32>);

impl<'a> Choice<'a> {
    fn new(demand: &'a Demand<'a>) -> Self {
        let (counts, request) = (&demand.shape.counts, demand.request);
        let partition = demand.site.partition(demand.partition);
        let gpus = demand.shape.gpu_total();
        // Every node holds one of the job's GPUs, or failing that one of its tasks.
        let divided = Some(demand.shape.gpus.per_job).filter(|&gpus| gpus > 0).or(counts.tasks);
        let limit = |limit: Option<u32>| limit.unwrap_or(u32::MAX);
        let most_nodes = limit(counts.max_nodes).min(limit(partition.max_nodes)).min(limit(divided));
        let wanted_nodes = match counts.max_nodes {
            _ if request.spread => counts.max_nodes.or(counts.tasks).map_or(counts.min_nodes, |_| most_nodes),
            Some(_) if !request.use_min_nodes && gpus == 0 => most_nodes,
            _ => counts.min_nodes,
        };
        Self {
            demand,
            chosen: Chosen::default(),
            nodes: 0,
            least_nodes: counts.min_nodes,
            wanted_nodes,
            most_nodes,
            tasks_lacking: counts.tasks.unwrap_or(0),
            gpus_lacking: gpus,
        }
    }

    /// `Some` if what it chose will do. It may reorder `offers`.
    fn make(&mut self, offers: &mut [Stretch]) -> Option<()> {
        let (site, shape) = (self.demand.site, self.demand.shape);
        for node in &shape.required_nodes {
            self.take(*offers.iter().find(|offer| offer.first.node == *node)?);
        }
        for (nodes, count) in &shape.quotas {
            let have = self.chosen.offers().filter(|offer| nodes.contains(offer.node)).count();
            for _ in have..*count as usize {
                let is_new =
                    |offer: &&Stretch| nodes.contains(offer.first.node) && !self.has(offer, usize::MAX);
                self.take(*offers.iter().find(is_new)?);
            }
        }
        if site.config.least_loaded_first || site.partition(self.demand.partition).least_loaded_first {
            let idleness =
                |offer: Offer| u64::from(offer.cpus) * 1024 / u64::from(site.node(offer.node).cpus);
            offers.sort_unstable_by_key(|offer| (Reverse(idleness(offer.first)), offer.first.node));
            self.take_in_order(offers, self.chosen.0.len());
        } else if self.demand.request.spread {
            self.take_in_order(offers, self.chosen.0.len());
        } else {
            self.take_from_runs(offers);
        }
        let is_enough = self.tasks_lacking == 0 && self.gpus_lacking == 0;
        (is_enough && (self.least_nodes..=self.most_nodes).contains(&self.nodes)).then_some(())
    }

    fn take_from_runs(&mut self, offers: &mut [Stretch]) {
        let mut runs = SmallVec::<[Run; 8]>::new();
        let mut start = 0;
        while start < offers.len() {
            let (rank, mut end) = (self.rank(&offers[start].first), start + 1);
            let adjoin =
                |low: &Stretch, high: &Stretch| high.first.node.0 == low.first.node.0 + low.nodes as usize;
            while end < offers.len()
                && adjoin(&offers[end - 1], &offers[end])
                && self.rank(&offers[end].first) == rank
            {
                end += 1;
            }
            let (length, adjoins_chosen) = self.arrange(&mut offers[start..end]);
            let places = start..start + length;
            let supply = Supply::of(&offers[places.clone()]);
            if length > 0 && (!self.demand.request.contiguous || self.could_be_met_by(supply)) {
                runs.push(Run { places, supply, rank, adjoins_chosen });
            }
            start = end;
        }
        while self.wants_more() {
            let better =
                |best: usize, next: usize| if self.prefers(&runs[next], &runs[best]) { next } else { best };
            let Some(best) = (0..runs.len()).reduce(better) else { return };
            let run = runs.remove(best);
            let is_last = self.nodes + 1 >= self.wanted_nodes && !run.adjoins_chosen;
            let singles = offers[run.places.clone()].iter().map(|&offer| Stretch { nodes: 1, ..offer });
            let enough = singles.filter(|&single| is_last && self.could_be_met_by(single.supply()));
            match enough.min_by_key(|single| single.first.cpus) {
                Some(single) => self.take(single),
                None => self.take_in_order(&offers[run.places], 0),
            }
        }
    }

    /// A run that holds a node already chosen is used upwards from it, and then downwards. This puts
    /// the others first, in that order, and tells how many they are and whether it held one.
    fn arrange(&self, run: &mut [Stretch]) -> (usize, bool) {
        let is_chosen = |offer: &Stretch| self.has(offer, usize::MAX);
        let Some(pivot) = run.iter().find(|offer| is_chosen(offer)).map(|offer| offer.first.node) else {
            return (run.len(), false);
        };
        let outwards = |node: NodeId| (node < pivot, node.0.abs_diff(pivot.0));
        run.sort_unstable_by_key(|offer| (is_chosen(offer), outwards(offer.first.node)));
        (run.partition_point(|offer| !is_chosen(offer)), true)
    }

    /// Whether a run displaces the best of those before it. This is no ordering: one that is too
    /// small in nodes still displaces one that is enough, if it has more CPUs.
    fn prefers(&self, run: &Run, best: &Run) -> bool {
        match run.rank.cmp(&best.rank) {
            _ if run.adjoins_chosen && !best.adjoins_chosen => true,
            Ordering::Less => true,
            Ordering::Greater => false,
            Ordering::Equal if self.could_be_met_by(run.supply) => {
                !self.could_be_met_by(best.supply) || run.supply.cpus < best.supply.cpus
            }
            Ordering::Equal => run.supply.cpus > best.supply.cpus,
        }
    }

    /// Among nodes of one weight, those that are on and then those that can give more of the job's GPUs go first.
    fn rank(&self, offer: &Offer) -> Rank {
        let total = self.demand.shape.gpu_total();
        let usable =
            if self.demand.whole_nodes && total > 0 { offer.free_gpus } else { offer.free_gpus.min(total) };
        let is_asleep = self.demand.asleep.is_some_and(|asleep| asleep.contains(offer.node));
        (self.demand.site.node(offer.node).weight, is_asleep, Reverse(usable))
    }

    /// Only the first `repeats` of those that are chosen can be among the offers.
    fn take_in_order(&mut self, offers: &[Stretch], repeats: usize) {
        for offer in offers {
            if !self.wants_more() {
                break;
            }
            if self.has(offer, repeats) {
                continue;
            }
            let nodes_for = |lacking: u32, each: u32| match (lacking, each) {
                (0, _) => 0,
                (_, 0) => u32::MAX,
                _ => lacking.div_ceil(each),
            };
            let wanted = (self.wanted_nodes.saturating_sub(self.nodes))
                .max(nodes_for(self.tasks_lacking, offer.first.tasks))
                .max(nodes_for(self.gpus_lacking, offer.first.gpus));
            self.take(Stretch { nodes: offer.nodes.min(wanted).min(self.most_nodes - self.nodes), ..*offer });
        }
    }

    /// Whether it is one of the first `among` that were chosen.
    fn has(&self, offer: &Stretch, among: usize) -> bool {
        self.chosen.0.iter().take(among).any(|chosen| chosen.first.node == offer.first.node)
    }

    fn take(&mut self, offer: Stretch) {
        let supply = offer.supply();
        self.nodes += supply.nodes;
        self.tasks_lacking = self.tasks_lacking.saturating_sub(supply.tasks);
        self.gpus_lacking = self.gpus_lacking.saturating_sub(supply.gpus);
        self.chosen.0.push(offer);
    }

    fn wants_more(&self) -> bool {
        let lacks = self.nodes < self.wanted_nodes || self.tasks_lacking > 0 || self.gpus_lacking > 0;
        lacks && self.nodes < self.most_nodes
    }

    fn could_be_met_by(&self, supply: Supply) -> bool {
        self.nodes + supply.nodes >= self.least_nodes
            && supply.tasks >= self.tasks_lacking
            && supply.gpus >= self.gpus_lacking
    }
}
