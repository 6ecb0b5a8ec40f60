//! The commands that report on storage, set its quotas and make archives.

mod df;
mod lfs;
mod quota;
mod reports;
mod tar;

pub use df::df;
pub use lfs::lfs;
pub use quota::{quota, setquota};
pub use reports::diskusage_report;
pub use tar::tar;

use crate::commands::Context;
use crate::commands::options::Options;
use crate::shell::files::{Caller, Holder, Meter, ROOT};
use crate::site::{Site, StorageArea};
use crate::units::{DAY, HOUR, MINUTE, Seconds, Time, parse_bytes};

const PERIODS: [(char, Seconds); 5] = [('w', 7 * DAY), ('d', DAY), ('h', HOUR), ('m', MINUTE), ('s', 1)];

/// The area that holds a path, or whose file system does.
fn area_at<'a>(context: &Context, site: &'a Site, place: &str) -> Result<&'a StorageArea, String> {
    let (files, root) =
        (&context.cluster.system.files, Caller::new(ROOT, &context.process.cwd, context.now()));
    let volume = files.metadata(root, place).map_err(|error| error.to_string())?.region.volume;
    let on_volume = || {
        site.about.storage.iter().find(|area| volume.is_some() && context.cluster.volume_of(area) == volume)
    };
    let own = files.canonical(root, place).ok().and_then(|place| site.about.area_of(&place));
    own.or_else(on_volume).ok_or_else(|| "no quotas are kept there".to_owned())
}

/// The user or group that the options name, with its number.
fn holder_named(context: &Context, name: &str, is_group: bool) -> Option<(Holder, u32)> {
    let files = &context.cluster.system.files;
    match is_group {
        true => files.group(name).map(|group| (Holder::Group(group.name.clone()), group.gid)),
        false => files.user(name).map(|user| (Holder::User(user.name.clone()), user.uid)),
    }
}

/// Root sees every quota, and others their own and their groups'.
fn may_see(context: &Context, holder: &Holder) -> bool {
    let user = context.process.user.as_str();
    user == ROOT
        || matches!(holder, Holder::User(name) if &**name == user)
        || matches!(holder, Holder::Group(name) if context.cluster.system.files.is_member(user, name))
}

/// A bare number counts KiB.
fn parse_blocks(text: &str) -> Option<u64> {
    text.parse::<u64>().map_or_else(|_| parse_bytes(text), |blocks| blocks.checked_mul(1024))
}

/// How sizes are to be printed: in KiB, unless the options ask for units.
fn size_format(options: &Options) -> fn(u64) -> String {
    match options.has("human-readable") {
        true => crate::shell::tools::human_size,
        false => |bytes| bytes.div_ceil(1024).to_string(),
    }
}

/// What is left of the time in which a soft limit may be passed.
fn grace_left(meter: &Meter, now: Time) -> String {
    match meter.grace_ends {
        None => "-".to_owned(),
        Some(end) if end <= now => "expired".to_owned(),
        Some(end) => format_period(end - now),
    }
}

/// Such as `6d23h59m`.
fn format_period(mut length: Seconds) -> String {
    let part = |(letter, unit): (char, Seconds)| {
        let count = length / unit;
        length %= unit;
        (count > 0).then(|| format!("{count}{letter}"))
    };
    Some(PERIODS.into_iter().filter_map(part).collect::<String>())
        .filter(|it| !it.is_empty())
        .unwrap_or("0s".into())
}

fn parse_period(text: &str) -> Option<Seconds> {
    let part = |part: &str| {
        let unit = PERIODS.into_iter().find(|&(letter, _)| part.ends_with(letter));
        let (digits, unit) = unit.map_or((part, 1), |(_, unit)| (&part[..part.len() - 1], unit));
        Some(Seconds::from(digits.parse::<u32>().ok()?) * unit)
    };
    let mut parts = text.split_inclusive(char::is_alphabetic).map(part);
    parts.try_fold(0, |sum: Seconds, part| sum.checked_add(part?)).filter(|_| !text.is_empty())
}
