//! A warning signal that does not reach whatever is meant to catch it.

use crate::advice::checks::script::Script;
use crate::diagnostic::Diagnostic;
use crate::request::set_option;
use crate::units::{format_duration_words, is_among, parse_signal, signal_name};

const CODE: &str = "signal-misses";

pub fn check(script: &Script) -> Option<Diagnostic> {
    let trap_for = |number: u8| script.calls().find(|call| call.trapped_signals().contains(&number));
    let Some(signal) = script.request.signal else {
        let trap = trap_for(parse_signal("USR1")?)
            .filter(|_| !script.text.contains("--signal") && !script.mentions("kill"))?;
        let found = Diagnostic::warning(
            CODE,
            script.line_span(trap.line),
            "Slurm sends no USR1 unless the job asks for it, so this trap never runs.",
        );
        return script.read.submission.as_ref().map(|_| {
            found.with_help("Add --signal=B:USR1@300 to be told five minutes before the time limit.")
        });
    };
    let (option, name) = (script.option("signal")?, signal_name(signal.number)?);
    let found =
        |message: String, help: &str| Diagnostic::warning(CODE, option.span.clone(), message).with_help(help);
    let is_seen = !script.runs_unknown_code() && script.work().next().is_some();
    if let Some(placed) = script.placed.as_ref().filter(|placed| signal.before_end >= placed.time_limit) {
        let message = format!(
            "The warning is due {} before the end of a job of {}, so it comes as the job starts.",
            format_duration_words(signal.before_end),
            format_duration_words(placed.time_limit)
        );
        return Some(found(message, "The number after @ is seconds before the time limit."));
    }
    match (signal.batch_only, trap_for(signal.number)) {
        (false, Some(trap)) => {
            let message = format!(
                "Without B:, {name} goes only to srun's steps, and the trap on line {} never hears it.",
                trap.line
            );
            let edits = (!script.mentions("srun"))
                .then(|| set_option(script.text, "signal", Some(&format!("B:{}", option.text()))));
            Some(found(message, "B: sends it to the batch shell.").with_optional_fix("Add B:", edits))
        }
        (false, None) if is_seen && !script.mentions("srun mpirun") => Some(found(
            format!("{name} goes only to srun's steps, and this script starts none."),
            "Start the program with srun, or add B: and a trap.",
        )),
        (true, None)
            if is_seen
                && script.calls().all(|call| !call.outer().is("exec"))
                && !is_among(name, "TERM INT KILL") =>
        {
            Some(found(
                format!(
                    "B: sends {name} to the batch shell, which has no trap for it and so dies. The program never hears it."
                ),
                "Trap the signal and pass it on, or start the program with `exec`.",
            ))
        }
        _ => None,
    }
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = [
        "--signal=USR1@60 | trap 'echo soon' USR1\npython a.py &\nwait",
        "--signal=USR1@60 | python a.py",
        "--signal=B:USR1@60 | python a.py",
        "-t 60 | trap 'echo soon' USR1",
        "-t 5 --signal=USR1@600 | srun python a.py",
    ];
    let sound = [
        "--signal=USR1@60 | srun python a.py",
        "--signal=B:USR1@60 | exec python a.py",
        "-t 60 | trap 'rm x' TERM",
    ];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r##"
        2: Warning: Without B:, USR1 goes only to srun's steps, and the trap on line 3 never hears it.
          B: sends it to the batch shell.
          fix: Add B:: ["#SBATCH --signal=B:USR1@60"]
        2: Warning: USR1 goes only to srun's steps, and this script starts none.
          Start the program with srun, or add B: and a trap.
        2: Warning: B: sends USR1 to the batch shell, which has no trap for it and so dies. The program never hears it.
          Trap the signal and pass it on, or start the program with `exec`.
        3: Warning: Slurm sends no USR1 unless the job asks for it, so this trap never runs.
          Add --signal=B:USR1@300 to be told five minutes before the time limit.
        2: Warning: The warning is due 10 min before the end of a job of 5 min, so it comes as the job starts.
          The number after @ is seconds before the time limit.
    "##]],
    );
}
