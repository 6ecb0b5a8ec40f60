//! Work left in the background when the script ends.

use crate::advice::checks::call::Call;
use crate::advice::checks::script::{Script, insert};
use crate::diagnostic::Diagnostic;

const CODE: &str = "missing-wait";

pub fn check(script: &Script) -> Option<Diagnostic> {
    // Whatever is in the background beside later work in the foreground is a server or a monitor.
    let last = script.work().next_back().filter(|call| call.setting.in_background)?;
    let is_awaited = |call: &Call| {
        call.outer().is("wait")
            && (call.line >= last.line || call.setting.in_function || last.setting.in_function)
    };
    let keeps_going = |call: &Call| {
        call.line > last.line && !call.setting.in_loop && !call.outer().is("echo printf date exit disown cd")
    };
    if script.calls().any(|call| is_awaited(call) || keeps_going(call))
        || script.mentions("kill")
        || !script.body.is_complete
    {
        return None;
    }
    let message = "The job ends when the script does, and Slurm then kills whatever is still in the background, even under nohup.";
    let found = Diagnostic::warning(CODE, script.line_span(last.line), message)
        .with_help("End the script with `wait`, or leave the & out.");
    let edits = (!script.mentions("exit disown")).then(|| insert(script.text.trim_end().len(), "\nwait"));
    Some(found.with_optional_fix("Add wait", edits))
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = [
        "-t 60 | nohup python a.py &",
        "-n 2 | for i in 1 2; do\n  srun -n 1 ./solve $i &\ndone\necho started",
    ];
    let sound = [
        "-t 60 | python a.py &\nwait",
        "-t 60 | python monitor.py &\npython a.py",
        "-t 60 | python server.py &\nsleep 600",
    ];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
        3: Warning: The job ends when the script does, and Slurm then kills whatever is still in the background, even under nohup.
          End the script with `wait`, or leave the & out.
          fix: Add wait: ["wait"]
        4: Warning: The job ends when the script does, and Slurm then kills whatever is still in the background, even under nohup.
          End the script with `wait`, or leave the & out.
          fix: Add wait: ["wait"]
    "#]],
    );
}
