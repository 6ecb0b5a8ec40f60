//! What `scancel` and `scontrol` do to jobs. Each call acts on one record, for the user `by`.

use std::rc::Rc;

use super::{
    Controller, EventKind, Hold, Job, JobId, JobState, Origin, Reason, SignalScope, SlurmError, Submission,
};
use crate::request::Request;
use crate::site::UserId;
use crate::units::{Seconds, UNLIMITED};

type Outcome = Result<(), SlurmError>;

impl Controller {
    pub fn cancel(&mut self, id: JobId, by: UserId) -> Outcome {
        let job = self.job_for(id, by, SlurmError::AccessDenied)?;
        if job.is_finished() || job.completing && !job.will_requeue {
            return Err(SlurmError::AlreadyDone);
        }
        self.edit(id, |job| (job.cancelled_by, job.will_requeue) = (Some(by), false));
        match job.state {
            JobState::Pending => self.leave_queue(id, JobState::Cancelled, job.reason.clone()),
            _ if job.completing => self.edit(id, |job| job.state = JobState::Cancelled),
            _ => self.stop(id, JobState::Cancelled, Reason::None),
        }
        Ok(())
    }

    /// Cancels some tasks of an array. Those that wait leave no record and use up no id.
    pub fn cancel_tasks(&mut self, array: JobId, indices: &[u32], by: UserId) -> Outcome {
        let records: Vec<Rc<Job>> =
            self.records_of(array).filter(|job| !job.is_finished()).cloned().collect();
        for job in records {
            let own = job.array.as_ref().map_or(&[][..], |array| array.indices());
            match own.iter().filter(|index| indices.contains(index)).count() {
                0 => {}
                count if count == own.len() => self.cancel(job.id, by)?,
                _ => {
                    self.job_for(job.id, by, SlurmError::AccessDenied)?;
                    self.drop_waiting_tasks(job.id, indices);
                    self.pass_due = true;
                }
            }
        }
        Ok(())
    }

    pub fn signal(&mut self, id: JobId, by: UserId, signal: u8, scope: SignalScope) -> Outcome {
        let job = self.job_for(id, by, SlurmError::AccessDenied)?;
        match job.state {
            JobState::Running => self.report(id, EventKind::Signalled { signal, scope }),
            JobState::Pending => return Err(SlurmError::JobPending),
            JobState::Suspended => return Err(SlurmError::JobSuspended),
            _ => return Err(SlurmError::AlreadyDone),
        }
        Ok(())
    }

    /// An operator's hold on another user's job is one that the owner cannot release, unless
    /// `releasable` (`scontrol uhold`).
    pub fn hold(&mut self, id: JobId, by: UserId, releasable: bool) -> Outcome {
        let job = self.unfinished_job_for(id, by)?;
        let is_operator = self.site.accounts.is_operator(by);
        let hold = match job.hold {
            Some(Hold::Admin) if !is_operator => Hold::Admin,
            _ if is_operator && !releasable => Hold::Admin,
            _ => Hold::User,
        };
        let reason = if hold == Hold::Admin { Reason::HeldByAdmin } else { Reason::HeldByUser };
        self.edit(id, |job| (job.hold, job.reason) = (Some(hold), reason));
        self.changed(id, Some(EventKind::Held));
        Ok(())
    }

    pub fn release(&mut self, id: JobId, by: UserId) -> Outcome {
        match self.unfinished_job_for(id, by)?.hold {
            None => return Ok(()),
            Some(Hold::Admin) if !self.site.accounts.is_operator(by) => return Err(SlurmError::AccessDenied),
            Some(_) => self.edit(id, |job| (job.hold, job.reason) = (None, Reason::None)),
        }
        self.changed(id, Some(EventKind::Released));
        Ok(())
    }

    /// Sends a running or finished batch job back to the queue, held if `hold`.
    pub fn requeue(&mut self, id: JobId, by: UserId, hold: bool) -> Outcome {
        let job = self.job_for(id, by, SlurmError::AccessDenied)?;
        match job.state {
            _ if job.origin == Origin::Interactive => return Err(SlurmError::NotBatchJob),
            _ if !job.may_requeue(&self.site) => return Err(SlurmError::Disabled),
            JobState::Pending => return Err(SlurmError::JobPending),
            _ => {}
        }
        if let Some(finished) = self.finished.remove(&id) {
            self.active.insert(id, finished);
        }
        self.edit(id, |job| (job.will_requeue, job.hold) = (true, hold.then_some(Hold::Requeued)));
        if job.is_finished() {
            let last_run = self.history.iter().rposition(|run| run.id == id);
            let requeued = Rc::new(Job { state: JobState::Requeued, ..Job::clone(&job) });
            last_run.map(|at| self.history.set_mut(at, requeued));
            self.return_to_queue(id);
        } else if !job.completing {
            self.stop(id, JobState::Requeued, Reason::None);
        }
        Ok(())
    }

    /// A suspended job keeps all that it holds, and is not charged.
    pub fn suspend(&mut self, id: JobId, by: UserId) -> Outcome {
        match self.job_for_operator(id, by)?.state {
            JobState::Running => self.charge(id, -1.0),
            JobState::Pending => return Err(SlurmError::JobPending),
            JobState::Suspended => return Err(SlurmError::JobSuspended),
            _ => return Err(SlurmError::AlreadyDone),
        }
        let now = self.now;
        self.edit(id, |job| (job.state, job.suspended_at) = (JobState::Suspended, Some(now)));
        self.report(id, EventKind::Suspended);
        Ok(())
    }

    pub fn resume(&mut self, id: JobId, by: UserId) -> Outcome {
        let job = self.job_for_operator(id, by)?;
        let fault = match job.state {
            JobState::Pending => SlurmError::JobPending,
            JobState::Running => SlurmError::JobNotSuspended,
            _ => SlurmError::AlreadyDone,
        };
        let pause = self.now - job.suspended_at.ok_or(fault)?;
        self.edit(id, |job| {
            (job.state, job.suspended_at) = (JobState::Running, None);
            job.time_suspended += pause;
            job.end_time = job.end_time.map(|end| end + pause);
        });
        self.charge(id, 1.0);
        self.report(id, EventKind::Resumed);
        Ok(())
    }

    /// `scontrol update`: `change` edits a copy of the request, which is then judged like a new one.
    /// It sees the job's present time limit, and no dependency unless it sets one.
    pub fn update(&mut self, id: JobId, by: UserId, change: impl FnOnce(&mut Request)) -> Outcome {
        let job = self.unfinished_job_for(id, by)?;
        let time_limit = job.time_limit;
        let before =
            Request { time_limit, begin: job.begin_time, dependency: None, ..Request::clone(&job.request) };
        let mut request = before.clone();
        change(&mut request);
        let raises_priority = request.nice < before.nice.min(0)
            || request.priority != before.priority && request.priority > Some(job.priority());
        let adds_time = !job.is_pending() && request.time_limit > time_limit;
        if (raises_priority || adds_time) && !self.site.accounts.is_operator(by) {
            return Err(SlurmError::AccessDenied);
        }
        // These can change at any time and need no new judgement.
        let Request { name, comment, mail_user, mail_types, requeue, nice, priority, time_limit, .. } =
            request.clone();
        let plain = Request {
            name,
            comment,
            mail_user,
            mail_types,
            requeue,
            nice,
            priority,
            time_limit,
            ..before.clone()
        };
        let is_plain = request == plain && (!job.is_pending() || time_limit == before.time_limit);
        if is_plain {
            self.edit(id, |job| job.apply_plain_changes(request));
        } else if job.is_pending() {
            self.readmit(&job, request)?;
        } else {
            return Err(SlurmError::JobNotPending);
        }
        self.changed(id, None);
        Ok(())
    }

    /// `None` lifts the throttle. It belongs to the whole array.
    pub fn set_throttle(&mut self, id: JobId, by: UserId, throttle: Option<u32>) -> Outcome {
        self.unfinished_job_for(id, by)?;
        self.edit(id, |job| job.array.iter_mut().for_each(|array| array.throttle = throttle));
        self.pass_due = true;
        Ok(())
    }

    fn readmit(&mut self, old: &Job, request: Request) -> Outcome {
        let keeps_dependencies = request.dependency.is_none();
        // Whoever set these had the right to, and the job's owner need not have it.
        let (nice, priority) = (request.nice, request.priority);
        let request = Request { nice: 0, priority: None, array: None, hold: false, ..request };
        let submission = Submission { user: old.user, origin: old.origin, request };
        let mut new = self.admit(submission, old.id).map_err(|refusal| refusal.error)?;
        if new.shape != old.shape || new.partitions != old.partitions {
            // A shape that no node can take is accepted here, and then held as BadConstraints.
            _ = self.check_hardware(&mut new);
        } else {
            new.expected_nodes = old.expected_nodes;
        }
        let request =
            Request { nice, priority, array: old.request.array.clone(), ..Request::clone(&new.request) };
        let is_deferred_anew = new.begin_time != old.begin_time;
        self.edit(old.id, |job| {
            *job = Job {
                request: Rc::new(request),
                array: job.array.take(),
                dependencies: if keeps_dependencies {
                    job.dependencies.clone()
                } else {
                    new.dependencies.clone()
                },
                hold: job.hold.filter(|&hold| hold != Hold::BadConstraints),
                submit_time: job.submit_time,
                eligible_time: job.eligible_time.filter(|_| !is_deferred_anew),
                reason: Reason::None,
                restarts: job.restarts,
                alarm: job.alarm,
                ..new
            };
        });
        Ok(())
    }

    fn changed(&mut self, id: JobId, event: Option<EventKind>) {
        self.review(id);
        self.refresh_priority(id);
        event.into_iter().for_each(|kind| self.report(id, kind));
        self.pass_due = true;
    }

    /// The job, if `by` owns it or is an operator. Slurm's commands differ in how they refuse.
    fn job_for(&self, id: JobId, by: UserId, refusal: SlurmError) -> Result<Rc<Job>, SlurmError> {
        let job = self.job(id).ok_or(SlurmError::InvalidJobId)?;
        if job.user == by || self.site.accounts.is_operator(by) { Ok(job.clone()) } else { Err(refusal) }
    }

    fn unfinished_job_for(&self, id: JobId, by: UserId) -> Result<Rc<Job>, SlurmError> {
        let job = self.job_for(id, by, SlurmError::InvalidUser)?;
        if job.is_finished() || job.completing { Err(SlurmError::JobFinished) } else { Ok(job) }
    }

    fn job_for_operator(&self, id: JobId, by: UserId) -> Result<Rc<Job>, SlurmError> {
        let job = self.job_for(id, by, SlurmError::AccessDenied)?;
        if self.site.accounts.is_operator(by) { Ok(job) } else { Err(SlurmError::AccessDenied) }
    }
}

impl Job {
    fn apply_plain_changes(&mut self, request: Request) {
        let extra: Seconds = request.time_limit.zip(self.time_limit).map_or(0, |(new, old)| new - old);
        if self.preemption.is_none() {
            self.end_time = self.end_time.map(|end| (end + extra).min(UNLIMITED));
        }
        self.time_limit = request.time_limit;
        self.name = request.name.clone().unwrap_or_default();
        self.request = Rc::new(request);
    }
}
