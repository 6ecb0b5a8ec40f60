//! What the user knows and the simulation does not. It is kept for each site.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use yew::prelude::*;

use crate::advice::Question;
use crate::advice::forecast::Inquiry;
use crate::ui::state::Store;
use crate::ui::storage;

const KEY: &str = "sandbatch.forecast.1.";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Known {
    /// As it was typed.
    pub recent_usage: String,
    /// As in [`Inquiry`].
    pub speeds: BTreeMap<String, f64>,
}

/// With the way to change it.
#[hook]
pub fn use_known(store: &Store) -> (Rc<Known>, Callback<Known>) {
    let key = format!("{KEY}{}", store.settings.site);
    let stored = use_memo(key.clone(), |key| {
        storage::read(key).and_then(|text| serde_json::from_str::<Known>(&text).ok()).unwrap_or_default()
    });
    let changed = use_state(|| None::<(String, Rc<Known>)>);
    let known = changed.as_ref().filter(|(site, _)| *site == key).map_or(stored, |(_, known)| known.clone());
    let tell = use_callback(key, move |known: Known, key| {
        // It still holds for this page if storage is full.
        _ = serde_json::to_string(&known).map(|text| storage::write(key, &text));
        changed.set(Some((key.clone(), Rc::new(known))));
    });
    (known, tell)
}

impl Known {
    pub fn inquiry(&self, question: Question) -> Inquiry {
        let speeds = self.speeds.clone().into_iter().filter(|(_, speed)| *speed > 0.0).collect();
        Inquiry { recent_usage: self.usage().unwrap_or(0.0), speeds, question }
    }

    /// `None` if what was typed is not a number of units.
    pub fn usage(&self) -> Option<f64> {
        let digits = self.recent_usage.replace([',', ' '], "");
        let usage = if digits.is_empty() { Some(0.0) } else { digits.parse().ok() };
        usage.filter(|usage| (0.0..=Inquiry::MOST_USAGE).contains(usage))
    }
}
