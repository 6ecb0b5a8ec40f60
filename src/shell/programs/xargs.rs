//! `xargs`. It reads all its input before it runs anything.

use std::rc::Rc;

use crate::shell::builtins::options::Options;
use crate::shell::kernel::{Ending, Pid, Stream};
use crate::shell::limits::ARGUMENT_BYTES;
use crate::shell::quote::{Escapes, unescape};
use crate::shell::run::{Frame, Invocation, Launcher, Next, Result, Runner, Stop};

const LONG_OPTIONS: [(&str, char); 7] = [
    ("arg-file", 'a'),
    ("delimiter", 'd'),
    ("max-args", 'n'),
    ("max-procs", 'P'),
    ("no-run-if-empty", 'r'),
    ("null", '0'),
    ("verbose", 't'),
];

#[derive(Clone)]
pub struct Xargs {
    command: Vec<String>,
    /// What `-I` replaces.
    placeholder: Option<String>,
    batches: Rc<[Vec<String>]>,
    next: usize,
    running: Vec<Pid>,
    most_running: usize,
    is_verbose: bool,
    status: u8,
}

pub fn xargs(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    let options = runner.program_options(call, 1, "0rta:d:n:I:L:P:", &LONG_OPTIONS)?;
    let mut number = |letter, default| match options.value(letter).map(|text| (text, text.parse::<u32>())) {
        None => Ok(default),
        Some((_, Ok(number))) => Ok(if number == 0 { usize::MAX } else { number as usize }),
        Some((text, Err(_))) => {
            Err(runner.usage_error(call, 1, &format!("invalid number \"{text}\" for -{letter} option")))
        }
    };
    let (most_words, most_lines, most_running) =
        (number('n', usize::MAX)?, number('L', usize::MAX)?, number('P', 1)?);
    let input = match options.value('a') {
        Some(path) => {
            runner.read_file(path).map_err(|error| format!("Cannot open input file ‘{path}’: {error}"))
        }
        None => Ok(String::from_utf8_lossy(&runner.read(0, &|_| None)?.bytes).into()),
    };
    let lines = input
        .and_then(|input| items_by_line(&input, &options))
        .map_err(|problem| runner.program_error(call, 1, &problem))?;
    runner.spend(lines.iter().map(Vec::len).sum::<usize>() as u32)?;
    let placeholder = options.value('I').map(str::to_owned);
    let mut batches = Vec::new();
    for lines in lines.chunks(if placeholder.is_some() { 1 } else { most_lines }) {
        batches.extend(lines.concat().chunks(most_words).flat_map(command_lines));
    }
    if batches.is_empty() && !options.has('r') && placeholder.is_none() {
        batches.push(Vec::new());
    }
    let command =
        if options.operands.is_empty() { vec!["echo".to_owned()] } else { options.operands.to_vec() };
    let (batches, is_verbose) = (batches.into(), options.has('t'));
    let state = Xargs {
        command,
        placeholder,
        batches,
        next: 0,
        running: Vec::new(),
        most_running,
        is_verbose,
        status: 0,
    };
    Ok(Next::Become(Frame::Xargs(state.into())))
}

/// Parts `words` where a command line would grow too long.
fn command_lines(words: &[String]) -> Vec<Vec<String>> {
    let (mut lines, mut length) = (Vec::<Vec<String>>::new(), 0);
    for word in words {
        length += word.len() + 1;
        match lines.last_mut() {
            Some(line) if length <= ARGUMENT_BYTES => line.push(word.clone()),
            _ => {
                lines.push(vec![word.clone()]);
                length = word.len() + 1;
            }
        }
    }
    lines
}

fn items_by_line(input: &str, options: &Options) -> std::result::Result<Vec<Vec<String>>, String> {
    let delimiter =
        options.value('d').and_then(|text| unescape(text, Escapes::Format).bytes.first().copied());
    if let Some(delimiter) = delimiter.or(options.has('0').then_some(0)) {
        return Ok(input.split_terminator(char::from(delimiter)).map(|item| vec![item.to_owned()]).collect());
    }
    let lines = input.lines().map(str::trim_start).filter(|line| !line.is_empty());
    lines.map(|line| items(line, !options.has('I'))).collect()
}

/// Removes quotes and backslashes, and if `splits`, splits at the blanks outside them.
fn items(line: &str, splits: bool) -> std::result::Result<Vec<String>, String> {
    let (mut items, mut item) = (Vec::new(), None::<String>);
    let mut characters = line.chars();
    while let Some(character) = characters.next() {
        match character {
            ' ' | '\t' if splits => items.extend(item.take()),
            '\\' => item.get_or_insert_default().extend(characters.next()),
            '\'' | '"' => {
                let (quoted, rest) = characters.as_str().split_once(character).ok_or_else(|| {
                    let kind = if character == '"' { "double" } else { "single" };
                    format!("unmatched {kind} quote; by default quotes are special to xargs unless you use the -0 option")
                })?;
                item.get_or_insert_default().push_str(quoted);
                characters = rest.chars();
            }
            _ => item.get_or_insert_default().push(character),
        }
    }
    items.extend(item);
    Ok(items)
}

impl Xargs {
    pub fn step(&mut self, runner: &mut Runner) -> Result<Next> {
        for child in std::mem::take(&mut self.running) {
            match runner.collect(child) {
                None => self.running.push(child),
                Some(Ending::Exited(0)) => {}
                Some(Ending::Exited(1..=125 | 128..=254)) => self.status = self.status.max(123),
                Some(fatal) => self.give_up(runner, fatal),
            }
        }
        let Some(batch) = self.batches.get(self.next).filter(|_| self.running.len() < self.most_running)
        else {
            return if self.running.is_empty() { Ok(Next::Status(self.status)) } else { Err(Stop::Blocked) };
        };
        let argv: Vec<String> = match &self.placeholder {
            Some(placeholder) => {
                let uses: usize = self.command.iter().map(|word| word.matches(placeholder).count()).sum();
                runner.spend_on_text(uses.saturating_mul(batch[0].len()))?;
                self.command.iter().map(|word| word.replace(placeholder, &batch[0])).collect()
            }
            None => [&self.command[..], batch].concat(),
        };
        if self.is_verbose {
            runner.write_error(&(argv.join(" ") + "\n"));
        }
        let child = runner.fork_program(&argv, Launcher::Program("xargs"))?;
        let nothing = runner.system.add_stream(Stream::Null);
        self.running.push(runner.adopt(child, &[(0, Some(nothing))]));
        self.next += 1;
        Ok(Next::Again)
    }

    fn give_up(&mut self, runner: &mut Runner, ending: Ending) {
        self.next = self.batches.len();
        let (status, problem) = match ending {
            Ending::Exited(255) => (124, Some("exited with status 255; aborting".to_owned())),
            Ending::Exited(status) => (status, None),
            Ending::Killed(signal) => (125, Some(format!("terminated by signal {}", signal.number()))),
        };
        self.status = status;
        problem.inspect(|problem| runner.write_error(&format!("xargs: {}: {problem}\n", self.command[0])));
    }
}
