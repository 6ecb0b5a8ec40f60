//! Directives of Grid Engine, which sbatch does not translate as it does those of PBS and LSF.

use crate::advice::checks::script::Script;
use crate::diagnostic::Diagnostic;

const CODE: &str = "other-scheduler";

pub fn check(script: &Script) -> Option<Diagnostic> {
    let line = script.lines.iter().find(|line| line.text.starts_with("#$ -"))?;
    let message = "`#$` lines are for Grid Engine, and sbatch ignores them.";
    let help = "Write #SBATCH lines: -l h_rt is --time, -pe is --cpus-per-task, -q is --partition and -t is --array.";
    script
        .read
        .reading
        .options
        .is_empty()
        .then(|| Diagnostic::warning(CODE, line.span(), message).with_help(help))
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = ["#!/bin/bash\n#$ -l h_rt=1:00:00\n#$ -cwd\ndate"];
    let sound = ["-t 60 | #$ -l h_rt=1:00:00\ndate"];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
        2: Warning: `#$` lines are for Grid Engine, and sbatch ignores them.
          Write #SBATCH lines: -l h_rt is --time, -pe is --cpus-per-task, -q is --partition and -t is --array.
    "#]],
    );
}
