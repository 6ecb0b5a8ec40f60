//! The state in which the page opens: what was saved, as the address changes it.

use std::rc::Rc;

use super::frame::View;
use super::host::host;
use super::state::{Action, Notice, Settings, State};
use super::{address, assets, storage, weights};
use crate::site::{DEFAULT_SITE, built_in};

pub async fn opening_state() -> State {
    let (work, mut notice) = storage::saved_work();
    let mut settings = Settings::clone(&work.settings);
    if let Err(problem) = address::apply_choices(&mut settings) {
        notice.get_or_insert(Notice::new(problem));
    }
    let (embedder, weights) = (host().embedder(), weights::fetch());
    let (view, route) = address::place();
    let is_plain =
        view == View::Compose && address::fragment().len() <= "compose".len() && embedder.is_none();
    // The first part of the Wasm is enough only for a first estimate.
    if !(is_plain && settings.site == DEFAULT_SITE && !storage::has_session(&settings)) {
        host().load_rest().await;
    }
    let is_loaded = host().has_rest();

    weights.await;
    let mut state = match open(&settings, &mut notice).await {
        Ok(state) => state,
        Err(cause) => {
            notice = Some(Notice::new(cause));
            let settings = Settings { load: settings.load, ..Settings::default() };
            let files = built_in(DEFAULT_SITE).expect("the default site is compiled in");
            State::new(settings, weights::priced(DEFAULT_SITE, files).0).expect("the default site opens")
        }
    };
    let first = &state.site.about.templates[0].script;
    let mut draft = work.draft;
    if draft.script == crate::site::FIRST_SCRIPT {
        Rc::make_mut(&mut draft).script = first.clone();
    }
    if let Some(script) = embedder.and_then(|embedder| embedder.starting_script()) {
        Rc::make_mut(&mut draft).script = script;
    }
    let (theme, notice) = (address::theme().or(work.theme), notice.map(Rc::new).or(state.notice.take()));
    let mut state = State { view, route: route.into(), theme, draft, notice, is_loaded, ..state };
    address::link().into_iter().for_each(|link| state.apply(Action::FollowLink(link)));
    state
}

/// A saved session holds its site, so it opens even when the site can no longer be fetched.
async fn open(settings: &Settings, notice: &mut Option<Notice>) -> Result<State, String> {
    let files = match assets::site(&settings.site).await {
        Ok(files) => {
            let (files, problem) = weights::priced(&settings.site, files);
            *notice = notice.take().or(problem);
            files
        }
        Err(cause) => {
            let files = storage::site_of_session(settings).ok_or(&cause)?;
            notice.get_or_insert(Notice::new(format!("{cause} This is the site as it was saved.")));
            files
        }
    };
    State::new(settings.clone(), files)
}
