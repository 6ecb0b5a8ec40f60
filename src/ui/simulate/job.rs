//! The job that the user follows: how it stands, and what they can do about it.

use yew::prelude::*;

use super::script::ScriptRun;
use super::{Scene, reclaim, state_name, submit_button};
use crate::advice::scene::JobReport;
use crate::advice::{holdings, reason_in_words};
use crate::commands::programs::{Figure, ProgramRun};
use crate::sched::{Exit, Job, JobId, JobState};
use crate::session::{Action, Goal};
use crate::ui::components::{
    Button, Card, Choice, Jargon, Look, Select, Tone, assumed, callout, state_badge, term,
};
use crate::ui::frame::View;
use crate::ui::player::{Control, act, control};
use crate::units::{
    Seconds, count_of, format_cost, format_duration_short, format_duration_words, format_moment_brief,
    ordinal,
};
use crate::world::JobProgress;

const MOST_CHOICES: usize = 100;

pub fn card(scene: &Scene) -> Html {
    let Some(report) = &scene.report else { return invitation(scene) };
    let job = &*report.job;
    let actions = html! { <>{ state_badge(state_name(job)) }{ picker(scene, job) }</> };
    let onstep = (!job.is_finished()).then(|| {
        let goal = Goal::NextLine(job.id);
        control(scene.store, move |()| Control::Run(goal))
    });
    html! {
        <Card title="My job" class="my-job" {actions}>
            <div class="card-section stack">
                { figures(scene, report) }
                { standing(scene, job) }
                if let Some(program) = &report.program { { progress(scene, report, program) } }
                { grace(scene, report).unwrap_or_default() }
                if job.is_finished() {
                    <div class="commands">{ command(submit_button(scene.store, Look::Plain), &scene.store.draft.command_line()) }</div>
                    if job.allocation.is_some() { <p><a href={crate::ui::usage::address_of(job.id)}>{ "See what it used, and what to ask for next time" }</a></p> }
                } else {
                    { commands(scene, job) }
                    { reclaim::offer(scene, job).unwrap_or_default() }
                }
            </div>
            if let Some(progress) = scene.world.job_progress(job.id) { <ScriptRun {progress} {onstep} /> }
        </Card>
    }
}

fn invitation(scene: &Scene) -> Html {
    let draft = &scene.store.draft;
    let progress = JobProgress { script: draft.script.clone(), ..JobProgress::default() };
    html! {
        <Card title="My job" class="my-job" actions={html! { <span class="faint">{ "none yet" }</span> }}>
            <div class="card-section stack">
                <p>
                    { "Submit the script from " }<a href={View::Compose.fragment()}>{ "Compose" }</a>
                    { " to watch it wait, run and end, one event or one line at a time." }
                </p>
                <div class="commands">{ command(submit_button(scene.store, Look::Primary), &draft.command_line()) }</div>
            </div>
            <ScriptRun {progress} onstep={None::<Callback<()>>} />
        </Card>
    }
}

fn picker(scene: &Scene, followed: &Job) -> Html {
    let title = |job: &Job| format!("{} {}", job.label(), job.name);
    if scene.own_jobs.len() == 1 {
        return html! { <span class="faint job-title">{ title(followed) }</span> };
    }
    let listed = scene
        .own_jobs
        .iter()
        .enumerate()
        .filter(|(index, job)| *index < MOST_CHOICES || job.id == followed.id);
    let choices: Vec<Choice> = listed.map(|(_, job)| Choice::new(&job.id.to_string(), &title(job))).collect();
    let onchange = control(scene.store, |id: String| Control::Follow(JobId(id.parse().unwrap_or(0))));
    html! { <Select label="Job to follow" value={followed.id.to_string()} {choices} {onchange} /> }
}

fn figures(scene: &Scene, report: &JobReport) -> Html {
    let (job, now) = (&report.job, scene.world.now());
    let limit = Some(job.effective_limit(scene.site)).filter(|&limit| limit < crate::units::UNLIMITED);
    let limit = limit.map(|limit| format!("of {}", format_duration_words(limit))).unwrap_or_default();
    let (name, length, unit) = match () {
        _ if job.is_pending() => ("Waiting for", now - job.submit_time, ""),
        _ if job.is_configuring() => ("Booting for", job.elapsed(now), ""),
        _ if job.is_finished() => ("Ran for", job.elapsed(now), limit.as_str()),
        _ => ("Running for", job.elapsed(now), limit.as_str()),
    };
    let figure = |name: &str, value: String, unit: &str| html! { <p><span>{ name }</span><strong>{ value }</strong>{ " " }{ unit }</p> };
    html! {
        <div class="job-figures">
            { figure(name, format_duration_short(length), unit) }
            { figure(if job.is_finished() { "Cost" } else { "Cost so far" }, format_cost(report.cost), &scene.site.about.billing.unit) }
        </div>
    }
}

/// Why it waits, where it runs, or how it ended.
fn standing(scene: &Scene, job: &Job) -> Html {
    let site = scene.site;
    let partition = &site.partition(job.partition()).name;
    if job.is_pending() {
        let place = scene
            .position_of(job)
            .map(|position| format!("{} in line for {partition}. ", ordinal(position as usize)));
        let plan = scene.plans.of(job.id).map(|plan| {
            format!(
                "Planned for {}, if every job uses its whole time limit.",
                format_moment_brief(plan.start)
            )
        });
        return html! {
            <p>
                <strong>{ format!("{}: ", job.reason) }</strong>{ reason_in_words(scene.controller, job) }
                <span class="faint">{ " " }{ place }{ plan }</span>
            </p>
        };
    }
    let Some(held) = &job.allocation else {
        return html! { <p>{ "It left the queue without running." }</p> };
    };
    let ending = match job.exit {
        _ if job.is_configuring() => format!(" {}", reason_in_words(scene.controller, job)),
        _ if !job.is_finished() => String::new(),
        Exit::Code(code) => format!(" Exit code {code}."),
        Exit::Signal(signal) => format!(" Ended by signal {signal}."),
        Exit::OutOfMemory => " Killed for using too much memory.".to_owned(),
    };
    html! { <p>{ format!("{} on ", holdings(held)) }<strong>{ held.host_list(site) }</strong>{ format!(", in {partition}.{ending}") }</p> }
}

fn progress(scene: &Scene, report: &JobReport, program: &ProgramRun) -> Html {
    let (progress, now, job) = (&program.progress, scene.world.now(), &report.job);
    let saved = progress.saved(now);
    let done = if job.is_pending() { saved } else { progress.done(now) };
    let width = |work: Seconds| format!("width:{:.1}%", 100.0 * work as f64 / progress.total.max(1) as f64);
    let mut notes = vec![match progress.checkpoint_interval {
        None => "No checkpoints".to_owned(),
        Some(_) if saved == 0 => "No checkpoint yet".to_owned(),
        Some(_) => format!("Checkpoint at {}%", progress.percent(saved)),
    }];
    if job.restarts > 0 {
        let lost = match report.lost_work {
            0 => "no".to_owned(),
            lost => format!("{} of", format_duration_words(lost)),
        };
        notes.push(format!("{}, {lost} work lost", count_of(job.restarts, "restart")));
    }
    let doubt = program
        .assumed
        .contains(&Figure::RunTime)
        .then(|| assumed("No #SIM line gives this program's run time."));
    html! {
        <div class="progress">
            <p>
                <code>{ &program.name }</code>
                <span><strong>{ format!("{}%", progress.percent(done)) }</strong>{ format!(" of {}", format_duration_words(progress.total)) }{ doubt }</span>
            </p>
            <span class={classes!("progress-bar", progress.checkpoint_interval.map(|_| "saves"))} aria-hidden="true">
                <span style={width(done)} /><span style={width(saved)} />
            </span>
            <p class="small-print">{ for notes.into_iter().map(|note| html! { <span>{ note }</span> }) }</p>
        </div>
    }
}

fn grace(scene: &Scene, JobReport { job, program, .. }: &JobReport) -> Option<Html> {
    let (claim, now) = (job.preemption.filter(|_| job.state == JobState::Running)?, scene.world.now());
    let end = job.end_time?;
    let is_doomed = program.as_ref().is_some_and(|ProgramRun { progress, end: ending, .. }| {
        ending.is_none() && progress.checkpoint_interval.is_none() && progress.done(end) < progress.total
    });
    let fate = is_doomed.then_some(" With no checkpoint, this run's work will be lost.");
    let content = html! {
        <p>
            <strong>{ format_duration_short(end - now) }</strong>{ " of " }{ term(Jargon::GRACE, "grace") }
            { format!(" left before {} takes the node.", scene.site.accounts.user(claim.for_user).name) }{ fate }
        </p>
    };
    Some(callout(Tone::Warning, content))
}

fn commands(scene: &Scene, job: &Job) -> Html {
    let id = if job.count() > 1 { job.submitted_id().to_string() } else { job.label() };
    let button = |label: &'static str, program: &str| {
        let line = format!("{program} {id}");
        command(html! { <Button {label} onclick={act(scene.store, Action::Command(line.clone()))} /> }, &line)
    };
    html! {
        <div class="commands">
            { button("Cancel", "scancel") }
            if job.is_pending() {
                { if job.hold.is_some() { button("Release", "scontrol release") } else { button("Hold", "scontrol hold") } }
            }
        </div>
    }
}

/// A button beside the command that it stands for.
fn command(button: Html, line: &str) -> Html {
    html! { <>{ button }<code>{ line }</code></> }
}
