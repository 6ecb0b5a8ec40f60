//! The checks with a dry run behind them.

use std::rc::Rc;

use super::findings;
use crate::advice::{DryRun, Question, estimate};
use crate::commands::programs::{Fact, Figure, ProgramRun};
use crate::diagnostic::Diagnostic;
use crate::sched::JobState;
use crate::shell::{TraceEntry, TraceEvent};
use crate::sim::{Load, Simulation};
use crate::site::Site;
use crate::world::World;

/// In [`World::effort`]. A script that needs more is judged on what it has done by then.
const MAX_EFFORT: u64 = 300_000;
const MAX_EVENTS: usize = 5000;

/// It runs the script on an empty cluster; of an array, only the first and the last task.
pub struct FullCheck {
    /// What the script is judged against.
    present: Simulation,
    question: Question,
    diagnostics: Vec<Diagnostic>,
    run: Option<DryRun>,
    observed: Observed,
}

/// What the dry run saw, by line of the script.
#[derive(Default)]
pub struct Observed {
    /// Commands with their words expanded, for as long as no unknown value can have reached them.
    commands: Vec<(u32, Vec<String>)>,
    has_met_unknown: bool,
    last_line: u32,
    /// Variables and array elements that were expanded while unset.
    pub unset: Vec<(u32, String)>,
    pub facts: Vec<Fact>,
    /// Where a job that knew all its values ended in failure, and the last thing that it printed.
    pub failure: Option<(u32, String)>,
    /// Where the time limit cut a program short, after others had used some of the time.
    pub overrun: Option<u32>,
}

impl FullCheck {
    /// As [`Self::start`], but the script may name the jobs and reservations of `present`.
    pub fn in_simulation(present: &Simulation, question: &Question) -> Self {
        let diagnostics = estimate(present, question).diagnostics;
        Self { present: present.clone(), diagnostics, ..Self::start(present.site(), question) }
    }

    pub fn start(site: &Rc<Site>, question: &Question) -> Self {
        let empty = Simulation::new(site.clone(), Load::Empty, 0);
        let estimate = estimate(&empty, question);
        let run = estimate.figures.as_ref().and_then(|figures| {
            let meant =
                Question { script: question.read(empty.controller()).cleaned.text, ..question.clone() };
            let meant = meant.with_outer_tasks(figures);
            DryRun::start(&World::around(empty.clone(), 0, question.user), &meant, true).ok()
        });
        let (question, diagnostics) = (question.clone(), estimate.diagnostics);
        Self { present: empty, question, diagnostics, run, observed: Observed::default() }
    }

    /// Works for about this much [`World::effort`], and gives the findings once there is no more to do.
    pub fn poll(&mut self, budget: u64) -> Option<Vec<Diagnostic>> {
        if let Some(run) = &mut self.run {
            let is_over = run.poll(budget.min(MAX_EFFORT));
            run.world
                .cluster_mut()
                .system
                .take_trace()
                .into_iter()
                .for_each(|entry| self.observed.see(entry));
            if !is_over && run.world.effort() < MAX_EFFORT {
                return None;
            }
            self.observed.conclude(run);
            self.run = None;
        }
        let read = self.question.read(self.present.controller());
        Some(findings(&self.present, &self.question, &read, self.diagnostics.clone(), &self.observed))
    }

    pub fn finish(mut self) -> Vec<Diagnostic> {
        loop {
            if let Some(found) = self.poll(MAX_EFFORT) {
                return found;
            }
        }
    }
}

impl Observed {
    /// The words that the command on `line` had. `program` may itself be an expansion.
    pub fn command(&self, line: u32, program: &str) -> Option<&Vec<String>> {
        let mut on_line = self.commands.iter().filter(|(at, _)| *at == line).map(|(_, words)| words);
        let first = on_line.find(|words| words[0] == program || program.contains('$'))?;
        // Which of several commands on a line is meant cannot be told, and array tasks may differ.
        on_line
            .all(|words| words == first || (words[0] != program && !program.contains('$')))
            .then_some(first)
    }

    fn see(&mut self, entry: TraceEntry) {
        let Some(outermost) = entry.positions.first() else { return };
        let Some(innermost) = entry.positions.last().filter(|it| Rc::ptr_eq(&it.script, &outermost.script))
        else {
            return;
        };
        let line = innermost.line;
        self.last_line = line;
        match entry.event {
            _ if self.commands.len() + self.unset.len() >= MAX_EVENTS => self.has_met_unknown = true,
            TraceEvent::Command { argv, .. } if !self.has_met_unknown => self.commands.push((line, argv)),
            TraceEvent::UnsetVariable(name) if !name.ends_with("PATH") => {
                if !self.has_met_unknown {
                    self.unset.push((line, name));
                }
                self.has_met_unknown = true;
            }
            // What an unknown file holds may end up in a variable.
            TraceEvent::Assumed(path) => self.has_met_unknown |= !self.only_enters(line, &path),
            _ => {}
        }
    }

    /// Whether the last command did no more with an unknown path than enter it or set an environment up.
    fn only_enters(&self, line: u32, path: &str) -> bool {
        let is_cd = self.commands.last().is_some_and(|(at, words)| *at == line && words[0] == "cd");
        is_cd || path.ends_with("conda.sh") || path.ends_with("/activate")
    }

    fn conclude(&mut self, run: &DryRun) {
        let report = run.report();
        let usages = report.tasks.iter().flat_map(|task| &task.runs);
        self.facts = usages.flat_map(|(_, usage)| usage.facts.iter().cloned()).collect();
        let worst = report.worst();
        if worst.job.state == JobState::Failed && !self.has_met_unknown {
            let printed = worst.outputs.iter().flat_map(|output| output.text.lines());
            let last = printed.rev().find(|line| !line.trim().is_empty()).unwrap_or_default();
            self.failure = Some((self.last_line, last.chars().take(200).collect()));
        }
        let timed_out = worst.runs.last().filter(|_| worst.job.state == JobState::Timeout);
        self.overrun = timed_out.and_then(|(_, usage)| line_cut_short(&usage.programs));
    }
}

/// Only stated run times count, and a program that saves checkpoints may mean to be stopped.
fn line_cut_short(programs: &rpds::Vector<ProgramRun>) -> Option<u32> {
    let stated = || programs.iter().filter(|program| !program.assumed.contains(&Figure::RunTime));
    let last = stated().next_back().filter(|last| last.progress.checkpoint_interval.is_none())?;
    let follows = stated().any(|other| other.start < last.start && other.is_finished());
    (follows && !last.is_finished()).then_some(last.line)
}
