//! The queue: the viewer's jobs, then who waits in the partition and why.

use std::collections::BTreeMap;
use std::rc::Rc;

use yew::prelude::*;

use super::{Scene, state_name};
use crate::advice::reason_in_words;
use crate::advice::scene::Waiting;
use crate::sched::{Job, JobId};
use crate::site::PartitionId;
use crate::ui::components::{Card, Choice, Item, Select, long_list};
use crate::ui::player::{Control, Scope, control};
use crate::ui::why::WhyWaiting;
use crate::units::{count_of, format_duration_words, format_number};
use crate::world::World;

/// What a row will show, if it is ever scrolled to.
enum Entry {
    Heading(PartitionId),
    Job { job: Rc<Job>, position: Option<u32>, has_words: bool },
}

pub fn card(scene: &Scene) -> Html {
    let is_in_scope = |partition| scene.scope.is_none_or(|scope| scope == partition);
    let waiting: Vec<&Waiting> = scene.line.iter().filter(|entry| is_in_scope(entry.partition)).collect();
    let running = scene
        .controller
        .active_jobs()
        .filter(|job| job.holds_nodes() && is_in_scope(job.partition()))
        .count();
    let tasks: u64 = waiting.iter().map(|entry| u64::from(entry.job.count())).sum();
    let own = own_entries(scene);
    // Each row leaves room for the longest place.
    let is_listed = |entry: &&Waiting| is_in_scope(entry.partition) || entry.job.user == scene.viewer;
    let last = scene.line.iter().filter(is_listed).filter_map(|entry| entry.position).max().unwrap_or(0);
    let style = format!("--digits:{}", last.to_string().len());
    html! {
        <Card title="Queue" class="queue" actions={picker(scene)}>
            <div class="queue-rows" role="group" aria-label="Jobs in the queue" tabindex="0" {style}>
                if !own.is_empty() {
                    <h3>{ "Mine" }</h3>
                    { list(scene, own) }
                }
                <h3>
                    { format!("{} waiting", format_number(tasks)) }
                    <span>{ format!("{} running in {}", format_number(running as u64), scene.scope_name()) }</span>
                </h3>
                if waiting.is_empty() {
                    <p class="faint">{ "Nobody is in line. A job that fits starts at once." }</p>
                } else {
                    { list(scene, line_entries(scene, &waiting)) }
                }
            </div>
        </Card>
    }
}

fn picker(scene: &Scene) -> Html {
    let named = scene.site.partitions.iter().map(|partition| Choice::new(&partition.name, &partition.name));
    let choices: Vec<Choice> = [Choice::new("", "all")].into_iter().chain(named).collect();
    let value = scene.scope.map_or("", |id| &scene.site.partition(id).name).to_owned();
    let site = scene.site.clone();
    let onchange = control(scene.store, move |name: String| {
        Control::SetScope(site.partition_named(&name).map_or(Scope::All, Scope::Partition))
    });
    html! { <Select label="Partition" {value} {choices} {onchange} /> }
}

/// Each with its best place in any of its partitions.
fn own_entries(scene: &Scene) -> Vec<Entry> {
    let mut places: BTreeMap<JobId, u32> = BTreeMap::new();
    for Waiting { job, position, .. } in scene.line.iter().filter(|entry| entry.job.user == scene.viewer) {
        let Some(position) = *position else { continue };
        places.entry(job.id).and_modify(|best| *best = position.min(*best)).or_insert(position);
    }
    let entry = |job: &Rc<Job>| Entry::Job {
        job: job.clone(),
        position: places.get(&job.id).copied(),
        has_words: true,
    };
    scene.own_jobs.iter().filter(|job| !job.is_finished()).map(entry).collect()
}

/// A reason is put into words where it differs from the one above.
fn line_entries(scene: &Scene, waiting: &[&Waiting]) -> Vec<Entry> {
    let mut entries = Vec::new();
    for group in waiting.chunk_by(|a, b| a.partition == b.partition) {
        entries.extend(scene.scope.is_none().then_some(Entry::Heading(group[0].partition)));
        let mut explained = None;
        for Waiting { job, position, .. } in group.iter().copied() {
            let has_words = job.user != scene.viewer && explained.replace(&job.reason) != Some(&job.reason);
            entries.push(Entry::Job { job: job.clone(), position: *position, has_words });
        }
    }
    entries
}

fn list(scene: &Scene, entries: Vec<Entry>) -> Html {
    let world = scene.store.world.clone();
    long_list(entries.len(), move |index| match &entries[index] {
        Entry::Heading(partition) => {
            let content = world.simulation().site().partition(*partition).name.as_str().into();
            Item { class: Some("queue-partition"), title: None, content }
        }
        Entry::Job { job, position, has_words } => row(&world, job, *position, *has_words),
    })
}

fn row(world: &World, job: &Job, position: Option<u32>, has_words: bool) -> Item {
    let (controller, site) = (world.simulation().controller(), world.simulation().site());
    let wanted = job.shape.requested(site, site.partition(job.partition()));
    let size = if wanted.gpus > 0 { count_of(wanted.gpus, "GPU") } else { count_of(wanted.cpus, "CPU") };
    let tasks = if job.count() > 1 { format!("{} × ", job.count()) } else { String::new() };
    let word = if job.is_pending() { job.reason.to_string() } else { state_name(job).to_owned() };
    let words = has_words.then(|| match &job.allocation {
        Some(held) if job.holds_nodes() => format!("It is on {}.", held.host_list(site)),
        _ => reason_in_words(controller, job),
    });
    Item {
        class: (job.user == world.persona()).then_some(if job.is_pending() {
            "mine"
        } else {
            "mine started"
        }),
        title: Some(format!("{} {}: {word}", job.label(), job.name)),
        content: html! {
            <>
                <span class="faint">{ position.map_or("·".into(), |position| position.to_string()) }</span>
                <span>{ if job.count() > 1 { job.submitted_id().to_string() } else { job.label() } }</span>
                <span>{ &site.accounts.user(job.user).name }</span>
                <span class="faint">{ format!("{tasks}{size}, {}", format_duration_words(job.effective_limit(site))) }</span>
                <strong>{ word }</strong>
                if let Some(words) = words { <p>{ words }</p> }
                if job.is_pending() { <WhyWaiting id={job.id} /> }
            </>
        },
    }
}
