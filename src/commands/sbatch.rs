//! `sbatch`: submits a script.

use super::submit::Submitter;
use super::{Context, Followed, Lasting, Notice, Outcome};
use crate::request::{self, Command, Request, ScriptSource};
use crate::sched::{EventKind, Exit, Job, JobId};
use crate::shell::files::{FileError, path};
use crate::site::Site;
use crate::units::{Seconds, Time};

/// `sbatch --wait`.
#[derive(Clone)]
struct AwaitingEnd {
    job: JobId,
    status: u8,
    since: Time,
}

pub fn run(context: &mut Context) -> Outcome {
    let (arguments, process) = (context.arguments.clone(), context.process.clone());
    let script = match request::script_source(&arguments, context.site().about.pyxis.is_some()) {
        ScriptSource::File(name) => read_script(context, &name),
        ScriptSource::Stdin => match context.read_input() {
            None => return Outcome::Exit(1),
            text => text,
        },
        ScriptSource::None => None,
    };
    let submitter =
        Submitter { command: Command::Sbatch, arguments: &arguments, user: context.user, process: &process };
    let reading = submitter.read(context.cluster, script.as_deref());
    if let Some(status) = submitter.answer_early(context, &reading) {
        return Outcome::Exit(status);
    }
    let job = match submitter.submit(context.cluster, &reading) {
        Ok(job) => job,
        Err(refusal) => {
            context.eprint(&refusal.sbatch_words());
            return Outcome::Exit(1);
        }
    };
    context.print(&acknowledgement(job, &reading.request, &context.site()));
    if !reading.request.has("wait") {
        return Outcome::Exit(0);
    }
    context.follow_job(Followed::Submission(job));
    Outcome::Stay(Box::new(AwaitingEnd { job, status: 0, since: context.now() }))
}

/// What `sbatch` prints for a job that was accepted.
pub fn acknowledgement(job: JobId, request: &Request, site: &Site) -> String {
    let cluster = &site.config.cluster_name;
    match (request.has("parsable"), request.has("clusters")) {
        _ if request.has("quiet") => String::new(),
        (true, true) => format!("{job};{cluster}\n"),
        (true, false) => format!("{job}\n"),
        (false, true) => format!("Submitted batch job {job} on cluster {cluster}\n"),
        (false, false) => format!("Submitted batch job {job}\n"),
    }
}

/// A name that is no file here may be one on `PATH`. A folder reads as empty.
fn read_script(context: &mut Context, name: &str) -> Option<String> {
    let search_path = context.variable("PATH").filter(|_| !name.contains('/')).unwrap_or_default().to_owned();
    match context.read_file(name) {
        Err(FileError::IsAFolder) => Some(String::new()),
        Err(FileError::NotFound) => {
            search_path.split(':').find_map(|folder| context.read_file(&path::join(folder, name)).ok())
        }
        result => result.ok(),
    }
}

impl Lasting for AwaitingEnd {
    fn hear(mut self: Box<Self>, context: &mut Context, notice: Notice) -> Outcome {
        let event = match &notice {
            Notice::Job(event) => event,
            Notice::Woken => return Outcome::Exit(self.status),
            _ => return Outcome::unmoved(self, &notice),
        };
        let controller = context.controller();
        let is_back_in_queue = controller.job(event.job.id).is_some_and(|job| !job.is_finished());
        if event.kind != EventKind::Ended || is_back_in_queue {
            return Outcome::Stay(self);
        }
        self.status = self.status.max(status_of(&event.job));
        if !controller.is_unfinished(self.job) {
            let next_look = self.since + next_look_after(context.now() - self.since);
            context.wake_at(Some(next_look));
        }
        Outcome::Stay(self)
    }
}

/// `sbatch --wait` looks at its job after 2 and 10 seconds, and from then on every 32.
fn next_look_after(waited: Seconds) -> Seconds {
    match waited {
        ..2 => 2,
        2..10 => 10,
        _ => waited + 32 - (waited - 10) % 32,
    }
}

fn status_of(job: &Job) -> u8 {
    match job.exit {
        Exit::Code(code) => code,
        Exit::Signal(_) | Exit::OutOfMemory => 1,
    }
}
