//! The `{{names}}` in a lesson's text, which the site and the simulation fill in.

use super::{Attempt, unknown};
use crate::advice::scene::own_jobs;
use crate::world::World;

const NAMES: [&str; 6] = ["job", "login_host", "ondemand_url", "site", "unit", "user"];

pub fn check(text: &str, costs: &[&str]) -> Result<(), String> {
    let known = || NAMES.iter().chain(costs).copied();
    let names = text.split("{{").skip(1).map(|rest| rest.split_once("}}").map(|(name, _)| name.trim()));
    for name in names {
        let name = name.ok_or("a `{{` is never closed")?;
        if !name.starts_with("job ") && known().all(|known| known != name) {
            return Err(unknown("a name that text can use", name, known()));
        }
    }
    Ok(())
}

impl Attempt {
    /// `text` with its names filled in. `format_cost` prints a cost as the front end does elsewhere.
    pub fn fill(&self, text: &str, world: &World, format_cost: fn(f64) -> String) -> String {
        let mut parts = text.split("{{");
        let mut filled = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (name, rest) = part.split_once("}}").unwrap_or((part, ""));
            let name = name.trim();
            filled += &self.cost(name).map_or_else(|| self.value_of(name, world), format_cost);
            filled += rest;
        }
        filled
    }

    fn value_of(&self, name: &str, world: &World) -> String {
        let site = world.simulation().site();
        match name {
            "login_host" => site.about.login_host.clone(),
            "ondemand_url" => site.about.ondemand_url.clone().unwrap_or_default(),
            "site" => site.about.title.clone(),
            "unit" => site.about.billing.unit.clone(),
            "user" => site.accounts.user(self.learner()).name.clone(),
            _ => {
                let wanted = name.strip_prefix("job ").map(str::trim);
                let jobs = own_jobs(world.simulation().controller(), self.learner());
                let named = jobs.iter().filter(|job| wanted.is_none_or(|name| job.name == name));
                named.map(|job| job.submitted_id()).max().map_or("JOB_ID".to_owned(), |id| id.to_string())
            }
        }
    }
}
