//! The sizes of files.

/// Reads a size such as `512`, `10K` or `5GiB`, in powers of 1024, or `5GB`, in powers of 1000.
pub fn parse_bytes(text: &str) -> Option<u64> {
    let (digits, suffix) =
        text.split_at(text.find(|digit: char| !digit.is_ascii_digit()).unwrap_or(text.len()));
    let Some((letter, rest)) = suffix.split_at_checked(1) else { return text.parse().ok() };
    let base: u64 = match rest {
        "" | "iB" => 1024,
        "B" => 1000,
        _ => return None,
    };
    digits.parse::<u64>().ok()?.checked_mul(base.pow(1 + "KMGTP".find(&letter.to_ascii_uppercase())? as u32))
}

/// The shortest text that [`parse_bytes`] reads as exactly this size: `200G`, `50GB`.
pub fn format_bytes(bytes: u64) -> String {
    let in_base = |base: u64, suffix: &str| {
        let power = (1..=5).rev().find(|&power| bytes > 0 && bytes.is_multiple_of(base.pow(power)))?;
        Some(format!("{}{}{suffix}", bytes / base.pow(power), char::from(b"KMGTP"[power as usize - 1])))
    };
    let texts = [in_base(1024, ""), in_base(1000, "B")].into_iter().flatten();
    texts.min_by_key(String::len).unwrap_or_else(|| bytes.to_string())
}

/// For people: `0 B`, `3.9 GB`, `20 TB`. Each unit is `base` times the one before.
pub fn format_bytes_words(bytes: u64, base: u64) -> String {
    const UNITS: [&str; 6] = ["B", "KB", "MB", "GB", "TB", "PB"];
    let power = bytes.checked_ilog(base).unwrap_or(0).min(UNITS.len() as u32 - 1);
    let number = format!("{:.1}", bytes as f64 / base.pow(power) as f64);
    format!("{} {}", number.trim_end_matches(".0"), UNITS[power as usize])
}
