use crate::{Cluster, Load, Script, Severity};

const JOB: &str = "#!/bin/bash\n#SBATCH -p 3090 --gpus=1 -c 4 --mem=32G -t 2:00:00\npython train.py\n";

fn empty_cluster() -> Cluster {
    Cluster::built_in("aisurrey").unwrap().with_load(Load::Empty)
}

#[test]
fn options_and_the_user_change_the_estimate() {
    let cluster = empty_cluster();
    assert_eq!(cluster.estimate(&Script::new(JOB).with_options(["--time=60"])).cost, Some(205.62));
    let in_project = Script::new(JOB).with_options(["-p", "pair-project"]);
    assert!(!cluster.estimate(&in_project).accepted);
    assert!(cluster.with_user("carol").unwrap().estimate(&in_project).accepted);
}

#[test]
fn a_file_in_utf_16_is_refused_and_still_priced() {
    let bytes: Vec<u8> = JOB.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let script = Script::new(bytes).with_file_name("train.sh");
    let estimate = empty_cluster().estimate(&script);
    assert_eq!((estimate.accepted, estimate.cost), (false, Some(411.24)));
    for found in [&estimate.diagnostics[0], &empty_cluster().check(&script)[0]] {
        assert_eq!((&*found.file, &*found.code, found.severity), ("train.sh", "not-utf-8", Severity::Error));
    }
}

#[test]
fn a_site_is_its_files() {
    let conf = "NodeName=n1 CPUs=8\nPartitionName=all Nodes=n1 Default=YES TRESBillingWeights=CPU=3\n";
    let cluster = Cluster::from_files([("slurm.conf", conf)]).unwrap().with_load(Load::Empty);
    let estimate = cluster.estimate(&Script::new("#!/bin/sh\n#SBATCH -c 8 -t 30\n"));
    assert_eq!((estimate.cost, estimate.nodes), (Some(12.0), vec!["n1".to_owned()]));
}

#[test]
fn what_cannot_be_set_up_says_why() {
    let reason = |result: Result<Cluster, crate::Error>| result.unwrap_err().to_string();
    assert!(reason(Cluster::built_in("nowhere")).starts_with("nowhere is not a built-in site (aisurrey"));
    assert!(reason(Cluster::from_files([("a.conf", "")])).ends_with("a site needs a file named slurm.conf"));
    assert_eq!(reason(empty_cluster().with_user("alise")), "the site has no user alise; did you mean alice?");
}
