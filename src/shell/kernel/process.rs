//! A process: who it is, what it has open, and where it is in its program.

use std::rc::Rc;

use super::streams::StreamId;
use super::{Ending, Pid, Signal, Tag};
use crate::shell::run::{Frame, Substitutions};
use crate::shell::state::Shell;

/// Simulated time in milliseconds, so that `sleep 0.1` and `sleep 0.2` end in order.
pub type Millis = i64;

/// A row of the process table. A program that is not a shell uses `shell` for its environment only.
#[derive(Clone)]
pub struct Entry {
    pub process: Process,
    pub shell: Shell,
}

#[derive(Clone)]
pub struct Process {
    pub pid: Pid,
    pub inherited: Inherited,
    pub origin: Origin,
    pub frames: Vec<Frame>,
    pub descriptors: Vec<(u32, StreamId)>,
    /// What redirections replaced, innermost last.
    pub saved_descriptors: Vec<(u32, Option<StreamId>)>,
    /// Foreground children that have ended and not yet been collected.
    pub ended_children: Vec<(Pid, Ending)>,
    /// A subshell has its parent's too, for `$(jobs -p)`.
    pub jobs: Rc<Vec<Job>>,
    /// Signals whose traps have yet to run.
    pub pending_signals: Vec<Signal>,
    pub substitutions: Substitutions,
    /// When the current step stops waiting.
    pub deadline: Option<Millis>,
    pub is_queued: bool,
    pub is_stopped: bool,
    pub is_reading: bool,
    pub lines_are_watched: bool,
    pub has_descriptor_files: bool,
    /// Whether the host hears of its end.
    pub is_reported: bool,
}

/// What a child takes from its parent, besides descriptors.
#[derive(Clone)]
pub struct Inherited {
    pub user: Rc<str>,
    pub host: Rc<str>,
    pub cwd: Rc<str>,
    pub umask: u32,
    pub tag: Tag,
    pub lenient: bool,
    pub traced: bool,
    pub background: bool,
    /// The process group, which Ctrl-C and `kill 0` signal.
    pub group: Pid,
    /// The root of the processes that share limits with this one.
    pub family: Pid,
    pub host_nesting: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Root,
    HostChild(Pid),
    /// Forked to be one program, which the parent waits for.
    Command(Pid),
    /// A subshell, a stage of a pipeline or a substitution, which the parent waits for.
    Subshell(Pid),
    /// Part of one of the parent's jobs.
    Background(Pid),
}

impl Origin {
    pub fn parent(self) -> Option<Pid> {
        match self {
            Origin::Root => None,
            Origin::HostChild(pid)
            | Origin::Command(pid)
            | Origin::Subshell(pid)
            | Origin::Background(pid) => Some(pid),
        }
    }
}

/// A background command or pipeline.
#[derive(Clone)]
pub struct Job {
    /// `None` once `jobs` no longer lists it. `wait PID` still knows its status.
    pub number: Option<u32>,
    pub owner: Pid,
    pub text: Rc<str>,
    pub stages: Vec<(Pid, Option<Ending>)>,
}

impl Job {
    /// As `$!` gave it.
    pub fn pid(&self) -> Pid {
        self.stages[self.stages.len() - 1].0
    }

    pub fn ending(&self) -> Option<Ending> {
        self.stages.iter().try_fold(Ending::Exited(0), |_, (_, ending)| *ending)
    }
}

impl Process {
    pub fn new(pid: Pid, inherited: Inherited, origin: Origin) -> Process {
        Process {
            pid,
            inherited,
            origin,
            frames: Vec::new(),
            descriptors: Vec::new(),
            saved_descriptors: Vec::new(),
            ended_children: Vec::new(),
            jobs: Rc::default(),
            pending_signals: Vec::new(),
            substitutions: Substitutions::default(),
            deadline: None,
            is_queued: false,
            is_stopped: false,
            is_reading: false,
            lines_are_watched: false,
            has_descriptor_files: false,
            is_reported: matches!(origin, Origin::Root | Origin::HostChild(_)),
        }
    }

    pub fn stream(&self, fd: u32) -> Option<StreamId> {
        self.descriptors.iter().find(|(open, _)| *open == fd).map(|(_, stream)| *stream)
    }

    /// Points `fd` at a stream or closes it. The reference passes in, and the old one passes out.
    pub fn swap_descriptor(&mut self, fd: u32, stream: Option<StreamId>) -> Option<StreamId> {
        let old = self.stream(fd);
        self.descriptors.retain(|(open, _)| *open != fd);
        self.descriptors.extend(stream.map(|stream| (fd, stream)));
        old
    }

    pub fn is_host_driven(&self) -> bool {
        matches!(self.frames.last(), Some(Frame::Host { .. }))
    }
}
