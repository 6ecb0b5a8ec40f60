//! Which cluster the page is on: the user's own session at a site, or a visit to another.

use std::cell::RefCell;
use std::rc::Rc;

use super::draft::Draft;
use super::frame::View;
use super::player::{Control, Scope};
use super::state::{Action, Notice, Settings, State, Store};
use super::{address, assets, storage};
use crate::session::{self, Player, Setup};
use crate::sim::Load;
use crate::site::{DEFAULT_SITE, SNAPSHOT_FILE, SiteFiles, built_in, built_in_title};

/// A temporary session, as for a link or a lesson. Nothing that is done in it is saved.
pub struct Visit {
    /// Its name, as in [`Settings::site`].
    pub site: String,
    pub player: Player,
    pub draft: Draft,
    /// `None` stays on the present one.
    pub view: Option<View>,
    /// What this is, for a bar with ways to keep it and to leave. With `None` there is no bar.
    pub banner: Option<String>,
}

/// A visit that is under way.
pub struct Visiting {
    pub banner: Option<String>,
    /// The link that it came from.
    pub link: Option<String>,
    /// The user's own state, which is what is saved meanwhile and what leaving brings back.
    pub home: State,
}

/// Fetches the site called `name` and goes there, or says why not.
pub fn choose_site(store: &Store, name: String) {
    let dispatcher = store.dispatcher();
    wasm_bindgen_futures::spawn_local(async move {
        let problem = match assets::site(&name).await {
            Ok(files) => {
                let (files, problem) = super::weights::priced(&name, files);
                dispatcher.dispatch(Action::OpenSite { name, files });
                problem
            }
            Err(cause) => Some(Notice::new(cause)),
        };
        problem.into_iter().for_each(|notice| dispatcher.dispatch(Action::Notify(notice)));
    });
}

impl State {
    /// How the present session began.
    pub fn setup(&self) -> Rc<Setup> {
        self.player.borrow().session().setup().clone()
    }

    /// The state that holds the user's own work.
    pub fn home(&self) -> &Self {
        self.visit.as_ref().map_or(self, |visit| &visit.home)
    }

    /// The link that is being visited.
    pub fn link(&self) -> Option<&String> {
        self.visit.as_ref()?.link.as_ref()
    }

    pub(super) fn configure(&mut self, settings: Settings) {
        let settings = Settings { site: self.settings.site.clone(), ..settings };
        let user = settings.user.clone();
        if settings == (Settings { user: user.clone(), ..Settings::clone(&self.settings) }) {
            self.choose(settings);
            self.control(Control::Act(session::Action::SwitchPersona(user)));
        } else {
            self.go_to(settings, self.files.clone());
        }
    }

    pub(super) fn open_site(&mut self, name: String, files: SiteFiles) {
        let is_same = name == self.settings.site;
        let overrides = if is_same { self.settings.overrides.clone() } else { Vec::new() };
        self.enter(Settings { site: name, overrides, ..Settings::clone(&self.settings) }, Rc::new(files));
    }

    pub(super) fn open_imported(&mut self, settings: Settings, files: Rc<SiteFiles>) {
        self.leave();
        if storage::site_of_session(&settings).is_some_and(|saved| saved != *files)
            && !storage::retire_session(&settings)
        {
            return self.notify(Notice::new(storage::NO_ROOM_TO_SET_ASIDE));
        }
        self.enter(settings, files);
    }

    pub(super) fn forget_site(&mut self) {
        let name = self.settings.site.clone();
        self.open_site(DEFAULT_SITE.into(), built_in(DEFAULT_SITE).expect("the default site is compiled in"));
        storage::forget_own_site(&name);
    }

    fn enter(&mut self, mut settings: Settings, files: Rc<SiteFiles>) {
        if settings.load == Load::Snapshot && !files.0.contains_key(SNAPSHOT_FILE) {
            settings.load = Load::default();
        }
        let is_same = settings.site == self.settings.site;
        let was_template = self.draft.is_template(&self.site);
        let is_kept = storage::keep_own_site(&settings.site, &files);
        self.go_to(settings, files);
        let is_stale = was_template && !(is_same && self.draft.is_template(&self.site));
        if let Some(first) = self.site.about.templates.first().filter(|_| is_stale) {
            self.rewrite(first.script.clone());
        }
        if !is_kept {
            self.notify(storage::full_notice());
        }
    }

    pub(super) fn visit(&mut self, visit: Visit) {
        if self.player.borrow().is_paced() {
            self.control(Control::Pause);
        }
        let Visit { site, player, draft, view, banner } = visit;
        self.visit = Some(Rc::new(Visiting { banner, link: None, home: self.home().clone() }));
        let setup = player.session().setup();
        (self.settings, self.files) = (Rc::new(Settings::of(&site, setup)), Rc::new(setup.site.clone()));
        (self.draft, self.replaced, self.rewrites) = (Rc::new(draft), None, self.rewrites + 1);
        self.take_player(player);
        view.into_iter().for_each(|view| self.show(view));
    }

    pub(super) fn leave(&mut self) {
        let Some(visit) = self.visit.take() else { return };
        self.learning = None;
        let State { draft, replaced, settings, files, site, player, followed, scope, .. } =
            visit.home.clone();
        (self.draft, self.replaced, self.rewrites) = (draft, replaced, self.rewrites + 1);
        (self.settings, self.files, self.site) = (settings, files, site);
        (self.player, self.followed, self.scope) = (player, followed, scope);
        self.control(Control::Tick(0));
    }

    pub(super) fn keep_visit(&mut self) {
        let mut settings = Settings::clone(&self.settings);
        if built_in_title(&settings.site).is_none() {
            settings.site = storage::name_for_own_site(&self.site.about.title, &self.files);
        }
        let is_safe = storage::set_work_aside()
            && storage::set_session_aside(&settings)
            && storage::keep_own_site(&settings.site, &self.files);
        if !is_safe {
            return self.notify(storage::full_notice());
        }
        address::forget_choices();
        (self.settings, self.visit) = (Rc::new(settings), None);
        self.control(Control::Tick(0));
    }

    /// Opens the session that was saved for these settings, or a fresh one.
    fn go_to(&mut self, settings: Settings, files: Rc<SiteFiles>) {
        let opened = match self.visit {
            Some(_) => storage::fresh_player(&settings, &files).map(|player| (player, None)),
            None => storage::saved_player(&settings, &files),
        };
        match opened {
            Ok((player, notice)) => {
                self.choose(settings);
                self.files = files;
                self.take_player(player);
                notice.into_iter().for_each(|notice| self.notify(notice));
            }
            Err(cause) => self.notify(Notice::new(cause)),
        }
    }

    fn choose(&mut self, settings: Settings) {
        if settings != *self.settings {
            address::forget_choices();
        }
        (self.settings, self.followed, self.scope) = (Rc::new(settings), None, Scope::Mine);
    }

    pub(super) fn take_player(&mut self, player: Player) {
        self.learning = None;
        self.site = player.session().world().simulation().site().clone();
        self.proposed = Rc::default();
        (self.player, self.followed, self.scope) = (Rc::new(RefCell::new(player)), None, Scope::Mine);
        self.control(Control::Tick(0));
    }
}
