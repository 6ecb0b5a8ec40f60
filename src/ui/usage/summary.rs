//! The jobs of the past week, with their totals.

use std::rc::Rc;

use yew::prelude::*;

use super::pasted::Pasted;
use super::totals::{assumed_mark, percent, simulated_mark, tiles};
use super::{address_of, export_button};
use crate::advice::scene::own_jobs;
use crate::advice::usage::{format_energy, format_grams, jobs_in_csv, oversized_example, recent_jobs};
use crate::commands::metering::JobUsage;
use crate::session::{self, Goal};
use crate::site::Site;
use crate::ui::components::{Button, Card, Column, Look, Row, checkbox, long_table, state_badge};
use crate::ui::frame::View;
use crate::ui::player::Control;
use crate::ui::state::{Action, Notice, Store, use_store};
use crate::units::{format_cost, format_duration_words, format_moment_brief};
use crate::world::ScriptSubmission;

#[component]
pub fn Summary() -> Html {
    let (store, wants_all) = (use_store(), use_state(|| true));
    // An administrator has few jobs of their own, and needs one to see a tab at work.
    let is_administrator = store.world.may_administer();
    let user = (!(is_administrator && *wants_all)).then(|| store.user());
    let jobs = use_memo((store.revision, user), |_| recent_jobs(store.world.cluster(), user));
    let site = store.simulation().site();

    let whose =
        user.map_or("Every persona’s".into(), |user| format!("{}’s", site.accounts.user(user).name));
    let title = site.about.monitoring.title.as_deref().unwrap_or("Usage");
    let export = {
        let (site, jobs) = (Rc::clone(site), jobs.clone());
        export_button("jobs.csv".into(), move || jobs_in_csv(&site, &jobs))
    };
    let actions = html! {
        <>
            if is_administrator { { checkbox("Everyone’s", *wants_all, &{ let all = wants_all.setter(); Callback::from(move |on| all.set(on)) }) } }
            if !jobs.is_empty() { { export } }
        </>
    };
    html! {
        <>
            <div class="usage-introduction">
                <h2 class="view-title">{ title }</h2>
                <p class="faint">{ format!("{whose} jobs of the past 7 days") }{ simulated_mark(site) }</p>
            </div>
            if !jobs.is_empty() { { tiles(site, &jobs.iter().map(JobUsage::totals).sum()) } }
            <Card title="Jobs" {actions}>
                if jobs.is_empty() { { invitation(&store) } } else { { list(site.clone(), jobs.clone(), user.is_none()) } }
            </Card>
            <Pasted />
        </>
    }
}

fn list(site: Rc<Site>, jobs: Rc<Vec<JobUsage>>, shows_user: bool) -> Html {
    let texts = ["Job", "State", "Partition", "Started"].map(Column::Text);
    let numbers = ["Ran for", "Cost", "CPU", "Memory", "GPU", "Energy", "CO₂e"].map(Column::Number);
    let count = jobs.len();
    let row = move |index: usize| {
        let (site, usage) = (&*site, &jobs[index]);
        let (job, totals) = (&usage.job, usage.totals());
        let name = html! {
            <>
                <a class="usage-name" href={address_of(job.id)}>{ format!("{} {}", job.label(), job.name) }</a>
                if shows_user { <span class="faint">{ " " }{ &site.accounts.user(job.user).name }</span> }
                { assumed_mark(site, usage) }
            </>
        };
        let facts = [
            site.partition(job.partition()).name.clone(),
            usage.runs.first().map_or("–".into(), |run| format_moment_brief(run.times.start)),
            format_duration_words(totals.elapsed),
            format_cost(totals.cost),
            percent(totals.cpu),
            percent(totals.memory),
            percent(totals.gpu),
            format_energy(totals.joules),
            format_grams(totals.grams),
        ];
        let cells = [name, state_badge(job.shown_state().0)].into_iter().chain(facts.map(Html::from));
        Row { cells: cells.collect(), is_mine: false }
    };
    long_table("Jobs of the past 7 days", &[&texts[..], &numbers[..]].concat(), count, row)
}

fn invitation(store: &Store) -> Html {
    let onclick = {
        let store = store.clone();
        move |()| run_example(&store)
    };
    html! {
        <div class="card-section stack">
            <p>
                { "No jobs yet. Submit one from " }<a href={View::Compose.fragment()}>{ "Compose" }</a>
                { ", and come back to see what it used, what it wasted and what to ask for instead." }
            </p>
            <div><Button label="Run an over-sized example" look={Look::Primary} {onclick} /></div>
        </div>
    }
}

/// Submits it, lets the clock run to its end, and opens its page.
fn run_example(store: &Store) {
    let Some(text) = oversized_example(store.simulation(), store.user()) else {
        return store
            .dispatch(Action::Notify(Notice::new("This user cannot submit the site's first template.")));
    };
    let script = ScriptSubmission { text, file_name: "oversized.sh".into(), ..ScriptSubmission::default() };
    let first_free = store.simulation().controller().next_job_id();
    store.dispatch(Action::Control(Control::Act(session::Action::Submit(script))));
    // The player is shared, so it has the job already, unless that was refused.
    let own = own_jobs(store.player.borrow().session().world().simulation().controller(), store.user());
    let Some(id) = own.iter().map(|job| job.submitted_id()).filter(|&id| id >= first_free).max() else {
        return;
    };
    store.dispatch(Action::Go(View::Usage, id.to_string()));
    store.dispatch(Action::Control(Control::Run(Goal::JobEnds(id))));
}
