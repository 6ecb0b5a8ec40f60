//! How `srun` and `salloc` ask for a job of their own, and wait for it.

use std::rc::Rc;

use super::{Context, Followed, Lasting, Notice, Outcome, RunId, Submitter, salloc, srun};
use crate::request::{Command, Reading};
use crate::sched::{EventKind, Job, JobId, Reason, SlurmError};

const UNABLE: &str = "Unable to allocate resources";

#[derive(Clone)]
struct AwaitingAllocation {
    command: Command,
    reading: Rc<Reading>,
    job: JobId,
    has_queued: bool,
    /// It has its nodes, and they are booting.
    is_granted: bool,
}

/// Submits the job. When it starts, the command goes on in `srun::granted` or `salloc::granted`.
pub fn request(context: &mut Context, submitter: &Submitter, reading: Reading) -> Outcome {
    let (command, next_id) = (submitter.command, context.controller().next_job_id());
    let job = match submitter.submit(context.cluster, &reading) {
        Ok(job) => job,
        Err(refusal) => {
            context.eprint(&submitter.refusal_words(&refusal, &failure_heading(command)));
            if command == Command::Salloc && context.controller().next_job_id() != next_id {
                inform(context, &reading, &format!("Job allocation {next_id} has been revoked."));
            }
            return Outcome::Exit(1);
        }
    };
    context.follow_job(Followed::Record(job));
    let waiting = context.controller().job(job).filter(|job| job.is_pending()).cloned();
    let state = AwaitingAllocation {
        command,
        reading: Rc::new(reading),
        job,
        has_queued: waiting.is_some(),
        is_granted: false,
    };
    match waiting {
        Some(job) => state.queue(context, &job),
        None => Outcome::Stay(Box::new(state)),
    }
}

/// Writes one of the remarks that `--quiet` silences.
pub fn inform(context: &mut Context, reading: &Reading, remark: &str) {
    if !reading.request.has("quiet") {
        context.eprintln(&format!("{}: {remark}", context.name()));
    }
}

impl AwaitingAllocation {
    fn queue(self, context: &mut Context, job: &Job) -> Outcome {
        let patience = self.reading.request.number("immediate", 1);
        if patience == Some(1) {
            context.controller_mut().fail_to_start(job.id);
            let error = match obstacle(job) {
                Some((error, _)) => format!("{}: {error}", failure_heading(self.command)),
                None => format!("{}: error: {UNABLE}: {}", self.command, SlurmError::NodesBusy),
            };
            return self.fail(context, &error);
        }
        obstacle(job).and_then(|(_, remark)| remark).inspect(|remark| self.inform(context, remark));
        if self.command == Command::Salloc {
            self.inform(context, &format!("Pending job allocation {}", job.id));
        }
        self.inform(context, &format!("job {} queued and waiting for resources", job.id));
        context.wake_at(patience.map(|seconds| context.now() + i64::from(seconds)));
        Outcome::Stay(Box::new(self))
    }

    fn acknowledge(&mut self, context: &mut Context) {
        if std::mem::replace(&mut self.is_granted, true) {
            return;
        }
        context.wake_at(None);
        if self.has_queued {
            self.inform(context, &format!("job {} has been allocated resources", self.job));
        }
        if self.command == Command::Salloc {
            self.inform(context, &format!("Granted job allocation {}", self.job));
        }
    }

    fn start(mut self, context: &mut Context, job: &Job) -> Outcome {
        self.acknowledge(context);
        match self.command {
            Command::Salloc => salloc::granted(context, self.reading, job),
            _ => srun::granted(context, self.reading, RunId::of(job)),
        }
    }

    fn withdraw(&self, context: &mut Context) {
        let user = context.user;
        // It may have been cancelled in this same instant.
        _ = context.controller_mut().cancel(self.job, user);
    }

    fn fail(&self, context: &mut Context, error: &str) -> Outcome {
        context.eprintln(error);
        if self.command == Command::Salloc {
            self.report_revocation(context);
        }
        Outcome::Exit(1)
    }

    fn report_revocation(&self, context: &mut Context) {
        let stop = if self.command == Command::Salloc { "." } else { "" };
        self.inform(context, &format!("Job allocation {} has been revoked{stop}", self.job));
    }

    fn inform(&self, context: &mut Context, remark: &str) {
        inform(context, &self.reading, remark);
    }
}

impl Lasting for AwaitingAllocation {
    fn hear(mut self: Box<Self>, context: &mut Context, notice: Notice) -> Outcome {
        let (command, is_salloc) = (self.command, self.command == Command::Salloc);
        match notice {
            Notice::Job(event) if matches!(event.kind, EventKind::Started { .. }) => {
                self.start(context, &event.job)
            }
            Notice::Job(event) if event.kind == EventKind::Configuring => {
                self.acknowledge(context);
                if is_salloc {
                    self.inform(context, "Waiting for resource configuration");
                }
                Outcome::Stay(self)
            }
            Notice::Job(event) if event.kind == EventKind::Ended => {
                self.inform(context, "Job has been cancelled");
                if is_salloc {
                    self.report_revocation(context);
                }
                Outcome::Exit(context.fail(&format!(
                    "{}: {}",
                    failure_heading(command),
                    SlurmError::AlreadyDone
                )))
            }
            Notice::Woken => {
                self.withdraw(context);
                let error =
                    if is_salloc { "Connection timed out".into() } else { SlurmError::NodesBusy.to_string() };
                self.fail(context, &format!("{command}: error: {UNABLE}: {error}"))
            }
            Notice::Signal(signal) if signal.is_fatal() => {
                self.withdraw(context);
                self.report_revocation(context);
                if is_salloc {
                    self.inform(context, "Job aborted due to signal");
                }
                Outcome::Exit(1)
            }
            Notice::Killed => {
                self.withdraw(context);
                Outcome::Exit(1)
            }
            _ => Outcome::Stay(self),
        }
    }
}

fn failure_heading(command: Command) -> String {
    let words = if command == Command::Salloc { "Job submit/allocate failed" } else { UNABLE };
    format!("{command}: error: {words}")
}

/// What keeps a job waiting, other than busy nodes: the error under `--immediate`, and the remark without it.
fn obstacle(job: &Job) -> Option<(&'static str, Option<&'static str>)> {
    const DEFERRED: &str = "Job dependency problem";
    let both = |words| Some((words, Some(words)));
    match job.reason {
        _ if job.hold.is_some() => Some((DEFERRED, Some("Job is in held state, pending scheduler release"))),
        Reason::Dependency | Reason::DependencyNeverSatisfied | Reason::BeginTime => Some((DEFERRED, None)),
        Reason::NodesDown(_) | Reason::NodesUnavailable | Reason::Maintenance => {
            both("Required node not available (down, drained or reserved)")
        }
        Reason::PartitionDown => both("Partition in DOWN state"),
        Reason::PartitionTimeLimit | Reason::PartitionNodeLimit | Reason::PartitionConfig => {
            both("Requested partition configuration not available now")
        }
        Reason::Limit(_) => Some((
            "Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)",
            None,
        )),
        _ => None,
    }
}
