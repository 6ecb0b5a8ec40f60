use expect_test::expect;

use super::{Outcome, Replay, Trace};
use crate::sim::Chance;
use crate::site::Site;

/// What the lab's `sacct` printed.
const LOG: &str = include_str!("../../tests/slurm-lab/snapshots/log.txt");

fn replay(text: &str, overrides: &[&str]) -> Outcome {
    let trace = Trace::read("log", text).unwrap();
    let overrides: Vec<String> = overrides.iter().map(|&line| line.into()).collect();
    let site = trace.site.as_ref().map_or_else(Site::lab, |files| Site::read(files, &overrides).site);
    let user = site.accounts.user_named("alice").unwrap();
    let mut replay = Replay::new(trace, site, user);
    while replay.step() {}
    replay.finish()
}

/// Each job is its submit time, run time, processors and time limit.
fn swf(processors: u32, jobs: &[[i64; 4]]) -> String {
    let line = |(number, [submit, run, cpus, limit]): (usize, &[i64; 4])| {
        format!("{number} {submit} 10 {run} {cpus} -1 -1 {cpus} {limit} -1 1 1 1 -1 -1 -1 -1 -1\n")
    };
    format!("; MaxProcs: {processors}\n{}", jobs.iter().enumerate().map(line).collect::<String>())
}

#[test]
fn backfill_lets_a_short_job_pass_and_builtin_does_not() {
    let text =
        swf(4, &[[0, 1200, 3, 1200], [0, 600, 4, 600], [60, 300, 1, 300], [60, 0, 9, 60], [60, -1, 1, 60]]);
    let (builtin, backfill) = (replay(&text, &["SchedulerType=sched/builtin"]), replay(&text, &[]));
    let figures = builtin.replayed.unwrap();
    assert_eq!((figures.jobs, figures.mean_wait, figures.longest_wait, figures.span), (3, 980.0, 1740, 2100));
    assert_eq!(figures.cpu_use, 0.75);
    assert_eq!((backfill.replayed.unwrap().mean_wait, backfill.backfilled), (400.0, 1));
    assert_eq!((builtin.recorded.unwrap().mean_wait, builtin.skipped.values().sum::<usize>()), (10.0, 2));
}

#[test]
fn without_backfill_each_job_starts_when_those_before_it_have_left_room() {
    let (mut chance, mut submit) = (Chance::new(1, "trace", &[]), 0);
    let job = |_| {
        submit += 100 * chance.below(4) as i64;
        let run = 100 * chance.below(12) as i64;
        [submit, run, 1 + chance.below(16) as i64, run + 100 * chance.below(2) as i64]
    };
    let jobs: Vec<[i64; 4]> = (0..200).map(job).collect();
    let (mut free_at, mut last_start, mut total) = ([0; 16], 0, 0);
    for &[submit, run, cpus, _] in &jobs {
        free_at.sort_unstable();
        last_start = free_at[cpus as usize - 1].max(submit).max(last_start);
        free_at[..cpus as usize].fill(last_start + run);
        total += last_start - submit;
    }
    let figures = replay(&swf(16, &jobs), &["SchedulerType=sched/builtin"]).replayed.unwrap();
    assert_eq!((figures.jobs, figures.mean_wait), (200, total as f64 / 200.0));
}

#[test]
fn the_labs_log_replays_as_it_was_recorded() {
    let cancelled = "14|x|bob|general|a100|normal|2026-12-25T11:24:00|Unknown|None|2026-12-25T11:24:09|00:02:00|1||CANCELLED";
    let outcome = replay(&format!("{LOG}{cancelled}"), &[]);
    let (replayed, recorded) = (outcome.replayed.unwrap(), outcome.recorded.unwrap());
    assert_eq!((replayed.jobs, recorded.jobs, outcome.partitions.len()), (12, 12, 2));
    // Real Slurm takes a second or so to notice that a job has ended.
    assert!(
        (replayed.mean_wait - recorded.mean_wait).abs() < 3.0 && recorded.mean_wait > 40.0,
        "{replayed:?} {recorded:?}"
    );
    assert_eq!(Vec::from_iter(outcome.skipped), [("that never started in the log".to_owned(), 1)]);
}

#[test]
fn a_job_with_no_cpus_is_left_out() {
    let times = "2026-12-25T11:24:00|".repeat(4);
    let row =
        |nodes| format!("14|x|bob|general|a100|normal|{times}00:02:00|{nodes}|cpu=0,gres/gpu=5|COMPLETED\n");
    let outcome = replay(&format!("{LOG}{}{}", row(1), row(2)), &[]);
    let cause = "without a submit time, a run time or CPUs in the log";
    assert_eq!(Vec::from_iter(outcome.skipped), [(cause.to_owned(), 2)]);
}

#[test]
fn a_log_may_have_been_through_a_spreadsheet() {
    let expected = replay(LOG, &[]).replayed;
    let quoted: String = LOG.lines().map(|line| format!("\"{}\"\r\n", line.replace('|', "\",\""))).collect();
    let variants = [
        quoted,
        format!("```text\n{LOG}```\n"),
        LOG.replace('\n', "\r"),
        LOG.replace('|', "\t").replace("25T", "25 "),
        LOG.replace('\n', "|\n"),
        format!("\u{feff}$ sacct -aP\n\n{LOG}{}", LOG.lines().next().unwrap()),
        LOG.replace("|wrap|", "|a|b|"),
    ];
    variants.iter().for_each(|text| assert_eq!(replay(text, &[]).replayed, expected, "{text}"));
}

#[test]
fn the_jobs_of_more_users_than_a_site_holds_are_left_out() {
    let users =
        (0..50_002).chain([7]).map(|user| format!("1 0 0 5 1 -1 -1 {} 60 -1 1 {user}\n", 1 + user % 2));
    let trace = Trace::read(
        "log",
        &format!("; MaxProcs: 4\n{}1 0 0 5 1 -1 -1 3 60 -1 1 7\n", String::from_iter(users)),
    );
    let Trace { jobs, skipped, .. } = trace.unwrap();
    assert_eq!(jobs.len(), 50_002);
    assert_eq!(
        Vec::from_iter(skipped),
        [("of more users, accounts and QOS than a site can hold".to_owned(), 2)]
    );
}

#[test]
fn a_bad_log_gets_its_line_and_cause() {
    let faulty = [
        "",
        "; MaxProcs: many\n",
        "; MaxProcs: 4\n1 0 0 5 1\n",
        "; MaxProcs: 4\n1 0 0 five 1 -1 -1 1 60\n",
        "1 0 0 5 1 -1 -1 1 60\n",
        "JobID|JobName|Partition|Account|AllocCPUS|State|ExitCode\n1|a|b|c|1|COMPLETED|0:0\n",
        "JobID|Submit|Start|End|NCPUS\n1|01/02/2026 10:00|01/02/2026 10:00|01/02/2026 11:00|1\n",
        "JobID|Submit|Start|End|NCPUS\n1|2026-01-02T10:00:00\n",
    ];
    let said = faulty.map(|text| format!("{}\n", Trace::read("log", text).err().unwrap()));
    expect![[r#"
        log:1: there is no job to replay; give an SWF file, or the output of `sacct -P`
        log:1: MaxProcs is not a count of up to ten million
        log:2: an SWF job has 18 numbers, and this line has 5
        log:2: `five` is not a number, so this is neither an SWF job nor the heading of `sacct -P`
        log:1: the size of the cluster is missing; add a line such as `; MaxProcs: 128` at the top
        log:1: the log has no Submit column; make it with `sacct -aXP -S 2026-01-01 -o JobID,User,Account,Partition,QOS,Submit,Eligible,Start,End,Timelimit,AllocTRES`
        log:2: the submit `01/02/2026 10:00` is not a time such as 2026-01-13T10:00:00
        log:2: the heading has 5 columns, and this line has 2
    "#]].assert_eq(&said.concat());
}
