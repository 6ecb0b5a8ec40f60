//! What the evaluator sees of a running tool.

use std::fmt::Debug;

use super::call::{Call, Outcome, Stdin, Stop};
use super::{Tool, options};
use crate::shell::files::{Caller, FileSystem};

/// The most input that a tool keeps while it waits for the rest.
const MOST_INPUT: usize = 8 << 20;

/// A running tool: plain data, like the process that holds it.
#[derive(Clone, Debug)]
pub struct Run {
    tool: &'static Tool,
    arguments: Vec<String>,
    stdin: Stdin,
    phase: Phase,
    exit_status: u8,
}

#[derive(Clone, Debug)]
enum Phase {
    New,
    /// The tool wants all of its input at once, and starts afresh when that has come.
    Gathering,
    Streaming(Box<dyn Task>),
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
    /// Roughly the lines handled and expressions evaluated, for whoever bounds a loop of tools.
    pub work: usize,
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
        Self { tool, arguments, stdin: Stdin::default(), phase: Phase::New, exit_status: 0 }
    }

    pub fn resume(&mut self, context: Context, input: Input) -> Step {
        self.stdin.receive(input);
        let mut call = Call::new(self.tool, context, &mut self.stdin, self.exit_status);
        let outcome = match &mut self.phase {
            _ if call.stdin.waiting() > MOST_INPUT => {
                Err(call.over_limit("was given more than 8 MB of input"))
            }
            Phase::Streaming(task) => task.advance(&mut call),
            Phase::Gathering if !call.stdin.ended => Err(Stop::Pause(Status::NeedsInput)),
            phase => start(&mut call, &self.arguments, phase),
        };
        self.exit_status = call.exit_status;
        call.into_step(outcome)
    }
}

fn start(call: &mut Call, arguments: &[String], phase: &mut Phase) -> Outcome {
    let files_before = call.files.clone();
    let options = options::parse(call, arguments)?;
    let outcome = (call.tool.main)(call, &options);
    if let Err(Stop::Pause(Status::NeedsInput)) = outcome {
        call.undo(files_before);
        *phase = Phase::Gathering;
    }
    outcome?;
    let Some(mut task) = call.task.take() else { return Ok(()) };
    let outcome = task.advance(call);
    *phase = Phase::Streaming(task);
    outcome
}

/// The part of a tool that outlasts its first step. It pauses with [`Stop::Pause`].
pub trait Task: Debug + CloneTask {
    fn advance(&mut self, call: &mut Call) -> Outcome;
}

pub trait CloneTask {
    fn clone_task(&self) -> Box<dyn Task>;
}

impl<T: Task + Clone + 'static> CloneTask for T {
    fn clone_task(&self) -> Box<dyn Task> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn Task> {
    fn clone(&self) -> Self {
        (**self).clone_task()
    }
}
