//! `diff` and `cmp`, for two files.

use std::ops::Range;

use crate::shell::files::path;
use crate::shell::tools::Tool;
use crate::shell::tools::call::{Call, Outcome, Stop, is_stdin};
use crate::shell::tools::date::strftime;
use crate::shell::tools::options::Options;

pub const DIFF: Tool = Tool::new(
    "diff",
    "FILE1 FILE2",
    "q|brief s|report-identical-files u|unified !abBcCdeEiINprtTUwWxXyZ",
    diff,
)
.failing_with(2);
pub const CMP: Tool = Tool::new("cmp", "FILE1 FILE2", "s|quiet|silent !biln", cmp).failing_with(2);

const CONTEXT: usize = 3;

/// Lines of the old file that give way to lines of the new.
struct Change {
    old: Range<usize>,
    new: Range<usize>,
}

fn diff(call: &mut Call, options: &Options) -> Outcome {
    let given = options.expect_operands(2, 2)?;
    let within_folder = |name: &String, other: &str| match call.files.is_folder(call.caller, name) {
        true if call.files.is_folder(call.caller, other) => Err(Stop::unsupported("comparing directories")),
        true => Ok(path::join(name, path::base_name(other))),
        false => Ok(name.clone()),
    };
    let names = [within_folder(&given[0], &given[1])?, within_folder(&given[1], &given[0])?];
    let texts = [call.read_text(&names[0])?, call.read_text(&names[1])?];
    let differs = texts[0] != texts[1];
    call.exit_status = differs.into();
    if options.has(if differs { "q" } else { "s" }) {
        call.print_line(&format!(
            "Files {} and {} {}",
            names[0],
            names[1],
            if differs { "differ" } else { "are identical" }
        ));
    } else if differs {
        let [old, new] = texts.each_ref().map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        let changes = changes(call, &old, &new)?;
        if options.has("u") {
            print_heading(call, "---", &names[0]);
            print_heading(call, "+++", &names[1]);
            let is_near = |left: &Change, right: &Change| right.old.start - left.old.end <= 2 * CONTEXT;
            changes.chunk_by(is_near).for_each(|hunk| print_unified(call, hunk, &old, &new));
        } else {
            changes.iter().for_each(|change| print_plain(call, change, &old, &new));
        }
    }
    Ok(())
}

/// The changes that keep a longest common subsequence of the lines.
fn changes(call: &mut Call, old: &[&str], new: &[&str]) -> Outcome<Vec<Change>> {
    let start = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let (old, new) = (&old[start..], &new[start..]);
    let same_end = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
    let (old, new) = (&old[..old.len() - same_end], &new[..new.len() - same_end]);
    let width = new.len() + 1;
    call.spend(width.saturating_mul(old.len() + 1) / 2)?;
    call.spend_on_pairs(old.iter().map(|line| line.len()).sum::<usize>() / 8, new.len())?;
    // How many lines the two rests have in common, from each pair of positions.
    let mut common = vec![0_u32; width * (old.len() + 1)];
    for row in (0..old.len()).rev() {
        for column in (0..new.len()).rev() {
            let at = row * width + column;
            common[at] = if old[row] == new[column] {
                common[at + width + 1] + 1
            } else {
                common[at + width].max(common[at + 1])
            };
        }
    }
    let (mut changes, mut row, mut column) = (Vec::new(), 0, 0);
    while row < old.len() || column < new.len() {
        let (first_row, first_column) = (row, column);
        while old.get(row) != new.get(column) {
            let at = row * width + column;
            if column == new.len() || row < old.len() && common[at + width] >= common[at + 1] {
                row += 1;
            } else {
                column += 1;
            }
        }
        if (row, column) != (first_row, first_column) {
            changes.push(Change {
                old: start + first_row..start + row,
                new: start + first_column..start + column,
            });
        }
        (row, column) = (row + 1, column + 1);
    }
    Ok(changes)
}

fn print_plain(call: &mut Call, change: &Change, old: &[&str], new: &[&str]) {
    let span = |lines: &Range<usize>| match lines.len() {
        0 | 1 => lines.end.to_string(),
        _ => format!("{},{}", lines.start + 1, lines.end),
    };
    let letter = match (change.old.len(), change.new.len()) {
        (0, _) => 'a',
        (_, 0) => 'd',
        _ => 'c',
    };
    call.print_line(&format!("{}{letter}{}", span(&change.old), span(&change.new)));
    print_lines(call, "< ", &old[change.old.clone()]);
    if letter == 'c' {
        call.print_line("---");
    }
    print_lines(call, "> ", &new[change.new.clone()]);
}

fn print_heading(call: &mut Call, mark: &str, name: &str) {
    let file = call.files.metadata(call.caller, name).ok().filter(|_| !is_stdin(name));
    let time = strftime("%F %T.%N %z", file.map_or(call.caller.now, |file| file.modified));
    call.print_line(&format!("{mark} {name}\t{time}"));
}

fn print_unified(call: &mut Call, hunk: &[Change], old: &[&str], new: &[&str]) {
    let (first, last) = (&hunk[0], &hunk[hunk.len() - 1]);
    let (before, after) = (first.old.start.min(CONTEXT), (old.len() - last.old.end).min(CONTEXT));
    let span = |start: usize, end: usize| match end + after - (start - before) {
        0 => format!("{start},0"),
        1 => (end + after).to_string(),
        count => format!("{},{count}", start - before + 1),
    };
    call.print_line(&format!(
        "@@ -{} +{} @@",
        span(first.old.start, last.old.end),
        span(first.new.start, last.new.end)
    ));
    let mut shown_to = first.old.start - before;
    for change in hunk {
        print_lines(call, " ", &old[shown_to..change.old.start]);
        print_lines(call, "-", &old[change.old.clone()]);
        print_lines(call, "+", &new[change.new.clone()]);
        shown_to = change.old.end;
    }
    print_lines(call, " ", &old[shown_to..shown_to + after]);
}

fn print_lines(call: &mut Call, mark: &str, lines: &[&str]) {
    for line in lines {
        call.print(
            &[mark, line, if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" }]
                .concat(),
        );
    }
}

fn cmp(call: &mut Call, options: &Options) -> Outcome {
    let names = options.expect_operands(2, 2)?;
    let (left, right) = (call.read_text(&names[0])?, call.read_text(&names[1])?);
    call.exit_status = u8::from(left != right);
    if left == right || options.has("s") {
        return Ok(());
    }
    let same = left.bytes().zip(right.bytes()).take_while(|(left, right)| left == right).count();
    let lines = left.bytes().take(same).filter(|&byte| byte == b'\n').count();
    let (shorter, name) = if left.len() < right.len() { (&left, &names[0]) } else { (&right, &names[1]) };
    match shorter.len() {
        0 => call.warn(&format!("EOF on {name} which is empty")),
        length if length > same => call.print_line(&format!(
            "{} {} differ: byte {}, line {}",
            names[0],
            names[1],
            same + 1,
            lines + 1
        )),
        _ if shorter.ends_with('\n') => call.warn(&format!("EOF on {name} after byte {same}, line {lines}")),
        _ => call.warn(&format!("EOF on {name} after byte {same}, in line {}", lines + 1)),
    }
    Ok(())
}
