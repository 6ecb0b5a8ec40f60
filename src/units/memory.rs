//! Memory sizes. Every unit is 1024 times the one before.

use super::Megabytes;

const UNITS: [char; 5] = ['K', 'M', 'G', 'T', 'P'];

/// A `--mem` value: a whole number of megabytes, or with `K`, `M`, `G` or `T` and an optional `B`.
pub fn parse_memory(text: &str) -> Option<Megabytes> {
    let text = text.trim_ascii_start();
    let text = text.strip_prefix('+').unwrap_or(text);
    let (digits, suffix) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let number: Megabytes = digits.parse().ok()?;
    let size = match suffix.to_ascii_uppercase().as_str() {
        "K" | "KB" => number.div_ceil(1024),
        "" | "M" | "MB" => number,
        "G" | "GB" => number.checked_mul(1024)?,
        "T" | "TB" => number.checked_mul(1024 * 1024)?,
        _ => return None,
    };
    i64::try_from(size).is_ok().then_some(size)
}

/// A size as people write it, and as Slurm prints it: also `62.50G`, `8 GiB` and `1P`. Rounds up.
pub fn parse_plain_memory(text: &str) -> Option<Megabytes> {
    let text = text.trim().to_ascii_uppercase();
    let (number, suffix) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
    let mut suffix = suffix.trim_start().chars();
    let unit = suffix.next().unwrap_or('M');
    if !["", "B", "I", "IB"].contains(&suffix.as_str()) {
        return None;
    }
    let size = libm::ceil(number.parse::<f64>().ok()? * megabytes_in(unit)?);
    (size < 1e15).then_some(size as Megabytes)
}

/// The total that sacct's `ReqMem` stands for. Before Slurm 21.08 it was for each node (`16Gn`) or CPU (`4Gc`).
pub fn parse_requested_memory(text: &str, nodes: u32, cpus: u32) -> Option<Megabytes> {
    let text = text.trim_end_matches('?');
    let times = match text.chars().last()? {
        'n' => nodes,
        'c' => cpus,
        _ => 1,
    };
    parse_plain_memory(text.trim_end_matches(['n', 'c']))?.checked_mul(times.into())
}

/// As Slurm prints memory unless told otherwise. It takes a larger unit only while the number
/// stays a multiple of a half: `8G`, `4000M`, `62.50G`, `0`.
pub fn format_memory(size: Megabytes) -> String {
    let (mut number, mut unit) = (size as f64, 1);
    while number >= 1024.0 && (number as u64).is_multiple_of(512) && unit + 1 < UNITS.len() {
        (number, unit) = (number / 1024.0, unit + 1);
    }
    with_unit(number, UNITS[unit])
}

/// In one of `K`, `M`, `G`, `T` and `P`, as for `sacct --units`: `3.91G`.
pub fn format_memory_in(size: Megabytes, unit: char) -> String {
    let unit = unit.to_ascii_uppercase();
    megabytes_in(unit).map_or_else(|| format_memory(size), |scale| with_unit(size as f64 / scale, unit))
}

/// Exact, as `--mem` takes it: `8G`, `64000M`.
pub fn format_memory_option(size: Megabytes) -> String {
    match size {
        0 => "0".to_owned(),
        _ if size.is_multiple_of(1024) => format!("{}G", size / 1024),
        _ => format!("{size}M"),
    }
}

/// For people: `500 MB`, `3.9 GB`, `2 TB`.
pub fn format_memory_words(size: Megabytes) -> String {
    let (number, unit) = match size {
        ..1024 => (size as f64, "MB"),
        1024..1_048_576 => (size as f64 / 1024.0, "GB"),
        _ => (size as f64 / 1_048_576.0, "TB"),
    };
    format!("{} {unit}", format!("{number:.1}").trim_end_matches(".0"))
}

/// How many megabytes one of a capital unit letter is.
pub(super) fn megabytes_in(unit: char) -> Option<f64> {
    UNITS.iter().position(|&known| known == unit).map(|power| (1_u64 << (10 * power)) as f64 / 1024.0)
}

fn with_unit(number: f64, unit: char) -> String {
    match number {
        0.0 => "0".to_owned(),
        _ if number == libm::trunc(number) => format!("{number}{unit}"),
        _ => format!("{number:.2}{unit}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_and_printed_as_slurm_does() {
        for (text, printed) in [
            ("8gb", "8G"),
            ("4000", "4000M"),
            ("64000M", "62.50G"),
            ("1500K", "2M"),
            ("0G", "0"),
            ("1T", "1T"),
        ] {
            assert_eq!(format_memory(parse_memory(text).unwrap()), printed);
        }
        for text in ["", "G", "8GiB", "1.5G", "-1", "8B", "99999999999999999999", "8é"] {
            assert_eq!(parse_memory(text), None, "{text}");
        }
    }

    #[test]
    fn other_forms() {
        assert_eq!(parse_plain_memory("62.50G"), Some(64000));
        assert_eq!(parse_plain_memory("8 GiB"), Some(8192));
        assert_eq!(parse_plain_memory("8 goats"), None);
        assert_eq!(format_memory_in(4000, 'g'), "3.91G");
        assert_eq!(format_memory_option(64000), "64000M");
        assert_eq!([format_memory_words(4000), format_memory_words(8192)], ["3.9 GB", "8 GB"]);
    }
}
