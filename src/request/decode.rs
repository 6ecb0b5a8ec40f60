//! Bytes into text, for files saved by any editor.

use super::Command;
use super::report::Objection;
use super::script::NO_SHEBANG;
use crate::diagnostic::Diagnostic;

#[derive(Clone, Debug, PartialEq)]
pub struct Decoded {
    /// A UTF-8 byte order mark stays in, for [`clean`](super::clean) to report.
    pub text: String,
    pub encoding: Encoding,
    /// Set unless the file was UTF-8. Saving `text` as UTF-8 mends it.
    pub diagnostic: Option<Diagnostic>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf16,
    /// Latin-1, with the punctuation that Windows adds to it.
    Windows1252,
}

/// Windows-1252 from byte 0x80 to 0x9f. The other bytes are their own code points.
const WINDOWS_PUNCTUATION: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";

pub fn decode(bytes: &[u8]) -> Decoded {
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [1..=0x7f, 0, 1..=0x7f, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=0x7f, 0, 1..=0x7f, ..] => utf16(bytes, u16::from_be_bytes),
        _ => match str::from_utf8(bytes) {
            Ok(text) => Decoded { text: text.to_owned(), encoding: Encoding::Utf8, diagnostic: None },
            Err(error) => windows_1252(bytes, error.valid_up_to()),
        },
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Decoded {
    let (pairs, odd_byte) = bytes.as_chunks();
    let mut text = String::from_utf16_lossy(&pairs.iter().map(|&pair| unit(pair)).collect::<Vec<_>>());
    text.extend(odd_byte.first().map(|_| char::REPLACEMENT_CHARACTER));
    let diagnostic =
        Diagnostic::error("not-utf-8", 0..0, "The file is saved as UTF-16, which sbatch cannot read.")
            .with_help("Save it as UTF-8, without a byte order mark.")
            .with_slurm_words(Objection::error(NO_SHEBANG).printed_by(Command::Sbatch));
    Decoded { text, encoding: Encoding::Utf16, diagnostic: Some(diagnostic) }
}

/// Whatever is valid UTF-8 is kept as that, since files that passed through two editors hold both.
fn windows_1252(bytes: &[u8], first: usize) -> Decoded {
    let character = |&byte: &u8| match byte {
        0x80..=0x9f => WINDOWS_PUNCTUATION.chars().nth(usize::from(byte - 0x80)).unwrap_or(byte.into()),
        _ => byte.into(),
    };
    let text: String = bytes
        .utf8_chunks()
        .flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().map(character)))
        .collect();
    let span = first..first + character(&bytes[first]).len_utf8();
    let diagnostic = Diagnostic::note("not-utf-8", span, "The file is not UTF-8, so it was read as Latin-1.")
        .with_help("Slurm takes it, but accented letters may print wrongly. Save it as UTF-8.");
    Decoded { text, encoding: Encoding::Windows1252, diagnostic: Some(diagnostic) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "#!/bin/sh\n# “é”\n";
        let units = || text.encode_utf16();
        let marked = || std::iter::once(0xfeff).chain(units());
        for (bytes, encoding) in [
            (text.as_bytes().to_vec(), Encoding::Utf8),
            (marked().flat_map(u16::to_le_bytes).collect(), Encoding::Utf16),
            (marked().flat_map(u16::to_be_bytes).collect(), Encoding::Utf16),
            (units().flat_map(u16::to_le_bytes).collect(), Encoding::Utf16),
            (b"#!/bin/sh\n# \x93\xe9\x94\n".to_vec(), Encoding::Windows1252),
        ] {
            let decoded = decode(&bytes);
            assert_eq!((decoded.text.as_str(), decoded.encoding), (text, encoding));
            assert_eq!(decoded.diagnostic.is_none(), encoding == Encoding::Utf8);
        }
    }
}
