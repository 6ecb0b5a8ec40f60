//! Where a job would have to run for a project to be able to take its node back.

use crate::site::{GpuTypeId, NodeId, PartitionId, PartitionKind, Site};
use crate::units::compress_hosts;

#[derive(Clone, Debug, PartialEq)]
pub struct Borrowing {
    pub partition: PartitionId,
    /// Those of its nodes that a project owns.
    pub owned: Vec<NodeId>,
    unowned: Vec<NodeId>,
}

impl Borrowing {
    /// The preemptible partition that is most like `instead_of`: with the same cards, or else the
    /// largest. `None` if the site lends no nodes.
    pub fn nearest(site: &Site, instead_of: PartitionId) -> Option<Self> {
        let cards = |nodes: &[NodeId]| -> Vec<GpuTypeId> {
            site.gpus_of(nodes).iter().map(|gpus| gpus.kind).collect()
        };
        let wanted = cards(&site.partition(instead_of).nodes);
        // Where a QOS is needed, a change of partition alone would be refused.
        let is_risky =
            |id| site.partition_kind(id) == PartitionKind::Risk && site.required_qos(id).is_empty();
        let risky = site.partition_ids().filter(|&id| is_risky(id));
        let choices = risky.map(|partition| {
            let nodes = site.partition(partition).nodes.iter();
            let (owned, unowned) = nodes.partition(|&&node| site.owner_of(node).is_some());
            Self { partition, owned, unowned }
        });
        choices.filter(|choice| !choice.owned.is_empty()).max_by_key(|choice| {
            (choice.partition == instead_of, cards(&choice.owned) == wanted, choice.owned.len())
        })
    }

    /// For `sbatch`.
    pub fn options(&self, site: &Site) -> Vec<String> {
        let mut options = vec![format!("--partition={}", site.partition(self.partition).name)];
        if !self.unowned.is_empty() {
            let hosts = compress_hosts(self.unowned.iter().map(|&node| &site.node(node).name));
            options.push(format!("--exclude={hosts}"));
        }
        options
    }
}
