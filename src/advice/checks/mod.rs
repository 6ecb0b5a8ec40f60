//! What is wrong with a script, beyond what sbatch would say. `docs/checks.md` explains each code.

mod body;
mod call;
mod fixing;
mod full;
mod manual;
mod obstacles;
mod parses;
mod paths;
mod placed;
mod refusals;
mod rules;
mod script;
mod site_rules;
mod switches;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;

pub use fixing::{with_all_fixes, with_quick_fixes};
pub use full::FullCheck;
pub use manual::explanation_of;

use self::full::Observed;
use self::script::Script;
use super::{Estimate, Question, ReadScript};
use crate::diagnostic::Diagnostic;
use crate::sim::Simulation;

/// The estimate's diagnostics and those of every rule, in order of position. It runs nothing, and
/// is quick enough for every keystroke.
pub fn quick_check(present: &Simulation, question: &Question, estimate: &Estimate) -> Vec<Diagnostic> {
    findings(present, question, &estimate.script, estimate.diagnostics.clone(), &Observed::default())
}

fn findings(
    present: &Simulation,
    question: &Question,
    read: &ReadScript,
    mut found: Vec<Diagnostic>,
    observed: &Observed,
) -> Vec<Diagnostic> {
    let script = Script::new(present, question, read, observed);
    refusals::complete(&script, &mut found);
    for diagnostic in rules::run(&script).into_iter().chain(site_rules::run(&script)) {
        refusals::merge(&mut found, read.cleaned.in_original(diagnostic));
    }
    switches::drop_ignored(&question.script, &mut found);
    site_rules::adapt(script.site, &mut found);
    found.sort_by_key(|diagnostic| diagnostic.span.start);
    found
}
