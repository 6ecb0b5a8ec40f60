//! Shell patterns. Matching tracks the set of positions reached, so it never backtracks.

use std::cell::Cell;

use super::{class_name, in_class, take, take_char};

/// Groups nested deeper than this are plain text, as each level can multiply the work.
const DEEPEST: usize = 3;

/// Whether all of `text` matches `pattern`: `*`, `?`, `[...]`, backslash quoting and bash's `@(a|b)` family.
/// Slashes and leading dots are not special. It is for names: a match that takes too long fails.
pub fn glob_matches(pattern: &str, text: &str) -> bool {
    const MOST_WORK: usize = 200_000;
    glob_matches_within(pattern, text, MOST_WORK).0
}

/// With the work that it took, in characters looked at. Past `most_work` it gives up, and answers no.
pub fn glob_matches_within(pattern: &str, text: &str, most_work: usize) -> (bool, usize) {
    let matcher = Matcher { text, work: Cell::new(0), most_work };
    let matches = matcher.advance(pattern, vec![0], 0).last() == Some(&text.len());
    (matches && matcher.affords(0), matcher.work.get())
}

struct Matcher<'a> {
    text: &'a str,
    work: Cell<usize>,
    most_work: usize,
}

impl Matcher<'_> {
    fn affords(&self, work: usize) -> bool {
        self.work.set(self.work.get().saturating_add(work));
        self.work.get() <= self.most_work
    }

    /// The ordered byte positions that `pattern` can reach from any of `positions`.
    fn advance(&self, mut pattern: &str, mut positions: Vec<usize>, depth: usize) -> Vec<usize> {
        let text = self.text;
        while let (Some(symbol), Some(&first)) = (take_char(&mut pattern), positions.first()) {
            let opens_group = "?*+@!".contains(symbol) && pattern.starts_with('(') && depth < DEEPEST;
            // The search for what closes it may read all the rest.
            let search = if opens_group || symbol == '[' { pattern.len() } else { 0 };
            if !self.affords(search + if symbol == '*' { text.len() - first } else { positions.len() }) {
                return Vec::new();
            }
            if let Some(choices) = opens_group.then(|| group(&mut pattern)).flatten() {
                positions = self.advance_group(symbol, &choices, positions, depth + 1);
                continue;
            }
            match symbol {
                '*' => positions = positions_from(text, first).collect(),
                '?' => step(&mut positions, text, &|_| true),
                '[' if let Some((_, rest)) = bracket(pattern, ' ') => {
                    step(&mut positions, text, &|found| {
                        self.affords(pattern.len() - rest.len())
                            && bracket(pattern, found).is_some_and(|(matches, _)| matches)
                    });
                    pattern = rest;
                }
                _ => {
                    let wanted = unquoted(symbol, &mut pattern);
                    step(&mut positions, text, &|found| found == wanted);
                }
            }
        }
        positions
    }

    fn advance_group(
        &self,
        symbol: char,
        choices: &[&str],
        positions: Vec<usize>,
        depth: usize,
    ) -> Vec<usize> {
        // For the lists that each choice copies and sorts.
        const CHOICE_WORK: usize = 16;
        let once = |from: &[usize]| {
            let choices = choices.iter().take_while(|_| self.affords(CHOICE_WORK + 2 * from.len()));
            ordered(choices.flat_map(|choice| self.advance(choice, from.to_vec(), depth)).collect())
        };
        if symbol == '!' {
            let unmatched = |&start: &usize| {
                let matched = once(&[start]);
                positions_from(self.text, start).filter(move |end| matched.binary_search(end).is_err())
            };
            let starts = positions.iter().take_while(|&&start| self.affords(4 * (self.text.len() - start)));
            return ordered(starts.flat_map(unmatched).collect());
        }
        let mut fresh = once(&positions);
        let mut reached = if matches!(symbol, '?' | '*') { positions } else { Vec::new() };
        while !fresh.is_empty() && self.affords(reached.len()) {
            reached = ordered([&reached[..], &fresh].concat());
            fresh = if matches!(symbol, '*' | '+') { once(&fresh) } else { Vec::new() };
            fresh.retain(|position| reached.binary_search(position).is_err());
        }
        reached
    }
}

fn ordered(mut positions: Vec<usize>) -> Vec<usize> {
    positions.sort();
    positions.dedup();
    positions
}

fn positions_from(text: &str, start: usize) -> impl Iterator<Item = usize> {
    (start..=text.len()).filter(|&position| text.is_char_boundary(position))
}

fn step(positions: &mut Vec<usize>, text: &str, accepts: &dyn Fn(char) -> bool) {
    positions.retain_mut(|position| {
        let next = text[*position..].chars().next().filter(|&found| accepts(found));
        next.map(|found| *position += found.len_utf8()).is_some()
    });
}

fn unquoted(symbol: char, pattern: &mut &str) -> char {
    if symbol == '\\' { take_char(pattern).unwrap_or('\\') } else { symbol }
}

/// Takes `(a|b)` off the pattern, if it is closed.
fn group<'a>(pattern: &mut &'a str) -> Option<Vec<&'a str>> {
    let mut rest = pattern.strip_prefix('(')?;
    let (mut choices, mut choice, mut depth) = (Vec::new(), rest, 0);
    loop {
        match take_char(&mut rest)? {
            '\\' => drop(take_char(&mut rest)),
            '(' => depth += 1,
            ')' if depth > 0 => depth -= 1,
            end @ ('|' | ')') if depth == 0 => {
                choices.push(&choice[..choice.len() - rest.len() - 1]);
                choice = rest;
                if end == ')' {
                    *pattern = rest;
                    return Some(choices);
                }
            }
            _ => {}
        }
    }
}

/// Whether the bracket expression after a `[` takes `character`, and the pattern after it, if it is closed.
fn bracket(mut pattern: &str, character: char) -> Option<(bool, &str)> {
    let negated = take(&mut pattern, "!") || take(&mut pattern, "^");
    let mut found = false;
    loop {
        let symbol = take_char(&mut pattern)?;
        if let Some((class, rest)) = (symbol == '[').then(|| class_name(pattern)).flatten() {
            found |= in_class(class, character) == Some(true);
            pattern = rest;
        } else {
            let low = unquoted(symbol, &mut pattern);
            let is_range = !pattern.starts_with("-]") && take(&mut pattern, "-");
            let high = if is_range { unquoted(take_char(&mut pattern)?, &mut pattern) } else { low };
            found |= (low..=high).contains(&character);
        }
        if take(&mut pattern, "]") {
            return Some((found != negated, pattern));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_match_that_would_take_too_long_gives_up() {
        let text = "a".repeat(5000);
        for pattern in ["*(*(*(a)))", "*!(*!(b))", &format!("*[{text}]")] {
            let (matches, work) = glob_matches_within(pattern, &text, 100_000);
            assert!(!matches && work > 100_000, "{pattern}");
        }
        assert!(glob_matches("*(*(*(a)))", "aaaaaaaa") && glob_matches("*a", &text));
    }
}
