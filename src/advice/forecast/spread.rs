//! A length of time as a range.

use serde::{Deserialize, Serialize};

use crate::advice::trial::HORIZON;
use crate::units::{MINUTE, Seconds, UNLIMITED, format_duration_words, format_wait};

/// The 10th, 50th and 90th percentiles. `UNLIMITED` is beyond what was simulated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spread {
    pub low: Seconds,
    pub median: Seconds,
    pub high: Seconds,
}

impl Spread {
    /// n samples cut the line into n + 1 parts, and one more is as likely to fall in each. So the range
    /// leaves out a tenth of the parts on each side: of 49 samples it is from the 5th to the 45th.
    pub(super) fn of(samples: impl Iterator<Item = Seconds>) -> Option<Self> {
        let mut sorted: Vec<Seconds> = samples.collect();
        sorted.sort_unstable();
        let median = *sorted.get(sorted.len() / 2)?;
        let outside = ((sorted.len() + 1) / 10).saturating_sub(1);
        Some(Self { low: sorted[outside], median, high: sorted[sorted.len() - 1 - outside] })
    }

    /// `now to 40 min`, or one figure if both ends read the same.
    pub fn in_words(&self) -> String {
        let (low, high) = (wait_in_words(self.low), wait_in_words(self.high));
        if low == high { low } else { format!("{low} to {high}") }
    }

    pub fn is_wide(&self) -> bool {
        wait_in_words(self.low) != wait_in_words(self.high)
    }
}

/// A job that the next backfill pass starts counts as starting now.
pub fn wait_in_words(wait: Seconds) -> String {
    match wait {
        ..MINUTE => "now".into(),
        UNLIMITED.. => format!("over {}", format_duration_words(HORIZON)),
        _ => format_wait(wait),
    }
}

pub fn percent(chance: f64) -> String {
    format!("{:.0}%", 100.0 * chance)
}
