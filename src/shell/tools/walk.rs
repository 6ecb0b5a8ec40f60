//! Visits everything below a folder, in name order, without following symbolic links.

use super::call::{Call, Outcome, cannot};
use crate::shell::files::{Kind, Metadata, path};

pub struct Visit<'a> {
    pub path: &'a str,
    pub file: &'a Metadata,
}

/// Says whether to enter what it was shown, should that be a folder.
type Visitor<'a> = dyn FnMut(&mut Call, &Visit) -> Outcome<bool> + 'a;

/// Shows the visitor each folder before its contents. Failures below the top are reported and passed over.
pub fn walk(call: &mut Call, path: &str, visitor: &mut Visitor) -> Outcome {
    let file = match call.files.link_metadata(call.caller, path) {
        Err(error) if call.assumes(path, error) => return Ok(()),
        found => found.map_err(|error| cannot("access", path, error))?,
    };
    if visitor(call, &Visit { path, file: &file })? && file.kind == Kind::Folder {
        each_child(call, path, &mut |call, child| walk(call, child, visitor))?;
    }
    Ok(())
}

/// Runs `action` on the path of everything in a folder, carrying on after a failure.
pub fn each_child(
    call: &mut Call,
    folder: &str,
    action: &mut dyn FnMut(&mut Call, &str) -> Outcome,
) -> Outcome {
    let names =
        call.files.list(call.caller, folder).map_err(|error| cannot("read directory", folder, error))?;
    let children: Vec<String> = names.iter().map(|name| path::join(folder, name)).collect();
    call.each(&children, action)
}
