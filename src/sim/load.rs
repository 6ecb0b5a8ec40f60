//! How busy the simulated users keep the cluster.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// How busy other users keep the cluster.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Load {
    Empty,
    Quiet,
    #[default]
    Typical,
    Busy,
    /// The real queue in the site's `snapshot.txt`. Without that file it is as `Typical`.
    Snapshot,
}

impl Load {
    /// Those that every site has.
    pub(crate) const ALL: [Self; 4] = [Self::Empty, Self::Quiet, Self::Typical, Self::Busy];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Empty => "empty",
            Self::Quiet => "quiet",
            Self::Typical => "typical",
            Self::Busy => "busy",
            Self::Snapshot => "snapshot",
        }
    }

    /// Whether there are other users' jobs, and they are not real ones.
    pub(crate) fn is_made_up(self) -> bool {
        !matches!(self, Self::Empty | Self::Snapshot)
    }

    /// Multiplies the demand that the site gives for each partition.
    pub(crate) fn factor(self) -> f64 {
        match self {
            Self::Empty => 0.0,
            Self::Quiet => 0.5,
            Self::Typical | Self::Snapshot => 1.0,
            Self::Busy => 1.5,
        }
    }
}

impl FromStr for Load {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().chain([Self::Snapshot]).find(|load| load.name() == name);
        found.ok_or_else(|| {
            format!("\"{name}\" is not a load: choose empty, quiet, typical, busy or snapshot")
        })
    }
}
