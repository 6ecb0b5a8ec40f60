//! Whole runs, which are also the tests of the programs' model.

use expect_test::{Expect, expect};

use super::*;
use crate::commands::programs::FactKind;
use crate::sched::JobState;
use crate::sim::Load;
use crate::site::Site;
use crate::units::{HOUR, MINUTE};

const HEADER: &str =
    "#!/bin/bash\n#SBATCH -p 3090_risk --gpus=1 -c 4 --mem=16G --time=10:00:00 --open-mode=append\n";

fn start(script: &str, options: &str) -> DryRun {
    let site = Rc::new(Site::aisurrey());
    let user = site.accounts.user_named("alice").unwrap();
    let options = options.split_whitespace().map(String::from).collect();
    let question = Question { script: script.into(), file_name: "job.sh".into(), options, user };
    DryRun::start(&World::new(site, Load::Empty, 1, user), &question, false).unwrap()
}

fn finish(mut run: DryRun) -> RunReport {
    assert!(run.poll(20_000_000));
    run.report()
}

fn run(options: &str, body: &str) -> RunReport {
    finish(start(&format!("{HEADER}{body}\n"), options))
}

/// The owner of the node takes it back this long after the start.
fn preempted(after: Seconds, body: &str) -> RunReport {
    let mut run = start(&format!("{HEADER}{body}\n"), "");
    let time = run.world.now() + after;
    while run.world.next_time().is_some_and(|next| next <= time) {
        run.world.step();
    }
    run.world.advance_clock(time);
    run.world.simulation_mut().reclaim_node_of(run.id).unwrap();
    finish(run)
}

/// The ending, each program's stay, and the output without the progress lines.
fn check(report: &RunReport, expected: Expect) {
    let task = report.worst();
    let [elapsed, lost] = [task.elapsed(), task.lost_work()].map(format_duration_words);
    let mut text = format!("{} {} after {elapsed}, {lost} lost\n", task.job.state.name(), task.exit_code());
    for program in task.runs.iter().flat_map(|(_, usage)| &usage.programs) {
        let (end, how) = program.end.unwrap();
        text += &format!("{}: {} {} s {how:?}\n", program.line, program.name, end - program.start);
    }
    let lines =
        task.outputs.iter().flat_map(|file| file.text.lines()).filter(|line| !line.contains("% after"));
    text.extend(lines.chain(report.abandoned.as_deref()).map(|line| format!("> {line}\n")));
    expected.assert_eq(&text);
}

fn facts(report: &RunReport) -> Vec<String> {
    let facts = report.worst().runs.iter().flat_map(|(_, usage)| &usage.facts);
    let telling = facts.filter(|fact| !matches!(fact.kind, FactKind::AssumedToExist(_)));
    telling.map(|fact| format!("{}: {:?}", fact.line, fact.kind)).collect()
}

#[test]
fn good_scripts_and_templates_complete() {
    let mut count = 0;
    for folder in ["tests/field/good", "static/sites/aisurrey/templates"] {
        for entry in std::fs::read_dir(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap() {
            let file = entry.unwrap().path();
            for task in finish(start(&std::fs::read_to_string(&file).unwrap(), "")).tasks {
                assert_eq!(task.job.state, JobState::Completed, "{file:?}: {:?}", task.outputs);
                assert!(task.elapsed() >= 45 * MINUTE, "{file:?}: {:?}", task.outputs);
            }
            count += 1;
        }
    }
    assert!(count >= 9);
}

#[test]
fn a_stated_model_decides_the_ending() {
    check(
        &run("", "#SIM runtime=1h\npython train.py"),
        expect![[r#"
        COMPLETED 0 after 1 h, 0 s lost
        4: train.py 3600 s Finished(0)
        > train.py: starting on 1 GPU (simulated)
    "#]],
    );
    check(
        &run("", "#SIM runtime=1h exit=3\npython train.py"),
        expect![[r#"
        FAILED 3 after 1 h, 0 s lost
        4: train.py 3600 s Finished(3)
        > train.py: starting on 1 GPU (simulated)
        > train.py: failed with status 3
    "#]],
    );
    check(
        &run("", "#SIM runtime=11h\npython train.py"),
        expect![[r#"
        TIMEOUT 143 after 10 h, 0 s lost
        4: train.py 36000 s Signalled(Signal(15))
        > train.py: starting on 1 GPU (simulated)
        > slurmstepd-aisurrey27: error: *** JOB 1500000 ON aisurrey27 CANCELLED AT 2026-01-13T20:00:00 DUE TO TIME LIMIT ***
    "#]],
    );
    check(
        &run("", "#SIM mem=20G\npython train.py"),
        expect![[r#"
        OUT_OF_MEMORY 137 after 40 s, 0 s lost
        4: train.py 40 s OutOfMemory
        > train.py: starting on 1 GPU (simulated)
        > /var/spool/slurmd/job1500000/slurm_script: line 4:  4103 Killed                  python train.py
        > slurmstepd-aisurrey27: error: Detected 1 oom_kill event in StepId=1500000.batch. Some of the step tasks have been OOM Killed.
    "#]],
    );
    check(
        &run("", "#SIM gpu-mem=30G\npython train.py"),
        expect![[r#"
        FAILED 1 after 40 s, 0 s lost
        4: train.py 40 s OutOfGpuMemory
        > train.py: starting on 1 GPU (simulated)
        > Traceback (most recent call last):
        >   File "train.py", line 1, in <module>
        > torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 6.00 GiB. GPU 0 has a total capacity of 24.00 GiB of which 0 bytes is free. This process has 24.00 GiB memory in use.
    "#]],
    );
}

#[test]
fn programs_side_by_side_share_the_memory() {
    check(
        &run("", "#SIM runtime=1h mem=10G\npython a.py &\npython b.py &\nwait"),
        expect![[r#"
        OUT_OF_MEMORY 137 after 1 h, 0 s lost
        4: a.py 3600 s Finished(0)
        5: b.py 40 s OutOfMemory
        > a.py: starting on 1 GPU (simulated)
        > b.py: starting on 1 GPU (simulated)
        > /var/spool/slurmd/job1500000/slurm_script: line 6:  4104 Killed                  python b.py
        > slurmstepd-aisurrey27: error: Detected 1 oom_kill event in StepId=1500000.batch. Some of the step tasks have been OOM Killed.
    "#]],
    );
    check(
        &run("", "python a.py &\npython b.py &\nwait"),
        expect![[r#"
        COMPLETED 0 after 6 h, 0 s lost
        3: a.py 21600 s Finished(0)
        4: b.py 21600 s Finished(0)
        > a.py: starting on 1 GPU (simulated)
        > b.py: starting on 1 GPU (simulated)
    "#]],
    );
    check(
        &run("-n 2", "#SIM runtime=1h mem=10G\nsrun python a.py"),
        expect![[r#"
            OUT_OF_MEMORY 137 after 1 h, 0 s lost
            4: a.py 3600 s Finished(0)
            4: a.py 40 s OutOfMemory
            > a.py: starting on 1 GPU (simulated)
            > srun: error: aisurrey27: task 1: Out Of Memory
            > slurmstepd-aisurrey27: error: Detected 1 oom_kill event in StepId=1500000.0. Some of the step tasks have been OOM Killed.
        "#]],
    );
}

#[test]
fn a_cuda_program_needs_a_gpu_that_it_can_see() {
    let script = "#!/bin/bash\nnvidia-smi\npython train.py --device cuda\n";
    let without = finish(start(script, ""));
    check(
        &without,
        expect![[r#"
        FAILED 1 after 0 s, 0 s lost
        3: train.py 0 s NoGpu
        > No devices were found
        > Traceback (most recent call last):
        >   File "train.py", line 1, in <module>
        > RuntimeError: No CUDA GPUs are available
    "#]],
    );
    let hidden = run("", "apptainer exec a.sif python train.py --device cuda");
    check(
        &hidden,
        expect![[r#"
        FAILED 1 after 0 s, 0 s lost
        3: train.py 0 s NoGpu
        > Traceback (most recent call last):
        >   File "train.py", line 1, in <module>
        > RuntimeError: Found no NVIDIA driver on your system.
    "#]],
    );
    expect![[r#"
        [
            "2: NoGpu(\"nvidia-smi\")",
            "3: NoGpu(\"train.py\")",
            "3: ContainerWithoutGpus",
        ]
    "#]]
    .assert_debug_eq(&[facts(&without), facts(&hidden)].concat());
}

#[test]
fn assumed_run_times_stay_within_the_limit() {
    let body = "pip install -q x; git pull; sleep 1h\nfor seed in 1 2; do python fit.py $seed; done\nsrun python score.py\n./notify.sh";
    check(
        &run("", body),
        expect![[r#"
            COMPLETED 0 after 6 h 24 min, 0 s lost
            4: fit.py 6480 s Finished(0)
            4: fit.py 6480 s Finished(0)
            5: score.py 6480 s Finished(0)
            > fit.py: starting on 1 GPU (simulated)
            > fit.py: starting on 1 GPU (simulated)
            > score.py: starting on 1 GPU (simulated)
        "#]],
    );
    let long = run("", "for seed in $(seq 600); do ./solver $seed; done");
    assert_eq!(long.worst().job.state, JobState::Completed);
    expect![[r#"
        [
            "train.py on line 3 runs for 6 h, uses 9.6 GB of memory, keeps its CPUs 60% busy, uses 14.4 GB on each GPU, keeps its GPUs 80% busy, saves a checkpoint every 30 min.",
            "3090_risk: No weights are published for this partition; those of 3090 are used.",
        ]
    "#]].assert_debug_eq(&run("", "python train.py --resume").worst().assumptions(&Site::aisurrey()));
}

#[test]
fn an_endless_loop_of_programs_reaches_the_time_limit() {
    assert_eq!(run("--time=5", "while true; do ./solver; done").worst().job.state, JobState::Timeout);
}

#[test]
fn a_stated_run_time_is_shared_by_lines_and_repeated_by_loops() {
    let body = "#SIM runtime=1h1s\n./tool\npython prepare.py\npython a.py\npython b.py\n#SIM runtime=10m\nfor i in 1 2; do ./tool; done";
    check(
        &run("", body),
        expect![[r#"
        COMPLETED 0 after 1 h 20 min, 0 s lost
        6: a.py 1801 s Finished(0)
        7: b.py 1800 s Finished(0)
        9: tool 600 s Finished(0)
        9: tool 600 s Finished(0)
        > a.py: starting on 1 GPU (simulated)
        > b.py: starting on 1 GPU (simulated)
    "#]],
    );
}

#[test]
fn preemption_loses_the_work_that_no_checkpoint_holds() {
    check(
        &preempted(HOUR, "#SIM runtime=4h\npython train.py"),
        expect![[r#"
        COMPLETED 0 after 5 h 30 min, 1 h 30 min lost
        4: train.py 5400 s Signalled(Signal(15))
        4: train.py 14400 s Finished(0)
        > train.py: starting on 1 GPU (simulated)
        > slurmstepd-aisurrey27: error: *** JOB 1500000 ON aisurrey27 CANCELLED AT 2026-01-13T11:30:00 DUE TO PREEMPTION ***
        > train.py: starting on 1 GPU (simulated)
    "#]],
    );
    check(
        &preempted(HOUR, "#SIM runtime=4h checkpoint=25m\npython train.py"),
        expect![[r#"
        COMPLETED 0 after 4 h, 0 s lost
        4: train.py 5400 s Signalled(Signal(15))
        4: train.py 9000 s Finished(0)
        > train.py: starting on 1 GPU (simulated)
        > slurmstepd-aisurrey27: error: *** JOB 1500000 ON aisurrey27 CANCELLED AT 2026-01-13T11:30:00 DUE TO PREEMPTION ***
        > train.py: got SIGTERM, saved a checkpoint at 37%
        > train.py: resuming from the checkpoint at 37% on 1 GPU
    "#]],
    );
    let body = "if [ -d saved ]; then du -h saved/*; fi\npython train.py --checkpoint-dir saved";
    check(
        &preempted(HOUR, body),
        expect![[r#"
            COMPLETED 0 after 6 h, 0 s lost
            4: train.py 5400 s Signalled(Signal(15))
            4: train.py 16200 s Finished(0)
            > train.py: starting on 1 GPU (simulated)
            > slurmstepd-aisurrey27: error: *** JOB 1500000 ON aisurrey27 CANCELLED AT 2026-01-13T11:30:00 DUE TO PREEMPTION ***
            > train.py: got SIGTERM, saved a checkpoint at 25%
            > 1.8G	saved/last.ckpt
            > train.py: resuming from the checkpoint at 25% on 1 GPU
        "#]],
    );
    check(
        &preempted(HOUR, &format!("rm -rf saved\n{body}")),
        expect![[r#"
            COMPLETED 0 after 7 h 30 min, 1 h 30 min lost
            5: train.py 5400 s Signalled(Signal(15))
            5: train.py 21600 s Finished(0)
            > train.py: starting on 1 GPU (simulated)
            > slurmstepd-aisurrey27: error: *** JOB 1500000 ON aisurrey27 CANCELLED AT 2026-01-13T11:30:00 DUE TO PREEMPTION ***
            > train.py: got SIGTERM, saved a checkpoint at 25%
            > train.py: starting on 1 GPU (simulated)
        "#]],
    );
}

#[test]
fn a_trap_carries_long_work_over_the_time_limit() {
    let script = std::fs::read_to_string("tests/field/good/04-risk-trap-requeue.sh").unwrap();
    check(
        &finish(start(&script.replace("python -u", "#SIM runtime=3d\npython -u"), "")),
        expect![[r#"
        COMPLETED 0 after 3 d, 0 s lost
        38: train.py 172200 s SavedAndLeft
        38: train.py 87000 s Finished(0)
        > Attempt 1
        > train.py: starting on 1 GPU (simulated)
        > Time is nearly up: saving
        > train.py: got SIGUSR1, saved a checkpoint at 66%
        > slurmstepd-aisurrey27: error: *** JOB 1500000 ON aisurrey27 CANCELLED AT 2026-01-15T09:50:00 DUE TO JOB REQUEUE ***
        > Attempt 2
        > train.py: resuming from the checkpoint at 66% on 1 GPU
    "#]],
    );
}

#[test]
fn conda_must_be_set_up_in_a_batch_script() {
    let body =
        "conda activate vision\neval \"$(conda shell.bash hook)\"\nconda activate vision\necho $CONDA_PREFIX";
    let report = run("", body);
    check(
        &report,
        expect![[r#"
        COMPLETED 0 after 0 s, 0 s lost
        > 
        > CondaError: Run 'conda init' before 'conda activate'
        > 
        > /mnt/fast/nobackup/users/alice/miniforge3/envs/vision
    "#]],
    );
    assert_eq!(facts(&report), ["3: CondaNotInitialised"]);
    check(
        &run("", "source ~/.bashrc\nconda activate audio"),
        expect![[r#"
        COMPLETED 0 after 0 s, 0 s lost
    "#]],
    );
}

#[test]
fn launchers_must_match_the_tasks() {
    let clash = run("-N 1 --gpus=2 --ntasks-per-node=2", "srun torchrun --nproc_per_node=2 train.py");
    check(
        &clash,
        expect![[r#"
            FAILED 1 after 6 h, 0 s lost
            3: train.py 21600 s Finished(0)
            > train.py: starting on 2 GPUs (simulated)
            > Traceback (most recent call last):
            >   File "torchrun", line 1, in <module>
            > torch.distributed.DistNetworkError: The server socket has failed to listen on port 29500: Address already in use
            > srun: error: aisurrey27: task 1: Exited with exit code 1
        "#]],
    );
    expect![[r#"
        [
            "3: Launched(Launched { launcher: \"torchrun\", workers: 2, nodes: 1, tasks: 2, gpus: 2, is_step: true })",
        ]
    "#]]
    .assert_debug_eq(&facts(&clash));
    check(
        &run("", "torchrun --nproc-per-node 2 train.py"),
        expect![[r#"
        FAILED 1 after 0 s, 0 s lost
        > Traceback (most recent call last):
        >   File "train.py", line 1, in <module>
        > RuntimeError: CUDA error: invalid device ordinal
    "#]],
    );
    check(
        &run("--gpus=2 -N 1 --ntasks-per-node=1", "srun python main.py fit --trainer.devices=2"),
        expect![[r#"
            FAILED 1 after 0 s, 0 s lost
            > Traceback (most recent call last):
            >   File "main.py", line 1, in <module>
            > ValueError: Lightning was given devices=2, but the job has --ntasks-per-node=1. The two must be equal.
            > srun: error: aisurrey27: task 0: Exited with exit code 1
        "#]],
    );
}

#[test]
fn the_site_decides_what_is_missing() {
    let report = run("", "module load cuda\nmpirun -np 2 ./solver\npython /vol/research/train.py");
    check(
        &report,
        expect![[r#"
        FAILED 2 after 0 s, 0 s lost
        > Users report no working module system. Use a conda environment or an Apptainer container.
        > /var/spool/slurmd/job1500000/slurm_script: line 3: module: command not found
        > AISurrey does not support MPI. The university's Eureka2 cluster does.
        > /var/spool/slurmd/job1500000/slurm_script: line 4: mpirun: command not found
        > python: can't open file '/vol/research/train.py': [Errno 2] No such file or directory
    "#]],
    );
    expect![[r#"
        [
            "3: NoModules",
            "4: MpiLaunched",
            "5: MissingPath(\"/vol/research/train.py\")",
        ]
    "#]]
    .assert_debug_eq(&facts(&report));
}

#[test]
fn the_node_shows_what_the_job_has_and_uses() {
    let body = "#SIM runtime=1h gpu-mem=18G gpu-util=85 mem=8G writes=5G\npython train.py --out results > /dev/null &\n\
        sleep 60; nvidia-smi; nvidia-smi -L; nvidia-smi --query-gpu=name,memory.used --format=csv\n\
        nproc; free -h; wait; du -h results";
    check(
        &run("", body),
        expect![[r#"
            COMPLETED 0 after 1 h, 0 s lost
            4: train.py 3600 s Finished(0)
            > Tue Jan 13 10:01:00 2026
            > +-------------------------------------------------------------------------------+
            > | NVIDIA-SMI 550.127.05    Driver Version: 550.127.05    CUDA Version: 12.4     |
            > +-------------------------------------------------------------------------------+
            > | GPU  Name                   Temp Pwr:Use/Cap |        Memory-Usage | GPU-Util |
            > +===============================================================================+
            > |   0  NVIDIA RTX 3090         64C 301W / 350W | 18433MiB / 24576MiB |      85% |
            > +-------------------------------------------------------------------------------+
            > GPU 0: NVIDIA RTX 3090 (UUID: GPU-0000001d-0000-4000-8000-000000000000)
            > name, memory.used [MiB]
            > NVIDIA RTX 3090, 18433 MiB
            > 4
            >                total        used        free      shared  buff/cache   available
            > Mem:           500Gi        18Gi       482Gi          0B          0B       482Gi
            > Swap:             0B          0B          0B
            > 5.1G	results
        "#]],
    );
}

#[test]
fn a_job_that_will_not_end_is_given_up() {
    check(
        &run("--hold", "true"),
        expect![[r#"
        PENDING 0 after 0 s, 0 s lost
        > It will not start by itself. It is held until its owner releases it.
    "#]],
    );
    check(
        &run("--begin=now+100days", "true"),
        expect![[r#"
        PENDING 0 after 0 s, 0 s lost
        > It would not be over within 90 d.
    "#]],
    );
    check(
        &run("--open-mode=truncate", "scontrol requeue $SLURM_JOB_ID; sleep 60"),
        expect![[r#"
        PENDING 0 after 0 s, 0 s lost
        > slurmstepd-aisurrey27: error: *** JOB 1500000 ON aisurrey27 CANCELLED AT 2026-01-13T11:38:49 DUE TO JOB REQUEUE ***
        > It has been requeued 50 times, and was followed no further.
    "#]],
    );
}

#[test]
fn looking_ahead_in_a_long_script_counts_as_effort() {
    let mut run = start(&format!("{HEADER}#SIM mem=1G\n{}", "python train.py\n".repeat(2000)), "");
    assert!(!run.poll(30_000));
    assert!(run.world.lines_run(run.id) < 5, "it went on long after its budget was spent");
}
