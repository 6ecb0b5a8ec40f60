//! A partition's settings, in `slurm.conf` and `scontrol update`.

use super::list::unsigned;
use super::values::{self, SettingResult};
use super::{ListChange, SettingError};
use crate::site::{AccessList, NodeId, Partition, PartitionState, QosId, Site};
use crate::units::UNLIMITED;

const NOT_MODELLED: &str = "allowgroups=all allocnodes=all exclusiveuser=no exclusivetopo=no \
    maxcpuspersocket=unlimited overtimelimit=none reqresv=no rootonly=no selecttypeparameters=none \
    suspendtime=infinite alternate=";
const PLUMBING: [&str; 5] =
    ["cpubind", "disablerootjobs", "powerdownonidle", "resumetimeout", "suspendtimeout"];

impl Site {
    /// With Slurm's defaults, and no nodes.
    pub fn new_partition(&self, name: &str) -> Partition {
        Partition {
            name: name.to_owned(),
            max_time: UNLIMITED,
            priority_tier: 1,
            priority_job_factor: 1,
            preempt_mode: self.config.preempt_mode,
            ..Partition::default()
        }
    }

    /// The nodes of a host list or of `ALL`, ascending.
    pub fn nodes_in(&self, list: &str) -> SettingResult<Vec<NodeId>> {
        if list.eq_ignore_ascii_case("ALL") {
            return Ok(self.node_ids().collect());
        }
        let mut wanted: std::collections::BTreeSet<String> = values::host_names(list)?.into_iter().collect();
        let found = self.node_ids().filter(|&id| wanted.remove(&self.node(id).name)).collect();
        wanted.first().map_or(Ok(found), |name| Err(SettingError::no_such("node", name)))
    }
}

impl Partition {
    pub fn set(&mut self, site: &Site, key: &str, value: &str) -> SettingResult<()> {
        let key = &key.to_ascii_lowercase();
        let priority = || values::within(value, 0..=65_533, "a number below 65534");
        match unsigned(key) {
            "nodes" => self.set_nodes(site, key, value)?,
            "default" => self.is_default = values::yes_or_no(value)?,
            "hidden" => self.hidden = values::yes_or_no(value)?,
            "state" => self.state = PartitionState::parse(value)?,
            "maxtime" => self.max_time = values::time_limit(value)?,
            "defaulttime" if value.eq_ignore_ascii_case("NONE") => self.default_time = None,
            "defaulttime" => self.default_time = Some(values::time_limit(value)?),
            "minnodes" => self.min_nodes = values::count(value)?,
            "maxnodes" => self.max_nodes = values::count_unless_unlimited(value)?,
            "maxcpuspernode" => self.max_cpus_per_node = values::count_unless_unlimited(value)?,
            "defmempercpu" | "defmempernode" => self.default_memory = values::memory_rule(key, value)?,
            "maxmempercpu" | "maxmempernode" => self.max_memory = values::memory_rule(key, value)?,
            "defmempergpu" => self.default_memory_per_gpu = values::memory_unless_zero(value)?,
            "defcpupergpu" => {
                self.default_cpus_per_gpu = Some(values::count(value)?).filter(|&cpus| cpus > 0)
            }
            "jobdefaults" => self.set_job_defaults(site, value)?,
            "prioritytier" => self.priority_tier = priority()?,
            "priorityjobfactor" => self.priority_job_factor = priority()?,
            "priority" => (self.priority_tier, self.priority_job_factor) = (priority()?, priority()?),
            "preemptmode" => self.preempt_mode = values::preempt_mode(value)?,
            "gracetime" => self.grace_time = values::seconds(value)?,
            "oversubscribe" | "shared" => self.exclusive = is_exclusive(value)?,
            "lln" => self.least_loaded_first = values::yes_or_no(value)?,
            "allowaccounts" | "denyaccounts" => self.accounts.change(key, value)?,
            "allowqos" | "denyqos" => self.qos_access.change(key, value)?,
            "qos" => self.qos = partition_qos(site, value)?,
            "tresbillingweights" => {
                self.billing_weights = values::weights(value)?;
                self.billing_weights_text = value.to_owned();
            }
            key if PLUMBING.contains(&key) => {}
            key => values::pass_if_neutral(NOT_MODELLED, key, value)?,
        }
        Ok(())
    }

    /// A sign before the list is for all of it, since a host list has commas of its own.
    fn set_nodes(&mut self, site: &Site, key: &str, value: &str) -> SettingResult<()> {
        let nodes = site.nodes_in(value.trim_start_matches(['+', '-']))?;
        let has_sign = |sign| key.ends_with(sign) || value.starts_with(sign);
        if has_sign('-') {
            self.nodes.retain(|node| nodes.binary_search(node).is_err());
        } else if has_sign('+') {
            self.nodes.extend(nodes);
            self.nodes.sort();
            self.nodes.dedup();
        } else {
            self.nodes = nodes;
        }
        Ok(())
    }

    fn set_job_defaults(&mut self, site: &Site, list: &str) -> SettingResult<()> {
        (self.default_cpus_per_gpu, self.default_memory_per_gpu) = (None, None);
        values::items(list).try_for_each(|item| match item.split_once('=') {
            Some((key, value)) if key.to_ascii_lowercase().ends_with("pergpu") => self.set(site, key, value),
            _ => Err(SettingError::Expected("DefCpuPerGPU=N or DefMemPerGPU=N")),
        })
    }
}

impl PartitionState {
    const NAMES: [(&str, Self); 4] =
        [("UP", Self::Up), ("DOWN", Self::Down), ("DRAIN", Self::Drain), ("INACTIVE", Self::Inactive)];

    fn parse(value: &str) -> SettingResult<Self> {
        let found = Self::NAMES.iter().find(|(name, _)| values::abbreviates(value, name, 2));
        found.map(|&(_, state)| state).ok_or(SettingError::Expected("UP, DOWN, DRAIN or INACTIVE"))
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }
}

impl AccessList {
    /// A list of those allowed makes Slurm ignore any list of those denied.
    fn change(&mut self, key: &str, value: &str) -> SettingResult<()> {
        let allows = key.starts_with("allow");
        let mut names = match (&*self, allows) {
            (Self::Allow(_), false) => return Ok(()),
            (Self::Allow(names), true) | (Self::Deny(names), false) => names.clone(),
            _ => Vec::new(),
        };
        ListChange::parse(key, value, |name| Ok(name.to_lowercase()))?.apply(&mut names);
        match (allows, names.is_empty() || names == ["all"]) {
            (true, true) if matches!(self, Self::Deny(_)) => {}
            (_, true) => *self = Self::All,
            (true, false) => *self = Self::Allow(names),
            (false, false) => *self = Self::Deny(names),
        }
        Ok(())
    }
}

fn is_exclusive(value: &str) -> SettingResult<bool> {
    match value.to_ascii_uppercase().split(':').next() {
        Some("EXCLUSIVE") => Ok(true),
        Some("NO") => Ok(false),
        Some("YES" | "FORCE") => Err(SettingError::NotModelled),
        _ => Err(SettingError::Expected("NO, EXCLUSIVE, YES or FORCE")),
    }
}

fn partition_qos(site: &Site, name: &str) -> SettingResult<Option<QosId>> {
    if name.is_empty() { Ok(None) } else { site.accounts.known_qos(name).map(Some) }
}
