//! Finding `{a,b}` and `{1..9}` in a masked word. brush-parser's reader loses zero padding and is exponential.

use super::commands::Lowering;
use super::words::Quoting;
use super::{Part, Problem, Range, Result};

const MAX_NESTING: usize = 12;
const MAX_MARKS: usize = 4096;

impl Lowering<'_> {
    pub fn braces(self, text: &str, depth: usize) -> Result<Vec<Part>> {
        let marks = if text.contains('{') { unquoted_marks(text) } else { Vec::new() };
        if depth > MAX_NESTING || marks.len() > MAX_MARKS {
            return Err(self.error(Problem::TooBig("a word has too many braces")));
        }
        let (mut parts, mut copied) = (Vec::new(), 0);
        for (index, &(start, mark)) in marks.iter().enumerate() {
            if mark != b'{' || start < copied {
                continue;
            }
            let Some(bounds) = item_bounds(&marks[index..]) else { continue };
            let end = bounds[bounds.len() - 1];
            let part = if bounds.len() > 2 {
                let items = bounds.windows(2).map(|pair| self.braces(&text[pair[0] + 1..pair[1]], depth + 1));
                Part::Alternatives(items.collect::<Result<_>>()?)
            } else if let Some(range) = range(&text[start + 1..end]) {
                Part::Range(range)
            } else {
                continue;
            };
            parts.extend(self.parts(&text[copied..start], Quoting::None)?);
            parts.push(part);
            copied = end + 1;
        }
        parts.extend(self.parts(&text[copied..], Quoting::None)?);
        Ok(parts)
    }
}

/// The offset of each brace and comma outside quotes.
fn unquoted_marks(text: &str) -> Vec<(usize, u8)> {
    let (mut marks, mut quote) = (Vec::new(), None);
    let mut bytes = text.bytes().enumerate();
    while let Some((offset, byte)) = bytes.next() {
        match (quote, byte) {
            (None | Some(b'"'), b'\\') => drop(bytes.next()),
            (None, b'"' | b'\'') => quote = Some(byte),
            (None, b'{' | b',' | b'}') => marks.push((offset, byte)),
            _ if quote == Some(byte) => quote = None,
            _ => {}
        }
    }
    marks
}

/// The offsets of the opening brace, its own commas and its closing brace.
fn item_bounds(marks: &[(usize, u8)]) -> Option<Vec<usize>> {
    let (mut bounds, mut depth) = (Vec::new(), 0);
    for &(offset, mark) in marks {
        depth += usize::from(mark == b'{');
        if depth == 1 {
            bounds.push(offset);
        }
        depth -= usize::from(mark == b'}');
        if depth == 0 {
            return Some(bounds);
        }
    }
    None
}

fn range(text: &str) -> Option<Range> {
    let mut fields = text.splitn(3, "..");
    let ends = [fields.next()?, fields.next()?];
    let step = fields.next().map_or(Some(1), |step| step.parse::<i64>().ok())?.unsigned_abs().max(1);
    if let [&[first], &[last]] = ends.map(str::as_bytes)
        && first.is_ascii_alphabetic()
        && last.is_ascii_alphabetic()
    {
        return Some(Range { first: first.into(), last: last.into(), step, width: 0, letters: true });
    }
    let is_padded =
        ends.iter().map(|end| end.trim_start_matches('-')).any(|end| end.len() > 1 && end.starts_with('0'));
    let width = if is_padded { ends[0].len().max(ends[1].len()).min(64) } else { 0 };
    Some(Range { first: ends[0].parse().ok()?, last: ends[1].parse().ok()?, step, width, letters: false })
}
