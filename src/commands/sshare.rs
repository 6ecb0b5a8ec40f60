//! `sshare`: shares, usage and the fair-share factor that follows from them.

use super::Context;
use super::accounting::{Usage, format_limit, indented_accounts, tracked_resources, user_name};
use super::columns::{Table, TableField};
use super::options::{Manual, Options, Stop};
use crate::sched::{Controller, Standing};
use crate::site::{Accounts, Association, AssociationId, Holder, Limit, UserId};
use crate::units::{MINUTE, Time, Tres};

pub const MANUAL: Manual = Manual(
    "Usage: sshare [OPTIONS]
Shows each account's share of the cluster, its recent usage, and your fair-share factor.
  -a, --all                  every user
  -A, --accounts=LIST        only these accounts
  -e, --helpformat           list the names of --format
  -l, --long                 more columns
  -m, --partition            add the association's partition
  -M, --clusters, --cluster=NAME  the cluster to ask
  -n, -h, --noheader         no headings
  -o, --format=LIST          the columns, with widths if wanted: Account%20,User,FairShare
  -p, --parsable             a | after each value
  -P, --parsable2            a | between values
  -u, --users=LIST           these users, not you
  -U, --Users                users only, without the accounts
  -v, --verbose              not supported
      --json, --yaml         not supported
",
);

struct Row<'a> {
    controller: &'a Controller,
    id: AssociationId,
    entry: &'a Association,
    /// Indented.
    account: String,
    standing: Standing,
}

#[derive(Clone, Copy)]
enum Value {
    Text(fn(&Row) -> String),
    Fraction(fn(&Row) -> Option<f64>),
}

use Value::{Fraction, Text};

#[rustfmt::skip]
const FIELDS: &[TableField<Value>] = &[
    TableField::new("Account", "Account", -20, Text(|row| row.account.clone())),
    TableField::new("Cluster", "Cluster", 10, Text(|row| row.controller.site().config.cluster_name.clone())),
    TableField::new("EffectvUsage", "EffectvUsage", 13, Fraction(|row| Some(row.standing.effective_usage))),
    TableField::new("FairShare", "FairShare", 10, Fraction(|row| row.entry.user.map(|_| row.standing.factor))),
    TableField::new("GrpTRESMins", "GrpTRESMins", 30, Text(|row| row.minutes_limit())),
    TableField::new("GrpTRESRaw", "GrpTRESRaw", 30, Text(|row| row.minutes_between(Time::MIN, row.controller.now()))),
    TableField::new("ID", "ID", 6, Text(|row| (row.id.0 + 1).to_string())),
    TableField::new("LevelFS", "LevelFS", 10, Fraction(|row| row.entry.parent.map(|_| row.standing.level))),
    TableField::new("NormShares", "NormShares", 11, Fraction(|row| Some(row.standing.normalised_shares))),
    TableField::new("NormUsage", "NormUsage", 11, Fraction(|row| row.entry.parent.map(|_| row.standing.normalised_usage))),
    TableField::new("Partition", "Partition", 12, Text(|_| String::new())),
    TableField::new("RawShares", "RawShares", 10, Text(|row| row.entry.parent.map(|_| row.entry.shares.to_string()).unwrap_or_default())),
    TableField::new("RawUsage", "RawUsage", 11, Text(|row| (row.standing.raw_usage as u64).to_string())),
    TableField::new("TRESRunMins", "TRESRunMins", 30, Text(|row| row.minutes_between(row.controller.now(), Time::MAX))),
    TableField::new("User", "User", 10, Text(|row| user_name(&row.controller.site().accounts, row.id).into())),
];

pub fn run(context: &mut Context) -> Result<(), Stop> {
    let options = MANUAL.parse(&context.arguments)?;
    if options.has("helpformat") {
        let line = |fields: &[TableField<Value>]| {
            fields.iter().map(|field| format!("{:<17}", field.heading)).collect::<Vec<_>>()
        };
        return Err(Stop::Answer(FIELDS.chunks(4).map(|fields| line(fields).join(" ") + "\n").collect()));
    }
    let table = Table::new(&format(&options), FIELDS, options.table_style());
    let table = table.map_err(|name| format!("sshare: error: Invalid field requested: \"{name}\"\n"))?;
    let controller = context.controller();
    let accounts = &controller.site().accounts;
    let listed = chosen(accounts, context.user, &options);
    let mut text = options.cluster_line("sshare", controller.site())? + &table.heading();
    for (&id, account) in listed.iter().zip(indented_accounts(accounts, &listed)) {
        let row = Row {
            controller,
            id,
            entry: accounts.association(id),
            account,
            standing: controller.standing(id),
        };
        text += &table.line(&|field| match field.value {
            Text(text) => text(&row),
            Fraction(value) => {
                value(&row).map(|value| fraction(value, table.room_for(field))).unwrap_or_default()
            }
        });
    }
    context.print(&text);
    Ok(())
}

fn format(options: &Options) -> String {
    let partition = if options.has("partition") { "Partition," } else { "" };
    let rest = match options.has("long") {
        true => "NormUsage,EffectvUsage,FairShare,LevelFS,GrpTRESMins,TRESRunMins",
        false => "EffectvUsage,FairShare",
    };
    options
        .value("format")
        .map_or(format!("Account,User,{partition}RawShares,NormShares,RawUsage,{rest}"), String::from)
}

fn chosen(accounts: &Accounts, caller: UserId, options: &Options) -> Vec<AssociationId> {
    let users = options.list("users").unwrap_or(vec![&accounts.user(caller).name]);
    let has_all_users = options.has("all") || users == ["-1"];
    let named_accounts = options.list("accounts");
    let mut listed = accounts.subtree(Accounts::ROOT);
    listed.retain(|&id| {
        let is_named = |name: &&str| name.eq_ignore_ascii_case(&accounts.association(id).account);
        let is_wanted = match user_name(accounts, id) {
            "" => !options.has("Users"),
            user => has_all_users || users.contains(&user),
        };
        is_wanted && named_accounts.as_ref().is_none_or(|names| names.iter().any(is_named))
    });
    listed
}

/// With six decimals, or with an exponent if they do not fit.
fn fraction(value: f64, room: usize) -> String {
    let plain = format!("{value:.6}");
    if plain.len() <= room || !value.is_finite() {
        return plain;
    }
    let scientific = format!("{value:.*e}", room.saturating_sub(6));
    let (digits, exponent) = scientific.split_once('e').unwrap_or_default();
    format!("{digits}e{:+03}", exponent.parse::<i32>().unwrap_or(0))
}

impl Row<'_> {
    fn minutes_limit(&self) -> String {
        let limit = Limit::named(Holder::Association, "GrpTRESMins")
            .map(|(limit, _)| limit.of_association(self.entry));
        limit.map(|limit| format_limit(&limit, "")).unwrap_or_default()
    }

    /// Each resource times the minutes for which this association's jobs hold it.
    fn minutes_between(&self, start: Time, end: Time) -> String {
        let usage = Usage::between(self.controller, start, end, Some(self.id));
        let item = |name: String| {
            format!(
                "{name}={}",
                Tres::parse(&name).map_or(0, |tres| usage.of(self.id, &tres)) / MINUTE as u64
            )
        };
        tracked_resources(self.controller.site())
            .into_iter()
            .map(|resource| item(resource.name))
            .collect::<Vec<_>>()
            .join(",")
    }
}

#[cfg(test)]
mod tests {
    use super::fraction;

    #[test]
    fn a_fraction_that_does_not_fit_gets_an_exponent() {
        assert_eq!(
            [0.125, 1975.52, f64::INFINITY].map(|value| fraction(value, 10)),
            ["0.125000", "1.9755e+03", "inf"]
        );
    }
}
