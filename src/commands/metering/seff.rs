//! `seff`: how much of its CPUs and memory a job used.

use super::JobUsage;
use crate::commands::options::{Manual, Stop};
use crate::commands::queue::Selector;
use crate::commands::{Context, RunId};
use crate::request::Memory;
use crate::sched::{Exit, Job, JobState, Origin};
use crate::site::Site;
use crate::units::{Seconds, format_duration};

const MANUAL: Manual = Manual(
    "Usage: seff [OPTIONS] JOBID
Shows how much of its CPUs and memory a job used in its last run. It knows nothing of GPUs: see bhist.

  -h, --help                 show this help
",
);

const NOT_FOUND_STATUS: u8 = 2;

/// Comes before the names of the figures that no `#SIM` line states.
pub const ASSUMED_HEADING: &str = "Assumed, since no #SIM line states them:";

pub fn seff(context: &mut Context) -> Result<(), Stop> {
    let options = MANUAL.parse(&context.arguments)?;
    let [word] = &options.operands[..] else { return Err(MANUAL.help().into()) };
    let selector = Selector::parse(word);
    // A bare id names the task of an array that has it for its own.
    let is_named = |job: &Job| {
        selector
            .as_ref()
            .is_some_and(|named| named.matches(job) && (named.tasks.is_some() || named.job == job.id))
    };
    let Some(usage) = JobUsage::all(context.cluster, &is_named).pop() else {
        let record = selector.and_then(|named| context.controller().latest_record(named.job));
        let is_background = record.is_some_and(|job| job.origin == Origin::Background);
        context.eprintln(if is_background {
            "That is a simulated user's job. It runs no programs, so it has no usage."
        } else {
            "Job not found."
        });
        return Err(Stop::Status(NOT_FOUND_STATUS));
    };
    let mut text = efficiency_report(&context.site(), &usage);
    let has_run = context.cluster.jobs.run(RunId::of(&usage.job)).is_some();
    // A script gets only the lines that the real command prints.
    if has_run && context.cluster.system.is_terminal(context.pid, 1) {
        let assumed = usage.assumed_names().join(", ");
        let caveat = if assumed.is_empty() { assumed } else { format!(" {ASSUMED_HEADING} {assumed}.") };
        text += &format!("(These figures are simulated.{caveat})\n");
    }
    Err(Stop::Answer(text))
}

/// What `seff` prints.
pub fn efficiency_report(site: &Site, usage: &JobUsage) -> String {
    let (job, run) = (&usage.job, usage.present_run());
    let requested = || job.shape.requested(site, site.partition(job.partition()));
    let held = run.map_or_else(requested, |run| run.allocation.resources.clone());
    let user = &site.accounts.user(job.user).name;
    let mut lines = vec![format!("Job ID: {}", job.id)];
    lines.extend(job.array.is_some().then(|| format!("Array Job ID: {}", job.label())));
    lines.push(format!("Cluster: {}\nUser/Group: {user}/{user}", site.config.cluster_name));
    lines.push(match (job.state, job.exit) {
        (JobState::Pending | JobState::Running, _) => format!("State: {}", job.state.name()),
        (state, Exit::Code(code)) if !job.was_stopped => {
            format!("State: {} (exit code {code})", state.name())
        }
        (state, _) => format!("State: {} (exit code 0)", state.name()),
    });
    lines.push(match held.cpus {
        1 => "Cores: 1".into(),
        cpus => format!("Nodes: {}\nCores per node: {}", held.nodes, cpus / held.nodes.max(1)),
    });
    if job.is_pending() {
        return lines.join("\n") + "\nEfficiency not available for jobs in the PENDING state.\n";
    }

    let totals = run.map(|run| run.totals).unwrap_or_default();
    let (used, memory) = (run.map_or(0, |run| run.step_memory) as f64, held.memory as f64);
    let (sharers, sharer) = match job.shape.memory {
        Memory::PerCpu(_) => (held.cpus, "core"),
        _ => (held.nodes, "node"),
    };
    lines.extend([
        format!("CPU Utilized: {}", format_duration(totals.cpu.used as Seconds)),
        format!(
            "CPU Efficiency: {:.2}% of {} core-walltime",
            totals.cpu.percent().unwrap_or(0.0),
            format_duration(totals.cpu.held as Seconds)
        ),
        format!("Job Wall-clock time: {}", format_duration(totals.elapsed)),
        format!("Memory Utilized: {}", size(used)),
        format!(
            "Memory Efficiency: {:.2}% of {} ({}/{sharer})",
            100.0 * used / memory.max(1.0),
            size(memory),
            size(memory / f64::from(sharers.max(1)))
        ),
    ]);
    if job.state == JobState::Running {
        lines.push("WARNING: Efficiency statistics may be misleading for RUNNING jobs.".into());
    }
    lines.join("\n") + "\n"
}

fn size(megabytes: f64) -> String {
    match megabytes {
        ..1024.0 => format!("{megabytes:.2} MB"),
        ..1_048_576.0 => format!("{:.2} GB", megabytes / 1024.0),
        _ => format!("{:.2} TB", megabytes / 1_048_576.0),
    }
}
