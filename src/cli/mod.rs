//! The command line.

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(version, about)]
struct Arguments {}

pub fn main() -> ExitCode {
    Arguments::parse();
    ExitCode::SUCCESS
}
