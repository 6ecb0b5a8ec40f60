//! Reads the options of Slurm's report commands as `getopt_long` does, from the text of their `--help`.

use super::columns::{Separators, TableStyle};
use crate::request::SLURM_VERSION;
use crate::site::Site;
use crate::site::values::abbreviates;

/// The number in `SLURM_VERSION`.
pub const RELEASE: &str = SLURM_VERSION.split_at("slurm-wlm ".len()).1;

/// Marks an option that Slurm has and the playground lacks.
const UNSUPPORTED: &str = "not supported";

/// The options that every command has, unless its own manual gives them a letter.
const COMMON: &str = "      --help                 show this help
      --usage                show the options in brief
  -V, --version              show Slurm's version
";

/// A command's `--help`. It starts `Usage: NAME`, and each line that starts with a dash declares an option:
///
/// ```text
///   -o, --format=FORMAT        the columns
///   -j, --jobs[=IDS]           an argument that is optional
///       --json, --yaml         not supported
/// ```
///
/// An option is known by its first long name, or by its letter if it has no name.
#[derive(Clone, Copy)]
pub struct Manual(pub &'static str);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// In the order given, with an empty value for an option that has none.
    pub given: Vec<(&'static str, String)>,
    pub operands: Vec<String>,
}

/// The command prints this and ends.
#[derive(Clone, Debug, PartialEq)]
pub enum Stop {
    /// For standard output, with status 0.
    Answer(String),
    /// For standard error, with status 1.
    Refusal(String),
    /// It has printed all that it had to.
    Status(u8),
}

#[derive(Clone, Copy)]
struct Spelling {
    /// With its dashes.
    text: &'static str,
    option: &'static str,
    argument: Argument,
    is_supported: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Argument {
    None,
    Required,
    Optional,
}

impl<T: Into<String>> From<T> for Stop {
    fn from(text: T) -> Self {
        Self::Refusal(text.into())
    }
}

/// The line that says that Slurm can do something and the playground cannot.
pub fn unsupported(command: &str, what: &str) -> String {
    format!("{command}: error: {what} is not supported in this playground\n")
}

/// Whether `word` stands for one of `names`, which have spaces between. A name may be cut short, but not
/// before a `|` in it: `Acc|ount`.
pub fn is_named_by(word: &str, names: &str) -> bool {
    names.split(' ').any(|name| abbreviates(word, &name.replace('|', ""), name.find('|').unwrap_or(1)))
}

impl Manual {
    pub fn parse(self, arguments: &[String]) -> Result<Options, Stop> {
        let spellings: Vec<Spelling> = self.0.lines().chain(COMMON.lines()).flat_map(spellings_in).collect();
        let mut parser =
            Parser { manual: self, spellings, words: arguments.iter(), options: Options::default() };
        while let Some(word) = parser.words.next() {
            match word.as_str() {
                "--" => parser.options.operands.extend(parser.words.by_ref().cloned()),
                _ if word.starts_with("--") => parser.read_long(word)?,
                _ if word.starts_with('-') && word.len() > 1 => parser.read_letters(&word[1..])?,
                _ => parser.options.operands.push(word.clone()),
            }
        }
        Ok(parser.options)
    }

    pub fn help(self) -> String {
        let is_declared =
            |line: &'static str| spellings_in(line).iter().any(|common| self.0.contains(common.text));
        let common: Vec<&str> = COMMON.lines().filter(|line| !is_declared(line)).collect();
        format!("{}\n{}\n", self.0.trim_end(), common.join("\n"))
    }

    fn command(self) -> &'static str {
        self.0.split_whitespace().nth(1).unwrap_or_default()
    }
}

impl Options {
    pub fn has(&self, option: &str) -> bool {
        self.value(option).is_some()
    }

    /// The last one given wins.
    pub fn value(&self, option: &str) -> Option<&str> {
        self.given.iter().rfind(|(name, _)| *name == option).map(|(_, value)| value.as_str())
    }

    /// The items of a value with commas between.
    pub fn list(&self, option: &str) -> Option<Vec<&str>> {
        self.value(option).map(|list| list.split(',').filter(|item| !item.is_empty()).collect())
    }

    /// Takes each option that was not given from its variable. `variables` pairs their names.
    pub fn default_from<'a>(
        &mut self,
        variables: &[(&str, &'static str)],
        value_of: &dyn Fn(&str) -> Option<&'a str>,
    ) {
        let found =
            variables.iter().filter_map(|&(variable, option)| Some((option, value_of(variable)?.to_owned())));
        self.given.splice(0..0, found);
    }

    /// The line that `--clusters` puts before the output, if it was given.
    pub fn cluster_line(&self, command: &str, site: &Site) -> Result<String, String> {
        let own = &site.config.cluster_name;
        match self.value("clusters") {
            None => Ok(String::new()),
            Some(name) if name == own || name == "all" => Ok(format!("CLUSTER: {own}\n")),
            Some(name) => Err(format!(
                "{command}: error: No cluster '{name}' known by database.\n\
                 {command}: error: '{name}' can't be reached now, or it is an invalid entry for --cluster.  \
                 Use 'sacctmgr list clusters' to see available clusters.\n\
                 {command}: fatal: Could not get cluster information\n"
            )),
        }
    }

    /// From `--noheader`, `--parsable`, `--parsable2` and `--delimiter`.
    pub fn table_style(&self) -> TableStyle {
        let separators = match self.given.iter().rfind(|(name, _)| name.starts_with("parsable")) {
            Some(("parsable", _)) => Separators::AfterEach,
            Some(_) => Separators::Between,
            None => Separators::Spaces,
        };
        let delimiter = self.value("delimiter").unwrap_or("|").to_owned();
        TableStyle { has_heading: !self.has("noheader"), separators, delimiter }
    }
}

struct Parser<'a> {
    manual: Manual,
    spellings: Vec<Spelling>,
    words: std::slice::Iter<'a, String>,
    options: Options,
}

impl Parser<'_> {
    fn read_long(&mut self, word: &str) -> Result<(), Stop> {
        let (name, attached) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
        let matches: Vec<Spelling> =
            self.spellings.iter().copied().filter(|known| known.text.starts_with(name)).collect();
        let spelling = match (matches.iter().find(|known| known.text == name), matches.first()) {
            (Some(&exact), _) => exact,
            (None, Some(&first)) if matches.iter().all(|other| other.option == first.option) => first,
            (None, Some(_)) => {
                let names: Vec<String> = matches.iter().map(|known| format!("'{}'", known.text)).collect();
                return Err(
                    self.refuse(&format!("option '{word}' is ambiguous; possibilities: {}", names.join(" ")))
                );
            }
            (None, None) => return Err(self.refuse(&format!("unrecognized option '{word}'"))),
        };
        let value = match (spelling.argument, attached) {
            (Argument::None, Some(_)) if spelling.is_supported => {
                return Err(self.refuse(&format!("option '{}' doesn't allow an argument", spelling.text)));
            }
            (Argument::Required, None) => {
                self.next_word(&format!("option '{}' requires an argument", spelling.text))?
            }
            _ => attached.unwrap_or_default().to_owned(),
        };
        self.accept(spelling, value)
    }

    fn read_letters(&mut self, letters: &str) -> Result<(), Stop> {
        for (at, letter) in letters.char_indices() {
            let Some(&spelling) = self.spellings.iter().find(|known| known.text == format!("-{letter}"))
            else {
                return Err(self.refuse(&format!("invalid option -- '{letter}'")));
            };
            let rest = &letters[at + letter.len_utf8()..];
            match spelling.argument {
                Argument::None => self.accept(spelling, String::new())?,
                Argument::Required if rest.is_empty() => {
                    let value = self.next_word(&format!("option requires an argument -- '{letter}'"))?;
                    return self.accept(spelling, value);
                }
                Argument::Required | Argument::Optional => return self.accept(spelling, rest.to_owned()),
            }
        }
        Ok(())
    }

    fn next_word(&mut self, complaint: &str) -> Result<String, Stop> {
        self.words.next().cloned().ok_or_else(|| self.refuse(complaint))
    }

    fn accept(&mut self, spelling: Spelling, value: String) -> Result<(), Stop> {
        let command = self.manual.command();
        match spelling.option {
            _ if !spelling.is_supported => Err(unsupported(command, spelling.text).into()),
            "help" => Err(Stop::Answer(self.manual.help())),
            "usage" => Err(Stop::Answer(self.usage())),
            "version" => Err(Stop::Answer(format!("{SLURM_VERSION}\n"))),
            option => {
                self.options.given.push((option, value));
                Ok(())
            }
        }
    }

    fn usage(&self) -> String {
        let is_listed =
            |known: &&Spelling| known.is_supported && known.text.trim_start_matches('-') == known.option;
        let names: Vec<String> =
            self.spellings.iter().filter(is_listed).map(|known| format!("[{}]", known.text)).collect();
        let lines: Vec<String> = names.chunks(5).map(|chunk| chunk.join(" ")).collect();
        format!("Usage: {} {}\n", self.manual.command(), lines.join("\n       "))
    }

    fn refuse(&self, complaint: &str) -> Stop {
        let command = self.manual.command();
        Stop::Refusal(format!("{command}: {complaint}\nTry \"{command} --help\" for more information\n"))
    }
}

/// The spellings that one line of a manual declares.
fn spellings_in(line: &'static str) -> Vec<Spelling> {
    let (declaration, description) = line.trim().split_once("  ").unwrap_or((line.trim(), ""));
    let argument = match declaration.find(['[', '=']).map(|at| &declaration[at..=at]) {
        Some("[") => Argument::Optional,
        Some(_) => Argument::Required,
        None => Argument::None,
    };
    let texts = declaration.split(['[', '=']).next().unwrap_or_default().split(", ");
    let texts: Vec<&str> = texts.take_while(|text| text.starts_with('-')).collect();
    let name = texts.iter().find(|text| text.starts_with("--")).or(texts.first());
    let option = name.map_or("", |name| name.trim_start_matches('-'));
    let is_supported = description.trim() != UNSUPPORTED;
    texts.into_iter().map(|text| Spelling { text, option, argument, is_supported }).collect()
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};

    use super::*;

    const MANUAL: Manual = Manual(
        "Usage: sdemo [OPTIONS]
  -n, --nodes, --nodelist=LIST  only these
  -h, --noheader                no headings
  -j, --jobs[=IDS]              these jobs
      --json, --yaml            not supported
",
    );

    fn check(lines: &[&str], expected: Expect) {
        let parse = |line: &&str| MANUAL.parse(&line.split(' ').map(String::from).collect::<Vec<_>>());
        let show = |outcome| match outcome {
            Ok(Options { given, operands }) => format!("{given:?} {operands:?}\n"),
            Err(Stop::Answer(text) | Stop::Refusal(text)) => text,
            Err(Stop::Status(status)) => status.to_string(),
        };
        expected.assert_eq(&lines.iter().map(parse).map(show).collect::<String>());
    }

    #[test]
    fn options_are_read_as_getopt_reads_them() {
        check(
            &["-hna x -n b", "--nodel a --node=b --noh", "-j 1 -j2 --jobs=3 -- -h"],
            expect![[r#"
            [("noheader", ""), ("nodes", "a"), ("nodes", "b")] ["x"]
            [("nodes", "a"), ("nodes", "b"), ("noheader", "")] []
            [("jobs", ""), ("jobs", "2"), ("jobs", "3")] ["1", "-h"]
        "#]],
        );
    }

    #[test]
    fn mistakes_and_questions_end_the_command() {
        let lines = [
            "--no",
            "--nope=1",
            "-Z",
            "-n",
            "--nodes",
            "--noheader=1",
            "--yaml=v1",
            "-V",
            "--usage",
            "--help",
        ];
        check(
            &lines,
            expect![[r#"
            sdemo: option '--no' is ambiguous; possibilities: '--nodes' '--nodelist' '--noheader'
            Try "sdemo --help" for more information
            sdemo: unrecognized option '--nope=1'
            Try "sdemo --help" for more information
            sdemo: invalid option -- 'Z'
            Try "sdemo --help" for more information
            sdemo: option requires an argument -- 'n'
            Try "sdemo --help" for more information
            sdemo: option '--nodes' requires an argument
            Try "sdemo --help" for more information
            sdemo: option '--noheader' doesn't allow an argument
            Try "sdemo --help" for more information
            sdemo: error: --yaml is not supported in this playground
            slurm-wlm 24.11.5
            Usage: sdemo [--nodes] [--noheader] [--jobs] [--help] [--usage]
                   [--version]
            Usage: sdemo [OPTIONS]
              -n, --nodes, --nodelist=LIST  only these
              -h, --noheader                no headings
              -j, --jobs[=IDS]              these jobs
                  --json, --yaml            not supported
                  --help                 show this help
                  --usage                show the options in brief
              -V, --version              show Slurm's version
        "#]],
        );
    }
}
