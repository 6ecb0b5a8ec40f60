//! The persona's storage and mail: their quotas, the files that will be purged, and the mailbox.

mod expiring;
mod mailbox;
mod quotas;

use yew::prelude::*;

use super::state::{Store, use_store};

/// Where the Usage view shows it.
pub const ROUTE: &str = "storage";

#[component]
pub fn StoragePanel() -> Html {
    let store = use_store();
    let (cluster, user) = (store.world.cluster(), persona(&store));
    html! {
        <>
            <div class="usage-introduction">
                <h2 class="view-title">{ "Storage and mail" }</h2>
                <p class="faint">{ format!("What {user} keeps on the cluster, and what the cluster has written to {user}") }</p>
            </div>
            { quotas::cards(cluster, user) }
            { expiring::card(&store, user) }
            { mailbox::card(cluster, user) }
        </>
    }
}

pub fn message_count(store: &Store) -> usize {
    store.world.cluster().mail.of(persona(store)).count()
}

fn persona(store: &Store) -> &str {
    &store.simulation().site().accounts.user(store.user()).name
}
