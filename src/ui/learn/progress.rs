//! Keeps a learner's progress in the browser.

use std::cell::RefCell;

use super::library;
use crate::format::is_newer_json;
use crate::lessons::{Attempt, Progress, Script};
use crate::ui::state::Notice;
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

/// `Err` says why it could not be saved.
pub fn add(mut more: Progress) -> Result<(), Notice> {
    let before = current();
    more.add(before.clone());
    if more == before {
        return Ok(());
    }
    IN_MEMORY.set(more.clone());
    match storage::read(KEY) {
        Some(text) if is_newer_json(&text) => return Err(storage::newer_notice("Your progress")),
        Some(text) if Progress::read(&text).is_err() => _ = storage::set_aside(KEY),
        _ => {}
    }
    if storage::write(KEY, &more.to_json()) { Ok(()) } else { Err(storage::full_notice()) }
}

/// The script that completes a course's last lesson is the learner's to take away.
pub fn complete(name: &str, attempt: &Attempt, script: &Script) -> Result<(), Notice> {
    let mut done = Progress::default();
    done.completed.insert(name.to_owned());
    let has_script = attempt.lesson.steps.iter().any(|step| step.open.is_some());
    if has_script && library::course().last().is_some_and(|last| last == name) {
        done.script = Some(script.text.clone());
    }
    add(done)
}
