//! Driving one of the everyday tools.

use super::redirect::descriptor_named;
use super::{Next, Result, Runner, Stop};
use crate::shell::files::{Caller, FileError, OpenFile, OpenMode};
use crate::shell::kernel::Stream;
use crate::shell::limits::{self, Limit};
use crate::shell::tools::{self, Context, Input, Run, Status, Tool};

#[derive(Clone)]
pub struct ToolFrame {
    tool: &'static Tool,
    arguments: Vec<String>,
    running: Option<(Run, Status)>,
    /// Files that stand in for descriptors which the tool writes to by name, such as `/dev/stderr`.
    outputs: Vec<(u32, OpenFile)>,
}

impl ToolFrame {
    pub fn new(tool: &'static Tool, arguments: &[String]) -> ToolFrame {
        ToolFrame { tool, arguments: arguments.to_vec(), running: None, outputs: Vec::new() }
    }
}

impl Runner<'_> {
    pub(super) fn step_tool(&mut self, frame: &mut ToolFrame) -> Result<Next> {
        let Some((run, status)) = &mut frame.running else {
            self.stand_in_for_descriptors(frame)?;
            frame.running =
                Some((Run::new(frame.tool, std::mem::take(&mut frame.arguments)), Status::HasMoreOutput));
            return Ok(Next::Again);
        };
        let read = match status {
            Status::NeedsInput => Some(self.read(0, &|bytes| (!bytes.is_empty()).then_some(bytes.len()))?),
            _ => None,
        };
        let input = match &read {
            Some(read) if read.hit_end => Input::End,
            Some(read) => Input::Bytes(&read.bytes),
            None => Input::Nothing,
        };
        let step = self.resume(run, input);
        *status = step.status;
        self.spend(limits::TOOL_STEP_COST + (step.work / limits::TOOL_WORK_PER_STEP) as u32)?;
        step.assumed.iter().for_each(|path| self.note_assumed(path));
        for output in step.output {
            self.write(if output.stream == tools::Stream::Stdout { 1 } else { 2 }, &output.bytes)?;
        }
        for (fd, file) in &mut frame.outputs {
            let bytes = self.system.files.read_from(file, usize::MAX);
            self.write(*fd, &bytes)?;
        }
        if *status == Status::WatchingFiles {
            self.system.file_watchers.push(self.process.pid);
            return Err(Stop::Blocked);
        }
        self.system.wake_file_watchers();
        match status {
            Status::Exited(status) => Ok(Next::Status(*status)),
            Status::OverLimit(message) => {
                self.write_error(&format!("{}\n", message.trim_end()));
                Err(Stop::Limit(Limit::Work))
            }
            _ => Ok(Next::Again),
        }
    }

    fn resume(&mut self, run: &mut Run, input: Input) -> tools::Step {
        let stdin = self.process.stream(0).and_then(|id| self.system.stream(id));
        let context = Context {
            stdin_is_file: matches!(stdin, Some(Stream::Source { is_file: true, .. })),
            stdout_is_terminal: self.terminal(1).is_some(),
            caller: self.process.caller(self.system.now()),
            environment: &self.shell.variables.environment(),
            host: &self.process.inherited.host,
            lenient: self.process.inherited.lenient,
            files: &mut self.system.files,
        };
        run.resume(context, input)
    }

    /// Tools know only files, so each argument that names a descriptor becomes a file under `/proc/PID`.
    fn stand_in_for_descriptors(&mut self, frame: &mut ToolFrame) -> Result<()> {
        for argument in &mut frame.arguments {
            let Some((fd, id)) =
                descriptor_named(argument).and_then(|fd| Some((fd, self.process.stream(fd)?)))
            else {
                continue;
            };
            let is_input = fd == 0 || matches!(self.system.stream(id), Some(Stream::Source { .. }));
            let bytes = if is_input { self.read(fd, &|_| None)?.bytes } else { Vec::new() };
            let path = format!("{}/{fd}", self.descriptor_folder());
            let file = self
                .create_stand_in(&path, &bytes)
                .map_err(|error| self.fail(1, &format!("{argument}: {error}")))?;
            frame.outputs.extend((!is_input).then_some((fd, file)));
            *argument = path;
        }
        Ok(())
    }

    fn create_stand_in(&mut self, path: &str, bytes: &[u8]) -> std::result::Result<OpenFile, FileError> {
        let root = Caller { umask: 0, ..Caller::root(self.system.now()) };
        self.process.has_descriptor_files = true;
        self.system.files.create_folders(root, &self.descriptor_folder())?;
        self.system.files.write(root, path, bytes)?;
        self.system.files.open(root, path, OpenMode::Read)
    }

    pub fn remove_descriptor_files(&mut self) {
        if self.process.has_descriptor_files {
            let (root, folder) = (Caller::root(self.system.now()), self.descriptor_folder());
            // Whatever cannot be removed, the tool has moved or removed itself.
            for name in self.system.files.list(root, &folder).unwrap_or_default() {
                let _ = self.system.files.remove_file(root, &format!("{folder}/{name}"));
            }
            let _ = self.system.files.remove_folder(root, &folder);
        }
    }

    fn descriptor_folder(&self) -> String {
        format!("/proc/{}", self.process.pid.0)
    }
}
