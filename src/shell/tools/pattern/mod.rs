//! Shell patterns and POSIX regular expressions, for the tools and the evaluator alike.

mod glob;
mod regex;

pub use glob::{glob_matches, glob_matches_within};
pub use regex::{Dialect, Regex};
pub(super) use regex::{compile, translate};

/// Whether a character is in a class such as `alpha`; `None` when there is no such class.
pub(super) fn in_class(class: &str, character: char) -> Option<bool> {
    Some(match class {
        "alnum" => character.is_ascii_alphanumeric(),
        "alpha" => character.is_ascii_alphabetic(),
        "blank" => matches!(character, ' ' | '\t'),
        "cntrl" => character.is_ascii_control(),
        "digit" => character.is_ascii_digit(),
        "graph" => character.is_ascii_graphic(),
        "lower" => character.is_ascii_lowercase(),
        "print" => character.is_ascii_graphic() || character == ' ',
        "punct" => character.is_ascii_punctuation(),
        "space" => character.is_ascii_whitespace() || character == '\x0b',
        "upper" => character.is_ascii_uppercase(),
        "xdigit" => character.is_ascii_hexdigit(),
        _ => return None,
    })
}

/// Splits the text after the `[` of `[:name:]` into the name and what follows.
pub(super) fn class_name(text: &str) -> Option<(&str, &str)> {
    let mut rest = text.strip_prefix(':')?;
    let name = take_while(&mut rest, char::is_alphanumeric);
    Some((name, rest.strip_prefix(":]")?))
}

/// Takes the first character off `text`.
pub(super) fn take_char(text: &mut &str) -> Option<char> {
    let character = text.chars().next()?;
    *text = &text[character.len_utf8()..];
    Some(character)
}

/// Takes `prefix` off `text` if it is there.
pub(super) fn take(text: &mut &str, prefix: &str) -> bool {
    text.strip_prefix(prefix).map(|rest| *text = rest).is_some()
}

/// Takes off `text` the characters at its start that pass a test.
pub(super) fn take_while<'a>(text: &mut &'a str, test: fn(char) -> bool) -> &'a str {
    let (taken, rest) = text.split_at(text.find(|character| !test(character)).unwrap_or(text.len()));
    *text = rest;
    taken
}

/// Takes a whole number off `text`. One too large becomes a billion.
pub(super) fn take_number(text: &mut &str) -> Option<usize> {
    const LARGEST: usize = 1 << 30;
    let digits = take_while(text, |character| character.is_ascii_digit());
    (!digits.is_empty()).then(|| digits.parse().unwrap_or(LARGEST).min(LARGEST))
}
