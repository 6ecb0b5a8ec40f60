//! Trackable resources (TRES): the things that Slurm counts, limits and bills.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::memory::megabytes_in;
use super::{format_memory, parse_plain_memory};

/// In the order in which the controller prints them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Tres {
    Cpu,
    /// Counted in megabytes.
    Memory,
    Node,
    Billing,
    /// GPUs of any type.
    Gpu,
    GpuOfType(String),
    License(String),
}

pub type TresMap<T> = BTreeMap<Tres, T>;

impl Tres {
    /// `cpu`, `mem`, `node`, `billing`, `gres/gpu`, `gres/gpu:TYPE` or `license/NAME`, in any case.
    pub fn parse(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        Some(match name.as_str() {
            "cpu" => Self::Cpu,
            "mem" => Self::Memory,
            "node" => Self::Node,
            "billing" => Self::Billing,
            "gres/gpu" => Self::Gpu,
            _ => match name.strip_prefix("gres/gpu:") {
                Some(kind) => Self::GpuOfType(kind.to_owned()),
                None => Self::License(name.strip_prefix("license/")?.to_owned()),
            },
        })
    }
}

impl fmt::Display for Tres {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Cpu => formatter.pad("cpu"),
            Self::Memory => formatter.pad("mem"),
            Self::Node => formatter.pad("node"),
            Self::Billing => formatter.pad("billing"),
            Self::Gpu => formatter.pad("gres/gpu"),
            Self::GpuOfType(kind) => formatter.pad(&format!("gres/gpu:{kind}")),
            Self::License(name) => formatter.pad(&format!("license/{name}")),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TresError {
    UnknownName(String),
    /// The whole `name=value` item.
    BadValue(String),
}

impl fmt::Display for TresError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::UnknownName(name) => write!(formatter, "`{name}` is not a resource that is modelled"),
            Self::BadValue(item) => write!(formatter, "`{item}` does not give a valid amount"),
        }
    }
}

/// `gres/gpu=6,cpu=50,mem=300G`. An amount of -1, which clears a limit, is `None`.
pub fn parse_tres_changes(text: &str) -> Result<TresMap<Option<u64>>, TresError> {
    parse_items(text, |tres, amount| match (tres, amount) {
        (_, "-1") => Some(None),
        (Tres::Memory, _) => parse_plain_memory(amount).map(Some),
        _ => amount.parse().ok().map(Some),
    })
}

/// `CPU=0.9,Mem=0.11G,GRES/gpu=198.5`. The weight of memory comes back per megabyte.
pub fn parse_tres_weights(text: &str) -> Result<TresMap<f64>, TresError> {
    // Keeps every cost a finite number.
    const HEAVIEST: f64 = 1e12;
    parse_items(text, |tres, weight| {
        let number = weight.trim_end_matches(|c: char| c.is_ascii_alphabetic());
        let per = match weight[number.len()..].chars().next().map(|unit| unit.to_ascii_uppercase()) {
            None => 1.0,
            Some(unit) if *tres == Tres::Memory => megabytes_in(unit)?,
            Some(unit) => megabytes_in(unit)? * 1024.0 * 1024.0,
        };
        Some(number.parse::<f64>().ok()? / per).filter(|weight| weight.abs() <= HEAVIEST)
    })
}

/// In the controller's order, without zeros: `cpu=4,mem=32G,node=1,billing=205,gres/gpu=1`.
pub fn format_tres(amounts: &TresMap<u64>) -> String {
    let shown = amounts.iter().filter(|&(_, &amount)| amount > 0);
    shown.map(|(tres, &amount)| format_item(tres, amount, &format_memory)).collect::<Vec<_>>().join(",")
}

/// In the order of sacct and sacctmgr, zeros included: `billing=205,cpu=4,gres/gpu=1,mem=32G,node=1`.
pub fn format_tres_sorted(amounts: &TresMap<u64>) -> String {
    format_tres_sorted_with(amounts, &format_memory)
}

/// As [`format_tres_sorted`], with another way to print memory.
pub fn format_tres_sorted_with(amounts: &TresMap<u64>, memory: &dyn Fn(u64) -> String) -> String {
    let mut items: Vec<String> =
        amounts.iter().map(|(tres, &amount)| format_item(tres, amount, memory)).collect();
    // Slurm sorts the finished text, which puts `gres/gpu:a100=1` before `gres/gpu=1`.
    items.sort();
    items.join(",")
}

fn format_item(tres: &Tres, amount: u64, memory: &dyn Fn(u64) -> String) -> String {
    match tres {
        Tres::Memory => format!("{tres}={}", memory(amount)),
        _ => format!("{tres}={amount}"),
    }
}

fn parse_items<T>(text: &str, read: fn(&Tres, &str) -> Option<T>) -> Result<TresMap<T>, TresError> {
    let parse_item = |item: &str| {
        let (name, value) = item.split_once('=').unwrap_or((item, ""));
        let tres = Tres::parse(name).ok_or_else(|| TresError::UnknownName(name.to_owned()))?;
        let value = read(&tres, value).ok_or_else(|| TresError::BadValue(item.to_owned()))?;
        Ok((tres, value))
    };
    text.split(',').map(str::trim).filter(|item| !item.is_empty()).map(parse_item).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_print_in_both_orders() {
        let changes =
            parse_tres_changes("gres/gpu=6,CPU=50,mem=300G,gres/gpu:a100=2,billing=0,node=-1").unwrap();
        let list = changes.into_iter().filter_map(|(tres, amount)| Some((tres, amount?))).collect();
        assert_eq!(format_tres(&list), "cpu=50,mem=300G,gres/gpu=6,gres/gpu:a100=2");
        assert_eq!(format_tres_sorted(&list), "billing=0,cpu=50,gres/gpu:a100=2,gres/gpu=6,mem=300G");
        assert_eq!(parse_tres_changes("gpu=1"), Err(TresError::UnknownName("gpu".into())));
        assert_eq!(parse_tres_changes("cpu=x"), Err(TresError::BadValue("cpu=x".into())));
    }

    #[test]
    fn memory_weights_are_per_megabyte() {
        let weights = parse_tres_weights("CPU=0.9,Mem=0.25G,GRES/gpu=198.50").unwrap();
        assert_eq!(weights.into_values().collect::<Vec<_>>(), [0.9, 0.25 / 1024.0, 198.5]);
        assert_eq!(parse_tres_weights("CPU=1e308"), Err(TresError::BadValue("CPU=1e308".into())));
    }
}
