//! What jobs cost, what orders the queue, and what to know before trusting the tables.

use yew::prelude::*;

use super::assumed_mark;
use crate::site::{MemoryRule, Site, Subject};
use crate::ui::components::{Card, Column, Jargon, Row, fact, table, term};
use crate::units::{Tres, format_duration_words, format_memory_words, format_number};

pub fn weights_card(site: &Site) -> Html {
    let columns = [
        Column::Text("Partition"),
        Column::Number("GPU"),
        Column::Number("CPU"),
        Column::Number("GB of memory"),
    ];
    let rows = site.partitions_by_kind().into_iter().filter_map(|id| {
        let partition = site.partition(id);
        let name = super::families::name_in_weights(site, id)?;
        let weight = |tres: Tres, scale: f64| match partition.billing_weights.get(&tres) {
            Some(weight) => format!("{:.2}", weight * scale).into(),
            None => Html::from("–"),
        };
        let name = html! { <>{ name }{ assumed_mark(site, Subject::Weights, &partition.name) }</> };
        let cells = vec![name, weight(Tres::Gpu, 1.0), weight(Tres::Cpu, 1.0), weight(Tres::Memory, 1024.0)];
        Some(Row { cells, ..Row::default() })
    });
    let billing = &site.about.billing;
    let date = billing.weights_date.as_ref().map(|date| format!(", as of {date}")).unwrap_or_default();
    let actions = html! { <span class="small-print">{ format!("In {} an hour{date}", billing.unit) }</span> };
    html! {
        <Card title="Billing weights" {actions}>{ table("Table of billing weights", &columns, rows.collect()) }</Card>
    }
}

pub fn priority_card(site: &Site) -> Html {
    let (config, priority) = (&site.config, &site.config.priority);
    let setting = |name: Html, key: &str, value: String| {
        fact(name, html! { <>{ value }{ assumed_mark(site, Subject::Setting, key) }</> })
    };
    let factors = [
        (term(Jargon::FAIR_SHARE, "Fair share"), "PriorityWeightFairshare", priority.weight_fair_share),
        ("Time waited".into(), "PriorityWeightAge", priority.weight_age),
        ("Job size".into(), "PriorityWeightJobSize", priority.weight_job_size),
        ("Partition".into(), "PriorityWeightPartition", priority.weight_partition),
        ("QOS".into(), "PriorityWeightQOS", priority.weight_qos),
    ];
    let factors = factors.into_iter().filter(|&(_, _, weight)| priority.multifactor && weight > 0);
    let default_memory = match config.default_memory {
        Some(MemoryRule::PerCpu(size)) => format!("{} for each CPU", format_memory_words(size)),
        Some(MemoryRule::PerNode(size)) => format!("{} for each node", format_memory_words(size)),
        None => "All of the node's".to_owned(),
    };
    let combined = if priority.bill_largest_only { "the largest" } else { "the sum" };
    html! {
        <Card title="How jobs are charged and ordered">
            <div class="card-section stack">
                <p>
                    if site.nodes.iter().any(|node| node.instance.is_none()) {
                        { format!("An hour costs {combined} of each allocated ") }{ term(Jargon::TRES, "resource") }
                        { " times its weight. " }
                    }
                    { &site.about.billing.meaning }
                </p>
            </div>
            <div class="card-section stack">
                if factors.clone().next().is_some() {
                    <h3>{ "Most that each factor adds to " }{ term(Jargon::PRIORITY, "priority") }</h3>
                    <dl class="facts">{ for factors.map(|(name, key, weight)| setting(name, key, format_number(weight.into()))) }</dl>
                } else {
                    <p>{ "Jobs are served in the order in which they were submitted." }</p>
                }
            </div>
            <div class="card-section stack">
                <h3>{ "Other settings" }</h3>
                <dl class="facts">
                    if priority.multifactor { { setting("Usage halves in".into(), "PriorityDecayHalfLife", format_duration_words(priority.half_life)) } }
                    { setting("Default memory".into(), "DefMemPerCPU", default_memory) }
                    { setting("Highest array index".into(), "MaxArraySize", config.max_array_size.saturating_sub(1).to_string()) }
                    { fact(term(Jargon::BACKFILL, "Backfill"), if config.backfill.is_some() { "On" } else { "Off" }) }
                </dl>
            </div>
        </Card>
    }
}

/// The site's own notes, and the assumptions that no table has a place to mark.
pub fn notes_card(site: &Site) -> Html {
    let about = &site.about;
    let assumptions = about.assumptions.iter().filter(|each| match each.subject {
        // What is assumed of one folder is marked on its card in Usage, and means nothing without it.
        Subject::Storage => !each.names.iter().any(|name| name.starts_with('/')),
        subject => matches!(subject, Subject::Accounts | Subject::Load),
    });
    let assumptions = assumptions.map(|each| &each.why);
    let notes: Vec<&String> = about
        .notes
        .iter()
        .chain(&about.software.no_mpi)
        .chain(&about.software.no_modules)
        .chain(&about.software.no_conda)
        .chain(assumptions)
        .collect();
    html! {
        if !notes.is_empty() {
            <Card title="Worth knowing">
                <ul class="card-section cluster-notes">for note in notes { <li>{ note }</li> }</ul>
            </Card>
        }
    }
}
