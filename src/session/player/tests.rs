use super::*;
use crate::session::tests::{RISKY, open};
use crate::sim::{Load, OPENING};
use crate::world::ScriptSubmission;

/// Returns how many frames of a tenth of a second it took.
fn rest(player: &mut Player) -> u32 {
    player.advance(0, &|| true);
    let frames =
        (0..1000).take_while(|_| player.is_moving().then(|| player.advance(100, &|| true)).is_some());
    frames.count() as u32
}

fn with_job(text: &str) -> (Player, JobId) {
    let mut player = Player::new(open(Load::Empty, 0));
    let script = ScriptSubmission { text: text.into(), file_name: "job.sh".into(), ..Default::default() };
    let Reply::Submitted(job) = player.act(Action::Submit(script)) else { panic!("refused") };
    rest(&mut player);
    (player, job)
}

fn enter(player: &mut Player, line: &str) -> u32 {
    player.act(Action::Type(line.into()));
    rest(player)
}

#[test]
fn a_job_that_starts_at_once_stops_before_its_first_line() {
    let (player, job) = with_job(RISKY);
    let world = player.session().world();
    assert!(world.simulation().controller().job(job).unwrap().holds_nodes());
    assert_eq!(world.lines_run(job), 0);
}

#[test]
fn steps_back_visit_the_places_that_steps_forward_did() {
    let (mut player, job) = with_job(RISKY);
    let mut places = vec![player.session().position()];
    player.act(Action::Reclaim(job));
    for _ in 0..4 {
        rest(&mut player);
        places.push(player.session().position());
        player.step();
    }
    for &place in places.iter().rev().skip(1) {
        player.step_back();
        assert_eq!(player.session().position(), place);
    }
    for &place in &places[1..] {
        player.step();
        rest(&mut player);
        assert_eq!(player.session().position(), place);
    }
}

#[test]
fn a_quick_command_needs_no_frame_and_a_long_wait_few() {
    let mut player = Player::new(open(Load::Empty, 0));
    assert_eq!((enter(&mut player, "true"), player.now()), (0, OPENING + TYPING_TIME));
    let frames = enter(&mut player, "sleep 1h");
    assert!((5..30).contains(&frames), "{frames}");
    assert_eq!(player.now(), OPENING + HOUR + 2 * TYPING_TIME);
}

#[test]
fn watch_keeps_a_steady_pace_until_it_is_interrupted() {
    let mut player = Player::new(open(Load::Empty, 0));
    player.act(Action::Type("watch date".into()));
    (0..50).for_each(|_| player.advance(100, &|| true));
    assert_eq!(player.now(), OPENING + 5 * MINUTE);
    player.act(Action::Interrupt);
    assert_eq!(rest(&mut player), 0);
}

#[test]
fn only_a_nano_that_was_just_typed_opens_a_file() {
    let mut player = Player::new(open(Load::Empty, 0));
    enter(&mut player, "sleep 5; nano notes");
    assert!(player.file_to_edit.take().unwrap().path.ends_with("/notes"));
    for time in [OPENING, OPENING + MINUTE] {
        player.scrub(time);
        rest(&mut player);
    }
    assert_eq!((player.now(), &player.file_to_edit), (OPENING + MINUTE, &None));
}

#[test]
fn a_held_job_is_not_waited_for() {
    let (mut player, job) = with_job("#!/bin/bash\n#SBATCH --hold\ntrue\n");
    player.run(Goal::JobStarts(job));
    rest(&mut player);
    assert_eq!(player.setback, Some(Setback::Unreachable(Goal::JobStarts(job))));
}

#[test]
fn an_action_during_a_replay_comes_after_it() {
    let (mut first, _) = with_job(RISKY);
    enter(&mut first, "sleep 1h");
    let mut second = Player::restoring(Restoring::new(first.session().save()).unwrap());
    second.act(Action::Type("true".into()));
    assert_eq!(second.now(), first.now());
    assert_eq!(second.session().typed_lines().collect::<Vec<_>>(), ["sleep 1h", "true"]);
}

#[test]
fn short_frames_play_at_the_chosen_speed() {
    let mut player = Player::new(open(Load::Empty, 0));
    player.speed = MINUTE;
    player.play();
    [16, 17, 17].into_iter().cycle().take(600).for_each(|frame| player.advance(frame, &|| true));
    assert_eq!(player.now(), OPENING + 10 * MINUTE);
}
