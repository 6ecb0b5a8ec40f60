//! The table of nodes.

use yew::prelude::*;

use super::assumed_mark;
use crate::site::{NodeId, Site, Subject};
use crate::ui::components::{Card, Column, Row, table, with_detail};
use crate::units::compress_hosts;

const MOST_NAMED: usize = 4;
/// With more runs than this, nodes that differ only in their partitions share a row.
const MOST_RUNS: usize = 24;
const COLUMNS: &[Column] = &[
    Column::Text("Nodes"),
    Column::Number("CPUs"),
    Column::Number("Memory (MB)"),
    Column::Text("GPUs"),
    Column::Number("GPU memory"),
    Column::Text("GPU type"),
    Column::Text("Features"),
    Column::Text("Partitions"),
];

pub fn card(site: &Site) -> Html {
    let runs = site.runs_of_like_nodes();
    let groups = if runs.len() > MOST_RUNS { by_hardware(site, runs) } else { runs };
    let rows = groups.iter().map(|group| row(site, group)).collect();
    let actions = html! { <span class="small-print">{ "Figures are for one node" }</span> };
    html! { <Card title="Nodes" {actions}>{ table("Table of nodes", COLUMNS, rows) }</Card> }
}

fn by_hardware(site: &Site, runs: Vec<Vec<NodeId>>) -> Vec<Vec<NodeId>> {
    let hardware = |id: NodeId| {
        let node = site.node(id);
        (node.cpus, node.memory, &node.gpus, &node.features, site.about.assumed(Subject::Node, &node.name))
    };
    let mut groups: Vec<Vec<NodeId>> = Vec::new();
    for run in runs {
        match groups.iter_mut().find(|group| hardware(group[0]) == hardware(run[0])) {
            Some(group) => group.extend(run),
            None => groups.push(run),
        }
    }
    groups
}

fn row(site: &Site, run: &[NodeId]) -> Row {
    let (first, node) = (&run[..1], site.node(run[0]));
    let hosts = compress_hosts(run.iter().map(|&id| &site.node(id).name));
    let types: Vec<&str> =
        site.gpus_of(first).iter().map(|gpus| site.gpu_types[gpus.kind.0].as_str()).collect();
    let holding =
        site.partitions.iter().filter(|it| run.iter().any(|node| it.nodes.binary_search(node).is_ok()));
    let partitions: Vec<&str> = holding.map(|partition| partition.name.as_str()).collect();
    let cells = vec![
        html! { <>{ hosts }{ assumed_mark(site, Subject::Node, &node.name) }</> },
        node.cpus.into(),
        node.memory.into(),
        site.describe_gpus(first).into(),
        site.describe_gpu_memory(first).into(),
        html! { <code>{ types.join(", ") }</code> },
        html! { <code>{ node.features.join(", ") }</code> },
        if partitions.is_empty() {
            html! { <span class="faint">{ "None" }</span> }
        } else if partitions.len() > MOST_NAMED {
            with_detail(&format!("{} partitions", partitions.len()), "Its partitions", &partitions.join(", "))
        } else {
            partitions.join(", ").into()
        },
    ];
    Row { cells, ..Row::default() }
}
