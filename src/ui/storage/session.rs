//! Keeps a session for each site, load, seed and set of overrides, so that choosing another loses nothing.

use std::rc::Rc;

use gloo::events::EventListener;
use yew::prelude::*;

use super::job_tabs::with_job_tabs;
use super::tabs::{self, Written};
use super::{OWN_SITE, full_notice};
use crate::format::{json, read_json};
use crate::session::{Divergence, Player, Restoring, Save, Session, Setup};
use crate::sim::Load;
use crate::site::{Site, SiteFiles, TABS_TOML};
use crate::ui::state::{Action, Notice, Rescue, Settings, State, Store};
use crate::units::{count_of, format_moment_brief};

const PREFIX: &str = "sandbatch.session.";
pub const NO_ROOM_TO_SET_ASIDE: &str = "This browser's storage has no room to keep the simulation that this would \
    replace, so nothing has changed. Delete older work in Share, and try again.";

/// The session that was saved, or a fresh one and why. `Err` says what is wrong with the site.
pub fn saved_player(settings: &Settings, files: &SiteFiles) -> Result<(Player, Option<Notice>), String> {
    let Some(text) = saved_text(settings) else { return Ok((fresh_player(settings, files)?, None)) };
    let save = read_json::<Save>(&text).map_err(|problem| format!("It {problem}."));
    // The user has imported the site again, and expects to see the new one.
    if settings.site.starts_with(OWN_SITE) && save.as_ref().is_ok_and(|save| is_of_other_site(save, files)) {
        if !set_session_aside(settings) {
            return Err(NO_ROOM_TO_SET_ASIDE.into());
        }
        return Ok((fresh_player(settings, files)?, None));
    }
    match save.and_then(Restoring::new) {
        Ok(restoring) => Ok((Player::restoring(restoring), None)),
        Err(cause) => {
            let message =
                format!("The saved simulation cannot be opened, so this one starts afresh. {cause}");
            set_session_aside(settings);
            let notice = Notice { message, rescue: Some(Rescue::UnreadableSave(text)) };
            Ok((fresh_player(settings, files)?, Some(notice)))
        }
    }
}

/// A session may have files that its site's folder lacks, such as a queue to start from.
fn is_of_other_site(save: &Save, files: &SiteFiles) -> bool {
    files.0.iter().any(|(name, text)| name != TABS_TOML && save.setup().site.0.get(name) != Some(text))
}

/// A site that lacks the chosen user opens as its first.
pub fn fresh_player(settings: &Settings, files: &SiteFiles) -> Result<Player, String> {
    let Settings { load, seed, overrides, user, .. } = settings.clone();
    let setup = Setup { site: with_job_tabs(settings, files), overrides, load, seed, user };
    let session = Session::new(setup.clone()).or_else(|_| {
        let personas = Site::read(files, &setup.overrides).site.about.personas;
        let user = personas.into_iter().next().map_or("root".into(), |persona| persona.user);
        Session::new(Setup { user, ..setup })
    });
    session.map(Player::new)
}

pub fn has_session(settings: &Settings) -> bool {
    saved_text(settings).is_some()
}

pub fn site_of_session(settings: &Settings) -> Option<SiteFiles> {
    Some(read_json::<Save>(&saved_text(settings)?).ok()?.setup().site.clone())
}

/// For a session that another is about to replace. False if there is no room.
pub fn set_session_aside(settings: &Settings) -> bool {
    tabs::set_aside(&key(settings))
}

/// Sets the session aside, so that these settings open a fresh one. False, and it stays, if there is no room.
pub fn retire_session(settings: &Settings) -> bool {
    set_session_aside(settings) && tabs::write(&key(settings), None) != Written::Failed
}

/// The next action would replace those that are left, so the user's own simulation is also set aside, whole.
pub fn divergence_notice(state: &State, divergence: &Divergence) -> Notice {
    if state.visit.is_none() {
        set_session_aside(&state.settings);
    }
    let cause = "This version of Sandbatch schedules differently from the one that saved this simulation";
    if divergence.actions_left == 0 {
        return Notice::new(format!("{cause}. Nothing is lost, but jobs may have run at other times."));
    }
    let message = format!(
        "{cause}, so the replay stopped at {}, with {} to come. Nothing is lost: it can carry on, but jobs may \
         start at other times.",
        format_moment_brief(divergence.time),
        count_of(divergence.actions_left, "action"),
    );
    Notice { message, rescue: Some(Rescue::RemainingActions) }
}

/// A save holds the whole site, so while the clock runs there is one only for an action, or on leaving.
#[hook]
pub fn use_session_saving(store: &Store) {
    let was_saved = use_mut_ref(|| true);
    let player = store.player.borrow();
    let at_rest = (!player.is_moving()).then_some(store.revision);
    let occasion =
        (at_rest, player.session().action_count(), Rc::as_ptr(&store.player), store.visit.is_some());
    let store = store.clone();
    use_effect_with(occasion, move |_| {
        let is_saved = write(store.home()) != Written::Failed;
        if was_saved.replace(is_saved) && !is_saved {
            store.dispatch(Action::Notify(full_notice()));
        }
        let on_leaving = at_rest.is_none().then(|| {
            let home = store.home().clone();
            EventListener::new(&gloo::utils::document(), "visibilitychange", move |_| _ = write(&home))
        });
        move || drop(on_leaving)
    });
}

fn write(state: &State) -> Written {
    let player = state.player.borrow();
    if player.is_restoring() {
        return Written::Done;
    }
    let session = player.session();
    // An untouched session is not kept, so it opens with the site as the page has it then.
    let is_touched = session.can_step_back()
        || session.has_rewound_actions()
        || session.setup().site != with_job_tabs(&state.settings, &state.files);
    tabs::write(&key(&state.settings), is_touched.then(|| json(&player.save())))
}

fn saved_text(settings: &Settings) -> Option<String> {
    tabs::read(&key(settings))
}

fn key(settings: &Settings) -> String {
    let mut key = format!("{PREFIX}{}.{}", settings.site, settings.load.name());
    if settings.seed != Settings::default().seed {
        key += &format!(" seed={}", settings.seed);
    }
    settings.overrides.iter().fold(key, |key, line| key + " " + line)
}

pub(super) fn site_in_key(key: &str, load: Load) -> Option<&str> {
    let (key, load) = (key.strip_prefix(PREFIX)?, load.name());
    key.split_once(&format!(".{load} ")).map(|(site, _)| site).or(key.strip_suffix(&format!(".{load}")))
}
