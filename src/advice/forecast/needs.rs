//! What a script needs, as far as that is stated and not assumed. A dry run finds it out.

use std::rc::Rc;

use super::working::Pace;
use crate::advice::assist::Setting;
use crate::advice::{DryRun, Figures, Question};
use crate::commands::programs::{Figure, ProgramRun};
use crate::request::clean;
use crate::sched::JobState;
use crate::sim::{Load, Simulation, Work};
use crate::site::Site;
use crate::units::{DAY, Megabytes, Seconds, UNLIMITED, format_duration};
use crate::world::World;

const MAX_EFFORT: u64 = 300_000;
const LONGEST_TRIAL: Seconds = 30 * DAY;
pub(super) const TURN: u64 = 500;

/// Options that say when the job may start, and may name what an empty cluster lacks.
const TIMING_OPTIONS: [&str; 5] = ["hold", "dependency", "begin", "deadline", "reservation"];

#[derive(Clone, Debug, Default)]
pub(super) struct Needs {
    /// Whether the dry run ended as COMPLETED.
    pub completes: bool,
    /// Of the job or its longer task. It may be over the time limit.
    pub run_time: Option<Seconds>,
    /// False when the run time was timed on another GPU, is only the script's `sleep`s, or is one run of several.
    pub is_run_time_firm: bool,
    /// Then `run_time` is that of its longest run.
    pub requeues_itself: bool,
    pub checkpoint: Option<Seconds>,
    /// The peak on one node.
    pub memory: Option<Megabytes>,
    /// Percent, of the busiest program.
    pub cpu_utilisation: Option<u8>,
    pub gpu_memory: Option<Megabytes>,
}

impl Needs {
    /// Of an array, it runs only the first and the last task.
    pub async fn of(figures: &Figures, question: &Question, pace: &Pace) -> Self {
        let mut stated = Self::as_written(question);
        stated.run_time = stated.run_time.map(|length| length.saturating_add(figures.reading_time()));
        let question = question.clone().with_outer_tasks(figures);
        let Some(run) = run_to_end(figures, &question, pace).await else { return stated };
        let times_out = run.report().tasks.iter().any(|task| task.job.state == JobState::Timeout);
        if !times_out || stated.run_time.is_none_or(|length| length > figures.time_limit) {
            return stated.refined_by(&run);
        }
        // A loop comes round more often than the limit allows. With more time, it may show how often.
        let longest = figures.site().partition(figures.allocation.partition).max_time;
        let question = question.with_option("time", &format_duration(longest.min(LONGEST_TRIAL)));
        let run = run_to_end(figures, &question, pace).await;
        let whole = run.and_then(|run| stated.clone().refined_by(&run).run_time);
        Self { run_time: whole.max(Some(figures.time_limit + 1)), is_run_time_firm: false, ..stated }
    }

    /// From the `#SIM` lines alone, which do not tell how often a loop comes round.
    pub fn as_written(question: &Question) -> Self {
        let models = question.models();
        let models = || models.iter();
        let run_time = models().filter_map(|model| model.runtime).reduce(Seconds::saturating_add);
        Self {
            run_time,
            is_run_time_firm: run_time.is_some() && models().all(|model| model.speed.is_none()),
            checkpoint: models().find_map(|model| model.checkpoint),
            gpu_memory: models().filter_map(|model| model.gpu_memory).max(),
            ..Self::default()
        }
    }

    fn refined_by(self, run: &DryRun) -> Self {
        let report = run.report();
        if report.tasks.iter().any(|task| task.job.state != JobState::Completed) {
            return self;
        }
        let runs = || report.tasks.iter().flat_map(|task| &task.runs);
        let programs = || runs().flat_map(|(_, usage)| &usage.programs);
        let is_stated = |figure| programs().all(|program| !program.assumed.contains(&figure));
        let longest = runs().map(|(job, _)| job.elapsed(run.world.now())).max();
        let peaks =
            runs().filter_map(|(_, usage)| peak_on_a_node(&usage.programs.iter().collect::<Vec<_>>()));
        let busiest = programs().map(|program| program.demand.cpu_utilisation).max();
        let saves = programs().find_map(|program| program.progress.checkpoint_interval);
        let requeues_itself = report.tasks.iter().any(|task| task.runs.len() > 1);
        Self {
            completes: true,
            requeues_itself,
            is_run_time_firm: self.is_run_time_firm && !requeues_itself,
            run_time: longest.filter(|&length| length > 0 && is_stated(Figure::RunTime)),
            checkpoint: self.checkpoint.or(saves),
            memory: peaks.max().filter(|_| is_stated(Figure::Memory)),
            cpu_utilisation: busiest.filter(|_| is_stated(Figure::CpuUtilisation)),
            ..self
        }
    }

    /// A job of unknown length is taken to run to its limit.
    pub fn work(&self, time_limit: Seconds) -> Work {
        let unknown = if time_limit < UNLIMITED { time_limit } else { DAY };
        Work {
            length: self.run_time.unwrap_or(unknown).clamp(1, time_limit.max(1)),
            checkpoint: self.checkpoint,
        }
    }
}

/// The script on an empty cluster, free to start at once.
pub(super) fn run_alone(site: &Rc<Site>, question: &Question, traced: bool) -> Option<DryRun> {
    let mut meant = Question { script: clean(&question.script).text, ..question.clone() };
    for name in TIMING_OPTIONS {
        meant = meant.with_setting(Setting::Flag(name), "");
    }
    let world = World::around(Simulation::new(site.clone(), Load::Empty, 0), 0, question.user);
    DryRun::start(&world, &meant, traced).ok()
}

/// `None` if it is refused, or is too much work.
async fn run_to_end(figures: &Figures, question: &Question, pace: &Pace) -> Option<DryRun> {
    let mut run = run_alone(figures.trial.simulation.site(), question, false)?;
    while !run.poll(TURN) {
        if run.world.effort() > MAX_EFFORT {
            return None;
        }
        pace.spend(TURN).await;
    }
    Some(run)
}

fn peak_on_a_node(programs: &[&ProgramRun]) -> Option<Megabytes> {
    let at_start_of = |program: &&ProgramRun| {
        let is_beside = |other: &&&ProgramRun| {
            let is_running =
                other.start <= program.start && other.end.is_none_or(|(end, _)| end > program.start);
            other.node == program.node && is_running
        };
        let together: Megabytes = programs.iter().filter(is_beside).map(|other| other.demand.memory).sum();
        together.max(program.demand.memory)
    };
    programs.iter().map(at_start_of).max()
}
