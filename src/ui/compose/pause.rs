//! Telling typing from the pauses in it, so that work which can wait does.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use yew::prelude::*;

use crate::ui::components::kept;
use crate::ui::state::State;

/// Longer than the usual gap between two keystrokes.
const PAUSE_MILLISECONDS: u32 = 200;

/// Whether `inputs` have stayed the same for a while.
#[hook]
pub fn use_pause<T: Clone + PartialEq + 'static>(inputs: T) -> bool {
    // It is new at every change, so a key that undoes the last is still no pause.
    let change = use_memo(inputs.clone(), |_| ());
    let at_last_pause = use_state(|| change.clone());
    use_effect_with(inputs, {
        let (setter, change) = (at_last_pause.setter(), change.clone());
        move |_| {
            let timer = Timeout::new(PAUSE_MILLISECONDS, move || setter.set(change));
            move || drop(timer)
        }
    });
    Rc::ptr_eq(&at_last_pause, &change)
}

/// Whether keys are following one another. The first after a pause does not count, nor does an edit that the
/// page makes, as for the form.
#[hook]
pub fn use_is_typing(state: &State) -> bool {
    let is_paused = use_pause(state.draft.clone());
    let rewrites_while_busy = use_mut_ref(|| None);
    let follows = *use_memo(state.draft.clone(), |_| *rewrites_while_busy.borrow() == Some(state.rewrites));
    rewrites_while_busy.replace((!is_paused).then_some(state.rewrites));
    follows && !is_paused
}

/// What `draw` gives, or while `is_typing`, what it gave last.
#[hook]
pub fn use_drawn_at_rest(is_typing: bool, draw: impl FnOnce() -> Html) -> Html {
    let last = use_mut_ref(|| None::<Rc<Html>>);
    let content = last.take().filter(|_| is_typing).unwrap_or_else(|| Rc::new(draw()));
    last.replace(Some(content.clone()));
    kept(&content)
}
