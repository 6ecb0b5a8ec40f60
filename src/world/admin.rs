//! What an administrator changes from the Admin view.

use serde::{Deserialize, Serialize};

use super::World;

use crate::shell::quoted_if_needed;
use crate::site::{Role, Site};

/// Saves hold these by name, so a variant is never renamed or removed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    AddAccount {
        name: String,
        parent: String,
    },
    AddUser {
        name: String,
        account: String,
    },
    RemoveUser {
        name: String,
        account: String,
    },
    AdminLevel {
        user: String,
        level: String,
    },
    /// A setting of an account, or of one user in it.
    Association {
        account: String,
        user: Option<String>,
        key: String,
        value: String,
    },
    Partition {
        name: String,
        key: String,
        value: String,
    },
    Drain {
        nodes: String,
        reason: String,
    },
    Resume {
        nodes: String,
    },
    /// `limits` are on space, soft then hard, and then on files.
    Quota {
        folder: String,
        holder: String,
        is_group: bool,
        limits: [String; 4],
    },
    /// A priority setting of `slurm.conf`.
    Priority {
        key: String,
        value: String,
    },
}

impl Change {
    /// What an administrator would type for it.
    pub fn command(&self) -> String {
        let pair = |key: &str, value: &str| format!("{key}={}", quoted_if_needed(value));
        let words = match self {
            Self::AddAccount { name, parent } => {
                vec!["sacctmgr -i add account".into(), pair("name", name), pair("parent", parent)]
            }
            Self::AddUser { name, account } => {
                vec!["sacctmgr -i add user".into(), pair("name", name), pair("account", account)]
            }
            Self::RemoveUser { name, account } => {
                vec!["sacctmgr -i delete user".into(), pair("name", name), pair("account", account)]
            }
            Self::AdminLevel { user, level } => {
                vec![
                    "sacctmgr -i modify user".into(),
                    pair("name", user),
                    "set".into(),
                    pair("AdminLevel", level),
                ]
            }
            Self::Association { account, user: None, key, value } => {
                vec![
                    "sacctmgr -i modify account".into(),
                    pair("name", account),
                    "set".into(),
                    pair(key, value),
                ]
            }
            Self::Association { account, user: Some(user), key, value } => vec![
                "sacctmgr -i modify user".into(),
                pair("name", user),
                pair("account", account),
                "set".into(),
                pair(key, value),
            ],
            Self::Partition { name, key, value } => {
                vec!["scontrol update".into(), pair("PartitionName", name), pair(key, value)]
            }
            Self::Drain { nodes, reason } => {
                vec![
                    "scontrol update".into(),
                    pair("NodeName", nodes),
                    "State=DRAIN".into(),
                    pair("Reason", reason),
                ]
            }
            Self::Resume { nodes } => {
                vec!["scontrol update".into(), pair("NodeName", nodes), "State=RESUME".into()]
            }
            Self::Quota { folder, holder, is_group, limits } => {
                let operands = [holder].into_iter().chain(limits).chain([folder]);
                let command = format!("sudo setquota -{}", if *is_group { 'g' } else { 'u' });
                [command].into_iter().chain(operands.map(|word| quoted_if_needed(word).to_string())).collect()
            }
            Self::Priority { key, value } => {
                vec!["scontrol reconfigure  # slurm.conf has".into(), pair(key, value)]
            }
        };
        words.join(" ")
    }

    /// Whether both set the same thing, so that the later makes the earlier pointless.
    pub fn replaces(&self, earlier: &Self) -> bool {
        self.without_value().is_some_and(|subject| Some(subject) == earlier.without_value())
    }

    fn without_value(&self) -> Option<Self> {
        let mut subject = self.clone();
        match &mut subject {
            Self::AdminLevel { level: value, .. }
            | Self::Association { value, .. }
            | Self::Partition { value, .. }
            | Self::Priority { value, .. } => value.clear(),
            Self::Quota { limits, .. } => *limits = Default::default(),
            _ => return None,
        }
        Some(subject)
    }
}

impl World {
    pub fn may_administer(&self) -> bool {
        self.simulation().site().role_of(self.persona()) >= Role::Admin
    }

    /// Makes the change as the persona, and shows it in the terminal. `Err` holds the refusal.
    pub fn administer(&mut self, change: &Change) -> Result<(), String> {
        if !self.may_administer() {
            return Err("Only an administrator can change the cluster.".to_owned());
        }
        let line = change.command();
        let outcome = match change {
            Change::Priority { key, value } => self.set_priority(key, value).map(|()| String::new()),
            _ => self.answer_to(&line),
        };
        if let Change::AddUser { name, .. } = change
            && let Some(user) = self.simulation().site().accounts.user_named(name)
        {
            self.cluster.enrol(user);
        }
        let (Ok(printed) | Err(printed)) = &outcome;
        self.show_command(&line, printed);
        outcome.map(drop).map_err(|refusal| refusal.trim().to_owned())
    }

    fn set_priority(&mut self, key: &str, value: &str) -> Result<(), String> {
        let mut site = Site::clone(self.simulation().site());
        site.set_priority(key, value).map_err(|error| error.describe(key, value) + "\n")?;
        self.simulation_mut().controller_mut().replace_site(site);
        Ok(())
    }

    /// What a command that takes no time prints: `Err` if it fails.
    fn answer_to(&mut self, line: &str) -> Result<String, String> {
        let pid = self.start_captured(self.persona(), line);
        let now = self.now();
        while self.ending(pid).is_none() && self.next_time() == Some(now) {
            self.step();
        }
        let captured = self.cluster.system.take_captured().into_iter().flat_map(|(_, bytes)| bytes);
        let printed = String::from_utf8_lossy(&captured.collect::<Vec<u8>>()).into_owned();
        match self.endings.remove(&pid).flatten() {
            Some(ending) if ending.status() == 0 => Ok(printed),
            _ => Err(printed),
        }
    }
}
