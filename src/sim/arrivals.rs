//! The jobs that simulated users submit.
//!
//! Arrivals depend on the seed and the site alone, never on the state of the queue, so nothing
//! that the user does can shift them.

use std::f64::consts::{LN_2, TAU};
use std::rc::Rc;

use super::demand::partition_loads;
use super::look_alikes::LookAlikes;
use super::modelled::MEAN_SHARE_OF_LIMIT;
use super::{Chance, Load, population};
use crate::request::{Memory, Request};
use crate::sched::{Origin, Resources, Submission};
use crate::site::{AssociationId, PartitionId, PartitionLoad, Site};
use crate::units::{DAY, HOUR, MINUTE, Seconds, Time};

#[derive(Clone, Default)]
pub(super) struct Arrivals {
    sources: Vec<Source>,
    /// After a snapshot, these take the place of the sources.
    look_alikes: Option<LookAlikes>,
}

pub(super) struct Arrival {
    pub submission: Submission,
    /// Names the job's own streams of chance. Its id would not do: the user's jobs shift ids.
    pub key: u64,
}

/// One partition's stream of jobs.
#[derive(Clone)]
struct Source {
    profile: Rc<Profile>,
    chance: Chance,
    next: Time,
    count: u64,
}

struct Profile {
    partition: PartitionId,
    users: Vec<AssociationId>,
    has_gpus: bool,
    /// In units, or in nodes if its jobs fill them.
    sizes: Vec<u32>,
    fills_nodes: bool,
    /// The smallest node's CPUs and memory, divided among its GPUs, or among its CPUs if it has none.
    unit_cpus: f64,
    unit_memory: f64,
    units_per_node: u32,
    median_limit: f64,
    /// Its jobs ask for more than this.
    shorter_limit: Seconds,
    max_limit: Seconds,
    mean_gap: f64,
    /// Billing units an hour, on average, for all its jobs together.
    mean_rate: f64,
}

/// What one submission asks for. A unit is a GPU, or a CPU where there are no GPUs.
struct Draw {
    nodes: u32,
    /// These three are for each node.
    units: u32,
    cpus: u32,
    gigabytes: u64,
    limit: Seconds,
    tasks: u32,
}

const NAMES: [&str; 16] = [
    "train",
    "finetune",
    "pretrain",
    "eval",
    "ablation",
    "distil",
    "segment",
    "detect",
    "diffusion",
    "asr",
    "nerf",
    "embed",
    "lora",
    "tracker",
    "baseline",
    "captions",
];

const CPU_NAMES: [&str; 16] = [
    "md", "cfd", "dft", "align", "assemble", "climate", "ocean", "mcmc", "fit", "mesh", "nbody", "docking",
    "relax", "blast", "lattice", "solver",
];

/// People ask for round time limits.
const ROUND_MINUTES: [Seconds; 16] =
    [10, 20, 30, 60, 120, 180, 240, 360, 480, 720, 960, 1440, 2160, 2880, 4320, 10080];

/// The median job runs for this share of its limit.
const MEDIAN_SHARE_OF_LIMIT: f64 = 0.33;
const SWEEP_CHANCE: f64 = 0.08;
/// How far arrivals rise above their mean in the afternoon, and fall below it at night.
const DAILY_SWING: f64 = 0.4;

impl Arrivals {
    /// The site with its simulated users added, and their jobs from `start` on.
    pub fn populate(site: &Site, load: Load, seed: u64, start: Time) -> (Rc<Site>, Self) {
        let mut site = site.clone();
        let loads = partition_loads(&site);
        let users = population::add_users(&mut site, &loads);
        let profiles = loads.iter().zip(users).filter_map(|(&(partition, ref settings), users)| {
            Profile::new(&site, partition, settings, users, load)
        });
        let source = |profile| Source {
            profile: Rc::new(profile),
            chance: Chance::new(0, "", &[]),
            next: start,
            count: 0,
        };
        let mut arrivals = Self { sources: profiles.map(source).collect(), look_alikes: None };
        arrivals.redraw(seed, start);
        (Rc::new(site), arrivals)
    }

    pub fn like(look_alikes: Option<LookAlikes>) -> Self {
        Self { look_alikes, ..Self::default() }
    }

    /// Draws all arrivals after `now` from `seed`.
    pub fn redraw(&mut self, seed: u64, now: Time) {
        self.look_alikes.iter_mut().for_each(|jobs| jobs.redraw(seed, now));
        for source in &mut self.sources {
            source.chance = Chance::new(seed, "arrivals", &[source.profile.partition.0 as u64]);
            source.next = now;
            source.draw_next_time();
        }
    }

    pub fn retain(&mut self, keep: impl Fn(PartitionId) -> bool) {
        self.sources.retain(|source| keep(source.profile.partition));
        self.look_alikes = self.look_alikes.take().and_then(|jobs| jobs.narrowed(keep));
    }

    pub fn next_time(&self) -> Option<Time> {
        self.sources
            .iter()
            .map(|source| source.next)
            .min()
            .or(self.look_alikes.as_ref().map(LookAlikes::next_time))
    }

    pub fn take_next(&mut self, site: &Site) -> Arrival {
        if let Some(jobs) = &mut self.look_alikes {
            return jobs.take_next();
        }
        let source = self.sources.iter_mut().min_by_key(|source| source.next).expect("an arrival is due");
        let submission = source.profile.submission(site, &mut source.chance);
        source.count += 1;
        source.draw_next_time();
        Arrival { submission, key: (source.profile.partition.0 as u64) << 48 | source.count }
    }

    /// The usage that each simulated user would have built up over weeks of such load.
    pub fn past_usage(&self, site: &Site) -> Vec<(AssociationId, f64)> {
        let half_life = site.config.priority.half_life;
        let memory = if half_life > 0 { half_life as f64 / LN_2 } else { (30 * DAY) as f64 };
        let mut usage = std::collections::BTreeMap::new();
        for Source { profile, .. } in &self.sources {
            let share_up_to = |place: usize| libm::sqrt(place as f64 / profile.users.len() as f64);
            for (place, &user) in profile.users.iter().enumerate() {
                let share = share_up_to(place + 1) - share_up_to(place);
                *usage.entry(user).or_insert(0.0) += share * profile.mean_rate * memory;
            }
        }
        usage.into_iter().collect()
    }
}

impl Source {
    /// Candidates come at the peak rate, and those at quieter hours are thinned out.
    fn draw_next_time(&mut self) {
        let mut time = self.next as f64;
        loop {
            time += self.chance.exponential(self.profile.mean_gap / (1.0 + DAILY_SWING));
            let from_peak = (time - (14 * HOUR) as f64) / DAY as f64;
            if self.chance.happens((1.0 + DAILY_SWING * libm::cos(TAU * from_peak)) / (1.0 + DAILY_SWING)) {
                self.next = time.ceil() as Time;
                return;
            }
        }
    }
}

impl Profile {
    fn new(
        site: &Site,
        id: PartitionId,
        settings: &PartitionLoad,
        mut users: Vec<AssociationId>,
        load: Load,
    ) -> Option<Self> {
        let partition = site.partition(id);
        let fills_nodes = !settings.nodes.is_empty();
        let has_gpus = (fills_nodes || !settings.gpus.is_empty()) && site.gpu_count(id) > 0;
        let units_of = |node: &crate::site::Node| if has_gpus { node.gpus.len() as u32 } else { node.cpus };
        let nodes = || partition.nodes.iter().map(|&node| site.node(node)).filter(|node| units_of(node) > 0);
        let per_unit = |amount: fn(&crate::site::Node) -> f64| {
            nodes().map(|node| amount(node) / f64::from(units_of(node))).fold(f64::INFINITY, f64::min)
        };
        // Each partition has its own heaviest users.
        let first = (id.0 * 7).checked_rem(users.len())?;
        users.rotate_left(first);
        let mut profile = Self {
            partition: id,
            users,
            has_gpus,
            sizes: match () {
                _ if fills_nodes => {
                    settings.nodes.iter().map(|&count| count.min(nodes().count() as u32).max(1)).collect()
                }
                _ if has_gpus => settings.gpus.clone(),
                _ if settings.cpus.is_empty() => vec![1, 1, 2, 4, 8, 16, 32],
                _ => settings.cpus.clone(),
            },
            fills_nodes,
            shorter_limit: site.shorter_limit(id),
            unit_cpus: per_unit(|node| node.cpus.into()),
            unit_memory: per_unit(|node| node.memory as f64),
            units_per_node: nodes().map(units_of).min()?,
            median_limit: settings.median_hours * HOUR as f64 / MEDIAN_SHARE_OF_LIMIT,
            max_limit: partition.max_time,
            mean_gap: 0.0,
            mean_rate: 0.0,
        };
        let busy_units = settings.demand * load.factor() * f64::from(nodes().map(units_of).sum::<u32>());
        if busy_units <= 0.0 {
            return None;
        }
        profile.calibrate(site, busy_units);
        Some(profile)
    }

    /// Sets the pace that offers enough work to keep `busy_units` busy.
    fn calibrate(&mut self, site: &Site, busy_units: f64) {
        const SAMPLES: usize = 400;
        let mut chance = Chance::new(0, "calibration", &[]);
        let (mut unit_seconds, mut rate_seconds) = (0.0, 0.0);
        for draw in std::iter::repeat_with(|| self.draw(&mut chance)).take(SAMPLES) {
            let seconds = f64::from(draw.tasks * draw.nodes) * draw.limit as f64 * MEAN_SHARE_OF_LIMIT;
            let gpus = if self.has_gpus { draw.units } else { 0 };
            let resources =
                Resources { cpus: draw.cpus, memory: draw.gigabytes * 1024, gpus, ..Resources::default() };
            unit_seconds += seconds * f64::from(draw.units);
            rate_seconds += seconds * resources.bill(site, self.partition).rate;
        }
        self.mean_gap = (unit_seconds / SAMPLES as f64 / busy_units).max(1.0);
        self.mean_rate = busy_units.min(unit_seconds) * rate_seconds / unit_seconds;
    }

    fn draw(&self, chance: &mut Chance) -> Draw {
        let is_sweep = chance.happens(SWEEP_CHANCE) && !self.fills_nodes;
        let size = if is_sweep { self.sizes[0] } else { *chance.pick(&self.sizes) };
        let (nodes, units) = if self.fills_nodes {
            (size, self.units_per_node)
        } else {
            (1, size.clamp(1, self.units_per_node))
        };
        let cpu_share = if self.has_gpus { *chance.pick(&[0.5, 0.5, 0.75, 1.0]) } else { 1.0 };
        let memory_share = chance.pick(&[0.25, 0.5, 0.5, 0.75, 1.0]);
        let wanted = chance.log_normal(self.median_limit, 0.8) as Seconds;
        let limits = ROUND_MINUTES
            .into_iter()
            .map(|minutes| minutes * MINUTE)
            .filter(|&limit| limit > self.shorter_limit);
        Draw {
            nodes,
            units,
            cpus: ((self.unit_cpus * cpu_share) as u32).max(1) * units,
            gigabytes: ((self.unit_memory * memory_share / 1024.0) as u64).max(1) * u64::from(units),
            limit: limits
                .min_by_key(|limit| (limit - wanted).abs())
                .unwrap_or(wanted)
                .min(self.max_limit)
                .max(MINUTE),
            tasks: if is_sweep { 3 + chance.below(6) as u32 } else { 1 },
        }
    }

    fn submission(&self, site: &Site, chance: &mut Chance) -> Submission {
        let draw = self.draw(chance);
        // Squaring makes the first few users the busiest.
        let place = chance.fraction();
        let association = self.users[(place * place * self.users.len() as f64) as usize];
        let member = site.accounts.association(association);
        let request = Request {
            name: Some(
                if draw.tasks > 1 {
                    "sweep"
                } else {
                    chance.pick(if self.has_gpus { &NAMES } else { &CPU_NAMES })
                }
                .to_owned(),
            ),
            partition: Some(site.partition(self.partition).name.clone()),
            account: Some(member.account.clone()),
            qos: required_qos(site, self.partition, association),
            time_limit: Some(draw.limit),
            nodes: Some((draw.nodes, draw.nodes)),
            cpus_per_task: Some(draw.cpus),
            memory: Some(Memory::PerNode(draw.gigabytes * 1024)),
            tres_per_node: self.has_gpus.then(|| format!("gres/gpu:{}", draw.units)),
            array: (draw.tasks > 1).then(|| format!("0-{}", draw.tasks - 1)),
            ..Request::default()
        };
        Submission { user: member.user.expect("members are users"), origin: Origin::Background, request }
    }
}

/// Where a partition takes only some QOS, the first of them that the member may use.
fn required_qos(site: &Site, partition: PartitionId, member: AssociationId) -> Option<String> {
    let is_allowed = |qos: &_| site.accounts.allowed_qos(member).contains(qos);
    site.required_qos(partition).into_iter().find(is_allowed).map(|qos| site.accounts.qos(qos).name.clone())
}
