//! Lists that can be replaced, added to or taken from.

use super::values::{SettingResult, items};

#[derive(Clone, Debug, PartialEq)]
pub struct ListChange<T> {
    /// Whether the list is emptied first.
    pub replaces: bool,
    pub added: Vec<T>,
    pub removed: Vec<T>,
}

impl<T: Clone + PartialEq> ListChange<T> {
    /// `Key=a,b` replaces. `Key+=a`, `Key-=a` and `Key=+a,-b` change what is there.
    pub fn parse(key: &str, value: &str, read: impl Fn(&str) -> SettingResult<T>) -> SettingResult<Self> {
        let mut change =
            Self { replaces: !key.ends_with(['+', '-']), added: Vec::new(), removed: Vec::new() };
        for item in items(value).filter(|&item| item != "-1") {
            change.replaces &= !item.starts_with(['+', '-']);
            let is_removal = key.ends_with('-') || item.starts_with('-');
            let list = if is_removal { &mut change.removed } else { &mut change.added };
            list.push(read(item.trim_start_matches(['+', '-']))?);
        }
        Ok(change)
    }

    /// The change that turns `before` into `after`.
    pub fn between(before: &[T], after: &[T]) -> Self {
        let only_in =
            |left: &[T], right: &[T]| left.iter().filter(|item| !right.contains(item)).cloned().collect();
        Self { replaces: false, added: only_in(after, before), removed: only_in(before, after) }
    }

    pub fn apply(&self, list: &mut Vec<T>) {
        list.retain(|item| !self.replaces && !self.removed.contains(item));
        for item in &self.added {
            if !list.contains(item) {
                list.push(item.clone());
            }
        }
    }
}

/// `key` without the sign of `+=` or `-=`.
pub fn unsigned(key: &str) -> &str {
    key.trim_end_matches(['+', '-'])
}
