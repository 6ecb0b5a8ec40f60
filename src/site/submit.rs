//! What a site does to each job before Slurm judges it, and how people get their accounts.
//! `docs/reference/site-toml.md` describes the keys.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{PartitionId, Site, Size};
use crate::units::Seconds;

/// What a real site has a job submit plugin for.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SubmitRules {
    /// Each project is two accounts, and users name it without these.
    pub account_suffixes: Option<AccountSuffixes>,
    /// What a user is told who has several projects and names none. Without it they get their default.
    pub several_accounts: Option<String>,
    /// By the start of an account's name: why it cannot run jobs.
    pub refused_accounts: BTreeMap<String, String>,
    /// The longest time limit of `salloc` and `srun`.
    pub interactive_hours: Option<u32>,
    #[serde(rename = "route")]
    pub routes: Vec<Route>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AccountSuffixes {
    pub cpu: String,
    pub gpu: String,
}

/// A family of partitions, and the jobs that it is for. A condition that is left out holds for all.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Route {
    /// A job gets the first that allows its time limit.
    pub partitions: Vec<String>,
    pub gpus: Option<bool>,
    pub whole_nodes: Option<bool>,
    pub interactive: Option<bool>,
    pub max_memory_per_cpu: Option<Size>,
}

/// A portal where principal investigators, and the members whom they sponsor, apply for accounts.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Registration {
    pub portal: String,
    /// What stands for the portal in the terminal.
    pub command: String,
    /// An investigator's default project is this and their name.
    pub prefix: String,
    /// The project whose parent accounts, shares and limits a new one copies.
    pub like: String,
}

impl SubmitRules {
    /// What users call an account.
    pub fn project_of<'a>(&self, account: &'a str) -> &'a str {
        self.suffixes().into_iter().find_map(|suffix| account.strip_suffix(suffix)).unwrap_or(account)
    }

    /// One for each of the accounts that make up a project.
    pub fn suffixes(&self) -> Vec<&str> {
        self.account_suffixes.as_ref().map_or(vec![""], |it| vec![&it.cpu, &it.gpu])
    }

    pub fn suffix(&self, has_gpus: bool) -> &str {
        self.account_suffixes.as_ref().map_or("", |it| if has_gpus { &it.gpu } else { &it.cpu })
    }
}

impl Site {
    pub fn chooses_partitions(&self) -> bool {
        !self.about.submit.routes.is_empty()
    }

    /// A job with a time limit up to this is sent to an earlier partition of the same family.
    pub fn shorter_limit(&self, id: PartitionId) -> Seconds {
        let mut pairs = self.about.submit.routes.iter().flat_map(|route| route.partitions.windows(2));
        let before = pairs.find(|pair| pair[1] == self.partition(id).name);
        before.and_then(|pair| self.partition_named(&pair[0])).map_or(0, |id| self.partition(id).max_time)
    }
}
