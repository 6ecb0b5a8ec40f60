//! Writes `accounts.cfg` from the tables of `sshare` and `sacctmgr show` in a snapshot.

use std::collections::BTreeMap;

use super::{Kind, Report};
use crate::site::QOS_FLAGS;
use crate::snapshot::{Output, Record, Snapshot};
use crate::units::parse_duration;

/// The columns that name a row, or that have another name in a dump.
const NOT_SETTINGS: [&str; 8] =
    ["Name", "Cluster", "Account", "User", "Partition", "Share", "GraceTime", "Flags"];
/// Values that are shown where nothing was set.
const UNSET: [(&str, &str); 3] = [("PreemptMode", "cluster"), ("UsageFactor", "1.000000"), ("Priority", "0")];
/// Whom to be for the Admin view, which changes only the simulation.
pub const ADMINISTRATOR: &str = "admin";

/// `None` without a snapshot that says who took it.
pub fn write(output: &Output, snapshot: Option<&Snapshot>, report: &mut Report) -> Option<String> {
    let (snapshot, cluster) = (snapshot?, output.setting("ClusterName"));
    let taker = snapshot.user?;
    let is_here = |row: &&Record| cluster.is_none_or(|name| row.name().eq_ignore_ascii_case(name));
    let mut associations = BTreeMap::new();
    for row in output.rows_with("Def QOS").filter(is_here) {
        associations.entry((row.get("Account"), row.get("User"))).or_insert(row);
        if row.get("Partition").is_some() && row.get("User") == Some(taker) {
            report.at(
                Kind::Skipped,
                row.place,
                "an association for one partition counts for all of them here",
            );
        }
    }
    let default_account =
        output.rows_with("Def Acct").find(|row| row.name() == taker).and_then(|row| row.get("Def Acct"));

    let mut text = "# Written by Sandbatch from the output of sshare and sacctmgr.\n".to_owned();
    text.extend(output.rows_with("UsageFactor").map(qos_line));
    let mut parent = "";
    for row in &snapshot.shares {
        let limits =
            associations.get(&(Some(row.account), row.user)).map(|row| settings(row)).unwrap_or_default();
        let Some(above) = row.parent.map(|parent| snapshot.shares[parent].account) else {
            text += &format!("Cluster - '{}'{limits}\n", cluster.unwrap_or("cluster"));
            continue;
        };
        if std::mem::replace(&mut parent, above) != above {
            text += &format!("Parent - '{above}'\n");
        }
        let head = match (row.user, default_account) {
            (Some(user), Some(account)) if user == taker => {
                format!("User - '{user}':DefaultAccount='{account}'")
            }
            (Some(user), _) => format!("User - '{user}'"),
            (None, _) => format!("Account - '{}'", row.account),
        };
        text += &format!("{head}:Fairshare={}{limits}\n", row.shares);
    }
    if snapshot.shares.iter().all(|row| row.user != Some(taker)) {
        let own = snapshot
            .jobs
            .iter()
            .filter(|job| job.user == taker)
            .find_map(|job| job.request.account.as_deref());
        let account = own.or(default_account).unwrap_or("general");
        report.add(
            Kind::Assumed,
            format!("`sshare` does not list {taker}, who joins {account} with no past usage."),
        );
        text += &format!("Parent - 'root'\nAccount - '{account}'\nParent - '{account}'\nUser - '{taker}'\n");
    }
    Some(text + &format!("Parent - 'root'\nUser - '{ADMINISTRATOR}':AdminLevel='Administrator'\n"))
}

fn qos_line(row: &Record) -> String {
    let grace = row.get("GraceTime").and_then(parse_duration).filter(|&grace| grace > 0);
    let flags = row.get("Flags").into_iter().flat_map(|list| list.split(','));
    let flags: Vec<&str> = flags.filter(|flag| QOS_FLAGS.contains(flag)).collect();
    let mut line = format!("QOS - '{}'{}", row.name(), settings(row));
    line.extend(grace.map(|grace| format!(":GraceTime={grace}")));
    line.extend((!flags.is_empty()).then(|| format!(":Flags='{}'", flags.join(","))));
    line + "\n"
}

fn settings(row: &Record) -> String {
    let setting = |&(heading, _): &(&str, &str)| {
        let value = row.get(heading).filter(|&value| !UNSET.contains(&(heading, value)))?;
        let key = if heading == "Def QOS" { "DefaultQOS" } else { heading };
        (!NOT_SETTINGS.contains(&heading)).then(|| format!(":{key}='{value}'"))
    };
    row.fields.iter().filter_map(setting).collect()
}
