//! Tries a snapshot's jobs on the site, and reports how they fare.

use std::collections::BTreeMap;

use super::{Kind, Report};
use crate::sched::{Hold, JobId};
use crate::sim::Simulation;
use crate::site::Site;
use crate::snapshot::{Output, Snapshot, time_in_words};
use crate::units::count_of;

pub const LEFT_OUT: &str = "The queue is left out";
/// How many causes of losing jobs are listed.
const MOST_CAUSES: usize = 5;

pub fn is_usable(site: &Site, snapshot: &Snapshot, output: &Output, report: &mut Report) -> bool {
    if let Err(cause) = check_visibility(snapshot, output) {
        report.add(Kind::Contradiction, format!("{LEFT_OUT}: {cause}."));
        return false;
    }
    let (simulation, left_out) = Simulation::from_snapshot(site, snapshot, 0);
    if let Some((id, cause)) = left_out.first().filter(|_| 2 * left_out.len() > snapshot.jobs.len()) {
        let message =
            format!("This is the queue of another cluster than {}. Job {id}: {cause}", site.about.title);
        report.add(Kind::Error, message);
        return false;
    }
    let running = snapshot.jobs.iter().filter(|job| job.start_time.is_some()).count();
    let users = snapshot.shares.iter().filter(|row| row.user.is_some()).count();
    let message = format!(
        "The queue at {}: {running} running and {} waiting jobs, {} out of service, {} and {}.",
        time_in_words(snapshot.taken),
        snapshot.jobs.len() - running,
        count_of(snapshot.closed_nodes.len(), "node"),
        count_of(snapshot.reservations.len(), "reservation"),
        count_of(users, "fair share"),
    );
    report.add(Kind::Taken, message);
    if output.records_of("Snapshot").next().is_none() {
        report.add(
            Kind::Assumed,
            "The time of the queue is the latest that any job tells of, and is taken as UTC.",
        );
    }
    report.add(Kind::Assumed, "Run times are not known, and later jobs are like those that were running.");

    let is_held =
        |id| simulation.controller().job(JobId(id)).is_some_and(|job| job.hold == Some(Hold::Admin));
    let held = snapshot.jobs.iter().filter(|job| is_held(job.id));
    let reasons = tally(held.map(|job| job.record.get("Reason").unwrap_or("None")));
    for (reason, count) in reasons {
        report.add(
            Kind::Assumed,
            format!(
                "{} with the reason {reason} stay held, since nothing here lifts it.",
                count_of(count, "job")
            ),
        );
    }
    for (cause, count) in tally(left_out.iter().map(|(_, cause)| cause.as_str())) {
        report.add(Kind::Skipped, format!("{}. {cause}", count_of(count, "job")));
    }
    let partial = output.records_of("ReservationName").count() - snapshot.reservations.len();
    if partial > 0 {
        report.add(
            Kind::Skipped,
            format!("{} of single cores or of licences.", count_of(partial, "reservation")),
        );
    }
    true
}

/// With `PrivateData=jobs` a user sees only their own, and the cluster would look idle.
pub fn check_visibility(snapshot: &Snapshot, output: &Output) -> Result<(), String> {
    let allocated: u64 =
        output.records_of("NodeName").filter_map(|node| node.number::<u32>("CPUAlloc")).map(u64::from).sum();
    let seen: u64 = snapshot.jobs.iter().flat_map(|job| &job.holdings).map(|held| u64::from(held.cpus)).sum();
    // Jobs start and end while the commands run, so the two seldom agree exactly.
    let is_private = output.setting("PrivateData").is_none_or(|hidden| hidden.contains("jobs"));
    if is_private && 2 * seen < allocated {
        return Err(format!(
            "{allocated} CPUs are allocated, but the jobs shown hold only {seen}, so this cluster hides other users' \
             jobs; its administrators can publish a snapshot with names removed"
        ));
    }
    Ok(())
}

/// The commonest first.
fn tally<'a>(items: impl Iterator<Item = &'a str>) -> Vec<(&'a str, usize)> {
    let mut counts = BTreeMap::new();
    items.for_each(|item| *counts.entry(item).or_insert(0) += 1);
    let mut counts: Vec<(&str, usize)> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    if let Some(others) = counts.get(MOST_CAUSES..).filter(|others| others.len() > 1) {
        let sum = others.iter().map(|(_, count)| count).sum();
        counts.splice(MOST_CAUSES.., [("(various)", sum)]);
    }
    counts
}
