//! `ls`.

use super::describe::{human_size, mode_text};
use crate::shell::files::{Kind, Metadata, path};
use crate::shell::tools::Tool;
use crate::shell::tools::call::{Call, Outcome, Stop, cannot, quoted_if_needed};
use crate::shell::tools::date::strftime;
use crate::shell::tools::options::Options;
use crate::shell::tools::text::sort::compare_versions;

pub const LS: Tool = Tool::new(
    "ls",
    "[FILE]...",
    "1 A|almost-all a|all C color? d|directory F|classify full-time h|human-readable i|inode l p R|recursive \
     r|reverse S t time-style: u v !bBcDfgGHIkLmnNoqQsTUwxXZ",
    ls,
)
.failing_with(2);

const HALF_A_YEAR: i64 = 15_778_476;
const COLUMN_GAP: usize = 2;

struct Entry {
    name: String,
    path: String,
    file: Metadata,
}

struct Listing<'a> {
    options: &'a Options,
    /// The option for the layout: `l`, `C` or `1`.
    layout: &'a str,
    time_format: Option<&'a str>,
    has_printed: bool,
}

fn ls(call: &mut Call, options: &Options) -> Outcome {
    if options.value("color") == Some("always") {
        return Err(Stop::unsupported("'--color=always'"));
    }
    let default = if call.stdout_is_terminal { "C" } else { "1" };
    let is_long = options.last_of(&["l", "full-time"]).is_some();
    let layout = if is_long { "l" } else { options.last_of(&["1", "C"]).unwrap_or(default) };
    let mut listing = Listing { options, layout, time_format: time_format(options)?, has_printed: false };
    let (mut files, mut folders) = (Vec::new(), Vec::new());
    for name in options.operands_or(".") {
        let follows =
            !is_long && options.last_of(&["d", "F"]).is_none() && call.files.is_folder(call.caller, &name);
        let found = if follows {
            call.files.metadata(call.caller, &name)
        } else {
            call.files.link_metadata(call.caller, &name)
        };
        match found {
            Ok(file) => {
                let group =
                    if file.kind == Kind::Folder && !options.has("d") { &mut folders } else { &mut files };
                group.push(Entry { path: name.clone(), name, file });
            }
            Err(error) if call.assumes(&name, error) => {}
            Err(error) => call.complain(&cannot("access", &name, error)),
        }
    }
    listing.sort(&mut files);
    listing.sort(&mut folders);
    listing.print(call, &files, &folders);
    listing.has_printed = !files.is_empty();
    folders.iter().try_for_each(|folder| listing.folder(call, &folder.path))
}

fn time_format(options: &Options) -> Outcome<Option<&str>> {
    Ok(match options.value("time-style").or(options.has("full-time").then_some("full-iso")) {
        None => None,
        Some("full-iso") => Some("%F %T.%N %z"),
        Some("long-iso") => Some("%F %R"),
        Some(style) => {
            Some(style.strip_prefix('+').ok_or_else(|| Stop::unsupported(&format!("time style '{style}'")))?)
        }
    })
}

impl Listing<'_> {
    fn folder(&mut self, call: &mut Call, folder: &str) -> Outcome {
        let options = self.options;
        let mut names = match call.files.list(call.caller, folder) {
            Ok(names) => names,
            Err(error) => return call.carry_on(Err(cannot("open directory", folder, error).into())),
        };
        match options.last_of(&["a", "A"]) {
            Some("a") => names.extend([".".to_owned(), "..".to_owned()]),
            Some(_) => {}
            None => names.retain(|name| !name.starts_with('.')),
        }
        let mut entries = Vec::new();
        call.each(&names, &mut |call, name| {
            let path = path::join(folder, name);
            let file = call
                .files
                .link_metadata(call.caller, &path)
                .map_err(|error| cannot("access", &path, error))?;
            entries.push(Entry { name: name.to_owned(), path, file });
            Ok(())
        })?;
        self.sort(&mut entries);
        if options.operands.len() > 1 || options.has("R") {
            let gap = if std::mem::replace(&mut self.has_printed, true) { "\n" } else { "" };
            call.print_line(&format!("{gap}{folder}:"));
        }
        if self.layout == "l" {
            let total = entries.iter().map(|entry| entry.file.disk_usage()).fold(0, u64::saturating_add);
            call.print_line(&format!("total {}", self.size(total, 1024)));
        }
        self.print(call, &entries, &[]);
        entries.retain(|entry| {
            options.has("R") && entry.file.kind == Kind::Folder && !matches!(&*entry.name, "." | "..")
        });
        entries.iter().try_for_each(|entry| self.folder(call, &entry.path))
    }

    fn sort(&self, entries: &mut [Entry]) {
        let by_access = self.options.has("u") && self.layout != "l";
        let key = self.options.last_of(&["S", "t", "v"]).or(by_access.then_some("t"));
        entries.sort_by(|left, right| {
            let by_name = left.name.cmp(&right.name);
            match key {
                Some("S") => right.file.size.cmp(&left.file.size).then(by_name),
                Some("t") => self.time(&right.file).cmp(&self.time(&left.file)).then(by_name),
                Some(_) => compare_versions(&left.name, &right.name).then(by_name),
                None => by_name,
            }
        });
        if self.options.has("r") {
            entries.reverse();
        }
    }

    fn time(&self, file: &Metadata) -> i64 {
        if self.options.has("u") { file.accessed } else { file.modified }
    }

    fn size(&self, bytes: u64, unit: u64) -> String {
        if self.options.has("h") { human_size(bytes) } else { (bytes / unit).to_string() }
    }

    /// `also_measured` widen the columns without being printed, as folder operands do in GNU's.
    fn print(&self, call: &mut Call, entries: &[Entry], also_measured: &[Entry]) {
        let quotes = |entry: &Entry| call.stdout_is_terminal && quoted_if_needed(&entry.name) != entry.name;
        let indent = if self.layout != "1" && entries.iter().any(quotes) { " " } else { "" };
        let mut widths = [0; 5];
        for entry in entries.iter().chain(also_measured) {
            for (width, cell) in widths.iter_mut().zip(self.cells(&entry.file)) {
                *width = cell.len().max(*width);
            }
        }
        let describe = |entry: &Entry| {
            let name =
                if quotes(entry) { quoted_if_needed(&entry.name) } else { [indent, &entry.name].concat() };
            self.details(&entry.file, widths, call.caller.now) + &name + &self.suffix(call, entry)
        };
        let items: Vec<String> = entries.iter().map(describe).collect();
        let screen = call.variable("COLUMNS").and_then(|columns| columns.parse().ok()).unwrap_or(80);
        print_in_columns(call, &items, if self.layout == "C" { screen } else { 0 });
    }

    fn cells(&self, file: &Metadata) -> [String; 5] {
        let size = self.size(file.size, 1);
        [file.id.0.to_string(), file.links.to_string(), file.owner.to_string(), file.group.to_string(), size]
    }

    /// What stands before a name.
    fn details(&self, file: &Metadata, widths: [usize; 5], now: i64) -> String {
        let [inode, links, owner, group, size] = self.cells(file);
        let [inode_width, links_width, owner_width, group_width, size_width] = widths;
        let inode = if self.options.has("i") { format!("{inode:>inode_width$} ") } else { String::new() };
        if self.layout != "l" {
            return inode;
        }
        let is_recent = (0..HALF_A_YEAR).contains(&(now - self.time(file)));
        let time = strftime(
            self.time_format.unwrap_or(if is_recent { "%b %e %R" } else { "%b %e  %Y" }),
            self.time(file),
        );
        let mode = mode_text(file);
        format!(
            "{inode}{mode} {links:>links_width$} {owner:owner_width$} {group:group_width$} {size:>size_width$} {time} "
        )
    }

    fn suffix(&self, call: &Call, entry: &Entry) -> String {
        match call.files.read_link(call.caller, &entry.path) {
            Ok(target) if self.layout == "l" => {
                let file = call.files.metadata(call.caller, &entry.path);
                format!(" -> {target}{}", file.map_or("", |file| self.indicator(&file)))
            }
            _ => self.indicator(&entry.file).to_owned(),
        }
    }

    fn indicator(&self, file: &Metadata) -> &'static str {
        match (file.kind, self.options.last_of(&["F", "p"])) {
            (Kind::Folder, Some(_)) => "/",
            (Kind::Link, Some("F")) => "@",
            (Kind::File, Some("F")) if file.mode & 0o111 != 0 => "*",
            _ => "",
        }
    }
}

/// Runs the items down as many columns as fit the screen.
fn print_in_columns(call: &mut Call, items: &[String], screen: usize) {
    let width = |item: &String| item.chars().count() + COLUMN_GAP;
    let column_widths = |rows| items.chunks(rows).map(|column| column.iter().map(width).max().unwrap_or(0));
    let mut row_counts =
        (2..=items.len().min(screen / (1 + COLUMN_GAP))).rev().map(|columns| items.len().div_ceil(columns));
    let rows = row_counts
        .find(|&rows| column_widths(rows).sum::<usize>() - COLUMN_GAP < screen)
        .unwrap_or(items.len());
    let widths: Vec<usize> = column_widths(rows.max(1)).collect();
    for row in 0..rows {
        let mut column_end = 0;
        for (index, column_width) in (row..items.len()).step_by(rows).zip(&widths) {
            call.print(&items[index]);
            if index + rows < items.len() {
                let item_end = column_end + items[index].chars().count();
                column_end += column_width;
                pad(call, item_end, column_end);
            }
        }
        call.print("\n");
    }
}

/// GNU's pads with tabs where it can, but not on a terminal, where it is usually set to colour.
fn pad(call: &mut Call, mut from: usize, to: usize) {
    while from < to {
        let takes_tab = !call.stdout_is_terminal && to / 8 > (from + 1) / 8;
        call.print(if takes_tab { "\t" } else { " " });
        from += if takes_tab { 8 - from % 8 } else { 1 };
    }
}
