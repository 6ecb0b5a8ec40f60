//! Loose reading of command lines whose full set of options nobody knows.

/// A command line as `argparse` and its kin would read it.
#[derive(Clone, Copy)]
pub struct Arguments<'a>(pub &'a [String]);

impl<'a> Arguments<'a> {
    /// Every option, without its dashes and with `-` for `_`, and the word that may be its value.
    /// `key=value` counts too, as Hydra takes it.
    pub fn options(self) -> impl Iterator<Item = (String, Option<&'a str>)> {
        self.0.iter().enumerate().filter_map(move |(at, word)| {
            let (name, value) = match word.split_once('=') {
                Some((name, value)) => (name, Some(value)),
                None if word.starts_with('-') => (
                    word.as_str(),
                    self.0.get(at + 1).map(String::as_str).filter(|next| !next.starts_with('-')),
                ),
                None => return None,
            };
            Some((name.trim_start_matches('-').replace('_', "-"), value))
        })
    }

    pub fn has(self, names: &[&str]) -> bool {
        self.options().any(|(name, _)| names.contains(&name.as_str()))
    }

    /// The last value given under any of `names`.
    pub fn value(self, names: &[&str]) -> Option<&'a str> {
        self.options()
            .filter(|(name, _)| names.contains(&name.as_str()))
            .filter_map(|(_, value)| value)
            .last()
    }

    pub fn number(self, names: &[&str]) -> Option<u32> {
        self.value(names)?.parse().ok()
    }

    /// The options in front, and all from the first operand on. `takes_value` is asked about each
    /// option that has no `=`.
    pub fn split(self, takes_value: &dyn Fn(&str) -> bool) -> (Self, &'a [String]) {
        let mut at = 0;
        while let Some(word) = self.0.get(at).filter(|word| word.starts_with('-') && word.len() > 1) {
            if word == "--" {
                return (Self(&self.0[..at]), &self.0[at + 1..]);
            }
            let name = word.trim_start_matches('-').replace('_', "-");
            at += 1 + usize::from(!word.contains('=') && takes_value(&name));
        }
        let (options, rest) = self.0.split_at(at.min(self.0.len()));
        (Self(options), rest)
    }

    /// As [`Self::split`], for a command whose options with a value are `valued`.
    pub fn split_after(self, valued: &[&str]) -> (Self, &'a [String]) {
        self.split(&|name| valued.contains(&name))
    }

    /// The words that are neither options nor their values, wherever they stand.
    pub fn operands(self, valued: &[&str]) -> Vec<&'a str> {
        let mut operands = Vec::new();
        let mut rest = self.0;
        while let (_, [operand, later @ ..]) = Self(rest).split_after(valued) {
            operands.push(operand.as_str());
            rest = later;
        }
        operands
    }
}

#[cfg(test)]
pub fn words(line: &str) -> Vec<String> {
    line.split_whitespace().map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_an_option_are_alike() {
        for line in ["--max_epochs 3", "--max-epochs=3", "-v max_epochs=3", "--max-epochs 1 --max-epochs 3"] {
            assert_eq!(Arguments(&words(line)).number(&["max-epochs"]), Some(3), "{line}");
        }
    }

    #[test]
    fn values_are_not_operands() {
        let line = words("-n env -y numpy --channel=x scipy -n");
        assert_eq!(Arguments(&line).operands(&["n"]), ["numpy", "scipy"]);
        assert_eq!(Arguments(&line).split_after(&["n"]).1[0], "numpy");
    }
}
