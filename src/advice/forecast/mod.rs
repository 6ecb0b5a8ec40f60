//! What may become of a job, over many imagined futures. `docs/reference/model.md` has the methods.

#[cfg(test)]
mod calibration;
mod explain;
mod inquiry;
mod loads;
mod needs;
mod outlook;
mod partitions;
mod sampler;
mod share;
mod spread;
mod suggestions;
mod sweep;
#[cfg(test)]
mod tests;
mod why;
mod working;

pub use explain::{Explanation, explain};
pub use inquiry::Inquiry;
pub use loads::{LOADS, OtherDays, by_load};
pub use outlook::{Forecast, forecast};
pub use partitions::{Card, Comparison, Offer, compare};
pub use share::ShareEffect;
pub use spread::{Spread, percent, wait_in_words};
pub use suggestions::Suggestion;
pub use sweep::{Sweep, sweep};
pub use why::{Why, why_waiting};
pub use working::Working;
