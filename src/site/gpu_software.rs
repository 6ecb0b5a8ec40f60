//! What `site.toml` says of containers, and of the links between GPUs.

use serde::Deserialize;

/// The `[pyxis]` table. A site that has one takes `--container-image` and its kin.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Pyxis {
    /// The registries that ask for an API key.
    pub private_registries: Vec<String>,
    /// How the names start of their images that anyone may pull, as in `REGISTRY#FOLDER/`.
    pub public_images: Vec<String>,
}

/// The `[fabric]` table: how fast a collective operation is.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fabric {
    pub within_node: Link,
    /// With all of each node's GPUs taking part, since each has its own network card.
    pub between_nodes: Link,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Link {
    pub latency_us: f64,
    /// NCCL's bus bandwidth for very large messages.
    pub gb_per_second: f64,
}
