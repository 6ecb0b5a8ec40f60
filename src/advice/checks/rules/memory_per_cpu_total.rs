//! `--mem-per-cpu` with what was meant as the job's whole memory.

use crate::advice::checks::script::{Script, replace};
use crate::diagnostic::Diagnostic;
use crate::request::{Memory, Request, Source};
use crate::units::{count_of, format_memory_option, format_memory_words};

const CODE: &str = "memory-per-cpu-total";

pub fn check(script: &Script) -> Option<Diagnostic> {
    let (placed, Some(Memory::PerCpu(each))) = (script.placed.as_ref()?, script.request.memory) else {
        return None;
    };
    let (cpus, option) = (placed.allocation.resources.cpus, script.option("mem-per-cpu")?);
    let meant = each.checked_div(cpus.into()).filter(|&size| size > 0)?;
    let smaller = script.place(Request { memory: Some(Memory::PerCpu(meant)), ..script.request.clone() })?;
    // Only a size that spreads a job which one node could hold looks like a mistake.
    if smaller.nodes() > 1 || placed.nodes() == 1 {
        return None;
    }
    let (size, total) = (format_memory_words(each), format_memory_words(each * u64::from(cpus)));
    let message = format!(
        "--mem-per-cpu is for each CPU: {cpus} × {size} is {total} in all, not {size}, so the job needs {}.",
        count_of(placed.nodes(), "node")
    );
    let meant = format_memory_option(meant);
    let found = Diagnostic::warning(CODE, option.span.clone(), message)
        .with_help(format!("For {size} in all, on one node, write --mem-per-cpu={meant}."));
    let edits = (option.source == Source::Script).then(|| replace(option.value_span.clone(), &meant));
    Some(found.with_optional_fix(format!("Ask for {size} in all"), edits))
}
