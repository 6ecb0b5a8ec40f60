//! A program that needs a GPU, in a job that has none.

use crate::advice::checks::call::Call;
use crate::advice::checks::script::Script;
use crate::commands::programs::FactKind;
use crate::diagnostic::Diagnostic;
use crate::request::set_gpus;

const CODE: &str = "no-gpu-requested";

pub fn check(script: &Script) -> Option<Diagnostic> {
    if script.asks_for_gpus()
        || script.leaves_to_command_line(&["--gpus", "--gres", "-G"])
        || script.read.submission.is_none()
    {
        return None;
    }
    if let Some(line) =
        script.lines.iter().find(|it| it.text.starts_with("#PBS") && it.text.contains("ngpus="))
    {
        let count = line.text.split("ngpus=").nth(1)?.split([':', ',', ' ']).next()?.parse().ok();
        let count: u32 = count.filter(|&count| count > 0)?;
        let message = "sbatch translates this line but for its ngpus, so the job gets no GPU.";
        let found = Diagnostic::warning(CODE, line.start..line.end(), message);
        return Some(found.with_help(format!("Add #SBATCH --gpus-per-node={count}.")));
    }
    let is_sure = |call: &&Call| !call.setting.is_tested && !call.setting.is_conditional;
    let seen = script.observed.facts.iter().filter(
        |fact| matches!(&fact.kind, FactKind::NoGpu(name) if name != "nvidia-smi" && name != "python"),
    );
    let lines = script.calls().filter(is_sure).filter(|call| call.needs_gpu()).map(|call| call.line);
    let line = lines.chain(seen.map(|fact| fact.line)).next()?;
    // The options that a late directive would have set are that rule's business.
    if script
        .lines
        .iter()
        .any(|line| line.text.starts_with("#SBATCH --gpus") || line.text.starts_with("#SBATCH --gres=gpu"))
    {
        return None;
    }
    let span = script.option("partition").map_or(script.line_span(line), |option| option.span.clone());
    let message = format!(
        "Line {line} needs a GPU, and the job asks for none: choosing a partition does not allocate one."
    );
    let found = Diagnostic::warning(CODE, span, message).with_help("Add #SBATCH --gpus=1.");
    Some(script.with_trial_fix(found, "Add --gpus=1", set_gpus(script.text, 1)))
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = [
        "-p a100 | python a.py --device cuda",
        "-t 60 | apptainer exec --nv a.sif python a.py",
        "-t 60 | #SIM gpu-mem=8G\npython a.py",
        "#!/bin/bash\n#PBS -l select=1:ncpus=4:ngpus=2\n./solve\n",
    ];
    let sound = [
        "-p a100 | python prepare.py",
        "-p a100 | nvidia-smi || true",
        "--gres=gpu:1 | nvidia-smi",
        "-t 60 | # sbatch --gpus=2 job.sh\nnvidia-smi",
    ];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r##"
            2: Warning: Line 3 needs a GPU, and the job asks for none: choosing a partition does not allocate one.
              Add #SBATCH --gpus=1.
              fix: Add --gpus=1: ["#SBATCH --gpus=1"]
            3: Warning: Line 3 needs a GPU, and the job asks for none: choosing a partition does not allocate one.
              Add #SBATCH --gpus=1.
              fix: Add --gpus=1: ["#SBATCH --gpus=1"]
            4: Warning: Line 4 needs a GPU, and the job asks for none: choosing a partition does not allocate one.
              Add #SBATCH --gpus=1.
              fix: Add --gpus=1: ["#SBATCH --gpus=1"]
            2: Warning: sbatch translates this line but for its ngpus, so the job gets no GPU.
              Add #SBATCH --gpus-per-node=2.
        "##]],
    );
}
