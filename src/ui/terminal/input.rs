//! The prompt, and the keys that work there.

use std::cell::RefCell;
use std::rc::Rc;

use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use super::line::{Completed, Recall, complete};
use crate::session;
use crate::ui::host::host;
use crate::ui::player::Control;
use crate::ui::state::{Action, Store, use_store};
use crate::world::as_shown;

const MOST_CHOICES: usize = 200;

#[derive(PartialEq, Properties)]
pub struct InputProps {
    pub prompt: String,
    pub field: NodeRef,
    pub is_open: bool,
    pub set_open: Callback<bool>,
}

/// A paste of many lines waits for Enter, as it does in bash.
#[component]
pub fn Input(props: &InputProps) -> Html {
    let (choices, rows) = (use_state_eq(Vec::new), use_state_eq(|| 1));
    let keys = Rc::new(Keys {
        store: use_store(),
        recall: use_mut_ref(Recall::default),
        was_escape: use_mut_ref(|| false),
        choices: choices.setter(),
        rows: rows.setter(),
        set_open: props.set_open.clone(),
    });
    let oninput = {
        let keys = keys.clone();
        move |event: InputEvent| keys.changed(&event.target_unchecked_into())
    };
    let onkeydown = move |event: KeyboardEvent| {
        if !event.is_composing() && keys.press(&event, &event.target_unchecked_into()) {
            event.prevent_default();
        }
    };
    html! {
        <>
            <div class="command">
                <span class="prompt">{ as_shown(&props.prompt) }</span>
                <textarea
                    ref={&props.field}
                    aria-label="Terminal"
                    aria-description="Tab completes a word. Escape and then Tab moves on."
                    rows={rows.to_string()}
                    placeholder={(!props.is_open).then_some("Type a command, such as squeue")}
                    autocomplete="off"
                    autocapitalize="off"
                    autocorrect="off"
                    spellcheck="false"
                    enterkeyhint="send"
                    {oninput}
                    {onkeydown}
                />
            </div>
            <p class="choices" aria-live="polite">
                for choice in choices.iter().take(MOST_CHOICES) { <span>{ choice }</span> }
            </p>
        </>
    }
}

struct Keys {
    store: Store,
    recall: Rc<RefCell<Recall>>,
    was_escape: Rc<RefCell<bool>>,
    choices: UseStateSetter<Vec<String>>,
    rows: UseStateSetter<usize>,
    set_open: Callback<bool>,
}

impl Keys {
    /// False leaves the key to the browser. So Tab on an empty line or after Escape moves on, and Ctrl-C
    /// copies a selection.
    fn press(&self, event: &KeyboardEvent, field: &HtmlTextAreaElement) -> bool {
        let (before, after) = split_at_cursor(field);
        let is_plain = !(event.shift_key() || event.alt_key() || event.meta_key());
        let was_escape = self.was_escape.replace(event.key() == "Escape");
        match (event.key().as_str(), event.ctrl_key()) {
            _ if !is_plain => return false,
            ("Enter", _) => self.send(field, session::Action::Type(field.value())),
            ("Tab", false) if !(was_escape || before.trim().is_empty()) => {
                self.complete(field, &before, &after)
            }
            ("ArrowUp", false) if !before.contains('\n') => self.recall(field, 1),
            ("ArrowDown", false) if !after.contains('\n') => self.recall(field, -1),
            ("Escape", _) => self.set_open.emit(false),
            ("c", true) if !host().has_selection() => self.send(field, session::Action::Interrupt),
            ("d", true) if field.value().is_empty() => self.send(field, session::Action::EndInput),
            ("l", true) => self.act(session::Action::Command("clear".into())),
            ("u", true) => self.show(field, "", &after),
            _ => return false,
        }
        true
    }

    fn changed(&self, field: &HtmlTextAreaElement) {
        self.rows.set(field.value().split('\n').count());
        self.choices.set(Vec::new());
        self.set_open.emit(true);
    }

    fn send(&self, field: &HtmlTextAreaElement, action: session::Action) {
        self.recall.take();
        self.show(field, "", "");
        self.act(action);
    }

    fn act(&self, action: session::Action) {
        self.store.dispatch(Action::Control(Control::Act(action)));
    }

    fn complete(&self, field: &HtmlTextAreaElement, before: &str, after: &str) {
        let (above, line) = before.split_at(before.rfind('\n').map_or(0, |end| end + 1));
        match complete(line, self.store.world.complete(line)) {
            Completed::To(longer) => self.show(field, &format!("{above}{longer}"), after),
            Completed::Choices(choices) => self.choices.set(choices),
        }
    }

    fn recall(&self, field: &HtmlTextAreaElement, steps: isize) {
        let line = self.recall.borrow_mut().go_back(
            steps,
            &field.value(),
            self.store.player.borrow().session().typed_lines(),
        );
        line.inspect(|line| self.show(field, line, ""));
    }

    fn show(&self, field: &HtmlTextAreaElement, before: &str, after: &str) {
        field.set_value(&format!("{before}{after}"));
        let cursor = before.encode_utf16().count() as u32;
        _ = field.set_selection_range(cursor, cursor);
        self.changed(field);
    }
}

fn split_at_cursor(field: &HtmlTextAreaElement) -> (String, String) {
    let units: Vec<u16> = field.value().encode_utf16().collect();
    let cursor =
        field.selection_start().ok().flatten().map_or(units.len(), |cursor| units.len().min(cursor as usize));
    (String::from_utf16_lossy(&units[..cursor]), String::from_utf16_lossy(&units[cursor..]))
}
