//! The Admin view. An edit goes on a list of changes, and the tables show the cluster as it would then be.

mod accounts;
mod changes;
mod comparison;
mod controls;
mod nodes;
mod partitions;
mod priority;

use std::rc::Rc;

use yew::prelude::*;

use super::components::{Tone, callout};
use super::state::{Action, Store, on, use_store};
use crate::advice::policy::Proposal;
use crate::site::{AdminLevel, Site};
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
                { nodes::card(&desk) }
            </div>
        </div>
    }
}

fn refusal(store: &Store) -> Html {
    let accounts = &store.simulation().site().accounts;
    let is_admin = |name: &&str| {
        accounts.user_named(name).is_some_and(|id| accounts.user(id).admin_level == AdminLevel::Administrator)
    };
    let admins: Vec<&str> = store.site.about.personas.iter().map(|each| each.user.as_str()).filter(is_admin).collect();
    let advice = match admins.is_empty() {
        true => "This site has no administrator to play.".to_owned(),
        false => format!("To try it, choose {} as the user above.", admins.join(" or ")),
    };
    let content = html! {
        <>
            <h2>{ "Access denied" }</h2>
            <p>{ format!("This view is for administrators, and {} is not one. {advice}", accounts.user(store.user()).name) }</p>
        </>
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
