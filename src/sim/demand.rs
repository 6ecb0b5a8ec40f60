//! How much work each partition is offered.

use crate::site::{Node, NodeId, PartitionId, PartitionLoad, Site};

/// These two are for a site that describes no load: the share of each node that is asked for, and
/// about how many jobs run at once, at most.
const DEMAND: f64 = 0.8;
const MOST_RUNNING: usize = 200;

pub(super) fn partition_loads(site: &Site) -> Vec<(PartitionId, PartitionLoad)> {
    let described = &site.about.load.partitions;
    if described.is_empty() {
        return moderate_loads(site);
    }
    described.iter().filter_map(|load| Some((site.partition_named(&load.name)?, load.clone()))).collect()
}

/// The partitions that share a node share its work.
fn moderate_loads(site: &Site) -> Vec<(PartitionId, PartitionLoad)> {
    // On a large cluster jobs fill nodes and run longer, so that there are never too many to simulate.
    let typical_jobs =
        |node: &Node| (node.gpus.len() / 2).max(node.cpus as usize / 9 * usize::from(node.gpus.is_empty()));
    let is_large =
        site.nodes.iter().map(typical_jobs).sum::<usize>().max(site.nodes.len() / 4) > MOST_RUNNING;
    let mut sharers = vec![0_u32; site.nodes.len()];
    site.partition_ids().flat_map(|id| loaded_nodes(site, id)).for_each(|node| sharers[node.0] += 1);
    let moderate = |id: PartitionId| {
        let (partition, nodes) = (site.partition(id), loaded_nodes(site, id));
        let share: f64 = nodes.iter().map(|node| 1.0 / f64::from(sharers[node.0])).sum();
        let size = (site.nodes.len() / MOST_RUNNING).min(partition.nodes.len() / 8).max(1) as u32;
        let load = PartitionLoad {
            name: partition.name.clone(),
            demand: DEMAND * (share / nodes.len().max(1) as f64),
            median_hours: if is_large { 8.0 } else { 3.0 },
            gpus: if site.gpu_count(id) > 0 { vec![1, 1, 1, 2, 4] } else { Vec::new() },
            nodes: if is_large { vec![1, size, size, 2 * size] } else { Vec::new() },
            ..PartitionLoad::default()
        };
        (id, load)
    };
    site.partition_ids().map(moderate).collect()
}

/// In a partition with GPUs, every simulated job asks for one.
fn loaded_nodes(site: &Site, id: PartitionId) -> Vec<NodeId> {
    let has_gpus = site.gpu_count(id) > 0;
    let nodes = site.partition(id).nodes.iter().copied();
    nodes.filter(|&node| !has_gpus || !site.node(node).gpus.is_empty()).collect()
}
