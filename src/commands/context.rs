//! What a command is given to work with.

use std::rc::Rc;

use super::options::{Manual, Options, Stop};
use super::{Cluster, Followed, RunId, StepId};
use crate::sched::Controller;
use crate::shell::files::{Caller, FileError, path};
use crate::shell::{self, Pid, Spawn, SpawnError, System};
use crate::site::{Site, UserId};
use crate::units::Time;

pub struct Context<'a> {
    pub cluster: &'a mut Cluster,
    pub pid: Pid,
    /// As it was typed.
    pub program: Rc<str>,
    pub arguments: Rc<[String]>,
    pub user: UserId,
    /// Its user's name, host, folder and environment, as they were when it started.
    pub process: Rc<shell::Context>,
    /// What it has read in earlier attempts and has yet to ask for in this one, the next last.
    pub(super) answers: Vec<String>,
    pub(super) awaits_input: bool,
}

impl Context<'_> {
    pub fn now(&self) -> Time {
        self.cluster.simulation.now()
    }

    pub fn site(&self) -> Rc<Site> {
        self.cluster.simulation.site().clone()
    }

    pub fn controller(&self) -> &Controller {
        self.cluster.simulation.controller()
    }

    pub fn controller_mut(&mut self) -> &mut Controller {
        self.cluster.simulation.controller_mut()
    }

    /// The program's name, without its folder.
    pub fn name(&self) -> &str {
        path::base_name(&self.program)
    }

    /// An exported variable.
    pub fn variable(&self, name: &str) -> Option<&str> {
        self.process.environment.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    /// The step that this process is part of. `None` on a login node, even under `salloc`.
    pub fn place(&self) -> Option<(RunId, StepId)> {
        RunId::from_tag(self.process.tag)
    }

    /// Writes to standard output, adding no newline.
    pub fn print(&mut self, text: &str) {
        if self.answers.is_empty() {
            self.cluster.system.write_stdout(self.pid, text);
        }
    }

    pub fn println(&mut self, line: &str) {
        self.print(&format!("{line}\n"));
    }

    /// Writes to standard error, adding no newline.
    pub fn eprint(&mut self, text: &str) {
        if self.answers.is_empty() {
            self.cluster.system.write_stderr(self.pid, text);
        }
    }

    pub fn eprintln(&mut self, line: &str) {
        self.eprint(&format!("{line}\n"));
    }

    /// Writes a line to standard error, and gives the status 1.
    pub fn fail(&mut self, line: &str) -> u8 {
        self.eprintln(line);
        1
    }

    /// Reads the arguments. On `Err` the help or the refusal has been printed, and that is the status.
    pub fn options(&mut self, manual: Manual) -> Result<Options, u8> {
        manual.parse(&self.arguments).map_err(|stop| self.stop(stop))
    }

    /// Prints what `stop` has to say, and gives the exit status.
    pub fn stop(&mut self, stop: Stop) -> u8 {
        match stop {
            Stop::Answer(text) => {
                self.print(&text);
                0
            }
            Stop::Refusal(text) => {
                self.eprint(&text);
                1
            }
            Stop::Status(status) => status,
        }
    }

    /// All of standard input. On `None` it has yet to come: return at once, with any status. The
    /// command is then run again from its start, and prints nothing until it is back here, so it
    /// must change nothing before it asks.
    pub fn read_input(&mut self) -> Option<String> {
        self.answer(System::read_input)
    }

    /// As [`Self::read_input`], for one line with its newline. It is empty at the end of the input.
    pub fn read_line(&mut self) -> Option<String> {
        self.answer(System::read_line)
    }

    pub fn read_file(&mut self, path: &str) -> Result<String, FileError> {
        let caller = Caller::new(&self.process.user, &self.process.cwd, self.now());
        Ok(String::from_utf8_lossy(&self.cluster.system.files.read(caller, path)?).into_owned())
    }

    pub fn write_file(&mut self, path: &str, text: &str) -> Result<(), FileError> {
        let caller = Caller::new(&self.process.user, &self.process.cwd, self.now());
        self.cluster.system.files.write(caller, path, text.as_bytes())
    }

    /// Asks for [`Notice::Woken`](super::Notice::Woken) at `time`, in place of any earlier request.
    pub fn wake_at(&mut self, time: Option<Time>) {
        self.cluster.waiting.set_alarm(self.pid, time);
    }

    /// Asks for [`Notice::Job`](super::Notice::Job) on each event of a job.
    pub fn follow_job(&mut self, job: Followed) {
        self.cluster.waiting.followers.insert((job, self.pid));
    }

    /// Starts a child, whose end comes as [`Notice::ChildExited`](super::Notice::ChildExited).
    pub fn spawn_child(&mut self, spawn: Spawn) -> Result<Pid, SpawnError> {
        let child = self.cluster.system.spawn_child(self.pid, spawn)?;
        self.cluster.waiting.parents.insert(child, self.pid);
        Ok(child)
    }

    fn answer(&mut self, ask: fn(&mut System, Pid)) -> Option<String> {
        self.answers.pop().or_else(|| {
            self.awaits_input = true;
            ask(&mut self.cluster.system, self.pid);
            None
        })
    }
}
