//! What a reading has to say: the bytes that the real command prints, and diagnostics for people.

use super::options::Command;
use crate::diagnostic::Diagnostic;

/// Enough for any script that a person wrote, and a bound on the work for one that is all faults.
const MAX_DIAGNOSTICS: usize = 100;

/// Slurm's words, and the status that it then exits with, if it does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Objection {
    /// Lines without the command's name, which is added to those that begin with a log level.
    pub words: String,
    pub exit: Option<u8>,
}

impl Objection {
    /// How most bad values end a command.
    pub fn bad_value(words: impl AsRef<str>) -> Self {
        Self { words: format!("error: {}", words.as_ref()), exit: Some(255) }
    }

    pub fn error(words: impl AsRef<str>) -> Self {
        Self { words: format!("error: {}", words.as_ref()), exit: Some(1) }
    }

    pub fn fatal(words: impl AsRef<str>) -> Self {
        Self { words: format!("fatal: {}", words.as_ref()), exit: Some(1) }
    }

    pub fn warning(words: impl AsRef<str>) -> Self {
        Self { words: format!("warning: {}", words.as_ref()), exit: None }
    }

    /// Logged as an error, and the command carries on.
    pub fn grumble(words: impl AsRef<str>) -> Self {
        Self { exit: None, ..Self::error(words) }
    }

    /// The lines as `command` prints them, without the last line break.
    pub fn printed_by(&self, command: Command) -> String {
        let is_logged =
            |line: &str| ["error: ", "fatal: ", "warning: "].iter().any(|level| line.starts_with(level));
        let printed =
            |line: &str| if is_logged(line) { format!("{command}: {line}") } else { line.to_owned() };
        self.words.split('\n').map(printed).collect::<Vec<_>>().join("\n")
    }

    /// With another line before it.
    pub fn after(self, line: impl AsRef<str>) -> Self {
        Self { words: format!("{}\n{}", line.as_ref(), self.words), ..self }
    }
}

#[derive(Debug)]
pub struct Report {
    pub command: Command,
    /// `--quiet` silences warnings.
    pub quiet: bool,
    pub stdout: String,
    pub stderr: String,
    pub exit: Option<u8>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Report {
    pub fn new(command: Command) -> Self {
        let (stdout, stderr) = (String::new(), String::new());
        Self { command, quiet: false, stdout, stderr, exit: None, diagnostics: Vec::new() }
    }

    /// The real command prints nothing after it has exited, but diagnostics keep coming.
    pub fn object(&mut self, objection: Objection, diagnostic: Diagnostic) {
        let words = objection.printed_by(self.command);
        if self.exit.is_none() && !(self.quiet && objection.words.starts_with("warning: ")) {
            self.stderr += &words;
            self.stderr.push('\n');
            self.exit = objection.exit;
        }
        self.add(diagnostic.with_slurm_words(words));
    }

    /// Something that Slurm passes over in silence.
    pub fn add(&mut self, diagnostic: Diagnostic) {
        if !self.is_full() {
            self.diagnostics.push(diagnostic);
        }
    }

    /// The command prints `text` and stops, as for `--help`.
    pub fn answer(&mut self, text: String, status: u8) {
        if self.exit.is_none() {
            (self.stdout, self.exit) = (text, Some(status));
        }
    }

    /// Whether reading on could still add anything.
    pub fn is_finished(&self) -> bool {
        self.is_full() && self.exit.is_some()
    }

    fn is_full(&self) -> bool {
        self.diagnostics.len() >= MAX_DIAGNOSTICS
    }
}
