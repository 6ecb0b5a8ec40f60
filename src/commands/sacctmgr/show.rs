//! `sacctmgr show`.

use super::fields::{FIELDS, Row};
use super::filter::{Filter, Key};
use super::{Entity, Outcome};
use crate::commands::accounting::{TrackedResource, indented_accounts, tracked_resources};
use crate::commands::columns::{Table, TableStyle};
use crate::site::values::abbreviates;
use crate::site::{Accounts, AssociationId, Site};

const ASSOCIATION_LIMITS: &str = ",Share,Priority,GrpJobs,GrpTRES,GrpSubmit,GrpWall,GrpTRESMins,MaxJobs,MaxTRES,\
    MaxTRESPerNode,MaxSubmit,MaxWall,MaxTRESMins,QOS,DefaultQOS,GrpTRESRunMins";
const ACCOUNT_ASSOCIATIONS: &str = ",Cluster,ParentName,User,Share,Priority,GrpJobs,GrpNodes,GrpCPUs,GrpMem,\
    GrpSubmit,GrpWall,GrpCPUMins,MaxJobs,MaxNodes,MaxCPUs,MaxSubmit,MaxWall,MaxCPUMins,QOS,DefaultQOS";
const USER_ASSOCIATIONS: &str = ",Cluster,Account,Partition,Share,Priority,MaxJobs,MaxNodes,MaxCPUs,MaxSubmit,MaxWall,MaxCPUMins,QOS,DefaultQOS";
const CLUSTER: &str = "Cluster,ControlHost,ControlPort,RPC,Share,GrpJobs,GrpTRES,GrpSubmit,MaxJobs,MaxTRES,\
    MaxSubmit,MaxWall,QOS,DefaultQOS";
const QOS: &str = "Name,Priority,GraceTime,Preempt,PreemptExemptTime,PreemptMode,Flags%40,UsageThres,UsageFactor,\
    GrpTRES,GrpTRESMins,GrpTRESRunMins,GrpJobs,GrpSubmit,GrpWall,MaxTRES,MaxTRESPerNode,MaxTRESMins,MaxWall,\
    MaxTRESPU,MaxJobsPU,MaxSubmitPU,MaxTRESPA,MaxTRESRunMinsPA,MaxTRESRunMinsPU,MaxJobsPA,MaxSubmitPA,MinTRES";

pub fn show(site: &Site, entity: Entity, filter: &Filter, style: TableStyle) -> Outcome<String> {
    let table = Table::new(&format(entity, filter), FIELDS, style)
        .map_err(|name| format!("Unknown field '{name}'\n"))?;
    let resources = tracked_resources(site);
    let lines =
        rows(site, entity, filter, &resources).into_iter().map(|row| table.line(&|field| row.text(field)));
    Ok(std::iter::once(table.heading()).chain(lines).collect())
}

fn format(entity: Entity, filter: &Filter) -> String {
    let when = |key, columns| if filter.has(key) { columns } else { "" };
    let coordinators = when(Key::WithCoordinators, ",Coordinators");
    let columns = match entity {
        _ if filter.has(Key::Format) => filter.values(Key::Format).join(","),
        Entity::Association if filter.has(Key::OwnLimitsOnly) => "Cluster,Account,User,Partition".into(),
        Entity::Association => ["Cluster,Account,User,Partition", ASSOCIATION_LIMITS].concat(),
        Entity::Account => {
            ["Account,Descr,Org", when(Key::WithAssociations, ACCOUNT_ASSOCIATIONS), coordinators].concat()
        }
        Entity::User => {
            ["User,DefaultAccount,Admin", when(Key::WithAssociations, USER_ASSOCIATIONS), coordinators]
                .concat()
        }
        Entity::Cluster => CLUSTER.into(),
        Entity::Qos => QOS.into(),
        Entity::Resource => "Type,Name%15,ID".into(),
    };
    let widen =
        |name| if filter.has(Key::Tree) && abbreviates(name, "Account", 3) { "Account%-20" } else { name };
    columns.split(',').map(widen).collect::<Vec<_>>().join(",")
}

fn rows<'a>(
    site: &'a Site,
    entity: Entity,
    filter: &Filter,
    resources: &'a [TrackedResource],
) -> Vec<Row<'a>> {
    let accounts = &site.accounts;
    let blank = Row { own_limits_only: filter.has(Key::OwnLimitsOnly), ..Row::blank(site) };
    let associations = filter.associations(site);
    let of_association = |id: AssociationId, row: &Row<'a>| Row {
        association: Some(id),
        account_name: accounts.association(id).account.clone(),
        ..row.clone()
    };
    // A user or account has a line for each of its associations, or one without any.
    let expand = |row: Row<'a>, belongs: &dyn Fn(AssociationId) -> bool| {
        let own = associations.iter().filter(|&&id| filter.has(Key::WithAssociations) && belongs(id));
        let rows: Vec<Row> = own.map(|&id| of_association(id, &row)).collect();
        if rows.is_empty() { vec![row] } else { rows }
    };
    match entity {
        Entity::Association if filter.has(Key::Tree) => {
            let named = associations.iter().zip(indented_accounts(accounts, &associations));
            named.map(|(&id, account_name)| Row { account_name, ..of_association(id, &blank) }).collect()
        }
        Entity::Association => associations.iter().map(|&id| of_association(id, &blank)).collect(),
        Entity::Account => {
            let lines = filter.accounts(accounts).into_iter().map(|id| accounts.association(id)).flat_map(
                |account| {
                    let row = Row {
                        account: Some(account),
                        account_name: account.account.clone(),
                        ..blank.clone()
                    };
                    expand(row, &|id| accounts.association(id).account == account.account)
                },
            );
            lines.collect()
        }
        Entity::User => {
            let is_member = |user| associations.iter().any(|&id| accounts.association(id).user == Some(user));
            let needs_membership = filter.has(Key::Account) && !filter.has(Key::WithAssociations);
            let users =
                filter.users(accounts).into_iter().filter(|&user| !needs_membership || is_member(user));
            let lines = users.flat_map(|user| {
                let row = Row { user: Some(accounts.user(user)), ..blank.clone() };
                expand(row, &|id| accounts.association(id).user == Some(user))
            });
            lines.collect()
        }
        Entity::Cluster => {
            associations.iter().take(1).map(|_| of_association(Accounts::ROOT, &blank)).collect()
        }
        Entity::Qos => {
            filter.qos(accounts).into_iter().map(|id| Row { qos: Some(id), ..blank.clone() }).collect()
        }
        Entity::Resource => resources
            .iter()
            .filter(|resource| filter.allows(Key::Type, resource.kind()))
            .map(|resource| Row { resource: Some(resource), ..blank.clone() })
            .collect(),
    }
}
