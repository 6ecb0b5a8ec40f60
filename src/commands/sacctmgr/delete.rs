//! `sacctmgr delete`.

use super::draft::{ACCESS_DENIED, Draft};
use super::filter::{Filter, Key};
use super::{Entity, Outcome, unsupported};
use crate::sched::Job;
use crate::site::{Accounts, AdminLevel, AssociationId, UserId};

const NOTHING_DELETED: &str = " Nothing deleted\n";

/// `jobs` are those that wait or run.
pub fn delete(draft: &mut Draft, entity: Entity, words: &[&str], jobs: &[&Job]) -> Outcome<()> {
    let filter = Filter::parse(words, entity.key())?;
    if filter.is_empty() {
        return Err(" No conditions given to remove, not executing.\n".into());
    }
    draft.require(
        if entity == Entity::Qos { AdminLevel::Administrator } else { AdminLevel::Operator },
        ACCESS_DENIED,
    )?;
    match entity {
        Entity::User => delete_users(draft, &filter, jobs),
        Entity::Account => delete_accounts(draft, &filter, jobs),
        Entity::Qos => delete_qos(draft, &filter, jobs),
        _ => Err(unsupported("deleting a cluster")),
    }
}

fn delete_users(draft: &mut Draft, filter: &Filter, jobs: &[&Job]) -> Outcome<()> {
    let accounts = &draft.site.accounts;
    let mut users = filter.users(accounts);
    let mut doomed = filter.associations(draft.site);
    doomed.retain(|&id| accounts.association(id).user.is_some_and(|user| users.contains(&user)));
    let only_associations = filter.has(Key::Account) || filter.has(Key::Cluster);
    if users.is_empty() || (only_associations && doomed.is_empty()) {
        return Err(NOTHING_DELETED.into());
    }
    let advice = "You must change the default account of these users or remove the users completely from the \
        affected clusters to allow these changes.";
    remove_associations(draft, &doomed, jobs, advice)?;
    if only_associations {
        let labels: Vec<String> = doomed.iter().map(|&id| draft.label_with_widths(id, 10, 10)).collect();
        draft.list("Deleting user associations...", &labels);
        let lost_one = |user| doomed.iter().any(|&id| accounts.association(id).user == Some(user));
        users.retain(|&user| lost_one(user) && !has_association(&draft.accounts, user));
    }
    if users.iter().any(|&user| accounts.user(user).uid == 0) {
        return Err(unsupported("deleting root"));
    }
    for user in &users {
        draft.accounts.users[user.0].deleted = true;
        draft.accounts.users[user.0].admin_level = AdminLevel::None;
    }
    let names: Vec<&String> = users.iter().map(|&user| &accounts.user(user).name).collect();
    if !names.is_empty() {
        draft.list(
            if only_associations { "Deleting users (No Associations)..." } else { "Deleting users..." },
            &names,
        );
    }
    Ok(())
}

fn delete_accounts(draft: &mut Draft, filter: &Filter, jobs: &[&Job]) -> Outcome<()> {
    let accounts = &draft.site.accounts;
    let (mut chosen, associations) = (filter.accounts(accounts), filter.associations(draft.site));
    chosen.retain(|id| associations.contains(id));
    if chosen.contains(&Accounts::ROOT) {
        return Err(" You are not allowed to remove the root account.\n Use remove cluster instead.\n".into());
    } else if chosen.is_empty() {
        return Err(NOTHING_DELETED.into());
    }
    let mut doomed = accounts.subtree(Accounts::ROOT);
    doomed.retain(|&id| accounts.lineage(id).any(|above| chosen.contains(&above)));
    let advice = "Please either remove the accounts listed above from list and resubmit,\n \
        or change these users' default accounts to remove the account(s).";
    remove_associations(draft, &doomed, jobs, advice)?;
    let names: Vec<&String> = chosen.iter().map(|&id| &accounts.association(id).account).collect();
    draft.list("Deleting accounts...", &names);
    Ok(())
}

/// A user's default association can go only with all of their others.
fn remove_associations(
    draft: &mut Draft,
    doomed: &[AssociationId],
    jobs: &[&Job],
    advice: &str,
) -> Outcome<()> {
    doomed.iter().for_each(|id| draft.accounts.associations[id.0].deleted = true);
    let mut needed = String::new();
    for &id in doomed {
        let entry = draft.site.accounts.association(id);
        let Some(user) =
            entry.user.filter(|&user| draft.accounts.user(user).default_account == entry.account)
        else {
            continue;
        };
        if has_association(&draft.accounts, user) {
            needed += &format!("  {}\n", draft.label_with_widths(id, 15, 10));
        }
        draft.accounts.users[user.0].default_account.clear();
    }
    if !needed.is_empty() {
        let cause = "You can not remove the default account of a user";
        return Err(format!(" Error with request: {cause}\n{needed} {advice}\n Changes Discarded\n"));
    }
    refuse_if_in_use(draft, jobs, &|job| doomed.contains(&job.association))
}

fn has_association(accounts: &Accounts, user: UserId) -> bool {
    accounts.associations.iter().any(|entry| !entry.deleted && entry.user == Some(user))
}

fn refuse_if_in_use(draft: &Draft, jobs: &[&Job], is_affected: &dyn Fn(&Job) -> bool) -> Outcome<()> {
    let mut affected: Vec<&Job> = jobs.iter().copied().filter(|job| is_affected(job)).collect();
    affected.sort_by_key(|job| !job.is_pending());
    let line = |job: &Job| {
        format!("  JobID = {:<10} {}\n", job.id, draft.label_with_widths(job.association, 10, 10))
    };
    match affected.into_iter().map(line).collect::<String>().as_str() {
        "" => Ok(()),
        lines => Err(format!(" Error with request: Job(s) active, cancel job(s) before remove\n{lines}")),
    }
}

fn delete_qos(draft: &mut Draft, filter: &Filter, jobs: &[&Job]) -> Outcome<()> {
    let accounts = &draft.site.accounts;
    let chosen = filter.qos(accounts);
    if chosen.is_empty() {
        return Err(NOTHING_DELETED.into());
    }
    let user_of_default = |id| {
        let default = accounts.association(id).default_qos.filter(|qos| chosen.contains(qos))?;
        Some(format!("  DefQOS = {:<10} {}\n", accounts.qos(default).name, draft.label(id)))
    };
    let defaults: String = accounts.subtree(Accounts::ROOT).into_iter().filter_map(user_of_default).collect();
    if !defaults.is_empty() {
        return Err(format!(
            " Associations listed below have these as their Default QOS.\n{defaults} \
             Please either remove the qos' listed above from list and resubmit,\n \
             or change the default qos to remove the qos.\n Changes Discarded\n"
        ));
    }
    refuse_if_in_use(draft, jobs, &|job| chosen.contains(&job.qos))?;
    let Accounts { associations, qos, .. } = &mut draft.accounts;
    chosen.iter().for_each(|id| qos[id.0].deleted = true);
    let lists = associations.iter_mut().filter_map(|entry| entry.qos.as_mut());
    for list in lists.chain(qos.iter_mut().map(|qos| &mut qos.preempts)) {
        list.retain(|id| !chosen.contains(id));
    }
    let names: Vec<&String> = chosen.iter().map(|&id| &accounts.qos(id).name).collect();
    draft.list("Deleting QOS(s)...", &names);
    Ok(())
}
