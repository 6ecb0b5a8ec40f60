//! Running a process: a loop that steps its innermost frame.
//!
//! A step either completes or is tried again from its start, so nothing lives on Rust's stack across a pause.
//! A step that must wait therefore does so before it has any effect. Expansions are the exception: what they
//! did to variables is rolled back, and the output of each `$(...)` is remembered for the next try.

mod compound;
mod exec;
mod fork;
mod frame;
mod io;
mod redirect;
mod simple;
mod source;
mod startup;
mod tool;
mod traps;

pub use exec::Launcher;
pub use fork::Substitutions;
pub use frame::{Frame, Next, Wanted};
pub use redirect::descriptor_named;
pub use simple::{Elements, Invocation};
pub use source::SourceFrame;

use super::kernel::{Ending, Process, StreamId, System, TraceEntry, TraceEvent, Yield};
use super::limits::{self, Limit};
use super::settings::Setting;
use super::state::Shell;
use super::syntax::Kind;

/// The running process, with the system around it.
pub struct Runner<'a> {
    pub system: &'a mut System,
    pub process: &'a mut Process,
    pub shell: &'a mut Shell,
    /// The work done by this step, and how much it may do.
    spent: u32,
    allowance: u32,
    /// A pipe that this step wrote to.
    written_pipe: Option<StreamId>,
    /// Arithmetic expressions being evaluated inside each other.
    pub arithmetic_depth: u32,
}

/// Why a process stopped running.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pause {
    /// There is something to tell the host, or its budget is spent. The turn goes on afterwards.
    ForHost,
    TurnOver,
    Blocked,
    Ended(Ending),
    Runaway(String),
}

/// Why a step did not complete. Any message has been printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// Try the step again when woken.
    Blocked,
    /// The command fails with this status.
    Failed(u8),
    /// An expansion failed: the rest of the top-level command is dropped.
    Abandon,
    /// As `Abandon`, but a script ends.
    Fatal,
    /// `break`, or with `resume`, `continue`.
    LeaveLoops {
        count: u32,
        resume: bool,
    },
    Return,
    Exit(Ending),
    Limit(Limit),
}

pub type Result<T> = std::result::Result<T, Stop>;

impl<'a> Runner<'a> {
    pub fn new(system: &'a mut System, process: &'a mut Process, shell: &'a mut Shell) -> Self {
        Runner {
            system,
            process,
            shell,
            spent: 0,
            allowance: u32::MAX,
            written_pipe: None,
            arithmetic_depth: 0,
        }
    }

    pub fn run(&mut self, turn_left: &mut u32, budget: &mut u32) -> Pause {
        self.process.is_reading = false;
        loop {
            let family = self.process.inherited.family;
            self.allowance = limits::WORK_PER_SECOND.saturating_sub(*self.system.work(family));
            self.spent = 0;
            let pause = self.step();
            let work = self.system.work(family);
            *work = work.saturating_add(self.spent);
            *turn_left = turn_left.saturating_sub(self.spent);
            *budget = budget.saturating_sub(self.spent);
            if let Some(pause) = pause.or_else(|| self.pause_between_steps(*turn_left, *budget)) {
                return pause;
            }
        }
    }

    fn pause_between_steps(&mut self, turn_left: u32, budget: u32) -> Option<Pause> {
        if let Some(pipe) = self.written_pipe.take() {
            // The reader goes next, as it would soon on another processor.
            let is_full = self.system.must_wait_to_write(pipe, self.process.pid);
            Some(if is_full { Pause::Blocked } else { Pause::TurnOver })
        } else if turn_left == 0 {
            Some(Pause::TurnOver)
        } else if budget == 0 || !self.system.yields.is_empty() || !self.system.signals_sent.is_empty() {
            Some(Pause::ForHost)
        } else {
            None
        }
    }

    fn step(&mut self) -> Option<Pause> {
        if self.process.is_stopped {
            return Some(Pause::Blocked);
        }
        let stop = self
            .spend(1)
            .and_then(|()| self.collect_substitution())
            .and_then(|()| self.step_frame())
            .err()?;
        match stop {
            Stop::Blocked => return Some(Pause::Blocked),
            Stop::Limit(limit) => return Some(Pause::Runaway(limit.message())),
            Stop::Exit(ending) if !self.begin_exit(ending) => return Some(Pause::Ended(ending)),
            _ => self.unwind(stop),
        }
        None
    }

    fn step_frame(&mut self) -> Result<()> {
        self.start_pending_trap();
        if self.process.frames.len() > limits::FRAMES {
            return Err(Stop::Limit(Limit::Depth));
        }
        let Some(mut frame) = self.process.frames.pop() else { return Err(self.exit(self.shell.status)) };
        let before = (self.shell.variables.clone(), self.shell.status, self.system.trace.len());
        let next = self.advance(&mut frame);
        if !matches!(next, Err(Stop::Blocked)) {
            self.forget_waits();
        } else if self.process.substitutions.rewind() {
            self.system.trace.truncate(before.2);
            (self.shell.variables, self.shell.status) = (before.0, before.1);
        }
        match next {
            Ok(Next::Again) => self.process.frames.push(frame),
            Ok(Next::Call(callee)) => {
                self.process.frames.push(frame);
                self.push(callee);
            }
            Ok(Next::Check(condition)) => {
                self.shell.conditions += 1;
                self.process.frames.extend([frame, Frame::Condition]);
                self.push(Frame::Start(condition));
            }
            Ok(Next::Become(successor)) => self.push(successor),
            Ok(Next::Done) => self.leave(frame),
            Ok(Next::Status(status)) | Err(Stop::Failed(status)) => {
                self.shell.status = status;
                self.leave(frame);
            }
            Ok(Next::Judge(status)) => {
                self.leave(frame);
                return self.judge(status);
            }
            Err(stop) => {
                self.process.frames.push(frame);
                return Err(stop);
            }
        }
        Ok(())
    }

    /// Drops what the current step was waiting for.
    fn forget_waits(&mut self) {
        let pipe = self.process.substitutions.clear();
        if let Some(fd) = pipe {
            self.set_descriptor(fd, None);
        }
        if self.process.deadline.is_some() {
            self.system.set_deadline(self.process, None);
        }
    }

    fn push(&mut self, frame: Frame) {
        if self.process.lines_are_watched
            && let Frame::Start(command) = &frame
            && !matches!(
                command.kind,
                Kind::List(_) | Kind::If(_) | Kind::Loop(_) | Kind::Not(_) | Kind::Redirected { .. }
            )
            && matches!(self.process.frames.first(), Some(Frame::Source(main)) if main.is(&self.shell.position.script))
        {
            self.system.yields.push_back(Yield::Line { pid: self.process.pid, line: command.line });
        }
        self.process.frames.push(frame);
    }

    pub fn spend(&mut self, work: u32) -> Result<()> {
        self.spent = self.spent.saturating_add(work);
        if self.spent > self.allowance { Err(Stop::Limit(Limit::Work)) } else { Ok(()) }
    }

    /// Pays for making a string of this length.
    pub fn spend_on_text(&mut self, bytes: usize) -> Result<()> {
        self.spend_on_growth(0, bytes)
    }

    /// Pays for making a string longer.
    pub fn spend_on_growth(&mut self, from: usize, to: usize) -> Result<()> {
        if to > limits::STRING_BYTES {
            return Err(Stop::Limit(Limit::String));
        }
        self.spend(((to - from) / limits::BYTES_PER_STEP / 4) as u32)
    }

    pub fn is_on(&self, setting: Setting) -> bool {
        self.shell.settings.has(setting)
    }

    pub fn exit(&self, status: u8) -> Stop {
        Stop::Exit(Ending::Exited(status))
    }

    /// Whether `millis` have passed since this step first asked. If not, the process is woken when they have.
    pub fn has_waited(&mut self, millis: i64) -> bool {
        let deadline = self.process.deadline.unwrap_or(self.system.clock.saturating_add(millis));
        let is_due = deadline <= self.system.clock;
        if !is_due {
            self.system.set_deadline(self.process, Some(deadline));
        }
        is_due
    }

    pub fn record(&mut self, event: &dyn Fn() -> TraceEvent) {
        if self.process.inherited.traced && self.system.trace.len() < limits::TRACE_ENTRIES {
            let (tag, positions) = (self.process.inherited.tag, self.shell.positions());
            self.system.trace.push(TraceEntry { tag, positions, event: event() });
        }
    }
}
