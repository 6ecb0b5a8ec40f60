//! `squeue --sort`.

use std::cmp::Ordering;

use super::fields::{FIELDS, Row};
use super::steps;
use crate::commands::StepId;
use crate::commands::columns::{Field, sort_by_letters};
use crate::commands::queue::job_view::JobView;
use crate::commands::queue::step_view::StepView;
use crate::units::{UNLIMITED, compare_hosts};

/// Among jobs that the letters do not part, the one that starts last comes first. That is why a
/// queue of equals can read from the bottom up.
pub fn sort_jobs(rows: &mut [Row], order: &str) -> Result<(), String> {
    check(order, "aABcCdDefgGhHiIjJlLmMNOpPqQrStTuUvVyz")?;
    sort_by_start(rows, -1);
    match order {
        "S" | "+S" => sort_by_start(rows, 1),
        "-S" => sort_by_start(rows, -1),
        _ => sort_by_letters(rows, order, &|left, right, letter| {
            job_key(left, letter).compare(&job_key(right, letter))
        }),
    }
    Ok(())
}

pub fn sort_steps(rows: &mut [StepView], order: &str) -> Result<(), String> {
    check(order, "bijlMNPSuU")?;
    sort_by_letters(rows, order, &|left, right, letter| {
        step_key(left, letter).compare(&step_key(right, letter))
    });
    Ok(())
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Numbers([i64; 3]),
    Text(String),
    /// The first of a list. Rows that have none come last.
    Host(Option<String>),
}

impl Key {
    fn compare(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Host(Some(left)), Self::Host(Some(right))) => compare_hosts(left, right),
            (Self::Host(left), Self::Host(right)) => left.is_none().cmp(&right.is_none()),
            _ => self.cmp(other),
        }
    }
}

/// `direction` is 1 or -1. Either way, Slurm puts the jobs with no start last, and turns their order round.
fn sort_by_start(rows: &mut [Row], direction: i64) {
    if rows.len() > 1 {
        rows.sort_by_cached_key(|row| row.start().map_or(UNLIMITED, |start| start * direction));
        let known = rows.partition_point(|row| row.start().is_some());
        rows[known..].reverse();
    }
}

fn check(order: &str, known: &str) -> Result<(), String> {
    let stray = order.chars().find(|&letter| !known.contains(letter) && !",+-".contains(letter));
    stray.map_or(Ok(()), |letter| Err(format!("squeue: error: Invalid sort specification: {letter}")))
}

fn job_key(row: &Row, letter: char) -> Key {
    let number = match letter {
        'i' => return id_key(row, 0),
        'B' | 'N' => return Key::Host(row.batch_host().map(String::from)),
        'S' => row.start().unwrap_or(UNLIMITED),
        'e' => row.end().unwrap_or(0),
        'V' => row.submit_time,
        'l' => row.limit(),
        'L' => row.time_left(),
        'M' => row.time_used(),
        'm' => row.least_memory() as i64,
        'p' | 'Q' => row.priority().into(),
        _ => return key_of_text(Field::with_letter(FIELDS, letter).map(|field| (field.value)(row)), letter),
    };
    Key::Numbers([number, 0, 0])
}

fn step_key(row: &StepView, letter: char) -> Key {
    match (letter, row.id) {
        ('i', StepId::Numbered(number)) => id_key(&row.job, number.into()),
        ('i', _) => id_key(&row.job, i64::MAX),
        ('M', _) => Key::Numbers([row.time_used(), 0, 0]),
        ('S', _) => Key::Numbers([row.start_time, 0, 0]),
        _ => key_of_text(Field::with_letter(steps::FIELDS, letter).map(|field| (field.value)(row)), letter),
    }
}

/// The tasks that still wait together follow those that have parted.
fn id_key(job: &JobView, step: i64) -> Key {
    Key::Numbers([job.submitted_id().0.into(), job.task().map_or(i64::MAX, i64::from), step])
}

/// Counts are compared as numbers, but names are not, even when they are all digits.
fn key_of_text(text: Option<String>, letter: char) -> Key {
    let text = text.unwrap_or_default();
    let count = text.parse().ok().filter(|_| "AcCdDGHIJUy".contains(letter));
    count.map_or(Key::Text(text), |count| Key::Numbers([count, 0, 0]))
}
