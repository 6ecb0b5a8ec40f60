//! Lessons: reading their files, judging their goals on the simulation's state, and playing their
//! solutions. `docs/lessons.md` describes the format.

mod attempt;
mod cheat_sheet;
mod check;
mod condition;
mod course;
mod demo;
mod fields;
mod moves;
mod read;
#[cfg(test)]
mod tests;
mod words;

use std::collections::BTreeMap;
use std::fmt;

pub use attempt::{Attempt, Script};
pub use cheat_sheet::cheat_sheet;
pub use check::{check, solved_up_to};
pub use course::{Catalogue, Progress};
pub use demo::{Block, Demo, FRAMES_IN_A_WAIT};
pub use moves::{Move, Performance};
use serde::Deserialize;

use self::condition::Condition;
use crate::sim::Load;

#[derive(Debug, PartialEq)]
pub struct Lesson {
    pub title: String,
    pub summary: String,
    pub minutes: u32,
    /// A built-in site. Without one, the lesson runs on whichever site is open.
    pub site: Option<OnLine<String>>,
    pub load: Load,
    pub seed: u64,
    pub user: Option<OnLine<String>>,
    /// Lines that replace those of `slurm.conf`.
    pub overrides: Vec<String>,
    pub starts_on_laptop: bool,
    /// By path, from the learner's home.
    pub files: BTreeMap<String, OnLine<String>>,
    /// A shell script that runs before the learner arrives.
    pub prepare: Option<OnLine<String>>,
    /// The options of sbatch whose cost each name stands for.
    pub costs: BTreeMap<String, OnLine<String>>,
    /// Never empty, and at least one is required.
    pub steps: Vec<Step>,
}

#[derive(Debug, PartialEq)]
pub struct Step {
    pub line: usize,
    pub title: String,
    /// Markdown, as `done`, `hints` and what nudges say are.
    pub text: String,
    /// Shown once the goal is met.
    pub done: String,
    pub point: Option<Part>,
    /// The file that the editor shows from this step on.
    pub open: Option<OnLine<String>>,
    /// All must hold. A step without any is only read.
    goal: Vec<Condition>,
    /// It can be skipped, and is passed over when a later step's goal is met.
    pub is_optional: bool,
    pub hints: Vec<String>,
    nudges: Vec<Nudge>,
    pub solution: Vec<OnLine<Move>>,
    /// A plausible wrong answer, for [`check`] to play.
    wrong: Vec<OnLine<Move>>,
}

#[derive(Debug, PartialEq)]
struct Nudge {
    when: Vec<Condition>,
    say: String,
}

/// What a step can point at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    Terminal,
    Script,
    Resources,
    Estimate,
    Job,
    Queue,
    Nodes,
    Timeline,
    Trends,
    Cluster,
    Usage,
}

/// Something that the lesson's file says, and where.
#[derive(Clone, Debug, PartialEq)]
pub struct OnLine<T> {
    pub line: usize,
    pub value: T,
}

/// What is wrong with a lesson.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub line: usize,
    pub cause: String,
}

impl Step {
    pub fn has_goal(&self) -> bool {
        !self.goal.is_empty()
    }
}

impl Problem {
    fn new(line: usize, cause: impl Into<String>) -> Self {
        Self { line, cause: cause.into() }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "line {}: {}", self.line, self.cause)
    }
}

/// Says that `word` is not a `kind`, and what might have been meant.
fn unknown<'a>(kind: &str, word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    match crate::units::closest(word, known.iter().copied()) {
        Some(near) => format!("`{word}` is not {kind}; did you mean `{near}`?"),
        None => format!("`{word}` is not {kind}; choose from {}", known.join(", ")),
    }
}
