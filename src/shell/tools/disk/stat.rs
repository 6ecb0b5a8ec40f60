//! `stat` and `file`.

use super::describe::mode_text;
use crate::shell::files::{Kind, Metadata};
use crate::shell::tools::Tool;
use crate::shell::tools::call::{Call, Outcome, Stop, cannot, quoted};
use crate::shell::tools::date::strftime;
use crate::shell::tools::options::Options;
use crate::shell::tools::printf::{Spec, unescape_text};

pub const STAT: Tool = Tool::new("stat", "FILE...", "c|format: L|dereference printf: !ft", stat);
pub const FILE: Tool = Tool::new("file", "FILE...", "b|brief !ikLsz", file);

const FULL_FORMAT: &str = "  Size: %-10s\tBlocks: %-10b IO Block: %-6o %F\nDevice: 0,1\tInode: %-11i Links: %h\n\
    Access: (%04a/%A)  Uid: (%5u/%8U)   Gid: (%5g/%8G)\nAccess: %x\nModify: %y\nChange: %z\n Birth: %w\n";

fn stat(call: &mut Call, options: &Options) -> Outcome {
    let format = match (options.value("c"), options.value("printf")) {
        (Some(format), _) => format!("{format}\n"),
        (_, Some(format)) => unescape_text(format),
        _ => format!("  File: %n\n{FULL_FORMAT}"),
    };
    call.each(options.some_operands()?, &mut |call, name| {
        let (files, caller) = (&call.files, call.caller);
        let file = match if options.has("L") {
            files.metadata(caller, name)
        } else {
            files.link_metadata(caller, name)
        } {
            Err(error) if call.assumes(name, error) => return Ok(()),
            found => found.map_err(|error| cannot("statx", name, error))?,
        };
        let text = expand(&format, &|letter| fact(call, name, &file, letter))?;
        call.print(&text);
        Ok(())
    })
}

/// Replaces each `%` directive with what `fact` says for its letter.
pub fn expand(mut format: &str, fact: &dyn Fn(char) -> Option<String>) -> Outcome<String> {
    let mut text = String::new();
    while let Some((plain, directive)) = format.split_once('%') {
        let flags =
            directive.find(|flag: char| !flag.is_ascii_digit() && flag != '-').unwrap_or(directive.len());
        let Some(letter) = directive[flags..].chars().next() else { break };
        let value = if letter == '%' { Some("%".to_owned()) } else { fact(letter) };
        let value = value.ok_or_else(|| Stop::unsupported(&format!("directive '%{letter}'")))?;
        let (spec, _) = Spec::parse(&format!("{}d", &directive[..flags]), &mut || 0).unwrap_or_default();
        text.push_str(plain);
        text.push_str(&match value.parse() {
            Ok(number) if spec.flags.contains('0') => spec.integer(number),
            _ => spec.text(&value),
        });
        format = &directive[flags + letter.len_utf8()..];
    }
    Ok(text + format)
}

fn fact(call: &Call, name: &str, file: &Metadata, letter: char) -> Option<String> {
    let time = |moment| strftime("%F %T.%N %z", moment);
    Some(match letter {
        'A' => mode_text(file),
        'a' => format!("{:o}", file.mode),
        'B' => "512".to_owned(),
        'b' => (file.disk_usage() / 512).to_string(),
        'F' => kind_name(file).to_owned(),
        'G' => file.group.to_string(),
        'g' => call.files.group(&file.group).map_or(0, |group| group.gid).to_string(),
        'h' => file.links.to_string(),
        'i' => file.id.0.to_string(),
        'N' => match call.files.read_link(call.caller, name) {
            Ok(target) if file.kind == Kind::Link => format!("{} -> {}", quoted(name), quoted(&target)),
            _ => quoted(name),
        },
        'n' => name.to_owned(),
        'o' => "4096".to_owned(),
        's' => file.size.to_string(),
        'U' => file.owner.to_string(),
        'u' => call.files.user(&file.owner).map_or(0, |user| user.uid).to_string(),
        'w' => "-".to_owned(),
        'X' => file.accessed.to_string(),
        'x' => time(file.accessed),
        'Y' => file.modified.to_string(),
        'Z' => file.changed.to_string(),
        'y' => time(file.modified),
        'z' => time(file.changed),
        _ => return None,
    })
}

fn kind_name(file: &Metadata) -> &'static str {
    match file.kind {
        Kind::File if file.size == 0 => "regular empty file",
        Kind::File => "regular file",
        Kind::Folder => "directory",
        Kind::Link => "symbolic link",
        Kind::Device => "character special file",
    }
}

fn file(call: &mut Call, options: &Options) -> Outcome {
    let names = options.some_operands()?;
    let widest = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
    call.each(names, &mut |call, name| {
        let description = describe(call, name);
        if !options.has("b") {
            call.print(&format!("{name}: {}", " ".repeat(widest - name.chars().count())));
        }
        call.print_line(&description);
        Ok(())
    })
}

fn describe(call: &mut Call, name: &str) -> String {
    let file = match call.files.link_metadata(call.caller, name) {
        Ok(file) => file,
        Err(error) => return format!("cannot open `{name}' ({error})"),
    };
    if let Ok(target) = call.files.read_link(call.caller, name) {
        let state = if call.files.metadata(call.caller, name).is_ok() { "" } else { "broken " };
        return format!("{state}symbolic link to {target}");
    }
    match (file.kind, call.read_file(name).map(String::from_utf8)) {
        (Kind::Folder, _) => "directory".to_owned(),
        (Kind::Device, _) => "character special (1/3)".to_owned(),
        (_, Err(_)) => "regular file, no read permission".to_owned(),
        _ if file.size == 0 => "empty".to_owned(),
        (_, Ok(Ok(text))) if text.len() as u64 == file.size && !text.contains('\0') => describe_text(&text),
        _ => "data".to_owned(),
    }
}

fn describe_text(text: &str) -> String {
    let encoding = match text.is_ascii() {
        true => "ASCII text",
        false if text.starts_with('\u{feff}') => "Unicode text, UTF-8 (with BOM) text",
        false => "Unicode text, UTF-8 text",
    };
    let endings = match (text.matches("\r\n").count(), text.matches('\n').count()) {
        (_, 0) => ", with no line terminators",
        (0, _) => "",
        (windows, all) if windows == all => ", with CRLF line terminators",
        _ => ", with CRLF, LF line terminators",
    };
    let Some(interpreter) = text.strip_prefix("#!").and_then(|rest| rest.lines().next()) else {
        return format!("{encoding}{endings}");
    };
    let language = match interpreter {
        _ if interpreter.contains("bash") => "Bourne-Again shell",
        _ if interpreter.contains("python") => "Python",
        _ if interpreter.contains("/bin/sh") => "POSIX shell",
        _ => &format!("a {}", interpreter.trim()),
    };
    format!("{language} script, {encoding} executable{endings}")
}
