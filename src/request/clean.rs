//! Undoing what word processors, Windows and web pages do to a script, and saying so.
//! No line is added or removed, so line numbers hold in both texts.

use super::damage::{Trouble, find_troubles};
use super::directives::line_at;
use super::options::Command;
use super::read::read_script;
use super::report::Objection;
use super::script::{DOS_LINE_BREAKS, NO_SHEBANG};
use crate::diagnostic::{Diagnostic, Edit, Severity, Span};
use crate::input::limits;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cleaned {
    /// The script that was meant.
    pub text: String,
    /// One for each kind of trouble, with a fix for all of that kind. Spans are in the original.
    pub diagnostics: Vec<Diagnostic>,
    /// From the original to `text`, in order.
    edits: Vec<Edit>,
}

pub fn clean(original: &str) -> Cleaned {
    if original.len() > limits::SCRIPT.most {
        return Cleaned { text: original.to_owned(), ..Cleaned::default() };
    }
    let found = find_troubles(original);
    let mut kinds: Vec<Trouble> = found.iter().map(|&(kind, _)| kind).collect();
    kinds.sort();
    kinds.dedup();
    let edits_of = |kind| found.iter().filter(move |found| found.0 == kind).map(|found| found.1.clone());
    let diagnostics = kinds.iter().map(|&kind| {
        let others = found.iter().filter(|found| found.0 != kind).map(|found| &found.1);
        kind.explain(edits_of(kind).collect(), &edited(original, others))
    });
    let diagnostics = diagnostics.collect();
    let edits: Vec<Edit> = found.into_iter().map(|(_, edit)| edit).collect();
    Cleaned { text: edited(original, edits.iter()), diagnostics, edits }
}

impl Cleaned {
    /// Where a span of `text` is in the original.
    pub fn original_span(&self, span: &Span) -> Span {
        let start = self.original_offset(span.start, true);
        start..self.original_offset(span.end, false).max(start)
    }

    /// A diagnostic about `text`, with its span and its fix moved to the original.
    pub fn in_original(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.span = self.original_span(&diagnostic.span);
        if let Some(fix) = &mut diagnostic.fix {
            fix.edits = self.edits_in_original(&fix.edits);
        }
        diagnostic
    }

    /// Edits worked out on `text`, such as a form's, moved to the original.
    pub fn edits_in_original(&self, edits: &[Edit]) -> Vec<Edit> {
        let moved = |edit: &Edit| {
            let end = self.original_offset(edit.span.end, false);
            // Text added at the end of a line goes before a carriage return that was removed there.
            let ends_line = edit.span.is_empty() && self.text[edit.span.end..].starts_with('\n');
            Edit {
                span: if ends_line { end..end } else { self.original_span(&edit.span) },
                text: edit.text.clone(),
            }
        };
        edits.iter().map(moved).collect()
    }

    /// A start passes over text that was removed at that very place, and an end stops before it.
    fn original_offset(&self, offset: usize, is_start: bool) -> usize {
        let (mut original, mut cleaned) = (0, 0);
        for edit in &self.edits {
            let start = cleaned + edit.span.start - original;
            let end = start + edit.text.len();
            if offset < start || (offset == start && !(is_start && edit.text.is_empty())) {
                break;
            }
            if offset < end {
                return if is_start { edit.span.start } else { edit.span.end };
            }
            (original, cleaned) = (edit.span.end, end);
        }
        original + offset - cleaned
    }
}

impl Trouble {
    /// `script` has this trouble and no other, so that Slurm's words for it can be had.
    fn explain(self, edits: Vec<Edit>, script: &str) -> Diagnostic {
        let (code, message, fix) = match self {
            Self::ByteOrderMark => (
                "byte-order-mark",
                "An invisible byte order mark comes before the #! line.",
                "Remove the mark",
            ),
            Self::Margin => (
                "copied-margin",
                "The lines begin with line numbers, prompts or indentation copied from a page.",
                "Remove the margin",
            ),
            Self::WindowsLineEndings => {
                ("windows-line-endings", "The file has Windows line endings (CRLF).", "Use Unix line endings")
            }
            Self::MacLineEndings => (
                "mac-line-endings",
                "Lines end in a bare carriage return, so sbatch sees one long line and no directives.",
                "Use Unix line endings",
            ),
            Self::OddSpace => (
                "odd-space",
                "This is a non-breaking or invisible space, which counts as part of a word.",
                "Use ordinary spaces",
            ),
            Self::Dash => (
                "typographic-dash",
                "This is a word processor's dash, so it begins no option.",
                "Use hyphens",
            ),
            Self::CurlyQuote => (
                "curly-quote",
                "Curly quotes do not quote: they become part of the text.",
                "Use straight quotes",
            ),
        };
        let diagnostic = Diagnostic::error(code, edits[0].span.clone(), message).with_fix(fix, edits);
        let refusal = |words| Objection::error(words).printed_by(Command::Sbatch);
        match self {
            Self::ByteOrderMark | Self::Margin => diagnostic.with_slurm_words(refusal(NO_SHEBANG)),
            Self::WindowsLineEndings => diagnostic
                .with_help("Convert it with dos2unix, or have your editor save with LF.")
                .with_slurm_words(refusal(DOS_LINE_BREAKS)),
            Self::MacLineEndings => diagnostic,
            Self::OddSpace | Self::Dash | Self::CurlyQuote => match self.refusal_of(script) {
                Some(words) => diagnostic.with_slurm_words(words),
                None => Diagnostic { severity: Severity::Warning, ..diagnostic },
            },
        }
    }

    /// What sbatch says of the first faulty line that has a character of this kind.
    fn refusal_of(self, script: &str) -> Option<String> {
        let is_cause = |fault: &Diagnostic| {
            line_at(script, fault.span.start).text.chars().any(|c| Self::of_character(c) == Some(self))
        };
        read_script(script, &[], 0)
            .diagnostics
            .into_iter()
            .filter(is_cause)
            .find_map(|fault| fault.slurm_says)
    }
}

/// Linear, unlike a general `apply_edits`, because a large file has an edit on every line.
fn edited<'a>(original: &str, edits: impl Iterator<Item = &'a Edit>) -> String {
    let (mut text, mut copied) = (String::new(), 0);
    for edit in edits {
        text += &original[copied..edit.span.start];
        text += &edit.text;
        copied = edit.span.end;
    }
    text + &original[copied..]
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::diagnostic::apply_edits;
    use crate::request::{set_memory, set_option, set_program_value};

    const MEANT: &str = "#!/bin/bash\n#SBATCH --job-name=\"my job\" -c 2\n\n#SBATCH --time=1-00\nif a; then\n  b --fast 'x'\nfi\n";

    fn with_margin(margin: fn(usize) -> String) -> String {
        MEANT
            .lines()
            .zip(1..)
            .map(|(line, number)| format!("{}{line}", margin(number)).trim_end().to_owned() + "\n")
            .collect()
    }

    #[test]
    fn each_kind_of_damage_is_undone_and_reported() {
        let mut report = String::new();
        for damaged in [
            MEANT.replace('\n', "\r\n"),
            MEANT.replace('\n', "\r"),
            format!("\u{feff}{}", MEANT.replace('\n', "\r\n")),
            MEANT.replace("H -", "H\u{a0}-").replace("  b", "\u{a0}\u{a0}b\u{200b}"),
            MEANT.replace("--", "–").replace('-', "–"),
            MEANT.replace("\"my job\"", "“my job”"),
            MEANT.replace("'x'", "‘x’"),
            with_margin(|number| format!("{number:6}\t")),
            with_margin(|number| format!("{number}. ")),
            with_margin(|number| format!("{number}")),
            with_margin(|_| "$ ".into()),
            with_margin(|_| "    ".into()),
        ] {
            let cleaned = clean(&damaged);
            assert_eq!(cleaned.text, MEANT, "{damaged:?}");
            let fixes: Vec<Edit> =
                cleaned.diagnostics.iter().flat_map(|found| found.fix.clone().unwrap().edits).collect();
            assert_eq!(apply_edits(&damaged, &fixes), MEANT);
            for found in cleaned.diagnostics {
                let words = found.slurm_says.unwrap_or_default();
                report += &format!(
                    "{:?} {} {:?}\n",
                    found.severity,
                    found.code,
                    words.lines().next().unwrap_or_default()
                );
            }
        }
        expect![[r#"
            Error windows-line-endings "sbatch: error: Batch script contains DOS line breaks (\\r\\n)"
            Error mac-line-endings ""
            Error byte-order-mark "sbatch: error: This does not look like a batch script.  The first"
            Error windows-line-endings "sbatch: error: Batch script contains DOS line breaks (\\r\\n)"
            Error odd-space "sbatch: error: Invalid directive found in batch script: \u{a0}--job-name=my job"
            Error typographic-dash "sbatch: error: Invalid directive found in batch script: –job–name=my job"
            Error curly-quote "sbatch: error: Invalid directive found in batch script: job”"
            Warning curly-quote ""
            Error copied-margin "sbatch: error: This does not look like a batch script.  The first"
            Error copied-margin "sbatch: error: This does not look like a batch script.  The first"
            Error copied-margin "sbatch: error: This does not look like a batch script.  The first"
            Error copied-margin "sbatch: error: This does not look like a batch script.  The first"
            Error copied-margin "sbatch: error: This does not look like a batch script.  The first"
        "#]]
        .assert_eq(&report);
    }

    #[test]
    fn prose_is_left_alone() {
        for script in [
            MEANT,
            "#!/bin/sh\n# it’s “fine” –really\n#SBATCH -J \"a–b\" # 1–2\u{a0}h\n",
            "#!/bin/sh\necho \"“a”\n–b\" it’s 1–2 – done # “c”\n",
            " #!/bin/sh\n10 green bottles\n",
        ] {
            assert_eq!(clean(script), Cleaned { text: script.to_owned(), ..Cleaned::default() });
        }
    }

    #[test]
    fn a_form_can_edit_a_damaged_script() {
        let original = "\u{feff}#!/bin/sh\r\n#SIM exit=1\r\n#SBATCH –mem=1G\r\n";
        let cleaned = clean(original);
        let text = &cleaned.text;
        for edits in [
            set_option(text, "time", Some("5")),
            set_memory(text, 5),
            set_program_value(text, "mem", Some("1G")),
        ] {
            let edited = apply_edits(original, &cleaned.edits_in_original(&edits));
            assert_eq!(clean(&edited).text, apply_edits(text, &edits));
        }
    }

    #[test]
    fn spans_map_back_to_the_original() {
        let original = "\u{feff}1 #!/bin/sh\r\n2 #SBATCH –time=2h\r\n";
        let cleaned = clean(original);
        let fault = cleaned.in_original(read_script(&cleaned.text, &[], 0).diagnostics.remove(0));
        assert_eq!(&original[fault.span], "2h");
        assert_eq!(apply_edits(original, &fault.fix.unwrap().edits), original.replace("2h", "02:00:00"));
    }
}
