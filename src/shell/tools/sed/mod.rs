//! `sed`.

mod editor;
mod script;

use editor::Editor;

use super::Tool;
use super::call::{Call, Outcome, Stop};
use super::filter::{Filter, Flow, lines, stream};
use super::options::Options;
use crate::shell::files::FileError;

pub const SED: Tool = Tool::new(
    "sed",
    "SCRIPT [FILE]...",
    "E|r|regexp-extended e|expression: f|file: i|in-place? n|quiet|silent u|unbuffered !lsz",
    sed,
);

fn sed(call: &mut Call, options: &Options) -> Outcome {
    let mut names = options.operands.as_slice();
    let mut parts = Vec::new();
    for given in &options.given {
        match given.name {
            "e" => parts.push(given.value.clone()),
            "f" => parts.push(call.read_text(&given.value)?),
            _ => {}
        }
    }
    if parts.is_empty() {
        parts.push(
            names.split_off_first().ok_or_else(|| Stop::Usage("no script specified".to_owned()))?.clone(),
        );
    }
    let editor = Editor::new(script::parse(&parts.join("\n"), options.has("E"))?, options.has("n"));
    match options.value("i") {
        None => stream(call, names, Box::new(editor)),
        Some(_) if names.is_empty() => Err("no input files".into()),
        Some(suffix) => call.each(names, &mut |call, name| edit_in_place(call, editor.clone(), name, suffix)),
    }
}

fn edit_in_place(call: &mut Call, mut editor: Editor, name: &str, backup_suffix: &str) -> Outcome {
    let original = match call.files.read(call.caller, name) {
        Ok(bytes) => bytes,
        Err(error) => {
            if !call.assumes(name, error) {
                editor.unreadable(call, name, error);
            }
            return Ok(());
        }
    };
    editor.input = lines(&original).map(<[u8]>::to_vec).collect();
    editor.input_ended = true;
    editor.run(call)?;
    let mut save = |name: &str, bytes: &[u8]| {
        call.files.write(call.caller, name, bytes).map_err(|error| format!("couldn't edit {name}: {error}"))
    };
    if !backup_suffix.is_empty() {
        save(&[name, backup_suffix].concat(), &original)?;
    }
    save(name, editor.output.as_bytes())?;
    editor.quit.map_or(Ok(()), |status| Err(Stop::exit(status)))
}

impl Filter for Editor {
    fn line(&mut self, call: &mut Call, line: &[u8]) -> Outcome<Flow> {
        self.input.push_back(line.to_vec());
        self.run_and_print(call).map(|()| Flow::Continue)
    }

    fn finish(&mut self, call: &mut Call) -> Outcome {
        self.input_ended = true;
        self.run_and_print(call)
    }

    fn unreadable(&self, call: &mut Call, name: &str, error: FileError) {
        let (message, status) = match error {
            FileError::IsAFolder => ("read error on", 4),
            _ => ("can't read", 2),
        };
        call.warn(&format!("{message} {name}: {error}"));
        call.exit_status = status;
    }
}

impl Editor {
    fn run_and_print(&mut self, call: &mut Call) -> Outcome {
        self.run(call)?;
        call.print(&std::mem::take(&mut self.output));
        self.quit.map_or(Ok(()), |status| Err(Stop::exit(status.max(call.exit_status))))
    }
}
