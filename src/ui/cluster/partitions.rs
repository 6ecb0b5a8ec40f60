//! The table of partitions.

use yew::prelude::*;

use super::{assumed_mark, kind_badge};
use crate::site::{AccessList, PartitionId, PartitionKind, Site, Subject};
use crate::ui::components::{Card, Column, Row, Tone, badge, table, with_detail};
use crate::units::{compress_hosts, format_duration_words};

const COLUMNS: &[Column] = &[
    Column::Text("Partition"),
    Column::Text("Access"),
    Column::Text("GPUs"),
    Column::Number("GPU memory"),
    Column::Number("Time limit"),
    Column::Number("Nodes"),
    Column::Text("Node list"),
];

pub fn card(site: &Site) -> Html {
    if site.chooses_partitions() {
        return super::families::card(site);
    }
    let rows = site.partitions_by_kind().into_iter().map(|id| row(site, id)).collect();
    html! { <Card title="Partitions">{ table("Table of partitions", COLUMNS, rows) }</Card> }
}

fn row(site: &Site, id: PartitionId) -> Row {
    let partition = site.partition(id);
    let (name, kind) = (&partition.name, site.partition_kind(id));
    let mut condition = match &partition.accounts {
        AccessList::Allow(accounts) => format!("account {}", accounts.join(", ")),
        _ if kind == PartitionKind::Risk => format!("{} grace", format_duration_words(site.grace_time(id))),
        _ => String::new(),
    };
    if let AccessList::Allow(names) = &partition.qos_access {
        condition += &format!("{}QOS {}", if condition.is_empty() { "" } else { "; " }, names.join(", "));
    }
    let hosts = compress_hosts(partition.nodes.iter().map(|&node| &site.node(node).name));
    let cells = vec![
        html! {
            <span>
                { site.about.purposes.get(name).map_or(name.into(), |purpose| with_detail(name, "What it is for", purpose)) }
                if site.default_partition() == Some(id) {
                    { " " }{ badge(Tone::Neutral, "default") }{ assumed_mark(site, Subject::DefaultPartition, name) }
                }
            </span>
        },
        html! { <>{ kind_badge(kind) }{ " " }<span class="faint">{ condition }</span></> },
        site.describe_gpus(&partition.nodes).into(),
        site.describe_gpu_memory(&partition.nodes).into(),
        format_duration_words(partition.max_time).into(),
        partition.nodes.len().into(),
        html! { <><code>{ hosts }</code>{ assumed_mark(site, Subject::NodeList, name) }</> },
    ];
    Row { cells, ..Row::default() }
}
