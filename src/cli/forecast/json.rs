//! The keys that the command line adds to an estimate. `docs/reference/json.md` lists them.

use serde_json::{Value, json};

use super::Answer;
use crate::advice::Question;
use crate::advice::forecast::{LOADS, Offer, Spread};
use crate::api::to_hundredths;
use crate::units::UNLIMITED;

impl Answer<'_> {
    pub fn add_to_json(&self, json: &mut Value) {
        let forecast = self.forecast();
        if let Some(due) = self.due {
            json["deadline_chance"] =
                json!(forecast.map(|forecast| to_hundredths(forecast.chance_within(due))));
        }
        if let Some(comparison) = &self.comparison {
            self.add_details(json);
            json["partitions"] = comparison.offers.iter().map(offer).collect();
            let suggestions = comparison.suggestions.iter().map(|suggestion| {
                let edited = suggestion.question.as_ref().map(edited);
                json!({ "title": suggestion.title, "effect": suggestion.effect, "edited": edited })
            });
            json["suggestions"] = suggestions.collect();
            let waits =
                LOADS.iter().zip(&self.by_load).map(|(load, wait)| (load.name().to_owned(), seconds(wait)));
            json["wait_by_load"] = Value::Object(waits.collect());
        }
        if let Some(sweep) = &self.sweep {
            json["array_tasks"] = json!(sweep.tasks);
        }
    }

    fn add_details(&self, json: &mut Value) {
        let forecast = self.forecast();
        json["why_waiting"] =
            json!(self.why.as_ref().map(|why| json!({ "causes": why.causes, "ahead": why.ahead })));
        json["preemption_loss"] = json!(forecast.and_then(|forecast| forecast.risk.as_ref()).map(|risk| {
            let [with, without] = [risk.with_checkpoints, risk.without_checkpoints]
                .map(|loss| json!({ "seconds": loss.work, "cost": to_hundredths(loss.cost) }));
            json!({ "with_checkpoints": with, "without_checkpoints": without })
        }));
        json["fair_share"] = json!(forecast.and_then(|forecast| forecast.fair_share.as_ref()).map(|share| {
            let recovery =
                share.recovery.iter().map(|(after, factor)| json!({ "seconds": after, "factor": factor }));
            json!({ "before": share.before, "after": share.after, "recovery": recovery.collect::<Vec<_>>() })
        }));
    }
}

fn offer(offer: &Offer) -> Value {
    let card = offer.card.as_ref();
    json!({
        "partition": offer.partition,
        "gpu": card.map(|card| &card.label),
        "gpu_memory_gb": card.and_then(|card| card.memory_gb),
        "speed": card.map(|card| to_hundredths(card.speed_ratio)),
        "break_even_speed": offer.break_even.map(to_hundredths),
        "cost": to_hundredths(offer.cost),
        "weights_assumed": offer.assumed_weights.is_some(),
        "wait": offer.start.as_ref().map(seconds),
        "end": offer.end.as_ref().map(seconds),
        "preemption_chance": offer.risk.map(to_hundredths),
    })
}

fn edited(question: &Question) -> Value {
    json!({ "script": question.script, "options": question.options })
}

fn seconds(spread: &Spread) -> Value {
    let [low, median, high] =
        [spread.low, spread.median, spread.high].map(|it| (it < UNLIMITED).then_some(it));
    json!({ "low_seconds": low, "median_seconds": median, "high_seconds": high })
}
