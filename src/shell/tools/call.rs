//! What a tool sees of the world during one step: files, input, output and its allowance of work.

use std::rc::Rc;

use super::pattern::{Regex, glob_matches_within};
use super::run::Task;
use super::{Context, Input, Output, Run, Status, Step, Stream, Tool};
use crate::shell::files::{Caller, FileError, FileSystem, OpenFile, OpenMode, path};

/// Work for one step, in units of about one line handled or one expression evaluated.
const MOST_WORK: usize = 2_000_000;
const MOST_OUTPUT: usize = 16 << 20;
/// Text costs one unit of work for this many bytes.
const BYTES_PER_UNIT: usize = 16;

pub struct Call<'a> {
    pub tool: &'static Tool,
    pub files: &'a mut FileSystem,
    pub caller: Caller<'a>,
    pub environment: &'a [(String, String)],
    pub host: &'a str,
    pub stdout_is_terminal: bool,
    pub stdin_is_file: bool,
    pub stdin: &'a mut Stdin,
    pub exit_status: u8,
    /// Set by a tool that goes on after its main function returns.
    pub task: Option<Box<dyn Task>>,
    lenient: bool,
    output: Vec<Output>,
    assumed: Vec<String>,
    printed: usize,
    work: usize,
}

pub type Outcome<T = ()> = Result<T, Stop>;

/// Why a tool's step ends early.
#[derive(Debug)]
pub enum Stop {
    /// Printed after the tool's name.
    Failure(String),
    /// The same, followed by a pointer to `--help`.
    Usage(String),
    Pause(Status),
}

impl Stop {
    pub fn exit(status: u8) -> Self {
        Self::Pause(Status::Exited(status))
    }

    pub fn unsupported(what: &str) -> Self {
        Self::Failure(unsupported(what))
    }
}

impl From<String> for Stop {
    fn from(message: String) -> Self {
        Self::Failure(message)
    }
}

impl From<&str> for Stop {
    fn from(message: &str) -> Self {
        Self::Failure(message.to_owned())
    }
}

pub fn unsupported(what: &str) -> String {
    format!("{what} is not supported in this playground")
}

/// Input that has come and is not yet used.
#[derive(Clone, Debug, Default)]
pub struct Stdin {
    bytes: Rc<Vec<u8>>,
    pub ended: bool,
}

impl Stdin {
    pub fn receive(&mut self, input: Input) {
        match input {
            Input::Nothing => {}
            Input::Bytes(bytes) => Rc::make_mut(&mut self.bytes).extend_from_slice(bytes),
            Input::End => self.ended = true,
        }
    }

    pub fn waiting(&self) -> usize {
        self.bytes.len()
    }

    pub fn take(&mut self) -> Vec<u8> {
        Rc::unwrap_or_clone(std::mem::take(&mut self.bytes))
    }

    /// Leaves an unfinished line for later.
    pub fn take_lines(&mut self) -> Vec<u8> {
        let end = self.bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
        Rc::make_mut(&mut self.bytes).drain(..end).collect()
    }
}

/// Somewhere to write, named by a path.
#[derive(Clone, Copy, Debug)]
pub enum Sink {
    Stream(Stream),
    File(OpenFile),
}

pub fn is_stdin(name: &str) -> bool {
    matches!(name, "-" | "/dev/stdin")
}

impl<'a> Call<'a> {
    pub fn new(tool: &'static Tool, context: Context<'a>, stdin: &'a mut Stdin, exit_status: u8) -> Self {
        let Context { files, caller, environment, host, stdout_is_terminal, stdin_is_file, lenient } =
            context;
        Self {
            tool,
            files,
            caller,
            environment,
            host,
            stdout_is_terminal,
            stdin_is_file,
            stdin,
            exit_status,
            task: None,
            lenient,
            output: Vec::new(),
            assumed: Vec::new(),
            printed: 0,
            work: 0,
        }
    }

    pub fn variable(&self, name: &str) -> Option<&'a str> {
        self.environment.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    pub fn write(&mut self, stream: Stream, bytes: &[u8]) {
        self.printed = self.printed.saturating_add(bytes.len());
        match self.output.last_mut() {
            _ if bytes.is_empty() || self.printed > MOST_OUTPUT => {}
            Some(last) if last.stream == stream => last.bytes.extend_from_slice(bytes),
            _ => self.output.push(Output { stream, bytes: bytes.to_vec() }),
        }
    }

    pub fn print_bytes(&mut self, bytes: &[u8]) {
        self.write(Stream::Stdout, bytes);
    }

    pub fn print(&mut self, text: &str) {
        self.print_bytes(text.as_bytes());
    }

    pub fn print_line(&mut self, text: &str) {
        self.print(text);
        self.print("\n");
    }

    /// Writes `NAME: message` to standard error.
    pub fn warn(&mut self, message: &str) {
        self.write(Stream::Stderr, format!("{}: {message}\n", self.tool.name).as_bytes());
    }

    /// Reports a failure that does not end the tool.
    pub fn complain(&mut self, message: &str) {
        self.warn(message);
        self.exit_status = self.tool.failure_status;
    }

    /// Reports a failure with one operand and goes on, so that the others are still handled.
    pub fn carry_on(&mut self, outcome: Outcome) -> Outcome {
        match outcome {
            Err(Stop::Failure(message)) => self.complain(&message),
            other => other?,
        }
        self.spend(1)
    }

    /// Runs `action` on each operand, carrying on after a failure.
    pub fn each(
        &mut self,
        operands: &[String],
        action: &mut dyn FnMut(&mut Call, &str) -> Outcome,
    ) -> Outcome {
        operands.iter().try_for_each(|operand| {
            self.spend_on_file()?;
            let outcome = action(self, operand);
            self.carry_on(outcome)
        })
    }

    pub fn spend(&mut self, work: usize) -> Outcome {
        self.work = self.work.saturating_add(work);
        if self.work > MOST_WORK {
            Err(self.over_limit("did too much work, as an endless loop would"))
        } else if self.printed > MOST_OUTPUT {
            Err(self.over_limit("wrote more than 16 MB at once"))
        } else {
            Ok(())
        }
    }

    pub fn spend_on_text(&mut self, bytes: usize) -> Outcome {
        self.spend(1 + bytes / BYTES_PER_UNIT)
    }

    pub fn spend_on_match(&mut self, regex: &Regex, text: &str) -> Outcome {
        self.spend(regex.work_to_search(text.len()))
    }

    /// For work that grows with the product of two sizes, such as looking each character up in a list.
    pub fn spend_on_pairs(&mut self, count: usize, each: usize) -> Outcome {
        const PAIRS_PER_UNIT: usize = 256;
        self.spend(count.saturating_mul(each) / PAIRS_PER_UNIT)
    }

    pub fn glob_matches(&mut self, pattern: &str, text: &str) -> Outcome<bool> {
        let (matches, work) = glob_matches_within(pattern, text, MOST_WORK * BYTES_PER_UNIT);
        self.spend_on_text(work).map(|()| matches)
    }

    pub fn spend_on_file(&mut self) -> Outcome {
        self.spend(40)
    }

    pub fn over_limit(&self, reason: &str) -> Stop {
        let message = format!("{}: stopped by the playground: it {reason}", self.tool.name);
        Stop::Pause(Status::OverLimit(message))
    }

    /// Whether `error` is about an unknown path that is to be taken to exist. If so, that is noted.
    pub fn assumes(&mut self, path: &str, error: FileError) -> bool {
        let assumes = self.lenient && error == FileError::NotFound && !path.is_empty();
        if assumes && !self.assumed.iter().any(|known| known == path) {
            self.assumed.push(path.to_owned());
        }
        assumes
    }

    /// Makes an unknown folder that is to be taken to exist.
    pub fn assume_folder(&mut self, folder: &str) {
        if self.files.metadata(self.caller, folder).is_err_and(|error| self.assumes(folder, error)) {
            // If this fails, so will the operation that needs the folder, and that is reported.
            self.files.assume_folder(self.caller, folder).ok();
        }
    }

    /// An unknown file that is taken to exist is empty.
    pub fn read_file(&mut self, path: &str) -> Result<Vec<u8>, FileError> {
        let read = self.files.read(self.caller, path);
        read.or_else(|error| if self.assumes(path, error) { Ok(Vec::new()) } else { Err(error) })
    }

    /// All of a file, or of standard input for `-`. Until that has ended, the tool is undone and waits.
    pub fn read(&mut self, name: &str) -> Outcome<Result<Vec<u8>, FileError>> {
        let bytes = match is_stdin(name) {
            true if !self.stdin.ended => return Err(Stop::Pause(Status::NeedsInput)),
            true => Ok(self.stdin.take()),
            false => self.read_file(name),
        };
        self.spend_on_text(bytes.as_ref().map_or(0, Vec::len))?;
        Ok(bytes)
    }

    /// As [`Self::read`], failing with `NAME: reason`.
    pub fn read_text(&mut self, name: &str) -> Outcome<String> {
        let bytes = self.read(name)?.map_err(|error| about(name, error))?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    pub fn open_sink(&mut self, name: &str, mode: OpenMode) -> Result<Sink, FileError> {
        match name {
            "/dev/stdout" => Ok(Sink::Stream(Stream::Stdout)),
            "/dev/stderr" => Ok(Sink::Stream(Stream::Stderr)),
            _ => {
                self.assume_folder(path::folder_name(name));
                self.files.open(self.caller, name, mode).map(Sink::File)
            }
        }
    }

    pub fn write_to(&mut self, sink: &mut Sink, bytes: &[u8]) -> Result<(), FileError> {
        match sink {
            Sink::Stream(stream) => self.write(*stream, bytes),
            Sink::File(file) => self.files.write_to(file, bytes, self.caller.now)?,
        }
        Ok(())
    }

    /// Runs another tool to its end, with no input, and gives its exit status.
    pub fn run(&mut self, tool: &'static Tool, arguments: Vec<String>) -> Outcome<u8> {
        let mut run = Run::new(tool, arguments);
        loop {
            let Self { caller, environment, host, stdout_is_terminal, lenient, .. } = *self;
            let files = &mut *self.files;
            let context = Context {
                files,
                caller,
                environment,
                host,
                stdout_is_terminal,
                stdin_is_file: false,
                lenient,
            };
            let step = run.resume(context, Input::End);
            step.output.iter().for_each(|output| self.write(output.stream, &output.bytes));
            self.assumed.extend(step.assumed);
            self.spend(step.work + 100)?;
            match step.status {
                Status::Exited(status) => return Ok(status),
                Status::OverLimit(_) => return Err(Stop::Pause(step.status)),
                _ => {}
            }
        }
    }

    /// Forgets this step, so that the tool can start afresh.
    pub fn undo(&mut self, files: FileSystem) {
        *self.files = files;
        self.output.clear();
        self.assumed.clear();
        self.exit_status = 0;
    }

    pub fn into_step(mut self, outcome: Outcome) -> Step {
        let status = match outcome.and_then(|()| self.spend(0)) {
            Ok(()) => Status::Exited(self.exit_status),
            Err(Stop::Pause(status)) => status,
            Err(Stop::Failure(message)) => self.fail(&message),
            Err(Stop::Usage(message)) => {
                self.fail(&format!("{message}\nTry '{} --help' for more information.", self.tool.name))
            }
        };
        // A refused request may be of any size, and callers add to this.
        let work = self.work.min(MOST_WORK + 1);
        Step { output: self.output, assumed: self.assumed, work, status }
    }

    fn fail(&mut self, message: &str) -> Status {
        self.complain(message);
        Status::Exited(self.exit_status)
    }
}

/// `cannot ACTION 'PATH': reason`, the commonest form of a file tool's complaint.
pub fn cannot(action: &str, path: &str, error: FileError) -> String {
    format!("cannot {action} {}: {error}", quoted(path))
}

/// `PATH: reason`.
pub fn about(path: &str, error: FileError) -> String {
    format!("{}: {error}", quoted_if_needed(path))
}

/// A name in quotes that the shell would read back.
pub fn quoted(name: &str) -> String {
    if name.contains('\'') && !name.contains(['"', '$', '`', '\\']) {
        return format!("\"{name}\"");
    }
    let mut text = format!("'{}'", name.replace('\'', r"'\''"));
    for (control, escape) in [('\r', r"'$'\r''"), ('\n', r"'$'\n''"), ('\t', r"'$'\t''")] {
        text = text.replace(control, escape);
    }
    if name.ends_with(['\r', '\n', '\t']) {
        text.truncate(text.len() - 2);
    }
    text
}

pub fn quoted_if_needed(name: &str) -> String {
    let is_special = |character: char| character.is_control() || " !\"$&'()*;<=>?[\\^`|".contains(character);
    if name.is_empty() || name.contains(is_special) { quoted(name) } else { name.to_owned() }
}
