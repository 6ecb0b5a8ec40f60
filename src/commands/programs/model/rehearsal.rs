//! Finds out which programs a job is going to run, by letting a copy of its script run ahead.
//!
//! Only so can the time be divided fairly when there are loops, branches and background jobs.

use std::collections::BTreeSet;

use super::plan::Part;
use crate::commands::programs::script::Descriptions;
use crate::commands::programs::{Intent, intent};
use crate::commands::{Context, RunId};
use crate::shell::{Launch, Pid, System, Yield};
use crate::units::{MINUTE, Seconds, Time};

/// A script that is longer than this is rehearsed again when it gets further.
const BUDGET: u32 = 100_000;

/// Programs that start this soon after one that is still running count as starting with it.
const STAGGER: Seconds = 2 * MINUTE;

pub struct Rehearsal {
    /// The programs that run side by side, in the order in which they start.
    pub waves: Vec<Vec<Part>>,
    /// The time that the script spends asleep between them.
    pub waiting: Seconds,
    /// The script was not followed to its end.
    pub is_cut_short: bool,
    /// What it took, and what dividing the time among its programs will.
    pub effort: u64,
}

/// `first` is the program that the process of `context` is about to be.
pub fn rehearse(context: &Context, run: RunId, first: Part) -> Rehearsal {
    let system = context.cluster.system.excerpt(run.tags());
    let processes = system.processes(run.tags());
    let commands = processes.iter().filter(|pid| context.cluster.waiting.commands.contains_key(pid));
    let mut stage = Stage {
        system,
        now: context.now(),
        budget: BUDGET,
        wave: vec![first],
        descriptions: Descriptions::default(),
        busy: commands.copied().chain([context.pid]).collect(),
    };

    let mut rehearsal = Rehearsal { waves: Vec::new(), waiting: 0, is_cut_short: false, effort: 0 };
    let mut wave_start = stage.now;
    let is_alive = |system: &System| processes.first().is_some_and(|&pid| system.context(pid).is_some());
    while stage.run_until_idle() && is_alive(&stage.system) {
        match stage.system.next_wake() {
            Some(time) if stage.busy.is_empty() => {
                rehearsal.waiting += time - stage.now;
                (stage.now, wave_start) = (time, time);
            }
            Some(time) if time <= wave_start + STAGGER => stage.now = time,
            None if stage.busy.is_empty() => break,
            _ => {
                rehearsal.waves.push(stage.finish_wave());
                rehearsal.waiting += stage.now - wave_start;
                wave_start = stage.now;
            }
        }
    }
    rehearsal.is_cut_short = stage.budget == 0;
    rehearsal.waves.push(stage.wave);
    // Each different program is compared with every other.
    let lines: BTreeSet<u32> = rehearsal.waves.iter().flatten().map(|part| part.line).collect();
    rehearsal.effort = u64::from(BUDGET - stage.budget) + (lines.len() as u64).pow(2) / 64;
    rehearsal
}

struct Stage {
    system: System,
    now: Time,
    budget: u32,
    wave: Vec<Part>,
    descriptions: Descriptions,
    /// The processes that end when the wave does.
    busy: Vec<Pid>,
}

impl Stage {
    /// False if the budget ran out first.
    fn run_until_idle(&mut self) -> bool {
        loop {
            self.budget = self.budget.saturating_sub(1);
            match self.system.run(self.now, &mut self.budget) {
                Yield::Idle => return self.budget > 0,
                Yield::OutOfBudget | Yield::LimitReached { .. } => return false,
                Yield::Exec { pid, argv } => self.execute(pid, &argv),
                Yield::Signalled { pid, .. } => self.system.exit(pid, 0),
                _ => {}
            }
        }
    }

    fn execute(&mut self, pid: Pid, argv: &[String]) {
        match (intent(argv), self.system.context(pid)) {
            (Intent::Run(profile), _) => {
                self.wave.push(Part::of(&profile, &self.system.positions(pid), &mut self.descriptions));
                self.busy.push(pid);
            }
            (Intent::Wrap(command), Some(process)) => {
                self.system.replace(pid, Launch::Command(command), process)
            }
            _ => self.system.exit(pid, 0),
        }
    }

    fn finish_wave(&mut self) -> Vec<Part> {
        self.busy.drain(..).for_each(|pid| self.system.exit(pid, 0));
        std::mem::take(&mut self.wave)
    }
}
