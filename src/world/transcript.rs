//! What a terminal has shown.

use std::collections::VecDeque;
use std::rc::Rc;

use crate::units::count_of;

/// The oldest entries go when there are more bytes or entries than this.
const MAX_BYTES: usize = 256 << 10;
const MAX_ENTRIES: usize = 2000;

/// Of one piece of output. It leaves room for what is typed next, which would otherwise push it all out.
const MAX_OUTPUT_BYTES: usize = MAX_BYTES / 4 * 3;

const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Transcript {
    entries: Rc<VecDeque<Rc<TranscriptEntry>>>,
    /// How many have been dropped from the front.
    dropped: u64,
    bytes: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TranscriptEntry {
    /// A line that was typed, or that a button stands for, without its newline.
    Typed { prompt: String, line: String },
    /// What programs wrote. It need not be whole lines.
    Output(String),
}

impl Transcript {
    /// Oldest first, each with a number that it keeps.
    pub fn entries(&self) -> impl DoubleEndedIterator<Item = (u64, &TranscriptEntry)> {
        self.entries.iter().enumerate().map(|(index, entry)| (self.dropped + index as u64, &**entry))
    }

    /// The number that the next entry will have.
    pub fn next_number(&self) -> u64 {
        self.entries().next_back().map_or(0, |(number, _)| number + 1)
    }

    /// Those with this number or a later one.
    pub fn entries_from(&self, first: u64) -> impl Iterator<Item = (u64, &TranscriptEntry)> {
        self.entries().skip(first.saturating_sub(self.dropped) as usize)
    }

    /// All of it, as it looks.
    #[cfg(test)]
    pub fn text(&self) -> String {
        let shown = |(_, entry): (u64, &TranscriptEntry)| match entry {
            TranscriptEntry::Typed { prompt, line } => format!("{prompt}{line}\n"),
            TranscriptEntry::Output(text) => text.clone(),
        };
        self.entries().map(shown).collect()
    }

    pub(super) fn add_typed(&mut self, prompt: &str, line: &str) {
        self.add(TranscriptEntry::Typed { prompt: prompt.to_owned(), line: line.to_owned() });
    }

    pub(super) fn add_output(&mut self, mut text: &str) {
        if let Some((_, after)) = text.rsplit_once(CLEAR_SCREEN) {
            *self = Self { dropped: self.dropped + self.entries.len() as u64, ..Self::default() };
            text = after;
        }
        if !text.is_empty() {
            self.add(TranscriptEntry::Output(shortened(text)));
        }
    }

    fn add(&mut self, entry: TranscriptEntry) {
        let entries = Rc::make_mut(&mut self.entries);
        self.bytes += entry.bytes();
        entries.push_back(Rc::new(entry));
        while entries.len() > MAX_ENTRIES || self.bytes > MAX_BYTES && entries.len() > 1 {
            self.bytes -= entries.pop_front().map_or(0, |oldest| oldest.bytes());
            self.dropped += 1;
        }
    }
}

impl TranscriptEntry {
    fn bytes(&self) -> usize {
        match self {
            Self::Typed { prompt, line } => prompt.len() + line.len(),
            Self::Output(text) => text.len(),
        }
    }
}

/// Too long an output loses its middle, so that a table keeps its heading and a log its end.
fn shortened(text: &str) -> String {
    if text.len() <= MAX_OUTPUT_BYTES {
        return text.to_owned();
    }
    let head = &text[..text.floor_char_boundary(MAX_OUTPUT_BYTES - 2048)];
    let tail = &text[text.ceil_char_boundary(text.len() - 1024)..];
    let head = head.rsplit_once('\n').map_or(head, |(lines, _)| lines);
    let tail = tail.split_once('\n').map_or(tail, |(_, lines)| lines);
    let middle = text[head.len()..text.len() - tail.len()].trim_matches('\n');
    let left_out = count_of(middle.lines().count(), "line");
    format!(
        "{head}\n[The terminal has no room for {left_out} here. Use head, tail or grep, or write to a file.]\n{tail}"
    )
}

/// Output as a screen without colours shows it: escape sequences are dropped, and a carriage return
/// starts its line again.
pub fn as_shown(output: &str) -> String {
    let (mut shown, mut letters) = (String::new(), output.chars().peekable());
    while let Some(letter) = letters.next() {
        match letter {
            '\x1b' if letters.next_if_eq(&'[').is_some() => _ = letters.find(|end| ('@'..='~').contains(end)),
            '\r' if letters.peek().is_some_and(|next| !matches!(next, '\n' | '\r')) => {
                shown.truncate(shown.rfind('\n').map_or(0, |end| end + 1));
            }
            _ if letter.is_control() && !matches!(letter, '\n' | '\t') => {}
            _ => shown.push(letter),
        }
    }
    shown
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_huge_output_keeps_its_ends_and_says_what_it_lost() {
        let mut transcript = super::Transcript::default();
        transcript.add_output(&(0..200_000).map(|number| format!("{number:07}\n")).collect::<String>());
        transcript.add_typed("$ ", "true");
        let text = transcript.text();
        assert!(text.starts_with("0000000\n") && text.ends_with("0199999\n$ true\n"));
        assert!(text.contains("0024319\n[The terminal has no room for 175,553 lines here."));
        assert_eq!(text.lines().count() - 2, 200_000 - 175_553);
    }

    #[test]
    fn colours_are_dropped_and_a_progress_bar_is_overwritten() {
        assert_eq!(super::as_shown("\x1b[1;31mred\x1b[0m\r\n 10%\r100%\r"), "red\n100%");
    }
}
