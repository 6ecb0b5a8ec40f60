//! `sandbatch check`: what is wrong with job scripts, also those in a manual's code blocks.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use clap::Args;
use serde_json::{Value, json};

use super::code_blocks::{Markup, scripts_in};
use super::files::read_file;
use super::script::Script;
use super::setting::Setting;
use super::{COULD_NOT_RUN, Outcome, print};
use crate::advice::{FullCheck, Question, explanation_of, with_all_fixes};
use crate::diagnostic::{Diagnostic, Edit, Severity, apply_edits};
use crate::input::limits;
use crate::request::decode;
use crate::site::{Site, UserId};
use crate::units::count_of;

#[derive(Args)]
pub struct Arguments {
    /// Job scripts, Markdown or reStructuredText files, or - for standard input
    #[arg(value_name = "FILE", required_unless_present = "explain")]
    files: Vec<PathBuf>,
    /// Answer in JSON
    #[arg(long)]
    json: bool,
    /// Rewrite the files with every safe fix, and report what is left
    #[arg(long)]
    fix: bool,
    /// Explain a code, such as late-directive
    #[arg(long, value_name = "CODE", conflicts_with = "files")]
    explain: Option<String>,
}

struct Checker {
    site: Rc<Site>,
    user: UserId,
}

/// A file as it now is, and what is found in it.
struct Checked {
    script: Script,
    diagnostics: Vec<Diagnostic>,
}

pub fn run(arguments: &Arguments, setting: &Setting) -> Outcome {
    if let Some(code) = &arguments.explain {
        let text = explanation_of(code).ok_or(format!("no check has the code {code}"))?;
        return print(&format!("{text}\n")).map(|()| 0);
    }
    if arguments.fix && arguments.files.iter().any(|file| file == Path::new("-")) {
        return Err("--fix rewrites files, so it cannot be used on standard input".to_owned());
    }
    let site = setting.site()?;
    let checker = Checker { user: setting.user(&site)?, site };
    // One file that cannot be read does not keep the others from being checked.
    let results = arguments.files.iter().map(|file| checker.check_file(file, arguments.fix));
    let checked: Vec<Checked> = results
        .filter_map(|result| result.inspect_err(|reason| eprintln!("sandbatch: {reason}")).ok())
        .collect();
    if arguments.json {
        print(&in_json(&checked))?;
    } else if !checked.is_empty() {
        print(&in_words(&checked))?;
    }
    let has_errors = all_diagnostics(&checked).any(|diagnostic| diagnostic.severity == Severity::Error);
    Ok(if checked.len() < arguments.files.len() { COULD_NOT_RUN } else { has_errors.into() })
}

impl Checker {
    fn check_file(&self, file: &Path, fix: bool) -> Result<Checked, String> {
        let (markup, decoded) = (Markup::of(file), decode(&read_file(file, limits::SCRIPT)?));
        let (mut text, mut encoding) = (decoded.text, decoded.diagnostic.filter(|_| markup.is_none()));
        if fix {
            let fixed = self.fixed(&text, markup);
            if fixed != text || encoding.as_ref().is_some_and(|it| it.severity == Severity::Error) {
                std::fs::write(file, &fixed)
                    .map_err(|error| format!("cannot write {}: {error}", file.display()))?;
                eprintln!("sandbatch: fixed {}", file.display());
                (text, encoding) = (fixed, None);
            }
        }
        let diagnostics = match markup {
            None => self.check(&text),
            Some(markup) => {
                scripts_in(&text, markup).iter().flat_map(|block| block.check(&|it| self.check(it))).collect()
            }
        };
        let question = Question { file_name: file.display().to_string(), ..self.question(&text) };
        Ok(Checked { script: Script { question, encoding }, diagnostics })
    }

    fn fixed(&self, text: &str, markup: Option<Markup>) -> String {
        let check = |script: &str| self.check(script);
        let Some(markup) = markup else { return with_all_fixes(text, &check) };
        let edits: Vec<Edit> =
            scripts_in(text, markup).iter().filter_map(|block| block.fix(&check)).collect();
        apply_edits(text, &edits)
    }

    fn check(&self, script: &str) -> Vec<Diagnostic> {
        FullCheck::start(&self.site, &self.question(script)).finish()
    }

    fn question(&self, script: &str) -> Question {
        Question {
            script: script.to_owned(),
            file_name: "job.sh".into(),
            options: Vec::new(),
            user: self.user,
        }
    }
}

fn all_diagnostics(checked: &[Checked]) -> impl Iterator<Item = &Diagnostic> {
    checked.iter().flat_map(|file| file.script.encoding.iter().chain(&file.diagnostics))
}

fn in_json(checked: &[Checked]) -> String {
    let lists = checked.iter().map(|file| file.script.diagnostics_in_json(&file.diagnostics));
    let diagnostics: Vec<Value> = lists.filter_map(|list| list.as_array().cloned()).flatten().collect();
    format!("{:#}\n", json!({ "diagnostics": diagnostics }))
}

fn in_words(checked: &[Checked]) -> String {
    let with_severity = |severity| all_diagnostics(checked).filter(|it| it.severity == severity).count();
    let mut text: String =
        checked.iter().map(|file| file.script.diagnostics_in_words(&file.diagnostics)).collect();
    let files = count_of(checked.len(), "file");
    if text.is_empty() {
        return format!("Nothing to report in {files}.\n");
    }
    let kinds = [Severity::Error, Severity::Warning, Severity::Note];
    let counts = kinds.map(|severity| count_of(with_severity(severity), severity.name()));
    text += &format!("\n{} in {files}.", counts.join(", "));
    match all_diagnostics(checked).filter(|it| it.fix.is_some()).count() {
        0 => {}
        fixable => text += &format!(" --fix mends {fixable}."),
    }
    text + " --explain CODE says more.\n"
}
