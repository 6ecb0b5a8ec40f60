//! The simulated users who make the background load.

use super::Chance;
use crate::site::{AccessList, Accounts, AssociationId, PartitionId, Site};

/// How many simulated members a project gets. The rest join the general account.
const PROJECT_MEMBERS: usize = 3;

/// Adds simulated users to the site, and returns for each partition those who submit to it.
pub(super) fn add_users(site: &mut Site, partitions: &[PartitionId]) -> Vec<Vec<AssociationId>> {
    let general = general_account(&site.accounts);
    let account_for = |&partition: &PartitionId| match &site.partition(partition).accounts {
        AccessList::Allow(names) => names.iter().find_map(|name| site.accounts.find_association(name, None)),
        _ => Some(general),
    };
    let accounts: Vec<Option<AssociationId>> = partitions.iter().map(account_for).collect();
    let mut projects: Vec<AssociationId> =
        accounts.iter().flatten().copied().filter(|&id| id != general).collect();
    projects.sort();
    projects.dedup();

    let others = (site.about.load.users as usize).saturating_sub(projects.len() * PROJECT_MEMBERS).max(1);
    let homes = projects.iter().flat_map(|&project| [project; PROJECT_MEMBERS]).chain(vec![general; others]);
    let members: Vec<AssociationId> =
        homes.enumerate().map(|(number, home)| site.accounts.add_member(&user_name(number), home)).collect();
    for user in members.iter().filter_map(|&member| site.accounts.associations[member.0].user) {
        site.accounts.users[user.0].is_simulated = true;
    }
    let members_of = |account: &Option<AssociationId>| {
        members
            .iter()
            .copied()
            .filter(|&member| site.accounts.association(member).parent == *account)
            .collect()
    };
    accounts.iter().map(members_of).collect()
}

/// The account with the most members, and the root only if there is no other.
fn general_account(accounts: &Accounts) -> AssociationId {
    let members = |id| {
        accounts.associations.iter().filter(|entry| entry.user.is_some() && entry.parent == Some(id)).count()
    };
    let is_account = |&id: &AssociationId| accounts.association(id).user.is_none();
    let others = (1..accounts.associations.len()).rev().map(AssociationId).filter(is_account);
    others.max_by_key(|&id| members(id)).unwrap_or(Accounts::ROOT)
}

/// Initials and a number, as universities issue them. They are the same for every seed.
fn user_name(number: usize) -> String {
    let mut chance = Chance::new(0, "user name", &[number as u64]);
    let mut initial = || char::from(*chance.pick(b"abcdehjklmnprstwyz"));
    format!("{}{}{:04}", initial(), initial(), 100 + number * 37)
}
