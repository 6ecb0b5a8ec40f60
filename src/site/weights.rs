//! A site's billing weights as one value, since they change more often than anything else about it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Assumption, Site, Subject, values};

/// Saves hold this, in the action that reprices a session.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Weights {
    pub date: Option<String>,
    /// Each partition's `TRESBillingWeights`.
    pub partitions: BTreeMap<String, String>,
    /// The partitions whose weights the site has not published, and what stands in for them.
    pub assumed: BTreeMap<String, String>,
}

impl Weights {
    /// A partition that only one of them has does not count.
    pub fn differ_from(&self, other: &Self) -> bool {
        let differs =
            |(name, text)| other.partitions.get::<String>(name).is_some_and(|theirs| theirs != text);
        self.date != other.date || self.partitions.iter().any(differs)
    }
}

impl Site {
    pub fn weights(&self) -> Weights {
        let date = self.about.billing.weights_date.clone();
        let mut weights = Weights { date, partitions: BTreeMap::new(), assumed: BTreeMap::new() };
        for partition in &self.partitions {
            weights.partitions.insert(partition.name.clone(), partition.billing_weights_text.clone());
            if let Some(why) = self.about.assumed(Subject::Weights, &partition.name) {
                weights.assumed.insert(partition.name.clone(), why.to_owned());
            }
        }
        weights
    }

    /// A partition for which `weights` has nothing valid keeps its own.
    pub fn set_weights(&mut self, weights: &Weights) {
        let old = self.weights();
        self.about.billing.weights_date.clone_from(&weights.date);
        self.about.assumptions.retain(|assumption| assumption.subject != Subject::Weights);
        for partition in &mut self.partitions {
            let mut source = &old;
            if let Some(text) = weights.partitions.get(&partition.name)
                && let Ok(parsed) = values::weights(text)
            {
                (partition.billing_weights, partition.billing_weights_text) = (parsed, text.clone());
                source = weights;
            }
            if let Some(why) = source.assumed.get(&partition.name).cloned() {
                let names = vec![partition.name.clone()];
                self.about.assumptions.push(Assumption { subject: Subject::Weights, names, why });
            }
        }
    }
}
