use std::rc::Rc;

use expect_test::{Expect, expect};

use super::{ScriptSubmission, World};
use crate::sched::{JobId, JobState};
use crate::sim::Load;
use crate::site::Site;
use crate::units::Seconds;

fn lab_with(overrides: &[&str]) -> World {
    let site = Site::lab_with(overrides);
    let alice = site.accounts.user_named("alice").unwrap();
    let mut world = World::new(Rc::new(site), Load::Empty, 1, alice);
    wait(&mut world, 0);
    world
}

fn lab() -> World {
    lab_with(&[])
}

/// Gives the number of steps that it took.
fn wait(world: &mut World, seconds: Seconds) -> u32 {
    let (end, mut steps) = (world.now() + seconds, 0);
    while world.next_time().is_some_and(|time| time <= end) {
        steps += u32::from(world.step());
    }
    world.advance_clock(end);
    steps
}

fn screen(world: &World) -> String {
    format!("{}{}|", world.transcript().text(), world.prompt().unwrap_or_default())
}

/// Types each line, or presses `^C` or `^D`, and lets ten seconds pass after it.
fn check_in(mut world: World, keys: &str, expected: Expect) {
    for line in keys.lines().map(str::trim) {
        match line {
            "^C" => world.interrupt(),
            "^D" => world.end_input(),
            _ => world.type_text(line),
        }
        wait(&mut world, 10);
    }
    expected.assert_eq(&screen(&world));
}

fn check(keys: &str, expected: Expect) {
    check_in(lab(), keys, expected);
}

fn submit(world: &mut World, text: &str) -> Result<JobId, String> {
    let script = ScriptSubmission { text: text.into(), file_name: "job.sh".into(), ..Default::default() };
    world.submit_script(&script)
}

#[test]
fn submit_keeps_a_copy_of_a_file_that_the_user_wrote() {
    let mut world = lab();
    world.save_edit("/home/alice/job.sh", "alice", "mine\n").unwrap();
    for script in ["#!/bin/bash\n# first\n", "#!/bin/bash\n# second\n"] {
        submit(&mut world, script).unwrap();
    }
    check_in(
        world,
        "grep -v '^#!' job.sh*",
        expect![[r#"
        [alice@aisurrey-submit01 ~]$ cp job.sh job.sh.1    # your own, which the editor's script replaces
        [alice@aisurrey-submit01 ~]$ sbatch job.sh
        Submitted batch job 1
        [alice@aisurrey-submit01 ~]$ sbatch job.sh
        Submitted batch job 2
        [alice@aisurrey-submit01 ~]$ grep -v '^#!' job.sh*
        job.sh:# second
        job.sh.1:mine
        [alice@aisurrey-submit01 ~]$ |"#]],
    );
}

fn state_of(world: &World, job: JobId) -> JobState {
    world.simulation().controller().latest_record(job).unwrap().state
}

#[test]
fn the_scheduler_waits_until_the_shell_does() {
    check(
        "sbatch --wrap 'sleep 60'; squeue -ho '%T %r'\nsqueue -ho '%T %r'",
        expect![[r#"
        [alice@aisurrey-submit01 ~]$ sbatch --wrap 'sleep 60'; squeue -ho '%T %r'
        Submitted batch job 1
        PENDING None
        [alice@aisurrey-submit01 ~]$ squeue -ho '%T %r'
        RUNNING None
        [alice@aisurrey-submit01 ~]$ |"#]],
    );
}

#[test]
fn a_pseudo_terminal_is_a_shell_on_the_node() {
    check(
        "srun -p a100 --gpus=1 --pty bash\necho $CUDA_VISIBLE_DEVICES\nexit\nsacct -nP -o JobID,State",
        expect![[r#"
            [alice@aisurrey-submit01 ~]$ srun -p a100 --gpus=1 --pty bash
            [alice@aisurrey21 ~]$ echo $CUDA_VISIBLE_DEVICES
            0
            [alice@aisurrey21 ~]$ exit
            exit
            [alice@aisurrey-submit01 ~]$ sacct -nP -o JobID,State
            1|COMPLETED
            1.0|COMPLETED
            [alice@aisurrey-submit01 ~]$ |"#]],
    );
}

#[test]
fn salloc_opens_a_shell_on_the_login_node() {
    check(
        "salloc -N 2\nsrun hostname\n^D\nsqueue -h",
        expect![[r#"
        [alice@aisurrey-submit01 ~]$ salloc -N 2
        salloc: Granted job allocation 1
        salloc: Nodes aisurrey-debug[01-02] are ready for job
        [alice@aisurrey-submit01 ~]$ srun hostname
        aisurrey-debug01
        aisurrey-debug02
        exit
        salloc: Relinquishing job allocation 1
        [alice@aisurrey-submit01 ~]$ squeue -h
        [alice@aisurrey-submit01 ~]$ |"#]],
    );
}

#[test]
fn an_interactive_shell_is_killed_when_its_time_is_up() {
    check(
        "srun -t 1 --pty bash\nsleep 1h\n\n\n\n\n\n\n\n\nsacct -nP -o JobID,State",
        expect![[r#"
        [alice@aisurrey-submit01 ~]$ srun -t 1 --pty bash
        [alice@aisurrey-debug01 ~]$ sleep 1h
        slurmstepd-aisurrey-debug01: error: *** STEP 1.0 ON aisurrey-debug01 CANCELLED AT 2026-01-13T10:01:00 DUE TO TIME LIMIT ***
        srun: Job step aborted: Waiting up to 32 seconds for job step to finish.
        Terminated
        [alice@aisurrey-debug01 ~]$ 
        [alice@aisurrey-debug01 ~]$ 
        [alice@aisurrey-debug01 ~]$ 
        [alice@aisurrey-debug01 ~]$ 
        [alice@aisurrey-debug01 ~]$ 
        [alice@aisurrey-debug01 ~]$ 
        [alice@aisurrey-debug01 ~]$ 
        srun: error: aisurrey-debug01: task 0: Killed
        [alice@aisurrey-submit01 ~]$ 
        [alice@aisurrey-submit01 ~]$ sacct -nP -o JobID,State
        1|TIMEOUT
        1.0|CANCELLED
        [alice@aisurrey-submit01 ~]$ |"#]],
    );
}

#[test]
fn srun_stops_at_the_second_interrupt_or_while_it_waits() {
    check(
        "srun sleep 1h\n^C\n^C\nsrun -H true\n^C\nsacct -XnP -j 1,2 -o State",
        expect![[r#"
        [alice@aisurrey-submit01 ~]$ srun sleep 1h
        ^C
        srun: interrupt (one more within 1 sec to abort)
        srun: StepId=1.0 task 0: running
        ^C
        srun: sending Ctrl-C to StepId=1.0
        slurmstepd-aisurrey-debug01: error: *** STEP 1.0 ON aisurrey-debug01 CANCELLED AT 2026-01-13T10:00:20 ***
        srun: Job step aborted: Waiting up to 32 seconds for job step to finish.
        srun: error: aisurrey-debug01: task 0: Killed
        [alice@aisurrey-submit01 ~]$ srun -H true
        srun: Job is in held state, pending scheduler release
        srun: job 2 queued and waiting for resources
        ^C
        srun: Job allocation 2 has been revoked
        [alice@aisurrey-submit01 ~]$ sacct -XnP -j 1,2 -o State
        FAILED
        CANCELLED by 1001
        [alice@aisurrey-submit01 ~]$ |"#]],
    );
}

#[test]
fn a_script_can_be_typed_into_sbatch() {
    check(
        "sbatch\n#!/bin/bash\necho hello\n^D\ncat slurm-1.out",
        expect![[r#"
        [alice@aisurrey-submit01 ~]$ sbatch
        #!/bin/bash
        echo hello
        Submitted batch job 1
        [alice@aisurrey-submit01 ~]$ cat slurm-1.out
        hello
        [alice@aisurrey-submit01 ~]$ |"#]],
    );
}

#[test]
fn leaving_the_shell_logs_in_afresh() {
    check(
        "cd /tmp\nsudo -u bob -i\nexit\nexit\nsudo -u nobody id",
        expect![[r#"
        [alice@aisurrey-submit01 ~]$ cd /tmp
        [alice@aisurrey-submit01 tmp]$ sudo -u bob -i
        [bob@aisurrey-submit01 ~]$ exit
        exit
        [alice@aisurrey-submit01 tmp]$ exit
        exit
        [alice@aisurrey-submit01 ~]$ sudo -u nobody id
        sudo: unknown user nobody
        [alice@aisurrey-submit01 ~]$ |"#]],
    );
}

#[test]
fn a_runaway_job_is_stopped_and_says_why() {
    check(
        "sbatch -Q --wrap 'f() { f; }; f'\ncat slurm-1.out; sacct -XnP -o State",
        expect![[r#"
        [alice@aisurrey-submit01 ~]$ sbatch -Q --wrap 'f() { f; }; f'
        [alice@aisurrey-submit01 ~]$ cat slurm-1.out; sacct -XnP -o State
        /var/spool/slurmd/aisurrey-debug01/job00001/slurm_script: line 4: stopped by the playground: calls are nested too deeply (endless recursion?)
        FAILED
        [alice@aisurrey-submit01 ~]$ |"#]],
    );
}

#[test]
fn a_node_with_cgroups_kills_what_a_script_leaves_behind() {
    let world = lab_with(&["ProctrackType=proctrack/cgroup"]);
    check_in(
        world,
        "sbatch -Q --wrap '(sleep 2; echo late) & echo done'\ncat slurm-1.out",
        expect![[r#"
        [alice@aisurrey-submit01 ~]$ sbatch -Q --wrap '(sleep 2; echo late) & echo done'
        [alice@aisurrey-submit01 ~]$ cat slurm-1.out
        done
        [alice@aisurrey-submit01 ~]$ |"#]],
    );
}

#[test]
fn waiting_steps_all_get_their_turn() {
    let script = "for i in $(seq 40); do srun -Q -n 1 --exact sleep 1 & done; wait";
    check(
        &format!("sbatch -Q -n 8 --wrap '{script}'\nsacct -XnP -o State,Elapsed; sacct -n | wc -l"),
        expect![[r#"
            [alice@aisurrey-submit01 ~]$ sbatch -Q -n 8 --wrap 'for i in $(seq 40); do srun -Q -n 1 --exact sleep 1 & done; wait'
            [alice@aisurrey-submit01 ~]$ sacct -XnP -o State,Elapsed; sacct -n | wc -l
            COMPLETED|00:00:05
            42
            [alice@aisurrey-submit01 ~]$ |"#]],
    );
}

#[test]
fn a_paste_is_shown_line_by_line_and_buttons_show_their_command() {
    let mut world = lab();
    world.type_text("for i in 1 2; do\r\necho $i\r\ndone\r\nnano new.sh\n");
    wait(&mut world, 0);
    assert_eq!(world.edit_request().unwrap().path, "/home/alice/new.sh");
    assert!(submit(&mut world, "#!/bin/bash\n#SBATCH -p nope\n").is_err());
    let job = submit(&mut world, "#!/bin/bash\nsleep 60\n").unwrap();
    world.run_command("scancel 1");
    wait(&mut world, 0);
    assert_eq!(state_of(&world, job), JobState::Cancelled);
    expect![[r#"
        [alice@aisurrey-submit01 ~]$ for i in 1 2; do
        > echo $i
        > done
        1
        2
        [alice@aisurrey-submit01 ~]$ nano new.sh
        [alice@aisurrey-submit01 ~]$ sbatch job.sh
        sbatch: error: invalid partition specified: nope
        sbatch: error: Batch job submission failed: Invalid partition name specified
        [alice@aisurrey-submit01 ~]$ sbatch job.sh
        Submitted batch job 1
        [alice@aisurrey-submit01 ~]$ scancel 1
        [alice@aisurrey-submit01 ~]$ |"#]]
    .assert_eq(&screen(&world));
}

#[test]
fn each_line_of_a_job_ends_a_step() {
    let mut world = lab();
    let job = submit(&mut world, "#!/bin/bash\nname=one\necho $name\nsleep 60\necho two\n").unwrap();
    let mut seen = String::new();
    while state_of(&world, job) != JobState::Completed {
        let lines = world.lines_run(job);
        assert!(world.step());
        if world.lines_run(job) > lines {
            let progress = world.job_progress(job).unwrap();
            seen += &format!("{:?} {:?} {:?}\n", progress.line, progress.variables, progress.outputs[0].text);
        }
    }
    expect![[r#"
        Some(2) [] ""
        Some(3) [("name", "one")] ""
        Some(4) [("name", "one")] "one\n"
        Some(5) [("name", "one")] "one\n"
    "#]]
    .assert_eq(&seen);
}

#[test]
fn a_copy_takes_the_same_steps_however_its_time_is_sliced() {
    let mut whole = lab();
    whole.type_text(
        "sbatch -a 1-3 -n 2 --wrap 'srun sleep 7; sleep 0.5'; srun -b now+9 date; sleep 20; sacct",
    );
    let (mut sliced, before) = (whole.clone(), whole.clone());
    let steps: u32 = (0..60).map(|_| wait(&mut sliced, 1)).sum();
    assert_eq!(wait(&mut whole, 60), steps);
    assert_eq!(screen(&whole), screen(&sliced));
    assert!(screen(&whole).contains("COMPLETED") && !screen(&before).contains("Submitted"));
}
