//! Tests of the shell as a whole, through a small host.

#[cfg(not(target_arch = "wasm32"))]
pub mod differential;
mod driving;
mod interactive;
mod messages;
mod runaway;

use std::rc::Rc;

use super::files::{Caller, User};
use super::*;
use crate::units::Time;

const START: Time = 1_800_000_000;
const HOME: &str = "/home/alice";

/// A machine with one user and one terminal. Its only program, `job`, runs until it is signalled.
#[derive(Clone)]
pub struct Host {
    pub system: System,
    pub terminal: TerminalId,
    pub now: Time,
    /// Everything yielded so far but `Idle` and `OutOfBudget`.
    pub yields: Vec<Yield>,
    pub budget: u32,
}

impl Host {
    pub fn new() -> Host {
        let mut system = System::new(1, START);
        system.files.add_user(User::new("alice", 1000));
        system.files.assume_folder(Caller::new("alice", "/", START), HOME).unwrap();
        system.add_commands(&["job"]);
        let terminal = system.open_terminal();
        Host { system, terminal, now: START, yields: Vec::new(), budget: 10_000 }
    }

    /// Runs `launch` with no input, and its output on the terminal.
    pub fn spawn_of(&self, launch: Launch) -> Spawn {
        let environment = [("HOME", HOME), ("USER", "alice"), ("PATH", "/usr/bin:/bin")];
        let environment = environment.map(|(name, value)| (name.to_owned(), value.to_owned())).into();
        let context = Context {
            user: "alice".into(),
            host: "login".into(),
            cwd: HOME.into(),
            environment,
            ..Context::default()
        };
        Spawn {
            launch,
            context,
            stdin: Input::Null,
            stdout: Output::Terminal(self.terminal),
            stderr: Output::SameAsStdout,
        }
    }

    pub fn script(&self, text: &str) -> Spawn {
        let script = Rc::new(Script { name: "job.sh".into(), text: text.into() });
        self.spawn_of(Launch::Script { script, arguments: Vec::new() })
    }

    /// Runs until nothing more happens at this instant.
    pub fn settle(&mut self) {
        loop {
            match self.system.run(self.now, &mut self.budget.clone()) {
                Yield::Idle => return,
                Yield::OutOfBudget => {}
                event => {
                    match &event {
                        Yield::Exec { pid, argv } if argv[0] != "job" => self.system.fail_not_found(*pid),
                        Yield::Signalled { pid, signal } if signal.is_fatal() => {
                            self.system.terminate(*pid, *signal)
                        }
                        _ => {}
                    }
                    self.yields.push(event);
                }
            }
        }
    }

    pub fn pass(&mut self, seconds: i64) {
        let end = self.now + seconds;
        self.settle();
        while self.now < end {
            self.now = self.system.next_wake().map_or(end, |wake| wake.min(end));
            self.settle();
        }
    }

    pub fn output(&mut self) -> String {
        self.system.take_output(self.terminal)
    }

    pub fn ending(&self, of: Pid) -> Option<Ending> {
        self.yields.iter().find_map(|event| match event {
            Yield::Exited { pid, ending, .. } if *pid == of => Some(*ending),
            _ => None,
        })
    }
}
