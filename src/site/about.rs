//! What Slurm does not know about a site: its `site.toml`, which `docs/reference/site-toml.md` describes.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{EnergyModel, JobTabs, Modules, Monitoring, StorageArea, Switch, Template};
use crate::diagnostic::Severity;
use crate::units::expand_hosts;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct About {
    pub format: u32,
    /// The cluster's name, if the file gives none.
    pub title: String,
    pub description: String,
    /// The controller's host, if the file gives none. It may have a domain.
    pub login_host: String,
    /// Shown at each login. `{user}` stands for the user's name.
    pub banner: Option<String>,
    pub ondemand_url: Option<String>,
    pub docs_url: Option<String>,
    /// What a reader of the site's tables should know.
    pub notes: Vec<String>,
    /// Folders that the login node has and compute nodes lack.
    pub missing_on_compute_nodes: Vec<String>,
    /// The feature of nodes that reach the shared storage slowly.
    pub slow_storage_feature: Option<String>,
    /// How many times longer they take. It is always an assumption.
    pub slow_storage_ratio: Option<f64>,
    pub billing: Billing,
    pub software: Software,
    pub modules: Modules,
    pub submit: super::SubmitRules,
    pub registration: Option<super::Registration>,
    pub checks: Checks,
    pub access: Option<super::Access>,
    pub cloud: super::Cloud,
    pub pyxis: Option<super::Pyxis>,
    pub fabric: Option<super::Fabric>,
    pub energy: EnergyModel,
    pub monitoring: Monitoring,
    /// From `tabs.toml`.
    #[serde(skip)]
    pub job_tabs: JobTabs,
    /// Whom one can play: every user but root, if the file names none.
    #[serde(rename = "persona")]
    pub personas: Vec<Persona>,
    /// By GRES type.
    pub gpus: BTreeMap<String, GpuSpecification>,
    /// By partition.
    pub purposes: BTreeMap<String, String>,
    #[serde(rename = "operating_system")]
    pub operating_systems: Vec<OperatingSystem>,
    pub storage: Vec<StorageArea>,
    #[serde(rename = "switch")]
    pub switches: Vec<Switch>,
    /// Never empty. The first is what a newcomer sees.
    #[serde(rename = "template")]
    pub templates: Vec<Template>,
    #[serde(rename = "assumed")]
    pub assumptions: Vec<Assumption>,
    pub load: BackgroundLoad,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Billing {
    /// What follows a cost, as in "411.24 units".
    pub unit: String,
    /// What being charged means here, in a sentence.
    pub meaning: String,
    /// When the weights were copied from the site's documentation.
    pub weights_date: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Software {
    /// What to use instead, at a site that has no `module` command.
    pub no_modules: Option<String>,
    /// Where to go instead, at a site that has no MPI.
    pub no_mpi: Option<String>,
    /// What to use instead, at a site that has no conda.
    pub no_conda: Option<String>,
    /// Set at each login.
    pub environment: BTreeMap<String, String>,
    /// The site's own commands: each is a command line, to which the arguments are added.
    pub commands: BTreeMap<String, String>,
    /// The reports, of those that only some sites have, that this one has.
    pub tools: Vec<String>,
}

/// What the site adds to the checks of a script, and takes from them.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Checks {
    /// The codes that are not reported here.
    pub off: Vec<String>,
    /// The site's own page about a code.
    pub links: BTreeMap<String, String>,
    /// Partitions, and host lists of nodes, that the real cluster has and this description lacks.
    pub undescribed: Vec<String>,
    #[serde(rename = "rule")]
    pub rules: Vec<SiteRule>,
}

/// The patterns are regular expressions, tried on each command line and directive.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SiteRule {
    pub code: String,
    pub severity: Severity,
    /// Without one, the rule is about every script.
    pub pattern: Option<String>,
    /// A script that has this anywhere is let off.
    pub unless: Option<String>,
    /// With any of these, the rule is only about jobs with such a time limit, or such a `#SIM` line.
    pub hours_over: Option<u32>,
    pub reads_over: Option<super::Size>,
    pub reads_up_to: Option<super::Size>,
    pub files_over: Option<u32>,
    pub message: String,
    pub help: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Persona {
    pub user: String,
    #[serde(default)]
    pub description: String,
    pub uid: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GpuSpecification {
    pub label: String,
    pub memory_gb: u32,
    /// The most that the card draws.
    pub watts: u32,
    /// What it draws with nothing to do.
    pub idle_watts: Option<u32>,
    /// How fast it trains, against the site's other cards. It is always an assumption.
    #[serde(default = "ordinary_speed")]
    pub relative_speed: f64,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OperatingSystem {
    pub name: String,
    /// A host list. Without one, this is the system of all nodes that no earlier entry names.
    pub nodes: Option<String>,
}

/// Something that the site has not published.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Assumption {
    pub subject: Subject,
    /// The partitions, nodes or settings that it is about; none for all.
    #[serde(default)]
    pub names: Vec<String>,
    pub why: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Subject {
    /// A partition's billing weights.
    Weights,
    /// Which nodes a partition has.
    NodeList,
    /// A node's name and hardware.
    Node,
    DefaultPartition,
    /// A key of `slurm.conf`.
    Setting,
    Accounts,
    OperatingSystem,
    GpuSpeed,
    /// The prices and boot times of rented nodes.
    Instances,
    Storage,
    Load,
}

/// The work of the simulated other users.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BackgroundLoad {
    pub users: u32,
    #[serde(rename = "partition")]
    pub partitions: Vec<PartitionLoad>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PartitionLoad {
    pub name: String,
    /// The work offered under typical load, as a share of the partition's capacity.
    pub demand: f64,
    pub median_hours: f64,
    /// A job asks for one of these numbers of GPUs, each as likely as the next. Empty for CPU jobs.
    #[serde(default)]
    pub gpus: Vec<u32>,
    /// The same for jobs without GPUs, and for jobs of whole nodes.
    #[serde(default)]
    pub cpus: Vec<u32>,
    #[serde(default)]
    pub nodes: Vec<u32>,
    /// The jobs come from the accounts below this one that have no members of their own.
    pub parent: Option<String>,
}

impl About {
    /// Why `subject` is assumed for the partition, node or setting `name`, if it is.
    pub fn assumed(&self, subject: Subject, name: &str) -> Option<&str> {
        let covers = |entry: &&Assumption| {
            let is_named = entry.names.iter().any(|known| known.eq_ignore_ascii_case(name));
            entry.subject == subject && (entry.names.is_empty() || is_named)
        };
        self.assumptions.iter().find(covers).map(|entry| entry.why.as_str())
    }

    /// The login node's name without its domain, as `hostname` prints it.
    pub fn login_node(&self) -> &str {
        self.login_host.split('.').next().unwrap_or_default()
    }

    pub fn operating_system(&self, node: &str) -> Option<&str> {
        let names_node =
            |list: &str| expand_hosts(list).is_ok_and(|names| names.iter().any(|name| name == node));
        let system =
            self.operating_systems.iter().find(|system| system.nodes.as_deref().is_none_or(names_node));
        system.map(|system| system.name.as_str())
    }
}

impl Default for Billing {
    fn default() -> Self {
        let meaning = "Billing units count towards fair share: the more you use, the lower your priority.";
        Self { unit: "units".into(), meaning: meaning.into(), weights_date: None }
    }
}

impl Default for BackgroundLoad {
    fn default() -> Self {
        Self { users: 60, partitions: Vec::new() }
    }
}

fn ordinary_speed() -> f64 {
    1.0
}
