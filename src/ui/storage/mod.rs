//! Keeps the user's work in the browser between visits. `docs/reference/compatibility.md` lists the keys.

mod aside;
mod job_tabs;
mod session;
mod sites;
mod tabs;

use std::rc::Rc;

pub use aside::*;
pub use job_tabs::use_job_tab_saving;
use serde::{Deserialize, Serialize};
pub use session::*;
pub use sites::*;
pub use tabs::set_aside;
use web_sys::Storage;
use yew::prelude::*;

use self::tabs::Written;
use super::address;
use super::draft::Draft;
use super::host::host;
use super::state::{Action, Notice, Rescue, Settings, Store, Theme};
use crate::format::{JSON_FORMAT, json, read_json};

const KEY: &str = "sandbatch.work";

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Work {
    format: u32,
    pub theme: Option<Theme>,
    #[serde(default)]
    pub draft: Rc<Draft>,
    pub settings: Rc<Settings>,
}

/// The work that was saved, or a fresh start and why.
pub fn saved_work() -> (Work, Option<Notice>) {
    let Some(text) = tabs::read(KEY) else { return Default::default() };
    match read_json(&text) {
        Ok(work) => (work, None),
        Err(problem) => {
            // If there is no room for the copy, the notice still offers it as a download.
            set_aside(KEY);
            let message =
                format!("The work saved in this browser {problem}, so the page has started afresh.");
            (Work::default(), Some(Notice { message, rescue: Some(Rescue::UnreadableSave(text)) }))
        }
    }
}

/// Saves after each change, and says so once if that stops working.
#[hook]
pub fn use_saving(store: &Store) {
    let was_saved = use_mut_ref(|| true);
    let last_draft = use_mut_ref(|| store.home().draft.clone());
    let dispatcher = store.dispatcher();
    use_effect_with(store.draft.clone(), |draft| host().remember_script(&draft.file_name, &draft.script));
    let (draft, settings) = (store.home().draft.clone(), store.home().settings.clone());
    use_effect_with(Work { format: JSON_FORMAT, theme: store.theme, draft, settings }, move |work| {
        let written = tabs::write(KEY, Some(json(work)));
        let is_saved = written != Written::Failed;
        if was_saved.replace(is_saved) && !is_saved {
            dispatcher.dispatch(Action::Notify(full_notice()));
        }
        let known = [last_draft.replace(work.draft.clone()), work.draft.clone()];
        if let Written::Displacing(text) = written
            && read_json::<Work>(&text).is_ok_and(|theirs| !known.contains(&theirs.draft))
        {
            let message =
                "Another tab has a different script. Each tab keeps its own, and Share lists the other's.";
            dispatcher.dispatch(Action::Notify(Notice::new(message)));
        }
    });
}

/// For a script that another is about to replace. False if there is no room.
pub fn set_work_aside() -> bool {
    set_aside(KEY)
}

pub fn full_notice() -> Notice {
    let message = "This browser's storage is blocked or full, so your work will not survive a reload.";
    Notice { message: message.into(), rescue: Some(Rescue::Script) }
}

/// `what` is, for one, "Your progress".
pub fn newer_notice(what: &str) -> Notice {
    Notice::new(format!(
        "{what} will not survive a reload: what a newer version of Sandbatch saved here is left as it is."
    ))
}

/// A key starts with `sandbatch.`, and its text has a format version.
pub fn read(key: &str) -> Option<String> {
    storage()?.get_item(key).ok()?
}

/// False if storage is blocked or full, which [`full_notice`] tells the user.
pub fn write(key: &str, text: &str) -> bool {
    is_embedded() || storage().is_some_and(|storage| storage.set_item(key, text).is_ok())
}

fn remove(key: &str) {
    _ = storage().map(|storage| storage.remove_item(key));
}

/// What follows `prefix` in each key that has it, in order.
fn keys_after(prefix: &str) -> Vec<String> {
    let Some(storage) = storage() else { return Vec::new() };
    let keys = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?);
    let ends = keys.filter_map(|key| Some(key.strip_prefix(prefix)?.to_owned()));
    ends.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

/// An embed shares its origin with the full page, whose work it must leave alone.
fn is_embedded() -> bool {
    thread_local!(static IS_EMBEDDED: bool = address::parameter("embed").is_some());
    IS_EMBEDDED.with(Clone::clone)
}

fn storage() -> Option<Storage> {
    gloo::utils::window().local_storage().ok()?.filter(|_| !is_embedded())
}
