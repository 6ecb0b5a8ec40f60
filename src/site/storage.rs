//! A site's file systems, with their quotas and purges. `docs/reference/site-toml.md` describes the keys.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{About, Node};
use crate::units::{DAY, HOUR, Megabytes, Seconds, Time, format_moment_as, parse_bytes};

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StorageArea {
    /// `{user}`, `{group}` and `{job}` give each of those a folder.
    pub path: String,
    pub kind: StorageKind,
    #[serde(default)]
    pub description: String,
    /// `None` where the site does not say.
    pub backed_up: Option<bool>,
    mount: Option<String>,
    pub size: Option<Size>,
    #[serde(default)]
    pub read_only: bool,
    pub mode: Option<u32>,
    /// Only personas start with a folder.
    #[serde(default)]
    pub on_request: bool,
    /// The variable that names the folder.
    pub variable: Option<String>,
    /// A link to the folder, from the home.
    pub link: Option<String>,
    #[serde(default)]
    pub contents: BTreeMap<String, Size>,
    pub lustre: Option<Lustre>,
    /// In a second.
    pub read_speed: Option<Size>,
    pub quota: Option<QuotaRule>,
    pub purge: Option<Purge>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StorageKind {
    #[default]
    Home,
    /// A folder for each user, besides the home.
    User,
    Project,
    Scratch,
    Datasets,
    /// Each node has its own.
    NodeLocal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Size {
    pub bytes: u64,
    /// 1000 or 1024, as it was written.
    pub base: u64,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lustre {
    pub name: String,
    /// How many object storage targets it has.
    pub targets: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct QuotaRule {
    pub per: QuotaScope,
    pub size: Option<Size>,
    pub files: Option<u64>,
    pub soft_size: Option<Size>,
    pub soft_files: Option<u64>,
    pub grace_days: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum QuotaScope {
    /// All that is in the folder, whoever owns it.
    #[default]
    Folder,
    /// All that one owns on the file system.
    User,
    Group,
}

/// A clean-up that looks at the area once a day.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Purge {
    pub days: u32,
    #[serde(default)]
    pub counts_changes: bool,
    #[serde(default)]
    pub hour: u32,
    pub warn_days: Option<u32>,
    /// With one, it deletes on that day only.
    pub day_of_month: Option<u32>,
    #[serde(default)]
    pub warn_on: Vec<u32>,
    pub list: Option<String>,
}

impl StorageArea {
    pub fn path_for(&self, user: &str) -> String {
        self.path.replace("{user}", user)
    }

    /// The folder that holds the whole area.
    pub fn top(&self) -> &str {
        match self.path.split_once('{') {
            Some((fixed, _)) => &fixed[..fixed.rfind('/').unwrap_or(0).max(1)],
            None => &self.path,
        }
    }

    /// The root of its file system.
    pub fn mount(&self) -> &str {
        self.mount.as_deref().unwrap_or(self.top())
    }

    /// `path` is absolute.
    pub fn holds(&self, path: &str) -> bool {
        is_within(path, self.top())
    }

    pub fn is_for_each(&self, holder: &str) -> bool {
        self.path.contains(&format!("{{{holder}}}"))
    }

    /// Whose use is counted here, even where nobody has a limit.
    pub fn scope(&self) -> QuotaScope {
        match &self.quota {
            Some(rule) => rule.per,
            None if self.top() != self.path && self.lustre.is_none() => QuotaScope::Folder,
            None => QuotaScope::User,
        }
    }

    /// Whether the site counts in powers of 1000 or of 1024 here.
    pub fn base(&self) -> u64 {
        let quota = self.quota.as_ref().and_then(|quota| quota.size.or(quota.soft_size));
        quota.or(self.size).map_or(1024, |size| size.base)
    }

    /// Spells out the short forms. `Err` holds the key at fault and what it must be.
    pub(super) fn settle(&mut self) -> Result<(), (&'static str, &'static str)> {
        self.path.truncate(self.path.trim_end_matches('/').len());
        let bare =
            ["{user}", "{group}", "{job}"].iter().fold(self.path.clone(), |path, it| path.replace(it, ""));
        let purge = |holds: fn(&Purge) -> bool| self.purge.as_ref().is_none_or(holds);
        let checks = [
            ("path", "a folder from /, with no braces but {user}, {group} and {job}", {
                self.path.starts_with('/') && !bare.contains(['{', '}']) && self.top() != "/"
            }),
            ("mount", "the area's folder, or one above it", {
                self.path.starts_with('/') && self.mount().len() > 1 && is_within(self.top(), self.mount())
            }),
            ("targets", "from 1 to 1000", self.lustre.iter().all(|it| (1..=1000).contains(&it.targets))),
            ("read_speed", "above 0", self.read_speed.is_none_or(|speed| speed.bytes > 0)),
            ("days", "from 1 to 3650", purge(|it| (1..=3650).contains(&it.days))),
            ("warn_days", "less than the purge's days", purge(|it| it.warn_days < Some(it.days))),
            ("hour", "from 0 to 23", purge(|it| it.hour < 24)),
            (
                "day_of_month",
                "from 1 to 28",
                purge(|it| it.day_of_month.iter().all(|day| (1..=28).contains(day))),
            ),
            ("warn_on", "days from 1 to 28", purge(|it| it.warn_on.iter().all(|day| (1..=28).contains(day)))),
        ];
        checks.into_iter().find(|check| !check.2).map_or(Ok(()), |(key, rule, _)| Err((key, rule)))
    }
}

impl Purge {
    /// Its first daily run at or after `time`.
    pub fn next_run(&self, time: Time) -> Time {
        time + (Seconds::from(self.hour) * HOUR - time).rem_euclid(DAY)
    }

    /// Its first run at or after `time` that deletes anything.
    pub fn next_deletion(&self, time: Time) -> Time {
        let first = self.next_run(time);
        let deletes = |run: &Time| self.day_of_month.is_none_or(|day| day == day_of_month(*run));
        (0..=31).map(|days| first + days * DAY).find(deletes).unwrap_or(first)
    }

    /// When a file that was last used at `used` is old enough to go.
    pub fn ripe_at(&self, used: Time) -> Time {
        used.saturating_add(Seconds::from(self.days) * DAY)
    }

    pub fn is_warning_day(&self, time: Time) -> bool {
        self.warn_on.contains(&day_of_month(time))
    }
}

impl About {
    /// The innermost area that holds an absolute path.
    pub fn area_of(&self, path: &str) -> Option<&StorageArea> {
        self.storage.iter().rev().filter(|area| area.holds(path)).max_by_key(|area| area.top().len())
    }

    /// How long `node` takes to read `size` from `area`, or else from the first shared area with a speed.
    pub fn reading_time(&self, size: Megabytes, area: Option<&StorageArea>, node: Option<&Node>) -> Seconds {
        let is_shared = |area: &StorageArea| area.kind != StorageKind::NodeLocal;
        let mut areas = area.into_iter().chain(self.storage.iter().filter(|area| is_shared(area)));
        let Some((area, speed)) = areas.find_map(|area| Some((area, area.read_speed?))) else { return 0 };
        let is_slow = self
            .slow_storage_feature
            .as_ref()
            .zip(node)
            .is_some_and(|(slow, node)| is_shared(area) && node.features.contains(slow));
        let ratio = self.slow_storage_ratio.filter(|_| is_slow).unwrap_or(1.0);
        libm::ceil(size as f64 * 1_048_576.0 / speed.bytes as f64 * ratio).min(1e9) as Seconds
    }
}

impl TryFrom<String> for Size {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let bytes = parse_bytes(&text).filter(|&bytes| bytes < 1 << 62);
        let bytes = bytes.ok_or_else(|| format!("\"{text}\" is not a size such as 200G or 20TB"))?;
        Ok(Self { bytes, base: if text.ends_with('B') && !text.ends_with("iB") { 1000 } else { 1024 } })
    }
}

fn is_within(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder.trim_end_matches('/'))
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

fn day_of_month(time: Time) -> u32 {
    format_moment_as(time, "%d").parse().unwrap_or(0)
}
