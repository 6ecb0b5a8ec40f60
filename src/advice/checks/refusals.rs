//! More help with what Slurm refuses: where the job would fit, and fixes that are tried out first.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use super::obstacles::{Obstacle, Survey, open_partitions};
use super::script::{GPU_OPTIONS, Script};
use crate::diagnostic::{Diagnostic, Fix, Severity};
use crate::request::{Memory, Request, remove_option, set_memory, set_option};
use crate::site::{AssociationId, Node, PartitionKind, Subject};
use crate::units::{closest, expand_hosts, format_duration, format_memory_option, is_among};

const MISFITS: &str = "unknown-partition account-needed no-access time-over-limit does-not-fit never-starts wrong-node \
                       bad-gpu-request bad-constraint over-usage-limit";
/// Rules that name the cause of a refusal better than Slurm's own complaint does.
const CAUSES: &str = "variable-in-directive placeholder";
const MOST_LISTED: usize = 12;

/// Adds the refusals that wait behind the one in `found`, and help to them all. `found` is the estimate's, so
/// its spans are in the original text.
pub fn complete(script: &Script, found: &mut Vec<Diagnostic>) {
    let explain = |obstacle: &Obstacle| script.read.explain(&obstacle.refusal);
    // Nothing can be said of what a partition takes if the description lacks it.
    let is_undescribed = doubt(script, "unknown-partition").is_some();
    for obstacle in script.survey.obstacles.iter().filter(|it| !it.option.is_empty() && !is_undescribed) {
        // sbatch would not get as far as printing it.
        let next = Diagnostic { slurm_says: None, ..explain(obstacle) };
        let is_known = |it: &Diagnostic| it.span == next.span && it.severity == Severity::Error;
        if !found.iter().any(is_known) {
            found.push(next);
        }
    }
    let fixes = LazyCell::new(|| tried_fixes(script));
    let mut fitting = None;
    for diagnostic in found {
        if let Some(doubt) = doubt(script, &diagnostic.code) {
            (diagnostic.severity, diagnostic.help, diagnostic.fix) =
                (Severity::Note, Some(doubt.to_owned()), None);
        } else if is_among(&diagnostic.code, MISFITS) {
            if let Some(help) = beyond_every_limit(script).filter(|_| diagnostic.code == "time-over-limit") {
                diagnostic.help = Some(help);
            }
            // It is said once.
            if let Some(list) = fitting.get_or_insert_with(|| fitting_partitions(script)).take() {
                // The list of every open partition gives way to the better one.
                diagnostic.help.take_if(|help| help.starts_with("Open to all"));
                diagnostic.add_help(&list);
            }
            let own = script.survey.obstacles.iter().find(|it| explain(it).span == diagnostic.span);
            let option = own.map_or("", |obstacle| obstacle.option);
            let fix = fixes.iter().find(|(after, _)| after.mends(option, &script.survey));
            diagnostic.fix = fix.map(|(_, fix)| Fix {
                title: fix.title.clone(),
                edits: script.read.cleaned.edits_in_original(&fix.edits),
            });
        }
    }
}

fn tried_fixes(script: &Script) -> Vec<(Survey, Fix)> {
    let candidates = [
        own_project,
        no_partition,
        meant_partition,
        untyped_gpus,
        meant_feature,
        memory_in_thousands,
        only_account,
        only_qos,
        no_exclusion,
    ];
    let fixes =
        candidates.iter().filter_map(|candidate| candidate(script)).filter(|fix| !fix.edits.is_empty());
    fixes.map(|fix| (script.survey_after(&fix.edits), fix)).collect()
}

/// Another partition is no way out when none allows so long.
fn beyond_every_limit(script: &Script) -> Option<String> {
    let longest = open_partitions(script.site).map(|partition| partition.max_time).max()?;
    (script.request.time_limit? > longest).then(|| {
        format!(
            "No open partition allows more than {}. Longer work must save checkpoints, and resume in another job.",
            format_duration(longest)
        )
    })
}

/// Adds a rule's finding. If it is the cause of a refusal at the same place, the two become one.
pub fn merge(found: &mut Vec<Diagnostic>, new: Diagnostic) {
    let overlaps = |old: &&mut Diagnostic| {
        old.severity == Severity::Error && old.span.start < new.span.end && new.span.start < old.span.end
    };
    match is_among(&new.code, CAUSES).then(|| found.iter_mut().find(overlaps)).flatten() {
        Some(old) => *old = Diagnostic { severity: old.severity, slurm_says: old.slurm_says.take(), ..new },
        None => found.push(new),
    }
}

/// Why the real cluster may take what this one refuses.
fn doubt(script: &Script, code: &str) -> Option<&'static str> {
    let (request, site) = (script.request, script.site);
    let undescribed =
        site.about.checks.undescribed.iter().flat_map(|list| expand_hosts(list).unwrap_or_default());
    let undescribed: Vec<String> = undescribed.collect();
    let only_undescribed = |lists: &[&Option<String>], is_described: &dyn Fn(&str) -> bool| {
        let names = lists.iter().copied().flatten().flat_map(|list| expand_hosts(list).unwrap_or_default());
        let unknown: Vec<String> = names.filter(|name| !is_described(name)).collect();
        !unknown.is_empty() && unknown.iter().all(|name| undescribed.contains(name))
    };
    let exists = "The real cluster is reported to have it. Add it to a copy of the site's slurm.conf to get an estimate.";
    match code {
        "unknown-partition" => {
            only_undescribed(&[&request.partition], &|name| site.partition_named(name).is_some())
                .then_some(exists)
        }
        "wrong-node" => {
            only_undescribed(&[&request.node_list, &request.exclude], &|name| site.node_named(name).is_some())
                .then_some(exists)
        }
        "bad-dependency" => {
            let is_job = |word: &str| word.starts_with(|first: char| first.is_ascii_digit());
            let is_sound = |clause: &str| {
                let (kind, jobs) = clause.split_once(':').unwrap_or_default();
                is_among(kind, "after afterok afterany afternotok aftercorr") && jobs.split(':').all(is_job)
            };
            let is_sound = request.dependency.as_ref()?.split([',', '?']).all(is_sound);
            is_sound.then_some("The real cluster takes this for as long as it remembers that job.")
        }
        _ => None,
    }
}

/// The partitions that would take the request as it is, each with its cost.
fn fitting_partitions(script: &Script) -> Option<String> {
    let site = script.site;
    (!script.survey.runs() && !site.chooses_partitions()).then_some(())?;
    let describe = |id| {
        let name = &site.partition(id).name;
        let placed = script.place(Request { partition: Some(name.clone()), ..script.request.clone() })?;
        let assumed = if site.about.assumed(Subject::Weights, name).is_some() { ", assumed" } else { "" };
        let risk = if site.partition_kind(id) == PartitionKind::Risk { ", preemptible" } else { "" };
        Some(format!("{name} ({:.2}{assumed}{risk})", placed.rate(site)))
    };
    let shown = site.partition_ids().filter(|&id| !site.partition(id).hidden);
    let fitting: Vec<String> = shown.filter_map(describe).take(MOST_LISTED).collect();
    let unit = &site.about.billing.unit;
    (!fitting.is_empty()).then(|| {
        format!("Unchanged, it fits these partitions (cost in {unit} an hour): {}.", fitting.join(", "))
    })
}

/// Only for a script that names no account: which project should pay for another's is not ours to say.
fn own_project(script: &Script) -> Option<Fix> {
    let user = script.site.accounts.user(script.user());
    let rules = &script.site.about.submit;
    let is_needed = script.request.account.is_none() && rules.several_accounts.is_some();
    is_needed.then(|| setting(script, "account", rules.project_of(&user.default_account)))
}

fn no_partition(script: &Script) -> Option<Fix> {
    script.request.partition.as_ref().filter(|_| script.site.chooses_partitions())?;
    Some(leaving_out(script, "partition"))
}

fn only_account(script: &Script) -> Option<Fix> {
    let is_only = own_associations(script).count() == 1;
    (is_only && script.survey.blames("account")).then(|| leaving_out(script, "account"))
}

fn only_qos(script: &Script) -> Option<Fix> {
    let is_only = own_associations(script).all(|id| script.site.accounts.allowed_qos(id).len() == 1);
    (is_only && script.survey.blames("qos")).then(|| leaving_out(script, "qos"))
}

fn own_associations(script: &Script) -> impl Iterator<Item = AssociationId> {
    let all = script.site.accounts.associations.iter().enumerate();
    all.filter(|(_, it)| it.user == Some(script.user()) && !it.deleted).map(|(index, _)| AssociationId(index))
}

/// Only if no name is even like a node's, so that they are another cluster's.
fn no_exclusion(script: &Script) -> Option<Fix> {
    let names = expand_hosts(script.request.exclude.as_ref()?).ok()?;
    let stem = |name: &'_ str| name.trim_end_matches(char::is_numeric).to_owned();
    let stems: BTreeSet<String> = names.iter().map(|name| stem(name)).collect();
    let is_like = |node: &Node| {
        closest(&stem(&node.name), stems.iter().take(MOST_LISTED).map(String::as_str)).is_some()
    };
    (script.survey.blames("exclude") && !script.site.nodes.iter().any(is_like))
        .then(|| leaving_out(script, "exclude"))
}

fn meant_partition(script: &Script) -> Option<Fix> {
    let known = || script.site.partitions.iter().map(|partition| partition.name.as_str());
    // Another digit makes another card, so only a slip among the letters or in the digits' order is mended.
    let digits = |name: &str| {
        let mut digits: Vec<u8> = name.bytes().filter(u8::is_ascii_digit).collect();
        digits.sort_unstable();
        digits
    };
    let meant = |name| closest(name, known()).filter(|meant| digits(meant) == digits(name));
    let names: Option<Vec<&str>> = script.request.partition.as_ref()?.split(',').map(meant).collect();
    Some(setting(script, "partition", &names?.join(",")))
}

/// Only where the partition has one kind of card, and the type that was written is part of its name.
fn untyped_gpus(script: &Script) -> Option<Fix> {
    let site = script.site;
    let option = GPU_OPTIONS.iter().find_map(|name| script.option(name))?;
    let partition = site.partition(site.partition_named(script.request.partition.as_ref()?)?);
    let [cards] = site.gpus_of(&partition.nodes)[..] else { return None };
    let prefix = if option.name == "gres" { "gpu:" } else { "" };
    let typed = option.text().strip_prefix(prefix)?;
    let (kind, count) = typed.split_once(':').unwrap_or((typed, "1"));
    let plain = |name: &str| name.to_ascii_lowercase().replace(['_', '-'], "");
    let is_named = kind.len() > 2 && plain(&site.gpu_types[cards.kind.0]).contains(&plain(kind));
    is_named.then(|| setting(script, option.name, &format!("{prefix}{count}")))
}

fn meant_feature(script: &Script) -> Option<Fix> {
    let written = script.request.constraint.as_deref().filter(|written| written.len() > 2)?;
    let features = || script.site.nodes.iter().flat_map(|node| &node.features).map(String::as_str);
    let meant =
        closest(written, features()).or_else(|| features().find(|feature| feature.ends_with(written)))?;
    Some(setting(script, "constraint", meant))
}

/// `128G` on a node that is sold as 128 GB. Any larger cut is for the user to decide.
fn memory_in_thousands(script: &Script) -> Option<Fix> {
    let (site, Some(Memory::PerNode(asked))) = (script.site, script.request.memory) else { return None };
    let id = script
        .request
        .partition
        .as_ref()
        .map_or(site.default_partition(), |name| site.partition_named(name))?;
    let largest = site.partition(id).nodes.iter().map(|&node| site.node(node).memory).max()?;
    let title = format!("Ask for {}", format_memory_option(largest));
    (largest < asked && asked - largest <= asked / 20)
        .then(|| Fix { title, edits: set_memory(script.text, largest) })
}

fn leaving_out(script: &Script, option: &str) -> Fix {
    Fix { title: format!("Leave --{option} out"), edits: remove_option(script.text, option) }
}

fn setting(script: &Script, option: &str, value: &str) -> Fix {
    Fix { title: format!("Write --{option}={value}"), edits: set_option(script.text, option, Some(value)) }
}
