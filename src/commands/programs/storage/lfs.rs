//! Lustre's `lfs`. A quota there covers the whole file system, whichever of its folders is named.

use super::{
    area_at, format_period, grace_left, holder_named, may_see, parse_blocks, parse_period, size_format,
};
use crate::commands::options::{Manual, Options, Stop};
use crate::commands::{Context, Outcome};
use crate::shell::files::{FileId, Holder, Kind, Limit, Limits, Meter, Quota, ROOT};
use crate::site::{Lustre, Site, StorageArea};
use crate::units::parse_bytes;

const MANUAL: Manual = Manual(
    "Usage: lfs quota [-hqv] [-u USER | -g GROUP] [PATH]
       lfs setquota -u USER | -g GROUP [-b SIZE] [-B SIZE] [-i FILES] [-I FILES] PATH
       lfs setquota -t [-b PERIOD] [-i PERIOD] PATH
       lfs df [-h] [PATH]
Sizes are KiB, or such as 100G. 0 is no limit. A period is seconds, or such as 1w2d.

  -u, --user=USER            whose quota
  -g, --group=GROUP          or which group's
  -h, --human-readable       sizes with units
  -q, --quiet                no headings
  -v, --verbose              a row for each target
  -t, --times                show or set how long a soft limit may be passed
  -b, --block-softlimit=SIZE
  -B, --block-hardlimit=SIZE
  -i, --inode-softlimit=FILES
  -I, --inode-hardlimit=FILES
  -d, --default              return to the file system's default limits
  -p, --projid=ID            not supported
",
);

const HEADINGS: &str = "     Filesystem  kbytes   quota   limit   grace   files   quota   limit   grace";

/// A path on a Lustre file system.
struct Target<'a> {
    name: &'a str,
    area: &'a StorageArea,
    lustre: &'a Lustre,
    volume: FileId,
}

pub fn lfs(context: &mut Context) -> Outcome {
    let (words, site) = (context.arguments.clone(), context.site());
    let has_lustre = site.about.storage.iter().any(|area| area.lustre.is_some());
    let (verb, rest) = words.split_first().map_or(("", &[][..]), |(verb, rest)| (verb.as_str(), rest));
    // With `-t`, `-u` and `-g` name nobody.
    let is_about_times = rest.iter().any(|word| word == "-t" || word == "--times");
    let is_kept = |word: &&String| !is_about_times || !["-u", "-g"].contains(&word.as_str());
    let options = MANUAL.parse(&rest.iter().filter(is_kept).cloned().collect::<Vec<_>>());
    let result = match verb {
        _ if !has_lustre => return if context.is_forgiving() { Outcome::Exit(0) } else { Outcome::NotFound },
        "quota" => options.and_then(|options| show(context, &site, &options)),
        "setquota" => options.and_then(|options| set(context, &site, &options)),
        "df" => return context.hand_over(&words, &[]),
        "help" | "--help" => Err(Stop::Answer(MANUAL.help())),
        "" => Err(MANUAL.help().into()),
        _ if context.is_forgiving() => Ok(()),
        other => return Outcome::Exit(context.refuse(other)),
    };
    Outcome::Exit(result.map_or_else(|stop| context.stop(stop), |()| 0))
}

fn show(context: &mut Context, site: &Site, options: &Options) -> Result<(), Stop> {
    let mut places: Vec<&str> = options.operands.iter().map(String::as_str).collect();
    if places.is_empty() {
        places.extend(site.about.storage.iter().filter(|area| area.lustre.is_some()).map(StorageArea::mount));
        places.dedup();
    }
    let (holder, number) = chosen_holder(context, "quota", options)?;
    if !may_see(context, &holder) {
        return Err("Permission denied.\n".into());
    }
    for place in places {
        let target = target_at(context, site, "quota", place)?;
        let Some(volume) = context.cluster.system.files.volume(target.volume) else { continue };
        let text = if options.has("times") {
            let [blocks, inodes] = volume.grace.map(format_period);
            format!("Block grace time: {blocks}; Inode grace time: {inodes}\n")
        } else {
            report(context, options, &target, (&holder, number), volume.quota(&holder))
        };
        context.print(&text);
    }
    Ok(())
}

fn report(
    context: &Context,
    options: &Options,
    target: &Target,
    (holder, number): (&Holder, u32),
    quota: Quota,
) -> String {
    let (kind, id, name) = match holder {
        Holder::Group(name) => ("grp", "gid", &**name),
        Holder::User(name) => ("usr", "uid", &**name),
        _ => Default::default(),
    };
    let total = |meter: &Meter, show: fn(u64) -> String| {
        let [used, soft, hard] = [meter.used, meter.limit.soft, meter.limit.hard].map(show);
        cells([&used, &soft, &hard, &grace_left(meter, context.now())], meter.is_over())
    };
    let mut text = String::new();
    if !options.has("quiet") {
        let unit = if options.has("human-readable") { "  used" } else { "kbytes" };
        text += &format!(
            "Disk quotas for {kind} {name} ({id} {number}):\n{}\n",
            HEADINGS.replace("kbytes", unit)
        );
    }
    text += &row(
        target.name,
        &total(&quota.bytes, lustre_sizes(options)),
        &total(&quota.files, |it| it.to_string()),
    );
    if options.has("verbose") {
        text += &target_rows(context, target, holder, quota, lustre_sizes(options));
    }
    for kind in ["block", "file"].into_iter().filter(|_| !quota.is_own && !options.has("quiet")) {
        text += &format!("{id} {number} is using default {kind} quota setting\n");
    }
    text
}

/// Folders are on the metadata target, and each file on one object target. Under a limit a target is
/// granted just what it holds, which Lustre marks with a star.
fn target_rows(
    context: &Context,
    target: &Target,
    holder: &Holder,
    quota: Quota,
    show: fn(u64) -> String,
) -> String {
    let (mut folders, mut objects) = (0, vec![0; target.lustre.targets as usize]);
    for (_, file) in context.cluster.system.files.survey(target.area.mount()) {
        if file.region.volume == Some(target.volume) && file.holders().any(|own| own == *holder) {
            let object = &mut objects[(file.id.0 % u64::from(target.lustre.targets)) as usize];
            *(if file.kind == Kind::Folder { &mut folders } else { object }) += file.disk_usage();
        }
    }
    let granted = |used: u64, meter: Meter| if meter.allowance().is_some() { used } else { 0 };
    let part = |used: u64, meter: Meter, show: fn(u64) -> String| {
        cells([&show(used), "-", &show(granted(used, meter)), "-"], granted(used, meter) > 0)
    };
    let (name, files) = (&target.lustre.name, part(quota.files.used, quota.files, |it| it.to_string()));
    let mut text = row(&format!("{name}-MDT0000_UUID"), &part(folders, quota.bytes, show), &files);
    for (index, &used) in objects.iter().enumerate() {
        text += &row(
            &format!("{name}-OST{index:04x}_UUID"),
            &part(used, quota.bytes, show),
            &cells(["-"; 4], false),
        );
    }
    let (inodes, blocks) =
        (granted(quota.files.used, quota.files), show(granted(objects.iter().sum(), quota.bytes)));
    text + &format!("Total allocated inode limit: {inodes}, total allocated block limit: {blocks}\n")
}

/// With `-h`, Lustre gives four significant digits.
fn lustre_sizes(options: &Options) -> fn(u64) -> String {
    fn readable(bytes: u64) -> String {
        let power = bytes.checked_ilog(1024).unwrap_or(0).clamp(1, 5);
        let number = bytes as f64 / 1024_u64.pow(power) as f64;
        let places = 3_usize.saturating_sub((number as u64).checked_ilog10().unwrap_or(0) as usize);
        let digits = format!("{number:.places$}");
        let digits = if places > 0 { digits.trim_end_matches('0').trim_end_matches('.') } else { &digits };
        format!("{digits}{}", ["k", "M", "G", "T", "P"][power as usize - 1])
    }
    if options.has("human-readable") { readable } else { size_format(options) }
}

fn row(name: &str, bytes: &str, files: &str) -> String {
    let name = if name.len() > 15 { format!("{name}\n{:15}", "") } else { format!("{name:>15}") };
    format!("{name}{bytes}{files}\n")
}

fn cells([used, soft, hard, grace]: [&str; 4], is_over: bool) -> String {
    format!(" {used:>7}{} {soft:>6} {hard:>7} {grace:>7}", if is_over { '*' } else { ' ' })
}

fn set(context: &mut Context, site: &Site, options: &Options) -> Result<(), Stop> {
    let refuse = |cause: &str| Stop::Refusal(format!("lfs setquota: {cause}\n"));
    let [place] = &options.operands[..] else {
        return Err(refuse("filesystem not specified or unexpected argument"));
    };
    let (target, now) = (target_at(context, site, "setquota", place)?, context.now());
    let is_about_times = options.has("times");
    if !is_about_times && options.has("user") == options.has("group") {
        return Err(refuse("either -u or -g must be specified"));
    }
    let (holder, _) = chosen_holder(context, "setquota", options)?;
    if context.process.user != ROOT {
        return Err(refuse("quotactl failed: Operation not permitted"));
    }
    if !options.given.iter().any(|(name, _)| name.ends_with("limit") || *name == "default") {
        return Err(refuse("at least one limit must be specified"));
    }
    let Some(volume) = context.cluster.system.files.volume_mut(target.volume) else { return Ok(()) };
    let read = |option: &str, old: u64, parse: fn(&str) -> Option<u64>| match options.value(option) {
        Some(text) => parse(text).ok_or_else(|| refuse(&format!("invalid limit '{text}'"))),
        None => Ok(old),
    };
    if is_about_times {
        let period = |option, old: i64| read(option, old as u64, |text| parse_period(text)?.try_into().ok());
        let [blocks, inodes] = volume.grace;
        volume.grace = [period("block-softlimit", blocks)? as i64, period("inode-softlimit", inodes)? as i64];
        return Ok(());
    }
    let limit = |kind: &str, old: Limit, parse| {
        let soft = read(&format!("{kind}-softlimit"), old.soft, parse)?;
        let hard = read(&format!("{kind}-hardlimit"), old.hard, parse)?;
        let is_sound = hard == 0 || soft <= hard;
        if is_sound {
            Ok(Limit { soft, hard })
        } else {
            Err(refuse(&format!("the {kind} soft limit is above the hard one")))
        }
    };
    let old = volume.quota(&holder).limits();
    let limits = Limits {
        bytes: limit("block", old.bytes, parse_blocks)?,
        files: limit("inode", old.files, parse_bytes)?,
    };
    volume.set_limits(holder, Some(limits).filter(|_| !options.has("default")), now);
    Ok(())
}

fn chosen_holder(context: &Context, verb: &str, options: &Options) -> Result<(Holder, u32), Stop> {
    let name = options.value("group").or(options.value("user")).unwrap_or(&context.process.user);
    holder_named(context, name, options.has("group"))
        .ok_or_else(|| format!("lfs {verb}: invalid id '{name}'\n").into())
}

fn target_at<'a>(context: &Context, site: &'a Site, verb: &str, name: &'a str) -> Result<Target<'a>, Stop> {
    let refuse = |cause: &str| Stop::Refusal(format!("lfs {verb}: '{name}': {cause}\n"));
    let area = area_at(context, site, name).map_err(|cause| refuse(&cause))?;
    let lustre =
        site.about.storage.iter().filter(|it| it.mount() == area.mount()).find_map(|it| it.lustre.as_ref());
    let (lustre, volume) =
        lustre.zip(context.cluster.volume_of(area)).ok_or_else(|| refuse("not on a Lustre filesystem"))?;
    Ok(Target { name, area, lustre, volume })
}
