//! What a shell remembers. A subshell starts with a copy.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::kernel::{Pid, Position, Script, Signal, TerminalId};
use super::settings::Settings;
use super::syntax::{Function, Simple};
use super::variables::Variables;
use crate::units::Time;

#[derive(Clone)]
pub struct Shell {
    pub variables: Variables,
    /// The variables when the script began.
    pub initial_variables: Variables,
    pub functions: Rc<BTreeMap<String, Defined>>,
    pub aliases: Rc<BTreeMap<String, String>>,
    /// An empty action ignores the signal.
    pub traps: Rc<BTreeMap<Trap, Rc<str>>>,
    pub settings: Settings,
    /// `$0`
    pub name: Rc<str>,
    /// `$1` onwards.
    pub arguments: Rc<[Rc<str>]>,
    /// `$?`
    pub status: u8,
    pub pipe_status: Vec<u8>,
    /// `$$`, which a subshell keeps.
    pub pid: Pid,
    /// `$!`
    pub last_background: Option<Pid>,
    /// `$_`
    pub last_argument: Rc<str>,
    /// For `$BASH_COMMAND`.
    pub last_command: Option<Rc<Simple>>,
    /// When `$SECONDS` was 0.
    pub started: Time,
    pub source: Source,
    pub position: Position,
    /// The functions and sourced files being run, outermost first.
    pub calls: Rc<Vec<Call>>,
    /// The lines of other shells that led to this one.
    pub callers: Rc<Vec<Position>>,
    /// How many enclosing commands test the status, which turns off `set -e` and the ERR trap.
    pub conditions: u32,
    pub loops: u32,
    pub subshells: u32,
    /// How deep in `eval` and substitutions, which `set -x` shows.
    pub trace_depth: usize,
    pub folder_stack: Vec<Rc<str>>,
    /// How far `getopts` is into a cluster such as `-abc`.
    pub option_offset: usize,
    /// What `ulimit` has set. Nothing is enforced.
    pub limits: BTreeMap<char, Rc<str>>,
    /// The aliases being expanded, which are not expanded again.
    pub open_aliases: Vec<Rc<str>>,
}

/// Where a shell's commands come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    File,
    /// `bash -c`
    Argument,
    Input,
    Terminal(TerminalId),
}

#[derive(Clone)]
pub struct Defined {
    pub function: Rc<Function>,
    pub script: Rc<Script>,
}

#[derive(Clone)]
pub struct Call {
    /// `None` for a sourced file.
    pub function: Option<Rc<Function>>,
    pub from: Position,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trap {
    Exit,
    Signal(Signal),
    Error,
    Return,
}

impl Shell {
    pub fn new(pid: Pid, variables: Variables, now: Time) -> Shell {
        let script = Rc::new(Script { name: "bash".into(), text: String::new() });
        Shell {
            initial_variables: variables.clone(),
            variables,
            functions: Rc::default(),
            aliases: Rc::default(),
            traps: Rc::default(),
            settings: Settings::default(),
            name: "bash".into(),
            arguments: Rc::default(),
            status: 0,
            pipe_status: Vec::new(),
            pid,
            last_background: None,
            last_argument: "".into(),
            last_command: None,
            started: now,
            source: Source::Argument,
            position: Position { script, line: 0 },
            calls: Rc::default(),
            callers: Rc::default(),
            conditions: 0,
            loops: 0,
            subshells: 0,
            trace_depth: 0,
            folder_stack: Vec::new(),
            option_offset: 0,
            limits: BTreeMap::new(),
            open_aliases: Vec::new(),
        }
    }

    /// Whether this is the shell that shows prompts, and not a subshell of it.
    pub fn is_interactive(&self) -> bool {
        matches!(self.source, Source::Terminal(_)) && self.subshells == 0
    }

    pub fn positions(&self) -> Vec<Position> {
        let calls = self.calls.iter().map(|call| &call.from);
        self.callers.iter().chain(calls).chain([&self.position]).filter(|at| at.line > 0).cloned().collect()
    }

    /// What bash puts before an error message.
    pub fn error_prefix(&self) -> String {
        let Position { script, line } = &self.position;
        let is_typed = matches!(self.source, Source::Terminal(_));
        if is_typed || *line == 0 { "bash: ".to_owned() } else { format!("{}: line {line}: ", script.name) }
    }

    pub fn set_trap(&mut self, trap: Trap, action: Option<Rc<str>>) -> Option<Rc<str>> {
        match action {
            Some(action) => Rc::make_mut(&mut self.traps).insert(trap, action),
            None if self.traps.contains_key(&trap) => Rc::make_mut(&mut self.traps).remove(&trap),
            None => None,
        }
    }

    /// The action of a trap that is neither unset nor ignored.
    pub fn handler(&self, trap: Trap) -> Option<Rc<str>> {
        self.traps.get(&trap).filter(|action| !action.is_empty()).cloned()
    }
}
