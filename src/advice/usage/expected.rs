//! The energy that a job is expected to take, by the rules that will meter it once it runs.

use crate::advice::Figures;
use crate::commands::programs::{
    ASSUMED_PERCENT, CPU_UTILISATION_ALONE, CPU_UTILISATION_BESIDE_GPU, GPU_UTILISATION,
};
use crate::request::ProgramModel;
use crate::sched::Share;
use crate::site::JOULES_PER_KWH;
use crate::units::{HOUR, Seconds, UNLIMITED};

/// Of all the tasks of an array.
#[derive(Clone, Debug, PartialEq)]
pub struct ExpectedEnergy {
    pub joules: f64,
    pub grams: f64,
    /// Of each task.
    pub length: Seconds,
    /// How it comes about, and what was assumed, in sentences.
    pub basis: String,
}

impl Figures {
    pub fn expected_energy(&self) -> ExpectedEnergy {
        let mut stages: Vec<(Seconds, ProgramModel)> =
            self.programs.iter().filter_map(|model| Some((model.runtime?, *model))).collect();
        // Programs without a run time share a part of what is left, as they will when they run.
        let stated = stages.iter().map(|&(length, _)| length).fold(0, Seconds::saturating_add);
        let mut others: Vec<ProgramModel> =
            self.programs.iter().copied().filter(|it| it.runtime.is_none()).collect();
        others.extend(self.programs.is_empty().then(ProgramModel::default));
        let spare = match self.time_limit {
            UNLIMITED.. => HOUR,
            limit => (limit - stated).max(0) * Seconds::from(ASSUMED_PERCENT) / 100,
        };
        stages.extend(others.iter().map(|&model| (spare / others.len() as Seconds, model)));

        let (site, mut length, mut joules) = (self.site(), 0, 0.0);
        for (wanted, model) in &stages {
            let node = self.allocation.nodes().next().map(|node| site.node(node));
            let reading = model.reads.map_or(0, |size| site.about.reading_time(size, None, node));
            let time = (self.time_limit - length).min(wanted.saturating_add(reading));
            let watts = self.allocation.shares.iter().fold(0.0, |sum, share| sum + self.watts(share, model));
            (length, joules) = (length + time, joules + watts * time as f64);
        }
        // A loop may run them all several times.
        if let Some(expected) = self.expected_run_time().filter(|_| others.is_empty() && length > 0) {
            (length, joules) = (expected, joules * expected as f64 / length as f64);
        }
        let joules = joules * site.about.energy.pue * f64::from(self.tasks);
        let mut kinds = self.allocation.shares.iter().flat_map(|share| {
            share.gpu_indices().map(move |index| site.node(share.node).gpus[index as usize])
        });
        let is_busy_stated = |(_, model): &(Seconds, ProgramModel)| {
            model.cpu_utilisation.is_some()
                && (model.gpu_utilisation.is_some() || self.allocation.resources.gpus == 0)
        };
        let sentences = [
            Some(site.about.energy.method()),
            kinds.find_map(|kind| site.assumed_gpu_power(kind)),
            (!others.is_empty()).then(|| "No #SIM line gives the run time, so that is assumed.".into()),
            (!stages.iter().all(is_busy_stated))
                .then(|| "Where no #SIM line says how busy the CPUs or GPUs are, that is assumed.".into()),
        ];
        let basis = sentences.into_iter().flatten().collect::<Vec<String>>().join(" ");
        ExpectedEnergy { joules, grams: site.about.energy.grams(joules), length, basis }
    }

    fn watts(&self, share: &Share, model: &ProgramModel) -> f64 {
        let site = self.site();
        let is_spared = model.gpu_memory == Some(0) && model.gpu_utilisation.is_none();
        let gpu = if is_spared { 0 } else { model.gpu_utilisation.unwrap_or(GPU_UTILISATION) };
        let uses_gpus = share.gpus != 0 && (gpu > 0 || model.gpu_memory > Some(0));
        let cpu = model.cpu_utilisation.unwrap_or(if uses_gpus {
            CPU_UTILISATION_BESIDE_GPU
        } else {
            CPU_UTILISATION_ALONE
        });
        let host = site.about.energy.host_watts(
            share.cpus,
            f64::from(share.cpus) * f64::from(cpu) / 100.0,
            share.memory,
        );
        let card = |index: u32| site.gpu_power(site.node(share.node).gpus[index as usize]).at(gpu.into());
        share.gpu_indices().map(card).fold(host, |sum, watts| sum + watts)
    }
}

/// `350 Wh`, `1.25 kWh`.
pub fn format_energy(joules: f64) -> String {
    scaled(joules / JOULES_PER_KWH * 1000.0, ["Wh", "kWh", "MWh"])
}

/// `74.0 g`, `1.25 kg`.
pub fn format_grams(grams: f64) -> String {
    scaled(grams, ["g", "kg", "t"])
}

/// To three figures.
fn scaled(amount: f64, units: [&str; 3]) -> String {
    let power = [999.5, 999_500.0].iter().filter(|&&edge| amount >= edge).count();
    let number = amount / [1.0, 1e3, 1e6][power];
    let places = [9.995, 99.95].iter().filter(|&&edge| number > 0.0 && number < edge).count();
    format!("{number:.places$} {}", units[power])
}
