use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{Restoring, Save, Setup};
use crate::import::{Input, import};
use crate::session::{Action, Goal, Player, Session};
use crate::sim::Load;
use crate::units::HOUR;
use crate::world::Change;

const EVERY_ACTION: &str = include_str!("../../../tests/formats/session-1-every-action.sandbatch.json");

fn fixture() -> Value {
    serde_json::from_str::<Value>(EVERY_ACTION).unwrap()["session"].take()
}

fn replayed(save: Save) -> Player {
    let mut player = Player::restoring(Restoring::new(save).unwrap());
    player.advance(0, &|| true);
    player
}

/// Serde lists them when it is given another.
fn variants<T: DeserializeOwned + std::fmt::Debug>() -> Vec<String> {
    let error = serde_json::from_value::<T>(json!("?")).unwrap_err().to_string();
    error.split('`').skip(3).step_by(2).map(String::from).collect()
}

#[test]
fn the_fixture_has_every_action_and_is_written_back_as_it_is() {
    let names = [variants::<Action>(), variants::<Change>()].concat();
    let missing: Vec<&String> =
        names.iter().filter(|name| !EVERY_ACTION.contains(&format!("\"{name}\""))).collect();
    assert!(names.len() >= 23 && missing.is_empty(), "a fixture must use {missing:?}");
    assert_eq!(json!(serde_json::from_value::<Save>(fixture()).unwrap()), fixture());
}

#[test]
fn a_packed_file_of_format_1_opens() {
    let mut packed = fixture();
    packed["setup"]["site"]["nodes.conf"] = json!({ "zlib": "eJzzy09J9UvMTbVNLkrMS4021DWKVXAOCC22NTRTCEpNzPFNzc0vqrQ1MzEwMFBwL0ottk0vKLUy4gIADO0RuQ" });
    assert_eq!(json!(serde_json::from_value::<Save>(packed).unwrap()), fixture());
}

#[test]
fn a_save_from_another_scheduler_stays_whole_and_can_carry_on() {
    let save: Save = serde_json::from_value(fixture()).unwrap();
    let mut player = replayed(save.clone());
    assert!(player.has_diverged() && player.session().position().actions == 0);
    assert_eq!(player.save(), save);

    player.carry_on();
    player.advance(0, &|| true);
    let world = player.session().world();
    assert_eq!((player.has_diverged(), world.now()), (false, save.time()));
    let asked = "cat data/list.txt pressed.txt unseen.txt typed.txt note; sacct -XnP -o JobName
        sacctmgr -nP show assoc account=pilots format=user,share; sacctmgr -nP show user bob format=adminlevel
        sinfo -hR -o '%N %E'; sinfo -h -o %L; scontrol show config | grep -e MaxArraySize -e WeightAge | tr -d ' '";
    let expected = "naïve ✓\npressed\nunseen\ntyped\nwritten in nano\nkept\n|1\ncarol|7\nOperator\ncrane2 storm\n45:00\n\
        MaxArraySize=77\nPriorityWeightAge=123\n";
    assert_eq!(world.run_aside(asked).text, expected);
    assert_eq!(world.simulation().site().weights().date.as_deref(), Some("May 2027"));

    // From now on it is this scheduler's history.
    let again = replayed(player.save());
    assert!(!again.has_diverged());
    assert_eq!(again.session().world().transcript().text(), world.transcript().text());
}

#[test]
fn a_history_that_differs_only_after_the_last_action_is_noticed() {
    let site = crate::site::built_in("aisurrey").unwrap();
    let setup = Setup { site, overrides: Vec::new(), load: Load::Empty, seed: 1, user: "alice".into() };
    let mut session = Session::new(setup).unwrap();
    session.act(Action::Type("sbatch -t 120 --wrap 'sleep 3000'".into()));
    session.run(Goal::Time(session.world().now() + HOUR), u64::MAX);
    assert!(!replayed(session.save()).has_diverged());

    let longer: Save =
        serde_json::from_str(&json!(session.save()).to_string().replace("sleep 3000", "sleep 4000")).unwrap();
    let player = replayed(longer.clone());
    assert_eq!((player.has_diverged(), player.session().position().actions), (true, 1));
    assert_eq!((player.session().world().now(), player.save()), (longer.time(), longer));
}

#[test]
fn a_real_queue_is_shared_without_strangers_and_replays_alike() {
    let text = include_str!("../../../tests/slurm-lab/snapshots/mixed-1.txt").to_owned();
    let site = import(&[Input { name: "today.txt".into(), text }], None).site.unwrap();
    let setup =
        Setup { site: site.files, overrides: Vec::new(), load: Load::Snapshot, seed: 1, user: site.user };
    let mut session = Session::new(setup).unwrap();
    for _ in 0..3 {
        session.act(Action::Type("clear; sbatch -t 5 --wrap true; squeue -ho '%i %T %N %Q'".into()));
        session.run(Goal::Time(session.world().now() + HOUR / 4), u64::MAX);
    }
    let shared = session.save().without_strangers();
    let accounts = &session.world().simulation().site().accounts;
    let names = accounts.users.iter().map(|user| user.name.as_str());
    let strangers: Vec<&str> =
        names.filter(|name| !["root", "admin", &shared.setup.user].contains(name)).collect();
    let words = json!(shared).to_string();
    let left: Vec<&&str> = strangers.iter().filter(|name| words.contains(**name)).collect();
    assert!(!strangers.is_empty() && left.is_empty(), "{left:?}");

    let visitor = replayed(shared);
    assert!(!visitor.has_diverged());
    assert_eq!(visitor.session().world().transcript().text(), session.world().transcript().text());
}
