//! Nodes that are rented by the hour, and switched off while they have no work.

use serde::Deserialize;

use super::{NodeId, Site};
use crate::units::{MINUTE, Seconds};

/// The `[cloud]` table of `site.toml`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Cloud {
    /// From asking for a node that is off until a job can use it.
    pub boot_seconds: u32,
    /// How long the provider leaves a spot instance alone, on average.
    pub spot_lifetime_hours: f64,
    #[serde(rename = "instance")]
    pub instances: Vec<Instance>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Instance {
    #[serde(rename = "type")]
    pub kind: String,
    /// A host list. It may name nodes that only a switch adds.
    pub nodes: String,
    /// For each hour that one is on, in the site's billing unit.
    pub price: f64,
    /// The provider may take it back at any time.
    #[serde(default)]
    pub spot: bool,
}

impl Site {
    /// What the node is rented as, if it is.
    pub fn instance_of(&self, node: NodeId) -> Option<&Instance> {
        self.about.cloud.instances.get(self.node(node).instance?)
    }

    /// How long the node stays on without work. `None` if it is never switched off.
    pub fn idle_time_of(&self, node: NodeId) -> Option<Seconds> {
        self.config.suspend_time.filter(|_| !self.node(node).stays_up)
    }

    pub fn boot_time(&self) -> Seconds {
        self.about.cloud.boot_seconds.into()
    }

    /// Whether any node is rented, or is ever switched off.
    pub fn is_elastic(&self) -> bool {
        self.config.suspend_time.is_some()
            || self.nodes.iter().any(|node| node.is_cloud || node.instance.is_some())
    }
}

impl Default for Cloud {
    fn default() -> Self {
        Self { boot_seconds: 4 * MINUTE as u32, spot_lifetime_hours: 48.0, instances: Vec::new() }
    }
}
