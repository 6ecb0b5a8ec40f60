//! `nano`, `vi` and `vim`: they ask the page to open a file in its editor.

use super::Context;
use crate::shell::files::{FileError, path};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EditRequest {
    /// Absolute.
    pub path: String,
    /// Who opened it, and so who saves it.
    pub user: String,
    /// Empty for a new file.
    pub text: String,
    /// Tells two requests for one file apart.
    pub serial: u32,
}

pub fn run(context: &mut Context) -> u8 {
    let name = context.name().to_owned();
    let arguments = context.arguments.clone();
    let file = match &*arguments {
        [file] if !file.starts_with(['-', '+']) => file,
        _ => {
            return context
                .fail(&format!("{name}: the playground opens one file, with no options: {name} FILE"));
        }
    };
    if !context.cluster.system.is_terminal(context.pid, 1) {
        return context.fail(&format!("{name}: standard output is not a terminal"));
    }
    let text = match context.read_file(file) {
        Ok(text) => text,
        Err(FileError::NotFound) => String::new(),
        Err(error) => return context.fail(&format!("{name}: {file}: {error}")),
    };
    let serial = context.cluster.edit_request.as_ref().map_or(1, |last| last.serial + 1);
    let path = path::absolute(&context.process.cwd, file);
    context.cluster.edit_request =
        Some(EditRequest { path, user: context.process.user.clone(), text, serial });
    0
}
