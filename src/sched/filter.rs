//! The site's own rules for a submission: which account pays, and which partition it goes to.

use super::gres::GpuNeed;
use super::{Controller, Origin, Refusal, Shape, SlurmError, Submission};
use crate::request::{Request, Sharing};
use crate::site::{PartitionId, Route, UserId};
use crate::units::{HOUR, Seconds, format_duration};

/// A partition that a job could be sent to, and the job as it would be there.
struct Candidate {
    partition: PartitionId,
    shape: Shape,
    allows_time: bool,
}

impl Controller {
    /// The request as Slurm gets it. Simulated users have said all that there is to say.
    pub(super) fn filter(&self, submission: Submission) -> Result<Submission, Refusal> {
        let Submission { user, origin, mut request } = submission;
        if origin != Origin::Background {
            self.check_interactive_time(origin, &request)?;
            request.account = self.choose_account(user, &request)?;
            if self.site.chooses_partitions() {
                request.partition = self.choose_partition(origin, &request)?;
            }
        }
        Ok(Submission { user, origin, request })
    }

    fn check_interactive_time(&self, origin: Origin, request: &Request) -> Result<(), Refusal> {
        let most = self.site.about.submit.interactive_hours.map(|hours| Seconds::from(hours) * HOUR);
        match most.filter(|&most| origin == Origin::Interactive && request.time_limit > Some(most)) {
            None => Ok(()),
            Some(most) => {
                let cause = format!("An interactive job may run for at most {} hours.", most / HOUR);
                let help = format!("Ask for {} or less, or use sbatch.", format_duration(most));
                Err(Refusal::new(SlurmError::InvalidTimeLimit, &["time"], &cause)
                    .with_detail(cause)
                    .with_help(help))
            }
        }
    }

    fn choose_account(&self, user: UserId, request: &Request) -> Result<Option<String>, Refusal> {
        let (site, rules) = (&self.site, &self.site.about.submit);
        let named = request.account.as_deref().filter(|name| !name.is_empty()).map(str::to_lowercase);
        let is_refused =
            |(start, _): &(&String, &String)| named.as_ref().is_some_and(|name| name.starts_with(*start));
        if let Some((_, why)) = rules.refused_accounts.iter().find(is_refused) {
            let cause = format!("{} cannot run jobs. {why}", named.unwrap_or_default());
            return Err(Refusal::new(SlurmError::InvalidAccount, &["account"], &cause).with_detail(cause));
        }
        if rules.account_suffixes.is_none() && rules.several_accounts.is_none() {
            return Ok(request.account.clone());
        }
        let (who, suffix) =
            (site.accounts.user(user), rules.suffix(!GpuNeed::read(request, site)?.is_none()));
        let is_own = |account: &str| site.accounts.find_association(account, Some(user)).is_some();
        let mut projects = site.projects_of(&who.name);
        projects.retain(|project| is_own(&format!("{project}{suffix}")));
        let project = match (&named, &projects[..], &rules.several_accounts) {
            (Some(name), ..) => rules.project_of(name),
            (None, [only], _) => only,
            (None, [_, _, ..], Some(words)) => {
                let cause =
                    format!("{} belongs to several projects, so the job must say which one pays.", who.name);
                return Err(Refusal::new(SlurmError::Unspecified, &["account"], cause)
                    .with_detail(list_projects(&words.replace("{suffix}", suffix), &projects))
                    .with_help(format!("Add --account with one of {}.", projects.join(", "))));
            }
            (None, ..) => rules.project_of(&who.default_account),
        };
        let account = Some(format!("{project}{suffix}")).filter(|account| is_own(account));
        Ok(Some(account.unwrap_or_else(|| project.to_owned())))
    }

    /// The first family that is for such a job, allows its time and has nodes that could hold it.
    fn choose_partition(&self, origin: Origin, request: &Request) -> Result<Option<String>, Refusal> {
        if let Some(named) = request.partition.as_deref().filter(|name| !["", "default"].contains(name)) {
            named.split(',').try_for_each(|name| self.check_named_partition(name, origin, request))?;
            return Ok(request.partition.clone());
        }
        let mut misfits: Vec<Candidate> = Vec::new();
        for route in &self.site.about.submit.routes {
            let Some(candidate) = self.candidate(route, origin, request)? else { continue };
            let Candidate { partition, ref shape, allows_time } = candidate;
            let demand = self.demand_for(request, shape, partition);
            if allows_time && demand.choose_idle_nodes(self.partition_nodes(partition)).is_some() {
                return Ok(Some(self.site.partition(partition).name.clone()));
            }
            misfits.push(candidate);
        }
        // Slurm then refuses it, and says most where the job comes nearest to fitting.
        let nearness = |candidate: &&Candidate| {
            let partition = self.site.partition(candidate.partition);
            let asked = candidate.shape.requested(&self.site, partition);
            let largest = partition.nodes.iter().map(|&node| self.site.node(node).memory).max();
            let memory = largest.min(Some(asked.memory / u64::from(asked.nodes.max(1))));
            (partition.max_time.min(request.time_limit.unwrap_or(0)), memory, partition.nodes.len())
        };
        Ok(misfits
            .iter()
            .max_by_key(nearness)
            .map(|nearest| self.site.partition(nearest.partition).name.clone()))
    }

    fn check_named_partition(&self, name: &str, origin: Origin, request: &Request) -> Result<(), Refusal> {
        let mut routes = self.site.about.submit.routes.iter();
        match routes.find(|route| route.partitions.iter().any(|own| own == name)) {
            Some(route) if self.candidate(route, origin, request)?.is_none() => {
                let cause = format!("The partition {name} is for another kind of job.");
                Err(Refusal::new(SlurmError::InvalidPartition, &["partition"], &cause)
                    .with_detail(cause)
                    .with_help(LEAVE_IT_OUT))
            }
            _ => Ok(()),
        }
    }

    /// `None` if the route is for other jobs.
    fn candidate(
        &self,
        route: &Route,
        origin: Origin,
        request: &Request,
    ) -> Result<Option<Candidate>, Refusal> {
        let site = &self.site;
        let family = || route.partitions.iter().filter_map(|name| site.partition_named(name));
        let allows = |&id: &PartitionId| request.time_limit <= Some(site.partition(id).max_time);
        let Some(id) = family().find(allows).or(family().next_back()) else { return Ok(None) };
        let partition = site.partition(id);
        let Some(node) = partition.nodes.first().map(|&node| site.node(node)) else { return Ok(None) };
        let has_gpus = !GpuNeed::read(request, site)?.is_none();
        let holds = |condition: Option<bool>, fact: bool| condition.is_none_or(|wanted| wanted == fact);
        if !holds(route.gpus, has_gpus) || !holds(route.interactive, origin == Origin::Interactive) {
            return Ok(None);
        }
        let shape = Shape::resolve(request, site, partition)?;
        let asked = shape.requested(site, partition);
        let has_fixed_nodes = shape.counts.max_nodes == Some(shape.counts.min_nodes);
        let on_each = |total: u32| if has_fixed_nodes { total / asked.nodes.max(1) } else { 0 };
        let is_whole = request.sharing == Sharing::Exclusive
            || shape.takes_all_memory()
            || shape.min_cpus_per_node.max(on_each(asked.cpus)) >= node.cpus
            || has_gpus && shape.gpus.per_node.max(on_each(asked.gpus)) as usize >= node.gpus.len();
        let per_cpu = if shape.takes_all_memory() { 0 } else { asked.memory / u64::from(asked.cpus.max(1)) };
        let is_modest = route.max_memory_per_cpu.is_none_or(|most| per_cpu <= most.bytes >> 20);
        let candidate = Candidate { partition: id, shape, allows_time: allows(&id) };
        Ok((holds(route.whole_nodes, is_whole) && is_modest).then_some(candidate))
    }
}

pub(super) const LEAVE_IT_OUT: &str = "Leave --partition out: this cluster chooses one from the request.";

/// Fills in each `{accounts}`, which may list the starts of the names that it stands for.
fn list_projects(words: &str, projects: &[String]) -> String {
    let mut parts = words.split("{accounts");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| {
        let (starts, rest) = part.split_once('}').unwrap_or(("", part));
        let is_meant =
            |name: &&String| starts.is_empty() || starts.split_whitespace().any(|it| name.starts_with(it));
        text + &projects.iter().filter(is_meant).cloned().collect::<Vec<_>>().join(", ") + rest
    })
}
