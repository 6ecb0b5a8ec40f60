//! `srun` with several tasks, for a program that shows no sign of sharing the work out.

use crate::advice::checks::call::Call;
use crate::advice::checks::script::Script;
use crate::diagnostic::Diagnostic;

const CODE: &str = "repeated-work";
const SIGNS: &str = "mpi procid localid rank master_ world ddp distrib lightning trainer strategy fsdp";

pub fn check(script: &Script, call: &Call) -> Option<Diagnostic> {
    let tasks = script.placed.as_ref()?.tasks();
    let is_script = call.inner().name().starts_with("python") || call.inner().is("Rscript matlab");
    if tasks < 2
        || !is_script
        || !call.runs_in_every_task()
        || call.launcher().is_some()
        || script.mentions(SIGNS)
    {
        return None;
    }
    let message = format!(
        "srun starts {tasks} copies of this program. Unless it shares the work out by rank, each does all of it."
    );
    let help = "For one program with several threads, use --ntasks=1 and --cpus-per-task.";
    Some(Diagnostic::note(CODE, script.line_span(call.line), message).with_help(help))
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = ["-n 4 | srun python a.py"];
    let sound =
        ["-n 1 -c 4 | srun python a.py", "-n 4 | srun python a.py --distributed", "-n 4 | srun ./solve"];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
        3: Note: srun starts 4 copies of this program. Unless it shares the work out by rank, each does all of it.
          For one program with several threads, use --ntasks=1 and --cpus-per-task.
    "#]],
    );
}
