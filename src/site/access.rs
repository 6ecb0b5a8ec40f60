//! Who may do what on a site's machines.

use serde::Deserialize;

use super::{Site, UserId};

/// Each may do all that those before it may.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    User,
    Admin,
    /// Root.
    Owner,
}

/// The `[access]` table of `site.toml`: a cluster that is run from a head node, with `cmsh`.
/// Without it everyone may use `sudo`, and any password opens the login node.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Access {
    /// Only the owner may log in there.
    pub head_node: String,
    /// Besides `login_host`.
    #[serde(default)]
    pub other_login_nodes: Vec<String>,
    /// The profile that opens the admin view, and the group whose members may use `sudo`.
    pub admin_profile: String,
    pub user_profile: String,
    /// Groups besides the administrators'. `cmsh` adds to them.
    #[serde(default)]
    pub groups: Vec<String>,
    /// Shown to the owner in place of the site's banner.
    pub banner: Option<String>,
}

/// A user's entry in the directory that `cmsh` keeps. Slurm knows nothing of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Login {
    /// Empty for none.
    pub profile: String,
    pub has_password: bool,
    /// Besides the user's own.
    pub groups: Vec<String>,
}

pub const DEFAULT_USER: &str = "alice";

impl Site {
    pub fn role_of(&self, id: UserId) -> Role {
        let user = self.accounts.user(id);
        let has_admin_profile = (self.about.access.as_ref().zip(user.login.as_ref()))
            .is_some_and(|(access, login)| login.profile == access.admin_profile);
        match user.uid {
            0 => Role::Owner,
            _ if has_admin_profile || !user.deleted && self.accounts.is_operator(id) => Role::Admin,
            _ => Role::User,
        }
    }

    /// Whom to be when nobody is named. On an imported site the default name may be a stranger's.
    pub fn usual_user(&self) -> Option<&str> {
        let mut names = self.about.personas.iter().map(|persona| persona.user.as_str());
        names.clone().find(|name| *name == DEFAULT_USER).or(names.next())
    }

    /// The least mighty persona that has the rights of `role`. Every site has one for `Admin`.
    pub fn persona_with(&self, role: Role) -> Option<UserId> {
        let users = self.about.personas.iter().filter_map(|persona| self.accounts.user_named(&persona.user));
        users.filter(|&user| self.role_of(user) >= role).min_by_key(|&user| self.role_of(user))
    }

    /// The personas, and then those whom the owner has added since.
    pub fn playable_users(&self) -> Vec<&str> {
        let mut names: Vec<&str> = self.about.personas.iter().map(|persona| persona.user.as_str()).collect();
        let added = self.accounts.users.iter().filter(|user| user.login.is_some());
        let added: Vec<&str> =
            added.map(|user| user.name.as_str()).filter(|name| !names.contains(name)).collect();
        names.extend(added);
        names
    }

    /// Whether the machines know the user. Under `[access]`, being known to Slurm is not enough.
    pub fn has_login(&self, id: UserId) -> bool {
        let user = self.accounts.user(id);
        self.about.access.is_none() || user.uid == 0 || user.login.is_some()
    }

    /// The head node is the owner's alone.
    pub fn may_sudo(&self, id: UserId, host: &str) -> bool {
        let (Some(access), user) = (&self.about.access, self.accounts.user(id)) else { return true };
        let is_member = user.login.as_ref().is_some_and(|login| login.groups.contains(&access.admin_profile));
        user.uid == 0 || is_member && host != access.head_node
    }

    /// Where a terminal of `user` opens.
    pub fn first_host_of(&self, user: &str) -> &str {
        let head_node = self.about.access.as_ref().filter(|_| user == "root").map(|access| &access.head_node);
        head_node.map_or(self.about.login_node(), String::as_str)
    }
}
