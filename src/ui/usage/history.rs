//! A job's waits and runs, across its preemptions.

use std::rc::Rc;

use yew::prelude::*;

use super::chart::label;
use crate::advice::usage::format_energy;
use crate::commands::metering::{JobUsage, RunUsage};
use crate::site::Site;
use crate::ui::components::{Card, Column, Jargon, Row, state_badge, table, term};
use crate::ui::simulate::chart::{Chart, Mark, Plot};
use crate::ui::simulate::ink::{Ink, legend};
use crate::units::{Time, count_of, format_cost, format_duration_words, format_moment_brief};

pub fn card(site: &Site, usage: &JobUsage) -> Html {
    let texts = ["Run", "Outcome", "Nodes", "Started"].map(Column::Text);
    let numbers = ["Waited", "Ran for", "Work lost", "Cost", "Energy"].map(Column::Number);
    let row = |(index, run): (usize, &RunUsage)| {
        let claim = run
            .job
            .preemption
            .map(|claim| format!(" claimed by {}", site.accounts.user(claim.for_user).name));
        let outcome =
            html! { <>{ state_badge(run.job.shown_state().0) }<span class="faint">{ claim }</span></> };
        let facts = [
            run.allocation.host_list(site),
            format_moment_brief(run.times.start),
            format_duration_words(run.time_waited()),
            format_duration_words(run.totals.elapsed),
            Some(usage.work_lost(index)).filter(|&lost| lost > 0).map_or("–".into(), format_duration_words),
            format_cost(run.totals.cost),
            format_energy(run.totals.joules),
        ];
        let cells = [Html::from(index + 1), outcome].into_iter().chain(facts.map(Html::from));
        Row { cells: cells.collect(), is_mine: false }
    };
    let has_grace = usage.runs.iter().any(|run| run.job.preemption.is_some());
    let actions = html! { if has_grace { { legend(vec![(Ink::Grace, term(Jargon::GRACE, "Grace"))]) } } };
    html! {
        <Card title="History" {actions}>
            <div class="card-section usage-history"><Chart plot={Rc::new(plot(usage))} /></div>
            { table("The job’s runs", &[&texts[..], &numbers[..]].concat(), usage.runs.iter().enumerate().map(row).collect()) }
        </Card>
    }
}

fn plot(usage: &JobUsage) -> Plot {
    let bar = |ink: Ink, lane: f64, start: Time, end: Time| {
        (ink, Mark::Block([(start, lane + 0.15), (end, lane + 0.85)]))
    };
    let mut marks = Vec::new();
    for run in &usage.runs {
        marks.push(bar(Ink::Planned, 1.0, run.job.submit_time, run.times.start));
        marks.push(bar(Ink::Mine, 0.0, run.times.start, run.times.end));
        marks.extend(run.job.preemption.map(|claim| bar(Ink::Grace, 0.0, claim.time, run.times.end)));
    }
    marks.extend(
        usage
            .present_run()
            .is_none()
            .then(|| bar(Ink::Planned, 1.0, usage.job.submit_time, usage.end_time())),
    );
    Plot {
        description: format!(
            "{}: {} waiting and {} running in all.",
            count_of(usage.runs.len(), "run"),
            format_duration_words(usage.time_waited()),
            format_duration_words(usage.totals().elapsed)
        ),
        times: usage.submit_time()..usage.end_time().max(usage.submit_time() + 1),
        values: 0.0..2.0,
        labels: vec![(1.5, label("Waiting")), (0.5, label("Running"))],
        marks,
    }
}
