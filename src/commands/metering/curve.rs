//! A quantity over time that changes in steps.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::units::{Seconds, Time};

/// Its spans are in order and never empty. Between two runs of a job it has no value.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Curve {
    spans: Vec<(Range<Time>, f64)>,
}

impl Curve {
    /// The total of `parts`, wherever there is one.
    pub fn of(parts: impl IntoIterator<Item = (Range<Time>, f64)>) -> Self {
        /// Amounts are added in whole millionths, so that what is taken away leaves nothing behind.
        const SCALE: f64 = 1e6;
        let mut changes: BTreeMap<Time, (i32, i128)> = BTreeMap::new();
        for (times, amount) in parts.into_iter().filter(|(times, _)| !times.is_empty()) {
            for (time, sign) in [(times.start, 1), (times.end, -1)] {
                let change = changes.entry(time).or_default();
                *change =
                    (change.0 + sign, change.1 + i128::from(sign) * libm::round(amount * SCALE) as i128);
            }
        }
        let mut curve = Self::default();
        let (mut since, mut open, mut total) = (0, 0, 0);
        for (time, (opened, added)) in changes {
            if open > 0 {
                curve.push(since..time, total as f64 / SCALE);
            }
            (since, open, total) = (time, open + opened, total + added);
        }
        curve
    }

    pub fn sum<'a>(curves: impl IntoIterator<Item = &'a Self>) -> Self {
        Self::of(curves.into_iter().flat_map(|curve| curve.spans.iter().cloned()))
    }

    pub fn map(&self, convert: impl Fn(f64) -> f64) -> Self {
        let mut curve = Self::default();
        self.spans.iter().for_each(|(times, value)| curve.push(times.clone(), convert(*value)));
        curve
    }

    pub fn spans(&self) -> &[(Range<Time>, f64)] {
        &self.spans
    }

    pub fn at(&self, time: Time) -> Option<f64> {
        let (times, value) = self.spans.get(self.spans.partition_point(|(times, _)| times.end <= time))?;
        times.contains(&time).then_some(*value)
    }

    /// The area under it: joules, for watts.
    pub fn integral(&self) -> f64 {
        self.integral_over(&(Time::MIN..Time::MAX))
    }

    pub fn integral_over(&self, window: &Range<Time>) -> f64 {
        self.spans.iter().fold(0.0, |sum, (times, value)| {
            sum + value
                * (times.end.min(window.end).max(times.start) - times.start.max(window.start)).max(0) as f64
        })
    }

    /// For how long it has a value.
    pub fn length(&self) -> Seconds {
        self.spans.iter().map(|(times, _)| times.end - times.start).sum()
    }

    pub fn mean(&self) -> f64 {
        self.integral() / self.length().max(1) as f64
    }

    pub fn peak(&self) -> f64 {
        self.values().fold(0.0, f64::max)
    }

    pub fn least(&self) -> f64 {
        self.values().reduce(f64::min).unwrap_or(0.0)
    }

    fn values(&self) -> impl Iterator<Item = f64> {
        self.spans.iter().map(|&(_, value)| value)
    }

    fn push(&mut self, times: Range<Time>, value: f64) {
        match self.spans.last_mut() {
            Some((last, same)) if last.end == times.start && *same == value => last.end = times.end,
            _ => self.spans.push((times, value)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_add_up_and_leave_gaps() {
        let curve = Curve::of([(0..10, 0.1), (5..10, 0.2), (10..20, 0.0), (30..40, 2.0), (35..35, 9.0)]);
        assert_eq!(curve.spans(), [(0..5, 0.1), (5..10, 0.3), (10..20, 0.0), (30..40, 2.0)]);
        assert_eq!(
            [4, 5, 20, 39, 40].map(|time| curve.at(time)),
            [Some(0.1), Some(0.3), None, Some(2.0), None]
        );
        assert_eq!((curve.integral(), curve.length(), curve.peak(), curve.least()), (22.0, 30, 2.0, 0.0));
        assert_eq!(curve.integral_over(&(15..32)), 4.0);
    }
}
