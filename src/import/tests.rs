use std::collections::BTreeMap;
use std::rc::Rc;

use expect_test::{Expect, expect};

use super::{Import, Input, import, pack, publishable_snapshot, unpack};
use crate::sched::{Controller, JobId, Origin, Submission};
use crate::sim::{Chance, Load, Simulation};
use crate::site::{SNAPSHOT_FILE, Site, SiteFiles, built_in};
use crate::snapshot::Snapshot;
use crate::units::{DAY, Looking, Time, parse_moment};

/// What real Slurm printed: each case's snapshot, and its `squeue --start`.
macro_rules! recorded {
    ($($name:literal),+) => {
        [$((
            $name,
            include_str!(concat!("../../tests/slurm-lab/snapshots/", $name, ".txt")),
            include_str!(concat!("../../tests/slurm-lab/snapshots/", $name, ".start")),
        )),+]
    };
}

const BUSY: [(&str, &str, &str); 6] =
    recorded!("gpus-1", "gpus-2", "gpus-3", "mixed-1", "mixed-2", "mixed-3");
const SNAPSHOT: &str = BUSY[0].1;
/// In scontrol's long form.
const LAB: &str = include_str!("../../tests/slurm-lab/snapshots/site.txt");

fn input(name: &str, text: &str) -> Input {
    Input { name: name.into(), text: text.into() }
}

fn read(files: &[(&str, &str)]) -> Import {
    import(&files.iter().map(|(name, text)| input(name, text)).collect::<Vec<_>>(), None)
}

fn files_of(result: Import) -> SiteFiles {
    result.site.unwrap_or_else(|| panic!("{:#?}", result.remarks)).files
}

fn site_of(result: Import) -> Site {
    Site::read(&files_of(result), &[]).site
}

fn check(files: &[(&str, &str)], expected: Expect) {
    let lines = read(files).remarks.into_iter().map(|remark| format!("{:?}: {remark}\n", remark.kind));
    expected.assert_eq(&lines.collect::<String>());
}

fn start_of(site: Site) -> Simulation {
    Simulation::new(Rc::new(site), Load::Snapshot, 1)
}

/// Who runs where, and who is to start when.
fn decisions(controller: &Controller) -> Vec<String> {
    let (plans, site) = (controller.plans(), controller.site());
    let describe = |job: &Rc<crate::sched::Job>| {
        let held =
            job.allocation.as_ref().map(|held| (held.host_list(site), held.rate, held.resources.memory));
        format!(
            "{} {:?} {} {held:?} {:?}",
            job.id,
            job.start_time,
            controller.priority(job),
            plans.of(job.id).map(|plan| plan.start)
        )
    };
    controller.active_jobs().map(describe).collect()
}

#[test]
fn the_lab_from_scontrol_decides_as_the_lab_from_its_conf() {
    let accounts = &SiteFiles::lab().0["accounts.cfg"];
    let history = |site: Site| {
        let mut simulation = Simulation::new(Rc::new(site), Load::Quiet, 7);
        simulation.run_until(simulation.now() + DAY / 4);
        let past = simulation
            .controller()
            .history()
            .map(|job| format!("{} {:?} {:?}", job.id, job.start_time, job.allocation));
        past.chain(decisions(simulation.controller())).collect::<Vec<_>>()
    };
    let (lab, one_line) =
        (Site::lab(), SNAPSHOT.split("ReservationName=").next().unwrap().split_once('\n').unwrap().1);
    for text in [LAB, one_line] {
        let mut site = site_of(read(&[("lab.txt", text), ("dump", accounts)]));
        // The database lists the GPU types in an order of its own.
        site.config
            .tracked_gres
            .sort_by_key(|tres| lab.config.tracked_gres.iter().position(|known| known == tres));
        assert_eq!((&site.nodes, &site.partitions, &site.config), (&lab.nodes, &lab.partitions, &lab.config));
    }
    let expected = history(lab);
    assert!(expected.len() > 300, "{}", expected.len());
    assert_eq!(history(site_of(read(&[("lab.txt", LAB), ("dump", accounts)]))), expected);
}

#[test]
fn start_times_from_a_snapshot_agree_with_real_slurm() {
    let mut scores = String::new();
    for (name, snapshot, starts) in BUSY {
        let simulation = start_of(site_of(read(&[(name, snapshot)])));
        let controller = simulation.controller();
        let plans = controller.plans();
        let ours = |job: &Rc<crate::sched::Job>| {
            (job.label(), plans.of(job.id).map(|plan| plan.start).or(job.begin_time).or(job.start_time))
        };
        let ours: BTreeMap<String, Option<Time>> = controller.active_jobs().map(ours).collect();
        let (mut exact, mut close, total) = (0, 0, starts.lines().count());
        for (label, real) in starts.lines().filter_map(|line| line.split_once(' ')) {
            let (real, own) = (parse_moment(real, 0, Looking::Back).ok(), ours.get(label).copied().flatten());
            let is_close = real == own || real.zip(own).is_some_and(|(real, own)| (real - own).abs() <= 60);
            (exact, close) = (exact + usize::from(real == own), close + usize::from(is_close));
            if !is_close {
                println!("{name} {label}: real {real:?}, ours {own:?}");
            }
        }
        scores += &format!("{name}: {close} of {total} within a minute, {exact} to the second\n");
        assert!(10 * close >= 9 * total, "{scores}");
    }
    expect![[r#"
        gpus-1: 70 of 70 within a minute, 62 to the second
        gpus-2: 64 of 68 within a minute, 64 to the second
        gpus-3: 71 of 71 within a minute, 67 to the second
        mixed-1: 57 of 57 within a minute, 57 to the second
        mixed-2: 56 of 56 within a minute, 56 to the second
        mixed-3: 45 of 45 within a minute, 45 to the second
    "#]]
    .assert_eq(&scores);
}

#[test]
fn a_snapshot_brings_jobs_nodes_and_fair_shares() {
    check(
        &[("today.txt", SNAPSHOT)],
        expect![[r#"
            Taken: 37 nodes with 2,004 CPUs and 205 GPUs, under the name aisurrey.
            Taken: 13 partitions: debug, 2080ti, 3090, 3090_risk, a100, rtx8000, rtx5000, pair-project, cogvis-project, rtx_a6000_risk, narrative-project, nice-project, l40s_risk.
            Taken: Jobs start by multifactor priority, with backfill, and a higher partition tier preempts.
            Taken: 8 users, 6 accounts and 2 QOS, with their limits.
            Taken: The queue at 10:54 UTC on 25 Dec 2026: 30 running and 70 waiting jobs, 2 nodes out of service, 1 reservation and 8 fair shares.
            Contradiction: No partition has aisurrey[01-03], so no job can run there.
            Assumed: Under the quiet, typical and busy loads, other users' jobs are made up.
            Assumed: Run times are not known, and later jobs are like those that were running.
        "#]],
    );
    let site = site_of(read(&[("today.txt", SNAPSHOT)]));
    let raw = Simulation::from_snapshot(&site, &Snapshot::read(SNAPSHOT).unwrap(), 1).0;
    let simulation = start_of(site);
    let (controller, site) = (simulation.controller(), simulation.site());
    assert_eq!(decisions(controller), decisions(raw.controller()));

    let node = |name| site.node_named(name).unwrap();
    assert!(controller.node(node("aisurrey07")).down && controller.node(node("aisurrey13")).draining);
    let used = controller.node_use(node("aisurrey14"));
    assert_eq!((used.cpus, used.memory, used.gpus), (60, 240_000, 0xff));
    let alice = site.accounts.user_named("alice").unwrap();
    let standing = controller.standing(site.accounts.find_association("general", Some(alice)).unwrap());
    assert_eq!((standing.raw_usage, standing.factor), (771_429.0, 0.125));
    let job = |id| controller.job(JobId(id)).unwrap();
    let reasons = [93, 95, 96, 97].map(|id| job(id).reason.to_string());
    assert_eq!(reasons, ["QOSMaxJobsPerUserLimit", "Dependency", "JobHeldUser", "BeginTime"]);
    assert_eq!(
        (controller.priority(job(50)), job(1).name.as_str(), job(98).label()),
        (13518, "frank run 1", "94_0".into())
    );

    let request = crate::request::Request { name: Some("new".into()), ..Default::default() };
    let mut later = simulation.clone();
    let id = later.controller_mut().submit(Submission { user: alice, origin: Origin::Background, request });
    assert_eq!(id, Ok(JobId(101)));
    later.run_until(simulation.now() + DAY / 2);
    let later = later.controller();
    later.sanity_check();
    assert!(later.job(JobId(96)).unwrap().is_pending() && later.next_job_id() > JobId(120));
    let ended = |id| later.latest_record(JobId(id)).unwrap();
    assert!(
        [1, 2, 3, 93, 94, 97].into_iter().all(|id| ended(id).is_finished() && ended(id).allocation.is_some())
    );
}

#[test]
fn a_queue_that_is_longer_than_the_site_allows_still_takes_jobs() {
    let mut site = site_of(read(&[("today.txt", SNAPSHOT)]));
    site.config.max_job_count = 50;
    let mut simulation = start_of(site);
    let submission = simulation.controller().submission("alice", "-p debug -t 10");
    assert!(simulation.controller_mut().submit(submission).is_ok());
}

#[test]
fn a_published_snapshot_has_no_names_and_the_same_queue() {
    let private = start_of(site_of(read(&[("today.txt", SNAPSHOT)])));
    let text = publishable_snapshot(
        &input("today.txt", SNAPSHOT),
        &Site::from_conf("NodeName=a\nPartitionName=p Nodes=a"),
    )
    .unwrap();
    for name in [
        "alice",
        "bob",
        "erin",
        "frank",
        "admin",
        "general",
        "narrative",
        "short",
        "course",
        "fan",
        "/home",
        "run ",
    ] {
        assert!(!text.contains(name), "{name} is in\n{text}");
    }
    let public = start_of(site_of(import(&[input(SNAPSHOT_FILE, &text)], Some(&SiteFiles::lab()))));
    for (public, private) in decisions(public.controller()).iter().zip(decisions(private.controller())) {
        // Job 93 waits for a limit of a QOS that the site does not have, and so stays held.
        assert!(*public == private || public == "93 None 0 None None", "{public} is not {private}");
    }

    let elsewhere = SiteFiles::new(&[("slurm.conf", "NodeName=a\nPartitionName=p Nodes=a")]);
    let refusal = import(&[input(SNAPSHOT_FILE, &text)], Some(&elsewhere));
    assert!(refusal.site.is_none() && refusal.remarks[0].message.contains("another cluster"));
}

#[test]
fn a_snapshot_of_the_present_cluster_keeps_its_templates_and_drops_its_guesses() {
    let site = site_of(import(&[input("today.txt", SNAPSHOT)], built_in("aisurrey").as_ref()));
    assert_eq!(site.about.templates, Site::aisurrey().about.templates);
    assert_eq!(site.about.assumed(crate::site::Subject::Weights, "3090_risk"), None);
    assert_eq!(site.about.personas.iter().map(|it| &*it.user).collect::<Vec<_>>(), ["alice", "admin"]);
    assert_eq!(site.partitions, site_of(read(&[("today.txt", SNAPSHOT)])).partitions);
}

#[test]
fn a_paste_may_have_prompts_other_line_ends_and_lost_indentation() {
    let expected = files_of(read(&[("a", LAB)]));
    let flat: String = LAB.lines().flat_map(|line| [line.trim_start(), "\n"]).collect();
    let indented: String = LAB.lines().flat_map(|line| ["    ", line, "  \n"]).collect();
    let prompted = format!("[me@login ~]$ scontrol show config\n{LAB}[me@login ~]$ ");
    for text in [
        LAB.replace('\n', "\r\n"),
        format!("\u{feff}{LAB}"),
        flat,
        indented,
        prompted,
        LAB.replace('\n', "\r"),
        format!("```\n{}```", LAB.replace("State=", "\x1b[1;32mState\x1b[0m=")),
    ] {
        assert_eq!(files_of(read(&[("a", &text)])), expected);
    }
    let utf16: Vec<u8> = format!("\u{feff}{LAB}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(files_of(import(&unpack("a", utf16), None)), expected);
}

#[test]
fn old_versions_of_scontrol_are_read() {
    let old = "\
NodeName=c1 Arch=x86_64 CoresPerSocket=8
   CPUAlloc=4 CPUErr=0 CPUTot=32 CPULoad=0.01 Features=ib,v100
   Gres=gpu:v100:2(S:0,1),mic:1
   OS=Linux RealMemory=64000 AllocMem=0 Sockets=2 Boards=1
   State=MIXED ThreadsPerCore=2 TmpDisk=100 Weight=5

PartitionName=batch
   AllocNodes=ALL AllowGroups=staff Default=YES
   DefaultTime=2-00:00:00 DisableRootJobs=NO GraceTime=0 Hidden=NO
   MaxNodes=UNLIMITED MaxTime=1-00:00:00 MinNodes=1
   Nodes=c[1-2]
   Priority=10 RootOnly=NO ReqResv=NO Shared=EXCLUSIVE PreemptMode=OFF
   State=UP TotalCPUs=64 TotalNodes=2 SelectTypeParameters=N/A
   DefMemPerCPU=1000 MaxMemPerNode=UNLIMITED

JobId=7 Name=old job
   UserId=zoe(500) GroupId=zoe(500)
   Priority=100 Account=(null) QOS=(null)
   JobState=RUNNING Reason=None Dependency=(null)
   RunTime=01:00:00 TimeLimit=04:00:00 TimeMin=N/A
   SubmitTime=2015-03-01T09:00:00 EligibleTime=2015-03-01T09:00:00
   StartTime=2015-03-01T09:00:00 EndTime=2015-03-01T13:00:00
   Partition=batch AllocNode:Sid=login:1
   NodeList=c1
   NumNodes=1 NumCPUs=4 CPUs/Task=1 ReqS:C:T=*:*:*
   Features=(null) Gres=gpu:1 Reservation=(null)
";
    check(
        &[("old", old)],
        expect![[r#"
            Taken: 1 node with 32 CPUs and 2 GPUs, under the name cluster.
            Taken: 1 partition: batch.
            Taken: Jobs start by multifactor priority, with backfill, and none is preempted.
            Taken: There are no billing weights, so a job costs its CPUs, as in Slurm.
            Taken: The queue at 10:00 UTC on 1 Mar 2015: 1 running and 0 waiting jobs, 0 nodes out of service, 0 reservations and 0 fair shares.
            Contradiction: old:7: the partition batch has c2, which `scontrol show node` does not list, so it goes without them
            Contradiction: The partition batch has DefaultTime=2-00:00:00, above its MaxTime=1-00:00:00.
            Assumed: The output of `scontrol show config` is missing, so priorities, backfill and default memory are as in a Slurm that sets nothing.
            Assumed: No accounts were given, so alice, bob and admin stand in, with no limits. The file that `sacctmgr dump` writes would give the real ones.
            Assumed: Under the quiet, typical and busy loads, other users' jobs are made up.
            Assumed: The time of the queue is the latest that any job tells of, and is taken as UTC.
            Assumed: Run times are not known, and later jobs are like those that were running.
            Skipped: old:1: Gres=gpu:v100:2,mic:1 affects scheduling, but is not modelled
            Skipped: old:7: AllowGroups=staff affects scheduling, but is not modelled
        "#]],
    );
    let files = files_of(read(&[("old", old)]));
    expect![[r#"
        # Written by Sandbatch from the output of scontrol.

        NodeName=c1 CPUs=32 Sockets=2 CoresPerSocket=8 ThreadsPerCore=2 RealMemory=64000 TmpDisk=100 Weight=5 Gres=gpu:v100:2,mic:1 Features=ib,v100

        PartitionName=batch Nodes=c1 AllowGroups=staff Default=YES DefaultTime=2-00:00:00 MaxTime=1-00:00:00 MinNodes=1 Priority=10 Shared=EXCLUSIVE PreemptMode=OFF DefMemPerCPU=1000
    "#]].assert_eq(&files.0["slurm.conf"]);
    let simulation = start_of(Site::read(&files, &[]).site);
    let used = simulation.controller().node_use(crate::site::NodeId(0));
    assert_eq!((used.cpus, used.gpus), (4, 1));
}

#[test]
fn a_conf_is_taken_with_what_it_includes_and_nothing_else() {
    let conf = "\
clustername=Demo
FastSchedule=1
Frobnicate=yes
TopologyPlugin=topology/tree
include /etc/slurm/%c-nodes.cfg
NodeSet=big Feature=fat
PartitionName=DEFAULT MaxTime=60
PartitionName=a Nodes=n[1-2] \\
    Default=YES DefaultTime=90
PartitionName=b Nodes=big MinNodes=2 DefMemPerNode=9000
";
    let nodes = "NodeName=DEFAULT CPUs=4\nNodeName=n[1-2] RealMemory=4000\nNodeName=n3 RealMemory=8000 Feature=fat\nNodeName=n4\n";
    let given =
        [("/etc/my.conf", conf), ("demo-nodes.cfg", nodes), ("slurmdbd.conf", "StoragePass=secret\n")];
    check(
        &given,
        expect![[r#"
            Taken: 4 nodes with 16 CPUs and 0 GPUs, under the name demo.
            Taken: 2 partitions: a, b.
            Taken: Jobs start by multifactor priority, with backfill, and none is preempted.
            Taken: There are no billing weights, so a job costs its CPUs, as in Slurm.
            Contradiction: The partition a has DefaultTime=01:30:00, above its MaxTime=01:00:00.
            Contradiction: The partition b has MinNodes=2, and only 1 node.
            Contradiction: The partition b gives 9000 MB by default, and its largest node has 8000 MB.
            Contradiction: No partition has n4, so no job can run there.
            Contradiction: There is no RealMemory for n4, so a job can ask for only 1 MB there.
            Assumed: No accounts were given, so alice, bob and admin stand in, with no limits. The file that `sacctmgr dump` writes would give the real ones.
            Assumed: Under the quiet, typical and busy loads, other users' jobs are made up.
            Skipped: slurmdbd.conf has no bearing on scheduling, or is not included.
            Skipped: /etc/my.conf:3: Frobnicate is not a known setting, and is skipped
            Skipped: /etc/my.conf:4: TopologyPlugin=topology/tree affects scheduling, but is not modelled
        "#]],
    );
    let files = files_of(read(&given));
    assert_eq!(files.0.keys().collect::<Vec<_>>(), ["demo-nodes.cfg", "site.toml", "slurm.conf"]);
    assert_eq!(files.0["slurm.conf"], conf);
}

#[test]
fn a_conf_and_the_running_cluster_are_compared() {
    let conf = SiteFiles::lab().0["slurm.conf"]
        .replace("RealMemory=190000", "RealMemory=1900")
        .replace("MaxTime=04", "MaxTime=02");
    let remarks = read(&[("slurm.conf", &conf), ("live", LAB)]).remarks.into_iter();
    let differences =
        remarks.filter(|remark| remark.message.contains("scontrol")).map(|remark| remark.message + "\n");
    expect![[r#"
        scontrol and slurm.conf differ in the CPUs, memory or GPUs of aisurrey[30-32]; slurm.conf is used.
        The partition debug has MaxTime=04:00:00 in scontrol and 02:00:00 in slurm.conf; slurm.conf is used.
    "#]]
    .assert_eq(&differences.collect::<String>());
}

#[test]
fn an_exported_folder_comes_back_the_same() {
    for name in crate::site::built_in_names() {
        let files = built_in(name).unwrap();
        assert_eq!(
            files_of(import(&unpack("site.tar", pack(name, &files).unwrap().into_bytes()), None)),
            files,
            "{name}"
        );
    }
    let files = files_of(read(&[("today.txt", SNAPSHOT)]));
    assert_eq!(files_of(import(&unpack("site.tar", pack("lab", &files).unwrap().into_bytes()), None)), files);
}

#[test]
fn an_archive_keeps_a_long_name_and_is_not_read_when_cut_short() {
    let name = format!("templates/{}.sh", "é".repeat(80));
    let archive = pack("ours", &SiteFiles::new(&[(&name, "true\n")])).unwrap().into_bytes();
    let whole = Input { name: format!("ours/{name}"), text: "true\n".into() };
    assert_eq!(unpack("ours.tar", archive.clone()), [whole]);
    assert_eq!(unpack("ours.tar", archive[..3 * 512 + 2].to_vec())[0].name, "ours.tar");
}

#[test]
fn a_parallelcluster_file_is_recognised_by_its_text() {
    let yaml = &built_in("parallelcluster").unwrap().0["cluster.yaml"];
    let site = site_of(read(&[("pasted", yaml)]));
    assert_eq!(site.nodes[0].memory, 334_233);
}

#[test]
fn a_bad_file_gets_its_line_and_cause() {
    let wrapped: String = SNAPSHOT
        .lines()
        .flat_map(|line| line.as_bytes().chunks(200))
        .map(|part| format!("{}\n", String::from_utf8_lossy(part)))
        .collect();
    let faulty = [
        "".to_owned(),
        "\nDear Sir,".to_owned(),
        "NodeName=a CPUs=4\nPartitionName=p Nodes=a MaxTime=soon".to_owned(),
        "Include nodes.conf\nPartitionName=p Nodes=ALL".to_owned(),
        "Scheduling:\n  SlurmQueues: [".to_owned(),
        LAB.replace("RealMemory=190000", "RealMemory=lots"),
        LAB[LAB.find("PartitionName=").unwrap()..].to_owned(),
        SNAPSHOT[..SNAPSHOT.len() / 2].to_owned(),
        SNAPSHOT[SNAPSHOT.len() / 2..].to_owned(),
        SNAPSHOT.replace("TimeLimit=08:03:00", "TimeLimit=long"),
        SNAPSHOT.replace("Snapshot=1", "Snapshot=2"),
        wrapped,
    ];
    let said = faulty.map(|text| {
        let result = read(&[("f", &text)]);
        assert_eq!(result.site, None);
        format!("{}\n", result.remarks[0])
    });
    expect![[r#"
        f:1: expected slurm.conf, the output of `scontrol show`, or a ParallelCluster YAML file, and found nothing
        f:2: expected slurm.conf, the output of `scontrol show`, or a ParallelCluster YAML file, and found `Dear Sir,`
        f:2: MaxTime=soon is not valid: expected a time such as 30, 4:00:00 or 3-0
        f:1: the included file `nodes.conf` was not given
        f:3: this is not valid YAML: while parsing a node, did not find expected node content
        f:762: RealMemory=lots is not valid: expected a whole number
        f:1: nothing here describes a node; add slurm.conf, or the output of `scontrol show node`
        f:302: the snapshot is cut short, since it has no `SnapshotEnd=1`; send the output to a file, and use that
        f:107: the start of the snapshot, `Snapshot=1`, is missing; send the output to a file, and use that
        f:322: TimeLimit=long is not valid
        f:1: this snapshot is for a newer Sandbatch
        f:454: JobId=1 has no NumNodes=, so its lines were cut or wrapped in copying; send the output to a file, and use that
    "#]].assert_eq(&said.concat());
}

#[test]
fn a_cluster_that_hides_jobs_gives_a_site_and_no_queue() {
    let is_shown = |line: &&str| !line.starts_with("JobId=") || line.contains("UserId=frank");
    let own: String = SNAPSHOT.lines().filter(is_shown).flat_map(|line| [line, "\n"]).collect();
    let result = read(&[("f", &own.replace("= none", "= jobs,usage"))]);
    assert!(result.why_no_queue().contains("hides other users' jobs"), "{:#?}", result.remarks);
    assert_eq!(site_of(result).snapshot, None);
}

#[test]
fn a_damaged_snapshot_never_panics() {
    let is_kept =
        |line: &&str| !line.contains(" = ") && (!line.starts_with("JobId=") || line.as_bytes()[6] == b'9');
    let short: Vec<&str> = SNAPSHOT.lines().filter(is_kept).collect();
    let short = format!("PrivateData = none\n{}", short.join("\n"));
    let places: Vec<usize> = short.match_indices(['=', '|']).map(|(at, _)| at + 1).collect();
    let values =
        ["", "0", "-1", "4294967295", "99999999999999999999", "é", "1-0", "a[", "NaN", "9999-12-31T23:59:59"];
    for seed in 0..12 {
        let (mut chance, mut text) = (Chance::new(seed, "damage", &[]), short.clone());
        let mut chosen: Vec<usize> = (0..12).map(|_| *chance.pick(&places)).collect();
        chosen.sort_unstable();
        for at in chosen.into_iter().rev() {
            let end = text[at..].find([' ', '|', '\n']).map_or(text.len(), |length| at + length);
            text.replace_range(at..end, chance.pick::<&str>(&values));
        }
        let result = read(&[("f", &text)]);
        assert_eq!(result.site.is_none(), result.remarks[0].kind == super::Kind::Error);
    }
}

#[test]
fn a_large_cluster_gets_a_load_of_few_large_jobs() {
    let conf =
        "NodeName=n[1-1000] CPUs=128 RealMemory=256000\nPartitionName=p Nodes=ALL Default=YES MaxTime=3-0";
    let mut simulation = Simulation::before_warm_up(Rc::new(site_of(read(&[("f", conf)]))), Load::Typical, 1);
    simulation.run_until(simulation.now() + DAY / 4);
    let controller = simulation.controller();
    let busy = controller.site().node_ids().filter(|&node| controller.node_use(node).jobs > 0).count();
    assert!(busy > 200 && controller.next_job_id() < JobId(300), "{busy} {}", controller.next_job_id());
}

#[test]
fn a_start_far_down_a_long_queue_allows_for_all_ahead() {
    let conf = "NodeName=n[1-2000]\nPartitionName=p Nodes=n[1-10] Default=YES\nPriorityType=priority/basic";
    let mut controller = Controller::for_site(Site::from_conf(conf));
    let submission = controller.submission("alice", "-N 1 -t 60");
    let last = (0..151).map(|_| controller.submit(submission.clone()).unwrap()).last().unwrap();
    controller.work();
    assert_eq!(controller.plan_for(last).unwrap().start, controller.now() + 15 * 3600);
}

#[test]
fn passwords_are_not_copied() {
    let conf = "jobcomppass = swordfish\n#AccountingStoragePass=swordfish\nAccountingStoragePass=/run/munge\n\
        NodeName=n1 RealMemory=1000\nPartitionName=a Nodes=n1\n";
    let result = read(&[("slurm.conf", conf)]);
    assert_eq!(result.remarks.iter().filter(|remark| remark.message.contains("is a password")).count(), 2);
    let kept = &files_of(result).0["slurm.conf"];
    assert!(!kept.contains("swordfish") && kept.contains("/run/munge\nNodeName"), "{kept}");
}
