use std::rc::Rc;

use expect_test::expect;

use super::*;
use crate::sched::JobId;
use crate::sim::{Load, OPENING};
use crate::site::Site;
use crate::units::{MINUTE, Seconds};
use crate::world::{ScriptSubmission, World};

fn world() -> World {
    let site = Site::aisurrey();
    let alice = site.accounts.user_named("alice").unwrap();
    World::new(Rc::new(site), Load::Empty, 0, alice)
}

fn submit(world: &mut World, options: &str) -> JobId {
    let text = "#!/bin/bash\n#SIM runtime=3h\npython train.py\n".into();
    let options = format!("-t 4:00:00 {options}").split(' ').map(str::to_owned).collect();
    let script = ScriptSubmission { text, file_name: "job.sh".into(), options, ..Default::default() };
    world.submit_script(&script).unwrap()
}

fn pass(world: &mut World, length: Seconds) {
    let end = world.now() + length;
    while world.next_time().is_some_and(|next| next <= end) {
        world.step();
    }
    world.advance_clock(end);
}

#[test]
fn a_preempted_job_shows_its_grace_its_lost_work_and_its_whole_cost() {
    let mut world = world();
    let (viewer, node) = (world.persona(), world.simulation().site().node_named("aisurrey28").unwrap());
    let cells = |world: &World| {
        node_groups(world.simulation().controller(), &[node], viewer).remove(0).tiles.remove(0).cells
    };
    let job = submit(&mut world, "-p rtx_a6000_risk -w aisurrey28 -G 1");
    pass(&mut world, 15 * MINUTE);
    assert_eq!(cells(&world), [Holder::Me, Holder::Nobody]);
    world.simulation_mut().reclaim_node_of(job).unwrap();
    pass(&mut world, MINUTE);
    assert_eq!(cells(&world), [Holder::MeLeaving, Holder::Nobody]);
    pass(&mut world, 44 * MINUTE);
    assert_eq!(cells(&world), [Holder::Other; 2]);

    let controller = world.simulation().controller();
    let minutes = |time| (time - OPENING) / MINUTE;
    let drawn = bars(controller, &[node], OPENING, viewer).into_iter().map(|bar| {
        format!("{:?} {:?} {}..{}\n", bar.holder, bar.band, minutes(bar.times.start), minutes(bar.times.end))
    });
    expect![[r#"
        Other 0.0..1.0 45..165
        Me 0.0..0.5 0..15
        MeLeaving 0.0..0.5 15..45
    "#]]
    .assert_eq(&drawn.collect::<String>());

    let report = JobReport::of(&world, &own_jobs(controller, viewer)[0]);
    let first_run = controller.history().find(|run| run.id == job).unwrap();
    assert_eq!((report.job.restarts, report.first_submitted, report.lost_work / MINUTE), (1, OPENING, 45));
    assert_eq!(report.cost, first_run.cost(world.now()));
}

#[test]
fn array_tasks_count_in_the_line_and_held_jobs_do_not() {
    let mut world = world();
    for options in ["", "--hold", "--array=1-3", ""] {
        submit(&mut world, format!("-p rtx8000 -G 4 {options}").trim_end());
        pass(&mut world, 1);
    }
    let positions: Vec<_> =
        line(world.simulation().controller()).iter().map(|entry| entry.position).collect();
    assert_eq!(positions, [Some(1), Some(4), None]);
}

#[test]
fn the_nearest_borrowing_has_the_same_cards_and_only_owned_nodes() {
    let site = Site::aisurrey();
    let options =
        |name| Borrowing::nearest(&site, site.partition_named(name).unwrap()).unwrap().options(&site);
    assert_eq!(options("3090"), ["--partition=3090_risk", "--exclude=aisurrey[11-14,17-19]"]);
    assert_eq!(options("nice-project"), ["--partition=l40s_risk"]);
}

#[test]
fn short_names_drop_only_what_all_have_in_common() {
    let site = Site::aisurrey();
    let short = |name| short_node_name(&site, site.node_named(name).unwrap());
    assert_eq!([short("aisurrey11"), short("aisurrey-debug01")], ["11", "debug01"]);
}
