//! `sandbatch import`, `snapshot` and `replay`, as a program that calls them would see them.

#![cfg(all(feature = "cli", not(target_arch = "wasm32")))]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

const LAB: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/slurm-lab");
const JOB: &str = "#!/bin/bash\n#SBATCH -p debug --gres=gpu:2 -t 30\nhostname\n";

/// An empty folder with `job.sh` in it.
fn folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("job.sh"), JOB).unwrap();
    folder
}

/// The exit status, and standard output or else standard error. `LAB` in an argument is that folder.
fn run(folder: &Path, arguments: &str) -> (i32, String) {
    let arguments = arguments.split(' ').map(|argument| argument.replace("LAB", LAB));
    let output =
        Command::new(env!("CARGO_BIN_EXE_sandbatch")).args(arguments).current_dir(folder).output().unwrap();
    let text = if output.stdout.is_empty() { output.stderr } else { output.stdout };
    (output.status.code().unwrap(), String::from_utf8(text).unwrap())
}

fn json(folder: &Path, arguments: &str) -> Value {
    let (status, text) = run(folder, &format!("{arguments} --json"));
    assert_eq!(status, 0, "{text}");
    serde_json::from_str(&text).unwrap()
}

#[test]
fn an_imported_folder_is_a_site_and_is_not_written_over_by_accident() {
    let here = folder("import");
    fs::create_dir_all(here.join("etc/conf.d")).unwrap();
    fs::write(
        here.join("etc/slurm.conf"),
        "Include /etc/slurm/conf.d/nodes\nPartitionName=debug Nodes=ALL\n",
    )
    .unwrap();
    fs::write(here.join("etc/conf.d/nodes"), "NodeName=g[1-2] CPUs=8 RealMemory=9000 Gres=gpu:2\n").unwrap();
    let (status, report) = run(&here, "import etc/slurm.conf --out site");
    assert!(status == 0 && report.contains("2 nodes with 16 CPUs and 4 GPUs"), "{report}");
    assert_eq!(json(&here, "estimate job.sh --site site --load empty")["nodes"][0], "g1");

    let (status, refusal) = run(&here, "import LAB/snapshots/site.txt --out site");
    assert!(status == 2 && refusal.contains("--force"), "{refusal}");
    assert_eq!(
        json(&here, "import LAB/snapshots/site.txt --out site --force")["remarks"][0]["kind"],
        "taken"
    );
    assert_eq!(json(&here, "estimate job.sh --site site --load empty")["nodes"][0], "aisurrey-debug01");

    fs::write(here.join("bad.conf"), "NodeName=a\n\nPartitionName=p Nodes=b\n").unwrap();
    let (status, error) = run(&here, "import bad.conf --out other");
    assert!(status == 2 && error.contains("bad.conf:3: Nodes=b is not valid"), "{error}");
    assert!(!here.join("other").exists());
}

#[test]
fn an_estimate_says_which_snapshot_it_is_from() {
    let here = folder("snapshot");
    let (_, published) = run(&here, "snapshot LAB/snapshots/gpus-1.txt");
    assert!(!published.contains("alice"));
    fs::write(here.join("public.txt"), published).unwrap();
    json(&here, "import LAB/snapshots/gpus-1.txt --out site");
    for source in ["--site site", "--site LAB/conf --snapshot public.txt"] {
        let answer = json(&here, &format!("estimate job.sh {source}"));
        assert!(answer["assumed"].to_string().contains("from a snapshot taken at 10:54 UTC on 25 Dec 2026"));
        assert!(answer["wait_seconds"].as_i64() > Some(0), "{answer}");
    }
    let (status, error) = run(&here, "estimate job.sh --load snapshot");
    assert!(status == 2 && error.contains("no snapshot.txt"), "{error}");
}

#[test]
fn a_log_is_replayed_beside_its_record() {
    let figures = json(Path::new(LAB), "replay snapshots/log.txt --site conf");
    assert_eq!((&figures["jobs"], &figures["recorded"]["jobs"]), (&12.into(), &12.into()));
    assert!(figures["partitions"]["a100"]["gpu_utilisation"].as_f64() > Some(0.5), "{figures}");
}

/// `KTH_SP2=PATH cargo test --release --test import -- --ignored`
#[test]
#[ignore = "needs the KTH-SP2 log, which is not part of the project"]
fn the_kth_log_gives_the_known_waits() {
    let log = std::env::var("KTH_SP2").expect("KTH_SP2 is the path of the log");
    let wait = |kind: &str| {
        let figures = json(Path::new("."), &format!("replay {log} --set SchedulerType=sched/{kind}"));
        assert_eq!(figures["jobs"], 28_481);
        figures["mean_wait_seconds"].as_f64().unwrap()
    };
    assert_eq!(wait("builtin"), 353_776.409);
    assert!((6000.0..9000.0).contains(&wait("backfill")));
}
