//! Lightning with another number of tasks than of devices.

use crate::advice::checks::call::Call;
use crate::advice::checks::script::{Script, TASK_OPTIONS};
use crate::diagnostic::Diagnostic;
use crate::request::set_option;
use crate::units::count_of;

const CODE: &str = "lightning-tasks";

pub fn check(script: &Script, call: &Call) -> Option<Diagnostic> {
    let (placed, arguments) = (script.placed.as_ref()?, call.inner().arguments());
    let is_lightning = arguments.has(&["strategy"]) || call.words().any(|word| word.contains("lightning"));
    let devices =
        arguments.number(&["trainer.devices"]).or(arguments.number(&["devices"]).filter(|_| is_lightning))?;
    let tasks = placed.first_share().tasks;
    if tasks > 1
        && call.layer("srun").is_none()
        && call.launcher().is_none()
        && !script.mentions("slurm_ntasks slurm_job_name")
    {
        let message = format!(
            "Lightning expects Slurm to start its {tasks} tasks, and without srun it waits for them for ever."
        );
        return Some(
            Diagnostic::warning(CODE, script.line_span(call.line), message).with_help("Start it with srun."),
        );
    }
    // Lightning leaves the starting of processes to Slurm only when it is told a number of tasks.
    let is_under_slurm =
        call.runs_in_every_task() && TASK_OPTIONS.iter().any(|option| script.request.has(option));
    if tasks == devices || devices == 0 || !is_under_slurm || call.launcher().is_some() {
        return None;
    }
    let message = format!(
        "Under Slurm, Lightning wants one task for each GPU. Line {} gives it {devices} devices, and the job has {} on a node.",
        call.line,
        count_of(tasks, "task")
    );
    let found = Diagnostic::warning(CODE, script.span_of(TASK_OPTIONS), message).with_help(format!(
        "It stops with an error, or in older versions hangs. Set --ntasks-per-node={devices}."
    ));
    if script.request.has("ntasks") || devices != placed.gpus_per_node() {
        return Some(found);
    }
    Some(script.with_trial_fix(
        found,
        format!("Use {devices} tasks on each node"),
        set_option(script.text, "ntasks-per-node", Some(&devices.to_string())),
    ))
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = [
        "-p a100 --gres=gpu:2 --ntasks-per-node=2 | python a.py fit --trainer.devices=2",
        "-p a100 --gres=gpu:2 --ntasks-per-node=1 | srun python a.py fit --trainer.devices=2",
    ];
    let sound = [
        "-p a100 --gres=gpu:2 --ntasks-per-node=2 | srun python a.py fit --trainer.devices=2",
        "-p a100 --gres=gpu:2 --ntasks-per-node=1 | srun python a.py --devices 2",
    ];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r##"
            3: Warning: Lightning expects Slurm to start its 2 tasks, and without srun it waits for them for ever.
              Start it with srun.
            2: Warning: Under Slurm, Lightning wants one task for each GPU. Line 3 gives it 2 devices, and the job has 1 task on a node.
              It stops with an error, or in older versions hangs. Set --ntasks-per-node=2.
              fix: Use 2 tasks on each node: ["#SBATCH -p a100 --gres=gpu:2 --ntasks-per-node=2"]
        "##]],
    );
}
