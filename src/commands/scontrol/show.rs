//! `scontrol show`.

use super::{config, node, partition, reservation, status, unsupported};
use crate::commands::node_view::{NO_RESERVATIONS, NodeView, is_visible};
use crate::commands::options::{Options, Stop};
use crate::commands::{Context, queue};
use crate::sched::Controller;
use crate::site::values::abbreviates;
use crate::units::{Tres, compare_hosts, compress_hosts, expand_hosts};

/// Each with the fewest letters that name it.
const ENTITIES: [(&str, usize); 12] = [
    ("config", 1),
    ("daemons", 1),
    ("hostnames", 5),
    ("hostlist", 5),
    ("hostlistsorted", 9),
    ("jobs", 1),
    ("jobid", 1),
    ("licenses", 1),
    ("nodes", 1),
    ("partitionname", 2),
    ("reservationname", 1),
    ("steps", 1),
];

/// There is nothing of these kinds here, and then Slurm prints nothing.
const ABSENT: [&str; 5] = ["aliases", "burstbuffer", "federation", "frontend", "topology"];

pub fn show(context: &mut Context, words: &[String], options: &Options) -> Result<(), Stop> {
    let (word, name) = match words {
        [] => return Err("too few arguments for keyword:show\n".into()),
        [word] => word.split_once('=').map_or((word.as_str(), None), |(word, name)| (word, Some(name))),
        [word, name] => (word.as_str(), Some(name.as_str())),
        _ => return Err("too many arguments for keyword:show\n".into()),
    };
    let singular = word.strip_suffix('s').unwrap_or(word);
    let entity = ENTITIES.iter().find(|&&(full, shortest)| {
        abbreviates(word, full, shortest) || abbreviates(singular, full, shortest.max(4))
    });
    match entity.map(|&(full, _)| full) {
        Some("config") => {
            context.print(&format!("{}\n{}", config::describe(context.controller()), super::ping(context)))
        }
        Some("daemons") => context.print("\n"),
        Some("hostnames") => show_host_names(context, name),
        Some(kind @ ("hostlist" | "hostlistsorted")) => {
            context.print(&host_list(name, kind == "hostlistsorted")?)
        }
        Some("jobs" | "jobid") => return status(queue::show_job(context, name, options)),
        Some("steps") => return status(queue::show_step(context, name, options)),
        Some("licenses") => context.print(&licenses(context.controller(), name, options)),
        Some("nodes") => return show_nodes(context, name, options),
        Some("partitionname") => return show_partitions(context, name, options),
        Some(_) => return show_reservations(context, name, options),
        None if ABSENT.iter().any(|full| abbreviates(word, full, 3)) => {}
        None if abbreviates(word, "assoc_mgr", 2) => return Err(unsupported("show assoc_mgr")),
        None => return Err(format!("invalid entity:{word} for keyword:show \n").into()),
    }
    Ok(())
}

/// The lines of one record, indented or on one line.
fn record(lines: &[String], options: &Options) -> String {
    if options.has("oneliner") { lines.join(" ") + "\n" } else { lines.join("\n   ") + "\n\n" }
}

/// Slurm says this on standard output.
fn not_found(context: &mut Context, kind: &str, name: &str, options: &Options) -> Result<(), Stop> {
    if !options.has("quiet") {
        context.print(&format!("{kind} {name} not found\n"));
    }
    Err(Stop::Status(1))
}

fn show_nodes(context: &mut Context, list: Option<&str>, options: &Options) -> Result<(), Stop> {
    let (controller, user) = (context.controller(), context.user);
    let (site, views) = (controller.site(), NodeView::all(controller));
    let names = match list {
        Some(list) => expand_hosts(list).map_err(|_| format!("unable to parse node list {list}\n"))?,
        None => site.nodes.iter().map(|node| node.name.clone()).collect(),
    };
    let shows = |partition: &_| options.has("all") || is_visible(site, partition, user);
    let found: Vec<&NodeView> =
        names.iter().map_while(|name| Some(&views[site.node_named(name)?.0])).collect();
    let missing = names.get(found.len());
    let text: String = found
        .iter()
        .map(|view| record(&node::describe(controller, view, &shows, options.has("details")), options))
        .collect();
    context.print(&text);
    missing.map_or(Ok(()), |name| not_found(context, "Node", name, options))
}

fn show_partitions(context: &mut Context, name: Option<&str>, options: &Options) -> Result<(), Stop> {
    let site = context.controller().site();
    let chosen = site.partition_ids().filter(|&id| {
        let partition = site.partition(id);
        name.is_none_or(|name| name == partition.name)
            && (options.has("all") || is_visible(site, partition, context.user))
    });
    let text: String = chosen.map(|id| record(&partition::describe(site, id), options)).collect();
    context.print(&text);
    name.filter(|_| text.is_empty()).map_or(Ok(()), |name| not_found(context, "Partition", name, options))
}

fn show_reservations(context: &mut Context, name: Option<&str>, options: &Options) -> Result<(), Stop> {
    let controller = context.controller();
    let chosen = controller.reservations().iter().filter(|held| name.is_none_or(|name| name == held.name));
    let text: String = chosen.map(|held| record(&reservation::describe(controller, held), options)).collect();
    match (name, text.is_empty()) {
        (Some(name), true) => return not_found(context, "Reservation", name, options),
        (None, true) => context.print(NO_RESERVATIONS),
        (_, false) => context.print(&text),
    }
    Ok(())
}

/// Slurm's status is 0 even when this fails.
fn show_host_names(context: &mut Context, list: Option<&str>) {
    let of_job = || context.variable("SLURM_JOB_NODELIST").or(context.variable("SLURM_NODELIST"));
    let Some(list) = list.map(String::from).or_else(|| of_job().map(String::from)) else {
        return context.eprint("scontrol: error: host list is empty\n");
    };
    match expand_hosts(&list) {
        Ok(names) => context.print(&names.iter().flat_map(|name| [name, "\n"]).collect::<String>()),
        Err(_) => context.eprint(&format!("Invalid hostlist: {list}\n")),
    }
}

fn host_list(list: Option<&str>, is_sorted: bool) -> Result<String, String> {
    let list = list.ok_or("invalid encode argument\n")?;
    let mut names = expand_hosts(list).map_err(|_| format!("Invalid hostlist: {list}\n"))?;
    if is_sorted {
        names.sort_by(|left, right| compare_hosts(left, right));
    }
    Ok(compress_hosts(&names) + "\n")
}

fn licenses(controller: &Controller, wanted: Option<&str>, options: &Options) -> String {
    let site = controller.site();
    if site.config.licenses.is_empty() {
        return "No licenses configured in Slurm.\n".into();
    }
    let gap = if options.has("oneliner") { " " } else { "\n    " };
    let describe = |(name, total): &(String, u32)| {
        let held = controller
            .active_jobs()
            .filter(|job| job.holds_nodes())
            .filter_map(|job| job.allocation.as_ref());
        let used: u64 = held.map(|held| held.resources.amount(site, &Tres::License(name.clone()))).sum();
        let free = u64::from(*total).saturating_sub(used);
        format!("LicenseName={name}{gap}Total={total} Used={used} Free={free} Reserved=0 Remote=no\n")
    };
    site.config
        .licenses
        .iter()
        .filter(|(name, _)| wanted.is_none_or(|wanted| wanted == name))
        .map(describe)
        .collect()
}
