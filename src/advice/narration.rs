//! The scheduler's events and reasons, in plain sentences.

use std::collections::BTreeMap;

use crate::sched::{
    Allocation, Controller, Event, EventKind, Exit, Job, JobState, Reason, Resource, SignalScope,
};
use crate::site::{Site, UserId};
use crate::units::{count_of, format_duration_words, format_memory_words, format_moment_brief, signal_name};

/// One sentence, with its reason. Jobs of `viewer` are "your job".
pub fn event_in_words(site: &Site, event: &Event, viewer: UserId) -> String {
    let job = &*event.job;
    let whose = |user: UserId| {
        if user == viewer { "your".into() } else { format!("{}’s", site.accounts.user(user).name) }
    };
    let subject = match (job.user == viewer, job.count()) {
        (true, 1) => format!("Your job {}", job.label()),
        (true, _) => format!("Your array {}", job.submitted_id()),
        (false, 1) => format!("{} job {}", whose(job.user), job.label()),
        (false, _) => format!("{} array {}", whose(job.user), job.submitted_id()),
    };
    let claimant = job.preemption.map_or_else(String::new, |claim| {
        format!(
            "{} job {} in {}",
            whose(claim.for_user),
            claim.for_job,
            site.partition(claim.for_partition).name
        )
    });
    let nodes = job.allocation.as_ref().map(|held| held.host_list(site)).unwrap_or_default();
    let predicate = match event.kind {
        EventKind::Submitted => submitted(site, job),
        EventKind::Configuring => {
            let boot = format_duration_words(job.configuring.map_or(0, |boot| boot.until - event.time));
            format!("is given {nodes}, and is CONFIGURING for {boot} of booting")
        }
        EventKind::Started { ahead_of } => {
            let verb = if job.restarts > 0 { "starts again" } else { "starts" };
            let holdings = job.allocation.as_deref().map(holdings).unwrap_or_default();
            let why = match (ahead_of, event.time - job.submit_time) {
                (Some(ahead), _) => format!("backfilled ahead of job {ahead}, which it does not delay"),
                (None, 1..) if job.rent.is_some_and(|rent| rent.idle_cost > 0.0) => {
                    "now that booting is over".into()
                }
                (None, ..60) => "since there is room at once".into(),
                (None, wait) => format!("its turn having come after {}", format_duration_words(wait)),
            };
            format!("{verb} on {nodes} with {holdings}, {why}")
        }
        EventKind::GraceStarted => {
            let grace = format_duration_words(job.end_time.unwrap_or(event.time) - event.time);
            let is_spread = job.allocation.as_ref().is_some_and(|held| held.shares.len() > 1);
            let place = if is_spread { format!("room among {nodes}") } else { nodes };
            format!(
                "has {grace} of grace to save its work, because {claimant} needs {place} and outranks it there"
            )
        }
        EventKind::Signalled { signal, scope } => {
            let target = match scope {
                SignalScope::Steps => " in its srun steps",
                SignalScope::BatchShell => " in its batch shell",
                SignalScope::Everything => "",
            };
            let left = format_duration_words(job.end_time.unwrap_or(event.time) - event.time);
            format!("gets SIG{}{target}, with {left} left", signal_name(signal).unwrap_or("NAL"))
        }
        EventKind::Stopping => format!("gets SIGTERM because {}", why_stopped(site, job, &claimant)),
        EventKind::Killing => {
            format!(
                "gets SIGKILL, as it is still running {} after SIGTERM",
                format_duration_words(site.config.kill_wait)
            )
        }
        EventKind::Ended => ended(site, event, &claimant, &nodes),
        EventKind::Requeued if job.hold.is_some() => "is back in the queue, held until it is released".into(),
        EventKind::Requeued => {
            let begin = format_moment_brief(job.begin_time.unwrap_or(event.time));
            format!("is requeued, and may start again from the top of its script at {begin}")
        }
        EventKind::Held => "is held, so the scheduler passes it over until it is released".into(),
        EventKind::Released => "is released, and competes for nodes again".into(),
        EventKind::Suspended => format!("is suspended by an administrator, and keeps its place on {nodes}"),
        EventKind::Resumed => format!("is resumed on {nodes}"),
    };
    format!("{subject} {predicate}.")
}

/// Why a waiting job waits, in a sentence or two.
pub fn reason_in_words(controller: &Controller, job: &Job) -> String {
    let site = controller.site();
    let partition = site.partition(job.partition());
    let name = &partition.name;
    match &job.reason {
        _ if job.is_configuring() => "It has its nodes, and waits for them to boot.".into(),
        Reason::None => "The scheduler has not looked at it yet.".into(),
        Reason::Resources => format!("It is first in line, {}.", shortage(controller, job)),
        Reason::Priority => {
            let first = controller.head_of_line(job).map(|head| format!(" job {head} first,"));
            format!(
                "Jobs of higher priority are waiting,{} and it fits no gap before them.",
                first.unwrap_or_default()
            )
        }
        Reason::NodesUnavailable => {
            format!("The nodes of {name} are out of service, or wanted first by jobs in another partition.")
        }
        Reason::NodesSpokenFor => {
            "The nodes that it needs are reserved, or wanted first by another job.".into()
        }
        Reason::NodesDown(nodes) => format!("It needs {nodes}, which is out of service."),
        Reason::Maintenance => "It would not finish before the nodes go into maintenance.".into(),
        Reason::Dependency => format!("It depends on another job: {}.", job.dependencies),
        Reason::DependencyNeverSatisfied => {
            format!("The job that it depends on ended the wrong way: {}.", job.dependencies)
        }
        Reason::BeginTime => {
            let cause = if job.restarts > 0 { "It was requeued, and" } else { "It" };
            format!(
                "{cause} may not start before {}.",
                format_moment_brief(job.begin_time.unwrap_or(controller.now()))
            )
        }
        Reason::HeldByUser | Reason::RequeuedHeld => "It is held until its owner releases it.".into(),
        Reason::HeldByAdmin => "An administrator has held it.".into(),
        Reason::BadConstraints | Reason::PartitionConfig => controller.explain_misfit(job).cause,
        Reason::ArrayTaskLimit => {
            let throttle = job.array.as_ref().and_then(|array| array.throttle).unwrap_or(0);
            format!("Its array runs at most {throttle} tasks at a time.")
        }
        Reason::Licenses => "Other jobs hold the licenses that it needs.".into(),
        Reason::Reservation => "The reservation that it names is not open.".into(),
        Reason::PartitionDown | Reason::PartitionInactive => {
            format!("The partition {name} is not starting jobs.")
        }
        Reason::PartitionTimeLimit => {
            format!("{name} allows at most {}.", format_duration_words(partition.max_time))
        }
        Reason::PartitionNodeLimit => format!("{name} does not allow that number of nodes."),
        Reason::InvalidAccount => "Its account has been removed.".into(),
        Reason::InvalidQos => "Its QOS has been removed.".into(),
        Reason::Limit(limit) => limit.in_words(site),
        Reason::NonZeroExitCode
        | Reason::RaisedSignal(_)
        | Reason::TimeLimit
        | Reason::OutOfMemory
        | Reason::NodeFailed(_)
        | Reason::Deadline => "It has ended.".into(),
    }
}

/// Such as "1 GPU, 4 CPUs and 32 GB".
pub fn holdings(allocation: &Allocation) -> String {
    let resources = &allocation.resources;
    let gpus =
        if resources.gpus > 0 { format!("{}, ", count_of(resources.gpus, "GPU")) } else { String::new() };
    format!("{gpus}{} and {}", count_of(resources.cpus, "CPU"), format_memory_words(resources.memory))
}

fn submitted(site: &Site, job: &Job) -> String {
    let partitions: Vec<&str> = job.partitions.iter().map(|&id| site.partition(id).name.as_str()).collect();
    let wanted = job.shape.requested(site, site.partition(job.partitions[0]));
    let size = if wanted.gpus > 0 { count_of(wanted.gpus, "GPU") } else { count_of(wanted.cpus, "CPU") };
    let tasks = if job.count() > 1 { format!("{} tasks of ", job.count()) } else { String::new() };
    let limit = format_duration_words(job.effective_limit(site));
    format!("joins the queue of {}, asking for {tasks}{size} for up to {limit}", partitions.join(" and "))
}

fn why_stopped(site: &Site, job: &Job, claimant: &str) -> String {
    match (job.state, &job.reason) {
        (JobState::Timeout, _) => {
            format!("it has reached its time limit of {}", format_duration_words(job.effective_limit(site)))
        }
        (JobState::Preempted, _) => format!("it must now give way to {claimant}"),
        (JobState::Requeued, _) => "it is being requeued".into(),
        (JobState::Deadline, _) => "it can no longer finish by its deadline".into(),
        (_, Reason::NodeFailed(node)) => match site.node_named(node).and_then(|id| site.instance_of(id)) {
            Some(instance) if instance.spot => format!("the spot instance {node} has been taken back"),
            _ => format!("{node} has gone down"),
        },
        _ => match job.cancelled_by {
            Some(user) if user == job.user => "its owner cancelled it".into(),
            Some(user) => format!("{} cancelled it", site.accounts.user(user).name),
            None => "its dependency can never be met".into(),
        },
    }
}

fn ended(site: &Site, event: &Event, claimant: &str, nodes: &str) -> String {
    let job = &*event.job;
    if job.allocation.is_none() {
        return format!("leaves the queue without running, because {}", why_stopped(site, job, claimant));
    }
    let elapsed = format_duration_words(job.elapsed(event.time));
    match (job.state, job.exit) {
        (JobState::Completed, _) => format!("completes after {elapsed} and frees its share of {nodes}"),
        (JobState::OutOfMemory, _) if !site.config.memory_is_consumable => {
            format!("is killed after {elapsed} because {nodes} ran out of memory, which is not reserved here")
        }
        (JobState::OutOfMemory, _) => {
            format!("is killed after {elapsed} for using more memory than it asked for")
        }
        (JobState::Failed, Exit::Signal(signal)) => {
            format!("fails after {elapsed}, killed by SIG{}", signal_name(signal).unwrap_or("NAL"))
        }
        (JobState::Failed, Exit::Code(code)) => format!("fails after {elapsed} with exit code {code}"),
        (JobState::Preempted, _) => {
            format!("is preempted after {elapsed}, to make room on {nodes} for {claimant}")
        }
        (state, _) => {
            format!("ends as {} after {elapsed}, because {}", state.name(), why_stopped(site, job, claimant))
        }
    }
}

/// Names what most of the nodes that could run the job are short of.
fn shortage(controller: &Controller, job: &Job) -> String {
    let has_victims =
        controller.active_jobs().any(|other| other.preemption.is_some_and(|claim| claim.for_job == job.id));
    let shortages: Vec<Resource> = job
        .partitions
        .iter()
        .flat_map(|&id| controller.shortages(job, id))
        .map(|(_, resource)| resource)
        .collect();
    let mut counts = BTreeMap::new();
    shortages.iter().for_each(|&resource| *counts.entry(resource as usize).or_insert(0) += 1);
    let commonest = shortages.iter().max_by_key(|&&resource| counts[&(resource as usize)]);
    match commonest {
        _ if has_victims => "and waits for the jobs that it preempts to use up their grace".into(),
        Some(Resource::Gpus) => "but too few GPUs are free".into(),
        Some(Resource::Cpus) => "but too few CPUs are free where it could run".into(),
        Some(Resource::Memory) => "but too little memory is free where it could run".into(),
        Some(Resource::WholeNode) => "but it wants whole nodes, and too few are idle".into(),
        Some(Resource::Hardware) | None => "but what is free does not add up to its request".into(),
    }
}
