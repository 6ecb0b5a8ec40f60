//! `du`.

use std::collections::BTreeSet;

use super::describe::human_size;
use crate::shell::files::{FileId, Kind};
use crate::shell::tools::Tool;
use crate::shell::tools::call::{Call, Outcome, cannot};
use crate::shell::tools::options::Options;
use crate::shell::tools::walk::each_child;

pub const DU: Tool = Tool::new(
    "du",
    "[FILE]...",
    "a|all apparent-size b|bytes c|total d|max-depth: h|human-readable inodes k m s|summarize !0BDHlLPStxX",
    du,
);

struct Survey<'a> {
    options: &'a Options,
    deepest_shown: usize,
    /// A file with several names counts once.
    counted: BTreeSet<FileId>,
}

fn du(call: &mut Call, options: &Options) -> Outcome {
    let deepest_shown =
        options.number("d", "maximum depth")?.unwrap_or(if options.has("s") { 0 } else { usize::MAX });
    let mut survey = Survey { options, deepest_shown, counted: BTreeSet::new() };
    let mut total = 0;
    call.each(&options.operands_or("."), &mut |call, name| survey.add(call, name, 0, &mut total))?;
    if options.has("c") {
        survey.print(call, total, "total");
    }
    Ok(())
}

impl Survey<'_> {
    fn add(&mut self, call: &mut Call, name: &str, depth: usize, total: &mut u64) -> Outcome {
        let file = match call.files.link_metadata(call.caller, name) {
            Err(error) if call.assumes(name, error) => {
                self.print(call, 0, name);
                return Ok(());
            }
            found => found.map_err(|error| cannot("access", name, error))?,
        };
        if !self.counted.insert(file.id) {
            return Ok(());
        }
        let mut size = match self.options.last_of(&["apparent-size", "b", "inodes"]) {
            Some("inodes") => file.count,
            Some(_) => file.size,
            None => file.disk_usage(),
        };
        if file.kind == Kind::Folder {
            let outcome =
                each_child(call, name, &mut |call, child| self.add(call, child, depth + 1, &mut size));
            call.carry_on(outcome)?;
        }
        if depth == 0 || depth <= self.deepest_shown && (file.kind == Kind::Folder || self.options.has("a")) {
            self.print(call, size, name);
        }
        *total = total.saturating_add(size);
        Ok(())
    }

    fn print(&self, call: &mut Call, size: u64, name: &str) {
        let size = match self.options.last_of(&["b", "h", "inodes", "k", "m"]) {
            Some("h") => human_size(size),
            Some("m") => size.div_ceil(1 << 20).to_string(),
            Some("k") | None => size.div_ceil(1 << 10).to_string(),
            Some(_) => size.to_string(),
        };
        call.print_line(&format!("{size}\t{name}"));
    }
}
