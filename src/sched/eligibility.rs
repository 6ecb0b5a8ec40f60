//! What keeps a waiting job from being considered at all, however much is free.

use super::{Controller, Hold, Job, JobId, JobState, Reason};
use crate::site::{PartitionId, PartitionState};
use crate::units::Time;

impl Job {
    /// False once it has been eligible for a while and has no deadline, as then only an edit can change that.
    pub(super) fn needs_review(&self, now: Time) -> bool {
        self.is_pending()
            && (self.eligible_time.is_none_or(|time| time >= now) || self.request.deadline.is_some())
    }
}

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
        let mut awaited =
            self.awaited_by(&job.dependencies).into_iter().filter_map(|id| self.active.get(&id));
        !is_stuck(job) && !awaited.any(|other| other.is_pending() && is_stuck(other))
    }

    /// Brings every waiting job's dependencies, eligibility and deadline up to date.
    pub(super) fn review_all(&mut self) {
        let (active, now) = (&self.active, self.now);
        self.to_review.retain(|id| active.get(id).is_some_and(|job| job.needs_review(now)));
        for id in self.to_review.iter().copied().collect::<smallvec::SmallVec<[JobId; 4]>>() {
            self.separate_decided_tasks(id);
            self.review(id);
        }
    }

    pub(super) fn review(&mut self, id: JobId) {
        let Some(job) = self.active.get(&id).filter(|job| job.is_pending()).cloned() else { return };
        if job.last_start(&self.site).is_some_and(|last| last < self.now) {
            return self.leave_queue(id, JobState::Deadline, Reason::Deadline);
        }
        let dependencies = self.remaining_dependencies(&job, job.task());
        let is_hopeless = dependencies.can_never_be_met();
        if is_hopeless
            && job.request.kill_on_invalid_dependency.unwrap_or(self.site.config.kill_invalid_dependents)
        {
            return self.leave_queue(id, JobState::Cancelled, Reason::Dependency);
        }
        let begin = job.begin_time.filter(|&begin| begin > self.now);
        let obstacle = match job.hold {
            Some(Hold::User) => Some(Reason::HeldByUser),
            Some(Hold::Admin) => Some(Reason::HeldByAdmin),
            Some(Hold::Requeued) => Some(Reason::RequeuedHeld),
            Some(Hold::BadConstraints) => Some(Reason::BadConstraints),
            None if is_hopeless => Some(Reason::DependencyNeverSatisfied),
            None => (!dependencies.is_empty()).then_some(Reason::Dependency),
        };
        let eligible_time = obstacle.is_none().then(|| begin.or(job.eligible_time).unwrap_or(self.now));
        // A reason from the hardware check outlasts a deferred start; any other gives way.
        let is_stale =
            job.eligible_time.is_none() && !matches!(job.reason, Reason::Resources | Reason::BadConstraints);
        let reason = obstacle.unwrap_or_else(|| match (begin, &job.reason) {
            (Some(_), _) if is_stale => Reason::BeginTime,
            (None, reason) if is_stale || *reason == Reason::BeginTime => Reason::None,
            (_, reason) => reason.clone(),
        });
        if (&dependencies, eligible_time, &reason) != (&job.dependencies, job.eligible_time, &job.reason) {
            drop(job);
            self.reschedule_around(id);
            self.edit(id, |job| {
                (job.dependencies, job.eligible_time, job.reason) = (dependencies, eligible_time, reason)
            });
        }
    }

    /// Under `aftercorr`, a task whose partner has ended parts from those that still wait.
    fn separate_decided_tasks(&mut self, id: JobId) {
        let Some(job) = self.active.get(&id).filter(|job| job.dependencies.is_by_task()).cloned() else {
            return;
        };
        let Some(array) = job.array.as_ref().filter(|array| array.task().is_none()) else { return };
        for &index in array.indices() {
            let left = self.remaining_dependencies(&job, Some(index));
            if (left.is_empty() || left.can_never_be_met())
                && let Some(task) = self.separate_task(array.id, index)
            {
                self.review(task);
            }
        }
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
