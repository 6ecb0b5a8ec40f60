//! Numbers as people read them, and lists of words.

use std::fmt::Display;

/// To two decimal places, with commas between thousands: `12,337.20`.
pub fn format_cost(cost: f64) -> String {
    let plain = format!("{cost:.2}");
    let (whole, fraction) = plain.split_at(plain.find('.').unwrap_or(plain.len()));
    with_commas(whole) + fraction
}

/// A column that is fitted to its texts is no wider. Rust's formatting panics at a width past 65,535.
pub const WIDEST_COLUMN: usize = 1000;

/// `1,340`.
pub fn format_number(number: u64) -> String {
    with_commas(&number.to_string())
}

/// `1 GPU`, `1,340 nodes`.
pub fn count_of(count: impl Display, noun: &str) -> String {
    let count = with_commas(&count.to_string());
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// Whether `word` is in a list that is separated by spaces.
pub fn is_among(word: &str, list: &str) -> bool {
    // By bytes, since the checks ask this thousands of times at each key.
    let (word, list, mut start) = (word.as_bytes(), list.as_bytes(), 0);
    for end in 0..=list.len() {
        if end == list.len() || list[end] <= b' ' {
            if end > start && list[start..end] == *word {
                return true;
            }
            start = end + 1;
        }
    }
    false
}

/// `1st`, `12th`, `23rd`.
pub fn ordinal(number: usize) -> String {
    let suffix = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    with_commas(&number.to_string()) + suffix
}

fn with_commas(digits: &str) -> String {
    let mut grouped = String::new();
    for (index, digit) in digits.char_indices() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::units::{HOUR, MINUTE, format_wait};

    #[test]
    fn costs_have_two_places_and_commas() {
        let printed = [0.0, 411.24, 999.999, 1_234_567.8].map(format_cost);
        assert_eq!(printed, ["0.00", "411.24", "1,000.00", "1,234,567.80"]);
    }

    #[test]
    fn longer_waits_are_rounded_more() {
        let printed = [5, 425, 2 * HOUR + 7 * MINUTE, 13 * HOUR + 40 * MINUTE].map(format_wait);
        assert_eq!(printed, ["1 min", "7 min", "2 h 10 min", "14 h"]);
    }

    #[test]
    fn counts_and_places_read_as_english() {
        assert_eq!([0, 1, 1340].map(|count| count_of(count, "node")), ["0 nodes", "1 node", "1,340 nodes"]);
        assert_eq!([1, 2, 4, 11, 23, 112].map(ordinal), ["1st", "2nd", "4th", "11th", "23rd", "112th"]);
    }
}
