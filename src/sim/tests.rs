use std::rc::Rc;

use super::{Load, OPENING, ReclaimError, Simulation, Work};
use crate::sched::{EventKind, JobId, JobState, Origin};
use crate::site::Site;
use crate::units::{DAY, HOUR, MINUTE, Time};

fn aisurrey(load: Load, seed: u64) -> Simulation {
    Simulation::new(Rc::new(Site::aisurrey()), load, seed)
}

fn submit(simulation: &mut Simulation, options: &str, work: Work) -> JobId {
    let submission = simulation.controller().submission("alice", options);
    simulation.submit_modelled(submission, work).unwrap()
}

/// Who submitted what and when, without the ids that other jobs can shift.
fn arrivals(simulation: &Simulation) -> Vec<(Time, String, Option<i64>)> {
    let events = simulation.journal().unwrap().events();
    let events =
        events.filter(|event| event.kind == EventKind::Submitted && event.job.origin == Origin::Background);
    events.map(|event| (event.time, event.job.name.clone(), event.job.time_limit)).collect()
}

fn story(simulation: &Simulation) -> Vec<(Time, JobId, EventKind)> {
    simulation.journal().unwrap().events().map(|event| (event.time, event.job.id, event.kind)).collect()
}

/// The mean share of GPUs in use, and the mean number of waiting jobs, from `start` on.
fn pressure(simulation: &Simulation, start: Time) -> (f64, f64) {
    let gpus: usize = simulation.site().nodes.iter().map(|node| node.gpus.len()).sum();
    let samples: Vec<_> =
        simulation.journal().unwrap().samples().filter(|sample| sample.time >= start).collect();
    let mean = |amount: fn(&super::Sample) -> u32| {
        samples.iter().map(|sample| f64::from(amount(sample))).sum::<f64>() / samples.len() as f64
    };
    (mean(|sample| sample.gpus) / gpus as f64, mean(|sample| sample.waiting_jobs))
}

#[test]
fn each_load_is_heavier_than_the_last_and_steady_at_opening() {
    let mut last = (0.0, 0.0);
    for load in [Load::Quiet, Load::Typical, Load::Busy] {
        let mut simulation = aisurrey(load, 1);
        let at_opening = pressure(&simulation, OPENING - DAY);
        simulation.run_until(OPENING + 2 * DAY);
        simulation.controller().sanity_check();
        let later = pressure(&simulation, OPENING);
        assert!((at_opening.0 - later.0).abs() < 0.12, "{load:?}: {at_opening:?} then {later:?}");
        assert!(later.0 > last.0 && later.1 > last.1, "{load:?}: {later:?} after {last:?}");
        last = later;
    }
}

#[test]
fn the_user_never_shifts_the_arrivals() {
    let mut alone = aisurrey(Load::Quiet, 3);
    let mut with_user = alone.clone();
    submit(
        &mut with_user,
        "-p 3090 --gpus=4 --array=1-20 -t 600",
        Work { length: 5 * HOUR, checkpoint: None },
    );
    alone.run_until(OPENING + DAY);
    with_user.run_until(OPENING + DAY);
    assert_eq!(arrivals(&alone), arrivals(&with_user));
    assert_ne!(story(&alone), story(&with_user));
}

#[test]
fn history_does_not_depend_on_how_time_is_sliced() {
    let mut whole = aisurrey(Load::Quiet, 4);
    let mut sliced = whole.clone();
    whole.run_until(OPENING + 12 * HOUR);
    (OPENING..=OPENING + 12 * HOUR).step_by(36).for_each(|time| sliced.run_until(time));
    assert_eq!(story(&whole), story(&sliced));
    let root = crate::site::Accounts::ROOT;
    assert_eq!(whole.controller().standing(root), sliced.controller().standing(root));
}

#[test]
fn an_imagined_future_cannot_see_the_real_one() {
    let present = aisurrey(Load::Quiet, 5);
    let ends = |mut simulation: Simulation| {
        simulation.run_until(OPENING + 6 * HOUR);
        let ended = simulation.controller().history().filter(|job| job.start_time < Some(OPENING));
        ended.filter(|job| job.end_time > Some(OPENING)).map(|job| (job.id, job.end_time)).collect::<Vec<_>>()
    };
    let (real, imagined) = (ends(present.clone()), ends(present.imagine_future(77, &|_| None)));
    let foreseen = imagined.iter().filter(|end| real.contains(end)).count();
    assert!(imagined.len() > 20 && foreseen * 4 < imagined.len(), "{foreseen} of {}", imagined.len());
    assert_eq!(imagined, ends(present.imagine_future(77, &|_| None)));
}

#[test]
fn a_preempted_job_resumes_from_its_checkpoint_or_starts_again() {
    // 50 minutes of work and 30 of grace come before the owner's hour.
    for (checkpoint, second_run) in [(Some(30 * MINUTE), 2 * HOUR), (None, 3 * HOUR)] {
        let mut simulation = aisurrey(Load::Empty, 0);
        let job =
            submit(&mut simulation, "-p l40s_risk --gpus=1 -t 300", Work { length: 3 * HOUR, checkpoint });
        simulation.run_until(OPENING + 50 * MINUTE);
        simulation.reclaim_node_of(job).unwrap();
        simulation.run_until(OPENING + DAY);
        let runs = simulation.controller().history().filter(|run| run.id == job);
        let runs: Vec<_> = runs.map(|run| (run.state, run.elapsed(simulation.now()))).collect();
        assert_eq!(runs, [(JobState::Preempted, 80 * MINUTE), (JobState::Completed, second_run)]);
    }
}

#[test]
fn only_a_borrowed_node_can_be_reclaimed() {
    let mut simulation = aisurrey(Load::Empty, 0);
    let work = Work { length: HOUR, checkpoint: None };
    let safe = submit(&mut simulation, "-p 3090 --gpus=1", work);
    let unowned = submit(&mut simulation, "-p 3090_risk -w aisurrey11 --gpus=1", work);
    assert_eq!(simulation.reclaim_node_of(safe), Err(ReclaimError::NotRunning));
    simulation.run_until(OPENING + MINUTE);
    assert_eq!(simulation.reclaim_node_of(safe), Err(ReclaimError::NotPreemptible));
    assert_eq!(simulation.reclaim_node_of(unowned), Err(ReclaimError::NoOwner));
}

#[test]
fn a_site_that_describes_no_load_is_kept_busy_whatever_its_partitions_and_limits() {
    let conf = "AccountingStorageEnforce=limits,qos\nNodeName=g[01-16] CPUs=32 RealMemory=256000 Gres=gpu:4\n\
        PartitionName=main Nodes=g[01-16] Default=YES\nPartitionName=test Nodes=g16\n\
        PartitionName=spare Nodes=g[01-16] AllowQos=low\n";
    let accounts = "QOS - 'low'\nCluster - 'c':QOS='normal,low'\nParent - 'root'\n\
        Account - 'big':GrpTRES=cpu=64\nAccount - 'b'\nAccount - 'c'\nAccount - 'd'\n\
        Parent - 'big'\nUser - 'u1'\nUser - 'u2'\nParent - 'b'\nUser - 'u3'\n\
        Parent - 'c'\nUser - 'u4'\nParent - 'd'\nUser - 'u5'\n";
    let files = crate::site::SiteFiles::new(&[("slurm.conf", conf), ("accounts.cfg", accounts)]);
    let simulation = Simulation::new(Rc::new(Site::read(&files, &[]).site), Load::Typical, 1);
    let (used, _) = pressure(&simulation, OPENING - DAY);
    assert!((0.55..0.95).contains(&used), "{used}");
    assert_eq!(simulation.refused, 0);
}
