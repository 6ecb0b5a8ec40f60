//! A script that bash cannot read. sbatch does not look, so the job fails after its wait.

use crate::advice::checks::script::Script;
use crate::diagnostic::Diagnostic;
use crate::shell::syntax::Problem;

const CODE: &str = "shell-syntax";

pub fn check(script: &Script) -> Option<Diagnostic> {
    let error = script.body.syntax_error.as_ref()?;
    let message = match &error.problem {
        Problem::Unfinished(Some(opener)) => format!("The script ends with a {opener} still open."),
        Problem::Unfinished(None) => {
            "The script ends in the middle of a command: a `fi`, `done` or `}` may be missing.".to_owned()
        }
        Problem::UnexpectedToken(token) if token == "newline" => "Bash cannot read this line.".to_owned(),
        Problem::UnexpectedToken(token) => format!("Bash does not expect `{token}` here."),
        Problem::Unsupported(what) | Problem::TooBig(what) => {
            let message = format!("The commands from here on were not checked: {what}.");
            return Some(Diagnostic::note(CODE, script.line_span(error.line), message));
        }
    };
    Some(
        Diagnostic::error(CODE, script.line_span(error.line), message)
            .with_help("sbatch accepts it, and the job fails when it gets here."),
    )
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = ["-t 60 | if true; then\n  date", "-t 60 | echo \"a", "-t 60 | date\ndone"];
    let sound = ["#!/usr/bin/env python\nprint('a')"];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
            4: Error: The script ends in the middle of a command: a `fi`, `done` or `}` may be missing.
              sbatch accepts it, and the job fails when it gets here.
            3: Error: The script ends with a " still open.
              sbatch accepts it, and the job fails when it gets here.
            4: Error: Bash does not expect `done` here.
              sbatch accepts it, and the job fails when it gets here.
        "#]],
    );
}
