//! Why a TOML file cannot be read.

use super::text::{HARD_SPACES, INVISIBLE};
use crate::diagnostic::Span;

/// The place and the cause. Where the line has a character that only looks right, the parser's words would
/// mislead. Such characters are not mended, since a string may mean them.
pub fn toml_fault(text: &str, error: &toml::de::Error) -> (Span, String) {
    let span = error.span().unwrap_or(0..0);
    let at = text.floor_char_boundary(span.start);
    let line = text[text[..at].rfind('\n').map_or(0, |end| end + 1)..].lines().next().unwrap_or_default();
    // Nothing is wrong with them in a string or a comment.
    let bare = &line[..line.find(['"', '\'', '#']).unwrap_or(line.len())];
    let cause = if bare.contains(|letter| HARD_SPACES.contains(&letter) || INVISIBLE.contains(&letter)) {
        "this line has a non-breaking or invisible space; type it again with plain spaces"
    } else if bare.contains(['“', '”', '‘', '’']) {
        "this line has curly quotes; TOML needs straight ones"
    } else if bare.starts_with("```") {
        "this line is a Markdown fence; remove it"
    } else {
        error.message().trim_end()
    };
    (span, cause.to_owned())
}
