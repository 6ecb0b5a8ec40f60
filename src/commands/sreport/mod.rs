//! `sreport`: what was used over a period, and by whom.

mod query;

use self::query::{Query, Report, Unit};
use super::Context;
use super::accounting::{Usage, capacity, indented_accounts, user_name};
use super::columns::{Table, TableField, TableStyle};
use super::options::{Manual, Stop};
use crate::sched::Controller;
use crate::site::{Accounts, AssociationId};
use crate::units::{Tres, format_moment};

pub const MANUAL: Manual = Manual(
    "Usage: sreport [OPTIONS] REPORT [CONDITIONS]
Reports what was used over a period: yesterday, unless Start= and End= say otherwise.

Reports:     cluster Utilization, cluster AccountUtilizationByUser,
             cluster UserUtilizationByAccount, user TopUsage
Conditions:  Start=TIME End=TIME Accounts=LIST Users=LIST Format=LIST Tree TopCount=N

  -a, --all_clusters, --local  this cluster is the only one
  -n, --noheader             no headings
  -p, --parsable             a | after each value
  -P, --parsable2            a | between values
  -Q, --quiet                no warnings
  -t=UNIT                    Seconds, Minutes, Hours, Percent, SecPer, MinPer or HourPer
  -T, --tres=LIST            the resources, such as gres/gpu,billing; cpu unless given
  -h, --help                 show this help
  -v, --verbose              not supported
",
);

/// One resource, for one association or for the cluster.
struct Row<'a> {
    cluster: &'a str,
    account: String,
    login: &'a str,
    resource: &'a str,
    /// In seconds of the resource.
    used: u64,
    available: u64,
}

#[derive(Clone, Copy)]
enum Value {
    Text(for<'a> fn(&'a Row<'a>) -> &'a str),
    Time(fn(&Row) -> u64),
}

/// Time out of service and time kept for planned jobs are not recorded, and count as idle.
const FIELDS: &[TableField<Value>] = &[
    TableField::new("Ac|counts", "Account", 15, Value::Text(|row| &row.account)),
    TableField::new("Al|located", "Allocated", 8, Value::Time(|row| row.used)),
    TableField::new("Clusters", "Cluster", 9, Value::Text(|row| row.cluster)),
    TableField::new("Down", "Down", 8, Value::Time(|_| 0)),
    TableField::new("Energy", "Energy", 8, Value::Time(|_| 0)),
    TableField::new("Idle", "Idle", 8, Value::Time(|row| row.available.saturating_sub(row.used))),
    TableField::new("Login", "Login", 9, Value::Text(|row| row.login)),
    TableField::new("Pl|annedDown", "Planned", 8, Value::Time(|_| 0)),
    TableField::new("Proper", "Proper Name", 15, Value::Text(|_| "")),
    TableField::new("Reported", "Reported", 8, Value::Time(|row| row.available)),
    TableField::new("TresName", "TRES Name", 14, Value::Text(|row| row.resource)),
    TableField::new("Used", "Used", 8, Value::Time(|row| row.used)),
];

pub fn run(context: &mut Context) -> Result<(), Stop> {
    let options = MANUAL.parse(&context.arguments)?;
    let controller = context.controller();
    let query = Query::parse(controller.site(), controller.now(), &options)?;
    let rows = rows(controller, &query);
    let style = options.table_style();
    let mut text = if style.has_heading { title(&query) } else { String::new() };
    let table = table(&query, &rows, style).map_err(|name| format!(" Unknown field '{name}'\n"))?;
    text += &table.heading();
    text.extend(rows.iter().map(|row| table.line(&|field| row.text(field, query.unit))));
    context.print(&text);
    Ok(())
}

fn title(query: &Query) -> String {
    let period = format!("{} - {}", format_moment(query.start), format_moment(query.end - 1));
    let timed = format!("{period} ({} secs)", query.end - query.start);
    let subject = match query.report {
        Report::Utilization => format!("Cluster Utilization {period}"),
        Report::AccountsByUser => format!("Cluster/Account/User Utilization {timed}"),
        Report::UsersByAccount => format!("Cluster/User/Account Utilization {timed}"),
        Report::TopUsers => format!("Top {} Users {timed}", query.top_count),
    };
    let resource = if query.names_resources { "TRES" } else { "CPU" };
    let unit = match query.unit {
        Unit::Time(unit) => format!("{resource} {}", unit.name),
        Unit::Percent => "Percentage of Total".into(),
        Unit::Both(unit) => format!("{resource} {}/Percentage of Total", unit.name),
    };
    format!("{rule}\n{subject}\nUsage reported in {unit}\n{rule}\n", rule = "-".repeat(80))
}

/// The columns of times widen to fit.
fn table(query: &Query, rows: &[Row], style: TableStyle) -> Result<Table<Value>, String> {
    let (resource, energy) = if query.names_resources { ("TresName,", "") } else { ("", ",Energy") };
    let standard = match query.report {
        Report::Utilization => format!("Cluster,{resource}Allocated,Down,PlannedDown,Idle,Planned,Reported"),
        Report::AccountsByUser if query.is_tree => {
            format!("Cluster,Account%-20,Login,Proper,{resource}Used{energy}")
        }
        Report::AccountsByUser => format!("Cluster,Account,Login,Proper,{resource}Used{energy}"),
        Report::UsersByAccount | Report::TopUsers => {
            format!("Cluster,Login,Proper,Account,{resource}Used{energy}")
        }
    };
    let mut table = Table::new(query.format.unwrap_or(&standard), FIELDS, style)?;
    let least = if matches!(query.unit, Unit::Both(_)) { 17 } else { 0 };
    table.widen(&|field| match field.value {
        Value::Time(_) => rows.iter().map(|row| row.text(field, query.unit).len()).fold(least, usize::max),
        Value::Text(_) => 0,
    });
    Ok(table)
}

fn rows<'a>(controller: &'a Controller, query: &'a Query) -> Vec<Row<'a>> {
    let site = controller.site();
    let is_this = |name: &&str| name.eq_ignore_ascii_case(&site.config.cluster_name);
    if !query.clusters.is_empty() && !query.clusters.iter().any(is_this) {
        return Vec::new();
    }
    // The records begin with the first job that is still in them.
    let first_start =
        controller.history().chain(controller.active_jobs()).filter_map(|job| job.start_time).min();
    let (start, end) =
        (query.start.max(first_start.unwrap_or(controller.now())), query.end.min(controller.now()));
    let Ok(seconds @ 1..) = u64::try_from(end - start) else { return Vec::new() };
    let usage = Usage::between(controller, start, end, None);
    let capacity = capacity(site, site.node_ids());
    let listed = associations(&site.accounts, &usage, query);
    let mut rows = Vec::new();
    for (&id, indented) in listed.iter().zip(indented_accounts(&site.accounts, &listed)) {
        let account = if query.is_tree { &indented } else { indented.trim_start() };
        rows.extend(query.resources.iter().map(|(name, tres)| {
            Row {
                cluster: &site.config.cluster_name,
                account: account.to_owned(),
                login: user_name(&site.accounts, id),
                resource: name,
                used: tres.as_ref().map_or(0, |tres| usage.of(id, tres)),
                available: tres
                    .as_ref()
                    .and_then(|tres| capacity.get(tres))
                    .map_or(0, |amount| amount.saturating_mul(seconds)),
            }
        }));
    }
    rows
}

fn associations(accounts: &Accounts, usage: &Usage, query: &Query) -> Vec<AssociationId> {
    if query.report == Report::Utilization {
        return vec![Accounts::ROOT];
    }
    let is_in_account = |id| {
        accounts
            .lineage(id)
            .any(|above| query.accounts.contains(&accounts.association(above).account.as_str()))
    };
    let mut listed = accounts.subtree(Accounts::ROOT);
    listed.retain(|&id| {
        usage.has_any(id)
            && (query.accounts.is_empty() || is_in_account(id))
            && (query.users.is_empty() || query.users.contains(&user_name(accounts, id)))
            && (query.report == Report::AccountsByUser || accounts.association(id).user.is_some())
    });
    if query.report != Report::AccountsByUser {
        let first = query.resources[0].1.clone().unwrap_or(Tres::Cpu);
        listed.sort_by_key(|&id| std::cmp::Reverse(usage.of(id, &first)));
    }
    if query.report == Report::TopUsers {
        listed.truncate(query.top_count);
    }
    listed
}

impl Row<'_> {
    fn text(&self, field: &TableField<Value>, unit: Unit) -> String {
        let seconds = match field.value {
            Value::Text(text) => return text(self).to_owned(),
            Value::Time(seconds) => seconds(self) as f64,
        };
        let percent = 100.0 * seconds / self.available.max(1) as f64;
        match unit {
            Unit::Time(unit) => format!("{:.0}", seconds / unit.seconds as f64),
            Unit::Percent => format!("{percent:.2}%"),
            Unit::Both(unit) => format!("{:.0}({percent:.2}%)", seconds / unit.seconds as f64),
        }
    }
}
