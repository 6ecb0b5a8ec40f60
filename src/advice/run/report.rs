//! What became of a job that was run.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::DryRun;
use crate::commands::RunId;
use crate::commands::programs::{FactKind, Figure, ProgramRun, Usage};
use crate::sched::{Event, EventKind, Exit, Job, JobId, JobState};
use crate::shell::Signal;
use crate::site::{Site, Subject};
use crate::units::{Seconds, Time, format_duration_words, format_memory_words};
use crate::world::OutputFile;

pub struct RunReport {
    /// One, or one for each task of an array in order; those still waiting share one. Never empty.
    pub tasks: Vec<TaskReport>,
    pub submit_time: Time,
    /// Why it was not followed to its end.
    pub abandoned: Option<String>,
}

pub struct TaskReport {
    /// Its latest record.
    pub job: Rc<Job>,
    /// Each stay on nodes, in order.
    pub runs: Vec<(Rc<Job>, Usage)>,
    /// From its submission on.
    pub events: Vec<Event>,
    pub outputs: Vec<OutputFile>,
    now: Time,
}

impl DryRun {
    pub fn report(&self) -> RunReport {
        let controller = self.world.simulation().controller();
        let mut records: BTreeMap<JobId, Vec<Rc<Job>>> = BTreeMap::new();
        for job in
            controller.history().chain(controller.active_jobs()).filter(|job| job.submitted_id() == self.id)
        {
            records.entry(job.id).or_default().push(job.clone());
        }
        let journal = self.world.simulation().journal().into_iter().flat_map(|journal| journal.events());
        let events: Vec<&Event> = journal.filter(|event| event.job.submitted_id() == self.id).collect();
        let mut tasks: Vec<TaskReport> =
            records.values().filter_map(|records| self.task_report(records, &events)).collect();
        tasks.sort_by_key(|task| task.job.task().unwrap_or(u32::MAX));
        RunReport { tasks, submit_time: self.submit_time, abandoned: self.abandoned.clone() }
    }

    fn task_report(&self, records: &[Rc<Job>], events: &[&Event]) -> Option<TaskReport> {
        let with_usage =
            |job: &Rc<Job>| Some((job.clone(), self.world.cluster().jobs.run(RunId::of(job))?.usage.clone()));
        let job = records.last()?.clone();
        let is_own = |event: &&Event| event.job.id == job.id || event.kind == EventKind::Submitted;
        Some(TaskReport {
            events: events.iter().copied().filter(is_own).cloned().collect(),
            runs: records.iter().filter_map(with_usage).collect(),
            outputs: self.world.job_progress(job.id).unwrap_or_default().outputs,
            now: self.world.now(),
            job,
        })
    }
}

impl RunReport {
    /// The first task that did not complete; or, if all did, the one that cost most.
    pub fn worst(&self) -> &TaskReport {
        let dearest = self
            .tasks
            .iter()
            .reduce(|dearest, task| if task.cost() > dearest.cost() { task } else { dearest });
        let failed = self.tasks.iter().find(|task| task.job.state != JobState::Completed);
        failed.or(dearest).expect("a submitted job has a record")
    }

    pub fn total_cost(&self) -> f64 {
        self.tasks.iter().map(TaskReport::cost).sum()
    }
}

impl TaskReport {
    /// Over all its runs.
    pub fn elapsed(&self) -> Seconds {
        self.runs.iter().map(|(job, _)| job.elapsed(self.now)).sum()
    }

    pub fn cost(&self) -> f64 {
        self.runs.iter().fold(0.0, |cost, (job, _)| cost + job.cost(self.now))
    }

    pub fn exit_code(&self) -> u8 {
        exit_status(self.job.exit)
    }

    /// The work that had to be done again because the job was requeued.
    pub fn lost_work(&self) -> Seconds {
        self.runs.windows(2).map(|pair| pair[0].1.work_lost_before(&pair[1].1, self.now)).sum()
    }

    /// What the run rests on that nobody stated, in sentences.
    pub fn assumptions(&self, site: &Site) -> Vec<String> {
        let mut sentences: Vec<String> = Vec::new();
        let mut described = Vec::new();
        for (_, usage) in &self.runs {
            for program in &usage.programs {
                if !described.contains(&(program.line, &program.name)) {
                    described.push((program.line, &program.name));
                    sentences.extend(assumed_of(program));
                }
            }
        }
        let mut unknown: Vec<&str> = Vec::new();
        for fact in self.runs.iter().flat_map(|(_, usage)| &usage.facts) {
            match &fact.kind {
                FactKind::AssumedToExist(name) if !unknown.contains(&name.as_str()) => unknown.push(name),
                _ => {}
            }
        }
        sentences.extend(
            (!unknown.is_empty())
                .then(|| format!("Unknown here, and taken to exist: {}.", unknown.join(", "))),
        );
        let partition = &site.partition(self.job.partition()).name;
        sentences
            .extend(site.about.assumed(Subject::Weights, partition).map(|why| format!("{partition}: {why}")));
        sentences
    }
}

/// As a shell would give it: 128 more than the number of a signal that ended the script.
pub fn exit_status(exit: Exit) -> u8 {
    match exit {
        Exit::Code(code) => code,
        Exit::Signal(signal) => signal.saturating_add(128),
        Exit::OutOfMemory => 128 + Signal::KILL.number(),
    }
}

fn assumed_of(program: &ProgramRun) -> Option<String> {
    let ProgramRun { name, line, progress, demand, .. } = program;
    let phrase = |figure: &Figure| match figure {
        Figure::RunTime => format!("runs for {}", format_duration_words(progress.total)),
        Figure::Memory => format!("uses {} of memory", format_memory_words(demand.memory)),
        Figure::CpuUtilisation => format!("keeps its CPUs {}% busy", demand.cpu_utilisation),
        Figure::GpuMemory => format!("uses {} on each GPU", format_memory_words(demand.gpu_memory)),
        Figure::GpuUtilisation => format!("keeps its GPUs {}% busy", demand.gpu_utilisation),
        Figure::CheckpointInterval => {
            format!(
                "saves a checkpoint every {}",
                format_duration_words(progress.checkpoint_interval.unwrap_or(0))
            )
        }
    };
    let mut figures = program.assumed.clone();
    figures.sort();
    let phrases: Vec<String> = figures.iter().map(phrase).collect();
    (!phrases.is_empty()).then(|| format!("{name} on line {line} {}.", phrases.join(", ")))
}
