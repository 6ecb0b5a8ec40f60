//! Whether the stated range holds: jobs are forecast, and then meet the simulation's own future.

use std::rc::Rc;

use super::inquiry::figures_for;
use super::sampler::{Sampler, Until};
use super::{Spread, Working};
use crate::advice::{Question, Start};
use crate::sched::EventKind;
use crate::sim::{Chance, Load, Simulation, Work};
use crate::site::{Site, SiteFiles};
use crate::units::{DAY, HOUR, MINUTE, Seconds, UNLIMITED};

/// Small, with short jobs, so that hundreds of forecasts take seconds.
fn small_site() -> Rc<Site> {
    let conf = "NodeName=n[1-2] CPUs=16 RealMemory=64000 Gres=gpu:4\nGresTypes=gpu\nDefMemPerCPU=1000\n\
                PartitionName=gpu Nodes=n[1-2] Default=YES MaxTime=60\nPriorityType=priority/multifactor\n\
                PriorityWeightFairshare=10000\nPriorityWeightAge=1000\n";
    let accounts = "Cluster - 'small'\nParent - 'root'\nAccount - 'lab'\nParent - 'lab'\nUser - 'alice'\n";
    let about = "format = 1\n[load]\nusers = 5\n[[load.partition]]\nname = \"gpu\"\ndemand = 0.7\n\
                 median_hours = 0.2\ngpus = [1, 2, 4]\n";
    let files = [("slurm.conf", conf), ("accounts.cfg", accounts), ("site.toml", about)];
    let reading = Site::read(&SiteFiles(files.map(|(name, text)| (name.into(), text.into())).into()), &[]);
    assert!(!reading.has_errors(), "{:?}", reading.findings);
    Rc::new(reading.site)
}

struct Experiment {
    site: Rc<Site>,
    partitions: &'static [&'static str],
    minutes: &'static [Seconds],
    /// Between two jobs, each of which is submitted to a copy of its own.
    gap: Seconds,
    futures: usize,
    jobs: usize,
}

impl Experiment {
    /// The shares of the jobs that start before their range, and after it.
    fn run(&self) -> (f64, f64) {
        let mut present = Simulation::new(self.site.clone(), Load::Typical, 1);
        let (mut chance, mut results) = (Chance::new(1, "calibration test", &[]), Vec::new());
        while results.len() < self.jobs {
            present.run_until(present.now() + self.gap);
            let (partition, gpus) = (chance.pick(self.partitions), chance.pick(&[1, 2, 4]));
            let script = format!(
                "#!/bin/sh\n#SBATCH -p {partition} --gres=gpu:{gpus} -t {}\n",
                chance.pick(self.minutes)
            );
            results.extend(self.forecast_and_truth(&present, script));
        }
        let share = |is_so: fn(&&(Spread, Seconds)) -> bool| {
            results.iter().filter(is_so).count() as f64 / self.jobs as f64
        };
        (share(|(range, wait)| *wait < range.low), share(|(range, wait)| *wait > range.high))
    }

    /// `None` unless the job is forecast to wait.
    fn forecast_and_truth(&self, present: &Simulation, script: String) -> Option<(Spread, Seconds)> {
        let user = present.site().accounts.user_named("alice").unwrap();
        let question = Question { script, file_name: "job.sh".into(), options: Vec::new(), user };
        let figures = figures_for(present, &question).filter(|figures| figures.start != Start::Now)?;
        let (work, futures) = (Work { length: figures.time_limit, checkpoint: None }, self.futures);
        let mut sampler = Sampler::new(&figures, work)?;
        let forecast = Working::start(|pace, board| async move {
            sampler.draw_up_to(futures, Until::Start, &pace).await;
            board.post(sampler.start().unwrap());
        });
        let range = forecast.finish().filter(|range| range.median >= MINUTE)?;

        // The trial is a plain copy of the simulation, with the arrivals and run times that were hidden.
        let mut truth = Simulation::clone(&figures.trial.simulation);
        while truth.now() < present.now() + 14 * DAY && truth.step() {
            if truth.take_events().iter().any(|event| matches!(event.kind, EventKind::Started { .. })) {
                return Some((range, truth.now() - present.now()));
            }
        }
        Some((range, UNLIMITED))
    }

    fn assert_calibrated(&self) {
        let (early, late) = self.run();
        let within = 1.0 - early - late;
        println!(
            "Of {} jobs, {within:.3} started within the range, {early:.3} before and {late:.3} after",
            self.jobs
        );
        assert!((0.7..=0.9).contains(&within), "{within}");
        assert!(early < 0.17 && late < 0.17, "{early} early and {late} late");
    }
}

#[test]
fn eight_in_ten_waiting_jobs_start_within_their_range() {
    let (site, minutes) = (small_site(), &[10, 30, 60]);
    Experiment { site, partitions: &["gpu"], minutes, gap: 40 * MINUTE, futures: 19, jobs: 250 }
        .assert_calibrated();
}

#[test]
#[ignore = "it takes minutes without --release"]
fn the_range_holds_on_the_default_site() {
    let (site, partitions) = (Rc::new(Site::aisurrey()), &["2080ti", "3090", "3090_risk", "a100", "rtx8000"]);
    let minutes = &[60, 240, 720, 1440];
    Experiment { site, partitions, minutes, gap: HOUR, futures: 19, jobs: 200 }.assert_calibrated();
}
