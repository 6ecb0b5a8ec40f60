//! The clock, its events and the background load around the controller.
//!
//! A job is either modelled here, as a length of work, or run by the caller, who acts on the
//! events that [`Simulation::take_events`] gives and reports the job's exit to the controller.

mod arrivals;
mod chance;
mod demand;
mod journal;
mod load;
mod look_alikes;
mod modelled;
mod population;
mod real_queue;
mod reclaim;
mod retention;
mod spot;

use std::rc::Rc;

pub use chance::Chance;
pub use journal::{Journal, Sample};
pub use load::Load;
pub use modelled::Work;
pub use reclaim::ReclaimError;

use self::arrivals::Arrivals;
use self::modelled::ModelledJobs;
use self::spot::Interruptions;
use crate::sched::{Controller, Event, Job, JobId, Refusal, Submission};
use crate::site::{PartitionId, Site};
use crate::units::{DAY, Seconds, Time};

/// Without a snapshot, a simulation opens at 10:00 on Tuesday 13 January 2026.
pub const OPENING: Time = 1_768_298_400;

/// How long the background load has been running by then.
const WARM_UP: Seconds = 2 * DAY;

#[derive(Clone)]
pub struct Simulation {
    controller: Controller,
    arrivals: Arrivals,
    modelled: ModelledJobs,
    interruptions: Interruptions,
    /// `None` in an imagined future, which nobody looks back on.
    journal: Option<Journal>,
    /// Events of the jobs that the caller runs.
    outbox: Vec<Event>,
    snapshot_time: Option<Time>,
    /// How many submissions of simulated users were refused.
    pub refused: u64,
}

impl Simulation {
    /// The cluster at [`OPENING`]. Under any load but `Empty`, its site has gained simulated users.
    pub fn new(site: Rc<Site>, load: Load, seed: u64) -> Self {
        if load == Load::Snapshot
            && let Ok(real) = Self::open(site.clone(), load, seed)
        {
            return real;
        }
        let mut simulation = Self::before_warm_up(site, load, seed);
        simulation.run_until(OPENING);
        simulation
    }

    /// For a caller who brings it to [`OPENING`] a step at a time.
    pub fn before_warm_up(site: Rc<Site>, load: Load, seed: u64) -> Self {
        let (site, arrivals) = match load {
            Load::Empty => (site, Arrivals::default()),
            _ => Arrivals::populate(&site, load, seed, OPENING - WARM_UP),
        };
        let start = if load == Load::Empty { OPENING } else { OPENING - WARM_UP };
        let mut controller = Controller::new(site, start);
        controller.set_usage(arrivals.past_usage(controller.site()));
        Self { arrivals, ..Self::around(controller, seed) }
    }

    /// Nobody else submits anything.
    fn around(controller: Controller, seed: u64) -> Self {
        Self {
            journal: Some(Journal::new(controller.now())),
            controller,
            arrivals: Arrivals::default(),
            modelled: ModelledJobs::new(seed),
            interruptions: Interruptions::new(seed),
            outbox: Vec::new(),
            snapshot_time: None,
            refused: 0,
        }
    }

    pub fn controller(&self) -> &Controller {
        &self.controller
    }

    pub fn controller_mut(&mut self) -> &mut Controller {
        &mut self.controller
    }

    pub fn site(&self) -> &Rc<Site> {
        self.controller.site()
    }

    pub fn now(&self) -> Time {
        self.controller.now()
    }

    /// What has happened so far. An imagined future keeps none.
    pub fn journal(&self) -> Option<&Journal> {
        self.journal.as_ref()
    }

    /// When [`Self::step`] next has something to do.
    pub fn next_time(&self) -> Option<Time> {
        if self.controller.has_events() {
            return Some(self.now());
        }
        [
            self.modelled.next_time(),
            self.arrivals.next_time(),
            self.interruptions.next_time(),
            self.controller.next_due(),
        ]
        .into_iter()
        .flatten()
        .min()
    }

    /// Moves the clock to `time`, or to [`Self::next_time`] if that is sooner, and does nothing else.
    pub fn advance_clock(&mut self, time: Time) {
        let time = self.next_time().map_or(time, |next| next.min(time));
        if let Some(journal) = &mut self.journal {
            journal.sample_until(time, &mut self.controller);
        }
        self.controller.advance_to(time);
    }

    /// Moves to the next thing that happens, and does it. Within one second, jobs end first and
    /// then arrive, so that a single scheduling pass sees them all. False if nothing ever will.
    pub fn step(&mut self) -> bool {
        let Some(time) = self.next_time() else { return false };
        self.advance_clock(time);
        if self.controller.has_events() {
            // Someone acted on the controller since the last step.
        } else if self.modelled.next_time() == Some(time) {
            self.modelled.end_next(&mut self.controller);
        } else if self.interruptions.next_time() == Some(time) {
            self.interruptions.strike(&mut self.controller);
        } else if self.arrivals.next_time() == Some(time) {
            let arrival = self.arrivals.take_next(self.controller.site());
            // An administrator may have closed its partition, or a limit may refuse it.
            match self.controller.submit(arrival.submission) {
                Ok(id) => self.modelled.add_background(id, arrival.key, time),
                Err(_) => self.refused += 1,
            }
        } else {
            self.controller.work();
        }
        self.absorb_events();
        true
    }

    /// Does all that is due up to and including `time`, and leaves the clock there.
    pub fn run_until(&mut self, time: Time) {
        while self.next_time().is_some_and(|next| next <= time) {
            self.step();
        }
        self.advance_clock(time);
    }

    /// The events, since the last call, of the jobs that are not modelled here.
    pub fn take_events(&mut self) -> Vec<Event> {
        self.absorb_events();
        std::mem::take(&mut self.outbox)
    }

    /// Submits a job that needs nobody to run it. Its events still reach [`Self::take_events`].
    pub fn submit_modelled(&mut self, submission: Submission, work: Work) -> Result<JobId, Refusal> {
        let id = self.controller.submit(submission)?;
        self.modelled.add_known(id, work);
        Ok(id)
    }

    /// One of the ways that things may go from here. It knows only what a user could: arrivals and
    /// unfinished run times are drawn afresh from `seed`. Jobs that the caller was running become
    /// modelled, with the work that `expected` gives or else a run time drawn like the others.
    pub fn imagine_future(&self, seed: u64, expected: &dyn Fn(&Job) -> Option<Work>) -> Self {
        let mut future = Self { journal: None, outbox: Vec::new(), ..self.clone() };
        future.absorb_events();
        future.arrivals.redraw(seed, self.now());
        future.interruptions.redraw(seed, &future.controller);
        future.modelled.redraw(seed, &mut future.controller, expected);
        future.absorb_events();
        future.outbox.clear();
        future
    }

    /// Simulated users stop submitting to the partitions that do not compete with one of these.
    pub fn keep_arrivals_near(&mut self, partitions: &[PartitionId]) {
        let controller = &self.controller;
        self.arrivals.retain(|other| partitions.iter().any(|&own| controller.compete(own, other)));
    }

    fn absorb_events(&mut self) {
        while self.controller.has_events() {
            for event in self.controller.take_events() {
                self.modelled.follow(&event, &mut self.controller);
                self.interruptions.follow(&event, &self.controller);
                if let Some(journal) = &mut self.journal {
                    journal.record(&event);
                }
                if event.job.origin != crate::sched::Origin::Background {
                    self.outbox.push(event);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests;
