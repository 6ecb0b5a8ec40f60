//! The map of the nodes, with a cell for each GPU.

use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use super::Scene;
use super::ink::{Ink, legend};
use crate::advice::holdings;
use crate::advice::scene::{Holder, NodeGroup, NodeTile, node_groups, short_node_name};
use crate::sched::{Job, Power};
use crate::site::{NodeId, PartitionKind};
use crate::ui::components::{Card, Jargon, meter, term};
use crate::units::{count_of, format_memory_words, format_moment_brief, format_number};

/// A larger site is shown at a cell for each node, with tiles for only a few.
const MOST_TILES: usize = 240;
const TILES_OF_A_LARGE_SITE: usize = 12;
const MOST_JOBS_IN_DETAIL: usize = 10;

/// The node under the pointer or the focus.
pub type Inspected = UseStateHandle<Option<NodeId>>;

pub fn card(scene: &Scene, inspected: &Inspected) -> Html {
    // No job can run on a node that is in no partition.
    let mut nodes: Vec<NodeId> = scene.site.node_ids().collect();
    nodes.retain(|&node| scene.site.partitions_of(node).next().is_some());
    let all = nodes.len();
    let whole = (all > MOST_TILES).then(|| overview(scene, &nodes));
    if whole.is_some() {
        nodes = scene.near_job(&scene.nodes_in_scope(), TILES_OF_A_LARGE_SITE);
    }
    let groups = node_groups(scene.controller, &nodes, scene.viewer);
    let order: Vec<NodeId> = groups.iter().flat_map(|group| &group.tiles).map(|tile| tile.node).collect();
    let map = Map { scene, inspected, tab_stop: inspected.or(order.first().copied()) };
    let onkeydown = {
        let inspected = inspected.clone();
        move |event: KeyboardEvent| move_focus(&event, &order, &inspected)
    };
    html! {
        <Card title="Nodes" class="nodes" actions={key(scene, &groups)}>
            { whole }
            <div class="node-map" {onkeydown}>{ for groups.iter().map(|group| map.group(group)) }</div>
            if nodes.len() < all { <p class="small-print">{ format!("Above, a cell for each of {}. Below, {} from {}.", count_of(all, "node"), nodes.len(), scene.scope_name()) }</p> }
            if let Some(node) = inspected.filter(|node| nodes.contains(node)) { { detail(scene, node) } }
        </Card>
    }
}

/// Each node in the colour of the job on it that matters most to the viewer.
fn overview(scene: &Scene, nodes: &[NodeId]) -> Html {
    let group = |group: &NodeGroup| {
        let name = group.kind.map_or("No GPU", |kind| scene.site.gpu_label(kind));
        let idle = group.tiles.iter().filter(|tile| tile.foremost == Holder::Nobody).count();
        html! {
            <div class="node-group">
                <p><strong>{ name }</strong>{ format!(" {} of {} idle", format_number(idle as u64), count_of(group.tiles.len(), "node")) }</p>
                <div aria-hidden="true">{ for group.tiles.iter().map(|tile| Ink::from(tile.foremost).swatch()) }</div>
            </div>
        }
    };
    html! { <div class="node-overview">{ for node_groups(scene.controller, nodes, scene.viewer).iter().map(group) }</div> }
}

struct Map<'a> {
    scene: &'a Scene<'a>,
    inspected: &'a Inspected,
    /// Tab stops at one tile only, and the arrow keys reach the rest.
    tab_stop: Option<NodeId>,
}

impl Map<'_> {
    fn group(&self, group: &NodeGroup) -> Html {
        let site = self.scene.site;
        let instance =
            group.tiles.first().and_then(|tile| site.instance_of(tile.node)).map(|each| each.kind.as_str());
        let name = instance.unwrap_or_else(|| group.kind.map_or("No GPU", |kind| site.gpu_label(kind)));
        html! {
            <div class="node-group" role="group" aria-label={name.to_owned()}>
                <p><strong>{ name }</strong>if group.tiles.len() > 1 { { format!(" {} free", group.free_cells()) } }</p>
                <div>{ for group.tiles.iter().map(|tile| self.tile(tile)) }</div>
            </div>
        }
    }

    fn tile(&self, tile: &NodeTile) -> Html {
        let (scene, id) = (self.scene, tile.node);
        let (node, used) = (scene.site.node(id), scene.controller.node_use(id));
        let is_planned = || {
            scene
                .report
                .as_ref()
                .and_then(|report| scene.plans.of(report.job.id))
                .is_some_and(|plan| plan.nodes.contains(&id))
        };
        let (mark, remark) = match tile.foremost {
            Holder::Me | Holder::MeLeaving => (Some("mine"), ", your job is here"),
            _ if is_planned() => (Some("planned"), ", your job is planned here"),
            Holder::OutOfService => (None, ", out of service"),
            _ if scene.controller.power(id) >= Power::Stopping => (Some("off"), ", switched off"),
            _ => (None, ""),
        };
        let label = format!("{}: {} of {} free{remark}", node.name, tile.free_cells(), tile.cells.len());
        let inspect = |node| {
            let inspected = self.inspected.setter();
            Callback::from(move |()| inspected.set(node))
        };
        let (enter, leave, is_inspected) = (inspect(Some(id)), inspect(None), **self.inspected == Some(id));
        html! {
            <button
                type="button"
                id={tile_id(id)}
                class={classes!("node", mark, is_inspected.then_some("inspected"))}
                style={format!("--columns:{}", tile.cells.len().div_ceil(2).clamp(2, 8))}
                tabindex={if self.tab_stop == Some(id) { "0" } else { "-1" }}
                aria-label={label}
                aria-describedby={is_inspected.then_some("node-detail")}
                onmouseenter={enter.reform(drop)}
                onfocus={enter.reform(drop)}
                onmouseleave={leave.reform(drop)}
                onblur={leave.reform(drop)}
            >
                <span class="node-name" data-name={short_node_name(scene.site, id).to_owned()} />
                <span class="node-cells">{ for tile.cells.iter().map(|&holder| Ink::from(holder).swatch()) }</span>
                { meter(f64::from(used.cpus) / f64::from(node.cpus.max(1))) }
                { meter(used.memory as f64 / node.memory.max(1) as f64) }
            </button>
        }
    }
}

fn tile_id(node: NodeId) -> String {
    format!("node-{}", node.0)
}

fn move_focus(event: &KeyboardEvent, order: &[NodeId], inspected: &Inspected) {
    let step = match event.key().as_str() {
        "ArrowRight" | "ArrowDown" => 1,
        "ArrowLeft" | "ArrowUp" => order.len() - 1,
        "Escape" => return inspected.set(None),
        _ => return,
    };
    event.prevent_default();
    let focused = event.target_unchecked_into::<HtmlElement>().id();
    let index = order.iter().position(|&node| tile_id(node) == focused).unwrap_or(0);
    let next = gloo::utils::document().get_element_by_id(&tile_id(order[(index + step) % order.len()]));
    if let Some(next) = next.and_then(|next| next.dyn_into::<HtmlElement>().ok()) {
        _ = next.focus();
    }
}

/// Names only the colours that this site, at this moment, can show.
fn key(scene: &Scene, groups: &[NodeGroup]) -> Html {
    let mut entries = vec![(Ink::Mine, "mine".into()), (Ink::Other, "others".into())];
    if scene.site.partition_ids().any(|id| scene.site.partition_kind(id) == PartitionKind::Risk) {
        entries.push((Ink::Borrowed, term(Jargon::PREEMPTION, "preemptible")));
        entries.push((Ink::Grace, term(Jargon::GRACE, "in grace")));
    }
    entries.push((Ink::Free, "free".into()));
    if groups.iter().flat_map(|group| &group.tiles).any(|tile| tile.cells.contains(&Holder::OutOfService)) {
        entries.push((Ink::OutOfService, "out of service".into()));
    }
    let notes = [
        (!scene.site.gpu_types.is_empty(), "a cell for each GPU"),
        (scene.site.config.suspend_time.is_some(), "dashed nodes are off"),
    ];
    let notes: Vec<&str> = notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect();
    html! { <><span class="faint">{ notes.join("; ") }</span>{ legend(entries) }</> }
}

fn detail(scene: &Scene, id: NodeId) -> Html {
    let (site, controller) = (scene.site, scene.controller);
    let (node, status, used) = (site.node(id), controller.node(id), controller.node_use(id));
    let partitions: Vec<&str> =
        site.partitions_of(id).map(|partition| site.partition(partition).name.as_str()).collect();
    let jobs = status.jobs.iter().filter_map(|&job| controller.job(job)).take(MOST_JOBS_IN_DETAIL);
    let unlisted = status.jobs.len().saturating_sub(MOST_JOBS_IN_DETAIL);
    html! {
        <div id="node-detail" class="node-detail" role="tooltip">
            <p><strong>{ &node.name }</strong><span class="faint">{ format!(" in {}", partitions.join(", ")) }</span></p>
            { match controller.power(id) {
                Power::On => Html::default(),
                Power::Booting => html! { <p>{ "Booting" }</p> },
                Power::Stopping => html! { <p>{ "Being switched off" }</p> },
                Power::Off => html! { <p>{ "Switched off, until a job needs it" }</p> },
            } }
            if status.down || status.draining {
                <p>
                    { if status.down { "Down" } else { "Taking no new jobs" } }
                    { status.note.as_ref().map(|note| format!(": {}", note.text)) }
                </p>
            }
            <p>{ format!("Upper bar: {} of {} in use", used.cpus, count_of(node.cpus, "CPU")) }</p>
            <p>{ format!("Lower bar: {} of {} of memory", format_memory_words(used.memory), format_memory_words(node.memory)) }</p>
            <ul>
                { for jobs.map(|job| occupant(scene, job)) }
                if unlisted > 0 { <li>{ format!("and {unlisted} more") }</li> }
            </ul>
        </div>
    }
}

fn occupant(scene: &Scene, job: &Job) -> Html {
    html! {
        <li>
            { Ink::from(Holder::of(scene.controller, job, scene.viewer)).swatch() }
            <strong>{ &scene.site.accounts.user(job.user).name }</strong>
            <span>{ job.allocation.as_deref().map(holdings) }</span>
            <span class="faint">{ job.end_time.map(|end| format!("by {}", format_moment_brief(end))) }</span>
        </li>
    }
}
