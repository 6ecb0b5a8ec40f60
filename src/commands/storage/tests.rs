use expect_test::expect;

use crate::advice::{Question, estimate};
use crate::commands::testing::Console;
use crate::shell::files::Holder;
use crate::sim::{Chance, OPENING};
use crate::site::{Site, SiteFiles};
use crate::units::DAY;

const OWN: &str = "/mnt/fast/nobackup/users/alice";
const SCRATCH: &str = "/mnt/fast/nobackup/scratch4weeks";

const LUSTRE: &str = r#"
[[storage]]
path = "/lustre/scratch/{user}"
mount = "/lustre"
kind = "scratch"
lustre = { name = "fs", targets = 1 }
"#;

/// In a folder of AISurrey that is as good as empty.
fn in_folder(folder: &str) -> Console {
    let mut console = Console::on(Site::aisurrey());
    assert_eq!(console.run(&format!("rm -r {OWN}/*; cd {folder}")), "");
    console
}

#[test]
fn the_user_folder_holds_200_gigabytes_and_not_a_block_more() {
    let mut console = in_folder(OWN);
    // The folder itself takes one block of 4 KiB.
    let most = (200_u64 << 30) - 4096;
    expect![[r#"
        Filesystem         Size         Used        Avail Use% Mounted on
        simulated          200G         151G          50G  76% /mnt/fast/nobackup/users/alice
        151G	.
        truncate: failed to truncate 'a' at 214748360705 bytes: Disk quota exceeded
        150G	a
        simulated     209715200    209715200            0 100% /mnt/fast/nobackup/users/alice
        bash: write error: Disk quota exceeded
        mkdir: cannot create directory ‘c’: Disk quota exceeded
        more
    "#]].assert_eq(&console.run(&format!(
        "fallocate -l 150G a; df -h .; du -sh .; truncate -s {} a; du -h a; truncate -s {most} a; df . | tail -1
         echo more > b; mkdir c; rm a; echo more > b; cat b",
        most + 1
    )));
}

#[test]
fn every_way_of_writing_meets_the_quota() {
    expect![[r#"
        cp: error writing 'b': Disk quota exceeded
        fallocate: fallocate failed: Disk quota exceeded
        mv: cannot move '/mnt/fast/nobackup/scratch4weeks/c' to './c': Disk quota exceeded
        c
        dd: error writing 'd': Disk quota exceeded
        79+0 records in
        79+0 records out
        84825604096 bytes copied
        ln: failed to create hard link '/mnt/fast/nobackup/scratch4weeks/e': Invalid cross-device link
        simulated          200G          80G         121G  40% /mnt/fast/nobackup/users/alice
        touch: cannot touch '/mnt/fast/datasets/mine': Permission denied
        214G	/mnt/fast/datasets
    "#]].assert_eq(&in_folder(OWN).run(&format!(
        "fallocate -l 120G a; cp a b; fallocate -l 90G b; fallocate -l 90G {SCRATCH}/c; mv {SCRATCH}/c .
         ls {SCRATCH}; dd if=/dev/zero of=d bs=1G count=100; ln a {SCRATCH}/e; mv a {SCRATCH}; df -h . | tail -1
         touch /mnt/fast/datasets/mine; du -sh /mnt/fast/datasets"
    )));
}

#[test]
fn a_job_that_writes_past_the_quota_fails_when_it_gets_there() {
    // It writes 30G in each tenth of its 100 minutes, so the seventh lot is one too many.
    expect![[r#"
        OSError: Disk quota exceeded: 'make-1500000.dat'
        FAILED|01:10:00
        180G	make-1500000.dat
    "#]]
    .assert_eq(&in_folder(OWN).run(
        r"printf '#!/bin/bash\n#SIM runtime=100m writes=300G\npython make.py\n' > job.sh
          sbatch -Q --wait -o log job.sh; tail -1 log; sacct -nXP -o State,Elapsed; du -h *.dat",
    ));
}

#[test]
fn scratch_warns_on_day_23_and_deletes_on_day_28() {
    let mut console = in_folder(SCRATCH);
    console.run("mkdir run; fallocate -l 40G run/old; echo a > touched; echo b > read; echo c > listed");
    let mut after = |line: &str| console.run(&format!("{line}; mail; find . -type f | xargs"));
    let all = "./listed ./read ./run/old ./touched\n";
    let warning =
        format!("  1 storage   Thu Feb  5 10:00  4 files in {SCRATCH} will be deleted on 10 February\n");
    assert_eq!(after("sleep 22d"), format!("No mail for alice\n{all}"));
    assert_eq!(after("sleep 86399"), format!("No mail for alice\n{all}"));
    assert_eq!(after("sleep 1"), format!("{warning}{all}"));
    assert_eq!(
        after("sleep 4d; touch touched; cat read > /dev/null; ls -l > /dev/null"),
        format!("{warning}{all}")
    );
    assert_eq!(after("sleep 86399"), format!("{warning}{all}"));
    let deletion = format!("  2 storage   Tue Feb 10 10:00  Deleted 2 files from {SCRATCH}\n");
    assert_eq!(after("sleep 1"), format!("{warning}{deletion}./read ./touched\n"));
    expect![[r#"
        From: storage
        To: alice
        Date: Thu Feb 05 10:00:00 2026
        Subject: 4 files in /mnt/fast/nobackup/scratch4weeks will be deleted on 10 February

        Files in /mnt/fast/nobackup/scratch4weeks are deleted once nobody has used them for 28 days, and cannot be recovered.
        To keep these, use them or copy them elsewhere before 10:00 on Tuesday 10 February.

          /mnt/fast/nobackup/scratch4weeks/listed (2 B)
          /mnt/fast/nobackup/scratch4weeks/read (2 B)
          /mnt/fast/nobackup/scratch4weeks/run/old (40 GB)
          /mnt/fast/nobackup/scratch4weeks/touched (2 B)
        read  run  touched
        cat: run/old: No such file or directory
        mail: 3: invalid message number
        No mail for bob
    "#]].assert_eq(&console.run("mail 1; ls; cat run/old; mail 3; sudo -u bob mail"));
    let rescued = console.0.cluster().expiring_files("alice");
    assert_eq!(
        rescued.iter().map(|file| (file.deleted_at, file.is_warned)).collect::<Vec<_>>(),
        [(OPENING + 55 * DAY, false); 2]
    );
}

#[test]
fn a_file_made_after_the_clean_up_has_its_full_28_days_and_the_world_then_rests() {
    let mut console = in_folder(SCRATCH);
    assert_eq!(console.run(&format!("sleep 1; touch late {OWN}/safe; sleep 28d; ls")), "late\n");
    while console.0.step() {}
    assert_eq!(console.0.now(), OPENING + 29 * DAY);
    assert_eq!(console.run(&format!("ls . {OWN} | xargs")), format!(".: {OWN}: safe\n"));
}

#[test]
fn a_node_on_nfs_takes_four_times_as_long_to_read() {
    // 3600 GiB take 30 minutes at 2 GiB/s. One GPU, one CPU and 1 GB cost 124.98 on debug and 199.51 on 3090.
    let mut console = in_folder(OWN);
    console.run(
        r"printf '#!/bin/bash\n#SBATCH -t 4:00:00 -G 1 --mem=1G\n#SIM runtime=1h reads=3600G\npython a.py --data=$1\n' > job.sh
          sbatch -p debug,3090 -C fs_weka job.sh /mnt/fast/datasets/coco
          sbatch -p debug -C fs_nfs job.sh /mnt/fast/datasets/coco
          sbatch -p debug -C fs_nfs job.sh /var/tmp/coco
          sleep 4h",
    );
    let mut jobs: Vec<_> = console.0.simulation().controller().history().collect();
    jobs.sort_by_key(|job| job.id);
    let now = console.0.now();
    let figures: Vec<String> =
        jobs.iter().map(|job| format!("{} {:.1}", job.elapsed(now), job.cost(now))).collect();
    assert_eq!(figures, ["5400 299.3", "10800 374.9", "5400 187.5"]);
}

#[test]
fn the_estimate_allows_for_reading_on_the_node_that_the_job_gets() {
    let console = Console::on(Site::aisurrey());
    let expected = |feature: &str| {
        let script = format!(
            "#!/bin/bash\n#SBATCH -p debug,3090 -t 4:00:00 -C {feature}\n#SIM runtime=1h reads=3600G\npython a.py\n"
        );
        let question =
            Question { script, file_name: "job.sh".into(), options: Vec::new(), user: console.0.persona() };
        estimate(console.0.simulation(), &question).figures.unwrap().expected_run_time()
    };
    assert_eq!([expected("fs_weka"), expected("fs_nfs")], [Some(5400), Some(10800)]);
}

#[test]
fn mail_types_send_slurms_subjects() {
    expect![[r#"
        Slurm Job_id=1500000 Name=fine Began, Queued time 00:00:00
        Slurm Job_id=1500000 Name=fine Ended, Run time 00:01:00, COMPLETED, ExitCode 0
        Slurm Job_id=1500002 Name=bad Failed, Run time 00:00:00, FAILED, ExitCode 3
        Slurm Job_id=1500003 Name=ended Ended, Run time 00:00:00, FAILED, ExitCode 3
        Slurm Job_id=1500004 Name=slow Reached 50% of time limit, Run time 00:05:00
        Slurm Job_id=1500004 Name=slow Reached 90% of time limit, Run time 00:09:00
        Slurm Job_id=1500004 Name=slow Reached time limit, Run time 00:10:00
        Slurm Job_id=1500004 Name=slow Failed, Run time 00:10:00, TIMEOUT, ExitCode 0
        Slurm Job_id=1500005 Name=again Requeued, Run time 00:00:00
        Slurm Job_id=1500005 Name=again Ended, Run time 00:00:00, COMPLETED, ExitCode 0
        Slurm Array Summary Job_id=1500006_* (1500006) Name=array Began
        Slurm Array Summary Job_id=1500006_* (1500006) Name=array Failed, Mixed, ExitCode [0-2]
        Slurm Array Task Job_id=1500009_1 (1500010) Name=tasks Ended, Run time 00:00:00, COMPLETED, ExitCode 0
        Slurm Array Task Job_id=1500009_2 (1500009) Name=tasks Ended, Run time 00:00:00, COMPLETED, ExitCode 0
        note
    "#]]
    .assert_eq(&in_folder(OWN).run(
        "run() { sbatch -Q --wait -J $1 --mail-type=$2 --wrap \"$3\" ${@:4} > /dev/null; sleep 1; }
         run fine ALL 'sleep 60'; run quiet FAIL true; run bad FAIL 'exit 3'; run ended END 'exit 3'
         run slow TIME_LIMIT,TIME_LIMIT_50,TIME_LIMIT_90,FAIL 'sleep 1h' -t 10
         run again REQUEUE,END '[ $SLURM_RESTART_COUNT ] || { scontrol requeue $SLURM_JOB_ID; sleep 9; }'
         run array ALL 'exit $SLURM_ARRAY_TASK_ID' -a 0-2; run tasks END,ARRAY_TASKS true -a 1-2
         echo hello | mail -s note me@example.org; mail | cut -c 33-",
    ));
}

#[test]
fn a_soft_limit_becomes_hard_after_its_grace() {
    expect![[r#"
        Disk quotas for usr alice (uid 1001):
             Filesystem  kbytes   quota   limit   grace   files   quota   limit   grace
                      .       4       0       0       -       1       0       0       -
        fs-MDT0000_UUID       4       -       0       -       1       -       0       -
        fs-OST0000_UUID       0       -       0       -       -       -       -       -
        Total allocated inode limit: 0, total allocated block limit: 0
        uid 1001 is using default block quota setting
        uid 1001 is using default file quota setting
        lfs setquota: quotactl failed: Operation not permitted
        Permission denied.
        Disk quotas for usr alice (uid 1001):
             Filesystem  kbytes   quota   limit   grace   files   quota   limit   grace
                /lustre       4  104857600 125829120       -       1   10000   11000       -
        fs-MDT0000_UUID       4*      -       4       -       1*      -       1       -
        fs-OST0000_UUID       0       -       0       -       -       -       -       -
        Total allocated inode limit: 1, total allocated block limit: 0
        fallocate: fallocate failed: Disk quota exceeded
                /lustre    110G*   100G    120G      6d       3   10000   11000       -
        in time
        fallocate: fallocate failed: Disk quota exceeded
                /lustre    111G*   100G    120G expired       4   10000   11000       -
                /lustre     52G    100G    120G       -       4   10000   11000       -
        Block grace time: 2d3h; Inode grace time: 1w
        lfs setquota: the block soft limit is above the hard one
        lfs setquota: invalid id 'nobody'
        lfs quota: '/tmp': no quotas are kept there
        touch: cannot touch 'e': Disk quota exceeded
        Disk quotas for user alice (uid 1001):
        Filesystem                         space       quota      limit    grace      files       quota      limit    grace
        /lustre/scratch/alice                53G        100G       120G        -          5       10000      11000        -
        /lustre/scratch (group alice)        53G           0          0        -          5*          0          5        -
    "#]].assert_eq(&Console::with(LUSTRE).run(
        "cd /lustre/scratch/alice; lfs quota -v -u alice .; lfs setquota -u alice -B 1T .; lfs quota -u bob .
         sudo lfs setquota -u alice -b 100G -B 120G -i 10000 -I11000 /lustre; lfs quota -v /lustre
         fallocate -l 110G a; fallocate -l 11G b; sleep 1d; lfs quota -qh /lustre
         sleep 518399; fallocate -l 1G b && echo in time; sleep 1; fallocate -l 1G c; lfs quota -qh /lustre
         truncate -s 50G a; fallocate -l 1G c; lfs quota -qh /lustre
         sudo lfs setquota -t -u -b 2d3h /lustre; lfs quota -t -u /lustre
         sudo lfs setquota -u alice -b 2T /lustre; sudo lfs setquota -u nobody -B 1 /lustre; lfs quota /tmp
         sudo lfs setquota -g alice -I 5 /lustre; touch d e; quota -s",
    ));
}

#[test]
fn an_archive_is_one_file_and_gives_back_all_that_went_in() {
    expect![[r#"
        d/
        d/link
        d/make.dat
        d/note
        5003	d
        1	d.tgz
        2.1G	d.tgz
        é
        5003	e/d
        train/
        train/data
        tar: none.tar: No such file or directory
        tar: Exiting with failure status due to previous errors
        tar: job.sh: Invalid argument
        tar: Exiting with failure status due to previous errors
        tar: big.tar: Disk quota exceeded
        tar: Exiting with failure status due to previous errors
    "#]].assert_eq(&in_folder(OWN).run(
        r"printf '#SIM runtime=1m writes=2G files=5000\npython make.py --out d\n' > job.sh; bash job.sh > /dev/null 2>&1
          echo é > d/note; ln -s note d/link; tar czvf d.tgz d; du -s --inodes d d.tgz; du -h d.tgz; rm -r d
          mkdir e; tar -xf d.tgz -C e; cat e/d/link; du -s --inodes e/d; tar tf /mnt/fast/datasets/imagenet/train.tar
          tar xf none.tar; tar xf job.sh; fallocate -l 150G big; tar cf big.tar big",
    ));
}

#[test]
fn root_sets_a_folders_quota_with_setquota() {
    expect![[r#"
        setquota: Cannot set quota for user alice: Operation not permitted
        setquota: Bad limit: lots
        touch: cannot touch 'c': Disk quota exceeded
        Disk quotas for user alice (uid 1001):
        Filesystem                            space       quota      limit    grace      files       quota      limit    grace
        /mnt/fast/nobackup/users/alice         251G           0       300G        -          3*          0          3        -
        /mnt/fast/nobackup/scratch4weeks          0           0          0        -          0           0          0        -
        /mnt/fast/datasets                        0           0          0        -          0           0          0        -
        /var/tmp                                  0           0          0        -          0           0          0        -
        quota: Cannot get quota for user bob: Operation not permitted
    "#]].assert_eq(&in_folder(OWN).run(
        "setquota -u alice 0 300G 0 0 .; sudo setquota -u alice 0 lots 0 0 .; sudo setquota -u alice 0 300G 0 3 .
         fallocate -l 250G a; touch b c; quota -s; quota bob",
    ));
}

#[test]
fn the_ledger_always_agrees_with_the_files() {
    let mut console = in_folder(OWN);
    console.run("sudo setquota -u alice 0 4G 0 4 .");
    let mut chance = Chance::new(1, "files", &[]);
    let mut lines = String::new();
    for _ in 0..500 {
        let mut name = || {
            format!(
                "{}/{}",
                chance.pick(&[OWN, OWN, SCRATCH, "/tmp"]),
                chance.pick(&["a", "b", "a/c", "b/c"])
            )
        };
        let (first, second) = (name(), name());
        let verbs = [
            "mkdir -p",
            "truncate -s 3G",
            "rm -r",
            "echo 1 >>",
            "echo >",
            "sudo chown -R bob",
            "cp -r",
            "mv",
            "ln",
        ];
        let verb = chance.below(verbs.len());
        lines += &format!("{} {first} {}\n", verbs[verb], if verb > 5 { &second } else { "" });
    }
    assert!(console.run(&lines).contains("Disk quota exceeded"));
    let (cluster, site) = (console.0.cluster(), Site::aisurrey());
    for area in &site.about.storage {
        let mut files = cluster.system.files.survey(area.top());
        files.sort_by_key(|(_, file)| file.id);
        files.dedup_by_key(|(_, file)| file.id);
        let volume = cluster.system.files.volume(cluster.volume_of(area).unwrap()).unwrap();
        for holder in files.iter().flat_map(|(_, file)| file.holders()).chain([Holder::User("bob".into())]) {
            let own =
                || files.iter().map(|(_, file)| file).filter(|file| file.holders().any(|it| it == holder));
            let (quota, bytes) = (volume.quota(&holder), own().map(|file| file.disk_usage()).sum());
            assert_eq!((quota.bytes.used, quota.files.used), (bytes, own().count() as u64), "{holder:?}");
        }
    }
}

#[test]
fn a_bad_area_is_refused_with_its_cause() {
    let finding = |keys: &str| {
        let about = format!("format = 1\n[[storage]]\nkind = 'scratch'\n{}", keys.replace("; ", "\n"));
        let files = [("slurm.conf", "NodeName=n\nPartitionName=p Nodes=n"), ("site.toml", &about)];
        format!("{}\n", Site::read(&SiteFiles::new(&files), &[]).findings[0])
    };
    let areas = [
        "path = 'scratch'",
        "path = '/s/{name}'",
        "path = '/s'; mount = '/t'",
        "path = '/s'; quota = { size = 'lots' }",
        "path = '/s'; purge = { days = 5, warn_days = 5 }",
        "path = '/s'; purge = { days = 5, day_of_month = 31 }",
    ];
    expect![[r#"
        site.toml:4: error: `path` must be a folder from /, with no braces but {user}, {group} and {job}
        site.toml:4: error: `path` must be a folder from /, with no braces but {user}, {group} and {job}
        site.toml:5: error: `mount` must be the area's folder, or one above it
        site.toml:5: error: "lots" is not a size such as 200G or 20TB
        site.toml:5: error: `warn_days` must be less than the purge's days
        site.toml:5: error: `day_of_month` must be from 1 to 28
    "#]]
    .assert_eq(&areas.map(finding).concat());
}
