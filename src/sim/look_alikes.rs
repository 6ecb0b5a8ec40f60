//! What arrives after a snapshot: jobs like those that were running, from the same people, at the
//! pace that keeps as many running.

use std::rc::Rc;

use super::Chance;
use super::arrivals::Arrival;
use super::modelled::MEAN_SHARE_OF_LIMIT;
use crate::request::Request;
use crate::sched::{Controller, Job, Submission};
use crate::site::{PartitionId, UserId};
use crate::units::{DAY, HOUR, Time, UNLIMITED};

#[derive(Clone)]
pub(super) struct LookAlikes {
    /// Each with the arrivals a second of it and all before it.
    models: Rc<[(f64, Rc<Job>)]>,
    chance: Chance,
    /// With its fraction, since several may come within a second.
    next: f64,
    count: u64,
}

impl LookAlikes {
    /// `None` if nobody but `except` is running anything.
    pub fn of_running_jobs(controller: &Controller, except: Option<UserId>, seed: u64) -> Option<Self> {
        let is_typical = |job: &&Rc<Job>| {
            job.holds_nodes() && Some(job.user) != except && job.request.reservation.is_none()
        };
        let mut rate = 0.0;
        let model = |job: &Rc<Job>| {
            let limit = Some(job.effective_limit(controller.site())).filter(|&limit| limit < UNLIMITED);
            // A burst of very short jobs is not taken to go on for ever at its full pace.
            rate += 1.0 / (limit.unwrap_or(DAY).max(HOUR) as f64 * MEAN_SHARE_OF_LIMIT);
            (rate, job.clone())
        };
        let models: Rc<[_]> = controller.active_jobs().filter(is_typical).map(model).collect();
        models.first()?;
        let mut arrivals = Self { models, chance: Chance::new(0, "", &[]), next: 0.0, count: 0 };
        arrivals.redraw(seed, controller.now());
        Some(arrivals)
    }

    pub fn redraw(&mut self, seed: u64, now: Time) {
        self.chance = Chance::new(seed, "look-alikes", &[]);
        self.next = now as f64 + self.chance.exponential(1.0 / self.rate());
    }

    /// Only the jobs of some partitions. `None` if there are none.
    pub fn narrowed(self, keep: impl Fn(PartitionId) -> bool) -> Option<Self> {
        let (mut before, mut rate) = (0.0, 0.0);
        let kept = self.models.iter().filter_map(|(sum, job)| {
            let own = sum - std::mem::replace(&mut before, *sum);
            keep(job.partition()).then(|| {
                rate += own;
                (rate, job.clone())
            })
        });
        let models: Rc<[_]> = kept.collect();
        (!models.is_empty()).then_some(Self { models, ..self })
    }

    pub fn next_time(&self) -> Time {
        self.next as Time + 1
    }

    pub fn take_next(&mut self) -> Arrival {
        let drawn = self.chance.fraction() * self.rate();
        let place = self.models.partition_point(|&(rate, _)| rate < drawn).min(self.models.len() - 1);
        self.next += self.chance.exponential(1.0 / self.rate());
        self.count += 1;
        let job = &self.models[place].1;
        let request = Request { deadline: None, begin: None, ..Request::clone(&job.request) };
        // The top bit keeps these keys apart from the ids of the snapshot's own jobs.
        Arrival {
            submission: Submission { user: job.user, origin: job.origin, request },
            key: 1 << 63 | self.count,
        }
    }

    fn rate(&self) -> f64 {
        self.models[self.models.len() - 1].0
    }
}
