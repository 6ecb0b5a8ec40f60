use std::rc::Rc;

use super::*;
use crate::shell::files::Limits;
use crate::sim::Load;
use crate::site::{AdminLevel, Role, Site, built_in};
use crate::units::{HOUR, format_bytes};
use crate::world::ScriptSubmission;

const TWO_NODES: &str = "ClusterName=two\nPriorityType=priority/multifactor\nPriorityWeightFairshare=10000\n\
    NodeName=n[1-2] CPUs=4 RealMemory=8000\nPartitionName=main Nodes=ALL Default=YES DefMemPerCPU=1000\n";

fn world(load: Load, user: &str) -> World {
    let site = Site::from_conf(TWO_NODES);
    let user = site.accounts.user_named(user).unwrap();
    World::new(Rc::new(site), load, 1, user)
}

fn compare(world: &World, changes: &[Change]) -> Comparison {
    let mut comparing = Comparing::new(world, changes);
    while !comparing.poll(100) {}
    comparing.result().unwrap().clone()
}

fn drain(nodes: &str) -> Change {
    Change::Drain { nodes: nodes.into(), reason: "new fans".into() }
}

fn partition(key: &str, value: &str) -> Change {
    Change::Partition { name: "main".into(), key: key.into(), value: value.into() }
}

#[test]
fn every_kind_of_change_takes_effect_on_the_copy_alone() {
    let present = world(Load::Empty, "admin");
    let shares = |user: Option<&str>, value: &str| Change::Association {
        account: "vision".into(),
        user: user.map(Into::into),
        key: "FairShare".into(),
        value: value.into(),
    };
    let changes = [
        Change::AddAccount { name: "vision".into(), parent: "root".into() },
        Change::AddUser { name: "zoe".into(), account: "vision".into() },
        Change::AdminLevel { user: "zoe".into(), level: "Operator".into() },
        Change::RemoveUser { name: "bob".into(), account: "general".into() },
        shares(None, "7"),
        shares(Some("zoe"), "3"),
        partition("TRESBillingWeights", "CPU=2,Mem=1G"),
        Change::Priority { key: "PriorityWeightAge".into(), value: "50".into() },
        drain("n[1-2]"),
        Change::Resume { nodes: "n1".into() },
    ];
    let proposal = Proposal::new(&present, &changes);
    assert_eq!(proposal.refusals, vec![None; changes.len()]);

    let (controller, site) = (proposal.world.simulation().controller(), proposal.world.simulation().site());
    let (accounts, zoe) = (&site.accounts, site.accounts.user_named("zoe"));
    let shares_of = |user| accounts.association(accounts.find_association("vision", user).unwrap()).shares;
    assert_eq!((shares_of(None), shares_of(zoe)), (7, 3));
    assert_eq!(accounts.user(zoe.unwrap()).admin_level, AdminLevel::Operator);
    assert_eq!(accounts.find_association("general", accounts.user_named("bob")), None);
    assert_eq!(site.partitions[0].billing_weights_text, "CPU=2,Mem=1G");
    assert_eq!(
        (site.config.priority.weight_age, site.written_setting("PriorityWeightAge")),
        (50, Some("50"))
    );
    assert_eq!(site.node_ids().map(|node| controller.node(node).draining).collect::<Vec<_>>(), [false, true]);
    assert_eq!(**present.simulation().site(), Site::from_conf(TWO_NODES));
}

#[test]
fn a_new_user_has_folders_whose_quota_can_be_set_and_read_back() {
    let site = Site::read(&built_in("aisurrey").unwrap(), &[]).site;
    let admin = site.persona_with(Role::Admin).unwrap();
    let mut world = World::new(Rc::new(site), Load::Empty, 1, admin);
    world.administer(&Change::AddUser { name: "zoe".into(), account: "general".into() }).unwrap();
    let limited = |world: &World| {
        world.cluster().allowances("zoe").into_iter().find(|it| it.quota.bytes.limit.hard > 0).unwrap()
    };
    for size in ["3T", "50GB", "1536M"] {
        let (folder, limits) = (limited(&world).folder, ["0", size, "10", "20"].map(Into::into));
        world.administer(&Change::Quota { folder, holder: "zoe".into(), is_group: false, limits }).unwrap();
        let Limits { bytes, files } = limited(&world).quota.limits();
        assert_eq!((format_bytes(bytes.hard).as_str(), files.soft, files.hard), (size, 10, 20));
    }
}

#[test]
fn a_team_that_is_given_more_shares_waits_less() {
    let site = Site::read(&built_in("dgx-cloud").unwrap(), &[]).site;
    let admin = site.persona_with(Role::Admin).unwrap();
    let (key, value) = ("FairShare".into(), "9000".into());
    let change = Change::Association { account: "robotics".into(), user: None, key, value };
    let teams = compare(&World::new(Rc::new(site), Load::Busy, 1, admin), &[change]).accounts;
    assert_eq!(teams.iter().map(|team| &*team.name).collect::<Vec<_>>(), ["robotics", "language"]);
    assert!(teams[0].wait_change() < Some(0) && teams[1].wait_change() > Some(0));
}

#[test]
fn a_refused_change_says_why() {
    let bad_weight = Change::Priority { key: "PriorityWeightAge".into(), value: "lots".into() };
    let refusals = Proposal::new(&world(Load::Empty, "admin"), &[drain("n9; echo x"), bad_weight]).refusals;
    assert_eq!(refusals[0].as_deref(), Some("slurm_update error: Invalid node name specified"));
    assert!(refusals[1].as_ref().unwrap().starts_with("PriorityWeightAge=lots is not valid"));

    let refusals = Proposal::new(&world(Load::Empty, "alice"), &[drain("n1")]).refusals;
    assert_eq!(refusals, [Some("Only an administrator can change the cluster.".to_owned())]);
}

#[test]
fn a_later_value_replaces_an_earlier_one() {
    assert!(partition("MaxTime", "60").replaces(&partition("MaxTime", "30")));
    assert!(!partition("MaxTime", "60").replaces(&partition("State", "60")));
    assert!(!drain("n1").replaces(&drain("n1")));
}

#[test]
fn without_a_change_both_sides_are_the_same() {
    let comparison = compare(&world(Load::Busy, "admin"), &[partition("Hidden", "NO")]);
    assert!(comparison.all.before.waited > 0);
    assert_eq!(comparison.all.before, comparison.all.after);
    assert_eq!(comparison.futures, FUTURES);
}

#[test]
fn draining_half_the_cluster_meets_the_same_jobs_with_longer_waits() {
    let comparison = compare(&world(Load::Typical, "admin"), &[drain("n2")]);
    let Pair { before, after, .. } = &comparison.all;
    assert_eq!(before.jobs, after.jobs);
    assert!(after.waited > before.waited && after.started < before.started);
    assert!(comparison.cpu_use(after) < comparison.cpu_use(before));
    assert_eq!(comparison.gpu_use(after), None);
    assert!(comparison.users.is_sorted_by_key(Pair::wait_change));
}

#[test]
fn a_job_that_a_change_keeps_out_waits_the_whole_span() {
    let mut world = world(Load::Empty, "admin");
    let text = "#!/bin/bash\n#SBATCH -c 4 -t 60 --begin=now+1hour\nsleep 1h\n".to_owned();
    world
        .submit_script(&ScriptSubmission { text, file_name: "job.sh".into(), ..Default::default() })
        .unwrap();
    let Pair { before, after, .. } = compare(&world, &[drain("n[1-2]")]).all;
    assert_eq!((before.mean_wait(), before.started), (Some(0), FUTURES.into()));
    assert_eq!((after.mean_wait(), after.started, after.cpu_seconds), (Some(SPAN - HOUR), 0, 0));
}

#[test]
fn jobs_that_a_change_turns_away_are_counted() {
    let all = compare(&world(Load::Typical, "admin"), &[partition("State", "INACTIVE")]).all;
    assert_eq!(all.before.refused, 0);
    assert!(all.after.refused > 0 && all.after.jobs < all.before.jobs, "{all:?}");
}
