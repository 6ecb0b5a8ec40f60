//! MPI at a site that has none.

use crate::advice::checks::call::{Call, MPI_LAUNCHERS};
use crate::advice::checks::script::Script;
use crate::commands::programs::FactKind;
use crate::diagnostic::Diagnostic;

const CODE: &str = "no-mpi";

pub fn check(script: &Script) -> Option<Diagnostic> {
    let advice = script.site.about.software.no_mpi.as_ref()?;
    let asks_srun = |call: &Call| {
        call.layer("srun")
            .and_then(|srun| srun.arguments().value(&["mpi"]))
            .is_some_and(|kind| kind != "none")
    };
    let call = script
        .calls()
        .find(|call| !call.setting.is_tested && (call.layer(MPI_LAUNCHERS).is_some() || asks_srun(call)));
    let seen = script.observed.facts.iter().find(|fact| fact.kind == FactKind::MpiLaunched);
    let line = call.map(|call| call.line).or(seen.map(|fact| fact.line))?;
    Some(
        Diagnostic::warning(
            CODE,
            script.line_span(line),
            "This starts an MPI program, and the cluster has no MPI.",
        )
        .with_help(advice),
    )
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = ["-n 4 | mpirun -np 4 ./solve", "-n 4 | srun --mpi=pmix ./solve"];
    let sound = ["-n 4 | srun --mpi=none ./solve", "-t 60 | echo mpirun"];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
        3: Warning: This starts an MPI program, and the cluster has no MPI.
          AISurrey does not support MPI. The university's Eureka2 cluster does.
        3: Warning: This starts an MPI program, and the cluster has no MPI.
          AISurrey does not support MPI. The university's Eureka2 cluster does.
    "#]],
    );
}
