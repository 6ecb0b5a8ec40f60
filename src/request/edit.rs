//! Changing one setting in a script, and nothing else: what a form does to hand-written text.

use super::conflicts::MEMORY_OPTIONS;
use super::directives::{Directive, Line, Stop, header, is_space, slurm_directives};
use super::getopt::{self, Found, Token};
use super::options::{Argument, Command};
use super::program::{blocks, marker_span, settings};
use crate::diagnostic::{Edit, Span};
use crate::units::{Megabytes, format_memory_option};

const GPU_OPTIONS: [&str; 5] = ["gpus", "gres", "gpus-per-node", "gpus-per-task", "gpus-per-socket"];

/// Gives the option `name` a value, or with `None` turns a flag on. An empty value removes it.
pub fn set_option(script: &str, name: &str, value: Option<&str>) -> Vec<Edit> {
    if value == Some("") {
        return remove_option(script, name);
    }
    match written_options(script, &[name]).last() {
        Some(written) if written.value.as_deref() == value => Vec::new(),
        Some(written) => vec![rewrite(script, written, value)],
        None => {
            let value = value.map(|value| format!("={}", quoted(value, None))).unwrap_or_default();
            vec![add_to_header(script, &format!("#SBATCH --{name}{value}"))]
        }
    }
}

/// Takes out every occurrence, and any directive that is then empty. Comments stay.
pub fn remove_option(script: &str, name: &str) -> Vec<Edit> {
    remove(script, &written_options(script, &[name]))
}

/// Sets the count in whichever GPU option the script uses, and keeps a GPU type. 0 removes them all.
pub fn set_gpus(script: &str, count: u32) -> Vec<Edit> {
    let is_gpu = |item: &str| item.trim_start_matches("gres/").split([':', '=']).next() == Some("gpu");
    let mut written = written_options(script, &GPU_OPTIONS);
    if written.iter().rfind(|option| option.spec.name == "gres").is_some_and(|last| !items(last).any(is_gpu))
    {
        written.retain(|option| option.spec.name != "gres");
    }
    if count == 0 {
        let others = |option: &Found| match option.spec.name {
            "gres" => items(option).filter(|item| !is_gpu(item)).collect::<Vec<_>>().join(","),
            _ => String::new(),
        };
        let (emptied, kept): (Vec<Found>, Vec<Found>) =
            written.into_iter().partition(|option| others(option).is_empty());
        let mut edits = remove(script, &emptied);
        edits.extend(kept.iter().map(|option| rewrite(script, option, Some(&others(option)))));
        return edits;
    }
    let Some(option) =
        GPU_OPTIONS.iter().find_map(|&name| written.iter().rfind(|option| option.spec.name == name))
    else {
        return set_option(script, "gpus", Some(&count.to_string()));
    };
    let mut list: Vec<String> = items(option).map(Into::into).collect();
    let index = list.iter().rposition(|item| option.spec.name != "gres" || is_gpu(item)).unwrap_or(0);
    let kind = list[index].rsplit_once([':', '=']).unwrap_or(("", &list[index]));
    list[index] = match kind {
        ("", last) if last.is_empty() || last.parse::<i64>().is_ok() => count.to_string(),
        (kind, last) if last.is_empty() || last.parse::<i64>().is_ok() => format!("{kind}:{count}"),
        _ => format!("{}:{count}", list[index]),
    };
    set_option(script, option.spec.name, Some(&list.join(",")))
}

/// Sets whichever of `--mem`, `--mem-per-cpu` and `--mem-per-gpu` the script uses last.
pub fn set_memory(script: &str, size: Megabytes) -> Vec<Edit> {
    let name = written_options(script, &MEMORY_OPTIONS).last().map_or("mem", |option| option.spec.name);
    set_option(script, name, Some(&format_memory_option(size)))
}

/// Sets a key in the script's first `#SIM` lines, or with `None` removes it from them.
pub fn set_program_value(script: &str, key: &str, value: Option<&str>) -> Vec<Edit> {
    let block = blocks(script).into_iter().next().unwrap_or_default();
    let value = value.map(|value| value.replace(|c: char| c.is_whitespace() || c == '#', ""));
    let Some(value) = value.filter(|value| !value.is_empty()) else {
        let remove_from = |&line: &Line| {
            let (gone, kept): (Vec<_>, Vec<_>) =
                settings(line).into_iter().partition(|setting| setting.key == key);
            remove_from_line(
                script,
                line,
                gone.into_iter().map(|setting| setting.span).collect(),
                kept.is_empty(),
            )
        };
        return block.iter().flat_map(remove_from).collect();
    };
    let text = format!("{key}={value}");
    let edit = match (
        block.iter().flat_map(|&line| settings(line)).rfind(|setting| setting.key == key),
        block.last(),
    ) {
        (Some(setting), _) => Edit { span: setting.span, text },
        (None, Some(&line)) => {
            let last = settings(line).pop().map(|setting| setting.span).or(marker_span(line));
            let end = last.map_or(line.end(), |span| span.end);
            Edit { span: end..end, text: format!(" {text}") }
        }
        (None, None) => add_to_header(script, &format!("#SIM {text}")),
    };
    vec![edit]
}

/// A directive's options, valid values or not. Unlike sbatch, this never looks past the line.
pub(super) fn tokens_of(directive: &Directive) -> Vec<Token> {
    getopt::tokens(
        &directive.words,
        &Command::Sbatch.options().chain(super::options::pyxis_options()).collect::<Vec<_>>(),
    )
}

/// Those of a heterogeneous job's first component, since only that is used.
fn editable_directives(script: &str) -> Vec<Directive<'_>> {
    let is_separator = |directive: &Directive| matches!(directive.stop, Some(Stop::NextComponent(_)));
    slurm_directives(script).into_iter().take_while(|directive| !is_separator(directive)).collect()
}

/// In script order. One that lacks its value is included, so that setting it mends it.
fn written_options(script: &str, names: &[&str]) -> Vec<Found> {
    let tokens = editable_directives(script).into_iter().flat_map(|directive| tokens_of(&directive));
    let options = tokens.filter_map(|token| match token {
        Token::Option(found) => Some(found),
        Token::Mistake(mistake, span) => {
            Some(Found { spec: mistake.lacking_value()?, value: None, value_span: span.end..span.end, span })
        }
        Token::Operand(_) => None,
    });
    let usual = |found: Found| Some(Found { spec: Command::Sbatch.option(found.spec.name)?, ..found });
    options.filter_map(usual).filter(|found| names.contains(&found.spec.name)).collect()
}

fn items(option: &Found) -> impl Iterator<Item = &str> {
    option.value.as_deref().unwrap_or_default().split(',')
}

fn rewrite(script: &str, written: &Found, value: Option<&str>) -> Edit {
    let Found { spec, span, value_span, .. } = written;
    let is_long = script[span.clone()].starts_with("--");
    if value_span == span {
        // Quotes hide where the value starts, so the option is written afresh.
        let value = value.map(|value| format!("={}", quoted(value, None))).unwrap_or_default();
        return Edit { span: span.clone(), text: format!("--{}{value}", spec.name) };
    }
    let Some(value) = value else {
        let name = script[span.start..value_span.start].trim_end_matches('=');
        return Edit { span: span.start + name.len()..span.end, text: String::new() };
    };
    let separator = match spec.argument {
        _ if written.value.is_some() => "",
        _ if is_long => "=",
        Argument::Required(_) => " ",
        _ => "",
    };
    let quote = script[value_span.clone()].chars().next().filter(|first| matches!(first, '"' | '\''));
    Edit { span: value_span.clone(), text: format!("{separator}{}", quoted(value, quote)) }
}

/// `value` as one word of a directive, in quotes if it needs them or if `quote` is given.
fn quoted(value: &str, quote: Option<char>) -> String {
    let value = value.replace(char::is_control, " ");
    let is_plain = !value.contains([' ', '#', '"', '\'', '\\']) && !value.starts_with(':');
    match quote {
        None if is_plain => value,
        _ => {
            let quote = quote.unwrap_or('"');
            format!("{quote}{}{quote}", value.replace('\\', "\\\\").replace(quote, &format!("\\{quote}")))
        }
    }
}

/// After the last directive, or else after the `#!` line.
fn add_to_header(script: &str, new_line: &str) -> Edit {
    let shebang = header(script).next().filter(|line| line.text.starts_with("#!"));
    match editable_directives(script).last().map(|directive| directive.line).or(shebang) {
        Some(line) => {
            let end = line.start + line.text.trim_end_matches('\r').len();
            Edit { span: end..end, text: format!("{}\n{new_line}", &script[end..line.end()]) }
        }
        None => Edit { span: 0..0, text: format!("{new_line}\n") },
    }
}

/// `options` are in script order.
fn remove(script: &str, options: &[Found]) -> Vec<Edit> {
    let edits = editable_directives(script).into_iter().flat_map(|directive| {
        let [from, to] = [directive.line.start, directive.line.end()]
            .map(|offset| options.partition_point(|option| option.span.start < offset));
        let gone: Vec<Span> = options[from..to].iter().map(|option| option.span.clone()).collect();
        let is_emptied = gone.len() == tokens_of(&directive).len() && directive.stop.is_none();
        remove_from_line(script, directive.line, gone, is_emptied)
    });
    edits.collect()
}

/// Deletes `gone`, each with the space before it; or, if that empties the line, all but its comment.
fn remove_from_line(script: &str, line: Line, gone: Vec<Span>, is_emptied: bool) -> Vec<Edit> {
    let delete = |span| Edit { span, text: String::new() };
    match gone.last() {
        Some(last) if is_emptied => {
            let comment = script[last.end..line.end()].trim_start_matches(is_space);
            // `#SBATCH -t 5 #SBATCH -c 2` must not bring the second back to life.
            let guard =
                if comment.trim_start_matches('#').starts_with(char::is_uppercase) { "#" } else { "" };
            let end = if comment.is_empty() {
                script.len().min(line.end() + 1)
            } else {
                line.end() - comment.len()
            };
            vec![Edit { span: line.start..end, text: guard.to_owned() }]
        }
        _ => gone
            .into_iter()
            .map(|span| delete(script[..span.start].trim_end_matches(is_space).len()..span.end))
            .collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::apply_edits;
    use crate::request::testing::Dice;
    use crate::request::{ProgramModels, read_script};

    /// `before` and `after` are the lines between the shebang and the body.
    #[track_caller]
    fn check(before: &str, edit: impl Fn(&str) -> Vec<Edit>, after: &str) {
        let script = |header: &str| format!("#!/bin/bash\n{header}run\n#SBATCH -t 9\n");
        assert_eq!(apply_edits(&script(before), &edit(&script(before))), script(after));
    }

    #[test]
    fn setting_keeps_the_spelling() {
        let time = |script: &str| set_option(script, "time", Some("30"));
        check("#SBATCH --time=5 # soon\n", time, "#SBATCH --time=30 # soon\n");
        check("#SBATCH -t5 -c 2\n", time, "#SBATCH -t30 -c 2\n");
        check("#SBATCH -t 1\n#SBATCH --time  'x'\n", time, "#SBATCH -t 1\n#SBATCH --time  '30'\n");
        check("#SBATCH \"--time=5\"\n", time, "#SBATCH --time=30\n");
        check("#SBATCH --time\n#SBATCH -c 2\n", time, "#SBATCH --time=30\n#SBATCH -c 2\n");
        check("#SBATCH -c 2\n\n# note\n", time, "#SBATCH -c 2\n#SBATCH --time=30\n\n# note\n");
        check("#SBATCH hetjob\n#SBATCH -t 5\n", time, "#SBATCH --time=30\n#SBATCH hetjob\n#SBATCH -t 5\n");
        check("", time, "#SBATCH --time=30\n");
        check(
            "#SBATCH -J a\n",
            |script| set_option(script, "job-name", Some("b #1")),
            "#SBATCH -J \"b #1\"\n",
        );
        check(
            "#SBATCH --exclusive=user\n",
            |script| set_option(script, "exclusive", None),
            "#SBATCH --exclusive\n",
        );
    }

    #[test]
    fn removing_keeps_neighbours_and_comments() {
        let time = |script: &str| remove_option(script, "time");
        check("#SBATCH -t 5\n#SBATCH -c 2 --time=6 -H\n", time, "#SBATCH -c 2 -H\n");
        check("#SBATCH -t 5 # soon\n", time, "# soon\n");
        check("#SBATCH -t 5 #SBATCH -c 2\n", time, "##SBATCH -c 2\n");
        check("#SBATCH -Ht 5\n", time, "#SBATCH -H\n");
    }

    #[test]
    fn gpus_and_memory_change_where_they_are_written() {
        let two = |script: &str| set_gpus(script, 2);
        check("", two, "#SBATCH --gpus=2\n");
        check("#SBATCH --gres=gpu\n", two, "#SBATCH --gres=gpu:2\n");
        check("#SBATCH --gres=gpu:a100:1,tmp:5\n", two, "#SBATCH --gres=gpu:a100:2,tmp:5\n");
        check("#SBATCH --gres=tmp:5\n", two, "#SBATCH --gres=tmp:5\n#SBATCH --gpus=2\n");
        check("#SBATCH --gpus-per-node a100:4\n", two, "#SBATCH --gpus-per-node a100:2\n");
        check(
            "#SBATCH -G 1\n#SBATCH --gres=gpu:1,tmp:5\n",
            |script| set_gpus(script, 0),
            "#SBATCH --gres=tmp:5\n",
        );
        check("#SBATCH --mem-per-cpu=1G\n", |script| set_memory(script, 2048), "#SBATCH --mem-per-cpu=2G\n");
    }

    #[test]
    fn program_values() {
        let runtime = |script: &str| set_program_value(script, "runtime", Some("2 h"));
        check("#SBATCH -c 2\n", runtime, "#SBATCH -c 2\n#SIM runtime=2h\n");
        check("#SIM mem=1G # guess\n", runtime, "#SIM mem=1G runtime=2h # guess\n");
        check("#SIM runtime=1m mem=1G\n", runtime, "#SIM runtime=2h mem=1G\n");
        check(
            "#SIM mem=1G\n#SIM exit=1 mem=2G\n",
            |script| set_program_value(script, "mem", None),
            "#SIM exit=1\n",
        );
        let script = apply_edits("", &runtime(""));
        assert_eq!(ProgramModels::read(&script).models[0].1.runtime, Some(7200));
    }

    #[test]
    fn an_edit_reads_back_and_changes_nothing_else() {
        const SPELLINGS: [&str; 14] = [
            "-t 5",
            "-t5",
            "--time=5",
            "--time '5'",
            "\"--time=5\"",
            "-J é",
            "--job=\"a b\"",
            "-c 2",
            "-Hc2",
            "-OH",
            "--hold",
            "--tasks-per-node=2",
            "--exclusive",
            "--exclusive=user",
        ];
        const CHANGES: [(&str, &[Option<&str>]); 6] = [
            ("time", &[Some("1:00:00")]),
            ("job-name", &[Some("x"), Some("it's \"#1\" \\ é"), Some(":a"), Some("-t")]),
            ("cpus-per-task", &[Some("8")]),
            ("ntasks-per-node", &[Some("3")]),
            ("hold", &[None]),
            ("exclusive", &[None, Some("user")]),
        ];
        let dice = &mut Dice::new(1);
        for _ in 0..500 {
            let mut script = "#!/bin/bash\n".to_owned();
            for _ in 0..dice.below(5) {
                let options: Vec<&str> = (0..=dice.below(3)).map(|_| dice.pick(&SPELLINGS)).collect();
                script +=
                    &format!("#SBATCH {}{}\n", options.join(" "), dice.pick(&["", " # keep", "\n\n# keep"]));
            }
            script += dice.pick(&["", "keep", "keep\n#SBATCH -t 1 keep\n"]);
            let (name, values) = dice.pick(&CHANGES);
            let mut expected = read_script(&script, &[], 0).request.given;
            let edits = if dice.below(3) == 0 {
                expected.remove(name);
                remove_option(&script, name)
            } else {
                let value = dice.pick(values);
                expected.insert(name.to_owned(), value.unwrap_or_default().to_owned());
                set_option(&script, name, value)
            };
            let edited = apply_edits(&script, &edits);
            let reading = read_script(&edited, &[], 0);
            assert_eq!((reading.request.given, reading.exit), (expected, None), "{script}\n{edited}");
            assert_eq!(edited.matches("keep").count(), script.matches("keep").count(), "{script}\n{edited}");
        }
    }
}
