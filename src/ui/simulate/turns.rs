//! While time runs, the cards take turns to be drawn, so that no frame has more than one to do.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use yew::prelude::*;

use crate::sched::Plans;
use crate::session::Player;
use crate::ui::components::kept;
use crate::ui::state::State;

/// On the way to a goal, time spent in drawing is time that the user waits.
const FRAMES_FOR_A_TURN_AT_FULL_SPEED: usize = 8;

#[derive(Default)]
pub struct Turns {
    /// Whose session the cards show.
    player: Weak<RefCell<Player>>,
    /// Of the simulation when it was last drawn.
    revision: u32,
    /// Counts the frames since the last in which all was drawn.
    frame: usize,
    frames_for_a_turn: usize,
    cards: Vec<Rc<Html>>,
    plans: Rc<Plans>,
}

impl Turns {
    /// Starts a frame, and gives the scheduler's plans for it. They cost as much as a card, so they have a
    /// turn of their own.
    pub fn begin_frame(&mut self, state: &State) -> Rc<Plans> {
        let (owner, player) = (Rc::downgrade(&state.player), state.player.borrow());
        let is_same_session = self.player.ptr_eq(&owner);
        // A command at the terminal rests between its frames, so it has time for all.
        let is_hurried = is_same_session && player.is_moving() && !player.is_resting();
        let has_changed = !is_same_session || self.revision != state.revision;
        (self.player, self.revision) = (owner, state.revision);
        self.frame = if is_hurried { self.frame + 1 } else { 0 };
        self.frames_for_a_turn = if player.is_playing() { 1 } else { FRAMES_FOR_A_TURN_AT_FULL_SPEED };
        if has_changed && self.is_due(self.cards.len()) {
            self.plans = Rc::new(state.simulation().controller().plans());
        }
        self.plans.clone()
    }

    /// The cards are counted from 0, in order.
    pub fn card(&mut self, index: usize, draw: &dyn Fn() -> Html) -> Html {
        if index == self.cards.len() {
            self.cards.push(Rc::new(draw()));
        } else if self.is_due(index) {
            self.cards[index] = Rc::new(draw());
        }
        kept(&self.cards[index])
    }

    /// The turn after the last card's is that of the plans.
    fn is_due(&self, turn: usize) -> bool {
        let round = (self.cards.len() + 1) * self.frames_for_a_turn;
        self.frame == 0 || (self.frame - 1) % round == turn * self.frames_for_a_turn
    }
}
