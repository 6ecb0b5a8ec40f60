//! `sandbatch estimate`: whether the cluster takes a job, what it costs, and where and when it starts.

use serde_json::{Value, json};

use super::script::{ScriptArguments, to_hundredths};
use super::{Outcome, Setting, print};
use crate::advice::{Figures, SettingSource, Start, estimate, holdings, quick_check, reason_in_words};
use crate::sim::Load;
use crate::units::{Tres, format_duration_words};

/// The start time is the median of this many imagined futures.
const FUTURES: u64 = 21;

pub fn run(arguments: &ScriptArguments, setting: &Setting) -> Outcome {
    let world = setting.world()?;
    let script = arguments.read(world.persona())?;
    let mut answer = estimate(world.simulation(), &script.question);
    answer.figures.iter_mut().for_each(|figures| figures.predict(FUTURES));
    answer.diagnostics = quick_check(world.simulation(), &script.question, &answer);
    let accepted = answer.accepted && script.encoding.as_ref().is_none_or(|found| found.slurm_says.is_none());
    let figures = answer.figures.as_ref();
    print(&if arguments.json {
        let mut json = in_json(figures, setting.load);
        json["accepted"] = accepted.into();
        json["diagnostics"] = script.diagnostics_in_json(&answer.diagnostics);
        format!("{json:#}\n")
    } else {
        let verdict =
            if accepted { "ACCEPTED\n" } else { "REFUSED: Slurm would not take this script as it is.\n" };
        let details = figures.map(|figures| in_words(figures, setting.load)).unwrap_or_default();
        script.diagnostics_in_words(&answer.diagnostics) + verdict + &details
    })?;
    Ok(u8::from(!accepted))
}

/// Every key is there for a refused job too, as null or an empty list.
fn in_json(figures: Option<&Figures>, load: Load) -> Value {
    let cost = |cost: fn(&Figures) -> Option<f64>| figures.and_then(cost).map(to_hundredths);
    let nodes =
        figures.iter().flat_map(|figures| figures.allocation.nodes().map(|id| &figures.site().node(id).name));
    json!({
        "partition": figures.map(|figures| &figures.site().partition(figures.allocation.partition).name),
        "nodes": nodes.collect::<Vec<_>>(),
        "cost_per_hour": cost(|figures| Some(figures.bill.rate)),
        "billing": figures.map(|figures| figures.bill.whole_units()),
        "cost": cost(Figures::cost),
        "total_cost": cost(Figures::total_cost),
        "expected_cost": cost(|figures| figures.expected_run_time.map(|length| figures.cost_for(length))),
        "tasks": figures.map(|figures| figures.tasks),
        "wait_seconds": figures.and_then(Figures::wait),
        "queue_position": figures.and_then(|figures| figures.place).map(|place| place.position),
        "priority": figures.map(|figures| figures.priority.total()),
        "assumed": figures.map(|figures| assumptions(figures, load)).unwrap_or_default(),
    })
}

fn in_words(figures: &Figures, load: Load) -> String {
    let site = figures.site();
    let (unit, allocation) = (&site.about.billing.unit, &figures.allocation);
    let mut lines = vec![match figures.cost() {
        Some(cost) => format!(
            "Cost      up to {cost:.2} {unit}, at the limit of {}",
            format_duration_words(figures.time_limit)
        ),
        None => "Cost      without a ceiling, as the job has no time limit".into(),
    }];
    let mut detail = |text: String| lines.push(format!("          {text}"));
    if let Some(length) = figures.expected_run_time {
        detail(format!(
            "{:.2} {unit} for the expected {}",
            figures.cost_for(length),
            format_duration_words(length)
        ));
    }
    if let Some(total) = figures.total_cost().filter(|_| figures.tasks > 1) {
        detail(format!("up to {total:.2} {unit} for all {} tasks", figures.tasks));
    }
    let name = |resource: &Tres| match resource {
        Tres::Cpu => "CPUs".into(),
        Tres::Memory => "memory".into(),
        Tres::Gpu => "GPUs".into(),
        other => other.to_string(),
    };
    let items = figures.bill.items.iter().filter(|item| item.rate > 0.0);
    let items: Vec<String> = items.map(|item| format!("{} {:.2}", name(&item.resource), item.rate)).collect();
    detail(format!(
        "{:.2} an hour: {} (Slurm shows billing={})",
        figures.bill.rate,
        items.join(" + "),
        figures.bill.whole_units()
    ));
    detail(site.about.billing.meaning.clone());

    lines.push(format!("Start     {}", start_in_words(figures)));
    if let Some(place) = figures.place {
        lines.push(format!(
            "Queue     place {} of {}, with priority {}",
            place.position,
            place.length,
            figures.priority.total()
        ));
    }
    let partition = &site.partition(allocation.partition).name;
    lines.push(format!(
        "Runs on   {} in {partition}, with {}",
        allocation.host_list(site),
        holdings(allocation)
    ));
    lines.push("\nThe request".into());
    for setting in &figures.settings {
        let source = match setting.source {
            SettingSource::Script => "",
            SettingSource::CommandLine => " (from the command line)",
            SettingSource::Default => " (default)",
            SettingSource::AssumedDefault(_) => " (assumed default)",
        };
        lines.push(format!("    {:<15}{}{source}", setting.label, setting.value));
    }
    let assumptions = assumptions(figures, load);
    lines.extend((!assumptions.is_empty()).then(|| "\nAssumed".into()));
    lines.extend(assumptions.iter().map(|sentence| format!("    {sentence}")));
    lines.join("\n") + "\n"
}

fn start_in_words(figures: &Figures) -> String {
    match figures.start {
        Start::Now => "at once".into(),
        Start::Predicted(wait) => format!("in about {}", format_duration_words(wait)),
        Start::ByLimits(wait) => format!("in {}, going by time limits", format_duration_words(wait)),
        Start::Unknown(_) => {
            format!(
                "not known. {}",
                reason_in_words(figures.trial.simulation.controller(), figures.trial.job())
            )
        }
    }
}

fn assumptions(figures: &Figures, load: Load) -> Vec<String> {
    let queue =
        format!("The queue is simulated, at {} load, so the start time is an illustration.", load.name());
    figures.assumptions().into_iter().chain((load != Load::Empty).then_some(queue)).collect()
}
