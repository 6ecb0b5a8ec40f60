//! `basename`, `dirname`, `realpath` and `readlink`.

use crate::shell::files::{FileError, path};
use crate::shell::tools::Tool;
use crate::shell::tools::call::{Call, Outcome, about};
use crate::shell::tools::options::{Options, Style};

pub const BASENAME: Tool =
    Tool::new("basename", "NAME [SUFFIX]", "a|multiple s|suffix: !z", basename).with_style(Style::Leading);
pub const DIRNAME: Tool = Tool::new("dirname", "NAME...", "!z", dirname);
pub const REALPATH: Tool = Tool::new(
    "realpath",
    "FILE...",
    "e|canonicalize-existing m|canonicalize-missing relative-to: s|strip|no-symlinks !LPqz",
    realpath,
);
pub const READLINK: Tool = Tool::new(
    "readlink",
    "FILE...",
    "e|canonicalize-existing f|canonicalize m|canonicalize-missing n|no-newline !qsvz",
    readlink,
);

fn basename(call: &mut Call, options: &Options) -> Outcome {
    let (names, suffix) = match options.last_of(&["a", "s"]) {
        Some(_) => (options.some_operands()?, options.value("s")),
        None => (&options.expect_operands(1, 2)?[..1], options.operands.get(1).map(String::as_str)),
    };
    for name in names.iter().map(|name| path::base_name(name)) {
        let stem = suffix.and_then(|suffix| name.strip_suffix(suffix)).filter(|stem| !stem.is_empty());
        call.print_line(stem.unwrap_or(name));
    }
    Ok(())
}

fn dirname(call: &mut Call, options: &Options) -> Outcome {
    options.some_operands()?.iter().for_each(|name| call.print_line(path::folder_name(name)));
    Ok(())
}

fn realpath(call: &mut Call, options: &Options) -> Outcome {
    let resolve =
        |call: &mut Call, name: &str| resolve(call, options, name).map_err(|error| about(name, error));
    let base = options.value("relative-to").map(|name| resolve(call, name)).transpose()?;
    call.each(options.some_operands()?, &mut |call, name| {
        let resolved = resolve(call, name)?;
        call.print_line(&base.as_ref().map(|base| relative(&resolved, base)).unwrap_or(resolved));
        Ok(())
    })
}

fn readlink(call: &mut Call, options: &Options) -> Outcome {
    for name in options.some_operands()? {
        let found = match options.last_of(&["e", "f", "m"]) {
            Some(_) => resolve(call, options, name),
            None => call.files.read_link(call.caller, name),
        };
        match found {
            Ok(target) if options.has("n") => call.print(&target),
            Ok(target) => call.print_line(&target),
            Err(_) => call.exit_status = 1,
        }
    }
    Ok(())
}

fn resolve(call: &mut Call, options: &Options, name: &str) -> Result<String, FileError> {
    let written = path::absolute(call.caller.cwd, name);
    let exists = if options.has("e") { call.files.metadata(call.caller, name).map(drop) } else { Ok(()) };
    match exists.and_then(|()| call.files.canonical(call.caller, name)) {
        _ if options.has("s") => Ok(written),
        Err(error) if options.has("m") || call.assumes(name, error) => {
            let known = path::ancestors(&written).filter_map(|above| {
                Some(call.files.canonical(call.caller, above).ok()? + &written[above.len()..])
            });
            Ok(known.last().unwrap_or_else(|| written.clone()))
        }
        resolved => resolved,
    }
}

fn relative(target: &str, base: &str) -> String {
    let shared = path::components(target)
        .zip(path::components(base))
        .take_while(|(left, right)| left == right)
        .count();
    let upwards = path::components(base).skip(shared).map(|_| "..");
    let steps: Vec<&str> = upwards.chain(path::components(target).skip(shared)).collect();
    if steps.is_empty() { ".".to_owned() } else { steps.join("/") }
}
