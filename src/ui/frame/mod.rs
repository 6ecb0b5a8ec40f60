//! What surrounds every view: the header, notices, the theme and the address.

mod header;
mod notice;
mod view;

use gloo::events::EventListener;
use gloo::utils::{document_element, window};
pub use view::View;
use yew::prelude::*;

use super::host::host;
use super::state::{Action, Notice, State, Store, Theme};
use super::terminal::Terminal;
use super::{player, storage};

#[component]
pub fn App() -> Html {
    let store = use_reducer(|| State { view: View::in_address(), ..storage::restore() });
    storage::use_saving(&store);
    storage::use_session_saving(&store);
    player::use_ticking(&store);
    use_address(&store);
    use_rest_of_page(&store);
    use_effect_with(store.theme, |&theme| apply_theme(theme));
    html! {
        <ContextProvider<Store> context={store.clone()}>
            { header::header(&store) }
            { notice::notice(&store) }
            <main class="view" key={store.view.title()}>{ store.view.html() }</main>
            <Terminal />
        </ContextProvider<Store>>
    }
}

/// Keeps the view and the address's fragment in step, so that links and Back work.
#[hook]
fn use_address(store: &Store) {
    let dispatcher = store.dispatcher();
    use_effect_with((), move |()| {
        let follow = move |_: &Event| dispatcher.dispatch(Action::Show(View::in_address()));
        let listener = EventListener::new(&window(), "hashchange", follow);
        move || drop(listener)
    });
    use_effect_with(store.view, |view| view.put_in_address());
}

/// Once the first view is drawn, fetches the shell, the checks and the other views.
#[hook]
fn use_rest_of_page(store: &Store) {
    let dispatcher = store.dispatcher();
    use_effect_with((), move |()| {
        wasm_bindgen_futures::spawn_local(async move {
            let missing = "Part of Sandbatch did not download. Check your connection, then reload the page.";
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
