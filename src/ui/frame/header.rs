//! The name, the navigation, and the choice of site, load, user and theme.

use std::rc::Rc;

use yew::prelude::*;

use super::View;
use crate::sim::Load;
use crate::site::{SNAPSHOT_FILE, built_in_names, built_in_title};
use crate::ui::components::{Button, Choice, Icon, Look, Select, use_kept};
use crate::ui::host::host;
use crate::ui::import::{QUEUE_ROUTE, SITE_ROUTE};
use crate::ui::place::choose_site;
use crate::ui::share::Share;
use crate::ui::state::{Action, Settings, Store, Theme, on};
use crate::ui::storage::{OWN_SITE, own_site_names};

/// It is drawn again only for what it shows, and so not at each key or frame.
#[hook]
pub fn use_header(store: &Store) -> Html {
    let sites = (Rc::as_ptr(&store.files), Rc::as_ptr(store.simulation().site()), Rc::as_ptr(&store.player));
    use_kept((store.view, store.theme, store.settings.clone(), store.world.may_administer(), sites), || {
        header(store)
    })
}

fn header(store: &Store) -> Html {
    let theme = store.theme;
    html! {
        <header class="header">
            <div class="skip">
                <Button label="Skip to the view" onclick={|()| host().focus_on("main")} />
                <Button label="Skip to the shell" onclick={|()| host().focus_on(".terminal :is(textarea, [role=textbox])")} />
            </div>
            <h1 class="brand">{ logo() }<span>{ "Sandbatch" }</span></h1>
            <nav class="navigation" aria-label="Views">
                for &view in View::ALL.iter().filter(|&&view| view != View::Admin || store.world.may_administer()) {
                    <a href={view.fragment()} aria-current={(view == store.view).then_some("page")}>{ view.title() }</a>
                }
            </nav>
            <div class="header-tools">
                { pickers(store) }
                <Share />
                <Button
                    label="Switch between light and dark"
                    icon={Icon::THEME}
                    icon_only=true
                    look={Look::Quiet}
                    onclick={on(store, move |()| Action::SetTheme(other_theme(theme)))}
                />
            </div>
        </header>
    }
}

/// Four GPUs of a node, one of them mine.
fn logo() -> Html {
    html! {
        <svg class="logo" viewBox="0 0 20 20" aria-hidden="true">
            for (x, y) in [("11", "0"), ("0", "0"), ("0", "11"), ("11", "11")] {
                <rect {x} {y} width="9" height="9" rx="2.5" />
            }
        </svg>
    }
}

fn pickers(store: &Store) -> Html {
    let settings = &store.settings;
    let picker = |label: &'static str, value: &str, choices: Vec<Choice>, set: fn(&mut Settings, String)| {
        let settings = settings.clone();
        let onchange = on(store, move |value| {
            let mut settings = Settings::clone(&settings);
            set(&mut settings, value);
            Action::Configure(settings)
        });
        html! { <Select {label} value={value.to_owned()} {choices} {onchange} /> }
    };
    let users =
        store.simulation().site().playable_users().into_iter().map(|name| Choice::new(name, name)).collect();
    html! {
        <div class="pickers">
            { site_picker(store) }
            { load_picker(store) }
            { picker("User", &settings.user, users, |settings, user| settings.user = user) }
        </div>
    }
}

/// Where no snapshot is at hand, its choice leads to where one is taken.
fn load_picker(store: &Store) -> Html {
    let has_snapshot = store.files.0.contains_key(SNAPSHOT_FILE);
    let real = Choice::new(Load::Snapshot.name(), if has_snapshot { "snapshot" } else { "real…" });
    let choices: Vec<Choice> =
        Load::ALL.iter().map(|load| Choice::new(load.name(), load.name())).chain([real]).collect();
    let settings = store.settings.clone();
    let onchange = on(store, move |name: String| match name.parse().unwrap_or_default() {
        Load::Snapshot if !has_snapshot => Action::Go(View::Cluster, QUEUE_ROUTE.into()),
        load => Action::Configure(Settings { load, ..Settings::clone(&settings) }),
    });
    html! { <Select label="Load" value={store.settings.load.name()} {choices} {onchange} /> }
}

/// The built-in sites, then those that were imported, then any other that the page is on.
fn site_picker(store: &Store) -> Html {
    let current = &store.settings.site;
    let built_in = built_in_names().map(|name| Choice::new(name, built_in_title(name).unwrap_or(name)));
    let own = own_site_names()
        .into_iter()
        .map(|name| Choice::new(&name, &format!("{} (yours)", name.trim_start_matches(OWN_SITE))));
    let mut choices: Vec<Choice> = built_in.chain(own).collect();
    if choices.iter().all(|choice| choice.value != *current) {
        choices.push(Choice::new(current, &store.site.about.title));
    }
    choices.push(Choice::new("", "Your own…"));
    let store = store.clone();
    let onchange = move |name: String| match name.is_empty() {
        true => store.dispatch(Action::Go(View::Cluster, SITE_ROUTE.into())),
        false => choose_site(&store, name),
    };
    html! { <Select label="Site" value={current.clone()} {choices} {onchange} /> }
}

/// Switching back to what the system prefers follows the system again.
fn other_theme(theme: Option<Theme>) -> Option<Theme> {
    let (system, opposite) =
        if host().prefers_dark() { (Theme::Dark, Theme::Light) } else { (Theme::Light, Theme::Dark) };
    (theme.unwrap_or(system) == system).then_some(opposite)
}
