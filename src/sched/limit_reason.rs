//! A limit that a job runs into, and Slurm's name for it.

use std::fmt;

use crate::site::{AssociationId, QosId};
use crate::units::Tres;

/// It prints as Slurm's reason, such as `QOSMaxGRESPerUser`.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct BrokenLimit {
    pub holder: LimitHolder,
    pub kind: LimitKind,
    /// A count of jobs or resources, megabytes, or for `Wall` seconds.
    pub limit: u64,
    /// What the job alone comes to.
    pub wanted: u64,
}

/// Whose limit it is, and so whose jobs count towards it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LimitHolder {
    AssociationGroup(AssociationId),
    Association(AssociationId),
    QosGroup(QosId),
    QosUser(QosId),
    QosAccount(QosId),
    QosJob(QosId),
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub enum LimitKind {
    RunningJobs,
    SubmittedJobs,
    Wall,
    Amount(Tres),
    RunningMinutes(Tres),
    PerNode(Tres),
    Minutes(Tres),
    Minimum(Tres),
}

impl BrokenLimit {
    /// The job would break it even with no other job running.
    pub fn is_permanent(&self) -> bool {
        matches!(self.kind, LimitKind::Minimum(_)) || self.wanted > self.limit
    }

    /// The running jobs count for less each minute.
    pub(super) fn eases_with_time(&self) -> bool {
        matches!(self.kind, LimitKind::RunningMinutes(_)) && !self.is_permanent()
    }
}

impl fmt::Display for BrokenLimit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        use {LimitHolder as Holder, LimitKind as Kind};
        let of_association = matches!(self.holder, Holder::Association(_) | Holder::AssociationGroup(_));
        let owner = if of_association { "Assoc" } else { "QOS" };
        let is_group = matches!(self.holder, Holder::AssociationGroup(_) | Holder::QosGroup(_));
        let word = |tres: &Tres| match tres {
            Tres::Cpu => "Cpu",
            Tres::Memory if of_association => "Mem",
            Tres::Memory => "Memory",
            Tres::Node => "Node",
            Tres::Billing => "Billing",
            Tres::Gpu | Tres::GpuOfType(_) => "GRES",
            Tres::License(_) => "License",
        };
        // Slurm's oldest limits, on CPUs and nodes, have names that end in "Limit".
        let ending = |tres: &Tres| if matches!(tres, Tres::Cpu | Tres::Node) { "Limit" } else { "" };
        let name = match (&self.kind, self.holder) {
            (Kind::RunningJobs, _) if is_group => format!("{owner}GrpJobsLimit"),
            (Kind::RunningJobs, Holder::QosUser(_)) => "QOSMaxJobsPerUserLimit".into(),
            (Kind::RunningJobs, Holder::QosAccount(_)) => "MaxJobsPerAccount".into(),
            (Kind::RunningJobs, _) => "AssocMaxJobsLimit".into(),
            (Kind::SubmittedJobs, _) if is_group => format!("{owner}GrpSubmitJobsLimit"),
            (Kind::SubmittedJobs, Holder::QosUser(_)) => "QOSMaxSubmitJobPerUserLimit".into(),
            (Kind::SubmittedJobs, Holder::QosAccount(_)) => "MaxSubmitJobsPerAccount".into(),
            (Kind::SubmittedJobs, _) => "AssocMaxSubmitJobLimit".into(),
            (Kind::Wall, _) => format!("{owner}MaxWallDurationPerJobLimit"),
            (Kind::Amount(Tres::Memory), _) if is_group => format!("{owner}GrpMemLimit"),
            (Kind::Amount(tres), _) if is_group => format!("{owner}Grp{}{}", word(tres), ending(tres)),
            (Kind::Amount(tres), Holder::QosUser(_)) => {
                format!("QOSMax{}PerUser{}", word(tres), ending(tres))
            }
            (Kind::Amount(tres), Holder::QosAccount(_)) => format!("Max{}PerAccount", word(tres)),
            (Kind::Amount(tres), _) => format!("{owner}Max{}PerJob{}", word(tres), ending(tres)),
            (Kind::RunningMinutes(tres), Holder::QosUser(_)) => format!("Max{}RunMinsPerUser", word(tres)),
            (Kind::RunningMinutes(tres), Holder::QosAccount(_)) => {
                format!("Max{}RunMinsPerAccount", word(tres))
            }
            (Kind::RunningMinutes(Tres::Cpu), _) => format!("{owner}GrpCPURunMinutesLimit"),
            (Kind::RunningMinutes(tres), _) => format!("{owner}Grp{}RunMinutes", word(tres)),
            (Kind::PerNode(tres), _) => format!("{owner}Max{}PerNode", word(tres)),
            (Kind::Minutes(Tres::Cpu), _) => format!("{owner}MaxCpuMinutesPerJobLimit"),
            (Kind::Minutes(tres), _) => format!("{owner}Max{}MinutesPerJob", word(tres)),
            (Kind::Minimum(Tres::Cpu), _) => "QOSMinCpuNotSatisfied".into(),
            (Kind::Minimum(tres), _) => format!("QOSMin{}", word(tres)),
        };
        out.write_str(&name)
    }
}
