//! What surrounds every view: the header, notices, the theme and the address.

mod header;
mod notice;
mod view;

use gloo::events::EventListener;
use gloo::utils::{document_element, window};
pub use view::View;
use yew::prelude::*;

use super::embed::{Embed, use_embedder};
use super::host::host;
use super::learn::{Companion, Offer};
use super::state::{Action, Notice, State, Store, Theme};
use super::terminal::Terminal;
use super::weights::Repricing;
use super::{address, player, reading, share, storage};

#[derive(PartialEq, Properties)]
pub struct AppProps {
    pub opening: State,
}

#[component]
pub fn App(props: &AppProps) -> Html {
    let store = use_reducer(|| props.opening.clone());
    storage::use_saving(&store);
    storage::use_session_saving(&store);
    storage::use_job_tab_saving(&store);
    player::use_ticking(&store);
    reading::use_paste_limits(&store);
    use_address(&store);
    use_rest_of_page(&store);
    use_effect_with(store.theme, |&theme| apply_theme(theme));
    use_embedder(&store);
    let header = header::use_header(&store);
    let embed = *use_memo((), |()| Embed::chosen());
    if let Some(alone) = embed.and_then(Embed::alone) {
        return html! {
            <ContextProvider<Store> context={store.clone()}>{ notice::notice(&store) }{ alone }</ContextProvider<Store>>
        };
    }
    html! {
        <ContextProvider<Store> context={store.clone()}>
            if embed != Some(Embed::Lesson) { { header } }
            if embed.is_none() { <Offer /> }
            // Yew panics if a node appears before an empty component just as the node after that is replaced.
            <div class="notices">
                { share::banner(&store) }
                { notice::notice(&store) }
                if store.is_loaded { <Repricing /> }
            </div>
            <main class="view" aria-label={format!("{} view", store.view.title())} key={store.view.title()}>{ view(&store) }</main>
            if store.is_loaded { <Companion /> }
            <Terminal />
        </ContextProvider<Store>>
    }
}

/// Only Compose can be drawn from the first part of the Wasm.
fn view(state: &State) -> Html {
    match state.is_loaded || state.view == View::Compose {
        true => state.view.html(),
        false => html! { <p class="boot" role="status">{ "This view is still downloading…" }</p> },
    }
}

/// Keeps the view and the address's fragment in step, so that links and Back work.
#[hook]
fn use_address(store: &Store) {
    let dispatcher = store.dispatcher();
    use_effect_with((), move |()| {
        let follow = move |_: &Event| {
            let (view, route) = address::place();
            let link = address::link();
            dispatcher.dispatch(Action::Go(view, route));
            link.into_iter().for_each(|link| dispatcher.dispatch(Action::FollowLink(link)));
        };
        let listener = EventListener::new(&window(), "hashchange", follow);
        move || drop(listener)
    });
    use_effect_with((store.view, store.route.clone(), store.link().cloned()), |(view, route, link)| {
        address::show_place(*view, route, link.as_ref())
    });
}

/// Once the first view is drawn, fetches the shell, the checks and the other views.
#[hook]
fn use_rest_of_page(store: &Store) {
    let dispatcher = store.dispatcher();
    use_effect_with((), move |()| {
        wasm_bindgen_futures::spawn_local(async move {
            let missing = "Part of Sandbatch did not download, perhaps since it has just been updated. Reload the page.";
            let has_come = host().load_rest().await.is_truthy();
            dispatcher.dispatch(if has_come {
                Action::FinishLoading
            } else {
                Action::Notify(Notice::new(missing))
            });
        });
    });
}

fn apply_theme(theme: Option<Theme>) {
    let name = match theme {
        Some(Theme::Light) => "light",
        Some(Theme::Dark) => "dark",
        None => "system",
    };
    // It fails only for an invalid attribute name.
    let _ = document_element().set_attribute("data-theme", name);
}
