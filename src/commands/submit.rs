//! What `sbatch`, `srun` and `salloc` do alike before the controller has a job.

use super::environment::Environment;
use super::{Cluster, Context, Submitted};
use crate::request::{self, Command, Invocation, Reading};
use crate::sched::{JobId, Origin, Refusal, SlurmError, Submission};
use crate::shell;
use crate::shell::files::{Caller, ROOT, path};
use crate::site::UserId;
use crate::units::format_moment;

/// The playground has no sessions of processes, so all jobs seem to come from one.
const LOGIN_SESSION: u32 = 4100;

/// One call of a command that asks for a job.
pub struct Submitter<'a> {
    pub command: Command,
    pub arguments: &'a [String],
    pub user: UserId,
    pub process: &'a shell::Context,
}

impl Submitter<'_> {
    pub fn read(&self, cluster: &Cluster, script: Option<&str>) -> Reading {
        let (environment, now) = (Environment::new(&self.process.environment), cluster.simulation.now());
        let read_file = |path: &str| {
            let caller = Caller::new(&self.process.user, &self.process.cwd, now);
            cluster.system.files.peek(caller, path).ok()
        };
        request::read(&Invocation {
            command: self.command,
            arguments: self.arguments,
            script,
            now,
            is_root: self.process.user == ROOT,
            variable: &|name| environment.get(name).map(str::to_owned),
            read_file: &read_file,
            has_pyxis: cluster.simulation.site().about.pyxis.is_some(),
            cluster: Some(&cluster.simulation.site().config.cluster_name),
        })
    }

    /// Prints what the options drew, and the answer to `--test-only`. `Some` status if that is all.
    pub fn answer_early(&self, context: &mut Context, reading: &Reading) -> Option<u8> {
        context.print(&reading.stdout);
        context.eprint(&reading.stderr);
        if reading.exit.is_some() || !reading.request.has("test-only") {
            return reading.exit;
        }
        let answer = self.test(context.cluster, reading);
        context.eprint(answer.as_ref().unwrap_or_else(|refusal| refusal));
        Some(answer.is_err().into())
    }

    /// Asks the controller for the job, and keeps what the controller does not.
    pub fn submit(&self, cluster: &mut Cluster, reading: &Reading) -> Result<JobId, Refusal> {
        let id = cluster.simulation.controller_mut().submit(self.submission(reading))?;
        let cwd = &self.process.cwd;
        let is_batch = self.command == Command::Sbatch;
        let command = reading.arguments.first();
        let mut environment = Environment::new(&self.process.environment);
        environment.describe_submission(cwd, &self.process.host);
        let submitted = Submitted {
            script: reading.script.clone(),
            command: command.map(|name| if is_batch { path::absolute(cwd, name) } else { name.clone() }),
            arguments: reading.arguments.iter().skip(1).cloned().collect(),
            submit_line: self.line(),
            submit_dir: cwd.clone(),
            submit_host: self.process.host.clone(),
            submit_session: LOGIN_SESSION,
            environment: environment.to_list(),
            lenient: self.process.lenient,
            traced: self.process.traced,
        };
        cluster.jobs.add(id, submitted);
        Ok(id)
    }

    /// What `--test-only` writes to standard error. `Err` if the job would be refused.
    pub fn test(&self, cluster: &mut Cluster, reading: &Reading) -> Result<String, String> {
        let site = cluster.simulation.site().clone();
        let (plan, cpus) = cluster.simulation.controller_mut().test_only(self.submission(reading)).map_err(
            |mut refusal| {
                // The controller explains a misfit only when it is really asked for the job.
                refusal.detail.take_if(|_| refusal.error == SlurmError::NodeConfiguration);
                self.refusal_words(&refusal, "allocation failure")
            },
        )?;
        Ok(format!(
            "{}: Job {} to start at {} using {cpus} processors on nodes {} in partition {}\n",
            self.command,
            plan.job,
            format_moment(plan.start),
            site.host_list(plan.nodes.iter().copied()),
            site.partition(plan.partition).name,
        ))
    }

    /// `heading` is how this command introduces the controller's error.
    pub fn refusal_words(&self, refusal: &Refusal, heading: &str) -> String {
        let command = self.command;
        let detail: String = refusal
            .detail
            .iter()
            .flat_map(|text| text.lines())
            .map(|line| format!("{command}: error: {line}\n"))
            .collect();
        if refusal.is_found_by_command() {
            return format!("{detail}{command}: error: {}\n", refusal.error);
        }
        format!("{detail}{heading}: {}\n", refusal.error)
    }

    /// The command as it was typed, without its quotes.
    pub fn line(&self) -> String {
        self.arguments.iter().fold(self.command.to_string(), |line, argument| line + " " + argument)
    }

    fn submission(&self, reading: &Reading) -> Submission {
        let mut request = reading.request.clone();
        request.name.get_or_insert_with(|| reading.default_name.clone());
        let origin = if self.command == Command::Sbatch { Origin::Batch } else { Origin::Interactive };
        Submission { user: self.user, origin, request }
    }
}
