//! Where a program finds itself: its step, its node, its GPUs and its files.

use std::rc::Rc;

use super::{FactKind, Usage, container, script};
use crate::commands::{Context, Outcome, RunId, StepId};
use crate::sched::{Job, Share};
use crate::shell::files::{Caller, FileSystem, path};
use crate::shell::{self, Launch, Position};
use crate::site::{GpuPower, NodeId, Site};
use crate::units::Megabytes;

/// A process's part of a job.
pub struct Place {
    pub run: RunId,
    pub step: StepId,
    pub job: Rc<Job>,
    /// What the job holds on this node.
    pub held: Share,
    /// What the step has of that.
    pub share: Share,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Card {
    /// On its node.
    pub index: u32,
    pub name: String,
    /// `None` where the site does not say.
    pub memory: Option<Megabytes>,
    pub power: GpuPower,
}

impl Place {
    /// How many tasks run the same command on this node.
    pub fn tasks(&self) -> u32 {
        if self.step == StepId::Batch { 1 } else { self.share.tasks.max(1) }
    }
}

impl Card {
    fn of(site: &Site, node: NodeId, index: u32) -> Self {
        let kind = site.node(node).gpus[index as usize];
        let specification = site.about.gpus.get(&site.gpu_types[kind.0]);
        Self {
            index,
            name: format!("NVIDIA {}", site.gpu_label(kind)),
            memory: specification.map(|card| Megabytes::from(card.memory_gb) * 1024),
            power: site.gpu_power(kind),
        }
    }
}

impl Context<'_> {
    /// `None` on a login node.
    pub(super) fn job_place(&self) -> Option<Place> {
        let (run, step) = self.place()?;
        let job = self.controller().job(run.job)?.clone();
        let node = self.site().node_named(&self.process.host)?;
        let held = job.allocation.as_ref()?.share_on(node)?.clone();
        let shares = self.cluster.jobs.step(run, step).map_or(&[][..], |step| &step.shares);
        let share = shares.iter().find(|share| share.node == node).unwrap_or(&held).clone();
        Some(Place { run, step, job, held, share })
    }

    pub(super) fn usage(&self) -> Option<&Usage> {
        Some(&self.cluster.jobs.run(self.place()?.0)?.usage)
    }

    pub(super) fn usage_mut(&mut self) -> Option<&mut Usage> {
        let (run, _) = self.place()?;
        Some(&mut self.cluster.jobs.run_mut(run)?.usage)
    }

    /// The GPUs of the step on this node.
    pub(super) fn cards(&self) -> Vec<Card> {
        let (site, Some(Place { share, .. })) = (self.site(), self.job_place()) else { return Vec::new() };
        share.gpu_indices().map(|index| Card::of(&site, share.node, index)).collect()
    }

    /// Those that CUDA shows to a program.
    pub(super) fn visible_cards(&self) -> Vec<Card> {
        let cards = if container::hides_driver(self) { Vec::new() } else { self.cards() };
        let Some(list) = self.variable("CUDA_VISIBLE_DEVICES") else { return cards };
        let listed: Vec<usize> = list.split(',').map_while(|number| number.trim().parse().ok()).collect();
        let by_index = |&number: &usize| cards.iter().find(|card| card.index as usize == number).cloned();
        // Slurm lists the node's own indices, and a script that sets the variable counts from 0.
        let is_from_slurm = listed.len() == cards.len() || self.variable("SLURM_STEP_ID").is_some();
        let from_slurm = listed.iter().map(by_index).collect::<Option<_>>().filter(|_| is_from_slurm);
        from_slurm.unwrap_or_else(|| listed.iter().map_while(|&number| cards.get(number).cloned()).collect())
    }

    pub(super) fn number(&self, variable: &str) -> Option<u32> {
        self.variable(variable)?.parse().ok()
    }

    pub(super) fn positions(&self) -> Vec<Position> {
        self.cluster.system.positions(self.pid)
    }

    pub(super) fn with_files<T>(&mut self, act: impl FnOnce(&mut FileSystem, Caller) -> T) -> T {
        let caller = Caller::new(&self.process.user, &self.process.cwd, self.now());
        act(&mut self.cluster.system.files, caller)
    }

    pub(super) fn exists(&mut self, file: &str) -> bool {
        self.with_files(|files, caller| files.metadata(caller, file).is_ok())
    }

    /// Whether what is unknown is taken to exist.
    pub(super) fn is_forgiving(&self) -> bool {
        self.process.lenient || script::description(&self.positions()).is_some()
    }

    /// Whether a program or its input is there, or may be taken to be.
    pub(super) fn finds(&mut self, file: &str) -> bool {
        let absolute = path::absolute(&self.process.cwd, file);
        let is_unmounted = |folder: &String| path::ancestors(&absolute).any(|above| above == folder);
        if self.place().is_some() && self.site().about.missing_on_compute_nodes.iter().any(is_unmounted) {
            self.note(FactKind::MissingPath(absolute));
            return false;
        }
        if self.exists(&container::outside(self, file)) {
            return true;
        }
        let is_assumed = self.is_forgiving();
        let file = file.to_owned();
        self.note(if is_assumed { FactKind::AssumedToExist(file) } else { FactKind::MissingPath(file) });
        is_assumed
    }

    /// Becomes another program, with these variables added.
    pub(super) fn hand_over(&mut self, command: &[String], variables: &[(&str, &str)]) -> Outcome {
        self.cluster.system.replace(
            self.pid,
            Launch::Command(command.to_vec()),
            self.with_variables(variables),
        );
        Outcome::Replaced
    }

    pub(super) fn with_variables(&self, variables: &[(&str, &str)]) -> shell::Context {
        let mut process = (*self.process).clone();
        for &(name, value) in variables {
            process.environment.retain(|(known, _)| known != name);
            process.environment.push((name.to_owned(), value.to_owned()));
        }
        process
    }

    /// Sets or unsets a variable in the shell that ran this command, as a shell function would.
    pub(super) fn export(&mut self, name: &str, value: Option<&str>) {
        let shell = self.cluster.system.caller(self.pid);
        self.cluster.system.export(shell, name, value);
    }

    /// Says that the playground's copy of a program cannot do this.
    pub(super) fn refuse(&mut self, what: &str) -> u8 {
        self.fail(&format!("{}: {what} is not supported in this playground", self.name()))
    }
}
