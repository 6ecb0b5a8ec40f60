//! The bar that says that this is a visit, and how to end it.

use yew::prelude::*;

use crate::ui::components::{Button, Icon};
use crate::ui::state::{Action, Store, on};

pub fn banner(store: &Store) -> Html {
    html! {
        if let Some(text) = store.visit.as_ref().and_then(|visit| visit.banner.as_ref()) {
            <section class="notice" aria-label="Visit">
                <div class="callout" data-tone="mine">
                    { Icon::SHARE.html() }
                    <p><strong>{ text }</strong>{ " Your own work is untouched, and changes here are not saved." }</p>
                    <Button label="Keep as my work" onclick={on(store, |()| Action::KeepVisit)} />
                    <Button label="Back to my work" onclick={on(store, |()| Action::Leave)} />
                </div>
            </section>
        }
    }
}
