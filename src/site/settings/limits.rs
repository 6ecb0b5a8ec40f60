//! The limits of associations and QOS: one table for reading, showing and changing them.

use super::SettingError;
use super::values::{self, SettingResult};
use crate::site::{Association, JobLimits, Qos, UsageLimits};
use crate::units::{Seconds, TresError, TresMap, UNLIMITED, parse_tres_changes};

#[derive(Debug, PartialEq)]
pub struct Limit {
    /// Its names, the fullest first. An association that cannot have the limit has none.
    association_names: &'static str,
    qos_names: &'static str,
    place: Place,
}

/// The two kinds of thing that have limits. They name some of them differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder {
    Association,
    Qos,
}

/// A limit's value, or a change to it. `None` is no limit; a change keeps the resources that it does not name.
#[derive(Clone, Debug, PartialEq)]
pub enum LimitValue {
    Count(Option<u32>),
    Wall(Option<Seconds>),
    Tres(TresMap<Option<u64>>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Place {
    Group(Usage),
    PerUser(Usage),
    PerAccount(Usage),
    JobWall,
    JobTres,
    JobTresPerNode,
    JobTresMinutes,
    JobMinTres,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Usage {
    RunningJobs,
    SubmittedJobs,
    Tres,
    TresRunningMinutes,
    TresMinutes,
    Wall,
}

const fn limit(association_names: &'static str, qos_names: &'static str, place: Place) -> Limit {
    Limit { association_names, qos_names, place }
}

const fn shared(names: &'static str, place: Place) -> Limit {
    limit(names, names, place)
}

#[rustfmt::skip]
pub const LIMITS: &[Limit] = &[
    shared("GrpJobs", Place::Group(Usage::RunningJobs)),
    shared("GrpSubmitJobs", Place::Group(Usage::SubmittedJobs)),
    shared("GrpTRES", Place::Group(Usage::Tres)),
    shared("GrpTRESMins", Place::Group(Usage::TresMinutes)),
    shared("GrpTRESRunMins", Place::Group(Usage::TresRunningMinutes)),
    shared("GrpWall", Place::Group(Usage::Wall)),
    limit("MaxJobs", "MaxJobsPerUser MaxJobsPU", Place::PerUser(Usage::RunningJobs)),
    limit("", "MaxJobsPerAccount MaxJobsPerAcct MaxJobsPA", Place::PerAccount(Usage::RunningJobs)),
    limit("MaxSubmitJobs", "MaxSubmitJobsPerUser MaxSubmitJobsPU MaxSubmitPU", Place::PerUser(Usage::SubmittedJobs)),
    limit("", "MaxSubmitJobsPerAccount MaxSubmitJobsPerAcct MaxSubmitJobsPA MaxSubmitPA", Place::PerAccount(Usage::SubmittedJobs)),
    shared("MaxTRESPerJob MaxTRESPJ", Place::JobTres),
    shared("MaxTRESPerNode MaxTRESPN", Place::JobTresPerNode),
    limit("", "MaxTRESPerUser MaxTRESPU", Place::PerUser(Usage::Tres)),
    limit("", "MaxTRESPerAccount MaxTRESPerAcct MaxTRESPA", Place::PerAccount(Usage::Tres)),
    limit("", "MinTRESPerJob", Place::JobMinTres),
    shared("MaxTRESMinsPerJob MaxTRESMinsPJ", Place::JobTresMinutes),
    limit("", "MaxTRESRunMinsPerUser MaxTRESRunMinsPU", Place::PerUser(Usage::TresRunningMinutes)),
    limit("", "MaxTRESRunMinsPerAccount MaxTRESRunMinsPerAcct MaxTRESRunMinsPA", Place::PerAccount(Usage::TresRunningMinutes)),
    shared("MaxWallDurationPerJob", Place::JobWall),
];

/// Older names have a resource where the newer have `TRES`: `MaxCPUs=4` is `MaxTRES=cpu=4`.
const OLD_SPELLINGS: [(&str, &str); 5] =
    [("cpus", "cpu"), ("cpu", "cpu"), ("nodes", "node"), ("memory", "mem"), ("mem", "mem")];

impl Limit {
    /// The limit that `key` names or abbreviates, and the one resource that it is about if it is an older name.
    pub fn named(holder: Holder, key: &str) -> Option<(&'static Self, Option<&'static str>)> {
        let key = key.to_ascii_lowercase();
        let (kind, rest) = key.split_at_checked(3)?;
        let old =
            OLD_SPELLINGS.iter().find_map(|&(word, resource)| Some((rest.strip_prefix(word)?, resource)));
        let key = old.map_or(key.clone(), |(ending, _)| format!("{kind}tres{ending}"));
        let is_named = |limit: &&Self| limit.names(holder).any(|name| values::abbreviates(&key, name, 4));
        Some((LIMITS.iter().find(is_named)?, old.map(|(_, resource)| resource)))
    }

    /// Reads `key=value` as a change to a limit.
    pub(super) fn parse(
        holder: Holder,
        key: &str,
        value: &str,
    ) -> SettingResult<(&'static Self, LimitValue)> {
        let (limit, resource) = Self::named(holder, key).ok_or(SettingError::UnknownKey)?;
        let value = match limit.of_qos(&Qos::default()) {
            LimitValue::Count(_) => LimitValue::Count(values::count_unless_unlimited(value)?),
            LimitValue::Wall(_) => {
                LimitValue::Wall(Some(values::time_limit(value)?).filter(|&wall| wall < UNLIMITED))
            }
            LimitValue::Tres(_) => {
                tres(&resource.map_or(value.to_owned(), |name| format!("{name}={value}")))?
            }
        };
        Ok((limit, value))
    }

    fn names(&self, holder: Holder) -> impl Iterator<Item = &'static str> {
        let names = if holder == Holder::Qos { self.qos_names } else { self.association_names };
        names.split_whitespace()
    }

    /// The full name, if `holder` can have this limit.
    pub fn name(&self, holder: Holder) -> Option<&'static str> {
        self.names(holder).next()
    }

    /// Whether an association without this limit takes its parent's.
    pub fn is_inherited(&self) -> bool {
        !matches!(self.place, Place::Group(_))
    }

    /// The association's own value, not one that it inherits.
    pub fn of_association(&self, association: &Association) -> LimitValue {
        let Association { group, per_user, per_job, .. } = association;
        self.read([group, per_user, &UsageLimits::default()], per_job)
    }

    pub fn of_qos(&self, qos: &Qos) -> LimitValue {
        self.read([&qos.group, &qos.per_user, &qos.per_account], &qos.per_job)
    }

    fn read(&self, [group, per_user, per_account]: [&UsageLimits; 3], job: &JobLimits) -> LimitValue {
        let amounts = |map: &TresMap<u64>| {
            LimitValue::Tres(map.iter().map(|(tres, &n)| (tres.clone(), Some(n))).collect())
        };
        let of = |limits: &UsageLimits, usage| match usage {
            Usage::RunningJobs => LimitValue::Count(limits.running_jobs),
            Usage::SubmittedJobs => LimitValue::Count(limits.submitted_jobs),
            Usage::Tres => amounts(&limits.tres),
            Usage::TresRunningMinutes => amounts(&limits.tres_running_minutes),
            Usage::TresMinutes => amounts(&limits.tres_minutes),
            Usage::Wall => LimitValue::Wall(limits.wall),
        };
        match self.place {
            Place::Group(usage) => of(group, usage),
            Place::PerUser(usage) => of(per_user, usage),
            Place::PerAccount(usage) => of(per_account, usage),
            Place::JobWall => LimitValue::Wall(job.wall),
            Place::JobTres => amounts(&job.tres),
            Place::JobTresPerNode => amounts(&job.tres_per_node),
            Place::JobTresMinutes => amounts(&job.tres_minutes),
            Place::JobMinTres => amounts(&job.min_tres),
        }
    }

    pub(super) fn write(&self, value: &LimitValue, sets: [&mut UsageLimits; 3], job: &mut JobLimits) {
        let [group, per_user, per_account] = sets;
        let to = |limits: &mut UsageLimits, usage| match usage {
            Usage::RunningJobs => value.store_count(&mut limits.running_jobs),
            Usage::SubmittedJobs => value.store_count(&mut limits.submitted_jobs),
            Usage::Tres => value.store_amounts(&mut limits.tres),
            Usage::TresRunningMinutes => value.store_amounts(&mut limits.tres_running_minutes),
            Usage::TresMinutes => value.store_amounts(&mut limits.tres_minutes),
            Usage::Wall => value.store_wall(&mut limits.wall),
        };
        match self.place {
            Place::Group(usage) => to(group, usage),
            Place::PerUser(usage) => to(per_user, usage),
            Place::PerAccount(usage) => to(per_account, usage),
            Place::JobWall => value.store_wall(&mut job.wall),
            Place::JobTres => value.store_amounts(&mut job.tres),
            Place::JobTresPerNode => value.store_amounts(&mut job.tres_per_node),
            Place::JobTresMinutes => value.store_amounts(&mut job.tres_minutes),
            Place::JobMinTres => value.store_amounts(&mut job.min_tres),
        }
    }
}

impl LimitValue {
    /// This value, with `parent`'s where it has none.
    pub fn or(self, parent: Self) -> Self {
        match (self, parent) {
            (Self::Count(None) | Self::Wall(None), parent) => parent,
            (Self::Tres(own), Self::Tres(inherited)) => {
                Self::Tres(inherited.into_iter().chain(own).collect())
            }
            (own, _) => own,
        }
    }

    fn store_count(&self, target: &mut Option<u32>) {
        if let Self::Count(count) = self {
            *target = *count;
        }
    }

    fn store_wall(&self, target: &mut Option<Seconds>) {
        if let Self::Wall(wall) = self {
            *target = *wall;
        }
    }

    fn store_amounts(&self, target: &mut TresMap<u64>) {
        let Self::Tres(changes) = self else { return };
        for (tres, amount) in changes {
            match amount {
                Some(amount) => target.insert(tres.clone(), *amount),
                None => target.remove(tres),
            };
        }
    }
}

fn tres(list: &str) -> SettingResult<LimitValue> {
    parse_tres_changes(list).map(LimitValue::Tres).map_err(|error| match error {
        TresError::UnknownName(name) if name.contains('/') || name == "energy" => SettingError::NotModelled,
        TresError::UnknownName(name) => SettingError::no_such("resource", &name),
        TresError::BadValue(_) => SettingError::Expected("amounts such as cpu=8,mem=32G,gres/gpu=2"),
    })
}
