//! A launcher that is told of other GPUs or nodes than the job has.

use crate::advice::checks::call::Call;
use crate::advice::checks::script::Script;
use crate::diagnostic::Diagnostic;
use crate::units::count_of;

const CODE: &str = "worker-count";

pub fn check(script: &Script, call: &Call) -> Option<Diagnostic> {
    let placed = script.placed.as_ref()?;
    let launcher = call.launcher().filter(|it| !it.has_unknown_options())?;
    let has_own_share = call.layer("srun").is_some() && !call.runs_in_every_task();
    let is_shared_out =
        call.setting.in_background || has_own_share || script.mentions("cuda_visible_devices");
    let (name, options, gpus, nodes) =
        (launcher.name, launcher.options, placed.gpus_per_node(), placed.nodes());
    let workers = match options.value(&["nproc-per-node", "num-gpus"]) {
        None if name == "torchrun" && !script.mentions("pet_nproc") => Some(1),
        None if nodes == 1 => options.number(&["num-processes"]),
        given => given.and_then(|count| count.parse().ok()),
    };
    let is_only_launch = script.calls().filter(|call| call.launcher().is_some()).count() == 1;
    let (message, help) = match (workers, options.number(&["nnodes", "num-machines", "num-nodes"])) {
        (_, Some(expected)) if expected > nodes => (
            format!(
                "{name} waits for {expected} nodes, and the job has {nodes}, so it hangs while it is billed."
            ),
            "Pass it \"$SLURM_JOB_NUM_NODES\", or ask for more nodes.",
        ),
        (Some(workers), _) if workers > gpus && gpus > 0 => (
            format!(
                "{name} starts {workers} workers on a node, and the job has {} there.",
                count_of(gpus, "GPU")
            ),
            "The others stop with \"invalid device ordinal\". Pass it \"$SLURM_GPUS_ON_NODE\", or ask for more GPUs.",
        ),
        (Some(workers), _)
            if workers < gpus && !is_shared_out && is_only_launch && placed.first_share().tasks == 1 =>
        {
            (
                format!(
                    "{name} starts {} on a node, and the job is billed for {gpus} GPUs there.",
                    count_of(workers, "worker")
                ),
                "Pass it \"$SLURM_GPUS_ON_NODE\", or ask for fewer GPUs.",
            )
        }
        _ => return None,
    };
    Some(Diagnostic::warning(CODE, script.line_span(call.line), message).with_help(help))
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = [
        "-p a100 --gres=gpu:2 | torchrun --nproc_per_node=4 a.py",
        "-p a100 --gres=gpu:4 | torchrun a.py",
        "-p a100 --gres=gpu:2 | n=$((SLURM_GPUS_ON_NODE * 2))\ntorchrun --nproc-per-node $n a.py",
        "-p a100 --gres=gpu:1 | torchrun --nnodes=2 a.py",
    ];
    let sound = [
        "-p a100 --gres=gpu:4 | torchrun --nproc_per_node=gpu a.py",
        "-p a100 --gres=gpu:4 | torchrun $OPTIONS a.py",
        "-p a100 --gres=gpu:4 | torchrun --nproc_per_node=${1} a.py",
    ];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
        3: Warning: torchrun starts 4 workers on a node, and the job has 2 GPUs there.
          The others stop with "invalid device ordinal". Pass it "$SLURM_GPUS_ON_NODE", or ask for more GPUs.
        3: Warning: torchrun starts 1 worker on a node, and the job is billed for 4 GPUs there.
          Pass it "$SLURM_GPUS_ON_NODE", or ask for fewer GPUs.
        4: Warning: torchrun starts 4 workers on a node, and the job has 2 GPUs there.
          The others stop with "invalid device ordinal". Pass it "$SLURM_GPUS_ON_NODE", or ask for more GPUs.
        3: Warning: torchrun waits for 2 nodes, and the job has 1, so it hangs while it is billed.
          Pass it "$SLURM_JOB_NUM_NODES", or ask for more nodes.
    "#]],
    );
}
