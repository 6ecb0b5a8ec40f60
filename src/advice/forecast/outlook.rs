//! When the job starts and ends, and what it risks.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::inquiry::figures_for;
use super::needs::Needs;
use super::sampler::{Fate, Sampler, Until};
use super::{Inquiry, ShareEffect, Spread, Working, percent};
use crate::advice::trial::HORIZON;
use crate::advice::{Figures, Start};
use crate::sim::Simulation;
use crate::site::{NodeId, PartitionId, PreemptMode};
use crate::units::{
    HOUR, Looking, MINUTE, Seconds, Time, UNLIMITED, format_duration_words, format_wait, parse_moment,
    parse_plain_duration,
};

/// What a job that saves nothing is compared with.
const USUAL_CHECKPOINT: Seconds = 30 * MINUTE;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Forecast {
    pub futures: usize,
    /// Of the job, or of an array's first task.
    pub start: Spread,
    /// Of the job, or of an array's last task.
    pub end: Spread,
    /// Of the job or each task.
    pub run_time: Seconds,
    /// If not, the job is taken to run to its limit.
    pub is_run_time_known: bool,
    /// Then every figure is of its first run only.
    pub requeues_itself: bool,
    /// For all tasks, with the work that is expected to be done twice.
    pub cost: f64,
    pub gpu_hours: f64,
    /// `None` where no job is ever preempted.
    pub risk: Option<Risk>,
    pub fair_share: Option<ShareEffect>,
    /// The work is longer than the limit.
    is_cut_off: bool,
    /// The partition and the nodes, in the median future.
    place: Option<(usize, Vec<usize>)>,
    ends: Vec<Seconds>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Risk {
    /// That the job, or any task, is preempted at least once.
    pub chance: f64,
    /// Whether a preempted job goes back into the queue.
    pub is_requeued: bool,
    /// Whether the script saves its work. If not, `interval` is an example.
    pub has_checkpoints: bool,
    pub interval: Seconds,
    pub with_checkpoints: Loss,
    pub without_checkpoints: Loss,
}

/// The mean over all futures, those without a preemption included.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Loss {
    pub work: Seconds,
    pub cost: f64,
}

/// It has a result after the first future, and refines it with each one more.
pub fn forecast(simulation: &Simulation, inquiry: &Inquiry) -> Working<Forecast> {
    let (present, question) = (inquiry.charged(simulation).into_owned(), inquiry.question.clone());
    Working::start(|pace, board| async move {
        let Some(figures) = figures_for(&present, &question) else { return };
        let needs = Needs::of(&figures, &question, &pace).await;
        let Some(mut sampler) = Sampler::new(&figures, needs.work(figures.time_limit)) else { return };
        let fair_share = ShareEffect::of(&figures, sampler.work.length);
        // The same futures, for the job with checkpoints if it has none, and the other way round.
        let mut otherwise: Vec<Fate> = Vec::new();
        while sampler.draw(Until::End, &pace).await {
            if let Some(fate) = sampler.fates.get(otherwise.len()).cloned() {
                let other = needs.checkpoint.xor(Some(USUAL_CHECKPOINT));
                otherwise.push(if fate.was_preempted {
                    sampler.last_fate_with(other, &pace).await
                } else {
                    fate
                });
            }
            if let Some(forecast) = Forecast::of(&figures, &needs, &sampler, &otherwise) {
                board.post(Forecast { fair_share: fair_share.clone(), ..forecast });
            }
        }
    })
}

impl Forecast {
    fn of(figures: &Figures, needs: &Needs, sampler: &Sampler, otherwise: &[Fate]) -> Option<Self> {
        let (start, own) = (sampler.start()?, Loss::mean_of(&sampler.fates));
        let median = sampler.starts.iter().find(|(wait, _)| *wait == start.median)?.1.as_deref();
        let held = median.unwrap_or(&figures.allocation);
        let hours = |seconds: f64| seconds / HOUR as f64;
        let useful = f64::from(figures.tasks) * sampler.work.length as f64;
        let (controller, job) = (figures.trial.simulation.controller(), figures.trial.job());
        let risk = sampler.chance_of_preemption().map(|chance| {
            let (has_checkpoints, other) = (needs.checkpoint.is_some(), Loss::mean_of(otherwise));
            let (with_checkpoints, without_checkpoints) =
                if has_checkpoints { (own, other) } else { (other, own) };
            Risk {
                chance,
                is_requeued: controller.preempt_terms(job).0 != PreemptMode::Cancel
                    && job.may_requeue(controller.site()),
                has_checkpoints,
                interval: needs.checkpoint.unwrap_or(USUAL_CHECKPOINT),
                with_checkpoints,
                without_checkpoints,
            }
        });
        // Work that is longer than the limit ends in a timeout, and meets no deadline.
        let is_cut_off = needs.run_time.is_some_and(|length| length > figures.time_limit);
        Some(Self {
            futures: sampler.starts.len(),
            start,
            end: sampler.end()?,
            run_time: sampler.work.length,
            is_run_time_known: needs.run_time.is_some() && !is_cut_off,
            requeues_itself: needs.requeues_itself,
            cost: figures.total_for(sampler.work.length) + own.cost,
            gpu_hours: f64::from(held.resources.gpus) * hours(useful + own.work as f64),
            risk,
            fair_share: None,
            is_cut_off,
            place: median.map(|held| (held.partition.0, held.nodes().map(|node| node.0).collect())),
            ends: sampler.fates.iter().map(|fate| if is_cut_off { UNLIMITED } else { fate.end }).collect(),
        })
    }

    /// `in about 3 h`.
    pub fn end_in_words(&self) -> String {
        match self.end.median {
            UNLIMITED.. => format!("not within {}", format_duration_words(HORIZON)),
            end => format!("in about {}", format_wait(end)),
        }
    }

    /// What the run time is taken to be.
    pub fn basis_in_words(&self) -> String {
        let length = format_duration_words(self.run_time);
        if self.requeues_itself {
            format!("for its first run of {length} only, since it requeues itself")
        } else if self.is_run_time_known {
            format!("for runs of {length}")
        } else {
            format!("for runs to the limit of {length}")
        }
    }

    /// The share of the futures in which all the work is done within `due` from now.
    pub fn chance_within(&self, due: Seconds) -> f64 {
        self.ends.iter().filter(|&&end| end <= due).count() as f64 / self.ends.len() as f64
    }

    /// A deadline as a length (`36h`) or as sbatch takes one (`tomorrow`, `2026-01-15T09:00`), from now.
    pub fn read_deadline(text: &str, now: Time) -> Result<Seconds, String> {
        let moment = || parse_moment(text.trim(), now, Looking::Ahead).ok().map(|time| time - now);
        match parse_plain_duration(text).or_else(moment) {
            Some(due) if due > 0 => Ok(due),
            Some(_) => Err(format!("“{text}” is not after the simulation's present.")),
            None => Err(format!("“{text}” is not a deadline. Write 36h, 2d, 17:00 or 2026-01-15T09:00.")),
        }
    }
}

impl Risk {
    pub fn in_words(&self, is_array: bool) -> String {
        let (subject, chance) = (if is_array { "a task" } else { "it" }, percent(self.chance));
        if self.chance == 0.0 {
            return "It could be preempted, but was in none of the futures.".into();
        }
        let sequel = if self.is_requeued { "It is then requeued." } else { "It is not requeued." };
        format!("{chance} chance that {subject} is preempted. {sequel}")
    }

    /// Each way of saving with what it loses, the script's own first.
    pub fn losses(&self) -> [(String, Loss); 2] {
        let with = (format!("Saving every {}", format_duration_words(self.interval)), self.with_checkpoints);
        let without = ("Without checkpoints".to_owned(), self.without_checkpoints);
        if self.has_checkpoints { [with, without] } else { [without, with] }
    }
}

impl Loss {
    pub fn work_in_words(&self) -> String {
        if self.work == 0 { "none".into() } else { format_wait(self.work) }
    }

    fn mean_of(fates: &[Fate]) -> Self {
        let count = fates.len().max(1);
        Self {
            work: fates.iter().map(|fate| fate.lost).sum::<Seconds>() / count as Seconds,
            cost: fates.iter().fold(0.0, |sum, fate| sum + fate.lost_cost) / count as f64,
        }
    }
}

impl Figures {
    /// Replaces a start by time limits with the forecast's median start, and its nodes. The run time becomes
    /// that of the dry run, which knows how often a loop comes round.
    pub fn adopt(&mut self, forecast: Rc<Forecast>) {
        self.forecast = Some(forecast.clone());
        // The seconds that a script takes to set itself up are not worth changing the figure for.
        let differs = |stated: Seconds| (stated - forecast.run_time).abs() >= MINUTE;
        if (forecast.is_run_time_known || forecast.is_cut_off)
            && !forecast.requeues_itself
            && self.expected_run_time().is_some_and(differs)
        {
            self.work = Some((forecast.run_time - self.reading_time()).max(0));
        }
        let Some((partition, nodes)) = forecast.place.as_ref().filter(|_| self.start != Start::Now) else {
            return;
        };
        let (partition, nodes) =
            (PartitionId(*partition), nodes.iter().copied().map(NodeId).collect::<Vec<_>>());
        let controller = self.trial.simulation.controller();
        if let Some(allocation) = controller.idle_allocation(self.trial.job(), partition, &nodes) {
            self.bill = allocation.bill(controller.site());
            self.allocation = allocation.into();
        }
        self.start = Start::Predicted(forecast.start.median);
    }
}
