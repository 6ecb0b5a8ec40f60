//! The Compose view: a form, the script and its estimate, side by side.

mod templates;

pub use templates::TEMPLATES;
use yew::prelude::*;

#[component]
pub fn Compose() -> Html {
    let store = super::state::use_store();
    html! { <pre class="verbatim">{ &store.draft.script }</pre> }
}
