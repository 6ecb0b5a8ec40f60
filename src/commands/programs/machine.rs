//! `nproc` and `free`: what the machine has.

use crate::commands::Context;
use crate::shell::tools::human_size;
use crate::units::Megabytes;

/// No site describes its login node.
const LOGIN_CPUS: u32 = 16;
const LOGIN_MEMORY: Megabytes = 64 * 1024;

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
