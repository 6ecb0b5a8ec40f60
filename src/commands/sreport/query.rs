//! What a report is asked for.

use crate::commands::accounting::tracked_resources;
use crate::commands::options::{self, Options};
use crate::site::Site;
use crate::site::values::{abbreviates, items};
use crate::units::{DAY, HOUR, Looking, MINUTE, Time, Tres, parse_moment};

pub struct Query<'a> {
    pub report: Report,
    /// Whole hours. The end is the first moment after the period.
    pub start: Time,
    pub end: Time,
    pub unit: Unit,
    /// By name, and `None` for one that no job here uses.
    pub resources: Vec<(String, Option<Tres>)>,
    /// Whether `--tres` named them.
    pub names_resources: bool,
    pub clusters: Vec<&'a str>,
    pub accounts: Vec<&'a str>,
    pub users: Vec<&'a str>,
    pub format: Option<&'a str>,
    pub top_count: usize,
    pub is_tree: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Report {
    Utilization,
    AccountsByUser,
    UsersByAccount,
    TopUsers,
}

/// How an amount of time is shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Time(TimeUnit),
    Percent,
    Both(TimeUnit),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct TimeUnit {
    pub name: &'static str,
    pub seconds: i64,
}

const SECONDS: TimeUnit = TimeUnit { name: "Seconds", seconds: 1 };
const MINUTES: TimeUnit = TimeUnit { name: "Minutes", seconds: MINUTE };
const HOURS: TimeUnit = TimeUnit { name: "Hours", seconds: HOUR };

const UNITS: [(&str, Unit); 7] = [
    ("Seconds", Unit::Time(SECONDS)),
    ("Minutes", Unit::Time(MINUTES)),
    ("Hours", Unit::Time(HOURS)),
    ("Percent", Unit::Percent),
    ("SecPer", Unit::Both(SECONDS)),
    ("MinPer", Unit::Both(MINUTES)),
    ("HourPer", Unit::Both(HOURS)),
];

impl<'a> Query<'a> {
    /// The period is yesterday unless the words say otherwise.
    pub fn parse(site: &Site, now: Time, options: &'a Options) -> Result<Self, String> {
        let unit = options.value("t").unwrap_or("Minutes");
        let today = now - now.rem_euclid(DAY);
        let mut query = Self {
            report: Report::named(&options.operands)?,
            start: today - DAY,
            end: today,
            unit: UNITS
                .iter()
                .find(|(name, _)| abbreviates(unit, name, 1))
                .ok_or(format!("unknown time format {unit}\n"))?
                .1,
            resources: resources(site, options.value("tres").unwrap_or("cpu"))?,
            names_resources: options.has("tres"),
            clusters: Vec::new(),
            accounts: Vec::new(),
            users: Vec::new(),
            format: None,
            top_count: 10,
            is_tree: false,
        };
        options.operands[2..].iter().try_for_each(|word| query.add_condition(word, now))?;
        let hour_after = |time: Time| time + (-time).rem_euclid(HOUR);
        query.start -= query.start.rem_euclid(HOUR);
        query.end = hour_after(query.end.min(now)).max(query.start + HOUR);
        Ok(query)
    }

    fn add_condition(&mut self, word: &'a str, now: Time) -> Result<(), String> {
        let (key, value) = word.split_once('=').unwrap_or((word, ""));
        let moment = || parse_moment(value, now, Looking::Back).map_err(|error| format!("{error}\n"));
        let known = ["Start", "End", "Accounts", "Users", "Format", "Clusters", "Tree", "TopCount"];
        match known.into_iter().find(|name| abbreviates(key, name, 1)) {
            Some("Start") => self.start = moment()?,
            Some("End") => self.end = moment()?,
            Some("Accounts") => self.accounts.extend(items(value)),
            Some("Users") => self.users.extend(items(value)),
            Some("Format") => self.format = Some(value),
            Some("Clusters") => self.clusters.extend(items(value)),
            Some("Tree") => self.is_tree = true,
            Some(_) => {
                self.top_count = value
                    .parse()
                    .map_err(|_| format!("sreport: error: Invalid value for TopCount ({value})\n"))?
            }
            None => return Err(format!(" Unknown condition: {word}\nUse keyword set to modify value\n")),
        }
        Ok(())
    }
}

impl Report {
    fn named(words: &[String]) -> Result<Self, String> {
        let unsupported = || options::unsupported("sreport", &format!("`{}`", words.join(" ")));
        let kind =
            words.first().ok_or("sreport: error: name a report, such as `sreport cluster utilization`\n")?;
        let is_kind = |full| abbreviates(kind, full, 1);
        if !is_kind("cluster") && !is_kind("user") {
            return Err(if is_kind("job") || is_kind("reservation") {
                unsupported()
            } else {
                format!("invalid keyword: {kind}\n")
            });
        }
        let name = words.get(1).ok_or(format!("too few arguments for keyword:{kind}\n"))?;
        let is = |full, shortest| abbreviates(name, full, shortest);
        match is_kind("user") {
            true if is("TopUsage", 1) => Ok(Self::TopUsers),
            true => Err(format!("Not valid report {name}\nValid user reports are, \"Top\"\n")),
            false if is("AccountUtilizationByUser", 1) => Ok(Self::AccountsByUser),
            false if is("UserUtilizationByAccount", 2) => Ok(Self::UsersByAccount),
            false if is("Utilization", 2) => Ok(Self::Utilization),
            false if is("AccountUtilizationByQOS", 1) || name.to_lowercase().contains("wckey") => {
                Err(unsupported())
            }
            false => Err(format!(
                "Not valid report {name}\nValid cluster reports are, \"AccountUtilizationByUser\", \
                 \"AccountUtilizationByQOS\", \"UserUtilizationByAccount\", \"UserUtilizationByWckey\", \
                 \"Utilization\", and \"WCKeyUtilizationByUser\"\n"
            )),
        }
    }
}

fn resources(site: &Site, list: &str) -> Result<Vec<(String, Option<Tres>)>, String> {
    let tracked = tracked_resources(site);
    let named = |word: &str| {
        let is_meant = |name: &&String| word.eq_ignore_ascii_case("all") || word.eq_ignore_ascii_case(name);
        tracked
            .iter()
            .map(|resource| &resource.name)
            .filter(is_meant)
            .map(|name| (name.clone(), Tres::parse(name)))
            .collect::<Vec<_>>()
    };
    let found: Vec<_> = items(list).flat_map(named).collect();
    if found.is_empty() { Err("sreport: fatal: No valid TRES given\n".into()) } else { Ok(found) }
}
