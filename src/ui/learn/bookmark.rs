//! Where this tab is in its lesson, so that a reload does not send the learner back to the start.

use serde::{Deserialize, Serialize};
use web_sys::Storage;
use yew::prelude::*;

use crate::format::{JSON_FORMAT, json, read_json};
use crate::ui::state::Store;

const KEY: &str = "sandbatch.bookmark";

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Bookmark {
    format: u32,
    lesson: String,
    pub step: usize,
    pub script: String,
}

pub fn in_lesson(name: &str) -> Option<Bookmark> {
    let text = storage()?.get_item(KEY).ok()??;
    read_json(&text).ok().filter(|bookmark: &Bookmark| bookmark.lesson == name)
}

/// Leaving the lesson takes the bookmark out. A reload does not get to.
#[hook]
pub fn use_bookmark(store: &Store) {
    let bookmark = store.learning.as_ref().filter(|it| it.attempt.step().is_some()).and_then(|learning| {
        let (lesson, step) = (learning.link()?, learning.attempt.step_index());
        Some(Bookmark { format: JSON_FORMAT, lesson, step, script: store.draft.script.clone() })
    });
    use_effect_with(bookmark, |bookmark| {
        if let (Some(storage), Some(bookmark)) = (storage(), bookmark) {
            _ = storage.set_item(KEY, &json(bookmark));
        }
        || storage().into_iter().for_each(|storage| _ = storage.remove_item(KEY))
    });
}

fn storage() -> Option<Storage> {
    gloo::utils::window().session_storage().ok()?
}
