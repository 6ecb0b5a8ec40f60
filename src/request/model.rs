//! The request that reaches the controller. Names are still text: only a site can judge them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::units::{Megabytes, Seconds, Time};

/// What the user gave, and no defaults: `None` means that the option was left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub name: Option<String>,
    /// Comma-separated, as written.
    pub partition: Option<String>,
    pub account: Option<String>,
    pub qos: Option<String>,
    pub reservation: Option<String>,
    /// Whole minutes, in seconds, or `UNLIMITED`.
    pub time_limit: Option<Seconds>,
    pub time_min: Option<Seconds>,
    pub begin: Option<Time>,
    pub deadline: Option<Time>,

    /// The least and the most; `-N 2` is `(2, 2)`.
    pub nodes: Option<(u32, u32)>,
    pub tasks: Option<u32>,
    pub tasks_per_node: Option<u32>,
    pub tasks_per_gpu: Option<u32>,
    pub cpus_per_task: Option<u32>,
    pub cpus_per_gpu: Option<u32>,
    pub min_cpus_per_node: Option<u32>,
    pub sockets_per_node: Option<u32>,
    pub cores_per_socket: Option<u32>,
    /// `--hint=nomultithread` makes this 1.
    pub threads_per_core: Option<u32>,
    pub memory: Option<Memory>,
    pub tmp_disk: Option<Megabytes>,

    /// The next four are Slurm's own strings, as `scontrol` shows them: `gres/gpu:a100:2`.
    /// The controller reads them, because its refusals depend on the site.
    pub tres_per_job: Option<String>,
    pub tres_per_node: Option<String>,
    pub tres_per_socket: Option<String>,
    /// Without the `cpu=N` that `--cpus-per-task` adds in Slurm's output: `gres/gpu=2`.
    pub tres_per_task: Option<String>,

    pub constraint: Option<String>,
    pub prefer: Option<String>,
    /// Host list expressions.
    pub node_list: Option<String>,
    pub exclude: Option<String>,
    pub licenses: Option<String>,
    pub sharing: Sharing,
    pub contiguous: bool,
    pub spread: bool,
    pub use_min_nodes: bool,
    pub overcommit: bool,
    /// `--distribution`, as written.
    pub distribution: Option<String>,

    /// As written; the controller reads both.
    pub array: Option<String>,
    pub dependency: Option<String>,
    pub kill_on_invalid_dependency: Option<bool>,
    pub hold: bool,
    pub nice: i32,
    /// `--priority`, for operators.
    pub priority: Option<u32>,
    pub requeue: Option<bool>,
    /// `--no-kill`: the job outlives the loss of a node.
    pub survives_node_failure: bool,
    pub signal: Option<WarningSignal>,

    /// File name patterns, as written.
    pub output: Option<String>,
    pub error: Option<String>,
    pub input: Option<String>,
    /// `--open-mode=append`.
    pub append: bool,
    pub chdir: Option<String>,
    pub export: Option<String>,
    pub comment: Option<String>,
    pub mail_user: Option<String>,
    /// Slurm's names in Slurm's order, with `ALL` spelt out.
    pub mail_types: Vec<String>,

    /// The last value of every option given, by its long name; "" for a flag.
    pub given: BTreeMap<String, String>,
}

impl Request {
    /// Whether an option was given, by its long name.
    pub fn has(&self, option: &str) -> bool {
        self.given.contains_key(option)
    }

    /// The number that an option's value begins with, as for `--jobid` and `--immediate=5`.
    /// `if_bare` stands in when the option was given without a value.
    pub fn number(&self, option: &str, if_bare: u32) -> Option<u32> {
        let value = self.given.get(option)?;
        Some(if value.is_empty() { if_bare } else { super::numbers::leading_integer(value).0 as u32 })
    }
}

/// 0 asks for all the memory of each node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[expect(clippy::enum_variant_names, reason = "they read as Slurm's options do")]
pub enum Memory {
    PerNode(Megabytes),
    PerCpu(Megabytes),
    PerGpu(Megabytes),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Sharing {
    #[default]
    Default,
    Oversubscribe,
    Exclusive,
    /// `--exclusive=user`: only the same user's jobs may share the nodes.
    SameUser,
}

/// `--signal=[B:]SIGNAL[@SECONDS]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WarningSignal {
    pub number: u8,
    pub before_end: Seconds,
    /// `B:` signals the batch shell alone; otherwise only steps are signalled.
    pub batch_only: bool,
}
