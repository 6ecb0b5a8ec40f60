//! The banner for a problem that the user should know of.

use yew::prelude::*;

use crate::ui::components::{Button, Icon, Look};
use crate::ui::host::host;
use crate::ui::player::{Control, control};
use crate::ui::share::download_session;
use crate::ui::state::{Action, Rescue, Store, on};

pub fn notice(store: &Store) -> Html {
    html! {
        if let Some(notice) = &store.notice {
            <div class="notice" role="alert">
                <div class="callout" data-tone="warning">
                    { Icon::WARNING.html() }
                    <p>{ &notice.message }</p>
                    { notice.rescue.as_ref().map(|rescue| rescue_buttons(store, rescue)) }
                    <Button
                        label="Dismiss"
                        icon={Icon::CLOSE}
                        icon_only=true
                        look={Look::Quiet}
                        onclick={on(store, |()| Action::DismissNotice)}
                    />
                </div>
            </div>
        }
    }
}

fn rescue_buttons(store: &Store, rescue: &Rescue) -> Html {
    let download = |label: &'static str, name: &str, text: &str| {
        let (name, text) = (name.to_owned(), text.to_owned());
        html! { <Button {label} onclick={move |()| host().download(&name, &text)} /> }
    };
    let session = {
        let store = store.clone();
        html! { <Button label="Download the session" onclick={move |()| download_session(&store)} /> }
    };
    match rescue {
        Rescue::Script => {
            html! { <>{ download("Download the script", &store.draft.file_name, &store.draft.script) }{ session }</> }
        }
        Rescue::UnreadableSave(text) => download("Download what was saved", "sandbatch-saved.json", text),
        Rescue::RemainingActions if store.player.borrow().has_diverged() => html! {
            <><Button label="Carry on" look={Look::Primary} onclick={control(store, |()| Control::CarryOn)} />{ session }</>
        },
        Rescue::RemainingActions => Html::default(),
    }
}
