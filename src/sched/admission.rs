//! Accepting or refusing a job. The checks come in Slurm's order, since the first to fail is the
//! one reported, and only a job that gets as far as the hardware check uses up an id.

use std::rc::Rc;

use super::{
    Array, Controller, Dependencies, EventKind, Exit, Hold, Job, JobId, JobState, NodeSet, Origin, Reason,
    Refusal, Shape, SlurmError,
};
use crate::request::Request;
use crate::site::{
    AccessList, AssociationId, EnforcePartitionLimits, PartitionId, PartitionState, QosId, UserId,
};
use crate::units::{MINUTE, closest, format_duration_words};

#[derive(Clone, Debug)]
pub struct Submission {
    pub user: UserId,
    pub origin: Origin,
    /// With its `name` filled in.
    pub request: Request,
}

impl Controller {
    /// An interactive job is considered at once; a batch job in the next pass.
    pub fn submit(&mut self, submission: Submission) -> Result<JobId, Refusal> {
        let mut job = self.admit(submission, self.next_id)?;
        if let Some(limit) = self.limit_at_submission(&job) {
            return Err(limit.refusal(&self.site));
        }
        if self.active.len() + self.finished.len() >= self.site.config.max_job_count as usize {
            let cause =
                format!("The queue is full: it holds at most {} jobs.", self.site.config.max_job_count);
            return Err(Refusal::new(SlurmError::QueueFull, &[], cause));
        }
        let id = self.take_id();
        if job.hold.is_none()
            && let Err(refusal) = self.check_hardware(&mut job)
        {
            self.record_refused(job);
            return Err(refusal);
        }
        let origin = job.origin;
        self.insert(job);
        self.review(id);
        self.report(id, EventKind::Submitted);
        self.reschedule_around(id);
        if origin == Origin::Interactive {
            self.schedule();
        }
        Ok(id)
    }

    /// Builds a waiting job's record, with every check but those on hardware and job counts.
    pub(super) fn admit(&self, submission: Submission, id: JobId) -> Result<Job, Refusal> {
        let Submission { user, origin, request } = self.filter(submission)?;
        let site = &self.site;
        let partitions = self.find_partitions(&request)?;
        let first = site.partition(partitions[0]);
        let association = self.find_association(user, &request)?;
        let qos = self.find_qos(association, &request)?;
        self.check_privileges(user, association, &request)?;
        let array = request.array.as_deref().map(|text| Array::parse(text, id, site.config.max_array_size));
        let dependencies = request.dependency.as_deref().map(|text| self.parse_dependencies(text, id));

        let mut job =
            self.new_record(id, Submission { user, origin, request }, partitions, association, qos)?;
        (job.array, job.dependencies) = (array.transpose()?, dependencies.transpose()?.unwrap_or_default());
        if job.time_limit.is_none() {
            job.time_limit = self.wall_limit(&job, job.partitions[0]);
            if job.time_limit.is_some_and(|wall| wall > first.max_time)
                && site.config.enforce_partition_limits != EnforcePartitionLimits::No
            {
                let cause = format!(
                    "Without --time the job gets its MaxWall, which is more than {} allows.",
                    first.name
                );
                return Err(Refusal::new(SlurmError::PartitionConfiguration, &["time", "partition"], cause)
                    .with_help("Add --time."));
            }
        }
        if let (None, Some(deadline)) = (job.time_limit, job.request.deadline) {
            // Without a limit of its own, it may run until the deadline.
            let room = deadline - job.begin_time.unwrap_or(self.now).max(self.now) - 1;
            job.time_limit = Some((room - room % MINUTE).clamp(MINUTE, first.max_time.max(MINUTE)));
        }
        self.check_partitions(&job)?;
        self.check_times(&job)?;
        job.priorities = self.fresh_priorities(&job);
        Ok(job)
    }

    /// It waits, is no array and depends on nothing.
    pub(super) fn new_record(
        &self,
        id: JobId,
        Submission { user, origin, request }: Submission,
        partitions: Vec<PartitionId>,
        association: AssociationId,
        qos: QosId,
    ) -> Result<Job, Refusal> {
        let (site, first) = (&self.site, self.site.partition(partitions[0]));
        Ok(Job {
            id,
            name: request.name.clone().unwrap_or_default(),
            user,
            association,
            qos,
            origin,
            shape: Rc::new(Shape::resolve(&request, site, first)?),
            array: None,
            dependencies: Dependencies::default(),
            state: JobState::Pending,
            completing: false,
            reason: Reason::None,
            hold: (request.hold || request.priority == Some(0)).then_some(Hold::User),
            priorities: Vec::new(),
            priority_offset: 0,
            time_limit: request.time_limit.or(first.default_time),
            expected_nodes: None,
            submit_time: self.now,
            begin_time: request.begin,
            eligible_time: None,
            start_time: None,
            end_time: None,
            suspended_at: None,
            time_suspended: 0,
            allocation: None,
            configuring: None,
            rent: None,
            backfilled: false,
            preemption: None,
            restarts: 0,
            exit: Exit::SUCCESS,
            cancelled_by: None,
            was_stopped: false,
            is_deferred: false,
            will_requeue: false,
            warning_sent: false,
            kill_time: None,
            alarm: None,
            partitions,
            request: Rc::new(request),
        })
    }

    /// Whether the job could run on an empty cluster, in at least one of its partitions.
    pub(super) fn check_hardware(&self, job: &mut Job) -> Result<(), Refusal> {
        let mut first_refusal = None;
        for partition in job.partitions.clone() {
            let demand = self.demand(job, partition);
            let reserved = self.reservation_of(job).map(|reservation| &reservation.nodes);
            let nodes = reserved.into_iter().fold(self.partition_nodes(partition).clone(), NodeSet::and);
            if let Some(chosen) = demand.choose_idle_nodes(&nodes) {
                job.expected_nodes.get_or_insert(chosen.count());
            } else if self
                .partition_limit(job, partition)
                .is_some_and(|(reason, _)| reason == Reason::PartitionNodeLimit)
            {
                // It got past `check_partitions`, so the site lets such jobs wait for ever.
                job.expected_nodes.get_or_insert(job.shape.counts.min_nodes);
            } else {
                let refusal = demand.explain_misfit(&nodes);
                job.reason =
                    if refusal.detail.is_some() { Reason::BadConstraints } else { Reason::Resources };
                first_refusal.get_or_insert(refusal);
            }
        }
        first_refusal.filter(|_| job.expected_nodes.is_none()).map_or(Ok(()), Err)
    }

    pub(super) fn find_partitions(&self, request: &Request) -> Result<Vec<PartitionId>, Refusal> {
        let site = &self.site;
        let mut partitions = Vec::new();
        for name in request.partition.iter().flat_map(|list| list.split(',')).filter(|name| !name.is_empty())
        {
            let partition = site.partition_named(name).ok_or_else(|| self.unknown_partition(name))?;
            if !partitions.contains(&partition) {
                partitions.push(partition);
            }
        }
        if partitions.is_empty() {
            let reservation =
                self.reservations.iter().find(|known| Some(&known.name) == request.reservation.as_ref());
            let default =
                reservation.and_then(|reservation| reservation.partition).or(site.default_partition());
            let cause = "This cluster has no default partition, so the job must name one.";
            partitions.push(
                default.ok_or_else(|| Refusal::new(SlurmError::NoDefaultPartition, &["partition"], cause))?,
            );
        }
        Ok(partitions)
    }

    fn unknown_partition(&self, name: &str) -> Refusal {
        let partitions = &self.site.partitions;
        let open = partitions.iter().filter(|known| known.accounts == AccessList::All && !known.hidden);
        let help = match closest(name, partitions.iter().map(|known| known.name.as_str())) {
            _ if self.site.chooses_partitions() => super::filter::LEAVE_IT_OUT.to_owned(),
            Some(meant) => format!("Did you mean {meant}?"),
            None => format!(
                "Open to all: {}.",
                open.map(|known| known.name.as_str()).collect::<Vec<_>>().join(", ")
            ),
        };
        let cause = format!("The partition \"{name}\" is not in this cluster description.");
        Refusal::new(SlurmError::InvalidPartition, &["partition"], cause)
            .with_detail(format!("invalid partition specified: {name}"))
            .with_help(help)
    }

    fn find_association(&self, user: UserId, request: &Request) -> Result<AssociationId, Refusal> {
        let accounts = &self.site.accounts;
        let who = accounts.user(user);
        let account =
            request.account.as_deref().filter(|name| !name.is_empty()).unwrap_or(&who.default_account);
        // Unless it is told to enforce them, Slurm runs the jobs of a user whom its database does not know.
        let unlisted =
            (who.deleted && !self.site.config.enforce_associations).then_some(crate::site::Accounts::ROOT);
        accounts.find_association(account, Some(user)).or(unlisted).ok_or_else(|| {
            let own = accounts.associations.iter().filter(|entry| entry.user == Some(user) && !entry.deleted);
            let mut own: Vec<&str> =
                own.map(|entry| self.site.about.submit.project_of(&entry.account)).collect();
            own.dedup();
            let help = match own[..] {
                [] => "An administrator must add the user to an account.".into(),
                [only] => {
                    format!("The only account that {} can use is {only}, so leave --account out.", who.name)
                }
                _ => format!("Choose one of {}.", own.join(", ")),
            };
            let cause = format!("{} is not a member of the account \"{account}\".", who.name);
            Refusal::new(SlurmError::InvalidAccount, &["account"], cause).with_help(help)
        })
    }

    fn find_qos(&self, association: AssociationId, request: &Request) -> Result<QosId, Refusal> {
        let accounts = &self.site.accounts;
        let allowed = accounts.allowed_qos(association);
        let default = || match allowed {
            [only] => Some(*only),
            _ => Some(accounts.inherited(association, |entry| entry.default_qos).unwrap_or(QosId(0))),
        };
        let qos = request.qos.as_deref().map_or_else(default, |name| accounts.qos_named(name));
        qos.filter(|qos| allowed.contains(qos)).ok_or_else(|| {
            let names: Vec<&str> = allowed.iter().map(|&qos| accounts.qos(qos).name.as_str()).collect();
            let cause = format!(
                "\"{}\" is not a QOS that this user may use.",
                request.qos.as_deref().unwrap_or("normal")
            );
            Refusal::new(SlurmError::InvalidQos, &["qos"], cause)
                .with_help(format!("Allowed: {}.", names.join(", ")))
        })
    }

    fn check_privileges(
        &self,
        user: UserId,
        association: AssociationId,
        request: &Request,
    ) -> Result<(), Refusal> {
        let is_operator = self.site.accounts.is_operator(user);
        if request.nice < 0 && !is_operator {
            let cause = "Only an operator may raise a job's priority with a negative --nice.";
            return Err(Refusal::new(SlurmError::InvalidNice, &["nice"], cause));
        }
        if request.priority.is_some_and(|priority| priority > 0) && !is_operator {
            return Err(Refusal::new(
                SlurmError::AccessDenied,
                &["priority"],
                "Only an operator may set a priority.",
            ));
        }
        if request.has("reboot") && !is_operator {
            return Err(Refusal::new(
                SlurmError::AccessDenied,
                &["reboot"],
                "Only an operator may reboot nodes.",
            )
            .with_detail("rebooting of nodes is only allowed for admins"));
        }
        let Some(name) = &request.reservation else { return Ok(()) };
        let refuse = |error, cause: String| Err(Refusal::new(error, &["reservation"], cause));
        match self.reservations.iter().find(|known| known.name == *name) {
            None => {
                refuse(SlurmError::InvalidReservation, format!("There is no reservation named \"{name}\"."))
            }
            Some(found) if found.admits(&self.site, user, association) => Ok(()),
            Some(_) => refuse(
                SlurmError::ReservationAccess,
                format!("The reservation \"{name}\" is for other users."),
            ),
        }
    }

    fn check_partitions(&self, job: &Job) -> Result<(), Refusal> {
        let enforce = self.site.config.enforce_partition_limits;
        let refusal = |&partition: &PartitionId| {
            let limit = || self.partition_limit(job, partition).map(|(_, refusal)| refusal);
            let rule = || self.check_membership(job, partition).err().or_else(limit);
            let access = self.check_access(job, partition).err();
            access.or_else(|| rule().filter(|_| enforce != EnforcePartitionLimits::No))
        };
        let refusals: Vec<Refusal> = job.partitions.iter().filter_map(refusal).collect();
        let has_a_way_in = enforce != EnforcePartitionLimits::All && refusals.len() < job.partitions.len();
        refusals.into_iter().next().filter(|_| !has_a_way_in).map_or(Ok(()), Err)
    }

    fn check_access(&self, job: &Job, id: PartitionId) -> Result<(), Refusal> {
        let (site, partition) = (&self.site, self.site.partition(id));
        let name = &partition.name;
        if matches!(partition.state, PartitionState::Drain | PartitionState::Inactive) {
            let cause = format!("The partition {name} is not taking jobs at the moment.");
            return Err(Refusal::new(SlurmError::PartitionUnavailable, &["partition"], cause));
        }
        if let Some(&node) =
            job.shape.required_nodes.iter().find(|&&node| !self.partition_nodes(id).contains(node))
        {
            let cause = format!("{} is not one of the nodes of {name}.", site.node(node).name);
            return Err(Refusal::new(SlurmError::NodesNotInPartition, &["nodelist", "partition"], cause)
                .with_help(format!("Its nodes are {}.", self.partition_nodes(id).host_list(site))));
        }
        Ok(())
    }

    pub(super) fn check_membership(&self, job: &Job, id: PartitionId) -> Result<(), Refusal> {
        let (accounts, partition) = (&self.site.accounts, self.site.partition(id));
        let shuts_out = |list: &AccessList, is_own: &dyn Fn(&String) -> bool| match list {
            AccessList::All => None,
            AccessList::Allow(names) => {
                (!names.iter().any(is_own)).then(|| format!("is only for {}", names.join(", ")))
            }
            AccessList::Deny(names) => {
                names.iter().find(|name| is_own(name)).map(|name| format!("is closed to {name}"))
            }
        };
        let is_own_account = |name: &String| {
            accounts
                .lineage(job.association)
                .any(|id| accounts.association(id).account.eq_ignore_ascii_case(name))
        };
        if let Some(rule) = shuts_out(&partition.accounts, &is_own_account) {
            let own = &accounts.association(job.association).account;
            let cause = format!("The partition {} {rule}, and this job's account is {own}.", partition.name);
            return Err(Refusal::new(SlurmError::InvalidAccount, &["partition", "account"], cause));
        }
        let qos = &accounts.qos(job.qos).name;
        shuts_out(&partition.qos_access, &|name| name.eq_ignore_ascii_case(qos)).map_or(Ok(()), |rule| {
            let cause = format!("The partition {} {rule}, and this job's QOS is {qos}.", partition.name);
            Err(Refusal::new(SlurmError::InvalidQos, &["qos", "partition"], cause))
        })
    }

    fn check_times(&self, job: &Job) -> Result<(), Refusal> {
        let refuse = |error, options, cause: String| Err(Refusal::new(error, options, cause));
        let limit = job.effective_limit(&self.site);
        if job.request.time_min.is_some_and(|least| least > limit) {
            return refuse(
                SlurmError::InvalidTimeMin,
                &["time-min"],
                format!("--time-min is above the time limit of {}.", format_duration_words(limit)),
            );
        }
        let first_start = job.begin_time.unwrap_or(self.now).max(self.now);
        if job.last_start(&self.site).is_some_and(|last| last < first_start) {
            return refuse(
                SlurmError::InvalidTimeLimit,
                &["deadline"],
                "The job could not run to its time limit before the deadline.".into(),
            );
        }
        Ok(())
    }
}
