//! The `PartitionName` and `NodeSet` lines of `slurm.conf`.

use std::collections::BTreeMap;

use super::{Entry, Line, Lists, OVERRIDES, Report, check_keys, lines_about};
use crate::input::limits;
use crate::site::settings::values::{self, SettingResult};
use crate::site::{NodeId, Partition, Site};

type NodeSets<'a> = BTreeMap<&'a str, Vec<NodeId>>;

pub fn read(site: &mut Site, lines: &[Line], lists: &mut Lists, report: &mut Report) {
    let sets = node_sets(site, lines, lists, report);
    let mut defaults = site.new_partition("");
    // How many names the `DEFAULT` lines hand on to each line after them, beside their nodes.
    let mut inherited = 0;
    for line in lines_about(lines, "PartitionName") {
        if report.check(&line.head, lists.count(inherited + defaults.nodes.len())).is_none()
            || report.is_final
        {
            return;
        } else if line.is_default() {
            inherited += line.rest.iter().flat_map(|entry| values::items(&entry.value)).count();
        }
        let name = &line.head.value;
        let existing = site.partition_named(name);
        let mut partition = existing.map_or(&defaults, |id| site.partition(id)).clone();
        for entry in &line.rest {
            apply(site, &sets, &mut partition, entry, lists, report);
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
            None if !report.allows(&line.head, site.partitions.len() + 1, limits::PARTITIONS) => return,
            None => site.partitions.push(Partition { name: name.clone(), ..partition }),
        }
    }
    let default = site.default_partition();
    for id in site.partition_ids() {
        site.partitions[id.0].is_default = Some(id) == default;
    }
}

fn apply(
    site: &mut Site,
    sets: &NodeSets,
    partition: &mut Partition,
    entry: &Entry,
    lists: &mut Lists,
    report: &mut Report,
) {
    if entry.is("Nodes") {
        partition.nodes = report.check(entry, nodes_and_sets(lists, sets, &entry.value)).unwrap_or_default();
        return;
    }
    if entry.is("QOS") && !entry.value.is_empty() && site.accounts.qos_named(&entry.value).is_none() {
        if !report.allows(entry, site.accounts.qos.len() + 1, limits::QOS) {
            return;
        }
        site.accounts.add_qos(&entry.value);
        let message =
            format!("accounts.cfg does not describe the QOS {}, so it has no limits here", entry.value);
        report.warning(entry, "unknown-qos", message);
    }
    report.check(entry, partition.set(site, &entry.key, &entry.value));
}

fn node_sets<'a>(site: &Site, lines: &'a [Line], lists: &mut Lists, report: &mut Report) -> NodeSets<'a> {
    let mut sets = NodeSets::new();
    for (index, line) in lines_about(lines, "NodeSet").enumerate() {
        if !report.allows(&line.head, index + 1, limits::NODE_SETS) {
            break;
        }
        check_keys(line, "NodeSet Nodes Feature", report);
        let listed = line.entry("Nodes").and_then(|entry| report.check(entry, lists.nodes(&entry.value)));
        let mut nodes = listed.unwrap_or_default();
        if let Some(feature) = line.entry("Feature") {
            nodes.extend(site.node_ids().filter(|&id| site.node(id).features.contains(&feature.value)));
        }
        sets.insert(&line.head.value, nodes);
    }
    sets
}

fn nodes_and_sets(lists: &mut Lists, sets: &NodeSets, list: &str) -> SettingResult<Vec<NodeId>> {
    let (set_names, hosts): (Vec<&str>, Vec<&str>) =
        values::items(list).partition(|item| sets.contains_key(item));
    let mut nodes = lists.nodes(&hosts.join(","))?;
    for name in set_names {
        lists.count(sets[name].len())?;
        nodes.extend(&sets[name]);
    }
    nodes.sort();
    nodes.dedup();
    Ok(nodes)
}
