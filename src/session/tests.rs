use expect_test::expect;

use super::{Action, Focus, Goal, Progress, Reply, Restoring, Session, Setup};
use crate::advice::event_in_words;
use crate::sched::JobId;
use crate::sim::{Chance, Load, OPENING};
use crate::site::built_in;
use crate::units::{HOUR, format_moment_brief};
use crate::world::ScriptSubmission;

pub(super) const RISKY: &str = "#!/bin/bash
#SBATCH --partition=3090_risk --nodelist=aisurrey27 --gpus=1 --time=6:00:00
echo start ${SLURM_RESTART_COUNT:-0}
sleep 7200
";

pub(super) fn open(load: Load, seed: u64) -> Session {
    let site = built_in("aisurrey").unwrap();
    Session::new(Setup { site, overrides: Vec::new(), load, seed, user: "alice".into() }).unwrap()
}

fn submit(session: &mut Session, text: &str) -> JobId {
    let script = ScriptSubmission { text: text.into(), file_name: "job.sh".into(), ..Default::default() };
    match session.act(Action::Submit(script)) {
        Reply::Submitted(id) => id,
        other => panic!("{other:?}"),
    }
}

fn reach(session: &mut Session, goal: Goal) {
    assert_eq!(session.run(goal, u64::MAX), Progress::Reached, "{goal:?}");
}

/// All that a user could see.
fn observe(session: &Session) -> String {
    let (world, simulation) = (session.world(), session.world().simulation());
    let events = simulation.journal().unwrap().events().filter(|event| event.time >= OPENING);
    let sentences = events.map(|event| {
        format!(
            "{} {}\n",
            format_moment_brief(event.time),
            event_in_words(simulation.site(), event, world.persona())
        )
    });
    let jobs = simulation.controller().active_jobs();
    let jobs = jobs.map(|job| {
        format!(
            "{} {} {} {:?}\n",
            job.label(),
            simulation.controller().priority(job),
            job.reason,
            job.cost(world.now())
        )
    });
    sentences.chain(jobs).chain([world.transcript().text()]).collect()
}

/// A job is preempted and runs again, while the user looks on from the terminal.
fn play_a_preemption(load: Load, seed: u64) -> Session {
    let mut session = open(load, seed);
    let job = submit(&mut session, RISKY);
    reach(&mut session, Goal::JobStarts(job));
    let later = session.world().now() + HOUR;
    reach(&mut session, Goal::Time(later));
    session.act(Action::Reclaim(job));
    session.act(Action::Type("sleep 60; squeue --me -h -o '%T %L'; cat slurm-*.out".into()));

    reach(&mut session, Goal::JobEnds(job));
    session
}

#[test]
fn a_preemption_is_told_event_by_event() {
    expect![[r#"
        Tue 10:00 Your job 1500000 joins the queue of 3090_risk, asking for 1 GPU for up to 6 h.
        Tue 10:00 Your job 1500000 starts on aisurrey27 with 1 GPU, 1 CPU and 3.9 GB, since there is room at once.
        Tue 11:00 dave’s job 1500001 joins the queue of cogvis-project, asking for 8 GPUs for up to 2 h.
        Tue 11:00 Your job 1500000 has 30 min of grace to save its work, because dave’s job 1500001 in cogvis-project needs aisurrey27 and outranks it there.
        Tue 11:30 Your job 1500000 gets SIGTERM because it must now give way to dave’s job 1500001 in cogvis-project.
        Tue 11:30 Your job 1500000 is preempted after 1 h 30 min, to make room on aisurrey27 for dave’s job 1500001 in cogvis-project.
        Tue 11:30 Your job 1500000 is requeued, and may start again from the top of its script at Tue 11:32.
        Tue 11:30 dave’s job 1500001 starts on aisurrey27 with 8 GPUs, 124 CPUs and 3.9 GB, its turn having come after 30 min.
        Tue 12:30 dave’s job 1500001 completes after 1 h and frees its share of aisurrey27.
        Tue 12:30 Your job 1500000 starts again on aisurrey27 with 1 GPU, 1 CPU and 3.9 GB, its turn having come after 1 h.
        Tue 14:30 Your job 1500000 completes after 2 h and frees its share of aisurrey27.
        [alice@aisurrey-submit01 ~]$ sbatch job.sh
        Submitted batch job 1500000
        [alice@aisurrey-submit01 ~]$ sleep 60; squeue --me -h -o '%T %L'; cat slurm-*.out
        RUNNING 4:59:00
        start 0
    "#]].assert_eq(&observe(&play_a_preemption(Load::Empty, 0)));
}

/// The Wasm build runs this too, against the same file.
#[cfg_attr(target_arch = "wasm32", wasm_bindgen_test::wasm_bindgen_test)]
#[cfg_attr(not(target_arch = "wasm32"), test)]
fn native_and_wasm_give_the_same_history() {
    let history = observe(&play_a_preemption(Load::Typical, 7));
    #[cfg(not(target_arch = "wasm32"))]
    expect_test::expect_file!["../../tests/history.txt"].assert_eq(&history);
    #[cfg(target_arch = "wasm32")]
    assert_eq!(history, include_str!("../../tests/history.txt"));
}

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

#[test]
fn stepping_back_then_forward_changes_nothing() {
    for seed in 0..3 {
        let mut chance = Chance::new(seed, "rewind", &[]);
        let mut session = play_a_preemption(Load::Quiet, seed);
        let end = session.world().now() + 1;
        session.seek(end);
        let whole = observe(&session);
        for _ in 0..6 {
            session.seek(OPENING + chance.below((end - OPENING) as usize) as i64);
            reach(&mut session, Goal::NextEvent(Focus::Everything));
            let (position, seen) = (session.position(), observe(&session));
            (0..1 + chance.below(8)).for_each(|_| session.step_back(Focus::Everything));
            assert!(session.position() < position);
            while session.position() < position {
                reach(&mut session, Goal::NextEvent(Focus::Everything));
            }
            assert_eq!((session.position(), observe(&session)), (position, seen), "seed {seed}");
        }
        session.seek(end);
        assert_eq!(observe(&session), whole, "seed {seed}");
    }
}

#[test]
fn slices_of_any_size_give_one_history() {
    let (mut whole, mut sliced) = (open(Load::Quiet, 1), open(Load::Quiet, 1));
    let job = submit(&mut whole, RISKY);
    submit(&mut sliced, RISKY);
    reach(&mut whole, Goal::JobEnds(job));
    while sliced.run(Goal::JobEnds(job), 1) == Progress::Paused {}
    assert_eq!((whole.position(), observe(&whole)), (sliced.position(), observe(&sliced)));
}

#[test]
fn an_action_in_the_past_replaces_what_followed() {
    let mut session = play_a_preemption(Load::Empty, 0);
    session.seek(OPENING + 60);
    session.act(Action::Type("true".into()));
    session.seek(OPENING + 9 * HOUR);
    assert!(observe(&session).contains("completes after 2 h") && !observe(&session).contains("preempted"));
}

#[test]
fn waiting_for_a_held_job_gives_up() {
    let mut session = open(Load::Quiet, 0);
    let job = submit(&mut session, "#!/bin/bash\n#SBATCH --hold\ntrue\n");
    assert_eq!(session.run(Goal::JobStarts(job), u64::MAX), Progress::Unreachable);
    assert_eq!(session.world().now(), OPENING);
}

fn restore(json: &str) -> (Session, Option<super::Divergence>) {
    let mut restoring = Restoring::new(serde_json::from_str(json).unwrap()).unwrap();
    while !restoring.poll(1000) {}
    restoring.finish()
}

#[test]
fn a_save_opens_where_it_was_left_with_what_was_rewound() {
    let mut session = play_a_preemption(Load::Quiet, 2);
    let end = session.world().now();
    session.seek(OPENING + 600);
    let (mut restored, divergence) = restore(&serde_json::to_string(&session.save()).unwrap());
    assert_eq!((divergence, observe(&restored)), (None, observe(&session)));
    session.seek(end);
    restored.seek(end);
    assert_eq!(observe(&restored), observe(&session));
}

#[test]
fn a_copy_that_follows_saves_keeps_up_through_rewinds_and_new_actions() {
    let (mut session, mut copy) = (open(Load::Quiet, 3), open(Load::Empty, 3));
    let mut chance = Chance::new(0, "follow", &[]);
    for round in 0..30 {
        session.seek(OPENING + chance.below(4 * HOUR as usize) as i64);
        if chance.happens(0.6) {
            submit(&mut session, RISKY);
        }
        // A save may also be made in the middle of a second, or after a step back.
        session.run(Goal::Time(session.world().now() + chance.below(600) as i64), chance.below(30) as u64);
        (0..chance.below(3)).for_each(|_| session.step_back(Focus::Everything));
        let mut restoring = Restoring::after(copy, session.save()).unwrap();
        while !restoring.poll(1000) {}
        let divergence;
        (copy, divergence) = restoring.finish();
        assert_eq!(divergence, None, "round {round}");
        assert_eq!(
            (copy.position(), observe(&copy)),
            (session.position(), observe(&session)),
            "round {round}"
        );
    }
}

#[test]
fn a_replay_stops_at_the_first_action_that_meets_another_history() {
    let json = serde_json::to_string(&play_a_preemption(Load::Empty, 0).save()).unwrap();
    let (session, divergence) = restore(&json.replace("sleep 7200", "sleep 72"));
    assert_eq!(divergence.unwrap().actions_left, 2);
    assert!(observe(&session).contains("completes after 1 min 12 s"));
}
