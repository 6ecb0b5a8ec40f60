//! What a step's programs used. It is modelled, and blank for a step that ran none of them.

use super::fields::Record;
use crate::commands::RunId;
use crate::commands::queue::step_view::StepView;
use crate::sched::Origin;
use crate::units::{HOUR, MINUTE, Megabytes, Seconds, format_duration, format_memory_in};

struct Used {
    /// The most that one task held.
    memory: Megabytes,
    /// Of all its tasks.
    cpu_time: Seconds,
    tasks: u32,
}

pub fn memory_of_task(record: &Record) -> String {
    measure(record, |used| memory(record, used.memory))
}

pub fn cpu_time_of_task(record: &Record) -> String {
    measure(record, |used| format_duration(used.cpu_time / Seconds::from(used.tasks)))
}

pub fn tres_of_task(record: &Record) -> String {
    measure(record, |_| format!("cpu={},mem={}", cpu_time_of_task(record), memory_of_task(record)))
}

pub fn total_tres(record: &Record) -> String {
    measure(record, |used| {
        let total = used.memory * Megabytes::from(used.tasks);
        format!("cpu={},mem={}", format_duration(used.cpu_time), memory(record, total))
    })
}

/// A step's tasks are all alike, so the first holds every record.
pub fn first_task(record: &Record) -> String {
    measure(record, |_| "0".into())
}

pub fn first_node(record: &Record) -> String {
    let share = record.step.as_ref().and_then(|step| step.shares.first());
    measure(record, |_| {
        share.map(|share| record.job.scene.site.node(share.node).name.clone()).unwrap_or_default()
    })
}

/// For a job, that of its steps. Under an hour Slurm leaves out the hours and shows milliseconds.
pub fn total_cpu_time(record: &Record) -> String {
    let steps = record.step.clone().map_or_else(|| record.job.steps(), |step| vec![step]);
    let ended = steps.iter().filter(|step| !step.is_running());
    match ended.filter_map(used).map(|used| used.cpu_time).sum() {
        total @ 1..HOUR => format!("{:02}:{:02}.000", total / MINUTE, total % MINUTE),
        total => format_duration(total),
    }
}

/// In joules. A step is charged with all that the job drew on the step's nodes while it lasted.
pub fn energy(record: &Record, show: fn(f64) -> String) -> String {
    let (job, scene) = (&record.job, record.job.scene);
    let is_known = scene.site.accounts_for_energy() && job.origin != Origin::Background;
    let run = is_known.then(|| scene.usage(&job.job)).flatten();
    match (run, &record.step) {
        (Some(run), Some(step)) if record.is_live || !step.is_running() => show(run.joules_on(
            scene.site,
            &step.shares,
            &(step.start_time..step.end_time.unwrap_or(scene.now)),
        )),
        (Some(run), None) if job.is_finished() => show(run.totals.joules),
        (_, None) if job.allocation.is_some() => String::new(),
        _ => "0".into(),
    }
}

/// `950`, `1.25K`, `2.10M`.
pub fn with_prefix(amount: f64) -> String {
    let prefixes = [(1e12, 'T'), (1e9, 'G'), (1e6, 'M'), (1e3, 'K')];
    match prefixes.into_iter().find(|&(scale, _)| amount >= scale) {
        Some((scale, prefix)) => format!("{:.2}{prefix}", amount / scale),
        None => format!("{amount:.0}"),
    }
}

/// The database hears of a step's usage only when the step ends.
fn measure(record: &Record, show: impl FnOnce(Used) -> String) -> String {
    let step = record.step.as_ref().filter(|step| record.is_live || !step.is_running());
    step.and_then(used).map(show).unwrap_or_default()
}

fn used(step: &StepView) -> Option<Used> {
    let usage = &step.job.scene.jobs.run(RunId::of(&step.job))?.usage;
    usage.programs.iter().any(|program| program.step == step.id).then(|| Used {
        memory: usage.peak_memory(step.id),
        cpu_time: usage.cpu_seconds(step.id, step.job.scene.now),
        tasks: step.tasks().max(1),
    })
}

/// Slurm measures in kilobytes, and a real measurement is seldom round enough for a larger unit.
fn memory(record: &Record, size: Megabytes) -> String {
    format_memory_in(size, record.job.scene.memory_unit.unwrap_or('K'))
}
