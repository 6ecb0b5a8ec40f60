//! `df`. In a folder that has a quota of its own, it shows that quota as the size.

use crate::commands::Context;
use crate::commands::programs::Arguments;
use crate::commands::storage::{DEFAULT_SIZE, folders_of};
use crate::shell::files::{Caller, FileSystem, Holder, path};
use crate::shell::tools::human_size;

struct Disk {
    top: String,
    size: u64,
    used: u64,
}

pub fn df(context: &mut Context) -> u8 {
    let (words, site, process) = (context.arguments.clone(), context.site(), context.process.clone());
    let is_known =
        |word: &&String| !word.starts_with('-') || word[1..].chars().all(|letter| "hHkP".contains(letter));
    if let Some(other) = words.iter().find(|word| !is_known(word)) {
        return context.refuse(other);
    }
    let is_human = words.iter().any(|word| word.starts_with('-') && word.contains(['h', 'H']));
    let mut places: Vec<String> = Arguments(&words).operands(&[]).into_iter().map(String::from).collect();
    if let Some(missing) = places.iter().find(|place| !context.finds(place)) {
        return context.fail(&format!("df: {missing}: No such file or directory"));
    }
    let (files, lists_all) = (&context.cluster.system.files, places.is_empty());
    if lists_all {
        let folders = site.about.storage.iter().flat_map(|area| folders_of(&site, area, &process.user));
        places = std::iter::once("/".to_owned()).chain(folders.map(|(folder, _)| folder)).collect();
    }
    let caller = Caller::new(&process.user, &process.cwd, context.now());
    let mut disks: Vec<Disk> = places.iter().map(|place| disk_of(files, caller, place)).collect();
    disks.dedup_by(|next, last| lists_all && next.top == last.top);

    let row = |[device, size, used, left, percent, folder]: [&str; 6]| {
        format!("{device:10} {size:>12} {used:>12} {left:>12} {percent:>4} {folder}")
    };
    let unit = if is_human { "Size" } else { "1K-blocks" };
    context.println(&row(["Filesystem", unit, "Used", "Avail", "Use%", "Mounted on"]));
    for Disk { top, size, used } in disks {
        let show = |bytes: u64| if is_human { human_size(bytes) } else { bytes.div_ceil(1024).to_string() };
        let percent = format!("{}%", (u128::from(used) * 100).div_ceil(size.max(1).into()));
        context.println(&row([
            "simulated",
            &show(size),
            &show(used),
            &show(size.saturating_sub(used)),
            &percent,
            &top,
        ]));
    }
    0
}

/// A place that is only taken to exist is on the disk of the nearest folder that does.
fn disk_of(files: &FileSystem, caller: Caller, place: &str) -> Disk {
    let real = files.canonical(caller, place).unwrap_or_else(|_| path::absolute(caller.cwd, place));
    let above: Vec<_> = path::ancestors(&real)
        .map_while(|folder| Some((folder, files.metadata(caller, folder).ok()?)))
        .collect();
    let region = above.last().map(|(_, file)| file.region).unwrap_or_default();
    let disk = |top, holder| {
        let meter = files.volume(region.volume?)?.quota(&holder).bytes;
        let (top, _) = above.iter().find(|(_, file)| file.id == top)?;
        let size = Some(meter.limit.hard).filter(|&hard| hard > 0).or(meter.allowance())?;
        Some(Disk { top: (*top).to_owned(), size, used: meter.used })
    };
    let folder = region.folder.and_then(|folder| disk(folder, Holder::Folder(folder)));
    folder.or_else(|| disk(region.volume?, Holder::Everyone)).unwrap_or_else(|| {
        let own = files.survey("/").into_iter().filter(|(_, file)| file.region.volume.is_none());
        let used = own.map(|(_, file)| file.disk_usage()).fold(0, u64::saturating_add);
        Disk { top: "/".to_owned(), size: DEFAULT_SIZE, used }
    })
}
