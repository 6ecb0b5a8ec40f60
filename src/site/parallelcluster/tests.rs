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
    check_report(&conversion, expect![[""]]);
}

#[test]
fn memory_is_95_percent_without_the_script_which_needs_its_policy() {
    assert_eq!(convert(BUILT_IN).1.nodes[0].memory, 334_233);
    assert_eq!(convert(&BUILT_IN.replace("/mem.sh", "/other.sh")).1.nodes[0].memory, 373_555);
    let (conversion, _) = convert(&BUILT_IN.replace("AmazonEC2ReadOnlyAccess", "AmazonS3ReadOnlyAccess"));
    expect![[""]].assert_eq(&conversion.warnings[0].to_string());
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
    expect![[""]].assert_eq(&conversion.files.0["slurm.conf"]);
    check_report(&conversion, expect![[""]]);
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
    expect![[""]].assert_eq(&said.join("\n"));
}

#[test]
fn a_file_that_is_cut_short_never_panics() {
    for end in (0..BUILT_IN.len()).step_by(7) {
        if let Ok(conversion) = from_parallelcluster("c.yaml", &BUILT_IN[..end]) {
            assert!(!Site::read(&conversion.files, &[]).has_errors(), "cut at {end}");
        }
    }
}
