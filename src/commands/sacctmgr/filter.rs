//! The words that say which entries a command is about.

use std::collections::BTreeMap;

use crate::commands::accounting::user_name;
use crate::site::values::{abbreviates, items};
use crate::site::{Accounts, AdminLevel, AssociationId, QosId, Site, UserId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Account,
    AdminLevel,
    Cluster,
    DefaultAccount,
    Description,
    Format,
    Id,
    Organization,
    Parent,
    Partition,
    Qos,
    Type,
    User,
    // The rest take no value.
    OnlyDefaults,
    OwnLimitsOnly,
    Tree,
    WithAssociations,
    WithCoordinators,
    WithSubAccounts,
}

/// Each with the fewest letters that name it.
const KEYS: [(&str, usize, Key); 14] = [
    ("Accounts", 2, Key::Account),
    ("Acct", 4, Key::Account),
    ("AdminLevel", 2, Key::AdminLevel),
    ("Clusters", 1, Key::Cluster),
    ("DefaultAccount", 8, Key::DefaultAccount),
    ("Descriptions", 3, Key::Description),
    ("Format", 1, Key::Format),
    ("Ids", 1, Key::Id),
    ("Organizations", 1, Key::Organization),
    ("Parents", 4, Key::Parent),
    ("Partitions", 4, Key::Partition),
    ("QOSLevel", 1, Key::Qos),
    ("Type", 2, Key::Type),
    ("Users", 1, Key::User),
];

const SWITCHES: [(&str, usize, Key); 6] = [
    ("OnlyDefaults", 5, Key::OnlyDefaults),
    ("WOPLimits", 4, Key::OwnLimitsOnly),
    ("Tree", 4, Key::Tree),
    ("WithAssociations", 5, Key::WithAssociations),
    ("WithCoordinators", 5, Key::WithCoordinators),
    ("WithSubAccounts", 5, Key::WithSubAccounts),
];

#[derive(Clone, Debug, Default)]
pub struct Filter(BTreeMap<Key, Vec<String>>);

impl Key {
    /// `subject` is what `Name` means.
    pub fn named(word: &str, subject: Self) -> Option<Self> {
        find(&KEYS, word).or(abbreviates(word, "Names", 1).then_some(subject))
    }

    /// A QOS belongs to no user or account, so a condition on those would choose every QOS.
    fn applies_to(self, subject: Self) -> bool {
        subject != Self::Qos
            || matches!(self, Self::Qos | Self::Cluster | Self::Description | Self::Format | Self::Id)
    }
}

fn unknown_condition(word: &str, subject: Key) -> String {
    let hint = if subject == Key::Qos { " Use keyword 'set' to modify SLURM_PRINT_VALUE\n" } else { "" };
    format!(" Unknown condition: {word}\n{hint}")
}

fn find(table: &[(&str, usize, Key)], word: &str) -> Option<Key> {
    table.iter().find(|&&(name, shortest, _)| abbreviates(word, name, shortest)).map(|&(_, _, key)| key)
}

impl Filter {
    /// A word that is no `Key=Value` and no switch is a list of values for `subject`.
    pub fn parse(words: &[&str], subject: Key) -> Result<Self, String> {
        let mut filter = Self::default();
        for &word in words.iter().filter(|word| !word.eq_ignore_ascii_case("where")) {
            match (word.split_once('='), find(&SWITCHES, word)) {
                (Some((key, list)), _) => {
                    let key = Key::named(key, subject).filter(|key| key.applies_to(subject));
                    filter.add(key.ok_or_else(|| unknown_condition(word, subject))?, list);
                }
                (None, Some(switch)) => filter.add(switch, ""),
                (None, None) if word.eq_ignore_ascii_case("WithDeleted") => {
                    return Err(super::unsupported(word));
                }
                (None, None) => filter.add(subject, word),
            }
        }
        match filter.values(Key::Id).iter().find(|id| id.parse::<u32>().is_err()) {
            Some(id) => Err(format!("sacctmgr: error: Invalid value for AssocId ({id})\n")),
            None => Ok(filter),
        }
    }

    pub fn add(&mut self, key: Key, list: &str) {
        let values = self.0.entry(key).or_default();
        for item in items(list.trim_matches(['"', '\''])) {
            if key == Key::Format || !values.iter().any(|known| known == item) {
                values.push(item.to_owned());
            }
        }
    }

    pub fn has(&self, key: Key) -> bool {
        self.0.contains_key(&key)
    }

    pub fn is_empty(&self) -> bool {
        self.0.values().all(Vec::is_empty)
    }

    pub fn values(&self, key: Key) -> &[String] {
        self.0.get(&key).map_or(&[], Vec::as_slice)
    }

    /// `User=` with no value asks for those that have no user.
    pub fn allows(&self, key: Key, value: &str) -> bool {
        self.0.get(&key).is_none_or(|wanted| match wanted.as_slice() {
            [] => value.is_empty(),
            wanted => wanted.iter().any(|name| name.eq_ignore_ascii_case(value)),
        })
    }

    /// In the order of the tree.
    pub fn associations(&self, site: &Site) -> Vec<AssociationId> {
        let mut found = site.accounts.subtree(Accounts::ROOT);
        found.retain(|&id| {
            self.allows(Key::Cluster, &site.config.cluster_name)
                && self.allows_association(&site.accounts, id)
        });
        found
    }

    fn allows_association(&self, accounts: &Accounts, id: AssociationId) -> bool {
        let entry = accounts.association(id);
        let levels = if self.has(Key::WithSubAccounts) { usize::MAX } else { 1 };
        let mut lineage = accounts.lineage(id).take(levels);
        let is_default = entry.user.is_some_and(|user| accounts.user(user).default_account == entry.account);
        let has_qos = |qos: &QosId| self.allows(Key::Qos, &accounts.qos(*qos).name);
        lineage.any(|above| self.allows(Key::Account, &accounts.association(above).account))
            && self.allows(Key::User, user_name(accounts, id))
            && self.allows(Key::Parent, parent_name(accounts, id))
            && self.allows(Key::Partition, "")
            && self.allows(Key::Id, &(id.0 + 1).to_string())
            && (is_default || !self.has(Key::OnlyDefaults))
            && (!self.has(Key::Qos) || accounts.allowed_qos(id).iter().any(has_qos))
    }

    /// In order of name, whatever their associations are.
    pub fn users(&self, accounts: &Accounts) -> Vec<UserId> {
        let is_level =
            |level| self.values(Key::AdminLevel).iter().any(|name| AdminLevel::parse(name) == Ok(level));
        let mut found: Vec<UserId> = (0..accounts.users.len()).map(UserId).collect();
        found.retain(|&id| {
            let user = accounts.user(id);
            !user.deleted
                && self.allows(Key::User, &user.name)
                && self.allows(Key::DefaultAccount, &user.default_account)
                && (!self.has(Key::AdminLevel) || is_level(user.admin_level))
        });
        found.sort_by_key(|&id| &accounts.user(id).name);
        found
    }

    /// In order of name.
    pub fn accounts(&self, accounts: &Accounts) -> Vec<AssociationId> {
        let mut found = accounts.subtree(Accounts::ROOT);
        found.retain(|&id| {
            let entry = accounts.association(id);
            entry.user.is_none()
                && self.allows(Key::Account, &entry.account)
                && self.allows(Key::Description, &entry.description)
                && self.allows(Key::Organization, &entry.organization)
        });
        found.sort_by_key(|&id| &accounts.association(id).account);
        found
    }

    /// Oldest first, or in order of name if they were named.
    pub fn qos(&self, accounts: &Accounts) -> Vec<QosId> {
        let mut found: Vec<QosId> = (0..accounts.qos.len()).map(QosId).collect();
        found.retain(|&id| {
            let qos = accounts.qos(id);
            !qos.deleted
                && self.allows(Key::Qos, &qos.name)
                && self.allows(Key::Description, &qos.description)
                && self.allows(Key::Id, &(id.0 + 1).to_string())
        });
        if self.has(Key::Qos) {
            found.sort_by_key(|&id| &accounts.qos(id).name);
        }
        found
    }
}

/// The account above an account; empty for the root and for a user's association.
pub fn parent_name(accounts: &Accounts, id: AssociationId) -> &str {
    let entry = accounts.association(id);
    entry.parent.filter(|_| entry.user.is_none()).map_or("", |parent| &accounts.association(parent).account)
}
