//! The partitions of a site that chooses them itself: a row for each family, and a column for each time limit.

use yew::prelude::*;

use super::assumed_mark;
use crate::site::{PartitionId, Route, Site, Subject};
use crate::ui::components::{Card, Column, Row, table, with_detail};
use crate::units::format_number;
use crate::units::{Seconds, format_duration_words};

pub fn card(site: &Site) -> Html {
    let mut limits: Vec<Seconds> = site.partitions.iter().map(|partition| partition.max_time).collect();
    limits.sort();
    limits.dedup();
    let headings: Vec<String> =
        limits.iter().map(|&limit| format!("Up to {}", format_duration_words(limit))).collect();
    let texts = ["Family", "For"].map(Column::Text);
    let columns: Vec<Column> =
        texts.into_iter().chain(headings.iter().map(|it| Column::Number(it))).collect();
    let rows = families(site).into_iter().map(|family| {
        let first = &site.partition(family[0]).name;
        let members: Vec<&str> = family.iter().map(|&id| site.partition(id).name.as_str()).collect();
        let name = with_detail(&family_name(site, &family), "Its partitions", &members.join(", "));
        let name = html! { <>{ name }{ assumed_mark(site, Subject::NodeList, first) }</> };
        let purpose = site.about.purposes.get(first).and_then(|purpose| purpose.split(',').next());
        let nodes = |&limit: &Seconds| match family.iter().map(|&id| site.partition(id)).find(|it| it.max_time == limit) {
            Some(partition) => html! { <span title={partition.name.clone()}>{ format_number(partition.nodes.len() as u64) }</span> },
            None => "–".into(),
        };
        let cells = [name, purpose.unwrap_or_default().into()].into_iter().chain(limits.iter().map(nodes)).collect();
        Row { cells, ..Row::default() }
    });
    let actions = html! { <span class="small-print">{ "The site chooses one for each job. Figures are the nodes that it may use" }</span> };
    html! { <Card title="Partitions" {actions}>{ table("Table of partitions", &columns, rows.collect()) }</Card> }
}

/// A family whose weights are all the same has one row, at its first partition.
pub fn name_in_weights(site: &Site, id: PartitionId) -> Option<String> {
    let is_like =
        |&other: &PartitionId| site.partition(other).billing_weights == site.partition(id).billing_weights;
    match families(site).into_iter().find(|family| family.contains(&id) && family.iter().all(is_like)) {
        Some(family) => (family[0] == id).then(|| family_name(site, &family)),
        None => Some(site.partition(id).name.clone()),
    }
}

/// In the site's order. A partition that no route names is a family of one.
fn families(site: &Site) -> Vec<Vec<PartitionId>> {
    let members =
        |route: &Route| route.partitions.iter().filter_map(|name| site.partition_named(name)).collect();
    let mut families: Vec<Vec<PartitionId>> = site.about.submit.routes.iter().map(members).collect();
    let others: Vec<_> =
        site.partition_ids().filter(|id| families.iter().all(|it| !it.contains(id))).collect();
    families.extend(others.into_iter().map(|id| vec![id]));
    families.retain(|family| !family.is_empty());
    families.sort();
    families.dedup();
    families
}

/// `gpu_b*` for `gpu_b1` and `gpu_b2`.
fn family_name(site: &Site, family: &[PartitionId]) -> String {
    let first = &site.partition(family[0]).name;
    let is_common = |start: &&str| family.iter().all(|&id| site.partition(id).name.starts_with(start));
    match (0..=first.len()).rev().filter_map(|end| first.get(..end)).find(is_common) {
        Some(start) if family.len() > 1 => format!("{start}*"),
        _ => first.clone(),
    }
}
