//! Runs a log of real jobs through the scheduler.

#[cfg(any(test, benchmark))]
mod benchmark;
mod outcome;
mod sacct;
mod swf;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

pub use outcome::{Figures, Outcome};

use self::outcome::Run;
use crate::input::{limits, plain_text};
use crate::request::{Memory, Request};
use crate::sched::{Controller, EventKind, Exit, JobId, JobState, Origin, Submission};
use crate::site::{Site, SiteFiles, UserId};
use crate::snapshot::{Fault, Place};
use crate::units::{SIGTERM, Seconds, Time};

/// The controller's history is of no use here, and is dropped after so many jobs.
const HISTORY_KEPT: usize = 1024;

pub struct Trace {
    /// In order of arrival.
    jobs: Vec<TraceJob>,
    /// An SWF file's own cluster.
    pub site: Option<SiteFiles>,
    /// How many jobs are not replayed, by cause.
    skipped: BTreeMap<String, usize>,
}

/// It is kept small, since a log may have millions.
struct TraceJob {
    arrival: Time,
    run_time: Seconds,
    time_limit: Option<Seconds>,
    recorded_wait: Option<Seconds>,
    /// Jobs that ask for the same share this.
    asks: Rc<Asks>,
}

#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Asks {
    user: Option<String>,
    account: Option<String>,
    qos: Option<String>,
    partition: Option<String>,
    nodes: Option<u32>,
    cpus: u32,
    /// Over all nodes.
    memory: Option<u64>,
    gpus: u32,
    gpu_type: Option<String>,
}

pub struct Replay {
    controller: Controller,
    jobs: Vec<TraceJob>,
    users: BTreeMap<String, UserId>,
    /// How many of `jobs` have been submitted.
    arrived: usize,
    /// The place in `jobs` of each that waits or runs.
    active: BTreeMap<JobId, usize>,
    ends: BTreeSet<(Time, JobId)>,
    runs: Vec<Run>,
    skipped: BTreeMap<String, usize>,
}

impl Trace {
    /// An SWF file, or what `sacct -P` printed.
    pub fn read(file: &str, text: &str) -> Result<Self, Fault> {
        let text = &plain_text(text);
        for (index, line) in text.lines().enumerate() {
            limits::TRACE_LINE
                .check(line.len())
                .map_err(|refusal| Place { file, line: index + 1 }.fault(refusal))?;
        }
        let mut trace = if sacct::is_log(text) { sacct::read(file, text)? } else { swf::read(file, text)? };
        trace.jobs.sort_by_key(|job| job.arrival);
        Ok(trace)
    }

    fn empty() -> Self {
        Self { jobs: Vec::new(), site: None, skipped: BTreeMap::new() }
    }

    fn skip(&mut self, cause: &str) {
        *self.skipped.entry(cause.to_owned()).or_insert(0) += 1;
    }
}

impl Replay {
    /// The site gains the log's users, accounts and QOS. `user` submits the jobs that name nobody.
    pub fn new(trace: Trace, mut site: Site, user: UserId) -> Self {
        let mut users = BTreeMap::from([(String::new(), user)]);
        let owners =
            trace.jobs.iter().map(|job| &*job.asks).map(|asks| (&asks.user, &asks.account, &asks.qos));
        for (name, account, qos) in owners.collect::<BTreeSet<_>>() {
            let known = name.clone().unwrap_or_else(|| site.accounts.user(user).name.clone());
            let (id, ..) = site.accounts.enrol(&known, account.as_deref(), qos.as_deref());
            users.insert(name.clone().unwrap_or_default(), id);
        }
        // The real controller took them all, however long the queue grows here.
        (site.config.max_job_count, site.config.min_job_age) = (u32::MAX, 1);
        let start = trace.jobs.first().map_or(0, |job| job.arrival);
        let (active, ends, runs) = Default::default();
        let (controller, Trace { jobs, skipped, .. }) = (Controller::new(Rc::new(site), start), trace);
        Self { controller, jobs, users, arrived: 0, active, ends, runs, skipped }
    }

    /// How many jobs are over or refused, and how many there are.
    pub fn progress(&self) -> (usize, usize) {
        (self.arrived - self.active.len(), self.jobs.len())
    }

    /// Does the next thing. Within one second jobs end, then arrive, and then one pass sees them all.
    pub fn step(&mut self) -> bool {
        let end = self.ends.first().map(|&(time, _)| time);
        let arrival = self.jobs.get(self.arrived).map(|job| job.arrival);
        let due = self.controller.next_due();
        // With nothing left to end or arrive, new priorities alone would go on for ever.
        let is_idle = end.or(arrival).is_none() && self.controller.is_settled();
        let Some(now) = [end, arrival, due].into_iter().flatten().min().filter(|_| !is_idle) else {
            return false;
        };
        self.controller.advance_to(now);
        if let Some((_, id)) = self.ends.first().copied().filter(|_| end == Some(now)) {
            self.controller.job_exited(id, Exit::SUCCESS);
        } else if arrival == Some(now) {
            self.submit_next();
        } else {
            self.controller.work();
        }
        self.follow_events();
        true
    }

    pub fn finish(mut self) -> Outcome {
        for job in self.controller.active_jobs() {
            *self
                .skipped
                .entry(format!("never started here, with the reason {}", job.reason))
                .or_insert(0) += 1;
        }
        Outcome::of(self.controller.site(), &self.runs, self.skipped)
    }

    fn submit_next(&mut self) {
        let job = &self.jobs[self.arrived];
        let user = self.users[job.asks.user.as_deref().unwrap_or_default()];
        let mut submit = |request| {
            let request = Request { time_limit: job.time_limit, ..request };
            self.controller.submit(Submission { user, origin: Origin::Background, request })
        };
        match submit(job.asks.request(true)).or_else(|_| submit(job.asks.request(false))) {
            Ok(id) => _ = self.active.insert(id, self.arrived),
            Err(refusal) => *self.skipped.entry(format!("refused here: {}", refusal.cause)).or_insert(0) += 1,
        }
        self.arrived += 1;
        if self.arrived.is_multiple_of(HISTORY_KEPT) {
            self.controller.prune_history(|_| false);
        }
    }

    fn follow_events(&mut self) {
        while self.controller.has_events() {
            for event in self.controller.take_events() {
                let job = &*event.job;
                let Some(logged) = self.active.get(&job.id).map(|&place| &self.jobs[place]) else { continue };
                let end = (job.start_time.unwrap_or(event.time) + logged.run_time, job.id);
                match event.kind {
                    EventKind::Started { .. } => _ = self.ends.insert(end),
                    EventKind::Stopping => self.controller.job_exited(job.id, Exit::Signal(SIGTERM)),
                    EventKind::Ended => {
                        self.ends.remove(&end);
                        // A job that is preempted and requeued starts again, and its last run counts.
                        let is_back =
                            self.controller.job(job.id).is_some_and(|job| job.state == JobState::Pending);
                        if !is_back {
                            self.runs.extend(Run::of(job, logged));
                            self.active.remove(&job.id);
                        }
                    }
                    _ => {}
                }
            }
        }
    }
}

impl Asks {
    /// A log has totals. The job asks for them as one-CPU tasks, on as many nodes as it had.
    /// They are shared out `evenly` if they can be, but on nodes of several kinds they were not.
    fn request(&self, evenly: bool) -> Request {
        let nodes = self.nodes.unwrap_or(1).max(1);
        let kind = self.gpu_type.as_ref().map(|kind| format!("{kind}:")).unwrap_or_default();
        let gpus = |count: u32| (count > 0).then(|| format!("gres/gpu:{kind}{count}"));
        let (is_even, is_single) = (evenly && self.gpus.is_multiple_of(nodes), self.nodes == Some(1));
        let memory = self.memory.map(|total| match self.nodes {
            Some(_) if evenly => Memory::PerNode((total / u64::from(nodes)).max(1)),
            _ => Memory::PerCpu((total / u64::from(self.cpus.max(1))).max(1)),
        });
        Request {
            name: Some("replayed".into()),
            partition: self.partition.clone(),
            account: self.account.clone(),
            qos: self.qos.clone(),
            nodes: self.nodes.map(|_| (nodes, nodes)),
            tasks: (!is_single).then_some(self.cpus),
            cpus_per_task: is_single.then_some(self.cpus),
            memory,
            tres_per_node: gpus(self.gpus / nodes).filter(|_| is_even && self.nodes.is_some()),
            tres_per_job: gpus(self.gpus).filter(|_| !is_even || self.nodes.is_none()),
            ..Request::default()
        }
    }
}

/// Gives equal requests one copy.
#[derive(Default)]
struct Shared {
    asks: BTreeSet<Rc<Asks>>,
    /// Each user, account and QOS that occur together. The site must hold them all.
    owners: BTreeSet<[Option<String>; 3]>,
}

impl Shared {
    /// `Err` says why the job is left out. Refusing the log for it could take as long as reading all of it.
    fn copy_of(&mut self, asks: Asks) -> Result<Rc<Asks>, &'static str> {
        if let Some(known) = self.asks.get(&asks) {
            return Ok(known.clone());
        }
        let owner = [&asks.user, &asks.account, &asks.qos].map(Option::clone);
        if self.owners.len() >= limits::ASSOCIATIONS.most && !self.owners.contains(&owner) {
            return Err("of more users, accounts and QOS than a site can hold");
        }
        self.owners.insert(owner);
        let asks = Rc::new(asks);
        self.asks.insert(asks.clone());
        Ok(asks)
    }
}
