//! `dos2unix` and `unix2dos`.

use crate::shell::tools::Tool;
use crate::shell::tools::call::{Call, Outcome};
use crate::shell::tools::filter::lines;
use crate::shell::tools::options::Options;

const OPTIONS: &str = "n|newfile q|quiet !bcefFhiklLmorRsuvV";

pub const DOS2UNIX: Tool =
    Tool::new("dos2unix", "[FILE]...", OPTIONS, |call, options| convert(call, options, UNIX));
pub const UNIX2DOS: Tool =
    Tool::new("unix2dos", "[FILE]...", OPTIONS, |call, options| convert(call, options, DOS));

#[derive(Clone, Copy)]
struct Format {
    name: &'static str,
    ending: &'static [u8],
    keeps_byte_order_mark: bool,
}

const UNIX: Format = Format { name: "Unix", ending: b"\n", keeps_byte_order_mark: false };
const DOS: Format = Format { name: "DOS", ending: b"\r\n", keeps_byte_order_mark: true };

fn convert(call: &mut Call, options: &Options, format: Format) -> Outcome {
    if options.operands.is_empty() {
        let text = call.read("-")?.unwrap_or_default();
        call.print_bytes(&converted(&text, format));
        return Ok(());
    }
    let names_per_file = 1 + usize::from(options.has("n"));
    if !options.operands.len().is_multiple_of(names_per_file) {
        return Err("target of the last file not specified in new-file mode".into());
    }
    for names in options.operands.chunks(names_per_file) {
        let (source, target) = (&names[0], &names[names.len() - 1]);
        let written = match call.files.read(call.caller, source) {
            Err(error) if call.assumes(source, error) => Ok(()),
            read => read.and_then(|text| call.files.write(call.caller, target, &converted(&text, format))),
        };
        match written {
            Ok(()) if options.has("q") => {}
            Ok(()) if options.has("n") => {
                call.warn(&format!("converting file {source} to file {target} in {} format...", format.name))
            }
            Ok(()) => call.warn(&format!("converting file {source} to {} format...", format.name)),
            Err(error) => call.complain(&format!("{source}: {error}")),
        }
    }
    Ok(())
}

fn converted(text: &[u8], format: Format) -> Vec<u8> {
    let text =
        text.strip_prefix("\u{feff}".as_bytes()).filter(|_| !format.keeps_byte_order_mark).unwrap_or(text);
    let mut result = Vec::new();
    for line in lines(text) {
        let body = line.strip_suffix(DOS.ending).or(line.strip_suffix(UNIX.ending));
        result.extend_from_slice(body.unwrap_or(line));
        result.extend_from_slice(body.map_or(&[], |_| format.ending));
    }
    result
}
