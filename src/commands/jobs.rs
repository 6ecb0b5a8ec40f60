//! What is known of a job beyond the controller's record: its script, its surroundings and its steps.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::RangeInclusive;
use std::rc::Rc;

use rpds::RedBlackTreeMap;

use crate::sched::{Controller, Exit, Job, JobId, JobState, Resources, Share};
use crate::shell::files::path;
use crate::shell::{Ending, Pid, Tag};
use crate::site::{Site, UserId};
use crate::units::{Seconds, Time};

/// Jobs of the background load are not here.
#[derive(Clone, Default)]
pub struct Jobs {
    submitted: RedBlackTreeMap<JobId, Rc<Submitted>>,
    runs: RedBlackTreeMap<RunId, Run>,
    /// How many of both were left when they were last looked through.
    size_when_tidied: usize,
}

/// What `sbatch`, `srun` or `salloc` sent along with the request. An array's tasks share one.
#[derive(Clone, Debug, Default)]
pub struct Submitted {
    /// Empty for `srun` and `salloc`.
    pub script: String,
    /// The script's absolute path, or the program that `srun` or `salloc` was given. `None` for
    /// `--wrap` and standard input.
    pub command: Option<String>,
    pub arguments: Vec<String>,
    /// As `sacct` shows it.
    pub submit_line: String,
    /// The folder that the command was run in.
    pub submit_dir: String,
    pub submit_host: String,
    /// The shell that it came from, which `scontrol` shows as the session.
    pub submit_session: u32,
    /// What the script inherits, before the job's own variables are added.
    pub environment: Vec<(String, String)>,
    pub lenient: bool,
    pub traced: bool,
}

/// One stay of a job on its nodes. A requeue begins another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RunId {
    pub job: JobId,
    pub restarts: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Run {
    /// In order of id, so the batch step, if there is one, is first.
    pub steps: Vec<Step>,
    /// The absolute path that the batch script writes to.
    pub stdout: Option<String>,
    pub stderr: Option<String>,
    pub usage: super::programs::Usage,
    /// The line of the batch script that is being run, or was run last.
    pub line: Option<u32>,
    /// When it came to that line.
    pub line_since: Time,
    /// The time that it has spent on each line that it has left.
    pub time_by_line: RedBlackTreeMap<u32, Seconds>,
    /// How many times the script has come to a line.
    pub lines_run: u64,
    /// How the batch script, or the command that held the allocation, ended.
    pub(super) exit: Option<Exit>,
    pub(super) next_step: u32,
    /// Where in the allocation the search for a step's nodes begins.
    pub(super) next_node: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum StepId {
    Batch,
    Numbered(u32),
}

#[derive(Clone, Debug)]
pub struct Step {
    pub id: StepId,
    pub name: String,
    /// The `srun` command. Empty for the batch step.
    pub submit_line: String,
    /// What it has on each of its nodes.
    pub shares: Vec<Share>,
    pub start_time: Time,
    pub end_time: Option<Time>,
    /// From `srun --time`.
    pub time_limit: Option<Seconds>,
    /// `Running` until it ends, even while its job is suspended.
    pub state: JobState,
    /// Of its worst task.
    pub exit: Exit,
    /// Who cancelled this step on its own.
    pub cancelled_by: Option<UserId>,
    /// The first process of each task that is still running.
    pub(super) running_tasks: Vec<Pid>,
    /// `--overlap`: it leaves what it has free for other steps.
    pub(super) overlaps: bool,
    /// `--mem=0`: it may use all of the job's memory, and leaves it free too.
    pub(super) shares_memory: bool,
    /// Its nodes have been told to end it, and have said so in its output.
    pub(super) is_cancelled: bool,
    /// The controller has told its `srun` that it is over.
    pub(super) is_aborted: bool,
    pub(super) memory_kills: u32,
}

impl Jobs {
    pub fn submitted(&self, job: &Job) -> Option<&Rc<Submitted>> {
        self.submitted.get(&job.submitted_id())
    }

    /// `None` for a record that has not started.
    pub fn run(&self, id: RunId) -> Option<&Run> {
        self.runs.get(&id)
    }

    pub fn run_mut(&mut self, id: RunId) -> Option<&mut Run> {
        self.runs.get_mut(&id)
    }

    /// The steps of the run that this record stands for.
    pub fn steps(&self, job: &Job) -> &[Step] {
        self.run(RunId::of(job)).map_or(&[], |run| &run.steps)
    }

    pub fn step(&self, run: RunId, id: StepId) -> Option<&Step> {
        self.run(run)?.steps.iter().rfind(|step| step.id == id)
    }

    pub fn step_mut(&mut self, run: RunId, id: StepId) -> Option<&mut Step> {
        self.run_mut(run)?.steps.iter_mut().rfind(|step| step.id == id)
    }

    pub(super) fn add(&mut self, job: JobId, submitted: Submitted) {
        self.submitted.insert_mut(job, Rc::new(submitted));
    }

    pub(super) fn add_run(&mut self, id: RunId, run: Run) {
        self.runs.insert_mut(id, run);
    }

    /// Drops what belongs to jobs that the controller has no record of any more, once enough has been added
    /// to be worth the search. True if it searched.
    pub(super) fn tidy(&mut self, controller: &Controller) -> bool {
        if self.submitted.size() + self.runs.size() < self.size_when_tidied * 5 / 4 + 1000 {
            return false;
        }
        let records = || controller.history().chain(controller.active_jobs());
        let submissions: BTreeSet<JobId> = records().map(|job| job.submitted_id()).collect();
        let runs: BTreeSet<RunId> = records().map(|job| RunId::of(job)).collect();
        let Self { submitted: old_submitted, runs: old_runs, .. } = self.clone();
        old_submitted
            .keys()
            .filter(|id| !submissions.contains(id))
            .for_each(|id| _ = self.submitted.remove_mut(id));
        old_runs.keys().filter(|id| !runs.contains(id)).for_each(|id| _ = self.runs.remove_mut(id));
        self.size_when_tidied = self.submitted.size() + self.runs.size();
        true
    }

    pub(super) fn knows(&self, id: JobId) -> bool {
        self.submitted.contains_key(&id)
    }
}

impl Submitted {
    /// Where the job runs. `scontrol update` can give each task of an array a folder of its own.
    pub fn work_dir(&self, job: &Job) -> String {
        path::absolute(&self.submit_dir, job.request.chdir.as_deref().unwrap_or("."))
    }
}

impl RunId {
    pub fn of(job: &Job) -> Self {
        Self { job: job.id, restarts: job.restarts }
    }

    /// The mark on the processes of one step.
    pub fn tag(self, step: StepId) -> Tag {
        let part = match step {
            StepId::Batch => 1,
            StepId::Numbered(number) => number.saturating_add(2),
        };
        Tag { owner: u64::from(self.job.0) << 32 | u64::from(self.restarts), part }
    }

    /// Those of all its steps.
    pub fn tags(self) -> RangeInclusive<Tag> {
        self.tag(StepId::Batch)..=self.tag(StepId::Numbered(u32::MAX))
    }

    /// `None` for a process that is part of no job.
    pub fn from_tag(tag: Tag) -> Option<(Self, StepId)> {
        let step = tag.part.checked_sub(1)?.checked_sub(1).map_or(StepId::Batch, StepId::Numbered);
        Some((Self { job: JobId((tag.owner >> 32) as u32), restarts: tag.owner as u32 }, step))
    }
}

impl Run {
    /// The batch shell, while it lives.
    pub fn shell(&self) -> Option<Pid> {
        self.steps.first().filter(|step| step.id == StepId::Batch)?.running_tasks.first().copied()
    }

    pub(super) fn take_step_number(&mut self) -> u32 {
        self.next_step += 1;
        self.next_step - 1
    }

    /// `last_node` is the position in the allocation of the step's last node.
    pub(super) fn add_step(&mut self, step: Step, last_node: usize) {
        self.steps.insert(self.steps.partition_point(|other| other.id < step.id), step);
        self.next_node = last_node + 1;
    }

    /// The highest exit among the numbered steps: Slurm's `DerivedExitCode`.
    pub fn derived_exit(&self) -> Exit {
        let numbered = self.steps.iter().filter(|step| step.id != StepId::Batch);
        numbered.map(|step| step.exit).fold(Exit::SUCCESS, worse)
    }
}

impl Step {
    pub(super) fn new(id: StepId, name: &str, shares: Vec<Share>, start_time: Time) -> Self {
        Self {
            id,
            name: name.to_owned(),
            submit_line: String::new(),
            shares,
            start_time,
            end_time: None,
            time_limit: None,
            state: JobState::Running,
            exit: Exit::SUCCESS,
            cancelled_by: None,
            running_tasks: Vec::new(),
            overlaps: false,
            shares_memory: false,
            is_cancelled: false,
            is_aborted: false,
            memory_kills: 0,
        }
    }

    /// Among a step's tasks a signal outranks any exit code, and otherwise the higher number wins.
    pub(super) fn record_exit(&mut self, ending: Ending) {
        self.exit = match (self.exit, exit_of(ending)) {
            (signal @ Exit::Signal(_), Exit::Code(_)) | (Exit::Code(_), signal @ Exit::Signal(_)) => signal,
            (first, second) => worse(first, second),
        };
    }

    pub fn is_running(&self) -> bool {
        self.end_time.is_none()
    }

    pub fn tasks(&self) -> u32 {
        self.shares.iter().map(|share| share.tasks).sum()
    }

    pub fn resources(&self, site: &Site) -> Resources {
        Resources::of_shares(&self.shares, site)
    }

    pub fn host_list(&self, site: &Site) -> String {
        site.host_list(self.shares.iter().map(|share| share.node))
    }
}

impl fmt::Display for StepId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Batch => out.write_str("batch"),
            Self::Numbered(number) => number.fmt(out),
        }
    }
}

pub(super) fn exit_of(ending: Ending) -> Exit {
    match ending {
        Ending::Exited(code) => Exit::Code(code),
        Ending::Killed(signal) => Exit::Signal(signal.number()),
    }
}

/// Slurm compares the raw results of `wait`, in which any exit code outranks any signal.
fn worse(first: Exit, second: Exit) -> Exit {
    let rank = |exit| match exit {
        Exit::Signal(signal) => u32::from(signal),
        Exit::Code(code) => u32::from(code) << 8,
        Exit::OutOfMemory => u32::MAX,
    };
    if rank(second) > rank(first) { second } else { first }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::OPENING;

    #[test]
    fn only_jobs_that_the_controller_has_forgotten_are_dropped() {
        let mut controller = Controller::new(Rc::new(Site::aisurrey()), OPENING);
        let known = controller.submit(controller.submission("alice", "-p debug")).unwrap();
        let mut jobs = Jobs::default();
        for job in (1..600).map(JobId).chain([known]) {
            jobs.add(job, Submitted::default());
            jobs.add_run(RunId { job, restarts: 0 }, Run::default());
        }
        assert!(jobs.tidy(&controller) && !jobs.tidy(&controller));
        assert_eq!((jobs.submitted.size(), jobs.runs.size(), jobs.knows(known)), (1, 1, true));
    }
}
