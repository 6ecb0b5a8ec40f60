//! Reading the options and operands of a builtin or program. Options end at the first operand.

use crate::shell::expand::split_target;
use crate::shell::run::{Invocation, Next, Result, Runner, Stop};
use crate::shell::syntax::is_name;

pub struct Options<'a> {
    given: Vec<(char, &'a str)>,
    pub operands: &'a [String],
}

impl<'a> Options<'a> {
    /// `letters` lists the options as `getopts` does. `long` gives the letter that each long option stands for.
    /// An error holds the option and what is wrong with it.
    pub fn parse(
        words: &'a [String],
        letters: &str,
        long: &[(&str, char)],
    ) -> std::result::Result<Self, String> {
        let mut options = Options { given: Vec::new(), operands: words };
        while let Some(word) = options.operands.first().filter(|word| word.starts_with('-') && word.len() > 1)
        {
            options.operands = &options.operands[1..];
            match word.strip_prefix("--") {
                Some("") => break,
                Some(text) => {
                    let (name, value) = text.split_once('=').unwrap_or((text, ""));
                    let known = long.iter().find(|(known, _)| *known == name).ok_or_else(|| unknown(word))?;
                    options.add(known.1, value, letters)?;
                }
                None => {
                    for (at, letter) in word.char_indices().skip(1) {
                        if letter == ':' || !letters.contains(letter) {
                            return Err(unknown(&format!("-{letter}")));
                        }
                        if options.add(letter, &word[at + 1..], letters)? {
                            break;
                        }
                    }
                }
            }
        }
        Ok(options)
    }

    pub fn has(&self, letter: char) -> bool {
        self.value(letter).is_some()
    }

    pub fn value(&self, letter: char) -> Option<&'a str> {
        self.values(letter).last()
    }

    pub fn values(&self, letter: char) -> impl Iterator<Item = &'a str> {
        self.given.iter().filter(move |(given, _)| *given == letter).map(|(_, value)| *value)
    }

    /// Returns whether the option takes a value.
    fn add(
        &mut self,
        letter: char,
        mut attached: &'a str,
        letters: &str,
    ) -> std::result::Result<bool, String> {
        let takes_value = letters.split_once(letter).is_some_and(|(_, after)| after.starts_with(':'));
        if takes_value && attached.is_empty() {
            attached = self
                .operands
                .split_off_first()
                .ok_or_else(|| format!("-{letter}: option requires an argument"))?;
        }
        self.given.push((letter, attached));
        Ok(takes_value)
    }
}

fn unknown(option: &str) -> String {
    format!("{option}: invalid option, or not supported in the playground")
}

impl Runner<'_> {
    pub(super) fn options<'a>(&mut self, call: &'a Invocation, letters: &str) -> Result<Options<'a>> {
        Options::parse(call.operands(), letters, &[]).map_err(|problem| self.refuse(call, 2, &problem))
    }

    /// Prints `bash: NAME: message`, for a builtin that then fails with `status`.
    pub(super) fn refuse(&mut self, call: &Invocation, status: u8, message: &str) -> Stop {
        self.fail(status, &format!("{}: {message}", call.name()))
    }

    pub(super) fn number(&mut self, call: &Invocation, text: &str, status: u8) -> Result<i64> {
        text.trim()
            .parse()
            .map_err(|_| self.refuse(call, status, &format!("{text}: numeric argument required")))
    }

    /// Checks that `target` is a name, with or without a subscript.
    pub(super) fn check_target(&mut self, call: &Invocation, target: &str) -> Result<()> {
        if is_name(split_target(target).0) {
            return Ok(());
        }
        Err(self.refuse(call, 1, &format!("`{target}': not a valid identifier")))
    }
}

/// Acts on every operand even if some fail, and then fails if any did.
pub fn for_each(operands: &[String], act: &mut dyn FnMut(usize, &str) -> Result<()>) -> Result<Next> {
    let mut succeeded = true;
    for (index, operand) in operands.iter().enumerate() {
        match act(index, operand) {
            Err(Stop::Failed(_) | Stop::Abandon) => succeeded = false,
            other => other?,
        }
    }
    super::verdict(succeeded)
}
