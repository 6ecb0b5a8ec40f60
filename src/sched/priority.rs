//! Multifactor priority, and the order of the queue.

use super::ageing::{Calculation, Priority};
use super::entry::Entry;
use super::layout::Islands;
use super::pass::QUEUE_DEPTH;
use super::{Controller, Job, JobId};
use crate::site::PartitionId;
use crate::units::{Time, Tres};

/// What `sprio` shows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PriorityFactors {
    pub age: Factor,
    pub association: Factor,
    pub fair_share: Factor,
    pub job_size: Factor,
    pub partition: Factor,
    pub qos: Factor,
    /// All the `PriorityWeightTRES` terms, already weighted.
    pub tres: f64,
    pub nice: i32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Factor {
    /// From 0 to 1.
    pub value: f64,
    pub weight: u32,
}

/// Under `priority/basic` the first job gets this, and each later one a little less.
const FIRST_BASIC_PRIORITY: u32 = 0xffff_0000 - 1;

impl Factor {
    pub fn points(self) -> f64 {
        self.value * f64::from(self.weight)
    }
}

impl PriorityFactors {
    /// Never 0, which would mean held.
    pub fn total(&self) -> u32 {
        (self.unrounded() as u32).max(1)
    }

    pub fn unrounded(&self) -> f64 {
        let factors = [self.age, self.association, self.fair_share, self.job_size, self.partition, self.qos];
        let points = factors.into_iter().map(Factor::points).sum::<f64>() + self.tres;
        points - f64::from(self.nice)
    }
}

impl Controller {
    /// Each job that could start if there were room, once for each of its partitions, best first.
    pub fn queue(&self) -> Vec<(JobId, PartitionId)> {
        let entries = self.best_entries(Islands::ALL, usize::MAX, |_| true);
        entries.iter().map(|entry| (entry.turn.id, entry.partition)).collect()
    }

    /// The entries of the jobs that could run on these islands, best first, but for those that follow a twin.
    pub(super) fn leading_entries(&self, islands: Islands) -> impl Iterator<Item = Entry> {
        self.index.queue.entries(islands).filter(move |entry| entry.islands.overlaps(islands))
    }

    /// The first `most` of those that `is_wanted` accepts. It answers for an entry's followers too.
    pub(super) fn best_entries(
        &self,
        islands: Islands,
        most: usize,
        is_wanted: impl Fn(&Entry) -> bool,
    ) -> Vec<Entry> {
        let mut entries = Vec::with_capacity(self.active.len().min(most));
        // A chain of adapters would copy each entry several times.
        for entry in self.leading_entries(islands) {
            if entries.len() >= most {
                break;
            }
            if is_wanted(&entry) {
                entries.push(entry);
            }
        }
        self.index.twins.add_followers(&mut entries, most, &self.calculation);
        entries
    }

    /// Whether a job just like it is ahead, and has been tried in vain.
    pub(super) fn follows_twin(&self, entry: &Entry) -> bool {
        entry.likeness.is_some() && self.index.twins.follows(entry, &self.calculation)
    }

    /// The parts of the job's priority in one partition, as of the last calculation.
    pub fn priority_factors(&self, job: &Job, partition: PartitionId) -> PriorityFactors {
        let (site, config) = (&self.site, &self.site.config.priority);
        let accounts = &site.accounts;
        let factor = |value: f64, weight| Factor { value: value.clamp(0.0, 1.0), weight };
        let [top_association, top_partition, top_qos] = self.layout.top_priorities;
        let scaled = |own: u32, top: u32| if own == 0 { 0.0 } else { f64::from(own) / f64::from(top) };

        let counts = &job.shape.counts;
        let cpu_part = f64::from(counts.min_cpus) / f64::from(self.layout.total_cpus.max(1));
        let size = (cpu_part + f64::from(counts.min_nodes) / site.nodes.len().max(1) as f64) / 2.0;
        let own_priority = accounts.inherited(job.association, |entry| entry.priority).unwrap_or(0);
        let association = scaled(own_priority, top_association);
        let by_partition = scaled(site.partition(partition).priority_job_factor, top_partition);
        PriorityFactors {
            age: factor(self.calculation.age_factor(job.eligible_time), config.weight_age),
            association: factor(association, config.weight_association),
            fair_share: factor(self.standing(job.association).factor, config.weight_fair_share),
            job_size: factor(if config.favor_small { 1.0 - size } else { size }, config.weight_job_size),
            partition: factor(by_partition, config.weight_partition),
            qos: factor(scaled(accounts.qos(job.qos).priority, top_qos), config.weight_qos),
            tres: config
                .weight_tres
                .iter()
                .map(|(tres, weight)| weight * self.tres_part(job, partition, tres))
                .sum(),
            nice: job.request.nice,
        }
    }

    /// How much of the partition's total of one resource the job asks for.
    pub fn tres_part(&self, job: &Job, partition: PartitionId, tres: &Tres) -> f64 {
        let wanted = job.shape.requested(&self.site, self.site.partition(partition)).amount(&self.site, tres);
        let total = self.layout.partitions[partition.0].resources.amount(&self.site, tres);
        if total == 0 { 0.0 } else { wanted as f64 / total as f64 }
    }

    /// In its first partition, or 0 while held.
    pub fn priority(&self, job: &Job) -> u32 {
        if job.hold.is_some() { 0 } else { self.priorities(job).next().map_or(0, |(_, priority)| priority) }
    }

    /// In each of its partitions, as of the last calculation, or of the end of its wait.
    pub fn priorities(&self, job: &Job) -> impl Iterator<Item = (PartitionId, u32)> {
        let value = |&priority| self.calculation.value(priority, job.eligible_time);
        job.partitions.iter().copied().zip(job.priorities.iter().map(value))
    }

    pub(super) fn fresh_priorities(&self, job: &Job) -> Vec<Priority> {
        job.partitions.iter().map(|&partition| self.fresh_priority(job, partition)).collect()
    }

    fn fresh_priority(&self, job: &Job, partition: PartitionId) -> Priority {
        match job.request.priority {
            Some(priority) => Priority::Fixed(priority),
            None if self.site.config.priority.multifactor => {
                let (age, fair_share) = Default::default();
                let steady = PriorityFactors { age, fair_share, ..self.priority_factors(job, partition) };
                Priority::Moving {
                    steady: steady.unrounded(),
                    association: job.association.0 as u32,
                    offset: job.priority_offset,
                }
            }
            None => {
                let place = job.submitted_id().0.saturating_sub(self.site.config.first_job_id);
                let nice = job.request.nice.max(0) as u32;
                Priority::Fixed(FIRST_BASIC_PRIORITY.saturating_sub(place).saturating_sub(nice).max(1))
            }
        }
    }

    pub(super) fn changed_priorities(&self, job: &Job) -> Option<Vec<Priority>> {
        Some(self.fresh_priorities(job)).filter(|fresh| *fresh != job.priorities)
    }

    pub(super) fn refresh_priority(&mut self, id: JobId) {
        if let Some(priorities) = self.active.get(id).and_then(|job| self.changed_priorities(job)) {
            self.edit(id, |job| job.priorities = priorities);
        }
    }

    /// Closes every calculation period up to `time`, one by one, so that the result does not
    /// depend on the sizes of the steps that the clock takes.
    pub(super) fn calculate_priorities_until(&mut self, time: Time) {
        let config = &self.site.config.priority;
        if !config.multifactor || self.next_calculation > time {
            return;
        }
        let period = config.calc_period.max(1);
        // In a leap of years, all but the last of them count as one.
        const MOST_PERIODS: i64 = 120_000;
        let leap = ((time - self.next_calculation) / period - MOST_PERIODS) * period;
        if leap > 0 {
            self.next_calculation += leap;
            self.fair_share.close_period(leap, config.half_life, self.next_calculation - period);
        }
        while self.next_calculation <= time {
            self.fair_share.close_period(period, config.half_life, self.next_calculation);
            self.next_calculation += period;
        }
        self.recalculate_priorities();
    }

    pub(super) fn recalculate_priorities(&mut self) {
        self.fair_share.rank(&self.site.accounts, &self.layout, self.now);
        let time = self.next_calculation - self.site.config.priority.calc_period;
        self.calculation = Calculation::new(&self.site, &self.fair_share, time);
        // Only the order among jobs that compete for the same nodes can change an outcome.
        let mut last_on_island = vec![None; self.layout.island_count];
        // Enough for both kinds of pass, and for the jobs that start before the next calculation.
        let depth = self
            .site
            .config
            .backfill
            .as_ref()
            .map_or(QUEUE_DEPTH, |settings| settings.max_jobs)
            .saturating_add(QUEUE_DEPTH);
        self.index.queue.revise(&self.calculation, depth, |entry| {
            let island = self.layout.island(entry.partition);
            if last_on_island[island].replace(entry.turn) > Some(entry.turn) {
                self.changed |= Islands::only(island);
            }
        });
    }
}

impl Job {
    /// Once it no longer waits, they stay as they are.
    pub(super) fn fix_priorities(&mut self, calculation: &Calculation) {
        for priority in &mut self.priorities {
            *priority = Priority::Fixed(calculation.value(*priority, self.eligible_time));
        }
    }
}
