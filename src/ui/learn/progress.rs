//! Keeps a learner's progress in the browser.

use std::cell::RefCell;

use super::library;
use crate::lessons::{Attempt, Progress, Script};
use crate::ui::storage;

pub const KEY: &str = "sandbatch.progress";

thread_local! {
    /// Where storage is blocked, progress still lasts as long as the page.
    static IN_MEMORY: RefCell<Progress> = RefCell::default();
}

/// It is read afresh each time, so that two tabs add to each other's.
pub fn current() -> Progress {
    let mut progress = IN_MEMORY.with_borrow(Progress::clone);
    if let Some(Ok(saved)) = storage::read(KEY).map(|text| Progress::read(&text)) {
        progress.add(saved);
    }
    progress
}

/// False if it could not be saved.
pub fn add(mut more: Progress) -> bool {
    let before = current();
    more.add(before.clone());
    if more == before {
        return true;
    }
    if let Some(unreadable) = storage::read(KEY).filter(|text| Progress::read(text).is_err()) {
        storage::write(&format!("{KEY}.unreadable"), &unreadable);
    }
    IN_MEMORY.set(more.clone());
    storage::write(KEY, &more.to_json())
}

/// The script that completes a course's last lesson is the learner's to take away.
pub fn complete(name: &str, attempt: &Attempt, script: &Script) -> bool {
    let mut done = Progress::default();
    done.completed.insert(name.to_owned());
    let has_script = attempt.lesson.steps.iter().any(|step| step.open.is_some());
    if has_script && library::course().last().is_some_and(|last| last == name) {
        done.script = Some(script.text.clone());
    }
    add(done)
}
