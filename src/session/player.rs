//! The controls of a session as a person works them: step, play, scrub, and wait at the terminal.
//!
//! A control sets a motion going, and [`Player::advance`] carries it on for as long as its caller can spare.

use std::ops::Range;

use super::{Action, Divergence, Focus, Goal, Position, Progress, Reply, Restoring, Save, Session, is_mine};
use crate::commands::EditRequest;
use crate::sched::{JobId, Origin};
use crate::units::{HOUR, MINUTE, Seconds, Time};

/// How much is done between two looks at the caller's clock.
const SLICE: u64 = 100;
/// What it takes to read an answer and type again. Without it, `squeue` would show a job at 0:00 for ever.
const TYPING_TIME: Seconds = 2;
/// While a command waits, simulated seconds pass at this rate for each real one. The rate grows for as
/// long as the command prints nothing, so `sleep 1h` is soon over and `watch` stays readable.
const WAITING_RATE: Range<Seconds> = MINUTE..2 * HOUR;
const WAITING_RATE_GROWTH: Seconds = 4;
/// The most while the user has no job to watch, so that a wait of weeks for a purge is soon over too.
const IDLE_WAITING_RATE: Seconds = 14 * 24 * HOUR;

pub struct Player {
    session: Session,
    motion: Option<Motion>,
    /// Simulated seconds for each real one, while playing.
    pub speed: Seconds,
    pub focus: Focus,
    /// Why the last motion stopped short.
    pub setback: Option<Setback>,
    /// Why the replay stopped, until the user moves on.
    divergence: Option<Divergence>,
    /// What `nano` has asked to open.
    pub file_to_edit: Option<EditRequest>,
    /// The serial of the last request when a line was typed. Replaying an old `nano` opens nothing.
    edit_serial: Option<u32>,
    /// From each press of a button to the end of what followed at once. Stepping takes each as one step.
    gestures: Vec<Range<Position>>,
    /// The thousandths of a simulated second by which rounding has put a paced motion ahead.
    lead: i64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Setback {
    Unreachable(Goal),
    Diverged(Divergence),
}

enum Motion {
    Restoring(Box<Restoring>),
    Playing,
    Towards(Goal),
    /// Through what is due in this second. It stops at the start of `job`, before its first line.
    Settling {
        from: Position,
        job: Option<JobId>,
    },
    /// Until the terminal's command is over.
    Waiting {
        quiet_since: Time,
        last_entry: Option<u64>,
        /// The last frame ran out of time before it had kept its pace.
        is_behind: bool,
    },
}

impl Player {
    pub fn new(session: Session) -> Self {
        let (motion, setback, file_to_edit, edit_serial, gestures) = Default::default();
        Self {
            session,
            motion,
            speed: 10 * MINUTE,
            focus: Focus::Mine,
            setback,
            divergence: None,
            file_to_edit,
            edit_serial,
            gestures,
            lead: 0,
        }
    }

    /// It shows the session's opening until the replay is over.
    pub fn restoring(restoring: Restoring) -> Self {
        let opening = Self::new(restoring.opening());
        Self { motion: Some(Motion::Restoring(Box::new(restoring))), ..opening }
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    /// Of the whole session, even while it is still being replayed.
    pub fn save(&self) -> Save {
        match &self.motion {
            Some(Motion::Restoring(restoring)) => restoring.save(),
            _ => self.divergence.map_or_else(|| self.session.save(), |stop| stop.save(&self.session)),
        }
    }

    pub fn has_diverged(&self) -> bool {
        self.divergence.is_some()
    }

    /// Replays what a divergence left.
    pub fn carry_on(&mut self) {
        if let Some(divergence) = self.divergence {
            self.begin(Some(Motion::Restoring(Box::new(Restoring::past(divergence, self.session.clone())))));
        }
    }

    pub fn is_moving(&self) -> bool {
        self.motion.is_some()
    }

    pub fn is_playing(&self) -> bool {
        matches!(self.motion, Some(Motion::Playing))
    }

    pub fn is_restoring(&self) -> bool {
        matches!(self.motion, Some(Motion::Restoring(_)))
    }

    /// Whether time passes for a command at the terminal, with time to spare between frames.
    pub fn is_resting(&self) -> bool {
        matches!(self.motion, Some(Motion::Waiting { is_behind: false, .. }))
    }

    /// Whether it keeps time with the wall clock, as opposed to going as fast as it can.
    pub fn is_paced(&self) -> bool {
        matches!(self.motion, Some(Motion::Playing | Motion::Waiting { .. }))
    }

    /// The time that a scrub is heading for, or else the present.
    pub fn destination(&self) -> Time {
        match self.motion {
            Some(Motion::Towards(Goal::Time(time))) => time,
            _ => self.now(),
        }
    }

    /// With nothing of the user's own to follow, every event counts.
    pub fn focus_in_force(&self) -> Focus {
        let is_own_news = self.session.latest_events().into_iter().any(is_mine);
        if self.has_more_of_its_own() || is_own_news { self.focus } else { Focus::Everything }
    }

    pub fn play(&mut self) {
        self.begin(Some(Motion::Playing));
    }

    pub fn pause(&mut self) {
        self.begin(None);
    }

    pub fn run(&mut self, goal: Goal) {
        self.begin(Some(Motion::Towards(goal)));
    }

    pub fn step(&mut self) {
        self.pause();
        self.run(Goal::NextEvent(if self.has_more_of_its_own() { self.focus } else { Focus::Everything }));
    }

    pub fn step_back(&mut self) {
        self.pause();
        let (origin, focus) = (self.session.position(), self.focus_in_force());
        self.edit_serial = None;
        self.session.step_back(focus);
        while let Some(end) = self.end_of_gesture() {
            if end < origin { self.session.go_to(end) } else { self.session.step_back(focus) }
        }
    }

    pub fn scrub(&mut self, time: Time) {
        self.pause();
        self.edit_serial = None;
        self.session.seek(time.min(self.session.furthest_time()));
        self.run(Goal::Time(time));
    }

    /// Takes an action and lets what follows from it happen. Playing goes on through it.
    pub fn act(&mut self, action: Action) -> Reply {
        let was_playing = self.is_playing();
        self.pause();
        let is_typed = matches!(action, Action::Type(_) | Action::Interrupt | Action::EndInput);
        let before = self.session.position();
        self.gestures.retain(|gesture| gesture.end <= before);
        self.edit_serial = Some(self.session.world().edit_request().map_or(0, |request| request.serial));
        let reply = self.session.act(action);
        let job = if let Reply::Submitted(job) = reply { Some(job) } else { None };
        self.motion = Some(match () {
            _ if was_playing => Motion::Playing,
            _ if is_typed => self.waiting(),
            _ => Motion::Settling { from: self.session.position(), job },
        });
        reply
    }

    /// Lets time pass for the terminal's command, after a pause.
    pub fn wait_for_prompt(&mut self) {
        self.begin(Some(self.waiting()));
    }

    /// Carries the motion on while `has_time` allows. `milliseconds` of real time have passed since the last call.
    pub fn advance(&mut self, milliseconds: u32, has_time: &dyn Fn() -> bool) {
        let now = self.now();
        self.motion = match self.motion.take() {
            None => None,
            Some(Motion::Restoring(restoring)) => self.restore(restoring, has_time),
            Some(Motion::Playing) => {
                let limit = self.paced(self.speed, milliseconds);
                self.pursue(Goal::Time(limit), has_time);
                Some(Motion::Playing)
            }
            Some(Motion::Towards(goal)) => self.head_for(goal, has_time),
            Some(Motion::Settling { from, job }) => self.settle(from, job, has_time),
            Some(Motion::Waiting { quiet_since, last_entry, .. }) => {
                let quiet_since = if last_entry == self.last_entry() { quiet_since } else { now };
                let world = self.session.world();
                let has_job =
                    world.simulation().controller().active_jobs().any(|job| job.user == world.persona());
                let most = if has_job { WAITING_RATE.end } else { IDLE_WAITING_RATE };
                let rate = (WAITING_RATE.start + WAITING_RATE_GROWTH * (now - quiet_since)).min(most);
                let last_entry = self.last_entry();
                let limit = self.paced(rate, milliseconds);
                if self.reach_prompt(limit, has_time) {
                    self.head_for(Goal::Time(self.now() + TYPING_TIME), has_time)
                } else {
                    Some(Motion::Waiting { quiet_since, last_entry, is_behind: self.now() < limit })
                }
            }
        };
        let request = self.session.world().edit_request();
        if let Some(request) =
            request.filter(|request| self.edit_serial.is_some_and(|seen| request.serial > seen))
        {
            (self.edit_serial, self.file_to_edit) = (Some(request.serial), Some(request.clone()));
        }
    }

    /// The time after so many real milliseconds at `rate`. A frame may be worth less than a second.
    fn paced(&mut self, rate: Seconds, milliseconds: u32) -> Time {
        let due = rate * Seconds::from(milliseconds) - self.lead;
        self.lead = (-due).rem_euclid(1000);
        self.now() + (due + self.lead) / 1000
    }

    /// A control that comes during a replay waits for its end, so that nothing saved is lost.
    fn begin(&mut self, motion: Option<Motion>) {
        self.setback = None;
        if let Some(Motion::Restoring(restoring)) = std::mem::replace(&mut self.motion, motion) {
            self.restore(restoring, &|| true);
        }
        self.divergence = None;
    }

    fn restore(&mut self, mut restoring: Box<Restoring>, has_time: &dyn Fn() -> bool) -> Option<Motion> {
        while !restoring.poll(SLICE) {
            if !has_time() {
                return Some(Motion::Restoring(restoring));
            }
        }
        let (session, divergence) = restoring.finish();
        (self.session, self.setback) = (session, divergence.map(Setback::Diverged));
        self.divergence = divergence;
        None
    }

    fn head_for(&mut self, goal: Goal, has_time: &dyn Fn() -> bool) -> Option<Motion> {
        match self.pursue(goal, has_time) {
            Progress::Paused => return Some(Motion::Towards(goal)),
            Progress::Unreachable => self.setback = Some(Setback::Unreachable(goal)),
            Progress::Reached => self.end_of_gesture().into_iter().for_each(|end| self.session.go_to(end)),
        }
        None
    }

    fn settle(&mut self, from: Position, job: Option<JobId>, has_time: &dyn Fn() -> bool) -> Option<Motion> {
        let has_started = |session: &Session| {
            let controller = session.world().simulation().controller();
            job.is_some_and(|id| {
                controller.records_of(id).any(|job| job.holds_nodes() && job.origin != Origin::Background)
            })
        };
        while !has_started(&self.session) && self.session.run(Goal::Time(self.now()), 1) == Progress::Paused {
            if !has_time() {
                return Some(Motion::Settling { from, job });
            }
        }
        self.gestures.push(from..self.session.position());
        None
    }

    /// Goes from one busy second to the next, no further than `limit`.
    fn reach_prompt(&mut self, limit: Time, has_time: &dyn Fn() -> bool) -> bool {
        let mut second = self.now();
        while self.pursue(Goal::Time(second), has_time) == Progress::Reached {
            if self.session.world().prompt().is_some() {
                return true;
            }
            if second >= limit || !has_time() {
                break;
            }
            second = self.session.world().next_time().map_or(limit, |next| next.min(limit));
        }
        false
    }

    fn pursue(&mut self, goal: Goal, has_time: &dyn Fn() -> bool) -> Progress {
        loop {
            let progress = self.session.run(goal, SLICE);
            if progress != Progress::Paused || !has_time() {
                return progress;
            }
        }
    }

    fn waiting(&self) -> Motion {
        Motion::Waiting { quiet_since: self.now(), last_entry: self.last_entry(), is_behind: false }
    }

    fn last_entry(&self) -> Option<u64> {
        self.session.world().transcript().entries().next_back().map(|(number, _)| number)
    }

    /// `Some` in the middle of one.
    fn end_of_gesture(&self) -> Option<Position> {
        self.gestures
            .iter()
            .find(|gesture| gesture.contains(&self.session.position()))
            .map(|gesture| gesture.end)
    }

    fn has_more_of_its_own(&self) -> bool {
        let mut jobs = self.session.world().simulation().controller().active_jobs();
        self.session.has_rewound_actions() || jobs.any(|job| job.origin != Origin::Background)
    }

    fn now(&self) -> Time {
        self.session.world().now()
    }
}

#[cfg(test)]
mod tests;
