//! Slurm's accounting database: users, the tree of accounts, QOS and their limits.

use serde::{Deserialize, Serialize};

use super::PreemptMode;
use super::directory::Directory;
use crate::units::{Seconds, TresMap};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct UserId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct AssociationId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct QosId(pub usize);

/// Jobs and history refer to entries by position, so a removed entry stays, marked `deleted`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Accounts {
    pub users: Vec<User>,
    /// The root account is first.
    pub associations: Vec<Association>,
    /// `normal` is first.
    pub qos: Vec<Qos>,
    pub(super) directory: Directory,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct User {
    pub name: String,
    pub uid: u32,
    pub default_account: String,
    pub admin_level: AdminLevel,
    /// One of those who make the background load.
    pub is_simulated: bool,
    /// Only at a site with `[access]`.
    pub login: Option<super::Login>,
    pub deleted: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum AdminLevel {
    #[default]
    None,
    Operator,
    Administrator,
}

/// An account, or one user's membership of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Association {
    pub account: String,
    pub user: Option<UserId>,
    /// A user's account, or an account's parent. Only the root has none.
    pub parent: Option<AssociationId>,
    pub description: String,
    pub organization: String,
    pub shares: u32,
    pub priority: Option<u32>,
    /// The QOS that may be used; `None` takes the parent's.
    pub qos: Option<Vec<QosId>>,
    /// Whether `qos` came from changing the parent's list, and so follows later changes to it.
    pub qos_is_relative: bool,
    pub default_qos: Option<QosId>,
    /// `Grp...`: for this association and all below it together.
    pub group: UsageLimits,
    /// `MaxJobs` and `MaxSubmitJobs`: for each user below; one that is unset comes from the parent.
    pub per_user: UsageLimits,
    /// One that is unset comes from the parent.
    pub per_job: JobLimits,
    pub deleted: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Qos {
    pub name: String,
    pub description: String,
    pub priority: u32,
    /// Multiplies what a job adds to fair-share usage; `None` is 1.
    pub usage_factor: Option<f64>,
    /// Upper case, as in `DENYONLIMIT`.
    pub flags: Vec<String>,
    /// The QOS whose jobs this one may preempt, under `preempt/qos`.
    pub preempts: Vec<QosId>,
    pub preempt_mode: Option<PreemptMode>,
    pub grace_time: Seconds,
    pub group: UsageLimits,
    pub per_user: UsageLimits,
    pub per_account: UsageLimits,
    pub per_job: JobLimits,
    pub deleted: bool,
}

/// Limits on what a set of jobs holds at one time. Memory is in megabytes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct UsageLimits {
    pub running_jobs: Option<u32>,
    pub submitted_jobs: Option<u32>,
    pub tres: TresMap<u64>,
    /// `GrpTRESRunMins`: resources times the minutes left of running jobs.
    pub tres_running_minutes: TresMap<u64>,
    /// `GrpTRESMins`: resources times minutes, of past and running jobs.
    pub tres_minutes: TresMap<u64>,
    /// `GrpWall`: the run time of past and running jobs.
    pub wall: Option<Seconds>,
}

/// Limits on one job.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct JobLimits {
    pub wall: Option<Seconds>,
    pub tres: TresMap<u64>,
    pub tres_per_node: TresMap<u64>,
    pub tres_minutes: TresMap<u64>,
    pub min_tres: TresMap<u64>,
}

impl Accounts {
    pub const ROOT: AssociationId = AssociationId(0);

    pub fn user(&self, id: UserId) -> &User {
        &self.users[id.0]
    }

    pub fn association(&self, id: AssociationId) -> &Association {
        &self.associations[id.0]
    }

    pub fn qos(&self, id: QosId) -> &Qos {
        &self.qos[id.0]
    }

    pub fn qos_named(&self, name: &str) -> Option<QosId> {
        self.qos.iter().position(|qos| !qos.deleted && qos.name.eq_ignore_ascii_case(name)).map(QosId)
    }

    /// `id`, its parent and so on up to the root.
    pub fn lineage(&self, id: AssociationId) -> impl Iterator<Item = AssociationId> + '_ {
        std::iter::successors(Some(id), |&id| self.association(id).parent)
    }

    /// The first value that `pick` finds on the way from `id` to the root.
    pub fn inherited<'a, T>(
        &'a self,
        id: AssociationId,
        pick: impl Fn(&'a Association) -> Option<T>,
    ) -> Option<T> {
        self.lineage(id).find_map(|id| pick(self.association(id)))
    }

    pub fn allowed_qos(&self, id: AssociationId) -> &[QosId] {
        self.inherited(id, |entry| entry.qos.as_deref()).unwrap_or(&[QosId(0)])
    }

    /// Whether the user may act on other people's jobs.
    pub fn is_operator(&self, id: UserId) -> bool {
        self.user(id).admin_level >= AdminLevel::Operator
    }
}

impl Qos {
    pub fn has_flag(&self, flag: &str) -> bool {
        self.flags.iter().any(|known| known.eq_ignore_ascii_case(flag))
    }
}
