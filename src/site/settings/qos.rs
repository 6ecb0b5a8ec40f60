//! The settings of a QOS, in `accounts.cfg` and `sacctmgr`.

use super::list::unsigned;
use super::values::{self, SettingResult, abbreviates};
use super::{Holder, Limit, LimitValue, ListChange, SettingError};
use crate::site::{Accounts, PreemptMode, QosId};
use crate::units::Seconds;

/// In the order in which `sacctmgr` lists them.
pub const QOS_FLAGS: [&str; 11] = [
    "DenyOnLimit",
    "EnforceUsageThreshold",
    "NoReserve",
    "PartitionMaxNodes",
    "PartitionMinNodes",
    "OverPartQOS",
    "PartitionTimeLimit",
    "RequiresReservation",
    "NoDecay",
    "Relative",
    "UsageFactorSafe",
];

const NOT_MODELLED: [&str; 6] =
    ["grpjobsaccrue", "maxjobsaccrue", "minprio", "usagethres", "limitfactor", "preemptexempt"];

#[derive(Clone, Debug, PartialEq)]
pub enum QosSetting {
    Description(String),
    Priority(u32),
    UsageFactor(Option<f64>),
    /// In upper case.
    Flags(ListChange<String>),
    Preempts(ListChange<QosId>),
    /// `None` takes the cluster's.
    PreemptMode(Option<PreemptMode>),
    GraceTime(Seconds),
    Limit(&'static Limit, LimitValue),
}

impl QosSetting {
    /// `key` may be abbreviated, and may end in the sign of `+=` or `-=`.
    pub fn parse(accounts: &Accounts, key: &str, value: &str) -> SettingResult<Self> {
        let is = |full, shortest| abbreviates(unsigned(key), full, shortest);
        Ok(if is("Description", 1) {
            Self::Description(value.to_lowercase())
        } else if is("Priority", 3) {
            Self::Priority(values::count_unless_unlimited(value)?.unwrap_or(0))
        } else if is("UsageFactor", 6) {
            Self::UsageFactor(usage_factor(value)?)
        } else if is("Flags", 2) {
            Self::Flags(ListChange::parse(key, value, flag)?)
        } else if is("Preempt", 7) {
            Self::Preempts(ListChange::parse(key, value, |name| accounts.known_qos(name))?)
        } else if is("PreemptMode", 8) {
            let is_clusters = value.eq_ignore_ascii_case("cluster");
            Self::PreemptMode(if is_clusters { None } else { Some(values::preempt_mode(value)?) })
        } else if is("GraceTime", 3) {
            Self::GraceTime(values::count_unless_unlimited(value)?.unwrap_or(0).into())
        } else if NOT_MODELLED.iter().any(|start| key.to_ascii_lowercase().starts_with(start)) {
            return Err(SettingError::NotModelled);
        } else {
            let (limit, value) = Limit::parse(Holder::Qos, key, value)?;
            Self::Limit(limit, value)
        })
    }
}

impl Accounts {
    pub fn change_qos(&mut self, id: QosId, setting: &QosSetting) {
        let qos = &mut self.qos[id.0];
        match setting {
            QosSetting::Description(text) => qos.description = text.clone(),
            QosSetting::Priority(priority) => qos.priority = *priority,
            QosSetting::UsageFactor(factor) => qos.usage_factor = *factor,
            QosSetting::Flags(change) => change.apply(&mut qos.flags),
            QosSetting::Preempts(change) => change.apply(&mut qos.preempts),
            QosSetting::PreemptMode(mode) => qos.preempt_mode = *mode,
            QosSetting::GraceTime(grace) => qos.grace_time = *grace,
            QosSetting::Limit(limit, value) => {
                limit.write(
                    value,
                    [&mut qos.group, &mut qos.per_user, &mut qos.per_account],
                    &mut qos.per_job,
                );
            }
        }
    }

    pub(super) fn known_qos(&self, name: &str) -> SettingResult<QosId> {
        self.qos_named(name).ok_or_else(|| SettingError::no_such("QOS", name))
    }
}

fn usage_factor(value: &str) -> SettingResult<Option<f64>> {
    let factor = value.parse::<f64>().ok().filter(|&factor| factor == -1.0 || (0.0..=1e6).contains(&factor));
    Ok(Some(factor.ok_or(SettingError::Expected("a factor such as 0.5"))?).filter(|&factor| factor >= 0.0))
}

fn flag(name: &str) -> SettingResult<String> {
    let known = QOS_FLAGS.iter().find(|flag| flag.eq_ignore_ascii_case(name));
    known.map(|flag| flag.to_ascii_uppercase()).ok_or_else(|| SettingError::no_such("QOS flag", name))
}
