//! The programs as they are at the terminal. `advice::run` tests them in jobs.

use std::rc::Rc;

use expect_test::{Expect, expect};

use crate::commands::testing::Console;
use crate::sched::JobState;
use crate::sim::Load;
use crate::site::Site;
use crate::world::World;

fn world(site: Site) -> World {
    let user = site.accounts.user_named("alice").unwrap();
    World::new(Rc::new(site), Load::Empty, 1, user)
}

fn type_and_wait(world: &mut World, typed: &str) {
    world.type_text(typed);
    while world.step() {}
}

fn check(mut world: World, typed: &[&str], expected: Expect) {
    type_and_wait(&mut world, &typed.join("\n"));
    expected.assert_eq(&world.transcript().text());
}

fn laptop() -> World {
    let mut world = world(Site::aisurrey());
    world.begin_on_laptop();
    world
}

#[test]
fn the_templates_run_with_the_starting_files_alone() {
    for entry in std::fs::read_dir("static/sites/aisurrey/templates").unwrap() {
        let (file, mut world) = (entry.unwrap().path(), world(Site::aisurrey()));
        world.write_file("job.sh", &std::fs::read_to_string(&file).unwrap()).unwrap();
        type_and_wait(&mut world, "sbatch job.sh");
        let states: Vec<JobState> = world.simulation().controller().history().map(|job| job.state).collect();
        assert!(!states.is_empty() && states.iter().all(|&state| state == JobState::Completed), "{file:?}");
    }
}

#[test]
fn the_login_node_is_strict_and_has_no_gpu() {
    let typed = [
        "./solver; python other.py; nvidia-smi; conda activate audio",
        "python train.py --device cuda",
        "echo 'print(\"hello\", 6 * 7)' > hello.py; python hello.py; python --version",
        "conda create -yn mine python=3.12 && conda activate mine && conda env list",
        "python -m venv env && . env/bin/activate && python -c 'import sys; print(sys.executable)'",
        "apptainer pull docker://ubuntu:24.04 && apptainer exec --env A=1 ubuntu_24.04.sif printenv A",
        "df -h /mnt/fast/nobackup/users/alice; man sim | head -2; man sinfo | head -1; help | head -1",
    ];
    check(
        world(Site::aisurrey()),
        &typed,
        expect![[r#"
            [alice@aisurrey-submit01 ~]$ ./solver; python other.py; nvidia-smi; conda activate audio
            bash: ./solver: No such file or directory
            python: can't open file '/home/alice/other.py': [Errno 2] No such file or directory
            bash: nvidia-smi: command not found

            EnvironmentNameNotFound: Could not find conda environment: audio
            You can list all discoverable environments with `conda info --envs`.

            [alice@aisurrey-submit01 ~]$ python train.py --device cuda
            Reminder: aisurrey-submit01 is a login node, which everyone shares and which has no GPU.
            Run real work as a job, with sbatch or srun.
            Traceback (most recent call last):
              File "train.py", line 1, in <module>
            RuntimeError: Found no NVIDIA driver on your system.
            [alice@aisurrey-submit01 ~]$ echo 'print("hello", 6 * 7)' > hello.py; python hello.py; python --version
            hello 42
            Python 3.12.8
            [alice@aisurrey-submit01 ~]$ conda create -yn mine python=3.12 && conda activate mine && conda env list
            Created /mnt/fast/nobackup/users/alice/miniforge3/envs/mine (simulated). To use it: conda activate mine
            # conda environments:
            #
            base                     /mnt/fast/nobackup/users/alice/miniforge3
            mine                   * /mnt/fast/nobackup/users/alice/miniforge3/envs/mine
            research                 /mnt/fast/nobackup/users/alice/miniforge3/envs/research
            vision                   /mnt/fast/nobackup/users/alice/miniforge3/envs/vision
            (mine) [alice@aisurrey-submit01 ~]$ python -m venv env && . env/bin/activate && python -c 'import sys; print(sys.executable)'
            /home/alice/env/bin/python
            (mine) [alice@aisurrey-submit01 ~]$ apptainer pull docker://ubuntu:24.04 && apptainer exec --env A=1 ubuntu_24.04.sif printenv A
            INFO:    Creating SIF file ubuntu_24.04.sif (simulated)
            1
            (mine) [alice@aisurrey-submit01 ~]$ df -h /mnt/fast/nobackup/users/alice; man sim | head -2; man sinfo | head -1; help | head -1
            Filesystem         Size         Used        Avail Use% Mounted on
            simulated          200G          21G         180G  11% /mnt/fast/nobackup/users/alice
            NAME
                   #SIM - say what a job's programs do
            Usage: sinfo [OPTIONS]
            This is a simulated cluster. Nothing that you type here reaches a real one.
        "#]],
    );
}

#[test]
fn a_site_without_a_description_has_empty_homes_and_any_module() {
    let typed = ["ls -A", "module load gcc/13 cuda; ml gcc/14; module list; module purge; module list"];
    check(
        world(Site::lab()),
        &typed,
        expect![[r#"
        [alice@aisurrey-submit01 ~]$ ls -A
        [alice@aisurrey-submit01 ~]$ module load gcc/13 cuda; ml gcc/14; module list; module purge; module list
        Currently Loaded Modules:
          1) cuda
          2) gcc/14
        No modules loaded
    "#]],
    );
}

#[test]
fn a_project_goes_up_from_the_laptop_and_its_results_come_back() {
    let typed = [
        "sinfo; ls /mnt",
        "ssh-keygen -t ed25519",
        "",
        "",
        "ssh-copy-id alice@aisurrey-submit01.surrey.ac.uk",
        "yes",
        "",
        "printf 'Host hpc\\n HostName aisurrey-submit01.surrey.ac.uk\\n User alice\\n' > .ssh/config",
        "rsync -av project hpc:",
        "ssh hpc",
        "ls /home/me; cd project; sbatch job.sh; sleep 1h",
        "exit",
        "scp 'hpc:project/*.out' . && tail -1 *.out; ssh hpc hostname > name; cat name",
    ];
    check(
        laptop(),
        &typed,
        expect![[r#"
            [me@laptop ~]$ sinfo; ls /mnt
            bash: sinfo: command not found
            ls: cannot access '/mnt': No such file or directory
            [me@laptop ~]$ ssh-keygen -t ed25519
            Generating public/private ed25519 key pair.
            Enter file in which to save the key (/home/me/.ssh/id_ed25519): 
            Enter passphrase (simulated: just press Enter): 
            Your identification has been saved in /home/me/.ssh/id_ed25519
            Your public key has been saved in /home/me/.ssh/id_ed25519.pub
            The key fingerprint is:
            SHA256:simulated+mixkegmc7niw5jqr8rloocd4gp63upb0 me@laptop
            [me@laptop ~]$ ssh-copy-id alice@aisurrey-submit01.surrey.ac.uk
            The authenticity of host 'aisurrey-submit01.surrey.ac.uk' can't be established.
            ED25519 key fingerprint is SHA256:simulated+42152zfw6ozpnfq6te67sre0lmrw8y5q.
            Are you sure you want to continue connecting (yes/no/[fingerprint])? yes
            Warning: Permanently added 'aisurrey-submit01.surrey.ac.uk' (ED25519) to the list of known hosts.
            alice@aisurrey-submit01.surrey.ac.uk's password (simulated: just press Enter): 

            Number of key(s) added: 1

            Now try logging in with: ssh alice@aisurrey-submit01.surrey.ac.uk
            [me@laptop ~]$ printf 'Host hpc\n HostName aisurrey-submit01.surrey.ac.uk\n User alice\n' > .ssh/config
            [me@laptop ~]$ rsync -av project hpc:
            project/job.sh                                   100%     95
            project/train.py                                 100%    987
            [me@laptop ~]$ ssh hpc
            Welcome to AISurrey (simulated). Type `help` to begin.
            [alice@aisurrey-submit01 ~]$ ls /home/me; cd project; sbatch job.sh; sleep 1h
            ls: cannot access '/home/me': No such file or directory
            Submitted batch job 1500000
            [alice@aisurrey-submit01 project]$ exit
            exit
            Connection to aisurrey-submit01.surrey.ac.uk closed.
            [me@laptop ~]$ scp 'hpc:project/*.out' . && tail -1 *.out; ssh hpc hostname > name; cat name
            slurm-1500000.out                                100%    614
            train.py: 100% after 18 min, epoch 50/50, loss 0.3356
            aisurrey-submit01
        "#]],
    );
}

#[test]
fn a_connection_that_fails_says_why() {
    let typed = [
        "ssh example.org",
        "ssh aisurrey-submit01",
        "no",
        "scp -o StrictHostKeyChecking=no project/job.sh aisurrey-submit01:",
        "",
        "scp project alice@aisurrey-submit01:",
        "",
        "rsync -a --delete project copy; rsync -a project project/inner",
    ];
    check(
        laptop(),
        &typed,
        expect![[r#"
            [me@laptop ~]$ ssh example.org
            ssh: Could not resolve hostname example.org: Name or service not known
            The only host in this playground is aisurrey-submit01.surrey.ac.uk.
            [me@laptop ~]$ ssh aisurrey-submit01
            The authenticity of host 'aisurrey-submit01' can't be established.
            ED25519 key fingerprint is SHA256:simulated+1rgluq0ggslxemcdmgbbj9x2tp7hyokz.
            Are you sure you want to continue connecting (yes/no/[fingerprint])? no
            Host key verification failed.
            [me@laptop ~]$ scp -o StrictHostKeyChecking=no project/job.sh aisurrey-submit01:
            Warning: Permanently added 'aisurrey-submit01' (ED25519) to the list of known hosts.
            me@aisurrey-submit01's password (simulated: just press Enter): 
            me@aisurrey-submit01: Permission denied (publickey,password).
            Give your user name on the cluster, as in alice@aisurrey-submit01.
            [me@laptop ~]$ scp project alice@aisurrey-submit01:
            alice@aisurrey-submit01's password (simulated: just press Enter): 
            scp: /home/me/project: is a folder, which needs -r
            [me@laptop ~]$ rsync -a --delete project copy; rsync -a project project/inner
            rsync: --delete is not supported in this playground
            rsync: /home/me/project: cannot be copied into itself
        "#]],
    );
}

#[test]
fn the_value_of_a_python_option_is_not_a_flag() {
    let typed = "echo 'print(7)' > a.py; python -X tracemalloc a.py; python -Xtracemalloc a.py; python -uc 'print(8)'";
    assert_eq!(Console::on(Site::lab()).run(typed), "7\n7\n8\n");
}

#[test]
fn tar_heeds_the_names_that_it_is_given() {
    expect![[r#"
        tar: Cowardly refusing to create an empty archive
        Try 'tar --help' or 'tar --usage' for more information.
        b
        tar: c: Not found in archive
        tar: Exiting with failure status due to previous errors
        2
    "#]]
    .assert_eq(
        &Console::on(Site::lab()).run("touch a b; tar cf t; tar cf t a b; tar tf t b; tar xf t a c; echo $?"),
    );
}
