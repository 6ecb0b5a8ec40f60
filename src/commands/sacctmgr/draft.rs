//! A change to the accounting database that has yet to be committed.

use super::Outcome;
use crate::commands::accounting::user_name;
use crate::site::{Accounts, AdminLevel, AssociationId, Site, UserId};

pub const ACCESS_DENIED: &str = "sacctmgr: error: Your user doesn't have privilege to perform this action\n \
    Error with request: Access/permission denied\n";
pub const NO_ACCESS_TO_DEFAULT_QOS: &str =
    "This request would make it so some associations would not have access to their default qos.\n";

pub struct Draft<'a> {
    /// As it was.
    pub site: &'a Site,
    pub caller: UserId,
    /// As they would be.
    pub accounts: Accounts,
    /// Those whose past usage would be forgotten.
    pub resets: Vec<AssociationId>,
    /// What Slurm prints of the change.
    pub report: String,
}

impl<'a> Draft<'a> {
    pub fn new(site: &'a Site, caller: UserId) -> Self {
        Self { site, caller, accounts: site.accounts.clone(), resets: Vec::new(), report: String::new() }
    }

    pub fn cluster(&self) -> &'a str {
        &self.site.config.cluster_name
    }

    /// Fails with `refusal` unless the caller has `level`.
    pub fn require(&self, level: AdminLevel, refusal: &str) -> Outcome<()> {
        if self.site.accounts.user(self.caller).admin_level >= level {
            Ok(())
        } else {
            Err(refusal.to_owned())
        }
    }

    /// Adds `heading` and a line for each of `names` to the report.
    pub fn list(&mut self, heading: &str, names: &[impl AsRef<str>]) {
        self.report.extend([" ", heading, "\n"]);
        self.report.extend(names.iter().flat_map(|name| ["  ", name.as_ref(), "\n"]));
    }

    /// How Slurm names an association that it adds or changes.
    pub fn label(&self, id: AssociationId) -> String {
        self.label_with_widths(id, 10, 20)
    }

    pub fn label_with_widths(&self, id: AssociationId, cluster_width: usize, account_width: usize) -> String {
        let account = &self.accounts.association(id).account;
        let place = format!("C = {:<cluster_width$} A = {account:<account_width$}", self.cluster());
        match user_name(&self.accounts, id) {
            "" => place,
            user => format!("{place} U = {user:<9}"),
        }
    }

    /// A line for each user's association whose default QOS is not among those that it may use.
    pub fn stranded_defaults(&self) -> String {
        let stranded = |id: AssociationId| {
            self.accounts.association(id).user?;
            let default = self.accounts.inherited(id, |entry| entry.default_qos)?;
            let name = &self.accounts.qos(default).name;
            let is_lost = !self.accounts.allowed_qos(id).contains(&default);
            is_lost.then(|| format!("  DefQOS = {name:<10} {}\n", self.label(id)))
        };
        self.accounts.subtree(Accounts::ROOT).into_iter().filter_map(stranded).collect()
    }
}
