//! `cp`, `mv` and `ln`: the tools that take sources and a destination.

use crate::shell::files::{FileError, Kind, Metadata, OpenMode, path};
use crate::shell::tools::Tool;
use crate::shell::tools::call::{Call, Outcome, Stop, cannot, quoted};
use crate::shell::tools::options::Options;
use crate::shell::tools::walk::each_child;

pub const CP: Tool = Tool::new(
    "cp",
    "SOURCE... DESTINATION",
    "a|archive f|force L|dereference n|no-clobber P|d|no-dereference p|preserve r|R|recursive \
     T|no-target-directory t|target-directory: u|update v|verbose !bHilsSxZ",
    |call, options| transfer_each(call, options, cp),
);
pub const MV: Tool = Tool::new(
    "mv",
    "SOURCE... DESTINATION",
    "f|force n|no-clobber T|no-target-directory t|target-directory: u|update v|verbose !biSZ",
    |call, options| transfer_each(call, options, mv),
);
pub const LN: Tool = Tool::new(
    "ln",
    "TARGET... [NAME]",
    "f|force n|no-dereference s|symbolic T|no-target-directory t|target-directory: v|verbose !bdFiLPrS",
    |call, options| transfer_each(call, options, ln),
);

type Transfer = fn(&mut Call, &Options, &str, &str) -> Outcome;

/// Calls `transfer` with each source and the full path that it is to have.
fn transfer_each(call: &mut Call, options: &Options, transfer: Transfer) -> Outcome {
    let is_ln = call.tool.name == "ln";
    let (sources, destination) = match (options.operands.as_slice(), options.value("t")) {
        ([], _) => return Err(Stop::Usage("missing file operand".to_owned())),
        (sources, Some(folder)) => (sources, folder),
        (sources @ [_], None) if is_ln => (sources, "."),
        ([only], None) => {
            return Err(Stop::Usage(format!("missing destination file operand after {}", quoted(only))));
        }
        ([sources @ .., last], None) => (sources, last.as_str()),
    };
    let needs_folder = sources.len() > 1 || options.has("t");
    let wants_folder = needs_folder || destination.ends_with('/');
    call.assume_folder(if wants_folder { destination } else { path::folder_name(destination) });
    let keeps_link = is_ln && options.has("n") && call.files.read_link(call.caller, destination).is_ok();
    let is_folder = !options.has("T") && !keeps_link && call.files.is_folder(call.caller, destination);
    if needs_folder && !is_folder {
        let error = call.files.metadata(call.caller, destination).err().unwrap_or(FileError::NotAFolder);
        return Err(format!("target {}: {error}", quoted(destination)).into());
    }
    call.each(sources, &mut |call, source| match is_folder {
        true => transfer(call, options, source, &path::join(destination, path::base_name(source))),
        false => transfer(call, options, source, destination),
    })
}

fn cp(call: &mut Call, options: &Options, source: &str, target: &str) -> Outcome {
    let recursive = options.last_of(&["a", "r"]).is_some();
    let follows = options.last_of(&["a", "L", "P"]).map_or(!recursive, |name| name == "L");
    let found = if follows {
        call.files.metadata(call.caller, source)
    } else {
        call.files.link_metadata(call.caller, source)
    };
    let file = match found {
        Err(error) if call.assumes(source, error) => return stand_in(call, target, recursive),
        found => found.map_err(|error| cannot("stat", source, error))?,
    };
    if file.kind == Kind::Folder && !recursive {
        return Err(format!("-r not specified; omitting directory {}", quoted(source)).into());
    }
    let existing = call.files.metadata(call.caller, target).ok();
    if file.kind != Kind::Folder && is_kept(options, &file, existing.as_ref()) {
        return Ok(());
    }
    refuse_clash(source, &file, target, existing.as_ref())?;
    if options.has("v") && (file.kind != Kind::Folder || existing.is_none()) {
        call.print_line(&format!("{} -> {}", quoted(source), quoted(target)));
    }
    match file.kind {
        Kind::Link => return copy_link(call, source, target),
        Kind::Folder => copy_folder(call, options, source, target)?,
        Kind::File | Kind::Device => copy_file(call, options, source, target, &file)?,
    }
    let preserves = options.last_of(&["a", "p"]).is_some();
    let attributes = match existing {
        _ if preserves => preserve(call, target, &file),
        None => call.files.set_mode(call.caller, target, file.mode & 0o777 & !call.caller.umask),
        Some(_) => Ok(()),
    };
    attributes.map_err(|error| format!("preserving times for {}: {error}", quoted(target)).into())
}

/// The copy of something that is only taken to exist is an empty file or folder.
fn stand_in(call: &mut Call, target: &str, as_folder: bool) -> Outcome {
    let made = match as_folder {
        _ if call.files.metadata(call.caller, target).is_ok() => Ok(()),
        true => call.files.create_folder(call.caller, target),
        false => call.files.append(call.caller, target, &[]),
    };
    made.map_err(|error| cannot("create", target, error).into())
}

fn is_kept(options: &Options, source: &Metadata, existing: Option<&Metadata>) -> bool {
    existing
        .is_some_and(|existing| options.has("n") || options.has("u") && existing.modified >= source.modified)
}

fn refuse_clash(source: &str, file: &Metadata, target: &str, existing: Option<&Metadata>) -> Outcome {
    let Some(existing) = existing else { return Ok(()) };
    let (source, target) = (quoted(source), quoted(target));
    Err(Stop::Failure(match (file.kind == Kind::Folder, existing.kind == Kind::Folder) {
        _ if file.id == existing.id => format!("{source} and {target} are the same file"),
        (true, false) => format!("cannot overwrite non-directory {target} with directory {source}"),
        (false, true) if file.kind != Kind::Link => {
            format!("cannot overwrite directory {target} with non-directory")
        }
        _ => return Ok(()),
    }))
}

fn copy_link(call: &mut Call, source: &str, target: &str) -> Outcome {
    let text = call.files.read_link(call.caller, source).map_err(|error| cannot("stat", source, error))?;
    // Should the old name not go, making the new one says so.
    call.files.remove_file(call.caller, target).ok();
    let made = call.files.create_symbolic_link(call.caller, &text, target);
    made.map_err(|error| cannot("create symbolic link", target, error).into())
}

fn copy_folder(call: &mut Call, options: &Options, source: &str, target: &str) -> Outcome {
    let real = |name| call.files.canonical(call.caller, name).map(|name| path::join(&name, ""));
    if real(target).is_ok_and(|inner| real(source).is_ok_and(|outer| inner.starts_with(&outer))) {
        return Err(
            format!("cannot copy a directory, {}, into itself, {}", quoted(source), quoted(target)).into()
        );
    }
    if !call.files.is_folder(call.caller, target) {
        call.files
            .create_folder(call.caller, target)
            .map_err(|error| cannot("create directory", target, error))?;
    }
    each_child(call, source, &mut |call, child| {
        cp(call, options, child, &path::join(target, path::base_name(child)))
    })
}

fn copy_file(call: &mut Call, options: &Options, source: &str, target: &str, file: &Metadata) -> Outcome {
    let bytes =
        call.read(source)?.map_err(|error| format!("cannot open {} for reading: {error}", quoted(source)))?;
    let mut opened = call.files.open(call.caller, target, OpenMode::Truncate);
    if opened.is_err() && options.has("f") && call.files.remove_file(call.caller, target).is_ok() {
        opened = call.files.open(call.caller, target, OpenMode::Truncate);
    }
    let as_reported = |error| if error == FileError::IsAFolder { FileError::NotAFolder } else { error };
    let mut copy = opened.map_err(|error| cannot("create regular file", target, as_reported(error)))?;
    let written = call.files.write_to(&mut copy, &bytes, call.caller.now);
    let written = written
        .and_then(|()| call.files.set_virtual_size(call.caller, target, file.size - bytes.len() as u64));
    let written = written.and_then(|()| match file.count {
        1 => Ok(()),
        count => call.files.set_count(call.caller, target, count),
    });
    written.map_err(|error| format!("error writing {}: {error}", quoted(target)).into())
}

fn preserve(call: &mut Call, target: &str, original: &Metadata) -> Result<(), FileError> {
    let caller = call.caller;
    call.files.set_times(caller, target, Some(original.accessed), Some(original.modified))?;
    if caller.is_root() {
        call.files.set_owner(caller, target, Some(&original.owner), Some(&original.group))?;
    }
    call.files.set_mode(caller, target, original.mode)
}

fn mv(call: &mut Call, options: &Options, source: &str, target: &str) -> Outcome {
    let file = match call.files.link_metadata(call.caller, source) {
        Err(error) if call.assumes(source, error) => {
            return stand_in(call, target, !path::base_name(source).contains('.'));
        }
        found => found.map_err(|error| cannot("stat", source, error))?,
    };
    let existing = call.files.link_metadata(call.caller, target).ok();
    if is_kept(options, &file, existing.as_ref()) {
        return Ok(());
    }
    refuse_clash(source, &file, target, existing.as_ref())?;
    let (from, to) = (quoted(source), quoted(target));
    call.files.rename(call.caller, source, target).map_err(|error| match error {
        FileError::InvalidArgument => format!("cannot move {from} to a subdirectory of itself, {to}"),
        _ => format!("cannot move {from} to {to}: {error}"),
    })?;
    if options.has("v") {
        call.print_line(&format!("renamed {from} -> {to}"));
    }
    Ok(())
}

fn ln(call: &mut Call, options: &Options, source: &str, name: &str) -> Outcome {
    let is_symbolic = options.has("s");
    if !is_symbolic {
        match call.files.link_metadata(call.caller, source) {
            Err(error) if call.assumes(source, error) => return stand_in(call, name, false),
            Err(error) => return Err(format!("failed to access {}: {error}", quoted(source)).into()),
            Ok(file) if file.kind == Kind::Folder => {
                return Err(format!("{source}: hard link not allowed for directory").into());
            }
            Ok(_) => {}
        }
    }
    if options.has("f") && call.files.link_metadata(call.caller, name).is_ok() {
        if path::absolute(call.caller.cwd, source) == path::absolute(call.caller.cwd, name) {
            return Err(format!("{} and {} are the same file", quoted(source), quoted(name)).into());
        }
        call.files.remove_file(call.caller, name).map_err(|error| cannot("remove", name, error))?;
    }
    let (made, sort, arrow) = match is_symbolic {
        true => (call.files.create_symbolic_link(call.caller, source, name), "symbolic", "->"),
        false => (call.files.create_hard_link(call.caller, source, name), "hard", "=>"),
    };
    made.map_err(|error| format!("failed to create {sort} link {}: {error}", quoted(name)))?;
    if options.has("v") {
        call.print_line(&format!("{} {arrow} {}", quoted(name), quoted(source)));
    }
    Ok(())
}
