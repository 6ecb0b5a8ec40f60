//! Bytes into text, for files saved by any editor, and text without what copying adds to it.

use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf16,
    /// Latin-1, with the punctuation that Windows adds to it. What comes before `from` is UTF-8.
    Windows1252 {
        from: usize,
    },
}

const BYTE_ORDER_MARK: char = '\u{feff}';
/// Windows-1252 from byte 0x80 to 0x9f. The other bytes are their own code points.
const WINDOWS_PUNCTUATION: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";
pub(super) const HARD_SPACES: [char; 3] = ['\u{a0}', '\u{2007}', '\u{202f}'];
/// A byte order mark is within a text when files have been joined.
pub(super) const INVISIBLE: [char; 4] = ['\u{ad}', '\u{200b}', '\u{2060}', BYTE_ORDER_MARK];

/// The text of a file in any encoding. UTF-8 is not copied, and its byte order mark stays in.
pub fn text_of(bytes: Vec<u8>) -> String {
    text_and_encoding(bytes).0
}

pub fn text_and_encoding(bytes: Vec<u8>) -> (String, Encoding) {
    match &bytes[..] {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [1..=0x7f, 0, 1..=0x7f, 0, ..] => utf16(&bytes, u16::from_le_bytes),
        [0, 1..=0x7f, 0, 1..=0x7f, ..] => utf16(&bytes, u16::from_be_bytes),
        _ => match String::from_utf8(bytes) {
            Ok(text) => (text, Encoding::Utf8),
            Err(error) => (
                windows_1252(error.as_bytes()),
                Encoding::Windows1252 { from: error.utf8_error().valid_up_to() },
            ),
        },
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> (String, Encoding) {
    let (pairs, odd_byte) = bytes.as_chunks();
    let mut text = String::from_utf16_lossy(&pairs.iter().map(|&pair| unit(pair)).collect::<Vec<_>>());
    text.extend(odd_byte.first().map(|_| char::REPLACEMENT_CHARACTER));
    (text, Encoding::Utf16)
}

/// Whatever is valid UTF-8 is kept as that, since files that passed through two editors hold both.
fn windows_1252(bytes: &[u8]) -> String {
    let character = |&byte: &u8| match byte {
        0x80..=0x9f => WINDOWS_PUNCTUATION.chars().nth(usize::from(byte - 0x80)).unwrap_or(byte.into()),
        _ => byte.into(),
    };
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().map(character));
    }
    text
}

/// `text` with line feeds for line ends, and without a byte order mark.
pub fn unix_text(text: &str) -> Cow<'_, str> {
    let text = with_line_feeds(text);
    if text.contains('\r') { text.replace("\r\n", "\n").into() } else { text }
}

/// `text` without what terminals, chat and web pages add: colours, code fences, and hard or invisible spaces.
/// A line may still end in `\r\n`, since a large log is not worth copying for that.
pub fn plain_text(text: &str) -> Cow<'_, str> {
    let mut text = with_line_feeds(text);
    if text.contains('\x1b') {
        let mut parts = text.split("\x1b[");
        let first = parts.next().unwrap_or_default().to_owned();
        let after_code = |part| str::split_once(part, |end| ('@'..='~').contains(&end)).map_or("", |it| it.1);
        text = parts.fold(first, |kept, part| kept + after_code(part)).into();
    }
    if text.trim_start().starts_with("```") {
        let lines = text.split_inclusive('\n').map(|line| if line.starts_with("```") { "\n" } else { line });
        text = lines.collect::<String>().into();
    }
    let is_odd = |letter| HARD_SPACES.contains(&letter) || INVISIBLE.contains(&letter);
    if !text.is_ascii() && text.contains(is_odd) {
        let seen = text.chars().filter(|letter| !INVISIBLE.contains(letter));
        let spaced = seen.map(|letter| if HARD_SPACES.contains(&letter) { ' ' } else { letter });
        text = spaced.collect::<String>().into();
    }
    text
}

/// As [`plain_text`], for a file of settings: the quotes and dashes of a word processor are undone too.
pub fn plain_settings(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for line in plain_text(text).split_inclusive('\n') {
        // Where a line has straight quotes, its curly ones are part of a value.
        let has_double = line.contains('“') && !line.contains('"');
        let has_single = line.contains('‘') && !line.contains('\'');
        plain.extend(line.chars().map(|letter| match letter {
            '“' | '”' if has_double => '"',
            '‘' | '’' if has_single => '\'',
            '–' | '‑' => '-',
            _ => letter,
        }));
    }
    plain
}

/// Classic Mac OS ended lines with a carriage return alone, and Excel for the Mac still can.
fn with_line_feeds(text: &str) -> Cow<'_, str> {
    let text = text.trim_start_matches(BYTE_ORDER_MARK);
    let body = text.trim_end();
    if !body.contains('\n') && body.contains('\r') { text.replace('\r', "\n").into() } else { text.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_and_line_end_gives_the_same_text() {
        let text = "#!/bin/sh\n# é\n";
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        for bytes in [
            windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            windows.into_bytes(),
            b"#!/bin/sh\r# \xe9\r".to_vec(),
        ] {
            assert_eq!(unix_text(&text_of(bytes)), text);
        }
        let mixed = text_and_encoding(b"\xc3\xa9 \x93\xe9\x94".to_vec());
        assert_eq!(mixed, ("é “é”".to_owned(), Encoding::Windows1252 { from: 3 }));
    }

    #[test]
    fn curly_quotes_are_straightened_only_where_they_stand_for_quotes() {
        let typed = "A=“x y”\u{a0}B=n[1–2]\n\u{feff}C='Bob’s ‘lab’'\nD=Bob’s\n";
        assert_eq!(plain_settings(typed), "A=\"x y\" B=n[1-2]\nC='Bob’s ‘lab’'\nD=Bob’s\n");
    }
}
