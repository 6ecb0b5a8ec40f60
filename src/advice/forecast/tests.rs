use std::rc::Rc;

use expect_test::expect;

use super::outlook::Risk;
use super::*;
use crate::advice::{Question, estimate};
use crate::sched::{JobId, NodeSet, Reservation};
use crate::sim::{Load, OPENING, Simulation, Work};
use crate::site::{Site, SiteFiles};
use crate::units::{DAY, HOUR, MINUTE, Seconds, UNLIMITED};

const TRAIN: &str = "python train.py --device cuda";

fn empty() -> Simulation {
    Simulation::new(Rc::new(Site::aisurrey()), Load::Empty, 0)
}

/// Four GPUs that their owner keeps busy half of the time, and lends out as `risk`. Others share `open`.
fn lending_site() -> Rc<Site> {
    let conf = "NodeName=n[1-2] CPUs=16 RealMemory=64000 Gres=gpu:4\nGresTypes=gpu\nDefMemPerCPU=1000\n\
                PartitionName=DEFAULT TRESBillingWeights=GRES/gpu=100\n\
                PartitionName=owner Nodes=n1 PriorityTier=2 PreemptMode=OFF\n\
                PartitionName=risk Nodes=n1 PreemptMode=REQUEUE\nPartitionName=open Nodes=n2 PreemptMode=OFF\n\
                PreemptType=preempt/partition_prio\nPreemptMode=REQUEUE\nPriorityType=priority/multifactor\n\
                PriorityWeightFairshare=10000\nPriorityCalcPeriod=30\n";
    let accounts = "Cluster - 'small'\nParent - 'root'\nAccount - 'lab'\nParent - 'lab'\nUser - 'alice'\n";
    let load = |name, demand| {
        format!(
            "[[load.partition]]\nname = \"{name}\"\ndemand = {demand}\nmedian_hours = 1.0\ngpus = [1, 2, 4]\n"
        )
    };
    let about = format!("format = 1\n[load]\nusers = 4\n{}{}", load("owner", 0.3), load("open", 0.7));
    let files = [("slurm.conf", conf), ("accounts.cfg", accounts), ("site.toml", &about)];
    let reading = Site::read(&SiteFiles(files.map(|(name, text)| (name.into(), text.into())).into()), &[]);
    assert!(!reading.has_errors(), "{:?}", reading.findings);
    Rc::new(reading.site)
}

fn ask(present: &Simulation, options: &str, body: &str) -> Inquiry {
    let (script, user) =
        (format!("#!/bin/bash\n#SBATCH {options}\n{body}\n"), present.site().accounts.user_named("alice"));
    Inquiry::new(Question { script, file_name: "job.sh".into(), options: Vec::new(), user: user.unwrap() })
}

fn forecast_of(present: &Simulation, options: &str, body: &str) -> Forecast {
    forecast(present, &ask(present, options, body)).finish().unwrap()
}

fn submit(present: &mut Simulation, user: &str, options: &str, length: Seconds) -> JobId {
    let submission = present.controller().submission(user, options);
    let id = present.submit_modelled(submission, Work { length, checkpoint: None }).unwrap();
    present.run_until(present.now() + MINUTE);
    id
}

/// Half of rtx8000's one node is free, but for less than four hours: then a job that waits takes it all.
fn with_a_gap() -> Simulation {
    let mut present = empty();
    submit(&mut present, "bob", "-p rtx8000 --gpus=2 -t 240", 4 * HOUR);
    submit(&mut present, "carol", "-p rtx8000 --gpus=4 -t 600", 10 * HOUR);
    present.run_until(OPENING + 10 * MINUTE);
    present
}

fn suggestions_in_words(comparison: &Comparison) -> String {
    let line = |each: &Suggestion| {
        format!(
            "{} [{}] {}\n",
            each.title,
            if each.question.is_some() { "edit" } else { "no edit" },
            each.effect
        )
    };
    comparison.suggestions.iter().map(line).collect()
}

#[test]
fn a_range_leaves_out_a_tenth_on_each_side() {
    assert_eq!(Spread::of((1..=49).rev()), Some(Spread { low: 5, median: 25, high: 45 }));
    assert_eq!(Spread::of(1..=19), Some(Spread { low: 2, median: 10, high: 18 }));
    assert_eq!(Spread::of(7..=7), Some(Spread { low: 7, median: 7, high: 7 }));
    assert_eq!(Spread { low: 30, median: HOUR, high: UNLIMITED }.in_words(), "now to over 14 d");
}

#[test]
fn a_first_figure_comes_early_and_slicing_does_not_change_the_last() {
    let mut present = Simulation::new(lending_site(), Load::Busy, 1);
    while present.controller().lines()[2].len() < 2 {
        present.run_until(present.now() + HOUR);
    }
    let inquiry = ask(&present, "-p open --gpus=4 -t 120 --nice=100000", TRAIN);
    let (mut work, mut seen) = (forecast(&present, &inquiry), Vec::new());
    while !work.poll(500) {
        seen.extend(work.latest().map(|forecast| forecast.futures));
    }
    let last = work.latest().unwrap();
    assert!(seen[0] < 5 && seen.is_sorted() && last.futures == 49, "{seen:?}");
    assert!(0 < last.start.low && last.start.low < last.start.median && last.start.median < last.start.high);
    assert_eq!(forecast(&present, &inquiry).finish(), Some(last));
}

#[test]
fn the_end_follows_the_script_and_not_only_its_comments() {
    let (present, options) = (empty(), "-p 3090 --gpus=1 -t 300");
    let end = |body: &str| forecast_of(&present, options, body).end.median;
    assert_eq!(end(&format!("#SIM runtime=1h\nfor seed in 1 2 3; do {TRAIN} --seed $seed; done")), 3 * HOUR);
    assert_eq!(end(&format!("#SIM runtime=3h speed=2\n{TRAIN}")), 90 * MINUTE);
    assert_eq!(end(TRAIN), 5 * HOUR);
    assert_eq!(forecast_of(&present, options, &format!("#SIM runtime=6h\n{TRAIN}")).chance_within(DAY), 0.0);
    assert_eq!(forecast(&present, &ask(&present, "--hold", TRAIN)).finish(), None);
}

#[test]
fn the_expected_cost_and_energy_count_each_turn_of_a_loop() {
    let present = empty();
    let inquiry = ask(
        &present,
        "-p 3090 --gpus=1 -t 300",
        &format!("#SIM runtime=1h\nfor i in 1 2 3; do {TRAIN}; done"),
    );
    let mut figures = estimate(&present, &inquiry.question).figures.unwrap();
    let once = figures.expected_energy().joules;
    figures.adopt(forecast(&present, &inquiry).finish().unwrap().into());
    assert_eq!(figures.expected_run_time(), Some(3 * HOUR));
    assert!((figures.expected_energy().joules / once - 3.0).abs() < 1e-9);
}

#[test]
fn a_loop_that_overruns_the_limit_is_expected_to_cost_all_of_it() {
    let present = empty();
    for (turns, needed) in [("for i in 1 2 3 4", 4 * HOUR), ("while true", 150 * MINUTE + 1)] {
        let body = format!("#SIM runtime=1h\n{turns}; do {TRAIN}; done");
        let inquiry = ask(&present, "-p 3090 --gpus=1 -t 150", &body);
        let mut figures = estimate(&present, &inquiry.question).figures.unwrap();
        let (own, question) = (figures.clone(), inquiry.question.clone());
        let needs = Working::start(|pace, board| async move {
            board.post(super::needs::Needs::of(&own, &question, &pace).await);
        });
        assert_eq!(needs.finish().unwrap().run_time, Some(needed));
        let forecast = forecast(&present, &inquiry).finish().unwrap();
        assert_eq!((forecast.chance_within(DAY), Some(forecast.cost)), (0.0, figures.cost()));
        figures.adopt(forecast.into());
        assert_eq!(figures.expected_run_time(), Some(150 * MINUTE));
    }
}

#[test]
fn a_job_that_requeues_itself_is_forecast_for_one_run() {
    let body = "sleep 1h\nif [ \"${SLURM_RESTART_COUNT:-0}\" -lt 2 ]; then scontrol requeue $SLURM_JOB_ID; sleep 60; fi";
    let forecast = forecast_of(&empty(), "-p 3090 -t 120 --requeue", body);
    assert_eq!(forecast.basis_in_words(), "for its first run of 1 h only, since it requeues itself");
}

#[test]
fn checkpoints_cut_what_preemption_wastes() {
    let present = Simulation::new(lending_site(), Load::Typical, 1);
    let risk = |options: &str, more: &str| {
        forecast_of(&present, options, &format!("#SIM runtime=3h {more}\n{TRAIN}")).risk
    };
    let (unsaved, saved) = (
        risk("-p risk --gpus=1 -t 240", "").unwrap(),
        risk("-p risk --gpus=1 -t 240", "checkpoint=30m").unwrap(),
    );
    assert!(unsaved.chance > 0.1 && unsaved.chance < 0.9, "{unsaved:?}");
    assert!(unsaved.with_checkpoints.work * 3 < unsaved.without_checkpoints.work, "{unsaved:?}");
    let Risk { with_checkpoints: loss, .. } = saved;
    assert!((loss.cost - 100.0 * loss.work as f64 / HOUR as f64).abs() < 0.1, "{loss:?}");
    assert_eq!(Risk { has_checkpoints: false, ..saved }, unsaved);
    assert_eq!(risk("-p open --gpus=1 -t 240", ""), None);
}

#[test]
fn forty_tasks_end_when_their_throttle_allows() {
    let forecast = forecast_of(
        &empty(),
        "-p 3090 --gpus=1 -c 4 --mem=32G -t 120 -a 1-40%8",
        &format!("#SIM runtime=90m\n{TRAIN}"),
    );
    assert_eq!((forecast.end.median, forecast.gpu_hours), (5 * 90 * MINUTE, 60.0));
    assert!((forecast.cost - 60.0 * 205.62).abs() < 0.01);
    assert_eq!([7 * HOUR, 8 * HOUR].map(|due| forecast.chance_within(due)), [0.0, 1.0]);
}

#[test]
fn forty_tasks_are_slowed_by_preemption_and_by_usage() {
    let present = Simulation::new(lending_site(), Load::Typical, 1);
    let sweep = |partition: &str, recent_usage| {
        let inquiry = ask(
            &present,
            &format!("-p {partition} --gpus=1 -t 30 -a 1-40"),
            &format!("#SIM runtime=20m\n{TRAIN}"),
        );
        forecast(&present, &Inquiry { recent_usage, ..inquiry }).finish().unwrap()
    };
    let (risky, fresh, heavy) = (sweep("risk", 0.0), sweep("open", 0.0), sweep("open", 1e7));
    assert!(risky.end.median > 200 * MINUTE && risky.gpu_hours > 40.0 / 3.0, "{risky:?}");
    assert!(heavy.end.median > fresh.end.median * 3 / 2, "{:?} and {:?}", fresh.end, heavy.end);
    assert!((0.5..0.6).contains(&heavy.chance_within(heavy.end.median)));
}

#[test]
fn an_array_falls_behind_as_its_own_usage_grows() {
    // Alice starts ahead of Bob. Her first twenty tasks cost her that lead, so his job goes before the rest.
    let mut present = empty();
    let accounts = &present.site().accounts;
    let bob = accounts.find_association("general", accounts.user_named("bob")).unwrap();
    present.controller_mut().set_usage([(bob, 3500.0 * HOUR as f64)]);
    submit(&mut present, "carol", "-p rtx8000 --gpus=4 -t 10", 10 * MINUTE);
    submit(&mut present, "bob", "-p rtx8000 --gpus=4 -t 300", 5 * HOUR);
    let forecast =
        forecast_of(&present, "-p rtx8000 --gpus=1 -t 60 -a 1-40", &format!("#SIM runtime=1h\n{TRAIN}"));
    assert_eq!((forecast.start.median, forecast.end.median), (8 * MINUTE, 8 * MINUTE + 15 * HOUR));
}

#[test]
fn fair_share_falls_and_recovers() {
    let present = Simulation::new(lending_site(), Load::Typical, 1);
    let inquiry = ask(&present, "-p owner --gpus=4 -t 5-0 --begin=now+1", TRAIN);
    let figures = |recent_usage| {
        let present = Inquiry { recent_usage, ..inquiry.clone() }.charged(&present);
        estimate(&present, &inquiry.question).figures.unwrap()
    };
    let effect = ShareEffect::of(&figures(0.0), 5 * DAY).unwrap();
    let later: Vec<f64> = effect.recovery.iter().map(|&(_, factor)| factor).collect();
    assert_eq!(effect.usage_added, 48_000.0);
    assert!(effect.after < effect.before && later.is_sorted() && later[2] > effect.after, "{effect:?}");
    assert_eq!(ShareEffect::of(&figures(48_000.0), 1).unwrap().before, effect.after);
}

#[test]
fn partitions_are_priced_at_their_cards_speed() {
    let present = empty();
    let mut inquiry =
        ask(&present, "-p 3090 --gpus=1 -c 4 --mem=32G -t 120", &format!("#SIM runtime=90m\n{TRAIN}"));
    let comparison = compare(&present, &inquiry).finish().unwrap();
    let line = |offer: &Offer| {
        let (card, end) = (offer.card.as_ref().unwrap(), offer.end.unwrap().in_words());
        let break_even = offer.break_even_in_words("3090").unwrap_or_default();
        format!(
            "{} {:?} {:.2} {end} {:?} {break_even}",
            offer.partition, card.memory_gb, offer.cost, offer.risk
        )
        .trim()
        .to_owned()
            + "\n"
    };
    expect![[r#"
        debug Some(24) 227.58 1 h 50 min None debug is cheaper than 3090 if it is at least 0.63 times as fast.
        2080ti Some(11) 401.85 2 h 30 min None 2080ti is cheaper than 3090 if it is at least 0.78 times as fast.
        3090 Some(24) 308.43 1 h 30 min None
        3090_risk Some(24) 308.43 1 h 30 min Some(0.0)
        a100 Some(80) 302.28 41 min None a100 is cheaper than 3090 if it is 2.2 times faster.
        rtx8000 Some(48) 429.24 2 h 10 min None rtx8000 is cheaper than 3090 if it is at least 0.97 times as fast.
        rtx5000 Some(16) 482.22 3 h None
        rtx_a6000_risk Some(48) 273.16 1 h 20 min Some(0.0)
        l40s_risk Some(48) 166.93 50 min Some(0.0)
    "#]].assert_eq(&comparison.offers.iter().map(line).collect::<String>());
    assert_eq!(comparison.suggestions, []);

    // Switching gives the cost that was shown, and switching back gives the same script.
    let offer = |comparison: &Comparison, name: &str| {
        comparison.offers.iter().find(|it| it.partition == name).unwrap().clone()
    };
    assert!(offer(&comparison, "2080ti").question.script.contains("-t 03:30:00"));
    let moved = compare(&present, &Inquiry::new(offer(&comparison, "a100").question)).finish().unwrap();
    assert!((moved.current().unwrap().cost - offer(&comparison, "a100").cost).abs() < 0.2);
    assert_eq!(offer(&moved, "3090").question, inquiry.question);

    inquiry.speeds.insert("nvidia_a100-sxm4-80gb".into(), 3.0);
    let mut comparison = compare(&present, &inquiry).finish().unwrap();
    expect![[r#"
        Use a100 [edit] It starts now. It saves 86.80 units (28%).
    "#]]
    .assert_eq(&suggestions_in_words(&comparison));
    comparison.keep_gpu_memory_of(50 * 1024);
    assert_eq!(comparison.offers.iter().map(|it| &*it.partition).collect::<Vec<_>>(), ["3090", "a100"]);
}

#[test]
fn a_refused_job_is_offered_the_partitions_that_take_it() {
    let present = empty();
    let mut inquiry = ask(&present, "--gpus=1 --mem=900G -t 60", TRAIN);
    inquiry.question.options = vec!["-p".into(), "3090".into()];
    let [offer] = &compare(&present, &inquiry).finish().unwrap().offers[..] else { panic!() };
    assert_eq!((&*offer.partition, &offer.question.script), ("a100", &inquiry.question.script));
    assert!(estimate(&present, &offer.question).accepted);
}

#[test]
fn a_suggestion_does_what_it_says() {
    let present = with_a_gap();
    let body = format!("#SIM runtime=2h mem=20G gpu-mem=40G cpu-util=25\n{TRAIN}");
    let comparison = compare(&present, &ask(&present, "-p rtx8000 --gpus=1 -c 16 --mem=128G -t 720", &body))
        .finish()
        .unwrap();
    expect![[r#"
        Ask for 3 h [edit] It starts now, not in 14 h. The script says that it takes 2 h.
        Ask for 24 GB of memory [edit] It saves 74.88 units (15%). The script says that it uses 20 GB.
        Ask for 5 CPUs [edit] It saves 37.40 units (7%). The script says that it keeps 25% of 16 busy.
        Use a100 [edit] It starts now, not in 14 h. The A100’s speed is assumed.
    "#]]
    .assert_eq(&suggestions_in_words(&comparison));
    let shorter = Inquiry::new(comparison.suggestions[0].question.clone().unwrap());
    assert!(forecast(&present, &shorter).finish().unwrap().start.high < MINUTE);
    for suggestion in &comparison.suggestions {
        let again = compare(&present, &Inquiry::new(suggestion.question.clone().unwrap())).finish().unwrap();
        let is_repeated =
            |next: &Suggestion| next.title.split(' ').next_back() == suggestion.title.split(' ').next_back();
        assert!(!again.suggestions.iter().any(is_repeated), "{:?}", again.suggestions);
    }
}

#[test]
fn fewer_cpus_are_not_suggested_than_the_script_has_workers() {
    let present = empty();
    for (workers, is_suggested) in [(2, true), (3, false), (16, false)] {
        let body = format!("#SIM runtime=2h cpu-util=15\n{TRAIN} --workers {workers}");
        let comparison = compare(&present, &ask(&present, "-p 3090 --gpus=1 -c 8 -t 600", &body)).finish();
        assert_eq!(suggestions_in_words(&comparison.unwrap()).contains("Ask for 2 CPUs"), is_suggested);
    }
}

#[test]
fn nothing_is_recommended_on_what_is_assumed() {
    let advice = |present: &Simulation, options: &str, body: &str| {
        suggestions_in_words(&compare(present, &ask(present, options, body)).finish().unwrap())
    };
    // No usage is stated; then only for the second of two programs; then for another card.
    let (present, options) = (with_a_gap(), "-p rtx8000 --gpus=1 -c 16 --mem=128G -t 720");
    for stated in [String::new(), format!("#SIM runtime=1h mem=2G cpu-util=5\n{TRAIN} --again")] {
        let found = advice(&present, options, &format!("{TRAIN}\n{stated}"));
        assert!(
            found.starts_with("If it fits in 3 h, it backfills now [no edit]") && !found.contains("Ask for"),
            "{found}"
        );
    }
    assert!(!advice(&present, options, &format!("#SIM runtime=1h speed=0.7\n{TRAIN}")).contains("Ask for"));
    // The weights of rtx5000 are assumed, and those of 2080ti are the same and published.
    let lavish = |partition| {
        advice(
            &empty(),
            &format!("-p {partition} --gpus=1 --mem=128G -t 60"),
            &format!("#SIM mem=2G\n{TRAIN}"),
        )
    };
    assert!(lavish("2080ti").contains("It saves"));
    assert_eq!(lavish("rtx5000"), "");
}

#[test]
fn a_waiting_job_learns_what_is_short_and_who_is_ahead() {
    let mut present = with_a_gap();
    let nodes = NodeSet::of(present.site(), present.site().node_named("aisurrey20"));
    let (start, flags) = (OPENING + 20 * HOUR, vec!["MAINT".to_owned()]);
    let (users, accounts) = (vec![present.site().accounts.user_named("root").unwrap()], Vec::new());
    let repair = Reservation {
        name: "repair".into(),
        start,
        end: start + DAY,
        nodes,
        partition: None,
        users,
        accounts,
        flags,
    };
    present.controller_mut().set_reservation(repair).unwrap();
    submit(&mut present, "bob", "-p rtx8000 --gpus=3 -t 60", HOUR);
    let id = submit(&mut present, "bob", "-p rtx8000 --gpus=3 -t 1-0 --nice=50", HOUR);
    let why = why_waiting(present.controller(), present.controller().job(id).unwrap());
    expect![[r#"
        Jobs of higher priority are waiting, job 1500001 first, and it fits no gap before them.
        It needs 3 GPUs, and rtx8000 has 2 free.
        The reservation repair holds aisurrey20 from Wed 06:00 to Thu 06:00. Only a job of at most 19 h 48 min fits before it.
        If every job runs to its limit, it starts at Thu 06:00.
        1500001 of carol: 87500 points more for fair share
        1500002 of bob: 50 points more for a lower nice value"#]].assert_eq(&[why.causes, why.ahead].concat().join("\n"));
}

#[test]
fn the_wait_grows_from_a_quiet_day_to_a_busy_one() {
    let site = lending_site();
    let inquiry =
        ask(&Simulation::new(site.clone(), Load::Empty, 0), "-p open --gpus=4 -t 60 --nice=100000", TRAIN);
    let days = OtherDays::new(&site, 1);
    // Work that is given up leaves the days as they would have been.
    by_load(&days, &inquiry, "alice").poll(5000);
    let waits = by_load(&days, &inquiry, "alice").finish().unwrap();
    assert!(waits[0].median < waits[1].median && waits[1].median < waits[2].median, "{waits:?}");
    assert_eq!(by_load(&OtherDays::new(&site, 1), &inquiry, "alice").finish().unwrap()[0], waits[0]);
}

#[test]
fn each_task_has_its_values_and_its_log() {
    let present = empty();
    let body = format!(
        "rates=(0.1 0.01 0.001 0.0001)\ni=$SLURM_ARRAY_TASK_ID\n{TRAIN} --lr ${{rates[i % 4]}} --seed=$((i / 4)) --epochs 5\necho done $i"
    );
    let question =
        ask(&present, "-p 3090 --gpus=1 -t 60 -a 0-39%8 -J lr -o %x-%2a.log --hold", &body).question;
    let Sweep { tasks, task_count } = sweep(present.site(), &question).finish().unwrap();
    assert_eq!((tasks.len(), task_count), (40, 40));
    let shown = [0, 5, 39].map(|index| format!("{} {}", tasks[index].values.join(" "), tasks[index].log));
    assert_eq!(
        shown,
        ["--lr 0.1 --seed=0 lr-00.log", "--lr 0.01 --seed=1 lr-05.log", "--lr 0.0001 --seed=9 lr-39.log"]
    );
}

#[test]
fn pasted_text_is_explained() {
    let texts = [
        "sbatch: error: QOSMaxSubmitJobPerUserLimit\nsbatch: error: Batch job submission failed: Job violates\naccounting/QOS policy (job submit limit)",
        "slurmstepd: error: *** JOB 7 ON n1 CANCELLED AT 2026-01-13T10:00:00 DUE TO TIME LIMIT ***",
        "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB",
        "slurmstepd: error: Detected 1 oom_kill event in StepId=7.batch.\nsrun: error: n1: task 0: Out Of Memory",
        "  7 a100 train alice PD 0:00 1 (Priority)\n  8 a100 train alice PD 0:00 1 (AssocGrpGRESMinutes)",
        "JobState=PENDING Reason=Resources Dependency=(null)",
        "qosmaxgresperuser",
        "QOSMaxWallDurationPerJobLimit",
        "AssocMaxCpuMinutesPerJobLimit",
        "My priority is to get more resources.",
    ];
    let found =
        texts.iter().flat_map(|text| explain(text)).map(|each| format!("{}: {}\n", each.words, each.cause));
    expect![[r#"
        QOSMaxSubmitJobPerUserLimit: The job's QOS limits the submitted jobs that one user may have at once, and this job would go over.
        Job violates accounting/QOS policy: The job breaks a limit of your account or its QOS: on its size, its length, or how many jobs you have queued.
        DUE TO TIME LIMIT: The job reached its time limit and was stopped.
        CUDA out of memory: The GPU's own memory is full. --mem has no effect on that.
        oom_kill: The job used more main memory than it asked for, and was killed.
        Priority: Jobs of higher priority are waiting for the same nodes, and this one fits no gap before them.
        AssocGrpGRESMinutes: Your account has a budget of GPUs (or other generic resources) over time, and too little is left for this job.
        Resources: The job is first in line, and waits for GPUs, CPUs or memory to come free.
        qosmaxgresperuser: The job's QOS limits the GPUs (or other generic resources) that one user may have at once, and this job would go over.
        QOSMaxWallDurationPerJobLimit: The job's QOS limits the run time of one job, and this job is over the limit.
        AssocMaxCpuMinutesPerJobLimit: Your account limits the CPUs of one job, times its time limit, and this job is over the limit.
    "#]].assert_eq(&found.collect::<String>());
    assert_eq!(explain(&"é".repeat(30_001)), []);
}

#[test]
fn every_refusal_of_the_simulated_sbatch_can_be_explained() {
    let present = empty();
    let faults = [
        "-p gpu",
        "--mem=900G",
        "-t 9-0",
        "-t soon",
        "-A nobody",
        "-q fast",
        "-a 5-1",
        "-a 1-99999",
        "-d afterok:1",
        "-C fast",
        "-w nowhere",
        "-N 99",
        "-n 999",
        "-L matlab",
        "--reservation=none",
        "--gres=gpus:1",
        "--job-nmae=x",
        "--mem=1G --mem-per-cpu=1G",
        "--mem=lots",
        "-c many",
        "-p pair-project",
        "-J a b",
        "-t 5\r",
    ];
    for options in faults {
        let found = estimate(&present, &ask(&present, options, "true").question).diagnostics;
        let words = found.iter().find_map(|found| found.slurm_says.as_ref()).expect(options);
        assert_ne!(explain(words), [], "{words}");
    }
}
