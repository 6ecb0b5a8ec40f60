//! `sandbatch run`: a job from its submission to its end.

use serde_json::{Value, json};

use super::script::{Script, ScriptArguments};
use super::{Outcome, Setting, print, right_size};
use crate::advice::sizing::{Measured, Sizing};
use crate::advice::usage::{format_energy, format_grams};
use crate::advice::{DryRun, RunReport, TaskReport, event_in_words};
use crate::api::{to_hundredths, to_kilowatt_hours};
use crate::commands::metering::{JobUsage, Totals};
use crate::diagnostic::Diagnostic;
use crate::sched::JobState;
use crate::site::Site;
use crate::units::{format_duration_words, format_moment_brief};

/// Enough for the largest array on a busy cluster.
const MAX_EFFORT: u64 = 100_000_000;

pub fn run(arguments: &ScriptArguments, setting: &Setting) -> Outcome {
    let world = setting.world()?;
    let script = arguments.read(world.persona())?;
    let is_unreadable = script.encoding.as_ref().is_some_and(|found| found.slurm_says.is_some());
    let started =
        if is_unreadable { Err(Vec::new()) } else { DryRun::start(&world, &script.question, false) };
    let mut run = match started {
        Ok(run) => run,
        Err(diagnostics) => return print(&refusal(&script, &diagnostics, arguments.json)).map(|()| 1),
    };
    if !run.poll(MAX_EFFORT) {
        return Err("stopped: too much work (an endless loop, or tens of thousands of commands?)".to_owned());
    }
    let (report, site) = (run.report(), run.world.simulation().site());
    let cluster = run.world.cluster();
    let used: Totals =
        JobUsage::all(cluster, &|job| job.submitted_id() == run.id).iter().map(JobUsage::totals).sum();
    let sizing = Measured::of_job(cluster, &report.worst().job).map(|job| Sizing::of(site, job));
    print(&if arguments.json {
        let mut json = in_json(&report, site, script.diagnostics_in_json(&run.diagnostics));
        json["energy_kwh"] = to_kilowatt_hours(used.joules).into();
        json["co2_grams"] = to_hundredths(used.grams).into();
        json["right_size"] = sizing.as_ref().map(right_size::in_json).into();
        format!("{json:#}\n")
    } else {
        let usage = sizing.map(|sizing| {
            let (energy, grams) = (format_energy(used.joules), format_grams(used.grams));
            format!("\nSimulated usage: {energy}, {grams} of CO₂e\n{}", right_size::in_words(&sizing, site))
        });
        script.diagnostics_in_words(&run.diagnostics) + &in_words(&report, site, usage)
    })?;
    Ok(u8::from(report.worst().job.state != JobState::Completed))
}

fn refusal(script: &Script, diagnostics: &[Diagnostic], as_json: bool) -> String {
    if !as_json {
        return script.diagnostics_in_words(diagnostics) + "REFUSED: Slurm would not take this job.\n";
    }
    let answer = json!({
        "state": "REFUSED", "exit_code": null, "elapsed_seconds": 0, "restarts": 0, "cost": 0.0, "output": "",
        "lost_seconds": 0, "total_cost": 0.0, "tasks": 0, "wait_seconds": null, "partition": null, "nodes": [],
        "error_output": null, "assumed": [], "abandoned_because": null, "energy_kwh": 0.0, "co2_grams": 0.0, "right_size": null,
        "diagnostics": script.diagnostics_in_json(diagnostics),
    });
    format!("{answer:#}\n")
}

fn in_json(report: &RunReport, site: &Site, diagnostics: Value) -> Value {
    let task = report.worst();
    let allocation = task.runs.last().and_then(|(job, _)| job.allocation.as_ref());
    let nodes = allocation.iter().flat_map(|held| held.nodes()).map(|node| &site.node(node).name);
    json!({
        "state": task.job.state,
        "exit_code": task.exit_code(),
        "elapsed_seconds": task.elapsed(),
        "restarts": task.job.restarts,
        "lost_seconds": task.lost_work(),
        "cost": to_hundredths(task.cost()),
        "total_cost": to_hundredths(report.total_cost()),
        "tasks": report.tasks.iter().map(|task| task.job.count()).sum::<u32>(),
        "wait_seconds": task.runs.first().and_then(|(job, _)| Some(job.start_time? - report.submit_time)),
        "partition": allocation.map(|held| &site.partition(held.partition).name),
        "nodes": nodes.collect::<Vec<_>>(),
        "output": task.outputs.first().map_or("", |file| &file.text),
        "error_output": task.outputs.get(1).map(|file| &file.text),
        "assumed": task.assumptions(site),
        "abandoned_because": report.abandoned,
        "diagnostics": diagnostics,
    })
}

fn in_words(report: &RunReport, site: &Site, usage: Option<String>) -> String {
    let task = report.worst();
    let mut lines = Vec::new();
    for event in &task.events {
        lines.push(format!(
            "{}  {}",
            format_moment_brief(event.time),
            event_in_words(site, event, task.job.user)
        ));
    }
    for file in task.outputs.iter().filter(|file| !file.text.is_empty()) {
        lines.push(format!("\n{}:", file.path));
        lines.extend(file.text.lines().map(|line| format!("    {line}")));
    }
    let assumptions = task.assumptions(site);
    if !assumptions.is_empty() {
        lines.push("\nAssumed (a #SIM line states what a program needs):".to_owned());
        lines.extend(assumptions.iter().map(|sentence| format!("    {sentence}")));
    }
    lines.extend(usage.map(|text| text.trim_end().to_owned()));
    lines.push(format!("\n{}", verdict(task, site)));
    if report.tasks.len() > 1 {
        let completed = report.tasks.iter().filter(|task| task.job.state == JobState::Completed).count();
        let count: u32 = report.tasks.iter().map(|task| task.job.count()).sum();
        let (label, cost, unit) = (task.job.label(), report.total_cost(), &site.about.billing.unit);
        lines.push(format!(
            "That was task {label}. {completed} of {count} completed, for {cost:.2} {unit} in all."
        ));
    }
    lines.extend(report.abandoned.clone());
    lines.join("\n") + "\n"
}

fn verdict(task: &TaskReport, site: &Site) -> String {
    let (state, unit) = (task.job.state.name(), &site.about.billing.unit);
    if task.runs.is_empty() {
        return format!("{state}: it did not start.");
    }
    let mut text =
        format!("{state} after {}, for {:.2} {unit}.", format_duration_words(task.elapsed()), task.cost());
    if task.job.state == JobState::Failed {
        text += &format!(" Exit code {}.", task.exit_code());
    }
    if task.job.restarts > 0 {
        text += &format!(
            " Restarts: {}. Work lost: {}.",
            task.job.restarts,
            format_duration_words(task.lost_work())
        );
    }
    text
}
