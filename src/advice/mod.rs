//! Checks, estimates and forecasts for a script.

pub mod assist;
