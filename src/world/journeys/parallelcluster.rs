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
        expect![[""]],
    );
    cluster(&["mem.sh"]).check("sinfo -ho %m", expect![[""]]);
}

#[test]
fn memory_per_cpu_is_explained() {
    let script = |options| format!("#!/bin/bash\n#SBATCH -t 60 {options}\nsrun ./solver\n");
    let said = [
        cluster(&[]).findings(&script("--mem-per-cpu=64G -n 8")),
        cluster(&["Memory"]).findings(&script("--mem-per-cpu=8G -n 8")),
        cluster(&["Memory"]).findings(&script("-n 8")),
    ];
    expect![[""]].assert_eq(&said.join("--\n"));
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
        expect![[""]],
    );
}

#[test]
fn a_node_that_is_on_is_used_before_one_that_must_boot() {
    cluster(&[]).check(
        "srun -w cpu-dy-cpu-hpc6a48xlarge-7 true; SECONDS=0; srun hostname; echo $SECONDS",
        expect![[""]],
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
    expect![[""]].assert_eq(&outcomes.concat());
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
        expect![[""]],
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
