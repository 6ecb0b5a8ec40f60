//! What the evaluator sees of a running tool.

use super::Tool;
use crate::shell::files::{Caller, FileSystem};

/// A running tool: plain data, like the process that holds it.
#[derive(Clone, Debug)]
pub struct Run {
    tool: &'static Tool,
    arguments: Vec<String>,
}

/// The machine and process around a tool, lent for one step.
pub struct Context<'a> {
    pub files: &'a mut FileSystem,
    pub caller: Caller<'a>,
    /// The exported variables, as name and value.
    pub environment: &'a [(String, String)],
    pub host: &'a str,
    pub stdout_is_terminal: bool,
    /// Whether standard input is a file (`< FILE`), not a pipe or a terminal.
    pub stdin_is_file: bool,
    /// Whether files and folders that the playground has never seen are taken to exist.
    pub lenient: bool,
}

/// What came on standard input since the last step.
#[derive(Clone, Copy, Debug)]
pub enum Input<'a> {
    /// For the first step, and after any status but [`Status::NeedsInput`]: a tool that never asks
    /// leaves standard input to the next command.
    Nothing,
    Bytes(&'a [u8]),
    End,
}

#[derive(Debug)]
pub struct Step {
    /// In the order written.
    pub output: Vec<Output>,
    /// Paths that were taken to exist.
    pub assumed: Vec<String>,
    pub status: Status,
}

#[derive(Debug)]
pub struct Output {
    pub stream: Stream,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    Exited(u8),
    /// Resume when standard input has bytes or has ended.
    NeedsInput,
    /// Resume once the output has been taken, unless its reader has gone (`yes | head`).
    HasMoreOutput,
    /// `tail -f`: resume whenever files may have changed. A step that finds nothing new is cheap.
    WatchingFiles,
    /// The tool did more work than the playground allows and has ended. The message is not yet printed.
    OverLimit(String),
}

impl Run {
    /// `arguments` are the words after the tool's name.
    pub fn new(tool: &'static Tool, arguments: Vec<String>) -> Self {
        Self { tool, arguments }
    }

    pub fn resume(&mut self, _context: Context, _input: Input) -> Step {
        Step { output: Vec::new(), assumed: Vec::new(), status: Status::Exited(0) }
    }
}
