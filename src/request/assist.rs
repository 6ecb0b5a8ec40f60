//! Help for an editor: what is under the cursor, what could be typed there, and what it means.
//! Offsets are in bytes. A higher layer adds the values that depend on the site.

use super::directives::{Directive, Line, header, is_space, line_at, lines};
use super::edit::tokens_of;
use super::getopt::{Token, Word};
use super::help::describe;
use super::options::{Argument, Command, OptionSpec};
use super::program::{PROGRAM_KEYS, ProgramKey, marker_span, settings};
use crate::diagnostic::Span;
use crate::units::{format_duration_words, format_memory_words, parse_memory, parse_time_limit};

/// A piece of a `#SBATCH` or `#SIM` line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    pub role: Role,
    /// What a completion replaces. Empty where nothing is typed yet.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// `#SBATCH` or `#SIM` itself.
    Marker,
    /// With its dashes; `None` if it names no option.
    OptionName(Option<&'static OptionSpec>),
    Value(&'static OptionSpec),
    SimKey(Option<&'static ProgramKey>),
    SimValue(&'static ProgramKey),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    pub text: String,
    pub detail: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hover {
    pub span: Span,
    pub title: String,
    pub text: String,
}

/// The pieces of every line that is really read, in order, for highlighting.
pub fn directive_tokens(script: &str) -> Vec<Piece> {
    let header_lines = header(script).count();
    let pieces = lines(script).flat_map(|line| pieces(script, line, line.number <= header_lines));
    pieces.filter(|piece| !piece.span.is_empty()).collect()
}

/// The piece that touches `offset`, or the empty one that would be typed there.
pub fn cursor_at(script: &str, offset: usize) -> Option<Piece> {
    let line = line_at(script, offset);
    let pieces = pieces(script, line, true);
    if let Some(piece) = pieces.iter().rfind(|piece| piece.span.start <= offset && offset <= piece.span.end) {
        return Some(piece.clone());
    }
    let before = pieces.iter().rfind(|piece| piece.span.end < offset)?;
    if !script.get(before.span.end..offset)?.chars().all(is_space) {
        return None;
    }
    let role = match before.role {
        _ if marker_span(line).is_some() => Role::SimKey(None),
        Role::OptionName(Some(option)) if matches!(option.argument, Argument::Required(_)) => {
            Role::Value(option)
        }
        _ => Role::OptionName(None),
    };
    Some(Piece { role, span: offset..offset })
}

/// Everything that fits the role. The editor narrows the list by what is typed.
pub fn completions(piece: &Piece) -> Vec<Completion> {
    let completion = |text: String, detail: &str| Completion { text, detail: detail.to_owned() };
    match piece.role {
        Role::Marker => Vec::new(),
        Role::OptionName(_) => {
            let named = |option: &OptionSpec| {
                let equals = if matches!(option.argument, Argument::Required(_)) { "=" } else { "" };
                completion(format!("--{}{equals}", option.name), option.description)
            };
            Command::Sbatch.documented_options().map(named).collect()
        }
        Role::Value(option) => {
            let choice =
                |value: &str| completion(value.to_owned(), &meaning(option, value).unwrap_or_default());
            option.choices().map(choice).collect()
        }
        Role::SimKey(_) => {
            PROGRAM_KEYS.iter().map(|key| completion(format!("{}=", key.name), key.description)).collect()
        }
        Role::SimValue(key) => vec![completion(key.example.to_owned(), "")],
    }
}

pub fn hover(script: &str, offset: usize) -> Option<Hover> {
    let Piece { role, span } = cursor_at(script, offset).filter(|piece| !piece.span.is_empty())?;
    let written = &script[span.clone()];
    let (title, text) = match role {
        Role::Marker if written == "#SIM" => (
            written.to_owned(),
            "Says what the programs below do. A real cluster takes it for a comment.".to_owned(),
        ),
        Role::Marker => {
            (written.to_owned(), "Options for sbatch. They are read only above the first command.".to_owned())
        }
        Role::OptionName(option) => (option?.synopsis(), describe(option?, Command::Sbatch)),
        Role::Value(option) => {
            let meaning = meaning(option, written).map(|meaning| format!("{written} is {meaning}. "));
            (option.synopsis(), meaning.unwrap_or_default() + option.description)
        }
        Role::SimKey(Some(key)) | Role::SimValue(key) => {
            (format!("{}={}", key.name, key.example), key.description.to_owned())
        }
        Role::SimKey(None) => return None,
    };
    Some(Hover { span, title, text })
}

/// A time or a size in words, since `8:00` and `32` rarely mean what was intended.
fn meaning(option: &OptionSpec, value: &str) -> Option<String> {
    match option.argument {
        Argument::Required("TIME") => parse_time_limit(value).map(format_duration_words),
        Argument::Required("SIZE") => parse_memory(value).filter(|&size| size > 0).map(format_memory_words),
        _ => None,
    }
}

fn pieces(script: &str, line: Line, is_in_header: bool) -> Vec<Piece> {
    if let Some(span) = marker_span(line) {
        let mut pieces = vec![Piece { role: Role::Marker, span }];
        for setting in settings(line) {
            let key = PROGRAM_KEYS.iter().find(|key| key.name == setting.key);
            pieces.push(Piece { role: Role::SimKey(key), span: setting.key_span() });
            let value = key.filter(|_| setting.value.is_some());
            pieces.extend(value.map(|key| Piece { role: Role::SimValue(key), span: setting.value_span() }));
        }
        return pieces;
    }
    let Some(directive) = Directive::read(line, "#SBATCH").filter(|_| is_in_header) else {
        return Vec::new();
    };
    let marker = Piece { role: Role::Marker, span: line.start..line.start + directive.marker.len() };
    let options =
        tokens_of(&directive).into_iter().flat_map(|token| token_pieces(script, token, &directive.words));
    std::iter::once(marker).chain(options).collect()
}

fn token_pieces(script: &str, token: Token, words: &[Word]) -> Vec<Piece> {
    let name = |option: Option<&'static OptionSpec>, span: Span| {
        let length = script[span.clone()].find(|c| c == '=' || is_space(c)).unwrap_or(span.len());
        let option = option.and_then(|option| Command::Sbatch.option(option.name));
        Piece { role: Role::OptionName(option), span: span.start..span.start + length }
    };
    match token {
        Token::Option(found) if found.value.is_some() && found.value_span != found.span => {
            let option = Command::Sbatch.option(found.spec.name).unwrap_or(found.spec);
            let value = Piece { role: Role::Value(option), span: found.value_span.clone() };
            vec![name(Some(option), found.span.start..found.value_span.start), value]
        }
        Token::Option(found) => vec![name(Some(found.spec), found.span)],
        Token::Mistake(mistake, span) => vec![name(mistake.lacking_value(), span)],
        Token::Operand(index) => vec![name(None, words[index].span.clone())],
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;

    /// For each line, with `|` for the cursor: what a completion replaces, the first one, and the hover.
    #[test]
    fn help_at_the_cursor() {
        let mut found = String::new();
        for line in [
            "#SBATCH |",
            "#SBATCH --|",
            "#SBATCH --parti|=x",
            "#SBATCH --open-mode=|",
            "#SBATCH -t |",
            "#SBATCH -c 2 -t 8:|00",
            "#SBATCH --mem=32 # why |",
            "#SIM |",
            "#SIM gpu-mem=1|G",
            "echo |",
        ] {
            let (script, offset) = (line.replace('|', ""), line.find('|').unwrap());
            found += line;
            if let Some(piece) = cursor_at(&script, offset) {
                found += &format!("  {:?} -> {}", &script[piece.span.clone()], completions(&piece)[0].text);
            }
            found += &hover(&script, offset)
                .map(|hover| format!("\n    {}: {}", hover.title, hover.text))
                .unwrap_or_default();
            found += "\n";
        }
        expect![[r##"
            #SBATCH |  "" -> --account=
            #SBATCH --|
            #SBATCH --parti|=x  "--parti" -> --account=
                -p, --partition=NAMES: The group of nodes to queue for. With a list, whichever can start the job first. Also set by SBATCH_PARTITION.
            #SBATCH --open-mode=|  "" -> append
            #SBATCH -t |  "" -> 00:30:00
            #SBATCH -c 2 -t 8:|00  "8:00" -> 00:30:00
                -t, --time=TIME: 8:00 is 8 min. The time limit: minutes, minutes:seconds, hours:minutes:seconds or days-hours:minutes:seconds.
            #SBATCH --mem=32 # why |
            #SIM |  "" -> runtime=
            #SIM gpu-mem=1|G  "1G" -> 18G
                gpu-mem=18G: The most memory that it uses on each GPU.
            echo |
        "##]].assert_eq(&found);
    }

    #[test]
    fn only_lines_that_are_read_are_highlighted() {
        let script = "#!/bin/sh\n#SBATCH -t5 --mem 1G # x\nrun\n#SBATCH -H\n#SIM exit=1\n";
        let words: Vec<&str> =
            directive_tokens(script).into_iter().map(|piece| &script[piece.span]).collect();
        assert_eq!(words, ["#SBATCH", "-t", "5", "--mem", "1G", "#SIM", "exit", "1"]);
    }
}
