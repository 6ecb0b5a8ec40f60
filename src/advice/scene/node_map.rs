//! Who holds each GPU now.

use std::cmp::Reverse;

use super::Holder;
use crate::sched::Controller;
use crate::site::{GpuTypeId, NodeId, Site, UserId};

/// The nodes that have one kind of card, and are rented alike.
pub struct NodeGroup {
    /// `None` for nodes without GPUs.
    pub kind: Option<GpuTypeId>,
    pub tiles: Vec<NodeTile>,
}

pub struct NodeTile {
    pub node: NodeId,
    /// One for each GPU. A node without any has one for the whole of it.
    pub cells: Vec<Holder>,
    /// Of all its jobs, those without GPUs too, the one that matters most to the viewer.
    pub foremost: Holder,
}

/// The largest group first.
pub fn node_groups(controller: &Controller, nodes: &[NodeId], viewer: UserId) -> Vec<NodeGroup> {
    let mut groups: Vec<NodeGroup> = Vec::new();
    for &node in nodes {
        let (kind, tile) =
            (controller.site().node(node).gpus.first().copied(), NodeTile::of(controller, node, viewer));
        let instance = |node| controller.site().node(node).instance;
        match groups
            .iter_mut()
            .find(|group| group.kind == kind && instance(group.tiles[0].node) == instance(node))
        {
            Some(group) => group.tiles.push(tile),
            None => groups.push(NodeGroup { kind, tiles: vec![tile] }),
        }
    }
    groups.sort_by_key(|group| Reverse(group.tiles.len()));
    groups
}

/// Without the letters that all the site's nodes begin with: `11` for `gpu11`.
pub fn short_node_name(site: &Site, node: NodeId) -> &str {
    let name = &site.node(node).name;
    if site.node(node).is_cloud {
        // Its name spells out its queue and its kind, and only the number is its own.
        return name.rsplit('-').next().unwrap_or(name);
    }
    let letters = &name[..name.find(|letter: char| !letter.is_alphabetic()).unwrap_or(0)];
    if letters.is_empty() || !site.nodes.iter().all(|other| other.name.starts_with(letters)) {
        return name;
    }
    name[letters.len()..].trim_start_matches(['-', '_'])
}

impl NodeGroup {
    pub fn free_cells(&self) -> usize {
        self.tiles.iter().map(NodeTile::free_cells).sum()
    }
}

impl NodeTile {
    pub fn free_cells(&self) -> usize {
        self.cells.iter().filter(|&&cell| cell == Holder::Nobody).count()
    }

    pub fn of(controller: &Controller, node: NodeId, viewer: UserId) -> Self {
        let status = controller.node(node);
        let unused = if status.down || status.draining { Holder::OutOfService } else { Holder::Nobody };
        let mut tile =
            Self { node, cells: vec![unused; controller.site().node(node).gpus.len()], foremost: unused };
        for job in status.jobs.iter().filter_map(|&id| controller.job(id)) {
            let holder = Holder::of(controller, job, viewer);
            tile.foremost = tile.foremost.max(holder);
            if let Some(share) = job.allocation.as_ref().and_then(|held| held.share_on(node)) {
                share.gpu_indices().for_each(|index| tile.cells[index as usize] = holder);
            }
        }
        if tile.cells.is_empty() {
            tile.cells.push(tile.foremost);
        }
        tile
    }
}
