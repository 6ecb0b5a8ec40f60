//! What a site's hardware draws, and what its grid emits. Every power figure comes from here.

use serde::Deserialize;

use super::{GpuTypeId, Site};
use crate::units::Megabytes;

pub const JOULES_PER_KWH: f64 = 3.6e6;

/// For a card that the site does not describe.
const UNKNOWN_GPU_WATTS: u32 = 300;
/// What a card draws when it has nothing to do, as a share of its most, unless the site says.
const IDLE_SHARE: f64 = 0.08;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EnergyModel {
    /// Of CO₂ equivalent.
    pub grams_per_kwh: f64,
    /// Whose figure that is, as in "the UK grid in 2024".
    pub grid: String,
    /// The building's power over that of its computers.
    pub pue: f64,
    /// For each CPU that a job holds.
    pub cpu_watts: f64,
    pub idle_cpu_watts: f64,
    /// For memory that a job holds, used or not.
    pub memory_watts_per_gb: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GpuPower {
    pub idle: f64,
    pub most: f64,
}

impl EnergyModel {
    /// The watts of a job's part of a node, with `busy` of its CPUs at work.
    pub fn host_watts(&self, cpus: u32, busy: f64, memory: Megabytes) -> f64 {
        let cpus = f64::from(cpus);
        let at_rest = cpus * self.idle_cpu_watts + memory as f64 / 1024.0 * self.memory_watts_per_gb;
        at_rest + busy.min(cpus) * (self.cpu_watts - self.idle_cpu_watts)
    }

    pub fn grams(&self, joules: f64) -> f64 {
        joules / JOULES_PER_KWH * self.grams_per_kwh
    }

    /// How the figures come about, for those who read them.
    pub fn method(&self) -> String {
        let Self { grams_per_kwh, grid, pue, cpu_watts, idle_cpu_watts, memory_watts_per_gb } = self;
        let building = if *pue > 1.0 { format!(" Cooling multiplies that by {pue}.") } else { String::new() };
        format!(
            "Power is modelled, not metered: each GPU between its idle and its rated power as it is busy, \
             each CPU between {idle_cpu_watts} and {cpu_watts} W, and {memory_watts_per_gb} W for each GB \
             held.{building} A kWh emits {grams_per_kwh} g of CO₂e, the figure for {grid}."
        )
    }

    /// The key and the range of the first figure that makes no sense.
    pub(super) fn out_of_range(&self) -> Option<(&'static str, &'static str)> {
        let checks = [
            ("grams_per_kwh", "from 0 to 2000", (0.0..=2000.0).contains(&self.grams_per_kwh)),
            ("pue", "from 1 to 5", (1.0..=5.0).contains(&self.pue)),
            ("cpu_watts", "from 0 to 1000", (0.0..=1000.0).contains(&self.cpu_watts)),
            ("idle_cpu_watts", "from 0 to cpu_watts", (0.0..=self.cpu_watts).contains(&self.idle_cpu_watts)),
            ("memory_watts_per_gb", "from 0 to 100", (0.0..=100.0).contains(&self.memory_watts_per_gb)),
        ];
        checks.into_iter().find(|&(_, _, holds)| !holds).map(|(key, range, _)| (key, range))
    }
}

impl GpuPower {
    /// The watts when it is `percent` busy.
    pub fn at(self, percent: f64) -> f64 {
        self.idle + (self.most - self.idle) * percent / 100.0
    }
}

impl Site {
    pub fn gpu_power(&self, kind: GpuTypeId) -> GpuPower {
        let card = self.about.gpus.get(&self.gpu_types[kind.0]);
        let most = f64::from(card.map_or(UNKNOWN_GPU_WATTS, |card| card.watts));
        GpuPower { idle: card.and_then(|card| card.idle_watts).map_or(most * IDLE_SHARE, f64::from), most }
    }

    /// Why the power of this card is a guess, if it is.
    pub fn assumed_gpu_power(&self, kind: GpuTypeId) -> Option<String> {
        let is_described = self.about.gpus.contains_key(&self.gpu_types[kind.0]);
        (!is_described).then(|| {
            format!(
                "The site does not describe its GPUs, so one is taken to draw {UNKNOWN_GPU_WATTS} W at most."
            )
        })
    }

    /// Whether `sacct` knows energy: Slurm gathers it, or the site has given figures of its own.
    pub fn accounts_for_energy(&self) -> bool {
        let plugin = self.written_setting("AcctGatherEnergyType");
        plugin.map_or(self.about.energy != EnergyModel::default(), |plugin| !plugin.ends_with("none"))
    }
}

impl Default for EnergyModel {
    fn default() -> Self {
        Self {
            grams_per_kwh: 475.0,
            grid: "an average grid, as the site names none".into(),
            pue: 1.0,
            cpu_watts: 6.0,
            idle_cpu_watts: 2.0,
            memory_watts_per_gb: 0.375,
        }
    }
}
