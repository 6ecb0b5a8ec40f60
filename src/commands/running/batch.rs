//! Running a batch script.

use std::rc::Rc;

use super::{Streams, TaskLaunch};
use crate::commands::{Cluster, Environment, Run, RunId, Step, StepId, Submitted};
use crate::request::{FileNameValues, default_output_pattern, expand_file_name};
use crate::sched::{Allocation, Array, Exit, Job, Share};
use crate::shell::files::{Caller, path};
use crate::shell::{self, Input, Launch, Output, Script, Signal};
use crate::site::Site;

impl Cluster {
    pub(super) fn launch_batch(&mut self, job: &Job, submitted: &Submitted) {
        let (site, id, request) = (self.simulation.site().clone(), RunId::of(job), &job.request);
        let Some(allocation) = &job.allocation else { return };
        let share = Share { tasks: 1, ..allocation.shares[0].clone() };
        let values = FileNameValues { node: &site.node(share.node).name, ..file_name_values(&site, job) };
        let cwd = submitted.work_dir(job);
        let file = |pattern: &str| match pattern {
            "none" => "/dev/null".to_owned(),
            _ => path::absolute(&cwd, &expand_file_name(pattern, &values)),
        };
        let stdout = file(request.output.as_deref().unwrap_or(default_output_pattern(job.array.is_some())));
        let stderr = request.error.as_deref().map_or_else(|| stdout.clone(), file);
        let process = shell::Context {
            user: values.user.to_owned(),
            host: values.node.to_owned(),
            cwd: cwd.clone(),
            environment: batch_environment(&site, job, allocation, submitted).into_list(),
            tag: id.tag(StepId::Batch),
            lenient: submitted.lenient,
            traced: submitted.traced,
        };
        let steps = vec![Step::new(StepId::Batch, "batch", vec![share], self.simulation.now())];
        let run = Run { steps, stdout: Some(stdout.clone()), stderr: Some(stderr.clone()), ..Run::default() };
        self.jobs.add_run(id, run);

        let are_open =
            [&stdout, &stderr].iter().all(|file| self.prepare_output(&process, file, request.append).is_ok());
        let stdin = request.input.as_deref().map_or(Input::Null, |pattern| Input::File(file(pattern)));
        let streams = Streams { stdin, stdout: Output::Append(stdout), stderr: Output::Append(stderr) };
        let script =
            Rc::new(Script { name: spool_path(&site, id, values.node), text: submitted.script.clone() });
        self.spool(&script);
        let launch = Launch::Script { script, arguments: submitted.arguments.clone() };
        match are_open.then(|| self.start_task(TaskLaunch { launch, process, streams, parent: None })) {
            Some(Ok(shell)) => {
                self.batch_shells.insert(shell, id);
                self.system.watch_lines(shell, true);
            }
            _ => self.abandon_step(id, StepId::Batch),
        }
    }

    pub(super) fn batch_ended(&mut self, id: RunId) {
        let (site, root) = (self.simulation.site().clone(), Caller::root(self.simulation.now()));
        let Some((batch, others)) = self.jobs.run(id).and_then(|run| run.steps.split_first()) else { return };
        let node = &site.node(batch.shares[0].node).name;
        let failed_for_memory =
            batch.exit != Exit::SUCCESS && others.iter().any(|step| step.memory_kills > 0);
        let exit = if failed_for_memory { Exit::OutOfMemory } else { batch.exit };
        batch.memory_report(id, node).inspect(|report| self.add_to_batch_errors(id, report));
        // Neither matters if the script has tidied up for itself.
        let script = spool_path(&site, id, node);
        _ = self.system.files.remove_file(root, &script);
        _ = self.system.files.remove_folder(root, path::folder_name(&script));
        self.give_up_allocation(id, exit);
    }

    pub(super) fn signal_batch_shell(&mut self, id: RunId, signal: Signal) {
        if [Signal::TERM, Signal::KILL].contains(&signal) {
            self.announce_cancellation(id, StepId::Batch, "");
        }
        self.jobs.run(id).and_then(Run::shell).inspect(|&shell| self.system.signal(shell, signal));
    }

    /// The node writes to the file itself, wherever the script has sent its own errors.
    pub(super) fn add_to_batch_errors(&mut self, id: RunId, line: &str) {
        let root = Caller::root(self.simulation.now());
        let file = self.jobs.run(id).and_then(|run| run.stderr.as_ref());
        if let Some(file) = file.filter(|file| self.system.files.metadata(root, file).is_ok()) {
            // On a full disk the line is lost, as it is on a real one.
            _ = self.system.files.append(root, file, line.as_bytes());
        }
    }

    /// Puts the copy that `$0` names on the node. The job runs even if there is no room for it.
    fn spool(&mut self, script: &Script) {
        let (root, files) = (Caller::root(self.simulation.now()), &mut self.system.files);
        _ = files.create_folders(root, path::folder_name(&script.name));
        _ = files.write(root, &script.name, script.text.as_bytes());
        _ = files.set_mode(root, &script.name, 0o755);
    }
}

/// The values of a job's file name patterns, but for those of the node and the step.
pub fn file_name_values<'a>(site: &'a Site, job: &'a Job) -> FileNameValues<'a> {
    FileNameValues {
        job_id: job.id.0,
        job_name: &job.name,
        user: &site.accounts.user(job.user).name,
        array_job_id: job.array.as_ref().map(|array| array.id.0),
        array_index: job.task(),
        ..FileNameValues::default()
    }
}

fn spool_path(site: &Site, run: RunId, node: &str) -> String {
    let folder = site.written_setting("SlurmdSpoolDir").unwrap_or("/var/spool/slurmd");
    path::join(&folder.replace("%n", node).replace("%h", node), &format!("job{:05}/slurm_script", run.job.0))
}

fn batch_environment(site: &Site, job: &Job, allocation: &Allocation, submitted: &Submitted) -> Environment {
    let (request, share) = (&job.request, &allocation.shares[0]);
    let mut environment = Environment::new(&submitted.environment).exported(request.export.as_deref());
    let is_whole =
        request.export.as_deref().is_none_or(|list| ["ALL", "NIL"].contains(&&*list.to_uppercase()));
    if !is_whole || request.has("get-user-env") {
        add_fresh_login(&mut environment, site, &site.accounts.user(job.user).name);
    }
    environment.add_mpi_launchers();
    environment.describe_request(request);
    environment.describe_memory(job.shape.memory);
    environment.describe_allocation(site, job, allocation);
    environment.describe_node(site, job, share);
    environment.describe_gpus(share, &share.gpu_indices().collect::<Vec<_>>(), "SLURM_JOB_GPUS");
    environment.set("ENVIRONMENT", &"BATCH");
    environment.set("HOSTNAME", &site.node(share.node).name);
    environment.set_both(["SLURM_PROCID", "SLURM_LOCALID"], &0);
    environment.set_both(["SLURM_NODEID", "SLURM_GTIDS"], &0);
    request.dependency.as_ref().inspect(|text| environment.set("SLURM_JOB_DEPENDENCY", text));
    if request.has("open-mode") {
        environment.set("SLURM_OPEN_MODE", &if request.append { "a" } else { "t" });
    }
    if job.restarts > 0 {
        environment.set("SLURM_RESTART_COUNT", &job.restarts);
    }
    job.array.as_ref().inspect(|array| {
        describe_array(&mut environment, array, request.array.as_deref().unwrap_or_default())
    });
    environment
}

/// With a list in `--export`, the node logs the user in afresh to fill the gaps.
fn add_fresh_login(environment: &mut Environment, site: &Site, user: &str) {
    let mut login = Environment::default();
    login.become_user(site, user);
    login.set("MAIL", &format!("/var/mail/{user}"));
    login.set("PATH", &"/usr/local/bin:/usr/bin:/bin:/usr/local/games:/usr/games");
    login.set("SHELL", &"/bin/bash");
    login.add_site_settings(site);
    login.set_both(["SHLVL", "SLURM_GET_USER_ENV"], &1);
    login.to_list().iter().for_each(|(name, value)| environment.set_default(name, value));
}

fn describe_array(environment: &mut Environment, array: &Array, written: &str) {
    let indices = &*array.submitted;
    // Only a lone range with a step has one: `1,3,5` has none.
    let step = written
        .split_once(':')
        .and_then(|(_, step)| step.split('%').next()?.parse::<u32>().ok())
        .filter(|_| !written.contains(','));
    environment.set("SLURM_ARRAY_JOB_ID", &array.id);
    environment.set("SLURM_ARRAY_TASK_ID", &array.task().unwrap_or_default());
    environment.set("SLURM_ARRAY_TASK_COUNT", &indices.len());
    environment.set("SLURM_ARRAY_TASK_MIN", indices.first().unwrap_or(&0));
    environment.set("SLURM_ARRAY_TASK_MAX", indices.last().unwrap_or(&0));
    environment.set("SLURM_ARRAY_TASK_STEP", &step.unwrap_or(1));
}
