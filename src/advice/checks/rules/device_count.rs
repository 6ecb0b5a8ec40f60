//! A program that is told to use more GPUs than the job has.

use crate::advice::checks::call::Call;
use crate::advice::checks::script::Script;
use crate::diagnostic::Diagnostic;

const CODE: &str = "device-count";
const COUNTS: &[&str] = &["gpus", "num-gpus", "ngpus", "n-gpus", "trainer.devices"];

pub fn check(script: &Script, call: &Call) -> Option<Diagnostic> {
    let held = script.placed.as_ref()?.allocation.resources.gpus;
    let arguments = call.inner().arguments();
    let by_index =
        || arguments.value(&["device"])?.strip_prefix("cuda:")?.parse::<u32>().ok()?.checked_add(1);
    let wanted = arguments.number(COUNTS).or_else(by_index)?;
    if held == 0 || wanted <= held || !call.is_work() || call.launcher().is_some() {
        return None;
    }
    let message = format!("This command needs {wanted} GPUs to be there, and the job has {held}.");
    let help = "A job sees only its own cards, numbered from 0. Ask for more, or pass \"$SLURM_GPUS_ON_NODE\" as the count.";
    Some(Diagnostic::warning(CODE, script.line_span(call.line), message).with_help(help))
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = ["--gpus=1 | python a.py --gpus 4", "--gpus=1 | python a.py --device cuda:2"];
    let sound = ["--gpus=1 | python a.py --gpus 1 --device cuda:0", "--gpus=1 | sbatch --gpus=4 next.sh"];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
        3: Warning: This command needs 4 GPUs to be there, and the job has 1.
          A job sees only its own cards, numbered from 0. Ask for more, or pass "$SLURM_GPUS_ON_NODE" as the count.
        3: Warning: This command needs 3 GPUs to be there, and the job has 1.
          A job sees only its own cards, numbered from 0. Ask for more, or pass "$SLURM_GPUS_ON_NODE" as the count.
    "#]],
    );
}
