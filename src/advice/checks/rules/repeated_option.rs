//! An option that is given again with another value.

use crate::advice::checks::script::Script;
use crate::diagnostic::{Diagnostic, line_of};
use crate::request::{GivenOption, Source};

const CODE: &str = "repeated-option";

pub fn check(script: &Script, option: &GivenOption) -> Option<Diagnostic> {
    let last = script.option(option.name).filter(|last| last.source == Source::Script)?;
    if last.value == option.value || option.name == "mail-type" {
        return None;
    }
    let line = line_of(script.text, last.span.start);
    let message =
        format!("This --{} has no effect: line {line} sets it again, to `{}`.", option.name, last.text());
    Some(
        Diagnostic::warning(CODE, option.span.clone(), message)
            .with_help("The last value wins. Keep one, with commas if it is a list."),
    )
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = ["-t 60 | #SBATCH --time=90"];
    let sound = ["-t 60 | #SBATCH --time=60", "--mail-type=END | #SBATCH --mail-type=FAIL"];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
        2: Warning: This --time has no effect: line 3 sets it again, to `90`.
          The last value wins. Keep one, with commas if it is a list.
    "#]],
    );
}
