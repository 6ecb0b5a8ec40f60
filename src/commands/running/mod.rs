//! What the nodes do with a job that the controller has started: Slurm's `slurmd` and `slurmstepd`.

mod batch;
pub(super) mod pyxis;
mod steps;
mod task;

pub(super) use batch::file_name_values;
pub(super) use task::{Streams, TaskLaunch};

use super::{Cluster, Run, RunId, StepId};
use crate::sched::{Event, EventKind, Exit, Job, JobState, Origin, SignalScope};
use crate::shell::{Pid, Signal};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Timer {
    /// Kills whatever a run that is over has left behind.
    Sweep(RunId),
    /// From `srun --time`.
    StepLimit(RunId, StepId),
    /// `KillWait` has passed since the step was asked to stop.
    StepKill(RunId, StepId),
    /// From `--mail-type`: this percentage of the time limit has passed.
    Mail(RunId, u8),
}

impl Cluster {
    /// Carries out what the controller has decided, and tells the commands that follow the job.
    pub fn act_on(&mut self, event: &Event) {
        let (job, run) = (&event.job, RunId::of(&event.job));
        // Without a record it is a job that the simulation models by itself.
        let Some(submitted) = self.jobs.submitted(job).cloned() else { return };
        self.waiting.tell_followers(event);
        self.mail_about(event);
        if self.jobs.tidy(self.simulation.controller()) {
            self.mail.keep_arrays(|id| self.jobs.knows(id));
        }
        match event.kind {
            EventKind::Started { .. } => self.add_job_folders(job),
            EventKind::Ended => self.remove_job_folders(job),
            _ => {}
        }
        match event.kind {
            EventKind::Started { .. } if job.origin == Origin::Batch => self.launch_batch(job, &submitted),
            EventKind::Started { .. } => self.jobs.add_run(run, Run::default()),
            EventKind::GraceStarted => self.signal_job(run, Signal::TERM, SignalScope::Steps),
            EventKind::Signalled { signal, scope } => {
                Signal::from_number(signal).inspect(|&signal| self.signal_job(run, signal, scope));
            }
            EventKind::Stopping => self.stop_job(job),
            EventKind::Killing => self.signal_run(run, Signal::KILL),
            EventKind::Ended => self.clear_up(run),
            EventKind::Suspended => self.signal_run(run, Signal::STOP),
            EventKind::Resumed => self.signal_run(run, Signal::CONT),
            _ => {}
        }
    }

    /// A watched batch shell is about to run a line of its script.
    pub fn reach_line(&mut self, shell: Pid, line: u32) {
        if let Some(run) = self.batch_shells.get(&shell).and_then(|&run| self.jobs.run_mut(run)) {
            let now = self.simulation.now();
            if let Some(left) = run.line.filter(|_| now > run.line_since) {
                let before = run.time_by_line.get(&left).copied().unwrap_or(0);
                run.time_by_line.insert_mut(left, before + now - run.line_since);
            }
            if let Some(name) = &self.simulation.site().about.monitoring.flame_graph_variable
                && !run.usage.is_profiled
                && self.system.variable(shell, name).is_some_and(|value| value == "1")
            {
                let exported = self.system.context(shell).unwrap_or_default().environment;
                run.usage.is_profiled = exported.iter().any(|(known, _)| known == name);
            }
            (run.line, run.line_since) = (Some(line), now);
            run.lines_run += 1;
        }
    }

    /// The batch script, or the command that held the allocation, is over.
    pub(super) fn give_up_allocation(&mut self, id: RunId, exit: Exit) {
        if let Some(run) = self.jobs.run_mut(id) {
            run.exit.get_or_insert(exit);
        }
        self.settle(id);
    }

    pub(super) fn ring_timer(&mut self) -> bool {
        let now = self.simulation.now();
        let Some((_, timer)) = self.timers.first().filter(|(time, _)| *time <= now) else { return false };
        self.timers.pop_first();
        match timer {
            Timer::Sweep(run) => self.signal_run(run, Signal::KILL),
            Timer::Mail(run, percent) => self.mail_time_warning(run, percent),
            Timer::StepLimit(run, step) => self.time_out_step(run, step),
            Timer::StepKill(run, step) => self.system.signal_all(run.tag(step).alone(), Signal::KILL),
        }
        true
    }

    fn stop_job(&mut self, job: &Job) {
        let run = RunId::of(job);
        let cause = match job.state {
            JobState::Timeout => " DUE TO TIME LIMIT",
            JobState::Preempted => " DUE TO PREEMPTION",
            JobState::Requeued => " DUE TO JOB REQUEUE",
            JobState::NodeFail => " DUE TO NODE FAILURE, SEE SLURMCTLD LOG FOR DETAILS",
            _ => "",
        };
        for step in self.running_steps(run).into_iter().rev() {
            self.abort_step(run, step, cause);
        }
        self.signal_run(run, Signal::CONT);
        self.signal_run(run, Signal::TERM);
        if job.origin == Origin::Interactive {
            self.give_up_allocation(run, Exit::SUCCESS);
        }
    }

    /// Steps that outlive their job are stopped as if it had been cancelled.
    fn clear_up(&mut self, run: RunId) {
        for step in self.running_steps(run) {
            self.abort_step(run, step, "");
            self.stop_step(run, step);
        }
    }

    /// Frees the nodes once the job's work is over. A job that was told to stop keeps them until
    /// its last step has.
    fn settle(&mut self, id: RunId) {
        let Some(exit) = self.jobs.run(id).and_then(|run| run.exit) else { return };
        let is_quiet = self.running_steps(id).is_empty();
        let controller = self.simulation.controller_mut();
        let job = controller.job(id.job).filter(|job| RunId::of(job) == id);
        if let Some(job) = job.filter(|job| is_quiet || !job.completing) {
            let exit = if job.state == JobState::NodeFail { Exit::Signal(1) } else { exit };
            controller.job_exited(id.job, exit);
        }
        if is_quiet && self.tracks_orphans() {
            self.timers.insert((self.simulation.now(), Timer::Sweep(id)));
        }
    }

    fn signal_job(&mut self, run: RunId, signal: Signal, scope: SignalScope) {
        for step in self.running_steps(run).into_iter().rev() {
            match (step, scope) {
                (StepId::Batch, SignalScope::Steps) | (StepId::Numbered(_), SignalScope::BatchShell) => {}
                (StepId::Batch, SignalScope::BatchShell) => self.signal_batch_shell(run, signal),
                _ => self.send_to_step(run, step, signal),
            }
        }
    }

    /// Whether a node can find, and so kill, the processes that a task leaves behind.
    fn tracks_orphans(&self) -> bool {
        self.simulation.site().written_setting("ProctrackType") != Some("proctrack/linuxproc")
    }

    fn signal_run(&mut self, run: RunId, signal: Signal) {
        self.system.signal_all(run.tags(), signal);
    }

    fn running_steps(&self, run: RunId) -> Vec<StepId> {
        let steps = self.jobs.run(run).map_or(&[][..], |run| &run.steps);
        steps.iter().filter(|step| step.is_running()).map(|step| step.id).collect()
    }
}
