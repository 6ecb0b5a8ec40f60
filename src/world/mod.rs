//! The simulation, the files and the processes together, and the one `step` that moves them on.

mod actions;
mod admin;
mod aside;
#[cfg(test)]
mod journeys;
mod progress;
mod terminal;
#[cfg(test)]
mod tests;
mod transcript;

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

pub use actions::ScriptSubmission;
pub use admin::Change;
pub use aside::Printed;
pub use progress::{JobProgress, OutputFile};
pub use transcript::{Transcript, TranscriptEntry, as_shown};

use self::terminal::Terminal;
use crate::commands::{Cluster, Notice};
use crate::sched::Event;
use crate::shell::{Ending, Pid, Yield};
use crate::sim::{Load, Simulation};
use crate::site::{Site, UserId};
use crate::units::{DAY, END_OF_TIME, Seconds, Time};

/// The most work that processes do in one step. It is fixed, so that steps can be counted.
const SLICE: u32 = 20_000;
/// What a step costs besides the work of processes, in the same units.
pub const STEP_EFFORT: u64 = 20;

/// Copies are cheap, and share nothing that can change.
#[derive(Clone)]
pub struct World {
    cluster: Cluster,
    /// What the controller has decided and the nodes have yet to act on.
    events: VecDeque<Event>,
    /// Each persona that has been played keeps its own.
    terminals: BTreeMap<UserId, Terminal>,
    /// The processes started with [`Self::start`], and how they ended.
    endings: BTreeMap<Pid, Option<Ending>>,
    /// The last of them that [`Self::run_unseen`] started.
    unseen: Option<Pid>,
    /// What [`Self::write_file`] last put in each file of each persona.
    written: BTreeMap<(UserId, String), Rc<str>>,
    last_runaway: Option<Rc<Runaway>>,
    effort: u64,
    is_on_laptop: bool,
}

/// A script that the playground had to stop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Runaway {
    /// The first process of the script or the job.
    pub root: Pid,
    pub message: String,
}

impl World {
    pub fn new(site: Rc<Site>, load: Load, seed: u64, user: UserId) -> Self {
        Self::around(Simulation::new(site, load, seed), seed, user)
    }

    /// A world for a simulation that is already warmed up.
    pub fn around(simulation: Simulation, seed: u64, user: UserId) -> Self {
        let cluster = Cluster::new(simulation, seed, user);
        let (events, terminals, endings) = Default::default();
        let mut world = Self {
            cluster,
            events,
            terminals,
            endings,
            unseen: None,
            written: BTreeMap::new(),
            last_runaway: None,
            effort: 0,
            is_on_laptop: false,
        };
        world.switch_persona(user);
        world
    }

    pub fn now(&self) -> Time {
        self.cluster.simulation.now()
    }

    pub fn simulation(&self) -> &Simulation {
        &self.cluster.simulation
    }

    pub fn simulation_mut(&mut self) -> &mut Simulation {
        &mut self.cluster.simulation
    }

    /// The files, the processes and the jobs' steps.
    pub fn cluster(&self) -> &Cluster {
        &self.cluster
    }

    pub fn cluster_mut(&mut self) -> &mut Cluster {
        &mut self.cluster
    }

    /// How much work all steps so far have been. A few million units take a second.
    pub fn effort(&self) -> u64 {
        self.effort + self.cluster.effort
    }

    pub fn last_runaway(&self) -> Option<&Runaway> {
        self.last_runaway.as_deref()
    }

    /// When [`Self::step`] next has something to do.
    pub fn next_time(&self) -> Option<Time> {
        if !self.events.is_empty() || self.terminal_has_work() {
            return Some(self.now());
        }
        let cluster = &self.cluster;
        let times = [cluster.next_time(), cluster.system.next_wake(), cluster.simulation.next_time()];
        times.into_iter().flatten().min().filter(|&time| time <= END_OF_TIME).map(|time| time.max(self.now()))
    }

    /// Moves the clock to `time`, or to [`Self::next_time`] if that is sooner, and does nothing else.
    pub fn advance_clock(&mut self, time: Time) {
        let time = self.next_time().map_or(time, |next| next.min(time));
        self.move_clock(time.min(END_OF_TIME));
    }

    /// Quiet time is work too, since charts are sampled and usage decays.
    fn move_clock(&mut self, time: Time) {
        const SECONDS_PER_EFFORT: Seconds = 300;
        self.effort += (time.saturating_sub(self.now()).clamp(0, 400 * DAY) / SECONDS_PER_EFFORT) as u64;
        self.cluster.simulation.advance_clock(time);
    }

    /// Moves to the next thing that happens, and does it. False if nothing ever will.
    ///
    /// Within one second, the scheduler acts only when every process is blocked. So `sbatch; squeue`
    /// shows the job waiting with no reason yet, as it does on a real cluster.
    pub fn step(&mut self) -> bool {
        let Some(time) = self.next_time() else { return false };
        self.move_clock(time);
        self.events.extend(self.cluster.simulation.take_events());
        if let Some(event) = self.events.pop_front() {
            self.cluster.act_on(&event);
        } else {
            _ = self.cluster.deliver_notice()
                || self.cluster.sweep()
                || self.run_processes()
                || self.cluster.ring_alarm()
                || self.serve_terminal()
                || self.step_simulation();
        }
        self.events.extend(self.cluster.simulation.take_events());
        self.collect_terminal_output();
        self.effort += STEP_EFFORT;
        true
    }

    /// Runs processes until one needs an answer, and gives it. False if none can run.
    fn run_processes(&mut self) -> bool {
        let (now, cluster) = (self.now(), &mut self.cluster);
        if cluster.system.next_wake().is_none_or(|wake| wake > now) {
            return false;
        }
        let mut budget = SLICE;
        match cluster.system.run(now, &mut budget) {
            Yield::Idle | Yield::OutOfBudget => {}
            Yield::Exec { pid, argv } => cluster.execute(pid, &argv),
            Yield::Signalled { pid, signal } => cluster.notify(pid, Notice::Signal(signal)),
            Yield::Input { pid, text } => cluster.notify(pid, Notice::Input(text)),
            Yield::Line { pid, line } => cluster.reach_line(pid, line),
            Yield::LimitReached { root, message, .. } => {
                self.last_runaway = Some(Rc::new(Runaway { root, message }))
            }
            Yield::Exited { pid, tag, ending } => {
                self.endings.entry(pid).and_modify(|recorded| *recorded = Some(ending));
                cluster.process_ended(pid, tag, ending);
            }
        }
        self.effort += u64::from(SLICE - budget);
        true
    }

    fn step_simulation(&mut self) -> bool {
        let simulation = &mut self.cluster.simulation;
        simulation.next_time() == Some(simulation.now()) && simulation.step()
    }
}
