//! Finding what word processors, Windows and web pages have done to a script.

use super::directives::{Line, lines};
use super::options::Command;
use crate::diagnostic::Edit;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trouble {
    ByteOrderMark,
    Margin,
    WindowsLineEndings,
    MacLineEndings,
    OddSpace,
    Dash,
    CurlyQuote,
}

/// In order, and without overlaps.
pub fn find_troubles(original: &str) -> Vec<(Trouble, Edit)> {
    let edit = |span, text: &str| Edit { span, text: text.to_owned() };
    let mut found = Vec::new();
    let mark = original.len() - original.trim_start_matches('\u{feff}').len();
    found.extend((mark > 0).then(|| (Trouble::ByteOrderMark, edit(0..mark, ""))));
    let mut text = original.to_owned();
    if !original.trim_end().contains('\n') && original.trim_end().contains('\r') && !original.contains("\r\n")
    {
        found.extend(
            original.match_indices('\r').map(|(at, _)| (Trouble::MacLineEndings, edit(at..at + 1, "\n"))),
        );
        text = original.replace('\r', "\n");
    }
    let mut bodies = Vec::new();
    for line in lines(&text) {
        let start = line.start.max(mark);
        let body = Line { start, text: text[start..line.end()].trim_end_matches('\r'), ..line };
        found.extend(
            (body.end() < line.end())
                .then(|| (Trouble::WindowsLineEndings, edit(body.end()..line.end(), ""))),
        );
        bodies.push(body);
    }
    let margins = margins(&bodies);
    let (mut quote, is_ascii) = (None, original.is_ascii());
    for (line, margin) in bodies.into_iter().zip(margins) {
        found.extend((margin > 0).then(|| (Trouble::Margin, edit(line.start..line.start + margin, ""))));
        let rest = Line { start: line.start + margin, text: &line.text[margin..], ..line };
        if !is_ascii {
            found.extend(look_alikes(rest, &mut quote));
        }
    }
    found.sort_by_key(|(_, edit)| edit.span.start);
    found
}

/// How many bytes to drop from each line. The `#!` line shows what the margin looks like.
fn margins(lines: &[Line]) -> Vec<usize> {
    let first = lines.iter().find(|line| !line.text.trim().is_empty());
    let margin = first.and_then(|line| line.text.split_once("#!")).map_or("", |(margin, _)| margin);
    let after_number = |text: &str| {
        let number = text.trim_start();
        let rest = number.trim_start_matches(|c: char| c.is_ascii_digit());
        (rest.len() < number.len()).then(|| text.len() - rest.len())
    };
    let separator = &margin[after_number(margin).unwrap_or(0)..];
    let is_margin =
        !margin.is_empty() && separator.chars().all(|c| c.is_whitespace() || ".:|)$>%│".contains(c));
    let width = |line: &Line| {
        let number = if separator.len() < margin.len() { after_number(line.text)? } else { 0 };
        let rest = &line.text[number..];
        let shared =
            rest.chars().zip(separator.chars()).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8());
        Some(number + shared.sum::<usize>())
    };
    // One indented `#!` line is a slip of its own, and no margin.
    let is_shared = lines.iter().filter(|line| width(line) >= Some(separator.len().max(1))).count() > 1;
    lines.iter().map(|line| width(line).filter(|_| is_margin && is_shared).unwrap_or(0)).collect()
}

/// Characters that stand where an ASCII one was meant. Comments and quoted text may hold anything.
/// `quote` is the straight quote that is open, which in a command may run over lines.
fn look_alikes(line: Line, quote: &mut Option<char>) -> Vec<(Trouble, Edit)> {
    let is_directive =
        ["#SBATCH", "#SIM", "#!"].iter().any(|marker| line.text.starts_with(marker)) && quote.is_none();
    let mut found = Vec::new();
    let (mut previous, mut curly) = (' ', None);
    for (index, character) in line.text.char_indices().skip(is_directive.into()) {
        let after = &line.text[index + character.len_utf8()..];
        let starts_word = previous.is_whitespace();
        let trouble = Trouble::of_character(character).filter(|_| quote.is_none());
        let text = match (trouble, character) {
            _ if previous == '\\' => None,
            (None, '#') if quote.is_none() && curly.is_none() && (starts_word || is_directive) => break,
            (None, '"' | '\'') if curly.is_none() && quote.is_none_or(|open| open == character) => {
                *quote = quote.xor(Some(character));
                None
            }
            (Some(Trouble::CurlyQuote), _) => {
                straight_quote(character, after, starts_word || previous == '=', &mut curly)
            }
            (Some(Trouble::OddSpace), '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}') => Some(""),
            (Some(Trouble::OddSpace), _) => Some(" "),
            (Some(Trouble::Dash), _) if curly.is_none() => hyphens(previous, after, is_directive),
            _ => None,
        };
        let span = line.start + index..line.start + index + character.len_utf8();
        found
            .extend(trouble.zip(text).map(|(trouble, text)| (trouble, Edit { span, text: text.to_owned() })));
        previous = if trouble == Some(Trouble::Dash) && text.is_some() { '-' } else { character };
    }
    // An apostrophe in a here-document opens nothing; only double quotes are followed over lines.
    *quote = quote.filter(|&open| open == '"' && !is_directive);
    found
}

/// Only a pair counts, opened at the start of a word or value: a lone one is an apostrophe.
fn straight_quote(
    character: char,
    after: &str,
    may_open: bool,
    open: &mut Option<&'static str>,
) -> Option<&'static str> {
    let (straight, family) =
        if matches!(character, '‘' | '’') { ("'", "‘’") } else { ("\"", "“”„") };
    match *open {
        Some(kind) if kind == straight => open.take(),
        None if may_open && after.contains(|c| family.contains(c)) => Some(*open.insert(straight)),
        _ => None,
    }
}

/// Word processors turn both `-` and `--` into one dash, so the word after it tells which it was.
fn hyphens(previous: char, after: &str, is_directive: bool) -> Option<&'static str> {
    const LONGEST_NAME: usize = 32;
    let name: String =
        after.chars().take(LONGEST_NAME).take_while(|&c| c != '=' && !c.is_whitespace()).collect();
    let is_doubled = name.starts_with(|c| c == '-' || Trouble::of_character(c) == Some(Trouble::Dash));
    let is_known = || {
        let name = name.replace(|c: char| !c.is_ascii(), "-");
        Command::Sbatch.options().any(|option| option.name.starts_with(&name))
    };
    match previous {
        _ if !previous.is_whitespace() => (is_directive || previous == '-').then_some("-"),
        _ if is_doubled => Some("-"),
        _ if !name.starts_with(|c: char| c.is_ascii_alphabetic()) => None,
        _ => Some(if name.len() > 1 && (!is_directive || is_known()) { "--" } else { "-" }),
    }
}

impl Trouble {
    pub fn of_character(character: char) -> Option<Self> {
        match character {
            '\u{a0}'
            | '\u{ad}'
            | '\u{2000}'..='\u{200b}'
            | '\u{202f}'
            | '\u{2060}'
            | '\u{3000}'
            | '\u{feff}' => Some(Self::OddSpace),
            '\u{2010}'..='\u{2015}' | '\u{2212}' => Some(Self::Dash),
            '‘' | '’' | '“' | '”' | '„' => Some(Self::CurlyQuote),
            _ => None,
        }
    }
}
