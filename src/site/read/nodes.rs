//! The `NodeName` lines of `slurm.conf`.

use super::{Entry, Line, Lists, OVERRIDES, Report, lines_about};
use crate::input::limits;
use crate::site::settings::values::{self, SettingResult};
use crate::site::{GpuTypeId, Node, NodeId, SettingError, Site};

const MAX_CPUS: u32 = limits::NODE_CPUS.most as u32;

const NOT_MODELLED: &str = "corespeccount=0 cpuspeclist= restrictedcorespergpu=0 memspeclimit=0 \
    state=unknown state=idle";
const PLUMBING: [&str; 7] = ["nodeaddr", "nodehostname", "bcastaddr", "port", "cpubind", "reason", "comment"];

pub fn read(site: &mut Site, lines: &[Line], lists: &mut Lists, report: &mut Report) {
    let mut defaults = Draft::default();
    for line in lines_about(lines, "NodeName") {
        if report.is_final {
            return;
        }
        if let Some(nodes) =
            (line.head.file == OVERRIDES).then(|| lists.nodes(&line.head.value).ok()).flatten()
        {
            nodes.into_iter().for_each(|node| change(site, node, line, report));
            continue;
        }
        let mut draft = defaults.clone();
        for entry in &line.rest {
            report.check(entry, draft.set(site, &entry.key.to_ascii_lowercase(), &entry.value));
        }
        if line.is_default() {
            defaults = draft;
            continue;
        }
        let names = report.check(&line.head, lists.names(&line.head.value)).unwrap_or_default();
        if !report.allows(&line.head, site.nodes.len() + names.len(), limits::NODES) {
            return;
        }
        let node = draft.finish(&line.head, report);
        for name in names {
            if lists.add_node(&name) {
                site.nodes.push(Node { name, ..node.clone() });
            } else {
                report.error(&line.head, "duplicate-node", format!("the node {name} is described twice"));
            }
        }
    }
}

/// Applies an override to a node that the files describe.
fn change(site: &mut Site, id: NodeId, line: &Line, report: &mut Report) {
    let node = site.node(id).clone();
    let mut draft = Draft { weight: Some(node.weight), ..Draft::default() };
    let counts =
        ["CPUs", "Procs", "Boards", "Sockets", "SocketsPerBoard", "CoresPerSocket", "ThreadsPerCore"];
    if counts.iter().all(|key| line.entry(key).is_none()) {
        (draft.cpus, draft.sockets) = (Some(node.cpus), Some(node.sockets));
        (draft.cores, draft.threads) = (Some(node.cores_per_socket), Some(node.threads_per_core));
    }
    draft.node = node;
    for entry in &line.rest {
        report.check(entry, draft.set(site, &entry.key.to_ascii_lowercase(), &entry.value));
    }
    site.nodes[id.0] = draft.finish(&line.head, report);
}

/// The id of the GPU type `name`, which is added if it is new.
pub fn gpu_type(site: &mut Site, name: &str) -> GpuTypeId {
    site.gpu_type_named(name).unwrap_or_else(|| {
        site.gpu_types.push(name.to_owned());
        GpuTypeId(site.gpu_types.len() - 1)
    })
}

/// What a line has said so far. Slurm works out the counts that are left unsaid from the others.
#[derive(Clone, Default)]
struct Draft {
    node: Node,
    weight: Option<u32>,
    cpus: Option<u32>,
    boards: Option<u32>,
    sockets: Option<u32>,
    cores: Option<u32>,
    threads: Option<u32>,
}

impl Draft {
    fn set(&mut self, site: &mut Site, key: &str, value: &str) -> SettingResult<()> {
        let count = || values::within(value, 1..=MAX_CPUS, "a number from 1 to 65535").map(Some);
        match key {
            "cpus" | "procs" => self.cpus = count()?,
            "boards" => self.boards = count()?,
            "sockets" | "socketsperboard" => self.sockets = count()?,
            "corespersocket" => self.cores = count()?,
            "threadspercore" => self.threads = count()?,
            "realmemory" => self.node.memory = values::count(value)?.into(),
            "tmpdisk" => self.node.tmp_disk = values::count(value)?.into(),
            "weight" => self.weight = Some(values::count(value)?),
            "feature" | "features" => {
                values::limited(value.len(), limits::NODE_FEATURE_TEXT)?;
                values::limited(values::items(value).count(), limits::NODE_FEATURES)?;
                self.node.features = values::names(value);
            }
            "state" if value.eq_ignore_ascii_case("CLOUD") => self.node.is_cloud = true,
            "gres" => self.set_gres(site, value)?,
            _ if PLUMBING.contains(&key) => {}
            _ => values::pass_if_neutral(NOT_MODELLED, key, value)?,
        }
        Ok(())
    }

    /// `gpu[:TYPE][:COUNT]`, with commas between. The GPUs are taken even if other resources are not.
    fn set_gres(&mut self, site: &mut Site, value: &str) -> SettingResult<()> {
        self.node.gpus.clear();
        let mut outcome = Ok(());
        for item in values::items(value) {
            let without_sockets = item.split('(').next().unwrap_or(item);
            let parts: Vec<&str> = without_sockets.split(':').collect();
            let (kind, count) = match (parts[0].eq_ignore_ascii_case("gpu"), &parts[1..]) {
                (true, []) => ("", "1"),
                (true, &[count]) if values::count(count).is_ok() => ("", count),
                (true, &[kind]) => (kind, "1"),
                (true, &[kind, count]) => (kind, count),
                _ => {
                    outcome = Err(SettingError::NotModelled);
                    continue;
                }
            };
            let count = values::count(count)? as usize;
            values::limited(count.saturating_add(self.node.gpus.len()), limits::NODE_GPUS)?;
            self.node.gpus.extend(std::iter::repeat_n(gpu_type(site, kind), count));
            values::limited(site.gpu_types.len(), limits::GPU_TYPES)?;
        }
        outcome
    }

    fn finish(self, head: &Entry, report: &mut Report) -> Node {
        let (cores, threads) = (self.cores.unwrap_or(1), self.threads.unwrap_or(1));
        let sockets = match self.sockets {
            Some(sockets) => sockets * self.boards.unwrap_or(1),
            None => (self.cpus.unwrap_or(1) / (cores * threads)).max(1),
        };
        let all_cores = sockets.saturating_mul(cores);
        let all_threads = all_cores.saturating_mul(threads);
        let cpus = self.cpus.unwrap_or(all_threads);
        let is_possible = report.allows(head, cpus as usize, limits::NODE_CPUS);
        if is_possible && ![sockets, all_cores, all_threads].contains(&cpus) {
            let message =
                format!("CPUs={cpus} does not match {sockets} sockets x {cores} cores x {threads} threads");
            report.warning(head, "cpu-count", message);
        }
        Node {
            cpus: cpus.min(MAX_CPUS),
            sockets,
            cores_per_socket: cores,
            threads_per_core: threads,
            memory: self.node.memory.max(1),
            weight: self.weight.unwrap_or(1),
            ..self.node
        }
    }
}
