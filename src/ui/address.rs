//! The page's address: `?site=&load=&user=&seed=&theme=`, and `#VIEW/ROUTE` or a shared link.

use gloo::utils::{document, window};

use super::frame::View;
use super::host::host;
use super::state::{Settings, Theme};

/// The parameters that say how the page opens, and that the header's pickers then take over from.
const CHOICES: [&str; 4] = ["site", "load", "user", "seed"];

/// A parameter of the query, decoded, or else the default that was baked into the page.
pub fn parameter(name: &str) -> Option<String> {
    host().parameter(name)
}

/// What follows the `#`, as it is written.
pub fn fragment() -> String {
    window().location().hash().unwrap_or_default().trim_start_matches('#').to_owned()
}

/// The view that the fragment names, and what follows its `/`.
pub fn place() -> (View, String) {
    place_named(fragment().split('&').next().unwrap_or_default())
}

pub fn place_named(name: &str) -> (View, String) {
    let (name, route) = name.split_once('/').unwrap_or((name, ""));
    match View::ALL.iter().find(|view| view.fragment()[1..] == *name) {
        Some(&view) => (view, route.to_owned()),
        None if name == "demo" => (View::Learn, name.to_owned()),
        None => (View::Compose, String::new()),
    }
}

pub fn name_of(view: View, route: &str) -> String {
    format!("{}{}{route}", &view.fragment()[1..], if route.is_empty() { "" } else { "/" })
}

/// The part of the fragment from `share=` or `script=` on.
pub fn link() -> Option<String> {
    let fragment = fragment();
    let after_view = fragment.split_once('&').map(|(_, rest)| rest);
    let is_link = |part: &&str| part.starts_with("share=") || part.starts_with("script=");
    // An embed takes `#script=` as its starting text.
    let link = [fragment.as_str()].into_iter().chain(after_view).find(is_link);
    link.filter(|link| link.starts_with("share=") || parameter("embed").is_none()).map(String::from)
}

/// The link that is being visited stays in the address, so that a reload opens it again.
pub fn show_place(view: View, route: &str, visited: Option<&String>) {
    document().set_title(&format!("{} · Sandbatch", view.title()));
    let tail = visited.map(|link| format!("&{link}")).unwrap_or_default();
    let (location, wanted) = (window().location(), format!("#{}{tail}", name_of(view, route)));
    // A sandboxed frame may refuse, and the view shows all the same.
    let has_moved = place() != (view, route.to_owned());
    // An embed leaves its host's Back button alone.
    if has_moved && parameter("embed").is_none() {
        _ = location.set_hash(&wanted);
    } else if has_moved || link().as_ref() != visited {
        _ = location.replace(&wanted);
    }
}

pub fn theme() -> Option<Theme> {
    match parameter("theme")?.as_str() {
        "light" => Some(Theme::Light),
        "dark" => Some(Theme::Dark),
        _ => None,
    }
}

/// Puts the query's choices into `settings`. `Err` is about one that makes no sense; the rest still count.
pub fn apply_choices(settings: &mut Settings) -> Result<(), String> {
    let [site, load, user, seed] = CHOICES.map(|name| parameter(name).filter(|value| !value.is_empty()));
    if let Some(site) = site.filter(|site| *site != settings.site) {
        (settings.site, settings.overrides) = (site, Vec::new());
    }
    settings.user = user.unwrap_or(settings.user.clone());
    let load = load.map(|load| load.parse().map(|load| settings.load = load));
    let seed = seed.map(|seed| {
        let parsed = seed.parse().map(|seed| settings.seed = seed);
        parsed.map_err(|_| format!("\"{seed}\" is not a seed: give a whole number"))
    });
    load.into_iter()
        .chain(seed)
        .collect::<Result<(), _>>()
        .map_err(|cause| format!("In the address, {cause}."))
}

/// Once the user has chosen otherwise, a reload must not bring the query's choices back.
pub fn forget_choices() {
    CHOICES.into_iter().for_each(|name| host().forget_parameter(name));
}
