//! `CUDA_VISIBLE_DEVICES` set by hand to cards that the job does not have.

use crate::advice::checks::placed::Placed;
use crate::advice::checks::script::Script;
use crate::diagnostic::Diagnostic;
use crate::units::count_of;

const CODE: &str = "chosen-gpus";

pub fn check(script: &Script) -> Option<Diagnostic> {
    let gpus = script.placed.as_ref().map(Placed::gpus_per_node).filter(|&gpus| gpus > 0)?;
    let settings = || script.body.variables.iter().filter(|it| it.name == "CUDA_VISIBLE_DEVICES");
    let indices =
        |value: &str| value.split(',').map(|index| index.parse().ok()).collect::<Option<Vec<u32>>>();
    settings().find_map(|setting| {
        let chosen = indices(&setting.value)?;
        let message = if let Some(index) = chosen.iter().find(|&&index| index >= gpus) {
            format!(
                "The job has {}, numbered from 0, so device {index} is missing or is someone else's.",
                count_of(gpus, "GPU")
            )
        } else if chosen.len() < gpus as usize && settings().count() == 1 && setting.is_certain {
            format!("This leaves the program {} of the {gpus} GPUs that are billed.", chosen.len())
        } else {
            return None;
        };
        let help = "Slurm sets CUDA_VISIBLE_DEVICES to the job's own cards. Leave it alone.";
        Some(
            Diagnostic::warning(CODE, script.word_span(setting.line, &setting.name), message).with_help(help),
        )
    })
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = [
        "--gpus=1 | export CUDA_VISIBLE_DEVICES=3\npython a.py",
        "-p a100 --gres=gpu:4 | CUDA_VISIBLE_DEVICES=0 python a.py",
    ];
    let sound = [
        "-p a100 --gres=gpu:2 | CUDA_VISIBLE_DEVICES=0 python a.py &\nCUDA_VISIBLE_DEVICES=1 python b.py &\nwait",
        "--gpus=1 | CUDA_VISIBLE_DEVICES=0 python a.py",
    ];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
        3: Warning: The job has 1 GPU, numbered from 0, so device 3 is missing or is someone else's.
          Slurm sets CUDA_VISIBLE_DEVICES to the job's own cards. Leave it alone.
        3: Warning: This leaves the program 1 of the 4 GPUs that are billed.
          Slurm sets CUDA_VISIBLE_DEVICES to the job's own cards. Leave it alone.
    "#]],
    );
}
