//! The simulation, the processes and the jobs' records together, and the running of commands on them.

use std::rc::Rc;

use super::lasting::{Call, Waiter, Waiting};
use super::{Command, Context, Jobs, Lasting, Notice, Outcome, registry};
use crate::sched::Event;
use crate::shell::{Ending, Pid, System};
use crate::sim::Simulation;
use crate::site::UserId;
use crate::units::Time;

/// All that a command can act on.
#[derive(Clone)]
pub struct Cluster {
    pub simulation: Simulation,
    pub system: System,
    pub jobs: Jobs,
    /// Who sits at the terminal.
    pub persona: UserId,
    pub(super) waiting: Waiting,
}

/// A command that asked for input before it had come.
#[derive(Clone)]
struct AwaitingInput {
    answers: Vec<String>,
}

impl Cluster {
    pub fn new(simulation: Simulation, seed: u64, persona: UserId) -> Self {
        let mut system = System::new(seed, simulation.now());
        system.add_commands(&registry::names().collect::<Vec<_>>());
        Self { simulation, system, jobs: Jobs::default(), persona, waiting: Waiting::default() }
    }

    /// Runs the program that a process has asked to be.
    pub fn execute(&mut self, pid: Pid, argv: &[String]) {
        let (Some(process), [program, arguments @ ..]) = (self.system.context(pid), argv) else { return };
        let call =
            Call { program: program.as_str().into(), arguments: arguments.into(), process: process.into() };
        let outcome = attempt(&mut self.context(pid, &call), Vec::new());
        self.conclude(pid, call, outcome);
    }

    /// Passes a notice to the command that the process is, if it is one.
    pub fn notify(&mut self, pid: Pid, notice: Notice) {
        let Some(waiter) = self.waiting.commands.remove(&pid) else { return };
        let Waiter { call, state } = Rc::unwrap_or_clone(waiter);
        let is_dead = matches!(notice, Notice::Killed);
        let outcome = state.hear(&mut self.context(pid, &call), notice);
        if is_dead { self.waiting.forget(pid) } else { self.conclude(pid, call, outcome) }
    }

    pub fn process_ended(&mut self, pid: Pid, ending: Ending) {
        self.notify(pid, Notice::Killed);
        if let Some(parent) = self.waiting.parents.remove(&pid) {
            self.waiting.notices.push_back((parent, Notice::ChildExited { pid, ending }));
        }
    }

    /// Tells the commands that follow the event's job.
    pub fn announce(&mut self, event: &Event) {
        self.waiting.tell_followers(event.job.submitted_id(), &Notice::Job(event.clone()));
    }

    /// Delivers one notice that is due. False if there is none.
    pub fn deliver_notice(&mut self) -> bool {
        if self.waiting.notices.is_empty() {
            self.waiting.ring_alarm(self.simulation.now());
        }
        let Some((pid, notice)) = self.waiting.notices.pop_front() else { return false };
        self.notify(pid, notice);
        true
    }

    /// When [`Self::deliver_notice`] next has something to do.
    pub fn next_notice_time(&self) -> Option<Time> {
        if self.waiting.notices.is_empty() { self.waiting.next_alarm() } else { Some(self.simulation.now()) }
    }

    fn context(&mut self, pid: Pid, call: &Call) -> Context<'_> {
        let Call { program, arguments, process } = call.clone();
        let user = self.simulation.site().accounts.user_named(&process.user).unwrap_or(self.persona);
        Context {
            cluster: self,
            pid,
            program,
            arguments,
            user,
            process,
            answers: Vec::new(),
            awaits_input: false,
        }
    }

    fn conclude(&mut self, pid: Pid, call: Call, outcome: Outcome) {
        match outcome {
            Outcome::Stay(state) => {
                self.waiting.commands.insert(pid, Rc::new(Waiter { call, state }));
                return;
            }
            Outcome::Exit(status) => self.system.exit(pid, status),
            Outcome::Die(signal) => self.system.terminate(pid, signal),
            Outcome::NotFound => self.system.fail_not_found(pid),
            Outcome::Replaced => {}
        }
        self.waiting.forget(pid);
    }
}

/// Runs a command from its start, with the input that it has asked for so far.
fn attempt(context: &mut Context, answers: Vec<String>) -> Outcome {
    context.answers = answers.iter().rev().cloned().collect();
    let outcome = match registry::find(&context.program) {
        Command::Simple(run) => Outcome::Exit(run(context)),
        Command::Report(run) => Outcome::Exit(run(context).map_or_else(|stop| context.stop(stop), |()| 0)),
        Command::Lasting(start) => start(context),
    };
    if context.awaits_input { Outcome::Stay(Box::new(AwaitingInput { answers })) } else { outcome }
}

impl Lasting for AwaitingInput {
    fn hear(mut self: Box<Self>, context: &mut Context, notice: Notice) -> Outcome {
        let Notice::Input(text) = notice else { return Outcome::unmoved(self, &notice) };
        self.answers.push(text);
        attempt(context, self.answers)
    }
}
