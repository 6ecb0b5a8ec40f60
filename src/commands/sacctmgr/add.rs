//! `sacctmgr add`.

use super::changes::Changes;
use super::draft::{Draft, NO_ACCESS_TO_DEFAULT_QOS};
use super::filter::{Filter, Key};
use super::{Entity, Outcome, unsupported};
use crate::site::{Accounts, AdminLevel, AssociationId, AssociationSetting, QosSetting};

/// The database holds no more than a site's `accounts.cfg` may.
const MAX_ENTRIES: usize = 10_000;

const NOTHING_ADDED: &str = "Nothing added.\nMake sure the accounts requested here have been added to the \
    system/cluster. (sacctmgr add account...)\n";

pub fn add(draft: &mut Draft, entity: Entity, words: &[&str]) -> Outcome<()> {
    let (names, changes) = Changes::parse_with_names(draft.site, entity, words)?;
    if let Some(other) =
        names.values(Key::Cluster).iter().find(|name| !name.eq_ignore_ascii_case(draft.cluster()))
    {
        let advice = "please contact your admin before adding accounts to it";
        return Err(format!(" error: Cluster '{other}' has not been added yet, {advice}\n"));
    }
    let wanted = names.values(entity.key()).len().saturating_mul(if entity == Entity::User {
        names.values(Key::Account).len() + 1
    } else {
        1
    });
    if wanted > MAX_ENTRIES.saturating_sub(draft.accounts.associations.len() + draft.accounts.qos.len()) {
        return Err(unsupported(&format!("a database of more than {MAX_ENTRIES} entries")));
    }
    match entity {
        Entity::Account => add_accounts(draft, names.values(Key::Account), &changes),
        Entity::User => add_users(draft, names, &changes),
        Entity::Qos => add_qos(draft, names.values(Key::Qos), &changes),
        _ => Err(unsupported("adding a cluster")),
    }
}

fn add_accounts(draft: &mut Draft, names: &[String], changes: &Changes) -> Outcome<()> {
    if names.is_empty() {
        return Err(" Need name of account to add.\n".into());
    }
    draft.require(AdminLevel::Operator, " error: Only admins/operators/coordinators can add accounts\n")?;
    let (cluster, parent_name) = (draft.cluster(), changes.parent.as_deref().unwrap_or("root"));
    let parent = draft.accounts.find_association(parent_name, None);
    let parent =
        parent.ok_or(format!(" error: No parent account '{parent_name}' on cluster '{cluster}'\n"))?;
    let (mut added, mut associations) = (Vec::new(), String::new());
    for name in names.iter().map(|name| name.to_lowercase()) {
        if draft.accounts.find_association(&name, None).is_some() {
            associations += &format!("Already existing account {name} on cluster {cluster}\n");
            continue;
        }
        let id = draft.accounts.add_account(&name, parent);
        note_association(draft, id, changes, &mut associations);
        added.push(name);
    }
    if added.is_empty() {
        return Err(format!(" {associations}"));
    }
    let (mut description, mut organization) = ("Account Name", "Parent/Account Name");
    for setting in &changes.association {
        match setting {
            AssociationSetting::Description(text) => description = text,
            AssociationSetting::Organization(text) => organization = text,
            _ => {}
        }
    }
    draft.list("Adding Account(s)", &added);
    draft.list(
        "Settings",
        &[format!("Description     = {description}"), format!("Organization    = {organization}")],
    );
    draft.report += &associations;
    if !changes.association.is_empty() || changes.parent.is_some() {
        draft.report += &format!(" Settings\n{}", changes.association_lines(&draft.accounts));
    }
    Ok(())
}

/// Applies the settings to a new association, and adds it to the list of those made.
fn note_association(draft: &mut Draft, id: AssociationId, changes: &Changes, list: &mut String) {
    changes.association.iter().for_each(|setting| draft.accounts.change_association(id, setting));
    if list.is_empty() {
        list.push_str(" Associations =\n");
    }
    *list += &format!("  {}\n", draft.label(id));
}

fn add_users(draft: &mut Draft, mut names: Filter, changes: &Changes) -> Outcome<()> {
    names.add(Key::Account, changes.default_account.as_deref().unwrap_or_default());
    let (users, accounts) = (names.values(Key::User), names.values(Key::Account));
    if users.is_empty() {
        return Err(" Need name of user to add.\n".into());
    } else if accounts.is_empty() {
        return Err(" Need name of account or wckey to add.\n".into());
    }
    let problem = |cause| format!(" error: Problem adding user associations: {cause}");
    let needed = changes.admin_level.unwrap_or_default().max(AdminLevel::Operator);
    draft.require(needed, &problem("Access/permission denied\n"))?;
    let is_new =
        |accounts: &Accounts, name| accounts.user_named(name).is_none_or(|user| accounts.user(user).deleted);
    let new_users: Vec<&String> = users.iter().filter(|name| is_new(&draft.accounts, name)).collect();
    let associations = add_memberships(draft, users, accounts, changes)?;
    if !draft.stranded_defaults().is_empty() {
        return Err(problem(NO_ACCESS_TO_DEFAULT_QOS));
    }
    for user in draft.accounts.users.iter_mut().filter(|user| users.contains(&user.name)) {
        user.default_account = changes.default_account.clone().unwrap_or(user.default_account.clone());
        user.admin_level = changes.admin_level.unwrap_or(user.admin_level);
    }
    if !new_users.is_empty() {
        let default = changes.default_account.iter().map(|account| format!("Default Account = {account}"));
        let level = changes.admin_level.map(|level| format!("Admin Level     = {}", level.name()));
        draft.list("Adding User(s)", &new_users);
        draft.list("Settings", &default.chain(level).collect::<Vec<_>>());
    }
    draft.report += &associations;
    if !changes.association.is_empty() {
        draft.report += &format!(" Non Default Settings\n{}", changes.association_lines(&draft.accounts));
    }
    Ok(())
}

/// Gives the report's list of them.
fn add_memberships(
    draft: &mut Draft,
    users: &[String],
    accounts: &[String],
    changes: &Changes,
) -> Outcome<String> {
    let mut list = String::new();
    let count_before = draft.accounts.associations.len();
    for name in accounts {
        let Some(account) = draft.accounts.find_association(name, None) else {
            list += &format!("No account {name} on cluster {}, skipping.\n", draft.cluster());
            continue;
        };
        for user in users {
            let id = draft.accounts.add_member(user, account);
            if id.0 >= count_before {
                note_association(draft, id, changes, &mut list);
            }
        }
    }
    match draft.accounts.associations.len() > count_before {
        true => Ok(list),
        false if list.is_empty() => Err(format!("Request didn't affect anything\n{NOTHING_ADDED}")),
        false => Err(list + NOTHING_ADDED),
    }
}

fn add_qos(draft: &mut Draft, names: &[String], changes: &Changes) -> Outcome<()> {
    if names.is_empty() {
        return Err(" Need name of qos to add.\n".into());
    }
    let (mut added, mut description) = (Vec::new(), String::new());
    for name in names {
        if draft.accounts.qos_named(name).is_none() {
            let id = draft.accounts.add_qos(name);
            changes.qos.iter().for_each(|setting: &QosSetting| draft.accounts.change_qos(id, setting));
            description = draft.accounts.qos(id).description.clone();
            added.push(name.to_lowercase());
        }
    }
    if added.is_empty() {
        return Err(" Nothing new added.\n".into());
    }
    draft.list("Adding QOS(s)", &added);
    draft.list("Settings", &[format!("Description    = {description}")]);
    draft.report += &changes.qos_lines(&draft.accounts);
    let refusal = format!(" Problem adding QOS: Access/permission denied\n{}", draft.report);
    draft.require(AdminLevel::Administrator, &refusal)
}
