//! How much of each node is taken, now or once some of the running jobs have ended.

use std::rc::Rc;

use super::{Allocation, NodeSet, NodeUse};
use crate::site::{NodeId, Site};

/// Planning copies this and releases jobs from it all the time. Where a job has its nodes to
/// itself, that changes only the sets, and the copies go on sharing one table.
#[derive(Clone)]
pub(super) struct Occupancy {
    /// The nodes with a job on them.
    pub busy: NodeSet,
    /// Those known to have no CPU left.
    pub full: NodeSet,
    /// Those known to have no CPU or no GPU left.
    pub full_for_gpus: NodeSet,
    /// Those with several jobs.
    shared: NodeSet,
    /// By node. It is out of date for those that are not busy.
    table: Rc<[NodeUse]>,
}

impl Occupancy {
    pub fn idle(site: &Site) -> Self {
        let none = NodeSet::none(site);
        let table = vec![NodeUse::default(); site.nodes.len()].into();
        Self { busy: none.clone(), full: none.clone(), full_for_gpus: none.clone(), shared: none, table }
    }

    pub fn of(&self, node: NodeId) -> NodeUse {
        if self.busy.contains(node) { self.table[node.0] } else { NodeUse::default() }
    }

    pub fn add(&mut self, site: &Site, allocation: &Allocation) {
        let table = Rc::make_mut(&mut self.table);
        for share in &allocation.shares {
            let used = &mut table[share.node.0];
            if self.busy.contains(share.node) {
                self.shared.insert(share.node);
            } else {
                self.busy.insert(share.node);
                *used = NodeUse::default();
            }
            used.add(share);
            let node = site.node(share.node);
            if used.cpus >= node.cpus {
                self.full.insert(share.node);
            }
            if used.cpus >= node.cpus || used.gpus.count_ones() as usize >= node.gpus.len() {
                self.full_for_gpus.insert(share.node);
            }
        }
    }

    pub fn release(&mut self, allocation: &Allocation) {
        self.full.remove_all(&allocation.node_set);
        self.full_for_gpus.remove_all(&allocation.node_set);
        if !allocation.touches(&self.shared) {
            return self.busy.remove_all(&allocation.node_set);
        }
        let table = Rc::make_mut(&mut self.table);
        for share in &allocation.shares {
            let used = &mut table[share.node.0];
            used.remove(share);
            match used.jobs {
                0 => self.busy.remove(share.node),
                1 => self.shared.remove(share.node),
                _ => {}
            }
        }
    }
}
