use expect_test::{Expect, expect};

use super::*;
use crate::site::*;
use crate::units::{DAY, HOUR, Tres, compress_hosts};

const SMALL: &str = "NodeName=n[1-2] CPUs=4 RealMemory=8000\nPartitionName=p Nodes=ALL\n";

fn read(files: &[(&str, &str)]) -> SiteReading {
    Site::read(&SiteFiles::new(files), &[])
}

/// Shows each finding with the text that it points at.
fn check(files: &[(&str, &str)], expected: Expect) {
    let show = |finding: &SiteFinding| {
        let text = files.iter().find(|(name, _)| *name == finding.file).map_or("", |(_, text)| text);
        format!("{finding} [{}]\n", &text[finding.diagnostic.span.clone()])
    };
    expected.assert_eq(&read(files).findings.iter().map(show).collect::<String>());
}

fn node_list(site: &Site, partition: &Partition) -> String {
    compress_hosts(partition.nodes.iter().map(|&node| &site.node(node).name))
}

#[test]
fn aisurrey_has_the_published_shape() {
    let site = Site::aisurrey();
    let row = |id| {
        let partition = site.partition(id);
        let assumed = if site.about.assumed(Subject::Weights, &partition.name).is_some() { "*" } else { "" };
        let (kind, gpus) = (site.partition_kind(id), site.gpu_count(id));
        let weight = partition.billing_weights[&Tres::Gpu];
        format!("{} {kind:?} {} {gpus} {weight}{assumed}\n", partition.name, node_list(&site, partition))
    };
    expect![[r#"
        debug Open aisurrey-debug[01-04] 8 124.4
        2080ti Open aisurrey[04-05,07-10] 42 150.1
        3090 Open aisurrey[11-14,17-19] 53 198.5
        3090_risk Risk aisurrey[11-19,27] 77 198.5*
        a100 Open aisurrey[21-26] 36 435.1
        rtx8000 Open aisurrey20 4 182
        rtx5000 Open aisurrey[30-32] 12 150.1*
        pair-project Project aisurrey[15-16] 16 198.5*
        cogvis-project Project aisurrey[27-29] 12 198.5*
        rtx_a6000_risk Risk aisurrey[28-29] 4 182*
        narrative-project Project aisurrey-narrative01 2 182*
        nice-project Project aisurrey35 2 182*
        l40s_risk Risk aisurrey35 2 182*
    "#]]
    .assert_eq(&site.partition_ids().map(row).collect::<String>());
    assert_eq!(site.nodes.len(), 37);
    assert_eq!(site.about.gpus.len(), site.gpu_types.len());
    assert_eq!(site.about.login_node(), "aisurrey-submit01");
    assert_eq!(site.about.operating_system("aisurrey35"), Some("Rocky Linux 9"));
    assert_eq!(site.about.operating_system("aisurrey11"), None);
    let owner = |node| site.owner_of(site.node_named(node).unwrap());
    assert_eq!((owner("aisurrey15"), owner("aisurrey14")), (site.partition_named("pair-project"), None));
}

#[test]
fn the_lab_numbers_its_users_and_takes_overrides() {
    let site = Site::lab_with(&["minjobage=20", "PriorityMaxAge=1", "PartitionName=debug MaxTime=60"]);
    let uid = |name| site.accounts.user(site.accounts.user_named(name).unwrap()).uid;
    let uids = ["root", "alice", "bob", "carol", "dave", "erin", "frank", "admin"].map(uid);
    assert_eq!(uids, [0, 1001, 1002, 1003, 1004, 1005, 1006, 1007]);
    assert_eq!((site.config.min_job_age, site.config.priority.max_age), (20, 60));
    assert_eq!(site.written_setting("prioritymaxage"), Some("1"));
    assert_eq!((site.partitions[0].max_time, site.partitions[0].nodes.len()), (HOUR, 4));
    assert_eq!(site.config.backfill.unwrap().window, 3 * DAY);
    assert_eq!(site.about.login_host, "aisurrey-submit01");
}

#[test]
fn slurm_conf_may_be_written_in_many_ways() {
    let main = "\u{feff}controlmachine = head # old\r\ninclude /etc/slurm/nodes.conf\r\n\
        NODESET=big Feature=\"fat\"\r\nPartitionName=DEFAULT MaxTime=1-0\r\n\
        partitionname=p \\\r\n  Nodes=big,a[1,3] \\ # goes on\r\n  Shared=EXCLUSIVE AllowAccounts=lab\r\n";
    let nodes = "NodeName=DEFAULT Sockets=2 CoresPerSocket=4 ThreadsPerCore=2 Gres=gpu:2\n\
        NodeName=a[1-3]\nNodeName=b1 Procs=8 Feature=fat,new\n";
    let gres = "NodeName=b1 Name=gpu Type=v100 File=/dev/nvidia[0-1]";
    let SiteReading { site, findings } =
        read(&[("slurm.conf", main), ("nodes.conf", nodes), ("gres.conf", gres)]);
    assert_eq!(findings, []);
    let partition = &site.partitions[0];
    assert_eq!(node_list(&site, partition), "a[1,3],b1");
    assert!(partition.exclusive && partition.max_time == DAY);
    assert_eq!(site.nodes.iter().map(|node| node.cpus).collect::<Vec<_>>(), [16, 16, 16, 8]);
    assert_eq!(site.gpu_types, ["", "v100"]);
    assert_eq!(site.about.login_host, "head");
    assert!(site.accounts.find_association("lab", None).is_some());
}

#[test]
fn findings_point_at_their_cause() {
    let conf = "SlurmctldPort=6817\nTopologyPlugin=topology/tree\nTopologyParam=x\nColour=red\n\
        SchedulerParameters=bf_continue,bf_max_job_user=5\nKillWait=soon\nInclude slurm.conf\nInclude gone.conf\n\
        NodeName=n[1-2] CPUs=4 Gres=gpu:1,mps:100\nNodeName=n2\nNodeName=m[1-\nwhat is this\n\
        PartitionName=p Nodes=n[1-3] RootOnly=NO ReqResv=YES QOS=short\n";
    check(
        &[("slurm.conf", conf)],
        expect![[r#"
        slurm.conf:7: error: `slurm.conf` includes itself [Include slurm.conf]
        slurm.conf:8: error: the included file `gone.conf` was not given [Include gone.conf]
        slurm.conf:12: error: expected Key=Value, and found `what is this` [what is this]
        slurm.conf:2: warning: TopologyPlugin=topology/tree affects scheduling, but is not modelled [TopologyPlugin=topology/tree]
        slurm.conf:4: warning: Colour is not a known setting, and is skipped [Colour=red]
        slurm.conf:5: warning: SchedulerParameters=bf_max_job_user=5 affects scheduling, but is not modelled [SchedulerParameters=bf_continue,bf_max_job_user=5]
        slurm.conf:6: error: KillWait=soon is not valid: expected a whole number [KillWait=soon]
        slurm.conf:9: warning: Gres=gpu:1,mps:100 affects scheduling, but is not modelled [Gres=gpu:1,mps:100]
        slurm.conf:10: error: the node n2 is described twice [NodeName=n2]
        slurm.conf:11: error: NodeName=m[1- is not valid: expected a list such as node[01-04,07] [NodeName=m[1-]
        slurm.conf:13: error: Nodes=n[1-3] is not valid: n3 is no node [Nodes=n[1-3]]
        slurm.conf:13: warning: ReqResv=YES affects scheduling, but is not modelled [ReqResv=YES]
        slurm.conf:13: warning: accounts.cfg does not describe the QOS short, so it has no limits here [QOS=short]
    "#]],
    );
    check(
        &[],
        expect![[r#"
        slurm.conf:1: error: a site needs a file named slurm.conf []
    "#]],
    );
}

#[test]
fn a_dump_gives_the_tree_its_limits_and_qos() {
    let dump = "QOS - 'high':Priority=10:Preempt='low':MaxTRESPerUser=gres/gpu:a100=2,cpu=8:Flags='DenyOnLimit'\n\
        QOS - 'low':MaxWallDurationPerJob=1:00:00\nCluster - 'c':QOS='normal,low'\nParent - 'root'\n\
        Account - 'Phys':Description='a: b':Fairshare=5:MaxCPUs=4:MaxJobs=2\nParent - 'phys'\n\
        User - 'zoe':QOS='+high,-normal':MaxTRESPerJob=node=1\n";
    let SiteReading { site: Site { accounts, .. }, findings } =
        read(&[("slurm.conf", SMALL), ("accounts.cfg", dump)]);
    assert_eq!(findings, []);
    let [high, low] = ["high", "low"].map(|name| accounts.qos_named(name).unwrap());
    assert_eq!(accounts.qos(high).per_user.tres[&Tres::GpuOfType("a100".into())], 2);
    assert!(accounts.qos(high).has_flag("DenyOnLimit") && accounts.qos(high).preempts == [low]);
    assert_eq!(accounts.qos(low).per_job.wall, Some(HOUR));
    let zoe = accounts.find_association("phys", accounts.user_named("zoe")).unwrap();
    assert_eq!(accounts.allowed_qos(zoe), [low, high]);
    let (max_tres, _) = Limit::named(Holder::Association, "MaxTRES").unwrap();
    let expected = LimitValue::Tres([(Tres::Cpu, Some(4)), (Tres::Node, Some(1))].into());
    assert_eq!(accounts.effective_limit(zoe, max_tres), expected);
}

#[test]
fn faults_in_the_other_files_are_reported() {
    let dump = "Parent - 'nope'\nUser - 'a':Fairshare=parent:MaxJobs=x\nGroup - 'g'\nrubbish\n";
    let toml = "format = 1\n[purposes]\nq = \"?\"\n";
    let gres = "NodeName=n1 Name=gpu Count=2\nNodeName=x Name=gpu\n";
    let files = [("slurm.conf", SMALL), ("accounts.cfg", dump), ("site.toml", toml), ("gres.conf", gres)];
    check(
        &files,
        expect![[r#"
        gres.conf:2: warning: slurm.conf has no node x; this line is skipped [NodeName=x]
        gres.conf:1: warning: these GPUs differ from the node's Gres= in slurm.conf, which is used [NodeName=n1]
        accounts.cfg:4: error: expected `Kind - 'name':Key=Value:...`, and found `rubbish` [rubbish]
        accounts.cfg:1: error: Parent=nope is not valid: nope is no account above this line [Parent - 'nope']
        accounts.cfg:2: warning: Fairshare=parent affects scheduling, but is not modelled [Fairshare=parent]
        accounts.cfg:2: error: MaxJobs=x is not valid: expected a whole number [MaxJobs=x]
        accounts.cfg:3: error: a line starts with Cluster, QOS, Parent, Account or User [Group - 'g']
        site.toml:3: warning: the site has no partition named q [q]
    "#]],
    );
    check(
        &[("slurm.conf", SMALL), ("site.toml", "format = 2\nnew = 1")],
        expect![[r#"
        site.toml:1: error: this needs a newer Sandbatch; this one reads `format = 1` [2]
    "#]],
    );
    check(
        &[("slurm.conf", SMALL), ("site.toml", "format = 1\n[load]\nusers = 0")],
        expect![[r#"
        site.toml:3: error: `users` must be from 1 to 1000 [users]
    "#]],
    );
    check(
        &[("slurm.conf", SMALL), ("site.toml", "format = 1\n[load]\nuser = 5")],
        expect![[r#"
        site.toml:3: error: unknown field `user`, expected `users` or `partition` [user]
    "#]],
    );
}

#[test]
fn sizes_are_limited() {
    let lines =
        ["g Gres=gpu:4000000000", "c Sockets=65535 CoresPerSocket=65535", "n[1-99999999]", "m[1-30000]"];
    let confs = lines.map(|line| format!("NodeName={line}\nPartitionName=p Nodes=ALL"));
    let said = confs.into_iter().chain(["#".repeat(limits::SITE.most + 1)]);
    let said = said.map(|conf| read(&[("slurm.conf", &conf)]).errors_in_words().unwrap() + "\n");
    expect![[r#"
        slurm.conf:1: error: a node may have at most 64 GPUs
        slurm.conf:1: error: a node may have at most 65535 CPUs
        slurm.conf:1: error: a host list may have at most 65536 hosts
        slurm.conf:1: error: a site may have at most 20000 nodes
        slurm.conf:1: error: a site may have at most 8 MB
    "#]]
    .assert_eq(&said.collect::<String>());
}

#[test]
fn a_large_centre_offers_only_some_of_its_users_as_personas() {
    let users: String = (0..3000).map(|number| format!("User - 'u{number:04}':QOS='normal'\n")).collect();
    let dump = format!("Account - 'a'\nParent - 'a'\n{users}User - 'zoe':AdminLevel='Administrator'");
    let site = read(&[("slurm.conf", SMALL), ("accounts.cfg", &dump)]).site;
    let personas: Vec<&str> = site.about.personas.iter().map(|persona| persona.user.as_str()).collect();
    assert_eq!((site.accounts.users.len(), &personas[48..]), (3002, &["u0048", "u0049", "zoe"][..]));
}

#[test]
fn damaged_files_never_panic() {
    for whole in [SiteFiles::lab(), built_in(DEFAULT_SITE).unwrap()] {
        for (name, text) in &whole.0 {
            let insertions = ["\"", "\\", "=", "é", "[", "\n", ":", "99999999999", "#", "'", " "];
            for (cut, insertion) in (0..text.len()).step_by(text.len() / 22).zip(insertions.iter().cycle()) {
                let mut files = whole.clone();
                let damaged = format!("{}{insertion}{}", &text[..cut], &text[cut..]);
                files.0.insert(name.clone(), damaged);
                for finding in Site::read(&files, &[]).findings {
                    assert!(files.0[&finding.file].get(finding.diagnostic.span).is_some());
                }
            }
        }
    }
}
