//! Brace expansion: one word to many, before any other expansion.

use std::rc::Rc;

use super::check_count;
use crate::shell::run::{Result, Runner};
use crate::shell::syntax::{Part, Range};

#[derive(Clone)]
pub enum Atom<'a> {
    Part(&'a Part),
    Text(Rc<str>),
}

impl Runner<'_> {
    pub(super) fn expand_braces<'p>(&mut self, parts: &'p [Part]) -> Result<Vec<Vec<Atom<'p>>>> {
        let mut words = vec![Vec::new()];
        for part in parts {
            let mut choices = Vec::new();
            match part {
                Part::Range(range) => choices.extend(items(range)?.map(|item| vec![Atom::Text(item.into())])),
                Part::Alternatives(alternatives) => {
                    for alternative in alternatives {
                        choices.append(&mut self.expand_braces(alternative)?);
                        check_count(choices.len())?;
                    }
                }
                _ => {
                    self.spend(words.len() as u32 / 4)?;
                    words.iter_mut().for_each(|word| word.push(Atom::Part(part)));
                    continue;
                }
            }
            let count = words.len().saturating_mul(choices.len());
            check_count(count)?;
            self.spend((count as u32).saturating_mul(1 + words[0].len() as u32 / 4))?;
            words = words
                .iter()
                .flat_map(|word| choices.iter().map(move |choice| [&word[..], choice].concat()))
                .collect();
        }
        Ok(words)
    }
}

fn items(range: &Range) -> Result<impl Iterator<Item = String>> {
    let &Range { first, last, step, width, letters } = range;
    let steps = first.abs_diff(last) / step;
    check_count(usize::try_from(steps).unwrap_or(usize::MAX))?;
    Ok((0..=steps).map(move |index| {
        let distance = index * step;
        let value = if first < last {
            first.wrapping_add_unsigned(distance)
        } else {
            first.wrapping_sub_unsigned(distance)
        };
        if letters { char::from(value as u8).into() } else { format!("{value:0width$}") }
    }))
}
