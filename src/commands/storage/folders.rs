//! Making the areas, and in them the folders of each user, project and job.

use super::Sweep;
use crate::commands::{Cluster, home_of};
use crate::sched::Job;
use crate::shell::files::{Caller, FileError, FileSystem, Group, Limit, Limits, ROOT, User, path};
use crate::site::{QuotaRule, QuotaScope, Site, Size, StorageArea, StorageKind, UserId};
use crate::units::{DAY, Seconds, Time};

/// Of a file system whose size the site does not give.
pub const DEFAULT_SIZE: u64 = 100 << 40;
const FIRST_PROJECT_GID: u32 = 6_000_001;

/// A user's folders in an area, each with the name of the user or project that it is for.
pub fn folders_of(site: &Site, area: &StorageArea, user: &str) -> Vec<(String, String)> {
    match area.path_for(user) {
        _ if area.is_for_each("job") => Vec::new(),
        folder if area.is_for_each("group") => site
            .projects_of(user)
            .into_iter()
            .map(|group| (folder.replace("{group}", &group), group))
            .collect(),
        folder => vec![(folder, user.to_owned())],
    }
}

/// The folders that a job has for as long as it runs.
pub fn job_folders<'a>(site: &'a Site, job: &'a Job) -> impl Iterator<Item = (&'a StorageArea, String)> {
    let areas = site.about.storage.iter().filter(|area| area.is_for_each("job"));
    areas.map(|area| {
        (area, area.path_for(&site.accounts.user(job.user).name).replace("{job}", &job.id.to_string()))
    })
}

// A site may name a place where no folder can be, and the disk may be full. The folder is then
// missing, and each command that needs it says so.
impl Cluster {
    /// Gives a user of the site an account on its machines, a home and their other folders, and
    /// makes them a member of their projects. What they have already is left as it is.
    pub fn add_login(&mut self, id: UserId) {
        self.add_home(id);
        let (site, now) = (self.simulation.site().clone(), self.simulation.now());
        let user = site.accounts.user(id).name.as_str();
        let is_first = self.settled_users.insert(id);
        if user == ROOT {
            // Like other homes it is open to all, unless the site keeps its owner apart.
            let umask = if site.about.access.is_some() { 0o077 } else { 0 };
            _ = self
                .system
                .files
                .create_folders(Caller { umask, ..Caller::root(now) }, &home_of(&site, ROOT));
            return;
        }
        let joined = join_projects(&mut self.system.files, &site, user);
        let is_persona = site.about.personas.iter().any(|persona| persona.user == user);
        for area in site.about.storage.iter().filter(|area| is_persona || !area.on_request) {
            for (folder, holder) in folders_of(&site, area, user) {
                if is_first || joined.contains(&holder) {
                    _ = add_folder(
                        &mut self.system.files,
                        &site,
                        area,
                        (&folder, &holder),
                        Caller::new(user, "/", now),
                    );
                }
            }
        }
    }

    /// All that a simulated user needs.
    pub(in crate::commands) fn add_home(&mut self, user: UserId) {
        let (site, root) = (self.simulation.site(), Caller::root(self.simulation.now()));
        let (files, user) = (&mut self.system.files, site.accounts.user(user));
        if files.user(&user.name).is_some() {
            return;
        }
        files.add_user(User::new(&user.name, user.uid));
        let home = home_of(site, &user.name);
        let area = site.about.storage.iter().find(|area| area.kind == StorageKind::Home);
        _ = files.create_folders(root, &home);
        _ = files.set_owner(root, &home, Some(&user.name), Some(&user.name));
        // Homes are open to all, so that `sudo -u bob sbatch` works from any of them.
        _ = files.set_mode(root, &home, area.and_then(|area| area.mode).unwrap_or(0o777));
        area.inspect(|area| _ = meter(files, area, &home, root.now));
    }

    pub(in crate::commands) fn mount_storage(&mut self) {
        let (site, now) = (self.simulation.site().clone(), self.simulation.now());
        for (index, area) in site.about.storage.iter().enumerate() {
            _ = add_area(&mut self.system.files, area, now);
            if let Some(volume) = self.volume_of(area).filter(|_| area.purge.is_some()) {
                self.sweeps.push(Sweep::new(index, volume, now));
            }
        }
    }

    /// Each is a file system of its own, as large as a node's disk.
    pub(in crate::commands) fn add_job_folders(&mut self, job: &Job) {
        let (site, root) = (self.simulation.site(), Caller::root(self.simulation.now()));
        let (files, user) = (&mut self.system.files, &site.accounts.user(job.user).name);
        for (area, folder) in job_folders(site, job) {
            _ = files.create_folders(root, &folder);
            _ = files.set_owner(root, &folder, Some(user), Some(user));
            _ = files.set_mode(root, &folder, area.mode.unwrap_or(0o700));
            _ = files.mount(&folder, size_of(area), root.now);
            _ = meter(files, area, &folder, root.now);
        }
    }

    pub(in crate::commands) fn remove_job_folders(&mut self, job: &Job) {
        for (_, folder) in job_folders(self.simulation.site(), job) {
            self.system.files.discard(&folder, self.simulation.now());
        }
    }
}

fn add_area(files: &mut FileSystem, area: &StorageArea, now: Time) -> Result<(), FileError> {
    let root = Caller::root(now);
    files.create_folders(root, area.top())?;
    if area.is_for_each("job") {
        return Ok(());
    }
    let id = files.mount(area.mount(), size_of(area), now)?;
    if let (Some(volume), Some(rule)) = (files.volume_mut(id), &area.quota) {
        rule.grace_days.inspect(|&days| volume.grace = [Seconds::from(days) * DAY; 2]);
        match rule.per {
            QuotaScope::User => volume.user_limits = limits_of(rule),
            QuotaScope::Group => volume.group_limits = limits_of(rule),
            QuotaScope::Folder => {}
        }
    }
    if area.top() == area.path {
        files.set_mode(root, &area.path, area.mode.unwrap_or(if area.read_only { 0o755 } else { 0o1777 }))?;
        meter(files, area, &area.path, now)?;
        add_contents(files, area, &area.path, root)?;
    }
    Ok(())
}

fn add_folder(
    files: &mut FileSystem,
    site: &Site,
    area: &StorageArea,
    (folder, holder): (&str, &str),
    user: Caller,
) -> Result<(), FileError> {
    let (root, is_project) = (Caller::root(user.now), area.is_for_each("group"));
    if !files.is_folder(root, folder) {
        files.create_folders(root, folder)?;
        if !area.read_only {
            files.set_owner(root, folder, Some(user.user).filter(|_| !is_project), Some(holder))?;
        }
        files.set_mode(root, folder, area.mode.unwrap_or(if is_project { 0o2770 } else { 0o755 }))?;
        meter(files, area, folder, user.now)?;
    }
    if area.top() != area.path {
        add_contents(files, area, folder, if area.read_only { root } else { user })?;
    }
    if is_project && !area.is_for_each("user") && !area.read_only {
        files.create_folders(user, &path::join(folder, user.user))?;
    }
    let Some(link) = &area.link else { return Ok(()) };
    let link = path::join(&home_of(site, user.user), &link.replace("{group}", holder));
    files.create_folders(user, path::folder_name(&link))?;
    files.create_symbolic_link(user, folder, &link)
}

fn add_contents(
    files: &mut FileSystem,
    area: &StorageArea,
    folder: &str,
    owner: Caller,
) -> Result<(), FileError> {
    for (name, size) in &area.contents {
        let file = path::join(folder, name);
        if files.metadata(owner, &file).is_err() {
            files.create_folders(owner, path::folder_name(&file))?;
            files.set_virtual_size(owner, &file, size.bytes)?;
        }
    }
    Ok(())
}

/// Gives a folder its own quota, in an area that counts by folder.
fn meter(files: &mut FileSystem, area: &StorageArea, folder: &str, now: Time) -> Result<(), FileError> {
    if area.scope() == QuotaScope::Folder {
        let holder = files.meter_folder(folder, now)?;
        let volume = files.metadata(Caller::root(now), folder)?.region.volume;
        if let Some(volume) = volume.and_then(|id| files.volume_mut(id)) {
            volume.set_limits(holder, area.quota.as_ref().map(limits_of), now);
        }
    }
    Ok(())
}

/// Where projects have folders, each is also a Unix group. Returns those that the user was not yet in.
fn join_projects(files: &mut FileSystem, site: &Site, name: &str) -> Vec<String> {
    let has_groups = site.about.storage.iter().any(|area| area.is_for_each("group"));
    let mut joined = if has_groups { site.projects_of(name) } else { Vec::new() };
    joined.retain(|project| !files.is_member(name, project));
    for project in &joined {
        let Some(mut user) = files.user(name).cloned() else { break };
        let free = || (FIRST_PROJECT_GID..).find(|gid| files.group(&gid.to_string()).is_none());
        let gid = files.group(project).map(|group| group.gid).or_else(free).unwrap_or_default();
        user.groups.push(Group { name: project.as_str().into(), gid });
        files.add_user(user);
    }
    joined
}

fn size_of(area: &StorageArea) -> u64 {
    area.size.map_or(DEFAULT_SIZE, |size| size.bytes)
}

fn limits_of(rule: &QuotaRule) -> Limits {
    let bytes = |size: Option<Size>| size.map_or(0, |size| size.bytes);
    Limits {
        bytes: Limit { soft: bytes(rule.soft_size), hard: bytes(rule.size) },
        files: Limit { soft: rule.soft_files.unwrap_or(0), hard: rule.files.unwrap_or(0) },
    }
}
