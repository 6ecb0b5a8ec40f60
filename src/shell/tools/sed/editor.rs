//! Runs a sed script. It can stop at any command to wait for the next line, and go on from there.

use std::collections::VecDeque;
use std::rc::Rc;

use regex_lite::Captures;

use super::script::{Action, Address, Command, Piece, Substitution};
use crate::shell::tools::call::{Call, Outcome};
use crate::shell::tools::filter::line_text;

#[derive(Clone, Debug, Default)]
pub struct Editor {
    commands: Rc<[Command]>,
    quiet: bool,
    /// Lines that have come and are not yet read, with their newlines.
    pub input: VecDeque<Vec<u8>>,
    pub input_ended: bool,
    pub output: String,
    /// The exit status, once the script has quit.
    pub quit: Option<u8>,
    /// The command to run next; `None` between cycles.
    next: Option<usize>,
    /// For each command whose range is open, the line that opened it.
    ranges: Vec<Option<usize>>,
    line_number: usize,
    pattern: String,
    hold: String,
    appended: String,
    has_substituted: bool,
    line_lacks_newline: bool,
    output_lacks_newline: bool,
}

impl Editor {
    pub fn new(commands: Vec<Command>, quiet: bool) -> Self {
        let is_open = |command: &Command| matches!(command.first, Some(Address::Line(0))).then_some(0);
        Self {
            ranges: commands.iter().map(is_open).collect(),
            commands: commands.into(),
            quiet,
            ..Self::default()
        }
    }

    /// Runs as far as the input allows.
    pub fn run(&mut self, call: &mut Call) -> Outcome {
        let commands = self.commands.clone();
        while self.quit.is_none() {
            let Some(index) = self.next else {
                let Some(line) = self.read() else { break };
                (self.pattern, self.next, self.has_substituted) = (line, Some(0), false);
                continue;
            };
            let Some(command) = commands.get(index) else {
                self.end_cycle(true);
                continue;
            };
            if looks_ahead(command) && self.input.is_empty() && !self.input_ended {
                break;
            }
            self.next = Some(index + 1);
            let size_before = self.size();
            match (self.selects(call, index, command)? != command.negated, &command.action) {
                (true, action) => self.perform(call, index, action)?,
                (false, Action::Block(end)) => self.next = Some(*end),
                (false, _) => {}
            }
            call.spend_on_text(self.size().abs_diff(size_before))?;
        }
        Ok(())
    }

    fn size(&self) -> usize {
        self.pattern.len() + self.hold.len() + self.appended.len() + self.output.len()
    }

    fn read(&mut self) -> Option<String> {
        let line = self.input.pop_front()?;
        self.flush_appended();
        self.line_number += 1;
        self.line_lacks_newline = !line.ends_with(b"\n");
        Some(line_text(&line).into_owned())
    }

    fn selects(&mut self, call: &mut Call, index: usize, command: &Command) -> Outcome<bool> {
        let Some(first) = &command.first else { return Ok(true) };
        let Some(last) = &command.last else { return self.matches(call, first) };
        let opened = match self.ranges[index] {
            Some(opened) => opened,
            None if self.matches(call, first)? => self.line_number,
            None => return Ok(false),
        };
        let closes = match last {
            Address::Line(number) => self.line_number >= *number,
            Address::Following(count) => self.line_number >= opened + count,
            Address::Matching(_) if opened == self.line_number => false,
            _ => self.matches(call, last)?,
        };
        self.ranges[index] = (!closes).then_some(opened);
        Ok(true)
    }

    fn matches(&self, call: &mut Call, address: &Address) -> Outcome<bool> {
        Ok(match *address {
            Address::Line(number) | Address::Following(number) => self.line_number == number,
            Address::LastLine => self.input.is_empty(),
            Address::Every { first, step } => {
                self.line_number.checked_sub(first).is_some_and(|past| past % step == 0)
            }
            Address::Matching(ref regex) => {
                call.spend_on_match(regex, &self.pattern)?;
                regex.is_match(&self.pattern)
            }
        })
    }

    fn perform(&mut self, call: &mut Call, index: usize, action: &Action) -> Outcome {
        match action {
            Action::Block(_) => {}
            Action::Jump { letter, target } => {
                if *letter == 'b' || std::mem::take(&mut self.has_substituted) == (*letter == 't') {
                    self.next = Some(*target);
                }
            }
            Action::Text { letter: 'a', text } => self.appended.extend([text, "\n"]),
            Action::Text { letter: 'i', text } => self.print_line(text),
            Action::Text { text, .. } => {
                if self.ranges[index].is_none() {
                    self.print_line(text);
                }
                self.end_cycle(false);
            }
            Action::Quit { letter, status } => {
                self.end_cycle(*letter == 'q');
                self.quit = Some(*status);
            }
            Action::Substitute(substitution) => self.substitute(call, substitution)?,
            Action::Transliterate(pairs) => {
                call.spend_on_pairs(self.pattern.len(), 16 + pairs.len())?;
                let changed =
                    |found| pairs.iter().find(|(from, _)| *from == found).map_or(found, |(_, to)| *to);
                self.pattern = self.pattern.chars().map(changed).collect();
            }
            Action::Plain(letter) => {
                if matches!(letter, 'g' | 'h') {
                    call.spend_on_text(self.pattern.len() + self.hold.len())?;
                } else if matches!(letter, 'D' | 'P') {
                    call.spend(self.pattern.len() / 1024)?;
                }
                self.perform_plain(*letter);
            }
        }
        Ok(())
    }

    fn perform_plain(&mut self, letter: char) {
        match letter {
            '=' => self.print_line(&self.line_number.to_string()),
            'D' if let Some((_, rest)) = self.pattern.split_once('\n') => {
                self.pattern = rest.to_owned();
                self.flush_appended();
                self.next = Some(0);
            }
            'd' | 'D' => self.end_cycle(false),
            'g' => self.pattern.clone_from(&self.hold),
            'G' => self.pattern.extend(["\n", &self.hold]),
            'h' => self.hold.clone_from(&self.pattern),
            'H' => self.hold.extend(["\n", &self.pattern]),
            'n' | 'N' if self.input.is_empty() => self.end_cycle(true),
            'n' => {
                if !self.quiet {
                    self.print_pattern();
                }
                self.pattern = self.read().unwrap_or_default();
            }
            'N' => {
                let line = self.read().unwrap_or_default();
                self.pattern.extend(["\n", &line]);
            }
            'P' if let Some((first, _)) = self.pattern.clone().split_once('\n') => self.print_line(first),
            'p' | 'P' => self.print_pattern(),
            'x' => std::mem::swap(&mut self.pattern, &mut self.hold),
            _ => self.pattern.clear(),
        }
    }

    fn substitute(&mut self, call: &mut Call, substitution: &Substitution) -> Outcome {
        let regex = &substitution.regex;
        call.spend_on_match(regex, &self.pattern)?;
        let most = if substitution.global { usize::MAX } else { substitution.occurrence };
        let (mut result, mut copied_to) = (String::new(), None);
        for (number, groups) in (1..=most).zip(regex.captures_iter(&self.pattern)) {
            let Some(whole) = groups.get(0) else { continue };
            call.spend(regex.work_to_go_on(self.pattern.len() - whole.end()))?;
            if number < substitution.occurrence {
                continue;
            }
            let replacement = expand(call, &substitution.replacement, &groups)?;
            result.extend([&self.pattern[copied_to.unwrap_or(0)..whole.start()], &replacement]);
            copied_to = Some(whole.end());
        }
        if let Some(copied_to) = copied_to {
            self.pattern = result + &self.pattern[copied_to..];
            self.has_substituted = true;
            if substitution.prints {
                self.print_pattern();
            }
        }
        Ok(())
    }

    fn end_cycle(&mut self, prints: bool) {
        if prints && !self.quiet {
            self.print_pattern();
        }
        self.flush_appended();
        self.next = None;
    }

    fn flush_appended(&mut self) {
        if let Some(text) = std::mem::take(&mut self.appended).strip_suffix('\n') {
            self.print_line(text);
        }
    }

    /// A last line that came without a newline goes out without one, unless more follows it.
    fn print_pattern(&mut self) {
        self.print_line(&self.pattern.clone());
        if self.line_lacks_newline {
            self.output.pop();
            self.output_lacks_newline = true;
        }
    }

    fn print_line(&mut self, text: &str) {
        if std::mem::take(&mut self.output_lacks_newline) {
            self.output.push('\n');
        }
        self.output.extend([text, "\n"]);
    }
}

/// Whether the command has to know if another line follows.
fn looks_ahead(command: &Command) -> bool {
    [&command.first, &command.last].iter().any(|address| matches!(address, Some(Address::LastLine)))
        || matches!(command.action, Action::Plain('n' | 'N'))
}

fn expand(call: &mut Call, pieces: &[Piece], groups: &Captures) -> Outcome<String> {
    call.spend_on_text(pieces.len())?;
    let (mut expanded, mut lasting_case, mut next_case) = (String::new(), 'E', None);
    for piece in pieces {
        let text = match piece {
            Piece::Text(text) => text,
            Piece::Group(group) => groups.get(*group).map_or("", |found| found.as_str()),
            Piece::Case(letter) => {
                if letter.is_lowercase() {
                    next_case = Some(*letter);
                } else {
                    lasting_case = *letter;
                }
                continue;
            }
        };
        call.spend_on_pairs(text.len(), 16)?;
        expanded.extend(text.chars().map(|character| match next_case.take().unwrap_or(lasting_case) {
            'U' | 'u' => character.to_ascii_uppercase(),
            'L' | 'l' => character.to_ascii_lowercase(),
            _ => character,
        }));
    }
    Ok(expanded)
}
