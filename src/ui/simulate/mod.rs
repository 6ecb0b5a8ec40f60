//! The Simulate view: the controls of time, what just happened, the nodes, the queue and the user's job.
//!
//! Yew matches children by position, so one that comes and goes sits in an `if` or a fragment. Otherwise
//! its siblings would be made anew, and lose the focus.

pub(super) mod chart;
pub(super) mod ink;
mod inspection;
mod job;
mod node_map;
mod node_overview;
mod queue;
mod reclaim;
mod script;
mod story;
mod timeline;
mod transport;
mod trends;
mod turns;

use std::cell::LazyCell;
use std::rc::Rc;

use yew::prelude::*;

use self::turns::Turns;
use super::components::{Button, Look};
use super::player::{Control, Scope, control};
use super::state::{Store, use_store};
use crate::advice::assist::{Form, Setting};
use crate::advice::scene::{JobReport, Waiting, line, own_jobs};
use crate::sched::{Controller, Job, Plans};
use crate::session::Player;
use crate::site::{NodeId, PartitionId, Site, UserId};
use crate::world::World;

#[component]
pub fn Simulate() -> Html {
    let (store, inspection) = (use_store(), inspection::use_inspection());
    let turns = use_mut_ref(Turns::default);
    let (player, mut turns) = (store.player.borrow(), turns.borrow_mut());
    let plans = turns.begin_frame(&store);
    let scene = Scene::of(&store, &player, &plans);
    let cards: [&dyn Fn() -> Html; _] = [
        &|| story::card(&scene),
        &|| job::card(&scene),
        &|| node_map::card(&scene, &inspection),
        &|| timeline::card(&scene),
        &|| queue::card(&scene),
        &|| trends::card(&scene),
    ];
    html! {
        <div class="simulate" aria-busy={player.is_moving().then_some("true")}>
            { transport::bar(&scene) }
            { for cards.into_iter().enumerate().map(|(index, draw)| turns.card(index, draw)) }
        </div>
    }
}

/// Submits the draft and shows it in this view.
pub fn submit_button(store: &Store, look: Look) -> Html {
    let (title, onclick) = (store.draft.command_line(), control(store, |()| Control::Submit(Vec::new())));
    html! { <Button label="Submit" {look} {title} {onclick} /> }
}

/// As `squeue` shows it.
fn state_name(job: &Job) -> &'static str {
    job.shown_state().0
}

/// What the cards have in common.
struct Scene<'a> {
    store: &'a Store,
    player: &'a Player,
    world: &'a World,
    controller: &'a Controller,
    site: &'a Rc<Site>,
    plans: &'a Plans,
    viewer: UserId,
    /// Worked out only in a frame whose card asks for it.
    line: LazyCell<Vec<Waiting>, Box<dyn FnOnce() -> Vec<Waiting>>>,
    own_jobs: Vec<Rc<Job>>,
    /// Of the job that the user follows: the one that they chose, or else their newest.
    report: Option<JobReport>,
    /// `None` is every partition.
    scope: Option<PartitionId>,
}

impl<'a> Scene<'a> {
    fn of(store: &'a Store, player: &'a Player, plans: &'a Plans) -> Self {
        let (world, controller) = (&*store.world, store.simulation().controller());
        let (site, viewer) = (controller.site(), world.persona());
        let own_jobs = own_jobs(controller, viewer);
        let chosen = own_jobs.iter().find(|job| Some(job.id) == store.followed);
        let followed = chosen.or_else(|| own_jobs.iter().rev().max_by_key(|job| job.submitted_id()));
        let drafted =
            || site.partition_named(Form::read(&store.draft.script).value(Setting::Option("partition")));
        let scope = match store.scope {
            Scope::Mine => followed.map(|job| job.partition()).or_else(drafted),
            Scope::All => None,
            Scope::Partition(id) => Some(id).filter(|id| id.0 < site.partitions.len()),
        };
        let shared = store.world.clone();
        let report = followed.map(|job| JobReport::of(world, job));
        Self {
            store,
            player,
            world,
            controller,
            site,
            plans,
            viewer,
            line: LazyCell::new(Box::new(move || line(shared.simulation().controller()))),
            own_jobs,
            report,
            scope,
        }
    }

    fn scope_name(&self) -> &str {
        self.scope.map_or("all partitions", |id| &self.site.partition(id).name)
    }

    fn nodes_in_scope(&self) -> Vec<NodeId> {
        self.scope.map_or_else(|| self.site.node_ids().collect(), |id| self.site.partition(id).nodes.clone())
    }

    /// At most so many of `nodes`: those from the followed job's on, or from where it is planned.
    fn near_job(&self, nodes: &[NodeId], most: usize) -> Vec<NodeId> {
        let own = self.report.as_ref().and_then(|report| match &report.job.allocation {
            Some(held) => held.nodes().next(),
            None => self.plans.of(report.job.id)?.nodes.iter().copied().min(),
        });
        let first = nodes.iter().position(|&node| Some(node) == own).unwrap_or(0);
        nodes.iter().skip(first.min(nodes.len().saturating_sub(most))).take(most).copied().collect()
    }

    /// Its best place in any of its partitions.
    fn position_of(&self, job: &Job) -> Option<u32> {
        self.line.iter().filter(|entry| entry.job.id == job.id).filter_map(|entry| entry.position).min()
    }
}
