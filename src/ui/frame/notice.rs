//! The banner for a problem that the user should know of.

use yew::prelude::*;

use crate::ui::components::{Button, Icon, Look};
use crate::ui::host::host;
use crate::ui::share::download_session;
use crate::ui::state::{Action, Rescue, Store, on};

pub fn notice(store: &Store) -> Html {
    html! {
        if let Some(notice) = &store.notice {
            <div class="notice" role="alert">
                <div class="callout" data-tone="warning">
                    { Icon::WARNING.html() }
                    <p>{ &notice.message }</p>
                    { notice.rescue.clone().map(|rescue| rescue_button(store, rescue)) }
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

fn rescue_button(store: &Store, rescue: Rescue) -> Html {
    let session = (rescue == Rescue::Script).then(|| store.clone());
    let (label, name, text) = match rescue {
        Rescue::Script => ("Download the script", store.draft.file_name.clone(), store.draft.script.clone()),
        Rescue::UnreadableSave(text) => ("Download what was saved", "sandbatch-saved.json".to_owned(), text),
    };
    html! {
        <>
            <Button {label} onclick={move |()| host().download(&name, &text)} />
            if let Some(store) = session {
                <Button label="Download the session" onclick={move |()| download_session(&store)} />
            }
        </>
    }
}
