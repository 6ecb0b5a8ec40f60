//! Everything that the page remembers, and the one reducer that changes it.

use std::cell::RefCell;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use yew::prelude::*;

use super::draft::Draft;
use super::frame::View;
use super::learn;
use super::place::{Visit, Visiting};
use super::player::{Control, Scope};
use super::storage;
use crate::advice::assist::{Form, Setting};
use crate::diagnostic::apply_edits;
use crate::sched::JobId;
use crate::session::{Player, Setup};
use crate::sim::{Load, Simulation};
use crate::site::{DEFAULT_SITE, DEFAULT_USER, Site, SiteFiles, UserId};
use crate::world::{Change, World};

pub type Store = UseReducerHandle<State>;

/// Its parts are shared, so an action copies only the part that it changes.
#[derive(Clone)]
pub struct State {
    pub view: View,
    /// What follows the view in the address: `first-job` in `#learn/first-job`.
    pub route: AttrValue,
    /// `None` follows the system.
    pub theme: Option<Theme>,
    pub draft: Rc<Draft>,
    /// Counts the times that anything but typing changed the script, which the editor must then be told.
    pub rewrites: u32,
    /// The user's own draft, from when a file or a template took its place until the next change.
    pub replaced: Option<Rc<Draft>>,
    pub settings: Rc<Settings>,
    /// The site as the session opened it.
    pub site: Rc<Site>,
    /// What a fresh session would start from. A restored one holds its own files.
    pub files: Rc<SiteFiles>,
    pub visit: Option<Rc<Visiting>>,
    /// The lesson that the visit is for.
    pub learning: Option<Rc<learn::Learning>>,
    /// Only [`Control`]s change it.
    pub player: Rc<RefCell<Player>>,
    /// A copy of the player's, as of this state.
    pub world: Rc<World>,
    /// `None` follows the newest.
    pub followed: Option<JobId>,
    pub scope: Scope,
    /// The Admin view's changes that have not been applied yet.
    pub proposed: Rc<Vec<Change>>,
    /// Counts the changes to the simulation.
    pub revision: u32,
    pub notice: Option<Rc<Notice>>,
    /// Whether all of the Wasm is here. Until then, calling into its second part blocks the page.
    pub is_loaded: bool,
    /// The actions that wait for that.
    pub deferred: Rc<RefCell<Vec<Action>>>,
}

pub enum Action {
    Show(View),
    /// A view, and a route within it.
    Go(View, String),
    SetTheme(Option<Theme>),
    /// The editor's text changed.
    Type(String),
    /// Text typed into a control of the form.
    Fill(Setting, String),
    /// One step up (1) or down (-1) in a control of the form.
    Nudge(Setting, i32),
    /// A fix or a suggestion. It comes too late, and is dropped, if the script is no longer `from`.
    Rewrite {
        from: String,
        to: String,
    },
    /// A file or a template takes the script's place.
    Open {
        file_name: String,
        script: String,
    },
    /// The page around an embed has given it another script.
    SetScript(String),
    SetOverrides(String),
    SetArguments(String),
    /// All but the site, for which there is [`choose_site`](super::place::choose_site).
    Configure(Settings),
    /// Goes to a site whose files are at hand. An imported one is kept, and joins the header's list.
    OpenSite {
        name: String,
        files: SiteFiles,
    },
    /// Goes to an imported site or queue. A session with other files is set aside.
    OpenImported(Settings, Rc<SiteFiles>),
    /// Removes the present, imported site from the browser, and goes to the default one.
    ForgetSite,
    /// It takes the place of any visit that is under way.
    Visit(Box<Visit>),
    /// Ends a visit, and brings the user's own script and session back.
    Leave,
    /// Makes the visit the user's own work, and sets aside what that replaces.
    KeepVisit,
    /// As [`address::link`](super::address::link) gives it.
    FollowLink(String),
    OpenSessionFile {
        name: String,
        text: String,
    },
    Learn(learn::Command),
    Control(Control),
    Propose(Vec<Change>),
    Notify(Notice),
    DismissNotice,
    FinishLoading,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    Light,
    Dark,
}

/// What the header's pickers choose.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// A built-in site's name, a folder's URL, or [`storage::OWN_SITE`] and an imported site's name.
    pub site: String,
    pub load: Load,
    pub user: String,
    pub seed: u64,
    /// As in [`Setup`].
    pub overrides: Vec<String>,
}

/// A problem that the user should know of, shown above every view until it is dismissed.
#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub message: String,
    pub rescue: Option<Rescue>,
}

/// Work that could be lost, and is offered back.
#[derive(Clone, Debug, PartialEq)]
pub enum Rescue {
    /// The script, as it is when the user asks.
    Script,
    UnreadableSave(String),
    /// Those that a replay stopped short of. They are offered to carry on with.
    RemainingActions,
}

#[hook]
pub fn use_store() -> Store {
    use_context().expect("every component is inside App")
}

/// A callback that turns its argument into an action.
pub fn on<T: 'static>(store: &Store, action: impl Fn(T) -> Action + 'static) -> Callback<T> {
    let dispatcher = store.dispatcher();
    Callback::from(move |value| dispatcher.dispatch(action(value)))
}

impl State {
    /// With the session that was saved for `settings`. `Err` says what is wrong with the site.
    pub fn new(mut settings: Settings, files: SiteFiles) -> Result<Self, String> {
        let (player, notice) = storage::saved_player(&settings, &files)?;
        if !player.is_restoring() {
            settings.user = player.session().setup().user.clone();
        }
        Ok(Self {
            view: View::Compose,
            route: AttrValue::default(),
            theme: None,
            draft: Rc::default(),
            rewrites: 0,
            replaced: None,
            settings: Rc::new(settings),
            site: player.session().world().simulation().site().clone(),
            files: Rc::new(files),
            visit: None,
            learning: None,
            world: Rc::new(player.session().world().clone()),
            player: Rc::new(RefCell::new(player)),
            followed: None,
            scope: Scope::Mine,
            proposed: Rc::default(),
            revision: 0,
            is_loaded: false,
            deferred: Rc::default(),
            notice: notice.map(Rc::new),
        })
    }

    pub fn user(&self) -> UserId {
        self.world.persona()
    }

    pub fn simulation(&self) -> &Simulation {
        self.world.simulation()
    }

    pub(super) fn notify(&mut self, notice: Notice) {
        self.notice = Some(Rc::new(notice));
    }

    pub(super) fn apply(&mut self, action: Action) {
        if self.is_loaded || action.suits_first_part() {
            self.apply_now(action);
        } else {
            self.deferred.borrow_mut().push(action);
        }
    }

    fn apply_now(&mut self, action: Action) {
        match action {
            Action::Show(view) => self.show(view),
            Action::Go(view, route) => {
                self.show(view);
                self.route = route.into();
            }
            Action::SetTheme(theme) => self.theme = theme,
            Action::Type(script) => self.draft_mut().script = script,
            Action::Fill(setting, text) => self.fill(setting, &text),
            Action::Nudge(setting, step) => {
                self.fill(setting, &Form::read(&self.draft.script).stepped(setting, step))
            }
            Action::Rewrite { from, to } if from == self.draft.script => self.rewrite(to),
            Action::Rewrite { .. } => {}
            Action::Open { file_name, script } => self.open(file_name, script),
            Action::SetScript(script) => self.rewrite(script),
            Action::SetOverrides(overrides) => self.draft_mut().overrides = overrides,
            Action::SetArguments(arguments) => self.draft_mut().arguments = arguments,
            Action::Configure(settings) => self.configure(settings),
            Action::OpenSite { name, files } => self.open_site(name, files),
            Action::OpenImported(settings, files) => self.open_imported(settings, files),
            Action::ForgetSite => self.forget_site(),
            Action::Visit(visit) => self.visit(*visit),
            Action::Leave => self.leave(),
            Action::KeepVisit => self.keep_visit(),
            Action::FollowLink(link) => self.follow_link(link),
            Action::OpenSessionFile { name, text } => self.open_session_file(&name, &text),
            Action::Learn(command) => self.learn(command),
            Action::Control(control) => self.control(control),
            Action::Propose(changes) => self.proposed = Rc::new(changes),
            Action::Notify(notice) => self.notify(notice),
            Action::FinishLoading => {
                self.is_loaded = true;
                self.deferred.take().into_iter().for_each(|action| self.apply_now(action));
            }
            Action::DismissNotice => self.notice = None,
        }
    }

    /// Time does not play on where its controls are out of sight.
    pub(super) fn show(&mut self, view: View) {
        if view != self.view {
            self.route = AttrValue::default();
        }
        self.view = view;
        if view != View::Simulate && self.player.borrow().is_playing() {
            self.control(Control::Pause);
        }
    }

    fn draft_mut(&mut self) -> &mut Draft {
        self.replaced = None;
        Rc::make_mut(&mut self.draft)
    }

    fn fill(&mut self, setting: Setting, text: &str) {
        let script = &self.draft.script;
        self.rewrite(apply_edits(script, &Form::read(script).edits(setting, text)));
    }

    fn open(&mut self, file_name: String, script: String) {
        let is_template = self.draft.is_template(&self.site);
        let own = if is_template { self.replaced.take() } else { Some(self.draft.clone()) };
        self.draft_mut().file_name = file_name;
        self.rewrite(script);
        self.replaced = own.filter(|own| own.script != self.draft.script && !own.script.trim().is_empty());
    }

    pub(super) fn rewrite(&mut self, script: String) {
        self.draft_mut().script = script;
        self.rewrites += 1;
    }
}

impl Action {
    /// Whether the first part of the Wasm is enough for it. Editing the draft must never wait.
    fn suits_first_part(&self) -> bool {
        use Action::*;
        let is_edit = matches!(self, Type(_) | Fill(..) | Nudge(..) | Rewrite { .. } | Open { .. });
        let is_command_line = matches!(self, SetOverrides(_) | SetArguments(_));
        let is_frame =
            matches!(self, Show(_) | Go(..) | SetTheme(_) | Notify(_) | DismissNotice | FinishLoading);
        is_edit || is_command_line || is_frame
    }
}

impl Reducible for State {
    type Action = Action;

    fn reduce(mut self: Rc<Self>, action: Action) -> Rc<Self> {
        Rc::make_mut(&mut self).apply(action);
        self
    }
}

/// Every action makes a new state, so two are never worth comparing part by part.
impl PartialEq for State {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Default for Settings {
    fn default() -> Self {
        let (site, user) = (DEFAULT_SITE.to_owned(), DEFAULT_USER.to_owned());
        Self { site, load: Load::default(), user, seed: 1, overrides: Vec::new() }
    }
}

impl Settings {
    pub fn of(site: &str, setup: &Setup) -> Self {
        let (user, overrides) = (setup.user.clone(), setup.overrides.clone());
        Self { site: site.to_owned(), load: setup.load, user, seed: setup.seed, overrides }
    }
}

impl Notice {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), rescue: None }
    }
}
