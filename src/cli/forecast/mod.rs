//! The parts of `sandbatch estimate` that look ahead: their options, and the work that they ask for.

mod json;
mod words;

use clap::Args;

use super::Setting;
use crate::advice::assist::typed_memory;
use crate::advice::forecast::{
    Comparison, Forecast, Inquiry, OtherDays, Spread, Sweep, Why, by_load, compare, sweep,
};
use crate::advice::{Figures, Question};
use crate::sim::Simulation;
use crate::site::Site;
use crate::units::{Megabytes, Seconds};

#[derive(Args)]
#[group(skip)]
pub struct Arguments {
    /// Also show every partition, edits that start it sooner or cost less, and the wait under each load
    #[arg(long)]
    compare: bool,
    /// Compare only GPUs with this much memory, such as 40G [default: the script's gpu-mem]
    #[arg(long, value_name = "SIZE", requires = "compare")]
    gpu_memory: Option<String>,
    /// How fast a partition's or a GPU type's cards are, on the site's scale; may be repeated
    #[arg(long, value_name = "NAME=SPEED", requires = "compare")]
    speed: Vec<String>,
    /// Give the chance that all the work is done by then, as in 36h or 2026-01-15T09:00
    #[arg(long, value_name = "WHEN")]
    due: Option<String>,
    /// Billing units that already count against your fair share
    #[arg(long, value_name = "UNITS", default_value_t = 0.0)]
    recent_usage: f64,
    /// List each array task's values and log
    #[arg(long)]
    array_tasks: bool,
}

/// The options, once they are known to make sense.
pub struct Asked<'a> {
    arguments: &'a Arguments,
    inquiry: Inquiry,
    gpu_memory: Option<Megabytes>,
    due: Option<Seconds>,
    /// With the recent usage charged.
    pub present: Simulation,
}

pub struct Answer<'a> {
    figures: Option<&'a Figures>,
    unit: String,
    due: Option<Seconds>,
    why: Option<Why>,
    comparison: Option<Comparison>,
    by_load: Vec<Spread>,
    sweep: Option<Sweep>,
}

impl Arguments {
    pub fn read(&self, question: &Question, simulation: &Simulation) -> Result<Asked<'_>, String> {
        if !(0.0..=Inquiry::MOST_USAGE).contains(&self.recent_usage) {
            return Err(format!("--recent-usage: {} is not a number of billing units", self.recent_usage));
        }
        let mut inquiry = Inquiry::new(question.clone());
        for setting in &self.speed {
            inquiry
                .speeds
                .extend(speeds(simulation.site(), setting).map_err(|cause| format!("--speed: {cause}"))?);
        }
        let present =
            Inquiry { recent_usage: self.recent_usage, ..inquiry.clone() }.charged(simulation).into_owned();
        let request = question.read(present.controller()).submission.map(|submission| submission.request);
        if self.array_tasks && request.is_some_and(|request| request.array.is_none()) {
            return Err("--array-tasks: this job is not an array, since it has no --array".into());
        }
        let size = |text: &String| {
            typed_memory(text).ok_or(format!("--gpu-memory: {text} is not a size such as 40G"))
        };
        let due = |text: &String| {
            Forecast::read_deadline(text, present.now()).map_err(|why| format!("--due: {why}"))
        };
        let due = self.due.as_ref().map(due).transpose()?;
        Ok(Asked {
            arguments: self,
            inquiry,
            gpu_memory: self.gpu_memory.as_ref().map(size).transpose()?,
            due,
            present,
        })
    }
}

/// `a100=2.5` as a speed for each GRES type that it names.
fn speeds(site: &Site, setting: &str) -> Result<Vec<(String, f64)>, String> {
    let parts = setting.split_once('=').and_then(|(name, speed)| Some((name, Inquiry::read_speed(speed)?)));
    let (name, speed) = parts.ok_or(format!("{setting} is not NAME=SPEED, with a speed from 0.01 to 100"))?;
    let kinds = match site.partition_named(name) {
        Some(id) => site.gpus_of(&site.partition(id).nodes).iter().map(|cards| cards.kind).collect(),
        None => Vec::from_iter(site.gpu_type_named(name)),
    };
    if kinds.is_empty() {
        return Err(format!("{name} is neither a GPU type nor a partition with GPUs"));
    }
    Ok(kinds.into_iter().map(|kind| (site.gpu_types[kind.0].clone(), speed)).collect())
}

impl Asked<'_> {
    pub fn answer<'a>(&self, figures: Option<&'a Figures>, setting: &Setting) -> Result<Answer<'a>, String> {
        let (present, question) = (&self.present, &self.inquiry.question);
        let mut comparison =
            self.arguments.compare.then(|| compare(present, &self.inquiry).finish()).flatten();
        if let Some(comparison) = &mut comparison {
            let needed = self.gpu_memory.or(comparison.gpu_memory).unwrap_or(0);
            comparison.keep_gpu_memory_of(needed);
        }
        let mut waits = None;
        if self.arguments.compare && setting.load(present.site()).is_made_up() && figures.is_some() {
            let inquiry = Inquiry { recent_usage: self.arguments.recent_usage, ..self.inquiry.clone() };
            let user = &present.site().accounts.user(question.user).name;
            waits = by_load(&OtherDays::new(&setting.site()?, setting.seed), &inquiry, user).finish();
        }
        Ok(Answer {
            figures,
            unit: present.site().about.billing.unit.clone(),
            due: self.due,
            why: figures.and_then(Figures::why_it_waits),
            comparison,
            by_load: waits.unwrap_or_default(),
            sweep: self.arguments.array_tasks.then(|| sweep(present.site(), question).finish()).flatten(),
        })
    }
}

impl Answer<'_> {
    fn forecast(&self) -> Option<&Forecast> {
        self.figures?.forecast.as_deref()
    }
}
