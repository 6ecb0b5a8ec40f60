//! Keeps an administrator's job tabs with their site, so that every fresh session there has them.

use std::rc::Rc;

use yew::prelude::*;

use super::{full_notice, newer_notice, read, write};
use crate::commands::tabs_in_toml;
use crate::format::is_newer_toml;
use crate::site::{JobTabs, SiteFiles, TABS_TOML};
use crate::ui::state::{Action, Notice, Settings, Store};

const PREFIX: &str = "sandbatch.job-tabs.";

/// `files`, with the tabs that were last set at that site.
pub fn with_job_tabs(settings: &Settings, files: &SiteFiles) -> SiteFiles {
    let mut files = files.clone();
    let kept = read(&key(settings)).filter(|text| JobTabs::parse(text).is_ok());
    files.0.extend(kept.map(|text| (TABS_TOML.to_owned(), text)));
    files
}

/// Only a change is saved: opening another session, or rewinding this one, leaves the site's tabs alone.
#[hook]
pub fn use_job_tab_saving(store: &Store) {
    let last_seen = use_mut_ref(|| None);
    let store = store.clone();
    use_effect_with((store.revision, store.is_loaded), move |_| {
        let player = store.player.borrow();
        if !store.is_loaded || store.visit.is_some() || player.is_restoring() || player.is_paced() {
            return;
        }
        let (session, text) = (Rc::as_ptr(&store.player), tabs_in_toml(store.world.cluster()));
        let before = last_seen.replace(Some((session, text.clone())));
        let has_changed = before.is_some_and(|(same, before)| same == session && before != text);
        if has_changed
            && !player.session().has_rewound_actions()
            && let Err(notice) = save(&key(&store.settings), &text)
        {
            drop(player);
            store.dispatch(Action::Notify(notice));
        }
    });
}

fn save(key: &str, text: &str) -> Result<(), Notice> {
    if read(key).is_some_and(|kept| is_newer_toml(&kept)) {
        return Err(newer_notice("The site's job tabs"));
    }
    if write(key, text) { Ok(()) } else { Err(full_notice()) }
}

fn key(settings: &Settings) -> String {
    format!("{PREFIX}{}", settings.site)
}
