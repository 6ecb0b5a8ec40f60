//! Sets of nodes, on which a pass does most of its work 64 nodes at a time.

use super::Resources;
use crate::site::{NodeId, Site};
use crate::units::compress_hosts_sorted;

const WORD: usize = u64::BITS as usize;

/// Some of a site's nodes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NodeSet(Words);

/// A pass makes many sets, so those of a small site stay off the heap and are copied in one go.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Words {
    Few([u64; FEW]),
    Many(Box<[u64]>),
}

const FEW: usize = 2;

impl NodeSet {
    pub fn none(site: &Site) -> Self {
        let words = site.nodes.len().div_ceil(WORD);
        Self(if words <= FEW { Words::Few([0; FEW]) } else { Words::Many(vec![0; words].into()) })
    }

    pub fn all(site: &Site) -> Self {
        let mut set = Self::none(site);
        set.insert_run(NodeId(0), site.nodes.len());
        set
    }

    pub fn of(site: &Site, nodes: impl IntoIterator<Item = NodeId>) -> Self {
        let mut set = Self::none(site);
        nodes.into_iter().for_each(|node| set.insert(node));
        set
    }

    pub fn contains(&self, node: NodeId) -> bool {
        self.words().get(node.0 / WORD).is_some_and(|word| word >> (node.0 % WORD) & 1 == 1)
    }

    pub fn insert(&mut self, node: NodeId) {
        self.words_mut()[node.0 / WORD] |= 1 << (node.0 % WORD);
    }

    pub fn remove(&mut self, node: NodeId) {
        self.words_mut()[node.0 / WORD] &= !(1 << (node.0 % WORD));
    }

    /// Adds `count` neighbours.
    pub(super) fn insert_run(&mut self, first: NodeId, count: usize) {
        let (mut at, end) = (first.0, first.0 + count);
        while at < end {
            let length = (WORD - at % WORD).min(end - at);
            self.words_mut()[at / WORD] |= u64::MAX >> (WORD - length) << (at % WORD);
            at += length;
        }
    }

    pub fn count(&self) -> u32 {
        let mut count = 0;
        self.pair_with(self, |own, _| count += own.count_ones());
        count
    }

    /// How many are not in `other`.
    pub(super) fn count_without(&self, other: &Self) -> u32 {
        let mut count = 0;
        self.pair_with(other, |own, theirs| count += (own & !theirs).count_ones());
        count
    }

    pub fn is_empty(&self) -> bool {
        self.words().iter().all(|&word| word == 0)
    }

    /// In the site's order.
    pub fn iter(&self) -> impl Iterator<Item = NodeId> + '_ {
        std::iter::successors(self.first_from(0), |node| self.first_from(node.0 + 1))
    }

    /// The first member at or after a place in the site's order.
    pub(super) fn first_from(&self, place: usize) -> Option<NodeId> {
        self.next_unlike(place, 0).map(NodeId)
    }

    /// The place at which the members, or the others, that stand together from `node` on come to an end.
    pub(super) fn run_end(&self, node: NodeId) -> usize {
        let like = if self.contains(node) { u64::MAX } else { 0 };
        self.next_unlike(node.0, like).unwrap_or(usize::MAX)
    }

    fn next_unlike(&self, place: usize, like: u64) -> Option<usize> {
        let (words, mut at) = (self.words(), place / WORD);
        let mut unlike = (words.get(at)? ^ like) & u64::MAX << (place % WORD);
        while unlike == 0 {
            at += 1;
            unlike = words.get(at)? ^ like;
        }
        Some(at * WORD + unlike.trailing_zeros() as usize)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        let mut common = 0;
        self.pair_with(other, |own, theirs| common |= own & theirs);
        common != 0
    }

    pub fn and(mut self, other: &Self) -> Self {
        self.combine(other, |own, theirs| own & theirs);
        self
    }

    pub fn or(mut self, other: &Self) -> Self {
        self.insert_all(other);
        self
    }

    pub fn without(mut self, other: &Self) -> Self {
        self.remove_all(other);
        self
    }

    pub(super) fn insert_all(&mut self, other: &Self) {
        self.combine(other, |own, theirs| own | theirs);
    }

    pub(super) fn remove_all(&mut self, other: &Self) {
        self.combine(other, |own, theirs| own & !theirs);
    }

    #[inline(always)]
    fn pair_with(&self, other: &Self, mut visit: impl FnMut(u64, u64)) {
        if let (Words::Few([low, high]), Words::Few(theirs)) = (&self.0, &other.0) {
            visit(*low, theirs[0]);
            return visit(*high, theirs[1]);
        }
        self.words().iter().zip(other.words()).for_each(|(own, theirs)| visit(*own, *theirs));
    }

    #[inline(always)]
    fn combine(&mut self, other: &Self, rule: impl Fn(u64, u64) -> u64) {
        if let (Words::Few(own), Words::Few(theirs)) = (&mut self.0, &other.0) {
            return *own = [rule(own[0], theirs[0]), rule(own[1], theirs[1])];
        }
        self.words_mut().iter_mut().zip(other.words()).for_each(|(own, theirs)| *own = rule(*own, *theirs));
    }

    /// A bit for each node, the first node lowest.
    #[inline(always)]
    fn words(&self) -> &[u64] {
        match &self.0 {
            Words::Few(words) => words,
            Words::Many(words) => words,
        }
    }

    fn words_mut(&mut self) -> &mut [u64] {
        match &mut self.0 {
            Words::Few(words) => words,
            Words::Many(words) => words,
        }
    }

    /// All that the nodes hold.
    pub fn resources(&self, site: &Site) -> Resources {
        let mut resources = Resources::default();
        for node in self.iter().map(|node| site.node(node)) {
            resources.nodes += 1;
            resources.cpus += node.cpus;
            resources.memory += node.memory;
            node.gpus.iter().for_each(|&kind| resources.add_gpu(kind));
        }
        resources
    }

    pub fn host_list(&self, site: &Site) -> String {
        compress_hosts_sorted(self.iter().map(|node| &site.node(node).name))
    }
}

#[test]
fn runs_are_found_across_the_edges_of_words() {
    let site = Site::from_conf("NodeName=n[1-256]\nPartitionName=all Nodes=ALL\n");
    for (first, count) in [(0, 1), (0, 64), (63, 2), (5, 200), (64, 64), (255, 1), (0, 256)] {
        let (mut set, end) = (NodeSet::none(&site), first + count);
        set.insert_run(NodeId(first), count);
        assert_eq!(set.iter().map(|node| node.0).collect::<Vec<_>>(), (first..end).collect::<Vec<_>>());
        assert_eq!(set.run_end(NodeId(first)).min(256), end);
        assert_eq!(NodeSet::all(&site).without(&set).run_end(NodeId(first)).min(256), end);
        assert_eq!(NodeSet::all(&site).count_without(&set) as usize, 256 - count);
    }
}
