//! A script's bytes into text, and what sbatch makes of their encoding.

use super::Command;
use super::report::Objection;
use super::script::NO_SHEBANG;
use crate::diagnostic::Diagnostic;
use crate::input::{Encoding, limits, text_and_encoding};

#[derive(Clone, Debug, PartialEq)]
pub struct Decoded {
    /// A UTF-8 byte order mark stays in, for [`clean`](super::clean) to report.
    pub text: String,
    /// Set unless the file was UTF-8. Saving `text` as UTF-8 mends it.
    pub diagnostic: Option<Diagnostic>,
}

/// Of a script that is too large, only enough is kept for sbatch to refuse it.
pub fn decode(bytes: &[u8]) -> Decoded {
    if bytes.len() > limits::SCRIPT.most {
        return Decoded {
            text: String::from_utf8_lossy(&bytes[..=limits::SCRIPT.most]).into(),
            diagnostic: None,
        };
    }
    let (text, encoding) = text_and_encoding(bytes.to_vec());
    let diagnostic = match encoding {
        Encoding::Utf8 => None,
        Encoding::Utf16 => Some(
            Diagnostic::error("not-utf-8", 0..0, "The file is saved as UTF-16, which sbatch cannot read.")
                .with_help("Save it as UTF-8, without a byte order mark.")
                .with_slurm_words(Objection::error(NO_SHEBANG).printed_by(Command::Sbatch)),
        ),
        Encoding::Windows1252 { from } => {
            let span = from..text.ceil_char_boundary(from + 1);
            let note =
                Diagnostic::note("not-utf-8", span, "The file is not UTF-8, so it was read as Latin-1.");
            Some(note.with_help("Slurm takes it, but accented letters may print wrongly. Save it as UTF-8."))
        }
    };
    Decoded { text, diagnostic }
}
