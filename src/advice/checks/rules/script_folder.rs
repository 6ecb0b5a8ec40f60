//! Looking for files beside `$0`, which in a job is Slurm's copy of the script.

use crate::advice::checks::body::Use;
use crate::advice::checks::script::Script;
use crate::diagnostic::Diagnostic;
use crate::units::is_among;

const CODE: &str = "script-folder";

pub fn check(script: &Script) -> Option<Diagnostic> {
    let takes_folder = |used: &&Use| {
        let text = &script.text[script.line_span(used.line)];
        is_among(&used.name, "0 BASH_SOURCE")
            && !used.is_guarded
            && (text.contains("dirname") || text.contains("%/*"))
    };
    let used = script.body.uses.iter().find(takes_folder).filter(|_| !script.mentions("slurm_submit_dir"))?;
    let message = "Slurm runs a copy of the script from its own spool folder, so this is not the folder that the script was written in.";
    Some(
        Diagnostic::warning(CODE, script.line_span(used.line), message)
            .with_help("Use \"$SLURM_SUBMIT_DIR\", where sbatch was run, or a full path."),
    )
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = ["-t 60 | cd \"$(dirname \"$0\")\"", "-t 60 | here=${BASH_SOURCE[0]%/*}"];
    let sound = ["-t 60 | echo \"usage: $0\"", "-t 60 | cd \"${SLURM_SUBMIT_DIR:-$(dirname \"$0\")}\""];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
        3: Warning: Slurm runs a copy of the script from its own spool folder, so this is not the folder that the script was written in.
          Use "$SLURM_SUBMIT_DIR", where sbatch was run, or a full path.
        3: Warning: Slurm runs a copy of the script from its own spool folder, so this is not the folder that the script was written in.
          Use "$SLURM_SUBMIT_DIR", where sbatch was run, or a full path.
    "#]],
    );
}
