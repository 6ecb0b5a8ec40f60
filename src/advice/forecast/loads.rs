//! The wait on a quiet day, a typical one and a busy one, whatever the queue is just now.

use std::cell::RefCell;
use std::rc::Rc;

use super::inquiry::figures_for;
use super::needs::{Needs, TURN};
use super::sampler::{Sampler, Until};
use super::working::Pace;
use super::{Inquiry, Spread, Working};
use crate::sim::{Load, OPENING, Simulation};
use crate::site::Site;
use crate::units::{HOUR, Seconds};
use crate::world::STEP_EFFORT;

pub const LOADS: [Load; 3] = [Load::Quiet, Load::Typical, Load::Busy];

/// The job is submitted at this many moments, which go round the clock twice.
const MOMENTS: usize = 49;
const MOMENT_GAP: Seconds = HOUR;

/// The cluster at those moments under each load. They are slow to make and serve any job, so copies
/// share them, and work that is given up is not lost.
#[derive(Clone)]
pub struct OtherDays(Rc<[RefCell<Days>; 3]>);

struct Days {
    running: Simulation,
    moments: Vec<Simulation>,
}

impl OtherDays {
    /// `site` is as its files have it, without simulated users.
    pub fn new(site: &Rc<Site>, seed: u64) -> Self {
        let days = |load| Days {
            running: Simulation::before_warm_up(site.clone(), load, seed),
            moments: Vec::new(),
        };
        Self(Rc::new(LOADS.map(|load| RefCell::new(days(load)))))
    }

    async fn moment(&self, load: usize, index: usize, pace: &Pace) -> Simulation {
        loop {
            if let Some(moment) = self.0[load].borrow_mut().step_towards(index) {
                return moment;
            }
            pace.spend(STEP_EFFORT).await;
        }
    }
}

impl Days {
    fn step_towards(&mut self, index: usize) -> Option<Simulation> {
        if index >= self.moments.len() {
            let time = OPENING + self.moments.len() as Seconds * MOMENT_GAP;
            if self.running.next_time().is_some_and(|next| next <= time) {
                self.running.step();
            } else {
                self.running.advance_clock(time);
                self.moments.push(self.running.clone());
            }
        }
        self.moments.get(index).cloned()
    }
}

/// The wait under each of [`LOADS`], in their order. `user` is the asker's name.
pub fn by_load(days: &OtherDays, inquiry: &Inquiry, user: &str) -> Working<Vec<Spread>> {
    let (days, mut inquiry, user) = (days.clone(), inquiry.clone(), user.to_owned());
    Working::start(|pace, board| async move {
        let (needs, mut spreads) = (Needs::as_written(&inquiry.question), Vec::new());
        let recent_usage = inquiry.recent_usage;
        for (load, level) in LOADS.into_iter().enumerate() {
            // The other users' past usage grows with the load, and the asker keeps the same rank among them.
            inquiry.recent_usage = recent_usage * level.factor();
            let mut waits = Vec::new();
            for index in 0..MOMENTS {
                let moment = days.moment(load, index, &pace).await;
                // A user, a job or a reservation of the user's own making is not there.
                let Some(id) = moment.site().accounts.user_named(&user) else { return };
                inquiry.question.user = id;
                let Some(figures) = figures_for(&inquiry.charged(&moment), &inquiry.question) else { return };
                let Some(mut sampler) = Sampler::new(&figures, needs.work(figures.time_limit)) else {
                    return;
                };
                pace.spend(TURN).await;
                sampler.draw(Until::Start, &pace).await;
                waits.extend(sampler.start().map(|start| start.median));
            }
            spreads.extend(Spread::of(waits.into_iter()));
            board.post(spreads.clone());
        }
    })
}
