//! Reading and setting quotas in the site's terms: by area, for a user or a group.

use super::folders_of;
use crate::commands::Cluster;
use crate::shell::files::{Caller, FileId, Holder, Limits, Quota};
use crate::site::{QuotaScope, StorageArea};

/// What a user, or one of their groups, has in one area and may have.
#[derive(Clone, Debug, PartialEq)]
pub struct Allowance {
    /// Its place in the site's storage.
    pub area: usize,
    pub folder: String,
    /// The user's or the group's name.
    pub holder: String,
    pub is_group: bool,
    pub quota: Quota,
}

impl Cluster {
    /// One for each folder that the user has, and one for each other limit on a group of theirs.
    pub fn allowances(&self, user: &str) -> Vec<Allowance> {
        let (site, files) = (self.simulation.site(), &self.system.files);
        let groups: Vec<&str> =
            files.user(user).iter().flat_map(|it| &it.groups).map(|it| &*it.name).collect();
        let mut found: Vec<Allowance> = Vec::new();
        for (index, area) in site.about.storage.iter().enumerate() {
            let allowance = |folder: String, name: String, is_group| {
                let holder = if is_group { Holder::Group } else { Holder::User }(name.as_str().into());
                let quota =
                    self.quota_in(area, &holder).filter(|_| files.is_folder(Caller::root(0), &folder))?;
                Some(Allowance { area: index, folder, holder: name, is_group, quota })
            };
            let first = found.len();
            for (folder, name) in folders_of(site, area, user) {
                found.extend(match area.scope() {
                    QuotaScope::Folder => allowance(folder, name, area.is_for_each("group")),
                    QuotaScope::Group => allowance(folder, name, true),
                    QuotaScope::User => allowance(folder, user.to_owned(), false),
                });
            }
            for &group in &groups {
                let is_listed = found[first..].iter().any(|listed| listed.is_group && listed.holder == group);
                let other = allowance(area.top().to_owned(), group.to_owned(), true);
                found
                    .extend(other.filter(|it| {
                        !is_listed && it.quota.is_own && it.quota.limits() != Limits::default()
                    }));
            }
        }
        found
    }

    /// The quota of a user or group in an area. Where each has a folder that is counted, it is that folder's.
    pub fn quota_in(&self, area: &StorageArea, holder: &Holder) -> Option<Quota> {
        let files = &self.system.files;
        let holder = match counted_folder(area, holder) {
            Some(folder) => Holder::Folder(files.metadata(Caller::root(0), &folder).ok()?.id),
            None => holder.clone(),
        };
        Some(files.volume(self.volume_of(area)?)?.quota(&holder))
    }

    /// Changes what [`Self::quota_in`] gives. `None` if the folder or the area is missing.
    pub fn set_quota(&mut self, area: &StorageArea, holder: Holder, limits: Limits) -> Option<()> {
        let (now, volume) = (self.simulation.now(), self.volume_of(area)?);
        let holder = match counted_folder(area, &holder) {
            Some(folder) => self.system.files.meter_folder(&folder, now).ok()?,
            None => holder,
        };
        self.system.files.volume_mut(volume)?.set_limits(holder, Some(limits), now);
        Some(())
    }

    pub fn volume_of(&self, area: &StorageArea) -> Option<FileId> {
        self.system.files.metadata(Caller::root(0), area.mount()).ok()?.region.volume
    }
}

fn counted_folder(area: &StorageArea, holder: &Holder) -> Option<String> {
    let folder = match holder {
        Holder::User(name) => area.path_for(name),
        Holder::Group(name) if area.is_for_each("group") => area.path.replace("{group}", name),
        _ => return None,
    };
    (area.scope() == QuotaScope::Folder && !folder.contains('{')).then_some(folder)
}
