//! Adds to the accounting database, and walks its tree.

use super::{Accounts, AdminLevel, Association, AssociationId, Qos, QosId, User, UserId};

/// The uid of the first user after root.
pub const FIRST_UID: u32 = 1001;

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
        let mut accounts = Self { users: Vec::new(), associations: vec![root], qos: vec![normal] };
        accounts.add_member("root", Self::ROOT);
        accounts.users[0] =
            User { uid: 0, admin_level: AdminLevel::Administrator, ..accounts.users[0].clone() };
        accounts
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
        let id = self.user_named(user).unwrap_or_else(|| {
            let uid = self.users.iter().map(|user| user.uid.saturating_add(1)).fold(FIRST_UID, u32::max);
            self.users.push(User { name: user.to_owned(), uid, deleted: true, ..User::default() });
            UserId(self.users.len() - 1)
        });
        if std::mem::take(&mut self.users[id.0].deleted) || self.user(id).default_account.is_empty() {
            self.users[id.0].default_account = name.clone();
        }
        self.find_association(&name, Some(id)).unwrap_or_else(|| self.add_membership(id, account))
    }

    /// For a user who is known not to be a member.
    pub(super) fn add_membership(&mut self, user: UserId, account: AssociationId) -> AssociationId {
        let name = self.association(account).account.clone();
        self.add_association(
            Association { account: name, user: Some(user), ..Association::default() },
            account,
        )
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
        self.associations.push(Association { parent: Some(parent), shares: 1, ..association });
        AssociationId(self.associations.len() - 1)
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
