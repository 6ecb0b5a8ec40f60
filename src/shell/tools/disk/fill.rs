//! `fallocate` and `dd`: the usual ways to make a large file. Its size takes no memory.

use crate::shell::files::{FileError, OpenMode};
use crate::shell::tools::call::{Call, Outcome, Stop, quoted};
use crate::shell::tools::options::Options;
use crate::shell::tools::{Stream, Tool};
use crate::units::parse_bytes;

pub const FALLOCATE: Tool = Tool::new("fallocate", "FILE", "l|length: !cdinopvxz", fallocate);
pub const DD: Tool = Tool::new("dd", "if=/dev/zero of=FILE [bs=SIZE] [count=NUMBER]", "", dd);

fn fallocate(call: &mut Call, options: &Options) -> Outcome {
    let text = options.value("l").ok_or("no length argument specified")?;
    let size = parse_bytes(text).filter(|&size| size > 0).ok_or("invalid length value specified")?;
    let name = &options.expect_operands(1, 1)?[0];
    call.open_sink(name, OpenMode::Append).map_err(|error| format!("cannot open {name}: {error}"))?;
    let mut grow = || {
        let (old, bytes) =
            (call.files.metadata(call.caller, name)?.size, call.files.read(call.caller, name)?);
        call.files.write_sized(call.caller, name, &bytes, size.max(old))
    };
    grow().map_err(|error: FileError| format!("fallocate failed: {error}").into())
}

/// Like the real one, it writes as many blocks as fit.
fn dd(call: &mut Call, options: &Options) -> Outcome {
    let value = |key: &str| options.operands.iter().rev().find_map(|word| word.strip_prefix(key));
    let is_known = |word: &&String| {
        ["if=", "of=", "bs=", "count=", "status=", "oflag=", "conv=f"].iter().any(|key| word.starts_with(key))
    };
    if let Some(other) = options.operands.iter().find(|word| !is_known(word)) {
        return Err(Stop::unsupported(other));
    }
    let (Some("/dev/zero" | "/dev/urandom" | "/dev/random"), Some(name)) = (value("if="), value("of="))
    else {
        return Err(Stop::unsupported("anything but if=/dev/zero of=FILE"));
    };
    let number = |key, default| {
        value(key).map_or(Ok(default), |text| parse_bytes(text).ok_or(format!("invalid number: ‘{text}’")))
    };
    let (block, wanted) = (number("bs=", 512)?.max(1), number("count=", u64::MAX)?);
    call.open_sink(name, OpenMode::Truncate)
        .map_err(|error| format!("failed to open {}: {error}", quoted(name)))?;
    let mut write =
        |blocks: u64| call.files.set_virtual_size(call.caller, name, blocks.saturating_mul(block));
    let (failure, mut done, mut too_many) = (write(wanted).err(), 0, wanted);
    while failure.is_some() && too_many - done > 1 {
        let middle = done + (too_many - done) / 2;
        *(if write(middle).is_ok() { &mut done } else { &mut too_many }) = middle;
    }
    let done = if failure.is_some() { done } else { wanted };
    failure.inspect(|error| call.complain(&format!("error writing {}: {error}", quoted(name))));
    if value("status=") != Some("none") {
        let report = format!(
            "{done}+0 records in\n{done}+0 records out\n{} bytes copied\n",
            done.saturating_mul(block)
        );
        call.write(Stream::Stderr, report.as_bytes());
    }
    Ok(())
}
