//! A memory request that reserves nothing, or none at all where that takes a node's whole memory.

use crate::advice::checks::script::Script;
use crate::diagnostic::Diagnostic;
use crate::request::MEMORY_OPTIONS;
use crate::units::count_of;

pub fn check(script: &Script) -> Option<Diagnostic> {
    let placed = script.placed.as_ref()?;
    let spare = script.site.node(placed.first_share().node).cpus.saturating_sub(placed.first_share().cpus);
    let span = script.span_of(&MEMORY_OPTIONS);
    match (script.site.config.memory_is_consumable, script.request.memory) {
        _ if spare == 0 => None,
        (false, Some(_)) => {
            let message = "Memory scheduling is off here, so this only rules out nodes that are too small.";
            let help = "Other jobs may share the node and use up its memory. --exclusive keeps them off.";
            Some(Diagnostic::note("memory-not-reserved", span, message).with_help(help))
        }
        (true, None) if placed.job.shape.takes_all_memory() => {
            let message = format!(
                "Without --mem the job takes all of a node's memory, so no other job can use its other {}.",
                count_of(spare, "CPU")
            );
            Some(
                Diagnostic::note("no-memory-request", span, message)
                    .with_help("Ask for the memory that the program needs."),
            )
        }
        _ => None,
    }
}
