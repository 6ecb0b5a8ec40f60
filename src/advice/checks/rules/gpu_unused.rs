//! A GPU that is paid for while every program is told to use the CPU.

use crate::advice::checks::call::Call;
use crate::advice::checks::script::Script;
use crate::commands::programs::is_told_to_use_gpu;
use crate::diagnostic::Diagnostic;

const CODE: &str = "gpu-unused";

pub fn check(script: &Script) -> Option<Diagnostic> {
    let first = script.work().next().filter(|_| script.asks_for_gpus() && !script.runs_unknown_code())?;
    let is_on_cpu = |call: &Call| is_told_to_use_gpu(&call.inner().words) == Some(false);
    let message = "The job is billed for a GPU, and its program is told to use the CPU.";
    let found = Diagnostic::warning(CODE, script.line_span(first.line), message);
    script.work().all(is_on_cpu).then(|| found.with_help("Use the GPU, or do not ask for it."))
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = ["--gpus=1 | python a.py --device cpu"];
    let sound = ["--gpus=1 | python a.py --device cpu\npython b.py", "-t 60 | python a.py --device cpu"];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
        3: Warning: The job is billed for a GPU, and its program is told to use the CPU.
          Use the GPU, or do not ask for it.
    "#]],
    );
}
