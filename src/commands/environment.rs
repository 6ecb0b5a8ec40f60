//! The variables that Slurm gives to a job's processes.

use std::collections::BTreeMap;
use std::fmt::Display;

use super::programs::load_modules;
use super::storage::{folders_of, job_folders};
use crate::request::{Memory, Request};
use crate::sched::{Allocation, Job, Share, deal};
use crate::site::{Site, StorageKind};

/// Options whose value reaches the job as it was written.
const COPIED_OPTIONS: [(&str, &str); 12] = [
    ("cpus-per-gpu", "SLURM_CPUS_PER_GPU"),
    ("distribution", "SLURM_DISTRIBUTION"),
    ("gpu-freq", "SLURM_GPU_FREQ"),
    ("gpus", "SLURM_GPUS"),
    ("gpus-per-node", "SLURM_GPUS_PER_NODE"),
    ("gpus-per-socket", "SLURM_GPUS_PER_SOCKET"),
    ("mem-bind", "SLURM_MEM_BIND"),
    ("ntasks-per-core", "SLURM_NTASKS_PER_CORE"),
    ("ntasks-per-gpu", "SLURM_NTASKS_PER_GPU"),
    ("ntasks-per-node", "SLURM_NTASKS_PER_NODE"),
    ("ntasks-per-socket", "SLURM_NTASKS_PER_SOCKET"),
    ("threads-per-core", "SLURM_THREADS_PER_CORE"),
];

/// What makes the launchers of MPI libraries use `srun`.
const MPI_LAUNCHERS: [(&str, &str); 6] = [
    ("HYDRA_BOOTSTRAP", "slurm"),
    ("HYDRA_LAUNCHER_EXTRA_ARGS", "--external-launcher"),
    ("I_MPI_HYDRA_BOOTSTRAP", "slurm"),
    ("I_MPI_HYDRA_BOOTSTRAP_EXEC_EXTRA_ARGS", "--external-launcher"),
    ("OMPI_MCA_plm_slurm_args", "--external-launcher"),
    ("PRTE_MCA_plm_slurm_args", "--external-launcher"),
];

const DEVICE_LISTS: [&str; 4] =
    ["CUDA_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL", "ROCR_VISIBLE_DEVICES", "ZE_AFFINITY_MASK"];

#[derive(Clone, Debug, Default)]
pub struct Environment(BTreeMap<String, String>);

pub fn home_of(site: &Site, user: &str) -> String {
    if user == crate::shell::files::ROOT {
        return "/root".to_owned();
    }
    let area = site.about.storage.iter().find(|area| area.kind == StorageKind::Home);
    area.map_or_else(|| format!("/home/{user}"), |area| area.path_for(user))
}

/// A process of `user` who has just logged in.
pub fn login(site: &Site, user: &str) -> crate::shell::Context {
    crate::shell::Context {
        user: user.to_owned(),
        host: site.first_host_of(user).to_owned(),
        cwd: home_of(site, user),
        environment: Environment::at_login(site, user).to_list(),
        ..Default::default()
    }
}

impl Environment {
    pub fn new(variables: &[(String, String)]) -> Self {
        Self(variables.iter().cloned().collect())
    }

    /// What a user has on logging in.
    pub fn at_login(site: &Site, user: &str) -> Self {
        let mut environment = Self::default();
        environment.become_user(site, user);
        environment.set("SHELL", &"/bin/bash");
        environment.set("PATH", &"/usr/local/bin:/usr/bin:/usr/sbin");
        environment.set("LSF_BINDIR", &super::jobtab::SCRIPT_FOLDER);
        environment.set("LANG", &"C.UTF-8");
        environment.set("TZ", &"UTC");
        environment.add_site_settings(site);
        environment
    }

    /// The site's own variables and default modules.
    pub fn add_site_settings(&mut self, site: &Site) {
        site.about.software.environment.iter().for_each(|(name, value)| self.set(name, value));
        load_modules(&site.about.modules, &site.about.modules.default, self);
    }

    pub fn become_user(&mut self, site: &Site, user: &str) {
        self.set("HOME", &home_of(site, user));
        self.set("LOGNAME", &user);
        self.set("USER", &user);
        for area in &site.about.storage {
            if let (Some(name), Some((folder, _))) = (&area.variable, folders_of(site, area, user).first()) {
                self.set(name, folder);
            }
        }
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub fn set(&mut self, name: &str, value: &dyn Display) {
        self.0.insert(name.to_owned(), value.to_string());
    }

    pub fn set_default(&mut self, name: &str, value: &str) {
        self.0.entry(name.to_owned()).or_insert_with(|| value.to_owned());
    }

    pub fn remove(&mut self, name: &str) {
        self.0.remove(name);
    }

    pub fn to_list(&self) -> Vec<(String, String)> {
        self.clone().into_list()
    }

    pub fn into_list(self) -> Vec<(String, String)> {
        self.0.into_iter().collect()
    }

    /// What `--export` lets through. Slurm's own variables always pass.
    pub fn exported(self, export: Option<&str>) -> Self {
        let items = split_outside_quotes(export.unwrap_or("ALL"));
        let mut exported = self;
        if !items.iter().any(|item| item.eq_ignore_ascii_case("ALL")) {
            exported.0.retain(|name, _| name.starts_with("SLURM_") || items.contains(&name.as_str()));
        }
        if !items.first().is_some_and(|first| first.eq_ignore_ascii_case("NONE")) {
            items
                .iter()
                .filter_map(|item| item.split_once('='))
                .for_each(|(name, value)| exported.set(name, &value));
        }
        exported
    }

    /// What `sbatch`, `srun` and `salloc` each add for the job that they ask for.
    pub fn describe_submission(&mut self, folder: &str, host: &str) {
        self.set("SLURM_SUBMIT_DIR", &folder);
        self.set("SLURM_SUBMIT_HOST", &host);
        self.set("SLURM_CONF", &"/etc/slurm/slurm.conf");
    }

    pub fn add_mpi_launchers(&mut self) {
        MPI_LAUNCHERS.iter().for_each(|(name, value)| self.set_default(name, value));
    }

    /// The options that a later `srun` should inherit.
    pub fn describe_request(&mut self, request: &Request) {
        for (option, variable) in COPIED_OPTIONS {
            request.given.get(option).inspect(|value| self.set(variable, value));
        }
        request.cpus_per_task.inspect(|cpus| self.set("SLURM_CPUS_PER_TASK", cpus));
        let cpus = request.cpus_per_task.map(|cpus| format!("cpu={cpus}"));
        let per_task: Vec<String> = cpus.into_iter().chain(request.tres_per_task.clone()).collect();
        if !per_task.is_empty() {
            self.set("SLURM_TRES_PER_TASK", &per_task.join(","));
        }
        gpu_binding(request).inspect(|binding| self.set("SLURM_TRES_BIND", &format!("gres/gpu:{binding}")));
        request
            .export
            .as_ref()
            .filter(|list| !list.eq_ignore_ascii_case("ALL"))
            .inspect(|list| self.set("SLURM_EXPORT_ENV", list));
        self.describe_container(request);
        if request.overcommit {
            self.set("SLURM_OVERCOMMIT", &1);
        }
    }

    pub fn describe_memory(&mut self, memory: Memory) {
        let (name, size) = match memory {
            Memory::PerNode(size) => ("SLURM_MEM_PER_NODE", size),
            Memory::PerCpu(size) => ("SLURM_MEM_PER_CPU", size),
            Memory::PerGpu(size) => ("SLURM_MEM_PER_GPU", size),
        };
        if size > 0 {
            self.set(name, &size);
        }
    }

    pub fn describe_allocation(&mut self, site: &Site, job: &Job, allocation: &Allocation) {
        let shares = &allocation.shares;
        self.set_both(["SLURM_JOB_ID", "SLURM_JOBID"], &job.id);
        self.set_both(["SLURM_JOB_NODELIST", "SLURM_NODELIST"], &allocation.host_list(site));
        self.set_both(["SLURM_JOB_NUM_NODES", "SLURM_NNODES"], &shares.len());
        self.set("SLURM_CLUSTER_NAME", &site.config.cluster_name);
        self.set("SLURM_JOB_NAME", &job.name);
        self.set("SLURM_JOB_ACCOUNT", &site.accounts.association(job.association).account);
        self.set("SLURM_JOB_QOS", &site.accounts.qos(job.qos).name);
        self.set("SLURM_JOB_PARTITION", &site.partition(allocation.partition).name);
        self.set("SLURM_JOB_CPUS_PER_NODE", &repeat_counts(shares.iter().map(|share| share.cpus)));
        job.request.reservation.as_ref().inspect(|name| self.set("SLURM_JOB_RESERVATION", name));
        job.request.licenses.as_ref().inspect(|list| self.set("SLURM_JOB_LICENSES", list));

        let request = &job.request;
        let is_counted = request.tasks.or(request.tasks_per_node).or(request.tasks_per_gpu).is_some()
            || job.shape.gpus.per_job > 0 && job.shape.gpus.per_task > 0;
        let mut tasks: Vec<u32> = shares
            .iter()
            .map(|share| (share.cpus / request.cpus_per_task.unwrap_or(1).max(1)).max(1))
            .collect();
        if is_counted {
            let total = shares.iter().map(|share| share.tasks).sum();
            self.set_both(["SLURM_NTASKS", "SLURM_NPROCS"], &total);
            let most = request.tasks_per_node.unwrap_or(u32::MAX);
            tasks.iter_mut().for_each(|room| *room = if request.overcommit { most } else { most.min(*room) });
            tasks = deal(total, &tasks);
        }
        self.set("SLURM_TASKS_PER_NODE", &repeat_counts(tasks.into_iter()));
    }

    /// What a node adds for any task that it starts, a batch script included.
    pub fn describe_node(&mut self, site: &Site, job: &Job, share: &Share) {
        let (node, user) = (&site.node(share.node).name, site.accounts.user(job.user));
        self.set_both(["SLURMD_NODENAME", "SLURM_TOPOLOGY_ADDR"], node);
        self.set("SLURM_TOPOLOGY_ADDR_PATTERN", &"node");
        self.set("SLURM_CPUS_ON_NODE", &share.cpus);
        self.set("SLURM_JOB_USER", &user.name);
        self.set_both(["SLURM_JOB_UID", "SLURM_JOB_GID"], &user.uid);
        self.set("SLURM_JOB_START_TIME", &job.start_time.unwrap_or_default());
        self.set("SLURM_JOB_END_TIME", &job.end_time.unwrap_or_default());
        self.set("SLURM_PRIO_PROCESS", &0);
        self.set_default("SLURM_OOM_KILL_STEP", "0");
        self.set_default("TMPDIR", "/tmp");
        for (area, folder) in job_folders(site, job) {
            area.variable.iter().for_each(|name| self.set(name, &folder));
        }
    }

    /// Shows a task `visible` out of the cards in `share`, and lists them in the variable `list` too.
    pub fn describe_gpus(&mut self, share: &Share, visible: &[u32], list: &str) {
        let names = DEVICE_LISTS.into_iter().chain([list]);
        if visible.is_empty() {
            return names.chain(["SLURM_GPUS_ON_NODE"]).for_each(|name| self.remove(name));
        }
        names.for_each(|name| self.set(name, &comma_list(visible)));
        self.set("SLURM_GPUS_ON_NODE", &share.gpus.count_ones());
    }

    pub fn set_both(&mut self, names: [&str; 2], value: &dyn Display) {
        names.into_iter().for_each(|name| self.set(name, value));
    }
}

/// How a step's GPUs are shared out among its tasks, as `--gpu-bind` would say it.
pub fn gpu_binding(request: &Request) -> Option<String> {
    let general = || Some(request.given.get("tres-bind")?.strip_prefix("gres/gpu:")?.to_owned());
    let implied = || {
        let item = request.tres_per_task.as_deref()?.split(',').find(|item| item.starts_with("gres/gpu"))?;
        Some(format!("per_task:{}", item.rsplit(['=', ':']).next()?))
    };
    request.given.get("gpu-bind").cloned().or_else(general).or_else(implied)
}

pub fn comma_list(numbers: &[u32]) -> String {
    numbers.iter().map(u32::to_string).collect::<Vec<_>>().join(",")
}

/// `4,4,4,1` as `4(x3),1`.
pub fn repeat_counts(counts: impl Iterator<Item = u32>) -> String {
    let counts: Vec<u32> = counts.collect();
    let describe = |run: &[u32]| match run.len() {
        1 => run[0].to_string(),
        length => format!("{}(x{length})", run[0]),
    };
    counts.chunk_by(|a, b| a == b).map(describe).collect::<Vec<_>>().join(",")
}

/// A comma inside quotes belongs to the value. Slurm leaves the quotes in.
fn split_outside_quotes(list: &str) -> Vec<&str> {
    let mut quote = None;
    let is_separator = |character: char| {
        match quote {
            None if character == '\'' || character == '"' => quote = Some(character),
            Some(open) if open == character => quote = None,
            _ => {}
        }
        character == ',' && quote.is_none()
    };
    list.split(is_separator).collect()
}
