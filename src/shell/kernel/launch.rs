//! What the host says to start a process.

use std::rc::Rc;

use super::{Tag, TerminalId};

/// A process to start with [`System::spawn`](super::System::spawn) or
/// [`System::spawn_child`](super::System::spawn_child).
#[derive(Clone, Debug)]
pub struct Spawn {
    pub launch: Launch,
    pub context: Context,
    pub stdin: Input,
    pub stdout: Output,
    pub stderr: Output,
}

/// What a new process runs.
#[derive(Clone, Debug)]
pub enum Launch {
    /// A script that need not be a file. Its `#!` line is honoured; without one, bash runs it.
    Script { script: Rc<Script>, arguments: Vec<String> },
    /// A program and its arguments, looked up as `execvp` would. A plain `bash` whose input is a terminal
    /// is an interactive shell.
    Command(Vec<String>),
}

/// The text of a script, and the name that `$0` and error messages give it.
#[derive(Debug, PartialEq, Eq)]
pub struct Script {
    pub name: String,
    pub text: String,
}

/// Who and where a process is. Its children inherit all of it.
#[derive(Clone, Debug, Default)]
pub struct Context {
    pub user: String,
    pub host: String,
    pub cwd: String,
    /// The exported variables. Nothing is added, so give `HOME`, `USER` and `PATH` here.
    pub environment: Vec<(String, String)>,
    pub tag: Tag,
    /// Unknown is not missing: unknown files and folders exist when sourced, entered, read or run.
    pub lenient: bool,
    /// Whether to record what the process does, for [`System::take_trace`](super::System::take_trace).
    pub traced: bool,
}

/// Where a new process reads from.
#[derive(Clone, Debug)]
pub enum Input {
    Null,
    File(String),
    Text(String),
    Terminal(TerminalId),
    /// The parent's standard input; nothing for a root process.
    Inherit,
}

/// Where a new process writes to.
#[derive(Clone, Debug)]
pub enum Output {
    Null,
    /// A file, emptied first.
    Truncate(String),
    Append(String),
    Terminal(TerminalId),
    /// The parent's stream of the same number; nowhere for a root process.
    Inherit,
    /// Another output, in whole lines with this text before each. It is never a terminal.
    Labelled(String, Box<Output>),
    /// Kept for [`System::take_captured`](super::System::take_captured). It is not a terminal.
    Captured,
    /// For standard error: wherever standard output goes.
    SameAsStdout,
}

/// A file named in a [`Spawn`] could not be opened, so nothing was started.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SpawnError {
    pub path: String,
    /// In the C library's words, such as "No such file or directory".
    pub reason: String,
}
