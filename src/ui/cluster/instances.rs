//! The rented nodes: their prices, which are on, and what they have cost.

use yew::prelude::*;

use crate::advice::instance_assumptions;
use crate::sched::{Controller, Power};
use crate::site::{Instance, NodeId};
use crate::ui::components::{Card, Column, Row, assumed, fact, table};
use crate::units::{compress_hosts, format_cost, format_duration_words};

const COLUMNS: &[Column] = &[
    Column::Text("Nodes"),
    Column::Text("Instance type"),
    Column::Text("Idle for"),
    Column::Number("On now"),
    Column::Number("Price an hour"),
];

pub fn card(controller: &Controller) -> Html {
    let site = controller.site();
    let ids: Vec<NodeId> = site.node_ids().collect();
    let kind = |&id: &NodeId| (site.node(id).instance, site.idle_time_of(id));
    let runs = ids.chunk_by(|left, right| kind(left) == kind(right));
    let rows: Vec<Row> =
        runs.filter_map(|run| Some(row(controller, run, site.instance_of(run[0])?))).collect();
    let (spent, unit) = (controller.spending(), &site.about.billing.unit);
    let amounts = [
        ("Running jobs", spent.busy),
        ("Booting", spent.booting),
        ("Idle", spent.idle),
        ("In all", spent.total()),
    ];
    let doubts = instance_assumptions(site).collect::<Vec<_>>().join(" ");
    let actions = html! {
        <span class="small-print">
            { format!("In {unit}. One boots in {}", format_duration_words(site.boot_time())) }
            if !doubts.is_empty() { { assumed(&doubts) } }
        </span>
    };
    html! {
        if !rows.is_empty() {
            <Card title="Instances" {actions}>
                { table("Table of instances", COLUMNS, rows) }
                <div class="card-section stack">
                    <h3>{ "Spent in this simulation, by all users" }</h3>
                    <dl class="facts">{ for amounts.map(|(name, cost)| fact(name, format!("{} {unit}", format_cost(cost)))) }</dl>
                </div>
            </Card>
        }
    }
}

fn row(controller: &Controller, run: &[NodeId], instance: &Instance) -> Row {
    let site = controller.site();
    let on = run.iter().filter(|&&id| matches!(controller.power(id), Power::On | Power::Booting)).count();
    let idle = site.idle_time_of(run[0]).map(|idle| format!("{}, then stopped", format_duration_words(idle)));
    let cells = vec![
        compress_hosts(run.iter().map(|&id| &site.node(id).name)).into(),
        html! { <><code>{ &instance.kind }</code>{ instance.spot.then_some(" spot") }</> },
        idle.unwrap_or_else(|| "Always on".to_owned()).into(),
        format!("{on} of {}", run.len()).into(),
        format_cost(instance.price).into(),
    ];
    Row { cells, ..Row::default() }
}
