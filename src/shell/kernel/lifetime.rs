//! How processes begin, are signalled and end.

use std::ops::RangeInclusive;
use std::rc::Rc;

use super::process::Inherited;
use super::*;
use crate::shell::files::{Caller, OpenMode};
use crate::shell::limits::{self, Limit};
use crate::shell::run::Frame;
use crate::shell::state::{Shell, Trap};

impl System {
    /// Starts a root process.
    pub fn spawn(&mut self, spawn: Spawn) -> Result<Pid, SpawnError> {
        self.start(None, spawn)
    }

    /// Starts a child of a host-driven process. Its end comes as [`Yield::Exited`]. Ctrl-C does not reach it
    /// (the parent is signalled), unless it is an interactive shell, which takes over the terminal.
    pub fn spawn_child(&mut self, parent: Pid, spawn: Spawn) -> Result<Pid, SpawnError> {
        let nesting = self.process(parent).map_or(0, |parent| parent.inherited.host_nesting);
        if nesting >= limits::HOST_NESTING || self.processes.len() >= limits::ALL_PROCESSES {
            return Err(SpawnError {
                path: "fork".into(),
                reason: "Resource temporarily unavailable".into(),
            });
        }
        self.start(self.processes.get(&parent).cloned().as_deref(), spawn)
    }

    /// Sends a signal as `kill` does: traps run, STOP and CONT suspend and resume, KILL kills.
    pub fn signal(&mut self, pid: Pid, signal: Signal) {
        let Some(Entry { process, shell }) = self.processes.get_mut(&pid).map(Rc::make_mut) else { return };
        let trap = shell.traps.get(&Trap::Signal(signal)).filter(|_| signal != Signal::STOP);
        process.is_stopped &= signal != Signal::CONT;
        match trap {
            _ if signal == Signal::KILL => return self.finish(pid, Ending::Killed(signal)),
            Some(action) if action.is_empty() => {}
            _ if process.is_host_driven() => self.yields.push_back(Yield::Signalled { pid, signal }),
            Some(_) => process.defer(signal),
            None if shell.is_interactive() && signal == Signal::INT => process.defer(signal),
            None if shell.is_interactive() && [Signal::TERM, Signal::QUIT].contains(&signal) => {}
            None if signal.is_stop() => process.is_stopped = true,
            None if !signal.is_fatal() => {}
            None if matches!(process.frames.last(), Some(Frame::Timeout(_))) => process.defer(signal),
            // bash runs its EXIT trap at once, even while it waits for a command.
            None if shell.handler(Trap::Exit).is_some() => {
                self.with_process(pid, &mut |runner| runner.begin_exit(Ending::Killed(signal)));
            }
            None => return self.finish(pid, Ending::Killed(signal)),
        }
        self.wake(pid);
    }

    /// Signals every process that has one of `tags`.
    pub fn signal_all(&mut self, tags: RangeInclusive<Tag>, signal: Signal) {
        for pid in self.processes(tags) {
            self.signal(pid, signal);
        }
    }

    fn start(&mut self, parent: Option<&Entry>, spawn: Spawn) -> Result<Pid, SpawnError> {
        let pid = self.next_pid();
        let Spawn { launch, context, .. } = &spawn;
        let mut inherited = Inherited {
            user: "".into(),
            host: "".into(),
            cwd: "".into(),
            umask: parent.map_or(0o022, |parent| parent.process.inherited.umask),
            tag: context.tag,
            lenient: false,
            traced: false,
            background: parent.is_some_and(|parent| parent.process.inherited.background),
            group: pid,
            family: pid,
            host_nesting: parent.map_or(0, |parent| parent.process.inherited.host_nesting + 1),
        };
        inherited.adopt(context);
        let origin = parent.map_or(Origin::Root, |parent| Origin::HostChild(parent.process.pid));
        let mut process = Process::new(pid, inherited, origin);
        if let Err(error) =
            self.open_standard_streams(&mut process, parent.map(|parent| &parent.process), &spawn)
        {
            self.close_all(&mut process);
            return Err(error);
        }
        process.frames.push(Frame::Launch(launch.clone()));
        self.last_environment.adopt(&context.environment);
        let mut shell = Shell::new(pid, self.last_environment.clone(), self.now());
        shell.callers = parent.map(|parent| parent.shell.positions()).unwrap_or_default().into();
        self.add_process(Entry { process, shell });
        Ok(pid)
    }

    fn open_standard_streams(
        &mut self,
        process: &mut Process,
        parent: Option<&Process>,
        spawn: &Spawn,
    ) -> Result<(), SpawnError> {
        let stdin = match &spawn.stdin {
            Input::Null => self.add_stream(Stream::Null),
            Input::File(path) => self.open_for(process, path, OpenMode::Read)?,
            Input::Text(text) => self.add_stream(Stream::text(text.clone().into(), false)),
            Input::Terminal(terminal) => self.retain(terminal.0),
            Input::Inherit => self.share(parent, 0),
        };
        process.descriptors.push((0, stdin));
        for (fd, output) in [(1, &spawn.stdout), (2, &spawn.stderr)] {
            let stream = self.open_output(process, parent, fd, output)?;
            process.descriptors.push((fd, stream));
        }
        Ok(())
    }

    fn open_output(
        &mut self,
        process: &Process,
        parent: Option<&Process>,
        fd: u32,
        output: &Output,
    ) -> Result<StreamId, SpawnError> {
        Ok(match output {
            Output::Null => self.add_stream(Stream::Null),
            Output::Truncate(path) => self.open_for(process, path, OpenMode::Truncate)?,
            Output::Append(path) => self.open_for(process, path, OpenMode::Append)?,
            Output::Terminal(terminal) => self.retain(terminal.0),
            Output::Captured => self.add_stream(Stream::Captured { fd }),
            Output::Inherit => self.share(parent, fd),
            Output::SameAsStdout => self.share(Some(process), 1),
            Output::Labelled(label, target) => {
                let (label, target) = (label.as_str().into(), self.open_output(process, parent, fd, target)?);
                self.add_stream(Stream::Labelled { label, unfinished_line: Vec::new(), target })
            }
        })
    }

    fn share(&mut self, process: Option<&Process>, fd: u32) -> StreamId {
        match process.and_then(|process| process.stream(fd)) {
            Some(stream) => self.retain(stream),
            None => self.add_stream(Stream::Null),
        }
    }

    fn open_for(&mut self, process: &Process, path: &str, mode: OpenMode) -> Result<StreamId, SpawnError> {
        match self.files.open(process.caller(self.now()), path, mode) {
            Ok(file) => Ok(self.add_file(file)),
            Err(error) => Err(SpawnError { path: path.to_owned(), reason: error.to_string() }),
        }
    }

    pub(in crate::shell) fn next_pid(&mut self) -> Pid {
        self.last_pid += 1;
        Pid(self.last_pid)
    }

    pub(in crate::shell) fn check_room_in(&mut self, family: Pid) -> Result<(), Limit> {
        if self.family(family).alive < limits::PROCESSES { Ok(()) } else { Err(Limit::Processes) }
    }

    pub(in crate::shell) fn add_process(&mut self, entry: Entry) {
        let pid = entry.process.pid;
        self.family(entry.process.inherited.family).alive += 1;
        self.by_tag.insert((entry.process.inherited.tag, pid));
        self.processes.insert(pid, Rc::new(entry));
        self.wake(pid);
    }

    /// Makes the running process the root of its own family and group, as an interactive shell is.
    pub(in crate::shell) fn detach(&mut self, process: &mut Process) {
        let old = std::mem::replace(&mut process.inherited.family, process.pid);
        process.inherited.group = process.pid;
        let family = self.family(process.pid);
        (family.alive, family.runnable) = (family.alive + 1, family.runnable + 1);
        let family = self.family(old);
        (family.alive, family.runnable) = (family.alive - 1, family.runnable - 1);
    }

    pub(super) fn finish(&mut self, pid: Pid, ending: Ending) {
        let Some(mut entry) = self.processes.remove(&pid) else { return };
        let Entry { process, shell } = Rc::make_mut(&mut entry);
        Runner::new(self, process, shell).remove_descriptor_files();
        self.close_all(process);
        self.set_deadline(process, None);
        self.tell_parent(process, ending);
        let Inherited { tag, family: root, .. } = process.inherited;
        self.by_tag.remove(&(tag, pid));
        let exited = Yield::Exited { pid, tag, ending };
        let family = self.family(root);
        family.alive -= 1;
        family.runnable -= u32::from(process.is_queued);
        if pid == root && process.is_reported {
            family.root_exit = Some(exited);
        } else if process.is_reported {
            self.yields.push_back(exited);
        }
        self.settle(root);
    }

    fn close_all(&mut self, process: &mut Process) {
        let open = process.descriptors.drain(..).map(|(_, stream)| Some(stream));
        for stream in open.chain(process.saved_descriptors.drain(..).map(|(_, stream)| stream)) {
            self.release(stream);
        }
    }

    fn tell_parent(&mut self, child: &Process, ending: Ending) {
        let Some(parent) = child.origin.parent().and_then(|parent| self.process_mut(parent)) else { return };
        match child.origin {
            Origin::Root | Origin::HostChild(_) => return,
            Origin::Command(_) | Origin::Subshell(_) => parent.ended_children.push((child.pid, ending)),
            Origin::Background(_) => {
                let mut stages =
                    Rc::make_mut(&mut parent.jobs).iter_mut().rev().flat_map(|job| &mut job.stages);
                if let Some((_, recorded)) = stages.find(|(pid, _)| *pid == child.pid) {
                    *recorded = Some(ending);
                }
            }
        }
        let parent = parent.pid;
        self.wake(parent);
    }

    pub(super) fn settle(&mut self, root: Pid) {
        let Some(family) = self.families.get_mut(&root).filter(|family| family.runnable == 0) else { return };
        self.yields.extend(family.root_exit.take());
        if family.alive == 0 {
            self.families.remove(&root);
        }
    }

    pub(super) fn stop_runaway(&mut self, offender: Pid, reason: &str) {
        let Some(Entry { process, shell }) = self.processes.get(&offender).map(|entry| &**entry) else {
            return;
        };
        let Inherited { family: root, tag, .. } = process.inherited;
        let message = format!("{}stopped by the playground: {reason}", shell.error_prefix());
        // The outermost saved descriptor is the one from before any redirection.
        let teller = self.process(root).unwrap_or(process);
        let saved = teller.saved_descriptors.iter().find(|(fd, _)| *fd == 2).and_then(|(_, stream)| *stream);
        if let Some(stderr) = saved.or(teller.stream(2)) {
            // The host is told as well, so a failure loses nothing.
            let _ = self.write_to(stderr, format!("{message}\n").as_bytes());
        }
        self.yields.push_back(Yield::LimitReached { root, tag, message });
        let members = self.all_processes().filter(|process| process.inherited.family == root);
        let survivor = self.processes.get(&root).filter(|entry| entry.shell.is_interactive()).map(|_| root);
        for pid in members.map(|process| process.pid).filter(|&pid| Some(pid) != survivor).collect::<Vec<_>>()
        {
            self.finish(pid, Ending::Killed(Signal::KILL));
        }
        if let Some(shell) = survivor {
            *self.work(root) = 0;
            self.with_process(shell, &mut |runner| runner.return_to_prompt(Signal::KILL));
            self.wake(shell);
        }
    }
}

impl Inherited {
    pub(super) fn adopt(&mut self, context: &Context) {
        self.user = context.user.as_str().into();
        self.host = context.host.as_str().into();
        self.cwd = context.cwd.as_str().into();
        (self.tag, self.lenient, self.traced) = (context.tag, context.lenient, context.traced);
    }
}

impl Process {
    pub fn caller(&self, now: Time) -> Caller<'_> {
        Caller { user: &self.inherited.user, cwd: &self.inherited.cwd, now, umask: self.inherited.umask }
    }

    fn defer(&mut self, signal: Signal) {
        if !self.pending_signals.contains(&signal) {
            self.pending_signals.push(signal);
        }
    }
}
