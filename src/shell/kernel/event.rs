//! What the kernel tells its host.

use std::ops::RangeInclusive;
use std::rc::Rc;

use super::{Script, Signal};

/// Why [`System::run`](super::System::run) returned.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Yield {
    /// No process can run before [`System::next_wake`](super::System::next_wake), or before the host acts.
    Idle,
    /// The budget is spent and there is more to do at this instant.
    OutOfBudget,
    /// A process wants to be a program that the shell does not have. From now on the host drives it: it stays
    /// alive until the host calls `exit`, `terminate`, `replace` or `fail_not_found`.
    Exec { pid: Pid, argv: Vec<String> },
    /// A host-driven process got a signal, and the host decides what that does. `KILL` never comes this way.
    Signalled { pid: Pid, signal: Signal },
    /// The input asked for with [`System::read_input`](super::System::read_input) has ended.
    Input { pid: Pid, text: String },
    /// A process ended that the host had spawned or was driving, whatever ended it.
    Exited { pid: Pid, tag: Tag, ending: Ending },
    /// A process watched with [`System::watch_lines`](super::System::watch_lines) is about to run this line.
    Line { pid: Pid, line: u32 },
    /// A script ran away. `root` and its descendants have been killed, except that an interactive shell is
    /// back at its prompt. The message has been written to the standard error of `root`.
    LimitReached { root: Pid, tag: Tag, message: String },
}

/// A process id. Ids are never used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pid(pub u32);

/// A mark that the host puts on a process and that its descendants inherit. The shell gives it no meaning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tag {
    pub owner: u64,
    pub part: u32,
}

impl Tag {
    pub fn alone(self) -> RangeInclusive<Self> {
        self..=self
    }
}

/// How a process ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(u8),
    Killed(Signal),
}

impl Ending {
    /// The value of `$?` in a shell that waited for the process.
    pub fn status(self) -> u8 {
        match self {
            Ending::Exited(status) => status,
            Ending::Killed(signal) => 128 + signal.number(),
        }
    }
}

/// A line of a script, or of a command typed at a prompt together with the comments typed before it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub script: Rc<Script>,
    /// Counted from 1.
    pub line: u32,
}

/// Something that a traced process did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TraceEntry {
    pub tag: Tag,
    /// As [`System::positions`](super::System::positions) gave them then.
    pub positions: Vec<Position>,
    pub event: TraceEvent,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TraceEvent {
    /// A simple command, after expansion.
    Command { argv: Vec<String>, background: bool },
    /// A variable was expanded while unset, with no default to fall back on.
    UnsetVariable(String),
    /// A lenient process took this unknown file or folder to exist.
    Assumed(String),
}
