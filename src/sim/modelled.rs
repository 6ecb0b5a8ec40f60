//! Jobs that run no script: each is a length of work, and stops at once when told to.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Chance;
use crate::sched::{Controller, Event, EventKind, Exit, Job, JobId, JobState, Origin};
use crate::units::{DAY, HOUR, MINUTE, SIGTERM, Seconds, Time, UNLIMITED};

/// What a job, or each task of an array, has to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Work {
    pub length: Seconds,
    /// How often it saves. After a requeue it goes on from the last save, or else starts again.
    pub checkpoint: Option<Seconds>,
}

/// A drawn run time is `(luck / TIMEOUT_LUCK) ^ SKEW` of the time limit, for a luck from 0 to 1.
/// So most jobs use a third of their limit, the unluckiest crash early, and a few time out.
const SKEW: f64 = 1.7;
const CRASH_LUCK: f64 = 0.07;
const TIMEOUT_LUCK: f64 = 0.95;
pub(super) const MEAN_SHARE_OF_LIMIT: f64 = TIMEOUT_LUCK / (SKEW + 1.0) + (1.0 - TIMEOUT_LUCK);

/// Simulated users give up on a job after waiting this long on average, which bounds the queue
/// when more work is offered than the cluster can do.
const MEAN_PATIENCE: Seconds = 20 * HOUR;
const BACKGROUND_CHECKPOINT: Seconds = 30 * MINUTE;

#[derive(Clone)]
pub(super) struct ModelledJobs {
    seed: u64,
    /// By the id that was submitted: an array's tasks share a model.
    models: BTreeMap<JobId, Model>,
    /// By the id that runs, from a job's first start.
    runs: BTreeMap<JobId, Run>,
    agenda: BTreeSet<(Time, Due, JobId)>,
}

#[derive(Clone, Copy)]
enum Model {
    Known(Work),
    Drawn {
        key: u64,
    },
    /// A snapshot's job. Its run time is drawn too, but its owner is not taken to give up.
    Real,
}

#[derive(Clone, Copy)]
struct Run {
    work: Work,
    exit: Exit,
    /// Done by earlier attempts.
    saved: Seconds,
    ends_at: Option<Time>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Due {
    End,
    GiveUp,
}

impl ModelledJobs {
    pub fn new(seed: u64) -> Self {
        Self { seed, models: BTreeMap::new(), runs: BTreeMap::new(), agenda: BTreeSet::new() }
    }

    pub fn add_known(&mut self, id: JobId, work: Work) {
        self.models.insert(id, Model::Known(work));
    }

    pub fn add_background(&mut self, id: JobId, key: u64, now: Time) {
        self.models.insert(id, Model::Drawn { key });
        let patience = Chance::new(self.seed, "patience", &[key]).exponential(MEAN_PATIENCE as f64);
        self.agenda.insert((now + 1 + patience as Seconds, Due::GiveUp, id));
    }

    pub fn add_real(&mut self, job: &Job, controller: &Controller) {
        self.models.insert(job.submitted_id(), Model::Real);
        if job.state == JobState::Running {
            self.begin(job, Model::Real, controller);
        }
    }

    pub fn next_time(&self) -> Option<Time> {
        self.agenda.first().map(|&(time, ..)| time)
    }

    pub fn end_next(&mut self, controller: &mut Controller) {
        let Some((_, due, id)) = self.agenda.pop_first() else { return };
        match (due, controller.job(id)) {
            (Due::End, _) => controller.job_exited(id, self.runs[&id].exit),
            (Due::GiveUp, Some(job)) if job.is_pending() && job.restarts == 0 => {
                _ = controller.cancel(id, job.user)
            }
            (Due::GiveUp, _) => {}
        }
    }

    pub fn follow(&mut self, event: &Event, controller: &mut Controller) {
        let job = &*event.job;
        let Some(&model) = self.models.get(&job.submitted_id()) else { return };
        match event.kind {
            EventKind::Started { .. } | EventKind::Resumed => self.begin(job, model, controller),
            EventKind::Suspended => self.set_end(job.id, None),
            EventKind::Stopping => controller.job_exited(job.id, Exit::Signal(SIGTERM)),
            EventKind::Ended => self.end(job, controller),
            _ => {}
        }
    }

    /// Forgets all that is not yet known to a user, and draws it again from `seed`.
    pub fn redraw(
        &mut self,
        seed: u64,
        controller: &mut Controller,
        expected: &dyn Fn(&Job) -> Option<Work>,
    ) {
        self.seed = seed;
        self.agenda.clear();
        for job in controller.active_jobs().cloned().collect::<Vec<_>>() {
            let unknown = Model::Drawn { key: job.submitted_id().0.into() };
            let model = *self
                .models
                .entry(job.submitted_id())
                .or_insert_with(|| expected(&job).map_or(unknown, Model::Known));
            if let Some(run) = self.runs.remove(&job.id) {
                let redrawn = self.draw(&job, model, run.saved + job.elapsed(controller.now()), controller);
                self.runs.insert(job.id, Run { saved: run.saved, ..redrawn });
            }
            match (job.state, model) {
                _ if job.completing => controller.job_exited(job.id, Exit::Signal(SIGTERM)),
                (JobState::Running, _) if !job.is_configuring() => self.begin(&job, model, controller),
                (JobState::Pending, Model::Drawn { key })
                    if job.origin == Origin::Background && job.restarts == 0 =>
                {
                    self.add_background(job.id, key, controller.now());
                }
                _ => {}
            }
        }
    }

    fn begin(&mut self, job: &Job, model: Model, controller: &Controller) {
        let elapsed = job.elapsed(controller.now());
        let run =
            self.runs.get(&job.id).copied().unwrap_or_else(|| self.draw(job, model, elapsed, controller));
        self.runs.insert(job.id, run);
        self.set_end(job.id, Some(controller.now() + (run.work.length - run.saved - elapsed).max(1)));
    }

    fn end(&mut self, job: &Job, controller: &Controller) {
        self.set_end(job.id, None);
        if controller.job(job.id).is_some_and(|job| !job.is_finished()) {
            if let Some(run) = self.runs.get_mut(&job.id) {
                let done = (run.saved + job.elapsed(controller.now())).min(run.work.length);
                run.saved = run.work.checkpoint.map_or(0, |interval| done - done % interval.max(1));
            }
            return;
        }
        self.runs.remove(&job.id);
        if !controller.is_unfinished(job.submitted_id()) {
            self.models.remove(&job.submitted_id());
        }
    }

    fn set_end(&mut self, id: JobId, time: Option<Time>) {
        let Some(run) = self.runs.get_mut(&id) else { return };
        std::mem::replace(&mut run.ends_at, time).map(|old| self.agenda.remove(&(old, Due::End, id)));
        self.agenda.extend(time.map(|time| (time, Due::End, id)));
    }

    /// The job's work, given that it is known to be longer than `done`.
    fn draw(&self, job: &Job, model: Model, done: Seconds, controller: &Controller) -> Run {
        let run = |work, exit| Run { work, exit, saved: 0, ends_at: None };
        let key = match model {
            Model::Known(work) => return run(work, Exit::SUCCESS),
            Model::Drawn { key } => key,
            Model::Real => job.submitted_id().0.into(),
        };
        let limit = Some(job.effective_limit(controller.site()))
            .filter(|&limit| limit < UNLIMITED)
            .unwrap_or(DAY) as f64;
        let least = TIMEOUT_LUCK * libm::pow((done as f64 / limit).min(1.0), 1.0 / SKEW);
        let mut chance = Chance::new(self.seed, "run time", &[key, job.task().unwrap_or(0).into()]);
        let luck = least + (1.0 - least) * chance.fraction();
        let length = (limit * libm::pow(luck / TIMEOUT_LUCK, SKEW)).ceil() as Seconds;
        let exit = if luck < CRASH_LUCK { Exit::Code(1) } else { Exit::SUCCESS };
        run(Work { length, checkpoint: Some(BACKGROUND_CHECKPOINT) }, exit)
    }
}
