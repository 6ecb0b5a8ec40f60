//! JavaScript counts text in UTF-16 code units, and Rust in bytes.

use serde::Serialize;

use crate::diagnostic::Span;

/// Converts positions in one text. One that is inside a character, or past the end, moves back.
pub struct Utf16 {
    /// Where each run of ASCII starts and ends. One other character lies between two runs.
    runs: Vec<[Boundary; 2]>,
}

/// In UTF-16 code units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Range {
    pub from: usize,
    pub to: usize,
}

#[derive(Clone, Copy)]
struct Boundary {
    byte: usize,
    unit: usize,
}

impl Utf16 {
    pub fn new(text: &str) -> Self {
        let (mut runs, mut start) = (Vec::new(), Boundary { byte: 0, unit: 0 });
        loop {
            let rest = &text[start.byte..];
            let length = rest.bytes().position(|byte| !byte.is_ascii()).unwrap_or(rest.len());
            let end = Boundary { byte: start.byte + length, unit: start.unit + length };
            runs.push([start, end]);
            let Some(other) = rest[length..].chars().next() else { return Self { runs } };
            start = Boundary { byte: end.byte + other.len_utf8(), unit: end.unit + other.len_utf16() };
        }
    }

    pub fn range(&self, span: &Span) -> Range {
        let unit = |byte| self.boundary(byte, |boundary| boundary.byte).unit;
        Range { from: unit(span.start), to: unit(span.end) }
    }

    pub fn byte_offset(&self, unit: usize) -> usize {
        self.boundary(unit, |boundary| boundary.unit).byte
    }

    /// The last that is not past `position`, when they are measured by `measure`.
    fn boundary(&self, position: usize, measure: fn(Boundary) -> usize) -> Boundary {
        let [start, end] = self.runs[self.runs.partition_point(|run| measure(run[0]) <= position) - 1];
        let length = position.min(measure(end)) - measure(start);
        Boundary { byte: start.byte + length, unit: start.unit + length }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_convert_both_ways_and_never_split_a_character() {
        let text = Utf16::new("aé😀b");
        assert_eq!([0, 1, 2, 3, 4, 5, 99].map(|unit| text.byte_offset(unit)), [0, 1, 3, 3, 7, 8, 8]);
        assert_eq!(text.range(&(3..7)), Range { from: 2, to: 4 });
        assert_eq!(text.range(&(2..99)), Range { from: 1, to: 5 });
        assert_eq!(Utf16::new("").range(&(0..1)), Range { from: 0, to: 0 });
    }
}
