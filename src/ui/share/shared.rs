//! What a link or a session file holds.

use serde::{Deserialize, Serialize};

use crate::format::{JSON_FORMAT, json};
use crate::sched::JobId;
use crate::session::Save;
use crate::site::built_in_title;
use crate::ui::address;
use crate::ui::draft::Draft;
use crate::ui::frame::View;
use crate::ui::host::host;
use crate::ui::state::{Settings, State};

#[derive(Serialize, Deserialize)]
pub struct Shared {
    format: u32,
    /// The site's name. Its files are in the session.
    pub site: String,
    /// As in the address: `simulate`, or `usage/17`.
    pub view: String,
    pub followed: Option<JobId>,
    pub draft: Draft,
    pub session: Save,
}

impl Shared {
    pub fn of(state: &State) -> Self {
        // A lesson's address would start the lesson afresh, in place of what is shared.
        let view = match state.view {
            View::Learn => address::name_of(View::Compose, ""),
            view => address::name_of(view, &state.route),
        };
        Self {
            format: JSON_FORMAT,
            site: state.settings.site.clone(),
            view,
            followed: state.followed,
            draft: Draft::clone(&state.draft),
            session: state.player.borrow().save(),
        }
    }

    pub fn file_name(&self) -> String {
        let name = &self.draft.file_name;
        format!("{}{}", name.rsplit_once('.').map_or(name.as_str(), |(stem, _)| stem), super::FILE_ENDING)
    }
}

pub fn download_session(state: &State) {
    let shared = Shared::of(state);
    host().download(&shared.file_name(), &json(&shared));
}

/// A short link that opens `script` on a fresh cluster. `None` if nobody else could follow it.
pub fn script_link(settings: &Settings, script: &str) -> Option<String> {
    let (page, encode) =
        (host().page_address()?, |text: &str| String::from(js_sys::encode_uri_component(text)));
    let is_reachable = built_in_title(&settings.site).is_some() || settings.site.contains('/');
    is_reachable.then(|| format!("{page}?site={}#script={}", encode(&settings.site), encode(script)))
}
