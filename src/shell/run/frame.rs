//! The frames of a process's stack, and what stepping and leaving each does.

use std::rc::Rc;

use super::compound::{CaseFrame, LoopPhase};
use super::exec::Launcher;
use super::simple::{FunctionFrame, Invocation, SimpleFrame};
use super::source::{Reader, SourceFrame};
use super::tool::ToolFrame;
use super::traps::TrapFrame;
use super::{Result, Runner, Stop};
use crate::shell::builtins::Builtin;
use crate::shell::kernel::{Ending, Launch, Millis, Pid, Yield};
use crate::shell::programs::{Timeout, Watch, Xargs};
use crate::shell::state::Source;
use crate::shell::syntax::{Branch, Command, For, Link, Loop, Redirect};

#[derive(Clone)]
pub enum Frame {
    /// A command that has not begun.
    Start(Command),
    /// Lies under a command whose status is tested.
    Condition,
    List {
        links: Rc<[Link]>,
        next: usize,
    },
    If {
        branches: Rc<[Branch]>,
        tested: usize,
    },
    Loop {
        shape: Rc<Loop>,
        phase: LoopPhase,
        status: u8,
    },
    For {
        shape: Rc<For>,
        words: Rc<[String]>,
        next: usize,
    },
    Case(CaseFrame),
    Not {
        body: Option<Command>,
    },
    Timed {
        body: Option<Box<Frame>>,
        started: Millis,
        posix: bool,
    },
    Redirected {
        body: Command,
        redirects: Rc<[Redirect]>,
        next: usize,
        saved_from: usize,
    },
    Simple(Box<SimpleFrame>),
    Builtin(Builtin, Rc<Invocation>),
    Function(FunctionFrame),
    Source(SourceFrame),
    Reader(Reader),
    Trap(TrapFrame),
    /// Waits for foreground children. With `last_stage`, this shell has run the end of the pipeline itself.
    Wait {
        children: Vec<Pid>,
        is_command: bool,
        last_stage: bool,
    },
    Exit(Ending),

    // A process that is not a shell, or not yet, has one of these alone.
    Launch(Launch),
    Exec {
        argv: Vec<String>,
        launcher: Launcher,
    },
    Program(Builtin, Rc<Invocation>),
    Tool(Box<ToolFrame>),
    Timeout(Timeout),
    Watch(Watch),
    Xargs(Box<Xargs>),
    Host {
        wanted: Option<Wanted>,
        if_missing: String,
    },
}

/// The input that the host has asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Line,
    Everything,
}

/// What follows a completed step.
pub enum Next {
    Again,
    /// Run this, then come back.
    Call(Frame),
    /// As `Call`, for a command whose failure is not an error.
    Check(Command),
    /// Give way to this frame, without the clean-up of leaving.
    Become(Frame),
    /// Leave, keeping the status of the last command.
    Done,
    Status(u8),
    /// As `Status`, and a failure fires the ERR trap and `set -e`.
    Judge(u8),
}

impl Runner<'_> {
    pub(super) fn advance(&mut self, frame: &mut Frame) -> Result<Next> {
        match frame {
            Frame::Start(command) => self.start(command),
            Frame::Condition => Ok(Next::Done),
            Frame::List { links, next } => Ok(self.step_list(links, next)),
            Frame::If { branches, tested } => Ok(self.step_if(branches, tested)),
            Frame::Loop { shape, phase, status } => Ok(self.step_loop(shape, phase, status)),
            Frame::For { shape, words, next } => self.step_for(shape, words, next),
            Frame::Case(case) => self.step_case(case),
            Frame::Not { body } => {
                Ok(body.take().map_or(Next::Status((self.shell.status == 0).into()), Next::Check))
            }
            Frame::Timed { body, started, posix } => Ok(self.step_timed(body, *started, *posix)),
            Frame::Redirected { body, redirects, next, .. } => self.step_redirected(body, redirects, next),
            Frame::Simple(simple) => self.step_simple(simple),
            Frame::Builtin(builtin, invocation) | Frame::Program(builtin, invocation) => {
                builtin(self, invocation)
                    .map_err(|stop| if stop == Stop::Abandon { Stop::Failed(1) } else { stop })
            }
            Frame::Function(function) => Ok(self.step_function(function)),
            Frame::Source(source) => self.step_source(source),
            Frame::Reader(reader) => self.step_reader(reader),
            Frame::Trap(trap) => self.step_trap(trap),
            Frame::Wait { children, is_command, last_stage } => {
                self.step_wait(children, *is_command, *last_stage)
            }
            Frame::Exit(ending) => Err(Stop::Exit(*ending)),
            Frame::Launch(launch) => self.launch(launch),
            Frame::Exec { argv, launcher } => self.exec(argv, launcher),
            Frame::Tool(tool) => self.step_tool(tool),
            Frame::Timeout(timeout) => timeout.step(self),
            Frame::Watch(watch) => watch.step(self),
            Frame::Xargs(xargs) => xargs.step(self),
            Frame::Host { wanted: None, .. } => Err(Stop::Blocked),
            Frame::Host { wanted, .. } => {
                let text = if *wanted == Some(Wanted::Line) {
                    self.read_line(0)?.text()
                } else {
                    self.read_to_end(0)?
                };
                *wanted = None;
                self.system.yields.push_back(Yield::Input { pid: self.process.pid, text });
                Ok(Next::Again)
            }
        }
    }

    /// Undoes what a frame did to the shell for its own duration.
    pub(super) fn leave(&mut self, frame: Frame) {
        match frame {
            Frame::Condition => self.shell.conditions -= 1,
            Frame::Loop { .. } | Frame::For { .. } => self.shell.loops -= 1,
            Frame::Redirected { saved_from, .. } => self.restore_descriptors(saved_from),
            Frame::Simple(simple) => self.leave_simple(&simple),
            Frame::Function(function) => self.leave_function(function),
            Frame::Source(source) => self.leave_source(source),
            Frame::Trap(trap) => self.shell.position = trap.position,
            _ => {}
        }
    }

    /// Leaves frames until one of them takes over.
    pub(super) fn unwind(&mut self, stop: Stop) {
        match stop {
            Stop::LeaveLoops { count, resume } => self.leave_loops(count, resume),
            Stop::Return => {
                self.leave_until(&|frame| match frame {
                    Frame::Source(source) => source.is_sourced_file(),
                    _ => matches!(frame, Frame::Function(_)),
                });
                if matches!(self.process.frames.last(), Some(Frame::Source(_))) {
                    self.leave_innermost();
                }
            }
            Stop::Abandon | Stop::Fatal => self.abandon(stop == Stop::Fatal),
            Stop::Blocked | Stop::Failed(_) | Stop::Exit(_) | Stop::Limit(_) => {}
        }
    }

    fn leave_loops(&mut self, count: u32, resume: bool) {
        for remaining in (0..count).rev() {
            self.leave_until(&|frame| matches!(frame, Frame::Loop { .. } | Frame::For { .. }));
            match self.process.frames.last_mut() {
                _ if remaining > 0 || !resume => self.leave_innermost(),
                Some(Frame::Loop { phase, .. }) => *phase = LoopPhase::AfterBody,
                _ => {}
            }
        }
    }

    fn abandon(&mut self, is_fatal: bool) {
        self.shell.status = 1;
        if self.shell.is_interactive() {
            self.leave_until(&|frame| matches!(frame, Frame::Reader(_)));
        } else if is_fatal || (self.shell.conditions == 0 && self.is_on(super::Setting::ErrExit)) {
            let is_whole_argument = self.shell.source == Source::Argument && self.shell.subshells == 0;
            let is_127 = is_fatal && is_whole_argument && !self.is_on(super::Setting::ErrExit);
            self.process.frames.push(Frame::Exit(Ending::Exited(if is_127 { 127 } else { 1 })));
        } else {
            self.leave_until(&|frame| matches!(frame, Frame::Source(_) | Frame::Reader(_)));
        }
    }

    pub(super) fn leave_until(&mut self, stays: &dyn Fn(&Frame) -> bool) {
        while self.process.frames.last().is_some_and(|frame| !stays(frame)) {
            self.leave_innermost();
        }
    }

    fn leave_innermost(&mut self) {
        if let Some(frame) = self.process.frames.pop() {
            self.leave(frame);
        }
    }
}
