//! One file for each rule. To add one, list it here and give its code a section in `docs/checks.md`.

mod all_memory;
mod array_one_log;
mod array_range;
mod array_same_work;
mod bad_interpreter;
mod bad_log_name;
mod borrowed_folder;
mod broken_command;
mod chosen_gpus;
mod conda_not_initialised;
mod container_without_nv;
mod cut_value;
mod device_count;
mod dry_run_fails;
mod exclusive_bill;
mod gpu_unused;
mod gpus_may_spread;
mod idle_tasks;
mod late_directive;
mod launcher_per_task;
mod lightning_tasks;
mod local_rendezvous;
mod memory_per_cpu_total;
mod memory_scheduling;
mod memory_without_unit;
mod minutes_not_hours;
mod missing_on_nodes;
mod missing_wait;
mod misspelt_directive;
mod narrow_export;
mod needs_a_person;
mod no_checkpoint;
mod no_gpu_requested;
mod no_mail;
mod no_modules;
mod no_mpi;
mod no_time_limit;
mod other_scheduler;
mod placeholder;
mod program_needs_more;
mod quoted_tilde;
mod read_only_storage;
mod repeated_option;
mod repeated_work;
mod requeue_loses_log;
mod script_folder;
mod shell_syntax;
mod signal_misses;
mod slow_storage;
mod srun_loses_grace;
mod step_too_large;
mod thread_count;
mod trap_never_runs;
mod unknown_storage;
mod unset_variable;
mod variable_in_directive;
mod worker_count;

use super::call::Call;
use super::script::Script;
use crate::diagnostic::{Diagnostic, Severity};
use crate::request::{GivenOption, Line, Source};

/// A rule that has said this much has made its point.
const MOST_FROM_ONE_RULE: usize = 20;

/// What a rule is asked about: the script once, or each of its lines, options or commands.
enum Rule {
    Script(fn(&Script) -> Option<Diagnostic>),
    Line(fn(&Script, &Line) -> Option<Diagnostic>),
    Option(fn(&Script, &GivenOption) -> Option<Diagnostic>),
    Call(fn(&Script, &Call) -> Option<Diagnostic>),
}

const RULES: &[Rule] = &[
    Rule::Script(late_directive::check),
    Rule::Line(misspelt_directive::check),
    Rule::Script(other_scheduler::check),
    Rule::Option(variable_in_directive::check),
    Rule::Option(placeholder::check),
    Rule::Option(repeated_option::check),
    Rule::Option(cut_value::check),
    Rule::Script(bad_interpreter::check),
    Rule::Option(bad_log_name::check),
    Rule::Script(no_mail::check),
    Rule::Script(minutes_not_hours::check),
    Rule::Script(memory_without_unit::check),
    Rule::Script(no_time_limit::check),
    Rule::Script(exclusive_bill::check),
    Rule::Script(all_memory::check),
    Rule::Script(memory_per_cpu_total::check),
    Rule::Script(memory_scheduling::check),
    Rule::Script(gpus_may_spread::check),
    Rule::Script(program_needs_more::check),
    Rule::Script(no_gpu_requested::check),
    Rule::Script(gpu_unused::check),
    Rule::Call(container_without_nv::check),
    Rule::Call(launcher_per_task::check),
    Rule::Call(lightning_tasks::check),
    Rule::Call(worker_count::check),
    Rule::Call(device_count::check),
    Rule::Script(local_rendezvous::check),
    Rule::Script(idle_tasks::check),
    Rule::Call(repeated_work::check),
    Rule::Script(thread_count::check),
    Rule::Script(chosen_gpus::check),
    Rule::Call(step_too_large::check),
    Rule::Option(array_one_log::check),
    Rule::Script(array_same_work::check),
    Rule::Script(array_range::check),
    Rule::Script(unset_variable::check),
    Rule::Script(conda_not_initialised::check),
    Rule::Script(script_folder::check),
    Rule::Script(missing_wait::check),
    Rule::Call(needs_a_person::check),
    Rule::Script(narrow_export::check),
    Rule::Script(shell_syntax::check),
    Rule::Call(broken_command::check),
    Rule::Call(quoted_tilde::check),
    Rule::Script(dry_run_fails::check),
    Rule::Script(no_checkpoint::check),
    Rule::Script(requeue_loses_log::check),
    Rule::Script(trap_never_runs::check),
    Rule::Script(signal_misses::check),
    Rule::Script(srun_loses_grace::check),
    Rule::Script(no_mpi::check),
    Rule::Script(no_modules::check),
    Rule::Script(missing_on_nodes::check),
    Rule::Script(unknown_storage::check),
    Rule::Script(borrowed_folder::check),
    Rule::Call(read_only_storage::check),
    Rule::Script(slow_storage::check),
];

pub fn run(script: &Script) -> Vec<Diagnostic> {
    let written = || script.read.reading.options.iter().filter(|option| option.source == Source::Script);
    let mut found = Vec::new();
    for rule in RULES {
        let findings: &mut dyn Iterator<Item = Option<Diagnostic>> = match rule {
            Rule::Script(check) => &mut std::iter::once(check(script)),
            Rule::Line(check) => &mut script.lines.iter().map(|line| check(script, line)),
            Rule::Option(check) => &mut written().map(|option| check(script, option)),
            Rule::Call(check) => &mut script.calls().map(|call| check(script, call)),
        };
        found.extend(findings.flatten().take(MOST_FROM_ONE_RULE));
    }
    // Any other alarm explains a failure better than the failure's last words do.
    if found.iter().any(|diagnostic| diagnostic.severity != Severity::Note) {
        found.retain(|diagnostic| diagnostic.code != dry_run_fails::CODE);
    }
    // Commands that share a line may draw the same finding.
    found.dedup();
    found
}
