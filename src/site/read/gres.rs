//! `gres.conf`, which can name the types of cards that `slurm.conf` only counts, and gives their order.

use std::collections::BTreeMap;

use super::nodes::gpu_type;
use super::{Entry, Line, Report};
use crate::site::settings::values::{self, SettingResult};
use crate::site::{GpuTypeId, MAX_GPUS_PER_NODE, NodeId, SettingError, Site};

struct Cards<'a> {
    types: Vec<GpuTypeId>,
    /// Where the node is first mentioned.
    entry: &'a Entry,
}

pub fn read(site: &mut Site, lines: &[Line], report: &mut Report) {
    let mut found: BTreeMap<NodeId, Cards> = BTreeMap::new();
    for line in lines {
        let Some(name) = line.entry("Name") else { continue };
        if name.value != "gpu" {
            report.check::<()>(name, Err(SettingError::NotModelled));
            continue;
        }
        let count = card_count(line, report);
        let kind = gpu_type(site, line.entry("Type").map_or("", |entry| &entry.value));
        for node in nodes_meant(site, line, report) {
            let cards = found.entry(node).or_insert(Cards { types: Vec::new(), entry: &line.head });
            cards.types.resize((cards.types.len() + count).min(MAX_GPUS_PER_NODE + 1), kind);
        }
    }
    for (node, cards) in found {
        reconcile(site, node, cards, report);
    }
    forget_unused_types(site);
}

fn card_count(line: &Line, report: &mut Report) -> usize {
    let counted = |entry: &Entry| -> SettingResult<usize> {
        if entry.is("Count") {
            return Ok(values::count(&entry.value)? as usize);
        }
        Ok(values::host_names(&entry.value)?.len())
    };
    let entry = line.entry("Count").or(line.entry("File"));
    entry.and_then(|entry| report.check(entry, counted(entry))).unwrap_or(1).min(MAX_GPUS_PER_NODE + 1)
}

/// A line without `NodeName` is about every node that has GPUs.
fn nodes_meant(site: &Site, line: &Line, report: &mut Report) -> Vec<NodeId> {
    let Some(entry) = line.entry("NodeName") else {
        return site.node_ids().filter(|&id| !site.node(id).gpus.is_empty()).collect();
    };
    match site.nodes_in(&entry.value) {
        Err(SettingError::NoSuch { name, .. }) => {
            report.warning(
                entry,
                "unknown-node",
                format!("slurm.conf has no node {name}; this line is skipped"),
            );
            Vec::new()
        }
        outcome => report.check(entry, outcome).unwrap_or_default(),
    }
}

/// `slurm.conf` is what the controller goes by, so it wins where the two disagree.
fn reconcile(site: &mut Site, node: NodeId, cards: Cards, report: &mut Report) {
    let declared = &site.node(node).gpus;
    let is_untyped = |types: &[GpuTypeId]| types.iter().all(|kind| site.gpu_types[kind.0].is_empty());
    let sorted = |types: &[GpuTypeId]| {
        let mut types = types.to_vec();
        types.sort();
        types
    };
    let same_count = declared.len() == cards.types.len();
    if same_count && (is_untyped(declared) || sorted(declared) == sorted(&cards.types)) {
        site.nodes[node.0].gpus = cards.types;
    } else if !(same_count && is_untyped(&cards.types)) {
        let message = "these GPUs differ from the node's Gres= in slurm.conf, which is used".to_owned();
        report.warning(cards.entry, "gres-mismatch", message);
    }
}

fn forget_unused_types(site: &mut Site) {
    let old_names = std::mem::take(&mut site.gpu_types);
    let mut nodes = std::mem::take(&mut site.nodes);
    for kind in nodes.iter_mut().flat_map(|node| &mut node.gpus) {
        *kind = gpu_type(site, &old_names[kind.0]);
    }
    site.nodes = nodes;
}
