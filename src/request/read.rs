//! One run of sbatch, srun or salloc, up to the moment that it would call the controller.

use super::conflicts::{self, InForce};
use super::getopt::{self, Found, Mistake, Token, Word};
use super::model::Request;
use super::options::{Argument, Command, OptionSpec, pyxis_options};
use super::report::{Objection, Report};
use super::{explain, help, numbers, resources, script, unmodelled, values};
use crate::diagnostic::{Diagnostic, Span};
use crate::units::Time;

pub struct Invocation<'a> {
    pub command: Command,
    /// Without the command's own name.
    pub arguments: &'a [String],
    /// For sbatch, the text that [`script_source`] points to; `None` if it cannot be opened.
    pub script: Option<&'a str>,
    pub now: Time,
    pub is_root: bool,
    /// The name that `--clusters` must give; `None` lets any pass.
    pub cluster: Option<&'a str>,
    /// Whether the site has the plugin that adds `--container-image` and its kin.
    pub has_pyxis: bool,
    /// Looks up an exported variable.
    pub variable: &'a dyn Fn(&str) -> Option<String>,
    /// For options that name a file, such as `--nodefile`.
    pub read_file: &'a dyn Fn(&str) -> Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    /// As much as could be read, even when `exit` is set.
    pub request: Request,
    /// What follows the options: the script's name and arguments, or the command to run.
    pub arguments: Vec<String>,
    /// The batch script, which for `--wrap` is made up. Empty for srun and salloc.
    pub script: String,
    /// The job's name if the request gives none.
    pub default_name: String,
    /// Every option that took effect, in that order: script, environment, command line.
    pub options: Vec<GivenOption>,
    /// What the real command prints before it stops or calls the controller.
    pub stdout: String,
    pub stderr: String,
    /// Set when the command stops here: on a fault, or with 0 after `--help`.
    pub exit: Option<u8>,
    /// Every fault, also those that the real command never reaches. Spans are in the script.
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GivenOption {
    /// The usual long name, however it was spelt.
    pub name: &'static str,
    pub value: Option<String>,
    pub source: Source,
    /// The option with its value. Empty, at the start, unless it is in the script.
    pub span: Span,
    pub value_span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Script,
    Environment,
    CommandLine,
}

/// Where sbatch looks for its script.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ScriptSource {
    File(String),
    Stdin,
    /// It has `--wrap`, or stops before it would read one.
    None,
}

pub fn read(invocation: &Invocation) -> Reading {
    let mut reader = Reader::new(invocation);
    let (typed, arguments) = reader.command_line();
    reader.report.quiet = typed.iter().any(|option| option.name == "quiet");
    let wrapped = typed.iter().rfind(|option| option.name == "wrap").map(GivenOption::text);
    let (script, mut options) = match invocation.command {
        Command::Sbatch => script::read(&mut reader, wrapped, &arguments, &typed),
        _ => Default::default(),
    };
    options.extend(reader.environment());
    options.extend(typed);
    let mut options = InForce(options);
    if invocation.command == Command::Srun && arguments.is_empty() && options.get("test-only").is_none() {
        let diagnostic = Diagnostic::error("no-command", 0..0, "srun needs a program to run.");
        reader.report.object(Objection::fatal("No command given to execute."), diagnostic);
    }
    let request = reader.request_from(&mut options);
    if request.has("verbose") && reader.report.exit.is_none() {
        reader.report.stderr += &help::defined_options(&request, invocation);
    }
    let default_name = default_name(invocation.command, &arguments, &request);
    let Report { stdout, stderr, exit, mut diagnostics, .. } = reader.report;
    diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
    Reading {
        request,
        arguments,
        script,
        default_name,
        options: options.0,
        stdout,
        stderr,
        exit,
        diagnostics,
    }
}

/// `sbatch ARGUMENTS` with `script` on standard input and an empty environment, as for an editor.
/// Files that options name are taken to exist, and to be empty.
pub fn read_script(script: &str, arguments: &[String], now: Time) -> Reading {
    read_script_with(script, arguments, now, false)
}

/// As [`read_script`], at a site that may have Pyxis.
pub fn read_script_with(script: &str, arguments: &[String], now: Time, has_pyxis: bool) -> Reading {
    read(&Invocation { script: Some(script), now, has_pyxis, ..Invocation::bare(arguments) })
}

/// Tells a caller which text to fetch before it calls [`read`] for sbatch.
pub fn script_source(arguments: &[String], has_pyxis: bool) -> ScriptSource {
    let invocation = Invocation { has_pyxis, ..Invocation::bare(arguments) };
    let mut reader = Reader::new(&invocation);
    let (options, rest) = reader.command_line();
    match rest.into_iter().next() {
        _ if reader.report.exit.is_some() || options.iter().any(|option| option.name == "wrap") => {
            ScriptSource::None
        }
        Some(path) => ScriptSource::File(path),
        None => ScriptSource::Stdin,
    }
}

impl Reading {
    /// The occurrence of an option that is in force.
    pub fn option(&self, name: &str) -> Option<&GivenOption> {
        self.options.iter().rfind(|option| option.name == name)
    }
}

impl GivenOption {
    /// The value; empty for a flag.
    pub fn text(&self) -> &str {
        self.value.as_deref().unwrap_or_default()
    }

    pub(super) fn new(found: Found, source: Source, command: Command) -> Self {
        let name = command.option(found.spec.name).unwrap_or(found.spec).name;
        Self { name, value: found.value, source, span: found.span, value_span: found.value_span }
    }
}

impl<'a> Invocation<'a> {
    fn bare(arguments: &'a [String]) -> Self {
        let (variable, read_file) = (&|_: &str| None, &|_: &str| Some(String::new()));
        Self {
            command: Command::Sbatch,
            arguments,
            script: None,
            now: 0,
            is_root: false,
            cluster: None,
            has_pyxis: false,
            variable,
            read_file,
        }
    }
}

pub(super) struct Reader<'a> {
    pub invocation: &'a Invocation<'a>,
    pub report: Report,
    pub table: Vec<&'static OptionSpec>,
}

impl<'a> Reader<'a> {
    fn new(invocation: &'a Invocation) -> Self {
        let command = invocation.command;
        let table = command.options().chain(pyxis_options().filter(|_| invocation.has_pyxis));
        Self { invocation, report: Report::new(command), table: table.collect() }
    }

    /// The option, if Slurm takes its value.
    pub fn accept(&mut self, option: GivenOption) -> Option<GivenOption> {
        let command = self.invocation.command;
        if let Some((mut text, status)) = help::answer(command, option.name, option.text()) {
            if option.name == "help" && self.invocation.has_pyxis {
                text += &help::plugin_options();
            }
            self.report.answer(text, status);
            if option.source == Source::Script {
                self.report.add(explain::submits_nothing(&option));
            }
            return None;
        }
        match values::apply(&mut Request::default(), option.name, option.value.as_deref(), self.invocation) {
            Ok(()) => Some(option),
            Err(objection) => {
                let script = self.invocation.script.unwrap_or_default();
                self.report.object(objection, explain::bad_value(&option, command, script));
                None
            }
        }
    }

    pub fn refuse(&mut self, mistake: &Mistake, span: Span) {
        let command = self.invocation.command;
        let words =
            format!("{command}: {}\nTry \"{command} --help\" for more information", mistake.getopt_words());
        let diagnostic = explain::mistake(mistake, span, command, self.invocation.script.unwrap_or_default());
        self.report.object(Objection { words, exit: Some(255) }, diagnostic);
    }

    /// The options, and the arguments after them.
    fn command_line(&mut self) -> (Vec<GivenOption>, Vec<String>) {
        let Invocation { command, arguments, .. } = *self.invocation;
        let words: Vec<Word> = arguments.iter().map(|text| Word::from_command_line(text)).collect();
        let mut options = Vec::new();
        for token in getopt::tokens(&words, &self.table) {
            match token {
                Token::Option(found) => {
                    options.extend(self.accept(GivenOption::new(found, Source::CommandLine, command)))
                }
                Token::Mistake(mistake, span) => self.refuse(&mistake, span),
                Token::Operand(index) => {
                    let rest = &arguments[index..];
                    return (options, unmodelled::first_component(rest, &self.table, &mut self.report));
                }
            }
        }
        (options, Vec::new())
    }

    fn environment(&mut self) -> Vec<GivenOption> {
        let Invocation { command, variable, .. } = *self.invocation;
        let mut options = Vec::new();
        for spec in command.options() {
            for value in spec.variables(command).filter_map(|name| variable(&name)) {
                let value = match spec.argument {
                    Argument::None if !turns_flag_on(&value) => continue,
                    Argument::None => None,
                    _ => Some(value),
                };
                let found = Found { spec, value, span: 0..0, value_span: 0..0 };
                options.extend(self.accept(GivenOption::new(found, Source::Environment, command)));
            }
        }
        options
    }

    fn request_from(&mut self, options: &mut InForce) -> Request {
        conflicts::settle(options, &mut self.report);
        let mut request = Request::default();
        // Each value has been accepted once already, so none fails here.
        options.0.retain(|option| {
            values::apply(&mut request, option.name, option.value.as_deref(), self.invocation).is_ok()
        });
        resources::complete(&mut request, options, &mut self.report);
        unmodelled::check(options, self.invocation, &mut self.report);
        request
    }
}

fn turns_flag_on(value: &str) -> bool {
    value.is_empty() || value.eq_ignore_ascii_case("yes") || numbers::leading_integer(value).0 != 0
}

fn default_name(command: Command, arguments: &[String], request: &Request) -> String {
    let program = arguments.first().and_then(|path| path.rsplit('/').next());
    let name = match command {
        Command::Salloc if request.has("no-shell") => "no-shell",
        Command::Salloc => "interactive",
        Command::Sbatch if request.has("wrap") => "wrap",
        Command::Sbatch => program.unwrap_or("sbatch"),
        Command::Srun => program.unwrap_or("srun"),
    };
    name.to_owned()
}
