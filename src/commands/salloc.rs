//! `salloc`: holds an allocation while a command, usually a shell, runs where it was called.

use std::rc::Rc;

use super::allocation::{self, inform};
use super::jobs::exit_of;
use super::lasting::IfMissing;
use super::{Context, Environment, Lasting, Notice, Outcome, RunId, Submitter};
use crate::request::{Command, Reading};
use crate::sched::{EventKind, Exit, Job, JobState};
use crate::shell::files::{Caller, Permission, path};
use crate::shell::{self, Ending, Input, Launch, Output, Pid, Signal, Spawn};

#[derive(Clone)]
struct Holding {
    reading: Rc<Reading>,
    run: RunId,
    child: Pid,
    is_revoked: bool,
}

pub fn run(context: &mut Context) -> Outcome {
    let (arguments, process) = (context.arguments.clone(), context.process.clone());
    let submitter =
        Submitter { command: Command::Salloc, arguments: &arguments, user: context.user, process: &process };
    let reading = submitter.read(context.cluster, None);
    if let Some(status) = submitter.answer_early(context, &reading) {
        return Outcome::Exit(status);
    }
    let (folder, caller) = (work_dir(&process, &reading), Caller::new(&process.user, "/", context.now()));
    if let Err(error) = context.cluster.system.files.access(caller, &folder, Permission::Execute) {
        return Outcome::Exit(context.fail(&format!("salloc: error: chdir({folder}): {error}")));
    }
    allocation::request(context, &submitter, reading)
}

pub(super) fn granted(context: &mut Context, reading: Rc<Reading>, job: &Job) -> Outcome {
    let (site, run) = (context.site(), RunId::of(job));
    let Some(allocation) = &job.allocation else { return Outcome::Exit(1) };
    inform(context, &reading, &format!("Nodes {} are ready for job", allocation.host_list(&site)));
    if reading.request.has("no-shell") {
        return Outcome::Exit(0);
    }
    let mut environment = Environment::new(&context.process.environment);
    environment.describe_submission(&context.process.cwd, &context.process.host);
    environment.add_mpi_launchers();
    environment.describe_request(&job.request);
    job.request.memory.inspect(|&memory| environment.describe_memory(memory));
    environment.describe_allocation(&site, job, allocation);
    let (cwd, environment) = (work_dir(&context.process, &reading), environment.to_list());
    let process = shell::Context { cwd, environment, ..shell::Context::clone(&context.process) };
    let launch = Launch::Command(if reading.arguments.is_empty() {
        vec!["bash".into()]
    } else {
        reading.arguments.clone()
    });
    let spawn = Spawn {
        launch,
        context: process,
        stdin: Input::Inherit,
        stdout: Output::Inherit,
        stderr: Output::Inherit,
    };
    match context.spawn_child(spawn) {
        Ok(child) => {
            let program = reading.arguments.first().cloned().unwrap_or_default();
            let message = format!("salloc: error: _fork_command: Unable to find command \"{program}\"\n");
            context.cluster.waiting.if_missing.insert(child, IfMissing { program, message, status: 1 });
            Outcome::Stay(Box::new(Holding { reading, run, child, is_revoked: false }))
        }
        Err(error) => {
            context.cluster.give_up_allocation(run, Exit::Code(1));
            Outcome::Exit(context.fail(&format!("salloc: error: {}: {}", error.path, error.reason)))
        }
    }
}

impl Holding {
    fn report_revocation(&mut self, context: &mut Context, state: JobState) {
        let remark = match state {
            JobState::Timeout => {
                format!(
                    "Job {} has exceeded its time limit and its allocation has been revoked.",
                    self.run.job
                )
            }
            _ => format!("Job allocation {} has been revoked.", self.run.job),
        };
        if !std::mem::replace(&mut self.is_revoked, true) {
            inform(context, &self.reading, &remark);
        }
    }

    fn relinquish(&self, context: &mut Context, ending: Ending) -> Outcome {
        if !self.is_revoked {
            inform(context, &self.reading, &format!("Relinquishing job allocation {}", self.run.job));
        }
        context.cluster.give_up_allocation(self.run, exit_of(ending));
        Outcome::Exit(if let Ending::Exited(status) = ending { status } else { 1 })
    }
}

impl Lasting for Holding {
    fn hear(mut self: Box<Self>, context: &mut Context, notice: Notice) -> Outcome {
        match notice {
            Notice::ChildExited { ending, .. } => return self.relinquish(context, ending),
            Notice::Killed => return self.relinquish(context, Ending::Killed(Signal::KILL)),
            // The command runs on, with no allocation left to use.
            Notice::Job(event) if event.kind == EventKind::Stopping => {
                self.report_revocation(context, event.job.state)
            }
            Notice::Signal(signal) if signal.is_fatal() => {
                context.cluster.give_up_allocation(self.run, Exit::Signal(signal.number()));
                self.report_revocation(context, JobState::Failed);
                context.cluster.system.signal(self.child, signal);
            }
            _ => {}
        }
        Outcome::Stay(self)
    }
}

fn work_dir(process: &shell::Context, reading: &Reading) -> String {
    path::absolute(&process.cwd, reading.request.chdir.as_deref().unwrap_or("."))
}
