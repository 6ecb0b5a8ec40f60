//! Traps, `set -e` and leaving the shell.

use std::rc::Rc;

use super::{Frame, Next, Result, Runner, SourceFrame};
use crate::shell::kernel::{Ending, Position, Signal};
use crate::shell::settings::Setting;
use crate::shell::state::Trap;

#[derive(Clone)]
pub struct TrapFrame {
    trap: Trap,
    action: Option<Rc<str>>,
    /// These are as they were before the trap, and are put back after it.
    status: u8,
    pipe_status: Vec<u8>,
    pub position: Position,
}

impl Runner<'_> {
    /// Runs a signal's trap, if the shell is between commands: as in bash, it waits for a foreground command.
    pub(super) fn start_pending_trap(&mut self) {
        let Some(&signal) = self.process.pending_signals.first() else { return };
        let is_between_commands = match self.process.frames.last() {
            Some(Frame::Simple(simple)) => simple.has_run(),
            Some(Frame::Builtin(_, invocation)) => invocation.name() == "read",
            Some(Frame::Start(_) | Frame::Source(_) | Frame::Reader(_)) | None => true,
            Some(_) => false,
        };
        let handler = self.shell.handler(Trap::Signal(signal));
        let is_interrupt = handler.is_none() && signal == Signal::INT && self.shell.is_interactive();
        if self.process.substitutions.any() && !is_interrupt {
            return;
        }
        if is_between_commands || (is_interrupt && self.process.substitutions.any()) {
            self.process.pending_signals.remove(0);
            match handler {
                Some(action) => self.process.frames.push(self.trap_frame(Trap::Signal(signal), action)),
                None if is_interrupt => self.return_to_prompt(signal),
                None => {}
            }
        }
    }

    pub fn return_to_prompt(&mut self, signal: Signal) {
        self.forget_waits();
        self.leave_until(&|frame| matches!(frame, Frame::Reader(_)));
        if let Some(Frame::Reader(reader)) = self.process.frames.last_mut() {
            reader.discard();
        }
        self.process.ended_children.clear();
        self.shell.status = Ending::Killed(signal).status();
    }

    pub(super) fn trap_frame(&self, trap: Trap, action: Rc<str>) -> Frame {
        let (status, position) = (self.shell.status, self.shell.position.clone());
        Frame::Trap(TrapFrame {
            trap,
            action: Some(action),
            status,
            pipe_status: self.shell.pipe_status.clone(),
            position,
        })
    }

    pub(super) fn step_trap(&mut self, frame: &mut TrapFrame) -> Result<Next> {
        if let Some(action) = frame.action.take() {
            return Ok(Next::Call(SourceFrame::trap(self.shell, frame.trap, action.to_string())));
        }
        if frame.trap == Trap::Error && self.is_on(Setting::ErrExit) {
            return Err(self.exit(frame.status));
        }
        self.shell.pipe_status = std::mem::take(&mut frame.pipe_status);
        Ok(Next::Status(frame.status))
    }

    pub(super) fn is_in_trap(&self) -> bool {
        self.running_traps().next().is_some()
    }

    fn running_traps(&self) -> impl DoubleEndedIterator<Item = &TrapFrame> {
        self.process
            .frames
            .iter()
            .filter_map(|frame| if let Frame::Trap(trap) = frame { Some(trap) } else { None })
    }

    /// The status that a bare `exit` uses: within the EXIT trap, the one from before it.
    pub fn status_for_exit(&self) -> u8 {
        self.running_traps()
            .rfind(|running| running.trap == Trap::Exit)
            .map_or(self.shell.status, |trap| trap.status)
    }

    /// Sets the status of a command that has ended, and acts on a failure.
    pub(super) fn judge(&mut self, status: u8) -> Result<()> {
        self.shell.status = status;
        if status == 0 || self.shell.conditions > 0 {
            return Ok(());
        }
        let handler = self.shell.handler(Trap::Error);
        match handler.filter(|_| self.running_traps().all(|running| running.trap != Trap::Error)) {
            Some(action) => self.process.frames.push(self.trap_frame(Trap::Error, action)),
            None if self.is_on(Setting::ErrExit) => return Err(self.exit(status)),
            None => {}
        }
        Ok(())
    }

    /// Drops what the shell was doing and starts its EXIT trap. Returns whether it has one.
    pub fn begin_exit(&mut self, ending: Ending) -> bool {
        let Some(action) = self.shell.set_trap(Trap::Exit, None) else { return false };
        self.forget_waits();
        if let Ending::Exited(status) = ending {
            self.shell.status = status;
        }
        (self.shell.loops, self.shell.conditions) = (0, 0);
        self.process.frames = vec![Frame::Exit(ending), self.trap_frame(Trap::Exit, action)];
        true
    }
}
