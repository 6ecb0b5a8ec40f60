//! Edits that start a job sooner or make it cheaper. Each is simulated before it is offered.
//!
//! A saving is claimed only under published weights, and less is asked for only where the script
//! states what it needs.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::inquiry::figures_for;
use super::needs::{Needs, TURN};
use super::partitions::{Candidate, card_of};
use super::sampler::{FUTURES, Sampler, Until};
use super::working::Pace;
use super::{percent, wait_in_words};
use crate::advice::assist::Setting;
use crate::advice::{Figures, Question, Start, estimate, quick_check};
use crate::diagnostic::{Diagnostic, Severity};
use crate::request::Memory;
use crate::sim::{Simulation, Work};
use crate::units::{
    HOUR, MINUTE, Megabytes, Seconds, UNLIMITED, count_of, format_duration, format_duration_words,
    format_memory_option, format_memory_words,
};

/// What is asked for beyond the stated need.
const MARGIN: f64 = 1.2;
/// Smaller gains are not worth an edit, or cannot be told from chance.
const LEAST_TIME_GAINED: Seconds = 10 * MINUTE;
const LEAST_SHARE_OF_TIME: f64 = 0.2;
const LEAST_SHARE_OF_COST: f64 = 0.02;

/// A partition with so short a limit is taken to be for tests, and real work is not sent there.
const LONGEST_TEST: Seconds = 4 * HOUR;

const ROUND_MINUTES: [Seconds; 24] = [
    10, 15, 20, 30, 45, 60, 90, 120, 150, 180, 240, 300, 360, 480, 600, 720, 960, 1200, 1440, 2160, 2880,
    4320, 7200, 10080,
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suggestion {
    pub title: String,
    /// What the simulation showed, and what it rests on.
    pub effect: String,
    /// The job after the edit. `None` when only the user can know whether it would do.
    pub question: Option<Question>,
}

/// The job as it is.
pub(super) struct Baseline<'a> {
    present: &'a Simulation,
    question: &'a Question,
    figures: &'a Figures,
    needs: &'a Needs,
    sampler: Sampler,
    alarms: Vec<String>,
}

pub(super) async fn smaller_requests(baseline: &Baseline<'_>, pace: &Pace) -> Vec<Suggestion> {
    let mut found = Vec::from_iter(baseline.shorter_limit(pace).await);
    for (title, question, basis) in [baseline.less_memory(), baseline.fewer_cpus()].into_iter().flatten() {
        found.extend(baseline.verify(title, question, &basis, pace).await);
    }
    found
}

/// The partition that gets it done soonest, and the cheapest.
pub(super) async fn other_partitions(
    baseline: &Baseline<'_>,
    candidates: &[Candidate],
    speeds: &BTreeMap<String, f64>,
    pace: &Pace,
) -> Vec<Suggestion> {
    let Some(own_end) = baseline.sampler.end() else { return Vec::new() };
    let own_card = card_of(baseline.figures).map(|kind| &baseline.figures.site().gpu_types[kind.0]);
    let own_size = own_card.and_then(|kind| baseline.figures.site().about.gpus.get(kind));
    let needed =
        baseline.needs.gpu_memory.or(own_size.map(|gpu| u64::from(gpu.memory_gb) * 1024)).unwrap_or(0);
    let mut gains = Vec::new();
    for candidate in candidates {
        let offer = candidate.offer();
        let (Some(sampler), Some(end)) = (&candidate.sampler, offer.end) else { continue };
        let other_card = offer.card.as_ref().filter(|card| Some(&card.kind) != own_card);
        let is_known = baseline.needs.run_time.is_some() && !baseline.needs.requeues_itself;
        let might_not_fit = !is_known && other_card.is_some_and(|card| card.speed_ratio < 1.0);
        let longest = |figures: &Figures| figures.site().partition(figures.allocation.partition).max_time;
        let is_for_tests =
            longest(&candidate.figures) <= LONGEST_TEST && longest(baseline.figures) > LONGEST_TEST;
        if offer.is_current || is_for_tests || !offer.has_gpu_memory(needed) || might_not_fit {
            continue;
        }
        // A cost on another card follows from its speed, which counts only if the user gave it.
        let is_priced = other_card.is_none_or(|card| is_known && speeds.contains_key(&card.kind));
        let saving = baseline.saving(&candidate.figures, offer.cost).filter(|_| is_priced);
        let sooner = baseline.sooner(sampler).filter(|_| end.median < own_end.median);
        if (saving.is_some() || sooner.is_some()) && baseline.is_sound(&offer.question, pace).await {
            let is_assumed = other_card.is_some() && !is_priced;
            gains.push((offer, end.median, sooner, saving, is_assumed));
        }
    }
    let soonest = gains.iter().filter(|gain| gain.2.is_some()).min_by_key(|gain| gain.1);
    let cheapest = gains.iter().filter(|gain| gain.3.is_some()).min_by(|a, b| a.0.cost.total_cmp(&b.0.cost));
    let mut chosen: Vec<_> = soonest.into_iter().chain(cheapest).collect();
    chosen.dedup_by_key(|gain| gain.0.partition.clone());
    let suggest = chosen.into_iter().map(|(offer, _, sooner, saving, is_assumed)| {
        let later = || Some(format!("It starts {}.", in_about(offer.start?.median)));
        let dearer = extra_cost(baseline.cost(), offer.cost, &baseline.figures.site().about.billing.unit);
        let card = offer.card.as_ref().filter(|_| *is_assumed);
        let speed = card.map(|card| format!("The {}’s speed is assumed.", card.label));
        let risk = offer.risk.map(|risk| format!("The chance of preemption is {}.", percent(risk)));
        let sentences = [sooner.clone().or_else(later), saving.clone().or(dearer), speed, risk];
        Suggestion {
            title: format!("Use {}", offer.partition),
            effect: sentences.into_iter().flatten().collect::<Vec<_>>().join(" "),
            question: Some(offer.question.clone()),
        }
    });
    suggest.collect()
}

impl<'a> Baseline<'a> {
    pub async fn of(
        present: &'a Simulation,
        question: &'a Question,
        figures: &'a Figures,
        needs: &'a Needs,
        pace: &Pace,
    ) -> Option<Self> {
        let mut sampler = Sampler::new(figures, needs.work(figures.time_limit))?;
        sampler.draw_up_to(FUTURES, Until::End, pace).await;
        Some(Self { present, question, figures, needs, sampler, alarms: alarms(present, question) })
    }

    /// The longest limit with which it starts now; failing that, the shortest that is safe.
    async fn shorter_limit(&self, pace: &Pace) -> Option<Suggestion> {
        self.delay(&self.sampler).filter(|&delay| delay >= LEAST_TIME_GAINED)?;
        let stated = self.needs.run_time.filter(|_| self.needs.is_run_time_firm);
        let least = self.needs.run_time.map_or(0, |length| (length as f64 * MARGIN) as Seconds);
        let limits = ROUND_MINUTES.map(|minutes| minutes * MINUTE);
        let mut limits = limits.into_iter().filter(|limit| (least..self.figures.time_limit).contains(limit));
        let with_limit = |limit| self.question.with_option("time", &format_duration(limit));
        let mut backfilling = None;
        for limit in limits.clone().rev().filter(|_| self.figures.start != Start::Now) {
            pace.spend(TURN).await;
            if figures_for(self.present, &with_limit(limit))
                .is_some_and(|figures| figures.start == Start::Now)
            {
                backfilling = Some(limit);
                break;
            }
        }
        if let Some(length) = stated {
            let limit = backfilling.or(limits.next())?;
            let title = format!("Ask for {}", format_duration_words(limit));
            let basis = format!("The script says that it takes {}.", format_duration_words(length));
            return self.verify(title, with_limit(limit), &basis, pace).await;
        }
        let limit = backfilling?;
        let figures = figures_for(self.present, &with_limit(limit))?;
        let mut sampler = Sampler::new(&figures, Work { length: limit, checkpoint: None })?;
        sampler.draw_up_to(FUTURES, Until::Start, pace).await;
        (sampler.start()?.median < MINUTE).then(|| Suggestion {
            title: format!("If it fits in {}, it backfills now", format_duration_words(limit)),
            effect: "Only you can tell: its run time on this hardware is not stated.".into(),
            question: None,
        })
    }

    fn less_memory(&self) -> Option<(String, Question, String)> {
        let (needed, request) = (self.needs.memory?, &self.figures.trial.job().request);
        let held = self.figures.allocation.shares.iter().map(|share| share.memory).min()?;
        let (option, asked, per) = match request.memory {
            Some(Memory::PerCpu(size)) => ("mem-per-cpu", size, " for each CPU"),
            Some(Memory::PerGpu(size)) => ("mem-per-gpu", size, " for each GPU"),
            Some(Memory::PerNode(_)) | None => ("mem", held, ""),
        };
        let enough = (asked as f64 * MARGIN * needed as f64 / held.max(1) as f64).ceil() as Megabytes;
        let size = Some(enough.max(1).next_multiple_of(1024)).filter(|&size| size < asked)?;
        Some((
            format!("Ask for {} of memory{per}", format_memory_words(size)),
            self.question.with_option(option, &format_memory_option(size)),
            format!("The script says that it uses {}.", format_memory_words(needed)),
        ))
    }

    fn fewer_cpus(&self) -> Option<(String, Question, String)> {
        let (busy, asked) = (self.needs.cpu_utilisation?, self.figures.trial.job().request.cpus_per_task?);
        let count = ((f64::from(asked) * f64::from(busy) / 100.0 * MARGIN).ceil() as u32).max(1);
        let question =
            (count < asked).then(|| self.question.with_option("cpus-per-task", &count.to_string()))?;
        // That check would ask for the CPUs back.
        let is_crowded = findings(self.present, &question).iter().any(|found| found.code == "thread-count");
        (!is_crowded).then(|| {
            // The work stays the same, so fewer CPUs are busier, and the advice is not given again.
            let busier = (u32::from(busy) * asked).div_ceil(count).min(100);
            (
                format!("Ask for {}", count_of(count, "CPU")),
                question.with_setting(Setting::Program("cpu-util"), &busier.to_string()),
                format!("The script says that it keeps {busy}% of {asked} busy."),
            )
        })
    }

    /// Runs the edited job through the same futures, and keeps it if it gains.
    async fn verify(
        &self,
        title: String,
        question: Question,
        basis: &str,
        pace: &Pace,
    ) -> Option<Suggestion> {
        let figures = figures_for(self.present, &question)?;
        let mut sampler = Sampler::new(&figures, self.sampler.work)?;
        sampler.draw_up_to(FUTURES, if figures.tasks > 1 { Until::End } else { Until::Start }, pace).await;
        let cost = figures.total_for(sampler.work.length);
        let gains: Vec<String> =
            self.sooner(&sampler).into_iter().chain(self.saving(&figures, cost)).collect();
        let is_good = !gains.is_empty() && self.needs.completes && self.is_sound(&question, pace).await;
        is_good.then(|| Suggestion {
            title,
            effect: format!("{} {basis}", gains.join(" ")),
            question: Some(question),
        })
    }

    /// The edit draws no new warning, and a script that completed still does.
    async fn is_sound(&self, question: &Question, pace: &Pace) -> bool {
        let Some(figures) = figures_for(self.present, question) else { return false };
        alarms(self.present, question).iter().all(|code| self.alarms.contains(code))
            && (!self.needs.completes || Needs::of(&figures, question, pace).await.completes)
    }

    /// What the user waits for: a job's start, or an array's end.
    fn delay(&self, sampler: &Sampler) -> Option<Seconds> {
        Some(if self.figures.tasks > 1 { sampler.end()? } else { sampler.start()? }.median)
    }

    fn sooner(&self, other: &Sampler) -> Option<String> {
        let (before, after) = (self.delay(&self.sampler)?, self.delay(other)?);
        let least = LEAST_TIME_GAINED.max((before as f64 * LEAST_SHARE_OF_TIME) as Seconds);
        let what = if self.figures.tasks > 1 { "The last task ends" } else { "It starts" };
        (before - after >= least)
            .then(|| format!("{what} {}, not in {}.", in_about(after), wait_in_words(before)))
    }

    fn cost(&self) -> f64 {
        self.figures.total_for(self.sampler.work.length)
    }

    fn saving(&self, other: &Figures, cost: f64) -> Option<String> {
        let are_published = self.figures.assumed_weights().is_none() && other.assumed_weights().is_none();
        let (saved, unit) = (self.cost() - cost, &other.site().about.billing.unit);
        (are_published && saved > self.cost() * LEAST_SHARE_OF_COST)
            .then(|| format!("It saves {saved:.2} {unit} ({}).", percent(saved / self.cost())))
    }
}

fn in_about(wait: Seconds) -> String {
    match wait {
        ..MINUTE => "now".into(),
        UNLIMITED.. => format!("in {}", wait_in_words(wait)),
        _ => format!("in about {}", wait_in_words(wait)),
    }
}

fn extra_cost(before: f64, after: f64, unit: &str) -> Option<String> {
    let extra = if before > 0.0 { percent(after / before - 1.0) } else { format!("{after:.2} {unit}") };
    (after > before * (1.0 + LEAST_SHARE_OF_COST)).then(|| format!("It costs {extra} more."))
}

fn findings(present: &Simulation, question: &Question) -> Vec<Diagnostic> {
    quick_check(present, question, &estimate(present, question))
}

/// The codes of the script's errors and warnings.
fn alarms(present: &Simulation, question: &Question) -> Vec<String> {
    findings(present, question)
        .into_iter()
        .filter(|found| found.severity != Severity::Note)
        .map(|found| found.code)
        .collect()
}

#[test]
fn a_free_partition_and_an_endless_wait_are_put_into_words() {
    assert_eq!(extra_cost(2.0, 3.0, "units").unwrap(), "It costs 50% more.");
    assert_eq!(extra_cost(0.0, 3.0, "units").unwrap(), "It costs 3.00 units more.");
    assert_eq!(extra_cost(0.0, 0.0, "units"), None);
    assert_eq!(in_about(UNLIMITED), "in over 14 d");
}
