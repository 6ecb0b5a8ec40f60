//! `module initadd`, `initrm` and `initlist`: the `module load` line of `~/.bashrc`.

use super::loaded::short_name;
use crate::commands::Context;
use crate::shell::files::{FileError, path};

const LOAD: &str = "module load ";

pub fn edit(context: &mut Context, verb: &str, names: &[&str]) -> Result<String, String> {
    let file = path::join(context.variable("HOME").unwrap_or("/"), ".bashrc");
    let failure = |error: FileError| format!("ERROR: {file}: {error}\n");
    let text = match context.read_file(&file) {
        Err(FileError::NotFound) => String::new(),
        read => read.map_err(failure)?,
    };
    let mut lines: Vec<&str> = text.lines().collect();
    // A line that does more than name modules is the user's own business.
    let is_plain = |line: &&str| line.starts_with(LOAD) && !line.contains([';', '&', '|', '#', '>', '\\']);
    let place = lines.iter().position(is_plain);
    let mut listed: Vec<&str> =
        place.iter().flat_map(|&at| lines[at][LOAD.len()..].split_whitespace()).collect();
    if verb == "initlist" {
        return Ok(format!(
            "bash initialization file $HOME/.bashrc loads modules:\n\t{}\n",
            listed.join(" ")
        ));
    }
    listed.retain(|old| names.iter().all(|name| short_name(name) != short_name(old)));
    listed.extend(names.iter().filter(|_| verb == "initadd"));
    let line = format!("{LOAD}{}", listed.join(" "));
    let replaced = place.map_or(lines.len()..lines.len(), |at| at..at + 1);
    lines.splice(replaced, Some(line.as_str()).filter(|_| !listed.is_empty()));
    context
        .write_file(&file, &lines.iter().map(|line| format!("{line}\n")).collect::<String>())
        .map_err(failure)?;
    Ok(String::new())
}
