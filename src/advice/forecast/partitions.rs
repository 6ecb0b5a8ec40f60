//! The same job in every partition that can take it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::inquiry::figures_for;
use super::needs::{Needs, TURN};
use super::sampler::{FUTURES, Sampler, Until};
use super::suggestions::{self, Baseline};
use super::{Inquiry, Spread, Suggestion, Working};
use crate::advice::assist::Setting;
use crate::advice::{Figures, Question};
use crate::sim::Simulation;
use crate::site::{GpuTypeId, PartitionId, Site};
use crate::units::{MINUTE, Megabytes, Seconds, format_duration};

/// Enough to fill the table in before the suggestions are looked for.
const FIRST_FUTURES: usize = 5;
const LIMIT_STEP: Seconds = 15 * MINUTE;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// What the offers and suggestions are changes to.
    pub question: Question,
    /// In the site's order.
    pub offers: Vec<Offer>,
    pub suggestions: Vec<Suggestion>,
    /// If not, each cost is at the time limit, and speeds change nothing.
    pub is_run_time_known: bool,
    /// Then the figures are of one run.
    pub requeues_itself: bool,
    /// What the script says that it needs on each GPU.
    pub gpu_memory: Option<Megabytes>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    pub partition: String,
    pub is_current: bool,
    /// The job as it would be submitted there.
    pub question: Question,
    /// `None` for a job without GPUs.
    pub card: Option<Card>,
    /// For all tasks, without the work that preemption may waste.
    pub cost: f64,
    /// Why the partition's weights are assumed, if they are.
    pub assumed_weights: Option<String>,
    /// `None` until a future has been drawn, and for a job that is held.
    pub start: Option<Spread>,
    pub end: Option<Spread>,
    /// The chance of preemption. `None` where no job is ever preempted.
    pub risk: Option<f64>,
    /// How many times as fast as the present card it must be to cost the same. `None` if either
    /// partition's weights are assumed.
    pub break_even: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Card {
    /// Its GRES type.
    pub kind: String,
    pub label: String,
    pub memory_gb: Option<u32>,
    /// Against the site's other cards.
    pub speed: f64,
    /// Against the card that the job asks for now.
    pub speed_ratio: f64,
}

/// An offer with what it was worked out from.
pub(super) struct Candidate {
    pub offer: Offer,
    pub figures: Figures,
    pub sampler: Option<Sampler>,
}

/// Costs come first, then waits, and the suggestions as each is borne out.
pub fn compare(simulation: &Simulation, inquiry: &Inquiry) -> Working<Comparison> {
    let (present, Inquiry { question, speeds, .. }) =
        (inquiry.charged(simulation).into_owned(), inquiry.clone());
    Working::start(|pace, board| async move {
        let own = figures_for(&present, &question);
        let needs = match &own {
            Some(figures) => Needs::of(figures, &question, &pace).await,
            None => Needs::as_written(&question),
        };
        let job =
            Job { present: &present, question: &question, own: own.as_ref(), needs: &needs, speeds: &speeds };
        let mut candidates = Vec::new();
        for partition in present.site().partition_ids() {
            candidates.extend(job.moved_to(partition));
            pace.spend(TURN).await;
        }
        let post = |candidates: &[Candidate], suggestions: &[Suggestion]| {
            board.post(Comparison {
                question: question.clone(),
                offers: candidates.iter().map(Candidate::offer).collect(),
                suggestions: suggestions.to_vec(),
                is_run_time_known: needs.run_time.is_some(),
                requeues_itself: needs.requeues_itself,
                gpu_memory: needs.gpu_memory,
            });
        };
        let (mut found, mut baseline) = (Vec::new(), None);
        post(&candidates, &found);
        for round in 1..=FUTURES {
            for sampler in candidates.iter_mut().filter_map(|candidate| candidate.sampler.as_mut()) {
                sampler.draw(Until::End, &pace).await;
            }
            if let (FIRST_FUTURES, Some(figures)) = (round, &own) {
                baseline = Baseline::of(&present, &question, figures, &needs, &pace).await;
                if let Some(baseline) = &baseline {
                    found = suggestions::smaller_requests(baseline, &pace).await;
                }
            }
            post(&candidates, &found);
        }
        if let Some(baseline) = &baseline {
            found.extend(suggestions::other_partitions(baseline, &candidates, &speeds, &pace).await);
            post(&candidates, &found);
        }
    })
}

impl Offer {
    /// A card of unknown size is taken to be enough.
    pub fn has_gpu_memory(&self, needed: Megabytes) -> bool {
        self.card.as_ref().and_then(|card| card.memory_gb).is_none_or(|size| u64::from(size) * 1024 >= needed)
    }

    pub fn break_even_in_words(&self, current: &str) -> Option<String> {
        let speed = match self.break_even? {
            ratio if ratio >= 1.095 => format!("{ratio:.1} times faster"),
            ratio => format!("at least {ratio:.2} times as fast"),
        };
        Some(format!("{} is cheaper than {current} if it is {speed}.", self.partition))
    }
}

impl Comparison {
    /// Leaves out the cards that are too small, and the suggestions to use them. The job's own stays.
    pub fn keep_gpu_memory_of(&mut self, needed: Megabytes) {
        for small in self.offers.extract_if(.., |offer| !offer.is_current && !offer.has_gpu_memory(needed)) {
            self.suggestions.retain(|suggestion| suggestion.question.as_ref() != Some(&small.question));
        }
    }

    pub fn basis_in_words(&self) -> &'static str {
        match (self.is_run_time_known, self.offers.iter().any(|offer| offer.card.is_some())) {
            _ if self.requeues_itself => "For its first run only, since it requeues itself.",
            (true, true) => "For its run time, at each GPU’s assumed speed.",
            (true, false) => "For its run time.",
            (false, true) => "At its time limit. State a run time to allow for each GPU’s speed.",
            (false, false) => "At its time limit.",
        }
    }

    pub fn current(&self) -> Option<&Offer> {
        self.offers.iter().find(|offer| offer.is_current)
    }
}

impl Candidate {
    pub fn offer(&self) -> Offer {
        let Some(sampler) = &self.sampler else { return self.offer.clone() };
        Offer {
            start: sampler.start(),
            end: sampler.end(),
            risk: sampler.chance_of_preemption(),
            ..self.offer.clone()
        }
    }
}

struct Job<'a> {
    present: &'a Simulation,
    question: &'a Question,
    /// `None` when the job is refused as it stands.
    own: Option<&'a Figures>,
    needs: &'a Needs,
    speeds: &'a BTreeMap<String, f64>,
}

impl Job<'_> {
    fn moved_to(&self, id: PartitionId) -> Option<Candidate> {
        let site = self.present.site();
        let (partition, own) = (site.partition(id), self.own);
        let is_current = own.is_some_and(|own| own.trial.job().partitions == [id]);
        if site.chooses_partitions() && !is_current {
            return None;
        }
        let mut question = self.question.clone();
        if !is_current {
            question = question.with_option("partition", &partition.name);
        }
        let mut figures = figures_for(self.present, &question).filter(|_| is_current || !partition.hidden)?;
        // A site's own rules may send the job elsewhere.
        if figures.allocation.partition != id {
            return None;
        }
        let card = card_of(&figures).map(|kind| self.describe(site, kind));
        let ratio = card.as_ref().map_or(1.0, |card| card.speed_ratio);
        // A job that requeues itself fills its limit on any card, and just needs more or fewer runs.
        let pace = if self.needs.requeues_itself { 1.0 } else { ratio };
        let run_time = self.needs.run_time.map(|length| {
            // Reading goes at the node's speed, and the rest at the card's.
            let work = (length - own.map_or(0, Figures::reading_time)).max(0);
            (work as f64 / pace).round() as Seconds + figures.reading_time()
        });
        if let Some(length) = run_time.filter(|_| ratio != 1.0) {
            question = with_speed(&question, ratio);
            if length > figures.time_limit && self.needs.run_time <= Some(figures.time_limit) {
                let steps = (figures.time_limit as f64 / ratio / LIMIT_STEP as f64).ceil() as Seconds;
                let limit =
                    Some((steps * LIMIT_STEP).min(partition.max_time)).filter(|&limit| limit >= length)?;
                question = question.with_option("time", &format_duration(limit));
                figures = figures_for(self.present, &question)?;
            }
        }
        let work = Needs { run_time, ..self.needs.clone() }.work(figures.time_limit);
        let is_comparable = |own: &&Figures| {
            let are_published = own.assumed_weights().is_none() && figures.assumed_weights().is_none();
            are_published && own.bill.rate > 0.0 && card_of(own) != card_of(&figures)
        };
        let offer = Offer {
            partition: partition.name.clone(),
            is_current,
            question,
            card,
            cost: figures.total_for(work.length),
            assumed_weights: figures.assumed_weights().map(str::to_owned),
            start: None,
            end: None,
            risk: None,
            break_even: own.filter(is_comparable).map(|own| figures.bill.rate / own.bill.rate),
        };
        Some(Candidate { offer, sampler: Sampler::new(&figures, work), figures })
    }

    fn describe(&self, site: &Site, id: GpuTypeId) -> Card {
        let speed_of = |id: GpuTypeId| {
            let kind = &site.gpu_types[id.0];
            let listed = || site.about.gpus.get(kind).map_or(1.0, |gpu| gpu.relative_speed);
            self.speeds.get(kind).copied().unwrap_or_else(listed)
        };
        let kind = site.gpu_types[id.0].clone();
        Card {
            label: site.gpu_label(id).to_owned(),
            memory_gb: site.about.gpus.get(&kind).map(|gpu| gpu.memory_gb),
            speed: speed_of(id),
            speed_ratio: self.own.and_then(card_of).map_or(1.0, |own| speed_of(id) / speed_of(own)),
            kind,
        }
    }
}

pub(super) fn card_of(figures: &Figures) -> Option<GpuTypeId> {
    let share = figures.allocation.shares.iter().find(|share| share.gpus != 0)?;
    figures.site().node(share.node).gpus.get(share.gpu_indices().next()? as usize).copied()
}

/// The stated run time stays as it was timed, and `speed=` says how this card compares with that one.
fn with_speed(question: &Question, ratio: f64) -> Question {
    let Some(first) = question.models().first().copied() else { return question.clone() };
    let speed = ratio * first.speed.map_or(1.0, |hundredths| f64::from(hundredths) / 100.0);
    let hundredths = (speed * 100.0).round().clamp(1.0, 10_000.0);
    let text =
        if (hundredths - 100.0).abs() <= 1.0 { String::new() } else { (hundredths / 100.0).to_string() };
    question.with_setting(Setting::Program("speed"), &text)
}
