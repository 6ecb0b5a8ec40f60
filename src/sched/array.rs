//! Job arrays. As in Slurm, the tasks that wait share one record, and each gets its own to start.

use std::collections::VecDeque;
use std::rc::Rc;

use super::{Controller, Job, JobId, Refusal, SlurmError};
use crate::input::limits;
use crate::units::format_ranges;

#[derive(Clone, Debug, PartialEq)]
pub struct Array {
    pub id: JobId,
    pub tasks: Tasks,
    /// `%N`: how many tasks may run at once.
    pub throttle: Option<u32>,
    /// Every index that was submitted, ascending.
    pub submitted: Rc<[u32]>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Tasks {
    /// Ascending, and never empty. Tasks are only ever taken out, mostly from the front, so it stays in one piece.
    Waiting(VecDeque<u32>),
    One(u32),
}

impl Array {
    /// Reads `0-15:4,20%2`. Indices must be below `size_limit`.
    pub(super) fn parse(text: &str, id: JobId, size_limit: u32) -> Result<Self, Refusal> {
        let refuse = |cause: String| Refusal::new(SlurmError::InvalidArray, &["array"], cause);
        let malformed = || {
            refuse(format!("\"{text}\" is not a list of array indices."))
                .with_help("Write a range or a list, such as 0-9, 1,3,5 or 0-99%4.")
        };
        let (list, throttle) = text.split_once('%').unwrap_or((text, ""));
        let throttle = match throttle.trim_end_matches(']') {
            "" => None,
            count => Some(count.parse::<u32>().map_err(|_| malformed())?).filter(|&count| count > 0),
        };
        let mut indices = Vec::new();
        for part in
            list.trim_start_matches('[').trim_end_matches(']').split(',').filter(|part| !part.is_empty())
        {
            let (first, last, step) = parse_range(part).ok_or_else(malformed)?;
            if last >= size_limit {
                let largest = size_limit.saturating_sub(1);
                return Err(refuse(format!(
                    "Index {last} is too high: this cluster allows up to {largest}."
                )));
            }
            indices.extend((first..=last).step_by(step));
            if let Err(refusal) = limits::ARRAY.check(indices.len()) {
                return Err(refuse(format!("The list of indices is too long: {refusal}.")));
            }
        }
        if indices.is_empty() {
            return Err(malformed());
        }
        indices.sort();
        indices.dedup();
        Ok(Self { id, submitted: indices.as_slice().into(), tasks: Tasks::Waiting(indices.into()), throttle })
    }

    pub fn task(&self) -> Option<u32> {
        match self.tasks {
            Tasks::One(index) => Some(index),
            Tasks::Waiting(_) => None,
        }
    }

    /// The tasks that this record stands for.
    pub fn indices(&self) -> &[u32] {
        match &self.tasks {
            Tasks::Waiting(indices) => indices.as_slices().0,
            Tasks::One(index) => std::slice::from_ref(index),
        }
    }

    /// `3,5-9%2`, or `1-99:2` for a long and even run.
    pub fn task_list(&self) -> String {
        self.task_list_within(0)
    }

    /// As [`Self::task_list`], ending in dots if the indices overflow `room`. 0 is room for all.
    pub fn task_list_within(&self, room: usize) -> String {
        let indices = self.indices();
        let (first, last, step) = (indices[0], indices[indices.len() - 1], even_step(indices));
        let mut list = if step > 1 && indices.len() > 5 && last - first > 10 {
            format!("{first}-{last}:{step}")
        } else {
            format_ranges(indices.iter().copied())
        };
        if room > 0 && list.len() + 3 > room {
            list.truncate(room.saturating_sub(4));
            list += "...";
        }
        list + &self.throttle.map(|count| format!("%{count}")).unwrap_or_default()
    }

    /// The distance between indices when it is even, and otherwise 1.
    pub fn step(&self) -> u32 {
        even_step(&self.submitted)
    }
}

fn make_single(job: &mut Job, index: u32) {
    job.array.iter_mut().for_each(|array| array.tasks = Tasks::One(index));
}

fn even_step(indices: &[u32]) -> u32 {
    let mut gaps = indices.windows(2).map(|pair| pair[1] - pair[0]);
    gaps.next().filter(|&first| gaps.all(|gap| gap == first)).unwrap_or(1)
}

fn parse_range(text: &str) -> Option<(u32, u32, usize)> {
    let Some((first, rest)) = text.split_once('-') else {
        return text.parse().ok().map(|index| (index, index, 1));
    };
    let (last, step) = rest.split_once(':').unwrap_or((rest, "1"));
    let (first, last, step) = (first.parse().ok()?, last.parse().ok()?, step.parse().ok()?);
    (first <= last && step > 0).then_some((first, last, step))
}

impl Controller {
    /// Every record of the job that `sbatch` called `id`: the job itself, or all of an array's. Those that wait
    /// or hold nodes come first.
    pub fn records_of(&self, id: JobId) -> impl Iterator<Item = &Rc<Job>> {
        self.records_between(id, 0, u32::MAX)
    }

    /// Of single tasks, all from `first` to `last` are among them.
    fn records_between(&self, id: JobId, first: u32, last: u32) -> impl Iterator<Item = &Rc<Job>> {
        let tables = [(&self.active, &self.index.tasks), (&self.finished, &self.finished_tasks)];
        tables.into_iter().flat_map(move |(jobs, tasks)| {
            std::iter::once(id).chain(tasks.records(id, first, last)).filter_map(|id| jobs.get(id))
        })
    }

    /// Whether the job that `sbatch` called `id`, or any task of it, waits or holds nodes.
    pub fn is_unfinished(&self, id: JobId) -> bool {
        self.active.get(id).is_some() || self.index.tasks.records(id, 0, u32::MAX).next().is_some()
    }

    /// The record that stands for one task, alone or among others that wait.
    pub fn record_of_task(&self, array: JobId, index: u32) -> Option<&Rc<Job>> {
        let holds_task = |array: &Array| array.indices().binary_search(&index).is_ok();
        self.records_between(array, index, index).find(|job| job.array.as_ref().is_some_and(holds_task))
    }

    /// Gives a task a record of its own, so that it can be changed alone, and returns its id.
    pub fn separate_task(&mut self, array: JobId, index: u32) -> Option<JobId> {
        let record = self.record_of_task(array, index)?;
        let id = record.id;
        if record.task().is_some() || !record.is_pending() {
            return Some(id);
        }
        if record.count() == 1 {
            self.edit(id, |job| make_single(job, index));
            return Some(id);
        }
        // The list of waiting tasks may be long, so it is set aside while the record is copied.
        let mut copy = None;
        self.edit(id, |job| {
            let whole = job.array.take();
            let single = whole.as_ref().map(|array| Array {
                tasks: Tasks::One(index),
                submitted: array.submitted.clone(),
                ..*array
            });
            copy = Some(Job { array: single, alarm: None, ..job.clone() });
            job.array = whole;
        });
        let task = Job { id: self.take_id(), ..copy? };
        self.drop_waiting_tasks(id, &[index]);
        // The last task keeps the array's own id.
        if let Some(&[last]) = self.job(id).and_then(|job| job.array.as_ref()).map(Array::indices) {
            self.edit(id, |job| make_single(job, last));
        }
        Some(self.insert(task))
    }

    /// The caller leaves at least one.
    pub(super) fn drop_waiting_tasks(&mut self, record: JobId, dropped: &[u32]) {
        self.edit(record, |job| {
            if let Some(Array { tasks: Tasks::Waiting(indices), .. }) = &mut job.array {
                for index in dropped {
                    _ = indices.binary_search(index).map(|place| indices.remove(place));
                }
            }
        });
    }

    /// How many more of the array's tasks its throttle lets start.
    pub(super) fn throttle_room(&self, job: &Job) -> u32 {
        let Some(Array { id, throttle: Some(throttle), .. }) = job.array else { return u32::MAX };
        let running = self.holders().filter(|job| job.submitted_id() == id);
        throttle.saturating_sub(running.count() as u32)
    }
}
