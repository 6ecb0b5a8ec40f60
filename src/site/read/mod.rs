//! Reads a site from Slurm's own files.

mod about;
mod accounts;
mod cloud;
mod config;
mod gres;
mod lists;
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

use self::lists::Lists;
use self::syntax::{Entry, Line, read_lines};
use super::{JobTabs, SettingError, Site, TABS_TOML};
use crate::diagnostic::{Diagnostic, Severity, line_of};
use crate::input::{SizeLimit, limits, plain_settings, plain_text, unix_text};

pub const SLURM_CONF: &str = "slurm.conf";
pub const GRES_CONF: &str = "gres.conf";
pub const ACCOUNTS_CFG: &str = "accounts.cfg";
pub const SITE_TOML: &str = "site.toml";
pub const WEIGHTS_TOML: &str = "weights.toml";
pub const SNAPSHOT_FILE: &str = "snapshot.txt";
/// Stands for a file's name in findings about overrides.
const OVERRIDES: &str = "--set";

const TOO_LARGE: &str = "too-large";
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
    /// Its span is in the file's plain text, which has no byte order mark or the like.
    pub diagnostic: Diagnostic,
}

impl Site {
    /// Each of `overrides` is a line of `slurm.conf` that wins over the file's own.
    pub fn read(files: &SiteFiles, overrides: &[String]) -> SiteReading {
        let (overrides, mut report) = (overrides.join("\n"), Report::default());
        let blank = || Site { accounts: super::Accounts::with_root(), ..Site::default() };
        if let Err((file, problem)) = check_files(files) {
            let diagnostic = Diagnostic::error("bad-site", 0..0, problem);
            return SiteReading {
                site: blank(),
                findings: vec![SiteFinding { file: file.into(), line: 1, diagnostic }],
            };
        }
        let plain = files.in_plain_text();
        let mut site = read_site(&plain, &overrides, &mut report).unwrap_or_else(blank);
        site.snapshot = files.0.get(SNAPSHOT_FILE).map(|text| (*plain_text(text)).into());
        for finding in &mut report.findings {
            let text = plain.find(&finding.file).map_or(overrides.as_str(), |(_, text)| text);
            finding.line = line_of(text, finding.diagnostic.span.start);
        }
        SiteReading { site, findings: report.findings }
    }
}

impl SiteFiles {
    pub fn new(files: &[(&str, &str)]) -> Self {
        Self(files.iter().map(|&(name, text)| (name.to_owned(), text.to_owned())).collect())
    }

    /// What one file may hold, for a reader that can refuse it unread.
    pub fn limit_of(name: &str) -> &'static SizeLimit {
        match name {
            SNAPSHOT_FILE => limits::IMPORT,
            _ if name.ends_with(".toml") => limits::TOML,
            _ => limits::SITE,
        }
    }

    /// What they may hold together. The snapshot does not count.
    pub fn check_size(&self) -> Result<(), String> {
        limits::SITE_FILES.check(self.0.len())?;
        limits::SITE.check(self.described().map(|(_, text)| text.len()).sum())
    }

    /// All but the snapshot.
    fn described(&self) -> impl Iterator<Item = (&String, &String)> {
        self.0.iter().filter(|(name, _)| *name != SNAPSHOT_FILE)
    }

    /// Each line keeps its number. Scripts and TOML strings may mean any character, so only their line ends change.
    fn in_plain_text(&self) -> Self {
        let mut plain = Self::default();
        for (name, text) in self.described() {
            let is_verbatim = name.ends_with(".toml")
                || name.ends_with(".sh")
                || text.trim_start_matches('\u{feff}').starts_with("#!");
            plain.0.insert(
                name.clone(),
                if is_verbatim { unix_text(text).into() } else { plain_settings(text) },
            );
        }
        plain
    }

    /// The name and text of the file at `path`. Folders differ from machine to machine, so the name is enough.
    fn find(&self, path: &str) -> Option<(&str, &str)> {
        let by_name = || self.0.iter().find(|(name, _)| name.rsplit('/').next() == path.rsplit('/').next());
        self.0.get_key_value(path).or_else(by_name).map(|(name, text)| (name.as_str(), text.as_str()))
    }
}

impl SiteFinding {
    /// Whether it is likely to be a slip, such as a misspelt key. Most real sites have settings that are not
    /// modelled, so those count only in an override, which the user has just typed.
    pub fn is_slip(&self) -> bool {
        self.file == OVERRIDES || !["not-modelled", "unknown-qos"].contains(&self.diagnostic.code.as_str())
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
        let severity = self.diagnostic.severity.name();
        write!(formatter, "{}:{}: {severity}: {}", self.file, self.line, self.diagnostic.message)
    }
}

/// `Err` has the file at fault, and the cause.
fn check_files(files: &SiteFiles) -> Result<(), (&str, String)> {
    if files.find(SLURM_CONF).is_none() {
        return Err((SLURM_CONF, "a site needs a file named slurm.conf".into()));
    }
    for (name, text) in &files.0 {
        SiteFiles::limit_of(name).check(text.len()).map_err(|refusal| (name.as_str(), refusal))?;
    }
    files.check_size().map_err(|refusal| (SLURM_CONF, refusal))
}

/// Each step needs what those before it have read. `None` past a limit, where further findings would be its echoes.
fn read_site(files: &SiteFiles, overrides: &str, report: &mut Report) -> Option<Site> {
    let mut lines_of = |path| files.find(path).map(|(name, text)| read_lines(files, name, text, report));
    let mut lines = lines_of(SLURM_CONF).unwrap_or_default();
    let gres_lines = lines_of(GRES_CONF).unwrap_or_default();
    lines.extend(read_lines(files, OVERRIDES, overrides, report));
    report.within_limits()?;

    let (mut site, mut lists) = (Site::default(), Lists::default());
    config::read(&mut site, &lines, report);
    nodes::read(&mut site, &lines, &mut lists, report);
    report.within_limits()?;
    gres::read(&mut site, &gres_lines, &mut lists, report);
    site.accounts = match files.find(ACCOUNTS_CFG) {
        Some((name, text)) => accounts::read(name, text, report),
        None => accounts::stand_in(&lines, report),
    };
    report.within_limits()?;
    partitions::read(&mut site, &lines, &mut lists, report);
    report.within_limits()?;
    about::read(&mut site, files.find(SITE_TOML), report);
    cloud::read(&mut site, &lines, files, &mut lists, report);
    templates::read(&mut site, files, report);
    match files.find(TABS_TOML).map(|(name, text)| (name, JobTabs::parse(text))) {
        Some((_, Ok(tabs))) => site.about.job_tabs = tabs,
        Some((name, Err(problem))) => report.add(name, *problem),
        None => {}
    }
    if let Some(file) = files.find(WEIGHTS_TOML) {
        weights::read(&mut site, file, &lines, report);
    }
    let lacks_a_file = report.findings.iter().any(|finding| finding.diagnostic.code == "bad-include");
    if !lacks_a_file && site.partitions.iter().all(|partition| partition.nodes.is_empty()) {
        let problem = Diagnostic::error("bad-site", 0..0, "no partition has a node, so no job could run");
        report.add(SLURM_CONF, problem.with_help("A site needs NodeName= lines and a PartitionName= line."));
    }
    Some(site)
}

#[derive(Default)]
struct Report {
    findings: Vec<SiteFinding>,
    /// A limit has been passed, or there are more errors than are listed.
    is_final: bool,
}

impl Report {
    /// A `DEFAULT` line is applied many times, and is reported once. Warnings never crowd out errors.
    fn add(&mut self, file: &str, diagnostic: Diagnostic) {
        let room = if diagnostic.severity == Severity::Error { MAX_FINDINGS } else { MAX_FINDINGS / 2 };
        let finding = SiteFinding { file: file.to_owned(), line: 0, diagnostic };
        if !self.is_final && self.findings.len() < room && !self.findings.contains(&finding) {
            self.is_final = finding.diagnostic.code == TOO_LARGE || self.findings.len() + 1 == MAX_FINDINGS;
            self.findings.push(finding);
        }
    }

    /// `None` when reading should stop.
    fn within_limits(&self) -> Option<()> {
        (!self.is_final).then_some(())
    }

    /// Whether `amount` is within `limit`. If not, that is reported at `entry`.
    fn allows(&mut self, entry: &Entry, amount: usize, limit: &'static SizeLimit) -> bool {
        self.check(entry, super::values::limited(amount, limit)).is_some()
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
            SettingError::TooLarge(_) => self.error(entry, TOO_LARGE, message),
            SettingError::Expected(_) | SettingError::NoSuch { .. } => {
                self.error(entry, "bad-value", message)
            }
        }
        None
    }
}

/// Warns of each key of `line` that is not among `known`, which has spaces between its keys.
fn check_keys(line: &Line, known: &str, report: &mut Report) {
    for entry in line.entries().filter(|entry| !known.split(' ').any(|key| entry.is(key))) {
        report.check::<()>(entry, Err(SettingError::UnknownKey));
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
