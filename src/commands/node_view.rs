//! A node as `sinfo` and `scontrol` see it.

use crate::sched::{Controller, NodeNote, NodeUse, Power, Reservation};
use crate::site::{GpuTypeId, Node, NodeId, Partition, Site, UserId};
use crate::units::{Megabytes, format_ranges};

pub const NO_RESERVATIONS: &str = "No reservations in the system\n";

pub struct NodeView<'a> {
    pub site: &'a Site,
    pub id: NodeId,
    pub node: &'a Node,
    pub used: NodeUse,
    pub state: NodeState,
    pub note: Option<&'a NodeNote>,
    /// One that is in force now.
    pub reservation: Option<&'a Reservation>,
}

/// The order of the fields is the order in which `sinfo` sorts by state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NodeState {
    pub power: Power,
    pub cloud: bool,
    /// Backfill is keeping it for a waiting job.
    pub planned: bool,
    pub maintenance: bool,
    pub completing: bool,
    pub drain: bool,
    pub reserved: bool,
    pub base: BaseState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum BaseState {
    Down,
    Idle,
    Allocated,
    Mixed,
}

impl<'a> NodeView<'a> {
    /// Every node, by id.
    pub fn all(controller: &'a Controller) -> Vec<Self> {
        let (site, now, plans): (&Site, _, _) = (controller.site(), controller.now(), controller.plans());
        let view = |id| {
            let (node, status, used) = (site.node(id), controller.node(id), controller.node_use(id));
            let holds_node = |reservation: &&Reservation| {
                reservation.overlaps(now, now + 1) && reservation.nodes.contains(id)
            };
            let reservations = || controller.reservations().iter().filter(holds_node);
            let completing = status
                .jobs
                .iter()
                .filter(|&&job| controller.job(job).is_some_and(|job| job.completing))
                .count();
            let base = match used.cpus {
                _ if status.down => BaseState::Down,
                cpus if cpus == 0 || completing == status.jobs.len() => BaseState::Idle,
                cpus if cpus >= node.cpus => BaseState::Allocated,
                _ => BaseState::Mixed,
            };
            // Slurm counts no memory as allocated unless it schedules memory.
            let used =
                NodeUse { memory: if site.config.memory_is_consumable { used.memory } else { 0 }, ..used };
            let state = NodeState {
                power: controller.power(id),
                cloud: node.is_cloud,
                planned: plans.has_node(id) && matches!(base, BaseState::Idle | BaseState::Mixed),
                maintenance: reservations().any(Reservation::is_maintenance),
                completing: completing > 0,
                drain: status.draining,
                reserved: reservations().next().is_some(),
                base,
            };
            Self {
                site,
                id,
                node,
                used,
                state,
                note: status.note.as_ref(),
                reservation: reservations().next_back(),
            }
        };
        site.node_ids().map(view).collect()
    }

    /// No operating system is simulated, so what is not allocated counts as free.
    pub fn free_memory(&self) -> Megabytes {
        self.node.memory.saturating_sub(self.used.memory)
    }

    pub fn features(&self) -> String {
        or_null(self.node.features.join(","))
    }

    /// `gpu:a100:4`.
    pub fn gres(&self) -> String {
        self.for_each_gpu_type(&|kind, name| {
            let count = self.node.gpus.iter().filter(|&&card| card == kind).count();
            if name.is_empty() { format!("gpu:{count}") } else { format!("gpu:{name}:{count}") }
        })
    }

    /// `gpu:a100:2(IDX:0-1)`.
    pub fn gres_used(&self) -> String {
        self.for_each_gpu_type(&|kind, name| {
            let cards = (0..)
                .zip(&self.node.gpus)
                .filter(|&(index, &card)| card == kind && self.used.gpus >> index & 1 == 1);
            let indices: Vec<u32> = cards.map(|(index, _)| index).collect();
            let list = if indices.is_empty() { "N/A".into() } else { format_ranges(indices.iter().copied()) };
            format!("gpu:{}:{}(IDX:{list})", or_null(name.into()), indices.len())
        })
    }

    fn for_each_gpu_type(&self, describe: &dyn Fn(GpuTypeId, &str) -> String) -> String {
        let types = self.site.gpus_of(&[self.id]).into_iter();
        or_null(
            types
                .map(|cards| describe(cards.kind, &self.site.gpu_types[cards.kind.0]))
                .collect::<Vec<_>>()
                .join(","),
        )
    }
}

impl NodeState {
    pub fn is_busy(self) -> bool {
        self.completing || matches!(self.base, BaseState::Allocated | BaseState::Mixed)
    }

    pub fn is_out_of_service(self) -> bool {
        self.drain || self.base == BaseState::Down
    }

    /// `mix-`.
    pub fn short_name(self) -> String {
        [self.names().0, self.suffix()].concat()
    }

    /// `mixed-`.
    pub fn long_name(self) -> String {
        [self.names().1, self.suffix()].concat()
    }

    /// `MIXED+DRAIN`.
    pub fn complete_name(self) -> String {
        let flags = [
            (self.cloud, "+CLOUD"),
            (self.completing, "+COMPLETING"),
            (self.drain, "+DRAIN"),
            (self.maintenance, "+MAINTENANCE"),
            (self.reserved, "+RESERVED"),
            (self.power == Power::Off, "+POWERED_DOWN"),
            (self.power == Power::Stopping, "+POWERING_DOWN"),
            (self.power == Power::Booting, "+NOT_RESPONDING+POWERING_UP"),
            (self.planned, "+PLANNED"),
        ];
        let flags = flags.into_iter().filter(|&(is_set, _)| is_set).map(|(_, name)| name);
        self.base.names().1.to_uppercase() + &flags.collect::<String>()
    }

    fn names(self) -> (&'static str, &'static str) {
        match self.base {
            _ if self.drain && self.is_busy() => ("drng", "draining"),
            _ if self.drain => ("drain", "drained"),
            BaseState::Idle if self.maintenance => ("maint", "maint"),
            BaseState::Idle | BaseState::Mixed if self.completing => ("comp", "completing"),
            BaseState::Idle if self.reserved => ("resv", "reserved"),
            BaseState::Idle if self.planned => ("plnd", "planned"),
            base => base.names(),
        }
    }

    fn suffix(self) -> &'static str {
        match self.names().0 {
            "maint" => "",
            _ if self.maintenance => "$",
            _ if self.power == Power::Booting => "#",
            _ if self.power == Power::Stopping => "%",
            _ if self.power == Power::Off => "~",
            "alloc" if self.completing => "+",
            "mix" if self.planned => "-",
            _ => "",
        }
    }
}

impl BaseState {
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Down => ("down", "down"),
            Self::Idle => ("idle", "idle"),
            Self::Allocated => ("alloc", "allocated"),
            Self::Mixed => ("mix", "mixed"),
        }
    }
}

/// Whether `user` sees the partition without asking for hidden ones.
pub fn is_visible(site: &Site, partition: &Partition, user: UserId) -> bool {
    !partition.hidden || site.accounts.is_operator(user)
}

/// Slurm's way of printing nothing.
pub fn or_null(text: String) -> String {
    if text.is_empty() { "(null)".into() } else { text }
}
