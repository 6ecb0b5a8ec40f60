use expect_test::{Expect, expect};

use super::{Conversion, from_parallelcluster, is_parallelcluster};
use crate::site::{NodeId, Site, built_in};

const BUILT_IN: &str = include_str!("../../../static/sites/parallelcluster/cluster.yaml");

fn convert(text: &str) -> (Conversion, Site) {
    let conversion = from_parallelcluster("cluster.yaml", text).unwrap();
    let reading = Site::read(&conversion.files, &[]);
    assert_eq!(reading.findings, []);
    (conversion, reading.site)
}

fn with_resource(settings: &str) -> String {
    format!(
        "Scheduling:\n  SlurmQueues:\n    - Name: q\n      ComputeResources:\n        - {{ Name: r, {settings} }}\n"
    )
}

fn check_report(conversion: &Conversion, expected: Expect) {
    let warnings: Vec<String> = conversion.warnings.iter().map(ToString::to_string).collect();
    let parts = [&conversion.taken, &conversion.assumed, &conversion.skipped, &warnings];
    expected.assert_eq(&parts.map(|lines| lines.join("\n")).join("\n--\n"));
}

#[test]
fn the_built_in_site_is_what_its_yaml_makes() {
    let ((conversion, site), files) = (convert(BUILT_IN), built_in("parallelcluster").unwrap());
    for name in ["slurm.conf", "accounts.cfg"] {
        assert_eq!(conversion.files.0[name], files.0[name], "{name}");
    }
    let own = Site::read(&files, &[]).site;
    assert_eq!(
        (site.instance_of(NodeId(99)), site.boot_time()),
        (own.instance_of(NodeId(99)), own.boot_time())
    );
    assert!(is_parallelcluster(BUILT_IN) && !is_parallelcluster(&files.0["slurm.conf"]));
    check_report(
        &conversion,
        expect![[r#"
        Queue cpu: 0 static and 100 dynamic hpc6a.48xlarge nodes, with CPUs=96 RealMemory=334233.
        Memory scheduling is off.
        mem.sh leaves 85% of each node's memory to jobs.
        A dynamic node stops after 10 idle minutes.
        --
        An instance boots in 4 min.
        Prices are on-demand list prices of July 2026 in the eastern United States, without the head node, disks or traffic.
        --
        SlurmQueues.Networking (line 13)
        HeadNode.InstanceType (line 22)
        HeadNode.Networking (line 23)
        --
    "#]],
    );
}

#[test]
fn memory_is_95_percent_without_the_script_which_needs_its_policy() {
    assert_eq!(convert(BUILT_IN).1.nodes[0].memory, 334_233);
    assert_eq!(convert(&BUILT_IN.replace("/mem.sh", "/other.sh")).1.nodes[0].memory, 373_555);
    let (conversion, _) = convert(&BUILT_IN.replace("AmazonEC2ReadOnlyAccess", "AmazonS3ReadOnlyAccess"));
    expect!["cluster.yaml:27: warning: mem.sh asks EC2 for each instance type's memory, and the head node lacks the policy for that: add arn:aws:iam::aws:policy/AmazonEC2ReadOnlyAccess to HeadNode.Iam.AdditionalIamPolicies. Here the script is taken to work"].assert_eq(&conversion.warnings[0].to_string());
}

#[test]
fn queues_become_partitions_of_static_and_dynamic_nodes() {
    let (conversion, site) = convert(
        "Image: { Os: ubuntu2204 }
Scheduling:
  SlurmSettings: { EnableMemoryBasedScheduling: true, ScaledownIdletime: 5 }
  SlurmQueues:
    - Name: work
      CustomSlurmSettings: { MaxTime: '60' }
      ComputeResources:
        - &small { Name: a, InstanceType: c5.2xlarge, MinCount: 2, MaxCount: 3, SchedulableMemory: 15000 }
        - { <<: *small, Name: b, MinCount: 0, DisableSimultaneousMultithreading: true }
    - Name: cheap
      CapacityType: SPOT
      JobExclusiveAllocation: true
      ComputeResources:
        - { Name: gpu, InstanceType: p4d.24xlarge, Colour: red }
        - { Name: any, Instances: [InstanceType: r5.4xlarge, InstanceType: m6a.4xlarge], MaxCount: 1 }
",
    );
    expect![[r#"
        # What AWS ParallelCluster gives Slurm, as far as it bears on scheduling.
        ClusterName=parallelcluster
        SlurmctldHost=head-node
        SchedulerType=sched/backfill
        SelectType=select/cons_tres
        SelectTypeParameters=CR_CPU_Memory
        EnforcePartLimits=ALL
        KillWait=30
        SuspendTime=300
        SuspendTimeout=120
        ResumeTimeout=1800
        SuspendExcNodes=work-st-a-[1-2]

        NodeName=work-st-a-[1-2] CPUs=8 RealMemory=15000 State=CLOUD Feature=static,c5.2xlarge,a Weight=1
        NodeName=work-dy-a-[1-1] CPUs=8 RealMemory=15000 State=CLOUD Feature=dynamic,c5.2xlarge,a Weight=1000
        NodeName=work-dy-b-[1-3] CPUs=4 RealMemory=15000 State=CLOUD Feature=dynamic,c5.2xlarge,b Weight=1000
        PartitionName=work Nodes=work-st-a-[1-2],work-dy-a-[1-1],work-dy-b-[1-3] MaxTime=INFINITE State=UP Default=YES MaxTime=60

        NodeName=cheap-dy-gpu-[1-10] CPUs=96 RealMemory=1120665 State=CLOUD Feature=dynamic,p4d.24xlarge,gpu Weight=1000 Gres=gpu:a100:8
        NodeName=cheap-dy-any-[1-1] CPUs=16 RealMemory=62259 State=CLOUD Feature=dynamic,any Weight=1000
        PartitionName=cheap Nodes=cheap-dy-gpu-[1-10],cheap-dy-any-[1-1] MaxTime=INFINITE State=UP OverSubscribe=EXCLUSIVE
    "#]].assert_eq(&conversion.files.0["slurm.conf"]);
    check_report(
        &conversion,
        expect![[r#"
        Queue work: 2 static and 1 dynamic c5.2xlarge nodes, with CPUs=8 RealMemory=15000.
        Queue work: 0 static and 3 dynamic c5.2xlarge nodes, with CPUs=4 RealMemory=15000.
        Queue cheap: 0 static and 10 dynamic spot p4d.24xlarge nodes, with CPUs=96 RealMemory=1120665.
        Queue cheap: 0 static and 1 dynamic spot m6a.4xlarge nodes, with CPUs=16 RealMemory=62259.
        Memory scheduling is on.
        A dynamic node stops after 5 idle minutes.
        --
        An instance boots in 4 min.
        Prices are on-demand list prices of July 2026 in the eastern United States, without the head node, disks or traffic.
        A spot instance costs 35% of the on-demand price, and is taken back after 48 hours on average.
        The CPUs, memory and price of m6a.4xlarge are scaled from those of m5.2xlarge.
        --
        ComputeResources.Colour (line 14)
        --
    "#]],
    );
    let idle_times = [1, 2].map(|node| site.idle_time_of(NodeId(node)));
    assert_eq!((idle_times, site.about.personas[0].user.as_str()), ([None, Some(300)], "ubuntu"));
    assert!(site.instance_of(NodeId(6)).is_some_and(|instance| instance.spot && instance.price < 8.0));
}

#[test]
fn a_fault_has_its_line_and_cause() {
    let faulty = [
        String::new(),
        "Region: a\nScheduling: [b\nc: d".into(),
        "Region: a\nRegion: b".into(),
        "Region: a".into(),
        "Scheduling:\n  Scheduler: awsbatch".into(),
        "Scheduling:\n  SlurmQueues: []".into(),
        "Scheduling:\n  SlurmQueues:\n    - Name: Big".into(),
        "a: &a [*a]".into(),
        "[".repeat(100) + &"]".repeat(100),
        with_resource("MaxCount: 2"),
        with_resource("InstanceType: x9.huge"),
        with_resource("InstanceType: c5.large, MinCount: 11"),
        with_resource("InstanceType: c5.large, MaxCount: 4000000000"),
        with_resource("InstanceType: c5.large, SchedulableMemory: 5000"),
        with_resource("Instances: [InstanceType: c5.large, InstanceType: c5.xlarge]"),
    ];
    let said = faulty.map(|text| from_parallelcluster("c.yaml", &text).unwrap_err().to_string());
    expect![[r#"
        c.yaml:1: error: the file is empty
        c.yaml:3: error: this is not valid YAML: illegal placement of ':' indicator
        c.yaml:2: error: Region is given twice
        c.yaml:1: error: a ParallelCluster 3 file needs Scheduling
        c.yaml:2: error: Scheduler must be slurm
        c.yaml:2: error: SlurmQueues needs at least one queue
        c.yaml:3: error: Name must be up to 25 small letters, digits and hyphens, a letter first, and not `default`
        c.yaml:1: error: an alias stands inside its own anchor
        c.yaml:1: error: a YAML file may have at most 32 levels
        c.yaml:5: error: r needs either InstanceType or Instances
        c.yaml:5: error: the instance type x9.huge is not known here: use a size of the families c, m or r, or one of t3.medium, hpc6a.48xlarge, hpc7g.16xlarge, g4dn.xlarge, g5.xlarge, g6e.xlarge, p4d.24xlarge, p5.48xlarge
        c.yaml:5: error: MaxCount is 10, and must be at least 1 and at least MinCount
        c.yaml:5: error: MaxCount must be a whole number up to 20000
        c.yaml:5: error: SchedulableMemory must be from 1 to the instance's 4096 MiB
        c.yaml:5: error: c5.xlarge and c5.large differ in their number of vCPUs or GPUs"#]].assert_eq(&said.join("\n"));
}

#[test]
fn a_file_that_is_cut_short_never_panics() {
    for end in (0..BUILT_IN.len()).step_by(7) {
        if let Ok(conversion) = from_parallelcluster("c.yaml", &BUILT_IN[..end]) {
            assert!(!Site::read(&conversion.files, &[]).has_errors(), "cut at {end}");
        }
    }
}
