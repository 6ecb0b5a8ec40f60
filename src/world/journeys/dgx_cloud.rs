use expect_test::expect;

use super::Visitor;
use crate::site::Role;
use crate::world::Change;

const IMAGE: &str = "--container-image='nvcr.io#nvidia/pytorch:23.12-py3'";

fn cluster(user: &str) -> Visitor {
    Visitor::at("dgx-cloud", user, &[])
}

fn role(visitor: &Visitor, user: &str) -> Role {
    visitor.site().role_of(visitor.site().accounts.user_named(user).unwrap())
}

/// Stands for pasting the public key into `nano $HOME/.ssh/authorized_keys`.
fn paste_key(visitor: &mut Visitor, user: &str) {
    let key = visitor.types("nano $HOME/.ssh/authorized_keys; cat /tmp/sent.pub");
    let request = visitor.world.edit_request().unwrap().clone();
    assert_eq!(request.path, format!("/home/{user}/.ssh/authorized_keys"));
    visitor.world.save_edit(&request.path, &request.user, key.lines().nth(1).unwrap()).unwrap();
}

fn make_key(visitor: &mut Visitor, user: &str) {
    visitor.types(&format!(
        "ssh-keygen -t rsa -b 4096 -f ~/.ssh/{user}-rsa-dgxc -C \"{user}@example.com\"

        cp ~/.ssh/{user}-rsa-dgxc.pub /tmp/sent.pub; ssh -o StrictHostKeyChecking=no slogin001 true"
    ));
}

#[test]
fn the_owner_onboards_an_admin() {
    let mut owner = cluster("root");
    make_key(&mut owner, "ann");
    owner.check(
        "cmsh\nuser\nadd ann\nset password\nmade-up\nmade-up\nset profile tenantadmin\ncommit\n
        group\nuse tenantadmin\nappend members ann\ncommit\nquit
        sudo su - ann",
        expect![[r#"
            [root@head01 ~]# cmsh
            [head01]% user
            [head01->user]% add ann
            [head01->user*[ann*]]% set password
            enter new password: made-up
            retype new password: made-up
            [head01->user*[ann*]]% set profile tenantadmin
            [head01->user*[ann*]]% commit
            [head01->user[ann]]% 
            [head01->user[ann]]% group
            [head01->group]% use tenantadmin
            [head01->group[tenantadmin]]% append members ann
            [head01->group*[tenantadmin*]]% commit
            [head01->group[tenantadmin]]% quit
            [root@head01 ~]# sudo su - ann
        "#]],
    );
    assert_eq!(
        [role(&owner, "ann"), role(&owner, "alice"), role(&owner, "root")],
        [Role::Admin, Role::User, Role::Owner]
    );
    paste_key(&mut owner, "ann");
    owner.check(
        "module initadd slurm\nexit\nmodule load slurm
        sacctmgr add User User=ann Account=root AdminLevel=Administrator\ny
        mkdir -p /lustre/fs0/scratch/ann\nchown ann:ann /lustre/fs0/scratch/ann
        lfs quota -u ann -v /lustre/fs0/scratch/ann
        lfs setquota -u ann -b 100G -B 100G -i 10000 -I11000 /lustre/fs0/scratch/ann
        lfs quota -u ann /lustre/fs0/scratch/ann
        ssh -i ~/.ssh/ann-rsa-dgxc ann@slogin001
        id -nG; sudo whoami; sinfo -s
        sacctmgr -i add account vision fairshare=50; sacctmgr -i add user bob account=vision; sshare -aA vision
        ssh -o StrictHostKeyChecking=no head01; sudo ssh -o StrictHostKeyChecking=no head01; cmsh",
        expect![[r#"
            [ann@head01 ~]$ module initadd slurm
            [ann@head01 ~]$ exit
            exit
            [root@head01 ~]# module load slurm
            [root@head01 ~]# sacctmgr add User User=ann Account=root AdminLevel=Administrator
             Adding User(s)
              ann
             Settings
              Admin Level     = Administrator
             Associations =
              C = dgx-cloud  A = root                 U = ann      
            Would you like to commit changes? (You have 30 seconds to decide)
            (N/y): y

            [root@head01 ~]# mkdir -p /lustre/fs0/scratch/ann
            [root@head01 ~]# chown ann:ann /lustre/fs0/scratch/ann
            [root@head01 ~]# lfs quota -u ann -v /lustre/fs0/scratch/ann
            Disk quotas for usr ann (uid 1004):
                 Filesystem  kbytes   quota   limit   grace   files   quota   limit   grace
            /lustre/fs0/scratch/ann
                                  4       0       0       -       1       0       0       -
            lustrefs-MDT0000_UUID
                                  4       -       0       -       1       -       0       -
            lustrefs-OST0000_UUID
                                  0       -       0       -       -       -       -       -
            lustrefs-OST0001_UUID
                                  0       -       0       -       -       -       -       -
            lustrefs-OST0002_UUID
                                  0       -       0       -       -       -       -       -
            lustrefs-OST0003_UUID
                                  0       -       0       -       -       -       -       -
            lustrefs-OST0004_UUID
                                  0       -       0       -       -       -       -       -
            Total allocated inode limit: 0, total allocated block limit: 0
            uid 1004 is using default block quota setting
            uid 1004 is using default file quota setting
            [root@head01 ~]# lfs setquota -u ann -b 100G -B 100G -i 10000 -I11000 /lustre/fs0/scratch/ann
            [root@head01 ~]# lfs quota -u ann /lustre/fs0/scratch/ann
            Disk quotas for usr ann (uid 1004):
                 Filesystem  kbytes   quota   limit   grace   files   quota   limit   grace
            /lustre/fs0/scratch/ann
                                  4  104857600 104857600       -       1   10000   11000       -
            [root@head01 ~]# ssh -i ~/.ssh/ann-rsa-dgxc ann@slogin001
            DGX Cloud (simulated). Welcome, ann.
            Slurm's commands come with `module load slurm`; `module initadd slurm` loads it at every login.
            Your scratch space is /lustre/fs0/scratch/ann. Type `help` to begin.
            [ann@slogin001 ~]$ id -nG; sudo whoami; sinfo -s
            ann tenantadmin
            root
            PARTITION AVAIL  TIMELIMIT   NODES(A/I/O/T) NODELIST
            defq*        up 7-00:00:00        0/16/0/16 gpu[001-016]
            cpu          up 7-00:00:00          0/4/0/4 cpu[001-004]
            [ann@slogin001 ~]$ sacctmgr -i add account vision fairshare=50; sacctmgr -i add user bob account=vision; sshare -aA vision
             Adding Account(s)
              vision
             Settings
              Description     = Account Name
              Organization    = Parent/Account Name
             Associations =
              C = dgx-cloud  A = vision              
             Settings
              Fairshare     = 50
             Associations =
              C = dgx-cloud  A = vision               U = bob      
            Account                    User  RawShares  NormShares    RawUsage  EffectvUsage  FairShare 
            -------------------- ---------- ---------- ----------- ----------- ------------- ---------- 
            vision                                  50    0.326797           0      0.000000            
             vision                     bob          1    1.000000           0      0.000000   1.000000 
            [ann@slogin001 ~]$ ssh -o StrictHostKeyChecking=no head01; sudo ssh -o StrictHostKeyChecking=no head01; cmsh
            Warning: Permanently added 'head01' (ED25519) to the list of known hosts.
            ann@head01: Permission denied (publickey,gssapi-with-mic).
            (Playground: only the owner, as root, may log in to the head node.)
            Warning: Permanently added 'head01' (ED25519) to the list of known hosts.
            root@head01: Permission denied (publickey,gssapi-with-mic).
            (Playground: no usable key of yours is in the ~/.ssh/authorized_keys of root; choose one with -i.)
            cmsh is on the head node, head01, which is the owner's alone.
            bash: cmsh: command not found
        "#]],
    );
}

#[test]
fn the_owner_onboards_a_user_who_runs_a_job() {
    let mut owner = cluster("root");
    make_key(&mut owner, "ben");
    owner.check(
        "cmsh\nuser\nadd ben\nset password\nmade-up\nmade-up\nset profile portal\ncommit\nquit
        ssh -i ~/.ssh/ben-rsa-dgxc ben@slogin001
        sudo su - ben",
        expect![[r#"
            [root@head01 ~]# cmsh
            [head01]% user
            [head01->user]% add ben
            [head01->user*[ben*]]% set password
            enter new password: made-up
            retype new password: made-up
            [head01->user*[ben*]]% set profile portal
            [head01->user*[ben*]]% commit
            [head01->user[ben]]% quit
            [root@head01 ~]# ssh -i ~/.ssh/ben-rsa-dgxc ben@slogin001
            ben@slogin001: Permission denied (publickey,gssapi-with-mic).
            (Playground: no usable key of yours is in the ~/.ssh/authorized_keys of ben; choose one with -i.)
            [root@head01 ~]# sudo su - ben
        "#]],
    );
    paste_key(&mut owner, "ben");
    owner.check(
        "module initadd slurm\nexit
        mkdir -p /lustre/fs0/scratch/ben; chown ben:ben /lustre/fs0/scratch/ben
        lfs setquota -u ben -b 50G -B 100G /lustre/fs0/scratch/ben
        chmod 777 ~/.ssh/ben-rsa-dgxc; ssh -i ~/.ssh/ben-rsa-dgxc ben@slogin001
        chmod 600 ~/.ssh/ben-rsa-dgxc; ssh -i ~/.ssh/ben-rsa-dgxc ben@slogin001
        srun -p cpu hostname; sudo whoami; su - admin; sacctmgr -i add account mine
        cd /lustre/fs0/scratch/ben; fallocate -l 60G a; lfs quota -hq -u ben .; fallocate -l 60G b
        lfs setquota -u ben -b 0 -B 0 .",
        expect![[r#"
            [ben@head01 ~]$ module initadd slurm
            [ben@head01 ~]$ exit
            exit
            [root@head01 ~]# mkdir -p /lustre/fs0/scratch/ben; chown ben:ben /lustre/fs0/scratch/ben
            [root@head01 ~]# lfs setquota -u ben -b 50G -B 100G /lustre/fs0/scratch/ben
            [root@head01 ~]# chmod 777 ~/.ssh/ben-rsa-dgxc; ssh -i ~/.ssh/ben-rsa-dgxc ben@slogin001
            @@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@
            @         WARNING: UNPROTECTED PRIVATE KEY FILE!          @
            @@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@
            Permissions 0777 for '/root/.ssh/ben-rsa-dgxc' are too open.
            It is required that your private key files are NOT accessible by others.
            This private key will be ignored.
            Load key "/root/.ssh/ben-rsa-dgxc": bad permissions
            ben@slogin001: Permission denied (publickey,gssapi-with-mic).
            (Playground: no usable key of yours is in the ~/.ssh/authorized_keys of ben; choose one with -i.)
            [root@head01 ~]# chmod 600 ~/.ssh/ben-rsa-dgxc; ssh -i ~/.ssh/ben-rsa-dgxc ben@slogin001
            DGX Cloud (simulated). Welcome, ben.
            Slurm's commands come with `module load slurm`; `module initadd slurm` loads it at every login.
            Your scratch space is /lustre/fs0/scratch/ben. Type `help` to begin.
            [ben@slogin001 ~]$ srun -p cpu hostname; sudo whoami; su - admin; sacctmgr -i add account mine
            cpu001
            ben is not in the sudoers file.  This incident will be reported.
            su: Authentication failure
             error: Only admins/operators/coordinators can add accounts
            [ben@slogin001 ~]$ cd /lustre/fs0/scratch/ben; fallocate -l 60G a; lfs quota -hq -u ben .; fallocate -l 60G b
                          .     60G*    50G    100G      1w       2       0       0       -
            fallocate: fallocate failed: Disk quota exceeded
            [ben@slogin001 ben]$ lfs setquota -u ben -b 0 -B 0 .
            lfs setquota: quotactl failed: Operation not permitted
        "#]],
    );
    assert_eq!(role(&owner, "ben"), Role::User);
}

#[test]
fn only_the_owner_reaches_the_head_node_from_outside() {
    let mut visitor = cluster("alice");
    visitor.world.begin_on_laptop();
    visitor.check(
        "try() { ssh -o StrictHostKeyChecking=no -i ~/.ssh/$1-key $2 hostname 2>&1 | grep -v Permanently; }
        try root root@head01; try admin admin@head01; try admin root@head01; try root root@slogin001
        try admin admin@slogin002; try alice alice@slogin001; try alice bob@slogin001; try none eve@slogin001",
        expect![[r#"
            [me@laptop ~]$ try() { ssh -o StrictHostKeyChecking=no -i ~/.ssh/$1-key $2 hostname 2>&1 | grep -v Permanently; }
            [me@laptop ~]$ try root root@head01; try admin admin@head01; try admin root@head01; try root root@slogin001
            head01
            admin@head01: Permission denied (publickey,gssapi-with-mic).
            (Playground: only the owner, as root, may log in to the head node.)
            root@head01: Permission denied (publickey,gssapi-with-mic).
            (Playground: no usable key of yours is in the ~/.ssh/authorized_keys of root; choose one with -i.)
            root@slogin001: Permission denied (publickey,gssapi-with-mic).
            (Playground: root comes in through head01.)
            [me@laptop ~]$ try admin admin@slogin002; try alice alice@slogin001; try alice bob@slogin001; try none eve@slogin001
            slogin002
            slogin001
            bob@slogin001: Permission denied (publickey,gssapi-with-mic).
            (Playground: no usable key of yours is in the ~/.ssh/authorized_keys of bob; choose one with -i.)
            eve@slogin001: Permission denied (publickey,gssapi-with-mic).
            (Playground: the cluster has no user eve.)
        "#]],
    );
}

#[test]
fn cmsh_changes_nothing_before_a_commit_and_names_mistakes() {
    cluster("root").check(
        "cmsh -c 'user; add ann; set profile boss; add alice; add 9; use eve; device'; id ann
        cmsh\nuser add ann\nset password\none\nanother\nshow\nrefresh\nadd ann; add ben; exit; commit; list
        group add lab; append members ann eve; append members ann ben; commit; removefrom members ben; commit
        get members; user remove -d ben; modified; commit; quit
        id -nG ann; ls /home; su - ben; ssh -o StrictHostKeyChecking=no ann@slogin001",
        expect![[r#"
            [root@head01 ~]# cmsh -c 'user; add ann; set profile boss; add alice; add 9; use eve; device'; id ann
            Unable to find profile: boss. There are tenantadmin and portal
            User alice already exists
            9 is not a valid name: use up to 32 letters, digits, dots, - and _, a letter first
            Unable to find user: eve
            Command not found in this mode: device. Try help
            These changes were not committed, and are lost:
            + User   ann
            id: ‘ann’: no such user
            [root@head01 ~]# cmsh
            [head01]% user add ann
            [head01->user*[ann*]]% set password
            enter new password: one
            retype new password: another
            The passwords do not match
            [head01->user*[ann*]]% show
            Parameter        Value
            ---------------- ----------------
            Home directory
            ID
            Login shell
            Name             ann
            Password         < not set >
            Profile
            [head01->user*[ann*]]% refresh
            [head01->user]% add ann; add ben; exit; commit; list
            Successfully committed 2 Users
            Name (key)       ID (key)         Primary group    Secondary groups
            ---------------- ---------------- ---------------- ----------------
            admin            1003             admin            tenantadmin
            alice            1001             alice
            bob              1002             bob
            ann              1004             ann
            ben              1005             ben
            [head01->user]% group add lab; append members ann eve; append members ann ben; commit; removefrom members ben; commit
            Unable to find user: eve
            [head01->group[lab]]% get members; user remove -d ben; modified; commit; quit
            ann
            - User   ben
            Successfully committed 1 Users
            [root@head01 ~]# id -nG ann; ls /home; su - ben; ssh -o StrictHostKeyChecking=no ann@slogin001
            ann lab
            admin  alice  ann  bob
            su: user ben does not exist or the user entry does not contain all the required fields
            Warning: Permanently added 'slogin001' (ED25519) to the list of known hosts.
            ann@slogin001: Permission denied (publickey,gssapi-with-mic).
            (Playground: ann is locked until `set password` in cmsh.)
        "#]],
    );
}

#[test]
fn a_private_key_among_the_authorised_ones_opens_nothing() {
    let mut owner = cluster("root");
    make_key(&mut owner, "bob");
    let mut offer = |file| {
        owner.types(&format!(
            "mkdir -p /home/bob/.ssh; cat ~/.ssh/{file} > /home/bob/.ssh/authorized_keys
            ssh -i ~/.ssh/bob-rsa-dgxc bob@slogin001 whoami"
        ))
    };
    assert!(offer("bob-rsa-dgxc").contains("Permission denied"));
    assert!(offer("bob-rsa-dgxc.pub").ends_with("\nbob\n"));
}

#[test]
fn an_admin_onboards_a_user_in_the_admin_view() {
    let mut admin = cluster("admin");
    admin.world.administer(&Change::AddUser { name: "zoe".into(), account: "robotics".into() }).unwrap();
    let shown = admin.types("sudo su - zoe -c 'module load slurm; ls .ssh; srun printenv SLURM_JOB_ACCOUNT'");
    assert!(shown.ends_with("\nauthorized_keys\nrobotics\n"), "{shown}");
    assert_eq!(admin.site().playable_users(), ["alice", "bob", "admin", "root", "zoe"]);
}

#[test]
fn a_team_is_needed_once_accounts_are_enforced() {
    let mut owner = Visitor::at("dgx-cloud", "root", &["Enforce"]);
    owner.check(
        "cmsh -c 'user add ann; commit'; module load slurm; sudo -u ann sbatch -D /tmp --wrap true
        sacctmgr -i add user ann account=robotics > /dev/null; sudo -u ann sbatch -D /tmp --wrap true",
        expect![[r#"
            [root@head01 ~]# cmsh -c 'user add ann; commit'; module load slurm; sudo -u ann sbatch -D /tmp --wrap true
            sbatch: error: Batch job submission failed: Invalid account or account/partition combination specified
            [root@head01 ~]# sacctmgr -i add user ann account=robotics > /dev/null; sudo -u ann sbatch -D /tmp --wrap true
            Submitted batch job 1
        "#]],
    );
}

#[test]
fn the_nccl_runs_agree_with_the_published_ones() {
    let mut alice = cluster("alice");
    alice.check(
        "sinfo\nmodule load slurm",
        expect![[r#"
        [alice@slogin001 ~]$ sinfo
        bash: sinfo: command not found
        [alice@slogin001 ~]$ module load slurm
    "#]],
    );
    let published = [[8215.7, 16274.0, 32231.0], [12870.0, 23848.0, 46598.0]];
    let shown = [
        expect![[r#"
        [alice@slogin001 ~]$ chmod +x $HOME/run.sh; ./run.sh
        pyxis: importing docker image: nvcr.io#nvidia/pytorch:23.12-py3
        pyxis: imported docker image: nvcr.io#nvidia/pytorch:23.12-py3
        # nThread 1 nGpus 8 minBytes 1073741824 maxBytes 4294967296 step: 2(factor) warmup iters: 5 iters: 20 agg iters: 1 validation: 1 graph: 0
        #
        # Using devices
        #  Rank  0 Group  0 Pid   4107 on     gpu001 device  0 [0x00] NVIDIA A100-SXM4-80GB
        #  Rank  1 Group  0 Pid   4107 on     gpu001 device  1 [0x00] NVIDIA A100-SXM4-80GB
        #  Rank  2 Group  0 Pid   4107 on     gpu001 device  2 [0x00] NVIDIA A100-SXM4-80GB
        #  Rank  3 Group  0 Pid   4107 on     gpu001 device  3 [0x00] NVIDIA A100-SXM4-80GB
        #  Rank  4 Group  0 Pid   4107 on     gpu001 device  4 [0x00] NVIDIA A100-SXM4-80GB
        #  Rank  5 Group  0 Pid   4107 on     gpu001 device  5 [0x00] NVIDIA A100-SXM4-80GB
        #  Rank  6 Group  0 Pid   4107 on     gpu001 device  6 [0x00] NVIDIA A100-SXM4-80GB
        #  Rank  7 Group  0 Pid   4107 on     gpu001 device  7 [0x00] NVIDIA A100-SXM4-80GB
        #
        #                                                              out-of-place                       in-place
        #       size         count      type   redop    root     time   algbw   busbw #wrong     time   algbw   busbw #wrong
        #        (B)    (elements)                               (us)  (GB/s)  (GB/s)            (us)  (GB/s)  (GB/s)
          1073741824     268435456     float     sum      -1   8217.2  130.67  228.67      0   8217.2  130.67  228.67      0
          2147483648     536870912     float     sum      -1    16223  132.37  231.65      0    16223  132.37  231.65      0
          4294967296    1073741824     float     sum      -1    32236  133.24  233.16      0    32236  133.24  233.16      0
        # Out of bounds values : 0 OK
        # Avg bus bandwidth    : 231.162
        #
    "#]],
        expect![[r#"
        [alice@slogin001 ~]$ chmod +x $HOME/run.sh; ./run.sh
        pyxis: importing docker image: nvcr.io#nvidia/pytorch:23.12-py3
        pyxis: imported docker image: nvcr.io#nvidia/pytorch:23.12-py3
        # nThread 1 nGpus 8 minBytes 1073741824 maxBytes 4294967296 step: 2(factor) warmup iters: 5 iters: 20 agg iters: 1 validation: 1 graph: 0
        #
        # Using devices
        #  Rank  0 Group  0 Pid   4111 on     gpu001 device  0 [0x00] NVIDIA A100-SXM4-80GB
        #  Rank  1 Group  0 Pid   4111 on     gpu001 device  1 [0x00] NVIDIA A100-SXM4-80GB
        #  Rank  2 Group  0 Pid   4111 on     gpu001 device  2 [0x00] NVIDIA A100-SXM4-80GB
        #  Rank  3 Group  0 Pid   4111 on     gpu001 device  3 [0x00] NVIDIA A100-SXM4-80GB
        #  Rank  4 Group  0 Pid   4111 on     gpu001 device  4 [0x00] NVIDIA A100-SXM4-80GB
        #  Rank  5 Group  0 Pid   4111 on     gpu001 device  5 [0x00] NVIDIA A100-SXM4-80GB
        #  Rank  6 Group  0 Pid   4111 on     gpu001 device  6 [0x00] NVIDIA A100-SXM4-80GB
        #  Rank  7 Group  0 Pid   4111 on     gpu001 device  7 [0x00] NVIDIA A100-SXM4-80GB
        #  Rank  8 Group  0 Pid   4112 on     gpu002 device  0 [0x00] NVIDIA A100-SXM4-80GB
        #  Rank  9 Group  0 Pid   4112 on     gpu002 device  1 [0x00] NVIDIA A100-SXM4-80GB
        #  Rank 10 Group  0 Pid   4112 on     gpu002 device  2 [0x00] NVIDIA A100-SXM4-80GB
        #  Rank 11 Group  0 Pid   4112 on     gpu002 device  3 [0x00] NVIDIA A100-SXM4-80GB
        #  Rank 12 Group  0 Pid   4112 on     gpu002 device  4 [0x00] NVIDIA A100-SXM4-80GB
        #  Rank 13 Group  0 Pid   4112 on     gpu002 device  5 [0x00] NVIDIA A100-SXM4-80GB
        #  Rank 14 Group  0 Pid   4112 on     gpu002 device  6 [0x00] NVIDIA A100-SXM4-80GB
        #  Rank 15 Group  0 Pid   4112 on     gpu002 device  7 [0x00] NVIDIA A100-SXM4-80GB
        #
        #                                                              out-of-place                       in-place
        #       size         count      type   redop    root     time   algbw   busbw #wrong     time   algbw   busbw #wrong
        #        (B)    (elements)                               (us)  (GB/s)  (GB/s)            (us)  (GB/s)  (GB/s)
          1073741824     268435456     float     sum      -1    12868   83.44  156.46      0    12868   83.44  156.46      0
          2147483648     536870912     float     sum      -1    24109   89.07  167.01      0    24109   89.07  167.01      0
          4294967296    1073741824     float     sum      -1    46591   92.18  172.85      0    46591   92.18  172.85      0
        # Out of bounds values : 0 OK
        # Avg bus bandwidth    : 165.438
        #
    "#]],
    ];
    for ((nodes, times), expected) in (1..).zip(published).zip(shown) {
        let script = format!(
            "#/bin/bash\nexport NCCL_TOPO_FILE=/cm/shared/etc/ndv4-topo.xml\n\
             srun -N{nodes} --exclusive --gpus-per-node 8 --mpi=pmix --container-mounts=$NCCL_TOPO_FILE:$NCCL_TOPO_FILE \
             {IMAGE} -p defq all_reduce_perf_mpi -b 1G -e 4G -f 2 -g 8\n"
        );
        alice.world.write_file("run.sh", &script).unwrap();
        let output = alice.types("chmod +x $HOME/run.sh; ./run.sh");
        expected.assert_eq(&output);
        let rows = output.lines().filter(|line| line.contains("float"));
        let modelled: Vec<f64> =
            rows.map(|row| row.split_whitespace().nth(5).unwrap().parse().unwrap()).collect();
        assert!((0..3).all(|row| (modelled[row] / times[row] - 1.0f64).abs() < 0.015), "{modelled:?}");
    }
}

#[test]
fn nccl_needs_its_container_its_gpus_and_mpi() {
    let mut alice = cluster("alice");
    alice.types(&format!("module load slurm; inside() {{ srun {IMAGE} \"$@\" 2>&1 | grep -v pyxis; }}"));
    alice.check(
        "srun -G 1 all_reduce_perf
        inside -G 2 all_reduce_perf -g 8; inside -G 1 all_reduce_perf -b lots
        inside -N 2 --gpus-per-node 8 all_reduce_perf_mpi -b 1G -e 1G -g 8 | grep Avg
        inside -N 2 --gpus-per-node 4 --ntasks-per-node 4 --mpi=pmix all_gather_perf_mpi -b 1G -e 1G | grep -e float -e 'Rank  7'",
        expect![[r#"
            [alice@slogin001 ~]$ srun -G 1 all_reduce_perf
            slurmstepd-gpu001: error: execve(): all_reduce_perf: No such file or directory
            srun: error: gpu001: task 0: Exited with exit code 2
            [alice@slogin001 ~]$ inside -G 2 all_reduce_perf -g 8; inside -G 1 all_reduce_perf -b lots
            gpu001: Test CUDA failure common.cu 'invalid device ordinal'
            srun: error: gpu001: task 0: Exited with exit code 1
            invalid size specified for 'minbytes'
            srun: error: gpu001: task 0: Exited with exit code 1
            [alice@slogin001 ~]$ inside -N 2 --gpus-per-node 8 all_reduce_perf_mpi -b 1G -e 1G -g 8 | grep Avg
            # Avg bus bandwidth    : 228.673
            # Avg bus bandwidth    : 228.673
            [alice@slogin001 ~]$ inside -N 2 --gpus-per-node 4 --ntasks-per-node 4 --mpi=pmix all_gather_perf_mpi -b 1G -e 1G | grep -e float -e 'Rank  7'
            #  Rank  7 Group  0 Pid   4128 on     gpu002 device  3 [0x00] NVIDIA A100-SXM4-80GB
              1073741824      33554432     float    none      -1    12119   88.60   77.53      0    12119   88.60   77.53      0
        "#]],
    );
}

#[test]
fn pyxis_asks_for_a_key_and_keeps_named_containers() {
    cluster("alice").check(
        r#"module load slurm; mkdir -p ~/.config/enroot data; own=--container-image=nvcr.io#acme/tools:1
        srun $own true
        echo "machine nvcr.io login $oauthtoken password made-up" > ~/.config/enroot/.credentials; srun $own true 2>&1 | grep user
        echo 'machine nvcr.io login $oauthtoken password made-up' > ~/.config/enroot/.credentials
        srun $own --container-name=box --container-save=box.sqsh --container-mounts=$PWD/data:/data --container-workdir=/data pwd
        srun --container-name=box hostname; srun -w gpu009 --container-name=box true 2>&1 | head -1
        srun --container-image=./box.sqsh --no-container-mount-home --container-mounts=/none:/x true 2>&1 | grep mount
        sbatch -QW --container-image ubuntu:22.04 -o out --wrap 'echo inside'; cat out"#,
        expect![[r#"
            [alice@slogin001 ~]$ module load slurm; mkdir -p ~/.config/enroot data; own=--container-image=nvcr.io#acme/tools:1
            [alice@slogin001 ~]$ srun $own true
            pyxis: importing docker image: nvcr.io#acme/tools:1
            slurmstepd-gpu001: error: pyxis: failed to import docker image
            slurmstepd-gpu001: error: pyxis: printing enroot log file:
            slurmstepd-gpu001: error: pyxis:     [INFO] Querying registry for permission grant
            slurmstepd-gpu001: error: pyxis:     [INFO] Authenticating with user: <anonymous>
            slurmstepd-gpu001: error: pyxis:     [ERROR] URL https://nvcr.io/proxy_auth returned error code: 401 Unauthorized
            slurmstepd-gpu001: error: pyxis:     (Playground: ~/.config/enroot/.credentials needs `machine nvcr.io login $oauthtoken password KEY`. Make a key up.)
            slurmstepd-gpu001: error: pyxis: couldn't start container
            slurmstepd-gpu001: error: spank: required plugin spank_pyxis.so: task_init() failed with rc=-1
            slurmstepd-gpu001: error: Failed to invoke spank plugin stack
            srun: error: gpu001: task 0: Exited with exit code 1
            [alice@slogin001 ~]$ echo "machine nvcr.io login $oauthtoken password made-up" > ~/.config/enroot/.credentials; srun $own true 2>&1 | grep user
            slurmstepd-gpu001: error: pyxis:     [INFO] Authenticating with user: password
            [alice@slogin001 ~]$ echo 'machine nvcr.io login $oauthtoken password made-up' > ~/.config/enroot/.credentials
            [alice@slogin001 ~]$ srun $own --container-name=box --container-save=box.sqsh --container-mounts=$PWD/data:/data --container-workdir=/data pwd
            pyxis: importing docker image: nvcr.io#acme/tools:1
            pyxis: imported docker image: nvcr.io#acme/tools:1
            /home/alice/data
            [alice@slogin001 ~]$ srun --container-name=box hostname; srun -w gpu009 --container-name=box true 2>&1 | head -1
            gpu001
            slurmstepd-gpu009: error: pyxis: a container with name "box" does not exist, and --container-image is not set
            [alice@slogin001 ~]$ srun --container-image=./box.sqsh --no-container-mount-home --container-mounts=/none:/x true 2>&1 | grep mount
            slurmstepd-gpu001: error: pyxis:     enroot-mount: failed to mount: /none: No such file or directory
            [alice@slogin001 ~]$ sbatch -QW --container-image ubuntu:22.04 -o out --wrap 'echo inside'; cat out
            pyxis: importing docker image: ubuntu:22.04
            pyxis: imported docker image: ubuntu:22.04
            inside
        "#]],
    );
    assert!(cluster("alice").types("module load slurm; srun --help").contains("--container-mounts=LIST"));
    Visitor::at("aisurrey", "alice", &[]).check(
        "srun --container-image=ubuntu true",
        expect![[r#"
        [alice@aisurrey-submit01 ~]$ srun --container-image=ubuntu true
        srun: unrecognized option '--container-image=ubuntu'
        Try "srun --help" for more information
    "#]],
    );
}
