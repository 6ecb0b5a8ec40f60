//! `sacctmgr modify`.

use super::changes::Changes;
use super::draft::{ACCESS_DENIED, Draft, NO_ACCESS_TO_DEFAULT_QOS};
use super::filter::{Filter, Key, parent_name};
use super::{Entity, Outcome};
use crate::site::{
    Accounts, AdminLevel, Association, AssociationId, AssociationSetting, LimitValue, QosId, UserId,
};

const NO_MATCH: &str = "sacctmgr: error: Request didn't affect anything\n \
    Error with request: Data has not changed since time specified\n";

pub fn modify(draft: &mut Draft, entity: Entity, words: &[&str]) -> Outcome<()> {
    let (conditions, settings) = split_clauses(words);
    let filter = Filter::parse(&conditions, entity.key())?;
    let changes = Changes::parse(draft.site, entity, &settings)?;
    match entity {
        _ if settings.is_empty() => return Err(" You didn't give me anything to set\n".into()),
        _ if changes.resets_usage => reset_usage(draft, entity, &filter)?,
        Entity::User => modify_users(draft, &filter, &changes)?,
        Entity::Qos => modify_qos(draft, &filter, &changes)?,
        Entity::Account => modify_accounts(draft, &filter, &changes)?,
        _ => modify_cluster(draft, &filter, &changes)?,
    }
    match draft.stranded_defaults().as_str() {
        "" => Ok(()),
        stranded => Err(format!(
            "sacctmgr: error: \n These associations don't have access to their default qos.\n \
             Please give them access before they the default can be set to this.\n\
             {stranded}\n Error with request: {NO_ACCESS_TO_DEFAULT_QOS}"
        )),
    }
}

/// The conditions, which come first or after `where`, and the settings, which come after `set`.
fn split_clauses<'a>(words: &[&'a str]) -> (Vec<&'a str>, Vec<&'a str>) {
    let (mut conditions, mut settings, mut is_setting) = (Vec::new(), Vec::new(), false);
    for &word in words {
        match word.to_ascii_lowercase().as_str() {
            "set" => is_setting = true,
            "where" => is_setting = false,
            _ if is_setting => settings.push(word),
            _ => conditions.push(word),
        }
    }
    (conditions, settings)
}

fn reset_usage(draft: &mut Draft, entity: Entity, filter: &Filter) -> Outcome<()> {
    if entity != Entity::Qos && !filter.has(Key::Account) {
        return Err("sacctmgr: error: An account must be specified\n".into());
    }
    if !filter.has(Key::Cluster) {
        draft.report = format!("No cluster specified, resetting on local cluster {}\n", draft.cluster());
    }
    draft.require(AdminLevel::Operator, &draft.report)?;
    if entity != Entity::Qos {
        let accounts = &draft.site.accounts;
        let is_meant =
            |&id: &AssociationId| accounts.association(id).user.is_some() == (entity == Entity::User);
        let chosen = filter.associations(draft.site).into_iter().filter(is_meant);
        draft.resets = chosen.flat_map(|id| accounts.subtree(id)).collect();
    }
    Ok(())
}

fn modify_users(draft: &mut Draft, filter: &Filter, changes: &Changes) -> Outcome<()> {
    let users = filter.users(&draft.accounts);
    if let Some(account) = &changes.default_account {
        check_default_account(draft, &users, account)?;
    }
    check_right_to_modify(draft, &users, changes)?;
    let mut associations = filter.associations(draft.site);
    associations.retain(|&id| draft.accounts.association(id).user.is_some_and(|user| users.contains(&user)));
    if users.is_empty() || (associations.is_empty() && !changes.association.is_empty()) {
        return Err(NO_MATCH.into());
    }
    if changes.default_account.is_some() || changes.admin_level.is_some() {
        let is_member = |&&user: &&UserId| {
            associations.iter().any(|&id| draft.site.accounts.association(id).user == Some(user))
        };
        let mut names = Vec::new();
        for id in users.iter().filter(|user| !filter.has(Key::Account) || is_member(user)) {
            let user = &mut draft.accounts.users[id.0];
            user.default_account = changes.default_account.clone().unwrap_or(user.default_account.clone());
            user.admin_level = changes.admin_level.unwrap_or(user.admin_level);
            names.push(user.name.clone());
        }
        draft.list("Modified users...", &names);
    }
    if !changes.association.is_empty() {
        change_associations(draft, "Modified user associations...", &associations, changes);
    }
    Ok(())
}

fn check_default_account(draft: &Draft, users: &[UserId], account: &str) -> Outcome<()> {
    let outsiders =
        users.iter().filter(|&&user| draft.accounts.find_association(account, Some(user)).is_none());
    let line = |&user| format!("  U = {} C = {}\n", draft.accounts.user(user).name, draft.cluster());
    match outsiders.map(line).collect::<String>().as_str() {
        "" => Ok(()),
        lines => Err(format!(
            " Can't modify because these users aren't associated with new default account '{account}'...\n{lines}"
        )),
    }
}

/// Anyone may choose their own default account.
fn check_right_to_modify(draft: &Draft, users: &[UserId], changes: &Changes) -> Outcome<()> {
    let denied = |cause| format!("sacctmgr: error: {cause}\n Error with request: Access/permission denied\n");
    if users != [draft.caller] {
        draft.require(AdminLevel::Operator, ACCESS_DENIED)?;
    } else if !changes.association.is_empty() {
        draft.require(AdminLevel::Operator, NO_MATCH)?;
    }
    if changes.admin_level.is_some() {
        draft.require(
            AdminLevel::Operator,
            &denied("You can only change your own default account, default wckey nothing else"),
        )?;
        draft.require(
            AdminLevel::Administrator,
            &denied("You must be a super user to modify a users admin level"),
        )?;
    }
    Ok(())
}

fn modify_accounts(draft: &mut Draft, filter: &Filter, changes: &Changes) -> Outcome<()> {
    draft.require(AdminLevel::Operator, ACCESS_DENIED)?;
    let accounts = filter.accounts(&draft.accounts);
    let mut in_tree_order = filter.associations(draft.site);
    in_tree_order.retain(|id| accounts.contains(id));
    if in_tree_order.is_empty() {
        return Err(NO_MATCH.into());
    }
    let is_text = |setting: &_| {
        matches!(setting, AssociationSetting::Description(_) | AssociationSetting::Organization(_))
    };
    if changes.association.iter().any(is_text) {
        let names: Vec<&String> =
            accounts.iter().map(|&id| &draft.site.accounts.association(id).account).collect();
        draft.list("Modified accounts...", &names);
    }
    let before = draft.report.len();
    change_associations(draft, "Modified account associations...", &in_tree_order, changes);
    match &changes.parent {
        Some(parent) => move_accounts(draft, &in_tree_order, parent)?,
        None if changes.association.iter().all(is_text) => draft.report.truncate(before),
        None => {}
    }
    Ok(())
}

fn move_accounts(draft: &mut Draft, accounts: &[AssociationId], parent_name: &str) -> Outcome<()> {
    let parent = draft.accounts.find_association(parent_name, None);
    let parent = parent
        .ok_or(format!(" error: No parent account '{parent_name}' on cluster '{}'\n", draft.cluster()))?;
    if draft.accounts.lineage(parent).any(|above| accounts.contains(&above)) {
        return Err(" error: An account cannot be moved below itself\n".into());
    }
    accounts.iter().for_each(|id| draft.accounts.associations[id.0].parent = Some(parent));
    Ok(())
}

fn modify_cluster(draft: &mut Draft, filter: &Filter, changes: &Changes) -> Outcome<()> {
    draft.require(AdminLevel::Administrator, ACCESS_DENIED)?;
    if !filter.allows(Key::Cluster, draft.cluster()) {
        return Err(NO_MATCH.into());
    }
    draft.report = format!(" Setting\n  Default Limits:\n{}", changes.association_lines(&draft.accounts));
    change_associations(draft, "Modified cluster defaults for associations...", &[Accounts::ROOT], changes);
    Ok(())
}

/// Slurm lists each association that it changes, and those right below it that inherit the change.
fn change_associations(draft: &mut Draft, heading: &str, associations: &[AssociationId], changes: &Changes) {
    let accounts = &draft.site.accounts;
    let mut lines = Vec::new();
    for &id in associations {
        let entry = accounts.association(id);
        let place = format!("C = {:<10} A = {}", draft.cluster(), entry.account);
        lines.push(match parent_name(accounts, id) {
            _ if entry.user.is_some() => draft.label(id),
            "" => place,
            parent => format!("{place} of {parent}"),
        });
        let is_heir = |child: &Association| {
            child.parent == Some(id)
                && (changes.parent.is_some()
                    || changes.association.iter().any(|setting| inherits(child, setting)))
        };
        if entry.user.is_none() {
            let heirs =
                accounts.subtree(id).into_iter().filter(|&below| is_heir(accounts.association(below)));
            lines.extend(heirs.map(|heir| draft.label(heir)));
        }
        changes.association.iter().for_each(|setting| draft.accounts.change_association(id, setting));
    }
    draft.list(heading, &lines);
}

fn inherits(child: &Association, setting: &AssociationSetting) -> bool {
    match setting {
        AssociationSetting::Priority(_) => child.priority.is_none(),
        AssociationSetting::DefaultQos(_) => child.default_qos.is_none(),
        AssociationSetting::Qos(_) => child.qos.is_none() || child.qos_is_relative,
        AssociationSetting::Limit(limit, _) => {
            let has_own =
                matches!(limit.of_association(child), LimitValue::Count(Some(_)) | LimitValue::Wall(Some(_)));
            limit.is_inherited() && !has_own
        }
        _ => false,
    }
}

fn modify_qos(draft: &mut Draft, filter: &Filter, changes: &Changes) -> Outcome<()> {
    draft.require(AdminLevel::Administrator, ACCESS_DENIED)?;
    let chosen = filter.qos(&draft.accounts);
    if chosen.is_empty() {
        return Err(" Nothing modified\n".into());
    }
    for &id in &chosen {
        changes.qos.iter().for_each(|setting| draft.accounts.change_qos(id, setting));
    }
    if chosen.iter().any(|&id| preempts_itself(&draft.accounts, id)) {
        let cause = "QOS Preemption loop detected";
        return Err(format!("sacctmgr: error: {cause}\n Error with request: {cause}\n"));
    }
    let names: Vec<&String> = chosen.iter().map(|&id| &draft.site.accounts.qos(id).name).collect();
    draft.list("Modified qos...", &names);
    Ok(())
}

fn preempts_itself(accounts: &Accounts, qos: QosId) -> bool {
    let mut reached = vec![false; accounts.qos.len()];
    let mut waiting = accounts.qos(qos).preempts.clone();
    while let Some(next) = waiting.pop() {
        if !std::mem::replace(&mut reached[next.0], true) {
            waiting.extend(&accounts.qos(next).preempts);
        }
    }
    reached[qos.0]
}
