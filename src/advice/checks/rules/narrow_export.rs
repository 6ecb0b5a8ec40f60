//! `--export=NAME=VALUE`, which also drops every other variable.

use crate::advice::checks::script::Script;
use crate::diagnostic::Diagnostic;
use crate::units::is_among;

const CODE: &str = "narrow-export";

pub fn check(script: &Script) -> Option<Diagnostic> {
    let option = script.option("export")?;
    let is_deliberate =
        option.text().split(',').any(|item| is_among(&item.to_ascii_uppercase(), "ALL NONE NIL"));
    let message =
        "Without ALL, the job gets only the variables named here, and srun's programs do not even get PATH.";
    (!is_deliberate && option.text().contains('=')).then(|| {
        Diagnostic::note(CODE, option.span.clone(), message)
            .with_help(format!("To add to your environment, write --export=ALL,{}.", option.text()))
    })
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = ["--export=SEED=1 | date"];
    let sound = ["--export=ALL,SEED=1 | date", "--export=NONE | date"];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
        2: Note: Without ALL, the job gets only the variables named here, and srun's programs do not even get PATH.
          To add to your environment, write --export=ALL,SEED=1.
    "#]],
    );
}
