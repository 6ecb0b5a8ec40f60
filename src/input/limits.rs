//! How large each input may be. `docs/reference/limits.md` has the same table, and a test holds the two together.

use std::fmt;

/// It reads as the refusal: "a script may have at most 4 MB".
#[derive(Debug, PartialEq, Eq)]
pub struct SizeLimit {
    subject: &'static str,
    pub most: usize,
    unit: &'static str,
}

const BYTES: &str = "bytes";
const KB: usize = 1 << 10;
const MB: usize = 1 << 20;

macro_rules! limits {
    ($($(#[$note:meta])* $name:ident: $subject:literal, $most:expr, $unit:expr;)+) => {
        $($(#[$note])* pub const $name: &SizeLimit = &SizeLimit { subject: $subject, most: $most, unit: $unit };)+
        #[cfg(test)]
        const ALL: &[&SizeLimit] = &[$($name),+];
    };
}

limits! {
    /// Slurm's default `max_script_size`.
    SCRIPT: "a script", 4 * MB, BYTES;
    TYPED: "what is typed at once", 256 * KB, BYTES;
    PASTED: "pasted output", 4 * MB, BYTES;
    HOSTS: "a host list", 65_536, "hosts";
    /// The largest `MaxArraySize` that Slurm allows.
    ARRAY: "an array", 4_000_001, "tasks";

    SITE: "a site", 8 * MB, BYTES;
    SITE_FILES: "a site", 300, "files";
    INCLUDES: "a site", 100, "includes";
    SETTINGS: "a site", 400_000, "settings";
    /// A few characters of a host list stand for thousands of names.
    LISTED_NAMES: "a site's lists", 1_500_000, "names in all";
    NODES: "a site", 20_000, "nodes";
    PARTITIONS: "a site", 500, "partitions";
    NODE_SETS: "a site", 500, "node sets";
    GPU_TYPES: "a site", 100, "GPU types";
    QOS: "a site", 5000, "QOS";
    ASSOCIATIONS: "a site", 50_000, "associations";
    ACCOUNT_DEPTH: "a tree of accounts", 32, "levels";
    NODE_CPUS: "a node", 65_535, "CPUs";
    /// The scheduler keeps a node's GPUs in one 64-bit mask.
    NODE_GPUS: "a node", 64, "GPUs";
    NODE_FEATURES: "a node", 100, "features";
    NODE_FEATURE_TEXT: "a node's features", 2 * KB, BYTES;
    TOML: "a site's TOML file", 2 * MB, BYTES;

    YAML: "a YAML file, with its aliases written out,", MB, BYTES;
    YAML_DEPTH: "a YAML file", 32, "levels";
    YAML_KEYS: "a section of YAML", 200, "keys";
    /// ParallelCluster's own limit.
    COMPUTE_RESOURCES: "a ParallelCluster", 50, "compute resources";

    /// A job takes about 2 kB of a snapshot.
    IMPORT: "a snapshot or an import", 200 * MB, BYTES;
    IMPORT_LINES: "a snapshot or an import", 4_000_000, "lines";
    IMPORT_FIELDS: "a snapshot or an import", 12_000_000, "fields";
    SNAPSHOT_JOBS: "a snapshot", 100_000, "jobs";
    SNAPSHOT_TASKS: "a snapshot", 10_000_000, "array tasks";
    SNAPSHOT_HOLDINGS: "a snapshot's running jobs", 1_000_000, "nodes in all";

    TRACE: "a log of jobs", 2048 * MB, BYTES;
    TRACE_LINE: "a line of a log", 256 * KB, BYTES;
    /// Its size shows only as it is read.
    PIPE: "input from a pipe", 400 * MB, BYTES;
    JOB_OUTPUT: "a job's output", 64 * MB, BYTES;

    LESSON: "a lesson", MB, BYTES;
    /// The state of the session is kept at each step.
    LESSON_STEPS: "a lesson", 50, "steps";
    LINK: "a link, once unpacked,", 16 * MB, BYTES;
    SESSION_FILE: "a session file", 64 * MB, BYTES;
}

impl SizeLimit {
    /// `Err` is the refusal.
    pub fn check(&self, amount: usize) -> Result<(), String> {
        if amount <= self.most { Ok(()) } else { Err(self.to_string()) }
    }

    fn amount(&self) -> String {
        match self.unit {
            BYTES if self.most >= MB => format!("{} MB", self.most / MB),
            BYTES => format!("{} KB", self.most / KB),
            unit => format!("{} {unit}", self.most),
        }
    }
}

impl fmt::Display for SizeLimit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} may have at most {}", self.subject, self.amount())
    }
}

#[test]
fn the_manual_states_every_limit_and_no_other() {
    let plain = |text: &str| text.replace(',', "").to_lowercase();
    let table =
        include_str!("../../docs/reference/limits.md").lines().skip_while(|line| !line.starts_with("|---"));
    let rows = table.skip(1).take_while(|line| line.starts_with('|'));
    let stated = rows.flat_map(|row| {
        let cells: Vec<&str> = row.split('|').map(str::trim).collect();
        cells[2].split("; ").map(|amount| plain(&format!("{}: {amount}", cells[1]))).collect::<Vec<_>>()
    });
    let enforced = ALL.iter().map(|limit| plain(&format!("{}: {}", limit.subject, limit.amount())));
    let sorted = |all: Vec<String>| all.into_iter().collect::<std::collections::BTreeSet<_>>();
    assert_eq!(sorted(stated.collect()), sorted(enforced.collect()));
}
