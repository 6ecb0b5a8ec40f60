//! The Admin view. An edit goes on a list of changes, and the tables show the cluster as it would then be.

mod accounts;
mod changes;
mod comparison;
mod controls;
mod nodes;
mod partitions;
mod priority;
mod quotas;

use std::rc::Rc;

use yew::prelude::*;

use super::components::{Button, Tone, callout};
use super::state::{Action, Settings, Store, on, use_store};
use crate::advice::policy::Proposal;
use crate::site::{Role, Site};
use crate::world::Change;

/// What each card of the view works from.
#[derive(Clone)]
struct Desk {
    proposal: Rc<Proposal>,
    propose: Callback<Change>,
}

#[component]
pub fn Admin() -> Html {
    let store = use_store();
    let proposal = use_memo((store.revision, store.proposed.clone()), |(_, changes)| {
        Proposal::new(&store.world, changes)
    });
    if !store.world.may_administer() {
        return refusal(&store);
    }
    let proposed = store.proposed.clone();
    let propose = on(&store, move |change: Change| {
        let kept = proposed.iter().filter(|earlier| !change.replaces(earlier)).cloned();
        Action::Propose(kept.chain([change.clone()]).collect())
    });
    let desk = Desk { proposal, propose };
    html! {
        <div class="document admin">
            <div class="admin-introduction">
                <h2 class="view-title">{ format!("Administer {}", desk.site().about.title) }</h2>
                <p class="faint">{ "Edit any value, see what it would do to the queue, then apply it." }</p>
            </div>
            <changes::Changes desk={desk.clone()} />
            <div class="stack admin-cards">
                { partitions::card(&desk) }
                { priority::card(&desk) }
                <accounts::Accounts desk={desk.clone()} />
                <quotas::Quotas desk={desk.clone()} />
                { nodes::card(&desk) }
                <super::usage::TabEditor />
            </div>
        </div>
    }
}

fn refusal(store: &Store) -> Html {
    let site = store.simulation().site();
    let accounts = &site.accounts;
    let admin = site.persona_with(Role::Admin).map(|id| accounts.user(id).name.as_str());
    let switch = admin.map(|admin| {
        let settings = Settings { user: admin.to_owned(), ..Settings::clone(&store.settings) };
        let onclick = on(store, move |()| Action::Configure(settings.clone()));
        html! { <div><Button label={format!("Switch to {admin}")} {onclick} /></div> }
    });
    let content = html! {
        <div class="stack">
            <h2>{ "Access denied" }</h2>
            <p>
                { format!("This view is for administrators, and {} is not one.", accounts.user(store.user()).name) }
            </p>
            { switch }
        </div>
    };
    html! { <div class="document" role="alert">{ callout(Tone::Danger, content) }</div> }
}

impl Desk {
    fn site(&self) -> &Site {
        self.proposal.world.simulation().site()
    }
}

impl PartialEq for Desk {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.proposal, &other.proposal) && self.propose == other.propose
    }
}
