//! Moments, as `--begin` and `sacct --starttime` take them and as commands print them. Always UTC.

use std::fmt;
use std::ops::RangeInclusive;

use jiff::civil::{Date, DateTime};
use jiff::tz::Offset;
use jiff::{Timestamp, ToSpan};

use super::{DAY, HOUR, MINUTE, Seconds, Time};

/// Which way to go when the text leaves out the day or the year.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Looking {
    /// `--begin`: `16:00` is the next such time.
    Ahead,
    /// `sacct`: `16:00` is today's, and a date without a year is the last such date.
    Back,
}

/// Displays as the line that Slurm prints, without a prefix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InvalidMoment {
    /// Where Slurm says the fault is. `None` for text with no moment in it, of which it says nothing.
    pub position: Option<isize>,
    pub text: String,
}

impl fmt::Display for InvalidMoment {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Invalid time specification (pos={}): {}", self.position.unwrap_or(0), self.text)
    }
}

/// `now+1hour`, `tomorrow`, `teatime`, `16:00`, `4:00pm`, `01/13`, `2026-01-13T10:00` and the like.
pub fn parse_moment(text: &str, now: Time, looking: Looking) -> Result<Time, InvalidMoment> {
    let mut reader = Reader { text: text.as_bytes(), position: 0, now, date: None, clock: None };
    let invalid = |position| InvalidMoment { position, text: text.to_owned() };
    reader.read().map_err(|position| invalid(Some(position)))?;
    reader.resolve(looking).ok_or_else(|| invalid(None))
}

/// `2026-01-13T10:00:00`.
pub fn format_moment(moment: Time) -> String {
    format_moment_as(moment, "%Y-%m-%dT%H:%M:%S")
}

/// `Tue Jan 13 10:00:00 2026`, as above `squeue -l`.
pub fn format_moment_ctime(moment: Time) -> String {
    format_moment_as(moment, "%a %b %d %H:%M:%S %Y")
}

/// `Tue 14:05`.
pub fn format_moment_brief(moment: Time) -> String {
    format_moment_as(moment, "%a %H:%M")
}

/// By a `strftime` pattern, which comes back unchanged if it is not valid.
pub fn format_moment_as(moment: Time, pattern: &str) -> String {
    jiff::fmt::strtime::format(pattern, civil(moment)).unwrap_or_else(|_| pattern.to_owned())
}

fn civil(moment: Time) -> DateTime {
    Offset::UTC.to_datetime(Timestamp::from_second(moment).unwrap_or(Timestamp::MAX))
}

const NAMED_HOURS: [(&str, Seconds); 5] =
    [("midnight", 0), ("elevenses", 11), ("noon", 12), ("fika", 15), ("teatime", 16)];

const UNITS: [(&str, Seconds); 5] =
    [("second", 1), ("minute", MINUTE), ("hour", HOUR), ("day", DAY), ("week", 7 * DAY)];

/// A byte offset as Slurm reports it, which can be -1.
type Position = isize;

#[derive(Clone, Copy)]
struct WrittenDate {
    year: Option<i64>,
    month: i64,
    day: i64,
}

struct Reader<'a> {
    text: &'a [u8],
    position: usize,
    now: Time,
    date: Option<WrittenDate>,
    /// Seconds since midnight.
    clock: Option<Seconds>,
}

impl Reader<'_> {
    /// Dates, times of day and words come in any order, and the last of each kind counts.
    fn read(&mut self) -> Result<(), Position> {
        if self.eat("uts") {
            let moment = self.number(12).ok().filter(|&moment| moment >= 1_000_000).ok_or(0_isize)?;
            self.set_moment(moment);
        }
        while let Some(byte) = self.peek(0) {
            if self.eat("today") {
                self.set_day(self.now);
            } else if self.eat("tomorrow") {
                self.set_day(self.now + DAY);
            } else if let Some(&(_, hour)) = NAMED_HOURS.iter().find(|(name, _)| self.eat(name)) {
                self.clock = Some(hour * HOUR);
            } else if matches!(byte, b' ' | b'\t' | b'-' | b'T') {
                self.position += 1;
            } else if self.eat("now") {
                let offset = self.offset()?;
                self.set_moment(self.now + offset);
            } else if !byte.is_ascii_digit() {
                return Err(self.here());
            } else if self.peek(1) == Some(b':') || self.peek(2) == Some(b':') {
                self.clock = Some(self.time_of_day()?);
            } else {
                self.date = Some(self.written_date()?);
            }
        }
        Ok(())
    }

    fn offset(&mut self) -> Result<Seconds, Position> {
        while self.eat(" ") {}
        let sign_position = self.here();
        let sign = match self.peek(0) {
            None => return Ok(0),
            Some(b'+') => 1,
            Some(b'-') => -1,
            Some(_) => return Err(sign_position),
        };
        self.position += 1;
        while self.eat(" ") {}
        let count = self.number(10).map_err(|_| sign_position)?;
        while self.eat(" ") {}
        let unit = match UNITS.iter().find(|(name, _)| self.eat(name)) {
            Some(&(_, unit)) => {
                self.eat("s");
                unit
            }
            None if self.peek(0).is_none() => 1,
            None => return Err(self.here() - 1),
        };
        Ok(sign * count * unit)
    }

    fn time_of_day(&mut self) -> Result<Seconds, Position> {
        let hour = self.field(0..=23)?;
        self.eat(":");
        let minute = self.two_digits(59)?;
        let second = if self.eat(":") { self.two_digits(59)? } else { 0 };
        while self.eat(" ") {}
        let start = self.here();
        let hour = match [("am", 0), ("pm", 12)].into_iter().find(|(name, _)| self.eat(name)) {
            Some(_) if hour > 12 => return Err(start),
            Some((_, half)) => hour % 12 + half,
            None => hour,
        };
        Ok(hour * HOUR + minute * MINUTE + second)
    }

    fn written_date(&mut self) -> Result<WrittenDate, Position> {
        let is_iso = self.peek(4) == Some(b'-') && self.peek(7) == Some(b'-');
        let skip_separator =
            |reader: &mut Self| if is_iso { reader.eat("-") } else { reader.eat("/") || reader.eat(".") };
        let mut year = if is_iso { Some(self.number(4)?) } else { None };
        skip_separator(self);
        let month = self.field(1..=12)?;
        skip_separator(self);
        let day = self.field(1..=31)?;
        if !is_iso {
            skip_separator(self);
            if self.peek(0).is_some_and(|byte| byte.is_ascii_digit()) {
                year = Some(2000 + self.two_digits(99)?);
            }
        }
        Ok(WrittenDate { year, month, day })
    }

    fn resolve(&self, looking: Looking) -> Option<Time> {
        let midnight = self.now - self.now.rem_euclid(DAY);
        let Some(date) = self.date else {
            let today = midnight + self.clock?;
            let passed = looking == Looking::Ahead && today / MINUTE <= self.now / MINUTE;
            return Some(if passed { today + DAY } else { today });
        };
        // A day past the end of its month runs on into the next, as it does for `mktime`.
        let in_year = |year: i64| {
            let first = Date::new(year.try_into().ok()?, date.month.try_into().ok()?, 1).ok()?;
            let day = first.checked_add((date.day - 1).days()).ok()?;
            Some(Offset::UTC.to_timestamp(day.into()).ok()?.as_second() + self.clock.unwrap_or(0))
        };
        if let Some(year) = date.year {
            return in_year(year);
        }
        let year = i64::from(civil(self.now).year());
        match looking {
            Looking::Ahead if in_year(year)? <= self.now => in_year(year + 1),
            Looking::Back if date.month > i64::from(civil(self.now).month()) => in_year(year - 1),
            _ => in_year(year),
        }
    }

    fn set_day(&mut self, moment: Time) {
        let day = civil(moment);
        let (year, month, day) = (Some(day.year().into()), day.month().into(), day.day().into());
        self.date = Some(WrittenDate { year, month, day });
    }

    fn set_moment(&mut self, moment: Time) {
        self.set_day(moment);
        self.clock = Some(moment.rem_euclid(DAY));
    }

    fn peek(&self, ahead: usize) -> Option<u8> {
        self.text.get(self.position + ahead).copied()
    }

    fn eat(&mut self, word: &str) -> bool {
        let next = self.text.get(self.position..self.position + word.len());
        let found = next.is_some_and(|next| next.eq_ignore_ascii_case(word.as_bytes()));
        self.position += if found { word.len() } else { 0 };
        found
    }

    fn here(&self) -> Position {
        self.position as Position
    }

    fn number(&mut self, most_digits: usize) -> Result<i64, Position> {
        let digits = self.text[self.position..].iter().take(most_digits).take_while(|b| b.is_ascii_digit());
        let (count, value) =
            digits.fold((0, 0), |(count, sum), b| (count + 1, sum * 10 + i64::from(b - b'0')));
        self.position += count;
        if count > 0 { Ok(value) } else { Err(self.here()) }
    }

    /// One or two digits. Slurm points two back from the end of one that is out of range.
    fn field(&mut self, range: RangeInclusive<i64>) -> Result<i64, Position> {
        let value = self.number(2)?;
        if range.contains(&value) { Ok(value) } else { Err(self.here() - 2) }
    }

    fn two_digits(&mut self, most: i64) -> Result<i64, Position> {
        let start = self.position;
        let value = self.field(0..=most)?;
        if self.position == start + 2 { Ok(value) } else { Err(self.here()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Tuesday 13 January 2026, 10:00.
    const NOW: Time = 1_768_298_400;

    fn check(text: &str, looking: Looking, expected: &str) {
        let found = parse_moment(text, NOW, looking).map_or_else(|error| error.to_string(), format_moment);
        assert_eq!(found, expected, "{text}");
    }

    #[test]
    fn moments_ahead() {
        for (text, expected) in [
            ("now", "2026-01-13T10:00:00"),
            ("now+90", "2026-01-13T10:01:30"),
            ("now+2hours", "2026-01-13T12:00:00"),
            ("tomorrow", "2026-01-14T00:00:00"),
            ("teatime", "2026-01-13T16:00:00"),
            ("09:00", "2026-01-14T09:00:00"),
            ("4:30pm", "2026-01-13T16:30:00"),
            ("01/02", "2027-01-02T00:00:00"),
            ("03/04/27-05:06", "2027-03-04T05:06:00"),
            ("2026-02-31T01:02:03", "2026-03-03T01:02:03"),
            ("now+5min", "Invalid time specification (pos=4): now+5min"),
            ("13:00pm", "Invalid time specification (pos=5): 13:00pm"),
            ("2030-13-01", "Invalid time specification (pos=5): 2030-13-01"),
            ("0/1", "Invalid time specification (pos=-1): 0/1"),
            ("someday", "Invalid time specification (pos=0): someday"),
        ] {
            check(text, Looking::Ahead, expected);
        }
    }

    #[test]
    fn moments_back() {
        check("now-1hour", Looking::Back, "2026-01-13T09:00:00");
        check("09:00", Looking::Back, "2026-01-13T09:00:00");
        check("1224", Looking::Back, "2025-12-24T00:00:00");
    }

    #[test]
    fn printed_forms() {
        assert_eq!(format_moment_ctime(NOW), "Tue Jan 13 10:00:00 2026");
        assert_eq!(format_moment_brief(NOW), "Tue 10:00");
    }
}
