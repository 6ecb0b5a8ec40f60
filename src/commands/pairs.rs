//! An ordered set of pairs from which all with one second member are removed without a search.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

#[derive(Clone)]
pub(super) struct Pairs<A, B> {
    pairs: BTreeSet<(A, B)>,
    firsts: BTreeMap<B, Vec<A>>,
}

impl<A, B> Default for Pairs<A, B> {
    fn default() -> Self {
        Self { pairs: BTreeSet::new(), firsts: BTreeMap::new() }
    }
}

impl<A: Copy + Ord, B: Copy + Ord> Pairs<A, B> {
    pub fn insert(&mut self, (first, second): (A, B)) {
        if self.pairs.insert((first, second)) {
            self.firsts.entry(second).or_default().push(first);
        }
    }

    pub fn first(&self) -> Option<(A, B)> {
        self.pairs.first().copied()
    }

    pub fn pop_first(&mut self) -> Option<(A, B)> {
        let (first, second) = self.pairs.pop_first()?;
        let mut rest = self.firsts.remove(&second)?;
        rest.retain(|&other| other != first);
        self.firsts.extend((!rest.is_empty()).then_some((second, rest)));
        Some((first, second))
    }

    /// The second members that go with `first`, in order.
    pub fn with(&self, first: A, seconds: RangeInclusive<B>) -> impl Iterator<Item = B> {
        self.pairs.range((first, *seconds.start())..=(first, *seconds.end())).map(|&(_, second)| second)
    }

    pub fn remove_all(&mut self, second: B) {
        for first in self.firsts.remove(&second).into_iter().flatten() {
            self.pairs.remove(&(first, second));
        }
    }
}

#[test]
fn a_second_member_may_be_in_several_pairs() {
    let mut pairs = Pairs::default();
    [(2, 'a'), (1, 'a'), (2, 'b'), (3, 'a'), (2, 'a')].into_iter().for_each(|pair| pairs.insert(pair));
    assert_eq!(pairs.pop_first(), Some((1, 'a')));
    assert_eq!(String::from_iter(pairs.with(2, 'a'..='z')), "ab");
    pairs.remove_all('a');
    assert_eq!([pairs.pop_first(), pairs.first()], [Some((2, 'b')), None]);
    assert!(pairs.firsts.is_empty());
}
