//! Children of a shell: programs, subshells, pipelines, jobs and substitutions.

use std::rc::Rc;

use super::{Frame, Launcher, Next, Result, Runner, Stop};
use crate::shell::kernel::{Ending, Entry, Job, Origin, Pid, Process, Signal, Stream, StreamId};
use crate::shell::limits;
use crate::shell::settings::Setting;
use crate::shell::state::Trap;
use crate::shell::syntax::{Command, Kind, Simple, Substitution};

/// Where a shell reads the output of `$(...)`. Scripts cannot name so high a descriptor.
const CAPTURE_FD: u32 = 1024;
/// Finished jobs whose status `wait` can still give.
const REMEMBERED_JOBS: usize = 4096;

/// The substitutions of the step being tried.
#[derive(Clone, Default)]
pub struct Substitutions {
    finished: Vec<(Rc<str>, Option<u8>)>,
    /// How many of them this try has used.
    used: usize,
    running: Option<Pid>,
}

impl Substitutions {
    pub fn any(&self) -> bool {
        !self.finished.is_empty() || self.running.is_some()
    }

    /// Prepares for another try. Returns whether this one stopped for a substitution.
    pub(super) fn rewind(&mut self) -> bool {
        self.used = 0;
        self.running.is_some()
    }

    /// Returns the descriptor to close, if a substitution is cut short.
    pub(super) fn clear(&mut self) -> Option<u32> {
        std::mem::take(self).running.map(|_| CAPTURE_FD)
    }
}

/// Descriptors that a child gets in place of its parent's. The child takes over the references.
type Rewiring<'a> = &'a [(u32, Option<StreamId>)];

impl Runner<'_> {
    /// Starts a program, and returns the frame that waits for it.
    pub fn run_program(&mut self, argv: &[String], launcher: Launcher) -> Result<Frame> {
        let child = self.fork_program(argv, launcher)?;
        Ok(Frame::Wait { children: vec![self.adopt(child, &[])], is_command: true, last_stage: false })
    }

    pub fn fork_program(&mut self, argv: &[String], launcher: Launcher) -> Result<Entry> {
        self.fork(Frame::Exec { argv: argv.to_vec(), launcher }, Origin::Command(self.process.pid))
    }

    /// A copy of this process that runs `frame` alone. It does not exist until it is adopted.
    fn fork(&mut self, frame: Frame, origin: Origin) -> Result<Entry> {
        self.system.check_room_in(self.process.inherited.family).map_err(Stop::Limit)?;
        self.spend(limits::FORK_COST)?;
        let mut process = Process::new(self.system.next_pid(), self.process.inherited.clone(), origin);
        process.frames.push(frame);
        process.jobs = self.process.jobs.clone();
        let mut shell = self.shell.clone();
        (shell.subshells, shell.loops) = (shell.subshells + 1, 0);
        shell.variables.random = self.random_seed(process.pid);
        let keeps_error_trap = self.is_on(Setting::ErrTrace);
        if !shell.traps.is_empty() {
            Rc::make_mut(&mut shell.traps)
                .retain(|&trap, action| action.is_empty() || (trap == Trap::Error && keeps_error_trap));
        }
        Ok(Entry { process, shell })
    }

    /// Gives a child its descriptors and puts it in the process table.
    pub fn adopt(&mut self, mut child: Entry, rewiring: Rewiring) -> Pid {
        for &(fd, stream) in &self.process.descriptors {
            child.process.descriptors.push((fd, self.system.retain(stream)));
        }
        for &(fd, stream) in rewiring.iter().filter(|(_, stream)| stream.is_some()) {
            let old = child.process.swap_descriptor(fd, stream);
            self.system.release(old);
        }
        let pid = child.process.pid;
        self.system.add_process(child);
        pid
    }

    pub(super) fn random_seed(&self, pid: Pid) -> u32 {
        let mixed = (self.system.seed ^ u64::from(pid.0) << 20).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 33) as u32
    }

    pub(super) fn start_subshell(&mut self, body: &Command) -> Result<Frame> {
        if self.is_last_command() && self.shell.subshells > 0 {
            return Ok(Frame::Start(body.clone()));
        }
        let child = self.fork(Frame::Start(body.clone()), Origin::Subshell(self.process.pid))?;
        Ok(Frame::Wait { children: vec![self.adopt(child, &[])], is_command: false, last_stage: false })
    }

    pub(super) fn start_pipeline(&mut self, stages: &[Command]) -> Result<Next> {
        let last_stage = self.is_on(Setting::LastPipe) && !self.shell.is_interactive();
        let (forked, kept) = stages.split_at(stages.len() - usize::from(last_stage));
        let mut children = Vec::new();
        for stage in forked {
            children.push(self.fork(Frame::Start(stage.clone()), Origin::Subshell(self.process.pid))?);
        }
        let (children, output) = self.connect(children, None, last_stage);
        let wait = Frame::Wait { children, is_command: false, last_stage };
        let [body] = kept else { return Ok(Next::Become(wait)) };
        let saved_from = self.process.saved_descriptors.len();
        self.shadow_descriptor(0, output);
        self.process.frames.push(wait);
        Ok(Next::Become(Frame::Redirected {
            body: body.clone(),
            redirects: Rc::default(),
            next: 0,
            saved_from,
        }))
    }

    /// Adopts children with a pipe from each to the next. With `pipes_out`, the last one's pipe is returned.
    fn connect(
        &mut self,
        children: Vec<Entry>,
        mut input: Option<StreamId>,
        pipes_out: bool,
    ) -> (Vec<Pid>, Option<StreamId>) {
        let count = children.len();
        let mut pids = Vec::new();
        for child in children {
            let (reader, writer) =
                (pipes_out || pids.len() + 1 < count).then(|| self.system.add_pipe()).unzip();
            pids.push(self.adopt(child, &[(0, input), (1, writer)]));
            input = reader;
        }
        (pids, input)
    }

    pub(super) fn start_job(&mut self, body: &Command, text: &Rc<str>) -> Result<Next> {
        let stages =
            if let Kind::Pipeline(stages) = &body.kind { stages } else { std::slice::from_ref(body) };
        let mut children: Vec<Entry> = Vec::new();
        for stage in stages {
            let mut child = self.fork(Frame::Start(stage.clone()), Origin::Background(self.process.pid))?;
            child.process.inherited.background = true;
            if self.shell.is_interactive() || self.is_on(Setting::Monitor) {
                child.process.inherited.group = children.first().unwrap_or(&child).process.pid;
            } else {
                child.shell.set_trap(Trap::Signal(Signal::INT), Some("".into()));
            }
            children.push(child);
        }
        let is_redirected = self.process.saved_descriptors.iter().any(|(fd, _)| *fd == 0);
        let input =
            (!is_redirected || self.terminal(0).is_some()).then(|| self.system.add_stream(Stream::Null));
        let (pids, _) = self.connect(children, input, false);
        let number = self.own_jobs().filter_map(|job| job.number).max().unwrap_or(0) + 1;
        self.add_job(Some(number), text.clone(), &pids)?;
        if self.shell.is_interactive() {
            self.write_error(&format!("[{number}] {}\n", pids[pids.len() - 1].0));
        }
        Ok(Next::Status(0))
    }

    pub fn own_jobs(&self) -> impl DoubleEndedIterator<Item = &Job> {
        self.process.jobs.iter().filter(|job| job.owner == self.process.pid)
    }

    fn add_job(&mut self, number: Option<u32>, text: Rc<str>, pids: &[Pid]) -> Result<()> {
        let owner = self.process.pid;
        let jobs = Rc::make_mut(&mut self.process.jobs);
        jobs.retain(|job| job.owner == owner);
        if jobs.len() >= REMEMBERED_JOBS
            && let Some(oldest) = jobs.iter().position(|job| job.ending().is_some())
        {
            jobs.remove(oldest);
        }
        jobs.push(Job { number, owner, text, stages: pids.iter().map(|&pid| (pid, None)).collect() });
        self.shell.last_background = pids.last().copied();
        self.spend(self.process.jobs.len() as u32 / 8)
    }

    pub(super) fn step_wait(&mut self, children: &[Pid], is_command: bool, last_stage: bool) -> Result<Next> {
        if !children.iter().all(|child| self.process.ended_children.iter().any(|(ended, _)| ended == child)) {
            return Err(Stop::Blocked);
        }
        let endings: Vec<Ending> = children.iter().filter_map(|&child| self.collect(child)).collect();
        let own_status = last_stage.then_some(self.shell.status);
        let statuses: Vec<u8> = endings.iter().map(|ending| ending.status()).chain(own_status).collect();
        if let (Some(&pid), Some(&Ending::Killed(signal))) = (children.last(), endings.last()) {
            self.report_killed(pid, signal, &self.running_words());
        }
        if !endings.contains(&Ending::Killed(Signal::INT)) && self.shell.is_interactive() {
            // The command dealt with Ctrl-C itself, so the rest of the line still runs.
            self.process.pending_signals.retain(|&signal| signal != Signal::INT);
        }
        let failure = statuses.iter().rfind(|&&status| status != 0).filter(|_| self.is_on(Setting::PipeFail));
        let status = failure.or(statuses.last()).copied().unwrap_or(0);
        self.shell.pipe_status = statuses;
        Ok(if is_command { Next::Status(status) } else { Next::Judge(status) })
    }

    /// How a foreground child ended, if it has.
    pub fn collect(&mut self, child: Pid) -> Option<Ending> {
        let index = self.process.ended_children.iter().position(|(ended, _)| *ended == child)?;
        Some(self.process.ended_children.remove(index).1)
    }

    fn running_words(&self) -> String {
        match self.process.frames.last() {
            Some(Frame::Simple(simple)) => simple.text(),
            _ => String::new(),
        }
    }

    pub fn report_killed(&mut self, pid: Pid, signal: Signal, command: &str) {
        let description = signal.description();
        let is_trapped = self.shell.handler(Trap::Signal(signal)).is_some();
        match signal {
            Signal::INT | Signal::PIPE => {}
            _ if signal == Signal::TERM || is_trapped || self.shell.is_interactive() => {
                self.write_error(&(description + "\n"))
            }
            _ => self.complain(&format!("{:5} {description:<23} {command}", pid.0)),
        }
    }

    /// The text that a substitution stands for. For `$(...)`, the first try starts the command and waits.
    pub fn substitute(&mut self, kind: Substitution, command: &Command) -> Result<Rc<str>> {
        let substitutions = &mut self.process.substitutions;
        if let Some((text, status)) = substitutions.finished.get(substitutions.used).cloned() {
            substitutions.used += 1;
            self.shell.status = status.unwrap_or(self.shell.status);
            return Ok(text);
        }
        let parent = self.process.pid;
        let origin =
            if kind == Substitution::Output { Origin::Subshell(parent) } else { Origin::Background(parent) };
        let mut child = self.fork(first_frame(command), origin)?;
        child.shell.trace_depth += 1;
        if kind == Substitution::Output && !self.is_on(Setting::InheritErrExit) {
            child.shell.settings.set(Setting::ErrExit, false);
        }
        let (reader, writer) = self.system.add_pipe();
        let (kept, given) = if kind == Substitution::WriteTo {
            (writer, (0, Some(reader)))
        } else {
            (reader, (1, Some(writer)))
        };
        let pid = self.adopt(child, &[given]);
        if kind == Substitution::Output {
            self.set_descriptor(CAPTURE_FD, Some(kept));
            self.process.substitutions.running = Some(pid);
            return self.collect_substitution().and(Err(Stop::Blocked));
        }
        let fd =
            (10..64).rev().chain(64..CAPTURE_FD).find(|&fd| self.process.stream(fd).is_none()).unwrap_or(63);
        self.shadow_descriptor(fd, Some(kept));
        self.add_job(None, "".into(), &[pid])?;
        self.process.substitutions.finished.push((format!("/dev/fd/{fd}").into(), None));
        self.substitute(kind, command)
    }

    /// Waits for the `$(...)` that is running, if one is.
    pub(super) fn collect_substitution(&mut self) -> Result<()> {
        let Some(child) = self.process.substitutions.running else { return Ok(()) };
        if !self.process.ended_children.iter().any(|(ended, _)| *ended == child) {
            // Asking for input that cannot be complete lets a writer with a full pipe go on.
            let is_closed = self
                .process
                .stream(CAPTURE_FD)
                .and_then(|id| self.system.buffer(id))
                .is_none_or(|it| it.ended);
            return if is_closed { Err(Stop::Blocked) } else { self.read(CAPTURE_FD, &|_| None).map(drop) };
        }
        let output = self.read_to_end(CAPTURE_FD)?;
        self.spend_on_text(output.len())?;
        self.set_descriptor(CAPTURE_FD, None);
        let status = self.collect(child).map(Ending::status);
        self.process.substitutions.running = None;
        self.process.substitutions.finished.push((output.trim_end_matches('\n').into(), status));
        Ok(())
    }
}

/// `$(< FILE)` is short for `$(cat < FILE)`.
fn first_frame(command: &Command) -> Frame {
    match &command.kind {
        Kind::Simple(simple) if simple.only_reads() => {
            Frame::Simple(super::simple::SimpleFrame::copying(simple.clone()).into())
        }
        _ => Frame::Start(command.clone()),
    }
}

impl Simple {
    fn only_reads(&self) -> bool {
        self.arguments.is_empty()
            && self.assignments.is_empty()
            && matches!(&self.redirects[..], [only] if only.fd == 0)
    }
}
