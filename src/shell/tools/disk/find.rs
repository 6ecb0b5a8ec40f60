//! `find`. It visits names in order, where the real one goes by the disk's.

use std::cmp::Ordering;

use super::describe::{kind_letter, mode_text};
use super::stat::expand;
use crate::shell::files::{Kind, Metadata, path};
use crate::shell::tools::call::{Call, Outcome, Stop};
use crate::shell::tools::options::{Options, Style};
use crate::shell::tools::pattern::{take, take_number};
use crate::shell::tools::printf::unescape_text;
use crate::shell::tools::{self, Tool};

pub const FIND: Tool = Tool::new("find", "[PATH]... [EXPRESSION]", "", find).with_style(Style::KnownOnly);

const DEEPEST_NESTING: usize = 50;

enum Expression<'a> {
    All(Vec<Self>),
    Any(Vec<Self>),
    Not(Box<Self>),
    Name {
        pattern: &'a str,
        ignore_case: bool,
    },
    Path(&'a str),
    Type(&'a str),
    User(&'a str),
    Empty,
    Newer(i64),
    Size {
        bound: Bound,
        unit: u64,
    },
    Age {
        bound: Bound,
        unit: i64,
        of_access: bool,
    },
    Print(String),
    Prune,
    Quit,
    Delete,
    /// With `gathered`, the command runs once at the end, as for `{} +`.
    Execute {
        tool: &'static Tool,
        arguments: &'a [String],
        gathered: Option<Vec<String>>,
    },
}

/// `+N`, `-N` or `N`.
struct Bound {
    order: Ordering,
    number: i64,
}

struct Visit<'a> {
    top: &'a str,
    path: &'a str,
    file: Metadata,
    depth: usize,
    pruned: bool,
}

#[derive(Default)]
struct Settings {
    min_depth: usize,
    max_depth: Option<usize>,
    contents_first: bool,
    has_action: bool,
}

fn find(call: &mut Call, options: &Options) -> Outcome {
    let starts_expression = |word: &String| word.starts_with('-') || word == "(" || word == "!";
    let start = options.operands.iter().position(starts_expression).unwrap_or(options.operands.len());
    let (tops, words) = options.operands.split_at(start);
    let mut parser = Parser { call, words, settings: Settings::default() };
    let mut expression = parser.alternatives(0)?;
    let Parser { words, settings, .. } = parser;
    if !words.is_empty() {
        return Err("you have too many ')'".into());
    }
    if !settings.has_action {
        expression = Expression::All(vec![expression, Expression::Print("%p\n".to_owned())]);
    }
    let here = [".".to_owned()];
    let tops = if tops.is_empty() { &here } else { tops };
    call.each(tops, &mut |call, top| search(call, &settings, &mut expression, top, top, 0))?;
    expression.run_gathered(call)
}

fn search(
    call: &mut Call,
    settings: &Settings,
    expression: &mut Expression,
    top: &str,
    path: &str,
    depth: usize,
) -> Outcome {
    let file = match call.files.link_metadata(call.caller, path) {
        Err(error) if call.assumes(path, error) => return Ok(()),
        found => found.map_err(|error| format!("‘{path}’: {error}"))?,
    };
    let mut visit = Visit { top, path, file, depth, pruned: false };
    if depth >= settings.min_depth && !settings.contents_first {
        expression.holds(call, &mut visit)?;
    }
    if visit.file.kind == Kind::Folder && !visit.pruned && settings.max_depth != Some(depth) {
        let names = call.files.list(call.caller, path).map_err(|error| format!("‘{path}’: {error}"))?;
        call.each(&names, &mut |call, name| {
            search(call, settings, expression, top, &path::join(path, name), depth + 1)
        })?;
    }
    if depth >= settings.min_depth && settings.contents_first {
        expression.holds(call, &mut visit)?;
    }
    Ok(())
}

impl Expression<'_> {
    fn holds(&mut self, call: &mut Call, visit: &mut Visit) -> Outcome<bool> {
        let (file, name) = (&visit.file, path::base_name(visit.path));
        call.spend(1)?;
        Ok(match self {
            Self::All(parts) => !Self::any_gives(false, parts, call, visit)?,
            Self::Any(parts) => Self::any_gives(true, parts, call, visit)?,
            Self::Not(inner) => !inner.holds(call, visit)?,
            Self::Name { pattern, ignore_case: false } => call.glob_matches(pattern, name)?,
            Self::Name { pattern, .. } => {
                call.spend_on_text(pattern.len())?;
                call.glob_matches(&pattern.to_ascii_lowercase(), &name.to_ascii_lowercase())?
            }
            Self::Path(pattern) => call.glob_matches(pattern, visit.path)?,
            Self::Type(letters) => letters.contains(kind_letter(file.kind)),
            Self::User(user) => &*file.owner == *user,
            Self::Empty if file.kind == Kind::File => file.size == 0,
            Self::Empty => {
                file.kind == Kind::Folder && call.files.list(call.caller, visit.path) == Ok(Vec::new())
            }
            Self::Newer(time) => file.modified > *time,
            Self::Size { bound, unit } => bound.admits(file.size.div_ceil(*unit) as i64),
            Self::Age { bound, unit, of_access } => {
                let age = call.caller.now - if *of_access { file.accessed } else { file.modified };
                bound.admits(age.div_euclid(*unit))
            }
            Self::Print(format) => {
                call.print(&expand(format, &|letter| visit.fact(letter))?);
                true
            }
            Self::Prune => {
                visit.pruned = true;
                true
            }
            Self::Quit => return Err(Stop::exit(call.exit_status)),
            Self::Delete => {
                let removed = match file.kind {
                    _ if visit.path == "." => Ok(()),
                    Kind::Folder => call.files.remove_folder(call.caller, visit.path),
                    _ => call.files.remove_file(call.caller, visit.path),
                };
                removed
                    .map_err(|error| call.complain(&format!("cannot delete ‘{}’: {error}", visit.path)))
                    .is_ok()
            }
            Self::Execute { gathered: Some(paths), .. } => {
                paths.push(visit.path.to_owned());
                true
            }
            Self::Execute { tool, arguments, .. } => {
                call.run(tool, arguments.iter().map(|word| word.replace("{}", visit.path)).collect())? == 0
            }
        })
    }

    fn any_gives(wanted: bool, parts: &mut [Self], call: &mut Call, visit: &mut Visit) -> Outcome<bool> {
        for part in parts {
            if part.holds(call, visit)? == wanted {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn run_gathered(self, call: &mut Call) -> Outcome {
        match self {
            Self::All(parts) | Self::Any(parts) => {
                parts.into_iter().try_for_each(|part| part.run_gathered(call))?
            }
            Self::Not(inner) => inner.run_gathered(call)?,
            Self::Execute { tool, arguments, gathered: Some(paths) } if !paths.is_empty() => {
                call.exit_status |= u8::from(call.run(tool, [arguments, &paths].concat())? != 0);
            }
            _ => {}
        }
        Ok(())
    }
}

impl Bound {
    fn admits(&self, number: i64) -> bool {
        number.cmp(&self.number) == self.order
    }
}

impl Visit<'_> {
    fn fact(&self, letter: char) -> Option<String> {
        Some(match letter {
            'd' => self.depth.to_string(),
            'f' => path::base_name(self.path).to_owned(),
            'g' => self.file.group.to_string(),
            'h' => path::folder_name(self.path).to_owned(),
            'M' => mode_text(&self.file),
            'm' => format!("{:o}", self.file.mode),
            'P' => self.path[self.top.len()..].trim_start_matches('/').to_owned(),
            'p' => self.path.to_owned(),
            's' => self.file.size.to_string(),
            'u' => self.file.owner.to_string(),
            'y' => kind_letter(self.file.kind).to_string(),
            _ => return None,
        })
    }
}

struct Parser<'a, 'call> {
    call: &'call Call<'call>,
    words: &'a [String],
    settings: Settings,
}

impl<'a> Parser<'a, '_> {
    fn take(&mut self, choices: &[&str]) -> bool {
        self.next_is(choices) && self.words.split_off_first().is_some()
    }

    fn next_is(&self, choices: &[&str]) -> bool {
        self.words.first().is_some_and(|word| choices.contains(&word.as_str()))
    }

    fn alternatives(&mut self, nesting: usize) -> Outcome<Expression<'a>> {
        let mut alternatives = Vec::new();
        while alternatives.is_empty() || self.take(&["-o", "-or"]) {
            let mut parts = Vec::new();
            while !self.words.is_empty() && !self.next_is(&["-o", "-or", ")"]) {
                self.take(&["-a", "-and"]);
                parts.push(self.term(nesting)?);
            }
            alternatives.push(Expression::All(parts));
        }
        Ok(Expression::Any(alternatives))
    }

    fn term(&mut self, nesting: usize) -> Outcome<Expression<'a>> {
        let word =
            self.words.split_off_first().filter(|_| nesting < DEEPEST_NESTING).ok_or("invalid expression")?;
        self.settings.has_action |=
            ["-print", "-print0", "-printf", "-delete", "-exec"].contains(&word.as_str());
        self.settings.contents_first |= ["-delete", "-depth"].contains(&word.as_str());
        Ok(match word.as_str() {
            "!" | "-not" => Expression::Not(Box::new(self.term(nesting + 1)?)),
            "(" => {
                let inner = self.alternatives(nesting + 1)?;
                self.take(&[")"]).then_some(inner).ok_or(
                    "invalid expression; I was expecting to find a ')' somewhere but did not see one.",
                )?
            }
            "-name" | "-iname" => {
                Expression::Name { pattern: self.argument(word)?, ignore_case: word == "-iname" }
            }
            "-path" | "-wholename" => Expression::Path(self.argument(word)?),
            "-type" => match self.argument(word)? {
                letters if letters.chars().all(|letter| "bcdflps,".contains(letter)) => {
                    Expression::Type(letters)
                }
                letters => return Err(format!("Unknown argument to -type: {letters}").into()),
            },
            "-user" => Expression::User(self.argument(word)?),
            "-empty" => Expression::Empty,
            "-newer" => {
                let name = self.argument(word)?;
                let file = self.call.files.metadata(self.call.caller, name);
                Expression::Newer(file.map_err(|error| format!("‘{name}’: {error}"))?.modified)
            }
            "-size" => {
                let units = [("", 512), ("b", 512), ("c", 1), ("k", 1 << 10), ("M", 1 << 20), ("G", 1 << 30)];
                let (bound, unit) = self.bound(word, &units)?;
                Expression::Size { bound, unit }
            }
            "-mtime" | "-atime" | "-mmin" | "-amin" => {
                let unit = if word.ends_with("min") { 60 } else { 86_400 };
                Expression::Age {
                    bound: self.bound(word, &[("", 1)])?.0,
                    unit,
                    of_access: word.starts_with("-a"),
                }
            }
            "-maxdepth" | "-mindepth" | "-depth" | "-true" => self.setting(word)?,
            "-false" => Expression::Any(Vec::new()),
            "-print" => Expression::Print("%p\n".to_owned()),
            "-print0" => Expression::Print("%p\0".to_owned()),
            "-printf" => Expression::Print(unescape_text(self.argument(word)?)),
            "-prune" => Expression::Prune,
            "-quit" => Expression::Quit,
            "-delete" => Expression::Delete,
            "-exec" => self.execute()?,
            _ if word.starts_with('-') => return Err(Stop::unsupported(&format!("predicate `{word}'"))),
            _ => return Err(format!("paths must precede expression: `{word}'").into()),
        })
    }

    fn argument(&mut self, test: &str) -> Outcome<&'a str> {
        Ok(self.words.split_off_first().ok_or_else(|| format!("missing argument to `{test}'"))?)
    }

    fn setting(&mut self, name: &str) -> Outcome<Expression<'a>> {
        match name {
            "-maxdepth" => self.settings.max_depth = Some(self.bound(name, &[("", 1)])?.0.number as usize),
            "-mindepth" => self.settings.min_depth = self.bound(name, &[("", 1)])?.0.number as usize,
            _ => {}
        }
        Ok(Expression::All(Vec::new()))
    }

    /// A bound, and the value of whichever of `units` follows it.
    fn bound(&mut self, test: &str, units: &[(&str, u64)]) -> Outcome<(Bound, u64)> {
        let text = self.argument(test)?;
        let mut rest = text;
        let order = take(&mut rest, "+").cmp(&take(&mut rest, "-"));
        let number = take_number(&mut rest).zip(units.iter().find(|(suffix, _)| *suffix == rest));
        let (number, &(_, unit)) = number.ok_or_else(|| format!("invalid argument `{text}' to `{test}'"))?;
        Ok((Bound { order, number: number as i64 }, unit))
    }

    fn execute(&mut self) -> Outcome<Expression<'a>> {
        let end = self.words.windows(2).position(|pair| pair[1] == ";" || pair == ["{}", "+"]);
        let (command, rest) = self.words.split_at(end.ok_or("missing argument to `-exec'")? + 1);
        let gathers = rest[0] == "+";
        self.words = &rest[1..];
        let tool = tools::find(&command[0]).filter(|tool| tool.name != "find");
        let tool = tool.ok_or_else(|| {
            format!("-exec runs only file and text tools here; pipe to xargs for '{}'", command[0])
        })?;
        let arguments = &command[1..command.len() - usize::from(gathers)];
        Ok(Expression::Execute { tool, arguments, gathered: gathers.then(Vec::new) })
    }
}
