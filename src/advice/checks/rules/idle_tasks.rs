//! Several nodes or tasks, and nothing that starts a program on them.

use super::thread_count;
use crate::advice::checks::script::{Script, TASK_OPTIONS};
use crate::diagnostic::{Diagnostic, Severity};

const CODE: &str = "idle-tasks";
const SPREADERS: &str =
    "srun ibrun aprun ssh pdsh mpirun mpiexec parallel deepspeed ray_ ray. dask spark  hostfile";
/// With these a program may spread itself, but torchrun never does.
const JOB_LAYOUT: &str = "nodelist ntasks nprocs";

pub fn check(script: &Script) -> Option<Diagnostic> {
    let (placed, work) = (script.placed.as_ref()?, script.work().next_back()?);
    let may_spread_itself = script.mentions(JOB_LAYOUT) && work.launcher().is_none();
    if script.mentions(SPREADERS) || may_spread_itself || script.runs_unknown_code() {
        return None;
    }
    let (nodes, tasks) = (placed.nodes(), placed.tasks());
    if nodes > 1 {
        let message =
            format!("The job is billed for {nodes} nodes, and without srun the script uses only the first.");
        let is_listed = script.request.nodes.is_none() && script.request.node_list.is_some();
        let help = if is_listed {
            "--nodelist asks for every node that it names. Add --nodes=1 to take any one of them."
        } else {
            "Start the program with srun if it can use several nodes, or else ask for one."
        };
        let span = script.span_of(&["nodes", "nodelist", "ntasks", "gpus"]);
        return Some(Diagnostic::warning(CODE, span, message).with_help(help));
    }
    if tasks < 2 || work.setting.in_background {
        return None;
    }
    // On one node the script has all the tasks' CPUs, which threads can use.
    let is_on_one_node = placed.job.shape.counts.max_nodes == Some(1) || script.request.tasks.is_none();
    let severity = if is_on_one_node { Severity::Note } else { Severity::Warning };
    let message = format!("The job asks for {tasks} tasks, and without srun its program is started once.");
    let threads = thread_count::excess(script).map_or(0, |excess| excess.threads);
    let cpus = placed.allocation.resources.cpus.max(threads);
    let help =
        format!("For threads, use --ntasks=1 and --cpus-per-task={cpus}, which keeps the CPUs on one node.");
    Some(Diagnostic::new(severity, CODE, script.span_of(TASK_OPTIONS), message).with_help(help))
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = [
        "-N 2 | python a.py",
        "-p a100 -w aisurrey[21-22] | python a.py",
        "-N 2 | first=$(scontrol show hostnames $SLURM_JOB_NODELIST | head -1)\ntorchrun --master_addr=$first a.py",
        "-n 8 | echo $SLURM_NTASKS\npython a.py",
        "-N 1 -n 8 | python a.py",
    ];
    let sound = [
        "-N 2 | srun python a.py",
        "-N 2 | bash launch.sh\npython a.py",
        "-n 2 | python a.py &\npython b.py &\nwait",
        "-c 8 | python a.py",
    ];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
            2: Warning: The job is billed for 2 nodes, and without srun the script uses only the first.
              Start the program with srun if it can use several nodes, or else ask for one.
            2: Warning: The job is billed for 2 nodes, and without srun the script uses only the first.
              --nodelist asks for every node that it names. Add --nodes=1 to take any one of them.
            2: Warning: The job is billed for 2 nodes, and without srun the script uses only the first.
              Start the program with srun if it can use several nodes, or else ask for one.
            2: Warning: The job asks for 8 tasks, and without srun its program is started once.
              For threads, use --ntasks=1 and --cpus-per-task=8, which keeps the CPUs on one node.
            2: Note: The job asks for 8 tasks, and without srun its program is started once.
              For threads, use --ntasks=1 and --cpus-per-task=8, which keeps the CPUs on one node.
        "#]],
    );
}
