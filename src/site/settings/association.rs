//! The settings of accounts and of users' associations, in `accounts.cfg` and `sacctmgr`.

use super::list::unsigned;
use super::values::{self, SettingResult, abbreviates};
use super::{Holder, Limit, LimitValue, ListChange, SettingError};
use crate::site::{Accounts, AdminLevel, AssociationId, QosId, UsageLimits};

/// How a dump writes `Fairshare=parent`.
const PARENT_SHARES: &str = "2147483647";

#[derive(Clone, Debug, PartialEq)]
pub enum AssociationSetting {
    Description(String),
    Organization(String),
    Shares(u32),
    Priority(Option<u32>),
    Qos(ListChange<QosId>),
    DefaultQos(Option<QosId>),
    Limit(&'static Limit, LimitValue),
}

impl AssociationSetting {
    /// `key` may be abbreviated, and may end in the sign of `+=` or `-=`.
    pub fn parse(accounts: &Accounts, key: &str, value: &str) -> SettingResult<Self> {
        let is = |full, shortest| abbreviates(unsigned(key), full, shortest);
        Ok(if is("DefaultQOS", 8) {
            let is_none = value.is_empty() || value == "-1";
            Self::DefaultQos(if is_none { None } else { Some(accounts.known_qos(value)?) })
        } else if is("Description", 3) {
            Self::Description(value.to_lowercase())
        } else if is("Organization", 1) {
            Self::Organization(value.to_lowercase())
        } else if is("FairShare", 1) || is("Shares", 1) {
            if value.eq_ignore_ascii_case("parent") || value == PARENT_SHARES {
                return Err(SettingError::NotModelled);
            }
            Self::Shares(values::count_unless_unlimited(value)?.unwrap_or(1))
        } else if is("Priority", 2) {
            Self::Priority(values::count_unless_unlimited(value)?)
        } else if is("QOSLevel", 1) {
            Self::Qos(ListChange::parse(key, value, |name| accounts.known_qos(name))?)
        } else if is("GrpJobsAccrue", 8) || is("MaxJobsAccrue", 8) || is("MinPrioThresh", 4) {
            return Err(SettingError::NotModelled);
        } else {
            let (limit, value) = Limit::parse(Holder::Association, key, value)?;
            Self::Limit(limit, value)
        })
    }
}

impl Accounts {
    pub fn change_association(&mut self, id: AssociationId, setting: &AssociationSetting) {
        let entry = &mut self.associations[id.0];
        match setting {
            AssociationSetting::Description(text) => entry.description = text.clone(),
            AssociationSetting::Organization(text) => entry.organization = text.clone(),
            AssociationSetting::Shares(shares) => entry.shares = *shares,
            AssociationSetting::Priority(priority) => entry.priority = *priority,
            AssociationSetting::DefaultQos(qos) => entry.default_qos = *qos,
            AssociationSetting::Qos(change) => self.change_allowed_qos(id, change),
            AssociationSetting::Limit(limit, value) => {
                let sets = [&mut entry.group, &mut entry.per_user, &mut UsageLimits::default()];
                limit.write(value, sets, &mut entry.per_job);
            }
        }
    }

    /// The limit that applies to `id`: its own, or else one from above.
    pub fn effective_limit(&self, id: AssociationId, limit: &Limit) -> LimitValue {
        let above = self.lineage(id).skip(1).filter(|_| limit.is_inherited());
        let value_of = |id| limit.of_association(self.association(id));
        above.map(value_of).fold(value_of(id), LimitValue::or)
    }

    fn change_allowed_qos(&mut self, id: AssociationId, change: &ListChange<QosId>) {
        // Those below that only add to or take from this list follow it.
        let followers: Vec<AssociationId> = self.followers_of_qos(id).collect();
        let before = self.allowed_qos(id).to_vec();
        let mut after = before.clone();
        change.apply(&mut after);
        let passed_on = ListChange::between(&before, &after);
        for follower in followers {
            passed_on.apply(self.associations[follower.0].qos.get_or_insert_default());
        }
        let entry = &mut self.associations[id.0];
        entry.qos_is_relative = !change.replaces && (entry.qos.is_none() || entry.qos_is_relative);
        entry.qos = Some(after).filter(|list| entry.qos_is_relative || !list.is_empty());
    }

    /// The associations below `id` whose own list of QOS is a change to that of `id`.
    fn followers_of_qos(&self, id: AssociationId) -> impl Iterator<Item = AssociationId> {
        let inherits = |&above: &AssociationId| {
            self.association(above).qos.is_none() || self.association(above).qos_is_relative
        };
        // Listing the tree is slow, and a large dump gives every user a list.
        let has_members = self.association(id).user.is_none()
            && self.associations.iter().any(|entry| entry.parent == Some(id));
        let tree = if has_members { self.subtree(id) } else { Vec::new() };
        tree.into_iter().skip(1).filter(move |&below| {
            let mut between = self.lineage(below).take_while(|&above| above != id);
            self.association(below).qos_is_relative && between.all(|above| inherits(&above))
        })
    }
}

impl AdminLevel {
    pub fn parse(value: &str) -> SettingResult<Self> {
        let mut levels = [Self::None, Self::Operator, Self::Administrator].into_iter();
        let found = levels.find(|level| abbreviates(value, level.name(), 1));
        found.ok_or(SettingError::Expected("None, Operator or Administrator"))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::None => "None",
            Self::Operator => "Operator",
            Self::Administrator => "Administrator",
        }
    }
}
