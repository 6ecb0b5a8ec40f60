//! The values that an option can have at one site.

use crate::site::{AccessList, NodeId, PartitionId, PartitionKind, Site};
use crate::units::{compress_hosts, format_duration_words};

#[derive(Clone, Debug, PartialEq)]
pub struct SiteValue {
    pub text: String,
    /// A few words to show beside it.
    pub detail: String,
    /// A sentence or two about it.
    pub help: String,
}

/// Empty for an option whose values are the same everywhere.
pub fn site_values(site: &Site, option: &str) -> Vec<SiteValue> {
    match option {
        "partition" if site.chooses_partitions() => Vec::new(),
        "partition" => {
            let shown = site.partition_ids().filter(|&id| !site.partition(id).hidden);
            shown.map(|id| partition(site, id)).collect()
        }
        "constraint" | "prefer" => features(site),
        "nodelist" | "exclude" => site.node_ids().map(|id| node(site, id)).collect(),
        "gres" => gpus(site, "gpu:"),
        "gpus" | "gpus-per-node" | "gpus-per-task" => gpus(site, ""),
        "account" if site.about.submit.account_suffixes.is_some() => {
            let projects = site.about.personas.iter().flat_map(|persona| site.projects_of(&persona.user));
            projects
                .collect::<std::collections::BTreeSet<_>>()
                .iter()
                .map(|name| value(name, "", ""))
                .collect()
        }
        "account" => {
            let accounts = site.accounts.associations.iter();
            let accounts =
                accounts.filter(|each| each.user.is_none() && each.parent.is_some() && !each.deleted);
            accounts.map(|each| value(&each.account, &each.description, "")).collect()
        }
        "qos" => {
            let levels = site.accounts.qos.iter().filter(|qos| !qos.deleted);
            levels.map(|qos| value(&qos.name, &qos.description, "")).collect()
        }
        _ => Vec::new(),
    }
}

fn value(text: &str, detail: &str, help: &str) -> SiteValue {
    SiteValue { text: text.to_owned(), detail: detail.to_owned(), help: help.to_owned() }
}

fn partition(site: &Site, id: PartitionId) -> SiteValue {
    let partition = site.partition(id);
    let access = match &partition.accounts {
        AccessList::Allow(accounts) => format!(" Only for the account {}.", accounts.join(" or ")),
        _ if site.partition_kind(id) == PartitionKind::Risk => " Jobs can be preempted.".to_owned(),
        _ => String::new(),
    };
    let limit = format_duration_words(partition.max_time);
    let help = format!("{}. Time limit: {limit}.{access}", hardware(site, &partition.nodes));
    let cards: Vec<&str> =
        site.gpus_of(&partition.nodes).iter().map(|gpus| site.gpu_label(gpus.kind)).collect();
    value(&partition.name, &cards.join(", "), &help)
}

fn node(site: &Site, id: NodeId) -> SiteValue {
    let partitions: Vec<&str> = site.partitions_of(id).map(|id| site.partition(id).name.as_str()).collect();
    let help = format!("{}, {} MB of memory.", hardware(site, &[id]), site.node(id).memory);
    value(&site.node(id).name, &partitions.join(", "), &help)
}

fn features(site: &Site) -> Vec<SiteValue> {
    let mut values: Vec<SiteValue> = Vec::new();
    for feature in site.nodes.iter().flat_map(|node| &node.features) {
        if values.iter().all(|known| known.text != *feature) {
            let nodes = site.nodes.iter().filter(|node| node.features.contains(feature));
            let help = format!("A feature of {}.", compress_hosts(nodes.map(|node| &node.name)));
            values.push(value(feature, "", &help));
        }
    }
    values
}

fn gpus(site: &Site, prefix: &str) -> Vec<SiteValue> {
    let nodes: Vec<NodeId> = site.node_ids().collect();
    let kinds: Vec<_> = site.gpus_of(&nodes).iter().map(|gpus| gpus.kind).collect();
    let any = (!kinds.is_empty()).then(|| value(&format!("{prefix}1"), "any GPU", ""));
    let named = kinds.into_iter().filter(|kind| !site.gpu_types[kind.0].is_empty());
    let typed =
        named.map(|kind| value(&format!("{prefix}{}:1", site.gpu_types[kind.0]), site.gpu_label(kind), ""));
    any.into_iter().chain(typed).collect()
}

/// `53 × RTX 3090 (24 GB)`, or the number of CPUs where there is no GPU.
fn hardware(site: &Site, nodes: &[NodeId]) -> String {
    let cards = site.gpus_of(nodes).into_iter().map(|gpus| {
        let card = site.about.gpus.get(&site.gpu_types[gpus.kind.0]);
        let memory = card.map(|card| format!(" ({} GB)", card.memory_gb)).unwrap_or_default();
        format!("{} × {}{memory}", gpus.count, site.gpu_label(gpus.kind))
    });
    match cards.collect::<Vec<_>>().join(", ") {
        none if none.is_empty() => {
            format!("{} CPUs", nodes.iter().map(|&id| site.node(id).cpus).sum::<u32>())
        }
        cards => cards,
    }
}
