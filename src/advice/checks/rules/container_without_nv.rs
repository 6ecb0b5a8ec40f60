//! A container that is not given the job's GPUs.

use crate::advice::checks::call::{CONTAINERS, Call};
use crate::advice::checks::script::{Script, insert};
use crate::commands::programs::is_told_to_use_gpu;
use crate::diagnostic::Diagnostic;
use crate::units::is_among;

const CODE: &str = "container-without-nv";

pub fn check(script: &Script, call: &Call) -> Option<Diagnostic> {
    let container = call.layer(CONTAINERS).filter(|layer| is_among(layer.verb(), "exec run"))?;
    let has_gpus = |call: &Call| call.words().any(|word| is_among(word, "--nv --nvccli --rocm"));
    // An expansion before the image may hold any option, and is easily taken for the image itself.
    let is_image = |word: &str| word.ends_with(".sif") || word.contains("://") || word.starts_with('$');
    let ends_in_image = call.layers.len() > 1 && !is_image(&call.inner().program);
    let options = &container.words[..container.words.len() - usize::from(ends_in_image)];
    let is_open = options.windows(2).any(|pair| {
        pair[1].starts_with('$') && !is_among(&pair[0], "-B --bind --env --pwd -H --home --overlay")
    });
    let is_elsewhere = script.mentions("--nv apptainer_nv singularity_nv") && !script.calls().any(has_gpus);
    // A program that names no device may be a step that needs none, beside one that has the GPUs.
    let is_side_step = script.calls().any(has_gpus) || !call.is_work() || call.inner().is("cat ls cp tar");
    let wants_gpu = call.needs_gpu() || (is_told_to_use_gpu(&call.inner().words).is_none() && !is_side_step);
    if !script.asks_for_gpus() || has_gpus(call) || is_open || is_elsewhere || !wants_gpu {
        return None;
    }
    let message = "Without --nv the container has no GPU driver, so the program may fail or fall back to the CPU while the GPU is billed.";
    let verb = script.find(call.line, &format!("{} {}", container.name(), container.verb()));
    let found =
        Diagnostic::warning(CODE, verb.clone().unwrap_or(script.line_span(call.line)), message).with_help(
            format!("Add --nv after `{}`, unless the site turns it on for everyone.", container.verb()),
        );
    Some(found.with_optional_fix("Add --nv", verb.map(|verb| insert(verb.end, " --nv"))))
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = ["--gpus=1 | srun singularity exec -B /data \"$HOME/a.sif\" python a.py"];
    let sound = [
        "-t 60 | apptainer exec a.sif python a.py",
        "--gpus=1 | apptainer exec $FLAGS a.sif python a.py",
        "--gpus=1 | export APPTAINER_NV=1\napptainer exec a.sif python a.py",
        "--gpus=1 | apptainer exec a.sif python prepare.py\napptainer exec --nv a.sif python a.py",
        "--gpus=1 | apptainer pull a.sif docker://a",
    ];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
        3: Warning: Without --nv the container has no GPU driver, so the program may fail or fall back to the CPU while the GPU is billed.
          Add --nv after `exec`, unless the site turns it on for everyone.
          fix: Add --nv: ["srun singularity exec --nv -B /data \"$HOME/a.sif\" python a.py"]
    "#]],
    );
}
