//! The timeline of what the modelled programs of one run of a job did and used.

use std::rc::Rc;

use rpds::Vector;

use super::Fact;
use super::model::Allotment;
use crate::commands::StepId;
use crate::shell::Signal;
use crate::site::NodeId;
use crate::units::{Megabytes, Seconds, Time};

#[derive(Clone, Debug, Default)]
pub struct Usage {
    /// In order of starting. Each task of a step is a program of its own.
    pub programs: Vector<ProgramRun>,
    /// Without repeats.
    pub facts: Vector<Fact>,
    /// Whether it has exported the variable that asks for a flame graph.
    pub is_profiled: bool,
    /// The places in `programs` of those that have not ended.
    unfinished: Vec<usize>,
    /// The time set aside for the programs that have yet to start.
    pub(super) plan: Rc<Vec<Allotment>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ProgramRun {
    /// Such as `train.py`.
    pub name: String,
    pub arguments: Rc<[String]>,
    /// Of the job's script.
    pub line: u32,
    pub step: StepId,
    /// Its task's number within the step.
    pub rank: u32,
    pub node: NodeId,
    pub start: Time,
    pub end: Option<(Time, ProgramEnd)>,
    /// When it was stopped and when it continued, in turn.
    pub pauses: Vec<Time>,
    pub progress: Progress,
    pub demand: Demand,
    /// The figures that no `#SIM` line states.
    pub assumed: Vec<Figure>,
}

/// What a program uses for as long as it runs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Demand {
    pub cpus: u32,
    /// Percent, of `cpus`.
    pub cpu_utilisation: u8,
    pub memory: Megabytes,
    /// Device indices on its node.
    pub gpus: Vec<u32>,
    /// Percent, of each GPU.
    pub gpu_utilisation: u8,
    /// On each GPU.
    pub gpu_memory: Megabytes,
    /// From disk and to it, over the whole of its work.
    pub reads: Megabytes,
    pub writes: Megabytes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Figure {
    RunTime,
    Memory,
    CpuUtilisation,
    GpuMemory,
    GpuUtilisation,
    CheckpointInterval,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProgramEnd {
    /// It did all its work, and exited with this status.
    Finished(u8),
    OutOfMemory,
    OutOfGpuMemory,
    /// It needs a GPU and saw none.
    NoGpu,
    /// It could not write its results.
    WriteFailed,
    /// It saved a checkpoint on `USR1`, and left.
    SavedAndLeft,
    Signalled(Signal),
}

/// How far a program has come. Work is measured in seconds of running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    pub total: Seconds,
    /// What its checkpoint held when it started.
    pub resumed_from: Seconds,
    pub checkpoint_interval: Option<Seconds>,
    /// When it last started or continued. `None` while it is suspended, and after its end.
    running_since: Option<Time>,
    done_before: Seconds,
    saved_out_of_turn: Seconds,
}

impl Usage {
    pub fn running(&self) -> impl Iterator<Item = &ProgramRun> {
        self.unfinished.iter().map(|&index| &self.programs[index])
    }

    /// `MaxRSS`: the most memory that one task of the step held.
    pub fn peak_memory(&self, step: StepId) -> Megabytes {
        let (mut peak, mut together) = (0, Vec::new());
        for program in self.of_step(step) {
            together.retain(|earlier: &&ProgramRun| earlier.is_running_at(program.start));
            together.push(program);
            let in_task = together.iter().filter(|other| other.rank == program.rank);
            peak = peak.max(in_task.map(|other| other.demand.memory).sum());
        }
        peak
    }

    /// `TotalCPU`: the processor time of all the step's tasks.
    pub fn cpu_seconds(&self, step: StepId, now: Time) -> Seconds {
        let used = |program: &ProgramRun| {
            let Demand { cpus, cpu_utilisation, .. } = program.demand;
            program.time_worked(now) * Seconds::from(cpus) * Seconds::from(cpu_utilisation) / 100
        };
        self.of_step(step).map(used).sum()
    }

    /// The work that would have to be done again if the job started afresh now.
    pub fn unsaved_work(&self, now: Time) -> Seconds {
        let leaders = self.programs.iter().filter(|program| program.rank == 0);
        leaders.map(|program| program.progress.done(now) - program.progress.saved(now)).sum()
    }

    /// The work of this run that `next`, the run after it, has had to do again.
    pub fn work_lost_before(&self, next: &Self, now: Time) -> Seconds {
        let lost = |program: &ProgramRun| {
            let again = next
                .programs
                .iter()
                .find(|other| other.is_like(program) && other.arguments == program.arguments);
            let kept = match again {
                Some(again) => again.progress.resumed_from,
                None if program.is_finished() => program.progress.total,
                None => program.progress.saved(now),
            };
            (program.progress.done(now) - kept).max(0)
        };
        self.programs.iter().filter(|program| program.rank == 0).map(lost).sum()
    }

    /// Brings the program at `index` up to date, or adds it if that is the next place.
    pub(super) fn record(&mut self, index: usize, program: &ProgramRun) {
        if !self.programs.set_mut(index, program.clone()) {
            self.programs.push_back_mut(program.clone());
            self.unfinished.push(index);
        }
        self.unfinished.retain(|&other| other != index || program.end.is_none());
    }

    fn of_step(&self, step: StepId) -> impl Iterator<Item = &ProgramRun> {
        self.programs.iter().filter(move |program| program.step == step)
    }
}

impl ProgramRun {
    pub fn is_running_at(&self, time: Time) -> bool {
        self.start <= time && self.end.is_none_or(|(end, _)| time < end)
    }

    /// Whether both are the same task's run of one program on one line.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.line, self.rank, &self.name) == (other.line, other.rank, &other.name)
    }

    pub fn is_finished(&self) -> bool {
        matches!(self.end, Some((_, ProgramEnd::Finished(_))))
    }

    pub fn time_worked(&self, now: Time) -> Seconds {
        self.progress.done(now) - self.progress.resumed_from
    }
}

impl Progress {
    pub(super) fn start(total: Seconds, resumed_from: Seconds, interval: Option<Seconds>, now: Time) -> Self {
        let resumed_from = resumed_from.clamp(0, total);
        Self {
            total,
            resumed_from,
            checkpoint_interval: interval,
            running_since: Some(now),
            done_before: resumed_from,
            saved_out_of_turn: resumed_from,
        }
    }

    pub fn done(&self, now: Time) -> Seconds {
        self.total.min(self.done_before + self.running_since.map_or(0, |since| now - since))
    }

    /// The work that its last checkpoint holds.
    pub fn saved(&self, now: Time) -> Seconds {
        let done = self.done(now);
        match self.checkpoint_interval {
            None => 0,
            Some(_) if done == self.total => done,
            Some(interval) => self.saved_out_of_turn.max(done - done % interval),
        }
    }

    pub fn percent(&self, work: Seconds) -> Seconds {
        work.saturating_mul(100).checked_div(self.total).unwrap_or(100)
    }

    pub(super) fn is_paused(&self) -> bool {
        self.running_since.is_none()
    }

    pub(super) fn pause(&mut self, now: Time) {
        (self.done_before, self.running_since) = (self.done(now), None);
    }

    pub(super) fn proceed(&mut self, now: Time) {
        self.running_since.get_or_insert(now);
    }

    pub(super) fn save(&mut self, now: Time) {
        self.saved_out_of_turn = self.done(now);
    }
}
