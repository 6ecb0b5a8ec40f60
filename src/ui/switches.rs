//! The other ways to set the cluster up that a site offers.

use yew::prelude::*;

use super::components::checkbox;
use super::state::{Action, Settings, Store, on};
use crate::site::Switch;

/// Each combination is a cluster of its own, with its own saved session.
pub fn list(store: &Store) -> Html {
    let item = |switch: &Switch| {
        let overrides = switch.toggled(&store.settings.overrides);
        let settings = Settings { overrides, ..Settings::clone(&store.settings) };
        let onchange = on(store, move |_: bool| Action::Configure(settings.clone()));
        html! {
            <li>
                { checkbox(&switch.label, switch.is_on(&store.settings.overrides), &onchange) }
                <p class="small-print">{ &switch.description }</p>
            </li>
        }
    };
    html! { <ul class="switches">{ for store.site.about.switches.iter().map(item) }</ul> }
}
