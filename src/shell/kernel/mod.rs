//! The process table, streams and signals.

mod event;
mod launch;
mod signal;

pub use event::{Ending, Pid, Position, Tag, TraceEntry, TraceEvent, Yield};
pub use launch::{Context, Input, Launch, Output, Script, Spawn, SpawnError};
pub use signal::Signal;

use crate::units::Time;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TerminalId(u32);

/// What a terminal is waiting for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TerminalState {
    /// The innermost interactive shell wants a command. The host draws the prompt; `context(shell)` and
    /// `variable(shell, ..)` have its facts.
    Prompt { shell: Pid },
    /// That shell wants the rest of an unfinished command (bash's `> `).
    Continuation,
    /// A command is waiting for typed input (`read`, `cat`).
    Reading,
    /// A command is running.
    Busy,
    /// No process has the terminal open.
    Closed,
}

/// The ways to finish the last word of a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completions {
    /// The byte offset in the line from which a candidate replaces it.
    pub start: usize,
    /// Sorted. A folder ends in `/`.
    pub candidates: Vec<String>,
}

/// Files, processes and the pipes between them. A copy is cheap and shares nothing mutable.
///
/// The host calls [`System::run`] in a loop, answering each [`Yield`], until it is `Idle`; then it moves its
/// clock to the earlier of its own next event and [`System::next_wake`]. A method that is given a process
/// that has ended does nothing.
#[derive(Clone)]
pub struct System {
    pub files: super::files::FileSystem,
}

#[expect(unused_variables)]
impl System {
    // The file system will be the public field `files`; `new` starts with its default. `seed` seeds `$RANDOM`.
    pub fn new(seed: u64, now: Time) -> System {
        System { files: super::files::FileSystem::new(now) }
    }
    /// Names the programs that the host provides, for `type`, `command -v`, `which` and completion.
    /// `source NAME` of such a name (`source activate`) yields `Exec` too.
    pub fn add_commands(&mut self, names: &[&str]) {}
    /// Starts a root process.
    pub fn spawn(&mut self, spawn: Spawn) -> Result<Pid, SpawnError> {
        todo!()
    }
    /// Runs processes at the instant `now`, taking from `budget` (about a million units a second of real
    /// time). The budget never changes what happens, only how many calls it takes.
    pub fn run(&mut self, now: Time, budget: &mut u32) -> Yield {
        Yield::Idle
    }
    /// When `run` next has something to do: the present if a process is runnable, or else the earliest sleeper.
    pub fn next_wake(&self) -> Option<Time> {
        None
    }
    /// The live processes whose tag matches, oldest first.
    pub fn processes(&self, matches: &dyn Fn(Tag) -> bool) -> Vec<Pid> {
        todo!()
    }
    /// Sends a signal as `kill` does: traps run, STOP and CONT suspend and resume, KILL kills.
    pub fn signal(&mut self, pid: Pid, signal: Signal) {}
    /// Signals every process whose tag matches.
    pub fn signal_all(&mut self, matches: &dyn Fn(Tag) -> bool, signal: Signal) {}

    // Host-driven processes.

    /// Writes to standard output. It never blocks; a broken pipe comes back as `Signalled` with `PIPE`.
    pub fn write_stdout(&mut self, pid: Pid, text: &str) {}
    pub fn write_stderr(&mut self, pid: Pid, text: &str) {}
    /// Asks for standard input up to its end, which comes as [`Yield::Input`].
    pub fn read_input(&mut self, pid: Pid) {}
    /// Whether descriptor `fd` (0, 1 or 2) is a terminal.
    pub fn is_terminal(&self, pid: Pid, fd: u32) -> bool {
        todo!()
    }
    pub fn exit(&mut self, pid: Pid, status: u8) {}
    /// Ends a process as killed by `signal`, whatever it traps.
    pub fn terminate(&mut self, pid: Pid, signal: Signal) {}
    /// Ends a process as whoever started it would have on finding no such program: bash's (or env's, xargs'...)
    /// message, and status 127.
    pub fn fail_not_found(&mut self, pid: Pid) {}
    /// Turns the process into another program, with the same id and streams. Start from `context(pid)`.
    pub fn replace(&mut self, pid: Pid, launch: Launch, context: Context) {}
    /// Starts a child of a host-driven process. Its end comes as [`Yield::Exited`]. Ctrl-C does not reach it
    /// (the parent is signalled), unless it is an interactive shell, which takes over the terminal.
    pub fn spawn_child(&mut self, parent: Pid, spawn: Spawn) -> Result<Pid, SpawnError> {
        todo!()
    }
    /// The shell that ran this command, whose variables a `module` or `conda activate` reads and changes.
    /// In a pipeline or a substitution it is the process itself, so changes are lost, as in bash.
    pub fn caller(&self, pid: Pid) -> Pid {
        pid
    }
    /// Sets and exports a variable, or unsets it.
    pub fn export(&mut self, pid: Pid, name: &str, value: Option<&str>) {}

    // Looking at processes.

    pub fn context(&self, pid: Pid) -> Option<Context> {
        todo!()
    }
    /// A variable, exported or not.
    pub fn variable(&self, pid: Pid, name: &str) -> Option<String> {
        todo!()
    }
    /// The variables that the script has set or changed since it started, by name; an array as `(a b c)`.
    pub fn script_variables(&self, pid: Pid) -> Vec<(String, String)> {
        todo!()
    }
    /// The line being run, last, after the lines that led there: calls of functions, of `source` and of
    /// other scripts, through `bash -c` and `spawn_child` too. The comments above a command are found here.
    pub fn positions(&self, pid: Pid) -> Vec<Position> {
        todo!()
    }
    /// Makes `run` yield [`Yield::Line`] whenever the process comes to a command of its own script.
    pub fn watch_lines(&mut self, pid: Pid, watched: bool) {}
    /// What traced processes have done since the last call.
    pub fn take_trace(&mut self) -> Vec<TraceEntry> {
        todo!()
    }

    // Terminals. They do not echo, and prompts are the host's to draw.

    pub fn open_terminal(&mut self) -> TerminalId {
        todo!()
    }
    /// Types text: a line with its newline, or a paste of many.
    pub fn type_text(&mut self, terminal: TerminalId, text: &str) {}
    /// Ctrl-C.
    pub fn interrupt(&mut self, terminal: TerminalId) {}
    /// Ctrl-D.
    pub fn end_input(&mut self, terminal: TerminalId) {}
    /// What has been written since the last call. `clear` and `watch` write `ESC[H ESC[2J` to clear the screen.
    pub fn take_output(&mut self, terminal: TerminalId) -> String {
        todo!()
    }
    /// Meaningful once `run` is idle.
    pub fn terminal_state(&self, terminal: TerminalId) -> TerminalState {
        todo!()
    }
    /// Commands, variables or paths for the last word of `line`, which ends at the cursor.
    pub fn complete(&self, terminal: TerminalId, line: &str) -> Completions {
        todo!()
    }
}
