//! A simulation that opens with a real cluster's jobs, node states and fair shares.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::arrivals::Arrivals;
use super::look_alikes::LookAlikes;
use super::modelled::ModelledJobs;
use super::{Load, OPENING, Simulation};
use crate::sched::{
    Controller, JobId, NodeChange, NodeNote, NodeSet, Origin, RealJob, RealRun, RealShare, Reservation,
    Submission,
};
use crate::site::{AccessList, Accounts, AssociationId, NodeId, QosId, SNAPSHOT_FILE, Site, UserId};
use crate::snapshot::{Snapshot, SnapshotJob, time_in_words};
use crate::units::{Time, expand_hosts};

/// A job of the snapshot that the site cannot hold, and why.
pub type LeftOut = (JobId, String);

impl Simulation {
    /// As [`Self::new`], but `Err` says why a site's real queue cannot be had.
    pub fn open(site: Rc<Site>, load: Load, seed: u64) -> Result<Self, String> {
        if load != Load::Snapshot {
            return Ok(Self::new(site, load, seed));
        }
        let missing = || format!("This site has no {SNAPSHOT_FILE}, so its real queue is not known.");
        let snapshot = Snapshot::read(site.snapshot.as_deref().ok_or_else(missing)?);
        Ok(Self::from_snapshot(&site, &snapshot.map_err(|fault| fault.to_string())?, seed).0)
    }

    /// The site gains the snapshot's users, accounts and QOS.
    pub fn from_snapshot(site: &Site, snapshot: &Snapshot, seed: u64) -> (Self, Vec<LeftOut>) {
        let mut site = site.clone();
        // The real cluster holds them all, so its own limit is higher than this site says.
        if snapshot.jobs.len() >= site.config.max_job_count as usize {
            site.config.max_job_count = 2 * snapshot.jobs.len() as u32;
        }
        let associations = add_share_tree(&mut site.accounts, snapshot);
        let nodes: BTreeMap<String, NodeId> =
            site.node_ids().map(|id| (site.node(id).name.clone(), id)).collect();
        let (mut jobs, mut left_out, mut members) =
            (Vec::with_capacity(snapshot.jobs.len()), Vec::new(), BTreeMap::new());
        for job in &snapshot.jobs {
            let who = (job.user, &job.request.account, &job.request.qos, &job.request.partition);
            let member = *members.entry(who).or_insert_with(|| admit_owner(&mut site, job));
            match real_job(job, member, &nodes) {
                Ok(real) => jobs.push(real),
                Err(cause) => left_out.push((JobId(job.id), cause)),
            }
        }

        let mut controller = Controller::new(Rc::new(site), snapshot.taken);
        take_fair_shares(&mut controller, snapshot, &associations);
        take_nodes(&mut controller, snapshot, &nodes);
        left_out.extend(controller.adopt(&jobs));
        let mut modelled = ModelledJobs::new(seed);
        controller.active_jobs().for_each(|job| modelled.add_real(job, &controller));
        let taker = snapshot.user.and_then(|name| controller.site().accounts.user_named(name));
        let arrivals = Arrivals::like(LookAlikes::of_running_jobs(&controller, taker, seed));
        let mut simulation = Self {
            arrivals,
            modelled,
            snapshot_time: Some(snapshot.taken),
            ..Self::around(controller, seed)
        };
        simulation.interruptions.redraw(seed, &simulation.controller);
        simulation.run_until(snapshot.taken);
        (simulation, left_out)
    }

    /// When the real queue that it opened with was looked at.
    pub fn snapshot_time(&self) -> Option<Time> {
        self.snapshot_time
    }

    /// The earliest that a user can see.
    pub fn opening(&self) -> Time {
        self.snapshot_time.unwrap_or(OPENING)
    }

    /// What to tell the user of a start time, if it rests on a real queue.
    pub fn snapshot_in_words(&self) -> Option<String> {
        Some(format!("The start is from a snapshot taken at {}.", time_in_words(self.snapshot_time?)))
    }
}

/// The association of each row.
fn add_share_tree(accounts: &mut Accounts, snapshot: &Snapshot) -> Vec<AssociationId> {
    let mut associations: Vec<AssociationId> = Vec::new();
    for row in &snapshot.shares {
        let parent = row.parent.map_or(Accounts::ROOT, |parent| associations[parent]);
        let id = match row.user {
            Some(user) => accounts.add_member(user, parent),
            None => accounts
                .find_association(row.account, None)
                .unwrap_or_else(|| accounts.add_account(row.account, parent)),
        };
        accounts.associations[id.0].shares = row.shares;
        associations.push(id);
    }
    associations
}

/// The real cluster took the job, so its owner has the account and the QOS, and may use the partitions.
fn admit_owner(site: &mut Site, job: &SnapshotJob) -> (UserId, AssociationId, QosId) {
    let (accounts, request) = (&mut site.accounts, &job.request);
    let (user, member, qos) = accounts.enrol(job.user, request.account.as_deref(), request.qos.as_deref());
    let lineage: Vec<String> =
        accounts.lineage(member).map(|id| accounts.association(id).account.clone()).collect();
    let qos_name = accounts.qos(qos).name.clone();
    let listed = |name: &str| request.partition.iter().flat_map(|list| list.split(',')).any(|it| it == name);
    for partition in site.partitions.iter_mut().filter(|partition| listed(&partition.name)) {
        let lists = [
            (&mut partition.accounts, &lineage[..]),
            (&mut partition.qos_access, std::slice::from_ref(&qos_name)),
        ];
        for (list, own) in lists {
            if let AccessList::Allow(names) = list
                && !own.iter().any(|name| names.contains(name))
            {
                names.push(own[0].clone());
            }
        }
    }
    (user, member, qos)
}

fn real_job(
    job: &SnapshotJob,
    (user, association, qos): (UserId, AssociationId, QosId),
    nodes: &BTreeMap<String, NodeId>,
) -> Result<RealJob, String> {
    let shares = job.holdings.iter().filter_map(|held| {
        let (cpus, memory, gpus, gpu_indices) = (held.cpus, held.memory, held.gpus, held.gpu_indices);
        Some(RealShare { node: *nodes.get(&held.node)?, cpus, memory, gpus, gpu_indices })
    });
    let run = job.start_time.map(|start| RealRun { start, end: job.end_time, shares: shares.collect() });
    if run.as_ref().is_some_and(|run| run.shares.is_empty()) {
        return Err("It runs on nodes that are not in this cluster description.".into());
    }
    Ok(RealJob {
        id: JobId(job.id),
        array_id: job.array_id.map(JobId),
        submission: Submission { user, origin: Origin::Background, request: job.request.clone() },
        association,
        qos,
        priority: job.priority,
        submit_time: job.submit_time,
        eligible_time: job.eligible_time,
        is_blocked: job.is_blocked,
        run,
    })
}

fn take_fair_shares(controller: &mut Controller, snapshot: &Snapshot, associations: &[AssociationId]) {
    // An account is charged with the usage of those of its members who are not listed.
    let mut own_usage: Vec<f64> = snapshot.shares.iter().map(|row| row.usage).collect();
    for row in &snapshot.shares {
        row.parent.inspect(|&parent| own_usage[parent] -= row.usage);
    }
    controller.set_usage(associations.iter().zip(own_usage).map(|(&id, usage)| (id, usage.max(0.0))));
    let factors = associations.iter().zip(&snapshot.shares).filter_map(|(&id, row)| Some((id, row.factor?)));
    controller.adopt_fair_shares(&factors.collect::<Vec<_>>());
}

fn take_nodes(controller: &mut Controller, snapshot: &Snapshot, nodes: &BTreeMap<String, NodeId>) {
    let (site, root) = (controller.site().clone(), UserId(0));
    for closed in &snapshot.closed_nodes {
        let Some(&node) = nodes.get(closed.name) else { continue };
        let note = || NodeNote { text: closed.reason.to_owned(), user: root, time: snapshot.taken };
        let changes = [
            closed.is_drained.then(|| NodeChange::Drain(note())),
            closed.is_down.then(|| NodeChange::Down(note())),
        ];
        // Taking a node out of service cannot fail.
        changes.into_iter().flatten().for_each(|change| _ = controller.change_node(node, change));
    }
    for real in snapshot.reservations.iter().filter(|reservation| reservation.end > snapshot.taken) {
        let names = expand_hosts(real.nodes).unwrap_or_default();
        let mut users: Vec<UserId> =
            real.users.iter().filter_map(|name| site.accounts.user_named(name)).collect();
        // With nobody on either list it would be open to all.
        users.extend((users.is_empty() && real.accounts.is_empty()).then_some(root));
        let mut reservation = Reservation {
            name: real.name.to_owned(),
            start: real.start,
            end: real.end,
            nodes: NodeSet::of(&site, names.iter().filter_map(|name| nodes.get(name).copied())),
            partition: None,
            users,
            accounts: real.accounts.iter().map(|&name| name.to_owned()).collect(),
            flags: real.flags.iter().map(|&flag| flag.to_owned()).collect(),
        };
        if controller.set_reservation(reservation.clone()).is_err() {
            reservation.flags.push("OVERLAP".into());
            _ = controller.set_reservation(reservation);
        }
    }
}
