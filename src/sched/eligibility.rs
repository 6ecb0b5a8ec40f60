//! What keeps a waiting job from being considered at all, however much is free.

use super::{Controller, Job, Reason};
use crate::site::{PartitionId, PartitionState};

impl Controller {
    /// False for a waiting job that only a person can get going, such as one that is held.
    pub fn could_start_unaided(&self, job: &Job) -> bool {
        let is_stuck = |job: &Job| match &job.reason {
            Reason::Limit(limit) => limit.is_permanent(),
            Reason::NodesUnavailable | Reason::NodesSpokenFor => {
                let could_fit = |&partition: &PartitionId| {
                    self.demand(job, partition).choose_idle_nodes(&self.candidate_nodes(job, partition))
                };
                job.partitions.iter().find_map(could_fit).is_none() && !self.fleet.has_stopping_nodes()
            }
            Reason::Reservation => self.reservation_of(job).is_none(),
            Reason::DependencyNeverSatisfied
            | Reason::NodesDown(_)
            | Reason::PartitionDown
            | Reason::PartitionInactive
            | Reason::PartitionTimeLimit
            | Reason::PartitionNodeLimit
            | Reason::PartitionConfig
            | Reason::InvalidAccount
            | Reason::InvalidQos => true,
            _ => job.hold.is_some(),
        };
        let mut awaited = self.awaited_by(&job.dependencies).into_iter().filter_map(|id| self.active.get(id));
        !is_stuck(job) && !awaited.any(|other| other.is_pending() && is_stuck(other))
    }

    /// Why an eligible job may not start in this partition, apart from the nodes that it needs.
    pub(super) fn obstacle(&self, job: &Job, partition: PartitionId) -> Option<Reason> {
        let accounts = &self.site.accounts;
        let reservation_is_open =
            || self.reservation_of(job).is_some_and(|reservation| reservation.start <= self.now);
        Some(match self.site.partition(partition).state {
            PartitionState::Down => Reason::PartitionDown,
            PartitionState::Inactive => Reason::PartitionInactive,
            _ if accounts.association(job.association).deleted => Reason::InvalidAccount,
            _ if accounts.qos(job.qos).deleted => Reason::InvalidQos,
            _ if self.check_membership(job, partition).is_err() => Reason::PartitionConfig,
            _ if self.throttle_room(job) == 0 => Reason::ArrayTaskLimit,
            _ if job.request.reservation.is_some() && !reservation_is_open() => Reason::Reservation,
            _ => {
                let limit = || self.limit_on_jobs(job, partition).map(Reason::Limit);
                let licenses = || self.lacks_licenses(job).then_some(Reason::Licenses);
                return self
                    .partition_limit(job, partition)
                    .map(|(reason, _)| reason)
                    .or_else(limit)
                    .or_else(licenses);
            }
        })
    }

    fn lacks_licenses(&self, job: &Job) -> bool {
        let count = |list: &[(String, u32)], name: &str| -> u32 {
            list.iter().filter(|(known, _)| known == name).map(|(_, count)| count).sum()
        };
        job.shape.licenses.iter().any(|(name, wanted)| {
            let used: u32 = self.holders().map(|other| count(&other.shape.licenses, name)).sum();
            used + wanted > count(&self.site.config.licenses, name)
        })
    }
}
