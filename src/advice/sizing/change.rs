//! A change to a request, as a directive and as an edit of a script.

use crate::diagnostic::{Edit, apply_edits};
use crate::request::{Role, clean, directive_tokens, remove_option, set_gpus, set_option};
use crate::units::{Megabytes, Seconds, format_duration, format_memory_option};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// Gives up `--exclusive`.
    Share,
    Gpus(u32),
    /// For each task.
    Cpus {
        from: u32,
        to: u32,
    },
    /// On each node.
    Memory(Megabytes),
    MemoryPerCpu(Megabytes),
    Time(Seconds),
}

/// `script` with `changes` made, and all else as it was.
pub fn apply_changes(script: &str, changes: &[Change]) -> String {
    let mut script = script.to_owned();
    for change in changes {
        match *change {
            Change::Gpus(count) => edit(&mut script, &|text| set_gpus(text, count)),
            Change::Cpus { from, to } => edit(&mut script, &|text| keep_cpu_work(text, from, to)),
            _ => {}
        }
        if let Some((name, value)) = change.option().filter(|_| !matches!(change, Change::Gpus(_))) {
            edit(&mut script, &|text| set_option(text, name, Some(&value)));
        }
        change.rivals().iter().for_each(|name| edit(&mut script, &|text| remove_option(text, name)));
    }
    script
}

impl Change {
    /// A line for the script's header. What is to be taken out is a comment.
    pub fn directive(&self) -> String {
        match self.option() {
            Some((name, value)) => format!("#SBATCH --{name}={value}"),
            None if *self == Self::Share => "# Leave out --exclusive".into(),
            None => "# Ask for no GPUs".into(),
        }
    }

    fn option(self) -> Option<(&'static str, String)> {
        Some(match self {
            Self::Share | Self::Gpus(0) => return None,
            Self::Gpus(count) => ("gpus", count.to_string()),
            Self::Cpus { to, .. } => ("cpus-per-task", to.to_string()),
            Self::Memory(size) => ("mem", format_memory_option(size)),
            Self::MemoryPerCpu(size) => ("mem-per-cpu", format_memory_option(size)),
            Self::Time(limit) => ("time", format_duration(limit)),
        })
    }

    /// The options that would contradict it.
    fn rivals(self) -> &'static [&'static str] {
        match self {
            Self::Share => &["exclusive"],
            Self::Gpus(0) => &["cpus-per-gpu", "mem-per-gpu"],
            Self::Cpus { .. } => &["cpus-per-gpu"],
            Self::Memory(_) => &["mem-per-cpu", "mem-per-gpu"],
            Self::MemoryPerCpu(_) => &["mem", "mem-per-gpu"],
            Self::Gpus(_) | Self::Time(_) => &[],
        }
    }
}

/// Edits the script that was meant, whatever a word processor did to it.
pub(super) fn edit(script: &mut String, edits: &dyn Fn(&str) -> Vec<Edit>) {
    let cleaned = clean(script);
    let edits = cleaned.edits_in_original(&edits(&cleaned.text));
    *script = apply_edits(script, &edits);
}

/// `cpu-util` is a share of a program's CPUs, so the same work keeps fewer of them busier.
fn keep_cpu_work(script: &str, from: u32, to: u32) -> Vec<Edit> {
    let pieces = directive_tokens(script).into_iter();
    let values = pieces.filter(|piece| matches!(piece.role, Role::SimValue(key) if key.name == "cpu-util"));
    let scaled = values.filter_map(|piece| {
        let percent: u8 = script[piece.span.clone()].trim_end_matches('%').parse().ok()?;
        let percent = libm::round(f64::from(percent) * f64::from(from) / f64::from(to)).min(100.0);
        Some(Edit { span: piece.span, text: percent.to_string() })
    });
    scaled.collect()
}
