use expect_test::expect;

use super::*;
use crate::advice::sizing::{Measured, Sizing};
use crate::advice::{Question, estimate};
use crate::commands::metering::tests::{TWO_STAGES, assert_near, finish, pass, run, submit, world_at};
use crate::site::{Site, built_in, built_in_names};
use crate::units::HOUR;

const PROFILED: &str = "#!/bin/bash
export ENABLE_CONTINUOUS_PROFILING=1
sleep 10m
for round in 1 2; do
  #SIM runtime=20m mem=2G
  srun python train.py
done
sleep 5m
";

#[test]
fn the_estimate_expects_the_energy_that_is_then_metered() {
    let unstated = "#!/bin/bash\n#SBATCH -p a100 -G 1 -c 4 -t 100\npython train.py\n";
    let array = "#!/bin/bash\n#SBATCH -a 1-3 -c 2 -t 30\n#SIM runtime=10m\n./solve\n";
    let reading = "#!/bin/bash\n#SBATCH -p 2080ti -G 1 -t 300\n#SIM runtime=1h reads=100G\npython train.py\n";
    for script in [TWO_STAGES, unstated, array, reading] {
        let mut world = world_at(Site::aisurrey());
        let question = Question {
            script: script.into(),
            file_name: "job.sh".into(),
            options: Vec::new(),
            user: world.persona(),
        };
        let expected = estimate(world.simulation(), &question).figures.unwrap().expected_energy();
        let id = submit(&mut world, script, "");
        finish(&mut world, id);
        let used: crate::commands::metering::Totals =
            recent_jobs(world.cluster(), None).iter().map(JobUsage::totals).sum();
        assert_near(expected.joules, used.joules);
        assert_near(expected.grams, used.grams);
    }
}

#[test]
fn the_summary_holds_seven_days_of_ones_own_jobs() {
    let (mut world, _) = run(TWO_STAGES, "");
    let bob = world.simulation().site().accounts.user_named("bob");
    pass(&mut world, 7 * DAY);
    assert_eq!([Some(world.persona()), bob].map(|user| recent_jobs(world.cluster(), user).len()), [1, 0]);
    pass(&mut world, 1);
    assert!(recent_jobs(world.cluster(), None).is_empty());
}

#[test]
fn each_panel_is_absent_for_its_reason() {
    let unasked = PROFILED.replace("export ", "");
    let cases = [
        (PROFILED, "-p a100 -G 1"),
        (PROFILED, "-p l40s_risk -G 1"),
        (PROFILED, "-p 3090 -G 1"),
        (PROFILED, "-p debug -G 1"),
        (&unasked, "-p debug"),
        (&unasked, "-p 2080ti -G 1"),
        (&unasked, "-p a100 -G 1 --export=ALL,ENABLE_CONTINUOUS_PROFILING=1"),
    ];
    let mut text = String::new();
    for (script, options) in cases {
        let (world, usage) = run(script, &format!("{options} -t 120"));
        let reasons = [Panel::GpuProfiling, Panel::Io, Panel::FlameGraph]
            .map(|panel| panel.absence(world.simulation().site(), &usage));
        text += &format!("{options}\n");
        text.extend(reasons.into_iter().flatten().map(|reason| format!("  {reason}\n")));
    }
    expect![[r#"
        -p a100 -G 1
        -p l40s_risk -G 1
        -p 3090 -G 1
          GPU profiling is available only on A100 and L40S GPUs. This job ran on aisurrey17 (RTX 3090).
          I/O and network figures are collected only on nodes that run Rocky Linux 9. This job ran on aisurrey17.
          Flame graphs are available only on nodes that run Rocky Linux 9. This job ran on aisurrey17.
        -p debug -G 1
          GPU profiling is available only on A100 and L40S GPUs. This job ran on aisurrey-debug01 (RTX A5000).
        -p debug
          Not a GPU job.
          To be profiled, a job needs `export ENABLE_CONTINUOUS_PROFILING=1` in its script.
        -p 2080ti -G 1
          GPU profiling is available only on A100 and L40S GPUs. This job ran on aisurrey04 (RTX 2080 Ti).
          I/O and network figures are collected only on nodes that run Rocky Linux 9. This job ran on aisurrey04.
          Flame graphs are available only on nodes that run Rocky Linux 9. This job ran on aisurrey04. It also needs `export ENABLE_CONTINUOUS_PROFILING=1` in its script.
        -p a100 -G 1 --export=ALL,ENABLE_CONTINUOUS_PROFILING=1
    "#]].assert_eq(&text);
}

#[test]
fn the_flame_graph_is_where_the_script_spent_its_time() {
    fn outline(frame: &Frame) -> String {
        let inner: Vec<String> = frame.children.iter().map(outline).collect();
        format!(
            "{} {}{}",
            frame.name,
            frame.weight,
            if inner.is_empty() { String::new() } else { format!(" [{}]", inner.join(", ")) }
        )
    }
    let (world, usage) = run(PROFILED, "-p a100 -G 1 -t 120");
    assert_eq!(
        outline(&time_graph(world.cluster(), &usage)),
        "job.sh 3300 [3: sleep 10m 600, 6: srun python train.py 2400 [srun 2400 [train.py 2400]], 8: sleep 5m 300]"
    );
    assert_eq!(memory_graph(world.cluster(), &usage).weight, 2048);
}

#[test]
fn gpus_that_did_the_same_share_their_charts() {
    let script =
        "#!/bin/bash\n#SIM runtime=1h gpu-util=90 writes=7200M\ntorchrun --nproc_per_node=3 train.py\n";
    let (world, usage) = run(script, "-p a100 -G 4 -w aisurrey21 -t 120");
    let site = world.simulation().site();
    let groups: Vec<_> = gpu_groups(site, &usage).into_iter().map(|it| (it.name, it.power.peak())).collect();
    // 60 W idle, and 90% of the way to 400.
    assert_eq!(groups, [("aisurrey21 GPU 0, 1, 2".to_owned(), 366.0), ("aisurrey21 GPU 3".to_owned(), 60.0)]);
    assert_eq!(usage.traffic(site, |node| &node.reading).peak(), 0.0);
    let writing = usage.traffic(site, |node| &node.writing);
    assert_eq!((writing.peak(), writing.length()), (2.0, HOUR));
}

#[test]
fn the_area_under_the_read_rate_is_what_was_read() {
    let (world, usage) =
        run("#!/bin/bash\n#SIM runtime=1h reads=10G\npython train.py\n", "-p a100 -G 1 -t 120");
    let read = usage.traffic(world.simulation().site(), |node| &node.reading).integral();
    assert!((read - 10_240.0).abs() < 0.01, "{read}");
}

#[test]
fn csv_has_the_same_figures_and_its_text_stays_text() {
    let (mut world, usage) = run(TWO_STAGES, "");
    for name in ["=1+1", "@a,\"b\"", "007", "-x", "mar1"] {
        submit(&mut world, "#!/bin/bash\n", &format!("--hold --job-name={name}"));
    }
    let site = world.simulation().site();
    let text = jobs_in_csv(site, &recent_jobs(world.cluster(), None)) + &timeline_in_csv(site, &usage);
    expect![[r#"
        job_id,name,user,partition,state,submitted,started,ended,runs,elapsed_seconds,cost,gpu_hours,energy_kwh,co2_grams,cpu_percent,memory_percent,gpu_percent,gpu_memory_percent,source,assumed
        1500005,'mar1,alice,debug,PENDING,2026-01-13T11:30:00,,,0,0,0.00,0.0000,0.0000,0.00,,,,,simulated,
        1500004,'-x,alice,debug,PENDING,2026-01-13T11:30:00,,,0,0,0.00,0.0000,0.0000,0.00,,,,,simulated,
        1500003,'007,alice,debug,PENDING,2026-01-13T11:30:00,,,0,0,0.00,0.0000,0.0000,0.00,,,,,simulated,
        1500002,"'@a,""b""",alice,debug,PENDING,2026-01-13T11:30:00,,,0,0,0.00,0.0000,0.0000,0.00,,,,,simulated,
        1500001,'=1+1,alice,debug,PENDING,2026-01-13T11:30:00,,,0,0,0.00,0.0000,0.0000,0.00,,,,,simulated,
        1500000,job.sh,alice,'3090,COMPLETED,2026-01-13T10:00:00,2026-01-13T10:00:00,2026-01-13T11:30:00,1,5400,616.86,3.0000,0.6654,140.33,33.33,20.83,53.33,33.33,simulated,
        from,seconds,busy_cpus,memory_mb,power_watts,read_mb_per_second,write_mb_per_second,"aisurrey17 GPU 0, 1 percent","aisurrey17 GPU 0, 1 memory_mb","aisurrey17 GPU 0, 1 watts",source
        2026-01-13T10:00:00,1800,4,8192,98,,,0,0,21,simulated
        2026-01-13T10:30:00,3600,2,16384,616.4,,,80,12288,284.2,simulated
    "#]].assert_eq(&text.replace("\r\n", "\n"));
}

#[test]
fn the_example_runs_and_draws_advice_at_every_site() {
    for name in built_in_names() {
        let site = Site::read(&built_in(name).unwrap(), &[]).site;
        let user = site.accounts.user_named(&site.about.personas[0].user).unwrap();
        let mut world = crate::world::World::new(site.into(), crate::sim::Load::Empty, 1, user);
        let script = oversized_example(world.simulation(), user).unwrap();
        let id = submit(&mut world, &script, "");
        let usage = finish(&mut world, id);
        let sizing =
            Sizing::of(world.simulation().site(), Measured::of_job(world.cluster(), &usage.job).unwrap());
        assert_eq!(sizing.job.ending, crate::advice::sizing::Ending::Completed, "{name}");
        assert!(usage.totals().joules > 0.0 && !sizing.changes.is_empty(), "{name}: {sizing:?}");
    }
}

#[test]
fn energy_and_mass_have_three_figures() {
    assert_eq!(
        [0.0, 3600.0, 2_395_440.0, 3.5999e6].map(format_energy),
        ["0 Wh", "1.00 Wh", "665 Wh", "1.00 kWh"]
    );
    assert_eq!([74.04, 12_345.0].map(format_grams), ["74.0 g", "12.3 kg"]);
}
