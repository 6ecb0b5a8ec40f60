//! The columns of `sinfo`, and how rows are ordered by them.

use std::cmp::Ordering;

use crate::commands::columns::Field;
use crate::commands::node_view::{NodeState, NodeView, or_null};
use crate::site::{Partition, PartitionId, Site};
use crate::units::{
    Seconds, UNLIMITED, compare_hosts, compress_hosts_sorted, format_duration_short, format_moment,
};

/// Nodes that look alike in the columns asked for. A partition with none to show has an empty row.
pub struct Row<'a> {
    pub site: &'a Site,
    /// That of the first node.
    pub partition: PartitionId,
    pub nodes: Vec<&'a NodeView<'a>>,
}

#[derive(Clone, Copy)]
pub enum Value {
    /// Nodes that differ in this get rows of their own.
    OfPartition(fn(&Partition) -> String),
    /// The same, with the text for an empty row.
    OfNode(fn(&NodeView) -> String, &'static str),
    /// The least, with `+` if some have more. Only `--exact` parts nodes by it.
    Least(fn(&NodeView) -> u64),
    OfRow(fn(&Row) -> String),
}

use Value::{Least, OfNode, OfPartition, OfRow};

/// Those with letters are in the order of `%all`.
#[rustfmt::skip]
pub const FIELDS: &[Field<Value>] = &[
    Field::new('a', "Available", "AVAIL", OfPartition(|partition| partition.state.name().to_lowercase())),
    Field::new('b', "features_act", "ACTIVE_FEATURES", OfNode(|view| view.features(), "(null)")),
    Field::new('c', "CPUs", "CPUS", Least(|view| view.node.cpus.into())),
    Field::new('d', "Disk", "TMP_DISK", Least(|view| view.node.tmp_disk)),
    Field::new('e', "FreeMem", "FREE_MEM", OfRow(|row| row.range(|view| view.free_memory(), ""))),
    Field::new('f', "Features", "AVAIL_FEATURES", OfNode(|view| view.features(), "(null)")),
    Field::new('g', "Groups", "GROUPS", OfPartition(|_| "all".into())),
    Field::new('h', "OverSubscribe Share", "OVERSUBSCRIBE", OfPartition(|partition| partition.oversubscription().into())),
    Field::new('i', "Reservation", "RESERVATION", OfNode(|view| view.reservation.map(|held| held.name.clone()).unwrap_or_default(), "")),
    Field::new('l', "Time", "TIMELIMIT", OfPartition(|partition| time_limit(partition.max_time))),
    Field::new('m', "Memory", "MEMORY", Least(|view| view.node.memory)),
    Field::new('n', "NodeHost", "HOSTNAMES", OfNode(|view| view.node.name.clone(), "")),
    Field::new('o', "NodeAddr", "NODE_ADDR", OfNode(|view| view.node.name.clone(), "")),
    Field::new('p', "PriorityTier", "PRIO_TIER", OfPartition(|partition| partition.priority_tier.to_string())),
    Field::new('r', "Root", "ROOT", OfPartition(|_| "no".into())),
    Field::new('s', "Size", "JOB_SIZE", OfPartition(job_size)),
    Field::new('t', "StateCompact", "STATE", OfNode(|view| view.state.short_name(), "n/a")),
    Field::new('u', "User", "USER", OfNode(|view| noted_by(view, false), "root")),
    Field::new('v', "Version", "VERSION", OfNode(|_| crate::commands::options::RELEASE.into(), "N/A")),
    Field::new('w', "Weight", "WEIGHT", Least(|view| view.node.weight.into())),
    Field::new('z', "SocketCoreThread", "S:C:T", OfRow(|row| ['X', 'Y', 'Z'].map(|letter| row.text_of(letter)).join(":"))),
    Field::new('A', "NodeAI", "NODES(A/I)", OfRow(|row| slashed(&row.node_counts()[..2]))),
    Field::new('B', "MaxCPUsPerNode", "MAX_CPUS_PER_NODE", OfPartition(|partition| partition.max_cpus_per_node.map_or("UNLIMITED".into(), |most| most.to_string()))),
    Field::new('C', "CPUsState", "CPUS(A/I/O/T)", OfRow(|row| slashed(&row.cpu_counts()))),
    Field::new('D', "Nodes", "NODES", OfRow(|row| row.nodes.len().to_string())),
    Field::new('E', "Reason", "REASON", OfNode(|view| view.note.map_or("none".into(), |note| note.text.clone()), "none")),
    Field::new('F', "NodeAIOT", "NODES(A/I/O/T)", OfRow(|row| slashed(&row.node_counts()))),
    Field::new('G', "Gres", "GRES", OfNode(|view| view.gres(), "(null)")),
    Field::new('H', "TimeStamp", "TIMESTAMP", OfNode(|view| view.note.map_or("Unknown".into(), |note| format_moment(note.time)), "Unknown")),
    Field::new('I', "PriorityJobFactor", "PRIO_JOB_FACTOR", OfPartition(|partition| partition.priority_job_factor.to_string())),
    Field::new('L', "DefaultTime", "DEFAULTTIME", OfPartition(|partition| partition.default_time.map_or("n/a".into(), time_limit))),
    Field::new('M', "PreemptMode", "PREEMPT_MODE", OfPartition(|partition| partition.preempt_mode.name().into())),
    Field::new('N', "NodeList", "NODELIST", OfRow(|row| compress_hosts_sorted(row.nodes.iter().map(|view| &view.node.name)))),
    Field::new('O', "CPUsLoad", "CPU_LOAD", OfRow(|row| row.range(|view| view.used.cpus.into(), ".00"))),
    Field::new('P', "Partition", "PARTITION", OfPartition(|partition| partition.name.clone() + if partition.is_default { "*" } else { "" })),
    Field::new('R', "PartitionName", "PARTITION", OfPartition(|partition| partition.name.clone())),
    Field::new('S', "AllocNodes", "ALLOCNODES", OfPartition(|_| "all".into())),
    Field::new('T', "StateLong", "STATE", OfNode(|view| view.state.long_name(), "n/a")),
    Field::new('U', "UserLong", "USER", OfNode(|view| noted_by(view, true), "root(0)")),
    Field::new('V', "Cluster", "CLUSTER", OfPartition(|_| "N/A".into())),
    Field::new('X', "Sockets", "SOCKETS", Least(|view| view.node.sockets.into())),
    Field::new('Y', "Cores", "CORES", Least(|view| view.node.cores_per_socket.into())),
    Field::new('Z', "Threads", "THREADS", Least(|view| view.node.threads_per_core.into())),
    Field::new(' ', "AllocMem", "ALLOCMEM", OfNode(|view| view.used.memory.to_string(), "0")),
    Field::new(' ', "Comment", "COMMENT", OfNode(|view| or_null(view.node.comment.clone()), "(null)")),
    Field::new(' ', "Extra", "EXTRA", OfPartition(|_| "(null)".into())),
    Field::new(' ', "GresUsed", "GRES_USED", OfNode(|view| view.gres_used(), "(null)")),
    Field::new(' ', "Port", "PORT", OfPartition(|_| "6818".into())),
    Field::new(' ', "StateComplete", "STATECOMPLETE", OfNode(|view| view.state.complete_name().to_lowercase(), "n/a")),
];

impl Row<'_> {
    pub fn text(&self, field: &Field<Value>) -> String {
        match field.value {
            OfPartition(value) => value(self.site.partition(self.partition)),
            OfNode(value, if_empty) => self.nodes.first().map_or(if_empty.into(), |view| value(view)),
            Least(amount) => {
                let (least, most) = self.bounds(amount);
                format!("{least}{}", if most > least { "+" } else { "" })
            }
            OfRow(value) => value(self),
        }
    }

    /// As [`Self::text`], but the default partition's name gives way to its `*` where there is no room for both.
    pub fn text_within(&self, field: &Field<Value>, room: usize) -> String {
        let text = self.text(field);
        match text.strip_suffix('*').filter(|_| field.letter == 'P') {
            Some(name) => name.chars().take(room - 1).chain(['*']).collect(),
            None => text,
        }
    }

    pub fn text_of(&self, letter: char) -> String {
        Field::with_letter(FIELDS, letter).map(|field| self.text(field)).unwrap_or_default()
    }

    /// What this row's one node must share with another, in this column, for the two to share a row.
    pub fn likeness(&self, field: &Field<Value>, is_exact: bool) -> String {
        match (field.value, field.letter) {
            (OfPartition(_) | OfNode(..), _) => self.text(field),
            (Least(_), _) | (_, 'e' | 'O' | 'z') if is_exact => self.text(field),
            (_, 'C') if is_exact => self.text_of('c'),
            _ => String::new(),
        }
    }

    /// By the column with `letter`, or by the order of `slurm.conf` for `#`.
    pub fn compare(&self, other: &Self, letter: char) -> Ordering {
        let by = |key: &dyn Fn(&Row) -> (i64, String)| key(self).cmp(&key(other));
        match letter {
            '#' => self.partition.cmp(&other.partition),
            // Slurm has no order for GRES.
            'G' => Ordering::Equal,
            't' | 'T' => self.state().cmp(&other.state()),
            'N' | 'n' | 'o' => compare_hosts(self.first_name(), other.first_name()),
            'l' => by(&|row| (row.site.partition(row.partition).max_time, String::new())),
            'E' => by(&|row| (row.nodes.iter().any(|view| view.note.is_some()).into(), row.text_of(letter))),
            'P' | 'R' => by(&|row| (0, row.text_of('R'))),
            _ => by(&|row| {
                let text = row.text_of(letter);
                let number = text
                    .split(|letter: char| !letter.is_ascii_digit())
                    .next()
                    .and_then(|digits| digits.parse().ok());
                (number.unwrap_or(0), text)
            }),
        }
    }

    fn state(&self) -> Option<NodeState> {
        self.nodes.first().map(|view| view.state)
    }

    fn first_name(&self) -> &str {
        self.nodes
            .iter()
            .map(|view| view.node.name.as_str())
            .min_by(|left, right| compare_hosts(left, right))
            .unwrap_or("")
    }

    fn bounds(&self, amount: fn(&NodeView) -> u64) -> (u64, u64) {
        let amounts = || self.nodes.iter().map(|view| amount(view));
        (amounts().min().unwrap_or(0), amounts().max().unwrap_or(0))
    }

    fn range(&self, amount: fn(&NodeView) -> u64, fraction: &str) -> String {
        match self.bounds(amount) {
            (least, most) if least == most => format!("{least}{fraction}"),
            (least, most) => format!("{least}{fraction}-{most}{fraction}"),
        }
    }

    /// Allocated, idle, other and total.
    fn node_counts(&self) -> [u32; 4] {
        self.counts(|view| (view.state.is_busy().into(), 1))
    }

    fn cpu_counts(&self) -> [u32; 4] {
        self.counts(|view| (view.used.cpus, view.node.cpus))
    }

    fn counts(&self, used_and_total: fn(&NodeView) -> (u32, u32)) -> [u32; 4] {
        self.nodes.iter().fold([0; 4], |[allocated, idle, other, all], view| {
            let (used, total) = used_and_total(view);
            let unused = total.saturating_sub(used);
            let unusable = if view.state.is_out_of_service() { unused } else { 0 };
            [allocated + used, idle + unused - unusable, other + unusable, all + total]
        })
    }
}

fn slashed(counts: &[u32]) -> String {
    counts.iter().map(u32::to_string).collect::<Vec<_>>().join("/")
}

fn time_limit(limit: Seconds) -> String {
    if limit >= UNLIMITED { "infinite".into() } else { format_duration_short(limit) }
}

fn job_size(partition: &Partition) -> String {
    match (partition.min_nodes.max(1), partition.max_nodes) {
        (least, None) => format!("{least}-infinite"),
        (least, Some(most)) if least == most => least.to_string(),
        (least, Some(most)) => format!("{least}-{most}"),
    }
}

fn noted_by(view: &NodeView, with_uid: bool) -> String {
    match view.note.map(|note| view.site.accounts.user(note.user)) {
        None => "Unknown".into(),
        Some(user) if with_uid => format!("{}({})", user.name, user.uid),
        Some(user) => user.name.clone(),
    }
}
