//! A job that asks for too much, for a visitor who has run none.

use crate::advice::{Question, estimate};
use crate::diagnostic::apply_edits;
use crate::request::{set_gpus, set_option};
use crate::sim::Simulation;
use crate::site::UserId;
use crate::units::{DAY, MINUTE, format_memory_option};

/// The request of the site's first template, which the site takes, with programs that need far less.
pub fn oversized_example(simulation: &Simulation, user: UserId) -> Option<String> {
    let figures_of = |script: &str| {
        let question =
            Question { script: script.into(), file_name: String::new(), options: Vec::new(), user };
        estimate(simulation, &question).figures
    };
    let about = &simulation.site().about;
    let header = about.templates.first()?.script.lines().filter(|line| line.starts_with("#SBATCH"));
    let header = header.fold("#!/bin/bash\n".to_owned(), |text, line| text + line + "\n");
    let mut header = apply_edits(&header, &set_option(&header, "job-name", Some("oversized")));
    let figures = figures_of(&header)?;
    let share = figures.allocation.shares.first()?;
    // A second GPU that nothing uses is the dearest of the usual mistakes.
    let greedier = apply_edits(&header, &set_gpus(&header, 2));
    if figures.allocation.resources.gpus == 1
        && figures_of(&greedier).is_some_and(|it| it.allocation.shares.len() == 1)
    {
        header = greedier;
    }

    let minutes = |part: i64| (figures.time_limit.min(DAY) / MINUTE / part).max(1);
    let memory = |part: u64| format_memory_option((share.memory / part).max(1));
    let (spare, busy, launcher) = match share.gpus {
        0 => ("", "", "python"),
        _ => (" gpu-util=0", " gpu-util=85 gpu-mem=6G", "torchrun --nproc_per_node=1"),
    };
    let profiling = about.monitoring.flame_graph_variable.as_ref().map(|name| format!("export {name}=1\n\n"));
    Some(format!(
        "{header}\n{}#SIM runtime={}m mem={} cpu-util=35{spare} reads=10G\npython tokenise.py\n\n\
         #SIM runtime={}m mem={} cpu-util=20{busy} writes=1G\n{launcher} train.py\n",
        profiling.unwrap_or_default(),
        minutes(12),
        memory(8),
        minutes(4),
        memory(4),
    ))
}
