//! The table of nodes.

use yew::prelude::*;

use super::assumed_mark;
use crate::site::{NodeId, Site, Subject};
use crate::ui::components::{Card, Column, Row, table, with_detail};
use crate::units::compress_hosts;

const MOST_NAMED: usize = 4;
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
    let rows = site.runs_of_like_nodes().iter().map(|run| row(site, run)).collect();
    let actions = html! { <span class="small-print">{ "Figures are for one node" }</span> };
    html! { <Card title="Nodes" {actions}>{ table("Table of nodes", COLUMNS, rows) }</Card> }
}

fn row(site: &Site, run: &[NodeId]) -> Row {
    let (first, node) = (&run[..1], site.node(run[0]));
    let hosts = compress_hosts(run.iter().map(|&id| &site.node(id).name));
    let types: Vec<&str> =
        site.gpus_of(first).iter().map(|gpus| site.gpu_types[gpus.kind.0].as_str()).collect();
    let partitions: Vec<&str> =
        site.partitions_of(run[0]).map(|id| site.partition(id).name.as_str()).collect();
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
