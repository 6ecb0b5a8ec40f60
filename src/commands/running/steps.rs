//! Signalling a step, and seeing it end.

use super::Timer;

use crate::commands::{Cluster, RunId, Step, StepId};
use crate::sched::{Exit, JobState, SlurmError};
use crate::shell::{Ending, Pid, Signal, Tag};
use crate::site::UserId;
use crate::units::{Seconds, format_moment};

/// How a step ends whose files cannot be opened: Slurm's error number, misread as a signal.
const STREAMS_FAILED: Exit = Exit::Signal(53);

impl Cluster {
    /// `scancel JOB.STEP`, which sends `KILL` unless it is told otherwise. The caller has checked
    /// that `by` may.
    pub fn signal_step(
        &mut self,
        run: RunId,
        id: StepId,
        signal: Signal,
        by: UserId,
    ) -> Result<(), SlurmError> {
        let step = self.running_step(run, id).ok_or(SlurmError::InvalidJobId)?;
        if signal == Signal::KILL {
            (step.cancelled_by, step.is_aborted) = (Some(by), true);
        }
        self.send_to_step(run, id, signal);
        Ok(())
    }

    /// Kills a process for using more memory than its step has. The step and the job then end as
    /// `OUT_OF_MEMORY`, and `slurmstepd` says so.
    pub fn kill_for_memory(&mut self, pid: Pid) {
        let place = self.system.context(pid).and_then(|process| RunId::from_tag(process.tag));
        if let Some(step) = place.and_then(|(run, step)| self.running_step(run, step)) {
            step.memory_kills += 1;
        }
        self.system.terminate(pid, Signal::KILL);
    }

    pub(in crate::commands) fn limit_step(&mut self, run: RunId, id: StepId, limit: Seconds) {
        self.timers.insert((self.simulation.now().saturating_add(limit), Timer::StepLimit(run, id)));
    }

    /// Signals all of a step's processes. A node takes `TERM` and `KILL` for a cancellation.
    pub(in crate::commands) fn send_to_step(&mut self, run: RunId, id: StepId, signal: Signal) {
        if [Signal::TERM, Signal::KILL].contains(&signal) {
            self.announce_cancellation(run, id, "");
        }
        self.system.signal_all(run.tag(id).alone(), signal);
    }

    /// `TERM` now, and `KILL` after `KillWait`.
    pub(in crate::commands) fn stop_step(&mut self, run: RunId, id: StepId) {
        self.send_to_step(run, id, Signal::TERM);
        let kill_time = self.simulation.now() + self.simulation.site().config.kill_wait;
        self.timers.insert((kill_time, Timer::StepKill(run, id)));
    }

    pub(in crate::commands) fn task_ended(&mut self, pid: Pid, tag: Tag, ending: Ending) {
        let Some((run, id)) = RunId::from_tag(tag) else { return };
        let Some(step) = self.running_step(run, id) else { return };
        let Some(index) = step.running_tasks.iter().position(|&task| task == pid) else { return };
        step.running_tasks.remove(index);
        step.record_exit(ending);
        if step.running_tasks.is_empty() {
            self.end_step(run, id);
        }
    }

    /// Ends a step whose streams could not be opened.
    pub(in crate::commands) fn abandon_step(&mut self, run: RunId, id: StepId) {
        self.running_step(run, id).into_iter().for_each(|step| step.exit = STREAMS_FAILED);
        self.end_step(run, id);
    }

    fn end_step(&mut self, run: RunId, id: StepId) {
        let now = self.simulation.now();
        let Some(step) = self.running_step(run, id) else { return };
        if step.memory_kills > 0 {
            step.exit = Exit::OutOfMemory;
        }
        step.end_time = Some(now);
        step.state = match step.exit {
            _ if step.state != JobState::Running => step.state,
            Exit::SUCCESS => JobState::Completed,
            Exit::Code(_) => JobState::Failed,
            Exit::Signal(_) => JobState::Cancelled,
            Exit::OutOfMemory => JobState::OutOfMemory,
        };
        self.timers.remove_all(Timer::StepLimit(run, id));
        self.timers.remove_all(Timer::StepKill(run, id));
        if id == StepId::Batch {
            return self.batch_ended(run);
        }
        if self.tracks_orphans() {
            self.system.signal_all(run.tag(id).alone(), Signal::KILL);
        }
        self.waiting.offer_turn(run, Pid(0));
        self.settle(run);
    }

    pub(super) fn time_out_step(&mut self, run: RunId, id: StepId) {
        let Some(step) = self.running_step(run, id) else { return };
        step.state = JobState::Timeout;
        self.announce_cancellation(run, id, " DUE TO TIME LIMIT");
        self.stop_step(run, id);
    }

    /// The step goes with its job.
    pub(super) fn abort_step(&mut self, run: RunId, id: StepId, cause: &str) {
        self.running_step(run, id).into_iter().for_each(|step| step.is_aborted = true);
        self.announce_cancellation(run, id, cause);
    }

    /// The step's first node writes a line into its output, once.
    pub(super) fn announce_cancellation(&mut self, run: RunId, id: StepId, cause: &str) {
        let (site, now) = (self.simulation.site().clone(), format_moment(self.simulation.now()));
        let Some(step) = self.running_step(run, id).filter(|step| !step.is_cancelled) else { return };
        step.is_cancelled = true;
        let node = &site.node(step.shares[0].node).name;
        let subject =
            if id == StepId::Batch { format!("JOB {}", run.job) } else { format!("STEP {}.{id}", run.job) };
        let line = node_error(node, &format!("*** {subject} ON {node} CANCELLED AT {now}{cause} ***"));
        match step.running_tasks.first().copied() {
            Some(task) if id != StepId::Batch => self.system.write_stderr(task, &line),
            _ => self.add_to_batch_errors(run, &line),
        }
    }

    pub(super) fn running_step(&mut self, run: RunId, id: StepId) -> Option<&mut Step> {
        self.jobs.step_mut(run, id).filter(|step| step.is_running())
    }
}

impl Step {
    /// What its node says at its end if it ran out of memory.
    pub(in crate::commands) fn memory_report(&self, run: RunId, node: &str) -> Option<String> {
        let events = if self.memory_kills == 1 { "event" } else { "events" };
        let text = format!(
            "Detected {} oom_kill {events} in StepId={}.{}. Some of the step tasks have been OOM Killed.",
            self.memory_kills, run.job, self.id
        );
        (self.memory_kills > 0).then(|| node_error(node, &text))
    }
}

pub(super) fn node_error(node: &str, text: &str) -> String {
    format!("slurmstepd-{node}: error: {text}\n")
}
