//! Each partition's state, limits and billing weights.

use yew::prelude::*;

use super::Desk;
use super::controls::{Cell, choice_cell};
use crate::site::Partition;
use crate::ui::components::{Card, Column, Row, table};
use crate::units::format_duration;
use crate::world::Change;

const COLUMNS: &[Column] = &[
    Column::Text("Partition"),
    Column::Text("State"),
    Column::Text("Time limit"),
    Column::Text("Tier"),
    Column::Text("Billing weights"),
];

pub fn card(desk: &Desk) -> Html {
    let rows = desk.site().partitions.iter().map(|partition| row(desk, partition)).collect();
    let actions = html! { <span class="small-print">{ "Jobs of a higher tier are placed first" }</span> };
    html! { <Card title="Partitions" {actions}>{ table("Settings of each partition", COLUMNS, rows) }</Card> }
}

fn row(desk: &Desk, partition: &Partition) -> Row {
    let name = &partition.name;
    let set = |key: &'static str| {
        let name = name.clone();
        desk.propose.reform(move |value| Change::Partition { name: name.clone(), key: key.to_owned(), value })
    };
    let cell = |what: &str, key, value: String, class: &'static str| {
        html! { <Cell label={format!("{what} of {name}")} {value} {class} onchange={set(key)} /> }
    };
    let states = ["UP", "DRAIN", "DOWN", "INACTIVE"];
    let cells = vec![
        name.into(),
        choice_cell(format!("State of {name}"), partition.state.name(), &states, set("State")),
        cell("Time limit", "MaxTime", format_duration(partition.max_time), "medium"),
        cell("Tier", "PriorityTier", partition.priority_tier.to_string(), ""),
        cell("Billing weights", "TRESBillingWeights", partition.billing_weights_text.clone(), "wide"),
    ];
    Row { cells, ..Row::default() }
}
