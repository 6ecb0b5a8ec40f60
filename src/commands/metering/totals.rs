//! The sums of a run, a job or a week.

use std::iter::Sum;
use std::ops::Add;

use crate::site::JOULES_PER_KWH;
use crate::units::{HOUR, Seconds};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Totals {
    pub elapsed: Seconds,
    pub cost: f64,
    /// In CPU-seconds.
    pub cpu: Portion,
    /// In megabyte-seconds.
    pub memory: Portion,
    /// In GPU-seconds.
    pub gpu: Portion,
    /// In megabyte-seconds, of the cards whose size is known.
    pub gpu_memory: Portion,
    /// Of hosts, GPUs and the cooling of both.
    pub joules: f64,
    pub gpu_joules: f64,
    /// Of CO₂ equivalent.
    pub grams: f64,
}

/// How much of what was held was used.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Portion {
    pub used: f64,
    pub held: f64,
}

impl Totals {
    pub fn kilowatt_hours(&self) -> f64 {
        self.joules / JOULES_PER_KWH
    }

    pub fn gpu_hours(&self) -> f64 {
        self.gpu.held / HOUR as f64
    }
}

impl Portion {
    /// `None` if nothing was held.
    pub fn percent(self) -> Option<f64> {
        (self.held > 0.0).then(|| 100.0 * self.used / self.held)
    }
}

impl Add for Portion {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { used: self.used + other.used, held: self.held + other.held }
    }
}

impl Sum for Portion {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), Add::add)
    }
}

impl Sum for Totals {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |sum, other| Self {
            elapsed: sum.elapsed + other.elapsed,
            cost: sum.cost + other.cost,
            cpu: sum.cpu + other.cpu,
            memory: sum.memory + other.memory,
            gpu: sum.gpu + other.gpu,
            gpu_memory: sum.gpu_memory + other.gpu_memory,
            joules: sum.joules + other.joules,
            gpu_joules: sum.gpu_joules + other.gpu_joules,
            grams: sum.grams + other.grams,
        })
    }
}
