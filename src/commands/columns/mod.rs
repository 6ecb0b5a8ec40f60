//! The two ways in which Slurm's commands set out columns.
//!
//! `squeue`, `sinfo` and `sprio` take a [`Layout`]: `%.10i` or `JobID:.10`, cut off in silence.
//! The accounting commands print a [`Table`]: underlined headings, `Name%20`, and `+` where a value is cut.
//! A command lists its fields in a constant, where `V` is whatever it needs to find a value, such as
//! `fn(&Row) -> String`.

mod layout;
mod table;

use std::cmp::Ordering;

pub use layout::{Field, Layout};
pub use table::{Separators, Table, TableField, TableStyle};

use crate::units::WIDEST_COLUMN;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Left,
    Right,
}

/// A longer line is a slip, and would only use up memory. The columns past it are left out.
const MAX_LINE_BYTES: usize = 16 << 10;

/// Sorts as `--sort` says: by letters with commas between, each reversed by a minus before it.
pub fn sort_by_letters<T>(rows: &mut [T], order: &str, compare: &dyn Fn(&T, &T, char) -> Ordering) {
    let keys = order
        .split(',')
        .filter_map(|key| Some((key.trim_start_matches(['+', '-']).chars().next()?, key.starts_with('-'))));
    let keys: Vec<(char, bool)> = keys.collect();
    rows.sort_by(|left, right| {
        let by_key = |&(letter, is_reversed)| {
            if is_reversed { compare(right, left, letter) } else { compare(left, right, letter) }
        };
        keys.iter().map(by_key).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    });
}

/// Adds `text` to `line`, padded or cut to `width`.
fn push_fitted(line: &mut String, text: &str, width: usize, align: Align) {
    line.push_str(&match align {
        Align::Left => format!("{text:<width$.width$}"),
        Align::Right => format!("{text:>width$.width$}"),
    });
}

/// The width that `text` starts with, if any, and the rest.
fn split_width(text: &str) -> (Option<usize>, &str) {
    let rest = text.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let digits = &text[..text.len() - rest.len()];
    let width = (!digits.is_empty()).then(|| digits.parse().unwrap_or(WIDEST_COLUMN).min(WIDEST_COLUMN));
    (width, rest)
}
