//! Changing a job that has been accepted, as `scontrol update` does.

use std::rc::Rc;

use super::control::Outcome;
use super::{Controller, Hold, Job, JobId, Reason, SlurmError, Submission};
use crate::request::Request;
use crate::site::UserId;
use crate::units::UNLIMITED;

impl Controller {
    /// `request` is an edited [`Job::present_request`]. If it asks for other resources, it is judged
    /// like a new one.
    pub fn update(&mut self, id: JobId, by: UserId, mut request: Request) -> Outcome {
        let job = self.unfinished_job_for(id, by)?;
        let before = job.present_request();
        let asks_for_hold = request.priority == Some(0) && before.priority != Some(0);
        if asks_for_hold {
            request.priority = before.priority;
        } else if request.priority != before.priority {
            // A priority that is set outright replaces the nice value too.
            request.nice = 0;
        }
        if !job.is_pending() {
            self.drop_idle_changes(&job, &before, &mut request)?;
        }
        self.check_update(&job, by, &before, &request)?;
        let is_plain = request == with_plain_fields_of(&request, before);
        if is_plain {
            self.edit(id, |job| job.apply_plain_changes(request));
        } else if job.is_pending() {
            self.readmit(&job, request)?;
        } else {
            return Err(SlurmError::JobNotPending);
        }
        self.changed(id, None);
        if asks_for_hold { self.hold(id, by, false) } else { Ok(()) }
    }

    /// `scontrol top`: lowers the job's nice value until it leads its owner's other waiting jobs.
    pub fn move_to_top(&mut self, id: JobId, by: UserId) -> Outcome {
        let job = self.job_for_operator(id, by)?;
        if !job.is_pending() {
            return Err(SlurmError::JobNotPending);
        }
        if job.hold.is_some() {
            return Err(SlurmError::JobHeld);
        }
        let is_rival = |other: &&Rc<Job>| {
            let terms = |job: &Job| (job.association, job.qos, job.partition());
            other.id != id && other.is_pending() && terms(other) == terms(&job)
        };
        let best = self.active.values().filter(is_rival).map(|other| self.priority(other)).max().unwrap_or(0);
        let mut request = job.present_request();
        request.nice =
            request.nice.saturating_sub_unsigned(best.saturating_add(1).saturating_sub(self.priority(&job)));
        self.update(id, by, request)
    }

    /// `None` lifts the throttle. It belongs to the whole array.
    pub fn set_throttle(&mut self, id: JobId, by: UserId, throttle: Option<u32>) -> Outcome {
        self.unfinished_job_for(id, by)?.array.as_ref().ok_or(SlurmError::NotSupported)?;
        self.edit(id, |job| job.array.iter_mut().for_each(|array| array.throttle = throttle));
        self.reschedule_all();
        Ok(())
    }

    /// A job that has started may be told to have what it has. It cannot be resized.
    fn drop_idle_changes(&self, job: &Job, before: &Request, after: &mut Request) -> Outcome {
        let nodes = job.allocation.as_ref().map(|held| (held.resources.nodes, held.resources.nodes));
        if after.nodes != before.nodes && after.nodes != nodes {
            return Err(SlurmError::NotSupported);
        }
        after.nodes = before.nodes;
        if after.qos.as_ref() == Some(&self.site.accounts.qos(job.qos).name) {
            after.qos.clone_from(&before.qos);
        }
        if after.partition.as_ref() == Some(&self.site.partition(job.partition()).name) {
            after.partition.clone_from(&before.partition);
        }
        Ok(())
    }

    fn check_update(&self, job: &Job, by: UserId, before: &Request, after: &Request) -> Outcome {
        let is_user = !self.site.accounts.is_operator(by);
        let limit = after.time_limit.unwrap_or(job.effective_limit(&self.site));
        let sets_priority = after.priority != before.priority;
        let raises_priority =
            after.nice < before.nice.min(0) || sets_priority && after.priority > Some(self.priority(job));
        // While a job waits, its owner may give it up to all that the partition allows.
        let is_moving = job.is_pending() && after.partition != before.partition;
        let spare = if job.is_pending() { self.site.partition(job.partition()).max_time } else { 0 };
        let adds_time = limit > job.effective_limit(&self.site).max(spare) && !is_moving;
        Err(match () {
            _ if is_user && (raises_priority || adds_time) => SlurmError::AccessDenied,
            _ if sets_priority && job.hold.is_some() => SlurmError::JobHeld,
            _ if sets_priority && is_user => SlurmError::PriorityNotPersistent,
            _ if after.time_min != before.time_min && after.time_min > Some(limit) => {
                SlurmError::InvalidTimeMin
            }
            _ => return Ok(()),
        })
    }

    fn readmit(&mut self, old: &Job, request: Request) -> Outcome {
        let keeps_dependencies = request.dependency.is_none();
        // Whoever set these had the right to, and the job's owner need not have it.
        let (nice, priority) = (request.nice, request.priority);
        let request = Request { nice: 0, priority: None, array: None, hold: false, ..request };
        let submission = Submission { user: old.user, origin: old.origin, request };
        let mut new = self.admit(submission, old.id).map_err(|refusal| refusal.error)?;
        if new.request.min_cpus_per_node != old.request.min_cpus_per_node {
            // Slurm counts these into the job's total only on an update.
            let shape = Rc::make_mut(&mut new.shape);
            let on_all_nodes = shape.min_cpus_per_node.saturating_mul(shape.counts.min_nodes);
            shape.counts.min_cpus = shape.counts.min_cpus.max(on_all_nodes);
        }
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
}

/// `other`, with those fields of `request` that can change without a new judgement.
fn with_plain_fields_of(request: &Request, other: Request) -> Request {
    let new = request.clone();
    Request {
        name: new.name,
        comment: new.comment,
        mail_user: new.mail_user,
        mail_types: new.mail_types,
        requeue: new.requeue,
        nice: new.nice,
        priority: new.priority,
        time_limit: new.time_limit,
        time_min: new.time_min,
        deadline: new.deadline,
        output: new.output,
        error: new.error,
        input: new.input,
        chdir: new.chdir,
        given: new.given,
        ..other
    }
}

impl Job {
    /// Its request with its present time limit and start, and with no dependency, which leaves them as they are.
    pub fn present_request(&self) -> Request {
        Request {
            time_limit: self.time_limit,
            begin: self.begin_time,
            dependency: None,
            ..Request::clone(&self.request)
        }
    }

    fn apply_plain_changes(&mut self, request: Request) {
        if let (Some(start), Some(limit), None) = (self.start_time, request.time_limit, self.preemption)
            && request.time_limit != self.time_limit
        {
            self.end_time = Some((start + self.time_suspended + limit).min(UNLIMITED));
        }
        self.time_limit = request.time_limit;
        self.name = request.name.clone().unwrap_or_default();
        self.request = Rc::new(request);
    }
}
