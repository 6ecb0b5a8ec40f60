//! Text to syntax tree, a command at a time.
//!
//! brush-parser does the parsing. It backtracks exponentially on nested input, so a linear scan runs first: it
//! finds where the command ends, refuses deep nesting, and masks each expansion and here-document with one
//! character. Each level of nesting is then parsed on its own.

mod braces;
mod commands;
mod masks;
mod scan_commands;
mod scan_words;
mod tree;
mod words;

pub use tree::*;

use commands::Lowering;
use masks::Scanner;

/// The first complete command of a text, which is what bash reads before it runs anything.
#[derive(Debug)]
pub struct Parsed {
    /// `None` for a blank line or a comment.
    pub command: Option<Command>,
    /// The bytes read.
    pub length: usize,
    pub next_line: u32,
    /// The delimiter of a here-document that the end of the text cut short.
    pub open_document: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub line: u32,
    pub problem: Problem,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Problem {
    /// More text could finish the command. It holds the quote or bracket left open, if that is the cause.
    Unfinished(Option<char>),
    UnexpectedToken(String),
    Unsupported(&'static str),
    /// Too deep or too long to parse safely.
    TooBig(&'static str),
}

type Result<T> = std::result::Result<T, SyntaxError>;

/// Parses the command at the start of `text`, which begins on line `line`. When `more_may_follow`, a
/// here-document without its delimiter is unfinished.
pub fn parse_command(text: &str, line: u32, more_may_follow: bool) -> Result<Parsed> {
    let mut masks = Vec::new();
    let mut scanner = Scanner::new(text, line, &mut masks);
    let code = scanner.first_command()?;
    let (length, next_line) = (scanner.at, scanner.line);
    let open_document = scanner.open_document.take();
    if more_may_follow && (open_document.is_some() || scanner.ends_in_continuation) {
        return Err(SyntaxError { line: next_line, problem: Problem::Unfinished(None) });
    }
    let command = if code.text.trim_matches([' ', '\n']).is_empty() {
        None
    } else {
        Some(Lowering { masks: &masks, code: &code }.program()?)
    };
    Ok(Parsed { command, length, next_line, open_document })
}

/// Parses text as the inside of a here-document: expansions, but no quotes. `PS4` and subscripts are read so.
pub fn parse_template(text: &str) -> Result<Vec<Part>> {
    let mut masks = Vec::new();
    let code = Scanner::new(text, 1, &mut masks).document()?;
    Lowering { masks: &masks, code: &code }.template(&code.text)
}

pub fn is_name(text: &str) -> bool {
    !text.is_empty()
        && !text.starts_with(|first: char| first.is_ascii_digit())
        && text.chars().all(is_name_character)
}

pub fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

pub const KEYWORDS: [&str; 22] = [
    "!", "[[", "]]", "case", "coproc", "do", "done", "elif", "else", "esac", "fi", "for", "function", "if",
    "in", "select", "then", "time", "until", "while", "{", "}",
];
