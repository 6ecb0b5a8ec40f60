//! An administrator's changes, tried on a copy of the cluster before they are made.

mod comparison;
mod tally;
#[cfg(test)]
mod tests;

pub use comparison::{Comparing, Comparison, FUTURES, Pair, SPAN};
pub use tally::Service;

use crate::world::{Change, World};

/// The cluster as it would be after some changes.
#[derive(Clone)]
pub struct Proposal {
    pub world: World,
    /// For each change, why it was refused, if it was.
    pub refusals: Vec<Option<String>>,
}

impl Proposal {
    pub fn new(present: &World, changes: &[Change]) -> Self {
        let mut world = present.clone();
        let refusals = changes.iter().map(|change| world.administer(change).err()).collect();
        Self { world, refusals }
    }

    pub fn is_sound(&self) -> bool {
        self.refusals.iter().all(Option::is_none)
    }
}
