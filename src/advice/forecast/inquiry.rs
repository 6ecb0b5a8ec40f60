//! A question, with what its asker knows and the simulation does not.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::advice::assist::{Form, Setting};
use crate::advice::{Figures, Question, estimate};
use crate::diagnostic::apply_edits;
use crate::request::{ProgramModel, ProgramModels, clean, read_script};
use crate::sim::Simulation;
use crate::units::HOUR;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Inquiry {
    pub question: Question,
    /// Billing units that still count against the user, on top of what the simulation has charged.
    pub recent_usage: f64,
    /// By GRES type, in place of the site's `relative_speed`.
    pub speeds: BTreeMap<String, f64>,
}

impl Inquiry {
    pub const MOST_USAGE: f64 = 1e15;

    pub fn new(question: Question) -> Self {
        Self { question, recent_usage: 0.0, speeds: BTreeMap::new() }
    }

    pub fn read_speed(text: &str) -> Option<f64> {
        text.trim().trim_end_matches(['x', '×']).parse().ok().filter(|speed| (0.01..=100.0).contains(speed))
    }

    /// `simulation`, once the job's account has been charged the recent usage.
    pub fn charged<'a>(&self, simulation: &'a Simulation) -> Cow<'a, Simulation> {
        let mut present = Cow::Borrowed(simulation);
        if self.recent_usage <= 0.0 {
            return present;
        }
        let mut scratch = simulation.controller().clone();
        let id = self.question.read(present.controller()).submission.and_then(|job| scratch.submit(job).ok());
        if let Some(job) = id.and_then(|id| scratch.job(id)) {
            let usage = scratch.standing(job.association).raw_usage + self.recent_usage * HOUR as f64;
            present.to_mut().controller_mut().set_usage([(job.association, usage)]);
        }
        present
    }
}

/// `None` for a job that is refused, or that can never start.
pub(super) fn figures_for(present: &Simulation, question: &Question) -> Option<Figures> {
    let estimate = estimate(present, question);
    estimate.figures.filter(|_| estimate.diagnostics.iter().all(|found| found.code != "never-starts"))
}

impl Question {
    /// What its `#SIM` lines state, in order.
    pub(super) fn models(&self) -> Vec<ProgramModel> {
        ProgramModels::read(&clean(&self.script).text).models.into_iter().map(|(_, model)| model).collect()
    }

    /// With the option set where it counts: on the command line if it is there, or else in the script.
    pub(super) fn with_option(&self, name: &'static str, value: &str) -> Self {
        if read_script("#!/bin/sh\n", &self.options, 0).option(name).is_none() {
            return self.with_setting(Setting::Option(name), value);
        }
        let prefix = format!("--{name}=");
        let others = self.options.iter().filter(|word| !word.starts_with(&prefix)).cloned();
        Self { options: others.chain([format!("{prefix}{value}")]).collect(), ..self.clone() }
    }

    /// An empty value takes the setting out of the script.
    pub(super) fn with_setting(&self, setting: Setting, value: &str) -> Self {
        let script = apply_edits(&self.script, &Form::read(&self.script).edits(setting, value));
        Self { script, ..self.clone() }
    }
}
