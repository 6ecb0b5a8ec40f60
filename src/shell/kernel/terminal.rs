//! Terminals. They do not echo, and prompts are the host's to draw.

use super::streams::Buffer;
use super::{Entry, Origin, Pid, Signal, Stream, StreamId, System};
use crate::shell::completion::complete;
use crate::shell::run::Frame;
use crate::shell::state::Source;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TerminalId(pub(in crate::shell) StreamId);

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
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Completions {
    /// The byte offset in the line from which a candidate replaces it.
    pub start: usize,
    /// Sorted. A folder ends in `/`.
    pub candidates: Vec<String>,
}

impl System {
    pub fn open_terminal(&mut self) -> TerminalId {
        TerminalId(self.add_stream(Stream::Terminal { input: Buffer::default(), output: Vec::new() }))
    }

    /// Types text: a line with its newline, or a paste of many.
    pub fn type_text(&mut self, terminal: TerminalId, text: &str) {
        self.feed(terminal.0, text.as_bytes(), false).expect("a terminal is never closed");
    }

    /// Ctrl-C.
    pub fn interrupt(&mut self, terminal: TerminalId) {
        if let Some(input) = self.buffer(terminal.0) {
            input.take(input.unread().len());
        }
        let root = || {
            let mut roots = self.all_processes().filter(|process| process.origin == Origin::Root);
            roots.find(|root| root.descriptors.iter().any(|(_, stream)| *stream == terminal.0))
        };
        let Some(leader) = self.innermost_shell(terminal).map(|entry| &entry.process).or_else(root) else {
            return;
        };
        for pid in self.group(leader.inherited.group) {
            self.signal(pid, Signal::INT);
        }
    }

    /// Ctrl-D.
    pub fn end_input(&mut self, terminal: TerminalId) {
        self.feed(terminal.0, &[], true).expect("a terminal is never closed");
    }

    /// What has been written since the last call. `clear` and `watch` write `ESC[H ESC[2J` to clear the screen.
    pub fn take_output(&mut self, terminal: TerminalId) -> String {
        match self.streams.get_mut(&terminal.0).map(|shared| &mut shared.stream) {
            Some(Stream::Terminal { output, .. }) => String::from_utf8_lossy(&std::mem::take(output)).into(),
            _ => String::new(),
        }
    }

    /// Meaningful once `run` is idle.
    pub fn terminal_state(&self, terminal: TerminalId) -> TerminalState {
        let Some(shared) = self.streams.get(&terminal.0).filter(|shared| shared.references > 1) else {
            return TerminalState::Closed;
        };
        let Stream::Terminal { input, .. } = &shared.stream else { return TerminalState::Closed };
        let mut readers = input.readers.iter().filter_map(|pid| self.processes.get(pid));
        let Some(reader) = readers.rfind(|reader| reader.process.is_reading) else {
            return TerminalState::Busy;
        };
        match reader.process.frames.last() {
            Some(Frame::Reader(frame)) if frame.is_mid_command() => TerminalState::Continuation,
            Some(Frame::Reader(_)) => TerminalState::Prompt { shell: reader.process.pid },
            _ => TerminalState::Reading,
        }
    }

    /// Commands, variables or paths for the last word of `line`, which ends at the cursor.
    pub fn complete(&self, terminal: TerminalId, line: &str) -> Completions {
        self.innermost_shell(terminal).map(|shell| complete(self, shell, line)).unwrap_or_default()
    }

    pub(in crate::shell) fn group(&self, group: Pid) -> Vec<Pid> {
        self.all_processes()
            .filter(|process| process.inherited.group == group)
            .map(|process| process.pid)
            .collect()
    }

    pub(in crate::shell) fn join_group(&mut self, group: Pid, joined: Pid) {
        for pid in self.group(group) {
            self.process_mut(pid).into_iter().for_each(|process| process.inherited.group = joined);
        }
    }

    fn innermost_shell(&self, terminal: TerminalId) -> Option<&Entry> {
        let mut entries = self.processes.values().map(|entry| &**entry);
        entries
            .rfind(|entry| entry.shell.source == Source::Terminal(terminal) && entry.shell.is_interactive())
    }
}
