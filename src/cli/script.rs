//! A job script named on the command line, and what is found in it.

use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};

use super::files::read_file;
use crate::advice::Question;
use crate::api;
use crate::diagnostic::{Diagnostic, line_of};
use crate::input::limits;
use crate::request::decode;
use crate::site::UserId;

#[derive(Args)]
pub struct ScriptArguments {
    /// The job script, or - for standard input
    file: PathBuf,
    /// Answer in JSON
    #[arg(long)]
    pub json: bool,
    /// Options for sbatch, which override the script's
    #[arg(last = true, value_name = "SBATCH-OPTIONS")]
    options: Vec<String>,
}

pub struct Script {
    pub question: Question,
    /// About the file's encoding, which the question no longer shows.
    pub encoding: Option<Diagnostic>,
}

impl ScriptArguments {
    pub fn read(&self, user: UserId) -> Result<Script, String> {
        let decoded = decode(&read_file(&self.file, limits::SCRIPT)?);
        let (file_name, options) = (self.file.display().to_string(), self.options.clone());
        Ok(Script {
            question: Question { script: decoded.text, file_name, options, user },
            encoding: decoded.diagnostic,
        })
    }
}

impl Script {
    pub fn diagnostics_in_words(&self, diagnostics: &[Diagnostic]) -> String {
        let mut text = String::new();
        for diagnostic in self.encoding.iter().chain(diagnostics) {
            let severity = diagnostic.severity.name();
            let (file, line) = (&self.question.file_name, self.line_of(diagnostic));
            text += &format!("{file}:{line}: {severity}: {} [{}]\n", diagnostic.message, diagnostic.code);
            let details =
                diagnostic.help.iter().chain(&diagnostic.slurm_says).flat_map(|detail| detail.lines());
            text.extend(details.map(|detail| format!("    {detail}\n")));
        }
        text
    }

    pub fn diagnostics_in_json(&self, diagnostics: &[Diagnostic]) -> Value {
        let Question { file_name, script, .. } = &self.question;
        json!(api::Diagnostic::all(file_name, script, self.encoding.iter().chain(diagnostics)))
    }

    fn line_of(&self, diagnostic: &Diagnostic) -> usize {
        line_of(&self.question.script, diagnostic.span.start)
    }
}
