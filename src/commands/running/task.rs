//! Starting one task of a step on its node.

use super::steps::node_error;
use crate::commands::lasting::IfMissing;
use crate::commands::{Cluster, RunId};
use crate::shell::files::{Caller, FileError, Permission, path};
use crate::shell::{self, Input, Launch, Output, Pid, Spawn, SpawnError};

/// What `execve` sets `errno` to, which becomes the task's exit status.
const NO_SUCH_FILE: u8 = 2;
const PERMISSION_DENIED: u8 = 13;

pub struct TaskLaunch {
    pub launch: Launch,
    /// Its tag says which step it is part of.
    pub process: shell::Context,
    pub streams: Streams,
    /// The `srun` whose streams it may inherit.
    pub parent: Option<Pid>,
}

#[derive(Clone)]
pub struct Streams {
    pub stdin: Input,
    pub stdout: Output,
    pub stderr: Output,
}

impl Cluster {
    /// A task that cannot run its program still starts, to say so and to fail.
    pub(in crate::commands) fn start_task(&mut self, task: TaskLaunch) -> Result<Pid, SpawnError> {
        let TaskLaunch { mut launch, mut process, streams: Streams { stdin, stdout, stderr }, parent } = task;
        let mut complaints = self.enter_folder(&mut process);
        let container = self.enter_container(&mut process);
        let (program, fault) = match &mut launch {
            Launch::Script { script, .. } => (interpreter_of(&script.text).to_owned(), None),
            Launch::Command(argv) => {
                let fault = self.resolve_program(&mut argv[0], &process).err();
                (argv[0].clone(), fault)
            }
        };
        complaints.extend(fault.map(|error| format!("execve(): {program}: {error}")));
        let (node, tag) = (process.host.clone(), process.tag);
        let shown = if parent.is_some() { program.clone() } else { format!("bad interpreter({program})") };
        let message = node_error(&node, &format!("execve(): {shown}: {}", FileError::NotFound));
        let spawn = Spawn { launch, context: process, stdin, stdout, stderr };
        let pid = match parent {
            Some(parent) => self.system.spawn_child(parent, spawn)?,
            None => self.system.spawn(spawn)?,
        };
        self.waiting.parents.extend(parent.map(|parent| (pid, parent)));
        self.waiting.if_missing.insert(pid, IfMissing { program, message, status: NO_SUCH_FILE });
        self.system.export(pid, "SLURM_TASK_PID", Some(&pid.0.to_string()));
        if let Some(step) = RunId::from_tag(tag).and_then(|(run, step)| self.running_step(run, step)) {
            step.running_tasks.push(pid);
        }
        complaints.iter().for_each(|text| self.system.write_stderr(pid, &node_error(&node, text)));
        container.iter().for_each(|entering| self.system.write_stderr(pid, &entering.said));
        if container.is_some_and(|entering| entering.has_failed) {
            self.system.exit(pid, 1);
        } else if let Some(error) = fault {
            self.system
                .exit(pid, if error == FileError::NotFound { NO_SUCH_FILE } else { PERMISSION_DENIED });
        }
        Ok(pid)
    }

    /// Makes a file ready for tasks to add to, with any folders that it needs.
    pub(in crate::commands) fn prepare_output(
        &mut self,
        process: &shell::Context,
        file: &str,
        append: bool,
    ) -> Result<(), FileError> {
        let (caller, files) =
            (Caller::new(&process.user, "/", self.simulation.now()), &mut self.system.files);
        let folder = path::folder_name(file);
        if process.lenient {
            files.assume_folder(caller, folder)
        } else {
            files.create_folders(caller, folder)
        }?;
        if append { files.append(caller, file, b"") } else { files.write(caller, file, b"") }
    }

    /// Falls back on `/tmp`, and gives the node's complaints if it has to.
    fn enter_folder(&mut self, process: &mut shell::Context) -> Vec<String> {
        let (caller, files) =
            (Caller::new(&process.user, "/", self.simulation.now()), &mut self.system.files);
        if process.lenient && files.assume_folder(caller, &process.cwd).is_ok() {
            return Vec::new();
        }
        let Err(error) = files.access(caller, &format!("{}/.", process.cwd), Permission::Execute) else {
            return Vec::new();
        };
        let folder = std::mem::replace(&mut process.cwd, "/tmp".to_owned());
        // Slurm tries twice.
        vec![format!("couldn't chdir to `{folder}': {error}: going to /tmp instead"); 2]
    }

    /// Unlike a shell, `srun` also looks in the working folder, and has no `PATH` to fall back on.
    fn resolve_program(&self, program: &mut String, process: &shell::Context) -> Result<(), FileError> {
        let (caller, files) =
            (Caller::new(&process.user, &process.cwd, self.simulation.now()), &self.system.files);
        let is_runnable = |file: &str| match files.is_folder(caller, file) {
            true => Err(FileError::PermissionDenied),
            false => files.access(caller, file, Permission::Execute),
        };
        let is_relative =
            program.starts_with('.') || !program.starts_with('/') && is_runnable(program).is_ok();
        if is_relative {
            *program = path::join(&process.cwd, program);
        }
        if !program.contains('/') {
            let has_path = process.environment.iter().any(|(name, _)| name == "PATH");
            return if has_path { Ok(()) } else { Err(FileError::NotFound) };
        }
        // A program that is no file may still be one that the playground provides.
        is_runnable(program).or_else(|error| if error == FileError::NotFound { Ok(()) } else { Err(error) })
    }
}

fn interpreter_of(script: &str) -> &str {
    script.trim_start_matches("#!").split_whitespace().next().unwrap_or_default()
}
