//! The tabs that a site adds to every job's page: the contents of `tabs.toml`.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::diagnostic::Diagnostic;
use crate::format::{TOML_FORMAT, read_toml, toml_string};

pub const TABS_TOML: &str = "tabs.toml";

const MOST_TABS: usize = 12;
const LONGEST_LABEL: usize = 40;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct JobTabs {
    format: u32,
    #[serde(rename = "tab")]
    pub tabs: Vec<JobTab>,
    /// What the tabs may run, by file name.
    pub scripts: BTreeMap<String, String>,
}

/// A page that an administrator has added to every job.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "WrittenTab")]
pub struct JobTab {
    pub label: String,
    pub kind: TabKind,
    /// A command line or an address, in which `%J` stands for the job's id.
    pub source: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TabKind {
    Command,
    Link,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenTab {
    label: String,
    command: Option<String>,
    link: Option<String>,
}

impl JobTabs {
    pub fn parse(text: &str) -> Result<Self, Box<Diagnostic>> {
        let problem = |span, message: &str| Box::new(Diagnostic::error("bad-tabs-toml", span, message));
        let file: Self = read_toml(text).map_err(|(span, message)| problem(span, &message))?;
        if let Some(name) =
            file.scripts.keys().find(|name| name.contains('/') || name.trim_matches('.').is_empty())
        {
            return Err(problem(0..0, &format!("the script \"{name}\" needs a plain file name")));
        }
        file.check().map_err(|complaint| problem(0..0, &complaint))?;
        Ok(file)
    }

    /// What keeps these tabs from standing together.
    pub fn check(&self) -> Result<(), String> {
        let is_repeat = |&(index, tab): &(usize, &JobTab)| {
            self.tabs[..index].iter().any(|other| other.label == tab.label)
        };
        if self.tabs.len() > MOST_TABS {
            return Err(format!("a site has at most {MOST_TABS} job tabs"));
        }
        let repeat = self.tabs.iter().enumerate().find(is_repeat);
        repeat.map_or(Ok(()), |(_, tab)| Err(format!("there is already a tab labelled {}", tab.label)))
    }

    pub fn in_toml(&self) -> String {
        let mut text = format!("format = {TOML_FORMAT}\n");
        for JobTab { label, kind, source } in &self.tabs {
            text += &format!(
                "\n[[tab]]\nlabel = {}\n{} = {}\n",
                toml_string(label),
                kind.name(),
                toml_string(source)
            );
        }
        text.extend((!self.scripts.is_empty()).then_some("\n[scripts]\n"));
        for (name, script) in &self.scripts {
            let is_plain = !script.contains("'''") && script.chars().all(|it| it == '\n' || !it.is_control());
            let script = if is_plain { format!("'''\n{script}'''") } else { toml_string(script) };
            text += &format!("{} = {script}\n", toml_string(name));
        }
        text
    }
}

impl JobTab {
    /// `Err` says what is wrong with it.
    pub fn new(label: &str, kind: TabKind, source: &str) -> Result<Self, String> {
        let (label, source) = (label.trim(), source.trim());
        let is_web_address = ["https://", "http://"].iter().any(|scheme| {
            source.strip_prefix(scheme).is_some_and(|rest| !rest.is_empty() && !rest.contains(' '))
        });
        let complaint = match kind {
            _ if label.is_empty() => "a tab needs a label".into(),
            _ if label.chars().count() > LONGEST_LABEL => {
                format!("a label has at most {LONGEST_LABEL} characters")
            }
            _ if source.is_empty() => format!("a tab needs a {}", kind.name()),
            _ if label.chars().chain(source.chars()).any(char::is_control) => {
                format!("a tab's label and {} are one line each", kind.name())
            }
            TabKind::Link if !is_web_address => {
                "a link starts with https:// or http://, and has no spaces".into()
            }
            _ => return Ok(Self { label: label.into(), kind, source: source.into() }),
        };
        Err(complaint)
    }

    pub fn source_for(&self, job: &str) -> String {
        self.source.replace("%J", job)
    }
}

impl TabKind {
    /// Its key in `site.toml`, and its option of `jobtab`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Command => "command",
            Self::Link => "link",
        }
    }
}

impl TryFrom<WrittenTab> for JobTab {
    type Error = String;

    fn try_from(WrittenTab { label, command, link }: WrittenTab) -> Result<Self, String> {
        match (command, link) {
            (Some(command), None) => Self::new(&label, TabKind::Command, &command),
            (None, Some(link)) => Self::new(&label, TabKind::Link, &link),
            _ => Err("a tab has either a `command` or a `link`".into()),
        }
    }
}
