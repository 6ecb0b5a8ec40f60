//! The state in which the page opens: what was saved, as the address changes it.

use std::rc::Rc;

use super::draft::Draft;
use super::frame::View;
use super::host::host;
use super::import::published_snapshot;
use super::state::{Action, Notice, Settings, State};
use super::{address, assets, storage, weights};
use crate::sim::Load;
use crate::site::{DEFAULT_SITE, FIRST_SCRIPT, SNAPSHOT_FILE, Site, built_in};

pub async fn opening_state() -> Result<State, String> {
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
    let is_usual = settings.site == DEFAULT_SITE && settings.load != Load::Snapshot;
    let has_moved =
        embedder.is_none() && settings.site != work.settings.site && work.draft.script != FIRST_SCRIPT;
    if has_moved || !(is_plain && is_usual && !storage::has_session(&settings)) {
        host().load_rest().await;
    }
    let is_loaded = host().has_rest();

    weights.await;
    let mut state = match open(&settings, &mut notice).await {
        Ok(state) => state,
        // In someone's manual, another cluster's prices would pass for their own.
        Err(cause) if embedder.is_some() => return Err(cause),
        Err(cause) => {
            notice = Some(Notice::new(cause));
            let load = Some(settings.load).filter(|&load| load != Load::Snapshot).unwrap_or_default();
            let settings = Settings { load, ..Settings::default() };
            let files = built_in(DEFAULT_SITE).expect("the default site is compiled in");
            State::new(settings, weights::priced(DEFAULT_SITE, files).0).expect("the default site opens")
        }
    };
    let first = &state.site.about.templates[0].script;
    let mut draft = work.draft;
    if draft.script == FIRST_SCRIPT || (has_moved && is_template_of(&work.settings.site, &draft).await) {
        Rc::make_mut(&mut draft).script = first.clone();
    }
    if let Some(script) = embedder.and_then(|embedder| embedder.starting_script()) {
        Rc::make_mut(&mut draft).script = script;
    }
    let (theme, notice) = (address::theme().or(work.theme), notice.map(Rc::new).or(state.notice.take()));
    let mut state = State { view, route: route.into(), theme, draft, notice, is_loaded, ..state };
    address::link().into_iter().for_each(|link| state.apply(Action::FollowLink(link)));
    Ok(state)
}

/// Another site's template is not the user's work, and would only be refused here.
async fn is_template_of(site: &str, draft: &Draft) -> bool {
    assets::site(site).await.is_ok_and(|files| draft.is_template(&Site::read(&files, &[]).site))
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
    if settings.load != Load::Snapshot || files.0.contains_key(SNAPSHOT_FILE) {
        return State::new(settings.clone(), files);
    }
    let published = published_snapshot(&settings.site, &files).await;
    match published.clone().ok().flatten().or_else(|| storage::site_of_session(settings)) {
        Some(files) => State::new(settings.clone(), files),
        None => {
            let cause = published.err().unwrap_or("This site publishes no snapshot of its queue.".into());
            notice.get_or_insert(Notice::new(format!("{cause} The queue here is simulated.")));
            State::new(Settings { load: Load::default(), ..settings.clone() }, files)
        }
    }
}
