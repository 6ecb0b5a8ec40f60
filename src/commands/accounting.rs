//! What `sacctmgr`, `sshare`, `sreport` and `scontrol` show alike of the accounting database.

use std::collections::BTreeMap;

use crate::sched::{Controller, NodeSet};
use crate::site::{Accounts, AssociationId, LimitValue, NodeId, Site};
use crate::units::{Time, Tres, TresMap, format_duration, format_memory};

/// The resources that every cluster tracks, in the order of their ids.
const BUILT_IN: [&str; 8] = ["cpu", "mem", "energy", "node", "billing", "fs/disk", "vmem", "pages"];
const FIRST_ADDED_ID: usize = 1001;

pub struct TrackedResource {
    pub id: usize,
    pub name: String,
}

impl TrackedResource {
    /// `gres` for `gres/gpu`.
    pub fn kind(&self) -> &str {
        self.name.split('/').next().unwrap_or_default()
    }
}

/// In the order of their ids.
pub fn tracked_resources(site: &Site) -> Vec<TrackedResource> {
    let mut added: Vec<String> = site.config.tracked_gres.iter().map(Tres::to_string).collect();
    if !added.is_empty() {
        added.extend(["gres/gpumem".into(), "gres/gpuutil".into()]);
    }
    added.sort();
    let all = (1..).zip(BUILT_IN.map(String::from)).chain((FIRST_ADDED_ID..).zip(added));
    all.map(|(id, name)| TrackedResource { id, name }).collect()
}

/// Each account's name, one space further in than its parent's if that is listed before it.
pub fn indented_accounts(accounts: &Accounts, listed: &[AssociationId]) -> Vec<String> {
    let mut depths = vec![None; accounts.associations.len()];
    let indent = |&id: &AssociationId| {
        let entry = accounts.association(id);
        let depth = entry.parent.and_then(|parent| depths[parent.0]).map_or(0, |depth| depth + 1);
        depths[id.0] = Some(depth);
        " ".repeat(depth) + &entry.account
    };
    listed.iter().map(indent).collect()
}

/// The name of the association's user; empty for an account.
pub fn user_name(accounts: &Accounts, id: AssociationId) -> &str {
    accounts.association(id).user.map_or("", |user| &accounts.user(user).name)
}

/// `unset` stands for no limit.
pub fn format_limit(value: &LimitValue, unset: &str) -> String {
    let or_unset = |text: Option<String>| text.unwrap_or_else(|| unset.to_owned());
    match value {
        LimitValue::Count(count) => or_unset(count.map(|count| count.to_string())),
        LimitValue::Wall(wall) => or_unset(wall.map(format_duration)),
        LimitValue::Tres(amounts) => {
            let item = |(tres, amount): (&Tres, &Option<u64>)| {
                let text = amount.map(|amount| {
                    if *tres == Tres::Memory { format_memory(amount) } else { amount.to_string() }
                });
                format!("{tres}={}", or_unset(text))
            };
            let mut items: Vec<String> = amounts.iter().map(item).collect();
            items.sort();
            items.join(",")
        }
    }
}

/// Resources times the seconds for which jobs hold them, for each association with all below it.
pub struct Usage(BTreeMap<AssociationId, TresMap<u64>>);

impl Usage {
    /// A running job counts until its time limit. `only` saves adding up the jobs of other associations.
    pub fn between(controller: &Controller, start: Time, end: Time, only: Option<AssociationId>) -> Self {
        let site = controller.site();
        let mut totals: BTreeMap<AssociationId, TresMap<u64>> = BTreeMap::new();
        let running = controller.active_jobs().filter(|job| job.holds_nodes());
        for job in controller.history().chain(running) {
            let (Some(held), Some(job_start), Some(job_end)) =
                (&job.allocation, job.start_time, job.end_time)
            else {
                continue;
            };
            let seconds = u64::try_from(job_end.min(end) - job_start.max(start)).unwrap_or(0);
            for id in site
                .accounts
                .lineage(job.association)
                .filter(|&id| seconds > 0 && only.is_none_or(|only| id == only))
            {
                for (tres, amount) in held.tres(site) {
                    let total = totals.entry(id).or_default().entry(tres).or_default();
                    *total = total.saturating_add(amount.saturating_mul(seconds));
                }
            }
        }
        Self(totals)
    }

    pub fn of(&self, association: AssociationId, resource: &Tres) -> u64 {
        self.0.get(&association).and_then(|totals| totals.get(resource)).copied().unwrap_or(0)
    }

    pub fn has_any(&self, association: AssociationId) -> bool {
        self.0.contains_key(&association)
    }
}

/// All that the nodes have. They are billed as in the dearest of their partitions.
pub fn capacity(site: &Site, nodes: impl Iterator<Item = NodeId>) -> TresMap<u64> {
    let mut totals = TresMap::new();
    for node in nodes {
        let resources = NodeSet::of(site, [node]).resources(site);
        let billing =
            site.partitions_of(node).map(|partition| resources.bill(site, partition).whole_units()).max();
        let counted = [Tres::Cpu, Tres::Memory].into_iter().chain(site.config.tracked_gres.iter().cloned());
        let amounts = counted.map(|tres| (resources.amount(site, &tres), tres));
        for (amount, tres) in amounts.chain([(billing.unwrap_or(resources.cpus.into()), Tres::Billing)]) {
            *totals.entry(tres).or_default() += amount;
        }
    }
    totals
}
