//! What sbatch makes of a script: checks on its bytes, then its directives.

use super::directives::{self, Directive, Stop, is_space};
use super::getopt::{self, Token, Word};
use super::options::Command;
use super::read::{GivenOption, Reader, Source};
use super::report::{Objection, Report};
use super::{explain, foreign, unmodelled};
use crate::diagnostic::{Diagnostic, Edit};
use crate::input::limits;

const COMMAND_LINE_ONLY: [&str; 6] = ["help", "usage", "version", "quiet", "verbose", "wrap"];

/// The script that is submitted, and the options in it. `typed` are those of the command line.
pub(super) fn read(
    reader: &mut Reader,
    wrapped: Option<&str>,
    arguments: &[String],
    typed: &[GivenOption],
) -> (String, Vec<GivenOption>) {
    if let Some(command) = wrapped {
        if !arguments.is_empty() {
            let message = "--wrap takes the place of a script. Put the whole command in quotes after it.";
            let objection = Objection::error("Script arguments not permitted with --wrap option");
            reader.report.object(objection, Diagnostic::error("wrap-with-script", 0..0, message));
        }
        return (
            format!("#!/bin/sh\n# This script was created by sbatch --wrap.\n\n{command}\n"),
            Vec::new(),
        );
    }
    let name = arguments.first().map_or("stdin", String::as_str);
    let Some(script) = reader.invocation.script else {
        let diagnostic =
            Diagnostic::error("no-such-script", 0..0, format!("The script {name} cannot be opened."));
        reader.report.object(Objection::error(format!("Unable to open file {name}")), diagnostic);
        return Default::default();
    };
    if let Some((words, diagnostic)) = fault_in_bytes(script) {
        reader.report.object(Objection::error(words), diagnostic);
    }
    if script.len() > limits::SCRIPT.most {
        return Default::default();
    }
    let mut options = slurm_options(reader, script, name);
    if !options.iter().chain(typed).any(|option| option.name == "ignore-pbs") {
        options.extend(foreign::read(reader, script, name));
    }
    (script.to_owned(), options)
}

/// Slurm's words and ours for the first thing that makes `script` no batch script at all.
pub(super) fn fault_in_bytes(script: &str) -> Option<(&'static str, Diagnostic)> {
    let empty = || Diagnostic::error("empty-script", 0..0, "The script is empty.");
    Some(if script.len() > limits::SCRIPT.most {
        let words = "Batch job submission failed: Pathname of a file, directory or other parameter too long";
        (words, Diagnostic::error("script-too-large", 0..0, "Slurm takes scripts of up to 4 MB."))
    } else if script.is_empty() {
        ("Batch script is empty!", empty())
    } else if script.chars().take_while(|&character| character != '\0').all(is_space) {
        ("Batch script contains only whitespace!", empty())
    } else if !script.starts_with("#!") {
        (NO_SHEBANG, explain::no_shebang(script))
    } else if let Some(offset) = script.find('\0') {
        let words =
            "The Slurm controller does not allow scripts that\nerror: contain a NULL character '\\0'.";
        let message = "The script holds a zero byte, so it is not plain text.";
        (words, Diagnostic::error("null-byte", offset..offset + 1, message))
    } else if script.contains("\r\n") {
        (DOS_LINE_BREAKS, explain::windows_line_endings(script))
    } else {
        return None;
    })
}

pub(super) const NO_SHEBANG: &str = "This does not look like a batch script.  The first\n\
    error: line must start with #! followed by the path to an interpreter.\n\
    error: For instance: #!/bin/sh";
pub(super) const DOS_LINE_BREAKS: &str =
    "Batch script contains DOS line breaks (\\r\\n)\nerror: instead of expected UNIX line breaks (\\n).";

/// The words of all `directives` as one list, so that an option may take its value from the next line.
pub(super) fn words_of(directives: &[Directive], script_name: &str, report: &mut Report) -> Vec<Word> {
    let mut words = Vec::new();
    let mut has_mentioned_old_marker = false;
    for directive in directives {
        let line = directive.line;
        if directive.marker == "#SLURM" && !std::mem::replace(&mut has_mentioned_old_marker, true) {
            let words =
                "Change from #SLURM to #SBATCH in your script and verify the options are valid in sbatch";
            let span = line.start..line.start + directive.marker.len();
            let diagnostic =
                Diagnostic::warning("old-directive", span.clone(), "#SLURM is the old form of #SBATCH.")
                    .with_fix("Write #SBATCH", vec![Edit { span, text: "#SBATCH".into() }]);
            report.object(Objection::grumble(words), diagnostic);
        }
        words.extend_from_slice(&directive.words);
        // Slurm quotes the line from the end of the last good word.
        let fatal = |what: &str, start: usize| {
            let last_good = directive.words.iter().rfind(|word| word.span.end <= start);
            let rest = &line.text[last_good.map_or(start, |word| word.span.end) - line.start..];
            Objection::fatal(format!("{script_name}: line {}: {what} in [{rest}]", line.number))
        };
        match directive.stop.clone() {
            Some(Stop::UnmatchedQuote(quote)) => {
                let span = directive.words.last().map_or(line.span(), |word| word.span.clone());
                let objection = fatal(&format!("Unmatched `{quote}`"), span.start);
                let message = format!("This {quote} is never closed.");
                report.object(objection, Diagnostic::error("unmatched-quote", span, message));
            }
            Some(Stop::Colon(offset)) => {
                report.object(fatal("Unexpected `:`", offset), explain::colon(offset))
            }
            Some(Stop::EmptyWord(span)) => {
                let message = "sbatch drops an empty word, and the rest of its line too.";
                report.add(Diagnostic::warning("empty-word", span, message));
            }
            Some(Stop::NextComponent(span)) => {
                unmodelled::heterogeneous(span, report);
                break;
            }
            None => {}
        }
    }
    words
}

fn slurm_options(reader: &mut Reader, script: &str, name: &str) -> Vec<GivenOption> {
    let words = words_of(&directives::slurm_directives(script), name, &mut reader.report);
    let mut options = Vec::new();
    let mut faults = FaultyLines::new(script);
    for token in getopt::tokens(&words, &reader.table) {
        if reader.report.is_finished() {
            break;
        }
        match token {
            Token::Option(found) if COMMAND_LINE_ONLY.contains(&found.spec.name) => {
                reader.report.add(explain::ignored_in_script(found.spec.name, found.span));
            }
            Token::Option(found) => {
                let span = found.span.clone();
                match reader.accept(GivenOption::new(found, Source::Script, Command::Sbatch)) {
                    Some(option) if script[span.clone()].contains('\n') => {
                        reader.report.add(explain::value_from_next_line(&option, script));
                        options.push(option);
                    }
                    Some(option) => options.push(option),
                    None => _ = faults.is_first_in_line(span.end),
                }
            }
            Token::Mistake(mistake, span) if faults.is_first_in_line(span.start) => {
                reader.refuse(&mistake, span)
            }
            Token::Operand(index) if faults.is_first_in_line(words[index].span.start) => {
                let word = &words[index];
                let objection =
                    Objection::bad_value(format!("Invalid directive found in batch script: {}", word.text));
                reader.report.object(objection, explain::stray_word(word, options.last(), script));
            }
            Token::Mistake(..) | Token::Operand(_) => {}
        }
    }
    options
}

/// Keeps to one fault a line, since those that follow it are mostly its echoes.
pub(super) struct FaultyLines<'a> {
    script: &'a str,
    until: usize,
}

impl<'a> FaultyLines<'a> {
    pub fn new(script: &'a str) -> Self {
        Self { script, until: 0 }
    }

    /// Records a fault. Offsets must come in order.
    pub fn is_first_in_line(&mut self, offset: usize) -> bool {
        let is_first = offset >= self.until;
        if is_first {
            self.until = directives::end_of_line(self.script, offset);
        }
        is_first
    }
}
