//! What a cluster answers. `docs/reference/json.md` and `web/api/types.d.ts` list the same fields.

use serde::Serialize;

use crate::advice::forecast::{Forecast, Inquiry, forecast};
use crate::advice::{self, Figures, Question, quick_check};
use crate::diagnostic::{self, line_of};
use crate::sim::{Load, Simulation};
use crate::units::{Seconds, UNLIMITED};

/// One finding about a script.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The script's name.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    /// How much it matters.
    pub severity: Severity,
    /// A stable name, such as `late-directive`.
    pub code: String,
    /// The cause in plain words.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// What real Slurm prints here.
    pub slurm_says: Option<String>,
}

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The job is refused, or cannot do what was meant.
    Error,
    /// It is probably a mistake.
    Warning,
    /// It is worth knowing.
    Note,
}

/// What happens if a script is submitted now. Costs are in the site's units, to two decimals. A refused
/// job has no figures, unless it is refused only for its bytes, such as its line endings.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// Whether `sbatch` would take the script as it is.
    pub accepted: bool,
    /// What is found without running the script, in order of position.
    pub diagnostics: Vec<Diagnostic>,
    /// Where it is expected to run.
    pub partition: Option<String>,
    /// The nodes that it is expected to get.
    pub nodes: Vec<String>,
    /// The rate at which it is charged.
    pub cost_per_hour: Option<f64>,
    /// The rate as Slurm shows it, without its fraction.
    pub billing: Option<u64>,
    /// Of one job or array task at its time limit, if it has one.
    pub cost: Option<f64>,
    /// Of all its tasks at their time limit.
    pub total_cost: Option<f64>,
    /// Of one job or array task at its `#SIM` run time, if it states one.
    pub expected_cost: Option<f64>,
    /// The simulated energy of all its tasks at their expected run time, in kilowatt-hours.
    pub energy_kwh: Option<f64>,
    /// What that energy emits, in grams of CO₂ equivalent.
    pub co2_grams: Option<f64>,
    /// When the site's billing weights were last set, in the site's words.
    pub weights_date: Option<String>,
    /// 1, or the number of array tasks.
    pub tasks: Option<u32>,
    /// The median wait in the simulated queue. `None` if it is held or can never start.
    pub wait_seconds: Option<i64>,
    /// The wait's 10th percentile. This and the next two are also `None` beyond what was simulated.
    pub wait_low_seconds: Option<i64>,
    /// The wait's 90th percentile.
    pub wait_high_seconds: Option<i64>,
    /// The median time until the job, or an array's last task, has ended.
    pub end_seconds: Option<i64>,
    /// For all its tasks, at their run time or else their limit.
    pub gpu_hours: Option<f64>,
    /// From 0 to 1, for the job or any of its tasks. `None` where no job is ever preempted.
    pub preemption_chance: Option<f64>,
    /// Its place in its partition's queue, from 1. `None` if it starts at once.
    pub queue_position: Option<u32>,
    /// Slurm's priority for it.
    pub priority: Option<u32>,
    /// A sentence for each assumption behind the figures.
    pub assumed: Vec<String>,
}

impl Diagnostic {
    pub(crate) fn all<'a>(
        file_name: &str,
        script: &str,
        found: impl IntoIterator<Item = &'a diagnostic::Diagnostic>,
    ) -> Vec<Self> {
        let place = |found: &diagnostic::Diagnostic| Self {
            file: file_name.to_owned(),
            line: line_of(script, found.span.start),
            severity: match found.severity {
                diagnostic::Severity::Error => Severity::Error,
                diagnostic::Severity::Warning => Severity::Warning,
                diagnostic::Severity::Note => Severity::Note,
            },
            code: found.code.clone(),
            message: found.message.clone(),
            help: found.help.clone(),
            slurm_says: found.slurm_says.clone(),
        };
        found.into_iter().map(place).collect()
    }
}

impl Estimate {
    pub(crate) fn of(
        accepted: bool,
        diagnostics: Vec<Diagnostic>,
        figures: Option<&Figures>,
        load: Load,
    ) -> Self {
        let cost = |cost: fn(&Figures) -> Option<f64>| figures.and_then(cost).map(to_hundredths);
        let nodes = |figures: &Figures| {
            figures.allocation.nodes().map(|id| figures.site().node(id).name.clone()).collect()
        };
        let forecast = figures.and_then(|figures| figures.forecast.as_deref());
        let length = |length: fn(&Forecast) -> Seconds| forecast.map(length).filter(|&it| it < UNLIMITED);
        let energy = figures.map(Figures::expected_energy);
        Self {
            accepted,
            diagnostics,
            partition: figures.map(|it| it.site().partition(it.allocation.partition).name.clone()),
            nodes: figures.map(nodes).unwrap_or_default(),
            cost_per_hour: cost(|figures| Some(figures.bill.rate)),
            billing: figures.map(|figures| {
                let held = &figures.allocation;
                held.resources.bill(figures.site(), held.partition).whole_units()
            }),
            cost: cost(Figures::cost),
            total_cost: cost(Figures::total_cost),
            expected_cost: cost(|figures| figures.expected_run_time().map(|length| figures.cost_for(length))),
            energy_kwh: energy.as_ref().map(|energy| to_kilowatt_hours(energy.joules)),
            co2_grams: energy.map(|energy| to_hundredths(energy.grams)),
            weights_date: figures.and_then(|figures| figures.site().about.billing.weights_date.clone()),
            tasks: figures.map(|figures| figures.tasks),
            wait_seconds: figures.and_then(Figures::wait),
            wait_low_seconds: length(|forecast| forecast.start.low),
            wait_high_seconds: length(|forecast| forecast.start.high),
            end_seconds: length(|forecast| forecast.end.median),
            gpu_hours: forecast.map(|forecast| to_hundredths(forecast.gpu_hours)),
            preemption_chance: forecast
                .and_then(|forecast| Some(to_hundredths(forecast.risk.as_ref()?.chance))),
            queue_position: figures.and_then(|figures| figures.place).map(|place| place.position),
            priority: figures.map(|figures| figures.priority.total()),
            assumed: figures.map(|figures| assumptions(figures, load)).unwrap_or_default(),
        }
    }
}

/// The estimate with its predicted start and every quick check. `encoding` is what was wrong with the file's.
pub fn answer(
    present: &Simulation,
    question: &Question,
    encoding: Option<diagnostic::Diagnostic>,
) -> advice::Estimate {
    let mut answer = advice::estimate(present, question);
    if let Some(figures) = &mut answer.figures
        && let Some(forecast) = forecast(present, &Inquiry::new(question.clone())).finish()
    {
        figures.adopt(forecast.into());
    }
    answer.accepted &= encoding.as_ref().is_none_or(|found| found.slurm_says.is_none());
    answer.diagnostics = encoding.into_iter().chain(quick_check(present, question, &answer)).collect();
    answer
}

pub fn assumptions(figures: &Figures, load: Load) -> Vec<String> {
    let queue = figures.trial.simulation.snapshot_in_words().unwrap_or_else(|| {
        format!("The queue is simulated, at {} load, so the start time is an illustration.", load.name())
    });
    figures.assumptions().into_iter().chain((load != Load::Empty).then_some(queue)).collect()
}

/// Costs are given in JSON as they are shown.
pub fn to_hundredths(cost: f64) -> f64 {
    (cost * 100.0).round() / 100.0
}

/// To a tenth of a watt-hour.
pub fn to_kilowatt_hours(joules: f64) -> f64 {
    (joules / crate::site::JOULES_PER_KWH * 1e4).round() / 1e4
}
