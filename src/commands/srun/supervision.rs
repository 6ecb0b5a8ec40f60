//! What `srun` does while its tasks run: passing signals on, and reporting how they end.

use super::Plan;
use crate::commands::allocation::inform;
use crate::commands::{Context, Lasting, Notice, Outcome, Step, StepId};
use crate::sched::Exit;
use crate::shell::{Ending, Pid, Signal};
use crate::site::NodeId;
use crate::units::{Time, format_ranges};

#[derive(Clone)]
pub struct Supervisor {
    plan: Plan,
    step: StepId,
    running: Vec<TaskPlace>,
    /// Tasks that fail alike in one instant are reported in one line.
    unreported: Vec<(TaskPlace, Ending)>,
    last_interrupt: Option<Time>,
    has_reported_abort: bool,
    is_terminating: bool,
    /// A task has died of `TERM` or `KILL`.
    was_forced: bool,
}

#[derive(Clone, Copy)]
pub struct TaskPlace {
    pub pid: Pid,
    pub rank: u32,
    pub node: NodeId,
}

impl Supervisor {
    pub fn new(plan: Plan, step: StepId, running: Vec<TaskPlace>) -> Self {
        Self {
            plan,
            step,
            running,
            unreported: Vec::new(),
            last_interrupt: None,
            has_reported_abort: false,
            is_terminating: false,
            was_forced: false,
        }
    }

    fn task_ended(&mut self, context: &mut Context, pid: Pid, ending: Ending) {
        let Some(index) = self.running.iter().position(|task| task.pid == pid) else { return };
        let task = self.running.remove(index);
        self.was_forced |= matches!(ending, Ending::Killed(Signal::TERM | Signal::KILL));
        if ending != Ending::Exited(0) {
            self.unreported.push((task, ending));
            context.wake_at(Some(context.now()));
        }
    }

    fn report_failures(&mut self, context: &mut Context) {
        let site = context.site();
        let is_out_of_memory = self.record(context).is_some_and(|step| step.memory_kills > 0);
        self.unreported.sort_by_key(|(task, ending)| (task.node, ending.status(), task.rank));
        for alike in std::mem::take(&mut self.unreported).chunk_by(|a, b| (a.0.node, a.1) == (b.0.node, b.1))
        {
            let words = match alike[0].1 {
                _ if is_out_of_memory => "Out Of Memory".to_owned(),
                Ending::Exited(code) => format!("Exited with exit code {code}"),
                Ending::Killed(signal) => signal.description(),
            };
            let tasks = name_tasks(alike.iter().map(|(task, _)| task.rank).collect());
            context.eprintln(&format!("srun: error: {}: {tasks}: {words}", site.node(alike[0].0.node).name));
        }
    }

    /// `--kill-on-bad-exit`.
    fn stop_after_failure(&mut self, context: &mut Context) {
        let is_wanted = self.plan.reading.request.number("kill-on-bad-exit", 1).is_some_and(|flag| flag != 0);
        if is_wanted && !std::mem::replace(&mut self.is_terminating, true) {
            self.inform(context, &format!("Terminating {}", self.step_id()));
            context.cluster.stop_step(self.plan.run, self.step);
        }
    }

    fn report_abort(&mut self, context: &mut Context) {
        if self.is_aborted(context) && !std::mem::replace(&mut self.has_reported_abort, true) {
            let seconds = context.site().config.kill_wait + 2;
            self.inform(
                context,
                &format!("Job step aborted: Waiting up to {seconds} seconds for job step to finish."),
            );
        }
    }

    fn take_signal(&mut self, context: &mut Context, signal: Signal) {
        match signal {
            Signal::INT => self.interrupt(context),
            Signal::CONT => self.inform(context, "got SIGCONT"),
            Signal::TERM | Signal::HUP | Signal::PIPE => {
                self.inform(context, "forcing job termination");
                self.kill_step(context);
            }
            _ if signal.is_fatal() => context.cluster.send_to_step(self.plan.run, self.step, signal),
            _ => {}
        }
    }

    /// The first Ctrl-C only asks how the tasks are. At a terminal the second may come at any time,
    /// since the clock there runs at any speed.
    fn interrupt(&mut self, context: &mut Context) {
        let (now, is_at_terminal) = (context.now(), context.cluster.system.is_terminal(context.pid, 0));
        let is_repeated =
            self.last_interrupt.replace(now).is_some_and(|last| is_at_terminal || now - last <= 1);
        if is_repeated || self.plan.reading.request.has("quit-on-interrupt") {
            self.inform(context, &format!("sending Ctrl-C to {}", self.step_id()));
            return self.kill_step(context);
        }
        self.inform(context, "interrupt (one more within 1 sec to abort)");
        let tasks = name_tasks(self.running.iter().map(|task| task.rank).collect());
        self.inform(context, &format!("{} {tasks}: running", self.step_id()));
    }

    /// A step that is going with its job keeps the time that `KillWait` gives it.
    fn kill_step(&mut self, context: &mut Context) {
        if !self.is_aborted(context) {
            // It may have ended in this same instant.
            _ = context.cluster.signal_step(self.plan.run, self.step, Signal::KILL, context.user);
        }
    }

    fn finish(mut self, context: &mut Context) -> Outcome {
        let Some(step) = self.record(context).cloned() else { return Outcome::Exit(1) };
        let site = context.site();
        let memory_report = step.memory_report(self.plan.run, &site.node(step.shares[0].node).name);
        context.eprint(&memory_report.unwrap_or_default());
        self.report_failures(context);
        if self.was_forced && !step.is_aborted && step.exit != Exit::OutOfMemory {
            self.inform(context, &format!("Force Terminated {}", self.step_id()));
        }
        self.plan.release(context, step.exit);
        Outcome::Exit(match step.exit {
            Exit::Code(code) => code,
            Exit::Signal(signal) => 128 + signal,
            Exit::OutOfMemory => 1,
        })
    }

    fn record<'a>(&self, context: &'a Context) -> Option<&'a Step> {
        context.cluster.jobs.step(self.plan.run, self.step)
    }

    fn is_aborted(&self, context: &Context) -> bool {
        self.record(context).is_some_and(|step| step.is_aborted)
    }

    fn step_id(&self) -> String {
        format!("StepId={}.{}", self.plan.run.job, self.step)
    }

    fn inform(&self, context: &mut Context, remark: &str) {
        inform(context, &self.plan.reading, remark);
    }
}

impl Lasting for Supervisor {
    fn hear(mut self: Box<Self>, context: &mut Context, notice: Notice) -> Outcome {
        self.report_abort(context);
        match notice {
            Notice::ChildExited { pid, ending } => self.task_ended(context, pid, ending),
            Notice::Signal(signal) => self.take_signal(context, signal),
            Notice::Woken => {
                self.report_failures(context);
                self.stop_after_failure(context);
            }
            Notice::Killed => {
                self.kill_step(context);
                self.plan.release(context, Exit::Signal(Signal::KILL.number()));
            }
            _ => {}
        }
        if self.running.is_empty() { self.finish(context) } else { Outcome::Stay(self) }
    }
}

/// `task 3` or `tasks 0-2,5`.
fn name_tasks(mut ranks: Vec<u32>) -> String {
    ranks.sort_unstable();
    format!("task{} {}", if ranks.len() == 1 { "" } else { "s" }, format_ranges(ranks))
}
