//! A script's commands and variables, read without running it.

use super::call::{Call, Setting};
use super::full::Observed;
use super::parses::parse_again;
use crate::diagnostic::Span;
use crate::shell::syntax::{
    Argument, Assigned, Assignment, Command, Expansion, Kind, Operation, Part, Redirect, RedirectKind,
    Simple, Subscript, SyntaxError, Test, When, Word,
};
use crate::units::is_among;

/// No more of a script is read, since some rules compare each command with all the others.
const MAX_ITEMS: usize = 2000;
const MAX_VALUE_BYTES: usize = 2000;
const UNKNOWN: &str = "$?";

#[derive(Default)]
pub struct Body {
    pub calls: Vec<Call>,
    pub variables: Vec<Variable>,
    pub uses: Vec<Use>,
    /// The files that redirections empty and write, by line.
    pub written: Vec<(u32, String)>,
    /// Commands with a here-document or a string of several lines, which may hold another script.
    pub quoting: Vec<Span>,
    pub syntax_error: Option<SyntaxError>,
    /// Whether it is shell code, and was read to its end.
    pub is_complete: bool,
}

/// One assignment.
pub struct Variable {
    pub name: String,
    pub line: u32,
    pub value: String,
    /// Of an array whose elements can be counted.
    pub length: Option<u32>,
    /// Whether the value is sure to replace the one before.
    pub is_certain: bool,
}

/// One expansion of a variable.
pub struct Use {
    pub name: String,
    pub line: u32,
    pub subscript: Option<String>,
    /// It has a default, is tested, or stands in a branch.
    pub is_guarded: bool,
}

struct Reader<'a> {
    body: Body,
    observed: &'a Observed,
    line: u32,
    has_long_string: bool,
}

impl Body {
    /// A dry run supplies the words that the text leaves open.
    pub fn read(text: &str, observed: &Observed) -> Self {
        let mut reader = Reader { body: Self::default(), observed, line: 1, has_long_string: false };
        let (mut offset, mut line) = (0, 1);
        while offset < text.len() && is_shell(text) && !reader.is_full() {
            let parsed = match parse_again(&text[offset..], line) {
                Ok(parsed) if parsed.length > 0 => parsed,
                stop => {
                    reader.body.syntax_error = stop.err();
                    break;
                }
            };
            if let Some(command) = &parsed.command {
                reader.command(command, Setting::default());
            }
            let span = offset..offset + parsed.length;
            if std::mem::take(&mut reader.has_long_string) {
                reader.body.quoting.push(span.clone());
            }
            (offset, line) = (span.end, parsed.next_line);
        }
        Self { is_complete: offset >= text.len() && !reader.is_full(), ..reader.body }
    }

    /// The last assignment to `name`.
    pub fn variable(&self, name: &str) -> Option<&Variable> {
        self.variables.iter().rfind(|variable| variable.name == name)
    }
}

/// A script with no `#!` line is taken for shell code too.
fn is_shell(text: &str) -> bool {
    let Some(first) = text.lines().next().and_then(|line| line.strip_prefix("#!")) else { return true };
    first.split([' ', '/']).any(|word| is_among(word, "bash sh dash"))
}

impl Reader<'_> {
    fn is_full(&self) -> bool {
        self.body.calls.len().max(self.body.variables.len()).max(self.body.uses.len()) >= MAX_ITEMS
    }

    fn command(&mut self, command: &Command, setting: Setting) {
        self.line = command.line;
        let branch = Setting { is_conditional: true, ..setting };
        let (tested, repeated) =
            (Setting { is_tested: true, ..setting }, Setting { in_loop: true, ..setting });
        match &command.kind {
            _ if self.is_full() => {}
            Kind::Simple(simple) => self.simple(simple, setting),
            Kind::List(links) => {
                for (at, link) in links.iter().enumerate() {
                    let has_fallback = links.get(at + 1).is_some_and(|next| next.when == When::Failure);
                    let is_conditional = setting.is_conditional || link.when != When::Always;
                    let is_tested = setting.is_tested || has_fallback;
                    self.command(&link.command, Setting { is_conditional, is_tested, ..setting });
                }
            }
            Kind::Pipeline(stages) => {
                for (at, stage) in stages.iter().enumerate() {
                    self.command(stage, Setting { has_input: setting.has_input || at > 0, ..setting });
                }
            }
            Kind::Background { body, .. } => self.command(body, Setting { in_background: true, ..setting }),
            Kind::Not(body) | Kind::Timed { body, .. } | Kind::Subshell(body) => self.command(body, setting),
            Kind::Redirected { body, redirects } => {
                let setting = self.redirects(redirects, setting);
                self.command(body, setting);
            }
            Kind::If(branches) => {
                for arm in branches.iter() {
                    arm.condition.iter().for_each(|condition| self.command(condition, tested));
                    self.command(&arm.body, branch);
                }
            }
            Kind::Loop(repeat) => {
                self.command(&repeat.condition, tested);
                self.command(&repeat.body, repeated);
            }
            Kind::For(each) => {
                each.words.iter().for_each(|word| _ = self.word(word, setting));
                self.forget(&each.variable);
                self.command(&each.body, repeated);
            }
            Kind::Case(case) => {
                self.word(&case.subject, setting);
                case.arms.iter().for_each(|arm| self.command(&arm.body, branch));
            }
            Kind::Arithmetic(word) => _ = self.word(word, tested),
            Kind::Test(test) => self.test(test, tested),
            Kind::Function(function) => {
                self.command(&function.body, Setting { in_function: true, ..setting })
            }
        }
    }

    fn test(&mut self, test: &Test, setting: Setting) {
        match test {
            Test::And(left, right) | Test::Or(left, right) => {
                [left, right].into_iter().for_each(|side| self.test(side, setting));
            }
            Test::Not(inner) => self.test(inner, setting),
            Test::Unary(_, word) | Test::Binary(_, word, _) => _ = self.word(word, setting),
        }
    }

    fn simple(&mut self, simple: &Simple, setting: Setting) {
        let line = self.line;
        let setting = self.redirects(&simple.redirects, setting);
        simple.assignments.iter().for_each(|assignment| self.assign(assignment, setting));
        let mut words: Vec<String> = Vec::new();
        for argument in &simple.arguments {
            match argument {
                Argument::Assignment(assignment) => self.assign(assignment, setting),
                Argument::Word(word) => {
                    let is_test = words.first().is_some_and(|first| is_among(first, "[ test"));
                    let text =
                        self.word(word, Setting { is_tested: setting.is_tested || is_test, ..setting });
                    match word.parts[..] {
                        [Part::Parameter(_)] => words.extend(text.split_whitespace().map(String::from)),
                        _ => words.push(text),
                    }
                }
            }
        }
        if words.first().is_some_and(|first| is_among(first, "read unset mapfile readarray")) {
            words[1..].iter().for_each(|name| self.forget(name));
        }
        // Arguments from the sbatch command line were not there in the dry run.
        let is_open = |word: &String| word.contains("$@") || word.contains("$*");
        if words.iter().any(|word| word.contains('$')) && !words.iter().any(is_open) && !setting.in_loop {
            words = self.observed.command(line, &words[0]).cloned().unwrap_or(words);
        }
        self.body.calls.extend(Call::new(line, setting, words));
    }

    fn redirects(&mut self, redirects: &[Redirect], mut setting: Setting) -> Setting {
        for redirect in redirects {
            // A here-document may be a script for another job, whose variables are not this one's.
            let is_text = redirect.kind == RedirectKind::Text;
            let target =
                self.word(&redirect.target, Setting { is_tested: setting.is_tested || is_text, ..setting });
            if matches!(redirect.kind, RedirectKind::Write | RedirectKind::Overwrite) {
                self.body.written.push((self.line, target));
            }
            self.has_long_string |= is_text;
            setting.has_input |= redirect.fd == 0;
        }
        setting
    }

    fn assign(&mut self, assignment: &Assignment, setting: Setting) {
        let is_one_word = |word: &Word| {
            let is_plain =
                |part: &Part| matches!(part, Part::Unquoted(_) | Part::Quoted(_) | Part::DoubleQuoted(_));
            word.parts.iter().all(is_plain) && !word.text.contains(['*', '?', '[', '@'])
        };
        let (value, length) = match &assignment.value {
            Assigned::Scalar(word) => (self.word(word, setting), None),
            Assigned::Array(elements) => {
                elements.iter().for_each(|element| _ = self.word(&element.value, setting));
                let is_countable = elements.iter().all(|it| it.key.is_none() && is_one_word(&it.value));
                (UNKNOWN.to_owned(), is_countable.then_some(elements.len() as u32))
            }
        };
        let is_partial = assignment.append || assignment.subscript.is_some() || value.len() > MAX_VALUE_BYTES;
        let is_certain = !(is_partial || setting.is_conditional || setting.in_function || setting.in_loop);
        let name = assignment.name.clone();
        self.body.variables.push(Variable { name, line: self.line, value, length, is_certain });
    }

    fn forget(&mut self, name: &str) {
        let (name, value) = (name.to_owned(), UNKNOWN.to_owned());
        self.body.variables.push(Variable { name, line: self.line, value, length: None, is_certain: false });
    }

    fn word(&mut self, word: &Word, setting: Setting) -> String {
        let text = self.parts(&word.parts, setting);
        self.has_long_string |= text.contains('\n');
        text
    }

    fn parts(&mut self, parts: &[Part], setting: Setting) -> String {
        parts.iter().map(|part| self.part(part, setting)).collect()
    }

    fn part(&mut self, part: &Part, setting: Setting) -> String {
        match part {
            Part::Unquoted(text) | Part::Quoted(text) => return text.clone(),
            Part::DoubleQuoted(parts) => return self.parts(parts, setting),
            Part::Tilde(user) => return format!("$HOME{user}"),
            Part::Parameter(expansion) => return self.parameter(expansion, setting),
            Part::Substitution(_, command) => {
                let (line, before) = (self.line, self.body.calls.len());
                self.command(command, setting);
                self.line = line;
                let first = self.body.calls.get(before).map_or("", |call| call.outer().name());
                return format!("$({first})");
            }
            Part::Arithmetic(parts) => _ = self.parts(parts, setting),
            Part::Alternatives(_) | Part::Range(_) | Part::Bad(_) => {}
        }
        UNKNOWN.to_owned()
    }

    fn parameter(&mut self, expansion: &Expansion, setting: Setting) -> String {
        let name = &expansion.parameter.name;
        let subscript = match &expansion.parameter.subscript {
            Subscript::One(parts) => Some(self.parts(parts, setting)),
            Subscript::None | Subscript::All { .. } => None,
        };
        let is_plain =
            matches!(expansion.operation, Operation::Value) && !expansion.indirect && subscript.is_none();
        let has_default = matches!(expansion.operation, Operation::Fallback { .. });
        let is_guarded = has_default || setting.is_tested || setting.is_conditional;
        self.body.uses.push(Use { name: name.clone(), line: self.line, subscript, is_guarded });
        match self.body.variable(name) {
            Some(variable) if is_plain && variable.is_certain && !setting.in_function => {
                variable.value.clone()
            }
            _ => format!("${name}"),
        }
    }
}
