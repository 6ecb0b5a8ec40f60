//! A chart of which partitions share which nodes.

use yew::prelude::*;

use super::{kind_badge, kind_tone};
use crate::site::{NodeId, PartitionId, PartitionKind, PreemptType, Site};
use crate::ui::components::{Card, Jargon, term};
use crate::units::compress_hosts;

/// Nodes that are in exactly the same partitions. Each is a column of the chart.
struct Pool {
    partitions: Vec<PartitionId>,
    nodes: Vec<NodeId>,
}

/// Nothing where no node is shared.
pub fn card(site: &Site) -> Html {
    let pools = pools(site);
    if pools.iter().all(|pool| pool.partitions.len() < 2) {
        return Html::default();
    }
    let unless =
        if site.config.preempt_type == PreemptType::Qos { ", unless its QOS can be preempted" } else { "" };
    let has = |kind| site.partition_ids().any(|id| site.partition_kind(id) == kind);
    html! {
        <Card title="Who shares which nodes">
            <div class="table sharing" role="group" aria-label="Chart of shared nodes" tabindex="0">
                <table>
                    <thead>
                        <tr>
                            <th scope="col">{ "Partition" }</th>
                            for pool in &pools { <th scope="col">{ pool_heading(site, pool) }</th> }
                        </tr>
                    </thead>
                    <tbody>{ for site.partitions_by_kind().into_iter().map(|id| row(site, id, &pools)) }</tbody>
                </table>
            </div>
            <ul class="card-section sharing-legend">
                <li>{ kind_badge(PartitionKind::Open) }{ format!(" For everyone. A job runs to its end{unless}.") }</li>
                if has(PartitionKind::Project) {
                    <li>{ kind_badge(PartitionKind::Project) }{ " For one group, which comes first on its own nodes." }</li>
                }
                if has(PartitionKind::Risk) {
                    <li>
                        { kind_badge(PartitionKind::Risk) }{ " For everyone, but a job can be " }
                        { term(Jargon::PREEMPTION, "preempted") }{ "." }
                    </li>
                }
            </ul>
        </Card>
    }
}

fn pools(site: &Site) -> Vec<Pool> {
    let mut pools: Vec<Pool> = Vec::new();
    for node in site.node_ids() {
        let partitions: Vec<PartitionId> = site.partitions_of(node).collect();
        match pools.iter_mut().find(|pool| pool.partitions == partitions) {
            Some(pool) => pool.nodes.push(node),
            None if partitions.is_empty() => {}
            None => pools.push(Pool { partitions, nodes: vec![node] }),
        }
    }
    pools
}

/// The host list, with the start that all names have in common set faintly above the rest.
fn pool_heading(site: &Site, pool: &Pool) -> Html {
    let hosts = compress_hosts(pool.nodes.iter().map(|&node| &site.node(node).name));
    let is_common = |end: &usize| site.nodes.iter().all(|node| node.name.starts_with(&hosts[..*end]));
    let ends = hosts.char_indices().map(|(index, _)| index);
    let (common, own) = hosts.split_at(ends.take_while(is_common).last().unwrap_or(0));
    html! { <><span>{ common }</span><strong>{ own }</strong></> }
}

fn row(site: &Site, id: PartitionId, pools: &[Pool]) -> Html {
    html! {
        <tr data-tone={kind_tone(site.partition_kind(id)).name()}>
            <th scope="row">{ &site.partition(id).name }</th>
            for pool in pools {
                <td>
                    if pool.partitions.contains(&id) {
                        <span class="sharing-nodes" role="img" aria-label="included">
                            for &node in &pool.nodes { <i title={site.node(node).name.clone()} /> }
                        </span>
                    }
                </td>
            }
        </tr>
    }
}
