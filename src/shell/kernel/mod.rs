//! The process table, streams and signals, and what the host does with them.

mod event;
mod excerpt;
mod host;
mod inspect;
mod launch;
mod lifetime;
mod process;
mod signal;
mod streams;
mod terminal;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;

pub use event::{Ending, Pid, Position, Tag, TraceEntry, TraceEvent, Yield};
pub use launch::{Context, Input, Launch, Output, Script, Spawn, SpawnError};
pub(super) use process::{Entry, Job, Millis, Origin, Process};
pub use signal::Signal;
pub(super) use streams::{Stream, StreamId, WriteError};
pub use terminal::{Completions, TerminalId, TerminalState};

use super::files::FileSystem;
use super::run::{Pause, Runner};
use super::variables::Variables;
use crate::units::Time;

/// The steps that a process takes before the next one has a turn.
const TURN: u32 = 500;
const FIRST_PID: u32 = 4100;

/// Files, processes and the pipes between them. A copy is cheap and shares nothing mutable.
///
/// The host calls [`System::run`] in a loop, answering each [`Yield`], until it is `Idle`; then it moves its
/// clock to the earlier of its own next event and [`System::next_wake`]. A method that is given a process
/// that has ended does nothing.
#[derive(Clone)]
pub struct System {
    pub files: FileSystem,
    pub(super) seed: u64,
    pub(super) clock: Millis,
    pub(super) host_commands: Rc<BTreeSet<String>>,
    /// The process that is running is not in the table.
    processes: BTreeMap<Pid, Rc<Entry>>,
    /// Every live process.
    by_tag: BTreeSet<(Tag, Pid)>,
    families: BTreeMap<Pid, Family>,
    last_pid: u32,
    /// What the last process was started with.
    last_environment: Variables,
    runnable: VecDeque<Pid>,
    /// What is left of the turn of the first runnable process.
    turn_left: u32,
    sleepers: BTreeSet<(Millis, Pid)>,
    pub(super) file_watchers: Vec<Pid>,
    streams: BTreeMap<StreamId, streams::Shared>,
    streams_made: u64,
    captured: Vec<(u32, Vec<u8>)>,
    /// Signals that the running process has sent, delivered when it is back in the table.
    pub(super) signals_sent: Vec<(Pid, Signal)>,
    pub(super) yields: VecDeque<Yield>,
    pub(super) trace: Vec<TraceEntry>,
}

/// A root process and its descendants, which are held to the limits together.
#[derive(Clone, Default)]
struct Family {
    alive: u32,
    runnable: u32,
    work: u32,
    worked_at: Time,
    /// The root's end is told once the others have had their turn, so that `exec > >(tee log)` loses nothing.
    root_exit: Option<Yield>,
}

impl System {
    /// `seed` seeds `$RANDOM`.
    pub fn new(seed: u64, now: Time) -> System {
        System {
            files: FileSystem::new(now),
            seed,
            clock: now * 1000,
            host_commands: Rc::default(),
            processes: BTreeMap::new(),
            by_tag: BTreeSet::new(),
            families: BTreeMap::new(),
            last_environment: Variables::default(),
            last_pid: FIRST_PID,
            runnable: VecDeque::new(),
            turn_left: TURN,
            sleepers: BTreeSet::new(),
            file_watchers: Vec::new(),
            streams: BTreeMap::new(),
            streams_made: 0,
            captured: Vec::new(),
            signals_sent: Vec::new(),
            yields: VecDeque::new(),
            trace: Vec::new(),
        }
    }

    /// Names the programs that the host provides, for `type`, `command -v`, `which` and completion.
    /// `source NAME` of such a name (`source activate`) yields `Exec` too.
    pub fn add_commands(&mut self, names: &[&str]) {
        Rc::make_mut(&mut self.host_commands).extend(names.iter().map(|&name| name.to_owned()));
    }

    /// Runs processes at the instant `now`, taking from `budget` (a few million units a second of real
    /// time). The budget never changes what happens, only how many calls it takes.
    pub fn run(&mut self, now: Time, budget: &mut u32) -> Yield {
        self.clock = self.clock.max(now * 1000);
        loop {
            if let Some(event) = self.yields.pop_front() {
                return event;
            }
            self.wake_sleepers();
            let Some(&pid) = self.runnable.front() else { return Yield::Idle };
            if *budget == 0 {
                return Yield::OutOfBudget;
            }
            self.take_turn(pid, budget);
        }
    }

    /// When `run` next has something to do: the present if a process is runnable, or else the earliest sleeper.
    pub fn next_wake(&self) -> Option<Time> {
        if self.runnable.is_empty() && self.yields.is_empty() {
            self.sleepers.first().map(|(wake, _)| wake.div_euclid(1000))
        } else {
            Some(self.now())
        }
    }

    pub(super) fn now(&self) -> Time {
        self.clock.div_euclid(1000)
    }

    /// Wakes those that are due. When nothing can run, the clock creeps on within the host's whole second.
    fn wake_sleepers(&mut self) {
        while let Some(&(wake, pid)) = self.sleepers.first() {
            if self.runnable.is_empty() && wake.div_euclid(1000) == self.now() {
                self.clock = self.clock.max(wake);
            }
            if wake > self.clock {
                break;
            }
            self.sleepers.pop_first();
            self.wake(pid);
        }
    }

    fn take_turn(&mut self, pid: Pid, budget: &mut u32) {
        let mut turn_left = self.turn_left;
        let pause = self.with_process(pid, &mut |runner| runner.run(&mut turn_left, budget));
        if pause == Some(Pause::ForHost) && turn_left > 0 {
            self.turn_left = turn_left;
        } else {
            self.dequeue(pid, pause.clone());
        }
        for (target, signal) in std::mem::take(&mut self.signals_sent) {
            self.signal(target, signal);
        }
    }

    fn dequeue(&mut self, pid: Pid, pause: Option<Pause>) {
        self.runnable.pop_front();
        self.turn_left = TURN;
        let Some(process) = self.process_mut(pid) else { return };
        process.is_queued = false;
        let family = process.inherited.family;
        self.family(family).runnable -= 1;
        match pause {
            Some(Pause::ForHost | Pause::TurnOver) => self.wake(pid),
            Some(Pause::Ended(ending)) => self.finish(pid, ending),
            Some(Pause::Runaway(message)) => self.stop_runaway(pid, &message),
            Some(Pause::Blocked) | None => {}
        }
        self.settle(family);
    }

    /// Lends a process to `act`, which may use the rest of the system meanwhile.
    fn with_process<T>(&mut self, pid: Pid, act: &mut dyn FnMut(&mut Runner) -> T) -> Option<T> {
        let mut entry = self.processes.remove(&pid)?;
        let Entry { process, shell } = Rc::make_mut(&mut entry);
        let result = act(&mut Runner::new(self, process, shell));
        self.processes.insert(pid, entry);
        Some(result)
    }

    pub(super) fn process(&self, pid: Pid) -> Option<&Process> {
        self.processes.get(&pid).map(|entry| &entry.process)
    }

    pub(super) fn all_processes(&self) -> impl Iterator<Item = &Process> {
        self.processes.values().map(|entry| &entry.process)
    }

    fn process_mut(&mut self, pid: Pid) -> Option<&mut Process> {
        self.processes.get_mut(&pid).map(|entry| &mut Rc::make_mut(entry).process)
    }

    fn family(&mut self, root: Pid) -> &mut Family {
        self.families.entry(root).or_default()
    }

    /// The work that a family has done in this second.
    pub(super) fn work(&mut self, root: Pid) -> &mut u32 {
        let now = self.now();
        let family = self.family(root);
        if family.worked_at != now {
            (family.work, family.worked_at) = (0, now);
        }
        &mut family.work
    }

    /// A process that is woken for nothing just tries its step again.
    fn wake(&mut self, pid: Pid) {
        let Some(process) = self.process_mut(pid).filter(|process| !process.is_queued) else { return };
        process.is_queued = true;
        let family = process.inherited.family;
        self.family(family).runnable += 1;
        self.runnable.push_back(pid);
    }

    pub(super) fn wake_all(&mut self, pids: Vec<Pid>) {
        pids.into_iter().for_each(|pid| self.wake(pid));
    }

    pub(super) fn wake_file_watchers(&mut self) {
        let watchers = std::mem::take(&mut self.file_watchers);
        self.wake_all(watchers);
    }

    pub(super) fn set_deadline(&mut self, process: &mut Process, deadline: Option<Millis>) {
        if let Some(old) = std::mem::replace(&mut process.deadline, deadline) {
            self.sleepers.remove(&(old, process.pid));
        }
        self.sleepers.extend(deadline.map(|deadline| (deadline, process.pid)));
    }
}
