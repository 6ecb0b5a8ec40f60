//! What no recording of real Slurm can hold: dates, elapsed times and modelled usage.

use std::rc::Rc;

use expect_test::{Expect, expect};

use crate::sim::Load;
use crate::site::Site;
use crate::world::{TranscriptEntry, World};

fn check(lines: &str, expected: Expect) {
    let site = Rc::new(Site::lab());
    let alice = site.accounts.user_named("alice").unwrap();
    let mut world = World::new(site, Load::Empty, 1, alice);
    world.type_text(lines);
    while world.prompt().is_none() || world.next_time() == Some(world.now()) {
        assert!(world.step());
    }
    let printed = world.transcript().entries().filter_map(|(_, entry)| match entry {
        TranscriptEntry::Output(text) => Some(text.as_str()),
        TranscriptEntry::Typed { .. } => None,
    });
    expected.assert_eq(&printed.collect::<String>());
}

#[test]
fn times_of_running_planned_and_deferred_jobs() {
    check(
        "for name in a b; do sbatch -Q -p rtx8000 --gpus=4 -t 60 -J $name --wrap 'sleep 3000'; done
        sbatch -Q --begin=tomorrow -t 5 -J c --wrap true; sleep 601
        squeue -S i -o '%j %M %L %S %e'
        SLURM_TIME_FORMAT=relative squeue -h --start -o '%j %S %Y'
        scontrol show job 2 | grep Time=",
        expect![[r#"
            NAME TIME TIME_LEFT START_TIME END_TIME
            a 10:01 49:59 2026-01-13T10:00:00 2026-01-13T11:00:00
            b 0:00 1:00:00 2026-01-13T11:00:00 2026-01-13T12:00:00
            c 0:00 5:00 2026-01-14T00:00:00 2026-01-14T00:05:00
            b 11:00:00 aisurrey20
            c Tomorr 00:00 (null)
               RunTime=00:00:00 TimeLimit=01:00:00 TimeMin=N/A
               SubmitTime=2026-01-13T10:00:00 EligibleTime=2026-01-13T10:00:00
               AccrueTime=2026-01-13T10:00:00
               StartTime=2026-01-13T11:00:00 EndTime=2026-01-13T12:00:00 Deadline=N/A
               SuspendTime=None SecsPreSuspend=0 LastSchedEval=2026-01-13T10:10:01 Scheduler=Backfill:*
        "#]],
    );
}

#[test]
fn a_suspension_stops_the_clock() {
    check(
        "sbatch -Q -c 2 -t 60 --wrap 'sleep 3000'; sleep 61; sudo -u admin scontrol suspend 1; sleep 120
        squeue -h -o '%T %M %L'; sudo -u admin scontrol resume 1; sleep 60
        sacct -P -o JobID,Elapsed,Suspended,CPUTime",
        expect![[r#"
            SUSPENDED 1:01 58:59
            JobID|Elapsed|Suspended|CPUTime
            1|00:02:01|00:02:00|00:04:02
            1.batch|00:02:01|00:02:00|00:04:02
        "#]],
    );
}

#[test]
fn sacct_looks_back_only_to_midnight_unless_told() {
    check(
        "sbatch -Q --wrap 'sleep 3600'; sleep 1d
        sacct -n; echo --
        sacct -XnP -S now-2days -o JobID,Start,End,Elapsed
        sacct -XnP -T -S 2026-01-13T10:30 -E 2026-01-13T10:40 -o JobID,Start,End,Elapsed",
        expect![[r#"
            --
            1|2026-01-13T10:00:00|2026-01-13T11:00:00|01:00:00
            1|2026-01-13T10:30:00|2026-01-13T10:40:00|00:10:00
        "#]],
    );
}

#[test]
fn usage_is_in_sstat_while_a_step_runs_and_in_sacct_afterwards() {
    check(
        "printf '#!/bin/bash\\n#SIM runtime=20m mem=3G cpu-util=50\\npython work.py\\n' > job.sh
        sbatch -Q -c 2 job.sh; sleep 601
        sstat -P -j 1.batch -o JobID,MaxRSS,AveCPU; sacct -P -o JobID,MaxRSS,TotalCPU
        sleep 700; sacct -nP --units=G -o JobID,MaxRSS,MaxRSSNode,TotalCPU,TRESUsageInTot",
        expect![[r#"
            JobID|MaxRSS|AveCPU
            1.batch|3145728K|00:10:01
            JobID|MaxRSS|TotalCPU
            1||00:00:00
            1.batch||00:00:00
            1|||20:00.000|
            1.batch|3G|aisurrey-debug01|20:00.000|cpu=00:20:00,mem=3G
        "#]],
    );
}

#[test]
fn squeue_iterates_until_it_is_stopped() {
    check(
        "sbatch -Q --wrap 'sleep 8'; timeout 12 squeue -i 5 -o '%i %t'",
        expect![[r#"
        Tue Jan 13 10:00:00 2026
        JOBID ST
        1 PD

        Tue Jan 13 10:00:05 2026
        JOBID ST
        1 R

        Tue Jan 13 10:00:10 2026
        JOBID ST

    "#]],
    );
}

#[test]
fn top_puts_a_job_before_its_owners_others() {
    check(
        "for name in a b c; do sbatch -Q -p rtx8000 --gpus=4 -J $name --wrap 'sleep 900'; done; sleep 5
        sudo -u admin scontrol top 3; scancel 1; sleep 5; squeue -h -S i -o '%j %T'",
        expect![[r#"
            b PENDING
            c RUNNING
        "#]],
    );
}

#[test]
fn what_is_not_supported_says_so() {
    check(
        "squeue --json; sacct -o DBIndex; sstat -i -j 1; scancel --hurry 1; squeue -S Z -h; sacct -nN a[1",
        expect![[r#"
        squeue: error: --json is not supported in this playground
        sacct: error: the field DBIndex is not supported in this playground
        sstat: error: -i is not supported in this playground
        scancel: error: --hurry is not supported in this playground
        squeue: error: Invalid sort specification: Z
        sacct: error: Invalid argument
    "#]],
    );
}

#[test]
fn a_parted_task_rejoins_its_own_array_while_it_is_alike() {
    check(
        "for name in a b; do sbatch -Q -H -a 1-4 -J $name --wrap true; done
        scontrol update JobId=1_2,2_3 Comment=x; scontrol update JobId=2_1 Name=c; squeue -h -S i -o '%i %j'",
        expect![[r#"
            1_[1-4] a
            2_1 c
            2_[2-4] b
        "#]],
    );
}

#[test]
fn one_task_moves_to_another_folder_alone() {
    check(
        "mkdir d; sbatch -Q -H -a 1-2 -D d --wrap pwd; scontrol update JobId=1_1 WorkDir=/tmp
        squeue -hr -S i -o %Z; scontrol release 1; sleep 5; cat /tmp/slurm-1_1.out d/slurm-1_2.out",
        expect![[r#"
            /tmp
            /home/alice/d
            /tmp
            /home/alice/d
        "#]],
    );
}

#[test]
fn a_job_fails_if_its_user_may_not_write_its_output() {
    check(
        "chmod 755 ~; sudo -u bob sbatch -Q --wrap true; sleep 3; sacct -anP -o JobID,State,ExitCode; ls slurm-1.out",
        expect![[r#"
            1|FAILED|0:53
            1.batch|CANCELLED|0:53
            ls: cannot access 'slurm-1.out': No such file or directory
        "#]],
    );
}

#[test]
fn a_report_on_another_cluster_is_empty() {
    check(
        "sbatch -Q -t 60 --wrap 'sleep 600'; sleep 7200
        for name in aisurrey other,AISurrey other; do
            echo $name: $(sreport -nP user top start=today end=now format=login,used clusters=$name)
        done",
        expect![[r#"
            aisurrey: alice|10
            other,AISurrey: alice|10
            other:
        "#]],
    );
}
