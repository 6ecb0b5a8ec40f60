//! `quota` and `setquota`, which work on every area, whatever its file system.

use super::{area_at, grace_left, holder_named, may_see, parse_blocks, size_format};
use crate::commands::options::{Manual, Stop};
use crate::commands::{Allowance, Context};
use crate::shell::files::{Holder, Limit, Limits, Meter, ROOT};
use crate::units::{Time, WIDEST_COLUMN};

const QUOTA: Manual = Manual(
    "Usage: quota [OPTIONS] [USER]
Shows what you have in each storage area, and your soft (quota) and hard (limit) limits.

  -s, --human-readable       sizes with units, and not in KiB
  -u, --user                 a user's, as it does anyway
  -g, --group                their groups', as it does anyway
  -v, --verbose              also describe each area
",
);

const SETQUOTA: Manual = Manual(
    "Usage: setquota [-u | -g] NAME SOFT-SIZE HARD-SIZE SOFT-FILES HARD-FILES PATH
Sets the limits in the storage area at PATH. Sizes are KiB, or such as 200G. 0 is no limit.

  -u, --user                 NAME is a user
  -g, --group                NAME is a group
",
);

pub fn quota(context: &mut Context) -> Result<(), Stop> {
    let (options, site, now) = (QUOTA.parse(&context.arguments)?, context.site(), context.now());
    let name = options.operands.first().unwrap_or(&context.process.user).clone();
    let Some((ref holder @ Holder::User(ref user), uid)) = holder_named(context, &name, false) else {
        return Err(format!("quota: user {name} does not exist.\n").into());
    };
    if !may_see(context, holder) {
        return Err(format!("quota: Cannot get quota for user {name}: Operation not permitted\n").into());
    }
    let allowances = context.cluster.allowances(user);
    if allowances.is_empty() {
        return Err(Stop::Answer(format!("Disk quotas for user {user} (uid {uid}): none\n")));
    }
    let label = |it: &Allowance| {
        it.folder.clone() + &if it.is_group { format!(" (group {})", it.holder) } else { String::new() }
    };
    let width = allowances.iter().map(|it| label(it).len()).fold(10, usize::max).min(WIDEST_COLUMN);
    let unit = if options.has("human-readable") { "space" } else { "blocks" };
    let mut text = format!("Disk quotas for user {user} (uid {uid}):\n{:width$}", "Filesystem");
    for first in [unit, "files"] {
        text += &format!(" {first:>10}  {:>10} {:>10} {:>8}", "quota", "limit", "grace");
    }
    for allowance in &allowances {
        let bytes = cells(&allowance.quota.bytes, size_format(&options), now);
        text += &format!(
            "\n{:width$}{bytes}{}",
            label(allowance),
            cells(&allowance.quota.files, |it| it.to_string(), now)
        );
        if options.has("verbose") {
            text += &format!("\n    {}", site.about.storage[allowance.area].description);
        }
    }
    context.println(&text);
    Ok(())
}

fn cells(meter: &Meter, show: fn(u64) -> String, now: Time) -> String {
    let [used, soft, hard] = [meter.used, meter.limit.soft, meter.limit.hard].map(show);
    format!(
        " {used:>10}{} {soft:>10} {hard:>10} {:>8}",
        if meter.is_over() { '*' } else { ' ' },
        grace_left(meter, now)
    )
}

pub fn setquota(context: &mut Context) -> Result<(), Stop> {
    let (options, site) = (SETQUOTA.parse(&context.arguments)?, context.site());
    let refuse = |cause: String| Stop::Refusal(format!("setquota: {cause}\n"));
    let [name, soft_size, hard_size, soft_files, hard_files, place] = &options.operands[..] else {
        return Err(SETQUOTA.help().into());
    };
    let kind = if options.has("group") { "group" } else { "user" };
    let (holder, _) = holder_named(context, name, options.has("group"))
        .ok_or_else(|| refuse(format!("{kind} {name} does not exist.")))?;
    let limit = |soft: &str, hard: &str, parse: fn(&str) -> Option<u64>| {
        let read = |text| parse(text).ok_or_else(|| refuse(format!("Bad limit: {text}")));
        let limit = Limit { soft: read(soft)?, hard: read(hard)? };
        let is_sound = limit.hard == 0 || limit.soft <= limit.hard;
        if is_sound {
            Ok(limit)
        } else {
            Err(refuse(format!("the soft limit {soft} is above the hard limit {hard}")))
        }
    };
    let limits = Limits {
        bytes: limit(soft_size, hard_size, parse_blocks)?,
        files: limit(soft_files, hard_files, |text| text.parse().ok())?,
    };
    let area = area_at(context, &site, place).map_err(|cause| refuse(format!("{place}: {cause}")))?;
    if context.process.user != ROOT {
        return Err(refuse(format!("Cannot set quota for {kind} {name}: Operation not permitted")));
    }
    context
        .cluster
        .set_quota(area, holder, limits)
        .ok_or_else(|| refuse(format!("{name} has no folder in {}", area.top())))
}
