//! Adds to the accounting database, finds things in it by name, and walks its tree.

use std::collections::BTreeMap;

use super::{Accounts, AdminLevel, Association, AssociationId, Qos, QosId, User, UserId};

/// The uid of the first user after root.
pub(super) const FIRST_UID: u32 = 1001;

/// A large centre has too many users to search through.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Directory {
    users: BTreeMap<String, UserId>,
    /// The newest for each user and account. Any before it were deleted.
    associations: BTreeMap<(Option<UserId>, String), AssociationId>,
    pub highest_uid: u32,
}

impl Accounts {
    /// What a new database holds: the account and the user `root`, and the QOS `normal`.
    pub fn with_root() -> Self {
        let root = Association {
            account: "root".into(),
            description: "default root account".into(),
            organization: "root".into(),
            shares: 1,
            qos: Some(vec![QosId(0)]),
            ..Association::default()
        };
        let normal =
            Qos { name: "normal".into(), description: "Normal QOS default".into(), ..Qos::default() };
        let mut accounts = Self { qos: vec![normal], ..Self::default() };
        accounts.push_association(root);
        accounts.add_member("root", Self::ROOT);
        (accounts.users[0].uid, accounts.users[0].admin_level) = (0, AdminLevel::Administrator);
        accounts.directory.highest_uid = 0;
        accounts
    }

    /// A user who was removed from the database can still log in, and is still found.
    pub fn user_named(&self, name: &str) -> Option<UserId> {
        self.directory.users.get(name).copied()
    }

    /// The account itself when `user` is `None`.
    pub fn find_association(&self, account: &str, user: Option<UserId>) -> Option<AssociationId> {
        let newest = self.directory.associations.get(&(user, account.to_lowercase()));
        newest.copied().filter(|&id| !self.association(id).deleted)
    }

    /// A new user can log in, but is not in the database until they join an account.
    pub fn find_or_add_user(&mut self, name: &str) -> UserId {
        self.user_named(name).unwrap_or_else(|| {
            let (id, uid) =
                (UserId(self.users.len()), self.directory.highest_uid.saturating_add(1).max(FIRST_UID));
            self.users.push(User { name: name.to_owned(), uid, deleted: true, ..User::default() });
            self.directory.users.insert(name.to_owned(), id);
            self.directory.highest_uid = uid;
            id
        })
    }

    pub fn add_account(&mut self, name: &str, parent: AssociationId) -> AssociationId {
        let account = name.to_lowercase();
        let organization = if parent == Self::ROOT { &account } else { &self.association(parent).account };
        let (description, organization) = (account.clone(), organization.clone());
        self.add_association(
            Association { account, description, organization, ..Association::default() },
            parent,
        )
    }

    /// Makes `user` a member of `account`, if they are not one. A new user gets it as their default.
    pub fn add_member(&mut self, user: &str, account: AssociationId) -> AssociationId {
        let name = self.association(account).account.clone();
        let id = self.find_or_add_user(user);
        if std::mem::take(&mut self.users[id.0].deleted) || self.user(id).default_account.is_empty() {
            self.users[id.0].default_account = name.clone();
        }
        self.find_association(&name, Some(id)).unwrap_or_else(|| {
            self.add_association(
                Association { account: name, user: Some(id), ..Association::default() },
                account,
            )
        })
    }

    /// Adds whatever is lacking for `user` to have submitted a job with this account and QOS.
    pub fn enrol(
        &mut self,
        user: &str,
        account: Option<&str>,
        qos: Option<&str>,
    ) -> (UserId, AssociationId, QosId) {
        let default = self.user_named(user).map(|id| self.user(id).default_account.clone());
        let name = account.or(default.as_deref().filter(|name| !name.is_empty())).unwrap_or("general");
        let account = self.find_association(name, None).unwrap_or_else(|| self.add_account(name, Self::ROOT));
        let member = self.add_member(user, account);
        let allowed = self.allowed_qos(member).to_vec();
        let named = qos.map(|name| self.qos_named(name).unwrap_or_else(|| self.add_qos(name)));
        let qos = named.or(allowed.first().copied()).unwrap_or(QosId(0));
        if !allowed.contains(&qos) {
            self.associations[member.0].qos = Some([allowed, vec![qos]].concat());
        }
        (self.association(member).user.expect("members are users"), member, qos)
    }

    pub fn add_qos(&mut self, name: &str) -> QosId {
        self.qos.push(Qos { name: name.to_lowercase(), description: name.to_lowercase(), ..Qos::default() });
        QosId(self.qos.len() - 1)
    }

    fn add_association(&mut self, association: Association, parent: AssociationId) -> AssociationId {
        self.push_association(Association { parent: Some(parent), shares: 1, ..association })
    }

    /// The one way to add one, so that it can be found.
    pub fn push_association(&mut self, association: Association) -> AssociationId {
        let id = AssociationId(self.associations.len());
        self.directory.associations.insert((association.user, association.account.to_lowercase()), id);
        self.associations.push(association);
        id
    }

    /// `top` and all below it, as Slurm lists them: an account, its users by name, then its accounts by name.
    pub fn subtree(&self, top: AssociationId) -> Vec<AssociationId> {
        let mut children = vec![Vec::new(); self.associations.len()];
        for (index, entry) in self.associations.iter().enumerate().filter(|(_, entry)| !entry.deleted) {
            if let Some(parent) = entry.parent {
                let name = entry.user.map_or(&entry.account, |user| &self.user(user).name);
                children[parent.0].push((entry.user.is_none(), name, AssociationId(index)));
            }
        }
        let (mut listed, mut waiting) = (Vec::new(), vec![top]);
        while let Some(id) = waiting.pop() {
            listed.push(id);
            children[id.0].sort();
            waiting.extend(children[id.0].iter().rev().map(|&(_, _, child)| child));
        }
        listed
    }
}

#[test]
fn a_name_finds_the_entry_that_is_in_use() {
    let mut accounts = Accounts::with_root();
    let (ann, first, _) = accounts.enrol("ann", Some("ÉCOLE"), None);
    assert_eq!(accounts.enrol("ann", Some("École"), None).1, first);
    accounts.associations[first.0].deleted = true;
    assert_eq!(accounts.find_association("école", Some(ann)), None);
    let (_, second, _) = accounts.enrol("ann", Some("école"), None);
    assert_eq!((accounts.find_association("école", Some(ann)), second == first), (Some(second), false));
    let other = accounts.find_or_add_user("Ann");
    assert_eq!([ann, other].map(|id| accounts.user(id).uid), [FIRST_UID, FIRST_UID + 1]);
}
