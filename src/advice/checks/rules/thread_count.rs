//! More threads than CPUs.

use crate::advice::checks::call::Call;
use crate::advice::checks::script::Script;
use crate::diagnostic::{Diagnostic, Severity};
use crate::units::{count_of, is_among};

const CODE: &str = "thread-count";
const THREAD_VARIABLES: &str = "OMP_NUM_THREADS MKL_NUM_THREADS OPENBLAS_NUM_THREADS JULIA_NUM_THREADS";
const THREAD_OPTIONS: &[&str] =
    &["threads", "num-threads", "nthreads", "workers", "num-workers", "n-jobs", "cores", "cpus"];

/// The first line that starts more threads than its program has CPUs.
pub struct Excess {
    line: u32,
    pub threads: u32,
    cpus: u32,
}

pub fn check(script: &Script) -> Option<Diagnostic> {
    let Excess { line, threads, cpus } = excess(script)?;
    // A few more than there are CPUs is common, and does little harm.
    let severity = if threads >= 2 * cpus { Severity::Warning } else { Severity::Note };
    let message =
        format!("This starts {threads} threads or workers, which have to share {}.", count_of(cpus, "CPU"));
    let help = format!(
        "Set --cpus-per-task={threads}, and pass \"$SLURM_CPUS_PER_TASK\" here so that the two stay equal."
    );
    Some(Diagnostic::new(severity, CODE, script.line_span(line), message).with_help(help))
}

pub fn excess(script: &Script) -> Option<Excess> {
    let share = script.placed.as_ref()?.first_share();
    let tasks = if script.calls().any(Call::runs_in_every_task) { share.tasks.max(1) } else { 1 };
    // With --overcommit there may be more tasks than CPUs.
    let cpus = (share.cpus / tasks).max(1);
    let variables =
        script.body.variables.iter().filter(|it| it.is_certain && is_among(&it.name, THREAD_VARIABLES));
    let from_variables = variables.filter_map(|it| Some((it.line, it.value.parse().ok()?)));
    let local = script.calls().filter(|call| call.layer("sbatch snakemake nextflow").is_none());
    let from_options =
        local.filter_map(|call| Some((call.line, call.inner().arguments().number(THREAD_OPTIONS)?)));
    let (line, threads): (u32, u32) =
        from_variables.chain(from_options).find(|&(_, threads)| threads > cpus)?;
    Some(Excess { line, threads, cpus })
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = [
        "-c 2 | export OMP_NUM_THREADS=16\n./solve",
        "-t 60 | python a.py --num_workers 8",
        "-c 6 | python a.py --workers=8",
    ];
    let sound = [
        "-c 8 | export OMP_NUM_THREADS=8\n./solve",
        "-c 2 | python a.py --workers \"$SLURM_CPUS_PER_TASK\"",
        "-N 1 -n 8 -O | export OMP_NUM_THREADS=1\nsrun ./solve",
    ];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
        3: Warning: This starts 16 threads or workers, which have to share 2 CPUs.
          Set --cpus-per-task=16, and pass "$SLURM_CPUS_PER_TASK" here so that the two stay equal.
        3: Warning: This starts 8 threads or workers, which have to share 1 CPU.
          Set --cpus-per-task=8, and pass "$SLURM_CPUS_PER_TASK" here so that the two stay equal.
        3: Note: This starts 8 threads or workers, which have to share 6 CPUs.
          Set --cpus-per-task=8, and pass "$SLURM_CPUS_PER_TASK" here so that the two stay equal.
    "#]],
    );
}
