//! What programs notice about a job while it runs, kept for those who advise on it.

use crate::commands::Context;

/// A script that has this many has made its point.
const MAX_FACTS: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fact {
    /// Of the job's script.
    pub line: u32,
    pub kind: FactKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FactKind {
    /// `conda activate` failed, because nothing had set conda up in this shell.
    CondaNotInitialised,
    /// A container was started without `--nv` in a step that has GPUs.
    ContainerWithoutGpus,
    /// This program needs a GPU, and the step has none.
    NoGpu(String),
    Launched(Launched),
    /// `mpirun` or its like was run, whether or not the site has it.
    MpiLaunched,
    /// `module` was run at a site that has no such command.
    NoModules,
    /// This program, script or image is unknown, and was taken to exist.
    AssumedToExist(String),
    /// This path was needed, and the node lacks it.
    MissingPath(String),
}

/// A launcher of distributed training, and what it found on its node.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Launched {
    /// `torchrun`, `accelerate`, `deepspeed` or `lightning`.
    pub launcher: &'static str,
    /// The workers that it wants on each node.
    pub workers: u32,
    /// The nodes that it expects.
    pub nodes: u32,
    /// The tasks of its step on this node, each of which runs the launcher.
    pub tasks: u32,
    pub gpus: u32,
    /// Whether `srun` started it.
    pub is_step: bool,
}

impl Context<'_> {
    pub(super) fn note(&mut self, kind: FactKind) {
        let fact = Fact { line: super::script::line(&self.positions()), kind };
        if let Some(usage) = self.usage_mut()
            && usage.facts.len() < MAX_FACTS
            && usage.facts.iter().all(|known| *known != fact)
        {
            usage.facts.push_back_mut(fact);
        }
    }
}
