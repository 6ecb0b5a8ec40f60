//! Durations, memory sizes, host lists and TRES, read and printed as Slurm does.

mod bytes;
mod duration;
mod hosts;
mod memory;
mod moment;
mod ranges;
mod signal;
mod spelling;
mod tres;
mod words;

pub use bytes::*;
pub use duration::*;
pub use hosts::*;
pub use memory::*;
pub use moment::*;
pub use ranges::*;
pub use signal::*;
pub use spelling::*;
pub use tres::*;
pub use words::*;

/// A moment: whole seconds since the Unix epoch, in UTC.
pub type Time = i64;
/// A length of time.
pub type Seconds = i64;
/// Slurm's "megabytes", of 1024 × 1024 bytes.
pub type Megabytes = u64;

pub const MINUTE: Seconds = 60;
pub const HOUR: Seconds = 60 * MINUTE;
pub const DAY: Seconds = 24 * HOUR;
/// The last day that can be printed, late in the year 9999. No clock goes past it.
pub const END_OF_TIME: Time = 253_402_128_000;
/// A limit that is never reached. Small enough that adding it to a moment cannot overflow.
pub const UNLIMITED: Seconds = i64::MAX / 4;
