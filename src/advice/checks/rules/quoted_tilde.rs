//! A `~` in quotes, where the shell leaves it alone.

use crate::advice::checks::call::Call;
use crate::advice::checks::script::{Script, replace};
use crate::diagnostic::Diagnostic;

const CODE: &str = "quoted-tilde";

pub fn check(script: &Script, call: &Call) -> Option<Diagnostic> {
    // A program may expand it itself, but these do not.
    let outer = Some(call.outer()).filter(|outer| outer.is("cd source . mkdir cp mv cat"))?;
    let path = outer.words.iter().find(|word| word.starts_with("~/"))?;
    let message =
        format!("In quotes, ~ is not the home folder, so {} looks for a folder named ~.", outer.name());
    let edits = script
        .find(call.line, &format!("\"{path}"))
        .map(|span| replace(span.start..span.start + 2, "\"$HOME"));
    let found =
        Diagnostic::warning(CODE, script.line_span(call.line), message).with_help("Write $HOME instead.");
    Some(found.with_optional_fix("Write $HOME", edits))
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = ["-t 60 | cd \"~/work\"", "-t 60 | work='~/work'\nmkdir -p $work"];
    let sound = [
        "-t 60 | cd ~/work",
        "-t 60 | work=~/work\ncd \"$work\"",
        "-t 60 | export work=~/work\ncd \"$work\"",
    ];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
        3: Warning: In quotes, ~ is not the home folder, so cd looks for a folder named ~.
          Write $HOME instead.
          fix: Write $HOME: ["cd \"$HOME/work\""]
        4: Warning: In quotes, ~ is not the home folder, so mkdir looks for a folder named ~.
          Write $HOME instead.
    "#]],
    );
}
