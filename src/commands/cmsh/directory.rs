//! The users and groups that `cmsh` reads and changes.

use crate::commands::{Cluster, home_of};
use crate::shell::files::{self, Caller, Group};
use crate::site::{Login, Site, User, UserId};

const MAX_USERS: usize = 10_000;
const MAX_GROUPS: usize = 400;
/// Below the numbers of users, each of whom has a group of the same number.
const FIRST_GID: u32 = 500;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mode {
    User,
    Group,
}

/// A user's `login`, or a group's `members`.
#[derive(Clone, Default)]
pub struct Entry {
    pub login: Login,
    pub members: Vec<String>,
}

impl Mode {
    pub fn name(self) -> &'static str {
        if self == Self::User { "User" } else { "Group" }
    }
}

impl Entry {
    pub fn load(site: &Site, mode: Mode, name: &str) -> Option<Self> {
        if mode == Mode::User {
            let (_, login) = logins(site).find(|(user, _)| user.name == name)?;
            return Some(Self { login: login.clone(), ..Self::default() });
        }
        gid(site, name)?;
        let members = logins(site).filter(|(_, login)| login.groups.iter().any(|group| group == name));
        Some(Self { members: members.map(|(user, _)| user.name.clone()).collect(), ..Self::default() })
    }

    /// A table of all its parameters, or the value of the one that is `wanted`.
    pub fn describe(
        &self,
        site: &Site,
        mode: Mode,
        name: &str,
        wanted: Option<&str>,
    ) -> Result<String, String> {
        let number = |id: Option<u32>| id.map(|id| id.to_string()).unwrap_or_default();
        let uid = logins(site).find(|(user, _)| user.name == name).map(|(user, _)| user.uid);
        let rows = match mode {
            Mode::User => vec![
                ("Home directory", uid.map(|_| home_of(site, name)).unwrap_or_default()),
                ("ID", number(uid)),
                ("Login shell", uid.map(|_| "/bin/bash".to_owned()).unwrap_or_default()),
                ("Name", name.to_owned()),
                ("Password", if self.login.has_password { "********" } else { "< not set >" }.to_owned()),
                ("Profile", self.login.profile.clone()),
            ],
            Mode::Group => {
                vec![
                    ("ID", number(gid(site, name))),
                    ("Members", self.members.join(",")),
                    ("Name", name.to_owned()),
                ]
            }
        };
        let Some(wanted) = wanted else {
            let rows = rows.into_iter().map(|(parameter, value)| vec![parameter.to_owned(), value]);
            return Ok(table(&["Parameter", "Value"], rows));
        };
        let found =
            rows.into_iter().find(|(parameter, _)| parameter.replace(' ', "").eq_ignore_ascii_case(wanted));
        found.map(|(_, value)| value).ok_or_else(|| format!("Unable to find parameter: {wanted}"))
    }

    pub fn save(&self, cluster: &mut Cluster, mode: Mode, name: &str) -> Result<(), String> {
        let mut site = Site::clone(cluster.simulation.site());
        let is_new = Self::load(&site, mode, name).is_none();
        if is_new {
            check_new_name(&site, name)?;
        }
        match mode {
            Mode::User => self.save_user(&mut site, name),
            Mode::Group => {
                if let Some(stranger) =
                    self.members.iter().find(|name| Self::load(&site, Mode::User, name).is_none())
                {
                    return Err(format!("The user {stranger} must be committed before the group {name}"));
                }
                site.about
                    .access
                    .iter_mut()
                    .filter(|_| is_new)
                    .for_each(|access| access.groups.push(name.to_owned()));
                set_members(&mut site, name, &self.members);
            }
        }
        let newcomer = site.accounts.user_named(name).filter(|_| is_new && mode == Mode::User);
        cluster.simulation.controller_mut().replace_site(site);
        if let Some(user) = newcomer {
            cluster.add_login(user);
            cluster.furnish_home(user);
        }
        cluster.update_groups();
        Ok(())
    }

    /// Slurm's database does not learn of a new user: that takes `sacctmgr`.
    fn save_user(&self, site: &mut Site, name: &str) {
        let id = site.accounts.find_or_add_user(name);
        let login = &mut site.accounts.users[id.0].login;
        let groups = login.take().map(|old| old.groups).unwrap_or_default();
        *login = Some(Login { groups, ..self.login.clone() });
    }
}

pub fn remove(cluster: &mut Cluster, mode: Mode, name: &str, with_home: bool) -> Result<(), String> {
    let mut site = Site::clone(cluster.simulation.site());
    match (mode, site.accounts.user_named(name), &mut site.about.access) {
        (Mode::User, Some(user), _) => site.accounts.users[user.0].login = None,
        (Mode::Group, _, Some(access)) if access.admin_profile == name => {
            return Err(format!("The group {name} gives administrators their rights, and cannot be removed"));
        }
        (Mode::Group, _, Some(access)) => {
            // Its place stays, so that no other group's number changes.
            access.groups.iter_mut().filter(|group| *group == name).for_each(String::clear);
            set_members(&mut site, name, &[]);
        }
        _ => {}
    }
    if with_home && mode == Mode::User {
        cluster.system.files.discard(&home_of(&site, name), cluster.simulation.now());
    }
    cluster.simulation.controller_mut().replace_site(site);
    cluster.update_groups();
    Ok(())
}

pub fn list(site: &Site, mode: Mode) -> String {
    if mode == Mode::User {
        let row = |(user, login): (&User, &Login)| {
            vec![user.name.clone(), user.uid.to_string(), user.name.clone(), login.groups.join(",")]
        };
        return table(
            &["Name (key)", "ID (key)", "Primary group", "Secondary groups"],
            logins(site).map(row),
        );
    }
    let row = |name: &String| {
        Some(vec![
            name.clone(),
            gid(site, name)?.to_string(),
            Entry::load(site, mode, name)?.members.join(","),
        ])
    };
    table(&["Name (key)", "ID (key)", "Members"], groups(site).filter_map(row))
}

pub fn check_new_name(site: &Site, name: &str) -> Result<(), String> {
    let is_valid = name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && name.chars().all(|each| each.is_ascii_alphanumeric() || "_-.".contains(each))
        && name.len() <= 32;
    let is_taken = [files::ROOT, "me"].contains(&name)
        || gid(site, name).is_some()
        || logins(site).any(|(user, _)| user.name == name);
    if !is_valid {
        Err(format!(
            "{name} is not a valid name: use up to 32 letters, digits, dots, - and _, a letter first"
        ))
    } else if is_taken {
        Err(format!("The name {name} is taken"))
    } else if site.accounts.users.len() >= MAX_USERS || groups(site).count() >= MAX_GROUPS {
        Err(format!("The playground holds at most {MAX_USERS} users and {MAX_GROUPS} groups"))
    } else {
        Ok(())
    }
}

pub fn profile_named(site: &Site, name: &str) -> Result<String, String> {
    let access = site.about.access.iter();
    let known: Vec<&str> =
        access.flat_map(|access| [&*access.admin_profile, &*access.user_profile]).collect();
    match known.contains(&name) {
        true => Ok(name.to_owned()),
        false => Err(format!("Unable to find profile: {name}. There are {}", known.join(" and "))),
    }
}

impl Cluster {
    /// Lets one of Slurm's users log in too, as adding them in the admin view does.
    pub fn enrol(&mut self, user: UserId) {
        let site = self.simulation.site().clone();
        if let Some(access) = site.about.access.as_ref().filter(|_| !site.has_login(user)) {
            let login =
                Login { profile: access.user_profile.clone(), has_password: true, groups: Vec::new() };
            // A name that the directory refuses stays known to Slurm alone.
            _ = Entry { login, members: Vec::new() }.save(self, Mode::User, &site.accounts.user(user).name);
        }
        self.add_login(user);
    }

    /// Tells the machines who is in which of the directory's groups.
    pub(in crate::commands) fn update_groups(&mut self) {
        let site = self.simulation.site();
        for user in site.accounts.users.iter().filter(|_| site.about.access.is_some()) {
            let Some(mut known) = self.system.files.user(&user.name).cloned() else { continue };
            known.groups.retain(|group| !(FIRST_GID..FIRST_GID + MAX_GROUPS as u32).contains(&group.gid));
            let names = user.login.iter().flat_map(|login| &login.groups);
            known.groups.extend(
                names.filter_map(|name| Some(Group { name: name.as_str().into(), gid: gid(site, name)? })),
            );
            self.system.files.add_user(known);
        }
    }

    /// A new user's home is private, and ready for a key. On a full disk it lacks what does not fit.
    fn furnish_home(&mut self, user: UserId) {
        let (site, now, files) = (self.simulation.site(), self.simulation.now(), &mut self.system.files);
        let name = &site.accounts.user(user).name;
        let home = home_of(site, name);
        let caller = Caller { umask: 0o077, ..Caller::new(name, &home, now) };
        _ = files.create_folders(Caller::root(now), &home);
        _ = files.set_owner(Caller::root(now), &home, Some(name), Some(name));
        _ = files.set_mode(caller, &home, 0o700);
        _ = files.create_folders(caller, ".ssh");
        _ = files.append(caller, ".ssh/authorized_keys", b"");
    }
}

fn logins(site: &Site) -> impl Iterator<Item = (&User, &Login)> {
    site.accounts.users.iter().filter_map(|user| Some((user, user.login.as_ref()?)))
}

fn groups(site: &Site) -> impl Iterator<Item = &String> {
    site.about.access.iter().flat_map(|access| [&access.admin_profile].into_iter().chain(&access.groups))
}

fn gid(site: &Site, name: &str) -> Option<u32> {
    (FIRST_GID..).zip(groups(site)).find(|(_, group)| *group == name && !name.is_empty()).map(|(gid, _)| gid)
}

fn set_members(site: &mut Site, group: &str, members: &[String]) {
    for user in &mut site.accounts.users {
        let Some(login) = &mut user.login else { continue };
        login.groups.retain(|known| known != group);
        login.groups.extend(members.contains(&user.name).then(|| group.to_owned()));
    }
}

fn table(headings: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let line = |cells: Vec<String>| {
        cells.iter().map(|cell| format!("{cell:<16} ")).collect::<String>().trim_end().to_owned()
    };
    let top =
        [headings.iter().map(|heading| heading.to_string()).collect(), vec!["-".repeat(16); headings.len()]];
    top.into_iter().chain(rows).map(line).collect::<Vec<_>>().join("\n")
}
