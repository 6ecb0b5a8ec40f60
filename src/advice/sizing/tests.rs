use super::*;
use crate::commands::metering::tests::{TWO_STAGES, assert_near, run};
use crate::sched::JobState;

const SEFF: &str = "$ seff 4242
Job ID: 4242
Cluster: real
User/Group: me/me
State: COMPLETED (exit code 0)
Nodes: 1
Cores per node: 16
CPU Utilized: 1-00:00:00
CPU Efficiency: 15.00% of 6-16:00:00 core-walltime
Job Wall-clock time: 10:00:00
Memory Utilized: 9.50 GB (estimated maximum)
Memory Efficiency: 14.84% of 64.00 GB (4.00 GB/core)
";

/// The advice for a script, and the script with it applied.
fn advise(script: &str, options: &str) -> (Sizing, String) {
    let (world, usage) = run(script, options);
    let sizing =
        Sizing::of(world.simulation().site(), Measured::of_job(world.cluster(), &usage.job).unwrap());
    let applied = apply_changes(&script_as_submitted(world.cluster(), &usage.job).unwrap(), &sizing.changes);
    (sizing, applied)
}

fn pasted(text: &str) -> Vec<Sizing> {
    let site = Site::aisurrey();
    read_pasted(text).unwrap().into_iter().map(|job| Sizing::of(&site, job)).collect()
}

fn options(sizing: &Sizing) -> String {
    sizing.directives().join(" ").replace("#SBATCH ", "")
}

#[test]
fn waste_and_advice_are_as_worked_out_by_hand() {
    let (sizing, applied) = advise(TWO_STAGES, "");
    // 4 CPUs, 16 GB and 90 minutes, with room.
    assert_eq!(options(&sizing), "--cpus-per-task=5 --mem=20G --time=02:00:00");
    assert!(sizing.notes.iter().any(|note| note.contains("threads or workers")));
    let wastes = sizing.findings.iter().filter_map(|finding| finding.used.as_ref().unwrap().waste_cost);
    let by_hand = [397.0 * 1.5 * 7.0 / 15.0, 7.2 * 1.5 * 2.0 / 3.0, 7.04 * 1.5 * 0.75];
    assert_eq!(wastes.clone().count(), 3);
    wastes.zip(by_hand).for_each(|(found, wanted)| assert_near(found, wanted));
    assert_near(sizing.cost_after.unwrap(), (4.5 + 2.2 + 397.0) * 1.5);
    let edited = TWO_STAGES.replace("-c 8 --mem=64G --time=4:00:00", "-c 5 --mem=20G --time=02:00:00");
    assert_eq!(applied, edited.replace("cpu-util=50", "cpu-util=80").replace("cpu-util=25", "cpu-util=40"));
}

#[test]
fn the_advised_job_completes_at_the_promised_cost_and_draws_no_more_advice() {
    let train = "#SIM runtime=1h mem=3G cpu-util=25 gpu-util=90\n";
    for (request, body, advice) in [
        (
            "-G 4 -c 16 --mem=64G -t 600",
            "torchrun --nproc_per_node=2 train.py",
            "--gpus=2 --cpus-per-task=5 --mem=4G --time=01:15:00",
        ),
        ("-G 1 --cpus-per-gpu=8 --mem-per-gpu=32G -t 80", "python train.py", "--cpus-per-task=3 --mem=4G"),
        ("-G 1 -c 8 --mem-per-cpu=512M -t 80", "python train.py", "--cpus-per-task=3 --mem=4G"),
        (
            "-N 2 -n 4 --ntasks-per-node=2 --gpus-per-node=2 -c 8 --mem-per-cpu=2G -t 80",
            "srun python train.py",
            "--cpus-per-task=3 --mem-per-cpu=1366M",
        ),
        ("-G 1 -c 8 --mem=4G -t 80", "srun -n 1 -c 4 python train.py", ""),
        (
            "-G 1 --exclusive -t 80",
            "torchrun --nproc_per_node=1 train.py",
            "# Leave out --exclusive --gpus=1 --cpus-per-task=19 --mem=4G",
        ),
        ("-G 2 -c 2 --mem=4G -t 80", "#SIM cpu-util=90 gpu-util=0\npython train.py", "# Ask for no GPUs"),
        ("-a 1-2 -G 1 -c 1 --mem=32G -t 80", "python train.py", "--mem=4G"),
    ] {
        let (sizing, applied) =
            advise(&format!("#!/bin/bash\n{train}{body}\n"), &format!("-p 3090 {request}"));
        assert_eq!(options(&sizing), advice, "{request}");
        let (again, _) = advise(&applied, "");
        assert_eq!((&again.job.ending, options(&again).as_str()), (&Ending::Completed, ""), "{applied}");
        assert_near(again.cost.unwrap(), sizing.cost_after.or(sizing.cost).unwrap());
    }
}

#[test]
fn nothing_is_shrunk_on_assumed_usage_or_unfinished_work() {
    let request = "-p 3090 -G 2 -c 16 --mem=64G -t 600";
    let (assumed, _) = advise("#!/bin/bash\npython train.py\n", request);
    assert!(assumed.changes.is_empty() && assumed.waste_cost().is_none(), "{assumed:?}");
    assert_eq!(options(&advise("#!/bin/bash\n#SIM mem=5G\npython train.py\n", request).0), "--mem=6G");
    assert_eq!(options(&advise("#!/bin/bash\nsleep 1h\n", request).0), "--time=01:15:00");
    assert_eq!(
        options(&advise("#!/bin/bash\n#SIM runtime=1h mem=1G exit=1\npython train.py\n", request).0),
        ""
    );
    let hidden = "#!/bin/bash\n#SIM mem=60G\napptainer exec pytorch.sif python train.py\n";
    assert_eq!(options(&advise(hidden, request).0), "");
}

#[test]
fn a_job_that_ran_out_is_given_more() {
    for (model, state, advice) in [
        ("runtime=4h", JobState::Timeout, "--time=05:00:00"),
        ("mem=20G", JobState::OutOfMemory, "--mem=24G"),
    ] {
        let script =
            format!("#!/bin/bash\n#SBATCH -p 3090 -G 1 --mem=4G -t 60\n#SIM {model}\npython train.py\n");
        assert_eq!(run(&script, "").1.job.state, state);
        let (sizing, applied) = advise(&script, "");
        assert_eq!(options(&sizing), advice);
        assert_eq!(run(&applied, "").1.job.state, JobState::Completed);
    }
}

#[test]
fn real_seff_output_is_advised_on() {
    let mut job = read_pasted(&SEFF.replace('\n', "\r\n## ")).unwrap().remove(0);
    job.partition = Some("a100".into());
    let sizing = Sizing::of(&Site::aisurrey(), job);
    // 2.4 CPUs, 9.5 GB and 10 hours, with room.
    assert_eq!(options(&sizing), "--cpus-per-task=3 --mem=12G --time=12:30:00");
    assert_near(sizing.waste_cost().unwrap(), 136.0 + (64.0 - 9.5) * 0.13 * 10.0);
    assert_near(sizing.cost_after.unwrap(), (3.0 + 12.0 * 0.13) * 10.0);

    assert_eq!(options(&pasted(&SEFF.replace("COMPLETED", "TIMEOUT"))[0]), "--time=20:00:00");
    assert_eq!(options(&pasted(&SEFF.replace("COMPLETED", "OUT_OF_MEMORY"))[0]), "--mem=128G");
    assert_eq!(options(&pasted(&SEFF.replace("COMPLETED (exit code 0)", "RUNNING"))[0]), "");
    let overran = &pasted(&SEFF.replace("9.50 GB", "70.00 GB"))[0];
    assert!(overran.changes.contains(&Change::Memory(84 * 1024)), "{overran:?}");
    let unmeasured = SEFF.replace("9.50 GB", "0.00 MB").replace("Utilized: 1-00:00:00", "Utilized: 00:00:00");
    assert_eq!(options(&pasted(&unmeasured)[0]), "--time=12:30:00");
    assert_eq!(pasted(&format!("{SEFF}{}", SEFF.replace("4242", "4243"))).len(), 2);
}

#[test]
fn real_sacct_output_is_advised_on() {
    let text =
        "JobID|JobName|Partition|State|Elapsed|Timelimit|AllocCPUS|NNodes|NTasks|ReqMem|TotalCPU|MaxRSS|
7_1|sweep|3090|COMPLETED|01:00:00|1-00:00:00|8|1||32Gn|59:59.900||
7_1.batch|batch||COMPLETED|01:00:00||8|1|1|32Gn|59:59.900|2097152K|
7_2|sweep|3090|COMPLETED|02:00:00|1-00:00:00|8|1||32Gn|04:00:00||
7_2.batch|batch||COMPLETED|02:00:00||8|1|1|32Gn|04:00:00|5G|
7_2.extern|extern||COMPLETED|02:00:00||8|1|1|32Gn|00:00.001|1024|
7_[3-9]|sweep|3090|PENDING|00:00:00|1-00:00:00|8|1||32Gn|00:00:00||
8|mpi|other|COMPLETED|01:00:00|01:10:00|8|2||8Gc|08:00:00||
8.0|solve||COMPLETED|01:00:00||8|2|8|8Gc|08:00:00|1G|
";
    let [array, mpi] = &pasted(text)[..] else { panic!() };
    assert_eq!(options(array), "--cpus-per-task=3 --mem=6G --time=02:30:00");
    assert_near(array.cost.unwrap(), (7.2 + 3.52) * 3.0);
    // Four tasks of 1 GB on each node need 5 GB with room.
    assert_eq!((options(mpi).as_str(), mpi.cost), ("--mem-per-cpu=1280M", None));
}

#[test]
fn tasks_that_were_cancelled_before_they_ran_are_left_out() {
    let text = "JobID|Partition|State|Elapsed|Timelimit|AllocTRES|TotalCPU
12_0|3090|COMPLETED|01:00:00|10:00:00|cpu=1,mem=4G,node=1|01:00:00
12_[1-9]|3090|CANCELLED by 1000|00:00:00|10:00:00||00:00:00
";
    let [array] = &pasted(text)[..] else { panic!() };
    assert_eq!(options(array), "--time=01:15:00");
}

#[test]
fn the_playgrounds_own_reports_give_its_own_advice() {
    let script = "#!/bin/bash\n#SBATCH -p 3090 -G 1 -c 8 --mem=64G -t 600\n#SIM runtime=1h mem=3G cpu-util=25\npython train.py\n";
    let (world, _) = run(script, "");
    for command in ["seff JOBID", SACCT_COMMAND] {
        let text = world.run_aside(&command.replace("JOBID", "1500000")).text;
        assert_eq!(pasted(&text)[0].changes, advise(script, "").0.changes, "{text}");
    }
    // At the terminal, seff says which figures nobody stated.
    let (mut world, _) = run(&script.replace(" mem=3G cpu-util=25", ""), "");
    world.type_text("seff 1500000");
    crate::commands::metering::tests::pass(&mut world, 1);
    assert_eq!(options(&pasted(&world.transcript().text())[0]), "--time=01:15:00");
}

#[test]
fn a_bad_paste_is_refused_with_its_cause() {
    for (text, cause) in [
        ("hello", "neither"),
        ("JobID JobName State\n1 a COMPLETED", "needs its heading"),
        ("JobID|State\n1|COMPLETED", "Job 1 has no Elapsed"),
        ("JobID|State\n1|a|b", "Line 2 has 3 values"),
        ("JobID|State\n1.0|COMPLETED", "Line 2 is a step's"),
        ("JobID|State|Elapsed\n1|COMPLETED|soon", "Line 2: “soon”"),
        ("JobID|State\n", "no job that has run"),
        (&SEFF.replace("10:00:00", "long"), "Line 10: “long”"),
        (&SEFF.replace("Cores per", "Corgis per"), "“Cores per node:” is missing"),
    ] {
        let complaint = read_pasted(text).unwrap_err();
        assert!(complaint.contains(cause), "{complaint}");
    }
    let site = Site::aisurrey();
    let huge = SEFF
        .replace("16", "9999999")
        .replace("Nodes: 1", "Nodes: 9999999")
        .replace("10:00:00", "9999999-00:00:00");
    let cuts = (0..SEFF.len()).map(|length| &SEFF[..length]).chain([huge.as_str()]);
    let advised = cuts.filter_map(|text| read_pasted(text).ok()).flatten().map(|job| Sizing::of(&site, job));
    assert!(advised.count() > 0);
}
