//! `sinfo`: the partitions and the states of their nodes.

mod fields;
mod states;

use std::collections::{BTreeMap, BTreeSet};

use self::fields::{FIELDS, Row, Value};
use self::states::StateFilter;
use super::Context;
use super::columns::{Layout, sort_by_letters};
use super::node_view::{NO_RESERVATIONS, NodeView, is_visible};
use super::options::{Manual, Options, Stop};
use crate::sched::Controller;
use crate::site::{PartitionId, Site, UserId};
use crate::units::{WIDEST_COLUMN, expand_hosts, format_duration, format_moment, format_moment_ctime};

pub const MANUAL: Manual = Manual(
    "Usage: sinfo [OPTIONS]
Shows the partitions and the states of their nodes.
  -a, --all                  include hidden partitions
  -d, --dead                 only nodes that do not respond
  -e, --exact                do not group nodes whose hardware differs
      --hide                 leave out hidden partitions, as is usual
  -l, --long                 more columns
  -M, --clusters, --cluster=NAME  the cluster to ask
  -n, --nodes=LIST           only these nodes
      --noconvert            sizes in their own units, as is usual
  -N, --Node                 a line for each node in each partition
  -h, --noheader             no headings
  -o, --format=FORMAT        the columns, by letter: '%P %.6D %t %N'
  -O, --Format=FORMAT        the columns, by name: NodeList,Gres:40,GresUsed:40
  -p, --partition=LIST       only these partitions
  -r, --responding           only nodes that respond
  -R, --list-reasons         why nodes are down or drained
  -s, --summarize            one line for each partition
  -S, --sort=LETTERS         the order of the lines; a minus reverses one: P,-t
  -t, --states=LIST          only nodes in these states, such as idle,mix
  -T, --reservation          the reservations
      --local, --federation  this cluster is the only one
  -F, --future               no node is in the state FUTURE
      --helpformat           list the letters of --format
      --helpFormat           list the names of --Format
      --helpstate            list the states
  -i, --iterate=SECONDS      not supported
  -v, --verbose              not supported
      --json, --yaml         not supported
",
);

/// The variables that stand for options.
const VARIABLES: [(&str, &str); 4] = [
    ("SINFO_ALL", "all"),
    ("SINFO_FORMAT", "format"),
    ("SINFO_PARTITION", "partition"),
    ("SINFO_SORT", "sort"),
];

pub fn run(context: &mut Context) -> Result<(), Stop> {
    let mut options = MANUAL.parse(&context.arguments)?;
    if options.has("all") && options.has("partition") {
        return Err(
            "sinfo: error: Conflicting options, -a and -p, specified. Please choose one or the other.\n"
                .into(),
        );
    }
    options.default_from(&VARIABLES, &|name| context.variable(name));
    answer_questions(&options)?;
    let controller = context.controller();
    let mut text = options.cluster_line("sinfo", controller.site())?;
    if options.has("long") && !options.has("noheader") {
        text += &format!("{}\n", format_moment_ctime(controller.now()));
    }
    let mut complaints = String::new();
    text += &match options.has("reservation") {
        true => reservation_table(controller, &options),
        false => node_table(controller, context.user, &options, &mut complaints)?,
    };
    context.eprint(&complaints);
    context.print(&text);
    Ok(())
}

fn answer_questions(options: &Options) -> Result<(), Stop> {
    let answer: String = if options.has("helpstate") {
        states::names("\n") + "\n"
    } else if options.has("helpformat") || options.has("helpFormat") {
        FIELDS.iter().map(|field| field.help_line()).collect()
    } else {
        return Ok(());
    };
    Err(Stop::Answer(answer))
}

fn node_table(
    controller: &Controller,
    user: UserId,
    options: &Options,
    complaints: &mut String,
) -> Result<String, Stop> {
    let site: &Site = controller.site();
    let views = NodeView::all(controller);
    let nodes = chosen_nodes(&views, options)?;
    let partitions = chosen_partitions(site, user, options);
    let mut rows = group(site, &partitions, &nodes, &layout(options, &[]), options);
    let order = options.value("sort").unwrap_or(if options.has("Node") { "N" } else { "#P,-t" });
    sort_by_letters(&mut rows, &order.replace("#P", "#"), &|left, right, letter| left.compare(right, letter));

    let layout = layout(options, &rows);
    complaints.extend(layout.unknown.iter().map(|name| match options.has("Format") {
        true => format!("sinfo: error: Invalid job format specification: {name}\n"),
        false => format!("Invalid node format specification: {name}\n"),
    }));
    let heading = (!options.has("noheader")).then(|| layout.heading());
    Ok(heading
        .into_iter()
        .chain(rows.iter().map(|row| layout.line(&|field| row.text_within(field, layout.room_for(field)))))
        .collect())
}

fn chosen_partitions(site: &Site, user: UserId, options: &Options) -> Vec<PartitionId> {
    let named = options.list("partition");
    let is_chosen = |&id: &PartitionId| match &named {
        Some(names) => names.contains(&site.partition(id).name.as_str()),
        None => options.has("all") || is_visible(site, site.partition(id), user),
    };
    site.partition_ids().filter(is_chosen).collect()
}

/// By id, with `None` for those left out.
fn chosen_nodes<'a>(
    views: &'a [NodeView],
    options: &Options,
) -> Result<Vec<Option<&'a NodeView<'a>>>, String> {
    let expand =
        |list| expand_hosts(list).map_err(|_| format!("sinfo: error: '{list}' invalid entry for --nodes\n"));
    let names = options.value("nodes").map(expand).transpose()?.map(BTreeSet::from_iter);
    let states = options.value("states").or(options.has("list-reasons").then_some("down,drain"));
    let states = states.map(StateFilter::parse).transpose()?;
    let is_chosen = |view: &NodeView| {
        !options.has("dead")
            && names.as_ref().is_none_or(|names| names.contains(&view.node.name))
            && states.as_ref().is_none_or(|states| states.allows(view.state))
    };
    Ok(views.iter().map(|view| is_chosen(view).then_some(view)).collect())
}

/// Each partition's first row comes before any second one, which shows when a sort leaves ties.
fn group<'a>(
    site: &'a Site,
    partitions: &[PartitionId],
    nodes: &[Option<&'a NodeView<'a>>],
    layout: &Layout<Value>,
    options: &Options,
) -> Vec<Row<'a>> {
    let by_node = options.has("Node");
    let names_partitions = !by_node && layout.fields().any(|field| matches!(field.letter, 'P' | 'R'));
    let empty_rows = partitions.iter().filter(|_| names_partitions);
    let mut rows: Vec<Row> =
        empty_rows.map(|&partition| Row { site, partition, nodes: Vec::new() }).collect();
    let mut places: BTreeMap<Vec<String>, usize> = BTreeMap::new();
    let mut counted = BTreeSet::new();
    for (position, &partition) in partitions.iter().enumerate() {
        for view in site.partition(partition).nodes.iter().filter_map(|node| nodes[node.0]) {
            let alone = Row { site, partition, nodes: vec![view] };
            let likeness = layout.fields().map(|field| alone.likeness(field, options.has("exact"))).collect();
            let vacant =
                if names_partitions && rows[position].nodes.is_empty() { position } else { rows.len() };
            let place = if by_node { vacant } else { *places.entry(likeness).or_insert(vacant) };
            // A node in several partitions is counted once.
            match (counted.insert((place, view.id)), rows.get_mut(place)) {
                (true, Some(row)) => row.nodes.push(view),
                (true, None) => rows.push(alone),
                (false, _) => {}
            }
        }
    }
    rows
}

/// The standard layouts widen to fit the names in `rows`.
fn layout(options: &Options, rows: &[Row]) -> Layout<Value> {
    let widest = |letter, least| rows.iter().map(|row| row.text_of(letter).len()).fold(least, usize::max);
    let partition = widest('P', 9);
    let is_long = options.has("long");
    let format = match (options.value("Format"), options.value("format")) {
        (Some(names), _) => return Layout::from_names(names, FIELDS),
        (_, Some(all)) if all.eq_ignore_ascii_case("%all") => {
            let letters = FIELDS.iter().map(|field| field.letter).filter(|&letter| letter != ' ');
            let columns =
                letters.map(|letter| format!("%{letter}{}", if letter.is_uppercase() { " " } else { "" }));
            columns.collect::<Vec<_>>().join("|")
        }
        (_, Some(letters)) => letters.to_owned(),
        _ if options.has("summarize") => format!("%{partition}P %.5a %.10l %.16F %N"),
        _ if options.has("Node") => {
            let rest = if is_long { "%.11T %4c %.8z %.6m %.8d %.6w %.8f %20E" } else { "%6t" };
            format!("%{}N %.6D %.{partition}P {rest}", widest('N', 9))
        }
        _ if options.has("list-reasons") && is_long => "%20E %12U %19H %6t %N".into(),
        _ if options.has("list-reasons") => "%20E %9u %19H %N".into(),
        _ if is_long => format!("%{partition}P %.5a %.10l %.10s %.4r %.8h %.10g %.6D %.11T %.11i %N"),
        _ => format!("%{partition}P %.5a %.10l %.6D %.6t %N"),
    };
    Layout::from_letters(&format, FIELDS)
}

fn reservation_table(controller: &Controller, options: &Options) -> String {
    let (reservations, now) = (controller.reservations(), controller.now());
    if reservations.is_empty() {
        return NO_RESERVATIONS.into();
    }
    let width =
        reservations.iter().map(|reservation| reservation.name.len()).fold(9, usize::max).min(WIDEST_COLUMN);
    let line = |[name, state, start, end, duration, nodes]: [&str; 6]| {
        format!("{name:<width$}  {state:>8}  {start:>19}  {end:>19}  {duration:>11}  {nodes}\n")
    };
    let heading = ["RESV_NAME", "STATE", "START_TIME", "END_TIME", "DURATION", "NODELIST"];
    let heading = (!options.has("noheader")).then(|| line(heading));
    let lines = reservations.iter().map(|held| {
        let state = if held.overlaps(now, now + 1) { "ACTIVE" } else { "INACTIVE" };
        let (start, end, duration) =
            (format_moment(held.start), format_moment(held.end), format_duration(held.end - held.start));
        line([&held.name, state, &start, &end, &duration, &held.nodes.host_list(controller.site())])
    });
    heading.into_iter().chain(lines).collect()
}
