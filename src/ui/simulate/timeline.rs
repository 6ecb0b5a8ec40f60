//! The chart of jobs by node over time, with what the scheduler plans ahead.

use std::rc::Rc;

use yew::prelude::*;

use super::Scene;
use super::chart::{Chart, Mark, Plot};
use super::ink::{Ink, legend};
use crate::advice::scene::{Bar, Holder, bars, short_node_name};
use crate::sched::Plan;
use crate::sched::Power;
use crate::site::NodeId;
use crate::ui::components::{Card, Jargon, term};
use crate::units::{HOUR, Seconds, count_of, format_duration_words, format_moment_brief};

const FEWEST_ROWS: usize = 10;
const MOST_ROWS: usize = 40;
/// Where not all can be shown anyway, fewer are easier to read.
const ROWS_OF_A_SAMPLE: usize = 12;
const MOST_LABELS: usize = 14;
/// The part of a row that its node fills.
const ROW_FILL: f64 = 0.76;
/// Of a row. One GPU's lane alone would be too thin to find.
const THINNEST_OWN_BAR: f64 = 0.55;
/// How far the chart may reach each way from the present.
const REACHES: [Seconds; 5] = [6 * HOUR, 12 * HOUR, 24 * HOUR, 48 * HOUR, 96 * HOUR];

pub fn card(scene: &Scene) -> Html {
    let key = legend(vec![
        (Ink::Veil, "up to its time limit".into()),
        (Ink::Planned, term(Jargon::BACKFILL, "planned start")),
    ]);
    let actions = html! { <><span class="faint">{ scene.scope_name() }</span>{ key }</> };
    html! { <Card title="Jobs by node" class="timeline" {actions}><Chart plot={Rc::new(plot(scene))} /></Card> }
}

fn plot(scene: &Scene) -> Plot {
    let (controller, now, reach) = (scene.controller, scene.controller.now(), reach(scene));
    let rows = rows(scene);
    let times = now - reach..now + reach;
    // Rows count down from the top.
    let level = |node: NodeId, depth: f64| {
        -(rows.iter().position(|&row| row == node).unwrap_or(0) as f64 + depth * ROW_FILL)
    };
    let (bottom, hair) = (-(rows.len().max(1) as f64), reach / 300);

    let mut marks = Vec::new();
    for &node in &rows {
        marks
            .push((Ink::Lane, Mark::Block([(times.start, level(node, 0.0)), (times.end, level(node, 1.0))])));
    }
    let (own, others): (Vec<Bar>, _) = bars(controller, &rows, times.start, scene.viewer)
        .into_iter()
        .partition(|bar| bar.holder >= Holder::Me);
    for Bar { node, band, times, holder } in others {
        // The gap tells a job from the next one in its lane.
        let end = (times.end - hair).max(times.start);
        marks.push((
            holder.into(),
            Mark::Block([(times.start, level(node, band.start)), (end, level(node, band.end))]),
        ));
    }
    marks.push((Ink::Veil, Mark::Block([(now, 0.0), (times.end, bottom)])));
    for Bar { node, band, times, holder } in own {
        let spare = (THINNEST_OWN_BAR - (band.end - band.start)).max(0.0) / 2.0;
        let corners =
            |start, end| [(start, level(node, band.start - spare)), (end, level(node, band.end + spare))];
        let ink = if holder == Holder::Me { Ink::Mine } else { Ink::Grace };
        // Even a job of a second leaves a mark.
        marks.push((ink, Mark::Block(corners(times.start, times.end.min(now).max(times.start + 2 * hair)))));
        marks.extend((times.end > now).then(|| (ink, Mark::Frame(corners(now.max(times.start), times.end)))));
    }
    for plan in scene.plans.0.iter().filter(|plan| plan.start < times.end) {
        for &node in plan.nodes.iter().filter(|node| rows.contains(node)) {
            let corners = |end| [(plan.start, level(node, 0.0)), (end, level(node, 1.0))];
            marks.push((Ink::Planned, Mark::Block(corners(plan.start + 2 * hair))));
            marks.extend(is_mine(scene, plan).then(|| (Ink::Mine, Mark::Frame(corners(plan.end)))));
        }
    }
    let headroom = -bottom * 0.07;
    marks.push((Ink::Strong, Mark::Line(vec![(now, headroom / 3.0), (now, bottom)])));
    marks.push((Ink::Strong, Mark::Text((now, headroom), "now".into())));

    let labelled = rows.iter().step_by(rows.len().div_ceil(MOST_LABELS).max(1));
    let labels =
        labelled.map(|&node| (level(node, 0.5), short_node_name(scene.site, node).to_owned())).collect();
    Plot { description: describe(scene, &rows, reach), times, values: bottom..headroom, labels, marks }
}

/// The nodes in scope. If they are too many, those from the followed job's on.
fn rows(scene: &Scene) -> Vec<NodeId> {
    let mut nodes = scene.nodes_in_scope();
    // Where most nodes are off, their empty rows would crowd out the rest.
    let own_nodes = scene.report.as_ref().and_then(|report| report.job.allocation.as_ref());
    let matters = |&node: &NodeId| {
        scene.controller.power(node) != Power::Off
            || own_nodes.is_some_and(|held| held.share_on(node).is_some())
    };
    let used = nodes.iter().rposition(matters).map_or(0, |last| last + 1);
    nodes.truncate(used.max(FEWEST_ROWS));
    scene.near_job(&nodes, if nodes.len() > MOST_ROWS { ROWS_OF_A_SAMPLE } else { MOST_ROWS })
}

/// Far enough to show the followed job from its submission to its planned end.
fn reach(scene: &Scene) -> Seconds {
    let now = scene.controller.now();
    let needed =
        scene.report.as_ref().filter(|report| report.job.end_time.is_none_or(|end| now - end < REACHES[0]));
    let needed = needed.map_or(0, |report| {
        let end = scene.plans.of(report.job.id).map(|plan| plan.end).or(report.job.end_time);
        (now - report.first_submitted).max(end.unwrap_or(now) - now)
    });
    REACHES.into_iter().find(|&reach| reach >= needed).unwrap_or(REACHES[REACHES.len() - 1])
}

fn is_mine(scene: &Scene, plan: &Plan) -> bool {
    scene.controller.job(plan.job).is_some_and(|job| job.user == scene.viewer)
}

fn describe(scene: &Scene, rows: &[NodeId], reach: Seconds) -> String {
    let own = scene.report.as_ref().and_then(|report| match &report.job.allocation {
        Some(held) => Some(format!(
            " Yours started on {} at {}.",
            held.host_list(scene.site),
            format_moment_brief(report.job.start_time?)
        )),
        None => Some(format!(
            " Yours is planned for {}.",
            format_moment_brief(scene.plans.of(report.job.id)?.start)
        )),
    });
    format!(
        "The jobs on {} of {}, from {} ago to as far ahead. {}{}",
        count_of(rows.len(), "node"),
        scene.scope_name(),
        format_duration_words(reach),
        outlook(scene, rows),
        own.unwrap_or_default()
    )
}

/// What a reader takes from the bars: how busy the nodes are, and when that changes.
fn outlook(scene: &Scene, rows: &[NodeId]) -> String {
    let jobs_on = |node: &NodeId| &scene.controller.node(*node).jobs;
    let busy = rows.iter().filter(|node| !jobs_on(node).is_empty()).count();
    let ends = rows.iter().flat_map(jobs_on).filter_map(|&job| scene.controller.job(job)?.end_time);
    let plans = scene.plans.0.iter().filter(|plan| plan.nodes.iter().any(|node| rows.contains(node)));
    let next = |what: &str, time: Option<_>| {
        time.map(|time| format!(" The next {what} {}.", format_moment_brief(time))).unwrap_or_default()
    };
    format!(
        "Jobs run on {busy} of them now.{}{}",
        next("job to end does so by", ends.min()),
        next("planned start is at", plans.map(|plan| plan.start).min())
    )
}
