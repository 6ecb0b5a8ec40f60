//! How jobs are named on a command line: `12`, `12_3`, `12_[1-4,7]`, `12.0` and `12_3.batch`.

use std::ops::RangeInclusive;

use crate::commands::StepId;
use crate::sched::{Job, JobId};

#[derive(Clone, Debug, PartialEq)]
pub struct Selector {
    pub job: JobId,
    /// `None` for the whole job.
    pub tasks: Option<Vec<RangeInclusive<u32>>>,
    pub step: Option<StepId>,
    /// As it was written.
    pub text: String,
}

impl Selector {
    pub fn parse(text: &str) -> Option<Self> {
        let (job, step) = match text.split_once('.') {
            Some((job, "batch")) => (job, Some(StepId::Batch)),
            Some((job, number)) => (job, Some(StepId::Numbered(number.parse().ok()?))),
            None => (text, None),
        };
        let (id, tasks) = match job.split_once('_') {
            Some((id, "*")) => (id, None),
            Some((id, list)) => (id, Some(parse_ranges(list)?)),
            None => (job, None),
        };
        Some(Self { job: JobId(id.parse().ok().filter(|&id| id > 0)?), tasks, step, text: text.into() })
    }

    /// The error is the first item that names no job.
    pub fn parse_list(list: &str) -> Result<Vec<Self>, &str> {
        split_list(list).map(|item| Self::parse(item).ok_or(item)).collect()
    }

    pub fn has_task(&self, index: u32) -> bool {
        self.tasks.as_ref().is_none_or(|ranges| ranges.iter().any(|range| range.contains(&index)))
    }

    /// Whether it names the record, or at least one of the tasks that the record stands for.
    pub fn matches(&self, job: &Job) -> bool {
        match (&self.tasks, &job.array) {
            (None, _) => self.job == job.id || self.job == job.submitted_id(),
            (Some(_), Some(array)) => array.id == self.job && !self.tasks_in(job).is_empty(),
            (Some(_), None) => false,
        }
    }

    pub fn matches_step(&self, job: &Job, step: StepId) -> bool {
        self.matches(job) && self.step.is_none_or(|named| named == step)
    }

    /// Those of the record's tasks that it names.
    pub fn tasks_in(&self, job: &Job) -> Vec<u32> {
        let indices = job.array.iter().flat_map(|array| array.indices());
        indices.copied().filter(|&index| self.has_task(index)).collect()
    }
}

/// Splits at the commas that are not in brackets.
pub fn split_list(list: &str) -> impl Iterator<Item = &str> {
    let mut is_in_brackets = false;
    let is_separator = move |letter| {
        is_in_brackets = letter == '[' || is_in_brackets && letter != ']';
        matches!(letter, ',' | ' ') && !is_in_brackets
    };
    list.split(is_separator).filter(|item| !item.is_empty())
}

fn parse_ranges(text: &str) -> Option<Vec<RangeInclusive<u32>>> {
    let list = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(text);
    let range = |item: &str| {
        let (first, last) = item.split_once('-').unwrap_or((item, item));
        Some(first.parse().ok()?..=last.parse().ok()?).filter(|range| !range.is_empty())
    };
    list.split(',').map(range).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_keep_their_brackets_whole() {
        let selectors = Selector::parse_list("7,8_[1-3,9].batch 9_*.2").unwrap();
        let parts: Vec<_> = selectors.into_iter().map(|it| (it.job.0, it.tasks, it.step)).collect();
        let expected = [
            (7, None, None),
            (8, Some(vec![1..=3, 9..=9]), Some(StepId::Batch)),
            (9, None, Some(StepId::Numbered(2))),
        ];
        assert_eq!(parts, expected);
    }

    #[test]
    fn anything_else_is_no_job() {
        for text in ["", "0", "x", "1x", "-1", "1_", "1_x", "1_[3-1]", "1_[1", "1.", "1.x", "99999999999"] {
            assert_eq!(Selector::parse(text), None, "{text}");
        }
    }
}
