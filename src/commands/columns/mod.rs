//! The two ways in which Slurm's commands set out columns.
//!
//! `squeue`, `sinfo` and `sprio` take a [`Layout`]: `%.10i` or `JobID:.10`, cut off in silence.
//! The accounting commands print a [`Table`]: underlined headings, `Name%20`, and `+` where a value is cut.
//! A command lists its fields in a constant, where `V` is whatever it needs to find a value, such as
//! `fn(&Row) -> String`.

mod layout;
mod table;

pub use layout::{Field, Layout};
pub use table::{Separators, Table, TableField, TableStyle};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Left,
    Right,
}

/// A wider column than this is a slip, and would only use up memory.
const MAX_WIDTH: usize = 1000;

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
    let width = (!digits.is_empty()).then(|| digits.parse().unwrap_or(MAX_WIDTH).min(MAX_WIDTH));
    (width, rest)
}
