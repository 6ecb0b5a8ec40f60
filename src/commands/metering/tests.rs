//! Usage, held to figures worked out by hand.

use std::rc::Rc;

use expect_test::expect;

use super::*;
use crate::commands::tabs_in_toml;
use crate::sim::Load;
use crate::site::{JobTabs, Site, SiteFiles, built_in};
use crate::units::{HOUR, MINUTE};
use crate::world::{ScriptSubmission, World};

/// Half an hour on 4 CPUs with idle GPUs, then an hour on 2 CPUs with both GPUs 80% busy.
///
/// Each RTX 3090: 21 W × 1800 s + (21 + 329 × 0.8) W × 3600 s = 1,060,920 J.
/// The host holds 8 × 2 W + 64 × 0.375 W = 40 W, and a busy CPU adds 4: 56 × 1800 + 48 × 3600 = 273,600 J.
/// In all 2,395,440 J, or 0.6654 kWh. An hour costs 8 × 0.9 + 64 × 0.11 + 2 × 198.5 = 411.24.
pub const TWO_STAGES: &str = "#!/bin/bash
#SBATCH -p 3090 --gpus=2 -c 8 --mem=64G --time=4:00:00
#SIM runtime=30m mem=8G cpu-util=50 gpu-util=0
python tokenise.py
#SIM runtime=1h mem=16G cpu-util=25 gpu-util=80 gpu-mem=12G writes=3600M
python train.py
";

/// The script that LSF's users are told to attach as a tab, with its `<<<` under `/bin/sh`.
const GPU_ACCT: &str = r#"cat > $LSF_BINDIR/gpu_acct.sh <<'END'
#!/bin/sh
if [ -z "$1" ]
then
echo "Usage $0 <jobID>"
else
OUTPUT=`bhist -a -l -gpu $1`
grep -q 'GPU Energy Consumed' <<< $OUTPUT && bhist -a -l -gpu $1 || echo "Not a GPU job."
fi
END
chmod 755 $LSF_BINDIR/gpu_acct.sh"#;

pub fn world_at(site: Site) -> World {
    let user = site.accounts.user_named("alice").unwrap();
    World::new(Rc::new(site), Load::Empty, 1, user)
}

pub fn submit(world: &mut World, script: &str, options: &str) -> JobId {
    let options = options.split_whitespace().map(String::from).collect();
    let script =
        ScriptSubmission { text: script.into(), file_name: "job.sh".into(), options, ..Default::default() };
    world.submit_script(&script).unwrap()
}

pub fn pass(world: &mut World, length: Seconds) {
    let time = world.now() + length;
    while world.next_time().is_some_and(|next| next <= time) {
        world.step();
    }
    world.advance_clock(time);
}

pub fn finish(world: &mut World, id: JobId) -> JobUsage {
    while world.simulation().controller().records_of(id).any(|job| !job.is_finished()) {
        assert!(world.step());
    }
    JobUsage::of(world.cluster(), id).unwrap()
}

/// At AISurrey, to its end.
pub fn run(script: &str, options: &str) -> (World, JobUsage) {
    let mut world = world_at(Site::aisurrey());
    let id = submit(&mut world, script, options);
    let usage = finish(&mut world, id);
    (world, usage)
}

#[track_caller]
pub fn assert_near(found: f64, wanted: f64) {
    assert!((found - wanted).abs() < 1e-3, "{found} is not {wanted}");
}

fn type_in(world: &mut World, text: &str) {
    world.type_text(text);
    pass(world, 1);
}

#[test]
fn energy_is_the_integral_of_power() {
    let (_, usage) = run(TWO_STAGES, "");
    let (totals, run) = (usage.totals(), &usage.runs[0]);
    let start = run.times.start;
    assert_eq!(run.power.spans(), [(start..start + 1800, 98.0), (start + 1800..start + 5400, 616.4)]);
    let second_by_second: f64 = run.times.clone().map(|time| run.power.at(time).unwrap()).sum();
    for joules in [totals.joules, second_by_second] {
        assert_near(joules, 2_395_440.0);
    }
    assert_near(totals.grams, 0.6654 * 210.89);
    assert_near(totals.cost, 411.24 * 1.5);
    assert_near(totals.gpu_hours(), 3.0);
    let means = [totals.cpu, totals.memory, totals.gpu, totals.gpu_memory].map(|it| it.percent().unwrap());
    let by_hand = [100.0 / 3.0, 100.0 * (8.0 + 2.0 * 16.0) / 3.0 / 64.0, 160.0 / 3.0, 100.0 / 3.0];
    means.into_iter().zip(by_hand).for_each(|(found, wanted)| assert_near(found, wanted));
}

#[test]
fn every_command_prints_the_same_figures() {
    let (world, _) = run(TWO_STAGES, "");
    let printed = |line: &str| world.run_aside(line).text;
    assert_eq!(
        printed("sacct -nP -o JobID,TotalCPU,MaxRSS,ConsumedEnergy,ConsumedEnergyRaw"),
        "1500000|04:00:00||2.40M|2395440\n1500000.batch|04:00:00|16777216K|2.40M|2395440\n"
    );
    for report in ["bhist -a -l -gpu 1500000", "bacct -l 1500000"].map(printed) {
        assert_eq!(report.matches("Energy Consumed: 1060920 Joules").count(), 2, "{report}");
        assert!(report.contains("\nGPU Energy Consumed: 2121840.000000 Joules\n"), "{report}");
    }
    expect![[r#"
        Job ID: 1500000
        Cluster: aisurrey
        User/Group: alice/alice
        State: COMPLETED (exit code 0)
        Nodes: 1
        Cores per node: 8
        CPU Utilized: 04:00:00
        CPU Efficiency: 33.33% of 12:00:00 core-walltime
        Job Wall-clock time: 01:30:00
        Memory Utilized: 16.00 GB
        Memory Efficiency: 25.00% of 64.00 GB (64.00 GB/node)
        Summary of time in seconds spent in various states:
        JOBID   USER    JOB_NAME  PEND    PSUSP   RUN     USUSP   SSUSP   UNKWN   TOTAL
        1500000 alice   job.sh    0       0       5400    0       0       0       5400

        Job <1500000>, Job Name <job.sh>, User <alice>, Project <general>, Command </ho
                                  me/alice/job.sh>
        Tue Jan 13 10:00:00 2026: Submitted from host <aisurrey-submit01>, to Queue <30
                                  90>, CWD </home/alice>, Requested GPU <num=2:j_exclus
                                  ive=yes>;
        Tue Jan 13 10:00:00 2026: Dispatched 1 Task(s) on Host(s) <aisurrey17>, Allocat
                                  ed 8 Slot(s) on Host(s) <8*aisurrey17>;
        Tue Jan 13 10:00:00 2026: Running with execution home </home/alice>, Execution 
                                  CWD </home/alice>;
        Tue Jan 13 11:30:00 2026: Done successfully. The CPU time used is 14400.0 secon
                                  ds;
                                  HOST: aisurrey17; CPU_TIME: 14400 seconds
                                      GPU ID: 0
                                          Total Execution Time: 5400 seconds
                                          Energy Consumed: 1060920 Joules
                                          SM Utilization (%): Avg 53, Max 80, Min 0
                                          Memory Utilization (%): Avg 16, Max 24, Min 0
                                          Max GPU Memory Used: 12884901888 bytes

                                      GPU ID: 1
                                          Total Execution Time: 5400 seconds
                                          Energy Consumed: 1060920 Joules
                                          SM Utilization (%): Avg 53, Max 80, Min 0
                                          Memory Utilization (%): Avg 16, Max 24, Min 0
                                          Max GPU Memory Used: 12884901888 bytes

        GPU Energy Consumed: 2121840.000000 Joules

        GPU_ALLOCATION:
         HOST             TASK GPU_ID  MODEL        MTOTAL
         aisurrey17       0    0       RTX3090      24G
                          0    1       RTX3090      24G

        MEMORY USAGE:
        MAX MEM: 16 Gbytes;  AVG MEM: 13.3 Gbytes

        CPU USAGE:
        CPU PEAK: 4.00 ;  CPU AVERAGE EFFICIENCY: 33.33%

        Summary of time in seconds spent in various states by  Tue Jan 13 11:30:00 2026
          PEND     PSUSP    RUN      USUSP    SSUSP    UNKWN    TOTAL
          0        0        5400     0        0        0        5400

        Accounting information about jobs that are: 
          - submitted by users alice,
          - accounted on all projects.
          - completed normally or exited
          - executed on all hosts.
          - submitted to all queues.
          - accounted on all service classes.
        ------------------------------------------------------------------------------

        Job <1500000>, Job Name <job.sh>, User <alice>, Project <general>, Status <DONE
                                  >, Queue <3090>, Command </home/alice/job.sh>
        Tue Jan 13 10:00:00 2026: Submitted from host <aisurrey-submit01>, to Queue <30
                                  90>, CWD </home/alice>, Requested GPU <num=2:j_exclus
                                  ive=yes>;
        Tue Jan 13 10:00:00 2026: Dispatched 1 Task(s) on Host(s) <aisurrey17>, Allocat
                                  ed 8 Slot(s) on Host(s) <8*aisurrey17>;
        Tue Jan 13 11:30:00 2026: Completed <done>.


        GPU Energy Consumed: 2121840.000000 Joules

        Accounting information about this job:
          14400.00        0           5400     done         2.6667 16384M      0M
        ------------------------------------------------------------------------------

        SUMMARY:      ( time unit: second ) 
         Total number of done jobs:       1      Total number of exited jobs:     0
         Total CPU time consumed:   14400.0      Average CPU time consumed: 14400.0
         Maximum CPU time of a job: 14400.0      Minimum CPU time of a job: 14400.0
         Total wait time in queues:     0.0
         Average wait time in queue:    0.0
         Maximum wait time in queue:    0.0      Minimum wait time in queue:    0.0
         Average turnaround time:      5400 (seconds/job)
         Maximum turnaround time:      5400      Minimum turnaround time:      5400
         Average hog factor of a job:  2.67 ( cpu time / turnaround time )
         Maximum hog factor of a job:  2.67      Minimum hog factor of a job:  2.67
         Total GPU time consumed:     10800      Total GPU energy consumed: 2121840 Joules
    "#]]
    .assert_eq(&printed(
        "seff 1500000; bhist -a; bhist -a -l -gpu 1500000; bacct -l | grep -v '^      *[A-Z]'",
    ));
}

#[test]
fn the_commands_say_what_they_cannot_do() {
    let mut world = world_at(Site::aisurrey());
    submit(&mut world, TWO_STAGES, "--hold");
    let lines = [
        "seff 1500000",
        "seff 7",
        "bhist 7",
        "bhist x",
        "bhist -u nobody",
        "bacct",
        "bhist -t 2>&1 | head -1",
    ];
    let printed =
        lines.map(|line| world.run_aside(line)).map(|it| format!("{}({})\n", it.text, it.status.unwrap()));
    expect![[r#"
        Job ID: 1500000
        Cluster: aisurrey
        User/Group: alice/alice
        State: PENDING
        Nodes: 1
        Cores per node: 8
        Efficiency not available for jobs in the PENDING state.
        (0)
        Job not found.
        (2)
        No matching job found
        (255)
        x: Illegal job ID.
        (255)
        nobody: Unknown user
        (255)
        No matching job found
        (255)
        bhist: -t is not supported in this playground
        (0)
    "#]]
    .assert_eq(&printed.concat());
}

#[test]
fn nvidia_smi_reads_the_charted_power() {
    let script = "#!/bin/bash\n#SIM runtime=1h gpu-util=80\npython train.py &\nsleep 60\n\
                  nvidia-smi --query-gpu=power.draw --format=csv,noheader > watts\nwait\n";
    let (world, usage) = run(script, "-p 3090 -G 1 -t 120");
    assert_eq!(world.run_aside("cat watts").text, "284 W\n");
    assert_near(usage.runs[0].gpus[0].power.peak(), 284.2);
}

#[test]
fn a_preempted_job_is_metered_over_both_runs() {
    let mut world = world_at(Site::aisurrey());
    let script = "#!/bin/bash\n#SIM runtime=2h gpu-util=100 checkpoint=45m\npython train.py\n";
    let id = submit(&mut world, script, "-p 3090_risk -w aisurrey27 -G 1 -t 300");
    pass(&mut world, 30 * MINUTE);
    world.simulation_mut().reclaim_node_of(id).unwrap();
    let usage = finish(&mut world, id);
    let [first, second] = &usage.runs[..] else { panic!("{} runs", usage.runs.len()) };
    // It saves when it is told to stop, so the two runs do the work once, at the card's full 350 W.
    assert_eq!((usage.totals().elapsed, usage.work_lost(0)), (2 * HOUR, 0));
    assert_near(usage.totals().gpu_joules, 350.0 * 7200.0);
    assert_eq!(usage.curve(|run| run.power.clone()).at((first.times.end + second.times.start) / 2), None);
    assert_eq!(usage.time_waited() + 2 * HOUR, usage.end_time() - usage.submit_time());
    let history = world.run_aside("bhist -l -gpu 1500000").text;
    assert_eq!(history.matches("GPU Energy Consumed").count(), 2, "{history}");
    assert!(history.contains("TERM_PREEMPT") && history.contains("requeued"), "{history}");
}

#[test]
fn a_suspended_job_keeps_its_memory_and_idles() {
    let mut world = world_at(Site::aisurrey());
    let id = submit(
        &mut world,
        "#!/bin/bash\n#SIM runtime=1h gpu-util=100 mem=2G\npython train.py\n",
        "-p 3090 -G 1 -t 300",
    );
    for verb in ["suspend", "resume"] {
        pass(&mut world, 10 * MINUTE);
        world.run_command(&format!("sudo scontrol {verb} {id}"));
    }
    let usage = finish(&mut world, id);
    assert_near(usage.totals().gpu_joules, 350.0 * 3600.0 + 21.0 * 600.0);
    assert_eq!(usage.runs[0].nodes[0].memory.least(), 2048.0);
    assert_near(usage.totals().gpu.percent().unwrap(), 100.0);
}

#[test]
fn each_task_of_a_step_has_its_own_cpus_on_any_number_of_nodes() {
    for body in ["srun ./solve", "for task in 1 2 3 4; do srun -N1 -n1 --exact --mem=1G ./solve & done; wait"]
    {
        let script = format!("#!/bin/bash\n#SIM runtime=1h cpu-util=100\n{body}\n");
        let (_, usage) = run(&script, "-p 3090 -N 2 --ntasks-per-node=2 -c 8 -t 90");
        assert_near(usage.totals().cpu.used, 32.0 * 3600.0);
    }
}

#[test]
fn cooling_and_carbon_are_the_sites() {
    let files = SiteFiles::new(&[
        ("slurm.conf", "NodeName=n1 CPUs=4 RealMemory=8192\nPartitionName=all Nodes=n1 Default=YES"),
        (
            "site.toml",
            "format = 1\n[energy]\npue = 1.5\ngrams_per_kwh = 100\ncpu_watts = 10\nmemory_watts_per_gb = 0",
        ),
    ]);
    let mut world = world_at(Site::read(&files, &[]).site);
    let id = submit(&mut world, "#!/bin/bash\n#SIM runtime=1h cpu-util=100\n./solve\n", "-c 4 -t 90");
    // 4 × 10 W × 1.5 for an hour.
    assert_near(finish(&mut world, id).totals().grams, 6.0);
    let files = SiteFiles::new(&[
        ("slurm.conf", &files.0["slurm.conf"]),
        ("site.toml", "format = 1\n[energy]\npue = 0.5"),
    ]);
    assert!(Site::read(&files, &[]).errors_in_words().unwrap().contains("`pue` must be from 1 to 5"));
}

#[test]
fn an_administrator_attaches_a_script_as_a_tab() {
    let (mut world, _) = run(TWO_STAGES, "");
    let plain = submit(&mut world, "#!/bin/bash\nsleep 60\n", "");
    finish(&mut world, plain);
    let add = "jobtab add 'GPU accounting' --command 'gpu_acct.sh %J'";
    assert_eq!(world.run_aside(add).text, "jobtab: error: only an administrator may change job tabs\n");
    assert!(world.run_aside(GPU_ACCT).text.contains("Permission denied"));

    let user = |world: &World, name| world.simulation().site().accounts.user_named(name).unwrap();
    world.switch_persona(user(&world, "admin"));
    type_in(&mut world, &format!("{GPU_ACCT}\n{add}\njobtab add Wiki --link https://example.org/%J"));
    type_in(&mut world, "jobtab add Old --command date; jobtab edit Wiki --label Docs; jobtab remove Old");
    world.switch_persona(user(&world, "alice"));
    let shown =
        |world: &World, job: JobId| world.run_aside(&format!("jobtab show 'GPU accounting' {job}")).text;
    assert_eq!(shown(&world, JobId(1_500_000)), world.run_aside("bhist -a -l -gpu 1500000").text);
    assert_eq!(shown(&world, plain), "Not a GPU job.\n");
    assert_eq!(world.run_aside("jobtab show Docs 12_3").text, "https://example.org/12_3\n");

    // The tabs and their script go with the site into another session.
    let mut files = built_in("aisurrey").unwrap();
    files.0.insert("tabs.toml".into(), tabs_in_toml(world.cluster()));
    let other = world_at(Site::read(&files, &[]).site);
    assert_eq!(
        other.run_aside("jobtab list").text,
        "GPU accounting\tcommand\tgpu_acct.sh %J\nDocs\tlink\thttps://example.org/%J\n"
    );
    assert_eq!(other.run_aside("jobtab dump").text, files.0["tabs.toml"]);
    assert!(shown(&other, plain).ends_with("Not a GPU job.\n"));
}

#[test]
fn a_bad_tab_is_refused_with_its_cause() {
    let world = world_at(Site::aisurrey());
    for (arguments, cause) in [
        ("add A --link javascript:alert", "a link starts with https://"),
        ("add ' ' --command date", "a tab needs a label"),
        ("add A", "give either --command or --link"),
        ("remove A", "there is no tab labelled A"),
        ("add A --command date; sudo jobtab add A --command id", "there is already a tab labelled A"),
    ] {
        let printed = world.run_aside(&format!("sudo jobtab {arguments}")).text;
        assert!(printed.contains(cause), "{printed}");
    }
    for (text, cause) in [
        ("[[tab]]\nlabel = 'A'\ncommand = 'id'\nlink = 'https://a'", "either a `command` or a `link`"),
        ("[scripts]\n'../x' = ''", "plain file name"),
    ] {
        let problem = JobTabs::parse(&format!("format = 1\n{text}")).unwrap_err();
        assert!(problem.message.contains(cause), "{}", problem.message);
    }
}

#[test]
fn a_command_run_aside_changes_nothing_and_always_ends() {
    let world = world_at(Site::aisurrey());
    assert_eq!(world.run_aside("rm train.py; ls train.py").status, Some(2));
    assert_eq!(world.run_aside("ls train.py").status, Some(0));
    assert_eq!(world.run_aside("sleep 1h").status, None);
    assert_eq!(world.run_aside("yes").status, None);
}

#[test]
fn an_nccl_benchmark_keeps_its_gpus_busy_until_it_ends_or_is_cancelled() {
    let mut world = world_at(Site::read(&crate::site::built_in("dgx-cloud").unwrap(), &[]).site);
    let script = "#!/bin/bash\nsrun all_reduce_perf -b 4G -e 4G -g 2 -n 5000\n";
    let id = submit(&mut world, script, "-G 4 -n 2 -N 1");
    let whole = finish(&mut world, id).totals();
    assert!(whole.gpu.percent().unwrap() > 95.0, "{:?}", whole.gpu.percent());

    let id = submit(&mut world, script, "-G 4");
    pass(&mut world, 30);
    world.run_command(&format!("scancel {id}"));
    let cut_short = finish(&mut world, id).totals();
    assert_eq!(cut_short.gpu.percent().map(|busy| (busy / 10.0).round()), Some(5.0));
    assert!(cut_short.joules < whole.joules);
}
