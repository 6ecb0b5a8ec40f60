//! Showing and updating nodes.

use super::{pairs, require, unsupported, update_failed};
use crate::commands::Context;
use crate::commands::accounting::capacity;
use crate::commands::node_view::NodeView;
use crate::commands::options::{RELEASE, Stop};
use crate::sched::{Controller, NodeChange, NodeNote, Power, Resources, SlurmError};
use crate::site::values::{self, abbreviates};
use crate::site::{AdminLevel, Node, NodeId, Partition, Site};
use crate::units::{DAY, Tres, format_moment, format_tres};

/// `shows` says which partitions may be named.
pub fn describe(
    controller: &Controller,
    view: &NodeView,
    shows: &dyn Fn(&Partition) -> bool,
    details: bool,
) -> Vec<String> {
    let NodeView { site, id, node, used, .. } = *view;
    let Node { name, cpus, sockets, cores_per_socket, threads_per_core, memory, tmp_disk, weight, .. } = node;
    let partitions = site.partitions_of(id).map(|id| site.partition(id)).filter(|partition| shows(partition));
    let partitions: Vec<&str> = partitions.map(|partition| partition.name.as_str()).collect();
    // Nothing simulates a node's own life, so it started when the day did.
    let booted = controller.now() - controller.now().rem_euclid(DAY);
    let was_here = |job: &&std::rc::Rc<crate::sched::Job>| {
        job.allocation.as_ref().is_some_and(|held| held.share_on(id).is_some())
    };
    let last_busy = controller.history().rev().find(was_here).and_then(|job| job.end_time).unwrap_or(booted);
    let (booted, last_busy) = (format_moment(booted), format_moment(last_busy.max(booted)));

    // What only the node itself can report is missing while it is not up.
    let is_on = view.state.power == Power::On;
    let architecture = if is_on { "Arch=x86_64 " } else { "" };
    let free = if is_on { view.free_memory().to_string() } else { "N/A".into() };
    let booted = if is_on { booted } else { "None".into() };

    let mut lines = vec![
        format!("NodeName={name} {architecture}CoresPerSocket={cores_per_socket} "),
        format!("CPUAlloc={0} CPUEfctv={cpus} CPUTot={cpus} CPULoad={0}.00", used.cpus),
        format!("AvailableFeatures={}", view.features()),
        format!("ActiveFeatures={}", view.features()),
        format!("Gres={}", view.gres()),
    ];
    if details {
        lines.extend(["GresDrain=N/A".into(), format!("GresUsed={}", view.gres_used())]);
    }
    lines.extend([
        format!("NodeAddr={name} NodeHostName={name} Version={RELEASE}"),
        "OS=Linux ".into(),
        format!("RealMemory={memory} AllocMem={} FreeMem={free} Sockets={sockets} Boards=1", used.memory),
        format!("State={} ThreadsPerCore={threads_per_core} TmpDisk={tmp_disk} Weight={weight} Owner=N/A MCS_label=N/A", view.state.complete_name()),
    ]);
    lines.extend((!partitions.is_empty()).then(|| format!("Partitions={} ", partitions.join(","))));
    lines.extend([
        format!("BootTime={booted} SlurmdStartTime={booted}"),
        format!("LastBusyTime={last_busy} ResumeAfterTime=None"),
        format!("CfgTRES={}", format_tres(&capacity(site, [id].into_iter()))),
        format!("AllocTRES={}", allocated(view)),
        "CurrentWatts=0 AveWatts=0".into(),
        String::new(),
    ]);
    let signed = |note: &NodeNote| {
        format!("{} [{}@{}]", note.text, site.accounts.user(note.user).name, format_moment(note.time))
    };
    lines.extend(view.note.map(|note| format!("Reason={}", signed(note))));
    lines.extend((!node.comment.is_empty()).then(|| format!("Comment={}", node.comment)));
    lines.extend(view.reservation.map(|held| format!("ReservationName={}", held.name)));
    lines
}

fn allocated(view: &NodeView) -> String {
    let mut resources = Resources { cpus: view.used.cpus, memory: view.used.memory, ..Resources::default() };
    let cards = (0..).zip(&view.node.gpus).filter(|&(index, _): &(u32, _)| view.used.gpus >> index & 1 == 1);
    cards.for_each(|(_, &kind)| resources.add_gpu(kind));
    let counted = [Tres::Cpu, Tres::Memory].into_iter().chain(view.site.config.tracked_gres.iter().cloned());
    format_tres(&counted.map(|tres| (tres.clone(), resources.amount(view.site, &tres))).collect())
}

#[derive(Default)]
struct Update<'a> {
    nodes: &'a str,
    state: Option<State>,
    reason: Option<&'a str>,
    weight: Option<u32>,
    comment: Option<&'a str>,
    available_features: Option<Vec<String>>,
    active_features: Option<Vec<String>>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Drain,
    Down,
    Resume,
    Undrain,
    Idle,
    PowerUp,
    PowerDownForce,
}

pub fn update(context: &mut Context, words: &[String]) -> Result<(), Stop> {
    let mut update = Update::default();
    pairs(words)?.into_iter().try_for_each(|(key, value)| update.read(key, value))?;
    if words.len() == 1 {
        return Err("No changes specified\n".into());
    } else if matches!(update.state, Some(State::Drain | State::Down)) && update.reason.is_none() {
        return Err("You must specify a reason when DOWNING or DRAINING a node. Request denied\n".into());
    }
    require(context, AdminLevel::Administrator).map_err(update_failed)?;
    let (user, controller) = (context.user, context.controller_mut());
    let nodes =
        controller.site().nodes_in(update.nodes).map_err(|_| update_failed(SlurmError::InvalidNodeName))?;
    if matches!(update.state, Some(State::PowerUp | State::PowerDownForce)) && !controller.site().is_elastic()
    {
        return Err(unsupported("switching a node on or off at a site without power saving"));
    }
    let mut site = Site::clone(controller.site());
    nodes.iter().try_for_each(|id| update.describe(&mut site.nodes[id.0]))?;
    if site != **controller.site() {
        controller.replace_site(site);
    }
    // A node that refuses does not stop the others from changing.
    let note = update.reason.map(|text| NodeNote { text: text.to_owned(), user, time: controller.now() });
    let outcomes: Vec<_> =
        nodes.iter().map(|&id| change_state(controller, id, update.state, note.clone())).collect();
    outcomes.into_iter().collect::<Result<(), _>>().map_err(update_failed)
}

fn change_state(
    controller: &mut Controller,
    id: NodeId,
    state: Option<State>,
    note: Option<NodeNote>,
) -> Result<(), SlurmError> {
    match state {
        Some(State::PowerUp) => controller.power_up(id),
        Some(State::PowerDownForce) => controller.power_down(id),
        _ => {}
    }
    let status = controller.node(id);
    let change = match (state, note) {
        (Some(State::Drain), Some(note)) => NodeChange::Drain(note),
        (Some(State::Down), Some(note)) => NodeChange::Down(note),
        (Some(State::Resume), _) => NodeChange::Resume,
        (Some(State::Idle), _) if status.draining || status.down => NodeChange::Resume,
        (Some(State::Undrain), _) if status.draining => NodeChange::Undrain,
        (None, Some(note)) => NodeChange::Note(note),
        _ => return Ok(()),
    };
    controller.change_node(id, change)
}

impl<'a> Update<'a> {
    fn read(&mut self, key: &str, value: &'a str) -> Result<(), Stop> {
        let known = [
            "NodeName",
            "State",
            "Reason",
            "Weight",
            "Comment",
            "Features",
            "AvailableFeatures",
            "ActiveFeatures",
        ];
        let others = ["Gres", "Extra", "CpuBind", "NodeAddr", "NodeHostname", "ResumeAfter"];
        match known.into_iter().find(|name| abbreviates(key, name, 1)) {
            Some("NodeName") => self.nodes = value,
            Some("State") => self.state = Some(State::parse(value)?),
            Some("Reason") => self.reason = Some(value.trim_matches('"')).filter(|text| !text.is_empty()),
            Some("Weight") => {
                self.weight = Some(
                    value
                        .parse()
                        .map_err(|_| format!("scontrol: error: Invalid value {value} for Weight\n"))?,
                )
            }
            Some("Comment") => self.comment = Some(value),
            Some("ActiveFeatures") => self.active_features = Some(values::names(value)),
            Some(_) => self.available_features = Some(values::names(value)),
            None if others.iter().any(|name| abbreviates(key, name, 1)) => return Err(unsupported(key)),
            None => {
                return Err(format!(
                    "Update of this parameter is not supported: {key}={value}\nRequest aborted\n"
                )
                .into());
            }
        }
        Ok(())
    }

    /// Makes the changes to the node's description. Here a feature that is available is always active.
    fn describe(&self, node: &mut Node) -> Result<(), Stop> {
        let available = self.available_features.as_ref().unwrap_or(&node.features);
        let active = self.active_features.as_ref().unwrap_or(&node.features);
        if !active.iter().all(|feature| available.contains(feature)) {
            return Err(update_failed("Active features not subset of available features"));
        } else if self.active_features.is_some() && active.len() < available.len() {
            return Err(unsupported("a feature that is available and not active"));
        }
        node.features = available.clone();
        node.weight = self.weight.unwrap_or(node.weight);
        node.comment = self.comment.unwrap_or(&node.comment).to_owned();
        Ok(())
    }
}

impl State {
    fn parse(value: &str) -> Result<Self, Stop> {
        let states = [
            ("DRAIN", Self::Drain),
            ("DOWN", Self::Down),
            ("RESUME", Self::Resume),
            ("UNDRAIN", Self::Undrain),
            ("IDLE", Self::Idle),
        ];
        let others = ["FAIL", "FUTURE", "NORESP", "POWER_", "CANCEL_REBOOT"];
        let power = values::keyword(
            value,
            &[("POWER_UP", Self::PowerUp), ("POWER_DOWN_FORCE", Self::PowerDownForce)],
        );
        match power
            .or(states.into_iter().find(|(name, _)| abbreviates(value, name, 3)).map(|(_, state)| state))
        {
            Some(state) => Ok(state),
            None if others.iter().any(|start| value.to_uppercase().starts_with(start)) => {
                Err(unsupported(&format!("State={value}")))
            }
            None => Err(format!(
                "Invalid input: State={value}\nRequest aborted\n\
                 Valid states are: NoResp DRAIN FAIL FUTURE RESUME POWER_DOWN POWER_UP UNDRAIN\n\
                 Not all states are valid given a node's prior state\n"
            )
            .into()),
        }
    }
}
