//! Getting an account: an administrator approves a principal investigator, who then approves members.

mod command;
#[cfg(test)]
mod tests;

pub(super) use command::run;

use super::{Cluster, Message, Topic};
use crate::sim::Chance;
use crate::site::{Association, Persona, Registration, Role, Site, UserId};

const MOST_APPLICATIONS: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub struct Application {
    pub user: String,
    /// `None` for a principal investigator.
    pub sponsor: Option<String>,
    pub decision: Option<Decision>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    Approved,
    Declined,
}

/// Someone who has a default project, and so can sponsor members.
#[derive(Clone, Debug, PartialEq)]
pub struct Investigator {
    pub user: String,
    /// What members give to name their sponsor, such as `abc-123-01`.
    pub role_id: String,
    pub project: String,
    pub members: Vec<String>,
}

impl Cluster {
    /// Empty at a site without registration.
    pub fn investigators(&self) -> Vec<Investigator> {
        let site = self.simulation.site();
        let Some(registration) = &site.about.registration else { return Vec::new() };
        let people: Vec<_> =
            site.about.personas.iter().map(|it| (&it.user, site.projects_of(&it.user))).collect();
        let investigator = |(user, own): &(&String, Vec<String>)| {
            let project = Some(format!("{}{user}", registration.prefix)).filter(|it| own.contains(it))?;
            let members = people.iter().filter(|(other, theirs)| other != user && theirs.contains(&project));
            let members = members.map(|(name, _)| (*name).clone()).collect();
            Some(Investigator { user: (*user).clone(), role_id: role_id(user), project, members })
        };
        people.iter().filter_map(investigator).collect()
    }

    /// The application that these answers would make. `sponsor` is a role identifier or a name.
    pub fn draft_application(&self, user: &str, sponsor: Option<&str>) -> Result<Application, String> {
        let (site, files) = (self.simulation.site(), &self.system.files);
        let is_plain = user.starts_with(|first: char| first.is_ascii_lowercase())
            && user.chars().all(|letter| letter.is_ascii_lowercase() || letter.is_ascii_digit());
        if !is_plain || !(2..=16).contains(&user.len()) {
            return Err(
                "A username has 2 to 16 lower-case letters and digits, and starts with a letter.".into()
            );
        }
        let project =
            site.about.registration.iter().map(|it| format!("{}{user}", it.prefix)).collect::<String>();
        let has_project =
            site.accounts.associations.iter().any(|it| site.about.submit.project_of(&it.account) == project);
        if site.accounts.user_named(user).is_some() || files.group(user).is_some() || has_project {
            return Err(format!(
                "The name {user} is taken. Someone who has had an account renews it instead."
            ));
        }
        if self.applications.iter().any(|other| other.user == user && other.decision.is_none()) {
            return Err(format!("{user} has applied already, and is waiting for approval."));
        }
        if self.applications.len() >= MOST_APPLICATIONS {
            return Err(format!("The playground keeps at most {MOST_APPLICATIONS} applications."));
        }
        let find = |given: &str| {
            let found = self.investigators().into_iter().find(|it| it.role_id == given || it.user == given);
            let unknown =
                format!("{given} is no approved principal investigator. The sponsor must register first.");
            found.map(|it| it.user).ok_or(unknown)
        };
        Ok(Application { user: user.to_owned(), sponsor: sponsor.map(find).transpose()?, decision: None })
    }

    /// Who is asked to decide.
    pub fn approver(&self, application: &Application) -> String {
        let site = self.simulation.site();
        let admin = || site.accounts.user(site.persona_with(Role::Admin).unwrap_or(UserId(0))).name.clone();
        application.sponsor.clone().unwrap_or_else(admin)
    }

    fn apply(&mut self, registration: &Registration, application: Application) {
        let (user, command) = (&application.user, &registration.command);
        let role = if application.sponsor.is_some() {
            "as a member of your group"
        } else {
            "as a principal investigator"
        };
        let body = format!("To decide, type `{command} approve {user}` or `{command} decline {user}`.\n");
        self.write_to(&self.approver(&application), format!("{user} has applied {role}"), body);
        self.applications.retain(|earlier| earlier.user != *user);
        self.applications.push(application);
    }

    /// Says what came of it.
    fn decide(
        &mut self,
        registration: &Registration,
        user: &str,
        by: UserId,
        decision: Decision,
    ) -> Result<String, String> {
        let mut site = Site::clone(self.simulation.site());
        let index = self.applications.iter().position(|it| it.user == user && it.decision.is_none());
        let index = index.ok_or_else(|| format!("{user} has no application that is waiting."))?;
        let sponsor = self.applications[index].sponsor.clone();
        match &sponsor {
            Some(sponsor) if *sponsor != site.accounts.user(by).name => {
                return Err(format!("Only the sponsor, {sponsor}, can decide on {user}."));
            }
            None if site.role_of(by) < Role::Admin => {
                return Err("Only an administrator can decide on a principal investigator.".into());
            }
            _ => {}
        }
        if decision == Decision::Declined {
            self.applications[index].decision = Some(decision);
            return Ok(format!("The application of {user} is declined."));
        }
        let project = format!("{}{}", registration.prefix, sponsor.as_deref().unwrap_or(user));
        let id = enrol(&mut site, registration, user, &project)?;
        let (description, news) = match sponsor {
            Some(sponsor) => {
                (format!("Sponsored by {sponsor}"), format!("{user} is now a member of {project}."))
            }
            None => (
                "A principal investigator".to_owned(),
                format!(
                    "{user} now has the default project {project}, and the role identifier {}.",
                    role_id(user)
                ),
            ),
        };
        site.about.personas.push(Persona { user: user.to_owned(), description, uid: None });
        self.simulation.controller_mut().replace_site(site);
        self.applications[index].decision = Some(decision);
        self.add_login(id);
        super::programs::add_starting_files_of(
            &mut self.system.files,
            self.simulation.site(),
            user,
            self.simulation.now(),
        );
        self.write_to(user, format!("Your {} account is active", registration.portal), format!("{news}\n"));
        Ok(news)
    }

    fn write_to(&mut self, user: &str, subject: String, body: String) {
        self.mail.deliver(Message {
            time: self.simulation.now(),
            user: user.into(),
            topic: Topic::Account,
            subject,
            body,
        });
    }
}

/// Makes `user` a member of each account of the project, and first makes those that are missing.
fn enrol(site: &mut Site, registration: &Registration, user: &str, project: &str) -> Result<UserId, String> {
    let accounts = &mut site.accounts;
    for suffix in site.about.submit.suffixes() {
        let (name, like) = (format!("{project}{suffix}"), format!("{}{suffix}", registration.like));
        if accounts.find_association(&name, None).is_none() {
            let model = accounts
                .find_association(&like, None)
                .ok_or(format!("The account {like}, which new ones copy, is gone."))?;
            let copy = Association {
                account: name.clone(),
                description: name.clone(),
                ..accounts.association(model).clone()
            };
            accounts.push_association(copy);
        }
        accounts.find_association(&name, None).inspect(|&account| _ = accounts.add_member(user, account));
    }
    accounts.user_named(user).ok_or_else(|| format!("{user} could not be added."))
}

/// It follows from the name alone.
fn role_id(user: &str) -> String {
    let mut chance = Chance::new(0, user, &[]);
    let letters: String = (0..3).map(|_| char::from(*chance.pick(b"bcdfghjkmnpqrstvwxz"))).collect();
    format!("{letters}-{:03}-01", chance.below(1000))
}
