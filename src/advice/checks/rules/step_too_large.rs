//! An `srun` that asks for more than its job has.

use crate::advice::checks::call::Call;
use crate::advice::checks::script::Script;
use crate::diagnostic::Diagnostic;
use crate::units::count_of;

const CODE: &str = "step-too-large";

pub fn check(script: &Script, call: &Call) -> Option<Diagnostic> {
    let (srun, placed) = (call.layer("srun")?, script.placed.as_ref()?);
    let (arguments, all) = (srun.arguments(), &placed.allocation.resources);
    let tasks = arguments.number(&["n", "ntasks"]);
    let cpus = tasks.unwrap_or(1).saturating_mul(arguments.number(&["c", "cpus-per-task"]).unwrap_or(1));
    let gres = arguments.value(&["gres"]).and_then(|gres| gres.strip_prefix("gpu:")?.parse().ok());
    let amounts = [
        ("node", arguments.number(&["N", "nodes"]), all.nodes),
        ("CPU", Some(cpus).filter(|_| !arguments.has(&["O", "overcommit"])), all.cpus),
        ("GPU", arguments.number(&["G", "gpus"]).or(gres), all.gpus),
    ];
    let (noun, asked, held) = amounts.into_iter().find(|&(_, asked, held)| asked > Some(held))?;
    let message = format!("This step asks for {}, and the job has {held}.", count_of(asked?, noun));
    let help = "srun can only share out what the #SBATCH lines asked for. Ask for it there.";
    (!script.leaves_to_command_line(&[" -", "--"]))
        .then(|| Diagnostic::warning(CODE, script.line_span(call.line), message).with_help(help))
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = [
        "-n 2 | srun -n 4 ./solve",
        "-t 60 | srun --gres=gpu:1 ./solve",
        "-N 1 -n 2 | srun --nodes=2 ./solve",
    ];
    let sound = ["-n 4 | srun -n 2 -c 2 ./solve", "-n 2 | srun -O -n 4 ./solve", "-t 60 | srun ./solve -n 4"];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
        3: Warning: This step asks for 4 CPUs, and the job has 2.
          srun can only share out what the #SBATCH lines asked for. Ask for it there.
        3: Warning: This step asks for 1 GPU, and the job has 0.
          srun can only share out what the #SBATCH lines asked for. Ask for it there.
        3: Warning: This step asks for 2 nodes, and the job has 1.
          srun can only share out what the #SBATCH lines asked for. Ask for it there.
    "#]],
    );
}
