//! `mkdir`, `touch`, `truncate` and `mktemp`.

use super::permissions::changed_mode;
use crate::shell::files::{Caller, FileError, Kind, OpenMode, path};
use crate::shell::tools::Tool;
use crate::shell::tools::call::{Call, Outcome, Stop, cannot, quoted};
use crate::shell::tools::date::{parse_date, strftime};
use crate::shell::tools::options::Options;
use crate::units::parse_bytes;

pub const MKDIR: Tool = Tool::new("mkdir", "DIRECTORY...", "m|mode: p|parents v|verbose !Z", mkdir);
pub const TOUCH: Tool = Tool::new("touch", "FILE...", "a c|no-create d|date: m r|reference: t: !fh", touch);
pub const TRUNCATE: Tool = Tool::new("truncate", "FILE...", "s|size: !cor", truncate);
pub const MKTEMP: Tool =
    Tool::new("mktemp", "[TEMPLATE]", "d|directory p: suffix: t tmpdir? u|dry-run !q", mktemp);

fn mkdir(call: &mut Call, options: &Options) -> Outcome {
    let umask = call.caller.umask;
    let mode = options.value("m").map(|text| changed_mode(text, 0o777, Kind::Folder, umask).ok_or(text));
    let mode = mode.transpose().map_err(|text| format!("invalid mode ‘{text}’"))?;
    call.each(options.some_operands()?, &mut |call, folder| {
        let failure = |name, error| Stop::Failure(format!("cannot create directory ‘{name}’: {error}"));
        let steps: Vec<&str> = if options.has("p") && !folder.is_empty() {
            let is_missing = |step: &&str| !call.files.is_folder(call.caller, step);
            path::ancestors(folder).skip_while(|step| !is_missing(step)).collect()
        } else {
            vec![folder]
        };
        for (index, step) in steps.iter().enumerate() {
            match make_folder(call, step) {
                Ok(()) if options.has("v") => {
                    call.print_line(&format!("mkdir: created directory {}", quoted(step)))
                }
                Ok(()) => {}
                Err(_) if options.has("p") && call.files.is_folder(call.caller, step) => {}
                Err(FileError::AlreadyExists) if index + 1 < steps.len() => {
                    return Err(failure(step, FileError::NotAFolder));
                }
                Err(error) => return Err(failure(step, error)),
            }
        }
        let mode = mode.filter(|_| !steps.is_empty());
        mode.map_or(Ok(()), |mode| call.files.set_mode(call.caller, folder, mode))
            .map_err(|error| failure(&folder, error))
    })
}

/// `mkdir -p /data/runs` is refused at `/`, unless `/data` is taken to be there already.
fn make_folder(call: &mut Call, folder: &str) -> Result<(), FileError> {
    call.assume_folder(path::folder_name(folder));
    match call.files.create_folder(call.caller, folder) {
        Err(FileError::PermissionDenied) if call.assumes(folder, FileError::NotFound) => {
            call.files.assume_folder(call.caller, folder)
        }
        made => made,
    }
}

fn touch(call: &mut Call, options: &Options) -> Outcome {
    if options.operands.is_empty() {
        return Err(Stop::Usage("missing file operand".to_owned()));
    }
    let time = chosen_time(call, options)?;
    let only = |name, other| (options.has(name) || !options.has(other)).then_some(time);
    call.each(&options.operands, &mut |call, name| {
        if call.files.metadata(call.caller, name).is_err() {
            if options.has("c") {
                return Ok(());
            }
            call.open_sink(name, OpenMode::Append).map_err(|error| cannot("touch", name, error))?;
        }
        call.files.set_times(call.caller, name, only("a", "m"), only("m", "a")).map_err(|error| match error {
            FileError::NotPermitted => format!("setting times of {}: {error}", quoted(name)).into(),
            _ => cannot("touch", name, error).into(),
        })
    })
}

fn chosen_time(call: &Call, options: &Options) -> Outcome<i64> {
    let reference = |name| {
        let file = call.files.metadata(call.caller, name);
        file.map(|file| file.modified)
            .map_err(|error| format!("failed to get attributes of {}: {error}", quoted(name)))
    };
    let base = options.value("r").map_or(Ok(call.caller.now), reference)?;
    let (text, time) = match (options.value("d"), options.value("t")) {
        (Some(text), _) => (text, parse_date(text, base)),
        (_, Some(text)) => (text, parse_stamp(text, base)),
        _ => return Ok(base),
    };
    time.ok_or_else(|| format!("invalid date format ‘{text}’").into())
}

/// `[[CC]YY]MMDDhhmm[.ss]`
fn parse_stamp(text: &str, now: i64) -> Option<i64> {
    let (digits, seconds) = text.split_once('.').unwrap_or((text, "00"));
    let (year, rest) = digits.split_at_checked(digits.len().checked_sub(8)?)?;
    let year = if year.is_empty() { &strftime("%Y", now) } else { year };
    let [month, day, hour, minute] = [0, 2, 4, 6].map(|start| rest.get(start..start + 2).unwrap_or_default());
    parse_date(&format!("{month}/{day}/{year} {hour}:{minute}:{seconds}"), now)
}

/// Growth is virtual, which makes this the way to try a quota.
fn truncate(call: &mut Call, options: &Options) -> Outcome {
    let text = options.value("s").ok_or_else(|| Stop::Usage("you must specify ‘--size’".to_owned()))?;
    let size = parse_bytes(text).ok_or_else(|| format!("Invalid number: ‘{text}’"))?;
    call.each(options.some_operands()?, &mut |call, name| {
        let resize = |call: &mut Call| {
            call.open_sink(name, OpenMode::Append)?;
            let mut bytes = call.files.read(call.caller, name)?;
            bytes.truncate(size.try_into().unwrap_or(usize::MAX));
            call.files.write_sized(call.caller, name, &bytes, size)
        };
        resize(call).map_err(|error| match error {
            FileError::QuotaExceeded | FileError::NoSpace => {
                format!("failed to truncate {} at {size} bytes: {error}", quoted(name)).into()
            }
            _ => format!("cannot open {} for writing: {error}", quoted(name)).into(),
        })
    })
}

fn mktemp(call: &mut Call, options: &Options) -> Outcome {
    let given = options.expect_operands(0, 1)?.first();
    let template = given.map_or("tmp.XXXXXXXXXX", String::as_str);
    let (pattern, suffix) = template.split_at(template.rfind('X').map_or(0, |last| last + 1));
    let prefix = pattern.trim_end_matches('X');
    let length = pattern.len() - prefix.len();
    if length < 3 {
        return Err(format!("too few X's in template ‘{template}’").into());
    }
    let folder = match options.value("p").or(options.value("tmpdir")) {
        None if given.is_some() && !options.has("t") => "",
        chosen => [chosen, call.variable("TMPDIR")]
            .into_iter()
            .flatten()
            .find(|name| !name.is_empty())
            .unwrap_or("/tmp"),
    };
    let extra = options.value("suffix").unwrap_or_default();
    let name_with = |middle: &str| path::join(folder, &format!("{prefix}{middle}{suffix}{extra}"));
    let mut seed = call.files.next_id().0 ^ (call.caller.now as u64).rotate_left(32);
    let name = loop {
        call.spend_on_file()?;
        let name = name_with(&random_letters(&mut seed, length));
        if call.files.link_metadata(call.caller, &name).is_err() {
            break name;
        }
    };
    call.assume_folder(path::folder_name(&name));
    let private = Caller { umask: 0o077, ..call.caller };
    let (made, sort) = match options.has("d") {
        _ if options.has("u") => (Ok(()), ""),
        true => (call.files.create_folder(private, &name), "directory"),
        false => (call.files.append(private, &name, &[]), "file"),
    };
    made.map_err(|error| {
        format!("failed to create {sort} via template ‘{}’: {error}", name_with(&"X".repeat(length)))
    })?;
    call.print_line(&name);
    Ok(())
}

/// They only have to look random, and to be the same when a session is replayed.
fn random_letters(seed: &mut u64, length: usize) -> String {
    const LETTERS: &[u8; 62] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    let mut next = || {
        *seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        char::from(LETTERS[(*seed >> 33) as usize % LETTERS.len()])
    };
    (0..length).map(|_| next()).collect()
}
