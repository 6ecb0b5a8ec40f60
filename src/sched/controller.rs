//! The controller's state, and what can be asked of it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;

use super::ageing::Calculation;
use super::entry::Entry;
use super::fair_share::FairShare;
use super::index::{Index, Places};
use super::job_table::JobTable;
use super::layout::{Islands, Layout};
use super::namesakes::Namesakes;
use super::occupancy::Occupancy;
use super::power::Fleet;
use super::queue::Queue;
use super::review::Review;
use super::task_index::{Listing, TaskIndex};
use super::twins::Twins;
use super::{Event, EventKind, Job, JobId, NodeSet, NodeStatus, NodeUse, Reservation, Standing};
use crate::site::{AssociationId, NodeId, PartitionId, Site};
use crate::units::Time;

/// Copies are cheap: they share the site, the jobs and the history.
#[derive(Clone)]
pub struct Controller {
    pub(super) site: Rc<Site>,
    pub(super) layout: Rc<Layout>,
    pub(super) now: Time,
    pub(super) next_id: JobId,
    /// Jobs that wait or hold nodes.
    pub(super) active: JobTable,
    pub(super) index: Index,
    pub(super) namesakes: Namesakes,
    pub(super) to_review: BTreeMap<JobId, Review>,
    /// Jobs that have ended and are not yet forgotten.
    pub(super) finished: JobTable,
    pub(super) finished_tasks: TaskIndex,
    /// When each of `finished` is forgotten, soonest first.
    pub(super) to_forget: VecDeque<(Time, JobId)>,
    pub(super) history: rpds::Vector<Rc<Job>>,
    /// The places in it of the few runs that are not simulated users'.
    own_runs: rpds::Vector<usize>,
    pub(super) nodes: Vec<NodeStatus>,
    pub(super) in_use: Occupancy,
    /// The nodes that take new jobs.
    pub(super) in_service: NodeSet,
    pub(super) fleet: Fleet,
    /// How many jobs hold nodes with `--exclusive=user`.
    pub(super) private_jobs: u32,
    pub(super) reservations: Vec<Reservation>,
    pub(super) reservations_made: u32,
    pub(super) fair_share: FairShare,
    /// It changes only together with the order of the queue.
    pub(super) calculation: Calculation,
    pub(super) alarms: BTreeSet<(Time, JobId)>,
    /// Where something that could let a job start has changed since the last main pass.
    pub(super) changed: Islands,
    /// The same since the last backfill pass.
    pub(super) changed_for_backfill: Islands,
    /// A job waits for a limit that time alone lifts, so there is to be another pass then.
    pub(super) retry: Option<(Time, PartitionId)>,
    pub(super) backfill_due: Option<Time>,
    pub(super) last_backfill: Option<Time>,
    pub(super) next_calculation: Time,
    pub(super) events: Vec<Event>,
}

impl Controller {
    pub fn new(site: Rc<Site>, now: Time) -> Self {
        Self::with_layout(Rc::new(Layout::of(&site)), site, now)
    }

    /// The same site at the same time, with no jobs and every node in service.
    pub fn idle_copy(&self) -> Self {
        Self::with_layout(self.layout.clone(), self.site.clone(), self.now)
    }

    fn with_layout(layout: Rc<Layout>, site: Rc<Site>, now: Time) -> Self {
        let fair_share = FairShare::new(&site.accounts, &layout, now);
        Self {
            now,
            next_id: JobId(site.config.first_job_id),
            active: JobTable::default(),
            index: Index::default(),
            namesakes: Namesakes::default(),
            to_review: BTreeMap::new(),
            finished: JobTable::default(),
            finished_tasks: TaskIndex::default(),
            to_forget: VecDeque::new(),
            history: rpds::Vector::new(),
            own_runs: rpds::Vector::new(),
            nodes: vec![NodeStatus::default(); site.nodes.len()],
            in_use: Occupancy::idle(&site),
            in_service: NodeSet::all(&site),
            fleet: Fleet::new(&site, now),
            private_jobs: 0,
            reservations: Vec::new(),
            reservations_made: 0,
            calculation: Calculation::new(&site, &fair_share, now),
            fair_share,
            alarms: BTreeSet::new(),
            changed: Islands::default(),
            changed_for_backfill: Islands::default(),
            retry: None,
            backfill_due: None,
            last_backfill: None,
            next_calculation: now + site.config.priority.calc_period.max(1),
            events: Vec::new(),
            layout,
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
        self.active.get(id).or_else(|| self.finished.get(id))
    }

    /// A job's present record, or its last run in the history.
    pub fn latest_record(&self, id: JobId) -> Option<&Rc<Job>> {
        self.job(id).or_else(|| self.history.iter().rev().find(|job| job.id == id))
    }

    /// The jobs that wait or hold nodes, by id.
    pub fn active_jobs(&self) -> impl Iterator<Item = &Rc<Job>> {
        self.active.values()
    }

    /// Each array task counts.
    pub fn waiting_count(&self) -> u32 {
        self.index.waiting
    }

    /// The jobs that ended within the last `MinJobAge`, by id.
    pub fn recently_finished_jobs(&self) -> impl Iterator<Item = &Rc<Job>> {
        self.finished.values()
    }

    /// Every run that is over and every job that left the queue unrun, in order of ending.
    pub fn history(&self) -> impl DoubleEndedIterator<Item = &Rc<Job>> + ExactSizeIterator {
        self.history.iter()
    }

    /// The same without simulated users' jobs.
    pub fn own_history(&self) -> impl DoubleEndedIterator<Item = &Rc<Job>> {
        self.own_runs.iter().map(|&place| &self.history[place])
    }

    pub(super) fn add_to_history(&mut self, job: Rc<Job>) {
        if job.origin != super::Origin::Background {
            self.own_runs.push_back_mut(self.history.len());
        }
        self.history.push_back_mut(job);
    }

    pub fn node(&self, id: NodeId) -> &NodeStatus {
        &self.nodes[id.0]
    }

    pub fn node_use(&self, id: NodeId) -> NodeUse {
        self.in_use.of(id)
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

    /// Keeps only those entries of the history that `keep` accepts. It is asked of each in order.
    pub fn prune_history(&mut self, mut keep: impl FnMut(&Job) -> bool) {
        self.own_runs = rpds::Vector::new();
        let all = std::mem::take(&mut self.history);
        all.iter().filter(|job| keep(job)).for_each(|job| self.add_to_history(job.clone()));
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

    pub(super) fn insert(&mut self, job: impl Into<Rc<Job>>) -> JobId {
        let job: Rc<Job> = job.into();
        let id = job.id;
        self.index.shift(Places::default(), self.places_of(&job), &self.calculation);
        self.namesakes.shift(None, self.namesakes.listing(&job));
        self.active.insert(job);
        self.edit(id, |_| {});
        self.to_review.get_mut(&id).into_iter().for_each(|review| review.all_tasks = true);
        id
    }

    pub(super) fn remove(&mut self, id: JobId) {
        if let Some(job) = self.active.remove(id) {
            self.index.shift(self.places_of(&job), Places::default(), &self.calculation);
            self.namesakes.shift(self.namesakes.listing(&job), None);
        }
    }

    pub(super) fn insert_finished(&mut self, job: Rc<Job>) {
        self.finished_tasks.shift(None, Listing::of(&job));
        self.finished.insert(job);
    }

    pub(super) fn remove_finished(&mut self, id: JobId) -> Option<Rc<Job>> {
        let job = self.finished.remove(id)?;
        self.finished_tasks.shift(Listing::of(&job), None);
        self.tell_dependents(&job);
        Some(job)
    }

    pub(super) fn places_of(&self, job: &Job) -> Places {
        Places::of(job, &self.site, &self.layout, &self.calculation)
    }

    /// For when the site has changed, and with it where jobs stand.
    pub(super) fn fresh_index(&self) -> Index {
        let (mut index, mut entries) = (Index::default(), Vec::new());
        for job in self.active.values() {
            let mut places = self.places_of(job);
            entries.extend(places.entries.drain(..));
            index.shift(Places::default(), places, &self.calculation);
        }
        Entry::sort(&mut entries);
        index.twins = Twins::take_from(&mut entries);
        index.queue = Queue::from_entries(entries);
        index
    }

    /// The jobs that hold nodes, the first to reach its time limit first.
    pub(super) fn holders(&self) -> impl Iterator<Item = &Rc<Job>> {
        self.index.holders.iter().map(|holder| &self.active[holder.id])
    }

    /// The one way to change an active job, so that its alarm, its dependents and the index keep up with it.
    pub(super) fn edit(&mut self, id: JobId, change: impl FnOnce(&mut Job)) {
        let mut change = Some(change);
        self.edit_with(id, &mut |job| change.take().into_iter().for_each(|change| change(job)));
    }

    /// Not generic, so that the page has one copy of it.
    fn edit_with(&mut self, id: JobId, change: &mut dyn FnMut(&mut Job)) {
        let Some(job) = self.active.get_mut(id) else { return };
        let before = Places::of(job, &self.site, &self.layout, &self.calculation);
        let (stage, listing) = ((job.state, job.is_finished()), self.namesakes.listing(job));
        change(job);
        job.is_deferred = job.eligible_time > Some(self.now);
        if !job.is_pending() {
            job.fix_priorities(&self.calculation);
        }
        let after = Places::of(job, &self.site, &self.layout, &self.calculation);
        self.index.shift(before, after, &self.calculation);
        self.namesakes.shift(listing, self.namesakes.listing(job));
        if job.needs_review(self.now) {
            self.to_review.entry(id).or_default();
        }
        let alarm = job.next_alarm(&self.site, self.now);
        if alarm != job.alarm {
            job.alarm.inspect(|&old| _ = self.alarms.remove(&(old, id)));
            self.alarms.extend(alarm.map(|new| (new, id)));
            job.alarm = alarm;
        }
        let has_moved_on = stage != (job.state, job.is_finished());
        if !self.namesakes.is_kept() && job.dependencies.has_singleton() {
            self.namesakes = Namesakes::of(&self.active);
        }
        if has_moved_on && !self.index.dependents.is_empty() {
            self.tell_dependents(&self.active[id].clone());
        }
    }

    pub(super) fn report(&mut self, id: JobId, kind: EventKind) {
        if let Some(job) = self.job(id).cloned() {
            self.events.push(Event { time: self.now, job, kind });
        }
    }
}
