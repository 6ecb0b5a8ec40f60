//! Which task goes where, and the variables that tell it so.

use super::{Plan, is_typed};
use crate::commands::environment::{comma_list, gpu_binding, repeat_counts};
use crate::commands::{Environment, Step};
use crate::request::{Reading, Request};
use crate::sched::{Job, Share};
use crate::shell;
use crate::site::Site;

/// The port on which `srun` would listen.
const PORT: u32 = 41_000;

/// For each of the step's nodes, the ranks of its tasks.
pub fn assign_ranks(request: &Request, shares: &[Share]) -> Vec<Vec<u32>> {
    let method = request.distribution.as_deref().unwrap_or_default();
    let in_a_row = match method.strip_prefix("plane=") {
        Some(size) => size.parse().unwrap_or(1).max(1),
        None if method.starts_with("cyclic") => 1,
        None => u32::MAX,
    };
    let (mut ranks, mut next) = (vec![Vec::new(); shares.len()], 0);
    while next < shares.iter().map(|share| share.tasks).sum() {
        for (share, ranks) in shares.iter().zip(&mut ranks) {
            let count = in_a_row.min(share.tasks - ranks.len() as u32);
            ranks.extend(next..next + count);
            next += count;
        }
    }
    ranks
}

/// What all of a step's tasks have.
pub fn of_step(plan: &Plan, process: &shell::Context, site: &Site, job: &Job, step: &Step) -> Environment {
    let request = &plan.reading.request;
    let mut environment = Environment::new(&process.environment);
    environment.set("SRUN_DEBUG", &if request.has("quiet") { 2 } else { 3 });
    if plan.owns_job {
        environment.describe_submission(&process.cwd, &process.host);
        environment.add_mpi_launchers();
        request.memory.inspect(|&memory| environment.describe_memory(memory));
        environment.set("SLURM_JOB_GROUP", &process.user);
    }
    let mut environment = environment.exported(request.export.as_deref());
    environment.describe_request(request);
    request.given.get("mpi").inspect(|kind| environment.set("SLURM_MPI_TYPE", kind));
    job.allocation.as_ref().inspect(|allocation| environment.describe_allocation(site, job, allocation));
    let tasks_per_node = repeat_counts(step.shares.iter().map(|share| share.tasks));
    environment.set_both(["SLURM_STEP_ID", "SLURM_STEPID"], &step.id);
    environment.set_both(["SLURM_NTASKS", "SLURM_NPROCS"], &step.tasks());
    environment.set_both(["SLURM_STEP_TASKS_PER_NODE", "SLURM_TASKS_PER_NODE"], &tasks_per_node);
    environment.set_both(["SLURM_STEP_NUM_NODES", "SLURM_NNODES"], &step.shares.len());
    environment.set("SLURM_STEP_NUM_TASKS", &step.tasks());
    environment.set("SLURM_STEP_NODELIST", &step.host_list(site));
    environment.set_both(["SLURM_LAUNCH_NODE_IPADDR", "SLURM_SRUN_COMM_HOST"], &"127.0.0.1");
    environment.set_both(["SLURM_SRUN_COMM_PORT", "SLURM_STEP_LAUNCHER_PORT"], &PORT);
    environment.set("SLURM_UMASK", &"0022");
    environment.set("SLURMD_DEBUG", &2);
    if request.has("label") {
        environment.set("SLURM_LABELIO", &1);
    }
    if is_typed(&plan.reading, "job-name") {
        environment.set("SLURM_JOB_NAME", &step.name);
    }
    distribution(plan, step).inspect(|method| environment.set("SLURM_DISTRIBUTION", method));
    request.tasks_per_gpu.inspect(|tasks| environment.set("SLURM_NTASKS_PER_TRES", tasks));
    if let Some(binding) = binding(&plan.reading).map(|binding| format!("gres/gpu:{binding}")) {
        environment.set_both(["SLURM_TRES_BIND", "SLURMD_TRES_BIND"], &binding);
    }
    environment
}

/// Adds what is one task's own. `ranks` are those on its node, and `local` its place among them.
pub fn describe_task(
    environment: &mut Environment,
    reading: &Reading,
    share: &Share,
    ranks: &[u32],
    local: usize,
) {
    environment.set("SLURM_PROCID", &ranks[local]);
    environment.set("SLURM_LOCALID", &local);
    environment.set("SLURM_GTIDS", &comma_list(ranks));
    let cards: Vec<u32> = share.gpu_indices().collect();
    environment.describe_gpus(
        share,
        &bound_cards(binding(reading).as_deref(), &cards, local),
        "SLURM_STEP_GPUS",
    );
}

fn distribution(plan: &Plan, step: &Step) -> Option<String> {
    let request = &plan.reading.request;
    if let Some(method) = &request.distribution {
        return method.split('=').next().map(str::to_owned);
    }
    let is_derived = request.tasks.is_none() && request.cpus_per_task.is_some();
    let is_spread = step.tasks() as usize <= step.shares.len() && !is_derived;
    (!plan.owns_job || request.memory.is_some())
        .then(|| if is_spread { "cyclic" } else { "block" }.to_owned())
}

fn binding(reading: &Reading) -> Option<String> {
    let request = &reading.request;
    let shared = || request.tasks_per_gpu.map(|tasks| format!("single:{tasks}"));
    gpu_binding(request)
        .filter(|_| !is_typed(reading, "gres") || is_typed(reading, "gpu-bind"))
        .or_else(shared)
}

/// Those of the step's cards on a node that one task sees.
fn bound_cards(binding: Option<&str>, cards: &[u32], local: usize) -> Vec<u32> {
    let (method, value) =
        binding.unwrap_or_default().trim_start_matches("verbose,").split_once(':').unwrap_or_default();
    let count = value.parse().unwrap_or(1).max(1);
    let from = |first: usize, count: usize| {
        cards.iter().copied().cycle().skip(first).take(count.min(cards.len())).collect()
    };
    match method {
        "per_task" => from(local.saturating_mul(count) % cards.len().max(1), count),
        "single" => from(local / count, 1),
        "map_gpu" => {
            let card = value.split(',').cycle().nth(local).and_then(|card| card.parse().ok());
            card.filter(|card| cards.contains(card)).map_or_else(|| from(0, 1), |card| vec![card])
        }
        _ => cards.to_vec(),
    }
}
