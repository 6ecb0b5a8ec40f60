//! Running a session forwards until something happens, a slice at a time.

use super::{Session, is_mine};
use crate::sched::{EventKind, Job, JobId, Origin};
use crate::units::Time;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// The end of that second. For the present second, until all that is due has been done.
    Time(Time),
    NextEvent(Focus),
    /// The job's next start; for an array, that of any task. It also stops if the job ends unrun.
    JobStarts(JobId),
    /// Until neither the job nor any task of it waits or runs.
    JobEnds(JobId),
    /// The next line of the job's script, or else the job's next event.
    NextLine(JobId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Focus {
    Everything,
    /// The user's own jobs and actions.
    Mine,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Reached,
    /// The budget is spent. Call again with the same goal.
    Paused,
    /// Only the user can bring it about, as when the job is held.
    Unreachable,
}

impl Session {
    /// Runs towards `goal` for about `budget` units of [`crate::world::World::effort`].
    pub fn run(&mut self, goal: Goal, budget: u64) -> Progress {
        let spent_at = self.world.effort().saturating_add(budget);
        let limit = if let Goal::Time(time) = goal { time } else { Time::MAX };
        loop {
            if self.is_met(goal) {
                return Progress::Reached;
            }
            if self.is_futile(goal) {
                return Progress::Unreachable;
            }
            if self.world.effort() >= spent_at {
                return Progress::Paused;
            }
            let (events_before, lines_before) = (self.event_count(), self.lines_towards(goal));
            if !self.tick(limit) {
                let Goal::Time(time) = goal else { return Progress::Unreachable };
                self.advance_clock(time);
                return Progress::Reached;
            }
            if self.lines_towards(goal) > lines_before {
                self.mark(true, events_before);
                return Progress::Reached;
            }
            if self.has_just_met(goal, events_before) {
                return Progress::Reached;
            }
        }
    }

    fn is_met(&self, goal: Goal) -> bool {
        let controller = self.world.simulation().controller();
        let Goal::JobEnds(id) = goal else { return false };
        !controller.has_events() && controller.records_of(id).all(|job| job.is_finished())
    }

    fn has_just_met(&self, goal: Goal, events_before: u64) -> bool {
        self.events_since(events_before).any(|event| {
            let concerns = |id| event.job.id == id || event.job.submitted_id() == id;
            match goal {
                Goal::NextEvent(focus) => focus == Focus::Everything || is_mine(event),
                Goal::JobStarts(id) => concerns(id) && matches!(event.kind, EventKind::Started { .. }),
                Goal::NextLine(id) => concerns(id),
                _ => false,
            }
        })
    }

    /// The background load goes on for ever, so a goal that hangs on jobs that cannot move would too.
    fn is_futile(&self, goal: Goal) -> bool {
        if matches!(goal, Goal::Time(_) | Goal::NextEvent(Focus::Everything)) {
            return false;
        }
        let controller = self.world.simulation().controller();
        let is_at_rest = !self.has_rewound_actions() && self.world.next_time() != Some(self.world.now());
        let mut own = controller.active_jobs().filter(|job| job.origin != Origin::Background);
        let is_stuck = |job: &Job| job.is_pending() && !controller.could_start_unaided(job);
        match goal {
            _ if !is_at_rest => false,
            Goal::JobStarts(id) | Goal::NextLine(id)
                if controller.records_of(id).all(|job| job.is_finished()) =>
            {
                true
            }
            _ => !self.world.is_running_command() && own.all(|job| is_stuck(job)),
        }
    }

    fn lines_towards(&self, goal: Goal) -> u64 {
        if let Goal::NextLine(id) = goal { self.world.lines_run(id) } else { 0 }
    }
}
