//! A job's start, its end and its return to the queue.

use std::rc::Rc;

use super::{
    Allocation, Configuring, Controller, EventKind, Exit, Hold, Job, JobId, JobState, Reason, Share,
};
use crate::request::Sharing;
use crate::units::UNLIMITED;

#[derive(Clone, Copy)]
pub(super) enum Start {
    InTurn,
    Backfilled { ahead_of: Option<JobId> },
}

impl Controller {
    /// Starts the job, or the first waiting task of an array, and returns the id that runs.
    pub(super) fn start(&mut self, record: JobId, mut allocation: Allocation, how: Start) -> JobId {
        let array = self.active[record].array.as_ref().map(|array| (array.id, array.indices()[0]));
        let id = array.and_then(|(array, index)| self.separate_task(array, index)).unwrap_or(record);
        for share in &mut allocation.shares {
            self.number_cpus(share);
            self.nodes[share.node.0].jobs.push(id);
        }
        self.in_use.add(&self.site, &allocation);

        let (job, now) = (&self.active[id], self.now);
        let (backfilled, ahead_of) = match how {
            Start::InTurn => (false, None),
            Start::Backfilled { ahead_of } => (true, ahead_of),
        };
        let mut limit = job.limit_in(&self.site, allocation.partition);
        if let Some(least) = job.request.time_min {
            // Backfill gives it exactly its minimum, even when more would fit.
            let most = self.site.partition(allocation.partition).max_time;
            let until_deadline = job.request.deadline.map_or(UNLIMITED, |deadline| deadline - now);
            limit = if backfilled { least } else { limit.min(most).min(until_deadline) };
        }
        let end = self.reservation_of(job).map_or(UNLIMITED, |reservation| reservation.end).min(now + limit);
        self.private_jobs += u32::from(job.request.sharing == Sharing::SameUser);
        self.edit(id, |job| {
            job.state = JobState::Running;
            job.reason = Reason::None;
            job.time_limit = Some(limit);
            (job.start_time, job.end_time) = (Some(now), Some(end));
            job.allocation = Some(Rc::new(allocation));
            job.backfilled = backfilled;
        });
        self.charge(id, 1.0);
        match self.wake_nodes(id) {
            Some(until) => {
                self.edit(id, |job| {
                    job.configuring = Some(Configuring { until, ahead_of });
                    job.end_time = Some((end + until - now).min(UNLIMITED));
                });
                self.report(id, EventKind::Configuring);
            }
            None => self.report(id, EventKind::Started { ahead_of }),
        }
        // Another job may be waiting for this one to start, or may now meet a limit.
        if self.layout.has_limits || !self.index.dependents.is_empty() {
            self.reschedule_around(id);
        }
        id
    }

    /// Gives the share the lowest CPUs that are free on its node.
    fn number_cpus(&self, share: &mut Share) {
        let neighbours =
            self.nodes[share.node.0].jobs.iter().filter_map(|&id| self.active[id].allocation.as_ref());
        let mut is_taken = Vec::new();
        for &cpu in neighbours.filter_map(|held| held.share_on(share.node)).flat_map(|other| &other.cpu_ids) {
            is_taken.resize(is_taken.len().max(cpu as usize + 1), false);
            is_taken[cpu as usize] = true;
        }
        share.cpu_ids.reserve_exact(share.cpus as usize);
        share
            .cpu_ids
            .extend((0..).filter(|&cpu| is_taken.get(cpu as usize) != Some(&true)).take(share.cpus as usize));
    }

    /// The job's script, or the command that held its allocation, is over.
    pub fn job_exited(&mut self, id: JobId, exit: Exit) {
        let Some(job) = self.active.get(id).filter(|job| job.holds_nodes()) else { return };
        if !job.completing {
            let (state, reason) = match exit {
                // A victim that ends within its grace counts as preempted, whatever its status.
                _ if job.preemption.is_some() => (JobState::Preempted, Reason::None),
                Exit::SUCCESS => (JobState::Completed, Reason::None),
                Exit::Code(_) => (JobState::Failed, Reason::NonZeroExitCode),
                Exit::Signal(signal) => (JobState::Failed, Reason::RaisedSignal(signal)),
                Exit::OutOfMemory => (JobState::OutOfMemory, Reason::OutOfMemory),
            };
            if state == JobState::Preempted {
                self.mark_for_requeue_after_preemption(id);
            }
            self.end_run(id, state, reason);
        }
        self.edit(id, |job| (job.exit, job.completing, job.kill_time) = (exit, false, None));
        self.free_nodes(id);
        self.rest_nodes(id);
        self.finish(id);
    }

    /// Ends a job that holds nodes. They come free when [`Self::job_exited`] is called.
    pub(super) fn stop(&mut self, id: JobId, state: JobState, reason: Reason) {
        let has_processes = !self.active[id].is_configuring();
        self.end_run(id, state, reason);
        if !has_processes {
            return self.job_exited(id, Exit::SUCCESS);
        }
        let kill_time = self.now + self.site.config.kill_wait;
        self.edit(id, |job| (job.kill_time, job.was_stopped) = (Some(kill_time), true));
        self.report(id, EventKind::Stopping);
    }

    /// Ends a job that is waiting.
    pub(super) fn leave_queue(&mut self, id: JobId, state: JobState, reason: Reason) {
        let now = self.now;
        self.edit(id, |job| {
            (job.state, job.reason, job.will_requeue) = (state, reason, false);
            (job.start_time, job.end_time) = (Some(now), Some(now));
        });
        self.finish(id);
    }

    /// A job that no node could run has used up an id, and Slurm keeps a record of it as failed.
    pub(super) fn record_refused(&mut self, mut job: Job) {
        job.fix_priorities(&self.calculation);
        let now = Some(self.now);
        let job = Rc::new(Job {
            state: JobState::Failed,
            reason: Reason::BadConstraints,
            exit: Exit::Code(1),
            expected_nodes: Some(job.shape.counts.min_nodes),
            eligible_time: now,
            start_time: now,
            end_time: now,
            ..job
        });
        self.add_to_history(job.clone());
        self.remember_for_a_while(job);
    }

    /// Starts (`direction` 1) or stops (-1) charging the job to its association.
    pub(super) fn charge(&mut self, id: JobId, direction: f64) {
        let job = &self.active[id];
        let factor = self.site.accounts.qos(job.qos).usage_factor.unwrap_or(1.0);
        let rate = job.allocation.as_ref().map_or(0.0, |held| held.rate) * factor;
        self.fair_share.change_rate(job.association, rate * direction, self.now);
    }

    /// Stops the clock and the charges.
    fn end_run(&mut self, id: JobId, state: JobState, reason: Reason) {
        if self.active[id].state == JobState::Running {
            self.charge(id, -1.0);
        }
        let now = self.now;
        self.edit(id, |job| {
            job.configuring = None;
            job.time_suspended += job.suspended_at.take().map_or(0, |since| now - since);
            (job.state, job.reason, job.completing, job.end_time) = (state, reason, true, Some(now));
        });
    }

    fn free_nodes(&mut self, id: JobId) {
        let job = &self.active[id];
        self.private_jobs -= u32::from(job.request.sharing == Sharing::SameUser);
        if let Some(held) = &job.allocation {
            self.in_use.release(held);
            held.nodes().for_each(|node| self.nodes[node.0].jobs.retain(|&other| other != id));
        }
    }

    fn finish(&mut self, id: JobId) {
        let job = self.active[id].clone();
        self.add_to_history(job.clone());
        self.report(id, EventKind::Ended);
        self.reschedule_around(id);
        if job.will_requeue {
            return self.return_to_queue(id);
        }
        self.remove(id);
        self.remember_for_a_while(job);
    }

    fn remember_for_a_while(&mut self, job: Rc<Job>) {
        let (id, time) = (job.id, self.now + self.site.config.min_job_age.max(1));
        let ended_array =
            job.array.as_ref().map(|array| array.id).filter(|&array| !self.is_unfinished(array));
        let earlier_tasks: Vec<JobId> =
            ended_array.iter().flat_map(|&array| self.records_of(array)).map(|task| task.id).collect();
        self.to_forget.extend(earlier_tasks.into_iter().chain([id]).map(|id| (time, id)));
        self.insert_finished(job);
    }

    pub(super) fn return_to_queue(&mut self, id: JobId) {
        let (now, delay) = (self.now, self.site.config.requeue_delay);
        self.edit(id, |job| {
            *job = Job {
                state: JobState::Pending,
                reason: Reason::None,
                hold: job.hold.filter(|&hold| hold != Hold::BadConstraints),
                submit_time: now,
                begin_time: Some(now + delay + 1),
                eligible_time: None,
                start_time: None,
                end_time: None,
                time_suspended: 0,
                allocation: None,
                rent: None,
                backfilled: false,
                preemption: None,
                restarts: job.restarts + 1,
                exit: Exit::SUCCESS,
                cancelled_by: None,
                was_stopped: false,
                will_requeue: false,
                warning_sent: false,
                ..job.clone()
            };
        });
        self.review(id);
        self.refresh_priority(id);
        self.report(id, EventKind::Requeued);
        self.reschedule_around(id);
    }
}
