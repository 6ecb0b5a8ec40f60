//! Expands a site's host lists, and bounds the work that they make.

use std::collections::BTreeMap;

use crate::input::limits;
use crate::site::settings::values::{self, SettingResult};
use crate::site::{NodeId, SettingError};

#[derive(Default)]
pub struct Lists {
    /// The place of each node, by name. A large site has a line of `gres.conf` for every GPU.
    places: BTreeMap<String, usize>,
    listed: usize,
}

impl Lists {
    /// False if there is a node of that name already.
    pub fn add_node(&mut self, name: &str) -> bool {
        let next = self.places.len();
        *self.places.entry(name.to_owned()).or_insert(next) == next
    }

    /// Counts names against the limit for the whole site.
    pub fn count(&mut self, names: usize) -> SettingResult<()> {
        self.listed = self.listed.saturating_add(names);
        values::limited(self.listed, limits::LISTED_NAMES)
    }

    pub fn names(&mut self, list: &str) -> SettingResult<Vec<String>> {
        self.count(0)?;
        let names = values::host_names(list);
        // A list that is refused may have been expanded up to its fault.
        self.count(names.as_ref().map_or(limits::HOSTS.most / 8, Vec::len))?;
        names
    }

    /// In the order written.
    pub fn nodes(&mut self, list: &str) -> SettingResult<Vec<NodeId>> {
        if list.eq_ignore_ascii_case("ALL") {
            self.count(self.places.len())?;
            return Ok((0..self.places.len()).map(NodeId).collect());
        }
        let names = self.names(list)?;
        let mut nodes = Vec::new();
        for name in &names {
            nodes.push(NodeId(*self.places.get(name).ok_or_else(|| SettingError::no_such("node", name))?));
        }
        Ok(nodes)
    }
}
