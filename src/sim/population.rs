//! The simulated users who make the background load.

use super::Chance;
use crate::site::{AccessList, Accounts, AssociationId, PartitionId, PartitionLoad, Site, UsageLimits};

/// How many simulated members a project gets. The rest join the general accounts.
const PROJECT_MEMBERS: usize = 3;
/// No site has more simulated users than this to spread over its accounts.
const MOST_GENERAL: usize = 1000;

/// Adds simulated users to the site, and returns for each partition those who submit to it.
pub(super) fn add_users(site: &mut Site, loads: &[(PartitionId, PartitionLoad)]) -> Vec<Vec<AssociationId>> {
    let general = general_accounts(&site.accounts, site.about.load.users as usize);
    let named = |name: &String| site.accounts.find_association(name, None);
    let accounts_for = |(partition, load): &(PartitionId, PartitionLoad)| match (
        load.parent.as_ref().and_then(named),
        &site.partition(*partition).accounts,
    ) {
        (Some(parent), _) => empty_accounts_below(&site.accounts, parent),
        (None, AccessList::Allow(names)) => names.iter().find_map(named).into_iter().collect(),
        (None, _) => general.clone(),
    };
    let accounts: Vec<Vec<AssociationId>> = loads.iter().map(accounts_for).collect();
    let mut projects: Vec<AssociationId> =
        accounts.iter().flatten().copied().filter(|id| !general.contains(id)).collect();
    projects.sort();
    projects.dedup();

    let others = (site.about.load.users as usize).saturating_sub(projects.len() * PROJECT_MEMBERS).max(1);
    let others = if accounts.iter().flatten().any(|id| general.contains(id)) { others } else { 0 };
    let homes = projects
        .iter()
        .flat_map(|&project| [project; PROJECT_MEMBERS])
        .chain(general.iter().copied().cycle().take(others));
    let members: Vec<AssociationId> =
        homes.enumerate().map(|(number, home)| site.accounts.add_member(&user_name(number), home)).collect();
    for user in members.iter().filter_map(|&member| site.accounts.associations[member.0].user) {
        site.accounts.users[user.0].is_simulated = true;
    }
    let members_of = |own: &Vec<AssociationId>| {
        members
            .iter()
            .copied()
            .filter(|&member| {
                site.accounts.association(member).parent.is_some_and(|account| own.contains(&account))
            })
            .collect()
    };
    accounts.iter().map(members_of).collect()
}

fn empty_accounts_below(accounts: &Accounts, parent: AssociationId) -> Vec<AssociationId> {
    let is_empty = |&id: &AssociationId| {
        accounts.association(id).user.is_none()
            && accounts.associations.iter().all(|entry| entry.parent != Some(id))
    };
    accounts.subtree(parent).into_iter().filter(is_empty).collect()
}

/// The accounts with the most members, and the root only if there is no other. A group limit on one of them
/// would cap the whole cluster's load, so the `users` then spread over all accounts that have members.
fn general_accounts(accounts: &Accounts, users: usize) -> Vec<AssociationId> {
    let mut counts = vec![0_usize; accounts.associations.len()];
    for parent in accounts.associations.iter().filter_map(|entry| entry.user.and(entry.parent)) {
        counts[parent.0] += 1;
    }
    let members = |id: AssociationId| counts[id.0];
    let is_account = |&id: &AssociationId| accounts.association(id).user.is_none();
    let others = (1..accounts.associations.len()).map(AssociationId).filter(is_account);
    let Some(most) = others.clone().map(members).max() else { return vec![Accounts::ROOT] };
    let largest: Vec<AssociationId> =
        others.clone().filter(|&id| members(id) == most).take(MOST_GENERAL).collect();
    let is_capped = |id| accounts.association(id).group != UsageLimits::default();
    if most == 0 || !largest.iter().any(|&id| accounts.lineage(id).any(is_capped)) {
        return largest;
    }
    others.filter(|&id| members(id) > 0).take(users.max(1)).collect()
}

/// Initials and a number, as universities issue them. They are the same for every seed.
fn user_name(number: usize) -> String {
    let mut chance = Chance::new(0, "user name", &[number as u64]);
    let mut initial = || char::from(*chance.pick(b"abcdehjklmnprstwyz"));
    format!("{}{}{:04}", initial(), initial(), 100 + number * 37)
}
