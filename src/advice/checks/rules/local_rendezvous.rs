//! Workers on several nodes that each look for the others on their own.

use crate::advice::checks::call::{Call, Launcher};
use crate::advice::checks::script::Script;
use crate::diagnostic::Diagnostic;

const CODE: &str = "local-rendezvous";

pub fn check(script: &Script) -> Option<Diagnostic> {
    script.placed.as_ref().filter(|placed| placed.nodes() > 1)?;
    let is_local = |address: &str| address.starts_with("localhost") || address.starts_with("127.0.0.1");
    let meets_locally = |call: &&Call| {
        call.launcher().is_some_and(|Launcher { options, .. }| {
            let address = options.value(&["master-addr", "rdzv-endpoint", "main-process-ip"]);
            call.runs_in_every_task() && (options.has(&["standalone"]) || address.is_some_and(is_local))
        })
    };
    let variable = script.body.variable("MASTER_ADDR").filter(|it| it.is_certain && is_local(&it.value));
    let line = script.calls().find(meets_locally).map(|call| call.line).or(variable.map(|it| it.line))?;
    let message = "The job has several nodes, and each would look for the others on itself.";
    let help = "Meet at the first node: $(scontrol show hostnames \"$SLURM_JOB_NODELIST\" | head -n 1).";
    Some(Diagnostic::warning(CODE, script.line_span(line), message).with_help(help))
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty =
        ["-N 2 | export MASTER_ADDR=localhost\nsrun python a.py", "-N 2 | srun torchrun --standalone a.py"];
    let sound = [
        "-N 1 | export MASTER_ADDR=localhost\nsrun python a.py",
        "-N 2 | export MASTER_ADDR=$(hostname)\nsrun python a.py",
    ];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
        3: Warning: The job has several nodes, and each would look for the others on itself.
          Meet at the first node: $(scontrol show hostnames "$SLURM_JOB_NODELIST" | head -n 1).
        3: Warning: The job has several nodes, and each would look for the others on itself.
          Meet at the first node: $(scontrol show hostnames "$SLURM_JOB_NODELIST" | head -n 1).
    "#]],
    );
}
