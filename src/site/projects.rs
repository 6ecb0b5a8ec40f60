//! Projects: what users call their accounts, and what has a Unix group and a folder.

use super::{Accounts, Site};

impl Site {
    /// In order of name.
    pub fn projects_of(&self, user: &str) -> Vec<String> {
        let Some(user) = self.accounts.user_named(user) else { return Vec::new() };
        let own = self.accounts.associations.iter().filter(|entry| {
            entry.user == Some(user) && !entry.deleted && entry.parent != Some(Accounts::ROOT)
        });
        let mut projects: Vec<String> =
            own.map(|entry| self.about.submit.project_of(&entry.account).to_owned()).collect();
        projects.sort();
        projects.dedup();
        projects
    }
}
