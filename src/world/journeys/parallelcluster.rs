use expect_test::expect;

use super::Visitor;
use crate::advice::estimate;
use crate::sched::JobState;
use crate::sim::{Load, Simulation};
use crate::units::DAY;

fn cluster(turned: &[&str]) -> Visitor {
    Visitor::at("parallelcluster", "ec2-user", turned)
}

fn assert_close(left: f64, right: f64) {
    assert!((left - right).abs() < 1e-6, "{left} is not {right}");
}

#[test]
fn the_workshop_session_works() {
    cluster(&[]).check(
        r#"scontrol show nodes | grep RealMemory | uniq -c; scontrol show nodes | grep -E 'NodeName|State' | head -2
        salloc --mem 8GB
        sleep 745; squeue -o "%.18i %.9P %.8j %.8u %.2t %.10M %.6D %.5m %.5c %R"
        exit
        sbatch --mem-per-cpu=64G -n 8 --wrap 'srun hostname | sort | uniq -c'; sleep 5m; cat slurm-2.out
        sbatch --mem-per-cpu=64G -n 8 -N 1 --wrap true"#,
        expect![[r#"
            [ec2-user@head-node ~]$ scontrol show nodes | grep RealMemory | uniq -c; scontrol show nodes | grep -E 'NodeName|State' | head -2
                100    RealMemory=334233 AllocMem=0 FreeMem=N/A Sockets=96 Boards=1
            NodeName=cpu-dy-cpu-hpc6a48xlarge-1 CoresPerSocket=1 
               State=IDLE+CLOUD+POWERED_DOWN ThreadsPerCore=1 TmpDisk=0 Weight=1000 Owner=N/A MCS_label=N/A
            [ec2-user@head-node ~]$ salloc --mem 8GB
            salloc: Granted job allocation 1
            salloc: Waiting for resource configuration
            salloc: Nodes cpu-dy-cpu-hpc6a48xlarge-1 are ready for job
            [ec2-user@head-node ~]$ sleep 745; squeue -o "%.18i %.9P %.8j %.8u %.2t %.10M %.6D %.5m %.5c %R"
                         JOBID PARTITION     NAME     USER ST       TIME  NODES MIN_M MIN_C NODELIST(REASON)
                             1       cpu interact ec2-user  R      12:25      1    8G     1 cpu-dy-cpu-hpc6a48xlarge-1
            [ec2-user@head-node ~]$ exit
            exit
            salloc: Relinquishing job allocation 1
            [ec2-user@head-node ~]$ sbatch --mem-per-cpu=64G -n 8 --wrap 'srun hostname | sort | uniq -c'; sleep 5m; cat slurm-2.out
            Submitted batch job 2
                  5 cpu-dy-cpu-hpc6a48xlarge-1
                  3 cpu-dy-cpu-hpc6a48xlarge-2
            [ec2-user@head-node ~]$ sbatch --mem-per-cpu=64G -n 8 -N 1 --wrap true
            sbatch: error: Batch job submission failed: Requested node configuration is not available
        "#]],
    );
    cluster(&["mem.sh"]).check(
        "sinfo -ho %m",
        expect![[r#"
        [ec2-user@head-node ~]$ sinfo -ho %m
        373555
    "#]],
    );
}

#[test]
fn memory_per_cpu_is_explained() {
    let script = |options| format!("#!/bin/bash\n#SBATCH -t 60 {options}\nsrun ./solver\n");
    let said = [
        cluster(&[]).findings(&script("--mem-per-cpu=64G -n 8")),
        cluster(&["Memory"]).findings(&script("--mem-per-cpu=8G -n 8")),
        cluster(&["Memory"]).findings(&script("-n 8")),
    ];
    expect![[r#"
        Warning memory-per-cpu-total: --mem-per-cpu is for each CPU: 8 × 64 GB is 512 GB in all, not 64 GB, so the job needs 2 nodes. For 64 GB in all, on one node, write --mem-per-cpu=8G.
        Note memory-not-reserved: Memory scheduling is off here, so this only rules out nodes that are too small. Other jobs may share the node and use up its memory. --exclusive keeps them off.
        --
        --
        Note no-memory-request: Without --mem the job takes all of a node's memory, so no other job can use its other 88 CPUs. Ask for the memory that the program needs.
    "#]].assert_eq(&said.join("--\n"));
}

#[test]
fn a_dynamic_node_boots_idles_and_stops() {
    cluster(&["static"]).check(
        "look() { sleep $1; squeue -ho '%i %t %M %N'; sinfo -hp small -o '%t %N'; }
        for job in 1 2; do sbatch -Qp small -c 8 -t 2 --wrap 'sleep 100'; done; look 60
        look 200
        look 100
        look 590
        look 120
        sbatch -QN2 -p small --wrap true; sleep 9; scancel -t CF; look 1; sacct -nXo jobid,state,elapsed",
        expect![[r#"
            [ec2-user@head-node ~]$ look() { sleep $1; squeue -ho '%i %t %M %N'; sinfo -hp small -o '%t %N'; }
            [ec2-user@head-node ~]$ for job in 1 2; do sbatch -Qp small -c 8 -t 2 --wrap 'sleep 100'; done; look 60
            2 CF 1:00 small-dy-m52xlarge-1
            1 R 1:00 small-st-m52xlarge-1
            idle~ small-dy-m52xlarge-[2-4]
            alloc# small-dy-m52xlarge-1
            alloc small-st-m52xlarge-1
            [ec2-user@head-node ~]$ look 200
            2 R 0:20 small-dy-m52xlarge-1
            idle~ small-dy-m52xlarge-[2-4]
            alloc small-dy-m52xlarge-1
            idle small-st-m52xlarge-1
            [ec2-user@head-node ~]$ look 100
            idle~ small-dy-m52xlarge-[2-4]
            idle small-dy-m52xlarge-1,small-st-m52xlarge-1
            [ec2-user@head-node ~]$ look 590
            idle~ small-dy-m52xlarge-[2-4]
            idle% small-dy-m52xlarge-1
            idle small-st-m52xlarge-1
            [ec2-user@head-node ~]$ look 120
            idle~ small-dy-m52xlarge-[1-4]
            idle small-st-m52xlarge-1
            [ec2-user@head-node ~]$ sbatch -QN2 -p small --wrap true; sleep 9; scancel -t CF; look 1; sacct -nXo jobid,state,elapsed
            idle~ small-dy-m52xlarge-[2-4]
            idle# small-dy-m52xlarge-1
            idle small-st-m52xlarge-1
            1             COMPLETED   00:01:40 
            2             COMPLETED   00:01:40 
            3            CANCELLED+   00:00:09 
        "#]],
    );
}

#[test]
fn a_node_that_is_on_is_used_before_one_that_must_boot() {
    cluster(&[]).check(
        "srun -w cpu-dy-cpu-hpc6a48xlarge-7 true; SECONDS=0; srun hostname; echo $SECONDS",
        expect![[r#"
            [ec2-user@head-node ~]$ srun -w cpu-dy-cpu-hpc6a48xlarge-7 true; SECONDS=0; srun hostname; echo $SECONDS
            cpu-dy-cpu-hpc6a48xlarge-7
            0
        "#]],
    );
}

#[test]
fn memory_scheduling_changes_the_outcome() {
    let session = r#"printf '#!/bin/bash\n#SIM runtime=10m mem=200G\n./solver\n' > big.sh
        sbatch -Q --mem=200G big.sh; sbatch -Q --mem=200G big.sh; sleep 1h
        sbatch -Q --mem=8G big.sh; sleep 1h
        sbatch -Q --wrap 'sleep 60'; sbatch -Q --wrap 'sleep 60'; sleep 1h"#;
    let outcomes = [&[][..], &["Memory"]].map(|turned| {
        let mut visitor = cluster(turned);
        visitor.types(session);
        visitor.types("sacct -nPXo jobid,state,nodelist")
    });
    expect![[r#"
        [ec2-user@head-node ~]$ sacct -nPXo jobid,state,nodelist
        1|COMPLETED|cpu-dy-cpu-hpc6a48xlarge-1
        2|OUT_OF_MEMORY|cpu-dy-cpu-hpc6a48xlarge-1
        3|COMPLETED|cpu-dy-cpu-hpc6a48xlarge-1
        4|COMPLETED|cpu-dy-cpu-hpc6a48xlarge-1
        5|COMPLETED|cpu-dy-cpu-hpc6a48xlarge-1
        [ec2-user@head-node ~]$ sacct -nPXo jobid,state,nodelist
        1|COMPLETED|cpu-dy-cpu-hpc6a48xlarge-1
        2|COMPLETED|cpu-dy-cpu-hpc6a48xlarge-2
        3|OUT_OF_MEMORY|cpu-dy-cpu-hpc6a48xlarge-1
        4|COMPLETED|cpu-dy-cpu-hpc6a48xlarge-1
        5|COMPLETED|cpu-dy-cpu-hpc6a48xlarge-2
    "#]]
    .assert_eq(&outcomes.concat());
}

#[test]
fn the_estimate_is_what_the_instances_then_cost() {
    let script = "#!/bin/bash\n#SBATCH -N 2 -t 60\nsleep 3600\n";
    let array = "#!/bin/bash\n#SBATCH -a 1-48 -c 4 -t 60\nsleep 3600\n";
    for script in [script, array] {
        let mut visitor = cluster(&[]);
        let figures = estimate(visitor.world.simulation(), &visitor.question(script)).figures.unwrap();
        // Two instances at 2.88 an hour: 4 minutes of booting, 60 of work and 10 idle.
        let dollars = 2.0 * 2.88 * 74.0 / 60.0;
        assert_close(figures.total_cost().unwrap(), dollars);
        assert_eq!(figures.wait(), Some(240));

        visitor.world.write_file("job.sh", script).unwrap();
        visitor.types("sbatch job.sh; sleep 1d");
        let controller = visitor.world.simulation().controller();
        assert_close(controller.history().map(|job| job.cost(controller.now())).sum(), dollars);
        assert_close(controller.spending().total(), dollars);
        assert_close(controller.spending().idle, 2.0 * 2.88 / 6.0);
    }
}

#[test]
fn a_job_that_loses_its_spot_instance_is_requeued() {
    let mut visitor = cluster(&["spot"]);
    visitor.check(
        "sbatch -Qp spot --wrap 'sleep 1h'; sbatch -Qp spot --no-requeue --wrap 'sleep 1h'; sleep 30m
        sudo scontrol update nodename=spot-dy-c5n18xlarge-1 state=power_down_force; sleep 5; sinfo -hp spot -o '%t %D'
        sleep 2h; sacct -DnPXo jobid,state,elapsed",
        expect![[r#"
            [ec2-user@head-node ~]$ sbatch -Qp spot --wrap 'sleep 1h'; sbatch -Qp spot --no-requeue --wrap 'sleep 1h'; sleep 30m
            [ec2-user@head-node ~]$ sudo scontrol update nodename=spot-dy-c5n18xlarge-1 state=power_down_force; sleep 5; sinfo -hp spot -o '%t %D'
            idle~ 9
            idle% 1
            [ec2-user@head-node ~]$ sleep 2h; sacct -DnPXo jobid,state,elapsed
            1|NODE_FAIL|00:26:00
            2|NODE_FAIL|00:26:00
            1|COMPLETED|01:00:00
        "#]],
    );
    // Left alone, ten instances are taken back about once in 48 hours each.
    visitor.types("sbatch -p spot -a 1-10 --exclusive --wrap 'sleep 100d'; sleep 20d");
    let history = visitor.world.simulation().controller().history();
    let lost = history.filter(|job| job.state == JobState::NodeFail).count() - 2;
    assert!((70..130).contains(&lost), "{lost}");
}

#[test]
fn under_load_the_jobs_pay_for_all_but_the_gaps_between_them() {
    let mut simulation = Simulation::new(cluster(&["Memory"]).site(), Load::Typical, 3);
    simulation.run_until(simulation.now() + DAY);
    let controller = simulation.controller();
    controller.sanity_check();
    let runs = controller.history().chain(controller.active_jobs());
    let (paid, spent) = (runs.map(|job| job.cost(controller.now())).sum::<f64>(), controller.spending());
    assert!(spent.busy > 100.0 && (spent.busy..=spent.total() + 5.0).contains(&paid), "{paid} of {spent:?}");
}
