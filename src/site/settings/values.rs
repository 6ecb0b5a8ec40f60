//! The kinds of value that settings take.

use std::ops::RangeInclusive;

use super::SettingError;
use crate::input::{SizeLimit, limits};
use crate::site::{MemoryRule, PreemptMode};
use crate::units::{
    self, HostListError, Megabytes, Seconds, TresError, TresMap, parse_duration, parse_memory, parse_minutes,
};

pub type SettingResult<T> = Result<T, SettingError>;

const A_TIME: &str = "a time such as 30, 4:00:00 or 3-0";

/// The items of a list with commas between.
pub fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|item| !item.is_empty())
}

pub fn names(list: &str) -> Vec<String> {
    items(list).map(str::to_owned).collect()
}

/// What `word` stands for in `choices`, in any letter case.
pub fn keyword<T: Copy>(word: &str, choices: &[(&str, T)]) -> Option<T> {
    choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|&(_, meaning)| meaning)
}

/// Whether `word` is at least `shortest` letters of the start of `full`, in any letter case.
pub fn abbreviates(word: &str, full: &str, shortest: usize) -> bool {
    word.len() >= shortest && full.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
}

/// For settings that are not modelled. `table` has a `key=value` for each value that would change nothing.
pub fn pass_if_neutral(table: &str, key: &str, value: &str) -> SettingResult<()> {
    let pairs = table.split(' ').filter_map(|pair| pair.split_once('='));
    let mut neutral = pairs.filter(|&(known, _)| known == key).map(|(_, value)| value).peekable();
    neutral.peek().ok_or(SettingError::UnknownKey)?;
    let is_neutral = neutral.any(|neutral| neutral.eq_ignore_ascii_case(value));
    is_neutral.then_some(()).ok_or(SettingError::NotModelled)
}

pub fn count(value: &str) -> SettingResult<u32> {
    value.parse().map_err(|_| SettingError::Expected("a whole number"))
}

pub fn within(value: &str, range: RangeInclusive<u32>, wanted: &'static str) -> SettingResult<u32> {
    value.parse().ok().filter(|number| range.contains(number)).ok_or(SettingError::Expected(wanted))
}

pub fn limited(amount: usize, limit: &'static SizeLimit) -> SettingResult<()> {
    if amount <= limit.most { Ok(()) } else { Err(SettingError::TooLarge(limit)) }
}

fn is_unlimited(value: &str) -> bool {
    ["-1", "UNLIMITED", "INFINITE"].iter().any(|word| word.eq_ignore_ascii_case(value))
}

pub fn count_unless_unlimited(value: &str) -> SettingResult<Option<u32>> {
    if is_unlimited(value) { Ok(None) } else { count(value).map(Some) }
}

pub fn seconds(value: &str) -> SettingResult<Seconds> {
    count(value).map(Seconds::from)
}

pub fn duration(value: &str) -> SettingResult<Seconds> {
    parse_duration(value).ok_or(SettingError::Expected(A_TIME))
}

/// In whole minutes.
pub fn time_limit(value: &str) -> SettingResult<Seconds> {
    parse_minutes(value).ok_or(SettingError::Expected(A_TIME))
}

pub fn yes_or_no(value: &str) -> SettingResult<bool> {
    let choices = [("YES", true), ("TRUE", true), ("1", true), ("NO", false), ("FALSE", false), ("0", false)];
    keyword(value, &choices).ok_or(SettingError::Expected("YES or NO"))
}

pub fn memory_unless_zero(value: &str) -> SettingResult<Option<Megabytes>> {
    if is_unlimited(value) {
        return Ok(None);
    }
    let size = parse_memory(value).filter(|&size| size <= u32::MAX.into());
    Ok(Some(size.ok_or(SettingError::Expected("a number of megabytes"))?).filter(|&size| size > 0))
}

/// `key` is in lower case and ends in `percpu` or `pernode`.
pub fn memory_rule(key: &str, value: &str) -> SettingResult<Option<MemoryRule>> {
    let rule = if key.ends_with("percpu") { MemoryRule::PerCpu } else { MemoryRule::PerNode };
    Ok(memory_unless_zero(value)?.map(rule))
}

pub fn preempt_mode(value: &str) -> SettingResult<PreemptMode> {
    let modes = [PreemptMode::Off, PreemptMode::Cancel, PreemptMode::Requeue].map(|mode| (mode.name(), mode));
    let is_other_mode = |mode: &str| ["SUSPEND", "GANG", "WITHIN", "PRIORITY"].contains(&mode);
    match keyword(value, &modes) {
        Some(mode) => Ok(mode),
        None if items(&value.to_ascii_uppercase()).any(is_other_mode) => Err(SettingError::NotModelled),
        None => Err(SettingError::Expected("OFF, CANCEL or REQUEUE")),
    }
}

/// Weights of resources that no job here can ask for are left out.
pub fn weights(value: &str) -> SettingResult<TresMap<f64>> {
    let mut weights = TresMap::new();
    for item in items(value) {
        match units::parse_tres_weights(item) {
            Ok(weight) => weights.extend(weight),
            Err(TresError::UnknownName(name)) if name.contains('/') => {}
            Err(_) => return Err(SettingError::Expected("weights such as CPU=1,Mem=0.25G,GRES/gpu=8")),
        }
    }
    Ok(weights)
}

pub fn host_names(list: &str) -> SettingResult<Vec<String>> {
    units::expand_hosts(list).map_err(|error| match error {
        HostListError::TooMany => SettingError::TooLarge(limits::HOSTS),
        _ => SettingError::Expected("a list such as node[01-04,07]"),
    })
}
