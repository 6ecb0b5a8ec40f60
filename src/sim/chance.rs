//! Portable streams of random numbers.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

/// A stream belongs to one seed, purpose and id, so that drawing from it never shifts another.
#[derive(Clone)]
pub struct Chance(Pcg32);

impl Chance {
    pub fn new(seed: u64, purpose: &str, ids: &[u64]) -> Self {
        let key = purpose
            .bytes()
            .map(u64::from)
            .chain(ids.iter().copied())
            .fold(mix(seed), |key, part| mix(key ^ part));
        Self(Pcg32::new(key, mix(key)))
    }

    /// Above 0 and below 1.
    pub fn fraction(&mut self) -> f64 {
        (f64::from(self.0.next_u32()) + 0.5) / (f64::from(u32::MAX) + 1.0)
    }

    pub fn happens(&mut self, probability: f64) -> bool {
        self.fraction() < probability
    }

    /// From 0 to `count` − 1.
    pub fn below(&mut self, count: usize) -> usize {
        (self.fraction() * count as f64) as usize
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }

    pub fn exponential(&mut self, mean: f64) -> f64 {
        -mean * libm::log(self.fraction())
    }

    /// `spread` is the standard deviation of the logarithm.
    pub fn log_normal(&mut self, median: f64, spread: f64) -> f64 {
        let radius = libm::sqrt(-2.0 * libm::log(self.fraction()));
        median * libm::exp(spread * radius * libm::cos(std::f64::consts::TAU * self.fraction()))
    }
}

/// The SplitMix64 step: keys that differ in one bit give unrelated streams.
fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}
