//! The shapes and prices of EC2 instances.

use crate::units::Megabytes;

#[derive(Clone, Debug, PartialEq)]
pub struct InstanceType {
    pub name: String,
    pub vcpus: u32,
    pub threads_per_core: u32,
    pub memory: Megabytes,
    /// On demand, in dollars an hour.
    pub price: f64,
    pub gpus: Option<Gpus>,
    /// The listed type from which this one was scaled, if it is not listed itself.
    pub scaled_from: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gpus {
    pub count: u32,
    pub kind: &'static str,
    pub memory_gb: u32,
    pub watts: u32,
}

impl InstanceType {
    pub fn named(name: &str) -> Option<Self> {
        listed().find(|known| known.name == name).or_else(|| Self::scaled(name))
    }

    /// In the families c, m and r, CPUs, memory and price all grow in step with the size.
    fn scaled(name: &str) -> Option<Self> {
        let (family, size) = name.split_once('.')?;
        let (letter, generation) = family.split_at_checked(1)?;
        let is_plain = family.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '-');
        if !is_plain
            || !"cmr".contains(letter)
            || !generation.starts_with(|digit: char| digit.is_ascii_digit())
        {
            return None;
        }
        let vcpus = match size {
            "medium" => 1,
            "large" => 2,
            "xlarge" => 4,
            _ => 4 * u32::from(size.strip_suffix("xlarge")?.parse::<u8>().ok().filter(|&times| times > 0)?),
        };
        let of_family = listed().find(|known| known.name.split('.').next() == Some(family));
        let like = of_family.or_else(|| listed().find(|known| known.name == format!("{letter}5.2xlarge")))?;
        let has_one_thread = generation.contains('g') || vcpus == 1;
        Some(Self {
            name: name.to_owned(),
            vcpus,
            threads_per_core: if has_one_thread { 1 } else { 2 },
            memory: like.memory * u64::from(vcpus) / u64::from(like.vcpus),
            price: like.price * f64::from(vcpus) / f64::from(like.vcpus),
            gpus: None,
            scaled_from: Some(like.name),
        })
    }
}

/// The listed types that cannot be scaled from others, with commas between.
pub fn special_types() -> String {
    let special = listed().map(|known| known.name).filter(|name| !name.starts_with(['c', 'm', 'r']));
    special.collect::<Vec<_>>().join(", ")
}

fn listed() -> impl Iterator<Item = InstanceType> {
    include_str!("instance_types.txt").lines().filter(|row| !row.starts_with('#')).filter_map(parse_row)
}

fn parse_row(row: &'static str) -> Option<InstanceType> {
    let columns: Vec<&str> = row.split_whitespace().collect();
    let [name, vcpus, threads, memory, price, ref cards @ ..] = columns[..] else { return None };
    let gpus = match *cards {
        [count, kind, size, watts] => Some(Gpus {
            count: count.parse().ok()?,
            kind,
            memory_gb: size.parse().ok()?,
            watts: watts.parse().ok()?,
        }),
        _ => None,
    };
    Some(InstanceType {
        name: name.to_owned(),
        vcpus: vcpus.parse().ok()?,
        threads_per_core: threads.parse().ok()?,
        memory: memory.parse().ok()?,
        price: price.parse().ok()?,
        gpus,
        scaled_from: None,
    })
}
