//! The `PartitionName` and `NodeSet` lines of `slurm.conf`.

use std::collections::BTreeMap;

use super::{Entry, Line, OVERRIDES, Report, lines_about};
use crate::site::settings::values::{self, SettingResult};
use crate::site::{MAX_PARTITIONS, NodeId, Partition, Site};

type NodeSets<'a> = BTreeMap<&'a str, Vec<NodeId>>;

pub fn read(site: &mut Site, lines: &[Line], report: &mut Report) {
    let sets = node_sets(site, lines, report);
    let mut defaults = site.new_partition("");
    for line in lines_about(lines, "PartitionName") {
        let name = &line.head.value;
        let existing = site.partition_named(name);
        let mut partition = existing.map_or(&defaults, |id| site.partition(id)).clone();
        for entry in &line.rest {
            apply(site, &sets, &mut partition, entry, report);
        }
        match existing {
            _ if line.is_default() => defaults = partition,
            Some(id) if line.head.file == OVERRIDES => site.partitions[id.0] = partition,
            Some(_) => {
                report.error(
                    &line.head,
                    "duplicate-partition",
                    format!("the partition {name} is described twice"),
                );
            }
            None if site.partitions.len() == MAX_PARTITIONS => {
                let message = format!("a site may have at most {MAX_PARTITIONS} partitions");
                return report.error(&line.head, "too-large", message);
            }
            None => site.partitions.push(Partition { name: name.clone(), ..partition }),
        }
    }
    let default = site.default_partition();
    for id in site.partition_ids() {
        site.partitions[id.0].is_default = Some(id) == default;
    }
}

fn apply(site: &mut Site, sets: &NodeSets, partition: &mut Partition, entry: &Entry, report: &mut Report) {
    if entry.is("Nodes") {
        partition.nodes = report.check(entry, nodes_and_sets(site, sets, &entry.value)).unwrap_or_default();
        return;
    }
    if entry.is("QOS") && !entry.value.is_empty() && site.accounts.qos_named(&entry.value).is_none() {
        site.accounts.add_qos(&entry.value);
        let message =
            format!("accounts.cfg does not describe the QOS {}, so it has no limits here", entry.value);
        report.warning(entry, "unknown-qos", message);
    }
    report.check(entry, partition.set(site, &entry.key, &entry.value));
}

fn node_sets<'a>(site: &Site, lines: &'a [Line], report: &mut Report) -> NodeSets<'a> {
    let mut sets = NodeSets::new();
    for line in lines_about(lines, "NodeSet").take(MAX_PARTITIONS) {
        let listed = line.entry("Nodes").and_then(|entry| report.check(entry, site.nodes_in(&entry.value)));
        let mut nodes = listed.unwrap_or_default();
        if let Some(feature) = line.entry("Feature") {
            nodes.extend(site.node_ids().filter(|&id| site.node(id).features.contains(&feature.value)));
        }
        sets.insert(&line.head.value, nodes);
    }
    sets
}

fn nodes_and_sets(site: &Site, sets: &NodeSets, list: &str) -> SettingResult<Vec<NodeId>> {
    let (set_names, hosts): (Vec<&str>, Vec<&str>) =
        values::items(list).partition(|item| sets.contains_key(item));
    let mut nodes = site.nodes_in(&hosts.join(","))?;
    nodes.extend(set_names.iter().flat_map(|name| &sets[name]));
    nodes.sort();
    nodes.dedup();
    Ok(nodes)
}
