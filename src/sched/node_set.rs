//! Sets of nodes, on which a pass does most of its work 64 nodes at a time.

use smallvec::{SmallVec, smallvec};

use super::Resources;
use crate::site::{NodeId, Site};
use crate::units::compress_hosts_sorted;

const WORD: usize = u64::BITS as usize;

/// Some of a site's nodes. A pass makes many, so those of a small site stay off the heap.
#[derive(Debug, PartialEq, Eq)]
pub struct NodeSet(SmallVec<[u64; 2]>);

impl NodeSet {
    pub fn none(site: &Site) -> Self {
        Self(smallvec![0; site.nodes.len().div_ceil(WORD)])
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
        self.0.get(node.0 / WORD).is_some_and(|word| word >> (node.0 % WORD) & 1 == 1)
    }

    pub fn insert(&mut self, node: NodeId) {
        self.0[node.0 / WORD] |= 1 << (node.0 % WORD);
    }

    pub fn remove(&mut self, node: NodeId) {
        self.0[node.0 / WORD] &= !(1 << (node.0 % WORD));
    }

    /// Adds `count` neighbours.
    pub(super) fn insert_run(&mut self, first: NodeId, count: usize) {
        let (mut at, end) = (first.0, first.0 + count);
        while at < end {
            let length = (WORD - at % WORD).min(end - at);
            self.0[at / WORD] |= u64::MAX >> (WORD - length) << (at % WORD);
            at += length;
        }
    }

    pub fn count(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// How many are not in `other`.
    pub(super) fn count_without(&self, other: &Self) -> u32 {
        self.0.iter().zip(other.words()).map(|(own, theirs)| (own & !theirs).count_ones()).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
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
        self.0.iter().zip(other.words()).any(|(own, theirs)| own & theirs != 0)
    }

    pub fn and(mut self, other: &Self) -> Self {
        self.0.iter_mut().zip(other.words()).for_each(|(own, theirs)| *own &= theirs);
        self
    }

    pub fn or(mut self, other: &Self) -> Self {
        self.0.iter_mut().zip(other.words()).for_each(|(own, theirs)| *own |= theirs);
        self
    }

    pub fn without(mut self, other: &Self) -> Self {
        self.remove_all(other);
        self
    }

    pub(super) fn remove_all(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.words()).for_each(|(own, theirs)| *own &= !theirs);
    }

    /// A bit for each node, the first node lowest.
    pub(super) fn words(&self) -> &[u64] {
        &self.0
    }

    pub(super) fn words_mut(&mut self) -> &mut [u64] {
        &mut self.0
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

/// The derived one would copy a word at a time.
impl Clone for NodeSet {
    fn clone(&self) -> Self {
        Self(SmallVec::from_slice(&self.0))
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
