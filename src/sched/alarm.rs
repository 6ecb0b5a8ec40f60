//! The passing of time: what the controller must do next, and when.

use super::layout::Islands;
use super::{Controller, EventKind, Job, JobId, JobState, Reason, SignalScope};
use crate::site::Site;
use crate::units::{Seconds, Time, UNLIMITED};

/// Slurm looks at time limits this often, so a warning that a preemption makes overdue is late.
const TIME_LIMIT_CHECK: Seconds = 30;

impl Controller {
    /// When [`Self::work`] next has something to do.
    pub fn next_due(&self) -> Option<Time> {
        if !self.changed.is_empty() {
            return Some(self.now);
        }
        let alarm = self.alarms.first().map(|&(time, _)| time);
        let reservation =
            self.reservations.iter().filter_map(|reservation| reservation.next_change(self.now)).min();
        // New priorities matter at once only if they can reorder the queue.
        let can_reorder = self.site.config.priority.multifactor
            && self.leading_entries(Islands::ALL).filter(|entry| entry.turn.listed == 0).nth(1).is_some();
        let calculation = can_reorder.then_some(self.next_calculation);
        let retry = self.retry.map(|(time, _)| time);
        [alarm, reservation, calculation, retry, self.backfill_due, self.fleet.next_due()]
            .into_iter()
            .flatten()
            .min()
    }

    /// Whether all that is left to happen by itself is the calculation of priorities.
    pub fn is_settled(&self) -> bool {
        self.changed.is_empty()
            && self.alarms.is_empty()
            && self.retry.is_none()
            && self.backfill_due.or(self.fleet.next_due()).is_none()
    }

    /// Moves the clock. The caller never moves it past [`Self::next_due`].
    pub fn advance_to(&mut self, time: Time) {
        if time <= self.now {
            return;
        }
        self.calculate_priorities_until(time);
        let passes_an_edge = |edge: Option<Time>| edge.is_some_and(|edge| edge <= time);
        if self.reservations.iter().any(|reservation| passes_an_edge(reservation.next_change(self.now))) {
            self.reservations.retain(|reservation| reservation.end > time);
            self.reschedule_all();
        }
        if let Some((_, partition)) = self.retry.take_if(|(due, _)| *due <= time) {
            self.changed |= Islands::only(self.layout.island(partition));
        }
        self.now = time;
        self.forget_old_jobs();
    }

    /// Does the next thing that is due now: one job's alarm, a scheduling pass or a backfill pass.
    pub fn work(&mut self) {
        if self.change_power() {
            // A node is up before the job that waits for it starts.
        } else if let Some(&(_, id)) = self.alarms.first().filter(|(time, _)| *time <= self.now) {
            self.ring(id);
        } else if !self.changed.is_empty() {
            self.schedule();
        } else if self.backfill_due.is_some_and(|time| time <= self.now) {
            self.backfill();
        }
    }

    pub(super) fn ring(&mut self, id: JobId) {
        let job = self.active[id].clone();
        if job.is_pending() {
            self.reschedule_around(id);
            self.edit(id, |_| {});
        } else if let Some(configuring) = job.configuring {
            self.finish_configuring(id, configuring);
        } else if job.completing {
            self.edit(id, |job| job.kill_time = None);
            self.report(id, EventKind::Killing);
        } else if let Some(signal) = job.request.signal.filter(|_| !job.warning_sent) {
            self.edit(id, |job| job.warning_sent = true);
            let scope = if signal.batch_only { SignalScope::BatchShell } else { SignalScope::Steps };
            self.report(id, EventKind::Signalled { signal: signal.number, scope });
        } else if job.preemption.is_some() {
            self.stop_preempted(id);
        } else {
            self.stop(id, JobState::Timeout, Reason::TimeLimit);
        }
    }

    fn forget_old_jobs(&mut self) {
        while let Some((_, id)) = self.to_forget.pop_front_if(|(time, _)| *time <= self.now) {
            let Some(job) = self.finished.get(id) else { continue };
            // Dependencies on a whole array are judged from the records of all its tasks. Its end lists them again.
            let is_needed = job.array.as_ref().is_some_and(|array| self.is_unfinished(array.id));
            if !is_needed && job.end_time.is_none_or(|end| end + self.site.config.min_job_age <= self.now) {
                self.remove_finished(id);
            }
        }
    }
}

impl Job {
    pub(super) fn next_alarm(&self, site: &Site, now: Time) -> Option<Time> {
        if self.completing {
            return self.kill_time;
        }
        if let Some(configuring) = self.configuring {
            return Some(configuring.until);
        }
        match self.state {
            JobState::Pending => {
                let too_late = self.last_start(site).map(|time| time + 1);
                let times = [self.begin_time, self.dependencies.next_delay_end(), too_late];
                times.into_iter().flatten().filter(|&time| time > now).min()
            }
            JobState::Running => {
                let end = self.end_time.filter(|&end| end < UNLIMITED)?;
                let Some(signal) = self.request.signal.filter(|_| !self.warning_sent) else {
                    let overrun = if self.preemption.is_some() { 0 } else { site.config.over_time_limit };
                    return Some((end + overrun).max(now));
                };
                let soonest = self.preemption.map_or(now, |preemption| preemption.time + TIME_LIMIT_CHECK);
                Some((end - signal.before_end).max(soonest).min(end).max(now))
            }
            _ => None,
        }
    }

    /// The latest start that still meets its `--deadline`.
    pub(super) fn last_start(&self, site: &Site) -> Option<Time> {
        let deadline = self.request.deadline?;
        Some(deadline - self.request.time_min.unwrap_or(self.effective_limit(site)).min(UNLIMITED))
    }
}

#[test]
fn the_tasks_of_an_array_are_remembered_until_it_has_ended() {
    use crate::units::MINUTE;
    let site =
        Site::from_conf("MinJobAge=300\nNodeName=n1 CPUs=1\nPartitionName=all Nodes=ALL Default=YES\n");
    let mut controller = Controller::for_site(site);
    let id = controller.sbatch("alice", "-t 10 --array=1-4").unwrap();
    let remembered = [38, 6, 2].map(|minutes| {
        controller.wait(minutes * MINUTE);
        controller.records_of(id).count()
    });
    assert_eq!(remembered, [4, 4, 0]);
}
