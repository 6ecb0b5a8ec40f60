//! `--help`, `--usage`, `--version` and the manual, from the table of options.

use super::model::Request;
use super::options::{Argument, Command, Effect, OptionSpec};
use super::read::Invocation;
use crate::units::{format_duration, format_memory_option, format_moment, parse_memory, parse_time_limit};

/// What Slurm's commands print for `--version`.
pub const SLURM_VERSION: &str = "slurm-wlm 24.11.5";

const WIDTH: usize = 80;

/// The text and exit status for an option that asks a question in place of a job.
pub(super) fn answer(command: Command, name: &str, value: &str) -> Option<(String, u8)> {
    Some(match (name, value) {
        ("help", _) => (help(command), 0),
        ("usage", _) => (usage(command), 0),
        ("version", _) => (format!("{SLURM_VERSION}\n"), 0),
        ("gres", "help" | "list") => ("Valid gres options are:\ngpu[[:type]:count]\n".to_owned(), 0),
        ("mpi", "list") => {
            let types =
                "\tnone\n\tpmix\n\tcray_shasta\n\tpmi2\nspecific pmix plugin versions available: pmix_v5\n";
            (format!("MPI plugin types are...\n{types}"), 0)
        }
        ("hint" | "cpu-bind" | "mem-bind", "help") => {
            let option = command.option(name)?;
            let choices = option.choices().collect::<Vec<_>>().join(", ");
            let status = if name == "mem-bind" { 255 } else { 1 };
            (format!("{}\n    {}\n    Values: {choices}\n", option.synopsis(), option.description), status)
        }
        _ => return None,
    })
}

/// What `--verbose` prints: each option as the command understood it.
pub(super) fn defined_options(request: &Request, invocation: &Invocation) -> String {
    let command = invocation.command;
    let rule = format!("{command}: {0} {0}\n", "-".repeat(20));
    let row = |option: &OptionSpec| {
        let written = request.given.get(option.name)?;
        let understood = match (option.name, option.argument) {
            ("verbose", _) => Some("1".to_owned()),
            ("requeue" | "no-requeue" | "exclusive" | "oversubscribe", _) if written.is_empty() => {
                Some(option.name.to_owned())
            }
            ("begin", _) => request.begin.map(format_moment),
            ("deadline", _) => request.deadline.map(format_moment),
            ("gres", _) => request.tres_per_node.clone(),
            ("mail-type", _) => Some(request.mail_types.join(",")),
            (_, Argument::None) => Some("set".to_owned()),
            (_, Argument::Required("TIME")) => parse_time_limit(written).map(format_duration),
            (_, Argument::Required("SIZE")) => {
                parse_memory(written).map(|size| format_memory_option(size).trim_end_matches('M').to_owned())
            }
            (_, Argument::Required("PATTERN" | "FOLDER")) if !written.starts_with('/') => {
                (invocation.variable)("PWD").map(|folder| format!("{folder}/{written}"))
            }
            _ => None,
        };
        Some(format!("{command}: {:20}: {}\n", option.name, understood.as_ref().unwrap_or(written)))
    };
    let rows: String = command.options().filter_map(row).collect();
    format!("{command}: defined options\n{rule}{rows}{rule}{command}: end of defined options\n")
}

/// The text of `man sbatch`, in our own words.
pub fn manual(command: Command) -> String {
    let indent = " ".repeat(7);
    let (summary, description) = match command {
        Command::Sbatch => (
            "submit a batch script",
            "Puts a script in the queue and returns at once. Options come from #SBATCH lines before the script's \
             first command, then from the environment, then from the command line; the later source wins.",
        ),
        Command::Srun => (
            "run a program as one or more tasks",
            "Inside a job, starts a step on the job's nodes. Outside one, waits for an allocation of its own first.",
        ),
        Command::Salloc => (
            "hold resources while a command or shell runs",
            "Waits for an allocation, then runs the command on the login node. Use srun from there to reach the nodes.",
        ),
    };
    let mut text =
        format!("NAME\n{indent}{command} - {summary}\n\nSYNOPSIS\n{indent}{}\n\n", synopsis(command));
    text += &format!("DESCRIPTION\n{indent}{}\n\nOPTIONS\n", wrap(description, indent.len()));
    for option in command.documented_options() {
        let details = wrap(&describe(option, command), 2 * indent.len());
        text += &format!("{indent}{}\n{indent}{indent}{details}\n\n", option.synopsis());
    }
    text
}

/// What Pyxis adds to the end of `--help`.
pub(super) fn plugin_options() -> String {
    let entry = |option: &OptionSpec| {
        format!("      {}\n          {}\n", option.synopsis(), wrap(option.description, 10))
    };
    "\nOptions provided by plugins:\n".to_owned()
        + &super::options::pyxis_options().map(entry).collect::<String>()
}

/// An option's description, with its variables and what the simulation makes of it.
pub(super) fn describe(option: &OptionSpec, command: Command) -> String {
    let mut text = option.description.to_owned();
    if let Some(variable) = option.variables(command).last() {
        text += &format!(" Also set by {variable}.");
    }
    match option.effect {
        Effect::NoneOnScheduling => text + " It has no effect here.",
        Effect::NotModelled => text + " It is not modelled here.",
        _ => text,
    }
}

fn synopsis(command: Command) -> &'static str {
    match command {
        Command::Sbatch => "sbatch [OPTIONS(0)...] [ : [OPTIONS(N)...]] script(0) [args(0)...]",
        Command::Srun => {
            "srun [OPTIONS(0)... [executable(0) [args(0)...]]] [ : [OPTIONS(N)...]] executable(N) [args(N)...]"
        }
        Command::Salloc => "salloc [OPTIONS(0)...] [ : [OPTIONS(N)]] [command(0) [args(0)...]]",
    }
}

fn help(command: Command) -> String {
    const COLUMN: usize = 30;
    let mut text = format!("Usage: {}\n\nParallel run options:\n", synopsis(command));
    for option in command.documented_options() {
        let left = format!("{}{}", if option.letter.is_some() { "  " } else { "      " }, option.synopsis());
        let gap =
            if left.len() < COLUMN { " ".repeat(COLUMN - left.len()) } else { format!("\n{:COLUMN$}", "") };
        text += &format!("{left}{gap}{}\n", wrap(option.description, COLUMN));
    }
    text
}

fn usage(command: Command) -> String {
    let start = format!("Usage: {command} ");
    let names: Vec<String> =
        command.documented_options().map(|option| format!("[--{}]", option.name)).collect();
    format!("{start}{}\n", wrap(&names.join(" "), start.len()))
}

/// For text that starts at column `indent`; later lines are indented to match.
fn wrap(text: &str, indent: usize) -> String {
    let mut wrapped = String::new();
    let mut column = indent;
    for word in text.split(' ') {
        if column > indent && column + 1 + word.len() > WIDTH {
            wrapped += &format!("\n{:indent$}", "");
            column = indent;
        } else if column > indent {
            wrapped.push(' ');
            column += 1;
        }
        wrapped += word;
        column += word.len();
    }
    wrapped
}
