//! What must hold in any scenario, tried on seeded random ones.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::layout::Islands;
use super::queue::Queue;
use super::{Controller, EventKind, Exit, Job, JobId, JobState, NodeChange, NodeNote, Plan};
use crate::sim::Chance;
use crate::site::{AssociationId, NodeId, Site};
use crate::units::{DAY, HOUR, MINUTE, Tres};

const SEEDS: u64 = 12;
const CONTESTED: [(&str, &str); 6] = [
    ("alice", "3090_risk"),
    ("bob", "3090_risk,3090"),
    ("carol", "pair-project"),
    ("dave", "cogvis-project"),
    ("alice", "rtx_a6000_risk"),
    ("bob", "rtx5000"),
];

fn random_options(chance: &mut Chance) -> String {
    let choices: [&[&str]; 5] = [
        &["", "", "-N 1", "-N 2", "-N 1-3", "-n 5", "-N 2 --ntasks-per-node=2"],
        &["", "--gpus=2", "--gpus=5", "--gres=gpu:1", "--gres=gpu:2", "--gres=gpu:4", "--gres=gpu:8"],
        &["", "-c 4", "-c 12", "-c 30"],
        &["", "", "--mem=100G", "--mem-per-cpu=6G", "--mem=0", "--exclusive"],
        &[
            "",
            "",
            "",
            "",
            "--array=1-4%2",
            "--no-requeue",
            "--nice=500",
            "--signal=B:USR1@60",
            "--begin=now+600",
        ],
    ];
    let words: Vec<&str> = choices.iter().map(|options| *chance.pick(options)).collect();
    format!("{} -t {}", words.join(" "), 10 + chance.below(600))
}

/// Submits, ends and meddles with jobs at random, then lets the queue drain. Returns how many
/// jobs each accepted submission stood for.
fn churn(controller: &mut Controller, seed: u64) -> BTreeMap<JobId, u32> {
    let mut chance = Chance::new(seed, "churn", &[]);
    let admin = controller.site().accounts.user_named("admin").unwrap();
    let mut accepted = BTreeMap::new();
    for _ in 0..120 {
        let ids: Vec<JobId> = controller.active_jobs().map(|job| job.id).collect();
        let someone = if ids.is_empty() { JobId(1) } else { *chance.pick(&ids) };
        let node = NodeId(chance.below(controller.site().nodes.len()));
        match chance.below(20) {
            0 => _ = controller.cancel(someone, admin),
            1 => _ = controller.hold(someone, admin, true),
            2 => _ = controller.requeue(someone, admin, false),
            3 => _ = controller.suspend(someone, admin).or_else(|_| controller.resume(someone, admin)),
            4 => {
                let note = NodeNote { text: "test".into(), user: admin, time: controller.now() };
                controller.change_node(node, NodeChange::Down(note)).unwrap();
            }
            5..8 => controller.job_exited(someone, Exit::Code(chance.below(2) as u8)),
            _ => {
                let (user, partition) = chance.pick(&CONTESTED);
                let options = format!("-p {partition} {}", random_options(&mut chance));
                let tasks = if options.contains("--array") { 4 } else { 1 };
                accepted.extend(controller.sbatch(user, &options).map(|id| (id, tasks)));
            }
        }
        controller.reap();
        controller.wait(chance.below(900) as i64);
    }
    controller.site().node_ids().for_each(|node| _ = controller.change_node(node, NodeChange::Resume));
    for id in controller.active_jobs().map(|job| job.id).collect::<Vec<_>>() {
        _ = (controller.release(id, admin), controller.resume(id, admin));
    }
    for _ in 0..30 {
        controller.wait(DAY);
        // A hold outlasts a requeue.
        let waiting: Vec<_> =
            controller.active_jobs().filter(|job| job.is_pending()).map(|job| job.id).collect();
        waiting.into_iter().for_each(|id| _ = controller.release(id, admin));
    }
    accepted
}

fn quick_lab(settings: &[&str]) -> Controller {
    Controller::for_site(Site::lab_with(&[&["PriorityCalcPeriod=60"], settings].concat()))
}

/// `wait` and `reap` check after every step that no node is over-allocated.
#[test]
fn no_job_is_lost_and_no_node_over_allocated() {
    let mut preemptions = 0;
    for seed in 0..SEEDS {
        let mut controller = quick_lab(&[]);
        let accepted = churn(&mut controller, seed);
        assert_eq!(
            controller.active_jobs().map(|job| (job.id, &job.reason)).collect::<Vec<_>>(),
            [],
            "seed {seed}"
        );
        let mut ended: BTreeMap<JobId, u32> = BTreeMap::new();
        for last_run in controller.history().filter(|run| !run.will_requeue && !run.was_refused()) {
            *ended.entry(last_run.submitted_id()).or_default() += last_run.count();
        }
        assert_eq!(ended, accepted, "seed {seed}");
        preemptions += controller.history().filter(|run| run.state == JobState::Preempted).count();
    }
    assert!(preemptions > 10, "the scenarios should exercise preemption");
}

#[test]
fn charges_equal_rate_times_time() {
    for seed in 0..SEEDS {
        let mut controller = quick_lab(&["PriorityDecayHalfLife=0"]);
        churn(&mut controller, seed);
        controller.wait(2 * HOUR);
        for association in (0..controller.site().accounts.associations.len()).map(AssociationId) {
            let is_below =
                |job: &Job| controller.site().accounts.lineage(job.association).any(|id| id == association);
            let runs = controller.history().filter(|run| is_below(run));
            let cost: f64 = runs.map(|run| run.cost(controller.now())).sum();
            let charged = controller.standing(association).raw_usage / HOUR as f64;
            assert!((charged - cost).abs() <= 1e-6 * cost, "seed {seed}: charged {charged} for {cost}");
        }
    }
}

#[test]
fn usage_halves_in_a_half_life() {
    let mut controller = quick_lab(&[]);
    let job = controller.sbatch("alice", "-p 3090 --gpus=1 -t 60").unwrap();
    let alice = controller.job(job).unwrap().association;
    controller.wait(2 * HOUR);
    let before = controller.standing(alice).raw_usage;
    controller.wait(7 * DAY);
    assert!((controller.standing(alice).raw_usage / before - 0.5).abs() < 1e-9);
}

#[test]
fn backfill_never_delays_a_reservation() {
    let mut jumps = 0;
    for seed in 0..SEEDS {
        let mut chance = Chance::new(seed, "backfill", &[]);
        let mut controller = quick_lab(&[]);
        for _ in 0..60 {
            let options = format!("-p a100 {}", random_options(&mut chance));
            _ = controller.submit(controller.submission(["alice", "bob"][chance.below(2)], &options));
            let end = controller.now() + chance.below(20 * MINUTE as usize) as i64;
            while let Some(time) = controller.next_due().filter(|&time| time <= end) {
                controller.advance_to(time);
                let before = controller.clone();
                controller.work();
                jumps += check_backfilled_starts(&before, &controller);
                controller.reap();
            }
        }
    }
    assert!(jumps > 50, "the scenarios should exercise backfill");
}

/// Each job that has just been backfilled must be gone from its nodes before the head of the queue
/// was due to start on them.
fn check_backfilled_starts(before: &Controller, after: &Controller) -> usize {
    let mut jumps = 0;
    for event in &after.events {
        let EventKind::Started { ahead_of: Some(head) } = event.kind else { continue };
        let Plan { start, nodes, .. } = before.plan_for(head).unwrap();
        let shares_nodes = event.job.allocation.as_ref().unwrap().nodes().any(|node| nodes.contains(&node));
        assert!(
            !shares_nodes || event.job.end_time.unwrap() <= start,
            "job {} delays job {head}",
            event.job.id
        );
        jumps += 1;
    }
    jumps
}

#[test]
fn putting_plans_off_starts_the_same_jobs() {
    let mut far_starts = 0;
    for seed in 0..8 {
        let mut controller = Controller::for_site(Site::from_conf(&format!(
            "PriorityType=priority/basic\nSelectTypeParameters=CR_CPU\nSchedulerParameters=bf_window={}\n\
             NodeName=n[1-12] CPUs={}\nPartitionName=all Nodes=ALL Default=YES\nPartitionName=some Nodes=n[1-8]\n",
            [9000, 700][seed as usize / 2 % 2],
            1 + seed % 2
        )));
        let mut chance = Chance::new(seed, "put off", &[]);
        for _ in 0..120 {
            let more = *chance.pick(&["", "", "", "-p some", "--array=1-2", "--time-min=5"]);
            let options = format!("-n {} -t {} {more}", 1 << chance.below(4), 5 + chance.below(200));
            controller.submit(controller.submission("alice", &options)).unwrap();
        }
        for _ in 0..100 {
            let running: Vec<JobId> = controller.holders().map(|job| job.id).collect();
            running.get(chance.below(4)).inspect(|&&id| controller.job_exited(id, Exit::SUCCESS));
            controller.schedule();
            let starts = |few_plans| {
                let mut copy = controller.clone();
                copy.backfill_after(few_plans);
                copy.holders().map(|job| (job.id, job.allocation.clone())).collect::<Vec<_>>()
            };
            let (eager, far) =
                (starts(usize::MAX), controller.queue().split_off(controller.queue().len().min(10)));
            assert_eq!(starts(1), eager, "seed {seed}");
            far_starts += far.iter().filter(|(id, _)| eager.iter().any(|(started, _)| started == id)).count();
            controller.wait(3 * MINUTE);
        }
    }
    assert!(far_starts > 20, "the scenarios should backfill from far down the queue: {far_starts}");
}

/// A pass over everything reviews every job and tries every twin. `reap` checks that no review is missed.
#[test]
fn a_pass_that_skips_jobs_starts_the_same_ones() {
    let (mut followers, mut released) = (0, 0);
    for seed in 0..SEEDS {
        let mut site = Site::from_conf(&format!(
            "PriorityType=priority/{}\nPriorityWeightAge=1000\nAccountingStorageEnforce=limits\nLicenses=shared:2\n\
             NodeName=n[1-4] CPUs=4\nPartitionName=all Nodes=ALL Default=YES\nPartitionName=some Nodes=n[1-2]\n",
            ["basic", "multifactor"][seed as usize % 2]
        ));
        let limits = &mut site.accounts.qos[0].per_user;
        match seed % 3 {
            0 => limits.running_jobs = Some(3),
            1 => _ = limits.tres.insert(Tres::Cpu, 5),
            _ => _ = limits.tres.insert(Tres::Node, 1),
        }
        let (mut controller, mut chance) = (Controller::for_site(site), Chance::new(seed, "skip", &[]));
        let root = controller.site().accounts.user_named("root").unwrap();
        for _ in 0..50 {
            let recent = JobId(controller.next_job_id().0.saturating_sub(1 + chance.below(12) as u32));
            let kinds = ["afterok", "afterany", "afternotok", "after", "aftercorr", "singleton,aftercorr"];
            let condition = format!("-d {}:{recent}", chance.pick(&kinds));
            let delayed = format!("-d after:{recent}+7");
            let choices: [&[&str]; 3] = [
                &["-c 1", "-c 1", "-c 2", "-L shared", "-p all,some", "--array=1-3"],
                &["", "", "", "", "-d singleton", "--begin=now+400", &condition, &condition, &delayed],
                &["-t 10 -J a", "-t 20 -J b"],
            ];
            let options = choices.map(|some| *chance.pick(some)).join(" ");
            let user = *chance.pick(&["alice", "admin"]);
            (0..1 << chance.below(3))
                .for_each(|_| _ = controller.submit(controller.submission(user, &options)));
            let running: Vec<JobId> = controller.holders().map(|job| job.id).collect();
            match chance.below(8) {
                0 => _ = controller.cancel(recent, root),
                1 => _ = controller.requeue(recent, root, false),
                status => running
                    .iter()
                    .take(3)
                    .for_each(|&id| controller.job_exited(id, Exit::Code(status as u8 / 7))),
            }

            let (mut thorough, waiting) = (controller.clone(), controller.clone());
            thorough.reschedule_all();
            let starts = |controller: &mut Controller| {
                controller.schedule();
                controller.holders().map(|job| (job.id, job.allocation.clone())).collect::<Vec<_>>()
            };
            assert_eq!(starts(&mut controller), starts(&mut thorough), "seed {seed}");
            followers += controller.queue().len() - controller.leading_entries(Islands::ALL).count();
            let was_dependent =
                |job: &&Rc<Job>| waiting.job(job.id).is_some_and(|job| !job.dependencies.is_empty());
            released += controller
                .active_jobs()
                .filter(|job| job.dependencies.is_empty())
                .filter(was_dependent)
                .count();
            controller.reap();
            controller.wait(chance.below(300) as i64);
        }
    }
    assert!(followers > 1000 && released > 50, "too tame: {followers} followers, {released} released");
}

/// Each step of a test compares the queue with one that is made afresh, and has no backlog.
#[test]
fn a_backlog_keeps_the_order_as_ages_and_shares_move() {
    let mut controller = Controller::for_site(Site::from_conf(
        "PriorityType=priority/multifactor\nPriorityWeightAge=300\nPriorityMaxAge=3:00:00\nPriorityWeightFairshare=200\n\
         PriorityWeightJobSize=50\nSchedulerParameters=bf_max_job_test=5\nNodeName=n[1-2] CPUs=8\n\
         PartitionName=one Nodes=n1\nPartitionName=two Nodes=n2\n",
    ));
    let (mut chance, mut rounds_with_backlogs) = (Chance::new(0, "backlog", &[]), 0);
    let admin = controller.site().accounts.user_named("root").unwrap();
    for round in 0..40 {
        for _ in 0..if round < 6 { 110 } else { 3 } {
            let choices: [&[&str]; 3] = [
                &["-p one", "-p one", "-p two", "-p one,two"],
                &["-c 2", "-c 4"],
                &["", "", "", "--nice=20", "--array=1-2", "--begin=now+900"],
            ];
            let options = choices.map(|some| *chance.pick(some)).join(" ") + " -t 20";
            let user = *chance.pick(&["alice", "admin", "root"]);
            controller.submit(controller.submission(user, &options)).unwrap();
        }
        controller.cancel(JobId(controller.next_job_id().0 - 1 - chance.below(100) as u32), admin).ok();
        controller.wait(7 * MINUTE);

        let (queue, fresh) = (&controller.index.queue, controller.fresh_index().queue);
        rounds_with_backlogs += usize::from(queue.backlog_count() == 2);
        for entry in fresh.entries(Islands::ALL).step_by(17) {
            let next =
                |queue: &Queue| queue.next_worth_a_look(entry.turn, |partition| partition.0 == round % 3);
            assert_eq!(next(queue), next(&fresh));
        }
    }
    assert!(rounds_with_backlogs > 30, "{rounds_with_backlogs}");
}
