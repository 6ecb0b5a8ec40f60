//! What the host does with a process that it drives.

use std::rc::Rc;

use super::{Context, Ending, Entry, Launch, Origin, Pid, Signal, Stream, System, WriteError};
use crate::shell::run::{Frame, Wanted};
use crate::shell::variables::Variables;

impl System {
    /// Writes to standard output. It never blocks; a broken pipe comes back as `Signalled` with `PIPE`.
    pub fn write_stdout(&mut self, pid: Pid, text: &str) {
        self.write_for(pid, 1, text);
    }

    pub fn write_stderr(&mut self, pid: Pid, text: &str) {
        self.write_for(pid, 2, text);
    }

    /// Asks for standard input up to its end, which comes as [`Yield::Input`](super::Yield::Input).
    pub fn read_input(&mut self, pid: Pid) {
        self.ask_for(pid, Wanted::Everything);
    }

    /// As `read_input`, for one line with its newline. The text is empty at the end of the input.
    pub fn read_line(&mut self, pid: Pid) {
        self.ask_for(pid, Wanted::Line);
    }

    /// Counts work that the host did for a process towards the limit that stops an endless loop.
    pub fn charge(&mut self, pid: Pid, work: u32) {
        let Some(root) = self.process(pid).map(|process| process.inherited.family) else { return };
        let done = self.work(root);
        *done = done.saturating_add(work);
    }

    /// What has been written to [`Output::Captured`](super::Output::Captured) since the last call, in order,
    /// each piece with the descriptor (1 or 2) that it was given as.
    pub fn take_captured(&mut self) -> Vec<(u32, Vec<u8>)> {
        std::mem::take(&mut self.captured)
    }

    /// All that is left of standard input, if its end is there already. The input that a whole script
    /// was given is left alone, since the script itself may be in it.
    pub fn take_finished_input(&mut self, pid: Pid) -> Option<String> {
        let process = self.process(pid)?;
        let root = self.process(process.inherited.family)?;
        let saved = root.saved_descriptors.iter().find(|(fd, _)| *fd == 0).and_then(|(_, stream)| *stream);
        let stream = process.stream(0).filter(|&stream| Some(stream) != saved.or(root.stream(0)))?;
        let buffer = self.buffer(stream).filter(|buffer| buffer.ended)?;
        Some(String::from_utf8_lossy(&buffer.take(buffer.unread().len())).into_owned())
    }

    /// Whether standard input is a pipe whose writer has yet to finish.
    pub fn reads_open_pipe(&self, pid: Pid) -> bool {
        let stream = self.process(pid).and_then(|process| self.stream(process.stream(0)?));
        matches!(stream, Some(Stream::Source { buffer, .. }) if !buffer.ended)
    }

    /// Whether descriptor `fd` (0, 1 or 2) is a terminal.
    pub fn is_terminal(&self, pid: Pid, fd: u32) -> bool {
        let stream = self.process(pid).and_then(|process| self.stream(process.stream(fd)?));
        matches!(stream, Some(Stream::Terminal { .. }))
    }

    pub fn exit(&mut self, pid: Pid, status: u8) {
        // The program may have written files.
        self.wake_file_watchers();
        self.finish(pid, Ending::Exited(status));
    }

    /// Ends a process as killed by `signal`, whatever it traps.
    pub fn terminate(&mut self, pid: Pid, signal: Signal) {
        self.finish(pid, Ending::Killed(signal));
    }

    /// Ends a process as whoever started it would have on finding no such program: bash's (or env's, xargs'...)
    /// message, and status 127.
    pub fn fail_not_found(&mut self, pid: Pid) {
        if let Some(Frame::Host { if_missing, .. }) = self.process(pid).and_then(|it| it.frames.last()) {
            self.write_stderr(pid, &format!("{if_missing}\n"));
        }
        self.exit(pid, 127);
    }

    /// Turns the process into another program, with the same id and streams. Start from `context(pid)`.
    pub fn replace(&mut self, pid: Pid, launch: Launch, context: Context) {
        let Some(Entry { process, shell }) = self.processes.get_mut(&pid).map(Rc::make_mut) else { return };
        self.by_tag.remove(&(process.inherited.tag, pid));
        self.by_tag.insert((context.tag, pid));
        process.inherited.adopt(&context);
        process.frames = vec![Frame::Launch(launch)];
        shell.variables = Variables::from_environment(&context.environment);
        self.wake(pid);
    }

    /// The shell that ran this command, whose variables a `module` or `conda activate` reads and changes.
    /// In a pipeline or a substitution it is the process itself, so changes are lost, as in bash.
    pub fn caller(&self, pid: Pid) -> Pid {
        match self.process(pid).map(|process| process.origin) {
            Some(Origin::Command(parent)) => parent,
            _ => pid,
        }
    }

    /// Sets and exports a variable, or unsets it.
    pub fn export(&mut self, pid: Pid, name: &str, value: Option<&str>) {
        let Some(Entry { shell, .. }) = self.processes.get_mut(&pid).map(Rc::make_mut) else { return };
        match value {
            Some(value) => shell.variables.export(name, value),
            None => shell.variables.remove(name),
        }
    }

    fn ask_for(&mut self, pid: Pid, input: Wanted) {
        if let Some(Frame::Host { wanted, .. }) = self.process_mut(pid).and_then(|it| it.frames.last_mut()) {
            *wanted = Some(input);
            self.wake(pid);
        }
    }

    fn write_for(&mut self, pid: Pid, fd: u32, text: &str) {
        // Less than a builtin pays, so that one listing of a very long queue stays within the limit.
        const BYTES_PER_STEP: usize = 128;
        self.charge(pid, (text.len() / BYTES_PER_STEP) as u32);
        let stream = self.process(pid).and_then(|process| process.stream(fd)).filter(|_| !text.is_empty());
        if stream.is_some_and(|stream| self.write_to(stream, text.as_bytes()) == Err(WriteError::BrokenPipe))
        {
            self.signal(pid, Signal::PIPE);
        }
    }
}
