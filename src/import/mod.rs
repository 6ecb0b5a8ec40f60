//! Makes a site's folder from what an administrator or a user has, and says what became of it.

mod accounts;
mod archive;
mod contradictions;
mod description;
mod passwords;
mod queue;
mod scontrol;
mod sorting;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::fmt;

pub use archive::{pack, unpack};
use serde::Serialize;
pub use sorting::included_paths;

use self::sorting::Sorted;
use crate::diagnostic::Severity;
use crate::input::{limits, plain_text};
use crate::site::{
    ACCOUNTS_CFG, SITE_TOML, SLURM_CONF, SNAPSHOT_FILE, Site, SiteFiles, SiteFinding, Subject,
};
use crate::snapshot::{Fault, Output, Place, Snapshot};

#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    pub name: String,
    pub text: String,
}

/// An [`Input`] without what copying has added to it. Most need no change, and some are very large.
struct PlainInput<'a> {
    name: &'a str,
    text: Cow<'a, str>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Import {
    /// `None` when any remark is an error.
    pub site: Option<ImportedSite>,
    /// In the order of their kinds.
    pub remarks: Vec<Remark>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ImportedSite {
    pub files: SiteFiles,
    pub cluster_name: String,
    /// Whom to be at first.
    pub user: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Remark {
    pub kind: Kind,
    pub file: Option<String>,
    pub line: Option<usize>,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Error,
    Taken,
    Contradiction,
    Assumed,
    Skipped,
}

/// `current` is the site in use. A queue alone is added to it, and a snapshot of the same cluster
/// keeps what it says beyond Slurm, such as its templates and checks.
pub fn import(inputs: &[Input], current: Option<&SiteFiles>) -> Import {
    let mut report = Report::default();
    let site = build(inputs, current, &mut report).unwrap_or_else(|fault| {
        report.at(Kind::Error, Place { file: &fault.file, line: fault.line }, fault.message);
        None
    });
    if report.has_errors() {
        report.remarks.retain(|remark| remark.kind == Kind::Error);
    }
    report.remarks.sort_by_key(|remark| remark.kind);
    Import { site: site.filter(|_| !report.has_errors()), remarks: report.remarks }
}

fn build(
    inputs: &[Input],
    current: Option<&SiteFiles>,
    report: &mut Report,
) -> Result<Option<ImportedSite>, Fault> {
    if let (Err(refusal), Some(last)) = (check_size(inputs), inputs.last()) {
        return Err(Place { file: &last.name, line: 1 }.fault(refusal));
    }
    let inputs: &[PlainInput] = &inputs.iter().map(Input::plain).collect::<Vec<_>>();
    let Sorted { mut files, outputs, names } = sorting::sort(inputs, report);
    let mut output = Output::default();
    outputs.iter().try_for_each(|input| output.read(input.name, &input.text))?;
    let snapshot = Snapshot::within(&output)?;
    if report.has_errors() {
        return Ok(None);
    }

    let (has_conf, lists_nodes) = (files.0.contains_key(SLURM_CONF), scontrol::lists_nodes(&output));
    let live = lists_nodes.then(|| scontrol::convert(&output, report, !has_conf)).transpose()?;
    match (&live, current.filter(|_| snapshot.is_some())) {
        _ if has_conf => {}
        (Some(live), _) => _ = files.0.insert(SLURM_CONF.into(), live.text()),
        (None, Some(current)) => files = current.clone(),
        (None, None) => {
            let place = output.records.first().or(output.settings.first()).map(|record| record.place);
            let message =
                "nothing here describes a node; add slurm.conf, or the output of `scontrol show node`";
            let first = Place { file: inputs.first().map_or(SLURM_CONF, |input| input.name), line: 1 };
            return Err(place.unwrap_or(first).fault(message));
        }
    }
    let is_new = has_conf || live.is_some();
    if is_new && !files.0.contains_key(ACCOUNTS_CFG) {
        files.0.extend(
            accounts::write(&output, snapshot.as_ref(), report).map(|text| (ACCOUNTS_CFG.into(), text)),
        );
    }

    passwords::remove(&mut files, report);
    let reading = Site::read(&files, &[]);
    for finding in reading.findings.iter().filter(|_| is_new) {
        let name = names.get(&finding.file).unwrap_or(&finding.file);
        let place = match live.as_ref().filter(|_| !has_conf && finding.file == SLURM_CONF) {
            Some(live) => live.source_of(finding.line),
            // A file that was written here has no line to point at.
            None => inputs
                .iter()
                .any(|input| input.name == name.as_str())
                .then_some(Place { file: name, line: finding.line }),
        };
        report.finding(finding, place);
    }
    if reading.has_errors() {
        reading.first_error().filter(|_| !is_new).inspect(|finding| report.finding(finding, None));
        return Ok(None);
    }
    let site = reading.site;
    if is_new {
        description::summarise(&site, &files, report);
        contradictions::within(&site, report);
        if let Some(live) = live.as_ref().filter(|_| has_conf) {
            let running = Site::read(&SiteFiles::new(&[(SLURM_CONF, &live.text())]), &[]).site;
            contradictions::with_running_cluster(&site, &running, report);
        }
        let taker = snapshot.as_ref().and_then(|snapshot| snapshot.user);
        description::add(&mut files, &site, taker, current.filter(|_| snapshot.is_some()), report);
    }
    if let Some(snapshot) = snapshot.filter(|snapshot| queue::is_usable(&site, snapshot, &output, report)) {
        files.0.insert(SNAPSHOT_FILE.into(), snapshot.write());
    }
    let whole = Site::read(&files, &[]);
    whole.first_error().inspect(|finding| report.finding(finding, None));
    let user = whole.site.about.personas.first().map_or("root", |persona| &persona.user).to_owned();
    Ok(Some(ImportedSite { files, cluster_name: site.config.cluster_name, user }))
}

/// What may be imported at once.
pub fn check_size(inputs: &[Input]) -> Result<(), String> {
    limits::SITE_FILES.check(inputs.len())?;
    limits::IMPORT.check(inputs.iter().map(|input| input.text.len()).sum())
}

/// The snapshot in `input`, with names removed. It keeps those accounts and QOS that `site` names,
/// if it is of that cluster.
pub fn publishable_snapshot(input: &Input, site: &Site) -> Result<String, Fault> {
    let (input, mut output) = (input.plain(), Output::default());
    output.read(input.name, &input.text)?;
    let start = Place { file: input.name, line: 1 };
    let snapshot =
        Snapshot::within(&output)?.ok_or_else(|| start.fault("there is no snapshot of a queue here"))?;
    queue::check_visibility(&snapshot, &output).map_err(|cause| start.fault(cause))?;
    let nodes = output.records_of("NodeName").map(|node| node.name());
    Ok(snapshot.write_without_names(description::has_most_of(site, nodes).then_some(site)))
}

#[derive(Default)]
struct Report {
    remarks: Vec<Remark>,
    /// What `site.toml` is to mark as assumed.
    assumptions: Vec<(Subject, String)>,
}

impl Report {
    fn add(&mut self, kind: Kind, message: impl Into<String>) {
        self.remarks.push(Remark { kind, file: None, line: None, message: message.into() });
    }

    fn at(&mut self, kind: Kind, place: Place, message: impl Into<String>) {
        let (file, line, message) = (Some(place.file.to_owned()), Some(place.line), message.into());
        // Many nodes or partitions often say the same.
        if !self.remarks.iter().any(|remark| remark.message == message && kind != Kind::Error) {
            self.remarks.push(Remark { kind, file, line, message });
        }
    }

    fn assume(&mut self, subject: Subject, message: &str) {
        self.assumptions.push((subject, message.to_owned()));
        self.add(Kind::Assumed, message);
    }

    fn finding(&mut self, finding: &SiteFinding, place: Option<Place>) {
        let diagnostic = &finding.diagnostic;
        let kind = match diagnostic.code.as_str() {
            _ if diagnostic.severity == Severity::Error => Kind::Error,
            "not-modelled" | "unknown-setting" => Kind::Skipped,
            "unknown-qos" => Kind::Assumed,
            _ => Kind::Contradiction,
        };
        let help = diagnostic.help.as_ref().map(|help| format!(". {help}")).unwrap_or_default();
        let message = format!("{}{help}", diagnostic.message);
        match place {
            Some(place) => self.at(kind, place, message),
            None if self.remarks.iter().any(|remark| remark.message == message) => {}
            None => self.add(kind, message),
        }
    }

    fn has_errors(&self) -> bool {
        self.remarks.iter().any(|remark| remark.kind == Kind::Error)
    }
}

impl Input {
    /// A site's own scripts and descriptions are kept byte for byte.
    fn plain(&self) -> PlainInput<'_> {
        let is_kept = [".sh", ".toml"].iter().any(|ending| self.name.ends_with(ending));
        PlainInput {
            name: &self.name,
            text: if is_kept { self.text.as_str().into() } else { plain_text(&self.text) },
        }
    }
}

impl Import {
    /// For an import that was meant to bring a queue, and gave a site without one.
    pub fn why_no_queue(&self) -> String {
        let said = self.remarks.iter().find(|remark| remark.message.starts_with(queue::LEFT_OUT));
        said.map_or("This describes a cluster, but not its jobs.".into(), ToString::to_string)
    }
}

impl Kind {
    pub fn heading(self) -> &'static str {
        match self {
            Self::Error => "Errors",
            Self::Taken => "Taken",
            Self::Contradiction => "Contradictions",
            Self::Assumed => "Assumed",
            Self::Skipped => "Skipped",
        }
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(out, "{file}:{line}: {}", self.message),
            _ => out.write_str(&self.message),
        }
    }
}
