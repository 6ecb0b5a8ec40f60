//! Writes a snapshot with only what the simulation reads, and if asked with other names.

use std::collections::BTreeMap;

use super::{Snapshot, SnapshotJob};
use crate::site::{ACCOUNTS_CFG, SNAPSHOT_FILE, Site, SiteFiles};
use crate::units::format_moment;

/// The fields of a job that are copied. After `=` stands the value that goes without saying.
const JOB_FIELDS: &str = "ArrayJobId ArrayTaskId ArrayTaskThrottle JobState Priority Nice=0 Dependency Requeue=1 \
    TimeLimit TimeMin SubmitTime Deadline Partition ReqNodeList ExcNodeList NumNodes NumTasks=1 CPUs/Task=1 \
    ReqB:S:C:T=0:0:*:* NtasksPerN:B:S:C=0:0:*:* MinCPUsNode=1 MinMemoryCPU MinMemoryNode MinTmpDiskNode=0 Features \
    Gres OverSubscribe=OK Shared=OK Contiguous=0 Licenses CpusPerTres MemPerTres TresPerJob TresPerNode TresPerTask";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Named {
    User,
    Account,
    Qos,
    Reservation,
    Job,
    /// That of a user whom one can play.
    OwnJob,
}

/// Hands out `user1`, `user2` and so on in order of first use.
#[derive(Default)]
struct Names<'a> {
    are_removed: bool,
    /// Then only strangers and their jobs lose theirs: the session's actions may name all else.
    is_for_session: bool,
    /// The accounts and QOS that it names are public anyway.
    site: Option<&'a Site>,
    given: BTreeMap<Named, BTreeMap<String, usize>>,
}

/// A site's files, in which the snapshot's users who cannot be played, and their jobs, are numbered.
pub fn without_strangers(mut files: SiteFiles) -> SiteFiles {
    let Some(text) = files.0.get(SNAPSHOT_FILE).cloned() else { return files };
    let Ok(snapshot) = Snapshot::read(&text) else { return files };
    let site = Site::read(&files, &[]).site;
    let mut names = Names { are_removed: true, is_for_session: true, site: Some(&site), ..Names::default() };
    files.0.insert(SNAPSHOT_FILE.into(), snapshot.write_with(&mut names));
    if let Some(accounts) = files.0.get_mut(ACCOUNTS_CFG) {
        let renamed = |line: &str| match line.strip_prefix("User - '").and_then(|rest| rest.split_once('\''))
        {
            Some((user, rest)) => format!("User - '{}'{rest}", names.of(Named::User, user)),
            None => line.to_owned(),
        };
        *accounts = accounts.split_inclusive('\n').map(renamed).collect();
    }
    files
}

impl Snapshot<'_> {
    /// Without commands, folders, comments and all else that does not bear on scheduling.
    pub fn write(&self) -> String {
        self.write_with(&mut Names::default())
    }

    /// Fit to publish: users, jobs and reservations are numbered, and so are the accounts and QOS
    /// that `site` does not name.
    pub fn write_without_names(&self, site: Option<&Site>) -> String {
        self.write_with(&mut Names { are_removed: true, site, ..Names::default() })
    }

    fn write_with(&self, names: &mut Names) -> String {
        let user = self.user.filter(|_| !names.are_removed || names.is_for_session);
        let user = user.map(|user| format!(" User={}", names.of(Named::User, user)));
        let mut text =
            format!("Snapshot=1 Taken={}{}\n", format_moment(self.taken), user.unwrap_or_default());
        // Jobs come first, so that the numbers do not follow the alphabet of the real names.
        self.jobs.iter().for_each(|job| text += &job_line(job, names));
        for node in &self.closed_nodes {
            let states = [node.is_down.then_some("DOWN"), node.is_drained.then_some("DRAIN")];
            let state = states.into_iter().flatten().collect::<Vec<_>>().join("+");
            let reason = if names.are_removed { "withheld" } else { node.reason };
            text += &format!("NodeName={} State={state} Reason={reason}\n", node.name);
        }
        for reservation in &self.reservations {
            text += &format!(
                "ReservationName={} StartTime={} EndTime={} Nodes={} Flags={} Users={} Accounts={}\n",
                names.of(Named::Reservation, reservation.name),
                format_moment(reservation.start),
                format_moment(reservation.end),
                reservation.nodes,
                reservation.flags.join(","),
                names.of_each(Named::User, &reservation.users),
                names.of_each(Named::Account, &reservation.accounts),
            );
        }
        text + &self.share_table(names) + "SnapshotEnd=1\n"
    }

    fn share_table(&self, names: &mut Names) -> String {
        // Each row's path from the root, with users before accounts. Sorting these gives the tree.
        let mut lines: Vec<(Vec<(bool, String)>, String)> = Vec::new();
        for row in &self.shares {
            let account = names.of(Named::Account, row.account);
            let user = row.user.map(|user| names.of(Named::User, user));
            let mut path = row.parent.map(|parent| lines[parent].0.clone()).unwrap_or_default();
            let factor = row.factor.map(|factor| factor.to_string()).unwrap_or_default();
            let (indent, name) = (" ".repeat(path.len()), user.as_deref().unwrap_or_default());
            let line = format!("{indent}{account}|{name}|{}|{}|{factor}\n", row.shares, row.usage);
            path.push((user.is_none(), user.unwrap_or(account)));
            lines.push((path, line));
        }
        lines.sort();
        let heading = "Account|User|RawShares|RawUsage|FairShare\n".to_owned();
        lines.into_iter().fold(heading, |table, (_, line)| table + &line)
    }
}

fn job_line(job: &SnapshotJob, names: &mut Names) -> String {
    let (record, request) = (&job.record, &job.request);
    let mut line = format!("JobId={}", job.id);
    let mut add = |key: &str, value: &str| line.extend([" ", key, "=", value]);
    let kind = if names.is_playable(job.user) { Named::OwnJob } else { Named::Job };
    add("JobName", &names.of(kind, request.name.as_deref().unwrap_or_default()));
    add("UserId", &names.of(Named::User, job.user));
    let named = [("Account", Named::Account), ("QOS", Named::Qos), ("Reservation", Named::Reservation)];
    for (key, kind) in named {
        record.get(key).inspect(|name| add(key, &names.of(kind, name)));
    }
    for field in JOB_FIELDS.split(' ') {
        let (key, usual) = field.split_once('=').unwrap_or((field, ""));
        let is_needed = |&value: &&str| value != usual || key == "NumTasks" && request.tasks.is_some();
        record.get(key).filter(is_needed).inspect(|value| add(key, value));
    }
    let Some(start) = job.start_time else {
        // What follows a reason's first word may name nodes or people.
        record
            .get("Reason")
            .and_then(|reason| reason.split([',', ' ', '_']).next())
            .inspect(|it| add("Reason", it));
        request.begin.or(job.eligible_time).inspect(|&time| add("EligibleTime", &format_moment(time)));
        add("ReqTRES", &format!("node={}", request.nodes.map_or(1, |(least, _)| least)));
        return line + "\n";
    };
    add("StartTime", &format_moment(start));
    job.end_time.inspect(|&end| add("EndTime", &format_moment(end)));
    if record.has("CPU_IDs") {
        let details = record.fields.iter().skip_while(|(key, _)| *key != "Nodes");
        details
            .take_while(|(key, _)| ["Nodes", "CPU_IDs", "Mem", "GRES", "GRES_IDX"].contains(key))
            .filter(|(_, value)| !value.is_empty())
            .for_each(|(key, value)| add(key, value));
    } else {
        for key in ["NodeList", "NumCPUs", "AllocTRES", "TRES"] {
            record.get(key).inspect(|value| add(key, value));
        }
    }
    line + "\n"
}

impl Names<'_> {
    fn is_playable(&self, user: &str) -> bool {
        self.is_for_session
            && self.site.is_some_and(|site| site.about.personas.iter().any(|it| it.user == user))
    }

    fn is_kept(&self, kind: Named, name: &str) -> bool {
        let accounts = self.site.map(|site| &site.accounts);
        match kind {
            _ if !self.are_removed => true,
            Named::User => name == "root" || self.is_playable(name),
            Named::Job => false,
            _ if self.is_for_session => true,
            Named::Account => {
                name == "root" || accounts.is_some_and(|all| all.find_association(name, None).is_some())
            }
            Named::Qos => name == "normal" || accounts.is_some_and(|all| all.qos_named(name).is_some()),
            Named::Reservation | Named::OwnJob => false,
        }
    }

    fn of(&mut self, kind: Named, name: &str) -> String {
        if self.is_kept(kind, name) {
            return name.replace(" UserId=", " ");
        }
        let word = match kind {
            Named::User => "user",
            Named::Account => "account",
            Named::Qos => "qos",
            Named::Reservation => "reservation",
            Named::Job | Named::OwnJob => "job",
        };
        let given = self.given.entry(kind).or_default();
        let next = given.len() + 1;
        format!("{word}{}", given.entry(name.to_owned()).or_insert(next))
    }

    fn of_each(&mut self, kind: Named, names: &[&str]) -> String {
        names.iter().map(|name| self.of(kind, name)).collect::<Vec<_>>().join(",")
    }
}
