//! Keeps a session for each site and load, so that choosing another loses nothing.

use yew::prelude::*;

use super::{UNREADABLE_KEY, full_notice, storage};
use crate::session::{Divergence, Player, Restoring, Session, Setup};
use crate::site::{DEFAULT_SITE, built_in};
use crate::ui::state::{Action, Notice, Rescue, Settings, Store};
use crate::units::format_moment_brief;

const SEED: u64 = 1;
/// While the clock runs, one frame in this many is saved.
const FRAMES_BETWEEN_SAVES: u32 = 16;

/// The session that was saved, or a fresh one and why.
pub fn saved_player(settings: &Settings) -> (Player, Option<Notice>) {
    let Some(text) = saved_text(settings) else { return (fresh_player(settings), None) };
    let save = serde_json::from_str(&text).map_err(|_| "It is damaged.".to_owned());
    match save.and_then(Restoring::new) {
        Ok(restoring) => (Player::restoring(restoring), None),
        Err(cause) => {
            let message =
                format!("The saved simulation cannot be opened, so this one starts afresh. {cause}");
            (fresh_player(settings), Some(set_aside(message, text)))
        }
    }
}

pub fn fresh_player(settings: &Settings) -> Player {
    let site =
        built_in(&settings.site).or_else(|| built_in(DEFAULT_SITE)).expect("the default site is built in");
    let setup =
        Setup { site, overrides: Vec::new(), load: settings.load, seed: SEED, user: settings.user.clone() };
    let as_root = Setup { user: "root".into(), ..setup.clone() };
    let as_default = Setup { user: Settings::default().user, ..setup.clone() };
    let session = [setup, as_default, as_root].into_iter().find_map(|setup| Session::new(setup).ok());
    Player::new(session.expect("a built-in site opens"))
}

pub fn divergence_notice(settings: &Settings, divergence: &Divergence) -> Notice {
    let message = format!(
        "This version of Sandbatch schedules differently from the one that saved your simulation, so the \
         replay stopped at {} with {} of your actions left.",
        format_moment_brief(divergence.time),
        divergence.not_replayed.len()
    );
    set_aside(message, saved_text(settings).unwrap_or_default())
}

#[hook]
pub fn use_session_saving(store: &Store) {
    let was_saved = use_mut_ref(|| true);
    let is_moving = store.player.borrow().is_moving();
    let occasion = store.revision / if is_moving { FRAMES_BETWEEN_SAVES } else { 1 };
    let store = store.clone();
    use_effect_with((occasion, is_moving), move |_| {
        let is_saved = write(&store.player.borrow(), &key(&store.settings)).is_some();
        if was_saved.replace(is_saved) && !is_saved {
            store.dispatch(Action::Notify(full_notice()));
        }
    });
}

fn write(player: &Player, key: &str) -> Option<()> {
    let session = player.session();
    if player.is_restoring() {
        Some(())
    } else if session.can_step_back() || session.has_rewound_actions() {
        storage()?.set_item(key, &serde_json::to_string(&session.save()).ok()?).ok()
    } else {
        // An untouched session is not kept, so it opens with the site as the page has it then.
        _ = storage().map(|storage| storage.remove_item(key));
        Some(())
    }
}

/// Keeps `text` from the next save, and offers it as a download.
fn set_aside(message: String, text: String) -> Notice {
    _ = storage().map(|storage| storage.set_item(&format!("{UNREADABLE_KEY}.session"), &text));
    Notice { message, rescue: Some(Rescue::UnreadableSave(text)) }
}

fn saved_text(settings: &Settings) -> Option<String> {
    storage()?.get_item(&key(settings)).ok()?
}

fn key(settings: &Settings) -> String {
    format!("sandbatch.session.{}.{}", settings.site, settings.load.name())
}
