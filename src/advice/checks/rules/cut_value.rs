//! A `#` in the middle of a value, where it starts a comment.

use crate::advice::checks::script::Script;
use crate::diagnostic::Diagnostic;
use crate::request::GivenOption;
use crate::units::is_among;

const CODE: &str = "cut-value";

pub fn check(script: &Script, option: &GivenOption) -> Option<Diagnostic> {
    let rest = script.text.get(option.span.end..)?.strip_prefix('#')?;
    let is_cut = is_among(option.name, "job-name output error chdir comment")
        && rest.starts_with(|next: char| !next.is_whitespace());
    let message =
        format!("A # starts a comment even inside a word, so --{} is only `{}`.", option.name, option.text());
    is_cut.then(|| {
        Diagnostic::warning(CODE, option.span.clone(), message).with_help("Put the value in quotes.")
    })
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = ["-J run#2 | date"];
    let sound = ["-J 'run#2' | date", "-J run # two | date", "-c 2#cores | date"];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
        2: Warning: A # starts a comment even inside a word, so --job-name is only `run`.
          Put the value in quotes.
    "#]],
    );
}
