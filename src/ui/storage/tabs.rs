//! Keeps two tabs from destroying each other's work.
//!
//! The last tab to change something has the plain key, which is what the next visit opens. Before it
//! writes over what another tab put there, it sets that aside under the other tab's name. That tab finds
//! it again on a reload, and any tab can open it.
//!
//! What a newer release wrote keeps the plain key, and this tab's work is set aside instead.

use std::cell::RefCell;
use std::collections::BTreeMap;

use js_sys::{Date, Math};
use web_sys::Storage;

use super::{keys_after, remove};
use crate::format::is_newer_json;

pub const ASIDE: &str = "sandbatch.aside.";
/// Before a key, names the tab that last wrote it.
const WRITER: &str = "sandbatch.writer.";
/// In the tab's own storage.
const TAB: &str = "sandbatch.tab";

thread_local! {
    /// What this tab last read from or wrote to each key.
    static SEEN: RefCell<BTreeMap<String, String>> = const { RefCell::new(BTreeMap::new()) };
    static NAME: RefCell<String> = RefCell::new(saved_name().unwrap_or_else(rename));
}

#[derive(Debug, PartialEq)]
pub enum Written {
    Done,
    /// This text of another tab's was there, and has been set aside.
    Displacing(String),
    Failed,
}

/// What this tab last wrote, if that has been set aside, or else what any tab did.
pub fn read(key: &str) -> Option<String> {
    let text = super::read(&aside(&name(), key)).or_else(|| super::read(key));
    note(key, text.clone());
    text
}

/// `None` removes it. A tab that has changed nothing writes nothing.
pub fn write(key: &str, text: Option<String>) -> Written {
    let seen = SEEN.with_borrow(|seen| seen.get(key).cloned());
    if seen == text {
        return Written::Done;
    }
    let now = super::read(key);
    if now.as_deref().is_some_and(is_newer_json) {
        return write_aside(key, text);
    }
    let theirs = now.filter(|now| Some(now) != seen.as_ref() && Some(now) != text.as_ref());
    let writer_key = format!("{WRITER}{key}");
    if let Some(theirs) = &theirs {
        let writer = super::read(&writer_key).unwrap_or_else(new_name);
        // A duplicated tab starts with its original's name.
        if writer == name() {
            NAME.set(rename());
        }
        if !super::write(&aside(&writer, key), theirs) {
            return Written::Failed;
        }
    }
    match &text {
        Some(text) if !super::write(key, text) => return Written::Failed,
        Some(_) => _ = super::write(&writer_key, &name()),
        None => [key, &writer_key].into_iter().for_each(remove),
    }
    remove(&aside(&name(), key));
    note(key, text);
    theirs.map_or(Written::Done, Written::Displacing)
}

/// Copies what `key` holds to where nothing writes over it. False if there is no room.
pub fn set_aside(key: &str) -> bool {
    let Some(text) = read(key).filter(|text| !is_newer_json(text)) else { return true };
    let own = aside(&name(), key);
    let copies = keys_after(ASIDE).into_iter().map(|end| format!("{ASIDE}{end}"));
    let mut copies = copies.filter(|copy| copy.ends_with(key) && *copy != own);
    copies.any(|copy| super::read(&copy).as_ref() == Some(&text))
        || super::write(&aside(&new_name(), key), &text)
}

fn write_aside(key: &str, text: Option<String>) -> Written {
    let own = aside(&name(), key);
    match &text {
        Some(text) if !super::write(&own, text) => return Written::Failed,
        Some(_) => {}
        None => remove(&own),
    }
    note(key, text);
    Written::Done
}

fn note(key: &str, text: Option<String>) {
    SEEN.with_borrow_mut(|seen| match text {
        Some(text) => seen.insert(key.to_owned(), text),
        None => seen.remove(key),
    });
}

fn aside(tab: &str, key: &str) -> String {
    format!("{ASIDE}{tab}.{key}")
}

fn name() -> String {
    NAME.with_borrow(String::clone)
}

/// The time in milliseconds, and something to tell apart two tabs that a browser restores together.
fn new_name() -> String {
    format!("{}-{}", Date::now() as u64, (Math::random() * 1e6) as u32)
}

fn rename() -> String {
    let name = new_name();
    _ = tab_storage().map(|storage| storage.set_item(TAB, &name));
    name
}

fn saved_name() -> Option<String> {
    tab_storage()?.get_item(TAB).ok()?
}

fn tab_storage() -> Option<Storage> {
    gloo::utils::window().session_storage().ok()?
}
