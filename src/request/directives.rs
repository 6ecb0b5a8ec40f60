//! Finding a script's directive lines and splitting them into words, as sbatch does.

use super::getopt::Word;
use crate::diagnostic::Span;

/// One line of text, without its line break.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Counted from 1.
    pub number: usize,
    pub start: usize,
    pub text: &'a str,
}

/// A directive line, split into words as far as sbatch gets.
#[derive(Clone, Debug)]
pub struct Directive<'a> {
    pub line: Line<'a>,
    /// Such as `#SBATCH`.
    pub marker: &'static str,
    pub words: Vec<Word>,
    /// What stopped the splitting before the line's end or its comment.
    pub stop: Option<Stop>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    /// In the last word, which runs to the end of the line.
    UnmatchedQuote(char),
    /// The offset of a colon that begins a word.
    Colon(usize),
    /// `""`. sbatch drops it and the rest of the line.
    EmptyWord(Span),
    /// `hetjob` or `packjob`: the next component of a heterogeneous job.
    NextComponent(Span),
}

pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut next = 0;
    text.split_inclusive('\n').zip(1..).map(move |(line, number)| {
        let start = next;
        next += line.len();
        Line { number, start, text: line.strip_suffix('\n').unwrap_or(line) }
    })
}

/// The line that holds `offset`, which may be the end of the text.
pub fn line_at(text: &str, offset: usize) -> Line<'_> {
    let mut last = Line { number: 1, start: 0, text: "" };
    for line in lines(text) {
        if offset <= line.end() {
            return line;
        }
        last = Line { number: line.number + 1, start: text.len(), text: "" };
    }
    last
}

/// Where the line that holds `offset` ends, before its line break.
pub fn end_of_line(text: &str, offset: usize) -> usize {
    text[offset..].find('\n').map_or(text.len(), |length| offset + length)
}

/// The lines before the first command: sbatch reads `#SBATCH` only there.
pub fn header(script: &str) -> impl Iterator<Item = Line<'_>> {
    lines(script).take_while(|line| !line.is_command())
}

/// The `#SBATCH` lines that sbatch reads, and the old `#SLURM`.
pub fn slurm_directives(script: &str) -> Vec<Directive<'_>> {
    let read = |line| Directive::read(line, "#SBATCH").or_else(|| Directive::read(line, "#SLURM"));
    header(script).filter_map(read).collect()
}

/// `#PBS` or `#BSUB` lines, which sbatch also finds among the first 100 commands.
pub fn foreign_directives<'a>(script: &'a str, marker: &'static str) -> Vec<Directive<'a>> {
    let mut commands = 0;
    let searched = lines(script).take_while(|line| {
        commands += usize::from(line.is_command());
        commands <= 100
    });
    searched.filter_map(|line| Directive::read(line, marker)).collect()
}

impl Line<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn span(&self) -> Span {
        self.start..self.end()
    }

    /// Neither blank nor a comment.
    pub fn is_command(&self) -> bool {
        self.text.trim_start_matches(is_space).chars().next().is_some_and(|first| first != '#')
    }
}

impl<'a> Directive<'a> {
    pub fn read(line: Line<'a>, marker: &'static str) -> Option<Self> {
        let mut rest = line.text.strip_prefix(marker)?;
        let mut words = Vec::new();
        let stop = loop {
            rest = rest.trim_start_matches(is_space);
            let start = line.end() - rest.len();
            match rest.chars().next() {
                None | Some('#') => break None,
                Some(':') => break Some(Stop::Colon(start)),
                Some(_) => {}
            }
            let (word, open_quote) = read_word(rest, start);
            if let Some(quote) = open_quote {
                words.push(word);
                break Some(Stop::UnmatchedQuote(quote));
            }
            if word.text.is_empty() {
                break Some(Stop::EmptyWord(word.span));
            }
            if ["hetjob", "packjob"].iter().any(|separator| word.text.eq_ignore_ascii_case(separator)) {
                break Some(Stop::NextComponent(word.span));
            }
            rest = &rest[word.span.len()..];
            words.push(word);
        };
        Some(Self { line, marker, words, stop })
    }
}

/// White space to the C library, which knows no non-breaking space.
pub fn is_space(character: char) -> bool {
    matches!(character, ' ' | '\t'..='\r')
}

/// Unlike a shell's, a backslash works inside single quotes, and `#` ends a word in its middle.
/// Also gives the quote that was left open, if one was.
fn read_word(text: &str, start: usize) -> (Word, Option<char>) {
    let mut word = Word { text: String::new(), span: start..start + text.len(), literal: 0 };
    let (mut quote, mut escaped) = (None, false);
    for (index, character) in text.char_indices() {
        match character {
            _ if escaped => {
                escaped = false;
                word.text.push(character);
            }
            '\\' => escaped = true,
            _ if quote == Some(character) => quote = None,
            '"' | '\'' if quote.is_none() => quote = Some(character),
            _ if quote.is_none() && (character == '#' || is_space(character)) => {
                word.span.end = start + index;
                break;
            }
            _ => word.text.push(character),
        }
        if word.text.len() == index + character.len_utf8() {
            word.literal = word.text.len();
        }
    }
    (word, quote)
}
