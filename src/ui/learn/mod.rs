//! Learning: the course, the lesson beside the ordinary views, what to take away, and the demo.

mod bookmark;
mod browser;
mod course;
mod demo;
mod library;
mod markdown;
mod offer;
mod panel;
mod progress;
mod state;
mod take_away;
mod trainer;

pub use markdown::markdown;
pub use offer::Offer;
pub use state::{Command, Learning};
use yew::prelude::*;

use self::course::Course;
use self::demo::DemoScreen;
use self::panel::Panel;
use self::take_away::TakeAway;
use super::address;
use super::embed::Embed;
use super::frame::View;
use super::host::host;
use super::state::{Action, use_store};

/// Routes of the view that are not lessons.
const DEMO: &str = "demo";
const CHEAT_SHEET: &str = "cheat-sheet";

#[component]
pub fn Learn() -> Html {
    match use_store().route.as_str() {
        CHEAT_SHEET => html! { <TakeAway /> },
        "" => html! { <Course /> },
        _ => html! { <p class="boot" role="status">{ "Opening…" }</p> },
    }
}

/// Stays while the views change. It opens the lesson that the address names, and shows it or the demo.
#[component]
pub fn Companion() -> Html {
    let (store, is_demo) = (use_store(), use_state_eq(|| false));
    let is_first = use_mut_ref(|| true);
    let route = (store.view == View::Learn).then(|| store.route.clone());
    use_effect_with(route, {
        let (store, is_demo) = (store.clone(), is_demo.setter());
        move |route| {
            let is_first = is_first.replace(false);
            let routed = route.as_deref().filter(|route| !route.is_empty() && *route != CHEAT_SHEET);
            let asked = || lesson_in_query().filter(|_| is_first);
            let is_course_link = || address::parameter("course").is_some() && address::fragment().is_empty();
            match routed.map(library::from_route).or_else(asked) {
                Some(name) if name == DEMO => is_demo.set(true),
                Some(name) => {
                    is_demo.set(false);
                    library::open(&store, name);
                }
                None if is_first && is_course_link() => store.dispatch(Action::Show(View::Learn)),
                None => {}
            }
        }
    });

    // A reload comes back to the lesson, and the address is a link to it.
    let name =
        if *is_demo { Some(DEMO.to_owned()) } else { store.learning.as_ref().and_then(|it| it.link()) };
    let was_named = use_mut_ref(|| false);
    use_effect_with((name, store.view), move |(name, _)| match (name, was_named.replace(name.is_some())) {
        (Some(name), _) => host().set_parameter("lesson", name),
        (None, true) => host().forget_parameter("lesson"),
        (None, false) => {}
    });

    let onexit = {
        let (store, is_demo) = (store.clone(), is_demo.setter());
        move |()| {
            is_demo.set(false);
            store.dispatch(Action::Leave);
            store.dispatch(Action::Go(View::Learn, String::new()));
        }
    };
    html! {
        if *is_demo {
            <DemoScreen {onexit} />
        } else if let Some(learning) = &store.learning {
            <Panel key={learning.name.clone()} />
        }
    }
}

/// An embedded lesson that names none is the course's first.
fn lesson_in_query() -> Option<String> {
    let first = || library::course().into_iter().next().filter(|_| Embed::chosen() == Some(Embed::Lesson));
    address::parameter("lesson").filter(|name| !name.is_empty()).or_else(first)
}
