//! What a site's dashboards show of a job, and where each optional panel has data.

use serde::Deserialize;

use super::{GpuTypeId, NodeId, Site};

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Monitoring {
    /// The heading of the summary of a user's jobs.
    pub title: Option<String>,
    pub gpu_profiling: Availability,
    /// Disk and network traffic.
    pub io: Availability,
    pub flame_graph: Availability,
    /// A job gets a flame graph only if it exports this variable with the value 1.
    pub flame_graph_variable: Option<String>,
}

/// An empty list rules nothing out.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Availability {
    /// GRES types.
    pub gpus: Vec<String>,
    pub operating_systems: Vec<String>,
}

impl Availability {
    pub fn covers_node(&self, site: &Site, node: NodeId) -> bool {
        let node = site.node(node);
        let runs = |system: &String| site.about.operating_system(&node.name) == Some(system);
        (self.operating_systems.is_empty() || self.operating_systems.iter().any(runs))
            && (self.gpus.is_empty() || node.gpus.iter().any(|&kind| self.covers_gpu(site, kind)))
    }

    pub fn covers_gpu(&self, site: &Site, kind: GpuTypeId) -> bool {
        self.gpus.is_empty() || self.gpus.contains(&site.gpu_types[kind.0])
    }
}
