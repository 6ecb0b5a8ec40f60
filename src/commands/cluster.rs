//! The simulation, the processes and the jobs' records together, and the running of commands on them.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::lasting::{Call, IfMissing, Waiter, Waiting};
use super::pairs::Pairs;
use super::running::Timer;
use super::storage::Sweep;
use super::{Context, EditRequest, Jobs, Lasting, Mail, Notice, Outcome, RunId, programs, registry};
use crate::shell::{Ending, Pid, System, Tag};
use crate::sim::Simulation;
use crate::site::UserId;
use crate::units::Time;

/// All that a command can act on.
#[derive(Clone)]
pub struct Cluster {
    pub simulation: Simulation,
    pub system: System,
    pub jobs: Jobs,
    pub mail: Mail,
    /// For accounts, oldest first.
    pub applications: Vec<super::Application>,
    /// Who sits at the terminal.
    pub persona: UserId,
    /// The last file that `nano` or `vi` was asked to open.
    pub edit_request: Option<EditRequest>,
    /// The work that commands have done besides that of their processes, such as looking ahead in a script.
    pub effort: u64,
    pub(super) waiting: Waiting,
    pub(super) batch_shells: BTreeMap<Pid, RunId>,
    pub(super) timers: Pairs<Time, Timer>,
    pub(super) sweeps: Vec<Sweep>,
    /// Those who have been given their folders.
    pub(super) settled_users: BTreeSet<UserId>,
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
        let site = simulation.site().clone();
        system.add_commands(&programs::site_commands(&site).collect::<Vec<_>>());
        let (mail, applications, sweeps, settled_users) = Default::default();
        let (jobs, waiting, batch_shells, timers) = Default::default();
        let mut cluster = Self {
            simulation,
            system,
            jobs,
            persona,
            edit_request: None,
            effort: 0,
            waiting,
            batch_shells,
            timers,
            mail,
            applications,
            sweeps,
            settled_users,
        };
        cluster.mount_storage();
        (0..site.accounts.users.len()).for_each(|user| cluster.add_home(UserId(user)));
        for user in site.about.personas.iter().filter_map(|persona| site.accounts.user_named(&persona.user)) {
            cluster.add_login(user);
        }
        // A site may have put storage of its own there, and then does without.
        let (site, now) = (cluster.simulation.site(), cluster.simulation.now());
        _ = super::jobtab::add_script_folder(&mut cluster.system.files, site, now);
        programs::add_starting_files(
            &mut cluster.system.files,
            cluster.simulation.site(),
            cluster.simulation.now(),
        );
        cluster.update_groups();
        cluster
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

    pub fn process_ended(&mut self, pid: Pid, tag: Tag, ending: Ending) {
        self.notify(pid, Notice::Killed);
        if let Some(parent) = self.waiting.parents.remove(&pid) {
            self.waiting.notices.push_back((parent, Notice::ChildExited { pid, ending }));
        }
        self.batch_shells.remove(&pid);
        self.waiting.if_missing.remove(&pid);
        self.task_ended(pid, tag, ending);
    }

    /// Delivers one notice. False if there is none.
    pub fn deliver_notice(&mut self) -> bool {
        let Some((pid, notice)) = self.waiting.notices.pop_front() else { return false };
        self.notify(pid, notice);
        true
    }

    /// Wakes one command, or acts on one node's timer. False if none is due.
    pub fn ring_alarm(&mut self) -> bool {
        self.waiting.ring_alarm(self.simulation.now()) || self.ring_timer()
    }

    /// When [`Self::deliver_notice`], [`Self::sweep`] or [`Self::ring_alarm`] next has something to do.
    pub fn next_time(&self) -> Option<Time> {
        let notice = self.waiting.notices.front().map(|_| self.simulation.now());
        [notice, self.waiting.next_alarm(), self.next_sweep(), self.timers.first().map(|(time, _)| time)]
            .into_iter()
            .flatten()
            .min()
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
            Outcome::NotFound => self.program_not_found(pid, &call),
            Outcome::Replaced => {}
        }
        self.waiting.forget(pid);
    }

    fn program_not_found(&mut self, pid: Pid, call: &Call) {
        match self.waiting.if_missing.remove(&pid).filter(|ending| ending.program == *call.program) {
            Some(IfMissing { message, status, .. }) => {
                self.system.write_stderr(pid, &message);
                self.system.exit(pid, status);
            }
            None => self.system.fail_not_found(pid),
        }
    }
}

/// Runs a command from its start, with the input that it has asked for so far.
fn attempt(context: &mut Context, answers: Vec<String>) -> Outcome {
    context.answers = answers.iter().rev().cloned().collect();
    let outcome = registry::run(context);
    if context.awaits_input { Outcome::Stay(Box::new(AwaitingInput { answers })) } else { outcome }
}

impl Lasting for AwaitingInput {
    fn hear(mut self: Box<Self>, context: &mut Context, notice: Notice) -> Outcome {
        let Notice::Input(text) = notice else { return Outcome::unmoved(self, &notice) };
        self.answers.push(text);
        attempt(context, self.answers)
    }
}
