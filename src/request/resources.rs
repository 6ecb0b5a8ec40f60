//! The parts of a request that several options decide together, and the checks on them.

use super::conflicts::InForce;
use super::keywords::{is_one_of, plane_size};
use super::model::Request;
use super::numbers::leading_integer;
use super::options::Command;
use super::report::{Objection, Report};
use super::values::gpus;
use crate::diagnostic::Diagnostic;
use crate::units::{HostListError, compress_hosts, expand_hosts};

/// Completes `request` once each option has been read into it.
pub fn complete(request: &mut Request, options: &InForce, report: &mut Report) {
    let mut draft = Draft { request, options, report };
    draft.resources_per_node();
    draft.resources_per_task();
    draft.hint();
    let hosts = draft.listed_hosts();
    draft.distribution(&hosts);
    draft.nodes_and_tasks(&hosts);
    draft.tasks_per_node_in_a_step();
    draft.remaining_checks();
}

/// The 4 of `--tres-per-task=cpu=4,gres/gpu=1`.
pub fn cpus_in_tres(list: &str) -> Option<i64> {
    list.split(',').find_map(cpu_item).map(|count| leading_integer(count).0)
}

fn cpu_item(item: &str) -> Option<&str> {
    item.strip_prefix("cpu")?.strip_prefix(['=', ':'])
}

struct Draft<'a> {
    request: &'a mut Request,
    options: &'a InForce,
    report: &'a mut Report,
}

impl<'a> Draft<'a> {
    fn text(&self, name: &str) -> Option<&'a str> {
        self.options.get(name).map(|option| option.text())
    }

    fn refuse(&mut self, name: &str, objection: Objection, message: impl Into<String>) {
        self.report.object(objection, Diagnostic::error("invalid-value", self.options.span(name), message));
    }

    fn resources_per_node(&mut self) {
        let prefixed = |item: &str| format!("gres/{}", item.strip_prefix("gres/").unwrap_or(item));
        let gres = self.text("gres").filter(|list| !list.eq_ignore_ascii_case("none"));
        let mut items: Vec<String> = self.text("gpus-per-node").and_then(gpus).into_iter().collect();
        items.extend(gres.into_iter().flat_map(|list| list.split(',')).map(prefixed));
        self.request.tres_per_node = (!items.is_empty()).then(|| items.join(","));
    }

    fn resources_per_task(&mut self) {
        let list = self.text("tres-per-task").unwrap_or_default();
        if let Some(cpus) = cpus_in_tres(list) {
            match u32::try_from(cpus) {
                Ok(cpus @ 1..) => _ = self.request.cpus_per_task.get_or_insert(cpus),
                _ => {
                    let words = format!("Invalid --tres-per-task=cpu={cpus}");
                    self.refuse("tres-per-task", Objection::fatal(words), "A task needs at least one CPU.");
                }
            }
        }
        let mut items: Vec<String> = list
            .split(',')
            .filter(|item| !item.is_empty() && cpu_item(item).is_none())
            .map(Into::into)
            .collect();
        let mut kinds = list.split(',').filter_map(|item| item.split(['=', ':', '/']).next());
        if let Some(kind) = kinds.find(|kind| is_one_of(kind, "mem energy node billing fs vmem pages bb")) {
            let objection = Objection::fatal(format!("Invalid TRES for --tres-per-task: {kind}"));
            self.refuse(
                "tres-per-task",
                objection,
                "Only CPUs, GPUs and licences can be asked for by the task.",
            );
        }
        if let Some(list) = self.text("gpus-per-task") {
            items.retain(|item| !item.starts_with("gres/gpu"));
            items.extend(list.split(',').filter_map(gpus_for_a_task));
        }
        self.request.tres_per_task = (!items.is_empty()).then(|| items.join(","));
    }

    fn hint(&mut self) {
        for hint in self.text("hint").into_iter().flat_map(|list| list.split(',')) {
            if is_one_of(hint, "memory_bound") {
                self.request.cores_per_socket = Some(1);
            }
            if is_one_of(hint, "nomultithread compute_bound memory_bound") {
                self.request.threads_per_core = Some(1);
            } else if !is_one_of(hint, "multithread") {
                let objection =
                    Objection::error(format!("unrecognized --hint argument \"{hint}\", see --hint=help"));
                let message = "--hint takes nomultithread, multithread, compute_bound or memory_bound.";
                return self.refuse("hint", objection, message);
            }
        }
    }

    fn listed_hosts(&mut self) -> Vec<String> {
        let list = self.request.node_list.clone().unwrap_or_default();
        expand_hosts(&list).unwrap_or_else(|error| {
            let fatal = Objection::fatal("Invalid node list specified");
            let objection = match &error {
                // Only the controller minds a lone closing bracket.
                HostListError::UnbalancedBrackets if !list.contains('[') => return Vec::new(),
                HostListError::UnbalancedBrackets => fatal,
                HostListError::BadRange(range) => {
                    fatal.after(format!("error: _parse_single_range: Invalid range: `{range}'"))
                }
                HostListError::TooMany => {
                    let range = list.split(['[', ']']).nth(1).unwrap_or_default();
                    fatal.after(format!("error: _parse_single_range: Too many hosts in range `{range}'"))
                }
            };
            self.refuse("nodelist", objection, format!("This is not a list of nodes: {error}."));
            Vec::new()
        })
    }

    fn distribution(&mut self, hosts: &[String]) {
        let method = self.text("distribution").unwrap_or_default();
        let is_srun = self.report.command == Command::Srun;
        let (words, message) = if method.starts_with("arbitrary") {
            let words = match hosts {
                _ if self.options.is_typed("nodes") => {
                    "--nodes is incompatible with --distribution=arbitrary"
                }
                [] if is_srun => "invalid number of tasks (-n 0)",
                [] => {
                    "With Arbitrary distribution you need to specify a nodelist or hostfile with the -w option"
                }
                _ => {
                    self.request.tasks.get_or_insert(hosts.len() as u32);
                    return;
                }
            };
            (
                words,
                "An arbitrary distribution takes its nodes from --nodelist alone, one name for each task.",
            )
        } else if let (Some(size), Some((nodes, _)), Some(tasks)) =
            (plane_size(method), self.request.nodes, self.request.tasks)
            && !is_srun
            && u64::from(nodes.saturating_sub(1)) * u64::from(size) >= tasks.into()
        {
            let words = "Too few processes for the requested {plane,node} distribution";
            (words, "With blocks of this size there are too few tasks to reach every node.")
        } else {
            return;
        };
        self.refuse("distribution", Objection::error(words), message);
    }

    /// Every node must get a task, so too few tasks lower the count of nodes.
    fn nodes_and_tasks(&mut self, hosts: &[String]) {
        let request = &mut *self.request;
        let Some(tasks) = request.tasks else {
            request.tasks = tasks_from_node_shape(request, self.options);
            return;
        };
        let mut distinct: Vec<&String> = hosts.iter().collect();
        distinct.sort();
        distinct.dedup();
        let least = request.nodes.map_or(distinct.len() as u32, |(least, _)| least);
        if least <= tasks {
            request.nodes = request.nodes.map(|(least, most)| (least, most.min(tasks)));
            return;
        }
        request.nodes = Some((tasks, tasks));
        if self.report.command == Command::Srun && hosts.len() > tasks as usize {
            request.node_list = Some(compress_hosts(&hosts[..tasks as usize]));
        }
        let words = format!("can't run {tasks} processes on {least} nodes, setting nnodes to {tasks}");
        let message =
            format!("Every node needs a task, so the job gets {tasks} of the {least} nodes it asks for.");
        let diagnostic = Diagnostic::warning("fewer-tasks-than-nodes", self.options.span("ntasks"), message)
            .with_help("For one task on each node, write --ntasks-per-node=1 in place of --ntasks.");
        self.report.object(Objection::warning(words), diagnostic);
    }

    fn tasks_per_node_in_a_step(&mut self) {
        let request = &mut *self.request;
        if let (Some(per_node), Some(tasks), Some((_, nodes))) =
            (request.tasks_per_node, request.tasks, request.nodes)
            && self.options.get("jobid").is_some()
            && u64::from(per_node) * u64::from(nodes) < tasks.into()
        {
            request.tasks_per_node = None;
            let words = format!(
                "can't honor --ntasks-per-node set to {per_node} which doesn't match the requested tasks {tasks} \
                 with the maximum number of requested nodes {nodes}. Ignoring --ntasks-per-node."
            );
            let message = format!("{tasks} tasks do not fit on {nodes} nodes at {per_node} to a node.");
            self.report
                .object(Objection::warning(words), Diagnostic::warning("too-many-tasks", 0..0, message));
        }
    }

    fn remaining_checks(&mut self) {
        if let (Some(cpus), Some(least)) = (self.request.cpus_per_task, &mut self.request.min_cpus_per_node) {
            *least = cpus.max(*least);
        }
        let per_core = self.text("ntasks-per-core").map(|count| leading_integer(count).0);
        if let (Some(tasks), Some(threads)) = (per_core, self.request.threads_per_core)
            && self.options.get("threads-per-core").is_some()
            && tasks > threads.into()
        {
            let words =
                format!("--ntasks-per-core ({tasks}) can not be bigger than --threads-per-core ({threads})");
            self.refuse(
                "ntasks-per-core",
                Objection::error(words),
                "Each task on a core needs its own thread.",
            );
        }
        if let (Some(begin), Some(deadline)) = (self.request.begin, self.request.deadline)
            && begin > deadline
        {
            let objection = Objection::error("Incompatible begin and deadline time specification");
            self.refuse("deadline", objection, "The deadline comes before the job may begin.");
        }
    }
}

/// `a100:2` becomes `gres/gpu:a100=2`. Slurm drops an item without a count.
fn gpus_for_a_task(item: &str) -> Option<String> {
    let (kind, count) = item.split_at(item.rfind([':', '=']).map_or(0, |separator| separator + 1));
    let kind = kind.strip_suffix([':', '=']).map(|kind| format!(":{kind}")).unwrap_or_default();
    let count = leading_integer(count).0;
    (count != 0).then(|| format!("gres/gpu{kind}={count}"))
}

/// `-B` without `--ntasks` means a task for every thread that it describes.
fn tasks_from_node_shape(request: &Request, options: &InForce) -> Option<u32> {
    options.get("extra-node-info")?;
    let shape = [request.sockets_per_node, request.cores_per_socket, request.threads_per_core];
    let per_node = shape.into_iter().flatten().reduce(u32::saturating_mul)?;
    request
        .tasks_per_node
        .is_none()
        .then(|| per_node.saturating_mul(request.nodes.map_or(1, |nodes| nodes.0)))
}
