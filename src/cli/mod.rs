//! The command line: one file for each subcommand.

mod limits;
mod setting;
mod shell;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use self::setting::Setting;

/// The exit status when a command could not do its work.
const COULD_NOT_RUN: u8 = 2;

#[derive(Parser)]
#[command(version, about)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    setting: Setting,
}

#[derive(Subcommand)]
enum Command {
    /// Open a shell on the simulated login node, or run a script there
    Shell(shell::Arguments),
}

/// An exit status, or why the command could not run.
type Outcome = Result<u8, String>;

pub fn main() -> ExitCode {
    let Arguments { command, setting } = Arguments::parse();
    let outcome = match command {
        Command::Shell(arguments) => shell::run(&arguments, &setting),
    };
    ExitCode::from(outcome.unwrap_or_else(|reason| {
        eprintln!("sandbatch: {reason}");
        COULD_NOT_RUN
    }))
}
