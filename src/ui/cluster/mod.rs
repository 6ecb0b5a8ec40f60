//! The Cluster view: what the site has, who may use it, and what it costs.

mod families;
mod instances;
mod nodes;
mod partitions;
mod registration;
mod rules;
mod sharing;
mod slips;

use yew::prelude::*;

use super::components::{Card, Tone, assumed, badge};
use super::frame::View;
use super::state::use_store;
use crate::site::{PartitionKind, Site, Subject};
use crate::units::count_of;

#[component]
pub fn Cluster() -> Html {
    let store = use_store();
    if let Some(view) = super::import::view(&store) {
        return view;
    }
    let site = &*store.site;
    html! {
        <div class="document stack">
            { introduction(site) }
            { super::import::site_tools(&store) }
            if !site.about.switches.is_empty() {
                <Card title="The cluster's set-up"><div class="card-section">{ super::switches::list(&store) }</div></Card>
            }
            { partitions::card(site) }
            { instances::card(store.simulation().controller()) }
            if site.partitions.len() > 1 { if !site.chooses_partitions() { { sharing::card(site) } } }
            <div class="cluster-pair">
                if site.nodes.iter().any(|node| node.instance.is_none()) { { rules::weights_card(store.simulation().site()) } }
                { rules::priority_card(site) }
            </div>
            <registration::Portal />
            { nodes::card(site) }
            { rules::notes_card(site) }
            <slips::Slips />
        </div>
    }
}

fn introduction(site: &Site) -> Html {
    let total = |amount: fn(&crate::site::Node) -> u64| site.nodes.iter().map(amount).sum::<u64>();
    let totals = [
        count_of(site.nodes.len(), "node"),
        count_of(total(|node| node.gpus.len() as u64), "GPU"),
        count_of(total(|node| node.cpus.into()), "CPU"),
        count_of(site.partitions.len(), "partition"),
    ];
    html! {
        <div class="cluster-introduction">
            <div class="stack">
                <h2 class="view-title">{ &site.about.title }</h2>
                <p class="faint">{ &site.about.description }</p>
                <p class="small-print"><a href={View::Admin.fragment()}>{ "Try a change as its administrator" }</a></p>
            </div>
            <ul class="cluster-totals">
                for (number, noun) in totals.iter().filter_map(|total| total.split_once(' ').filter(|(number, _)| *number != "0")) {
                    <li><strong>{ number }</strong>{ " " }{ noun }</li>
                }
            </ul>
        </div>
    }
}

/// The mark for a value that the site has not published, or nothing.
fn assumed_mark(site: &Site, subject: Subject, name: &str) -> Html {
    site.about.assumed(subject, name).map(assumed).unwrap_or_default()
}

fn kind_tone(kind: PartitionKind) -> Tone {
    match kind {
        PartitionKind::Open => Tone::Good,
        PartitionKind::Project => Tone::Info,
        PartitionKind::Risk => Tone::Warning,
    }
}

fn kind_badge(kind: PartitionKind) -> Html {
    let name = match kind {
        PartitionKind::Open => "Open",
        PartitionKind::Project => "Project",
        PartitionKind::Risk => "Risk",
    };
    badge(kind_tone(kind), name)
}
