//! Brings the `weights.toml` beside the page to new sessions, saved ones and old links.

use std::cell::OnceCell;
use std::rc::Rc;

use yew::prelude::*;

use super::components::{Button, Icon, Tone};
use super::player::{Control, act};
use super::state::{Action, Notice, State, use_store};
use super::{assets, storage};
use crate::input::limits;
use crate::session;
use crate::site::{Site, SiteFiles, WEIGHTS_TOML, Weights, built_in_names};

thread_local! {
    static PUBLISHED: OnceCell<Result<Option<String>, String>> = const { OnceCell::new() };
}

/// Once, before any site is opened. The request goes out at once.
pub fn fetch() -> impl Future<Output = ()> {
    let request = assets::fetch(WEIGHTS_TOML, limits::TOML);
    async move {
        let text = request.text().await;
        PUBLISHED.with(|published| drop(published.set(text)));
    }
}

/// The site called `name` with the weights of today, or as it is and why.
pub fn priced(name: &str, files: SiteFiles) -> (SiteFiles, Option<Notice>) {
    let priced = match PUBLISHED.with(|published| published.get().cloned()) {
        // Whoever imports a site means the weights in their own files.
        _ if name.starts_with(storage::OWN_SITE) => return (files, None),
        None | Some(Ok(None)) => return (files, None),
        Some(Ok(Some(text))) => files.clone().with_published_weights(&text),
        Some(Err(cause)) => Err(cause),
    };
    match priced {
        Ok(files) => (files, None),
        Err(cause) => (files, Some(Notice::new(format!("Costs may be out of date. {cause}")))),
    }
}

/// The user's own session takes new weights by itself. One from a link keeps its own until asked.
#[component]
pub fn Repricing() -> Html {
    let store = use_store();
    let found = use_state(|| None::<(Rc<session::Setup>, Weights)>);
    let (setter, state) = (found.setter(), store.clone());
    let setup = store.setup();
    use_effect_with(Rc::as_ptr(&setup), move |_| {
        let setup = state.setup();
        let held = setup.clone();
        wasm_bindgen_futures::spawn_local(async move {
            if let Some(weights) = todays_weights(&state).await {
                setter.set(Some((setup, weights)));
            }
        });
        // While it is held, no later session can have its address.
        move || drop(held)
    });
    let (stale, is_rewound) = {
        let player = store.player.borrow();
        let today = found.as_ref().filter(|(of, _)| Rc::ptr_eq(of, &setup) && !player.is_restoring());
        let stale = today.map(|(_, today)| (player.session().listed_weights(), today.clone()));
        (stale.filter(|(used, today)| used.differ_from(today)), player.session().has_rewound_actions())
    };
    // An action would take the place of those that have been rewound.
    let must_ask = store.visit.is_some() || is_rewound;
    let dispatcher = store.dispatcher();
    use_effect_with(stale.clone().filter(|_| !must_ask), move |stale| {
        if let Some((_, today)) = stale {
            dispatcher.dispatch(Action::Control(Control::Act(session::Action::Reprice(today.clone()))));
            let news = format!("The billing weights have changed. New jobs pay {}.", named(today, "today's"));
            dispatcher.dispatch(Action::Notify(Notice::new(news)));
        }
    });
    // Were it empty, Yew would put a new notice before the view that follows, even as that is being replaced.
    let Some((used, today)) = stale.filter(|_| must_ask) else { return html! { <div hidden=true /> } };
    let old = used.date.map_or("older weights".into(), |date| format!("the weights of {date}"));
    html! {
        <div class="notice" role="status">
            <div class="callout" data-tone={Tone::Info.name()}>
                { Icon::INFO.html() }
                <p>{ format!("This is priced with {old}. The site now charges by {}.", named(&today, "others")) }</p>
                <Button label="Reprice" onclick={act(&store, session::Action::Reprice(today))} />
            </div>
        </div>
    }
}

fn named(weights: &Weights, undated: &str) -> String {
    weights.date.as_ref().map_or(undated.into(), |date| format!("those of {date}"))
}

/// What a fresh session would charge by. `None` if there is nothing to compare.
async fn todays_weights(state: &State) -> Option<Weights> {
    let (setup, name) = (state.setup(), &state.settings.site);
    let files = match &state.visit {
        None => SiteFiles::clone(&state.files),
        // A lesson's text quotes the weights that it was written for.
        Some(visit) if visit.banner.is_none() => return None,
        Some(_) if built_in_names().any(|known| known == name) => {
            priced(name, assets::site(name).await.ok()?).0
        }
        // A link must not make the page ask a stranger's server.
        Some(_) => priced(name, setup.site.clone()).0,
    };
    let is_fresh = {
        let player = state.player.borrow();
        files == setup.site && !player.is_restoring() && !player.session().can_step_back()
    };
    (!is_fresh).then(|| Site::read(&files, &setup.overrides).site.weights())
}
