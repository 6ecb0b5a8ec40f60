//! The queue: the viewer's jobs, then who waits in the partition and why.

use yew::prelude::*;

use super::{Scene, state_name};
use crate::advice::reason_in_words;
use crate::advice::scene::Waiting;
use crate::sched::Job;
use crate::ui::components::{Card, Choice, Select};
use crate::ui::player::{Control, Scope, control};
use crate::ui::why::WhyWaiting;
use crate::units::{count_of, format_duration_words};

const MOST_ROWS: usize = 60;

pub fn card(scene: &Scene) -> Html {
    let is_in_scope = |partition| scene.scope.is_none_or(|scope| scope == partition);
    let waiting: Vec<&Waiting> = scene.line.iter().filter(|entry| is_in_scope(entry.partition)).collect();
    let running = scene
        .controller
        .active_jobs()
        .filter(|job| job.holds_nodes() && is_in_scope(job.partition()))
        .count();
    let tasks: u32 = waiting.iter().map(|entry| entry.job.count()).sum();
    let own: Vec<&Job> = scene.own_jobs.iter().filter(|job| !job.is_finished()).map(|job| &**job).collect();
    html! {
        <Card title="Queue" class="queue" actions={picker(scene)}>
            <div class="queue-rows" role="group" aria-label="Jobs in the queue" tabindex="0">
                if !own.is_empty() {
                    <h3>{ "Mine" }</h3>
                    <ul>{ for own.iter().take(MOST_ROWS).map(|job| own_row(scene, job)) }{ remainder(own.len()) }</ul>
                }
                <h3>{ format!("{tasks} waiting") }<span>{ format!("{running} running in {}", scene.scope_name()) }</span></h3>
                if waiting.is_empty() {
                    <p class="faint">{ "Nobody is in line. A job that fits starts at once." }</p>
                } else {
                    <ul>{ line_rows(scene, &waiting) }{ remainder(waiting.len()) }</ul>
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

fn own_row(scene: &Scene, job: &Job) -> Html {
    let words = match &job.allocation {
        Some(held) if job.holds_nodes() => format!("It is on {}.", held.host_list(scene.site)),
        _ => reason_in_words(scene.controller, job),
    };
    row(scene, job, scene.position_of(job), Some(&words))
}

/// A reason is put into words where it differs from the one above.
fn line_rows(scene: &Scene, waiting: &[&Waiting]) -> Html {
    let mut rows = Vec::new();
    for group in waiting[..waiting.len().min(MOST_ROWS)].chunk_by(|a, b| a.partition == b.partition) {
        if scene.scope.is_none() {
            rows.push(
                html! { <li class="queue-partition">{ &scene.site.partition(group[0].partition).name }</li> },
            );
        }
        let mut explained = None;
        for Waiting { job, position, .. } in group.iter().copied() {
            let is_new = job.user != scene.viewer && explained.replace(&job.reason) != Some(&job.reason);
            let words = is_new.then(|| reason_in_words(scene.controller, job));
            rows.push(row(scene, job, *position, words.as_deref()));
        }
    }
    rows.into_iter().collect()
}

fn row(scene: &Scene, job: &Job, position: Option<u32>, words: Option<&str>) -> Html {
    let site = scene.site;
    let wanted = job.shape.requested(site, site.partition(job.partition()));
    let size = if wanted.gpus > 0 { count_of(wanted.gpus, "GPU") } else { count_of(wanted.cpus, "CPU") };
    let tasks = if job.count() > 1 { format!("{} × ", job.count()) } else { String::new() };
    let word = if job.is_pending() { job.reason.to_string() } else { state_name(job).to_owned() };
    html! {
        <li class={(job.user == scene.viewer).then_some("mine")} title={format!("{} {}: {word}", job.label(), job.name)}>
            <span class="faint">{ position.map_or("·".into(), |position| position.to_string()) }</span>
            <span>{ job.submitted_id().to_string() }</span>
            <span>{ &site.accounts.user(job.user).name }</span>
            <span class="faint">{ format!("{tasks}{size}, {}", format_duration_words(job.effective_limit(site))) }</span>
            <strong>{ word }</strong>
            if let Some(words) = words { <p>{ words }</p> }
            if job.is_pending() { <WhyWaiting id={job.id} /> }
        </li>
    }
}

fn remainder(count: usize) -> Html {
    html! { if count > MOST_ROWS { <li class="queue-partition">{ format!("and {} more", count - MOST_ROWS) }</li> } }
}
