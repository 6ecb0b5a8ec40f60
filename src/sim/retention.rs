//! How much of the past is kept, so that memory stays flat however long a simulation runs.

use std::collections::BTreeSet;

use crate::sched::{Controller, Event, Job, JobId, Origin};
use crate::units::{DAY, Seconds, Time};

/// Samples, and all that concerns simulated users, are dropped at this age.
pub(super) const KEPT_FOR: Seconds = 8 * DAY;

/// In ended runs. Where simulated users end more than that, the oldest go sooner.
pub(super) const RUNS: Retention = Retention { of_others: 20_000, own: 10_000 };
/// A job has three: it is submitted, starts and ends.
pub(super) const EVENTS: Retention = Retention { of_others: 3 * RUNS.of_others, own: 3 * RUNS.own };

#[derive(Clone, Copy)]
pub(super) struct Retention {
    /// The most that are kept of simulated users.
    of_others: usize,
    /// How many of the user's own are kept whatever their age.
    pub own: usize,
}

impl Retention {
    pub fn prune_events(self, events: &mut rpds::Vector<Event>, oldest: Time) {
        if events.len() <= self.of_others && events.first().is_none_or(|event| event.time >= oldest) {
            return;
        }
        let kept = self.judge(events.iter().map(|event| (&*event.job, event.time)), oldest);
        if kept.contains(&false) {
            *events = events
                .iter()
                .zip(kept)
                .filter(|&(_, is_kept)| is_kept)
                .map(|(event, _)| event.clone())
                .collect();
        }
    }

    /// An array of the user's stays whole until its last task has ended, since it is reported as one.
    pub fn prune_history(self, controller: &mut Controller, oldest: Time) {
        let own_array =
            |job: &Job| (job.origin != Origin::Background && job.array.is_some()).then(|| job.submitted_id());
        let unfinished: BTreeSet<JobId> = controller.active_jobs().filter_map(|job| own_array(job)).collect();
        let kept =
            self.judge(controller.history().map(|job| (&**job, job.end_time.unwrap_or(oldest))), oldest);
        if kept.contains(&false) {
            let mut kept = kept.into_iter();
            controller.prune_history(|job| {
                kept.next() == Some(true) || own_array(job).is_some_and(|id| unfinished.contains(&id))
            });
        }
    }

    /// Whether to keep each of `entries`, which come oldest first.
    fn judge<'a>(
        mut self,
        entries: impl DoubleEndedIterator<Item = (&'a Job, Time)>,
        oldest: Time,
    ) -> Vec<bool> {
        let take_room = |room: &mut usize| std::mem::replace(room, room.saturating_sub(1)) > 0;
        let is_kept = |(job, time): (&Job, Time)| match job.origin {
            Origin::Background => take_room(&mut self.of_others) && time >= oldest,
            _ => take_room(&mut self.own) || time >= oldest,
        };
        let mut kept: Vec<bool> = entries.rev().map(is_kept).collect();
        kept.reverse();
        kept
    }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::*;
    use crate::sim::{Load, OPENING, Simulation, Work};
    use crate::site::Site;
    use crate::units::HOUR;

    #[test]
    fn past_a_count_the_oldest_go_but_not_the_users_recent_ones_or_part_of_an_array() {
        let mut simulation = Simulation::new(Rc::new(Site::aisurrey()), Load::Empty, 0);
        let mut submit = |options: &str, origin| {
            let mut submission = simulation.controller().submission("alice", options);
            submission.origin = origin;
            simulation.submit_modelled(submission, Work { length: HOUR, checkpoint: None }).unwrap();
            simulation.run_until(simulation.now() + HOUR + 1);
        };
        for (name, origin) in ["a", "b", "c"]
            .map(|name| (name, Origin::Batch))
            .into_iter()
            .chain(["x", "y"].map(|name| (name, Origin::Background)))
        {
            submit(&format!("-J {name} -p 2080ti -t 120"), origin);
        }
        submit("-J array -p 2080ti -t 120 --array=1-9%1", Origin::Batch);
        let left = |own, oldest| {
            let mut controller = simulation.controller().clone();
            Retention { of_others: 1, own }.prune_history(&mut controller, oldest);
            controller.history().map(|job| job.name.clone()).collect::<Vec<_>>().join(" ")
        };
        assert_eq!(left(0, OPENING), "a b c y array");
        assert_eq!(left(2, OPENING + DAY), "c array");
        assert_eq!(left(0, OPENING + DAY), "array");
    }
}
