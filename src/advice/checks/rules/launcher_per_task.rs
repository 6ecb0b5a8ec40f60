//! `srun torchrun` with several tasks on a node.

use crate::advice::checks::call::Call;
use crate::advice::checks::script::{Script, TASK_OPTIONS};
use crate::diagnostic::Diagnostic;
use crate::request::set_option;
use crate::units::count_of;

const CODE: &str = "launcher-per-task";

pub fn check(script: &Script, call: &Call) -> Option<Diagnostic> {
    let (launcher, placed) = (call.launcher()?, script.placed.as_ref()?);
    let tasks = placed.first_share().tasks;
    let workers = launcher.options.number(&["nproc-per-node", "num-gpus"]);
    if tasks < 2 || !call.runs_in_every_task() || workers == Some(1) {
        return None;
    }
    let name = launcher.name;
    let all = workers.map(|each| {
        format!(
            " and start {} workers on {}",
            each.saturating_mul(tasks),
            count_of(placed.gpus_per_node(), "GPU")
        )
    });
    let message = format!(
        "srun on line {} starts {tasks} copies of {name} on a node, which fight over one port{}.",
        call.line,
        all.unwrap_or_default()
    );
    let cpus = placed.first_share().cpus;
    let found = Diagnostic::warning(CODE, script.span_of(TASK_OPTIONS), message).with_help(format!(
        "{name} starts the workers itself: use one task on each node, and give it all {cpus} CPUs."
    ));
    if script.request.has("ntasks")
        || script.request.has("gpus-per-task")
        || !script.request.has("cpus-per-task")
    {
        return Some(found);
    }
    let edits = [("ntasks-per-node", 1), ("cpus-per-task", cpus)]
        .map(|(option, count)| set_option(script.text, option, Some(&count.to_string())));
    Some(script.with_trial_fix(found, "Use one task on each node", edits.concat()))
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = [
        "-p a100 -N 1 --gres=gpu:2 -n 2 | run=\"torchrun --nproc_per_node 2\"\nsrun bash -c \"$run a.py\"",
        "-p a100 -N 1 --gres=gpu:4 --ntasks-per-node=4 -c 8 | srun torchrun --nproc_per_node=4 a.py",
        "-p a100 -N 1 --gres=gpu:2 -n 2 | srun accelerate launch a.py",
    ];
    let sound = [
        "-p a100 -N 2 --gres=gpu:4 --ntasks-per-node=1 | srun torchrun --nproc_per_node=4 a.py",
        "-p a100 --gres=gpu:4 -n 4 | srun -n 1 torchrun --nproc_per_node=4 a.py",
    ];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r##"
            2: Warning: srun on line 4 starts 2 copies of torchrun on a node, which fight over one port and start 4 workers on 2 GPUs.
              torchrun starts the workers itself: use one task on each node, and give it all 2 CPUs.
            2: Warning: srun on line 3 starts 4 copies of torchrun on a node, which fight over one port and start 16 workers on 4 GPUs.
              torchrun starts the workers itself: use one task on each node, and give it all 32 CPUs.
              fix: Use one task on each node: ["#SBATCH -p a100 -N 1 --gres=gpu:4 --ntasks-per-node=1 -c 32"]
            2: Warning: srun on line 3 starts 2 copies of accelerate on a node, which fight over one port.
              accelerate starts the workers itself: use one task on each node, and give it all 2 CPUs.
        "##]],
    );
}
