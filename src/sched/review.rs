//! Bringing waiting jobs' dependencies, eligibility and deadlines up to date.
//!
//! A job is reviewed when it changes, when its alarm rings and when a job that it waits for moves on. So a pass
//! spends nothing on the others, however many are held or dependent.

use std::ops::Bound;

use super::layout::Islands;
use super::{Controller, Hold, Job, JobId, JobState, Reason};
use crate::units::Time;

/// Which tasks of an array are to be judged one by one in its next review, if it has `aftercorr`.
#[derive(Clone, Default)]
pub(super) struct Review {
    pub all_tasks: bool,
    /// Their partners have moved on.
    pub tasks: Vec<u32>,
}

impl Job {
    /// False once it has been eligible for a while and has no deadline, as then only an edit can change that.
    pub(super) fn needs_review(&self, now: Time) -> bool {
        self.is_pending()
            && (self.eligible_time.is_none_or(|time| time >= now) || self.request.deadline.is_some())
    }
}

impl Controller {
    /// The job has started, ended, returned to the queue or been forgotten.
    pub(super) fn tell_dependents(&mut self, job: &Job) {
        // Under `aftercorr`, a task with no partner waits for the whole array.
        // Of the active records, which come first, only this one can have finished.
        let is_over =
            job.array.is_some() && self.records_of(job.submitted_id()).take(2).all(|job| job.is_finished());
        for id in self.index.dependents.of(job, is_over) {
            let array = job.array.iter().filter(|_| self.active[id].dependencies.is_by_task());
            let review = self.to_review.entry(id).or_default();
            review.tasks.extend(array.flat_map(|array| array.indices()));
            review.all_tasks |= is_over;
        }
    }

    pub(super) fn review_all(&mut self) {
        let now = self.now;
        // The pass for an interactive job does not wait for the alarms of its second.
        let due: Vec<JobId> = self.alarms.range(..=(now, JobId(u32::MAX))).map(|&(_, id)| id).collect();
        for id in due {
            if self.active[id].is_pending() {
                self.ring(id);
            }
        }
        // The site may have changed, or a job's name, or the tasks of an array.
        if self.changed == Islands::ALL {
            for job in self.active.values().filter(|job| job.needs_review(now)) {
                self.to_review.entry(job.id).or_default().all_tasks = true;
            }
        }
        // In order of id, so that the end of a job whose dependency has failed passes down a chain at once.
        let mut after = Bound::Unbounded;
        while let Some((&id, _)) = self.to_review.range((after, Bound::Unbounded)).next() {
            let review = self.to_review.remove(&id).unwrap_or_default();
            self.separate_decided_tasks(id, review);
            self.review(id);
            after = Bound::Excluded(id);
        }
    }

    pub(super) fn review(&mut self, id: JobId) {
        let Some(job) = self.active.get(id).filter(|job| job.is_pending()).cloned() else { return };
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
    fn separate_decided_tasks(&mut self, id: JobId, Review { all_tasks, mut tasks }: Review) {
        let Some(job) = self.active.get(id).filter(|job| job.dependencies.is_by_task()) else { return };
        let Some(array) = job.array.as_ref().filter(|array| array.task().is_none()) else { return };
        if all_tasks || self.remaining_dependencies(job, None) != job.dependencies {
            tasks = array.indices().to_vec();
        }
        tasks.retain(|index| array.indices().binary_search(index).is_ok());
        tasks.sort_unstable();
        tasks.dedup();
        let array = array.id;
        for index in tasks {
            let Some(job) = self.active.get(id) else { return };
            if self.stands_apart(job, index)
                && let Some(task) = self.separate_task(array, index)
            {
                self.review(task);
            }
        }
    }

    pub(super) fn stands_apart(&self, job: &Job, task: u32) -> bool {
        let left = self.remaining_dependencies(job, Some(task));
        left.is_empty() || left.can_never_be_met() || left != self.remaining_dependencies(job, None)
    }
}
