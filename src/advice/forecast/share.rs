//! What a job does to its owner's fair share, and how that recovers.

use serde::{Deserialize, Serialize};

use crate::advice::Figures;
use crate::units::{HOUR, Seconds, format_duration_words};

/// Recovery is shown after this many half-lives.
const HALF_LIVES: [i64; 3] = [1, 2, 4];

/// The other users' usage is held steady, as if they went on as they have.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShareEffect {
    /// The fair-share factor, from 0 to 1.
    pub before: f64,
    pub after: f64,
    /// The factor after each length of time without another job. Empty if usage never fades.
    pub recovery: Vec<(Seconds, f64)>,
    /// The points of priority that a factor of 1 gives.
    pub weight: u32,
    /// In billing units.
    pub usage_before: f64,
    pub usage_added: f64,
}

impl ShareEffect {
    /// `None` at a site where usage does not count.
    pub(super) fn of(figures: &Figures, run_time: Seconds) -> Option<Self> {
        let (site, job) = (figures.site(), figures.trial.job());
        let (config, mut controller) = (&site.config.priority, figures.trial.simulation.controller().clone());
        if !config.multifactor || config.weight_fair_share == 0 {
            return None;
        }
        let standing = controller.standing(job.association);
        let charged = site.accounts.qos(job.qos).usage_factor.unwrap_or(1.0);
        let usage_added = figures.total_for(run_time) * charged;
        let mut factor_after = |half_lives: i64| {
            let usage = (standing.raw_usage + usage_added * HOUR as f64) / f64::from(1 << half_lives);
            controller.set_usage([(job.association, usage)]);
            controller.standing(job.association).factor
        };
        let fading = HALF_LIVES.into_iter().filter(|_| config.half_life > 0);
        Some(Self {
            before: standing.factor,
            after: factor_after(0),
            recovery: fading.map(|count| (count * config.half_life, factor_after(count))).collect(),
            weight: config.weight_fair_share,
            usage_before: standing.raw_usage / HOUR as f64,
            usage_added,
        })
    }

    pub fn in_words(&self) -> String {
        let points = (self.before - self.after) * f64::from(self.weight);
        let fall = match points.round() as u64 {
            0 => "This job leaves your rank among the users as it is.".to_owned(),
            points => format!("This job costs your next one {points} points of priority."),
        };
        match self.recovery.first() {
            Some(_)
                if self.usage_before == 0.0
                    && self.recovery.iter().all(|&(_, to)| to == self.after)
                    && points > 0.0 =>
            {
                format!("{fall} Only your rank counts, and any usage keeps you behind those who have none.")
            }
            Some(&(half_life, _)) => {
                format!("{fall} Usage halves every {}.", format_duration_words(half_life))
            }
            None => format!("{fall} Usage does not fade here."),
        }
    }
}
