//! The lesson that is under way, and its part of the reducer.

use std::rc::Rc;

use super::{library, progress};
use crate::lessons::{Attempt, Move, OnLine, Part, Performance, Script};
use crate::session::{self, Player};
use crate::ui::draft::Draft;
use crate::ui::frame::View;
use crate::ui::place::Visit;
use crate::ui::player::Control;
use crate::ui::state::{Notice, State};

#[derive(Clone)]
pub struct Learning {
    /// A built-in lesson's name, a URL, or [`library::FROM_FILE`] and a file's name.
    pub name: String,
    pub(super) attempt: Attempt,
    /// The moves that the page has yet to make for the learner.
    pub(super) performance: Performance,
    pub(super) nudge: Option<String>,
}

pub enum Command {
    Begin {
        name: String,
        site: String,
        attempt: Box<Attempt>,
    },
    /// To the start of this step, or if nothing has been done in it, of the one before.
    StepBack,
    Reset,
    Skip,
    /// Plays the step's solution from the step's start.
    Solve,
    Wait(Move),
    NextMove,
}

impl Learning {
    pub(super) fn link(&self) -> Option<String> {
        Some(self.name.clone()).filter(|name| !name.starts_with(library::FROM_FILE))
    }
}

/// `None` for the terminal, which is under every view.
pub fn view_of(part: Part) -> Option<View> {
    Some(match part {
        Part::Terminal => return None,
        Part::Script | Part::Resources | Part::Estimate => View::Compose,
        Part::Job | Part::Queue | Part::Nodes | Part::Timeline | Part::Trends => View::Simulate,
        Part::Cluster => View::Cluster,
        Part::Usage => View::Usage,
    })
}

/// Behind the terminal, the nodes show what its commands do.
pub fn first_view(attempt: &Attempt) -> View {
    attempt
        .step()
        .and_then(|step| step.point)
        .map_or(View::Compose, |part| view_of(part).unwrap_or(View::Simulate))
}

pub fn draft_of(script: Script) -> Draft {
    Draft { script: script.text, file_name: script.name, ..Draft::default() }
}

// None of these is inlined, so that they stay out of the part of the Wasm that is loaded first.
impl State {
    #[inline(never)]
    pub(in crate::ui) fn learn(&mut self, command: Command) {
        if let Command::Begin { name, site, mut attempt } = command {
            let ((player, script), view) =
                (attempt.restart_step(attempt.step_index()), Some(first_view(&attempt)));
            self.visit(Visit { site, player, draft: draft_of(script), view, banner: None });
            let learning =
                Learning { name, attempt: *attempt, performance: Performance::default(), nudge: None };
            (self.learning, self.notice) = (Some(Rc::new(learning)), None);
            return;
        }
        let Some(mut learning) = self.learning.take().map(Rc::unwrap_or_clone) else { return };
        let (shared, mut script) = (self.player.clone(), self.lesson_script());
        let index = learning.attempt.step_index();
        match command {
            Command::Begin { .. } => {}
            Command::StepBack => {
                let has_moved = learning.attempt.has_moved(shared.borrow().session(), &script);
                let is_over = learning.attempt.step().is_none();
                self.restart_step(&mut learning, index.saturating_sub(usize::from(is_over || !has_moved)));
            }
            Command::Reset => {
                self.restart_step(&mut learning, 0);
                self.show(first_view(&learning.attempt));
            }
            Command::Skip => {
                learning.attempt.skip(shared.borrow().session(), &mut script);
                if learning.attempt.step().is_none() {
                    self.record_lesson(&learning, &script);
                }
                self.show_lesson_script(script);
            }
            Command::Solve => {
                self.restart_step(&mut learning, index);
                learning.performance =
                    Performance::of(learning.attempt.step().map_or(&[], |step| &step.solution));
            }
            Command::Wait(value) => {
                learning.performance = Performance::of(&[OnLine { line: 0, value }]);
                self.make_move(&mut learning, &mut shared.borrow_mut(), script);
            }
            Command::NextMove => self.make_move(&mut learning, &mut shared.borrow_mut(), script),
        }
        self.learning = Some(Rc::new(learning));
        self.control(Control::Tick(0));
    }

    /// Call it before `control` takes effect. True if the lesson has dealt with it.
    #[inline(never)]
    pub(in crate::ui) fn lesson_intercepts(&mut self, control: &Control) -> bool {
        let script = self.lesson_script();
        let Some(learning) = self.learning.as_mut().filter(|_| !matches!(control, Control::Tick(_))) else {
            return false;
        };
        // The learner takes over from whatever was being played for them.
        Rc::make_mut(learning).performance = Performance::default();
        match control {
            Control::Act(session::Action::Type(_)) => {
                learning.attempt.save_script(&mut self.player.borrow_mut(), &script)
            }
            Control::StartOver => self.learn(Command::Reset),
            _ => {}
        }
        matches!(control, Control::StartOver)
    }

    /// Call it after each change to the simulation.
    #[inline(never)]
    pub(in crate::ui) fn judge_lesson(&mut self, player: &Player) {
        let mut script = self.lesson_script();
        let Some(learning) = self.learning.as_mut().filter(|_| !player.is_moving() || player.is_playing())
        else {
            return;
        };
        let Learning { attempt, nudge, performance, .. } = Rc::make_mut(learning);
        let (index, was_complete) = (attempt.step_index(), attempt.step().is_none());
        attempt.judge(player.session(), &mut script);
        // A move that is left over would take the learner back to its view after they have gone on.
        if attempt.step_index() != index {
            *performance = Performance::default();
        }
        *nudge = attempt.nudge(player.session().world());
        if !was_complete && attempt.step().is_none() {
            let learning = learning.clone();
            self.record_lesson(&learning, &script);
        }
        self.show_lesson_script(script);
    }

    fn record_lesson(&mut self, learning: &Learning, script: &Script) {
        if let Err(notice) = progress::complete(&learning.name, &learning.attempt, script) {
            self.notify(notice);
        }
    }

    pub(super) fn lesson_script(&self) -> Script {
        Script { name: self.draft.file_name.clone(), text: self.draft.script.clone() }
    }

    fn show_lesson_script(&mut self, script: Script) {
        if script != self.lesson_script() {
            (self.draft, self.replaced, self.rewrites) = (Rc::new(draft_of(script)), None, self.rewrites + 1);
        }
    }

    fn restart_step(&mut self, learning: &mut Learning, index: usize) {
        let (player, script) = learning.attempt.restart_step(index);
        (self.draft, self.replaced, self.rewrites) = (Rc::new(draft_of(script)), None, self.rewrites + 1);
        (learning.performance, self.notice) = Default::default();
        self.take_player(player);
    }

    fn make_move(&mut self, learning: &mut Learning, player: &mut Player, mut script: Script) {
        // The view is the one in which the learner would make this move, or see what it does.
        let view = match learning.performance.next_move().map(|next| &next.value) {
            None | Some(Move::Type(_) | Move::Interrupt | Move::SwitchUser(_)) => self.view,
            Some(Move::Set(..) | Move::Unset(_) | Move::Replace(..)) => View::Compose,
            Some(_) => View::Simulate,
        };
        if view != self.view {
            (self.view, self.route) = (view, Default::default());
        }
        if let Err(problem) = learning.performance.play_next(&learning.attempt, player, &mut script) {
            learning.performance = Performance::default();
            self.notify(Notice::new(format!(
                "The solution does not fit what you have done: {}.",
                problem.cause
            )));
        }
        self.show_lesson_script(script);
    }
}
