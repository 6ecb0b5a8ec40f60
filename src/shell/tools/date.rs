//! `date`, and the reading and writing of times for the other tools. The time zone is always UTC.

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::Offset;
use jiff::{Span, Timestamp};

use super::call::{Call, Outcome, Stop, about};
use super::options::Options;
use super::pattern::{take, take_char, take_number, take_while};
use super::{Tool, printf};
use crate::units::format_moment_as;

pub(super) const DATE: Tool = Tool::new(
    "date",
    "[+FORMAT]",
    "d|date: I|iso-8601? R|rfc-email rfc-3339: r|reference: u|utc|universal !fs",
    date,
);

fn date(call: &mut Call, options: &Options) -> Outcome {
    let zone = call.variable("TZ").filter(|zone| !["", "UTC", "UTC0", "GMT", "Etc/UTC"].contains(zone));
    if let Some(zone) = zone.filter(|_| !options.has("u")) {
        call.warn(&format!("the playground has no time zones, so this is UTC, not {zone}"));
    }
    let moment = match (options.value("d"), options.value("r")) {
        (Some(text), _) => {
            parse_date(text, call.caller.now).ok_or_else(|| format!("invalid date ‘{text}’"))?
        }
        (_, Some(file)) => {
            call.files.metadata(call.caller, file).map_err(|error| about(file, error))?.modified
        }
        _ => call.caller.now,
    };
    call.print_line(&strftime(chosen_format(options)?, moment));
    Ok(())
}

fn chosen_format(options: &Options) -> Outcome<&str> {
    if let [operand] = options.expect_operands(0, 1)? {
        return operand.strip_prefix('+').ok_or_else(|| format!("invalid date ‘{operand}’").into());
    }
    let Some(name) = options.last_of(&["I", "R", "rfc-3339"]) else { return Ok("%a %b %e %T %Z %Y") };
    let precision = options.value(name).unwrap_or_default();
    Ok(match (name, precision) {
        ("R", _) => "%a, %d %b %Y %T %z",
        _ if "date".starts_with(precision) => "%F",
        ("I", _) if "hours".starts_with(precision) => "%FT%H%:z",
        ("I", _) if "minutes".starts_with(precision) => "%FT%R%:z",
        ("I", _) if "seconds".starts_with(precision) => "%FT%T%:z",
        ("I", "ns") => "%FT%T,%N%:z",
        (_, "ns") => "%F %T.%N%:z",
        _ if "seconds".starts_with(precision) => "%F %T%:z",
        _ => return Err(Stop::Usage(format!("invalid argument ‘{precision}’"))),
    })
}

/// Formats seconds since 1970 as `date +FORMAT` does. An unknown directive is left as it is.
pub fn strftime(mut format: &str, moment: i64) -> String {
    let mut text = String::new();
    while let Some(percent) = format.find('%') {
        text.push_str(&format[..percent]);
        let mut rest = &format[percent + 1..];
        let modifiers =
            take_while(&mut rest, |modifier| modifier.is_ascii_digit() || "-_^#:".contains(modifier));
        text.push_str(&match take_char(&mut rest) {
            Some('s') => moment.to_string(),
            Some('N') => "0".repeat(modifiers.parse().unwrap_or(9).min(99)),
            Some('Z') => "UTC".to_owned(),
            Some('z') => if modifiers == ":" { "+00:00" } else { "+0000" }.to_owned(),
            Some('c') => format_moment_as(moment, "%a %b %e %T %Y"),
            Some('x' | 'D') => format_moment_as(moment, "%m/%d/%y"),
            Some('X') => format_moment_as(moment, "%T"),
            Some('r') => format_moment_as(moment, "%I:%M:%S %p"),
            _ => format_moment_as(moment, &format[percent..format.len() - rest.len()]),
        });
        format = rest;
    }
    text + format
}

const MONTHS: &str = "january february march april may june july august september october november december";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";

/// Reads the usual forms of `date -d`: `@SECONDS`, dates, times, weekdays and offsets such as `2 days ago`.
pub(super) fn parse_date(text: &str, now: i64) -> Option<i64> {
    if let Some(seconds) = text.trim().strip_prefix('@') {
        let seconds = libm::floor(printf::leading_float(seconds).filter(|(_, rest)| rest.is_empty())?.0);
        return Timestamp::from_second(seconds as i64).ok().map(Timestamp::as_second);
    }
    let text = text.to_ascii_lowercase();
    let now = Offset::UTC.to_datetime(Timestamp::from_second(now).ok()?);
    let mut written = Written { time: text.is_empty().then(Time::midnight), ..Written::default() };
    let mut rest = text.as_str();
    loop {
        rest = rest.trim_start_matches([' ', ',', '\t', '\n']);
        if rest.is_empty() {
            return written.resolve(now);
        }
        written.read_item(&mut rest)?;
    }
}

/// What a date's text has said so far.
#[derive(Default)]
struct Written {
    year: Option<i16>,
    month: Option<i8>,
    day: Option<i8>,
    time: Option<Time>,
    weekday: Option<Weekday>,
    months_later: i64,
    seconds_later: i64,
}

struct Weekday {
    after_monday: i64,
    /// 1 for `next`, -1 for `last`.
    ordinal: i64,
}

impl Written {
    fn read_item(&mut self, rest: &mut &str) -> Option<()> {
        let sign = if take(rest, "-") { Some(-1) } else { take(rest, "+").then_some(1) };
        *rest = rest.trim_start();
        match (sign, take_number(rest).map(|number| number as i64)) {
            (None, None) => self.read_words(rest),
            (Some(_), None) => None,
            (None, Some(first)) if rest.starts_with(['-', '/']) => self.read_date(first, rest),
            (None, Some(hour))
                if [":", "am", "pm"].iter().any(|mark| rest.trim_start().starts_with(mark)) =>
            {
                self.read_time(hour, rest)
            }
            (_, Some(count)) if self.read_unit(sign.unwrap_or(1) * count, rest) => Some(()),
            (Some(sign), Some(number)) => self.read_zone(sign, number, rest),
            (None, Some(number @ 10_000_000..)) => {
                self.set_date(number / 10_000, number / 100 % 100, number % 100)
            }
            (None, Some(day @ ..=31)) if self.day.is_none() => {
                i8::try_from(day).ok().map(|day| self.day = Some(day))
            }
            (None, Some(year)) => self.month.and(year.try_into().ok()).map(|year| self.year = Some(year)),
        }
    }

    fn read_words(&mut self, rest: &mut &str) -> Option<()> {
        if self.read_unit(1, rest) {
            return Some(());
        }
        let mut word = take_word(rest);
        let ordinal =
            ["last", "this", "next"].iter().position(|&known| known == word).map(|index| index as i64 - 1);
        if let Some(ordinal) = ordinal {
            if self.read_unit(ordinal, rest) {
                return Some(());
            }
            word = take_word(rest);
        }
        let position =
            |names: &str| names.split(' ').position(|name| word.len() >= 3 && name.starts_with(word));
        match word {
            "now" | "today" | "utc" | "gmt" | "z" | "t" => {}
            "yesterday" => self.seconds_later -= 86_400,
            "tomorrow" => self.seconds_later += 86_400,
            _ if let Some(month) = position(MONTHS) => self.month = Some(month as i8 + 1),
            _ => {
                self.weekday =
                    Some(Weekday { after_monday: position(WEEKDAYS)? as i64, ordinal: ordinal.unwrap_or(0) })
            }
        }
        Some(())
    }

    /// Takes a unit such as `days` or `days ago`, if one comes next.
    fn read_unit(&mut self, count: i64, rest: &mut &str) -> bool {
        let mut after = *rest;
        let (months, seconds) = match take_word(&mut after).trim_end_matches('s') {
            "year" => (12, 0),
            "month" => (1, 0),
            "fortnight" => (0, 14 * 86_400),
            "week" => (0, 7 * 86_400),
            "day" => (0, 86_400),
            "hour" => (0, 3600),
            "minute" | "min" => (0, 60),
            "second" | "sec" => (0, 1),
            _ => return false,
        };
        *rest = after.trim_start();
        let count = if take(rest, "ago") { -count } else { count };
        self.months_later = self.months_later.saturating_add(count * months);
        self.seconds_later = self.seconds_later.saturating_add(count * seconds);
        true
    }

    fn read_date(&mut self, first: i64, rest: &mut &str) -> Option<()> {
        let mut next = || take_char(rest).and_then(|_| take_number(rest)).map(|number| number as i64);
        let (second, third) = (next()?, next()?);
        if first > 31 { self.set_date(first, second, third) } else { self.set_date(third, first, second) }
    }

    fn set_date(&mut self, year: i64, month: i64, day: i64) -> Option<()> {
        self.year = Some(if year < 69 { year + 2000 } else { year }.try_into().ok()?);
        self.month = Some(month.try_into().ok()?);
        self.day = Some(day.try_into().ok()?);
        Some(())
    }

    fn read_time(&mut self, mut hour: i64, rest: &mut &str) -> Option<()> {
        let mut next = |mark| if take(rest, mark) { take_number(rest) } else { Some(0) };
        let (minute, second, _fraction) = (next(":")?, next(":")?, next(".")?);
        *rest = rest.trim_start();
        if take(rest, "pm") {
            hour = hour % 12 + 12;
        } else if take(rest, "am") {
            hour %= 12;
        }
        self.time =
            Some(Time::new(hour.try_into().ok()?, minute.try_into().ok()?, second.try_into().ok()?, 0).ok()?);
        Some(())
    }

    fn read_zone(&mut self, sign: i64, number: i64, rest: &mut &str) -> Option<()> {
        let minutes = match number {
            _ if take(rest, ":") => number * 60 + take_number(rest)? as i64,
            ..100 => number * 60,
            _ => number / 100 * 60 + number % 100,
        };
        self.time.map(|_| self.seconds_later -= sign * minutes * 60)
    }

    fn resolve(&self, now: DateTime) -> Option<i64> {
        if self.month.is_some() != self.day.is_some() {
            return None;
        }
        let (month, day) = (self.month.unwrap_or(now.month()), self.day.unwrap_or(now.day()));
        let date = Date::new(self.year.unwrap_or(now.year()), month, day).ok()?;
        let names_a_day = self.day.is_some() || self.weekday.is_some();
        let time = self.time.unwrap_or(if names_a_day { Time::midnight() } else { now.time() });
        // A day that the later month lacks runs over into the next, so count from the first.
        let first =
            date.first_of_month().checked_add(Span::new().try_months(self.months_later).ok()?).ok()?;
        let mut days = i64::from(day) - 1;
        if let Some(Weekday { after_monday, ordinal }) = self.weekday.as_ref().filter(|_| self.day.is_none())
        {
            let ahead = (after_monday - i64::from(date.weekday().to_monday_zero_offset())).rem_euclid(7);
            days += ahead + 7 * (ordinal - i64::from(*ordinal > 0 && ahead > 0));
        }
        let start = Offset::UTC.to_timestamp(first.to_datetime(time)).ok()?.as_second();
        Timestamp::from_second((start + days * 86_400).checked_add(self.seconds_later)?)
            .ok()
            .map(Timestamp::as_second)
    }
}

fn take_word<'a>(rest: &mut &'a str) -> &'a str {
    *rest = rest.trim_start();
    take_while(rest, |letter| letter.is_ascii_alphabetic())
}
