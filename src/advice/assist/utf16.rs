//! JavaScript counts text in UTF-16 code units, and Rust in bytes.

use serde::Serialize;

use crate::diagnostic::Span;

/// Converts positions in one text. One that is inside a character, or past the end, moves back.
pub struct Utf16 {
    /// Where each character starts, and where the text ends.
    boundaries: Vec<Boundary>,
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
        let mut at = Boundary { byte: 0, unit: 0 };
        let mut boundaries = vec![at];
        for character in text.chars() {
            at = Boundary { byte: at.byte + character.len_utf8(), unit: at.unit + character.len_utf16() };
            boundaries.push(at);
        }
        Self { boundaries }
    }

    pub fn range(&self, span: &Span) -> Range {
        let unit = |byte| self.last(|boundary| boundary.byte <= byte).unit;
        Range { from: unit(span.start), to: unit(span.end) }
    }

    pub fn byte_offset(&self, unit: usize) -> usize {
        self.last(|boundary| boundary.unit <= unit).byte
    }

    fn last(&self, is_reached: impl FnMut(&Boundary) -> bool) -> Boundary {
        self.boundaries[self.boundaries.partition_point(is_reached) - 1]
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
