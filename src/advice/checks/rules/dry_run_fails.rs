//! A failure in the dry run.

use crate::advice::checks::script::Script;
use crate::diagnostic::Diagnostic;

pub const CODE: &str = "dry-run-fails";

pub fn check(script: &Script) -> Option<Diagnostic> {
    let (line, printed) = script.observed.failure.as_ref().filter(|(_, printed)| !printed.is_empty())?;
    let found = Diagnostic::note(
        CODE,
        script.line_span(*line),
        format!(
            "In a dry run with no arguments, the job failed here. Its last line of output was: {printed}"
        ),
    );
    Some(found.with_help("`sandbatch run` shows all of its output."))
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = ["-t 60 | [ -f input ] || { echo 'No input'; exit 1; }"];
    let sound = ["-t 60 | python a.py", "-t 60 | set -u\necho $TOKEN"];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
            3: Note: In a dry run with no arguments, the job failed here. Its last line of output was: No input
              `sandbatch run` shows all of its output.
        "#]],
    );
}
