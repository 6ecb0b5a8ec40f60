//! `read` and `mapfile`.

use super::options::Options;
use super::{SUCCESS, verdict};
use crate::shell::expand::split_for_read;
use crate::shell::limits;
use crate::shell::programs::parse_duration;
use crate::shell::run::{Frame, Invocation, Next, Result, Runner, Stop};

/// 128 + SIGALRM.
const TIMED_OUT: u8 = 142;
/// The terminal belongs to the page, so `-e` (editing) and `-s` (no echo) have nothing to change.
const READ_OPTIONS: &str = "ersa:d:n:N:p:t:u:";

pub fn read(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    let options = runner.options(call, READ_OPTIONS)?;
    let fd = descriptor(runner, call, &options)?;
    if let Some(prompt) = options.value('p').filter(|_| runner.terminal(fd).is_some()) {
        // Carry on without the prompt, so that it is not shown again on waking.
        runner.write_error(prompt);
        return Ok(Next::Become(Frame::Builtin(read_line, call.clone().into())));
    }
    read_line(runner, call)
}

fn read_line(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    let options = runner.options(call, READ_OPTIONS)?;
    let fd = descriptor(runner, call, &options)?;
    let names = options.operands;
    names
        .iter()
        .map(String::as_str)
        .chain(options.value('a'))
        .try_for_each(|name| runner.check_target(call, name))?;
    let most = count(runner, call, options.value('N').or(options.value('n')))?;
    let (delimiter, is_raw) = ((!options.has('N')).then(|| delimiter(&options)), options.has('r'));
    let timeout = options.value('t').map(|text| {
        parse_duration(text)
            .ok_or_else(|| runner.refuse(call, 1, &format!("{text}: invalid timeout specification")))
    });
    let timeout = timeout.transpose()?;
    let read = match runner.read(fd, &|bytes| line_length(bytes, delimiter, most, is_raw)) {
        Err(Stop::Blocked) if timeout.is_some_and(|millis| runner.has_waited(millis)) => {
            return Ok(Next::Status(TIMED_OUT));
        }
        read => read?,
    };
    let text = read.text();
    runner.spend((text.len() / 16) as u32)?;
    let line =
        unescaped(delimiter.and_then(|end| text.strip_suffix(char::from(end))).unwrap_or(&text), is_raw);
    let separators = if options.has('N') { String::new() } else { runner.separators() };
    if let Some(array) = options.value('a') {
        runner.assign_list(array, split_for_read(&line, &separators, usize::MAX))?;
    } else if names.is_empty() {
        runner.assign("REPLY", &line.iter().map(|(character, _)| character).collect::<String>())?;
    } else {
        let fields = split_for_read(&line, &separators, names.len());
        for (index, name) in names.iter().enumerate() {
            runner.assign(name, fields.get(index).map_or("", String::as_str))?;
        }
    }
    verdict(!read.hit_end)
}

/// The bytes up to and with the delimiter, or of the first `most` characters.
fn line_length(bytes: &[u8], delimiter: Option<u8>, most: Option<usize>, is_raw: bool) -> Option<usize> {
    let (mut characters, mut is_escaped) = (0, false);
    for (at, &byte) in bytes.iter().enumerate() {
        let starts_character = byte & 0xc0 != 0x80;
        if starts_character && Some(characters) == most {
            return Some(at);
        }
        if Some(byte) == delimiter && !is_escaped {
            return Some(at + 1);
        }
        is_escaped = byte == b'\\' && !is_raw && !is_escaped;
        characters += usize::from(starts_character && !is_escaped);
    }
    (Some(characters) == most).then_some(bytes.len())
}

/// Each character, and whether a backslash protected it.
fn unescaped(text: &str, is_raw: bool) -> Vec<(char, bool)> {
    let (mut line, mut characters) = (Vec::new(), text.chars());
    while let Some(character) = characters.next() {
        if character == '\\' && !is_raw {
            line.extend(characters.next().filter(|&next| next != '\n').map(|next| (next, true)));
        } else {
            line.push((character, false));
        }
    }
    line
}

pub fn mapfile(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    let options = runner.options(call, "td:n:s:u:")?;
    let name = options.operands.first().map_or("MAPFILE", String::as_str);
    runner.check_target(call, name)?;
    let (fd, delimiter) = (descriptor(runner, call, &options)?, delimiter(&options));
    let skipped = count(runner, call, options.value('s'))?.unwrap_or(0);
    let last = count(runner, call, options.value('n'))?
        .and_then(|most| most.checked_sub(1))
        .map(|last| last.saturating_add(skipped));
    let end = |bytes: &[u8]| {
        bytes.iter().enumerate().filter(|(_, byte)| **byte == delimiter).nth(last?).map(|(at, _)| at + 1)
    };
    let bytes = runner.read(fd, &end)?.bytes;
    let lines = bytes.split_inclusive(|&byte| byte == delimiter).skip(skipped).map(|line| {
        let trimmed = line.strip_suffix(&[delimiter]).filter(|_| options.has('t') || delimiter == 0);
        String::from_utf8_lossy(trimmed.unwrap_or(line)).into_owned()
    });
    runner.assign_list(name, lines.take(limits::WORDS + 1).collect()).and(SUCCESS)
}

fn delimiter(options: &Options) -> u8 {
    options.value('d').map_or(b'\n', |text| text.bytes().next().unwrap_or(0))
}

fn descriptor(runner: &mut Runner, call: &Invocation, options: &Options) -> Result<u32> {
    let text = options.value('u').unwrap_or("0");
    let fd = text.parse().ok().filter(|&fd| runner.process.stream(fd).is_some());
    fd.ok_or_else(|| runner.refuse(call, 1, &format!("{text}: invalid file descriptor: Bad file descriptor")))
}

fn count(runner: &mut Runner, call: &Invocation, text: Option<&str>) -> Result<Option<usize>> {
    let parsed = text.map(|text| {
        text.parse::<u32>().map_err(|_| runner.refuse(call, 1, &format!("{text}: invalid number")))
    });
    Ok(parsed.transpose()?.map(|count| count as usize))
}
