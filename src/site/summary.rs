//! What follows from a site's settings, for those who show or explain it.

use super::{
    AccessList, GpuTypeId, Node, NodeId, PartitionId, PreemptMode, PreemptType, QosId, Site, Subject,
};
use crate::units::Seconds;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PartitionKind {
    /// For everyone, and a job runs to its end.
    Open,
    /// For some accounts only.
    Project,
    /// For everyone, but another job may take a job's place.
    Risk,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GpuCount {
    pub kind: GpuTypeId,
    pub count: usize,
}

impl Site {
    pub fn partition_kind(&self, id: PartitionId) -> PartitionKind {
        let partition = self.partition(id);
        let is_outranked = |&node: &NodeId| {
            self.partitions_of(node)
                .any(|other| self.partition(other).priority_tier > partition.priority_tier)
        };
        let is_preemptible = |qos: QosId| {
            self.accounts.qos(qos).preempt_mode.unwrap_or(self.config.preempt_mode) != PreemptMode::Off
                && self.accounts.qos.iter().any(|other| other.preempts.contains(&qos))
        };
        let can_be_preempted = match self.config.preempt_type {
            PreemptType::PartitionPriority => {
                partition.preempt_mode != PreemptMode::Off && partition.nodes.iter().any(is_outranked)
            }
            PreemptType::Qos => {
                let required = self.required_qos(id);
                !required.is_empty() && required.into_iter().all(is_preemptible)
            }
            PreemptType::None => false,
        };
        match partition.accounts {
            AccessList::Allow(_) => PartitionKind::Project,
            _ if can_be_preempted => PartitionKind::Risk,
            _ => PartitionKind::Open,
        }
    }

    /// The QOS of which a job there needs one. Empty if the partition names none.
    pub fn required_qos(&self, id: PartitionId) -> Vec<QosId> {
        let AccessList::Allow(names) = &self.partition(id).qos_access else { return Vec::new() };
        names.iter().filter_map(|name| self.accounts.qos_named(name)).collect()
    }

    /// How long a job there runs on once it is preempted, at least.
    pub fn grace_time(&self, id: PartitionId) -> Seconds {
        let of_qos = self.required_qos(id).into_iter().map(|qos| self.accounts.qos(qos).grace_time).min();
        of_qos
            .filter(|_| self.config.preempt_type == PreemptType::Qos)
            .unwrap_or(self.partition(id).grace_time)
    }

    /// Open partitions first, then the projects', then those at risk.
    pub fn partitions_by_kind(&self) -> Vec<PartitionId> {
        let kinds = [PartitionKind::Open, PartitionKind::Project, PartitionKind::Risk];
        let of_kind = |kind| self.partition_ids().filter(move |&id| self.partition_kind(id) == kind);
        kinds.into_iter().flat_map(of_kind).collect()
    }

    /// Neighbours that differ only in name, so that they can share a row of a table.
    pub fn runs_of_like_nodes(&self) -> Vec<Vec<NodeId>> {
        let nameless = |id| Node { name: String::new(), ..self.node(id).clone() };
        let doubt = |id| self.about.assumed(Subject::Node, &self.node(id).name);
        let are_alike = |&left: &NodeId, &right: &NodeId| {
            nameless(left) == nameless(right)
                && doubt(left) == doubt(right)
                && self.partitions_of(left).eq(self.partitions_of(right))
        };
        self.node_ids().collect::<Vec<_>>().chunk_by(are_alike).map(<[_]>::to_vec).collect()
    }

    /// The partitions that share `node`.
    pub fn partitions_of(&self, node: NodeId) -> impl Iterator<Item = PartitionId> {
        self.partition_ids().filter(move |&id| self.partition(id).nodes.binary_search(&node).is_ok())
    }

    /// The project partition whose jobs come first on `node`.
    pub fn owner_of(&self, node: NodeId) -> Option<PartitionId> {
        let projects =
            self.partitions_of(node).filter(|&id| self.partition_kind(id) == PartitionKind::Project);
        projects.max_by_key(|&id| self.partition(id).priority_tier)
    }

    /// The cards of `nodes` by type, in the order in which the types first appear.
    pub fn gpus_of(&self, nodes: &[NodeId]) -> Vec<GpuCount> {
        let mut counts: Vec<GpuCount> = Vec::new();
        for &kind in nodes.iter().flat_map(|&node| &self.node(node).gpus) {
            match counts.iter_mut().find(|entry| entry.kind == kind) {
                Some(entry) => entry.count += 1,
                None => counts.push(GpuCount { kind, count: 1 }),
            }
        }
        counts
    }

    /// `53 × RTX 3090`, for each type of card in `nodes`.
    pub fn describe_gpus(&self, nodes: &[NodeId]) -> String {
        let counts = self.gpus_of(nodes).into_iter();
        let parts: Vec<String> =
            counts.map(|gpus| format!("{} × {}", gpus.count, self.gpu_label(gpus.kind))).collect();
        if parts.is_empty() { "None".to_owned() } else { parts.join(", ") }
    }

    /// The memory of one card, for each type in `nodes` that the site describes.
    pub fn describe_gpu_memory(&self, nodes: &[NodeId]) -> String {
        let cards = self
            .gpus_of(nodes)
            .into_iter()
            .filter_map(|gpus| self.about.gpus.get(&self.gpu_types[gpus.kind.0]));
        cards.map(|card| format!("{} GB", card.memory_gb)).collect::<Vec<_>>().join(", ")
    }

    pub fn gpu_count(&self, id: PartitionId) -> usize {
        self.partition(id).nodes.iter().map(|&node| self.node(node).gpus.len()).sum()
    }

    /// The name by which people know a card, such as "A100 80 GB".
    pub fn gpu_label(&self, kind: GpuTypeId) -> &str {
        let name = &self.gpu_types[kind.0];
        let unlabelled = if name.is_empty() { "GPU" } else { name };
        self.about.gpus.get(name).map_or(unlabelled, |gpu| &gpu.label)
    }
}

#[test]
fn a_partition_that_takes_only_a_preemptible_qos_is_a_risk() {
    let conf = "PreemptType=preempt/qos\nPreemptMode=REQUEUE\nNodeName=n1\nPartitionName=a Nodes=n1\n\
        PartitionName=b Nodes=n1 AllowQos=low\nPartitionName=c Nodes=n1 AllowQos=low,normal\n";
    let accounts = "QOS - 'low':GraceTime=120\nQOS - 'normal':Preempt='low'\nCluster - 'c'\n";
    let site =
        Site::read(&super::SiteFiles::new(&[("slurm.conf", conf), ("accounts.cfg", accounts)]), &[]).site;
    let found: Vec<_> =
        site.partition_ids().map(|id| (site.partition_kind(id), site.grace_time(id))).collect();
    assert_eq!(found, [(PartitionKind::Open, 0), (PartitionKind::Risk, 120), (PartitionKind::Open, 0)]);
}
