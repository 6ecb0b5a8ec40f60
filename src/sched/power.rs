//! Slurm's power saving: a node boots when a job is placed on it, and stops when it has been idle a while.

use std::collections::BTreeSet;

use super::rent::{Activity, Rent, Spending};
use super::{Controller, EventKind, JobId, NodeSet};
use crate::site::{NodeId, Site};
use crate::units::{HOUR, Time, UNLIMITED};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Power {
    On,
    Booting,
    /// No job is placed on it until it is off.
    Stopping,
    Off,
}

/// A job holds its nodes, and waits for some of them to boot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Configuring {
    pub until: Time,
    pub(super) ahead_of: Option<JobId>,
}

#[derive(Clone)]
pub(super) struct Fleet {
    /// By node. Empty at a site whose nodes are always on and not rented.
    pub machines: Vec<Machine>,
    alarms: BTreeSet<(Time, NodeId)>,
    /// The nodes that a job would have to wait for.
    pub asleep: NodeSet,
    /// Up to each machine's `since`.
    pub spent: Spending,
}

#[derive(Clone, Copy)]
pub(super) struct Machine {
    power: Power,
    /// When its power next changes by itself.
    alarm: Option<Time>,
    pub activity: Activity,
    pub since: Time,
}

impl Fleet {
    pub fn new(site: &Site, now: Time) -> Self {
        let (machines, alarms, spent) = Default::default();
        let mut fleet = Self { machines, alarms, spent, asleep: NodeSet::none(site) };
        for id in site.node_ids().filter(|_| site.is_elastic()) {
            fleet.machines.push(Machine {
                power: Power::Off,
                alarm: None,
                activity: Activity::Off,
                since: now,
            });
            match site.node(id).is_cloud && !site.node(id).stays_up {
                true => fleet.asleep.insert(id),
                false => {
                    let alarm = site.idle_time_of(id).map(|idle| now + idle);
                    fleet.machines[id.0] =
                        Machine { power: Power::On, alarm, activity: Activity::Idle, since: now };
                    fleet.alarms.extend(alarm.map(|time| (time, id)));
                }
            }
        }
        fleet
    }

    pub fn next_due(&self) -> Option<Time> {
        self.alarms.first().map(|&(time, _)| time)
    }

    pub fn has_stopping_nodes(&self) -> bool {
        self.machines.iter().any(|machine| machine.power == Power::Stopping)
    }
}

impl Controller {
    pub fn power(&self, node: NodeId) -> Power {
        self.fleet.machines.get(node.0).map_or(Power::On, |machine| machine.power)
    }

    /// Boots a node that is off, with no job for it.
    pub fn power_up(&mut self, node: NodeId) {
        if self.power(node) == Power::Off {
            self.set_power(node, Power::Booting);
        }
    }

    /// Stops the node at once, as when a provider takes an instance back. Its jobs end as `NODE_FAIL`.
    pub fn power_down(&mut self, node: NodeId) {
        if !self.fleet.machines.is_empty() && matches!(self.power(node), Power::On | Power::Booting) {
            self.set_power(node, Power::Stopping);
            self.nodes[node.0].jobs.clone().into_iter().for_each(|job| self.lose_node(job, node));
        }
    }

    /// Boots what is off among the nodes of a job that has just been given them. `Some` time when all are on.
    pub(super) fn wake_nodes(&mut self, id: JobId) -> Option<Time> {
        let held = self.active[id].allocation.clone().filter(|_| !self.fleet.machines.is_empty())?;
        let (mut ready, mut idle_cost) = (None, 0.0);
        for node in held.nodes() {
            match self.power(node) {
                Power::On => self.set_power(node, Power::On),
                Power::Booting => {}
                Power::Stopping | Power::Off => {
                    let price = self.site.instance_of(node).map_or(0.0, |instance| instance.price);
                    idle_cost += price * self.site.idle_time_of(node).unwrap_or(0) as f64 / HOUR as f64;
                    self.set_power(node, Power::Booting);
                }
            }
            ready = ready.max(self.fleet.machines[node.0].alarm);
        }
        if held.is_rented(&self.site) {
            let rent = Rent::new(idle_cost, self.now);
            self.edit(id, |job| job.rent = Some(rent));
            self.share_rent(&held);
        }
        ready
    }

    /// Starts the idle time of the nodes that a job has just left.
    pub(super) fn rest_nodes(&mut self, id: JobId) {
        let Some(held) = self.active[id].allocation.clone().filter(|_| !self.fleet.machines.is_empty())
        else {
            return;
        };
        for node in held.nodes() {
            if self.power(node) == Power::On {
                self.set_power(node, Power::On);
            }
        }
        let now = self.now;
        self.edit(id, |job| job.rent = job.rent.map(|rent| rent.settled(now)));
        self.share_rent(&held);
    }

    /// The nodes are up. Slurm starts the job's clock anew, so booting takes nothing from its time limit.
    pub(super) fn finish_configuring(&mut self, id: JobId, Configuring { ahead_of, .. }: Configuring) {
        let (job, now) = (&self.active[id], self.now);
        let latest = self.reservation_of(job).map_or(UNLIMITED, |reservation| reservation.end);
        let end = job.end_time.filter(|_| job.preemption.is_some());
        let end = end.unwrap_or(latest.min(now + job.effective_limit(&self.site))).max(now);
        self.edit(id, |job| (job.configuring, job.start_time, job.end_time) = (None, Some(now), Some(end)));
        self.report(id, EventKind::Started { ahead_of });
    }

    /// Makes the next change of power that is due. False if none is.
    pub(super) fn change_power(&mut self) -> bool {
        let Some(&(_, node)) = self.fleet.alarms.first().filter(|(time, _)| *time <= self.now) else {
            return false;
        };
        let next = match self.power(node) {
            Power::Booting => Power::On,
            Power::On => Power::Stopping,
            Power::Stopping if self.site.node(node).stays_up => Power::Booting,
            Power::Stopping | Power::Off => Power::Off,
        };
        self.set_power(node, next);
        true
    }

    pub(super) fn set_power(&mut self, node: NodeId, power: Power) {
        let (status, before) = (&self.nodes[node.0], self.fleet.machines[node.0]);
        let (activity, wait) = match power {
            Power::On if status.jobs.is_empty() => (Activity::Idle, self.site.idle_time_of(node)),
            Power::On => (Activity::Busy, None),
            Power::Booting => (Activity::Booting, Some(self.site.boot_time())),
            Power::Stopping => (Activity::Off, Some(self.site.config.suspend_timeout)),
            Power::Off => (Activity::Off, None),
        };
        let (fleet, alarm) = (&mut self.fleet, wait.map(|wait| self.now + wait));
        fleet.spent.add(&self.site, node, &before, self.now);
        fleet.machines[node.0] = Machine { power, alarm, activity, since: self.now };
        before.alarm.inspect(|&old| _ = fleet.alarms.remove(&(old, node)));
        fleet.alarms.extend(alarm.map(|new| (new, node)));
        if activity == Activity::Off {
            fleet.asleep.insert(node)
        } else {
            fleet.asleep.remove(node)
        }
        if power == Power::Stopping {
            self.in_service.remove(node);
        } else if before.power == Power::Stopping && !status.down && !status.draining {
            self.in_service.insert(node);
            self.reschedule_all();
        }
    }
}
