//! How far a batch job has got through its script.

use super::World;
use crate::commands::{Run, RunId};
use crate::sched::{Job, JobId};
use crate::shell::files::Caller;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct JobProgress {
    pub script: String,
    /// Counted from 1: the line that is about to run or is running, or afterwards the last that did.
    pub line: Option<u32>,
    /// Whether the script is still being run.
    pub is_running: bool,
    /// Those that the script has set, by name, while it runs.
    pub variables: Vec<(String, String)>,
    /// Standard output's file, then standard error's if that is another.
    pub outputs: Vec<OutputFile>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct OutputFile {
    pub path: String,
    pub text: String,
}

impl World {
    /// Of the job's latest run. `None` for a job that has no script.
    pub fn job_progress(&self, id: JobId) -> Option<JobProgress> {
        let job = self.simulation().controller().latest_record(id)?;
        let script = self.cluster.jobs.submitted(job).filter(|job| !job.script.is_empty())?.script.clone();
        let Some(run) = self.latest_run(job) else {
            return Some(JobProgress { script, ..JobProgress::default() });
        };
        let mut paths: Vec<&String> = run.stdout.iter().chain(&run.stderr).collect();
        paths.dedup();
        Some(JobProgress {
            script,
            line: run.line,
            is_running: run.shell().is_some(),
            variables: run
                .shell()
                .map(|shell| self.cluster.system.script_variables(shell))
                .unwrap_or_default(),
            outputs: paths.into_iter().map(|path| self.output_file(path)).collect(),
        })
    }

    /// How many lines of its script a job has come to, over all its runs. Each ends a step, so
    /// stepping until this grows moves the job on by one line.
    pub fn lines_run(&self, id: JobId) -> u64 {
        let restarts = self.simulation().controller().latest_record(id).map_or(0, |job| job.restarts);
        let runs = (0..=restarts).filter_map(|restarts| self.cluster.jobs.run(RunId { job: id, restarts }));
        runs.map(|run| run.lines_run).sum()
    }

    fn latest_run(&self, job: &Job) -> Option<&Run> {
        (0..=job.restarts).rev().find_map(|restarts| self.cluster.jobs.run(RunId { job: job.id, restarts }))
    }

    fn output_file(&self, path: &str) -> OutputFile {
        let text = self.cluster.system.files.peek(Caller::root(self.now()), path).unwrap_or_default();
        OutputFile { path: path.to_owned(), text }
    }
}
