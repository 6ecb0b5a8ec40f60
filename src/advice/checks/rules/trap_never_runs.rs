//! A trap for Slurm's warning, held up by a program in the foreground.

use crate::advice::checks::call::Call;
use crate::advice::checks::script::{Script, insert};
use crate::diagnostic::Diagnostic;

const CODE: &str = "trap-never-runs";

pub fn check(script: &Script) -> Option<Diagnostic> {
    let signal = script.request.signal.filter(|signal| signal.batch_only)?;
    let trap = script.calls().find(|call| call.trapped_signals().contains(&signal.number))?;
    if script.mentions("wait") && script.work().any(|call| call.setting.in_background) {
        return None;
    }
    // Between the rounds of a loop, the trap does get its turn.
    let holds_trap = |call: &&Call| {
        call.line > trap.line
            && !(call.setting.in_background || call.setting.in_function || call.setting.in_loop)
    };
    let call = script.work().rfind(holds_trap)?;
    let message = format!(
        "Bash holds the trap on line {} until this command ends, so the job reaches its time limit first.",
        trap.line
    );
    let found = Diagnostic::warning(CODE, script.line_span(call.line), message)
        .with_help("Start the program with & and follow it with `wait`, so that the trap can run.");
    let command = script.command_span(call.line);
    let text = script.text[command.clone()].replace("2>&1", "");
    let is_plain = !text.contains([';', '&', '|', '#', '<', '('])
        && !call.outer().is("exec")
        && script.body.quoting.iter().all(|span| !span.contains(&command.start));
    Some(found.with_optional_fix(
        "Run it in the background, and wait",
        is_plain.then(|| insert(command.end, " &\nwait $!")),
    ))
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = ["--signal=B:USR1@60 | trap 'echo soon' SIGUSR1\npython a.py \\\n  --fast"];
    let sound = [
        "--signal=B:USR1@60 | trap 'echo soon' USR1\npython a.py &\nwait",
        "-t 60 | trap 'rm x' EXIT TERM\npython a.py",
    ];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
        4: Warning: Bash holds the trap on line 3 until this command ends, so the job reaches its time limit first.
          Start the program with & and follow it with `wait`, so that the trap can run.
          fix: Run it in the background, and wait: ["  --fast &", "wait $!"]
    "#]],
    );
}
