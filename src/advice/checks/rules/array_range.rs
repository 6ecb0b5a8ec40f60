//! Array indices that do not match the list that they pick from.

use crate::advice::checks::call::Call;
use crate::advice::checks::script::Script;
use crate::diagnostic::{Diagnostic, Severity};
use crate::units::is_among;

const CODE: &str = "array-range";
const INDEX: &str = "SLURM_ARRAY_TASK_ID";

pub fn check(script: &Script) -> Option<Diagnostic> {
    let (first, last) = script.placed.as_ref()?.index_range()?;
    let found = |severity, message: String, help: String| {
        Some(Diagnostic::new(severity, CODE, script.span_of(&["array"]), message).with_help(help))
    };
    let length_of = |name: &str| {
        let mut assignments = script.body.variables.iter().filter(|it| it.name == name);
        assignments
            .next()
            .filter(|it| it.is_certain && assignments.next().is_none())?
            .length
            .filter(|&length| length > 0)
    };
    let direct = script
        .body
        .uses
        .iter()
        .filter(|it| it.subscript.as_deref().is_some_and(|at| at.trim_start_matches('$') == INDEX));
    for (used, length) in direct.filter(|it| !it.is_guarded).filter_map(|it| Some((it, length_of(&it.name)?)))
    {
        let (name, help) = (&used.name, format!("Bash counts from 0: use --array=0-{}.", length - 1));
        if last >= length && !script.mentions("${#") {
            return found(
                Severity::Warning,
                format!(
                    "`{name}` has {length} values, so task {last} gets an empty one on line {}.",
                    used.line
                ),
                help,
            );
        } else if last < length && (first > 0 || last + 1 < length) {
            return found(
                Severity::Note,
                format!("`{name}` has {length} values, and the array leaves some of them out."),
                help,
            );
        }
    }
    let missed = script
        .observed
        .unset
        .iter()
        .find(|(_, name)| name.split_once('[').and_then(|(list, _)| length_of(list)).is_some());
    if let Some((line, element)) = missed {
        return found(
            Severity::Warning,
            format!("In a dry run, line {line} read {element}, which is past the end of the list."),
            "Make the range as long as the list, counting from 0.".into(),
        );
    }
    let picks_line = |call: &&Call| {
        call.outer().is("sed")
            && call.words().any(|word| {
                word.strip_prefix("$SLURM_ARRAY_TASK_ID").is_some_and(|rest| is_among(rest, "p q;d"))
            })
    };
    let call = script.calls().find(picks_line).filter(|_| first == 0)?;
    found(
        Severity::Warning,
        format!("sed counts lines from 1, so task 0 fails on line {}.", call.line),
        format!("Use --array=1-{}.", last + 1),
    )
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = [
        "-a 1-3 | r=(a b c)\necho ${r[$SLURM_ARRAY_TASK_ID]}",
        "-a 0-1 | r=(a b c)\necho ${r[SLURM_ARRAY_TASK_ID]}",
        "-a 0-6 | r=(a b c)\necho ${r[SLURM_ARRAY_TASK_ID / 2]}",
        "-a 0-3 | f=$(sed -n \"${SLURM_ARRAY_TASK_ID}p\" list)",
    ];
    let sound = [
        "-a 0-2 | r=(a b c)\necho ${r[$SLURM_ARRAY_TASK_ID]}",
        "-a 0-9 | r=(*.txt)\necho ${r[$SLURM_ARRAY_TASK_ID]}",
        "-a 1-3 | r=(a b c)\necho ${r[SLURM_ARRAY_TASK_ID - 1]}",
        "-a 1-3 | sed -n ${SLURM_ARRAY_TASK_ID}p list",
    ];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
        2: Warning: `r` has 3 values, so task 3 gets an empty one on line 4.
          Bash counts from 0: use --array=0-2.
        2: Note: `r` has 3 values, and the array leaves some of them out.
          Bash counts from 0: use --array=0-2.
        2: Warning: In a dry run, line 4 read r[SLURM_ARRAY_TASK_ID / 2], which is past the end of the list.
          Make the range as long as the list, counting from 0.
        2: Warning: sed counts lines from 1, so task 0 fails on line 3.
          Use --array=1-4.
    "#]],
    );
}
