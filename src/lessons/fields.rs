//! What a condition can ask about a job, and about the present.

use super::condition::Scene;
use crate::advice::exit_status;
use crate::advice::scene::JobReport;
use crate::commands::RunId;
use crate::commands::programs::ProgramRun;
use crate::sched::{Job, JobId, Origin, Resources};
use crate::site::Site;
use crate::units::{Seconds, format_duration_words, format_memory_words};

pub struct Field {
    pub name: &'static str,
    /// What a nudge calls it.
    pub words: &'static str,
    pub kind: Kind,
    pub read: Source,
}

#[derive(Clone, Copy)]
pub enum Source {
    Job(fn(&Scene, &JobReport) -> Fact),
    Now(fn(&Scene) -> Fact),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Text,
    State,
    YesOrNo,
    Number,
    Duration,
    Memory,
}

pub enum Fact {
    Text(String),
    Number(f64),
}

const fn job(
    name: &'static str,
    words: &'static str,
    kind: Kind,
    read: fn(&Scene, &JobReport) -> Fact,
) -> Field {
    Field { name, words, kind, read: Source::Job(read) }
}

const fn now(name: &'static str, kind: Kind, read: fn(&Scene) -> Fact) -> Field {
    Field { name, words: name, kind, read: Source::Now(read) }
}

pub static JOB_FIELDS: &[Field] = &[
    job("name", "name", Kind::Text, |_, it| text(&it.job.name)),
    job("user", "user", Kind::Text, |scene, it| text(&scene.site().accounts.user(it.job.user).name)),
    job("given", "being there at the start", Kind::YesOrNo, |scene, it| flag(scene.was_given(&it.job))),
    job("state", "state", Kind::State, |_, it| text(it.job.state.name())),
    job("reason", "reason", Kind::Text, |_, it| Fact::Text(it.job.reason.to_string())),
    job("exit", "exit status", Kind::Number, |_, it| number(exit_status(it.job.exit).into())),
    job("partition", "partition", Kind::Text, |scene, it| {
        text(&scene.site().partition(it.job.partition()).name)
    }),
    job("account", "account", Kind::Text, |scene, it| {
        text(&scene.site().accounts.association(it.job.association).account)
    }),
    job("node", "node", Kind::Text, |scene, it| {
        Fact::Text(it.job.allocation.as_ref().map(|held| held.host_list(scene.site())).unwrap_or_default())
    }),
    job("nodes", "number of nodes", Kind::Number, |scene, it| number(resources(scene.site(), &it.job).nodes)),
    job("tasks", "number of tasks", Kind::Number, |_, it| {
        number(it.job.allocation.iter().flat_map(|held| &held.shares).map(|share| share.tasks).sum())
    }),
    job("cpus", "number of CPUs", Kind::Number, |scene, it| number(resources(scene.site(), &it.job).cpus)),
    job("gpus", "number of GPUs", Kind::Number, |scene, it| number(resources(scene.site(), &it.job).gpus)),
    job("mem", "memory", Kind::Memory, |scene, it| {
        Fact::Number(resources(scene.site(), &it.job).memory as f64)
    }),
    job("limit", "time limit", Kind::Duration, |scene, it| length(it.job.effective_limit(scene.site()))),
    job("interactive", "being interactive", Kind::YesOrNo, |_, it| {
        flag(it.job.origin == Origin::Interactive)
    }),
    job("array", "number of array tasks", Kind::Number, |_, it| {
        number(it.job.array.as_ref().map_or(0, |array| array.submitted.len() as u32))
    }),
    job("after", "dependency", Kind::Text, |scene, it| Fact::Text(dependency_by_name(scene, &it.job))),
    job("started", "having started", Kind::YesOrNo, |_, it| {
        flag(it.job.allocation.is_some() || it.job.restarts > 0)
    }),
    job("ended", "having ended", Kind::YesOrNo, |_, it| flag(it.job.is_finished())),
    job("backfilled", "being backfilled", Kind::YesOrNo, |_, it| flag(it.job.backfilled)),
    job("preempted", "being preempted", Kind::YesOrNo, |scene, it| {
        let mut runs = scene.world.simulation().controller().own_history().chain([&it.job]);
        flag(runs.any(|run| run.id == it.job.id && run.preemption.is_some()))
    }),
    job("restarts", "number of restarts", Kind::Number, |_, it| number(it.job.restarts)),
    job("waited", "wait", Kind::Duration, |scene, it| {
        let start = it.job.start_time.filter(|_| it.job.allocation.is_some()).or(it.job.ended_at());
        length(start.unwrap_or(scene.world.now()) - it.job.submit_time)
    }),
    job("elapsed", "run time", Kind::Duration, |scene, it| length(it.job.elapsed(scene.world.now()))),
    job("cost", "cost", Kind::Number, |_, it| Fact::Number(it.cost)),
    job("output", "output", Kind::Text, |scene, it| {
        let outputs = scene.world.job_progress(it.job.id).unwrap_or_default().outputs;
        Fact::Text(outputs.into_iter().map(|file| file.text).collect())
    }),
    job("work", "finished work", Kind::Duration, |scene, it| {
        let leaders = programs(scene, &it.job).filter(|program| program.rank == 0);
        length(leaders.map(|program| program.progress.done(scene.world.now())).sum())
    }),
    job("resumed", "work taken from a checkpoint", Kind::Duration, |scene, it| {
        length(programs(scene, &it.job).map(|program| program.progress.resumed_from).max().unwrap_or(0))
    }),
    job("lost", "lost work", Kind::Duration, |_, it| length(it.lost_work)),
    job("used-gpus", "number of GPUs in use", Kind::Number, |scene, it| {
        let cards =
            programs(scene, &it.job).flat_map(|run| run.demand.gpus.iter().map(|&gpu| (run.node, gpu)));
        number(cards.collect::<std::collections::BTreeSet<_>>().len() as u32)
    }),
    job("used-mem", "program's memory", Kind::Memory, |scene, it| {
        Fact::Number(programs(scene, &it.job).map(|program| program.demand.memory).max().unwrap_or(0) as f64)
    }),
    job("used-gpu-mem", "program's GPU memory", Kind::Memory, |scene, it| {
        Fact::Number(
            programs(scene, &it.job).map(|program| program.demand.gpu_memory).max().unwrap_or(0) as f64
        )
    }),
];

pub static NOW_FIELDS: &[Field] = &[
    now("host", Kind::Text, |scene| Fact::Text(scene.world.terminal_host().unwrap_or_default())),
    now("user", Kind::Text, |scene| text(&scene.site().accounts.user(scene.world.persona()).name)),
    now("clock", Kind::Duration, |scene| length(scene.world.now() - scene.attempt.start_time())),
    now("fair-share", Kind::Number, |scene| {
        let (accounts, learner) = (&scene.site().accounts, scene.attempt.learner());
        let association = accounts.find_association(&accounts.user(learner).default_account, Some(learner));
        Fact::Number(association.map_or(0.0, |id| scene.world.simulation().controller().standing(id).factor))
    }),
];

impl Kind {
    pub fn in_words(self, number: f64) -> String {
        match self {
            Self::Duration => format_duration_words(number as Seconds),
            Self::Memory => format_memory_words(number as u64),
            _ => format!("{}", (number * 100.0).round() / 100.0),
        }
    }
}

fn text(text: &str) -> Fact {
    Fact::Text(text.to_owned())
}

fn flag(is_so: bool) -> Fact {
    text(if is_so { "yes" } else { "no" })
}

fn number(count: u32) -> Fact {
    Fact::Number(count.into())
}

fn length(seconds: Seconds) -> Fact {
    Fact::Number(seconds as f64)
}

/// What it holds, or until then what it asks for.
fn resources(site: &Site, job: &Job) -> Resources {
    let requested = || job.shape.requested(site, site.partition(job.partition()));
    job.allocation.as_ref().map_or_else(requested, |held| held.resources.clone())
}

/// Those of its present run.
fn programs<'a>(scene: &Scene<'a>, job: &Job) -> impl Iterator<Item = &'a ProgramRun> + use<'a> {
    scene.world.cluster().jobs.run(RunId::of(job)).into_iter().flat_map(|run| run.usage.programs.iter())
}

/// `afterok:prepare` for `afterok:1500001`, since a lesson cannot know which ids its learner gets.
fn dependency_by_name(scene: &Scene, job: &Job) -> String {
    let controller = scene.world.simulation().controller();
    let name = |part: &str| Some(controller.latest_record(JobId(part.parse().ok()?))?.name.clone());
    let parts = job.request.dependency.as_deref().unwrap_or_default().split_inclusive([':', ',', '?']);
    parts
        .map(|part| {
            let id = part.trim_end_matches([':', ',', '?']);
            name(id).map_or_else(|| part.to_owned(), |name| name + &part[id.len()..])
        })
        .collect()
}
