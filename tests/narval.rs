//! The built-in site `narval`, through the program.

#![cfg(all(feature = "cli", not(target_arch = "wasm32")))]

use std::io::Write;
use std::process::{Command, Stdio};

use expect_test::expect;
use serde_json::Value;

/// Standard output, then standard error.
fn sandbatch(arguments: &[&str], input: &str) -> String {
    let load: &[&str] = if arguments.contains(&"--load") { &[] } else { &["--load", "empty"] };
    let mut child = Command::new(env!("CARGO_BIN_EXE_sandbatch"))
        .args(arguments)
        .args(["--site", "narval"])
        .args(load)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

fn shell(user: &str, lines: &str) -> String {
    sandbatch(&["shell", "--user", user], &format!("exec 2>&1\n{lines}\n"))
}

fn json(command: &str, script: &str) -> Value {
    serde_json::from_str(&sandbatch(&[command, "-", "--json"], script)).unwrap()
}

#[test]
fn the_commands_of_a_newcomers_guide_work() {
    expect![[""]].assert_eq(&shell(
        "alice",
        r#"module reset; module avail py; module spider gromacs; module load python; module list
           diskusage_report; conda --version
           printf '# !/bin/bash\nsleep 60\n' > myjob.sh; sbatch myjob.sh
           printf '#!/bin/bash\n#SBATCH --time=1:00:00\necho $SLURM_TMPDIR; touch $SLURM_TMPDIR/a; sleep 600\n' > myjob.sh
           sbatch myjob.sh; sleep 60; squeue -u alice; sq -h; cat slurm-*.out; ls /localscratch/*
           scancel 52000000; sleep 60; sacct -X -o JobID,Partition%18,Account%14,State; ls /localscratch
           salloc --time=24:00:00 true; salloc --time=24:01:00 true"#,
    ));
}

#[test]
fn it_has_its_1340_nodes() {
    expect![[""]].assert_eq(&shell("alice", "sinfo -hNo '%N %c %m %G' | sort -u | cut -d' ' -f2- | uniq -c"));
}

#[test]
fn the_site_chooses_the_partition_from_the_request_and_its_time() {
    expect![[""]].assert_eq(&shell(
        "alice",
        r#"for options in '' -t3:00:00 -t3:01:00 -t12:00:00 -t1-0 -t3-0 -t7-0 -t7-1 -pdefault -pgpu -pgpubase_bygpu_b1 \
               '-N2 --ntasks-per-node=64' -n128 --exclusive --mem=0 '-c32 --mem=250G' '-c32 --mem=251G' '-c64 --mem=3T' \
               --mem=5T --gres=gpu:1 '--gpus-per-node=a100:4 -t2-0' --gres=gpu:5 '-N400 -c64 -t4-0' -pcpubase_bycore_b3; do
             echo "$options: $(id=$(sbatch --parsable $options --wrap true 2>&1) && squeue -hj $id -o '%P %a' || echo "$id" | head -1)"
           done
           srun printenv SLURM_JOB_PARTITION; srun -t 4:00:00 printenv SLURM_JOB_PARTITION"#,
    ));
}

#[test]
fn the_largest_part_of_a_request_is_billed() {
    for (options, rate) in [
        ("-c 2 --mem=4G", 2.0),
        ("-c 2 --mem=10G", 2.5),
        ("--gpus=1 -c 12 --mem=124G", 4.0),
        ("--gpus=1 -c 24 --mem=64G", 8.0),
        ("--gpus=1 --mem=249G", 8.0),
    ] {
        let estimate = json("estimate", &format!("#!/bin/bash\n#SBATCH -t 60 {options}\ntrue\n"));
        assert!((estimate["cost_per_hour"].as_f64().unwrap() - rate).abs() < 0.001, "{options}: {estimate}");
    }
}

#[test]
fn accounts_are_named_without_their_suffix_and_hold_1000_jobs() {
    expect![[""]].assert_eq(&shell(
        "bob",
        "sbatch --wrap true; salloc --gpus=1 2>&1 | grep multiple; sbatch -A crg-carol --wrap true
         sbatch -A cpp-dave --wrap true 2>&1 | head -1; sbatch -A rpp-dave --wrap true
         srun -A rrg-carol-ab --gpus=1 printenv SLURM_JOB_ACCOUNT
         export SBATCH_ACCOUNT=def-carol; sbatch -H -a 1-1001 --wrap true; sbatch -H -a 1-1000 --wrap true; sbatch --wrap true
         sshare -nP -A def-carol_cpu,rrg-carol-ab_cpu,rpp-dave_cpu -o Account,User,RawShares | grep '||'",
    ));
}

#[test]
fn quotas_count_bytes_and_files() {
    expect![[""]].assert_eq(&shell(
        "bob",
        r"rm *.sif; fallocate -l 50GB a; fallocate -l 49GB a; fallocate -l 20TB scratch/b; fallocate -l 19TB scratch/b
          fallocate -l 900GB projects/def-carol/bob/c; sudo -u alice fallocate -l 100GB /project/def-carol/alice/d
          printf '#!/bin/bash\n#SIM runtime=10m files=600000\npython crop.py --out projects/rrg-carol-ab/bob\n' > job.sh
          sbatch -Q --wait -A def-carol -o log job.sh; tail -1 log; diskusage_report",
    ));
}

#[test]
fn scratch_is_purged_on_the_15th_of_what_has_lain_unused_for_60_days() {
    // Files of 13 January are 60 days old on 14 March. `touch -d` cannot backdate the ctime.
    expect![[""]].assert_eq(&shell(
        "alice",
        "cd scratch; echo a > old; echo b > used; touch -d '1 year ago' backdated; sleep 2d; touch young
         on() { sleep $(($(date -d \"$1\" +%s) - $(date +%s))); echo \"$1: $(ls | xargs), $(mail 2>&1 | tail -1)\"; }
         on '2026-02-28 23:30'; on '2026-03-01 23:30'; cat /scratch/to_delete/alice; cat used > /dev/null
         on '2026-03-12 23:30'; on '2026-03-15 22:30'; on '2026-03-15 23:30'; on '2026-04-15 23:30'",
    ));
}

#[test]
fn the_sites_advice_is_given_where_it_applies() {
    let codes = |body: &str| {
        let report = json("check", &format!("#!/bin/bash\n#SBATCH --time=1:00:00\n{}\n", body.replace(" | ", "\n")));
        let found = report["diagnostics"].as_array().unwrap().iter();
        format!("{body}: {}\n", found.map(|it| it["code"].as_str().unwrap()).collect::<Vec<_>>().join(" "))
    };
    let scripts = [
        "#SIM reads=10G | python a.py",
        "#SIM reads=11G | python a.py",
        "#SIM reads=100G | cp a.tar $SLURM_TMPDIR | python a.py",
        "#SIM reads=101G | python a.py",
        "python a.py --data ~/projects/def-carol/images",
        "#SIM files=50000 | python a.py",
        "cp -r ~/images $SLURM_TMPDIR | python a.py",
        "tar xf images.tar | python a.py",
        "source ~/miniconda3/bin/activate | pip install torch | wget https://example.org/a",
        "#SBATCH --time=25:00:00 | python a.py",
        "#SBATCH --time=25:00:00 | python a.py --resume",
    ];
    expect![[""]].assert_eq(&scripts.map(codes).concat());
}

#[test]
fn each_template_draws_no_finding_and_runs_to_its_end() {
    for entry in std::fs::read_dir("static/sites/narval/templates").unwrap() {
        let script = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        assert_eq!(json("check", &script)["diagnostics"], serde_json::json!([]), "{script}");
        assert_eq!(json("run", &script)["state"], "COMPLETED", "{script}");
    }
}

#[test]
fn the_typical_load_fills_most_nodes_and_leaves_a_queue() {
    let lines = "sinfo -hN -t alloc,mix -o %N | sort -u | wc -l; squeue -ht PD | wc -l; squeue -hA def-carol_cpu | wc -l";
    let printed = sandbatch(&["shell", "--load", "typical"], lines);
    let counts: Vec<u32> = printed.lines().map(|line| line.parse().unwrap()).collect();
    assert!(counts[0] > 1000 && counts[1] > 10 && counts[2] == 0, "{counts:?}");
}
