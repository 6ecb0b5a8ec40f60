//! Reads a site from Slurm's own files.

mod about;
mod accounts;
mod cloud;
mod config;
mod gres;
mod nodes;
mod partitions;
mod syntax;
mod templates;
#[cfg(test)]
mod tests;
mod wanted;
mod weights;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use self::syntax::{Entry, Line, read_lines};
use super::{JobTabs, SettingError, Site, TABS_TOML};
use crate::diagnostic::{Diagnostic, Severity, line_of};

const SLURM_CONF: &str = "slurm.conf";
const GRES_CONF: &str = "gres.conf";
const ACCOUNTS_CFG: &str = "accounts.cfg";
const SITE_TOML: &str = "site.toml";
pub const WEIGHTS_TOML: &str = "weights.toml";
pub const SNAPSHOT_FILE: &str = "snapshot.txt";
/// Stands for a file's name in findings about overrides.
const OVERRIDES: &str = "--set";

pub const MAX_NODES: usize = 20_000;
const MAX_FINDINGS: usize = 200;

/// A site's folder: the text of each file, by name. Only `slurm.conf` is needed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SiteFiles(pub BTreeMap<String, String>);

/// A site, as far as it could be read, and what the readers had to say.
#[derive(Clone, Debug)]
pub struct SiteReading {
    pub site: Site,
    pub findings: Vec<SiteFinding>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SiteFinding {
    pub file: String,
    /// Counted from 1. For an override it is the override's position.
    pub line: usize,
    pub diagnostic: Diagnostic,
}

impl Site {
    /// Each of `overrides` is a line of `slurm.conf` that wins over the file's own.
    pub fn read(files: &SiteFiles, overrides: &[String]) -> SiteReading {
        let overrides = overrides.join("\n");
        let mut report = Report::default();
        let site = match check_files(files) {
            Ok(()) => read_site(files, &overrides, &mut report),
            Err(problem) => {
                report.add(SLURM_CONF, Diagnostic::error("bad-site", 0..0, problem));
                Site { accounts: super::Accounts::with_root(), ..Site::default() }
            }
        };
        for finding in &mut report.findings {
            let text = files.find(&finding.file).map_or(overrides.as_str(), |(_, text)| text);
            finding.line = line_of(text, finding.diagnostic.span.start);
        }
        SiteReading { site, findings: report.findings }
    }
}

impl SiteFiles {
    /// The most text that a site's files may hold together, beside its snapshot.
    pub const MAX_BYTES: usize = 4 << 20;

    pub fn new(files: &[(&str, &str)]) -> Self {
        Self(files.iter().map(|&(name, text)| (name.to_owned(), text.to_owned())).collect())
    }

    /// The name and text of the file at `path`. Folders differ from machine to machine, so the name is enough.
    fn find(&self, path: &str) -> Option<(&str, &str)> {
        let by_name = || self.0.iter().find(|(name, _)| name.rsplit('/').next() == path.rsplit('/').next());
        self.0.get_key_value(path).or_else(by_name).map(|(name, text)| (name.as_str(), text.as_str()))
    }
}

impl SiteFinding {
    pub fn is_about_override(&self) -> bool {
        self.file == OVERRIDES
    }
}

impl SiteReading {
    /// A site with errors is not the one that its files meant, and should not be used.
    pub fn has_errors(&self) -> bool {
        self.first_error().is_some()
    }

    pub fn first_error(&self) -> Option<&SiteFinding> {
        self.findings.iter().find(|finding| finding.diagnostic.severity == Severity::Error)
    }

    /// A line for each error, if there are any.
    pub fn errors_in_words(&self) -> Option<String> {
        let errors = self.findings.iter().filter(|finding| finding.diagnostic.severity == Severity::Error);
        self.has_errors().then(|| errors.map(ToString::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl std::fmt::Display for SiteFinding {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let severity = match self.diagnostic.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        };
        write!(formatter, "{}:{}: {severity}: {}", self.file, self.line, self.diagnostic.message)
    }
}

fn check_files(files: &SiteFiles) -> Result<(), String> {
    if files.find(SLURM_CONF).is_none() {
        return Err("a site needs a file named slurm.conf".into());
    }
    let counted = files.0.iter().filter(|(name, _)| *name != SNAPSHOT_FILE);
    if counted.map(|(_, text)| text.len()).sum::<usize>() > SiteFiles::MAX_BYTES {
        return Err(format!("a site's files may hold at most {} MB", SiteFiles::MAX_BYTES >> 20));
    }
    Ok(())
}

/// Each step needs what those before it have read.
fn read_site(files: &SiteFiles, overrides: &str, report: &mut Report) -> Site {
    let mut lines_of = |path| files.find(path).map(|(name, text)| read_lines(files, name, text, report));
    let mut lines = lines_of(SLURM_CONF).unwrap_or_default();
    let gres_lines = lines_of(GRES_CONF).unwrap_or_default();
    lines.extend(read_lines(files, OVERRIDES, overrides, report));

    let mut site = Site::default();
    config::read(&mut site, &lines, report);
    nodes::read(&mut site, &lines, report);
    gres::read(&mut site, &gres_lines, report);
    site.accounts = match files.find(ACCOUNTS_CFG) {
        Some((name, text)) => accounts::read(name, text, report),
        None => accounts::stand_in(&lines),
    };
    partitions::read(&mut site, &lines, report);
    about::read(&mut site, files.find(SITE_TOML), report);
    cloud::read(&mut site, &lines, files, report);
    templates::read(&mut site, files, report);
    match files.find(TABS_TOML).map(|(name, text)| (name, JobTabs::parse(text))) {
        Some((_, Ok(tabs))) => site.about.job_tabs = tabs,
        Some((name, Err(problem))) => report.add(name, *problem),
        None => {}
    }
    site.snapshot = files.0.get(SNAPSHOT_FILE).map(|text| text.as_str().into());
    if let Some(file) = files.find(WEIGHTS_TOML) {
        weights::read(&mut site, file, &lines, report);
    }
    if site.partitions.iter().all(|partition| partition.nodes.is_empty()) {
        let problem = Diagnostic::error("bad-site", 0..0, "no partition has a node, so no job could run");
        report.add(SLURM_CONF, problem.with_help("A site needs NodeName= lines and a PartitionName= line."));
    }
    site
}

#[derive(Default)]
struct Report {
    findings: Vec<SiteFinding>,
}

impl Report {
    /// A `DEFAULT` line is applied many times, and is reported once. Warnings never crowd out errors.
    fn add(&mut self, file: &str, diagnostic: Diagnostic) {
        let room = if diagnostic.severity == Severity::Error { MAX_FINDINGS } else { MAX_FINDINGS / 2 };
        let finding = SiteFinding { file: file.to_owned(), line: 0, diagnostic };
        if self.findings.len() < room && !self.findings.contains(&finding) {
            self.findings.push(finding);
        }
    }

    fn error(&mut self, entry: &Entry, code: &str, message: String) {
        self.add(&entry.file, Diagnostic::error(code, entry.span.clone(), message));
    }

    fn warning(&mut self, entry: &Entry, code: &str, message: String) {
        self.add(&entry.file, Diagnostic::warning(code, entry.span.clone(), message));
    }

    /// Reports what went wrong in applying `entry`, if anything did.
    fn check<T>(&mut self, entry: &Entry, outcome: Result<T, SettingError>) -> Option<T> {
        let error = match outcome {
            Ok(value) => return Some(value),
            Err(error) => error,
        };
        let message = error.describe(&excerpt(&entry.key), &excerpt(&entry.value));
        match error {
            SettingError::UnknownKey => self.warning(entry, "unknown-setting", message),
            SettingError::NotModelled => self.warning(entry, "not-modelled", message),
            SettingError::Expected(_) | SettingError::NoSuch { .. } => {
                self.error(entry, "bad-value", message)
            }
        }
        None
    }
}

/// The lines that start with `key`.
fn lines_about<'a>(lines: &'a [Line], key: &'a str) -> impl Iterator<Item = &'a Line> {
    lines.iter().filter(move |line| line.head.is(key))
}

/// Enough of `text` to recognise it in a message.
fn excerpt(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((cut, _)) => format!("{}...", &text[..cut]),
        None => text.to_owned(),
    }
}
