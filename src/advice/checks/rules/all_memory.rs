//! `--mem=0` on a job that leaves some of the node's GPUs to others.

use crate::advice::checks::script::Script;
use crate::diagnostic::Diagnostic;
use crate::request::Memory;
use crate::units::count_of;

const CODE: &str = "all-memory";

pub fn check(script: &Script) -> Option<Diagnostic> {
    let placed = script.placed.as_ref().filter(|_| script.request.memory == Some(Memory::PerNode(0)))?;
    let idle = script.site.node(placed.first_share().node).gpus.len() as u32 - placed.gpus_per_node();
    let message = format!(
        "--mem=0 takes all of a node's memory, so the job waits for an empty node and leaves {} unusable.",
        count_of(idle, "GPU")
    );
    (idle > 0).then(|| {
        Diagnostic::warning(CODE, script.span_of(&["mem"]), message)
            .with_help("Ask for the memory that the program needs.")
    })
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = ["-p a100 --gpus=1 --mem=0 | python a.py"];
    let sound = ["-p a100 --gres=gpu:8 --mem=0 | python a.py"];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
        2: Warning: --mem=0 takes all of a node's memory, so the job waits for an empty node and leaves 3 GPUs unusable.
          Ask for the memory that the program needs.
    "#]],
    );
}
