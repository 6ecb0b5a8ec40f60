//! Faults in options and directives in plain words, with a fix where the intent is clear.

use super::directives::{Line, end_of_line, is_space, line_at, lines};
use super::getopt::{Mistake, Word, match_long_name};
use super::options::{Argument, Command};
use super::read::{GivenOption, Source};
use crate::diagnostic::{Diagnostic, Edit, Severity, Span};
use crate::units::{
    MINUTE, closest, format_duration, format_memory_option, parse_plain_duration, parse_plain_memory,
};

/// Names that people bring from other schedulers, older Slurm or guesswork, and what they mean here.
const FALSE_FRIENDS: [(&str, &str); 16] = [
    ("cores", "cpus-per-task"),
    ("cpu", "cpus-per-task"),
    ("cpus", "cpus-per-task"),
    ("ncpus", "cpus-per-task"),
    ("gpu", "gpus"),
    ("ngpus", "gpus"),
    ("email", "mail-user"),
    ("memory", "mem"),
    ("mem-per-node", "mem"),
    ("name", "job-name"),
    ("node", "nodes"),
    ("queue", "partition"),
    ("share", "oversubscribe"),
    ("time-limit", "time"),
    ("walltime", "time"),
    ("workdir", "chdir"),
];

pub fn mistake(mistake: &Mistake, span: Span, command: Command, script: &str) -> Diagnostic {
    let error = |code, message: String| Diagnostic::error(code, span.clone(), message);
    let (word, diagnostic) = match mistake {
        Mistake::Unknown(word) => {
            (word, error("unknown-option", format!("{command} has no option {}.", name_in(word))))
        }
        Mistake::Ambiguous(word, names) => {
            let message = format!("{} could be short for --{}.", name_in(word), names.join(", --"));
            (word, error("ambiguous-option", message).with_help("Write the name in full."))
        }
        Mistake::UnknownLetter(letter) => {
            let diagnostic = error("unknown-option", format!("{command} has no option -{letter}."));
            return single_dash(&span, script).unwrap_or(diagnostic);
        }
        Mistake::MissingValue(option) | Mistake::LetterMissingValue(_, option) => {
            return error("missing-value", format!("--{} needs a value.", option.name))
                .with_help(option.description);
        }
        Mistake::UnwantedValue(name) => {
            let diagnostic = error("unwanted-value", format!("--{name} takes no value."));
            return diagnostic.with_help("Write it alone to turn it on, and leave it out to turn it off.");
        }
    };
    let written = name_in(word);
    if written.starts_with("--container-") {
        return diagnostic
            .with_help("It comes from the pyxis plugin. Without that, call apptainer in the script.");
    }
    let Some(meant) = meant_option(written.trim_start_matches('-'), command) else { return diagnostic };
    let diagnostic = diagnostic.with_help(format!("Did you mean --{meant}?"));
    match script[span.clone()].starts_with(written) {
        true => replace(diagnostic, span.start..span.start + written.len(), format!("--{meant}")),
        false => diagnostic,
    }
}

pub fn bad_value(option: &GivenOption, command: Command, script: &str) -> Diagnostic {
    let (name, value) = (option.name, option.text());
    if option.source == Source::Script
        && let Some(diagnostic) = misspaced(&option.span, script)
            .or_else(|| single_dash(&option.span, script))
            .or_else(|| script[option.span.clone()].contains('\n').then(|| missing_value(option, script)))
    {
        return diagnostic;
    }
    let span = if option.value_span.is_empty() { option.span.clone() } else { option.value_span.clone() };
    if option.source == Source::Script && value.contains('$') {
        let message = format!("No shell reads directives, so --{name} gets the text `{value}` as it stands.");
        let help =
            format!("Write the value out, or pass it on the command line: sbatch --{name}=\"{value}\".");
        return Diagnostic::error("variable-in-directive", span, message).with_help(help);
    }
    let origin = if option.source == Source::Environment { ", from the environment," } else { "" };
    let message = match value {
        "" => format!("--{name}{origin} needs a value."),
        _ => format!("`{value}`{origin} is not a valid value for --{name}."),
    };
    let diagnostic =
        Diagnostic::error("invalid-value", span, message).with_help(expected_form(name, command));
    match meant_value(name, value, command) {
        Some(meant) if option.source == Source::Script && option.value_span != option.span => {
            replace(diagnostic, option.value_span.clone(), meant)
        }
        _ => diagnostic,
    }
}

/// A word in a directive that is neither an option nor a value. `before` is the last good option.
pub fn stray_word(word: &Word, before: Option<&GivenOption>, script: &str) -> Diagnostic {
    if let Some(diagnostic) = misspaced(&word.span, script) {
        return diagnostic;
    }
    let (text, start) = (&word.text, word.span.start);
    let diagnostic =
        Diagnostic::error("stray-word", word.span.clone(), format!("`{text}` is not an option."));
    let line = line_at(script, start);
    let before = before.filter(|option| option.span.start >= line.start);
    let argument = before.and_then(|option| Command::Sbatch.option(option.name)).map(|spec| spec.argument);
    if Command::Sbatch.option(name_in(text)).is_some() && (before.is_none() || text.contains('=')) {
        let dashes = script[line.start..start].trim_end_matches(is_space).strip_suffix("--");
        let span = dashes.map_or(start, |kept| line.start + kept.len())..start;
        let diagnostic = diagnostic.with_help("An option's name comes straight after two dashes.");
        return diagnostic.with_fix(format!("Write --{text}"), vec![Edit { span, text: "--".into() }]);
    }
    if let Some(option) =
        before.filter(|option| ["time", "mem", "mem-per-cpu", "mem-per-gpu"].contains(&option.name))
        && option.text().parse::<f64>().is_ok()
        && option.value_span != option.span
        && let Some(meant) = meant_value(option.name, &format!("{}{text}", option.text()), Command::Sbatch)
    {
        let help = format!("A value is one word: for {} {text}, write {meant}.", option.text());
        return replace(diagnostic.with_help(help), option.value_span.start..word.span.end, meant);
    }
    match before {
        Some(option) if option.value.is_none() && matches!(argument, Some(Argument::Optional(_))) => {
            let diagnostic = diagnostic.with_help(format!("--{} takes a value only after `=`.", option.name));
            replace(diagnostic, option.span.start..word.span.end, format!("--{}={text}", option.name))
        }
        Some(_) => diagnostic.with_help("Put a value with spaces in quotes, and a # before a comment."),
        None => {
            diagnostic.with_help("Options begin with a dash. To make this line a comment, begin it with ##.")
        }
    }
}

pub fn value_from_next_line(option: &GivenOption, script: &str) -> Diagnostic {
    Diagnostic { severity: Severity::Warning, ..missing_value(option, script) }
}

pub fn submits_nothing(option: &GivenOption) -> Diagnostic {
    let message = format!("With this --{} sbatch prints a message and submits nothing.", option.name);
    Diagnostic::error("submits-nothing", option.span.clone(), message)
}

pub fn ignored_in_script(name: &str, span: Span) -> Diagnostic {
    let message = format!("--{name} works only on the command line, so sbatch ignores it here.");
    Diagnostic::note("ignored-directive", span, message)
}

pub fn colon(offset: usize) -> Diagnostic {
    let span = offset..offset + 1;
    Diagnostic::error("stray-word", span.clone(), "A word in a directive cannot begin with a colon.")
        .with_fix("Remove the colon", vec![Edit { span, text: String::new() }])
}

pub fn no_shebang(script: &str) -> Diagnostic {
    let message = "A batch script must begin with #! and its interpreter, with nothing before them.";
    let diagnostic = Diagnostic::error("no-shebang", line_at(script, 0).span(), message);
    let indent = script.len() - script.trim_start_matches(|c| is_space(c) || c == '\u{feff}').len();
    let rest = &script[indent..];
    let interpreter = rest.trim_start_matches(['#', '!', ' ']);
    let (end, text) = match rest.starts_with("#!")
        || interpreter.starts_with("/bin/")
        || interpreter.starts_with("/usr/bin/")
    {
        true if rest.starts_with(['#', '!']) => (script.len() - interpreter.len(), "#!"),
        _ => (0, "#!/bin/bash\n"),
    };
    diagnostic.with_fix("Begin with a #! line", vec![Edit { span: 0..end, text: text.into() }])
}

pub fn windows_line_endings(script: &str) -> Diagnostic {
    let returns = lines(script).filter(|line| line.text.ends_with('\r'));
    let removal = |line: Line| Edit {
        span: line.start + line.text.trim_end_matches('\r').len()..line.end(),
        text: String::new(),
    };
    let edits: Vec<Edit> = returns.map(removal).collect();
    let first = line_at(script, edits.first().map_or(0, |edit| edit.span.start));
    Diagnostic::error("windows-line-endings", first.span(), "The file has Windows line endings (CRLF).")
        .with_help("Convert it with dos2unix, or have your editor save with LF.")
        .with_fix("Use Unix line endings", edits)
}

fn missing_value(option: &GivenOption, script: &str) -> Diagnostic {
    let message =
        format!("--{} has no value, so it takes `{}` from the next directive.", option.name, option.text());
    let start = option.span.start;
    let length = script[start..].find(is_space).unwrap_or(0);
    Diagnostic::error("missing-value", start..start + length, message)
}

/// `--time = 5`, where the fault at `span` comes from a space beside the `=`.
fn misspaced(span: &Span, script: &str) -> Option<Diagnostic> {
    let line = line_at(script, span.start);
    let code = &script[line.start..end_of_line(script, span.start)];
    code.match_indices('=').find_map(|(equals, _)| {
        let (before, after) =
            (code[..equals].trim_end_matches(is_space), code[equals + 1..].trim_start_matches(is_space));
        let gap = line.start + before.len()..line.end() - after.len();
        let follows_name = || before.rsplit(is_space).next().is_some_and(|word| word.starts_with("--"));
        let is_cause = gap.len() > 1 && gap.start <= span.end && span.start <= gap.end;
        (is_cause && follows_name() && !after.is_empty() && !after.starts_with(['#', '-'])).then(|| {
            Diagnostic::error(
                "space-around-equals",
                gap.clone(),
                "There must be no space on either side of `=`.",
            )
            .with_fix("Remove the spaces", vec![Edit { span: gap, text: "=".into() }])
        })
    })
}

/// `-time=5`, which is read as `-t ime=5`.
fn single_dash(span: &Span, script: &str) -> Option<Diagnostic> {
    let word = script[span.clone()].strip_prefix('-')?.split(is_space).next()?;
    let name = Command::Sbatch.option(name_in(word))?.name;
    let message = format!("After one dash each letter is an option of its own, so this is not --{name}.");
    let edit = Edit { span: span.start..span.start, text: "-".into() };
    Some(
        Diagnostic::error("single-dash", span.clone(), message)
            .with_fix(format!("Write --{name}"), vec![edit]),
    )
}

fn name_in(word: &str) -> &str {
    word.split('=').next().unwrap_or_default()
}

fn meant_option(written: &str, command: Command) -> Option<&'static str> {
    let written = written.to_ascii_lowercase().replace('_', "-");
    let table: Vec<_> = command.documented_options().collect();
    let false_friend = FALSE_FRIENDS.iter().find(|(name, _)| *name == written).map(|&(_, meant)| meant);
    false_friend.or_else(|| match match_long_name(&written, &table) {
        Ok(option) => Some(option.name),
        Err(_) => closest(&written, table.iter().map(|option| option.name)),
    })
}

fn expected_form(name: &str, command: Command) -> String {
    let Some(option) = command.option(name) else { return String::new() };
    match (name, option.argument) {
        ("time" | "time-min", _) => {
            "Write hours:minutes:seconds, days-hours:minutes:seconds or a number of minutes.".into()
        }
        ("nodes", _) => "Write a whole number, or a range from fewer to more such as 2-4.".into(),
        (_, Argument::Required("SIZE")) => {
            "Write a whole number followed by K, M, G or T, such as 32G.".into()
        }
        (_, Argument::Required("COUNT")) => "Write a whole number, 1 or more.".into(),
        _ if option.choices().next().is_some() => {
            format!(
                "{} For example: {}.",
                option.description,
                option.choices().collect::<Vec<_>>().join("  ")
            )
        }
        _ => option.description.into(),
    }
}

fn meant_value(name: &str, value: &str, command: Command) -> Option<String> {
    match name {
        "time" | "time-min" => parse_plain_duration(value).filter(|&length| length > 0).map(format_duration),
        "mem" | "mem-per-cpu" | "mem-per-gpu" | "tmp" => parse_plain_memory(value).map(format_memory_option),
        "begin" | "deadline" => {
            let delay = parse_plain_duration(value.trim_start_matches("now").trim_start_matches('+'))?;
            Some(format!("now+{}minutes", delay / MINUTE))
        }
        "signal" => None,
        _ => {
            closest(value, command.option(name)?.choices().filter(|choice| choice.len() > 3)).map(Into::into)
        }
    }
}

fn replace(diagnostic: Diagnostic, span: Span, text: String) -> Diagnostic {
    diagnostic.with_fix(format!("Write {text}"), vec![Edit { span, text }])
}
