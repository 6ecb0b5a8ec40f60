//! Why a job waits: what is short, who is ahead and by what, and which reservation is in the way.

use std::collections::BTreeSet;

use crate::advice::{Figures, Start, reason_in_words};
use crate::sched::{Controller, Job, JobId, NodeSet, PriorityFactors, Resource};
use crate::site::PartitionId;
use crate::units::{Time, count_of, format_duration_words, format_moment_brief, format_number};

const MOST_RIVALS: usize = 4;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Why {
    /// Sentences, of which the first is Slurm's reason in plain words.
    pub causes: Vec<String>,
    /// The first few jobs that want the same nodes and come first, each with what puts it there.
    pub ahead: Vec<String>,
}

impl Figures {
    /// `None` for a job that is given its nodes at once.
    pub fn why_it_waits(&self) -> Option<Why> {
        let (controller, job) = (self.trial.simulation.controller(), self.trial.job());
        (self.start != Start::Now && job.is_pending()).then(|| why_waiting(controller, job))
    }
}

/// For any waiting job. One that waits in several partitions is explained in the one that starts it first.
pub fn why_waiting(controller: &Controller, job: &Job) -> Why {
    let (site, mut causes) = (controller.site(), vec![reason_in_words(controller, job)]);
    let plan = controller.plan_for(job.id);
    let partition = plan.as_ref().map_or(job.partitions[0], |plan| plan.partition);
    let queue = controller.queue();
    let Some(place) = queue.iter().position(|&entry| entry == (job.id, partition)) else {
        return Why { causes, ahead: Vec::new() };
    };
    causes.extend(shortage(controller, job, partition));
    causes.extend(reservations(controller, job, partition, plan.as_ref().map(|plan| plan.start)));
    causes.extend(plan.filter(|plan| plan.start > controller.now()).map(|plan| {
        format!("If every job runs to its limit, it starts at {}.", format_moment_brief(plan.start))
    }));

    let own_nodes = NodeSet::of(site, site.partition(partition).nodes.iter().copied());
    let shares_nodes: Vec<bool> = site
        .partitions
        .iter()
        .map(|other| other.nodes.iter().any(|&node| own_nodes.contains(node)))
        .collect();
    let mut seen = BTreeSet::from([job.id]);
    let is_rival = |&&(id, theirs): &&(JobId, PartitionId)| shares_nodes[theirs.0] && seen.insert(id);
    let rivals: Vec<(&Job, PartitionId)> = queue[..place]
        .iter()
        .filter(is_rival)
        .filter_map(|&(id, theirs)| Some((&**controller.job(id)?, theirs)))
        .collect();
    let describe = |&(rival, theirs): &(&Job, PartitionId)| {
        let lead = lead(controller, (rival, theirs), (job, partition));
        format!("{} of {}: {lead}", rival.label(), site.accounts.user(rival.user).name)
    };
    let mut ahead: Vec<String> = rivals.iter().take(MOST_RIVALS).map(describe).collect();
    ahead.extend(
        (rivals.len() > MOST_RIVALS)
            .then(|| format!("and {} more", format_number((rivals.len() - MOST_RIVALS) as u64))),
    );
    Why { causes, ahead }
}

/// What the partition as a whole has too little of, or else what its nodes have one by one.
fn shortage(controller: &Controller, job: &Job, partition: PartitionId) -> Option<String> {
    let site = controller.site();
    let (name, nodes) = (&site.partition(partition).name, &site.partition(partition).nodes);
    let wanted = job.shape.requested(site, site.partition(partition));
    let (mut gpus, mut cpus) = (0, 0);
    for &id in nodes.iter().filter(|&&id| !controller.node(id).down && !controller.node(id).draining) {
        gpus += (site.node(id).gpus.len() as u32).saturating_sub(controller.node_use(id).gpus.count_ones());
        cpus += site.node(id).cpus.saturating_sub(controller.node_use(id).cpus);
    }
    for (noun, wanted, free) in [("GPU", wanted.gpus, gpus), ("CPU", wanted.cpus, cpus)] {
        if wanted > free {
            let free = if free == 0 { "none".into() } else { free.to_string() };
            return Some(format!("It needs {}, and {name} has {free} free.", count_of(wanted, noun)));
        }
    }
    let shortages = controller.shortages(job, partition);
    let kinds = [
        (Resource::Gpus, "too few free GPUs"),
        (Resource::Cpus, "too few free CPUs"),
        (Resource::Memory, "too little free memory"),
        (Resource::WholeNode, "other jobs"),
    ];
    let clause =
        |(kind, lack): (Resource, &str)| match shortages.iter().filter(|short| short.1 == kind).count() {
            0 => None,
            1 => Some(format!("1 has {lack}")),
            count => Some(format!("{count} have {lack}")),
        };
    let clauses: Vec<String> = kinds.into_iter().filter_map(clause).collect();
    (!clauses.is_empty())
        .then(|| format!("Of the nodes of {name} ({} in all), {}.", nodes.len(), clauses.join(", and ")))
}

/// Those that it would run into if it started now, or that its plan has to wait out.
fn reservations(
    controller: &Controller,
    job: &Job,
    partition: PartitionId,
    start: Option<Time>,
) -> Vec<String> {
    let (site, now) = (controller.site(), controller.now());
    let nodes = &site.partition(partition).nodes;
    let in_the_way = controller.reservations_against(job).filter(|reservation| {
        let is_met =
            reservation.overlaps(now, now + job.effective_limit(site)) || start >= Some(reservation.end);
        is_met && nodes.iter().any(|&node| reservation.nodes.contains(node))
    });
    let sentences = in_the_way.map(|reservation| {
        let (name, held) = (&reservation.name, reservation.nodes.host_list(site));
        let (from, to) = (format_moment_brief(reservation.start), format_moment_brief(reservation.end));
        match reservation.start - now {
            ..=0 => format!("The reservation {name} holds {held} until {to}."),
            gap => format!(
                "The reservation {name} holds {held} from {from} to {to}. Only a job of at most {} fits before it.",
                format_duration_words(gap)
            ),
        }
    });
    sentences.collect()
}

/// What decides the order of two jobs, tried as the scheduler does.
fn lead(controller: &Controller, rival: (&Job, PartitionId), own: (&Job, PartitionId)) -> String {
    let site = controller.site();
    let priority = |(job, partition): (&Job, PartitionId)| {
        controller.priorities(job).find(|entry| entry.0 == partition).map(|entry| entry.1)
    };
    let points =
        |(job, partition): (&Job, PartitionId)| named_points(&controller.priority_factors(job, partition));
    if rival.0.request.reservation.is_some() && own.0.request.reservation.is_none() {
        "it has a reservation".into()
    } else if site.partition(rival.1).priority_tier > site.partition(own.1).priority_tier {
        format!("{} comes first on these nodes", site.partition(rival.1).name)
    } else if rival.0.request.priority.or(own.0.request.priority).is_some() {
        "an administrator set the priority".into()
    } else if priority(rival) == priority(own) || !site.config.priority.multifactor {
        "submitted earlier".into()
    } else {
        let leads =
            points(rival).into_iter().zip(points(own)).map(|(theirs, ours)| (theirs.0, theirs.1 - ours.1));
        let (factor, lead) = leads.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
        format!("{:.0} points more for {factor}", lead.max(1.0))
    }
}

fn named_points(factors: &PriorityFactors) -> [(&'static str, f64); 8] {
    [
        ("fair share", factors.fair_share.points()),
        ("time waited", factors.age.points()),
        ("job size", factors.job_size.points()),
        ("its partition", factors.partition.points()),
        ("its QOS", factors.qos.points()),
        ("its account", factors.association.points()),
        ("the resources that it asks for", factors.tres),
        ("a lower nice value", -f64::from(factors.nice)),
    ]
}
