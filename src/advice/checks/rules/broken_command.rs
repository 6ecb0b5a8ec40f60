//! A command that bash splits otherwise than was meant.

use crate::advice::checks::call::Call;
use crate::advice::checks::script::{Script, insert, replace};
use crate::diagnostic::{Diagnostic, Span};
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
    if outer.program.starts_with("--") && script.text[span.clone()].starts_with("--") {
        let message = "This option is run as a command, and the program above does not get it.";
        let help = "End the line above with a backslash, with no space, comment or blank line after it.";
        return Some(Diagnostic::error(CODE, span, message).with_help(help));
    }
    if outer.program.ends_with("/bin/activate") {
        let message = "Run as a program, `activate` cannot change this shell, so the wrong Python runs.";
        let edits =
            script.text[span.clone()].split_whitespace().next().filter(|word| word.contains("/bin/activate"));
        let edits = edits.map(|_| insert(span.start, "source "));
        let found = Diagnostic::warning(CODE, span, message).with_help("Put `source` before it.");
        return Some(found.with_optional_fix("Add source", edits));
    }
    let is_assignment = is_name(&outer.program)
        && outer.words.first().is_some_and(|word| word == "=")
        && !outer.is("echo printf tr");
    is_assignment.then(|| spaced_assignment(script, call, span))
}

fn spaced_assignment(script: &Script, call: &Call, line: Span) -> Diagnostic {
    let name = &call.outer().program;
    let value =
        script.text[line.clone()].strip_prefix(name).and_then(|rest| rest.trim_start().strip_prefix('='));
    // With more words, the second would be run as a command.
    let edits = value
        .filter(|_| call.words().count() <= 3)
        .map(|value| replace(line.start + name.len()..line.end - value.trim_start().len(), "="));
    let message = "With spaces round the =, bash runs the name as a command and sets nothing.";
    Diagnostic::error(CODE, line, message)
        .with_help(format!("Write {name}=value, with quotes round a value that has spaces."))
        .with_optional_fix("Remove the spaces", edits)
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = [
        "-t 60 | python a.py \\ \n  --fast",
        "-t 60 | python a.py\n  --fast",
        "-t 60 | RATE = 0.1",
        "-t 60 | NAME = my run",
        "-t 60 | ~/venv/bin/activate\npython a.py",
    ];
    let sound = [
        "-t 60 | python a.py \\\n  --fast",
        "-t 60 | echo = a",
        "-t 60 | [ a = b ]",
        "-t 60 | . venv/bin/activate",
    ];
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
              Write RATE=value, with quotes round a value that has spaces.
              fix: Remove the spaces: ["RATE=0.1"]
            3: Error: With spaces round the =, bash runs the name as a command and sets nothing.
              Write NAME=value, with quotes round a value that has spaces.
            3: Warning: Run as a program, `activate` cannot change this shell, so the wrong Python runs.
              Put `source` before it.
              fix: Add source: ["source ~/venv/bin/activate"]
        "#]],
    );
}
