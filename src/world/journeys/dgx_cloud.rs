use expect_test::expect;

use super::Visitor;
use crate::site::Role;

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
        expect![[""]],
    );
    assert_eq!([role(&owner, "ann"), role(&owner, "alice"), role(&owner, "root")], [Role::Admin, Role::User, Role::Owner]);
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
        expect![[""]],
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
        expect![[""]],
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
        expect![[""]],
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
        expect![[""]],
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
        expect![[""]],
    );
}

#[test]
fn a_team_is_needed_once_accounts_are_enforced() {
    let mut owner = Visitor::at("dgx-cloud", "root", &["Enforce"]);
    owner.check(
        "cmsh -c 'user add ann; commit'; module load slurm; sudo -u ann sbatch -D /tmp --wrap true
        sacctmgr -i add user ann account=robotics > /dev/null; sudo -u ann sbatch -D /tmp --wrap true",
        expect![[""]],
    );
}

#[test]
fn the_nccl_runs_agree_with_the_published_ones() {
    let mut alice = cluster("alice");
    alice.check("sinfo\nmodule load slurm", expect![[""]]);
    let published = [[8215.7, 16274.0, 32231.0], [12870.0, 23848.0, 46598.0]];
    let shown = [expect![[""]], expect![[""]]];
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
        let modelled: Vec<f64> = rows.map(|row| row.split_whitespace().nth(5).unwrap().parse().unwrap()).collect();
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
        expect![[""]],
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
        expect![[""]],
    );
    Visitor::at("aisurrey", "alice", &[]).check("srun --container-image=ubuntu true", expect![[""]]);
}
