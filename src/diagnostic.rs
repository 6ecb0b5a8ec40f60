//! What a reader or a check has to say about a piece of text.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A range of bytes in the text that was read.
pub type Span = Range<usize>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagnostic {
    pub severity: Severity,
    /// A stable name in kebab case, such as `late-directive`.
    pub code: String,
    /// Empty at the start of the text when the finding is about all of it.
    pub span: Span,
    /// The cause in plain words.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// What real Slurm prints here, byte for byte.
    pub slurm_says: Option<String>,
    pub fix: Option<Fix>,
}

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The job is refused, or cannot do what was meant.
    Error,
    /// It is probably a mistake.
    Warning,
    /// It is worth knowing.
    Note,
}

/// Edits that mend a finding. They do not overlap.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fix {
    pub title: String,
    pub edits: Vec<Edit>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}

impl Diagnostic {
    pub fn new(severity: Severity, code: &str, span: Span, message: impl Into<String>) -> Self {
        let (code, message) = (code.to_owned(), message.into());
        Self { severity, code, span, message, help: None, slurm_says: None, fix: None }
    }

    pub fn error(code: &str, span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, span, message)
    }

    pub fn warning(code: &str, span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, span, message)
    }

    pub fn note(code: &str, span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Note, code, span, message)
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Adds a sentence to the help that it has.
    pub fn add_help(&mut self, more: &str) {
        self.help = Some(self.help.take().map_or_else(|| more.to_owned(), |help| format!("{help} {more}")));
    }

    pub fn with_slurm_words(self, words: impl Into<String>) -> Self {
        Self { slurm_says: Some(words.into()), ..self }
    }

    pub fn with_optional_fix(self, title: impl Into<String>, edits: Option<Vec<Edit>>) -> Self {
        Self { fix: edits.map(|edits| Fix { title: title.into(), edits }), ..self }
    }

    pub fn with_fix(self, title: impl Into<String>, edits: Vec<Edit>) -> Self {
        Self { fix: Some(Fix { title: title.into(), edits }), ..self }
    }
}

/// The line, counted from 1, that holds the byte at `offset`.
pub fn line_of(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// `text` with all of `edits` made. Edits at one place keep their order.
pub fn apply_edits(text: &str, edits: &[Edit]) -> String {
    let mut ordered: Vec<&Edit> = edits.iter().collect();
    ordered.sort_by_key(|edit| edit.span.start);
    let mut result = text.to_owned();
    for edit in ordered.into_iter().rev() {
        result.replace_range(edit.span.clone(), &edit.text);
    }
    result
}
