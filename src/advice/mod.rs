//! Checks, estimates and forecasts for a script.
