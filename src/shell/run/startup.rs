//! How a process becomes a new shell: `bash` and its options.

use std::rc::Rc;

use super::source::Reader;
use super::{Frame, Invocation, Next, Result, Runner, SourceFrame, Stop};
use crate::shell::files::{FileError, path};
use crate::shell::kernel::{Position, Script};
use crate::shell::settings::Setting;
use crate::shell::state::{Defined, Shell, Source};
use crate::shell::syntax::{Kind, parse_command};
use crate::shell::variables::{Letters, Variable, Variables};

const VERSION: &str = "5.2.15(1)-release";

impl Runner<'_> {
    /// The programs `bash` and `sh`.
    pub fn start_shell(&mut self, invocation: &Invocation) -> Result<Next> {
        if invocation.operands().first().is_some_and(|first| first == "--version") {
            self.print(&format!("GNU bash, version {VERSION} (simulated by Sandbatch)\n"))?;
            return Ok(Next::Status(0));
        }
        let name = invocation.name();
        let (options, operands) = self.become_shell(name, invocation.operands())?;
        let main = match operands.split_first() {
            None if options.has('c') => return Err(self.fail(2, "-c: option requires an argument")),
            Some((text, rest)) if options.has('c') => {
                let script =
                    Script { name: rest.first().map_or(name, String::as_str).to_owned(), text: text.clone() };
                self.begin_script(Source::Argument, script.into(), rest.get(1..).unwrap_or_default())
            }
            Some((path, rest)) if !options.has('s') => match self.read_script(name, path)? {
                Some(text) => {
                    self.begin_script(Source::File, Script { name: path.clone(), text }.into(), rest)
                }
                // The host models it, as it does any unknown program.
                None => Frame::Exec {
                    argv: [&[path::join(".", path).replace(".//", "/")], rest].concat(),
                    launcher: super::Launcher::Shell,
                },
            },
            _ => self.begin_reading(operands),
        };
        Ok(self.after_profiles(main, options))
    }

    pub(super) fn start_script(
        &mut self,
        script: Rc<Script>,
        options: &[String],
        arguments: &[String],
    ) -> Result<Next> {
        let (options, _) = self.become_shell("bash", options)?;
        let main = self.begin_script(Source::File, script, arguments);
        Ok(self.after_profiles(main, options))
    }

    /// `None` for a file that a lenient process takes to exist.
    fn read_script(&mut self, shell: &str, path: &str) -> Result<Option<String>> {
        match self.read_file(path) {
            Ok(text) => Ok(Some(text)),
            Err(FileError::NotFound) if self.process.inherited.lenient => Ok(None),
            Err(error) => {
                self.write_error(&format!("{shell}: {path}: {error}\n"));
                Err(Stop::Failed(if error == FileError::NotFound { 127 } else { 126 }))
            }
        }
    }

    /// Replaces the state with a new shell's, and applies its options. Returns those that `set` lacks.
    fn become_shell<'w>(&mut self, name: &str, words: &'w [String]) -> Result<(Letters, &'w [String])> {
        let variables = self.shell.variables.inherited();
        self.spend(20 + variables.iter().count() as u32)?;
        let mut shell = Shell::new(self.process.pid, variables.clone(), self.system.now());
        (shell.callers, shell.traps, shell.name) =
            (self.shell.positions().into(), self.shell.traps.clone(), name.into());
        shell.limits = std::mem::take(&mut self.shell.limits);
        *self.shell = shell;
        self.process.jobs = Rc::default();
        self.set_standard_variables();
        self.import_functions(&variables)?;
        let mut own = Letters::default();
        let mut words = words;
        while let Some((long, rest)) =
            words.split_first().and_then(|(word, rest)| Some((word.strip_prefix("--")?, rest)))
        {
            match long {
                "" => break,
                "login" => own.set('l', true),
                "norc" => own.set('R', true),
                "noprofile" => own.set('P', true),
                _ => return Err(self.fail(2, &format!("--{long}: not supported in the playground"))),
            }
            words = rest;
        }
        let operands = self.apply_settings("", words, "cils", &mut own)?;
        Ok((own, operands.unwrap_or_default()))
    }

    fn set_standard_variables(&mut self) {
        let inherited = &self.process.inherited;
        let uid = self.system.files.user(&inherited.user).map_or(1000, |user| user.uid).to_string();
        let parent = self.process.origin.parent().map_or(1, |parent| parent.0).to_string();
        self.shell.variables.random = self.random_seed(self.process.pid);
        let variables = &mut self.shell.variables;
        let level = variables.text("SHLVL").and_then(|level| level.parse::<u16>().ok()).unwrap_or(0);
        variables.export("SHLVL", &level.saturating_add(1).to_string());
        variables.export("PWD", &inherited.cwd);
        let fixed = [
            ("BASH", "/bin/bash"),
            ("BASH_VERSION", VERSION),
            ("IFS", " \t\n"),
            ("OPTIND", "1"),
            ("PPID", &parent),
        ];
        for (name, value) in fixed.into_iter().chain([("UID", uid.as_str()), ("EUID", &uid)]) {
            variables.set(name, value);
        }
        for (name, value) in [
            ("HOSTNAME", &*inherited.host),
            ("HOSTTYPE", "x86_64"),
            ("OSTYPE", "linux-gnu"),
            ("PATH", "/usr/local/bin:/usr/bin:/bin"),
            ("PS4", "+ "),
            ("SHELL", "/bin/bash"),
        ] {
            if variables.get(name).is_none() {
                variables.set(name, value);
            }
        }
        *variables.entry("BASH_VERSINFO") =
            Variable::list(["5", "2", "15", "1", "release"].map(String::from).into());
        self.shell.initial_variables = variables.clone();
    }

    /// Defines the functions that `export -f` put in the environment.
    fn import_functions(&mut self, variables: &Variables) -> Result<()> {
        for (variable, body) in variables.exported() {
            let Some(name) = variable.strip_prefix("BASH_FUNC_").and_then(|name| name.strip_suffix("%%"))
            else {
                continue;
            };
            self.spend(body.len() as u32 / 2)?;
            let script = Rc::new(Script { name: "environment".into(), text: format!("{name} {body}") });
            let command = parse_command(&script.text, 1, false).ok().and_then(|parsed| parsed.command);
            if let Some(Kind::Function(function)) = command.map(|command| command.kind) {
                Rc::make_mut(&mut self.shell.functions).insert(name.to_owned(), Defined { function, script });
            }
        }
        Ok(())
    }

    fn begin_script(&mut self, source: Source, script: Rc<Script>, arguments: &[String]) -> Frame {
        (self.shell.source, self.shell.name) = (source, script.name.as_str().into());
        self.set_arguments(arguments);
        self.shell.position = Position { script: script.clone(), line: 0 };
        SourceFrame::main(script)
    }

    fn begin_reading(&mut self, arguments: &[String]) -> Frame {
        self.set_arguments(arguments);
        self.shell.source = self.terminal(0).map_or(Source::Input, Source::Terminal);
        if self.shell.is_interactive() {
            self.shell.settings.set(Setting::ExpandAliases, true);
            self.shell.variables.entry("PS1").value = Variable::text(r"[\u@\h \W]\$ ").value;
            self.shell.callers = Rc::default();
            self.process.inherited.background = false;
            self.system.detach(self.process);
        }
        Frame::Reader(Reader::default())
    }

    pub fn set_arguments(&mut self, arguments: &[String]) {
        self.shell.arguments = arguments.iter().map(|argument| argument.as_str().into()).collect();
    }

    /// Runs `main`, after the first start-up file that exists.
    fn after_profiles(&mut self, main: Frame, options: Letters) -> Next {
        let names: &[&str] = match options.has('l') {
            true if !options.has('P') => &[".bash_profile", ".profile", ".bashrc"],
            false if self.shell.is_interactive() && !options.has('R') => &[".bashrc"],
            _ => &[],
        };
        let home = self.shell.variables.text("HOME").unwrap_or("/").to_owned();
        let mut paths = names.iter().map(|name| path::join(&home, name));
        let profile = paths.find_map(|name| Some(Script { text: self.read_file(&name).ok()?, name }));
        let Some(profile) = profile else { return Next::Become(main) };
        self.process.frames.push(main);
        Next::Become(SourceFrame::sourced_file(self.shell, profile.into(), &[]))
    }
}
