//! The kinds of long work. A new one is a variant, and an arm in [`Task::start`].

use std::cell::RefCell;

use serde::{Deserialize, Serialize};

use super::json;
use crate::advice::forecast::{Inquiry, OtherDays, Working, by_load, compare, explain, forecast, sweep};
use crate::advice::policy::Comparing;
use crate::advice::{FullCheck, Question};
use crate::session::{Session, Setup};
use crate::sim::Load;
use crate::site::Site;
use crate::world::{Change, World};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Task {
    /// Reports a `policy::Comparison` of the cluster with and without these changes.
    Policy(Vec<Change>),
    /// Reports the script's `Vec<Diagnostic>`, with a dry run behind them.
    Check(Question),
    /// Reports a `Forecast`, again and again.
    Forecast(Inquiry),
    /// Reports a `Comparison` of partitions, again and again.
    Compare(Inquiry),
    /// Reports a `Vec<Spread>`: the wait under each load so far.
    ByLoad(Inquiry),
    /// Reports an array's `Sweep`.
    Sweep(Question),
    /// Reports a `Vec<Explanation>` of pasted text.
    Explain(String),
}

/// A task that is under way.
pub(super) trait Work {
    /// Works for about this much `World::effort`. True when there is no more to do.
    fn poll(&mut self, budget: u64) -> bool;

    /// The result so far, in JSON.
    fn report(&self) -> Option<String>;
}

impl Task {
    /// Whether it starts from the user's world, which the runner must then catch up with.
    pub(super) fn needs_world(&self) -> bool {
        !matches!(self, Self::Explain(_))
    }

    /// `Err` says why it cannot be done, in words for the user.
    pub(super) fn start(&self, session: Option<&Session>) -> Result<Box<dyn Work>, String> {
        let session = || session.ok_or("There is no simulation to start from.");
        let world = || session().map(Session::world);
        let present = || world().map(World::simulation);
        Ok(match self {
            Self::Policy(changes) => {
                in_stages(Comparing::new(world()?, changes), Comparing::poll, |so_far| {
                    so_far.result().cloned()
                })
            }
            Self::Check(question) => {
                let mut check = FullCheck::in_simulation(present()?, question);
                at_the_end(move |budget| check.poll(budget))
            }
            Self::Forecast(inquiry) => refining(forecast(present()?, inquiry)),
            Self::Compare(inquiry) => refining(compare(present()?, inquiry)),
            Self::ByLoad(inquiry) => {
                let user = &present()?.site().accounts.user(inquiry.question.user).name;
                refining(by_load(&other_days(session()?.setup()), inquiry, user))
            }
            Self::Sweep(question) => refining(sweep(present()?.site(), question)),
            Self::Explain(text) => {
                let found = explain(text);
                at_the_end(move |_| Some(found.clone()))
            }
        })
    }
}

/// They are kept for as long as the site and the seed stay the same.
fn other_days(setup: &Setup) -> OtherDays {
    thread_local!(static KEPT: RefCell<Option<(Setup, OtherDays)>> = const { RefCell::new(None) });
    let key = Setup { load: Load::Empty, user: String::new(), ..setup.clone() };
    let new = || OtherDays::new(&Site::read(&setup.site, &setup.overrides).site.into(), setup.seed);
    let days = KEPT.take().filter(|(old, _)| *old == key).map_or_else(new, |(_, days)| days);
    KEPT.set(Some((key, days.clone())));
    days
}

fn refining<R: Serialize + Clone + 'static>(work: Working<R>) -> Box<dyn Work> {
    in_stages(work, Working::poll, Working::latest)
}

/// Work that has something to show on the way. `report` is called a few times a second, and at the end.
fn in_stages<S: 'static, R: Serialize + 'static>(
    state: S,
    poll: fn(&mut S, u64) -> bool,
    report: fn(&S) -> Option<R>,
) -> Box<dyn Work> {
    Box::new(Stages { state, poll, report })
}

/// Work that `poll` gives the result of when it is done.
fn at_the_end<R: Serialize + Clone + 'static>(poll: impl FnMut(u64) -> Option<R> + 'static) -> Box<dyn Work> {
    in_stages(
        (poll, None),
        |(poll, result), budget| {
            *result = poll(budget);
            result.is_some()
        },
        |(_, result)| result.clone(),
    )
}

struct Stages<S, R> {
    state: S,
    poll: fn(&mut S, u64) -> bool,
    report: fn(&S) -> Option<R>,
}

impl<S, R: Serialize> Work for Stages<S, R> {
    fn poll(&mut self, budget: u64) -> bool {
        (self.poll)(&mut self.state, budget)
    }

    fn report(&self) -> Option<String> {
        (self.report)(&self.state).as_ref().map(json)
    }
}
