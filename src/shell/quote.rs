//! Quoting text so that bash reads it back, and reading backslash escapes.

use std::fmt::Write;

pub fn single_quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// As `set -x` and `set` show a word: quoted only if need be.
pub fn quoted_if_needed(text: &str) -> String {
    if text.contains(|character: char| character.is_control() && !matches!(character, '\n' | '\t')) {
        dollar_quoted(text)
    } else if text.is_empty() || text.starts_with(['~', '#']) || text.contains(is_special) {
        single_quoted(text)
    } else {
        text.to_owned()
    }
}

/// As `${name@Q}` shows a value.
pub fn always_quoted(text: &str) -> String {
    if text.contains(char::is_control) { dollar_quoted(text) } else { single_quoted(text) }
}

/// As `printf %q` shows a word.
pub fn backslash_quoted(text: &str) -> String {
    if text.is_empty() || text.contains(char::is_control) {
        return always_quoted(text);
    }
    let prefix = if text.starts_with(['~', '#']) { "\\" } else { "" };
    prefix.to_owned() + &escaped(text, &|character| is_special(character) || character == ',')
}

/// As `declare -p` shows a value.
pub fn double_quoted(text: &str) -> String {
    if text.contains(char::is_control) {
        return dollar_quoted(text);
    }
    format!("\"{}\"", escaped(text, &|character| "\"\\$`".contains(character)))
}

/// As an error message shows a name, which makes a stray carriage return visible.
pub fn printable(text: &str) -> String {
    if text.contains(char::is_control) { dollar_quoted(text) } else { text.to_owned() }
}

/// Puts a backslash before each character that `is_special`.
pub fn escaped(text: &str, is_special: &dyn Fn(char) -> bool) -> String {
    let mut result = String::with_capacity(text.len());
    for character in text.chars() {
        result.extend(is_special(character).then_some('\\'));
        result.push(character);
    }
    result
}

fn is_special(character: char) -> bool {
    " \t\n'\"\\|&;()<>!{}*[]?^$`".contains(character)
}

/// Each escape's letter and byte.
const NAMED: [(u8, u8); 10] = [
    (b'a', 7),
    (b'b', 8),
    (b'E', 27),
    (b'e', 27),
    (b'f', 12),
    (b'n', b'\n'),
    (b'r', b'\r'),
    (b't', b'\t'),
    (b'v', 11),
    (b'\\', b'\\'),
];

fn dollar_quoted(text: &str) -> String {
    let mut result = String::from("$'");
    for character in text.chars() {
        match NAMED.iter().find(|&&(_, byte)| char::from(byte) == character) {
            Some(&(letter, _)) => result.extend(['\\', letter.into()]),
            None if character == '\'' => result.push_str(r"\'"),
            None if character.is_ascii_control() => drop(write!(result, "\\{:03o}", u32::from(character))),
            None => result.push(character),
        }
    }
    result + "'"
}

/// The dialects of backslash escapes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Escapes {
    /// `$'...'` and printf's format: `\101`, and quotes may be escaped.
    Format,
    /// `echo -e`: `\0101`, and `\c` stops the output.
    Echo,
    /// printf's `%b`: as `echo -e`, and `\101` too.
    Argument,
}

pub struct Unescaped {
    pub bytes: Vec<u8>,
    /// Whether `\c` cut the text short.
    pub stopped: bool,
}

pub fn unescape(text: &str, dialect: Escapes) -> Unescaped {
    let (mut bytes, mut rest) = (Vec::new(), text.as_bytes());
    loop {
        rest = match rest {
            [] => return Unescaped { bytes, stopped: false },
            [b'\\', b'c', ..] if dialect != Escapes::Format => return Unescaped { bytes, stopped: true },
            [b'\\', escape @ ..] => read_escape(escape, dialect, &mut bytes),
            [byte, after @ ..] => {
                bytes.push(*byte);
                after
            }
        };
    }
}

/// Reads what follows a backslash, and returns the text after it.
pub fn read_escape<'a>(escape: &'a [u8], dialect: Escapes, bytes: &mut Vec<u8>) -> &'a [u8] {
    let (value, rest) = match escape {
        [b'0', digits @ ..] if dialect != Escapes::Format => number(digits, 8, 3),
        [b'0'..=b'7', ..] if dialect != Escapes::Echo => number(escape, 8, 3),
        [b'x', first, ..] if first.is_ascii_hexdigit() => number(&escape[1..], 16, 2),
        [letter @ (b'u' | b'U'), first, ..] if first.is_ascii_hexdigit() => {
            let (code, rest) = number(&escape[1..], 16, if *letter == b'u' { 4 } else { 8 });
            bytes.extend(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER).to_string().bytes());
            return rest;
        }
        [quote @ (b'\'' | b'"' | b'?'), rest @ ..] if dialect == Escapes::Format => (u32::from(*quote), rest),
        _ => match NAMED.iter().find(|(letter, _)| escape.first() == Some(letter)) {
            Some(&(_, byte)) => (byte.into(), &escape[1..]),
            None => (b'\\'.into(), escape),
        },
    };
    bytes.push(value as u8);
    rest
}

fn number(text: &[u8], radix: u32, max_digits: usize) -> (u32, &[u8]) {
    let digits = text.iter().take(max_digits).map_while(|&byte| char::from(byte).to_digit(radix));
    let (value, count) = digits.fold((0, 0), |(value, count), digit| (value * radix + digit, count + 1));
    (value, &text[count..])
}
