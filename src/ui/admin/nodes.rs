//! Taking nodes out of service, and putting them back.

use std::collections::BTreeMap;

use yew::prelude::*;

use super::Desk;
use super::controls::PairForm;
use crate::site::NodeId;
use crate::ui::components::{Button, Card, Column, Row, table};
use crate::units::compress_hosts_sorted;
use crate::world::Change;

const COLUMNS: &[Column] =
    &[Column::Text("Out of service"), Column::Text("State"), Column::Text("Reason"), Column::Text("Action")];

pub fn card(desk: &Desk) -> Html {
    let (site, controller) = (desk.site(), desk.proposal.world.simulation().controller());
    let mut groups: BTreeMap<(&str, &str), Vec<NodeId>> = BTreeMap::new();
    for id in site.node_ids() {
        let node = controller.node(id);
        let state = match (node.down, node.draining, node.jobs.is_empty()) {
            (true, ..) => "Down",
            (_, true, true) => "Drained",
            (_, true, false) => "Draining",
            _ => continue,
        };
        groups.entry((state, node.note.as_ref().map_or("", |note| &note.text))).or_default().push(id);
    }
    let row = |((state, reason), ids): ((&str, &str), Vec<NodeId>)| {
        let nodes = compress_hosts_sorted(ids.iter().map(|&id| &site.node(id).name));
        let resume = Change::Resume { nodes: nodes.clone() };
        let button =
            html! { <Button label="Resume" onclick={desk.propose.reform(move |()| resume.clone())} /> };
        Row {
            cells: vec![html! { <code>{ nodes }</code> }, state.into(), reason.into(), button],
            ..Row::default()
        }
    };
    let rows: Vec<Row> = groups.into_iter().map(row).collect();
    let example = compress_hosts_sorted(site.nodes.iter().rev().take(2).map(|node| &node.name));
    let actions =
        html! { <span class="small-print">{ "A draining node finishes its jobs and takes no more" }</span> };
    html! {
        <Card title="Nodes" {actions}>
            if !rows.is_empty() { { table("Nodes that are out of service", COLUMNS, rows) } }
            <div class="card-section admin-footer">
                <PairForm
                    verb="Drain"
                    labels={["Nodes to drain", "Reason"]}
                    placeholders={[example.into(), "maintenance".into()]}
                    onsubmit={desk.propose.reform(|[nodes, reason]: [String; 2]| Change::Drain { nodes, reason })}
                />
            </div>
        </Card>
    }
}
