//! `--gpus=4` with no number of nodes.

use crate::advice::checks::script::Script;
use crate::diagnostic::Diagnostic;
use crate::request::set_option;

const CODE: &str = "gpus-may-spread";

pub fn check(script: &Script) -> Option<Diagnostic> {
    let placed = script.placed.as_ref().filter(|placed| placed.nodes() == 1 && placed.gpus_per_node() > 1)?;
    let option = script.option("gpus")?;
    let is_bounded = placed.job.shape.counts.max_nodes == Some(1) || script.request.tasks.is_some();
    let message = "--gpus counts over the whole job, so Slurm may take them from several nodes, and the script sees only those on the first.";
    (!is_bounded && !script.mentions("srun")).then(|| {
        Diagnostic::note(CODE, option.span.clone(), message)
            .with_fix("Add --nodes=1", set_option(script.text, "nodes", Some("1")))
    })
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = ["-p a100 --gpus=4 | python a.py"];
    let sound = [
        "-p a100 --gpus=4 -N 1 | python a.py",
        "-p a100 --gpus=4 -n 1 | python a.py",
        "-p a100 --gpus=1 | python a.py",
    ];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r##"
        2: Note: --gpus counts over the whole job, so Slurm may take them from several nodes, and the script sees only those on the first.
          fix: Add --nodes=1: ["#SBATCH --nodes=1"]
    "##]],
    );
}
