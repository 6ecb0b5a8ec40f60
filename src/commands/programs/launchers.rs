//! Programs that start a worker for each GPU or task: `torchrun`, `accelerate`, `deepspeed` and `mpirun`.

use super::arguments::Arguments;
use super::model::{self, Device, Language, Profile};
use super::{FactKind, Intent, Launched, python};
use crate::commands::{Context, Outcome, StepId};
use crate::units::is_among;

/// The launchers' options that have no value.
const FLAGS: &str = "standalone m module no-python run-path use-env multi-gpu cpu use-deepspeed use-fsdp \
                     same-network debug q quiet no-local-rank force-multi no-ssh no-ssh-check";
const MPI_OPTIONS_WITH_VALUES: &str =
    "n np N c x H f host hosts hostfile machinefile map-by bind-to rank-by npernode ppn wdir";

const DEFAULT_PORT: &str = "29500";

/// A launcher's command line.
struct Launching<'a> {
    launcher: &'static str,
    options: Arguments<'a>,
    program: Profile,
}

pub fn launch(context: &mut Context) -> Outcome {
    let arguments = context.arguments.clone();
    let Some(Launching { launcher, options, mut program }) = Launching::read(context.name(), &arguments)
    else {
        let is_question =
            Arguments(&arguments).has(&["h", "help", "version"]) || context.name() == "accelerate";
        let usage = format!("usage: {} [OPTIONS] training_script [ARGUMENTS]", context.name());
        context.eprintln(&usage);
        return Outcome::Exit(if is_question { 0 } else { 2 });
    };
    let gpus = context.visible_cards().len() as u32;
    let nodes = options.value(&["nnodes", "num-machines", "num-nodes"]);
    let nodes = nodes.and_then(|range| range.split(':').next()?.parse().ok()).unwrap_or(1).max(1);
    let workers = match options.value(&["nproc-per-node", "num-gpus"]) {
        Some("gpu" | "auto") => gpus.max(1),
        Some(count) => match count.parse() {
            Ok(count @ 1..) => count,
            _ => {
                return python::raise(
                    context,
                    launcher,
                    &format!("ValueError: Unsupported nproc_per_node value: {count}"),
                );
            }
        },
        None if launcher == "torchrun" => 1,
        None => options.number(&["num-processes"]).map_or(gpus, |total| total / nodes).max(1),
    };
    let tasks = note_launch(context, launcher, workers, nodes);

    let port = options.value(&["master-port", "main-process-port"]).unwrap_or(DEFAULT_PORT);
    let picks_free_port = options.has(&["standalone"]) || options.value(&["rdzv-backend"]) == Some("c10d");
    if tasks > 1 && !picks_free_port && context.number("SLURM_LOCALID") > Some(0) {
        let exception = format!(
            "torch.distributed.DistNetworkError: The server socket has failed to listen on port {port}: \
             Address already in use"
        );
        return python::raise(context, launcher, &exception);
    }
    if program.device != Device::Cpu && !options.has(&["cpu"]) {
        program.device = Device::Gpu;
        if workers > gpus && gpus > 0 {
            return python::raise(context, &program.name, "RuntimeError: CUDA error: invalid device ordinal");
        }
    }
    program.workers = Some(workers);
    if options.has(&["m", "module"]) {
        model::start(context, program)
    } else {
        python::run_script(context, program)
    }
}

pub fn intent(name: &str, arguments: &[String]) -> Intent {
    Launching::read(name, arguments).map_or(Intent::Quick, |launching| Intent::Run(launching.program))
}

/// Under `srun`, Lightning wants one task for each GPU, and stops if it finds another number.
pub fn lightning_objection(context: &mut Context, program: &Profile) -> Option<String> {
    let devices = program.lightning_devices().filter(|_| program.workers.is_none())?;
    let nodes = Arguments(&program.arguments).number(&["trainer.num-nodes"]).unwrap_or(1);
    note_launch(context, "lightning", devices, nodes);
    let tasks = context.number("SLURM_NTASKS_PER_NODE").filter(|&tasks| tasks != devices)?;
    Some(format!(
        "ValueError: Lightning was given devices={devices}, but the job has --ntasks-per-node={tasks}. \
         The two must be equal."
    ))
}

/// All ranks are modelled as the one program, which has the whole of the job's first node.
pub fn mpirun(context: &mut Context) -> Outcome {
    context.note(FactKind::MpiLaunched);
    if let Some(advice) = &context.site().about.software.no_mpi {
        context.eprintln(advice);
        return Outcome::NotFound;
    }
    match mpi_command(&context.arguments.clone()) {
        [] => Outcome::Exit(context.fail(&format!("{}: no program was given", context.name()))),
        command => context.hand_over(command, &[]),
    }
}

pub fn mpi_command(mut arguments: &[String]) -> &[String] {
    loop {
        let option = arguments.first().and_then(|word| word.strip_prefix('-'));
        let length = match option.map(|name| name.trim_start_matches('-')) {
            None => return arguments,
            Some("mca" | "genv" | "env") => 3,
            Some(name) => 1 + usize::from(is_among(name, MPI_OPTIONS_WITH_VALUES)),
        };
        arguments = &arguments[length.min(arguments.len())..];
    }
}

impl<'a> Launching<'a> {
    fn read(name: &str, arguments: &'a [String]) -> Option<Self> {
        let (launcher, arguments) = match (name, arguments) {
            ("accelerate", [verb, rest @ ..]) if verb == "launch" => ("accelerate", rest),
            ("accelerate", _) => return None,
            ("deepspeed", _) => ("deepspeed", arguments),
            _ => ("torchrun", arguments),
        };
        let (options, rest) = Arguments(arguments).split(&|name| !is_among(name, FLAGS));
        let (script, arguments) = rest.split_first()?;
        let program = Profile { workers: Some(1), ..Profile::new(script, arguments, Language::Python) };
        Some(Self { launcher, options, program })
    }
}

/// Gives the number of tasks on this node that run the launcher.
fn note_launch(context: &mut Context, launcher: &'static str, workers: u32, nodes: u32) -> u32 {
    let Some(place) = context.job_place() else { return 1 };
    let (tasks, gpus, is_step) = (place.tasks(), place.share.gpus.count_ones(), place.step != StepId::Batch);
    context.note(FactKind::Launched(Launched { launcher, workers, nodes, tasks, gpus, is_step }));
    tasks
}
