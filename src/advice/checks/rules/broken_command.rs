//! A command that bash splits otherwise than was meant.

use crate::advice::checks::call::Call;
use crate::advice::checks::script::{Script, replace};
use crate::diagnostic::Diagnostic;
use crate::shell::syntax::is_name;

const CODE: &str = "broken-command";

pub fn check(script: &Script, call: &Call) -> Option<Diagnostic> {
    let (outer, span) = (call.outer(), script.line_span(call.line));
    let command = script.command_span(call.line);
    let trimmed = script.text[command.clone()].trim_end();
    if trimmed.ends_with(" \\") && trimmed.len() < command.len() && !trimmed.contains(" #") {
        let spaces = command.start + trimmed.len()..command.end;
        let found = Diagnostic::error(
            CODE,
            spaces.start - 1..spaces.end,
            "A space follows this backslash, so the command ends here and loses the lines below.",
        );
        return Some(found.with_fix("Remove the space", replace(spaces, "")));
    }
    let (message, help) = if outer.program.starts_with("--") && script.text[span.clone()].starts_with("--") {
        (
            "This option is run as a command, and the program above does not get it.",
            "End the line above with a backslash, with no space, comment or blank line after it.",
        )
    } else if is_name(&outer.program)
        && outer.words.first().is_some_and(|word| word == "=")
        && !outer.is("echo printf tr")
    {
        ("With spaces round the =, bash runs the name as a command and sets nothing.", "Write NAME=value.")
    } else {
        return None;
    };
    Some(Diagnostic::error(CODE, span, message).with_help(help))
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = ["-t 60 | python a.py \\ \n  --fast", "-t 60 | python a.py\n  --fast", "-t 60 | RATE = 0.1"];
    let sound = ["-t 60 | python a.py \\\n  --fast", "-t 60 | echo = a", "-t 60 | [ a = b ]"];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
        3: Error: A space follows this backslash, so the command ends here and loses the lines below.
          fix: Remove the space: ["python a.py \\"]
        4: Error: This option is run as a command, and the program above does not get it.
          End the line above with a backslash, with no space, comment or blank line after it.
        3: Error: With spaces round the =, bash runs the name as a command and sets nothing.
          Write NAME=value.
    "#]],
    );
}
