//! Reads the settings that `add` and `modify` are given, and lists them as Slurm does.

use super::filter::{Filter, Key};
use super::{Entity, Outcome, unsupported};
use crate::commands::accounting::{format_limit, tracked_resources};
use crate::site::values::abbreviates;
use crate::site::{
    Accounts, AdminLevel, AssociationSetting, Holder, Limit, LimitValue, ListChange, QOS_FLAGS, QosId,
    QosSetting, SettingError, Site,
};
use crate::units::Tres;

/// The order in which Slurm lists settings, by its labels for them.
const ASSOCIATION_ORDER: &str = "Fairshare GrpJobs GrpSubmitJobs GrpTRES GrpTRESMins GrpTRESRunMins GrpWall MaxJobs \
    MaxSubmitJobs MaxTRES MaxTRESPerNode MaxTRESMins MaxWall Parent Priority QOS DefQOS";
const QOS_ORDER: &str = "Flags GraceTime GrpJobs GrpSubmitJobs GrpTRES GrpTRESMins GrpTRESRunMins GrpWall \
    MaxJobsPerAccount MaxJobsPerUser MaxSubmitJobsPerAccount MaxSubmitJobsPerUser MaxTRESPerAccount MaxTRESPerJob \
    MaxTRESPerNode MaxTRESPerUser MinTRESPerJob MaxTRESMins MaxTRESRUNMinsPerAccount MaxTRESRUNMinsPerUser MaxWall \
    Preempt PreemptMode Priority UsageFactor";

#[derive(Default)]
pub struct Changes {
    pub association: Vec<AssociationSetting>,
    pub qos: Vec<QosSetting>,
    pub default_account: Option<String>,
    pub admin_level: Option<AdminLevel>,
    pub parent: Option<String>,
    pub resets_usage: bool,
}

impl Changes {
    pub fn parse(site: &Site, entity: Entity, words: &[&str]) -> Outcome<Self> {
        let mut changes = Self::default();
        for word in words {
            let (key, value) = word.split_once('=').ok_or_else(|| unknown_option(word))?;
            let value = value.trim_matches(['"', '\'']);
            if abbreviates(key, "RawUsage", 7) && value != "0" {
                return Err("sacctmgr: error: Raw usage can only be set to 0 (zero)\n".into());
            }
            changes.add(site, entity, key, value).map_err(|error| complaint(site, entity, word, &error))?;
        }
        Ok(changes)
    }

    /// For `add`, whose words also say what is added and where.
    pub fn parse_with_names(site: &Site, entity: Entity, words: &[&str]) -> Outcome<(Filter, Self)> {
        let is_name = |word: &&str| {
            let key =
                word.split_once('=').map_or(Some(entity.key()), |(key, _)| Key::named(key, entity.key()));
            key == Some(entity.key()) || matches!(key, Some(Key::Account | Key::Cluster))
        };
        let (names, settings): (Vec<&str>, Vec<&str>) = words.iter().copied().partition(is_name);
        Ok((Filter::parse(&names, entity.key())?, Self::parse(site, entity, &settings)?))
    }

    fn add(&mut self, site: &Site, entity: Entity, key: &str, value: &str) -> Result<(), SettingError> {
        match (entity, Key::named(key, Key::Id)) {
            _ if abbreviates(key, "RawUsage", 7) => self.resets_usage = true,
            (Entity::User, Some(Key::DefaultAccount)) => self.default_account = Some(value.to_lowercase()),
            (Entity::User, Some(Key::AdminLevel)) => self.admin_level = Some(AdminLevel::parse(value)?),
            (Entity::User, Some(Key::Partition)) => return Err(SettingError::NotModelled),
            (Entity::User, Some(Key::Description | Key::Organization)) => {
                return Err(SettingError::UnknownKey);
            }
            (Entity::Account, Some(Key::Parent)) => self.parent = Some(value.to_lowercase()),
            (Entity::Qos, _) => self.qos.push(QosSetting::parse(&site.accounts, key, value)?),
            _ => self.association.push(AssociationSetting::parse(&site.accounts, key, value)?),
        }
        match (self.association.last(), self.qos.last()) {
            (Some(AssociationSetting::Limit(_, value)), _) | (_, Some(QosSetting::Limit(_, value))) => {
                check_tracked(site, value)
            }
            _ => Ok(()),
        }
    }

    /// The lines under " Settings" for an account or a user.
    pub fn association_lines(&self, accounts: &Accounts) -> String {
        let labelled = self.association.iter().filter_map(|setting| describe_association(accounts, setting));
        let lines = in_order(
            ASSOCIATION_ORDER,
            labelled.chain(self.parent.clone().map(|parent| ("Parent", parent))).collect(),
        );
        lines.into_iter().map(|(label, value)| format!("  {label:<14}= {value}\n")).collect()
    }

    pub fn qos_lines(&self, accounts: &Accounts) -> String {
        let line = |(label, value)| match label {
            "MaxJobsPerUser" => format!("  {label} = {value}\n"),
            _ => format!("  {label:<25}= {value}\n"),
        };
        let labelled = self.qos.iter().filter_map(|setting| describe_qos(accounts, setting));
        in_order(QOS_ORDER, labelled.collect()).into_iter().map(line).collect()
    }
}

fn check_tracked(site: &Site, value: &LimitValue) -> Result<(), SettingError> {
    let LimitValue::Tres(amounts) = value else { return Ok(()) };
    let tracked = tracked_resources(site);
    let mut names = amounts.keys().filter(|tres| !matches!(tres, Tres::License(_))).map(Tres::to_string);
    let unknown = names.find(|name| !tracked.iter().any(|resource| resource.name == *name));
    unknown.map_or(Ok(()), |name| Err(SettingError::no_such("resource", &name)))
}

type Labelled = (&'static str, String);

fn in_order(order: &str, mut settings: Vec<Labelled>) -> Vec<Labelled> {
    settings.sort_by_key(|(label, _)| order.split(' ').position(|known| known == *label));
    settings
}

fn limit_label(limit: &Limit, holder: Holder) -> &'static str {
    match (limit.name(holder).unwrap_or_default(), holder) {
        ("MaxTRESPerJob", Holder::Association) => "MaxTRES",
        ("MaxTRESMinsPerJob", _) => "MaxTRESMins",
        ("MaxWallDurationPerJob", _) => "MaxWall",
        ("MaxTRESRunMinsPerAccount", _) => "MaxTRESRUNMinsPerAccount",
        ("MaxTRESRunMinsPerUser", _) => "MaxTRESRUNMinsPerUser",
        (name, _) => name,
    }
}

fn describe_association(accounts: &Accounts, setting: &AssociationSetting) -> Option<Labelled> {
    Some(match setting {
        AssociationSetting::Description(_) | AssociationSetting::Organization(_) => return None,
        AssociationSetting::Shares(shares) => ("Fairshare", shares.to_string()),
        AssociationSetting::Priority(priority) => {
            ("Priority", format_limit(&LimitValue::Count(*priority), "NONE"))
        }
        AssociationSetting::Qos(change) => ("QOS", describe_list(accounts, change)),
        AssociationSetting::DefaultQos(qos) => ("DefQOS", accounts.qos((*qos)?).name.clone()),
        AssociationSetting::Limit(limit, value) => {
            (limit_label(limit, Holder::Association), format_limit(value, "NONE"))
        }
    })
}

fn describe_qos(accounts: &Accounts, setting: &QosSetting) -> Option<Labelled> {
    Some(match setting {
        QosSetting::Description(_) => return None,
        QosSetting::Priority(priority) => ("Priority", priority.to_string()),
        QosSetting::UsageFactor(factor) => {
            ("UsageFactor", factor.map_or("NONE".into(), |factor| format!("{factor:.4}")))
        }
        QosSetting::Flags(change) => {
            ("Flags", crate::site::Qos { flags: change.added.clone(), ..Default::default() }.flag_names())
        }
        QosSetting::Preempts(change) => ("Preempt", describe_list(accounts, change)),
        QosSetting::PreemptMode(mode) => ("PreemptMode", (*mode)?.name().into()),
        QosSetting::GraceTime(grace) => ("GraceTime", grace.to_string()),
        QosSetting::Limit(limit, value) => (limit_label(limit, Holder::Qos), format_limit(value, "NONE")),
    })
}

fn describe_list(accounts: &Accounts, change: &ListChange<QosId>) -> String {
    if change.replaces {
        accounts.qos_names(&change.added)
    } else {
        accounts.signed_qos_names(&change.added, &change.removed)
    }
}

fn unknown_option(word: &str) -> String {
    format!(" Unknown option: {word}\n Use keyword 'where' to modify condition\n")
}

/// Slurm's words for a setting that it cannot take.
fn complaint(site: &Site, entity: Entity, word: &str, error: &SettingError) -> String {
    let (key, value) = word.split_once('=').unwrap_or((word, ""));
    let cause = match error {
        SettingError::UnknownKey => return unknown_option(word),
        SettingError::NotModelled => return unsupported(word),
        SettingError::NoSuch { kind: "QOS flag", .. } => {
            return format!(
                " Unknown QOS flag used in:\n  '{value}'\n Valid QOS flags are\n  '{}'\n",
                QOS_FLAGS.join(",")
            );
        }
        SettingError::NoSuch { kind: "QOS", name } if abbreviates(key, "DefaultQOS", 8) => {
            return format!("You gave a bad default qos '{name}'.  Use 'list qos' to get complete list.\n");
        }
        SettingError::NoSuch { kind: "QOS", name } => {
            let valid: Vec<&str> =
                site.accounts.qos.iter().filter(|qos| !qos.deleted).map(|qos| qos.name.as_str()).collect();
            format!("sacctmgr: error: You gave a bad qos '{name}'. Valid QOS's are {}\n", valid.join(","))
        }
        SettingError::NoSuch { name, .. } => {
            format!("sacctmgr: error: slurmdb_format_tres_str: no TRES known by type {name}\n")
        }
        SettingError::Expected(_) | SettingError::TooLarge(_) => {
            bad_value(if entity == Entity::Qos { Holder::Qos } else { Holder::Association }, key, value)
        }
    };
    if entity == Entity::Qos { cause } else { cause + &unknown_option(word) }
}

fn bad_value(holder: Holder, key: &str, value: &str) -> String {
    let other = if abbreviates(key, "FairShare", 1) { "FairShare" } else { key };
    match Limit::named(holder, key).map_or(other, |(limit, _)| limit_label(limit, holder)) {
        label if label.ends_with("Wall") => format!(" Bad {label} time format: {key}={value}\n"),
        label if label.contains("TRES") && !value.contains('=') => {
            format!("sacctmgr: error: slurmdb_format_tres_str: no TRES id found for {value}\n")
        }
        label => format!("sacctmgr: error: Invalid value for {label} ({value})\n"),
    }
}
