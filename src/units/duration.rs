//! Lengths of time, in Slurm's notations and in plain words.

use super::{DAY, HOUR, MINUTE, Seconds, UNLIMITED};

/// A `--time` value: as [`parse_duration`], rounded up to a minute, with 0 meaning no limit.
pub fn parse_time_limit(text: &str) -> Option<Seconds> {
    Some(match parse_minutes(text)? {
        0 => UNLIMITED,
        limit => limit,
    })
}

/// As [`parse_duration`], rounded up to a minute.
pub fn parse_minutes(text: &str) -> Option<Seconds> {
    let seconds = parse_duration(text)?;
    if seconds == UNLIMITED {
        return Some(UNLIMITED);
    }
    // Slurm keeps minutes unsigned, so a negative time becomes thousands of years.
    let minutes = ((seconds + MINUTE - 1) / MINUTE) as u32;
    Some(Seconds::from(minutes) * MINUTE)
}

/// Slurm's `M`, `M:S`, `H:M:S`, `D-H`, `D-H:M` and `D-H:M:S`, or `UNLIMITED`, `INFINITE` or `-1`.
pub fn parse_duration(text: &str) -> Option<Seconds> {
    if ["-1", "infinite", "unlimited"].iter().any(|word| text.eq_ignore_ascii_case(word)) {
        return Some(UNLIMITED);
    }
    let (dashes, colons) = (text.matches('-').count(), text.matches(':').count());
    let numbers = text.split(['-', ':']).filter(|part| !part.is_empty()).count();
    let well_formed = text.bytes().all(|byte| byte.is_ascii_digit() || matches!(byte, b'-' | b':'))
        && numbers > 0
        && dashes <= 1
        && !text.rsplit_once('-').is_some_and(|(days, _)| days.contains(':'))
        && colons <= 2
        && (colons == 0 || numbers > colons + dashes);
    if !well_formed {
        return None;
    }
    // Slurm counts seconds in 32 bits, and wraps.
    let number = |part: &str| {
        part.bytes().fold(0_i32, |sum, digit| sum.wrapping_mul(10).wrapping_add(i32::from(digit - b'0')))
    };
    let total = |clock: &str, units: &[Seconds]| -> Seconds {
        clock.split(':').zip(units).map(|(part, unit)| Seconds::from(number(part)) * unit).sum()
    };
    let seconds = match text.split_once('-') {
        Some(("", days)) => -total(days, &[DAY]),
        Some((days, clock)) => total(days, &[DAY]) + total(clock, &[HOUR, MINUTE, 1]),
        None if colons == 2 => total(text, &[HOUR, MINUTE, 1]),
        None => total(text, &[MINUTE, 1]),
    };
    Some(Seconds::from(seconds as i32))
}

/// `6h`, `30m`, `1h30m`, `1.5 hours`, `2 d 4 h`, `90s`. Every number needs its unit.
pub fn parse_plain_duration(text: &str) -> Option<Seconds> {
    const LONGEST: f64 = (1000 * 365 * DAY) as f64;
    let mut rest = text.trim();
    let mut total = None;
    while !rest.is_empty() {
        let (number, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && c != '.')?);
        let after = after.trim_start();
        let (unit, after) = after.split_at(after.find(|c: char| !c.is_alphabetic()).unwrap_or(after.len()));
        let unit = match unit.to_ascii_lowercase().as_str() {
            "s" | "sec" | "secs" | "second" | "seconds" => 1,
            "m" | "min" | "mins" | "minute" | "minutes" => MINUTE,
            "h" | "hr" | "hrs" | "hour" | "hours" => HOUR,
            "d" | "day" | "days" => DAY,
            "w" | "week" | "weeks" => 7 * DAY,
            _ => return None,
        };
        *total.get_or_insert(0.0) += number.parse::<f64>().ok()? * unit as f64;
        rest = after.trim_start();
    }
    total.filter(|&total| total <= LONGEST).map(|total| (total + 0.5) as Seconds)
}

/// As squeue and sinfo print it: `5:00`, `4:00:00`, `1-00:00:00`, `UNLIMITED`.
pub fn format_duration_short(length: Seconds) -> String {
    match split(length) {
        _ if !(0..DAY).contains(&length) => format_duration(length),
        [_, 0, minutes, seconds] => format!("{minutes}:{seconds:02}"),
        [_, hours, minutes, seconds] => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}

/// As scontrol and sacct print it, and as `--time` takes it: `00:05:00`, `1-00:00:00`, `UNLIMITED`.
pub fn format_duration(length: Seconds) -> String {
    match split(length) {
        _ if length >= UNLIMITED => "UNLIMITED".to_owned(),
        _ if length < 0 => "INVALID".to_owned(),
        [0, hours, minutes, seconds] => format!("{hours:02}:{minutes:02}:{seconds:02}"),
        [days, hours, minutes, seconds] => format!("{days}-{hours:02}:{minutes:02}:{seconds:02}"),
    }
}

/// For people, in the largest unit and the next: `2 h 30 min`, `3 d`, `45 s`.
pub fn format_duration_words(length: Seconds) -> String {
    if length >= UNLIMITED {
        return "unlimited".to_owned();
    }
    let parts: Vec<String> = (split(length.max(0)).into_iter().zip(["d", "h", "min", "s"]))
        .skip_while(|&(count, _)| count == 0)
        .take(2)
        .filter(|&(count, _)| count > 0)
        .map(|(count, unit)| format!("{count} {unit}"))
        .collect();
    if parts.is_empty() { "0 s".to_owned() } else { parts.join(" ") }
}

/// A predicted wait, with no more precision than a prediction has: `7 min`, `2 h 10 min`, `14 h`.
pub fn format_wait(wait: Seconds) -> String {
    let step = match wait {
        ..HOUR => MINUTE,
        _ if wait < 6 * HOUR => 10 * MINUTE,
        _ if wait < 10 * DAY => HOUR,
        _ => DAY,
    };
    format_duration_words(((wait + step / 2) / step).max(1) * step)
}

/// Days, hours, minutes and seconds.
fn split(length: Seconds) -> [Seconds; 4] {
    [length / DAY, length % DAY / HOUR, length % HOUR / MINUTE, length % MINUTE]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_limits_are_read_and_printed_as_slurm_does() {
        for (text, squeue, scontrol) in [
            ("1", "1:00", "00:01:00"),
            ("1:30", "2:00", "00:02:00"),
            ("1:90:90", "2:32:00", "02:32:00"),
            ("1-", "1-00:00:00", "1-00:00:00"),
            ("0-01:30", "1:30:00", "01:30:00"),
            ("2-03:04:05", "2-03:05:00", "2-03:05:00"),
            ("0", "UNLIMITED", "UNLIMITED"),
            ("infinite", "UNLIMITED", "UNLIMITED"),
        ] {
            let limit = parse_time_limit(text).unwrap();
            assert_eq!([format_duration_short(limit), format_duration(limit)], [squeue, scontrol], "{text}");
        }
        for text in ["", "1h", "1.5", "1:2:3:4", "1d-00:00", "1:", ":5", "1-2-3", "5:3-2", "-", "é"] {
            assert_eq!(parse_time_limit(text), None, "{text}");
        }
        assert!(parse_time_limit("-5").unwrap() > 1000 * DAY);
    }

    #[test]
    fn plain_durations() {
        for (text, words) in [
            ("6h", "6 h"),
            ("1h30m", "1 h 30 min"),
            ("1.5 Hours", "1 h 30 min"),
            ("2 d 5 min", "2 d"),
            ("0s", "0 s"),
        ] {
            let length = parse_plain_duration(text).unwrap();
            assert_eq!(format_duration_words(length), words);
        }
        for text in ["", "5", "h", "1h30", "-1h", "9999999999999d", "1é"] {
            assert_eq!(parse_plain_duration(text), None, "{text}");
        }
    }
}
