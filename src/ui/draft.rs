//! The job being composed.

use serde::{Deserialize, Serialize};

use crate::advice::Question;
use crate::diagnostic::Diagnostic;
use crate::request::{ScriptSource, script_source};
use crate::site::{FIRST_SCRIPT, Site, UserId};
use crate::world::ScriptSubmission;

/// The name of a script that did not come from a file.
pub const FILE_NAME: &str = "job.sh";

/// `sbatch OVERRIDES FILE_NAME ARGUMENTS`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub script: String,
    pub file_name: String,
    pub overrides: String,
    pub arguments: String,
}

impl Draft {
    /// Fails if the command line would never get as far as this script.
    pub fn question(&self, user: UserId) -> Result<Question, Box<Diagnostic>> {
        let options = words(&self.overrides, "sbatch options")?;
        words(&self.arguments, "script's arguments")?;
        if let ScriptSource::File(word) = script_source(&options, true) {
            let message =
                format!("“{word}” is not an option, so sbatch would take it for the script's name.");
            let help = format!("Options start with a dash. Arguments go after {}.", self.file_name);
            return Err(Box::new(Diagnostic::error("stray-word", 0..0, message).with_help(help)));
        }
        Ok(Question { script: self.script.clone(), file_name: self.file_name.clone(), options, user })
    }

    /// `more` are options that override the draft's own.
    pub fn submission(&self, more: Vec<String>) -> Result<ScriptSubmission, Box<Diagnostic>> {
        let Question { script, file_name, options, .. } = self.question(UserId(0))?;
        let (options, arguments) = ([options, more].concat(), words(&self.arguments, "script's arguments")?);
        Ok(ScriptSubmission { text: script, file_name, options, arguments, traced: false })
    }

    /// Whether the script is as the site offers it, and so not the user's own work.
    pub fn is_template(&self, site: &Site) -> bool {
        self.script == FIRST_SCRIPT
            || site.about.templates.iter().any(|template| template.script == self.script)
    }

    pub fn command_line(&self) -> String {
        let parts = ["sbatch", self.overrides.trim(), &self.file_name, self.arguments.trim()];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
    }
}

impl Default for Draft {
    fn default() -> Self {
        let (script, file_name) = (FIRST_SCRIPT.to_owned(), FILE_NAME.to_owned());
        Self { script, file_name, overrides: String::new(), arguments: String::new() }
    }
}

/// Splits `text` as a shell would, without expanding anything.
fn words(text: &str, place: &str) -> Result<Vec<String>, Box<Diagnostic>> {
    let unfinished =
        || Diagnostic::error("unmatched-quote", 0..0, format!("A quote in the {place} is never closed."));
    shlex::split(text).ok_or_else(|| Box::new(unfinished()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn options(overrides: &str, arguments: &str) -> Result<Vec<String>, String> {
        let draft = Draft { overrides: overrides.into(), arguments: arguments.into(), ..Draft::default() };
        draft.question(UserId(1)).map(|question| question.options).map_err(|error| error.code)
    }

    #[test]
    fn the_command_line_is_split_as_a_shell_would() {
        assert_eq!(options("-J 'a b'  -t 5", "").unwrap(), ["-J", "a b", "-t", "5"]);
        assert_eq!(options("-J 'a", "").unwrap_err(), "unmatched-quote");
        assert_eq!(options("", "\"a").unwrap_err(), "unmatched-quote");
        assert_eq!(options("time=5", "").unwrap_err(), "stray-word");
    }
}
