//! Turning a process into a program: a script file, one of ours, a tool, or one of the host's.

use std::rc::Rc;

use super::tool::ToolFrame;
use super::{Frame, Invocation, Next, Result, Runner, Stop};
use crate::shell::builtins::Builtin;
use crate::shell::files::{FileError, Permission, path};
use crate::shell::kernel::{Launch, Script, Yield};
use crate::shell::quote::printable;
use crate::shell::state::{Source, Trap};
use crate::shell::tools::{self, Tool};
use crate::shell::{limits, programs};

/// Where the programs that are not files seem to be.
const STANDARD_FOLDERS: [&str; 2] = ["/usr/bin", "/bin"];

/// Of `PATH`.
const MOST_FOLDERS: usize = 500;

/// Who asked for a program, which decides how a failure is worded.
#[derive(Clone)]
pub enum Launcher {
    Shell,
    ExecBuiltin,
    /// Such as `env` or `timeout`.
    Program(&'static str),
    /// The `#!` line of this script.
    Script(String),
}

pub enum Found {
    File(String),
    Program(Builtin),
    Tool(&'static Tool),
    Host,
    /// One of ours that `PATH` does not reach.
    OffPath,
    /// The host may still know it.
    Unknown,
}

impl Runner<'_> {
    pub(super) fn launch(&mut self, launch: &Launch) -> Result<Next> {
        match launch {
            Launch::Script { script, arguments } => self.run_script(script.clone(), arguments),
            Launch::Command(argv) => self.exec(argv, &Launcher::Shell),
        }
    }

    pub(super) fn exec(&mut self, argv: &[String], launcher: &Launcher) -> Result<Next> {
        let Some(name) = argv.first() else { return Ok(Next::Status(0)) };
        self.spend(4 + argv.len() as u32)?;
        if !self.arguments_fit(argv)? {
            self.write_error(&(self.launch_failure(launcher, name, FileError::ArgumentsTooLong) + "\n"));
            return Ok(Next::Status(126));
        }
        self.keep_descriptors(0);
        self.process.pending_signals.clear();
        Rc::make_mut(&mut self.shell.traps)
            .retain(|trap, action| matches!(trap, Trap::Signal(_)) && action.is_empty());
        if self.shell.is_interactive() {
            self.shell.source = Source::Input;
        }
        Ok(Next::Become(match self.locate(name) {
            Found::File(path) => {
                let text = self.read_executable(&path).map_err(|error| {
                    self.write_error(&(self.launch_failure(launcher, name, error) + "\n"));
                    Stop::Failed(126)
                })?;
                self.spend_on_text(text.len())?;
                return self.run_script(Rc::new(Script { name: path, text }), &argv[1..]);
            }
            Found::Program(program) => {
                let argv = [&[path::base_name(name).to_owned()], &argv[1..]].concat();
                Frame::Program(program, Invocation::new(&argv))
            }
            Found::Tool(tool) => Frame::Tool(ToolFrame::new(tool, &argv[1..]).into()),
            Found::OffPath => {
                self.write_error(&(self.launch_failure(launcher, name, FileError::NotFound) + "\n"));
                return Ok(Next::Status(127));
            }
            Found::Host | Found::Unknown => {
                self.spend(limits::HOST_PROGRAM_COST)?;
                if self.process.inherited.lenient && name.contains('/') {
                    self.note_assumed(name);
                }
                self.process.is_reported = true;
                self.system.yields.push_back(Yield::Exec { pid: self.process.pid, argv: argv.to_vec() });
                Frame::Host {
                    wanted: None,
                    if_missing: self.launch_failure(launcher, name, FileError::NotFound),
                }
            }
        }))
    }

    /// Linux's limit, which also keeps what any program must read small.
    fn arguments_fit(&mut self, argv: &[String]) -> Result<bool> {
        const POINTER_BYTES: usize = 8;
        let exported = self.shell.variables.exported().map(|(name, text)| name.len() + 1 + text.len());
        let (mut longest, mut total) = (0, 0);
        for length in argv.iter().map(String::len).chain(exported) {
            (longest, total) = (length.max(longest), total + length + 1 + POINTER_BYTES);
        }
        self.spend((total / 1024) as u32)?;
        Ok(longest < limits::ARGUMENT_BYTES && total <= limits::ALL_ARGUMENT_BYTES)
    }

    pub fn locate(&self, name: &str) -> Found {
        if name.contains('/') {
            return match self.system.files.metadata(self.caller(), name) {
                Err(FileError::NotFound) if STANDARD_FOLDERS.contains(&path::folder_name(name)) => {
                    self.standard_program(path::base_name(name))
                }
                Err(FileError::NotFound) => Found::Unknown,
                _ => Found::File(name.to_owned()),
            };
        }
        for folder in
            self.shell.variables.text("PATH").unwrap_or(STANDARD_FOLDERS[0]).split(':').take(MOST_FOLDERS)
        {
            let path = path::join(if folder.is_empty() { "." } else { folder }, name);
            if self.is_regular_file(&path)
                && self.system.files.access(self.caller(), &path, Permission::Execute).is_ok()
            {
                return Found::File(path);
            }
            if STANDARD_FOLDERS.contains(&folder.trim_end_matches('/')) {
                match self.standard_program(name) {
                    Found::Unknown => {}
                    found => return found,
                }
            }
        }
        match self.standard_program(name) {
            Found::Program(_) | Found::Tool(_) => Found::OffPath,
            found => found,
        }
    }

    /// The path that `which` shows.
    pub fn path_of(&self, name: &str) -> Option<String> {
        match self.locate(name) {
            Found::File(path) => {
                let is_executable =
                    self.system.files.access(self.caller(), &path, Permission::Execute).is_ok();
                (is_executable && self.is_regular_file(&path)).then_some(path)
            }
            Found::OffPath | Found::Unknown => None,
            _ if name.contains('/') => Some(name.to_owned()),
            _ => Some(path::join(STANDARD_FOLDERS[0], name)),
        }
    }

    fn standard_program(&self, name: &str) -> Found {
        let host = || self.system.host_commands.contains(name).then_some(Found::Host);
        let ours = || programs::find(name).map(Found::Program).or_else(|| tools::find(name).map(Found::Tool));
        host().or_else(ours).unwrap_or(Found::Unknown)
    }

    fn read_executable(&mut self, path: &str) -> std::result::Result<String, FileError> {
        self.system.files.access(self.caller(), path, Permission::Execute)?;
        self.read_file(path)
    }

    pub fn read_file(&mut self, path: &str) -> std::result::Result<String, FileError> {
        let bytes = self.system.files.read(self.process.caller(self.system.now()), path)?;
        Ok(String::from_utf8_lossy(&bytes).into())
    }

    fn run_script(&mut self, script: Rc<Script>, arguments: &[String]) -> Result<Next> {
        let first_line = script.text.split('\n').next().and_then(|line| line.strip_prefix("#!"));
        let mut words: Vec<String> = first_line
            .unwrap_or_default()
            .split([' ', '\t'])
            .filter(|word| !word.is_empty())
            .map(str::to_owned)
            .collect();
        let is_env = words.first().is_some_and(|first| path::base_name(first) == "env");
        let skipped = if is_env { 1 + usize::from(words.get(1).is_some_and(|word| word == "-S")) } else { 0 };
        if words.get(skipped).is_none_or(|interpreter| ["bash", "sh"].contains(&path::base_name(interpreter)))
        {
            return self.start_script(script, words.get(skipped + 1..).unwrap_or_default(), arguments);
        }
        words.push(script.name.clone());
        words.extend_from_slice(arguments);
        Ok(Next::Become(Frame::Exec { argv: words, launcher: Launcher::Script(script.name.clone()) }))
    }

    fn launch_failure(&self, launcher: &Launcher, name: &str, error: FileError) -> String {
        let (prefix, shown) = (self.shell.error_prefix(), printable(name));
        let is_unknown_name = error == FileError::NotFound && !name.contains('/');
        match launcher {
            Launcher::Shell if is_unknown_name => format!("{prefix}{shown}: command not found"),
            Launcher::ExecBuiltin if is_unknown_name => format!("{prefix}exec: {shown}: not found"),
            Launcher::Shell | Launcher::ExecBuiltin => format!("{prefix}{name}: {error}"),
            Launcher::Script(script) => format!("{prefix}{script}: cannot execute: required file not found"),
            Launcher::Program("xargs") => format!("xargs: {name}: {error}"),
            Launcher::Program(program @ ("env" | "nice")) => {
                format!("{program}: ‘{}’: {error}", name.escape_debug())
            }
            Launcher::Program(program) => format!("{program}: failed to run command ‘{name}’: {error}"),
        }
    }
}
