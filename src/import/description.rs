//! Says what a site holds, and gives it a `site.toml`.

use super::accounts::ADMINISTRATOR;
use super::{ACCOUNTS_CFG, Kind, Report, SITE_TOML};
use crate::format::toml_string;
use crate::site::{PreemptType, Site, SiteFiles, Subject};
use crate::units::count_of;

/// The assumptions that a description of the real cluster settles.
const SETTLED: [&str; 6] = ["weights", "node-list", "node", "default-partition", "setting", "accounts"];
const MOST_NAMES_LISTED: usize = 20;

pub fn summarise(site: &Site, files: &SiteFiles, report: &mut Report) {
    let cpus: usize = site.nodes.iter().map(|node| node.cpus as usize).sum();
    let gpus: usize = site.nodes.iter().map(|node| node.gpus.len()).sum();
    let (nodes, cpus, gpus) =
        (count_of(site.nodes.len(), "node"), count_of(cpus, "CPU"), count_of(gpus, "GPU"));
    report.add(
        Kind::Taken,
        format!("{nodes} with {cpus} and {gpus}, under the name {}.", site.config.cluster_name),
    );
    let mut names: Vec<&str> =
        site.partitions.iter().take(MOST_NAMES_LISTED).map(|partition| &*partition.name).collect();
    names.extend((site.partitions.len() > names.len()).then_some("and more"));
    report
        .add(Kind::Taken, format!("{}: {}.", count_of(site.partitions.len(), "partition"), names.join(", ")));
    let config = &site.config;
    let order =
        if config.priority.multifactor { "by multifactor priority" } else { "in order of submission" };
    let backfill = if config.backfill.is_some() { "with" } else { "without" };
    let preemption = match config.preempt_type {
        PreemptType::None => "none is preempted",
        PreemptType::PartitionPriority => "a higher partition tier preempts",
        PreemptType::Qos => "QOS decide who preempts",
    };
    report.add(Kind::Taken, format!("Jobs start {order}, {backfill} backfill, and {preemption}."));

    if files.0.contains_key(ACCOUNTS_CFG) {
        let accounts = site.accounts.associations.iter().filter(|entry| entry.user.is_none()).count();
        let (users, qos) = (count_of(site.accounts.users.len(), "user"), site.accounts.qos.len());
        report.add(
            Kind::Taken,
            format!("{users}, {} and {qos} QOS, with their limits.", count_of(accounts, "account")),
        );
    } else {
        let message = "No accounts were given, so alice, bob and admin stand in, with no limits. The file that \
                       `sacctmgr dump` writes would give the real ones.";
        report.assume(Subject::Accounts, message);
    }
    if site.partitions.iter().all(|partition| partition.billing_weights.is_empty())
        && !files.0.contains_key(SITE_TOML)
    {
        report.add(Kind::Taken, "There are no billing weights, so a job costs its CPUs, as in Slurm.");
    }
}

/// `taker` took a snapshot of the site. If `current` describes the same cluster, its description is kept.
pub fn add(
    files: &mut SiteFiles,
    site: &Site,
    taker: Option<&str>,
    current: Option<&SiteFiles>,
    report: &mut Report,
) {
    if files.0.contains_key(SITE_TOML) {
        return;
    }
    let mut own = String::new();
    for (user, description) in
        taker.into_iter().flat_map(|user| [(user, "You"), (ADMINISTRATOR, "An administrator")])
    {
        if site.accounts.user_named(user).is_some() && !own.contains(&toml_string(user)) {
            own += &format!("\n[[persona]]\nuser = {}\ndescription = \"{description}\"\n", toml_string(user));
        }
    }
    for (subject, why) in &report.assumptions {
        let subject = match subject {
            Subject::Accounts => "accounts",
            Subject::DefaultPartition => "default-partition",
            _ => "setting",
        };
        own += &format!("\n[[assumed]]\nsubject = \"{subject}\"\nwhy = {}\n", toml_string(why));
    }
    if let Some(inherited) = current.and_then(|current| inherit(files, site, current, &own)) {
        report.add(
            Kind::Taken,
            "The templates, checks and storage of the present site, which is the same cluster.",
        );
        *files = inherited;
        return;
    }
    let load = "Under the quiet, typical and busy loads, other users' jobs are made up.";
    report.add(Kind::Assumed, load);
    own += &format!("\n[[assumed]]\nsubject = \"load\"\nwhy = \"{load}\"\n");
    let head = "format = 1\ndescription = \"Imported from the cluster's own description.\"\n";
    files.0.insert(SITE_TOML.into(), format!("{head}{own}"));
}

/// Whether more than half of `nodes` are the site's.
pub fn has_most_of<'a>(site: &Site, nodes: impl Iterator<Item = &'a str>) -> bool {
    let known: std::collections::BTreeSet<&str> = site.nodes.iter().map(|node| &*node.name).collect();
    nodes.map(|name| if known.contains(name) { 1 } else { -1 }).sum::<i64>() > 0
}

fn inherit(files: &SiteFiles, site: &Site, current: &SiteFiles, own: &str) -> Option<SiteFiles> {
    let (text, present) = (current.0.get(SITE_TOML)?, Site::read(current, &[]).site);
    if !has_most_of(&present, site.nodes.iter().map(|node| &*node.name)) {
        return None;
    }
    let is_settled = |table: &&str| {
        let names_subject = |subject: &&str| table.contains(&format!("subject = \"{subject}\""));
        ["[persona]]", "[switch]]"].iter().any(|head| table.starts_with(head))
            || table.starts_with("[assumed]]") && SETTLED.iter().any(names_subject)
    };
    let tables: Vec<&str> = text.split("\n[").filter(|table| !is_settled(table)).collect();
    let mut merged = files.clone();
    let templates = present.about.templates.into_iter().filter(|template| text.contains(&template.file));
    merged.0.extend(templates.map(|template| (template.file, template.script)));
    merged.0.insert(SITE_TOML.into(), format!("{}\n{own}", tables.join("\n[")));
    (!Site::read(&merged, &[]).has_errors()).then_some(merged)
}
