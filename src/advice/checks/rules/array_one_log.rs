//! Array tasks that all write to one log.

use crate::advice::checks::script::Script;
use crate::diagnostic::Diagnostic;
use crate::request::{FileNameValues, GivenOption, expand_file_name, set_option};
use crate::units::is_among;

const CODE: &str = "array-one-log";

pub fn check(script: &Script, option: &GivenOption) -> Option<Diagnostic> {
    let (first, last) = script.placed.as_ref()?.index_range()?;
    let pattern = Some(option.text()).filter(|_| is_among(option.name, "output error"))?;
    let name_for = |index| {
        let values = FileNameValues {
            job_id: index,
            array_job_id: Some(0),
            array_index: Some(index),
            ..FileNameValues::default()
        };
        expand_file_name(pattern, &values)
    };
    let is_meant = pattern.starts_with("/dev/") || script.request.append || pattern.contains('$');
    if first == last || name_for(first) != name_for(last) || is_meant {
        return None;
    }
    let meant = match (
        pattern.contains("%A"),
        pattern.rsplit_once('.').filter(|(_, ending)| !ending.contains('/')),
    ) {
        (true, _) => pattern.replacen("%A", "%A_%a", 1),
        (false, Some((stem, ending))) => format!("{stem}-%A_%a.{ending}"),
        (false, None) => format!("{pattern}-%A_%a"),
    };
    let found = Diagnostic::warning(
        CODE,
        option.span.clone(),
        "Every task of the array opens this same file, and they overwrite one another.",
    )
    .with_help(format!("%A is the same for the whole array, and %a is the task's index. Use {meant}."));
    Some(found.with_fix(format!("Write {meant}"), set_option(script.text, option.name, Some(&meant))))
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = ["-a 0-3 -o a-%A.out | date", "-a 0-3 -e logs/%x.err | date"];
    let sound = [
        "-a 0-3 -o %j.out | date",
        "-a 0-3 -o %3a.out | date",
        "-a 0-3 -o /dev/null | date",
        "-o a.out | date",
    ];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r##"
        2: Warning: Every task of the array opens this same file, and they overwrite one another.
          %A is the same for the whole array, and %a is the task's index. Use a-%A_%a.out.
          fix: Write a-%A_%a.out: ["#SBATCH -a 0-3 -o a-%A_%a.out"]
        2: Warning: Every task of the array opens this same file, and they overwrite one another.
          %A is the same for the whole array, and %a is the task's index. Use logs/%x-%A_%a.err.
          fix: Write logs/%x-%A_%a.err: ["#SBATCH -a 0-3 -e logs/%x-%A_%a.err"]
    "##]],
    );
}
