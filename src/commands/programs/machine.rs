//! `nproc`, `free` and `df`: what the machine has.

use super::arguments::Arguments;
use crate::commands::Context;
use crate::shell::files::{Caller, FileSystem, Kind, path};
use crate::shell::tools::human_size;
use crate::site::StorageArea;
use crate::units::Megabytes;

/// No site describes its login node, or the size of a disk that has no quota.
const LOGIN_CPUS: u32 = 16;
const LOGIN_MEMORY: Megabytes = 64 * 1024;
const DISK_GIGABYTES: u32 = 100 * 1024;

pub fn nproc(context: &mut Context) -> u8 {
    if let Some(other) = context.arguments.iter().find(|word| *word != "--all").cloned() {
        return context.refuse(&other);
    }
    let count = match context.job_place() {
        None => LOGIN_CPUS,
        Some(place) if !context.arguments.is_empty() => context.site().node(place.share.node).cpus,
        Some(place) => context.number("OMP_NUM_THREADS").unwrap_or(place.share.cpus / place.tasks()).max(1),
    };
    context.println(&count.to_string());
    0
}

/// As on a real node, it shows the whole machine and not the job's part of it.
pub fn free(context: &mut Context) -> u8 {
    let words = context.arguments.clone();
    let show: fn(Megabytes) -> String = match words.first().map(String::as_str) {
        None | Some("-k") => |size| (size * 1024).to_string(),
        Some("-m") => |size| size.to_string(),
        Some("-g") => |size| (size / 1024).to_string(),
        Some("-h" | "--human" | "-gh" | "-mh" | "-hg" | "-hm") => {
            |size| human_size(size << 20) + if size == 0 { "B" } else { "i" }
        }
        Some(other) => return context.refuse(other),
    };
    let node = context.job_place().map(|place| place.share.node);
    let total = node.map_or(LOGIN_MEMORY, |node| context.site().node(node).memory);
    let running = context.usage().into_iter().flat_map(|usage| usage.running());
    let used = running.filter(|program| Some(program.node) == node).map(|program| program.demand.memory);
    let used = total.min(total / 50 + used.sum::<Megabytes>());
    let cells =
        |sizes: &[Megabytes]| sizes.iter().map(|&size| format!("{:>12}", show(size))).collect::<String>();
    context.println("               total        used        free      shared  buff/cache   available");
    context.println(&format!("Mem:    {}", cells(&[total, used, total - used, 0, 0, total - used])));
    context.println(&format!("Swap:   {}", cells(&[0; 3])));
    0
}

/// Each of the site's storage areas is a file system, as large as its quota.
pub fn df(context: &mut Context) -> u8 {
    let (words, site, process) = (context.arguments.clone(), context.site(), context.process.clone());
    let is_known =
        |word: &&String| !word.starts_with('-') || word[1..].chars().all(|letter| "hHkP".contains(letter));
    if let Some(other) = words.iter().find(|word| !is_known(word)) {
        return context.refuse(other);
    }
    let is_human = words.iter().any(|word| word.starts_with('-') && word.contains(['h', 'H']));
    let area = |area: &StorageArea| (area.path_for(&process.user), area.quota_gb.unwrap_or(DISK_GIGABYTES));
    let mut mounts: Vec<(String, u32)> = vec![("/".to_owned(), DISK_GIGABYTES)];
    mounts.extend(site.about.storage.iter().map(area).filter(|(folder, _)| context.exists(folder)));

    let places = Arguments(&words).operands(&[]);
    if let Some(missing) = places.iter().find(|place| !context.finds(place)) {
        return context.fail(&format!("df: {missing}: No such file or directory"));
    }
    let mount_of = |place: &&str| {
        let place = path::absolute(&process.cwd, place);
        mounts
            .iter()
            .rfind(|(folder, _)| path::ancestors(&place).any(|above| above == folder))
            .unwrap_or(&mounts[0])
    };
    let shown: Vec<_> =
        if places.is_empty() { mounts.iter().collect() } else { places.iter().map(mount_of).collect() };
    let row = |[device, size, used, left, percent, folder]: [&str; 6]| {
        format!("{device:10} {size:>12} {used:>12} {left:>12} {percent:>4} {folder}")
    };
    context.println(&row([
        "Filesystem",
        if is_human { "Size" } else { "1K-blocks" },
        "Used",
        "Avail",
        "Use%",
        "Mounted on",
    ]));
    for (folder, gigabytes) in shown {
        let held = |folder: &str, context: &mut Context| {
            context.with_files(|files, caller| size_of(files, caller, folder))
        };
        let others = mounts[1..].iter().filter(|_| folder == "/").map(|(inner, _)| held(inner, context));
        let elsewhere = others.fold(0, u64::saturating_add);
        let (size, used) = (u64::from(*gigabytes) << 30, held(folder, context).saturating_sub(elsewhere));
        let show = |bytes: u64| if is_human { human_size(bytes) } else { bytes.div_ceil(1024).to_string() };
        let percent = format!("{}%", used.div_ceil((size / 100).max(1)));
        context.println(&row([
            "simulated",
            &show(size),
            &show(used),
            &show(size.saturating_sub(used)),
            &percent,
            folder,
        ]));
    }
    0
}

fn size_of(files: &FileSystem, caller: Caller, top: &str) -> u64 {
    let (mut total, mut unseen) = (0u64, vec![top.to_owned()]);
    while let Some(file) = unseen.pop() {
        let Ok(metadata) = files.link_metadata(caller, &file) else { continue };
        total = total.saturating_add(metadata.size);
        if metadata.kind == Kind::Folder {
            unseen.extend(
                files.list(caller, &file).unwrap_or_default().iter().map(|name| path::join(&file, name)),
            );
        }
    }
    total
}
