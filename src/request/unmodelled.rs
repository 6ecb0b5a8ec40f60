//! Options that the scheduler here does not follow, and those that need what a plain cluster lacks.

use super::conflicts::InForce;
use super::getopt::{self, Token, Word};
use super::keywords::is_one_of;
use super::options::{Command, Effect, OptionSpec};
use super::read::Invocation;
use super::report::{Objection, Report};
use crate::diagnostic::{Diagnostic, Span};

pub fn check(options: &InForce, invocation: &Invocation, report: &mut Report) {
    for spec in invocation.command.options() {
        let Some(option) = options.get(spec.name) else { continue };
        if let Some((objection, message)) = unavailable(spec.name, option.text(), options, invocation) {
            let diagnostic = if objection.exit.is_some() { Diagnostic::error } else { Diagnostic::warning };
            report.object(objection, diagnostic("unavailable-option", option.span.clone(), message));
        } else if let Some(what) = gap(spec, option.text()) {
            let message =
                format!("{what} is not modelled, so a real cluster may place or delay this job otherwise.");
            report.add(Diagnostic::note("not-modelled", option.span.clone(), message));
        }
    }
}

/// Unlike other gaps this is also printed, because part of the job is left out.
pub fn heterogeneous(span: Span, report: &mut Report) {
    let message = "Heterogeneous jobs are not modelled; only the first component is used.";
    if report.exit.is_none() {
        report.stderr += &format!("{}: warning: {message}\n", report.command);
    }
    report.add(Diagnostic::warning("not-modelled", span, message));
}

/// The arguments after the options, without the further components that a lone `:` brings in.
pub fn first_component(rest: &[String], table: &[&'static OptionSpec], report: &mut Report) -> Vec<String> {
    let kept = match rest.iter().position(|argument| argument == ":") {
        Some(0) => {
            let words: Vec<Word> = rest.iter().map(|text| Word::from_command_line(text)).collect();
            let program = getopt::tokens(&words, table).into_iter().find_map(|token| match token {
                Token::Operand(index) if rest[index] != ":" => Some(index),
                _ => None,
            });
            &rest[program.unwrap_or(rest.len())..]
        }
        Some(colon) if report.command == Command::Srun => &rest[..colon],
        _ => return rest.to_vec(),
    };
    heterogeneous(0..0, report);
    kept.to_vec()
}

fn gap(spec: &OptionSpec, value: &str) -> Option<String> {
    let name = spec.name;
    match name {
        _ if spec.effect == Effect::NotModelled => Some(format!("--{name}")),
        "exclusive" if is_one_of(value, "mcs topo") => Some(format!("--{name}={value}")),
        "nodes" if value.contains([',', ':']) => {
            Some("A list of node counts, beyond its least and most,".into())
        }
        _ => None,
    }
}

/// What the command says on a cluster with Slurm's default settings, and why.
fn unavailable(
    name: &str,
    value: &str,
    options: &InForce,
    invocation: &Invocation,
) -> Option<(Objection, &'static str)> {
    const NO_FILE: &str = "The file that this option names cannot be read.";
    let is_missing = || (invocation.read_file)(value).is_none();
    let in_job = options.get("jobid").is_some();
    Some(match name {
        "core-spec" | "thread-spec" => {
            let spelling = if name == "core-spec" { "-S" } else { "--thread-spec" };
            let words = format!(
                "Ignoring {spelling} since it's not allowed by configuration (AllowSpecResourcesUsage = No)"
            );
            (Objection::grumble(words), "Jobs may not set cores aside for the system, so this is ignored.")
        }
        "resv-ports" if invocation.command != Command::Srun => (
            Objection::error(
                "Slurmstepd step management must be enabled to use --resv-ports for job allocations",
            ),
            "Only steps can reserve ports.",
        ),
        "container" if invocation.command == Command::Salloc => (
            Objection::error("--container requires LaunchParameters=use_interactive_step"),
            "salloc cannot start a container here.",
        ),
        "relative" if !in_job => (
            Objection::fatal("--relative option invalid for job allocation request"),
            "--relative picks a node of a job that is already running.",
        ),
        "no-allocate" if options.get("nodelist").is_none() => (
            Objection::error("must specify a node list with -Z, --no-allocate."),
            "--no-allocate needs --nodelist.",
        ),
        "x11" if (invocation.variable)("DISPLAY").is_none() => (
            Objection::bad_value("No DISPLAY variable set, cannot setup x11 forwarding."),
            "There is no display to forward to; on a real cluster, log in with ssh -X.",
        ),
        "clusters" => {
            let cluster = invocation.cluster?;
            let other =
                value.split(',').find(|&name| name != "all" && !name.eq_ignore_ascii_case(cluster))?;
            let refusal = Objection::error(format!(
                "'{value}' can't be reached now, or it is an invalid entry for --cluster.  \
                 Use 'sacctmgr list clusters' to see available clusters."
            ));
            (
                refusal.after(format!("error: No cluster '{other}' known by database.")),
                "There is only one cluster here.",
            )
        }
        "compress" if !value.is_empty() && !is_one_of(value, "lz4 none") => (
            Objection::grumble(format!("Compression type '{value}' unknown, disabling compression support.")),
            "The only compression is lz4.",
        ),
        "multi-prog" => (
            Objection::error("--multi-prog is not supported by this simulator"),
            "Running different programs in one step is not modelled.",
        ),
        "bbf" if is_missing() => (Objection::error("Invalid --bbf specification"), NO_FILE),
        "export-file" if is_missing() => {
            (Objection::error(format!("Could not open user environment file {value}")), NO_FILE)
        }
        _ => return None,
    })
}
