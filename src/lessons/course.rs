//! Which lessons there are, in which order, and which of them a learner has done.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::format::{JSON_FORMAT, Unreadable, read_json};

/// `static/course.toml`. Lessons go by the names of their files, without the ending.
#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Catalogue {
    pub induction: Vec<String>,
    /// What the demo plays, in turn.
    pub demo: Vec<String>,
    #[serde(rename = "topic")]
    pub topics: Vec<Topic>,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Topic {
    pub title: String,
    pub lessons: Vec<String>,
}

/// It is kept in the browser, and exported, as JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    format: u32,
    /// The names or addresses of the completed lessons.
    pub completed: BTreeSet<String>,
    /// The script with which the learner completed the course's last lesson.
    #[serde(default)]
    pub script: Option<String>,
}

impl Catalogue {
    pub fn built_in() -> Self {
        toml::from_str(include_str!("../../static/course.toml")).expect("a test reads it")
    }
}

impl Progress {
    pub fn read(text: &str) -> Result<Self, &'static str> {
        read_json(text).map_err(|problem| match problem {
            Unreadable::Newer => "it comes from a newer version of Sandbatch",
            Unreadable::Damaged => "it is not a Sandbatch progress file",
        })
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default()
    }

    /// Nothing that either has done is lost.
    pub fn add(&mut self, other: Self) {
        self.completed.extend(other.completed);
        self.script = self.script.take().or(other.script);
    }
}

impl Default for Progress {
    fn default() -> Self {
        Self { format: JSON_FORMAT, completed: BTreeSet::new(), script: None }
    }
}
