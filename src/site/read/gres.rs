//! `gres.conf`, which can name the types of cards that `slurm.conf` only counts, and gives their order.

use std::collections::BTreeMap;

use super::nodes::gpu_type;
use super::{Entry, Line, Lists, Report, check_keys};
use crate::input::limits;
use crate::site::settings::values::{self, SettingResult};
use crate::site::{GpuTypeId, NodeId, SettingError, Site};

const KEYS: &str = "AutoDetect Cores Count CPUs File Flags Links MultipleFiles Name NodeName Type";

struct Cards<'a> {
    types: Vec<GpuTypeId>,
    /// Where the node is first mentioned.
    entry: &'a Entry,
}

pub fn read(site: &mut Site, lines: &[Line], lists: &mut Lists, report: &mut Report) {
    let mut found: BTreeMap<NodeId, Cards> = BTreeMap::new();
    for line in lines {
        check_keys(line, KEYS, report);
        let Some(name) = line.entry("Name") else {
            if ["Type", "File", "Count"].iter().any(|key| line.entry(key).is_some()) {
                report.warning(&line.head, "bad-syntax", "this line has no Name=, and is skipped".into());
            }
            continue;
        };
        if !name.value.eq_ignore_ascii_case("gpu") {
            report.check::<()>(name, Err(SettingError::NotModelled));
            continue;
        }
        let count = card_count(line, lists, report);
        let kind = gpu_type(site, line.entry("Type").map_or("", |entry| &entry.value));
        if !report.allows(name, site.gpu_types.len(), limits::GPU_TYPES) || report.is_final {
            return;
        }
        for node in nodes_meant(site, line, lists, report) {
            let cards = found.entry(node).or_insert(Cards { types: Vec::new(), entry: &line.head });
            cards.types.resize((cards.types.len() + count).min(limits::NODE_GPUS.most + 1), kind);
        }
    }
    for (node, cards) in found {
        reconcile(site, node, cards, report);
    }
    forget_unused_types(site);
}

fn card_count(line: &Line, lists: &mut Lists, report: &mut Report) -> usize {
    let mut counted = |entry: &Entry| -> SettingResult<usize> {
        if entry.is("Count") {
            return Ok(values::count(&entry.value)? as usize);
        }
        Ok(lists.names(&entry.value)?.len())
    };
    let entry = line.entry("Count").or(line.entry("File"));
    entry.and_then(|entry| report.check(entry, counted(entry))).unwrap_or(1).min(limits::NODE_GPUS.most + 1)
}

/// A line without `NodeName` is about every node that has GPUs.
fn nodes_meant(site: &Site, line: &Line, lists: &mut Lists, report: &mut Report) -> Vec<NodeId> {
    let Some(entry) = line.entry("NodeName") else {
        let all = report.check(&line.head, lists.nodes("ALL")).unwrap_or_default();
        return all.into_iter().filter(|&id| !site.node(id).gpus.is_empty()).collect();
    };
    match lists.nodes(&entry.value) {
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
