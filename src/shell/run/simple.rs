//! A simple command: expand its words, assign, redirect, then run a function, a builtin or a program.

use std::rc::Rc;

use super::{Frame, Launcher, Next, Result, Runner, SourceFrame, Stop};
use crate::shell::builtins;
use crate::shell::kernel::TraceEvent;
use crate::shell::quote::{quoted_if_needed, single_quoted};
use crate::shell::settings::Setting;
use crate::shell::state::{Call, Defined, Trap};
use crate::shell::syntax::{Argument, Assigned, Assignment, Command, Element, Part, Simple, parse_template};
use crate::shell::variables::Variables;

/// The expanded words of a command.
#[derive(Clone, Default)]
pub struct Invocation {
    pub argv: Vec<String>,
    /// For `declare name=(...)`: the index of the word `name=`, and what goes into the array.
    pub arrays: Vec<(usize, Elements)>,
}

/// Values, each with its subscript if it has one.
pub type Elements = Vec<(Option<String>, String)>;

#[derive(Clone)]
pub struct SimpleFrame {
    shape: Rc<Simple>,
    phase: Phase,
    invocation: Rc<Invocation>,
    saved_from: usize,
    /// The variables with the command's assignments, set aside while its redirections are expanded.
    with_assignments: Option<Variables>,
    has_scope: bool,
    has_substituted: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Words,
    Assignment(usize),
    Redirect(usize),
    Running,
}

#[derive(Clone)]
pub struct FunctionFrame {
    body: Option<Command>,
    caller_arguments: Rc<[Rc<str>]>,
    caller_loops: u32,
    /// The traps that a function does not inherit.
    caller_traps: Vec<(Trap, Rc<str>)>,
    has_returned: bool,
}

impl Invocation {
    pub fn new(argv: &[String]) -> Rc<Invocation> {
        Rc::new(Invocation { argv: argv.to_vec(), arrays: Vec::new() })
    }

    pub fn name(&self) -> &str {
        &self.argv[0]
    }

    pub fn operands(&self) -> &[String] {
        &self.argv[1..]
    }
}

impl SimpleFrame {
    pub fn new(shape: Rc<Simple>, saved_from: usize) -> SimpleFrame {
        let invocation = Rc::default();
        let (has_scope, has_substituted) = (false, false);
        SimpleFrame {
            shape,
            phase: Phase::Words,
            invocation,
            saved_from,
            with_assignments: None,
            has_scope,
            has_substituted,
        }
    }

    /// Runs `cat` with the redirections of `shape`.
    pub fn copying(shape: Rc<Simple>) -> SimpleFrame {
        let invocation = Invocation::new(&["/bin/cat".to_owned()]);
        SimpleFrame { phase: Phase::Redirect(0), invocation, ..SimpleFrame::new(shape, 0) }
    }

    pub fn text(&self) -> String {
        self.shape.text()
    }

    /// Whether the command has come back, and only its status is left to judge.
    pub fn has_run(&self) -> bool {
        self.phase == Phase::Running
    }

    /// Where this command's saved descriptors begin.
    pub fn saved_from(&self) -> usize {
        self.saved_from
    }
}

impl Runner<'_> {
    pub(super) fn step_simple(&mut self, frame: &mut SimpleFrame) -> Result<Next> {
        let shape = frame.shape.clone();
        match frame.phase {
            Phase::Words => {
                frame.invocation = self.expand_arguments(&shape.arguments)?.into();
                frame.has_scope = !shape.assignments.is_empty() && !frame.invocation.argv.is_empty();
                if frame.has_scope {
                    self.shell.variables.push_scope(false);
                }
                frame.phase = Phase::Assignment(0);
            }
            Phase::Assignment(index) if index < shape.assignments.len() => {
                self.run_assignment(&shape.assignments[index], frame.has_scope)?;
                frame.phase = Phase::Assignment(index + 1);
            }
            Phase::Redirect(index) if index < shape.redirects.len() => {
                if !self.redirect(&shape.redirects[index])? {
                    return Ok(self.conclude(1));
                }
                frame.phase = Phase::Redirect(index + 1);
            }
            Phase::Assignment(_) | Phase::Redirect(_) => {}
            Phase::Running => {
                self.shell.last_argument = frame.invocation.argv.last().map_or("", String::as_str).into();
                self.note_command(&shape);
                return Ok(self.conclude(self.shell.status));
            }
        }
        frame.has_substituted |= self.process.substitutions.any();
        if frame.phase == Phase::Assignment(shape.assignments.len()) {
            self.announce(&frame.invocation);
            if std::mem::take(&mut frame.has_scope) {
                frame.with_assignments = Some(self.shell.variables.clone());
                self.shell.variables.pop_scope();
            }
            frame.phase = Phase::Redirect(0);
        }
        if frame.phase == Phase::Redirect(shape.redirects.len()) {
            self.dispatch(frame)
        } else {
            Ok(Next::Again)
        }
    }

    pub(super) fn leave_simple(&mut self, frame: &SimpleFrame) {
        if frame.has_scope {
            self.shell.variables.pop_scope();
        }
        self.restore_descriptors(frame.saved_from);
    }

    /// Keeps `$BASH_COMMAND`, which a trap's own commands do not change.
    fn note_command(&mut self, shape: &Rc<Simple>) {
        if !self.shell.traps.is_empty() && !self.is_in_trap() {
            self.shell.last_command = Some(shape.clone());
        }
    }

    fn expand_arguments(&mut self, arguments: &[Argument]) -> Result<Invocation> {
        let mut invocation = Invocation::default();
        for argument in arguments {
            match argument {
                Argument::Word(word) => self.expand_word(word, &mut invocation.argv)?,
                Argument::Assignment(assignment) => {
                    let mut word = self.expand_target(assignment)? + operator(assignment.append);
                    match &assignment.value {
                        Assigned::Scalar(value) => word += &self.expand_text(&value.parts)?,
                        Assigned::Array(elements) => {
                            invocation.arrays.push((invocation.argv.len(), self.expand_elements(elements)?));
                        }
                    }
                    invocation.argv.push(word);
                }
            }
        }
        Ok(invocation)
    }

    /// `name` or `name[subscript]`.
    fn expand_target(&mut self, assignment: &Assignment) -> Result<String> {
        Ok(match &assignment.subscript {
            Some(subscript) => format!("{}[{}]", assignment.name, self.expand_text(&subscript.parts)?),
            None => assignment.name.clone(),
        })
    }

    fn expand_elements(&mut self, elements: &[Element]) -> Result<Elements> {
        let mut expanded = Vec::new();
        for Element { key, value } in elements {
            if let Some(key) = key {
                expanded.push((Some(self.expand_text(&key.parts)?), self.expand_text(&value.parts)?));
            } else {
                let mut words = Vec::new();
                self.expand_word(value, &mut words)?;
                expanded.extend(words.into_iter().map(|word| (None, word)));
            }
        }
        Ok(expanded)
    }

    fn run_assignment(&mut self, assignment: &Assignment, is_temporary: bool) -> Result<()> {
        let Assignment { name, append, .. } = assignment;
        match &assignment.value {
            Assigned::Scalar(value) => {
                let value = self.expand_text(&value.parts)?;
                let target = self.expand_target(assignment)?;
                self.xtrace_assignment(&target, *append, &value);
                if is_temporary {
                    self.shell.variables.make_local(name, false);
                    self.shell.variables.entry(name).attributes.set('x', true);
                }
                self.assign_or_append(&target, &value, *append)
            }
            Assigned::Array(elements) => {
                let expanded = self.expand_elements(elements)?;
                self.xtrace(&|| assignment.text.clone());
                self.assign_array(name, &expanded, *append)
            }
        }
    }

    fn announce(&mut self, Invocation { argv, arrays }: &Invocation) {
        if argv.is_empty() {
            return;
        }
        for (index, elements) in arrays {
            let shown = |(key, value): &(Option<String>, String)| {
                key.as_ref().map(|key| format!("[{}]=", single_quoted(key))).unwrap_or_default()
                    + &single_quoted(value)
            };
            self.xtrace(&|| {
                format!("{}({})", argv[*index], elements.iter().map(shown).collect::<Vec<_>>().join(" "))
            });
        }
        let shown = |(index, word): (usize, &String)| {
            let is_array = arrays.iter().any(|(array, _)| *array == index);
            quoted_if_needed(if is_array { word.trim_end_matches(['+', '=']) } else { word })
        };
        self.xtrace(&|| argv.iter().enumerate().map(shown).collect::<Vec<_>>().join(" "));
        let background = self.process.inherited.background;
        self.record(&|| TraceEvent::Command { argv: argv.clone(), background });
    }

    pub fn xtrace_assignment(&mut self, target: &str, append: bool, value: &str) {
        let shown = || if value.is_empty() { String::new() } else { quoted_if_needed(value) };
        self.xtrace(&|| format!("{target}{}{}", operator(append), shown()));
    }

    /// Prints a line of `set -x`.
    pub fn xtrace(&mut self, line: &dyn Fn() -> String) {
        if !self.is_on(Setting::XTrace) {
            return;
        }
        let mut prompt = self.shell.variables.text("PS4").unwrap_or_default().to_owned();
        // A command substitution would have to wait, so a prompt with one is shown as it is.
        if prompt.contains('$') && !prompt.contains('`') && !prompt.contains("$(") {
            let expanded = parse_template(&prompt).ok().and_then(|parts| self.expand_text(&parts).ok());
            prompt = expanded.unwrap_or(prompt);
        }
        let depth = prompt.chars().take(1).collect::<String>().repeat(self.shell.trace_depth);
        self.write_error(&format!("{depth}{prompt}{}\n", line()));
    }

    fn dispatch(&mut self, frame: &mut SimpleFrame) -> Result<Next> {
        frame.phase = Phase::Running;
        self.note_command(&frame.shape);
        if let Some(variables) = frame.with_assignments.take() {
            (self.shell.variables, frame.has_scope) = (variables, true);
        }
        let invocation = &frame.invocation;
        if invocation.argv.is_empty() {
            let status = if frame.has_substituted { self.shell.status } else { 0 };
            return Ok(self.conclude(status));
        }
        let callee = if let Some(alias) = self.expand_alias(&frame.shape, invocation) {
            alias
        } else if let Some(defined) = self.shell.functions.get(invocation.name()).cloned() {
            self.enter_function(defined, invocation.operands())?
        } else if builtins::find(invocation.name()).is_none() && self.is_last_command() {
            return Ok(Next::Become(Frame::Exec {
                argv: invocation.argv.clone(),
                launcher: Launcher::Shell,
            }));
        } else {
            self.builtin_or_program(invocation)?
        };
        Ok(Next::Call(callee))
    }

    pub fn builtin_or_program(&mut self, invocation: &Rc<Invocation>) -> Result<Frame> {
        match builtins::find(invocation.name()) {
            Some(builtin) => Ok(Frame::Builtin(builtin, invocation.clone())),
            None => self.run_program(&invocation.argv, Launcher::Shell),
        }
    }

    /// Whether nothing is left to do after the frame being stepped, so that it may take over the process.
    pub(super) fn is_last_command(&self) -> bool {
        self.process.frames.is_empty() && self.shell.traps.values().all(|action| action.is_empty())
    }

    fn expand_alias(&mut self, shape: &Simple, invocation: &Invocation) -> Option<Frame> {
        let name = invocation.name();
        let text = self.shell.aliases.get(name).filter(|_| self.is_on(Setting::ExpandAliases))?;
        let is_plain = matches!(&shape.arguments[0], Argument::Word(word) if matches!(word.parts[..], [Part::Unquoted(_)]));
        if !is_plain || self.shell.open_aliases.iter().any(|open| &**open == name) {
            return None;
        }
        let text =
            invocation.operands().iter().fold(text.clone(), |text, word| text + " " + &single_quoted(word));
        Some(SourceFrame::alias(self.shell, name, text))
    }

    fn enter_function(
        &mut self,
        Defined { function, script }: Defined,
        arguments: &[String],
    ) -> Result<Frame> {
        self.spend(4 + self.shell.calls.len() as u32 / 16)?;
        let mut caller_traps = Vec::new();
        for (trap, inherits) in [(Trap::Error, Setting::ErrTrace), (Trap::Return, Setting::FuncTrace)] {
            if !self.is_on(inherits) {
                caller_traps.extend(self.shell.set_trap(trap, None).map(|action| (trap, action)));
            }
        }
        let shell = &mut *self.shell;
        let body = Some(function.body.clone());
        Rc::make_mut(&mut shell.calls).push(Call { function: Some(function), from: shell.position.clone() });
        shell.position.script = script;
        shell.variables.push_scope(true);
        let arguments = arguments.iter().map(|argument| argument.as_str().into()).collect();
        let caller_arguments = std::mem::replace(&mut shell.arguments, arguments);
        let caller_loops = std::mem::take(&mut shell.loops);
        Ok(Frame::Function(FunctionFrame {
            body,
            caller_arguments,
            caller_loops,
            caller_traps,
            has_returned: false,
        }))
    }

    pub(super) fn step_function(&mut self, frame: &mut FunctionFrame) -> Next {
        if let Some(body) = frame.body.take() {
            return Next::Call(Frame::Start(body));
        }
        let is_first_time = !std::mem::replace(&mut frame.has_returned, true);
        let handler = self.shell.handler(Trap::Return).filter(|_| is_first_time);
        handler.map_or(Next::Done, |action| Next::Call(self.trap_frame(Trap::Return, action)))
    }

    pub(super) fn leave_function(&mut self, frame: FunctionFrame) {
        self.shell.variables.pop_scope();
        (self.shell.arguments, self.shell.loops) = (frame.caller_arguments, frame.caller_loops);
        for (trap, action) in frame.caller_traps {
            Rc::make_mut(&mut self.shell.traps).entry(trap).or_insert(action);
        }
        self.return_from_call();
    }

    pub(super) fn return_from_call(&mut self) {
        if let Some(call) = Rc::make_mut(&mut self.shell.calls).pop() {
            self.shell.position = call.from;
        }
    }

    /// Prints an error in bash's style, for a command that then fails with `status`.
    pub fn fail(&mut self, status: u8, message: &str) -> Stop {
        self.complain(message);
        Stop::Failed(status)
    }
}

fn operator(append: bool) -> &'static str {
    if append { "+=" } else { "=" }
}
