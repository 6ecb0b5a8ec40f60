//! Host lists such as `node[01-04,07],login1`.

use std::fmt;

use crate::input::limits;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HostListError {
    UnbalancedBrackets,
    BadRange(String),
    TooMany,
}

impl fmt::Display for HostListError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::UnbalancedBrackets => write!(formatter, "its brackets do not pair up"),
            Self::BadRange(range) => write!(formatter, "`{range}` is not a number or a rising range"),
            Self::TooMany => write!(formatter, "it names more than {} hosts", limits::HOSTS.most),
        }
    }
}

/// Every name in the order written, repeats included. Commas and white space separate names.
pub fn expand_hosts(list: &str) -> Result<Vec<String>, HostListError> {
    let mut in_brackets = false;
    let patterns = list.split(|c: char| {
        in_brackets = c == '[' || (in_brackets && c != ']');
        !in_brackets && (c == ',' || c.is_ascii_whitespace())
    });
    let mut hosts = Vec::new();
    for pattern in patterns.filter(|pattern| !pattern.is_empty()) {
        hosts.extend(expand_pattern(pattern, limits::HOSTS.most - hosts.len())?);
    }
    Ok(hosts)
}

/// Joins neighbours that share a prefix, and keeps their order.
pub fn compress_hosts(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let names: Vec<_> = names.into_iter().collect();
    compress(&names.iter().map(|name| Host::new(name.as_ref())).collect::<Vec<_>>())
}

/// As [`compress_hosts`] after sorting by prefix, then number, and dropping repeats.
pub fn compress_hosts_sorted(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let names: Vec<_> = names.into_iter().collect();
    let mut hosts: Vec<Host> = names.iter().map(|name| Host::new(name.as_ref())).collect();
    hosts.sort();
    hosts.dedup();
    compress(&hosts)
}

/// Slurm's order of node names: `node9` before `node10`.
pub fn compare_hosts(left: &str, right: &str) -> std::cmp::Ordering {
    Host::new(left).cmp(&Host::new(right))
}

fn expand_pattern(pattern: &str, room: usize) -> Result<Vec<String>, HostListError> {
    // Bounds the memory that a long prefix can be multiplied into.
    const LONGEST_NAME: usize = 1024;
    let mut names = vec![String::new()];
    let mut rest = pattern;
    while let Some((prefix, after)) = rest.split_once('[') {
        let (ranges, after) = after.split_once(']').ok_or(HostListError::UnbalancedBrackets)?;
        let numbers = expand_numbers(ranges, room / names.len())?;
        if names[0].len() + prefix.len() + after.len() > LONGEST_NAME {
            return Err(HostListError::TooMany);
        }
        let extend = |name| numbers.iter().map(move |number| format!("{name}{prefix}{number}"));
        names = names.iter().flat_map(extend).collect();
        rest = after;
    }
    if rest.contains(']') {
        return Err(HostListError::UnbalancedBrackets);
    }
    if names.len() > room {
        return Err(HostListError::TooMany);
    }
    Ok(names.into_iter().map(|name| name + rest).collect())
}

fn expand_numbers(ranges: &str, room: usize) -> Result<Vec<String>, HostListError> {
    let mut numbers = Vec::new();
    for range in ranges.split(',') {
        let (low, high) = range.split_once('-').unwrap_or((range, range));
        let (first, last) = match (low.parse::<u64>(), high.parse::<u64>()) {
            (Ok(first), Ok(last)) if first <= last && low.len() <= 20 => (first, last),
            _ => return Err(HostListError::BadRange(range.to_owned())),
        };
        if last - first >= (room - numbers.len()) as u64 {
            return Err(HostListError::TooMany);
        }
        numbers.extend((first..=last).map(|number| format!("{number:0width$}", width = low.len())));
    }
    Ok(numbers)
}

/// A name split before its final digits. The fields are in sorting order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Host<'a> {
    prefix: &'a str,
    width: usize,
    number: Option<u64>,
}

impl<'a> Host<'a> {
    fn new(name: &'a str) -> Self {
        let prefix = name.trim_end_matches(|c: char| c.is_ascii_digit());
        match name[prefix.len()..].parse::<u64>() {
            Ok(number) if name.len() - prefix.len() < 20 => {
                Self { prefix, width: name.len() - prefix.len(), number: Some(number) }
            }
            _ => Self { prefix: name, width: 0, number: None },
        }
    }

    fn digits(&self) -> String {
        self.number.map(|number| format!("{number:0width$}", width = self.width)).unwrap_or_default()
    }

    fn is_followed_by(&self, next: &Self) -> bool {
        Host { number: self.number.map(|number| number + 1), ..*self }.digits() == next.digits()
    }
}

fn compress(hosts: &[Host]) -> String {
    let groups = hosts.chunk_by(|a, b| a.prefix == b.prefix && a.number.is_some() && b.number.is_some());
    let format_run = |run: &[Host]| match run {
        [first, .., last] => format!("{}-{}", first.digits(), last.digits()),
        _ => run[0].digits(),
    };
    let format_group = |group: &[Host]| match group {
        [host] => format!("{}{}", host.prefix, host.digits()),
        _ => {
            let runs: Vec<String> = group.chunk_by(Host::is_followed_by).map(format_run).collect();
            format!("{}[{}]", group[0].prefix, runs.join(","))
        }
    };
    groups.map(format_group).collect::<Vec<_>>().join(",")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_expand() {
        assert_eq!(expand_hosts("n[08-10,3],login x").unwrap(), ["n08", "n09", "n10", "n3", "login", "x"]);
        assert_eq!(expand_hosts("r[1-2]n[1-2]-ib").unwrap(), ["r1n1-ib", "r1n2-ib", "r2n1-ib", "r2n2-ib"]);
        assert_eq!(expand_hosts("n[1-"), Err(HostListError::UnbalancedBrackets));
        assert_eq!(expand_hosts("n[3-1]"), Err(HostListError::BadRange("3-1".into())));
        assert_eq!(expand_hosts("n[1-999]x[1-999]"), Err(HostListError::TooMany));
        assert_eq!(expand_hosts("n[0-18446744073709551615]"), Err(HostListError::TooMany));
    }

    #[test]
    fn lists_compress() {
        let names = ["n9", "n10", "n12", "login", "n01", "n02", "n9"];
        assert_eq!(compress_hosts(names), "n[9-10,12],login,n[01-02,9]");
        assert_eq!(compress_hosts_sorted(["n12", "n-a1", "n11", "n12"]), "n[11-12],n-a1");
    }
}
