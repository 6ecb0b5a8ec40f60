//! Ties the session's player to the store and to the browser's clock.

use gloo::render::request_animation_frame;
use gloo::timers::callback::Timeout;
use js_sys::Date;
use yew::prelude::*;

use super::frame::View;
use super::state::{Action, Notice, State, Store, on};
use super::storage;
use crate::sched::JobId;
use crate::session::{self, Focus, Goal, Reply, Setback};
use crate::sim::ReclaimError;
use crate::site::PartitionId;
use crate::units::{Seconds, Time};

/// In milliseconds, as are those below: the rest between two frames while a command waits.
const WAITING_REST: u32 = 70;
/// The most simulating in one frame. With the drawing that follows, play must fit a screen's refresh, and
/// any other motion must stay short of the 50 at which a page is felt to stick.
const WORK_IN_PLAY: f64 = 5.0;
const WORK: f64 = 38.0;
/// A tab that was hidden or held up does not make up for lost time.
const LONGEST_FRAME: f64 = 400.0;

pub enum Control {
    /// Milliseconds have passed.
    Tick(u32),
    Play,
    Pause,
    Step,
    StepBack,
    Run(Goal),
    Scrub(Time),
    WaitForPrompt,
    /// Submits the draft, with these options after its own.
    Submit(Vec<String>),
    Act(session::Action),
    StartOver,
    /// After a replay has met another history.
    CarryOn,
    SetSpeed(Seconds),
    SetFocus(Focus),
    SetScope(Scope),
    Follow(JobId),
    /// Closes the file too, unless it cannot be saved.
    SaveFile(session::Action),
    CloseFile,
}

/// The partition that the queue and the timeline show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scope {
    /// That of the followed job, or else of the draft.
    #[default]
    Mine,
    All,
    Partition(PartitionId),
}

pub fn control<T: 'static>(store: &Store, control: impl Fn(T) -> Control + 'static) -> Callback<T> {
    on(store, move |value| Action::Control(control(value)))
}

/// A callback that takes `action` in the session.
pub fn act(store: &Store, action: session::Action) -> Callback<()> {
    control(store, move |()| Control::Act(action.clone()))
}

/// Asks for the next frame for as long as the player moves. The browser draws in between.
#[hook]
pub fn use_ticking(store: &Store) {
    let last_frame = use_mut_ref(|| None::<f64>);
    let (dispatcher, player) = (store.dispatcher(), store.player.borrow());
    let rest = player.is_moving().then(|| if player.is_resting() { WAITING_REST } else { 0 });
    use_effect_with((store.revision, player.is_playing(), rest), move |&(_, is_playing, rest)| {
        let previous = last_frame.take().unwrap_or_else(Date::now);
        let tick = move || {
            let now = Date::now();
            last_frame.replace(Some(now));
            dispatcher.dispatch(Action::Control(Control::Tick((now - previous).min(LONGEST_FRAME) as u32)));
        };
        // A hidden tab has no frames, so only play, which is there to be watched, goes by them.
        let next = match is_playing {
            true => (Some(request_animation_frame(move |_| tick())), None),
            false => (None, rest.map(|rest| Timeout::new(rest, tick))),
        };
        move || drop(next)
    });
}

impl State {
    pub(super) fn control(&mut self, control: Control) {
        if self.learning.is_some() && self.lesson_intercepts(&control) {
            return;
        }
        let shared = self.player.clone();
        let mut player = shared.borrow_mut();
        let passed = if let Control::Tick(milliseconds) = control { milliseconds } else { 0 };
        match control {
            Control::Tick(_) => {}
            Control::Play => player.play(),
            Control::Pause => player.pause(),
            Control::Step => player.step(),
            Control::StepBack => player.step_back(),
            Control::Run(goal) => player.run(goal),
            Control::Scrub(time) => player.scrub(time),
            Control::WaitForPrompt => player.wait_for_prompt(),
            Control::Submit(options) => match self.draft.submission(options) {
                Ok(script) => self.hear(player.act(session::Action::Submit(script)), true),
                Err(problem) => self.notify(Notice::new(problem.message)),
            },
            Control::Act(action) => self.hear(player.act(action), false),
            Control::StartOver => {
                match storage::fresh_player(&self.settings, &self.files) {
                    Ok(fresh) => *player = fresh,
                    Err(cause) => self.notify(Notice::new(cause)),
                }
                let site = player.session().world().simulation().site();
                if *site != self.site {
                    self.site = site.clone();
                }
                (self.followed, self.scope) = Default::default();
            }
            Control::CarryOn => {
                player.carry_on();
                self.notice = None;
            }
            Control::SetSpeed(speed) => player.speed = speed,
            Control::SetFocus(focus) => player.focus = focus,
            Control::SetScope(scope) => self.scope = scope,
            Control::Follow(job) => (self.followed, self.scope) = (Some(job), Scope::Mine),
            Control::SaveFile(action) => match player.act(action) {
                Reply::Done => player.file_to_edit = None,
                failure => self.hear(failure, false),
            },
            Control::CloseFile => player.file_to_edit = None,
        }
        let deadline = Date::now() + if player.is_playing() { WORK_IN_PLAY } else { WORK };
        player.advance(passed, &|| Date::now() < deadline);
        if let Some(Setback::Diverged(divergence)) =
            player.setback.take_if(|setback| matches!(setback, Setback::Diverged(_)))
        {
            self.notify(storage::divergence_notice(self, &divergence));
        }
        self.world = player.session().world().clone().into();
        self.revision += 1;
        if self.learning.is_some() {
            self.judge_lesson(&player);
        }
        // Rewinding can undo a change of persona.
        let persona = &self.simulation().site().accounts.user(self.world.persona()).name;
        if *persona != self.settings.user && !player.is_restoring() {
            let user = persona.clone();
            std::rc::Rc::make_mut(&mut self.settings).user = user;
        }
    }

    fn hear(&mut self, reply: Reply, is_draft: bool) {
        match reply {
            Reply::Submitted(_) if is_draft => {
                (self.view, self.route) = (View::Simulate, AttrValue::default());
                (self.followed, self.scope) = (None, Scope::Mine);
            }
            Reply::Failed(words) | Reply::NotReclaimed(ReclaimError::Refused(words)) => {
                self.notify(Notice::new(words.trim_end()))
            }
            Reply::NotReclaimed(_) => self.notify(Notice::new("That job's node can no longer be reclaimed.")),
            Reply::Done | Reply::Submitted(_) => {}
        }
    }
}
