//! Keeps the user's work in the browser between visits.

mod session;

use std::rc::Rc;

use serde::{Deserialize, Serialize};
pub use session::{divergence_notice, fresh_player, saved_player, use_session_saving};
use web_sys::Storage;
use yew::prelude::*;

use super::draft::Draft;
use super::state::{Action, Notice, Rescue, Settings, State, Store, Theme};

/// Raise it when an older page could misread what a newer one saves.
const FORMAT: u32 = 1;
const KEY: &str = "sandbatch.work";
/// What could not be read moves here, so that the next save does not destroy it.
const UNREADABLE_KEY: &str = "sandbatch.work.unreadable";

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Saved {
    format: u32,
    theme: Option<Theme>,
    #[serde(default)]
    draft: Rc<Draft>,
    settings: Rc<Settings>,
}

#[derive(Debug, PartialEq)]
enum Unreadable {
    Damaged,
    Newer,
}

/// The state that was saved, or a fresh one that says why it is not.
pub fn restore() -> State {
    let fresh = || State::new(Draft::default(), Settings::default());
    let Some((storage, text)) =
        storage().and_then(|storage| Some((storage.clone(), storage.get_item(KEY).ok()??)))
    else {
        return fresh();
    };
    match parse(&text) {
        Ok(Saved { theme, draft, settings, .. }) => {
            State { theme, ..State::new(Rc::unwrap_or_clone(draft), Rc::unwrap_or_clone(settings)) }
        }
        Err(problem) => {
            // If there is no room for the copy, the notice still offers it as a download.
            let _ = storage.set_item(UNREADABLE_KEY, &text);
            State { notice: Some(Rc::new(problem.notice(text))), ..fresh() }
        }
    }
}

/// Saves after each change, and says so once if that stops working.
#[hook]
pub fn use_saving(store: &Store) {
    let was_saved = use_mut_ref(|| true);
    let dispatcher = store.dispatcher();
    let (theme, draft, settings) = (store.theme, store.draft.clone(), store.settings.clone());
    use_effect_with(Saved { format: FORMAT, theme, draft, settings }, move |saved| {
        let is_saved = write(saved).is_some();
        if was_saved.replace(is_saved) && !is_saved {
            dispatcher.dispatch(Action::Notify(full_notice()));
        }
    });
}

fn full_notice() -> Notice {
    let message = "This browser's storage is blocked or full, so your work will not survive a reload.";
    Notice { message: message.into(), rescue: Some(Rescue::Script) }
}

fn storage() -> Option<Storage> {
    gloo::utils::window().local_storage().ok()?
}

fn write(saved: &Saved) -> Option<()> {
    storage()?.set_item(KEY, &serde_json::to_string(saved).ok()?).ok()
}

fn parse(text: &str) -> Result<Saved, Unreadable> {
    #[derive(Deserialize)]
    struct Header {
        format: u32,
    }
    match serde_json::from_str(text) {
        Ok(Header { format }) if format > FORMAT => Err(Unreadable::Newer),
        _ => serde_json::from_str(text).map_err(|_| Unreadable::Damaged),
    }
}

impl Unreadable {
    fn notice(self, text: String) -> Notice {
        let cause = match self {
            Self::Damaged => "is damaged",
            Self::Newer => "comes from a newer version of Sandbatch",
        };
        let message = format!("The work saved in this browser {cause}, so the page has started afresh.");
        Notice { message, rescue: Some(Rescue::UnreadableSave(text)) }
    }
}
