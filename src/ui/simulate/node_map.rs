//! The map of the nodes, with a cell for each GPU.

use std::rc::Rc;

use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use super::Scene;
use super::ink::{Ink, legend};
use super::inspection::Inspection;
use super::node_overview::overview;
use crate::advice::holdings;
use crate::advice::scene::{Holder, NodeGroup, NodeTile, node_groups, short_node_name};
use crate::sched::{Job, NodeSet, Power};
use crate::site::{NodeId, PartitionKind, Site};
use crate::ui::components::{Card, Item, Jargon, LongList, Same, Shape, meter, term, use_size};
use crate::units::{count_of, format_memory_words, format_moment_brief};
use crate::world::World;

/// A larger site is shown at a cell for each node, above the tiles of one partition in a box that scrolls.
const MOST_TILES: usize = 240;
const MOST_JOBS_IN_DETAIL: usize = 10;

pub fn card(scene: &Scene, inspection: &Inspection) -> Html {
    let nodes = usable_nodes(scene.site);
    let groups = node_groups(scene.controller, &nodes, scene.viewer);
    let is_large = nodes.len() > MOST_TILES;
    let order: Vec<NodeId> = match scene.scope {
        Some(_) if is_large => scene.nodes_in_scope(),
        _ => groups.iter().flat_map(|group| &group.tiles).map(|tile| tile.node).collect(),
    };
    let plan = scene.report.as_ref().and_then(|report| scene.plans.of(report.job.id));
    let held = scene.report.as_ref().and_then(|report| report.job.allocation.as_ref()?.nodes().next());
    let own = held.or_else(|| plan?.nodes.iter().copied().min()).filter(|_| is_large);
    let start = order.iter().position(|&node| Some(node) == own).unwrap_or(0);
    let inspected_here = inspection.node().filter(|node| order.contains(node));
    let map = Map {
        world: scene.store.world.clone(),
        planned: plan.map(|plan| plan.nodes.to_vec()).unwrap_or_default(),
        inspection: inspection.clone(),
        tab_stop: inspected_here.or(order.get(start).copied()),
        order: order.into(),
    };
    let scope = scene.scope.map_or("All partitions", |_| scene.scope_name()).to_owned();
    let actions = key(scene, &groups, is_large);
    html! {
        <Card title="Nodes" class="nodes" {actions}>
            if is_large {
                <LargeMap parts={Same(Rc::new(Parts { map, groups, start, scope }))} />
            } else {
                <div class="node-map" onkeydown={map.arrow_keys(1)}>{ for groups.iter().map(|group| map.group(group)) }</div>
            }
            if let Some(node) = inspected_here { { detail(scene, node, inspection) } }
        </Card>
    }
}

/// No job can run on a node that is in no partition.
fn usable_nodes(site: &Site) -> Vec<NodeId> {
    let members = site.partitions.iter().flat_map(|partition| partition.nodes.iter().copied());
    NodeSet::of(site, members).iter().collect()
}

struct Parts {
    map: Map,
    /// Of the whole site.
    groups: Vec<NodeGroup>,
    /// The place among the tiles of the followed job's node.
    start: usize,
    scope: String,
}

#[derive(PartialEq, Properties)]
struct LargeMapProps {
    parts: Same<Parts>,
}

#[component]
fn LargeMap(LargeMapProps { parts: Same(parts) }: &LargeMapProps) -> Html {
    let ruler = use_node_ref();
    let (width, _) = use_size(&ruler);
    let (Parts { map, groups, start, scope }, width) = (&**parts, width as usize);
    let site = map.world.simulation().site();
    let widest = map.order.iter().map(|&node| site.node(node).gpus.len()).max().unwrap_or(0);
    let longest = map.order.iter().max_by_key(|&&node| site.node(node).name.len());
    let letters = longest.map_or(0, |&node| short_node_name(site, node).chars().count());
    // In pixels: the cells or the name, and what is around them, with a share of the scroll bar.
    let in_a_row = (width / ((12 * cell_columns(widest)).max(7 * letters) + 16)).max(1);
    let item = Callback::from({
        let parts = parts.clone();
        move |row: usize| {
            let Parts { map, .. } = &*parts;
            let (controller, viewer) = (map.world.simulation().controller(), map.world.persona());
            let nodes = map.order.iter().skip(row * in_a_row).take(in_a_row);
            let content = nodes.map(|&node| map.tile(&NodeTile::of(controller, node, viewer))).collect();
            Item { class: Some("node-row"), title: None, content }
        }
    });
    let nodes = format!(
        " {}{}",
        count_of(map.order.len(), "node"),
        if widest > 0 { ", with a cell for each GPU" } else { "" }
    );
    html! {
        <div class="large-map" onkeydown={map.arrow_keys(in_a_row)}>
            <div ref={ruler} />
            if width > 0 {
                { overview(site, groups, width) }
                <div class="node-group">
                    <p><strong>{ scope }</strong>{ nodes }</p>
                    <div class="node-rows" role="group" aria-label={format!("Nodes of {scope}")} style={format!("--in-a-row:{in_a_row}")}>
                        <LongList count={map.order.len().div_ceil(in_a_row)} shape={Shape::Plain} {item} shown={start / in_a_row} />
                    </div>
                </div>
            }
        </div>
    }
}

fn cell_columns(cells: usize) -> usize {
    cells.div_ceil(2).clamp(2, 8)
}

struct Map {
    world: Rc<World>,
    /// The nodes that have tiles.
    order: Rc<[NodeId]>,
    /// For the followed job.
    planned: Vec<NodeId>,
    inspection: Inspection,
    /// Tab stops at one tile only, and the arrow keys reach the rest.
    tab_stop: Option<NodeId>,
}

impl Map {
    /// Up and Down go by `in_a_row` tiles.
    fn arrow_keys(&self, in_a_row: usize) -> Callback<KeyboardEvent> {
        let (order, inspection) = (self.order.clone(), self.inspection.clone());
        Callback::from(move |event| move_focus(&event, &order, in_a_row, &inspection))
    }

    fn group(&self, group: &NodeGroup) -> Html {
        let site = self.world.simulation().site();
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
        let (controller, id) = (self.world.simulation().controller(), tile.node);
        let (node, used) = (controller.site().node(id), controller.node_use(id));
        let (mark, remark) = match tile.foremost {
            Holder::Me | Holder::MeLeaving => (Some("mine"), ", your job is here"),
            _ if self.planned.contains(&id) => (Some("planned"), ", your job is planned here"),
            Holder::OutOfService => (None, ", out of service"),
            _ if controller.power(id) >= Power::Stopping => (Some("off"), ", switched off"),
            _ => (None, ""),
        };
        let label = format!("{}: {} of {} free{remark}", node.name, tile.free_cells(), tile.cells.len());
        let is_inspected = self.inspection.node() == Some(id);
        html! {
            <button
                type="button"
                id={tile_id(id)}
                class={classes!("node", mark, is_inspected.then_some("inspected"))}
                style={format!("--columns:{}", cell_columns(tile.cells.len()))}
                tabindex={if self.tab_stop == Some(id) { "0" } else { "-1" }}
                aria-label={label}
                aria-describedby={is_inspected.then_some("node-detail")}
                // A map that scrolls under a resting pointer gets `mouseenter`, but not this.
                onmousemove={self.inspection.setting(Some(id))}
                onfocus={self.inspection.setting(Some(id))}
                onmouseleave={self.inspection.on_pointer_leaving()}
                onblur={self.inspection.setting(None)}
            >
                <span class="node-name" data-name={short_node_name(controller.site(), id).to_owned()} />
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

fn move_focus(event: &KeyboardEvent, order: &[NodeId], in_a_row: usize, inspection: &Inspection) {
    let focused = event.target_unchecked_into::<HtmlElement>().id();
    let Some(index) = order.iter().position(|&node| tile_id(node) == focused) else { return };
    let last = order.len() - 1;
    let place = match event.key().as_str() {
        "ArrowDown" if index < last => (index + in_a_row).min(last),
        "ArrowUp" if index > 0 => index.saturating_sub(in_a_row),
        "ArrowRight" | "ArrowDown" => (index + 1) % order.len(),
        "ArrowLeft" | "ArrowUp" => index.checked_sub(1).unwrap_or(last),
        "Home" => 0,
        "End" => last,
        "Escape" => return inspection.set(None),
        _ => return,
    };
    event.prevent_default();
    let next = gloo::utils::document().get_element_by_id(&tile_id(order[place]));
    if let Some(next) = next.and_then(|next| next.dyn_into::<HtmlElement>().ok()) {
        _ = next.focus();
    }
}

/// Names only the colours that this site, at this moment, can show.
fn key(scene: &Scene, groups: &[NodeGroup], is_large: bool) -> Html {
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
        (is_large, "a cell for each node"),
        (!is_large && !scene.site.gpu_types.is_empty(), "a cell for each GPU"),
        (scene.site.config.suspend_time.is_some(), "dashed nodes are off"),
    ];
    let notes: Vec<&str> = notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect();
    html! { <><span class="faint">{ notes.join("; ") }</span>{ legend(entries) }</> }
}

fn detail(scene: &Scene, id: NodeId, inspection: &Inspection) -> Html {
    let (site, controller) = (scene.site, scene.controller);
    let (node, status, used) = (site.node(id), controller.node(id), controller.node_use(id));
    let partitions: Vec<&str> =
        site.partitions_of(id).map(|partition| site.partition(partition).name.as_str()).collect();
    let jobs = status.jobs.iter().filter_map(|&job| controller.job(job)).take(MOST_JOBS_IN_DETAIL);
    let unlisted = status.jobs.len().saturating_sub(MOST_JOBS_IN_DETAIL);
    html! {
        <div key={id.0} id="node-detail" class="node-detail" role="tooltip"
            onmouseenter={inspection.setting(Some(id))} onmouseleave={inspection.setting(None)}>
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
