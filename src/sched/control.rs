//! What `scancel` and `scontrol` do to jobs. Each call acts on one record, for the user `by`.

use std::rc::Rc;

use super::{Controller, EventKind, Hold, Job, JobId, JobState, Origin, Reason, SignalScope, SlurmError};
use crate::site::UserId;

pub(super) type Outcome = Result<(), SlurmError>;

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

    /// `--immediate`: a job that could not start at once fails.
    pub fn fail_to_start(&mut self, id: JobId) {
        if let Some(job) = self.active.get(id).filter(|job| job.is_pending()).cloned() {
            self.edit(id, |job| job.exit = super::Exit::Code(1));
            self.leave_queue(id, JobState::Failed, job.reason.clone());
        }
    }

    /// Cancels those of a record's tasks that are among `indices`. Any that wait with others leave
    /// no record and use up no id.
    pub fn cancel_tasks(&mut self, id: JobId, indices: &[u32], by: UserId) -> Outcome {
        let job = self.job_for(id, by, SlurmError::AccessDenied)?;
        let mut own = job.array.iter().flat_map(|array| array.indices());
        if !job.is_pending() || own.all(|index| indices.contains(index)) {
            return self.cancel(id, by);
        }
        self.drop_waiting_tasks(id, indices);
        self.reschedule_all();
        Ok(())
    }

    pub fn signal(&mut self, id: JobId, by: UserId, signal: u8, scope: SignalScope) -> Outcome {
        let job = self.job_for(id, by, SlurmError::AccessDenied)?;
        match job.state {
            JobState::Running => self.report(id, EventKind::Signalled { signal, scope }),
            JobState::Pending | JobState::Suspended => return Err(SlurmError::InTransition),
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
        if let Some(finished) = self.remove_finished(id) {
            self.insert(finished);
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
        let job = self.job_for_operator(id, by)?;
        match job.state {
            _ if job.is_configuring() => return Err(SlurmError::InTransition),
            JobState::Running => self.charge(id, -1.0),
            JobState::Pending => return Err(SlurmError::JobPending),
            JobState::Suspended => return Ok(()),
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

    pub(super) fn changed(&mut self, id: JobId, event: Option<EventKind>) {
        self.review(id);
        self.refresh_priority(id);
        event.into_iter().for_each(|kind| self.report(id, kind));
        self.reschedule_all();
    }

    /// The job, if `by` owns it or is an operator. Slurm's commands differ in how they refuse.
    fn job_for(&self, id: JobId, by: UserId, refusal: SlurmError) -> Result<Rc<Job>, SlurmError> {
        let job = self.job(id).ok_or(SlurmError::InvalidJobId)?;
        if job.user == by || self.site.accounts.is_operator(by) { Ok(job.clone()) } else { Err(refusal) }
    }

    /// The job, if it is not over and `by` may change it.
    pub fn unfinished_job_for(&self, id: JobId, by: UserId) -> Result<Rc<Job>, SlurmError> {
        let job = self.job_for(id, by, SlurmError::InvalidUser)?;
        if job.is_finished() || job.completing { Err(SlurmError::JobFinished) } else { Ok(job) }
    }

    pub(super) fn job_for_operator(&self, id: JobId, by: UserId) -> Result<Rc<Job>, SlurmError> {
        let job = self.job_for(id, by, SlurmError::AccessDenied)?;
        if self.site.accounts.is_operator(by) { Ok(job) } else { Err(SlurmError::AccessDenied) }
    }
}
