//! Which of a job's optional panels have data, and which of its GPUs can share a chart.

use crate::commands::metering::{Curve, GpuUsage, JobUsage, NodeUsage, RunUsage};
use crate::site::{Availability, NodeId, Site};
use crate::units::Megabytes;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Panel {
    GpuProfiling,
    Io,
    FlameGraph,
}

/// GPUs that did the same throughout. After a requeue, those in the same places of the allocation.
#[derive(Clone, Debug, PartialEq)]
pub struct GpuGroup {
    /// As in the last run, such as `aisurrey11 GPU 0, 1`.
    pub name: String,
    pub model: String,
    pub count: usize,
    /// The curves are those of each one.
    pub utilisation: Curve,
    pub memory: Curve,
    pub capacity: Curve,
    pub power: Curve,
    pub most_power: Curve,
}

impl Panel {
    pub fn rule(self, site: &Site) -> &Availability {
        let monitoring = &site.about.monitoring;
        match self {
            Self::GpuProfiling => &monitoring.gpu_profiling,
            Self::Io => &monitoring.io,
            Self::FlameGraph => &monitoring.flame_graph,
        }
    }

    /// Whether the run has data for it.
    pub fn covers(self, site: &Site, run: &RunUsage) -> bool {
        let is_asked_for = site.about.monitoring.flame_graph_variable.is_none() || run.usage.is_profiled;
        self.is_offered(site, run) && (self != Self::FlameGraph || is_asked_for)
    }

    pub fn covers_gpu(self, site: &Site, gpu: &GpuUsage) -> bool {
        self.rule(site).covers_gpu(site, gpu.kind) && self.rule(site).covers_node(site, gpu.node)
    }

    /// Why the job has no such panel, if it has none.
    pub fn absence(self, site: &Site, usage: &JobUsage) -> Option<String> {
        if usage.runs.iter().any(|run| self.covers(site, run)) {
            return None;
        }
        if self == Self::GpuProfiling && !usage.has_gpus() {
            return Some("Not a GPU job.".into());
        }
        let variable =
            site.about.monitoring.flame_graph_variable.as_ref().filter(|_| self == Self::FlameGraph);
        let is_unasked = !usage.runs.iter().any(|run| run.usage.is_profiled);
        let switch =
            variable.filter(|_| is_unasked).map(|name| format!("needs `export {name}=1` in its script."));
        Some(match (usage.runs.iter().any(|run| self.is_offered(site, run)), switch) {
            (true, Some(switch)) => format!("To be profiled, a job {switch}"),
            (_, Some(switch)) => format!("{} It also {switch}", self.wrong_place(site, usage)),
            (_, None) => self.wrong_place(site, usage),
        })
    }

    /// The job's nodes that the panel knows nothing of, as a host list.
    pub fn uncovered_nodes(self, site: &Site, usage: &JobUsage) -> String {
        site.host_list(nodes_of(usage).filter(|&node| !self.rule(site).covers_node(site, node)))
    }

    fn is_offered(self, site: &Site, run: &RunUsage) -> bool {
        match self {
            Self::GpuProfiling => run.gpus.iter().any(|gpu| self.covers_gpu(site, gpu)),
            _ => run.allocation.nodes().any(|node| self.rule(site).covers_node(site, node)),
        }
    }

    fn wrong_place(self, site: &Site, usage: &JobUsage) -> String {
        let Availability { gpus, operating_systems } = self.rule(site);
        let label = |name: &String| {
            site.gpu_type_named(name).map_or(name.clone(), |kind| site.gpu_label(kind).into())
        };
        let labels: Vec<String> = gpus.iter().map(label).collect();
        let place = [
            (!gpus.is_empty()).then(|| format!("{} GPUs", labels.join(" and "))),
            (!operating_systems.is_empty())
                .then(|| format!("nodes that run {}", operating_systems.join(" or "))),
        ];
        let subject = match self {
            Self::GpuProfiling => "GPU profiling is available",
            Self::Io => "I/O and network figures are collected",
            Self::FlameGraph => "Flame graphs are available",
        };
        let card = usage.runs.iter().flat_map(|run| &run.gpus).next().filter(|_| !gpus.is_empty());
        let with = card.map(|gpu| format!(" ({})", site.gpu_label(gpu.kind))).unwrap_or_default();
        let place = place.into_iter().flatten().collect::<Vec<_>>().join(", in ");
        format!("{subject} only on {place}. This job ran on {}{with}.", site.host_list(nodes_of(usage)))
    }
}

impl JobUsage {
    /// Reading or writing, on those of its nodes where the site collects it.
    pub fn traffic(&self, site: &Site, direction: fn(&NodeUsage) -> &Curve) -> Curve {
        let nodes = self.runs.iter().flat_map(|run| &run.nodes);
        Curve::sum(
            nodes.filter(|node| Panel::Io.rule(site).covers_node(site, node.share.node)).map(direction),
        )
    }
}

pub fn gpu_groups(site: &Site, usage: &JobUsage) -> Vec<GpuGroup> {
    let mut groups: Vec<(GpuGroup, Vec<&GpuUsage>)> = Vec::new();
    for place in 0..usage.runs.iter().map(|run| run.gpus.len()).max().unwrap_or(0) {
        let cards: Vec<&GpuUsage> = usage.runs.iter().filter_map(|run| run.gpus.get(place)).collect();
        let curve = |of: &dyn Fn(&GpuUsage) -> Curve| {
            Curve::sum(&cards.iter().map(|gpu| of(gpu)).collect::<Vec<_>>())
        };
        let level = |size: Megabytes, gpu: &GpuUsage| gpu.memory.map(|_| size as f64);
        let latest = cards[cards.len() - 1];
        let group = GpuGroup {
            name: String::new(),
            model: site.gpu_label(latest.kind).to_owned(),
            count: 0,
            utilisation: curve(&|gpu| gpu.utilisation.clone()),
            memory: curve(&|gpu| gpu.memory.clone()),
            capacity: curve(&|gpu| gpu.capacity.map(|size| level(size, gpu)).unwrap_or_default()),
            power: curve(&|gpu| gpu.power.clone()),
            most_power: curve(&|gpu| gpu.power.map(|_| site.gpu_power(gpu.kind).most)),
        };
        match groups.iter_mut().find(|(known, _)| *known == group) {
            Some((_, members)) => members.push(latest),
            None => groups.push((group, vec![latest])),
        }
    }
    let named = |(group, members): (GpuGroup, Vec<&GpuUsage>)| {
        let mut indices: Vec<u32> = members.iter().map(|gpu| gpu.index).collect();
        indices.sort_unstable();
        indices.dedup();
        let indices: Vec<String> = indices.iter().map(u32::to_string).collect();
        let name =
            format!("{} GPU {}", site.host_list(members.iter().map(|gpu| gpu.node)), indices.join(", "));
        GpuGroup { name, count: members.len(), ..group }
    };
    groups.into_iter().map(named).collect()
}

fn nodes_of(usage: &JobUsage) -> impl Iterator<Item = NodeId> {
    usage.runs.iter().flat_map(|run| run.allocation.nodes())
}
