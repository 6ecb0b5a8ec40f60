//! Numbers in option values, read as loosely or as strictly as Slurm reads each.

use super::report::Objection;

/// The number at the start of `text`, 0 if there is none, and what follows it: C's `strtol`.
pub fn leading_integer(text: &str) -> (i64, &str) {
    let signed = text.trim_ascii_start();
    let digits = signed.strip_prefix(['+', '-']).unwrap_or(signed);
    let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
    if rest.len() == digits.len() {
        return (0, text);
    }
    let overflow = if signed.starts_with('-') { i64::MIN } else { i64::MAX };
    (signed[..signed.len() - rest.len()].parse().unwrap_or(overflow), rest)
}

/// A number with nothing after it. Empty text counts as 0.
pub fn whole_number(text: &str) -> Option<i64> {
    let (number, rest) = leading_integer(text);
    rest.is_empty().then_some(number)
}

/// A count of at least `least`. `label` is what Slurm's message calls the option.
pub fn count(text: &str, least: i64, label: &str) -> Result<u32, Objection> {
    match whole_number(text).filter(|&number| number >= least) {
        None => Err(Objection::error(format!("Invalid numeric value \"{text}\" for {label}."))),
        Some(number) if number >= i32::MAX.into() => {
            Err(Objection::error(format!("Numeric argument ({number}) too large for {label}.")))
        }
        Some(number) => Ok(number as u32),
    }
}

/// The least and the most nodes of `2`, `2-4`, or a list of sizes such as `1,2,4` or `2-8:2`.
pub fn node_counts(text: &str) -> Result<(u32, u32), Objection> {
    if let Some(bounds) = listed_sizes(text) {
        return Ok(bounds);
    }
    let Some((least, most)) = text.split_once('-') else {
        let last = text.rsplit_once(',').map_or(text, |(_, last)| last);
        return node_count(last).map(|count| (count, count));
    };
    let least = if least.is_empty() { 1 } else { node_count(least)? };
    let most = match most.rsplit([':', ',']).next().unwrap_or_default() {
        "" => -1,
        most => i64::from(node_count(most)?),
    };
    if most != 0 && most < least.into() {
        let words = format!("Maximum node count {most} is less than minimum node count {least}");
        return Err(Objection::bad_value(words));
    }
    Ok((least, least.max(most as u32)))
}

fn node_count(text: &str) -> Result<u32, Objection> {
    let (number, suffix) = leading_integer(text);
    let scale = match suffix.trim_ascii_end() {
        _ if suffix.len() == text.len() => None,
        "" => Some(1),
        "k" | "K" => Some(1 << 10),
        "m" | "M" => Some(1 << 20),
        _ => None,
    };
    let count = scale.and_then(|scale| i32::try_from(number.checked_mul(scale)?).ok()?.try_into().ok());
    count.ok_or_else(|| Objection::bad_value(format!("\"{text}\" is not a valid node count")))
}

fn listed_sizes(text: &str) -> Option<(u32, u32)> {
    let bounds = |item: &str| {
        let (range, step) = item.split_once(':').map_or((item, None), |(range, step)| (range, Some(step)));
        let (least, most) = range.split_once('-').unwrap_or((range, range));
        let (least, most) = (least.parse::<u32>().ok()?, most.parse::<u32>().ok()?);
        match step {
            // A range with a step stops short of its end.
            Some(step) => {
                let step = step.parse::<u32>().ok()?;
                Some((least, least + most.checked_sub(least)?.saturating_sub(1).checked_div(step)? * step))
            }
            None => (least <= most).then_some((least, most)),
        }
    };
    if !text.contains([',', ':']) {
        return None;
    }
    let items: Vec<_> = text.split(',').map(bounds).collect::<Option<_>>()?;
    items.into_iter().reduce(|all, item| (all.0.min(item.0), all.1.max(item.1)))
}
