//! A job that ran here, of whose usage only what `#SIM` lines state counts as known.

use super::change::edit;
use super::measured::Known;
use super::{Ending, Measured};
use crate::commands::metering::{JobUsage, NodeUsage, RunUsage};
use crate::commands::programs::{FactKind, Figure, ProgramEnd, ProgramRun};
use crate::commands::{Cluster, StepId};
use crate::request::{ProgramModels, read_script, set_option};
use crate::sched::Job;
use crate::units::{Megabytes, Seconds};

/// Options that are about one submission, and not about the job.
const OF_ONE_SUBMISSION: [&str; 8] =
    ["begin", "deadline", "dependency", "hold", "parsable", "quiet", "wait", "wrap"];

impl Measured {
    /// Of the job, or of all the tasks of its array. `None` until one has run.
    pub fn of_job(cluster: &Cluster, job: &Job) -> Option<Self> {
        let tasks = JobUsage::all(cluster, &|other| other.submitted_id() == job.submitted_id());
        Self::of_array(tasks.iter().filter_map(|task| measure(cluster, task)).collect())
    }
}

/// The job's script, with the options of its command line written in. `None` if it has no script.
pub fn script_as_submitted(cluster: &Cluster, job: &Job) -> Option<String> {
    let mut script =
        cluster.jobs.submitted(job).map(|it| it.script.clone()).filter(|text| !text.is_empty())?;
    let written = read_script(&script, &[], job.submit_time).request.given;
    for (name, value) in &job.request.given {
        if written.get(name) != Some(value) && !OF_ONE_SUBMISSION.contains(&name.as_str()) {
            edit(&mut script, &|text| {
                set_option(text, name, Some(value.as_str()).filter(|value| !value.is_empty()))
            });
        }
    }
    Some(script)
}

fn measure(cluster: &Cluster, usage: &JobUsage) -> Option<Measured> {
    let (site, job, run) = (cluster.simulation.site(), &usage.job, usage.runs.last()?);
    let (totals, programs) = (usage.totals(), &run.usage.programs);
    let stated = |figure: Figure, key: &str| -> Known<()> {
        match () {
            _ if usage.assumes(figure) => Err(format!("Only assumed. State it with `#SIM {key}=`.")),
            _ if programs.is_empty() && figure != Figure::RunTime => {
                Err("It ran no modelled program.".into())
            }
            _ => Ok(()),
        }
    };
    let (time, cpus) = (stated(Figure::RunTime, "runtime"), stated(Figure::CpuUtilisation, "cpu-util"));
    let on_any_node = |figure: &dyn Fn(&NodeUsage) -> f64| {
        usage.runs.iter().flat_map(|run| &run.nodes).map(figure).fold(0.0, f64::max)
    };
    let lost: Seconds = (0..usage.runs.len()).map(|index| usage.work_lost(index)).sum();
    let mut notes = Vec::new();
    let peak_cpus = if has_narrow_steps(run) {
        notes.push("Its steps choose their own numbers of CPUs, so those are left as they are.".into());
        Err(String::new())
    } else {
        cpus.clone()
    };
    let hides_gpus = run.usage.facts.iter().any(|fact| fact.kind == FactKind::ContainerWithoutGpus);
    notes.extend(hides_gpus.then(|| "Its container was started without `--nv`, and saw no GPU.".to_owned()));
    let used_gpus = run.gpus.iter().filter(|gpu| gpu.utilisation.peak() > 0.0 || gpu.memory.peak() > 0.0);
    let models =
        cluster.jobs.submitted(job).map(|it| ProgramModels::read(&it.script).models).unwrap_or_default();
    let work_left =
        programs.iter().map(|program| program.progress.total - program.progress.done(usage.now)).max();
    let stated_work = models.iter().filter_map(|(_, model)| model.runtime).fold(0, Seconds::saturating_add);

    Some(Measured {
        name: job.name.clone(),
        partition: Some(site.partition(run.allocation.partition).name.clone()),
        tasks: Some(run.allocation.shares.iter().map(|share| share.tasks.max(1)).sum()),
        time_limit: Some(run.job.effective_limit(site)),
        request: (*job.request).clone(),
        elapsed: totals.elapsed,
        run_time: time.map(|()| (totals.elapsed - lost).max(run.totals.elapsed)),
        cpu_share: cpus.map(|()| totals.cpu.percent().unwrap_or(0.0) / 100.0),
        peak_cpu_share: peak_cpus
            .map(|()| on_any_node(&|node| node.busy_cpus.peak() / f64::from(node.share.cpus.max(1)))),
        peak_memory: stated(Figure::Memory, "mem")
            .map(|()| on_any_node(&|node| node.memory.peak()) as Megabytes),
        gpu_share: stated(Figure::GpuUtilisation, "gpu-util")
            .map(|()| totals.gpu.percent().unwrap_or(0.0) / 100.0),
        gpus_used: (!programs.is_empty() && !hides_gpus).then(|| used_gpus.count() as u32),
        stated_time: work_left
            .filter(|&left| left > 0)
            .map_or(0, |left| stated_work.max(run.totals.elapsed + left)),
        stated_memory: models
            .iter()
            .filter_map(|(_, model)| model.memory)
            .max()
            .unwrap_or(0)
            .saturating_mul(most_tasks(run)),
        notes,
        ..Measured::unknown(
            &job.submitted_id().to_string(),
            ending(job, run),
            run.allocation.resources.clone(),
            "",
        )
    })
}

/// A script may complete although its work did not.
fn ending(job: &Job, run: &RunUsage) -> Ending {
    let programs = &run.usage.programs;
    let has_ended_as = |end| programs.iter().any(|program| program.end.is_some_and(|(_, how)| how == end));
    match Ending::of(job.shown_state().0) {
        Ending::Other(_) if has_ended_as(ProgramEnd::OutOfGpuMemory) => {
            Ending::Other("Its GPU's memory was too small".into())
        }
        Ending::Completed if has_ended_as(ProgramEnd::OutOfMemory) => Ending::OutOfMemory,
        Ending::Completed if !programs.iter().all(ProgramRun::is_finished) => {
            Ending::Other("One of its programs did not finish".into())
        }
        ending => ending,
    }
}

/// Whether `srun` gave a program fewer CPUs than the job has for each task.
fn has_narrow_steps(run: &RunUsage) -> bool {
    run.usage.programs.iter().filter(|program| program.step != StepId::Batch).any(|program| {
        let share = run.allocation.share_on(program.node);
        share.is_some_and(|share| program.demand.cpus < share.cpus / share.tasks.max(1))
    })
}

/// How many copies of a program a node ran side by side.
fn most_tasks(run: &RunUsage) -> Megabytes {
    let has_steps = run.usage.programs.iter().any(|program| program.step != StepId::Batch);
    run.allocation
        .shares
        .iter()
        .map(|share| share.tasks)
        .max()
        .filter(|_| has_steps)
        .unwrap_or(1)
        .max(1)
        .into()
}
