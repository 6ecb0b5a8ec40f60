//! Showing, creating and updating reservations.

use super::{Entity, require, unsupported, update_failed};
use crate::commands::Context;
use crate::commands::node_view::or_null;
use crate::commands::options::Stop;
use crate::sched::{Controller, NodeSet, Reservation, SlurmError};
use crate::site::values::abbreviates;
use crate::site::{AdminLevel, ListChange, NodeId, SettingError, Site};
use crate::units::{
    DAY, Looking, MINUTE, Seconds, Time, format_duration, format_moment, parse_minutes, parse_moment,
};

/// In the order in which Slurm lists them.
const FLAGS: [&str; 7] =
    ["MAINT", "OVERLAP", "IGNORE_JOBS", "SPEC_NODES", "ALL_NODES", "STATIC", "PART_NODES"];
const OTHER_FLAGS: &str = "ANY_NODES DAILY FLEX HOURLY LICENSE_ONLY MAGNETIC NO_HOLD_JOBS_AFTER_END PURGE_COMP REPLACE \
    REPLACE_DOWN TIME_FLOAT USER_DELETE WEEKDAY WEEKEND WEEKLY";
const KEYS: [&str; 10] = [
    "ReservationName",
    "StartTime",
    "EndTime",
    "Duration",
    "Nodes",
    "NodeCnt",
    "PartitionName",
    "Users",
    "Accounts",
    "Flags",
];
const OTHER_KEYS: [&str; 8] =
    ["BurstBuffer", "Comment", "CoreCnt", "Features", "Groups", "Licenses", "MaxStartDelay", "TRES"];

/// What an infinite duration means.
const LONGEST: Seconds = 365 * DAY;
/// A start this far in the past is taken for now.
const LATEST_START: Seconds = 10 * MINUTE;

pub fn describe(controller: &Controller, held: &Reservation) -> Vec<String> {
    let (site, now) = (controller.site(), controller.now());
    let (start, end, duration) =
        (format_moment(held.start), format_moment(held.end), format_duration(held.end - held.start));
    let cores: u32 = held.nodes.iter().map(|id| site.node(id).cpus / site.node(id).threads_per_core).sum();
    let partition = held.partition.map_or("(null)", |id| &site.partition(id).name);
    let flags = FLAGS.into_iter().filter(|flag| held.has_flag(flag)).collect::<Vec<_>>().join(",");
    let (users, accounts) = (or_null(user_names(site, held).join(",")), or_null(held.accounts.join(",")));
    let (nodes, count) = (held.nodes.host_list(site), held.nodes.count());
    let state = if held.overlaps(now, now + 1) { "ACTIVE" } else { "INACTIVE" };
    vec![
        format!("ReservationName={} StartTime={start} EndTime={end} Duration={duration}", held.name),
        format!(
            "Nodes={nodes} NodeCnt={count} CoreCnt={cores} Features=(null) PartitionName={partition} Flags={flags}"
        ),
        format!("TRES=cpu={}", held.nodes.resources(site).cpus),
        format!(
            "Users={users} Groups=(null) Accounts={accounts} Licenses=(null) State={state} BurstBuffer=(null)"
        ),
        "MaxStartDelay=(null)".into(),
    ]
}

fn user_names(site: &Site, held: &Reservation) -> Vec<String> {
    held.users.iter().map(|&user| site.accounts.user(user).name.clone()).collect()
}

pub fn create(context: &mut Context, words: &[String]) -> Result<(), Stop> {
    let order = Order::parse(words, context.controller().now(), "No reservation created.")?;
    if let Some(missing) = order.missing() {
        return Err(format!("scontrol: error: {missing}.  No reservation created.\n").into());
    }
    let outcome =
        require(context, AdminLevel::Operator).and_then(|()| order.create(context.controller_mut()));
    let name = outcome.map_err(|error| {
        let note = "Note, unless nodes are directly requested a reservation must exist in a single partition.\n\
            If no partition is requested the default partition is assumed.\n";
        let is_noted = error == SlurmError::NodesBusy && order.nodes.is_none();
        format!("Error creating the reservation: {error}\n{}", if is_noted { note } else { "" })
    })?;
    context.print(&format!("Reservation created: {name}\n"));
    Ok(())
}

pub fn update(context: &mut Context, words: &[String]) -> Result<(), Stop> {
    let order = Order::parse(words, context.controller().now(), "No reservation update.")?;
    require(context, AdminLevel::Operator).map_err(update_failed)?;
    let controller = context.controller_mut();
    let old = controller.reservations().iter().find(|held| Some(held.name.as_str()) == order.name).cloned();
    let new = old.ok_or(SlurmError::InvalidReservation).and_then(|old| order.apply(controller, old));
    new.and_then(|new| controller.set_reservation(new)).map_err(update_failed)?;
    context.print("Reservation updated.\n");
    Ok(())
}

/// What the words ask for.
#[derive(Default)]
struct Order<'a> {
    name: Option<&'a str>,
    start: Option<Time>,
    end: Option<Time>,
    duration: Option<Seconds>,
    nodes: Option<&'a str>,
    node_count: Option<u32>,
    partition: Option<&'a str>,
    users: Option<ListChange<String>>,
    accounts: Option<ListChange<String>>,
    flags: Option<ListChange<String>>,
}

impl<'a> Order<'a> {
    /// `consequence` ends each complaint.
    fn parse(words: &'a [String], now: Time, consequence: &str) -> Result<Self, Stop> {
        let mut order = Self::default();
        for word in words
            .iter()
            .filter(|word| word.contains('=') || Entity::keyed_by(word) != Some(Entity::Reservation))
        {
            let (signed_key, value) = word.split_once('=').unwrap_or((word, ""));
            let key = signed_key.trim_end_matches(['+', '-']);
            let refuse = |cause: String| format!("scontrol: error: {cause}.  {consequence}\n");
            let moment = |kind| {
                parse_moment(value, now, Looking::Ahead)
                    .map_err(|error| format!("{error}\n{}", refuse(format!("Invalid {kind} time {word}"))))
            };
            let names = || ListChange::parse(signed_key, value, |name| Ok(name.to_owned())).ok();
            match KEYS
                .into_iter()
                .find(|name| abbreviates(key, name, 1))
                .or(abbreviates(key, "NodeCount", 6).then_some("NodeCnt"))
            {
                Some("Users" | "Accounts") if value.starts_with('-') => return Err(unsupported(word)),
                Some("Nodes" | "Duration") if key != signed_key => return Err(unsupported(word)),
                Some("ReservationName") => order.name = Some(value),
                Some("StartTime") => order.start = Some(moment("start")?),
                Some("EndTime") => order.end = Some(moment("end")?),
                Some("Duration") => {
                    order.duration =
                        Some(parse_minutes(value).ok_or_else(|| refuse(format!("Invalid duration {word}")))?)
                }
                Some("Nodes") => order.nodes = Some(value),
                Some("NodeCnt") => {
                    order.node_count =
                        Some(value.parse().map_err(|_| refuse(format!("Invalid node count {value}")))?)
                }
                Some("PartitionName") => order.partition = Some(value),
                Some("Users") => order.users = names(),
                Some("Accounts") => order.accounts = names(),
                Some(_) => match ListChange::parse(signed_key, value, flag) {
                    Ok(flags) => order.flags = Some(ListChange { replaces: false, ..flags }),
                    Err(SettingError::NotModelled) => return Err(unsupported(word)),
                    Err(_) => return Err(refuse(format!("Error parsing flags {value}")).into()),
                },
                None if OTHER_KEYS.iter().any(|name| abbreviates(key, name, 1)) => {
                    return Err(unsupported(word));
                }
                None => return Err(refuse(format!("Unknown parameter {word}")).into()),
            }
        }
        Ok(order)
    }

    /// What a new reservation needs and this does not give.
    fn missing(&self) -> Option<&'static str> {
        let has_nodes = self.nodes.is_some() || self.node_count.is_some() || self.partition.is_some();
        let needs = [
            (self.start.is_some(), "A start time must be given"),
            (self.end.is_some() || self.duration.is_some(), "An end time or duration must be given"),
            (has_nodes, "CoreCnt, Nodes, NodeCnt, TRES or Watts must be specified"),
            (
                self.users.is_some() || self.accounts.is_some(),
                "Either Users/Groups and/or Accounts must be specified",
            ),
        ];
        needs.into_iter().find(|&(is_given, _)| !is_given).map(|(_, complaint)| complaint)
    }

    /// Gives the name, which is the first account's or user's and a number unless one was asked for.
    fn create(&self, controller: &mut Controller) -> Result<String, SlurmError> {
        let (nodes, now) = (NodeSet::none(controller.site()), controller.now());
        let (users, accounts, flags) = (Vec::new(), Vec::new(), Vec::new());
        let blank = Reservation {
            name: String::new(),
            start: now,
            end: now,
            nodes,
            partition: None,
            users,
            accounts,
            flags,
        };
        let mut new = self.apply(controller, blank)?;
        let owner = new
            .accounts
            .iter()
            .cloned()
            .chain(user_names(controller.site(), &new))
            .next()
            .unwrap_or_default();
        let name = self.name.map_or(format!("{owner}_{}", controller.reservations_made() + 1), String::from);
        if controller.reservations().iter().any(|held| held.name == name) {
            return Err(SlurmError::DuplicateReservation);
        }
        new.name = name.clone();
        controller.set_reservation(new).map(|()| name)
    }

    fn apply(&self, controller: &Controller, mut held: Reservation) -> Result<Reservation, SlurmError> {
        let site: &Site = controller.site();
        let duration = self.duration.map_or(held.end - held.start, |duration| {
            if duration >= crate::units::UNLIMITED { LONGEST } else { duration }
        });
        held.start = self.start.unwrap_or(held.start);
        held.end = self.end.unwrap_or(held.start + duration);
        if held.end <= held.start || self.start.is_some_and(|start| start < controller.now() - LATEST_START) {
            return Err(SlurmError::InvalidTime);
        }
        if let Some(name) = self.partition {
            held.partition = Some(site.partition_named(name).ok_or(SlurmError::InvalidPartition)?);
        }
        let mut users = user_names(site, &held);
        for (change, list) in
            [(&self.users, &mut users), (&self.accounts, &mut held.accounts), (&self.flags, &mut held.flags)]
        {
            change.iter().for_each(|change| change.apply(list));
        }
        held.users = users
            .iter()
            .map(|name| site.accounts.user_named(name))
            .collect::<Option<_>>()
            .ok_or(SlurmError::InvalidUser)?;
        if held.accounts.iter().any(|name| site.accounts.find_association(name, None).is_none()) {
            return Err(SlurmError::InvalidAccount);
        } else if held.users.is_empty() && held.accounts.is_empty() {
            return Err(SlurmError::InvalidReservation);
        }
        self.choose_nodes(controller, &mut held)?;
        Ok(held)
    }

    fn choose_nodes(&self, controller: &Controller, held: &mut Reservation) -> Result<(), SlurmError> {
        let site = controller.site();
        let list = self.nodes.or((self.node_count.is_none() && held.nodes.is_empty()).then_some("ALL"));
        let is_all = list.is_some_and(|list| list.eq_ignore_ascii_case("ALL"));
        let (nodes, marks): (Vec<NodeId>, &[&str]) = match (list, self.node_count, held.partition) {
            (None, None, _) => return Ok(()),
            (Some(_), _, Some(partition)) if is_all => {
                (site.partition(partition).nodes.clone(), &["SPEC_NODES", "PART_NODES"])
            }
            (Some(_), ..) if is_all => (site.node_ids().collect(), &["SPEC_NODES", "ALL_NODES"]),
            (Some(list), ..) => {
                (site.nodes_in(list).map_err(|_| SlurmError::InvalidNodeName)?, &["SPEC_NODES"])
            }
            (None, Some(count), _) => (free_nodes(controller, held, count as usize)?, &[]),
        };
        if nodes.is_empty() {
            return Err(SlurmError::InvalidNodeName);
        }
        held.nodes = NodeSet::of(site, nodes);
        held.flags.retain(|flag| !flag.ends_with("_NODES"));
        held.flags.extend(marks.iter().map(|&mark| mark.to_owned()));
        Ok(())
    }
}

/// The first `count` nodes of the reservation's partition that nothing else needs in its time.
fn free_nodes(
    controller: &Controller,
    held: &mut Reservation,
    count: usize,
) -> Result<Vec<NodeId>, SlurmError> {
    let site = controller.site();
    held.partition = held.partition.or(site.default_partition());
    let is_free = |&&node: &&NodeId| {
        let status = controller.node(node);
        let ends = status.jobs.iter().filter_map(|&job| controller.job(job)?.end_time);
        let mut others = controller.reservations().iter().filter(|other| other.name != held.name);
        !(status.down || status.draining)
            && (held.has_flag("IGNORE_JOBS") || ends.max() <= Some(held.start))
            && !others.any(|other| other.overlaps(held.start, held.end) && other.nodes.contains(node))
    };
    let partition = site.partition(held.partition.ok_or(SlurmError::NoDefaultPartition)?);
    let nodes: Vec<NodeId> = partition.nodes.iter().filter(is_free).take(count).copied().collect();
    if nodes.len() < count { Err(SlurmError::NodesBusy) } else { Ok(nodes) }
}

fn flag(word: &str) -> Result<String, SettingError> {
    let word = word.to_uppercase();
    let is = |name: &str| abbreviates(&word, name, 2) || word.starts_with(name);
    match FLAGS.into_iter().find(|name| is(name)) {
        Some(name) => Ok(name.to_owned()),
        None if OTHER_FLAGS.split(' ').any(is) => Err(SettingError::NotModelled),
        None => Err(SettingError::UnknownKey),
    }
}
