//! A real cluster's queue at one moment, as Slurm's own commands print it.
//!
//! A site's `snapshot.txt` is in the same format, less all that the simulation has no use for.

mod job;
mod output;
mod shares;
mod write;

use std::collections::BTreeSet;

pub use job::{SnapshotJob, resource};
pub use output::{Fault, Output, Place, Record, without_brackets};
pub use shares::ShareRow;
pub use write::without_strangers;

use crate::input::limits;
use crate::site::SNAPSHOT_FILE;
use crate::units::{Looking, Time, format_moment_as, parse_duration, parse_moment};

/// Prints a snapshot, and the cluster's description with it. It changes nothing.
pub const COMMAND: &str = include_str!("command.txt").trim_ascii_end();

/// In a node's state, each of these keeps new jobs off it.
const DOWN_STATES: [&str; 5] = ["DOWN", "NOT_RESPONDING", "*", "INVAL", "UNKNOWN"];
const DRAINED_STATES: [&str; 2] = ["DRAIN", "FAIL"];

pub struct Snapshot<'a> {
    pub taken: Time,
    /// Who took it.
    pub user: Option<&'a str>,
    pub closed_nodes: Vec<ClosedNode<'a>>,
    pub reservations: Vec<SnapshotReservation<'a>>,
    /// An account comes before all that is in it.
    pub shares: Vec<ShareRow<'a>>,
    /// Those that run or wait, by id.
    pub jobs: Vec<SnapshotJob<'a>>,
}

pub struct ClosedNode<'a> {
    pub name: &'a str,
    pub is_down: bool,
    pub is_drained: bool,
    pub reason: &'a str,
}

pub struct SnapshotReservation<'a> {
    pub name: &'a str,
    pub start: Time,
    pub end: Time,
    pub nodes: &'a str,
    pub flags: Vec<&'a str>,
    pub users: Vec<&'a str>,
    pub accounts: Vec<&'a str>,
}

impl<'a> Snapshot<'a> {
    /// A site's `snapshot.txt`.
    pub fn read(text: &'a str) -> Result<Self, Fault> {
        let mut output = Output::default();
        output.read(SNAPSHOT_FILE, text)?;
        let start = Place { file: SNAPSHOT_FILE, line: 1 };
        Self::within(&output)?.ok_or_else(|| start.fault("a snapshot starts with `Snapshot=1`"))
    }

    /// `None` if the output says nothing of the queue.
    pub fn within(output: &Output<'a>) -> Result<Option<Self>, Fault> {
        let Some(taken) = time_taken(output)? else { return Ok(None) };
        let (mut jobs, mut holdings, mut tasks) = (Vec::with_capacity(output.records.len()), 0, 0_usize);
        for record in output.records_of("JobId") {
            let Some(job) = SnapshotJob::read(record, taken)? else { continue };
            (holdings, tasks) = (holdings + job.holdings.len(), tasks.saturating_add(job.array_tasks()));
            let fits = limits::SNAPSHOT_HOLDINGS.check(holdings).and(limits::SNAPSHOT_TASKS.check(tasks));
            fits.map_err(|refusal| record.place.fault(refusal))?;
            jobs.push(job);
        }
        jobs.sort_by_cached_key(|job| job.id);
        jobs.dedup_by_key(|job| job.id);
        let user = output.records_of("Snapshot").find_map(|header| header.get("User"));
        let at_work: BTreeSet<&str> = jobs.iter().map(|job| job.user).chain(user).collect();
        let has_work = |name: &str| at_work.contains(name);
        Ok(Some(Self {
            taken,
            user,
            closed_nodes: output.records_of("NodeName").filter_map(ClosedNode::read).collect(),
            reservations: output
                .records_of("ReservationName")
                .filter_map(SnapshotReservation::read)
                .collect(),
            shares: shares::read(output, &has_work),
            jobs,
        }))
    }
}

/// `14:05 UTC on 13 Jan 2026`.
pub fn time_in_words(time: Time) -> String {
    format_moment_as(time, "%H:%M UTC on %-d %b %Y")
}

fn time_taken(output: &Output) -> Result<Option<Time>, Fault> {
    let advice = "send the output to a file, and use that";
    let mut headers = output.records_of("Snapshot");
    match (headers.next(), headers.next(), output.records_of("SnapshotEnd").next()) {
        (_, Some(second), _) => Err(second.place.fault("a second snapshot starts here; give one at a time")),
        (Some(header), ..) if header.name() != "1" => {
            Err(header.place.fault("this snapshot is for a newer Sandbatch"))
        }
        (Some(header), _, Some(_)) => header.need("Taken", moment).map(Some),
        (Some(header), _, None) => {
            let last = output.records.last().unwrap_or(header).place;
            Err(last.fault(format!("the snapshot is cut short, since it has no `SnapshotEnd=1`; {advice}")))
        }
        (None, _, Some(end)) => {
            Err(end.place.fault(format!("the start of the snapshot, `Snapshot=1`, is missing; {advice}")))
        }
        // `scontrol show job` alone: it cannot have been run before the last thing that it tells of.
        (None, _, None) => {
            let latest = |job: &Record| {
                let running_until =
                    || Some(moment(job.get("StartTime")?)? + parse_duration(job.get("RunTime")?)?);
                let is_running = job.get("JobState") == Some("RUNNING");
                job.get("SubmitTime").and_then(moment).max(running_until().filter(|_| is_running))
            };
            Ok(output.records_of("JobId").filter_map(latest).max())
        }
    }
}

/// `2026-01-13T10:00:00`, and none of the forms that depend on today's date.
fn moment(text: &str) -> Option<Time> {
    parse_moment(text, 0, Looking::Back).ok().filter(|_| text.len() == 19 && text.as_bytes()[4] == b'-')
}

impl<'a> ClosedNode<'a> {
    fn read(record: &Record<'a>) -> Option<Self> {
        let state = record.get("State")?;
        // A node that is only switched off comes back for a job.
        let parts = || state.split('+').filter(|part| !part.starts_with("POWER"));
        let is_any = |states: &[&str]| parts().any(|part| states.iter().any(|state| part.contains(state)));
        let is_asleep = state.contains("POWER") && !parts().any(|part| part.starts_with("DOWN"));
        let (is_down, is_drained) = (is_any(&DOWN_STATES) && !is_asleep, is_any(&DRAINED_STATES));
        let reason = record.get("Reason").and_then(|reason| reason.split(" [").next()).unwrap_or("not given");
        (is_down || is_drained).then_some(Self { name: record.name(), is_down, is_drained, reason })
    }
}

impl<'a> SnapshotReservation<'a> {
    /// `None` for one that holds no whole nodes.
    fn read(record: &Record<'a>) -> Option<Self> {
        let list = |key| {
            let items = record.get(key).into_iter().flat_map(|list| list.split(','));
            items.filter(|item| !item.starts_with('-')).collect()
        };
        Some(Self {
            name: record.name(),
            start: moment(record.get("StartTime")?)?,
            end: moment(record.get("EndTime")?)?,
            nodes: record.get("Nodes").filter(|_| !record.has("CoreIDs"))?,
            flags: list("Flags"),
            users: list("Users"),
            accounts: list("Accounts"),
        })
    }
}
