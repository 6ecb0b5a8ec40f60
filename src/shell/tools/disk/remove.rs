//! `rm` and `rmdir`.

use crate::shell::files::{FileError, Kind, path};
use crate::shell::tools::Tool;
use crate::shell::tools::call::{Call, Outcome, cannot, quoted};
use crate::shell::tools::options::Options;
use crate::shell::tools::walk::each_child;

pub const RM: Tool = Tool::new("rm", "FILE...", "d|dir f|force r|R|recursive v|verbose !iI", rm);
pub const RMDIR: Tool = Tool::new("rmdir", "DIRECTORY...", "ignore-fail-on-non-empty p|parents !v", rmdir);

fn rm(call: &mut Call, options: &Options) -> Outcome {
    let names = options.expect_operands(usize::from(!options.has("f")), usize::MAX)?;
    call.each(names, &mut |call, name| match path::base_name(name) {
        "." | ".." if options.has("r") => {
            Err(format!("refusing to remove '.' or '..' directory: skipping {}", quoted(name)).into())
        }
        "/" if options.has("r") => Err("it is dangerous to operate recursively on '/'".into()),
        _ => remove(call, options, name),
    })
}

fn remove(call: &mut Call, options: &Options, name: &str) -> Outcome {
    let failure = |error| cannot("remove", name, error);
    let file = match call.files.link_metadata(call.caller, name) {
        Err(FileError::NotFound | FileError::NotAFolder) if options.has("f") => return Ok(()),
        Err(error) if call.assumes(name, error) => return Ok(()),
        found => found.map_err(failure)?,
    };
    let is_folder = file.kind == Kind::Folder;
    if is_folder && options.has("r") {
        call.files.list(call.caller, name).map_err(failure)?;
        each_child(call, name, &mut |call, child| remove(call, options, child))?;
        // Whatever is left has been reported already.
        if call.files.list(call.caller, name).is_ok_and(|names| !names.is_empty()) {
            return Ok(());
        }
    }
    let removed = match is_folder {
        true if options.last_of(&["d", "r"]).is_none() => Err(FileError::IsAFolder),
        true => call.files.remove_folder(call.caller, name),
        false => call.files.remove_file(call.caller, name),
    };
    removed.map_err(failure)?;
    if options.has("v") {
        call.print_line(&format!("removed {}{}", if is_folder { "directory " } else { "" }, quoted(name)));
    }
    Ok(())
}

fn rmdir(call: &mut Call, options: &Options) -> Outcome {
    call.each(options.some_operands()?, &mut |call, name| {
        let mut folders: Vec<&str> =
            if options.has("p") { path::ancestors(name).collect() } else { Vec::new() };
        folders.pop();
        for folder in [name].into_iter().chain(folders.into_iter().rev()) {
            match call.files.remove_folder(call.caller, folder) {
                Err(FileError::NotEmpty) if options.has("ignore-fail-on-non-empty") => break,
                Err(error) if !call.assumes(folder, error) => {
                    let sort = if folder == name { "" } else { "directory " };
                    return Err(format!("failed to remove {sort}{}: {error}", quoted(folder)).into());
                }
                _ => {}
            }
        }
        Ok(())
    })
}
