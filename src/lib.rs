//! Sandbatch: a Slurm cluster playground that runs in the browser and on the command line.
//!
//! As a library it checks job scripts, and says what they cost and when they start:
//!
//! ```
//! use sandbatch::{Cluster, Load, Script};
//!
//! let cluster = Cluster::built_in("aisurrey")?.with_load(Load::Empty);
//! let script = Script::new("#!/bin/bash\n#SBATCH -p 3090 --gpus=1 -c 4 --mem=32G -t 2:00:00\nhostname\n");
//! assert_eq!(cluster.estimate(&script).cost, Some(411.24));
//!
//! let findings = cluster.check(&script.with_options(["--partition=3091"]));
//! assert_eq!(findings[0].code, "unknown-partition");
//! # Ok::<(), sandbatch::Error>(())
//! ```
//!
//! Nothing here reads a file, the clock or the network, so the same question always gets the same answer.
//! Every later release keeps this API, though its figures may improve. The default feature `cli` builds the
//! command line, and `ui` the page; neither adds to the API, so a library needs no feature.

#![deny(missing_docs)]
// Part of the core serves only one front end, so unused code shows only when both are built.
#![cfg_attr(not(all(feature = "cli", feature = "ui")), allow(dead_code, unused_imports))]

// Each module uses only those listed before it; `docs/architecture.md` says what each is for.

mod assets;

mod diagnostic;

mod input;

mod format;

mod units;

mod site;

mod request;

mod snapshot;

mod sched;

mod sim;

mod import;

#[cfg(any(feature = "cli", benchmark))]
mod replay;

mod shell;

mod commands;

mod world;

mod advice;

mod session;

mod lessons;

mod api;

pub use api::{Cluster, Diagnostic, Error, Estimate, Load, Script, Severity};

/// Only for `src/bin/sandbatch.rs`.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

#[cfg(feature = "ui")]
mod ui;

// No build but that of `scripts/fuzz` shows this.
#[cfg(fuzzing)]
#[doc(hidden)]
pub mod fuzz;
#[cfg(all(test, feature = "cli", not(fuzzing)))]
mod fuzz;
