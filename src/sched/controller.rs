//! The controller's state, and what can be asked of it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;

use super::fair_share::FairShare;
use super::layout::{Islands, Layout};
use super::power::Fleet;
use super::{Event, EventKind, Job, JobId, NodeSet, NodeStatus, NodeUse, Reservation, Standing};
use crate::site::{AssociationId, NodeId, PartitionId, Site, UserId};
use crate::units::Time;

/// Copies are cheap: they share the site, the jobs and the history.
#[derive(Clone)]
pub struct Controller {
    pub(super) site: Rc<Site>,
    pub(super) layout: Rc<Layout>,
    pub(super) now: Time,
    pub(super) next_id: JobId,
    /// Jobs that wait or hold nodes.
    pub(super) active: BTreeMap<JobId, Rc<Job>>,
    /// The same by user, since most limits count only one user's jobs.
    pub(super) active_by_user: rpds::RedBlackTreeSet<(UserId, JobId)>,
    /// Jobs that have ended and are not yet forgotten.
    pub(super) finished: BTreeMap<JobId, Rc<Job>>,
    /// When each of `finished` is forgotten, soonest first.
    pub(super) to_forget: VecDeque<(Time, JobId)>,
    pub(super) history: rpds::Vector<Rc<Job>>,
    pub(super) nodes: Vec<NodeStatus>,
    pub(super) in_use: Vec<NodeUse>,
    /// The nodes that take new jobs.
    pub(super) in_service: NodeSet,
    pub(super) fleet: Fleet,
    /// How many jobs hold nodes with `--exclusive=user`.
    pub(super) private_jobs: u32,
    pub(super) reservations: Vec<Reservation>,
    pub(super) reservations_made: u32,
    pub(super) fair_share: FairShare,
    pub(super) alarms: BTreeSet<(Time, JobId)>,
    /// Where something that could let a job start has changed since the last main pass.
    pub(super) changed: Islands,
    /// The same since the last backfill pass.
    pub(super) changed_for_backfill: Islands,
    pub(super) backfill_due: Option<Time>,
    pub(super) last_backfill: Option<Time>,
    pub(super) next_calculation: Time,
    pub(super) events: Vec<Event>,
}

impl Controller {
    pub fn new(site: Rc<Site>, now: Time) -> Self {
        Self {
            layout: Rc::new(Layout::of(&site)),
            now,
            next_id: JobId(site.config.first_job_id),
            active: BTreeMap::new(),
            active_by_user: rpds::RedBlackTreeSet::new(),
            finished: BTreeMap::new(),
            to_forget: VecDeque::new(),
            history: rpds::Vector::new(),
            nodes: vec![NodeStatus::default(); site.nodes.len()],
            in_use: vec![NodeUse::default(); site.nodes.len()],
            in_service: NodeSet::all(&site),
            fleet: Fleet::new(&site, now),
            private_jobs: 0,
            reservations: Vec::new(),
            reservations_made: 0,
            fair_share: FairShare::new(&site.accounts, now),
            alarms: BTreeSet::new(),
            changed: Islands::default(),
            changed_for_backfill: Islands::default(),
            backfill_due: None,
            last_backfill: None,
            next_calculation: now + site.config.priority.calc_period.max(1),
            events: Vec::new(),
            site,
        }
    }

    pub fn site(&self) -> &Rc<Site> {
        &self.site
    }

    pub fn next_job_id(&self) -> JobId {
        self.next_id
    }

    pub fn now(&self) -> Time {
        self.now
    }

    /// A job that the controller still remembers, as `scontrol` would find it.
    pub fn job(&self, id: JobId) -> Option<&Rc<Job>> {
        self.active.get(&id).or_else(|| self.finished.get(&id))
    }

    /// A job's present record, or its last run in the history.
    pub fn latest_record(&self, id: JobId) -> Option<&Rc<Job>> {
        self.job(id).or_else(|| self.history.iter().rev().find(|job| job.id == id))
    }

    /// The jobs that wait or hold nodes, by id.
    pub fn active_jobs(&self) -> impl Iterator<Item = &Rc<Job>> {
        self.active.values()
    }

    /// The jobs that ended within the last `MinJobAge`, by id.
    pub fn recently_finished_jobs(&self) -> impl Iterator<Item = &Rc<Job>> {
        self.finished.values()
    }

    /// Every run that is over and every job that left the queue unrun, in order of ending.
    pub fn history(&self) -> impl DoubleEndedIterator<Item = &Rc<Job>> {
        self.history.iter()
    }

    pub fn node(&self, id: NodeId) -> &NodeStatus {
        &self.nodes[id.0]
    }

    pub fn node_use(&self, id: NodeId) -> NodeUse {
        self.in_use[id.0]
    }

    /// How many there have ever been. One that is given no name is numbered from this.
    pub fn reservations_made(&self) -> u32 {
        self.reservations_made
    }

    pub fn reservations(&self) -> &[Reservation] {
        &self.reservations
    }

    /// As of the last priority calculation.
    pub fn standing(&self, association: AssociationId) -> Standing {
        self.fair_share.standing(association)
    }

    /// What has happened since the last call, in order.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    pub fn has_events(&self) -> bool {
        !self.events.is_empty()
    }

    /// Keeps only those entries of the history that `keep` accepts.
    pub fn prune_history(&mut self, keep: impl Fn(&Job) -> bool) {
        self.history = self.history.iter().filter(|job| keep(job)).cloned().collect();
    }

    pub(super) fn partition_nodes(&self, partition: PartitionId) -> &NodeSet {
        &self.layout.partitions[partition.0].nodes
    }

    /// Asks for a pass over the job's partitions.
    pub(super) fn reschedule_around(&mut self, id: JobId) {
        self.changed |= self.job(id).map_or(Islands::ALL, |job| self.layout.islands_of(job));
    }

    pub(super) fn reschedule_all(&mut self) {
        self.changed = Islands::ALL;
    }

    pub(super) fn take_id(&mut self) -> JobId {
        let id = self.next_id;
        self.next_id = JobId(id.0.wrapping_add(1).max(1));
        id
    }

    pub(super) fn insert(&mut self, job: Job) -> JobId {
        let id = job.id;
        self.active_by_user.insert_mut((job.user, id));
        self.active.insert(id, Rc::new(job));
        self.edit(id, |_| {});
        id
    }

    /// The one way to change an active job, so that its alarm always matches its state.
    pub(super) fn edit(&mut self, id: JobId, change: impl FnOnce(&mut Job)) {
        let Some(job) = self.active.get_mut(&id).map(Rc::make_mut) else { return };
        change(job);
        let alarm = job.next_alarm(&self.site, self.now);
        if alarm != job.alarm {
            job.alarm.inspect(|&old| _ = self.alarms.remove(&(old, id)));
            self.alarms.extend(alarm.map(|new| (new, id)));
            job.alarm = alarm;
        }
    }

    pub(super) fn report(&mut self, id: JobId, kind: EventKind) {
        if let Some(job) = self.job(id).cloned() {
            self.events.push(Event { time: self.now, job, kind });
        }
    }
}
