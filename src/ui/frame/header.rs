//! The name, the navigation, and the choice of site, load, user and theme.

use yew::prelude::*;

use super::View;
use crate::sim::Load;
use crate::site::built_in_names;
use crate::ui::components::{Button, Choice, Icon, Look, Select};
use crate::ui::host::host;
use crate::ui::state::{Action, Settings, Store, Theme, on};

pub fn header(store: &Store) -> Html {
    let theme = store.theme;
    html! {
        <header class="header">
            <h1 class="brand">{ logo() }<span>{ "Sandbatch" }</span></h1>
            <nav class="navigation" aria-label="Views">
                for &view in View::ALL {
                    <a href={view.fragment()} aria-current={(view == store.view).then_some("page")}>{ view.title() }</a>
                }
            </nav>
            { pickers(store) }
            <Button
                label="Switch between light and dark"
                icon={Icon::THEME}
                icon_only=true
                look={Look::Quiet}
                onclick={on(store, move |()| Action::SetTheme(other_theme(theme)))}
            />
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
    let title = |name| if name == settings.site { store.site.about.title.as_str() } else { name };
    let sites = built_in_names().map(|name| Choice::new(name, title(name))).collect();
    let loads = Load::ALL.map(|load| Choice::new(load.name(), load.name())).to_vec();
    let users =
        store.site.about.personas.iter().map(|persona| Choice::new(&persona.user, &persona.user)).collect();
    html! {
        <div class="pickers">
            { picker("Site", &settings.site, sites, |settings, site| settings.site = site) }
            { picker("Load", settings.load.name(), loads, |settings, load| settings.load = load.parse().unwrap_or_default()) }
            { picker("User", &settings.user, users, |settings, user| settings.user = user) }
        </div>
    }
}

/// Switching back to what the system prefers follows the system again.
fn other_theme(theme: Option<Theme>) -> Option<Theme> {
    let (system, opposite) =
        if host().prefers_dark() { (Theme::Dark, Theme::Light) } else { (Theme::Light, Theme::Dark) };
    (theme.unwrap_or(system) == system).then_some(opposite)
}
