//! `sandbatch right-size`, as a program that calls it would see it.

#![cfg(feature = "cli")]

use std::fs;
use std::process::{Command, Output};

use serde_json::{Value, json};

const SCRIPT: &str =
    "#!/bin/bash\n#SBATCH -p a100 -n 2 -c 8\n#SBATCH --mem=64G # plenty\n#SBATCH -t 3-0\nsrun ./solve\n";
const SEFF: &str = "Job ID: 4242\nState: COMPLETED (exit code 0)\nNodes: 1\nCores per node: 16\n\
    CPU Utilized: 1-00:00:00\nJob Wall-clock time: 10:00:00\nMemory Utilized: 9.50 GB\n\
    Memory Efficiency: 14.84% of 64.00 GB\n";

#[test]
fn a_real_report_resizes_its_script() {
    let folder = format!("{}/right-size", env!("CARGO_TARGET_TMPDIR"));
    let file = |name: &str| format!("{folder}/{name}");
    fs::create_dir_all(&folder).unwrap();
    fs::write(file("job.sh"), SCRIPT).unwrap();
    fs::write(file("seff.txt"), SEFF).unwrap();
    let run = |arguments: &str| -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sandbatch"));
        command.arg("right-size").args(arguments.split(' ')).current_dir(&folder).output().unwrap()
    };

    for (arguments, cause) in [("job.sh", "neither what"), ("seff.txt --partition b", "no partition b")] {
        let output = run(arguments);
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
    }
    let words = String::from_utf8(run("seff.txt --script job.sh").stdout).unwrap();
    assert!(words.contains("would cost 55.60 units instead of 243.20"), "{words}");
    assert_eq!(fs::read_to_string(file("job.sh")).unwrap(), SCRIPT);

    // Each of the two tasks kept 1.2 CPUs busy.
    let answer: Value = serde_json::from_slice(&run("seff.txt --script job.sh --fix --json").stdout).unwrap();
    let job = &answer["jobs"][0];
    assert_eq!(json!([job["job_id"], job["cost"], job["wasted_cost"]]), json!(["4242", 243.2, 206.85]));
    let fixed = SCRIPT.replace("-c 8", "-c 2").replace("64G", "12G").replace("3-0", "12:30:00");
    assert_eq!(fs::read_to_string(file("job.sh")).unwrap(), fixed);
}
