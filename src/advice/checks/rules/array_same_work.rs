//! Array tasks that cannot be told apart, or that write one file.

use crate::advice::checks::script::Script;
use crate::diagnostic::Diagnostic;

const CODE: &str = "array-same-work";

pub fn check(script: &Script) -> Option<Diagnostic> {
    script.placed.as_ref()?.index_range().filter(|(first, last)| first != last)?;
    if !script.mentions("slurm_array_task_id") {
        script
            .work()
            .next()
            .filter(|_| !script.runs_unknown_code() && !script.mentions("agent worker slurm_job"))?;
        let message = "Nothing here reads SLURM_ARRAY_TASK_ID, so all tasks do the same work unless the program reads it itself.";
        return Some(
            Diagnostic::note(CODE, script.span_of(&["array"]), message)
                .with_help("Pass \"$SLURM_ARRAY_TASK_ID\" to the program."),
        );
    }
    let is_shared =
        |file: &str| !file.contains('$') && !file.starts_with("/dev/") && !script.mentions("cd pushd");
    let is_work = |line: u32| script.work().any(|call| call.line == line && !call.setting.is_conditional);
    let (line, file) = script.body.written.iter().find(|(line, file)| is_shared(file) && is_work(*line))?;
    let found = Diagnostic::warning(
        CODE,
        script.word_span(*line, file),
        format!("Every task of the array overwrites {file}."),
    );
    Some(found.with_help("Put $SLURM_ARRAY_TASK_ID in its name."))
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = ["-a 0-3 | python a.py", "-a 0-3 | python a.py $SLURM_ARRAY_TASK_ID > result.txt"];
    let sound = [
        "-a 0-3 | python a.py > $SLURM_ARRAY_TASK_ID.txt",
        "-a 0-3 | bash task.sh",
        "-a 0-3 | cd run$SLURM_ARRAY_TASK_ID\npython a.py > result.txt",
    ];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
        2: Note: Nothing here reads SLURM_ARRAY_TASK_ID, so all tasks do the same work unless the program reads it itself.
          Pass "$SLURM_ARRAY_TASK_ID" to the program.
        3: Warning: Every task of the array overwrites result.txt.
          Put $SLURM_ARRAY_TASK_ID in its name.
    "#]],
    );
}
