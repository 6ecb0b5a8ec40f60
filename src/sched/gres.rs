//! The GPUs that a job asks for, read from Slurm's `tres_per_*` strings.

use super::{Refusal, SlurmError};
use crate::request::Request;
use crate::site::{GpuTypeId, Node, Site};

/// The options that ask for GPUs.
pub(super) const GPU_OPTIONS: &[&str] =
    &["gres", "gpus", "gpus-per-node", "gpus-per-task", "gpus-per-socket"];

/// A count of 0 was not asked for.
#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub struct GpuNeed {
    pub kind: GpuKind,
    pub per_job: u32,
    pub per_node: u32,
    pub per_task: u32,
    /// Further types, each needed in this number on every node.
    pub others: Vec<(GpuKind, u32)>,
}

#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub enum GpuKind {
    #[default]
    Any,
    Type(GpuTypeId),
    /// Slurm takes any name, and then finds no node that has it.
    Unknown(String),
}

impl GpuKind {
    /// A bit for each of the node's cards that is of this kind.
    pub fn cards(&self, node: &Node) -> u64 {
        match self {
            Self::Any => u64::MAX.checked_shr(64 - node.gpus.len() as u32).unwrap_or(0),
            Self::Type(kind) => {
                node.gpus.iter().rev().fold(0, |mask, card| mask << 1 | u64::from(card == kind))
            }
            Self::Unknown(_) => 0,
        }
    }

    pub fn name<'a>(&'a self, site: &'a Site) -> Option<&'a str> {
        match self {
            Self::Any => None,
            Self::Type(kind) => Some(&site.gpu_types[kind.0]),
            Self::Unknown(name) => Some(name),
        }
    }
}

impl GpuNeed {
    pub fn read(request: &Request, site: &Site) -> Result<Self, Refusal> {
        let mut need = Self::default();
        need.per_job = need.take(&request.tres_per_job, site)?;
        need.per_node = need.take(&request.tres_per_node, site)?;
        need.per_task = need.take(&request.tres_per_task, site)?;
        let per_socket = need.take(&request.tres_per_socket, site)?;
        if per_socket > 0 {
            let sockets = request.sockets_per_node.ok_or_else(|| {
                invalid("--gpus-per-socket needs --sockets-per-node as well.")
                    .with_detail("--gpus-per-socket option requires --sockets-per-node specification")
            })?;
            need.per_node = need.per_node.max(per_socket.saturating_mul(sockets));
        }
        if let Some(per_gpu) = request.tasks_per_gpu.filter(|&count| count > 0 && need.is_none()) {
            let tasks = request.tasks.ok_or_else(|| {
                invalid("--ntasks-per-gpu needs a number of GPUs or of tasks beside it.").with_detail(
                    "gres_job_state_validate: --ntasks-per-tres needs either a GRES GPU specification or a \
                     node/ntask specification",
                )
            })?;
            need.per_job = tasks.div_ceil(per_gpu);
        }
        Ok(need)
    }

    pub fn is_none(&self) -> bool {
        self.per_job == 0 && self.per_node == 0 && self.per_task == 0
    }

    /// Reads one list, notes its types, and returns the count of the first.
    fn take(&mut self, list: &Option<String>, site: &Site) -> Result<u32, Refusal> {
        let mut entries: Vec<(GpuKind, u32)> = Vec::new();
        for text in list.iter().flat_map(|list| list.split(',')).filter(|text| !text.is_empty()) {
            let (kind, count) = parse_entry(text, site)?;
            entries.retain(|(earlier, _)| *earlier != kind);
            entries.push((kind, count));
        }
        entries.retain(|&(_, count)| count > 0);
        let earlier = (!self.is_none()).then_some(&self.kind);
        let kinds = || earlier.into_iter().chain(entries.iter().map(|(kind, _)| kind));
        if kinds().any(|kind| *kind == GpuKind::Any) && kinds().any(|kind| *kind != GpuKind::Any) {
            return Err(Refusal::new(
                SlurmError::MixedGres,
                GPU_OPTIONS,
                "One GPU request names a type and another does not.",
            )
            .with_help("Name the type in all of them, or in none."));
        }
        let mut entries = entries.into_iter();
        let Some((kind, count)) = entries.next() else { return Ok(0) };
        self.kind = kind;
        self.others.extend(entries);
        Ok(count)
    }
}

/// `gres/gpu`, `gres/gpu:2`, `gres/gpu=2`, `gres/gpu:TYPE` or `gres/gpu:TYPE:2`.
fn parse_entry(text: &str, site: &Site) -> Result<(GpuKind, u32), Refusal> {
    let text = text.strip_prefix("gres/").unwrap_or(text);
    let fields: Vec<&str> = text.split([':', '=']).collect();
    let (kind, count) = match fields[1..] {
        [] => (None, Some(1)),
        [last] => parse_count(last).map_or((Some(last), Some(1)), |count| (None, Some(count))),
        [kind, count] => (Some(kind), parse_count(count)),
        _ => (None, None),
    };
    let Some(count) = count.filter(|_| kind != Some("")) else {
        return Err(Refusal::new(
            SlurmError::InvalidTres,
            GPU_OPTIONS,
            format!("\"{text}\" does not end in a count."),
        )
        .with_help("The order is name, type, count: gpu:2 or gpu:TYPE:2."));
    };
    if fields[0] != "gpu" || site.gpu_types.is_empty() {
        let help = if site.gpu_types.is_empty() {
            "It has no GPUs."
        } else {
            "For GPUs write gpu:1, in lower case."
        };
        return Err(invalid(format!("This cluster has no resource named \"{}\".", fields[0])).with_help(help));
    }
    let named =
        |name: &str| site.gpu_type_named(name).map_or_else(|| GpuKind::Unknown(name.into()), GpuKind::Type);
    Ok((kind.map_or(GpuKind::Any, named), count))
}

/// Counts may have a binary suffix. One too large for any cluster is as good as the largest.
fn parse_count(text: &str) -> Option<u32> {
    let digits = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let powers = match text[digits.len()..].to_ascii_lowercase().as_str() {
        "" => 0,
        "k" => 1,
        "m" => 2,
        "g" => 3,
        _ => return None,
    };
    let count = digits.parse::<u64>().ok()?.saturating_mul(1024_u64.pow(powers));
    Some(u32::try_from(count).unwrap_or(u32::MAX))
}

pub(super) fn invalid(cause: impl Into<String>) -> Refusal {
    Refusal::new(SlurmError::InvalidGres, GPU_OPTIONS, cause)
}
