//! The options of sbatch, srun and salloc. The table itself is `options.txt`.

use std::fmt;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Command {
    Sbatch,
    Srun,
    Salloc,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OptionSpec {
    /// Without the dashes.
    pub name: &'static str,
    pub letter: Option<char>,
    pub argument: Argument,
    pub effect: Effect,
    pub description: &'static str,
    commands: &'static str,
    variables: &'static str,
    choices: &'static str,
}

/// Whether an option takes a value, and what help calls the value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Argument {
    None,
    Required(&'static str),
    /// Only when joined to the option: `--nice=5`, never `--nice 5`.
    Optional(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Modelled,
    NoneOnScheduling,
    NotModelled,
    /// Accepted, but not in Slurm's manual.
    Hidden,
    SameAs(&'static str),
}

impl Command {
    /// In Slurm's order, with hidden options and other spellings.
    pub fn options(self) -> impl Iterator<Item = &'static OptionSpec> + Clone {
        let mark = match self {
            Self::Sbatch => 'b',
            Self::Srun => 'r',
            Self::Salloc => 'a',
        };
        TABLE.iter().filter(move |option| option.commands.contains(mark))
    }

    /// The options to show to people.
    pub fn documented_options(self) -> impl Iterator<Item = &'static OptionSpec> {
        self.options().filter(|option| !matches!(option.effect, Effect::Hidden | Effect::SameAs(_)))
    }

    /// By its whole long name. Another spelling leads to the usual one.
    pub fn option(self, name: &str) -> Option<&'static OptionSpec> {
        let option = self.options().find(|option| option.name == name)?;
        if let Effect::SameAs(usual) = option.effect { self.option(usual) } else { Some(option) }
    }

    fn variable_prefixes(self) -> &'static [&'static str] {
        match self {
            Self::Sbatch => &["SBATCH"],
            Self::Srun => &["SLURM", "SRUN"],
            Self::Salloc => &["SALLOC"],
        }
    }
}

impl fmt::Display for Command {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Sbatch => "sbatch",
            Self::Srun => "srun",
            Self::Salloc => "salloc",
        })
    }
}

impl OptionSpec {
    /// The environment variables that set this option for `command`. A later one wins.
    pub fn variables(&self, command: Command) -> impl Iterator<Item = String> {
        let prefixes = command.variable_prefixes();
        self.variables.split_whitespace().filter_map(move |name| match name.split_at(1) {
            ("*", suffix) => Some(format!("{}{suffix}", prefixes[0])),
            ("+", name) => Some(name.to_owned()),
            _ => prefixes.iter().any(|prefix| name.starts_with(prefix)).then(|| name.to_owned()),
        })
    }

    /// Typical values that hold at any site.
    pub fn choices(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.choices.split_whitespace()
    }

    /// `-t, --time=TIME`.
    pub fn synopsis(&self) -> String {
        let letter = self.letter.map(|letter| format!("-{letter}, ")).unwrap_or_default();
        let value = match self.argument {
            Argument::None => String::new(),
            Argument::Required(value) => format!("={}", value.replace(" or ", "|")),
            Argument::Optional(value) => format!("[={}]", value.replace(" or ", "|")),
        };
        format!("{letter}--{}{value}", self.name)
    }

    /// An entry for one of the small tables of other schedulers' options.
    pub(super) const fn foreign(name: &'static str, letter: char, argument: Argument) -> Self {
        let (letter, effect) = (Some(letter), Effect::Hidden);
        Self { name, letter, argument, effect, description: "", commands: "", variables: "", choices: "" }
    }
}

/// What the Pyxis plugin adds to all three commands.
pub fn pyxis_options() -> impl Iterator<Item = &'static OptionSpec> {
    TABLE.iter().filter(|option| option.commands == "p")
}

static TABLE: LazyLock<Vec<OptionSpec>> = LazyLock::new(|| rows().filter_map(parse_row).collect());

fn rows() -> impl Iterator<Item = &'static str> {
    include_str!("options.txt").lines().filter(|row| !row.is_empty() && !row.starts_with('#'))
}

fn parse_row(row: &'static str) -> Option<OptionSpec> {
    let columns: Vec<&str> = row.split('|').map(str::trim).collect();
    let [name, letter, value, commands, effect, variables, choices, description] = columns[..] else {
        return None;
    };
    let argument = match value.strip_prefix('[') {
        Some(value) => Argument::Optional(value.strip_suffix(']')?),
        None if value.is_empty() => Argument::None,
        None => Argument::Required(value),
    };
    let effect = match effect {
        "model" => Effect::Modelled,
        "none" => Effect::NoneOnScheduling,
        "gap" => Effect::NotModelled,
        "hidden" => Effect::Hidden,
        _ => Effect::SameAs(effect.strip_prefix('=')?),
    };
    let letter = letter.chars().next();
    Some(OptionSpec { name, letter, argument, effect, description, commands, variables, choices })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_well_formed() {
        assert_eq!(TABLE.len(), rows().count());
        for command in [Command::Sbatch, Command::Srun, Command::Salloc] {
            assert!(command.options().all(|option| command.option(option.name).is_some()));
            assert!(command.documented_options().all(|option| option.description.ends_with('.')));
        }
    }

    #[test]
    fn each_command_has_its_own_variables() {
        let variables = |command: Command| -> Vec<String> {
            command.option("hint").unwrap().variables(command).collect()
        };
        assert_eq!(variables(Command::Sbatch), ["SLURM_HINT", "SBATCH_HINT"]);
        assert_eq!(variables(Command::Salloc), ["SLURM_HINT", "SALLOC_HINT"]);
    }
}
