//! The built-in site `narval`, through the program.

#![cfg(all(feature = "cli", not(target_arch = "wasm32")))]

mod common;

use expect_test::expect;
use serde_json::Value;

/// Standard output, then standard error.
fn sandbatch(arguments: &[&str], input: &str) -> String {
    let load: &[&str] = if arguments.contains(&"--load") { &[] } else { &["--load", "empty"] };
    let ran = common::sandbatch(&[arguments, &["--site", "narval"], load].concat(), input);
    ran.stdout + &ran.stderr
}

fn shell(user: &str, lines: &str) -> String {
    sandbatch(&["shell", "--user", user], &format!("exec 2>&1\n{lines}\n"))
}

fn json(command: &str, script: &str) -> Value {
    serde_json::from_str(&sandbatch(&[command, "-", "--json"], script)).unwrap()
}

#[test]
fn the_commands_of_a_newcomers_guide_work() {
    expect![[r#"
        Resetting modules to system default.
        --------------------------------- Core Modules ---------------------------------
           python/3.10.13      python/3.11.5 (D)   python/3.12.4       scipy-stack/2025a

        ---------------------------- MPI-dependent modules -----------------------------
           mpi4py/4.0.0

          Where:
           S:  Module is Sticky
           L:  Module is loaded
           D:  Default Module

        Use "module spider" to find all possible modules and extensions.
        --------------------------------------------------------------------------------
          gromacs: gromacs/2024.4
        --------------------------------------------------------------------------------
            Description:
              Molecular dynamics.

            You will need to load all module(s) on any one of the lines below before the "gromacs/2024.4" module is available to load.

              gcc/12.3 openmpi/4.1.5
        Currently Loaded Modules:
          1) CCconfig
          2) gentoo/2023
          3) gcc/12.3
          4) openmpi/4.1.5
          5) flexiblas/3.3.1
          6) blis/0.9.0
          7) StdEnv/2023 (S)
          8) python/3.11.5

          Where:
           S:  Module is Sticky, requires --force to unload or purge
                                    Description                Space         # of files
                             /home (user alice)        3460MB/  50GB           6 / 500K
                          /scratch (user alice)        4096 B/  20TB           1 /1000K
                     /project (group def-carol)          40GB/1000GB           6 / 500K
        Anaconda is not installed here, and the Alliance asks you not to use it. Load a python module and use virtualenv.
        bash: line 3: conda: command not found
        sbatch: error: This does not look like a batch script.  The first
        sbatch: error: line must start with #! followed by the path to an interpreter.
        sbatch: error: For instance: #!/bin/sh
        Submitted batch job 52000000
                  JOBID     USER      ACCOUNT           NAME  ST  TIME_LEFT NODES CPUS TRES_PER_N MIN_MEM NODELIST (REASON) 
               52000000    alice def-carol_cp       myjob.sh   R      59:00     1    1        N/A    256M nc0213 (None) 
               52000000    alice def-carol_cp       myjob.sh   R      59:00     1    1        N/A    256M nc0213 (None) 
        /localscratch/alice.52000000.0
        a
        JobID                 Partition        Account      State 
        ------------ ------------------ -------------- ---------- 
        52000000      cpubase_bycore_b1  def-carol_cpu CANCELLED+ 
        salloc: Granted job allocation 52000001
        salloc: Nodes nc0213 are ready for job
        salloc: Relinquishing job allocation 52000001
        salloc: error: An interactive job may run for at most 24 hours.
        salloc: error: Job submit/allocate failed: Requested time limit is invalid (missing or exceeds some limit)
    "#]].assert_eq(&shell(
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
    expect![[r#"
           1145 64 256000 (null)
            159 48 510000 gpu:a100:4
              3 64 4096000 (null)
             33 64 2057500 (null)
    "#]]
    .assert_eq(&shell("alice", "sinfo -hNo '%N %c %m %G' | sort -u | cut -d' ' -f2- | uniq -c | cut -c4-"));
}

#[test]
fn the_site_chooses_the_partition_from_the_request_and_its_time() {
    expect![[r#"
        : cpubase_bycore_b1 def-carol_cpu
        -t3:00:00: cpubase_bycore_b1 def-carol_cpu
        -t3:01:00: cpubase_bycore_b2 def-carol_cpu
        -t12:00:00: cpubase_bycore_b2 def-carol_cpu
        -t1-0: cpubase_bycore_b3 def-carol_cpu
        -t3-0: cpubase_bycore_b4 def-carol_cpu
        -t7-0: cpubase_bycore_b5 def-carol_cpu
        -t7-1: sbatch: error: Batch job submission failed: Requested time limit is invalid (missing or exceeds some limit)
        -pdefault: cpubase_bycore_b1 def-carol_cpu
        -pgpu: sbatch: error: invalid partition specified: gpu
        -pgpubase_bygpu_b1: sbatch: error: The partition gpubase_bygpu_b1 is for another kind of job.
        -N2 --ntasks-per-node=64: cpubase_bynode_b1 def-carol_cpu
        -n128: cpubase_bycore_b1 def-carol_cpu
        --exclusive: cpubase_bynode_b1 def-carol_cpu
        --mem=0: cpubase_bynode_b1 def-carol_cpu
        -c32 --mem=250G: cpubase_bycore_b1 def-carol_cpu
        -c32 --mem=251G: cpularge_bycore_b1 def-carol_cpu
        -c64 --mem=3T: cpularge_bynode_b1 def-carol_cpu
        --mem=5T: sbatch: error: Memory specification can not be satisfied
        --gres=gpu:1: gpubase_bygpu_b1 def-carol_gpu
        --gpus-per-node=a100:4 -t2-0: gpubase_bynode_b4 def-carol_gpu
        --gres=gpu:5: sbatch: error: Batch job submission failed: Requested node configuration is not available
        -N400 -c64 -t4-0: sbatch: error: Batch job submission failed: More processors requested than permitted
        -pcpubase_bycore_b3: cpubase_bycore_b3 def-carol_cpu
        cpubase_interac
        cpubase_bycore_b2
    "#]].assert_eq(&shell(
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
    expect![[r#"
        sbatch: error: ----------------------------------------
        sbatch: error: You are associated with multiple _cpu allocations...
        sbatch: error: Please specify one of the following accounts to submit this job:
        sbatch: error:   RAS default accounts: def-carol
        sbatch: error:           RAC accounts: rrg-carol-ab
        sbatch: error: Use the parameter --account=desired_account when submitting your job
        sbatch: error: ----------------------------------------
        sbatch: error: Batch job submission failed: Unspecified error
        salloc: error: You are associated with multiple _gpu allocations...
        sbatch: error: crg-carol cannot run jobs. It is a research group's cloud allocation, for virtual machines. Use a def-, rrg- or rpp- account.
        sbatch: error: Batch job submission failed: Invalid account or account/partition combination specified
        sbatch: error: cpp-dave cannot run jobs. It is a platform's cloud allocation, for virtual machines. Use a def-, rrg- or rpp- account.
        sbatch: error: Batch job submission failed: Invalid account or account/partition combination specified
        rrg-carol-ab_gpu
        sbatch: error: AssocMaxSubmitJobLimit
        sbatch: error: Batch job submission failed: Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)
        Submitted batch job 52000001
        sbatch: error: AssocMaxSubmitJobLimit
        sbatch: error: Batch job submission failed: Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)
        def-carol_cpu||10
        rpp-dave_cpu||800
        rrg-carol-ab_cpu||1500
    "#]].assert_eq(&shell(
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
    expect![[r#"
        fallocate: fallocate failed: Disk quota exceeded
        fallocate: fallocate failed: Disk quota exceeded
        fallocate: fallocate failed: Disk quota exceeded
        OSError: Disk quota exceeded: 'projects/rrg-carol-ab/bob/crop-52000000.dat'
                                    Description                Space         # of files
                               /home (user bob)          49GB/  50GB           9 / 500K
                            /scratch (user bob)          19TB/  20TB           2 /1000K
                     /project (group def-carol)         940GB/1000GB           8 / 500K
                  /project (group rrg-carol-ab)          40GB/1000GB         480K/ 500K
    "#]].assert_eq(&shell(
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
    expect![[r#"
        2026-02-28 23:30: backdated old used young, No mail for alice
        2026-03-01 23:30: backdated old used young,   1 storage   Sun Mar  1 23:00  3 files in /scratch will be deleted on 15 March
        /scratch/alice/backdated
        /scratch/alice/old
        /scratch/alice/used
        2026-03-12 23:30: backdated old used young,   2 storage   Thu Mar 12 23:00  2 files in /scratch will be deleted on 15 March
        2026-03-15 22:30: backdated old used young,   2 storage   Thu Mar 12 23:00  2 files in /scratch will be deleted on 15 March
        2026-03-15 23:30: used young,   3 storage   Sun Mar 15 23:00  Deleted 2 files from /scratch
        2026-04-15 23:30: used,   6 storage   Wed Apr 15 23:00  Deleted 1 file from /scratch
    "#]].assert_eq(&shell(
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
        let time = if body.contains("--time") { "" } else { "#SBATCH --time=1:00:00\n" };
        let report = json("check", &format!("#!/bin/bash\n{time}{}\n", body.replace(" | ", "\n")));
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
    expect![[r#"
        #SIM reads=10G | python a.py: dataset-in-memory
        #SIM reads=11G | python a.py: dataset-on-node
        #SIM reads=100G | cp a.tar $SLURM_TMPDIR | python a.py: 
        #SIM reads=101G | python a.py: dataset-on-shared-storage
        python a.py --data ~/projects/def-carol/images: dataset-placement
        #SIM files=50000 | python a.py: many-small-files
        cp -r ~/images $SLURM_TMPDIR | python a.py: copy-an-archive
        tar xf images.tar | python a.py: unpack-on-node
        source ~/miniconda3/bin/activate | pip install torch | wget https://example.org/a: avoid-anaconda pip-no-index no-internet
        #SBATCH --time=25:00:00 | python a.py: long-job-checkpoints
        #SBATCH --time=25:00:00 | python a.py --resume: 
    "#]].assert_eq(&scripts.map(codes).concat());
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
