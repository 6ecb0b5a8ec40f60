//! The answer to "what happens if I submit this now?".

mod rental;
mod settings;

use std::rc::Rc;

pub use rental::{Rental, instance_assumptions};
pub use settings::{Setting, SettingSource};

use super::forecast::Forecast;
use super::{Question, ReadScript, Trial, reason_in_words};
use crate::diagnostic::{Diagnostic, Severity};
use crate::request::ProgramModel;
use crate::sched::{Allocation, Bill, PriorityFactors, QueuePlace, Reason};
use crate::sim::Simulation;
use crate::site::{Site, StorageArea, StorageKind, Subject};
use crate::units::{HOUR, Seconds, UNLIMITED};

#[derive(Clone)]
pub struct Estimate {
    /// Whether real sbatch would take the script exactly as it is.
    pub accepted: bool,
    /// From reading the script and submitting it, in order of position.
    pub diagnostics: Vec<Diagnostic>,
    /// Also there when only the file's bytes, such as its line endings, keep it from being accepted.
    pub figures: Option<Figures>,
    pub(super) script: Rc<ReadScript>,
}

#[derive(Clone)]
pub struct Figures {
    pub trial: Trial,
    /// The request with its defaults filled in.
    pub settings: Vec<Setting>,
    /// Where it is expected to run and what it holds there, which is what it pays for.
    pub allocation: Rc<Allocation>,
    pub bill: Bill,
    pub rental: Option<Rental>,
    /// It may be `UNLIMITED`.
    pub time_limit: Seconds,
    /// How long its programs take, if `#SIM` lines say so, not counting their reading.
    pub(super) work: Option<Seconds>,
    /// The place in the site's storage of a node's own disk, if the script uses that.
    local_disk: Option<usize>,
    /// What each `#SIM` line states.
    pub programs: Vec<ProgramModel>,
    /// 1, or the number of array tasks.
    pub tasks: u32,
    pub start: Start,
    /// `None` when it does not join a queue: it starts at once, or is not eligible.
    pub place: Option<QueuePlace>,
    pub priority: PriorityFactors,
    /// `None` until [`Self::adopt`] is given one.
    pub forecast: Option<Rc<Forecast>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Start {
    Now,
    /// If every job ahead of it runs to its time limit, as `squeue --start` assumes.
    ByLimits(Seconds),
    /// The median of some imagined futures.
    Predicted(Seconds),
    /// Not without a change: it is held, depends on another job, or is over a limit.
    Unknown(Reason),
}

/// Quick enough for every keystroke: it runs one scheduling pass, and no future.
pub fn estimate(present: &Simulation, question: &Question) -> Estimate {
    let script = question.read(present.controller());
    let mut diagnostics = script.diagnostics();
    let trial =
        script.submission.clone().map(|submission| Trial::submit(present, submission, script.stated_work()));
    let figures = match trial {
        Some(Ok(trial)) => {
            Figures::of(trial, &script).inspect_err(|hopeless| diagnostics.push((**hopeless).clone())).ok()
        }
        Some(Err(refusal)) => {
            diagnostics.push(script.explain(&refusal));
            None
        }
        None => None,
    };
    diagnostics.extend(figures.as_ref().and_then(|figures| never_starts(&figures.trial, &script)));
    diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
    let is_refusal =
        |diagnostic: &Diagnostic| diagnostic.severity == Severity::Error && diagnostic.slurm_says.is_some();
    let accepted = script.submission.is_some() && !diagnostics.iter().any(is_refusal);
    Estimate { accepted, diagnostics, figures, script: Rc::new(script) }
}

impl Figures {
    /// Fails for a job that Slurm accepts although no nodes can run it, as it does when it is held.
    fn of(trial: Trial, script: &ReadScript) -> Result<Self, Box<Diagnostic>> {
        let (controller, job) = (trial.simulation.controller(), trial.job().clone());
        let (site, now) = (controller.site(), controller.now());
        let plan = controller.plan_for(job.id);
        let planned =
            || plan.as_ref().and_then(|plan| controller.idle_allocation(&job, plan.partition, &plan.nodes));
        let anywhere = || {
            job.partitions
                .iter()
                .find_map(|&id| controller.idle_allocation(&job, id, &site.partition(id).nodes))
        };
        let Some(allocation) = job.allocation.clone().or_else(|| planned().or_else(anywhere).map(Rc::new))
        else {
            let misfit = script.explain(&controller.explain_misfit(&job));
            let message = format!("Slurm accepts this job, but it can never start. {}", misfit.message);
            return Err(Box::new(Diagnostic {
                code: "never-starts".into(),
                message,
                slurm_says: None,
                ..misfit
            }));
        };
        let start = match (&plan, job.eligible_time) {
            _ if job.is_configuring() => Start::Predicted(job.configuring.map_or(0, |boot| boot.until - now)),
            _ if job.allocation.is_some() => Start::Now,
            (Some(plan), _) if plan.start == now => Start::Now,
            (Some(plan), _) => Start::ByLimits(plan.start - now),
            (None, Some(begin)) if begin > now => Start::ByLimits(begin - now),
            (None, _) => Start::Unknown(job.reason.clone()),
        };
        let time_limit = job.time_limit.unwrap_or(site.partition(allocation.partition).max_time);
        let is_named = |area: &StorageArea| {
            let names = |word: &str| script.cleaned.text.contains(word);
            area.kind == StorageKind::NodeLocal
                && (names(area.top()) || area.variable.as_deref().is_some_and(names))
        };
        Ok(Self {
            local_disk: site.about.storage.iter().position(is_named),
            settings: settings::effective(site, &job, &script.reading, time_limit),
            bill: allocation.bill(site),
            rental: Rental::of(site, &job, &allocation, now),
            time_limit,
            work: script.stated_work().map(|work| work.length),
            programs: script.programs.models.iter().map(|&(_, model)| model).collect(),
            tasks: job.array.as_ref().map_or(1, |array| array.submitted.len() as u32),
            place: controller.place_in_line(job.id, allocation.partition).filter(|_| start != Start::Now),
            priority: controller.priority_factors(&job, allocation.partition),
            forecast: None,
            start,
            allocation,
            trial,
        })
    }

    /// On the nodes that it is expected to get, and no longer than the limit.
    pub fn expected_run_time(&self) -> Option<Seconds> {
        Some(self.work?.saturating_add(self.reading_time()).min(self.time_limit))
    }

    /// How long its first node takes over what the `#SIM` lines say that it reads.
    pub fn reading_time(&self) -> Seconds {
        let (site, node) = (self.site(), self.allocation.nodes().next());
        let size = self.programs.iter().filter_map(|model| model.reads).fold(0, u64::saturating_add);
        let area = self.local_disk.map(|index| &site.about.storage[index]);
        site.about.reading_time(size, area, node.map(|node| site.node(node)))
    }

    pub fn site(&self) -> &Site {
        self.trial.simulation.site()
    }

    /// `None` when it is not known.
    pub fn wait(&self) -> Option<Seconds> {
        match self.start {
            Start::Now => Some(0),
            Start::ByLimits(wait) | Start::Predicted(wait) => Some(wait),
            Start::Unknown(_) => None,
        }
    }

    /// Of one job or array task that runs for `length`.
    pub fn cost_for(&self, length: Seconds) -> f64 {
        self.bill.rate * length as f64 / HOUR as f64 + self.rental.map_or(0.0, Rental::overhead)
    }

    /// Of one job or array task that runs to its time limit, if it has one.
    pub fn cost(&self) -> Option<f64> {
        (self.time_limit < UNLIMITED).then(|| self.cost_for(self.time_limit))
    }

    pub fn total_cost(&self) -> Option<f64> {
        self.cost().map(|cost| cost * self.times_charged())
    }

    /// Of all its tasks, if each runs for `length`.
    pub fn total_for(&self, length: Seconds) -> f64 {
        self.cost_for(length) * self.times_charged()
    }

    /// Once for each task of an array, or for each lot of tasks that share an instance.
    pub fn times_charged(&self) -> f64 {
        self.tasks.div_ceil(self.rental.map_or(1, |rental| rental.tasks_together)).into()
    }

    /// Why the partition's billing weights are an assumption, if they are.
    pub fn assumed_weights(&self) -> Option<&str> {
        self.site().about.assumed(Subject::Weights, &self.site().partition(self.allocation.partition).name)
    }

    /// Each assumption that the figures rest on, as a sentence.
    pub fn assumptions(&self) -> Vec<String> {
        let site = self.site();
        let name = &site.partition(self.allocation.partition).name;
        let weights =
            self.assumed_weights().map(|why| format!("The billing weights of {name} are assumed. {why}"));
        let node = |node| {
            let name = &site.node(node).name;
            site.about.assumed(Subject::Node, name).map(|why| format!("The node {name} is assumed. {why}"))
        };
        let defaults =
            self.settings.iter().filter(|setting| matches!(setting.source, SettingSource::AssumedDefault(_)));
        let defaults = defaults.map(|setting| {
            format!("The default {}, {}, is assumed.", setting.label.to_lowercase(), setting.value)
        });
        let reading = Some(self.reading_time()).filter(|&length| length > 0).map(|length| {
            format!(
                "Reading its data takes {}, at an assumed speed.",
                crate::units::format_duration_words(length)
            )
        });
        let instances = instance_assumptions(site).filter(|_| self.rental.is_some()).map(str::to_owned);
        weights
            .into_iter()
            .chain(instances)
            .chain(reading)
            .chain(self.allocation.nodes().filter_map(node))
            .chain(defaults)
            .collect()
    }
}

/// Slurm accepts some jobs that then wait for ever.
fn never_starts(trial: &Trial, script: &ReadScript) -> Option<Diagnostic> {
    let (controller, job) = (trial.simulation.controller(), trial.job());
    let options = match &job.reason {
        Reason::PartitionTimeLimit => &["time"],
        Reason::PartitionNodeLimit => &["nodes"],
        Reason::DependencyNeverSatisfied => &["dependency"],
        Reason::Limit(limit) if limit.is_permanent() => limit.options(),
        _ => return None,
    };
    let message =
        format!("Slurm accepts this job, but it can never start. {}", reason_in_words(controller, job));
    Some(script.cleaned.in_original(Diagnostic::error("never-starts", script.span_of(options), message)))
}
