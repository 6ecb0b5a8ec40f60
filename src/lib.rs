//! Sandbatch: a Slurm cluster playground that runs in the browser and on the command line.
//!
//! Each module uses only those listed before it; `docs/architecture.md` says what each is for.

// Part of the core serves only one front end, so unused code shows only when both are built.
#![cfg_attr(not(all(feature = "cli", feature = "ui")), allow(dead_code, unused_imports))]

mod assets;

mod diagnostic;

mod units;

mod site;

mod request;

mod sched;

mod sim;

mod shell;

mod commands;

mod world;

mod advice;

mod session;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

#[cfg(feature = "ui")]
mod ui;
