//! Scenarios for tests, and the checks that must hold after every step.

use std::rc::Rc;

use super::entry::Entry;
use super::layout::Islands;
use super::{Controller, EventKind, Exit, Job, JobId, NodeUse, Origin, Refusal, Submission};
use crate::request::read_script;
use crate::site::Site;
use crate::units::{SIGTERM, Seconds};

impl Controller {
    pub fn for_site(site: Site) -> Self {
        Self::new(Rc::new(site), 1_000_000_200)
    }

    /// What `sbatch OPTIONS` by `user` would send.
    pub fn submission(&self, user: &str, options: &str) -> Submission {
        let options: Vec<String> = options.split_whitespace().map(String::from).collect();
        let reading = read_script("#!/bin/bash\n", &options, self.now);
        assert_eq!(reading.exit, None, "{}", reading.stderr);
        Submission {
            user: self.site.accounts.user_named(user).unwrap(),
            origin: Origin::Batch,
            request: reading.request,
        }
    }

    pub fn sbatch(&mut self, user: &str, options: &str) -> Result<JobId, Refusal> {
        let id = self.submit(self.submission(user, options));
        self.wait(3);
        id
    }

    /// Lets time pass. Jobs run until they are stopped, and then exit at once.
    pub fn wait(&mut self, length: Seconds) {
        let end = self.now + length;
        while let Some(time) = self.next_due().filter(|&time| time <= end) {
            self.advance_to(time);
            self.work();
            self.reap();
        }
        self.advance_to(end);
    }

    pub fn reap(&mut self) {
        for event in self.take_events().into_iter().filter(|event| event.kind == EventKind::Stopping) {
            self.job_exited(event.job.id, Exit::Signal(SIGTERM));
        }
        self.sanity_check();
    }

    /// No node is over-allocated, and the tables of nodes, jobs and alarms agree.
    pub fn sanity_check(&self) {
        let mut in_use = vec![NodeUse::default(); self.nodes.len()];
        let fresh = self.fresh_index();
        let all = Islands::ALL;
        assert!(self.index.queue.entries(all).eq(fresh.queue.entries(all)), "the queue is out of date");
        let mut whole: Vec<Entry> = fresh.queue.entries(all).collect();
        fresh.twins.add_followers(&mut whole, usize::MAX, &self.calculation);
        assert_eq!(self.best_entries(all, usize::MAX, |_| true), whole);
        let held = |holder: &super::index::Holder| (holder.id, holder.end, holder.claimed_by);
        assert!(self.index.holders.iter().map(held).eq(fresh.holders.iter().map(held)));
        assert_eq!(
            (&self.index.dependents, &self.index.tasks, self.index.waiting),
            (&fresh.dependents, &fresh.tasks, fresh.waiting)
        );
        assert!(!self.namesakes.is_kept() || self.namesakes == super::namesakes::Namesakes::of(&self.active));
        for job in self.active.values().chain(self.finished.values()).filter(|job| job.array.is_some()) {
            let record = self.record_of_task(job.submitted_id(), job.array.as_ref().unwrap().indices()[0]);
            assert_eq!(record.map(|record| record.id), Some(job.id));
        }
        let mut cpu_ids = vec![Vec::new(); self.nodes.len()];
        for job in self.active.values() {
            assert!(!job.is_finished(), "job {} is finished but active", job.id);
            self.check_review(job);
            assert_eq!(job.holds_nodes(), job.allocation.is_some(), "job {}", job.id);
            assert!(job.alarm.is_none_or(|time| time >= self.now && self.alarms.contains(&(time, job.id))));
            for share in job.allocation.iter().flat_map(|held| &held.shares) {
                assert_eq!(in_use[share.node.0].gpus & share.gpus, 0, "job {} shares a GPU", job.id);
                assert!(self.node(share.node).jobs.contains(&job.id));
                assert!(share.tasks > 0 && share.cpu_ids.len() == share.cpus as usize, "{share:?}");
                assert!(share.cpu_ids.iter().all(|cpu| !cpu_ids[share.node.0].contains(cpu)));
                cpu_ids[share.node.0].extend(share.cpu_ids.iter().copied());
                in_use[share.node.0].add(share);
            }
        }
        assert_eq!(in_use, self.site.node_ids().map(|node| self.node_use(node)).collect::<Vec<_>>());
        for (node, used) in self.site.nodes.iter().zip(in_use) {
            assert!(used.cpus <= node.cpus, "{} has too few CPUs", node.name);
            assert!(
                used.memory <= node.memory || !self.site.config.memory_is_consumable,
                "{} has too little memory",
                node.name
            );
            assert_eq!(used.gpus >> node.gpus.len(), 0, "{} has too few GPUs", node.name);
        }
        assert_eq!(self.alarms.len(), self.active.values().filter(|job| job.alarm.is_some()).count());
        assert!(self.finished.values().all(|job| job.is_finished()));
    }

    /// Whatever a review would change in the job, one is coming.
    fn check_review(&self, job: &Job) {
        if !job.is_pending() || self.changed == Islands::ALL || job.alarm == Some(self.now) {
            return;
        }
        assert_eq!(job.is_deferred, job.eligible_time > Some(self.now), "job {}", job.id);
        let review = self.to_review.get(&job.id);
        if self.remaining_dependencies(job, job.task()) != job.dependencies {
            return assert!(review.is_some(), "job {} has not been told", job.id);
        }
        let is_in_parts = job.dependencies.is_by_task() && job.task().is_none();
        for task in job.array.iter().filter(|_| is_in_parts).flat_map(|array| array.indices()) {
            let is_coming = review.is_some_and(|review| review.all_tasks || review.tasks.contains(task));
            assert!(is_coming || !self.stands_apart(job, *task), "task {}_{task} has not been told", job.id);
        }
    }
}
