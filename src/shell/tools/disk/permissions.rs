//! `chmod`, `chown` and `chgrp`.

use crate::shell::files::{FileError, Kind, Metadata};
use crate::shell::tools::Tool;
use crate::shell::tools::call::{Call, Outcome, Stop, cannot, quoted};
use crate::shell::tools::options::{Options, Style};
use crate::shell::tools::pattern::{take_char, take_while};
use crate::shell::tools::walk::each_child;

pub const CHMOD: Tool = Tool::new("chmod", "MODE FILE...", "R|recursive", chmod).with_style(Style::KnownOnly);
pub const CHOWN: Tool = Tool::new("chown", "[OWNER][:GROUP] FILE...", "R|recursive !cfhHLPv", chown);
pub const CHGRP: Tool = Tool::new("chgrp", "GROUP FILE...", "R|recursive !cfhHLPv", chgrp);

fn chmod(call: &mut Call, options: &Options) -> Outcome {
    let text = &options.expect_operands(2, usize::MAX)?[0];
    if ["-c", "-f", "-v"].contains(&text.as_str()) {
        return Err(Stop::unsupported(&format!("option '{text}'")));
    }
    changed_mode(text, 0, Kind::File, 0).ok_or_else(|| Stop::Usage(format!("invalid mode: ‘{text}’")))?;
    change_each(call, options, "permissions", &|call, name, file| {
        let mode = changed_mode(text, file.mode, file.kind, call.caller.umask);
        call.files.set_mode(call.caller, name, mode.unwrap_or(file.mode))
    })
}

/// Applies an octal mode, or clauses such as `u+x,go-w`.
pub fn changed_mode(text: &str, mut mode: u32, kind: Kind, umask: u32) -> Option<u32> {
    // A folder keeps its set-id bits unless they are named.
    let kept = if kind == Kind::Folder { 0o6000 } else { 0 };
    if text.starts_with(|digit: char| digit.is_ascii_digit()) {
        let octal = u32::from_str_radix(text, 8).ok().filter(|&octal| octal <= 0o7777)?;
        return Some(if text.len() < 5 { octal | mode & kept } else { octal });
    }
    for mut clause in text.split(',') {
        let classes = take_while(&mut clause, |class| "ugoa".contains(class)).chars().map(class_bits);
        let named = classes.fold(0, |all, bits| all | bits);
        let (cleared, settable) = if named == 0 { (0o7777, 0o7777 & !umask) } else { (named, named) };
        loop {
            let operator = take_char(&mut clause)?;
            let letters = take_while(&mut clause, |letter| "rwxXstugo".contains(letter)).chars();
            let bits = letters.fold(0, |all, letter| all | permission_bits(letter, mode, kind)) & settable;
            mode = match operator {
                '+' => mode | bits,
                '-' => mode & !bits,
                '=' => mode & (!cleared | kept) | bits,
                _ => return None,
            };
            if clause.is_empty() {
                break;
            }
        }
    }
    Some(mode)
}

fn class_bits(class: char) -> u32 {
    match class {
        'u' => 0o4700,
        'g' => 0o2070,
        'o' => 0o1007,
        _ => 0o7777,
    }
}

fn permission_bits(letter: char, mode: u32, kind: Kind) -> u32 {
    match letter {
        'r' => 0o444,
        'w' => 0o222,
        'X' if kind != Kind::Folder && mode & 0o111 == 0 => 0,
        'x' | 'X' => 0o111,
        's' => 0o6000,
        't' => 0o1000,
        'u' => (mode >> 6 & 7) * 0o111,
        'g' => (mode >> 3 & 7) * 0o111,
        _ => (mode & 7) * 0o111,
    }
}

fn chown(call: &mut Call, options: &Options) -> Outcome {
    let text = &options.expect_operands(2, usize::MAX)?[0];
    let (owner, group) =
        text.split_once(':').map_or((text.as_str(), None), |(owner, group)| (owner, Some(group)));
    let user =
        (!owner.is_empty()).then(|| call.files.user(owner).ok_or_else(|| format!("invalid user: ‘{text}’")));
    let user = user.transpose()?;
    let group = match group {
        None => None,
        Some("") => user.and_then(|user| user.groups.first()),
        Some(name) => Some(call.files.group(name).ok_or_else(|| format!("invalid group: ‘{text}’"))?),
    };
    let (owner, group) = (user.map(|user| user.name.clone()), group.map(|group| group.name.clone()));
    change_each(call, options, if owner.is_some() { "ownership" } else { "group" }, &|call, name, _| {
        call.files.set_owner(call.caller, name, owner.as_deref(), group.as_deref())
    })
}

fn chgrp(call: &mut Call, options: &Options) -> Outcome {
    let text = &options.expect_operands(2, usize::MAX)?[0];
    let group = call.files.group(text).ok_or_else(|| format!("invalid group: ‘{text}’"))?.name.clone();
    change_each(call, options, "group", &|call, name, _| {
        call.files.set_owner(call.caller, name, None, Some(&group))
    })
}

type Change<'a> = dyn Fn(&mut Call, &str, &Metadata) -> Result<(), FileError> + 'a;

fn change_each(call: &mut Call, options: &Options, what: &str, change: &Change) -> Outcome {
    call.each(&options.operands[1..], &mut |call, name| change_tree(call, options, name, what, change))
}

fn change_tree(call: &mut Call, options: &Options, name: &str, what: &str, change: &Change) -> Outcome {
    let file = match call.files.metadata(call.caller, name) {
        Err(error) if call.assumes(name, error) => return Ok(()),
        found => found.map_err(|error| cannot("access", name, error))?,
    };
    if let Err(error) = change(call, name, &file) {
        call.complain(&format!("changing {what} of {}: {error}", quoted(name)));
    }
    if file.kind != Kind::Folder || !options.has("R") {
        return Ok(());
    }
    each_child(call, name, &mut |call, child| match call.files.read_link(call.caller, child) {
        Ok(_) => Ok(()),
        Err(_) => change_tree(call, options, child, what, change),
    })
}
