//! All that keeps a request from running. Slurm names only the first fault, so each is set aside to find the next.

use super::placed::Placed;
use super::script::GPU_OPTIONS;
use crate::request::{MEMORY_OPTIONS, Reading, Request};
use crate::sched::{Controller, Origin, Refusal, SlurmError, Submission};
use crate::site::{Partition, PartitionKind, Site, UserId};

/// Stand-ins for a partition that is not known. This runs at every keystroke.
const MOST_PARTITIONS: usize = 12;

#[derive(Clone)]
pub struct Obstacle {
    /// The option at fault. Empty if the script leaves it out.
    pub option: &'static str,
    pub refusal: Refusal,
}

#[derive(Default)]
pub struct Survey {
    pub obstacles: Vec<Obstacle>,
    /// What the job gets once they are gone, if that does not depend on how they are mended.
    pub placed: Option<Placed>,
}

struct Surveyor<'a> {
    idle: &'a Controller,
    user: UserId,
    reading: &'a Reading,
}

impl Survey {
    pub fn of(idle: &Controller, user: UserId, reading: &Reading) -> Self {
        let (surveyor, site, request) = (Surveyor { idle, user, reading }, idle.site(), &reading.request);
        let is_whole = reading.exit.is_none();
        let mut survey = surveyor.walk(request.clone());
        let is_unknown = |it: &Obstacle| it.refusal.error == SlurmError::InvalidPartition;
        // The directive that could not be read may be the one that names the partition.
        let is_unread = !is_whole && request.partition.is_none();
        if !site.chooses_partitions() && (is_unread || survey.obstacles.iter().any(is_unknown)) {
            survey.obstacles.retain(is_unknown);
            survey.obstacles.extend(surveyor.in_every_partition());
            survey.placed = None;
        }
        survey.placed.take_if(|_| !is_whole);
        survey
    }

    pub fn runs(&self) -> bool {
        self.obstacles.is_empty() && self.placed.is_some()
    }

    pub fn blames(&self, option: &str) -> bool {
        self.obstacles.iter().any(|obstacle| obstacle.option == option)
    }

    /// Whether it has lost the fault in `option` that `before` had, and gained none.
    pub fn mends(&self, option: &str, before: &Self) -> bool {
        let is_old = |obstacle: &Obstacle| before.blames(obstacle.option);
        let is_better = before.blames(option) && !self.blames(option) && self.obstacles.iter().all(is_old);
        self.runs() || (is_better && !self.obstacles.is_empty())
    }
}

impl Surveyor<'_> {
    fn walk(&self, mut request: Request) -> Survey {
        let (mut survey, limit) = (Survey::default(), request.time_limit);
        request.name.get_or_insert_default();
        loop {
            let submission = Submission { user: self.user, origin: Origin::Batch, request: request.clone() };
            let refusal = match Placed::on(self.idle, submission) {
                Err(refusal) => refusal,
                Ok(placed) => {
                    let as_asked = |it: Placed| Placed { time_limit: limit.unwrap_or(it.time_limit), ..it };
                    let has_other_memory = request.memory != self.reading.request.memory;
                    return Survey { placed: placed.filter(|_| !has_other_memory).map(as_asked), ..survey };
                }
            };
            let given = refusal.options.iter().find(|name| self.reading.option(name).is_some());
            let option = given.copied().unwrap_or_default();
            if survey.blames(option) {
                return survey;
            }
            survey.obstacles.push(Obstacle { option, refusal });
            if !self.set_aside(option, &mut request) {
                return survey;
            }
        }
    }

    /// The faults that no choice of partition would mend, as the one with the fewest has them.
    fn in_every_partition(&self) -> Vec<Obstacle> {
        let walk_in = |partition: &Partition| {
            self.walk(Request { partition: Some(partition.name.clone()), ..self.reading.request.clone() })
        };
        let mut open: Vec<&Partition> = open_partitions(self.idle.site()).collect();
        open.sort_by_key(|partition| std::cmp::Reverse(partition.max_time));
        if open.len() > MOST_PARTITIONS {
            return Vec::new();
        }
        let surveys: Vec<Survey> = open.iter().copied().map(walk_in).collect();
        let nearest =
            surveys.iter().zip(open).min_by_key(|(it, _)| (it.placed.is_none(), it.obstacles.len()));
        let Some((nearest, Partition { name, .. })) = nearest else { return Vec::new() };
        let is_everywhere = |it: &&Obstacle| surveys.iter().all(|survey| survey.blames(it.option));
        let mut obstacles: Vec<Obstacle> = nearest.obstacles.iter().filter(is_everywhere).cloned().collect();
        for Obstacle { refusal, .. } in &mut obstacles {
            if refusal.error == SlurmError::NodeConfiguration {
                let own = refusal.help.take().map(|help| format!(" {help}")).unwrap_or_default();
                refusal.help = Some(format!("No partition takes it, and {name} comes nearest.{own}"));
            }
        }
        obstacles
    }

    /// False for the counts of nodes, tasks, CPUs and GPUs, since all else follows from them.
    fn set_aside(&self, option: &str, request: &mut Request) -> bool {
        let site = self.idle.site();
        match option {
            "account" => {
                let own = site.about.submit.project_of(&site.accounts.user(self.user).default_account);
                request.account = Some(own.to_owned());
            }
            "partition" if site.chooses_partitions() => request.partition = None,
            "qos" => request.qos = None,
            "time" => (request.time_limit, request.time_min) = (None, None),
            "constraint" => request.constraint = None,
            "prefer" => request.prefer = None,
            "exclude" => request.exclude = None,
            "licenses" => request.licenses = None,
            "array" => request.array = None,
            _ if MEMORY_OPTIONS.contains(&option) => request.memory = None,
            _ if GPU_OPTIONS.contains(&option) => return drop_gpu_types(request),
            _ => return false,
        }
        true
    }
}

/// Those that anyone may name.
pub fn open_partitions(site: &Site) -> impl Iterator<Item = &Partition> {
    let open = site.partition_ids().filter(|&id| site.partition_kind(id) != PartitionKind::Project);
    open.map(|id| site.partition(id)).filter(|partition| !partition.hidden)
}

/// `gres/gpu:v100:2` becomes `gres/gpu:2`. False if nothing had a type.
fn drop_gpu_types(request: &mut Request) -> bool {
    let mut has_changed = false;
    let all = [&mut request.tres_per_job, &mut request.tres_per_node, &mut request.tres_per_task];
    for tres in all.into_iter().flatten() {
        let mut fields: Vec<&str> = tres.split([':', '=']).collect();
        if fields[0].ends_with("gpu") && fields.get(1).is_some_and(|kind| fields.len() > 2 || !is_count(kind))
        {
            fields.remove(1);
            (*tres, has_changed) = (fields.join(":"), true);
        }
    }
    has_changed
}

fn is_count(text: &str) -> bool {
    text.parse::<u32>().is_ok()
}
