//! `srun`: runs tasks as a step of the job that it is called in, or of a job of their own.

mod demand;
mod environment;
mod launch;
mod placement;
mod supervision;

use std::rc::Rc;

use self::demand::Demand;
use self::placement::{Unplaced, free_of_steps};
use super::allocation::{self, inform};
use super::{Context, Followed, Lasting, Notice, Outcome, RunId, StepId, Submitter};
use crate::request::{Command, Reading, Source};
use crate::sched::{Exit, Job, JobId, JobState, SlurmError};
use crate::shell;
use crate::units::Seconds;

/// How long `srun` waits for busy resources before it says that it does.
const SILENT_WAIT: Seconds = 120;

/// A step that is yet to start.
#[derive(Clone)]
struct Plan {
    reading: Rc<Reading>,
    run: RunId,
    /// Whether the job is this `srun`'s own, and ends with it.
    owns_job: bool,
    /// A step that has to wait gets its number at once.
    number: Option<u32>,
}

/// At the end of a pipe, `srun` lets the writer go first, so that it has the input to copy to every task.
#[derive(Clone)]
struct AwaitingWriter;

pub fn run(context: &mut Context) -> Outcome {
    if !context.cluster.system.reads_open_pipe(context.pid) {
        return begin(context);
    }
    context.wake_at(Some(context.now()));
    Outcome::Stay(Box::new(AwaitingWriter))
}

impl Lasting for AwaitingWriter {
    fn hear(self: Box<Self>, context: &mut Context, notice: Notice) -> Outcome {
        if let Notice::Woken = notice { begin(context) } else { Outcome::unmoved(self, &notice) }
    }
}

fn begin(context: &mut Context) -> Outcome {
    let (arguments, process) = (context.arguments.clone(), context.process.clone());
    let submitter =
        Submitter { command: Command::Srun, arguments: &arguments, user: context.user, process: &process };
    let reading = read_options(context, &submitter);
    if let Some(status) = submitter.answer_early(context, &reading) {
        return Outcome::Exit(status);
    }
    if reading.request.has("pty") && !context.cluster.system.is_terminal(context.pid, 0) {
        context.eprintln("srun: error: ioctl(TIOCGWINSZ): Inappropriate ioctl for device");
        context.eprintln("srun: error: Not using a pseudo-terminal, disregarding --pty option");
    }
    let Some(id) = reading.request.number("jobid", 0).map(JobId) else {
        return allocation::request(context, &submitter, reading);
    };
    match confirm_allocation(context, id, &reading) {
        Ok(job) => {
            context.follow_job(Followed::Record(job.id));
            Plan { reading: Rc::new(reading), run: RunId::of(&job), owns_job: false, number: None }
                .attempt(context)
        }
        Err(errors) => Outcome::Exit(context.fail(&errors)),
    }
}

/// The job that this `srun` asked for has started.
pub(super) fn granted(context: &mut Context, reading: Rc<Reading>, run: RunId) -> Outcome {
    Plan { reading, run, owns_job: true, number: None }.attempt(context)
}

/// With `--nodes` typed, the job's count of tasks gives way to its count for each node.
fn read_options(context: &Context, submitter: &Submitter) -> Reading {
    let reading = submitter.read(context.cluster, None);
    if !is_typed(&reading, "nodes")
        || is_typed(&reading, "ntasks")
        || reading.option("ntasks-per-node").is_none()
    {
        return reading;
    }
    let mut process = shell::Context::clone(submitter.process);
    process.environment.retain(|(name, _)| name != "SLURM_NTASKS" && name != "SLURM_NPROCS");
    Submitter { process: &process, ..*submitter }.read(context.cluster, None)
}

/// Whether an option is on the command line, and not inherited from the job.
fn is_typed(reading: &Reading, option: &str) -> bool {
    reading.option(option).is_some_and(|option| option.source == Source::CommandLine)
}

/// The job, if it can take a step of this size.
fn confirm_allocation(context: &mut Context, id: JobId, reading: &Reading) -> Result<Rc<Job>, String> {
    let expired = |error: String| {
        format!(
            "srun: error: {error}\nsrun: Check SLURM_JOB_ID environment variable. Expired or invalid job {id}"
        )
    };
    let unconfirmed =
        |error: SlurmError| expired(format!("Unable to confirm allocation for job {id}: {error}"));
    let job = context.controller().job(id).cloned().ok_or_else(|| unconfirmed(SlurmError::InvalidJobId))?;
    match job.state {
        JobState::Running | JobState::Suspended => {}
        JobState::Pending => return Err(unconfirmed(SlurmError::JobPending)),
        _ => return Err(expired(format!("Slurm job {id} has expired"))),
    }
    let (request, held) = (&reading.request, job.allocation.as_ref().map_or(0, |held| held.resources.nodes));
    let wanted = request.nodes.map_or(1, |(least, _)| least);
    if wanted > held {
        return Err(format!("srun: error: Only allocated {held} nodes asked for {wanted}"));
    }
    if let Some(first) = request.number("relative", 0).filter(|first| first.saturating_add(wanted) > held) {
        return Err(format!(
            "srun: error: --relative and --nodes option incompatible with count of allocated nodes ({first}+{wanted}>{held})"
        ));
    }
    if let Some((step, job)) =
        request.cpus_per_task.zip(job.request.cpus_per_task).filter(|(step, job)| step > job)
    {
        let remark = format!(
            "Job step's --cpus-per-task value exceeds that of job ({step} > {job}). Job step may never run."
        );
        inform(context, reading, &remark);
    }
    Ok(job)
}

fn has_free_cpus(context: &Context, run: RunId) -> bool {
    let held = context.controller().job(run.job).and_then(|job| job.allocation.as_ref());
    let free = held.zip(context.cluster.jobs.run(run)).map(|(held, run)| free_of_steps(&held.shares, run));
    free.unwrap_or_default().iter().any(|share| share.cpus > 0)
}

impl Plan {
    /// Starts the step if its resources are free, and otherwise waits for them.
    fn attempt(mut self, context: &mut Context) -> Outcome {
        let job = context.controller().job(self.run.job).filter(|job| RunId::of(job) == self.run).cloned();
        let job = match job {
            Some(job) if job.state == JobState::Suspended || job.is_configuring() => {
                return Outcome::Stay(Box::new(self));
            }
            Some(job) if job.state == JobState::Running => job,
            _ => return self.refuse(context, SlurmError::AlreadyDone),
        };
        let site = context.site();
        let Some(run) = context.cluster.jobs.run(self.run).filter(|_| job.user == context.user) else {
            return self.refuse(context, SlurmError::AccessDenied);
        };
        let placed = Demand::new(&self.reading, &job, &site, self.owns_job)
            .map_err(Unplaced::Never)
            .and_then(|demand| demand.place(run));
        match placed {
            Ok(shares) => {
                if let Some(number) = self.number {
                    inform(context, &self.reading, &format!("Step created for StepId={}.{number}", job.id));
                }
                context.wake_at(None);
                context.cluster.waiting.step_queue.remove_all(context.pid);
                let id = StepId::Numbered(self.take_number(context));
                launch::start(context, self, &job, id, shares)
            }
            Err(Unplaced::Never(error)) => self.refuse(context, error),
            Err(Unplaced::NoMemoryToOverlap) => {
                self.take_number(context);
                self.refuse(context, SlurmError::InvalidMemory)
            }
            Err(Unplaced::Busy) => self.wait(context),
        }
    }

    fn wait(mut self, context: &mut Context) -> Outcome {
        let (is_first_try, patience) = (self.number.is_none(), self.reading.request.number("immediate", 1));
        if patience == Some(1) {
            return self.refuse(context, SlurmError::NodesBusy);
        }
        self.take_number(context);
        if is_first_try {
            context.cluster.waiting.step_queue.insert((self.run, context.pid));
            context.wake_at(Some(context.now() + patience.map_or(SILENT_WAIT, Seconds::from)));
        }
        Outcome::Stay(Box::new(self))
    }

    fn take_number(&mut self, context: &mut Context) -> u32 {
        *self.number.get_or_insert_with(|| {
            context.cluster.jobs.run_mut(self.run).map_or(0, |run| run.take_step_number())
        })
    }

    fn refuse(&self, context: &mut Context, error: SlurmError) -> Outcome {
        self.fail(context, &format!("Unable to create step for job {}: {error}", self.run.job))
    }

    fn fail(&self, context: &mut Context, error: &str) -> Outcome {
        self.release(context, Exit::Code(1));
        Outcome::Exit(context.fail(&format!("srun: error: {error}")))
    }

    fn release(&self, context: &mut Context, exit: Exit) {
        if self.owns_job {
            context.cluster.give_up_allocation(self.run, exit);
        }
    }
}

impl Lasting for Plan {
    fn hear(self: Box<Self>, context: &mut Context, notice: Notice) -> Outcome {
        match notice {
            Notice::Turn => {
                let run = self.run;
                let outcome = self.attempt(context);
                if has_free_cpus(context, run) {
                    context.cluster.waiting.offer_turn(run, context.pid);
                }
                outcome
            }
            Notice::Job(_) => self.attempt(context),
            Notice::Woken if self.reading.request.has("immediate") => {
                self.refuse(context, SlurmError::NodesBusy)
            }
            Notice::Woken => {
                let (job, cause) = (self.run.job, SlurmError::NodesBusy);
                inform(
                    context,
                    &self.reading,
                    &format!("Job {job} step creation temporarily disabled, retrying ({cause})"),
                );
                Outcome::Stay(self)
            }
            Notice::Signal(signal) if signal.is_fatal() => {
                inform(
                    context,
                    &self.reading,
                    &format!("Cancelled pending job step with signal {}", signal.number()),
                );
                self.refuse(context, SlurmError::AlreadyDone)
            }
            _ => Outcome::Stay(self),
        }
    }
}
