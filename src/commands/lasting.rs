//! Commands that wait for something, and what they hear while they do.

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use super::pairs::Pairs;
use super::{Context, RunId};
use crate::sched::{Event, JobId};
use crate::shell::{self, Ending, Pid, Signal};
use crate::units::Time;

/// The state of a command that waits. It is plain `Clone` data, so that it rewinds with the world.
pub trait Lasting: Duplicate {
    fn hear(self: Box<Self>, context: &mut Context, notice: Notice) -> Outcome;
}

#[derive(Clone, Debug)]
pub enum Notice {
    /// The time asked for with [`Context::wake_at`] has come.
    Woken,
    /// Any but `KILL`. A suspended job's processes get `STOP`, and later `CONT`.
    Signal(Signal),
    ChildExited {
        pid: Pid,
        ending: Ending,
    },
    /// An event of a job named to [`Context::follow_job`].
    Job(Event),
    /// For an `srun` that waits for resources: some of its job's may be free.
    Turn,
    /// What was asked for with [`System::read_input`](shell::System::read_input).
    Input(String),
    /// The process has been killed outright. It can only put its records in order.
    Killed,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Followed {
    /// What `sbatch` called this: a job, or all the tasks of an array.
    Submission(JobId),
    /// A job, or one task.
    Record(JobId),
}

/// What becomes of a command's process.
pub enum Outcome {
    Exit(u8),
    /// It ends as if by this signal.
    Die(Signal),
    Stay(Box<dyn Lasting>),
    /// It ends as the caller's shell would have it for a program that does not exist.
    NotFound,
    /// It has been made another program, with [`System::replace`](shell::System::replace).
    Replaced,
}

impl Outcome {
    /// For a notice that a command has no use for: it dies of a fatal signal, and otherwise waits on.
    pub fn unmoved(state: Box<dyn Lasting>, notice: &Notice) -> Self {
        match notice {
            Notice::Signal(signal) if signal.is_fatal() => Self::Die(*signal),
            _ => Self::Stay(state),
        }
    }
}

/// `Clone` for a trait object. Every `Lasting` that is `Clone` has it.
pub trait Duplicate {
    fn duplicate(&self) -> Box<dyn Lasting>;
}

impl<T: Lasting + Clone + 'static> Duplicate for T {
    fn duplicate(&self) -> Box<dyn Lasting> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn Lasting> {
    fn clone(&self) -> Self {
        self.duplicate()
    }
}

/// The commands that wait, and what for.
#[derive(Clone, Default)]
pub(super) struct Waiting {
    pub commands: BTreeMap<Pid, Rc<Waiter>>,
    pub notices: VecDeque<(Pid, Notice)>,
    pub followers: Pairs<Followed, Pid>,
    /// By child.
    pub parents: BTreeMap<Pid, Pid>,
    pub if_missing: BTreeMap<Pid, IfMissing>,
    /// The `srun` commands that wait for resources. They take turns, so that a long queue is not
    /// searched whenever a step ends.
    pub step_queue: Pairs<RunId, Pid>,
    alarms: Pairs<Time, Pid>,
}

#[derive(Clone)]
pub(super) struct Waiter {
    pub call: Call,
    pub state: Box<dyn Lasting>,
}

/// How a process ends if the program that Slurm, and not a shell, started it for does not exist.
#[derive(Clone)]
pub(super) struct IfMissing {
    pub program: String,
    pub message: String,
    pub status: u8,
}

/// How a command was started.
#[derive(Clone)]
pub(super) struct Call {
    pub program: Rc<str>,
    pub arguments: Rc<[String]>,
    pub process: Rc<shell::Context>,
}

impl Waiting {
    pub fn set_alarm(&mut self, pid: Pid, time: Option<Time>) {
        self.alarms.remove_all(pid);
        time.inspect(|&time| self.alarms.insert((time, pid)));
    }

    pub fn next_alarm(&self) -> Option<Time> {
        self.alarms.first().map(|(time, _)| time)
    }

    /// Turns the first alarm into a notice, if it is due.
    pub fn ring_alarm(&mut self, now: Time) -> bool {
        let Some((_, pid)) = self.alarms.first().filter(|(time, _)| *time <= now) else { return false };
        self.set_alarm(pid, None);
        self.notices.push_back((pid, Notice::Woken));
        true
    }

    pub fn tell_followers(&mut self, event: &Event) {
        for followed in [Followed::Submission(event.job.submitted_id()), Followed::Record(event.job.id)] {
            let followers = self.followers.with(followed, Pid(0)..=Pid(u32::MAX));
            self.notices.extend(followers.map(|pid| (pid, Notice::Job(event.clone()))));
        }
    }

    /// Gives a turn to the run's next waiting `srun` after the process `last`.
    pub fn offer_turn(&mut self, run: RunId, last: Pid) {
        let next = self.step_queue.with(run, Pid(last.0 + 1)..=Pid(u32::MAX)).next();
        self.notices.extend(next.map(|pid| (pid, Notice::Turn)));
    }

    pub fn forget(&mut self, pid: Pid) {
        self.step_queue.remove_all(pid);
        self.alarms.remove_all(pid);
        self.followers.remove_all(pid);
    }
}
