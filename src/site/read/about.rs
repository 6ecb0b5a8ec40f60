//! `site.toml`, and what stands in for it where it is silent.

use regex_lite::RegexBuilder;

use super::Report;
use crate::diagnostic::Diagnostic;
use crate::format::read_toml;
use crate::site::directory::FIRST_UID;
use crate::site::{About, AdminLevel, Login, Monitoring, Persona, Role, Site, Subject};

/// Of each admin level, where `site.toml` names none. A real centre's thousands would swamp the page's list.
const MOST_PERSONAS: usize = 50;

pub fn read(site: &mut Site, file: Option<(&str, &str)>, report: &mut Report) {
    if let Some((name, text)) = file {
        match parse(text) {
            Ok(about) => site.about = about,
            Err(problem) => report.add(name, *problem),
        }
        drop_unknown_names(site, text).into_iter().for_each(|warning| report.add(name, warning));
    }
    number_users(site);
    fill_in(site);
}

fn parse(text: &str) -> Result<About, Box<Diagnostic>> {
    let problem = |span, message: &str| Box::new(Diagnostic::error("bad-site-toml", span, message));
    let mut about: About = read_toml(text).map_err(|(span, message)| problem(span, &message))?;
    // Each is matched against the whole script at every keystroke, in a time that grows with its size.
    let compile = |pattern: &str| RegexBuilder::new(pattern).size_limit(32 << 10).build();
    for rule in &about.checks.rules {
        if let Some(error) = rule.pattern.iter().chain(&rule.unless).find_map(|it| compile(it).err()) {
            let message = format!("the rule {} has a bad pattern: {error}", rule.code);
            return Err(problem(place_of(text, &rule.code), &message));
        }
    }
    let storage = about.storage.iter_mut().find_map(|area| area.settle().err());
    match storage.or(about.modules.fault()).or(out_of_range(&about)).or(about.energy.out_of_range()) {
        Some((key, range)) => Err(problem(place_of(text, key), &format!("`{key}` must be {range}"))),
        None => Ok(about),
    }
}

/// The key and the range of the first figure that the simulation could not work with.
fn out_of_range(about: &About) -> Option<(&'static str, &'static str)> {
    let loads = || about.load.partitions.iter();
    let links = || about.fabric.iter().flat_map(|fabric| [fabric.within_node, fabric.between_nodes]);
    let checks = [
        ("boot_seconds", "from 1 to 86400", (1..=86_400).contains(&about.cloud.boot_seconds)),
        ("spot_lifetime_hours", "from 0.1 to 100000", (0.1..=1e5).contains(&about.cloud.spot_lifetime_hours)),
        (
            "price",
            "from 0 to 100000",
            about.cloud.instances.iter().all(|each| (0.0..=1e5).contains(&each.price)),
        ),
        ("latency_us", "from 0 to 1000000", links().all(|link| (0.0..=1e6).contains(&link.latency_us))),
        (
            "gb_per_second",
            "from 0.01 to 100000",
            links().all(|link| (0.01..=1e5).contains(&link.gb_per_second)),
        ),
        ("users", "from 1 to 1000", (1..=1000).contains(&about.load.users)),
        (
            "slow_storage_ratio",
            "from 1 to 1000",
            about.slow_storage_ratio.is_none_or(|it| (1.0..=1000.0).contains(&it)),
        ),
        ("idle_watts", "at most `watts`", about.gpus.values().all(|gpu| gpu.idle_watts <= Some(gpu.watts))),
        ("demand", "from 0 to 10", loads().all(|load| (0.0..=10.0).contains(&load.demand))),
        (
            "median_hours",
            "from 0.01 to 1000",
            loads().all(|load| (0.01..=1000.0).contains(&load.median_hours)),
        ),
        (
            "relative_speed",
            "from 0.01 to 100",
            about.gpus.values().all(|gpu| (0.01..=100.0).contains(&gpu.relative_speed)),
        ),
    ];
    checks.into_iter().find(|&(_, _, holds)| !holds).map(|(key, range, _)| (key, range))
}

/// Warns of names that Slurm's files lack, and drops the entries that others would have to look up.
fn drop_unknown_names(site: &mut Site, text: &str) -> Vec<Diagnostic> {
    let mut about = std::mem::take(&mut site.about);
    let mut warnings = Vec::new();
    let mut keep = |kind: &str, name: &str, is_known: bool| {
        if !is_known {
            let message = format!("the site has no {kind} named {name}");
            warnings.push(Diagnostic::warning("unknown-name", place_of(text, name), message));
        }
        is_known
    };
    about
        .personas
        .retain(|persona| keep("user", &persona.user, site.accounts.user_named(&persona.user).is_some()));
    about.gpus.retain(|name, _| keep("GPU type", name, site.gpu_type_named(name).is_some()));
    about.purposes.retain(|name, _| keep("partition", name, site.partition_named(name).is_some()));
    about
        .load
        .partitions
        .retain(|load| keep("partition", &load.name, site.partition_named(&load.name).is_some()));
    let Monitoring { gpu_profiling, io, flame_graph, .. } = &about.monitoring;
    for rule in [gpu_profiling, io, flame_graph] {
        for name in &rule.gpus {
            keep("GPU type", name, site.gpu_type_named(name).is_some());
        }
        for name in &rule.operating_systems {
            keep("operating system", name, about.operating_systems.iter().any(|system| system.name == *name));
        }
    }
    for route in &mut about.submit.routes {
        route.partitions.retain(|name| keep("partition", name, site.partition_named(name).is_some()));
    }
    let has_account = |name: &str| site.accounts.find_association(name, None).is_some();
    for load in &mut about.load.partitions {
        load.parent.take_if(|name| !keep("account", name, has_account(name)));
    }
    let suffixes = about.submit.suffixes();
    let has_project = |name: &str| suffixes.iter().all(|suffix| has_account(&format!("{name}{suffix}")));
    about.registration.take_if(|it| !keep("project", &it.like, has_project(&it.like)));
    for assumption in &about.assumptions {
        for name in &assumption.names {
            match assumption.subject {
                Subject::Weights | Subject::NodeList => {
                    keep("partition", name, site.partition_named(name).is_some())
                }
                Subject::Node => keep("node", name, site.node_named(name).is_some()),
                _ => true,
            };
        }
    }
    site.about = about;
    warnings
}

pub(super) fn place_of(text: &str, word: &str) -> std::ops::Range<usize> {
    text.find(word).map_or(0..0, |start| start..start + word.len())
}

/// Ordinary users in order of name and then administrators, except for those whose persona has a uid.
fn number_users(site: &mut Site) {
    let personas = &site.about.personas;
    let mut free = (FIRST_UID..).filter(|&uid| personas.iter().all(|persona| persona.uid != Some(uid)));
    let mut users: Vec<_> = site.accounts.users.iter_mut().filter(|user| user.name != "root").collect();
    users.sort_by_cached_key(|user| (user.admin_level == AdminLevel::Administrator, user.name.clone()));
    for user in users {
        let given = personas.iter().find(|persona| persona.user == user.name).and_then(|persona| persona.uid);
        user.uid = given.or_else(|| free.next()).unwrap_or(FIRST_UID);
    }
    site.accounts.directory.highest_uid = site.accounts.users.iter().fold(0, |most, user| user.uid.max(most));
}

fn fill_in(site: &mut Site) {
    if site.about.login_host.is_empty() {
        site.about.login_host = site.controller_host().to_owned();
    }
    if site.about.title.is_empty() {
        site.about.title = site.config.cluster_name.clone();
    }
    if site.about.personas.is_empty() {
        let mut users: Vec<_> = site.accounts.users.iter().filter(|user| user.uid != 0).collect();
        users.sort_by_key(|user| user.uid);
        let mut seen = [0; 3];
        users.retain(|user| {
            seen[user.admin_level as usize] += 1;
            seen[user.admin_level as usize] <= MOST_PERSONAS
        });
        let persona = |user: &&crate::site::User| Persona { user: user.name.clone(), ..Persona::default() };
        site.about.personas = users.iter().map(persona).collect();
    }
    if site.persona_with(Role::Admin).is_none() {
        let description = "The owner of the cluster".to_owned();
        site.about.personas.push(Persona { user: "root".into(), description, uid: None });
    }
    if let Some(access) = &site.about.access {
        for user in site.accounts.users.iter_mut().filter(|user| user.uid != 0) {
            let is_admin = user.admin_level == AdminLevel::Administrator;
            let profile = if is_admin { &access.admin_profile } else { &access.user_profile }.clone();
            let groups = if is_admin { vec![profile.clone()] } else { Vec::new() };
            user.login = Some(Login { profile, has_password: true, groups });
        }
    }
}
