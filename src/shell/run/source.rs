//! Reading commands one at a time: from a script, a sourced file, `eval`, a pipe or a terminal.

use std::rc::Rc;

use super::{Frame, Next, Result, Runner, Stop};
use crate::shell::kernel::{Position, Script};
use crate::shell::settings::Setting;
use crate::shell::state::{Call, Shell, Source, Trap};
use crate::shell::syntax::{Parsed, Problem, SyntaxError, parse_command};

/// Parsing is much dearer than running.
const PARSE_COST: u32 = 40;

#[derive(Clone)]
pub struct SourceFrame {
    script: Rc<Script>,
    kind: Kind,
    offset: usize,
    first_line: u32,
    line: u32,
    has_run: bool,
}

#[derive(Clone)]
enum Kind {
    Main,
    /// With the caller's arguments, if the file was given its own.
    SourcedFile(Option<Rc<[Rc<str>]>>),
    Eval,
    Alias,
    ExitTrap,
}

/// Reads commands from standard input, a line at a time.
#[derive(Clone, Default)]
pub struct Reader {
    /// Comments and blank lines, then from `command_start` the command so far.
    text: String,
    command_start: usize,
    lines_before: u32,
}

impl SourceFrame {
    pub fn main(script: Rc<Script>) -> Frame {
        SourceFrame::starting(script, Kind::Main, 1)
    }

    pub fn sourced_file(shell: &mut Shell, script: Rc<Script>, arguments: &[String]) -> Frame {
        let from = std::mem::replace(&mut shell.position, Position { script: script.clone(), line: 0 });
        Rc::make_mut(&mut shell.calls).push(Call { function: None, from });
        shell.trace_depth += 1;
        let own =
            (!arguments.is_empty()).then(|| arguments.iter().map(|word| word.as_str().into()).collect());
        SourceFrame::starting(
            script,
            Kind::SourcedFile(own.map(|own| std::mem::replace(&mut shell.arguments, own))),
            1,
        )
    }

    pub fn eval(shell: &mut Shell, text: String) -> Frame {
        shell.trace_depth += 1;
        SourceFrame::inline(shell, text, Kind::Eval)
    }

    pub fn trap(shell: &mut Shell, trap: Trap, text: String) -> Frame {
        if trap == Trap::Exit {
            SourceFrame::inline(shell, text, Kind::ExitTrap)
        } else {
            SourceFrame::eval(shell, text)
        }
    }

    pub fn alias(shell: &mut Shell, name: &str, text: String) -> Frame {
        shell.open_aliases.push(name.into());
        SourceFrame::inline(shell, text, Kind::Alias)
    }

    pub fn is(&self, script: &Rc<Script>) -> bool {
        Rc::ptr_eq(&self.script, script)
    }

    pub fn is_sourced_file(&self) -> bool {
        matches!(self.kind, Kind::SourcedFile(_))
    }

    /// Text that counts as part of the current line.
    fn inline(shell: &Shell, text: String, kind: Kind) -> Frame {
        SourceFrame::starting(Rc::new(Script { name: String::new(), text }), kind, shell.position.line.max(1))
    }

    fn starting(script: Rc<Script>, kind: Kind, line: u32) -> Frame {
        Frame::Source(SourceFrame { script, kind, offset: 0, first_line: line, line, has_run: false })
    }
}

impl Reader {
    pub fn is_mid_command(&self) -> bool {
        self.command_start < self.text.len()
    }

    pub fn discard(&mut self) {
        *self = Reader::default();
    }
}

impl Runner<'_> {
    pub(super) fn step_source(&mut self, frame: &mut SourceFrame) -> Result<Next> {
        let script = frame.script.clone();
        let rest = &script.text[frame.offset..];
        if rest.is_empty() {
            return Ok(if frame.has_run { Next::Done } else { Next::Status(0) });
        }
        let parsed = match parse_command(rest, frame.line, false) {
            Ok(parsed) => parsed,
            Err(error) => {
                self.spend_on_parsing(rest.len() / 8)?;
                let label = match frame.kind {
                    Kind::Eval => "eval: ",
                    Kind::Main if self.shell.source == Source::Argument => "-c: ",
                    _ => "",
                };
                self.report_syntax_error(&error, label, &script.text, frame.first_line);
                return Ok(Next::Status(2));
            }
        };
        self.accept(&parsed, rest, frame.line)?;
        (frame.offset, frame.line) = (frame.offset + parsed.length, parsed.next_line);
        let Some(command) = parsed.command.filter(|_| !self.is_on(Setting::NoExec)) else {
            return Ok(Next::Again);
        };
        frame.has_run = true;
        let is_end_of_argument = matches!(frame.kind, Kind::Main)
            && self.shell.source == Source::Argument
            && rest[parsed.length..].trim().is_empty();
        Ok(if is_end_of_argument {
            Next::Become(Frame::Start(command))
        } else {
            Next::Call(Frame::Start(command))
        })
    }

    pub(super) fn leave_source(&mut self, frame: SourceFrame) {
        match frame.kind {
            Kind::Main | Kind::ExitTrap => {}
            Kind::Eval => self.shell.trace_depth -= 1,
            Kind::Alias => drop(self.shell.open_aliases.pop()),
            Kind::SourcedFile(caller_arguments) => {
                self.shell.trace_depth -= 1;
                self.shell.arguments = caller_arguments.unwrap_or_else(|| self.shell.arguments.clone());
                self.return_from_call();
            }
        }
    }

    pub(super) fn step_reader(&mut self, reader: &mut Reader) -> Result<Next> {
        let is_interactive = self.shell.is_interactive();
        if is_interactive && reader.text.is_empty() {
            self.report_finished_jobs();
            *self.system.work(self.process.inherited.family) = 0;
        }
        let read = self.read_line(0)?;
        reader.text += &read.text();
        if !reader.is_mid_command() {
            if is_interactive {
                self.write_error("exit\n");
            }
            return Ok(Next::Done);
        }
        let (comments, text) = reader.text.split_at(reader.command_start);
        let first_line = reader.lines_before + 1;
        let line = first_line + comments.matches('\n').count() as u32;
        let parsed = match parse_command(text, line, !read.hit_end) {
            Ok(parsed) => parsed,
            Err(SyntaxError { problem: Problem::Unfinished(_), .. }) if !read.hit_end => {
                return self.spend((text.len() / 32) as u32).map(|()| Next::Again);
            }
            Err(error) => {
                self.report_syntax_error(&error, "", &reader.text, first_line);
                reader.discard();
                self.shell.status = 2;
                return Ok(if is_interactive { Next::Again } else { Next::Done });
            }
        };
        self.accept(&parsed, text, line)?;
        let Some(command) = parsed.command else {
            reader.command_start = reader.text.len();
            return Ok(Next::Again);
        };
        // Blank lines stand in for earlier commands, so that a position's line is found in its text.
        let text = "\n".repeat(reader.lines_before as usize) + &std::mem::take(reader).text;
        reader.lines_before = if is_interactive { 0 } else { parsed.next_line - 1 };
        self.shell.position.script = Rc::new(Script { name: self.shell.name.to_string(), text });
        Ok(Next::Call(Frame::Start(command)))
    }

    fn accept(&mut self, parsed: &Parsed, text: &str, line: u32) -> Result<()> {
        if self.is_on(Setting::Verbose) {
            self.write_error(&text[..parsed.length]);
        }
        if let Some(delimiter) = &parsed.open_document {
            self.shell.position.line = parsed.next_line.saturating_sub(1).max(line);
            self.complain(&format!(
                "warning: here-document at line {line} delimited by end-of-file (wanted `{delimiter}')"
            ));
        }
        if parsed.command.is_some() {
            self.spend_on_parsing(parsed.length)
        } else {
            self.spend_on_text(parsed.length)
        }
    }

    fn spend_on_parsing(&mut self, bytes: usize) -> std::result::Result<(), Stop> {
        self.spend(PARSE_COST + bytes as u32)
    }

    fn report_syntax_error(&mut self, error: &SyntaxError, label: &str, text: &str, first_line: u32) {
        let is_typed = self.shell.is_interactive() && self.shell.calls.is_empty();
        let prefix = if is_typed {
            format!("bash: {label}")
        } else {
            format!("{}: {label}line {}: ", self.shell.position.script.name, error.line)
        };
        let message = match &error.problem {
            Problem::Unfinished(None) => "syntax error: unexpected end of file".to_owned(),
            Problem::Unfinished(Some(closer)) => {
                format!("unexpected EOF while looking for matching `{closer}'")
            }
            Problem::UnexpectedToken(token) => format!("syntax error near unexpected token `{token}'"),
            Problem::Unsupported(what) => format!("{what} is not supported in the playground"),
            Problem::TooBig(what) => format!("stopped by the playground: {what}"),
        };
        self.write_error(&format!("{prefix}{message}\n"));
        if matches!(error.problem, Problem::UnexpectedToken(_))
            && !is_typed
            && let Some(line) = text.split('\n').nth(error.line.saturating_sub(first_line) as usize)
        {
            self.write_error(&format!("{prefix}`{line}'\n"));
        }
    }
}
