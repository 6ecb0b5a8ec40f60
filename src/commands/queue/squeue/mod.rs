//! `squeue`: the jobs, or the steps, that the controller knows.

mod fields;
mod filter;
mod order;
mod steps;

use self::fields::{FIELDS, Row};
use self::filter::Filter;
use super::cluster_line;
use super::scene::Scene;
use crate::commands::columns::{Field, Layout};
use crate::commands::options::{Manual, Options};
use crate::commands::{Context, Lasting, Notice, Outcome};
use crate::units::{Seconds, format_moment_ctime};

const MANUAL: Manual = Manual(
    "Usage: squeue [OPTIONS]
Shows the jobs that wait or run.

Which jobs:
      --me                   your own
  -u, --user, --users=USERS  those of these users
  -j, --jobs, --job[=IDS]    these, such as 12,14_3
  -n, --name=NAMES           those with these names
  -t, --states=STATES        those in these states, such as PD,R, or all
  -p, --partition, --partitions=NAMES  those in these partitions
  -A, --account, --accounts=NAMES      those of these accounts
  -q, --qos=NAMES            those with these QOS
  -w, --nodelist, --nodes=NODES        those on these nodes
  -R, --reservation=NAME     those in this reservation
  -L, --licenses=NAMES       those that ask for these licenses
  -a, --all                  those in hidden partitions too
      --hide                 none in hidden partitions, which is the default
  -M, --clusters, --cluster=NAME       those of this cluster
      --local                those of this cluster, which is the default
  -s, --steps[=IDS]          steps, in place of jobs

How to show them:
  -l, --long                 with whole states and time limits
      --start                waiting jobs, with their expected starts
      --only-job-state       only ids and states
  -o, --format=FORMAT        columns by letter, such as \"%.10i %9P %j\"
  -O, --Format=FIELDS        columns by name, such as JobID,Name:30,tres-alloc:60
  -S, --sort=LETTERS         the order, such as P,-p
  -r, --array                a line for each task of an array
  -P, --priority             a line for each partition of a waiting job
  -h, --noheader             no headings
      --noconvert            memory in megabytes
      --expand-patterns      file names with %j and the like filled in
  -i, --iterate=SECONDS      again and again, until Ctrl-C
  -v, --verbose              not supported
      --json, --yaml, --federation, --sibling  not supported
",
);

const VARIABLES: &[(&str, &str)] = &[
    ("SQUEUE_ACCOUNT", "account"),
    ("SQUEUE_ALL", "all"),
    ("SQUEUE_ARRAY", "array"),
    ("SQUEUE_LICENSES", "licenses"),
    ("SQUEUE_NAMES", "name"),
    ("SQUEUE_PARTITION", "partition"),
    ("SQUEUE_PRIORITY", "priority"),
    ("SQUEUE_QOS", "qos"),
    ("SQUEUE_SORT", "sort"),
    ("SQUEUE_STATES", "states"),
    ("SQUEUE_USERS", "user"),
];

/// The option that asks for each ready-made format, the strongest first.
const FORMATS: &[(&str, &str)] = &[
    ("steps", "%.15i %.8j %.9P %.8u %.9M %N"),
    ("only-job-state", "%.18i %.2t"),
    ("start", "%.18i %.9P %.8j %.8u %.2t %.19S %.6D %20Y %R"),
    ("long", "%.18i %.9P %.8j %.8u %.8T %.10M %.9l %.6D %R"),
];
const DEFAULT_FORMAT: &str = "%.18i %.9P %.8j %.8u %.2t %.10M %.6D %R";

pub fn squeue(context: &mut Context) -> Outcome {
    let options = match context.options(MANUAL) {
        Ok(options) => options,
        Err(status) => return Outcome::Exit(status),
    };
    match Report::new(context, options) {
        Ok(report) => report.show(context),
        Err(complaint) => Outcome::Exit(context.fail(&complaint)),
    }
}

#[derive(Clone)]
struct Report {
    options: Options,
    filter: Filter,
    /// From `--iterate`.
    interval: Option<Seconds>,
}

impl Report {
    fn new(context: &mut Context, mut options: Options) -> Result<Self, String> {
        let heading = cluster_line(context, &options)?;
        context.print(&heading);
        take_operand(&mut options);
        if options.has("format") && options.has("Format") {
            return Err("squeue: error: -O (--Format) is incompatible with -o (--format)".into());
        }
        for (option, spelling) in [("format", "-o(--format)"), ("Format", "-O(--Format)")] {
            if options.has(option) && options.has("long") {
                return Err(format!(
                    "squeue: fatal: Options {spelling} and -l(--long) are mutually exclusive. \
                     Please remove one and retry."
                ));
            }
        }
        if !["format", "Format", "long", "start"].iter().any(|option| options.has(option)) {
            let formats = [("SQUEUE_FORMAT", "format"), ("SQUEUE_FORMAT2", "Format")];
            options.default_from(&formats, &|name| context.variable(name));
        }
        options.default_from(VARIABLES, &|name| context.variable(name));
        let read_interval = |text: &str| {
            let seconds = text.parse::<u32>().ok().filter(|&seconds| seconds > 0);
            seconds.map(Seconds::from).ok_or(format!("squeue: error: --iterate={text}"))
        };
        let interval = options.value("iterate").map(read_interval).transpose()?;
        let filter = Filter::read(context, &options)?;
        if let Some(stray) = options.operands.first() {
            return Err(format!(
                "squeue: error: Unrecognized option: {stray}\nTry \"squeue --help\" for more information"
            ));
        }
        Ok(Self { filter, options, interval })
    }

    fn show(self, context: &mut Context) -> Outcome {
        if (self.options.has("long") || self.interval.is_some()) && !self.options.has("noheader") {
            context.println(&format_moment_ctime(context.now()));
        }
        let shown =
            if self.options.has("steps") { self.show_steps(context) } else { self.show_jobs(context) };
        match (shown, self.interval) {
            (Err(complaint), _) => Outcome::Exit(context.fail(&complaint)),
            (Ok(()), None) => Outcome::Exit(0),
            (Ok(()), Some(interval)) => {
                context.println("");
                context.wake_at(Some(context.now() + interval));
                Outcome::Stay(Box::new(self))
            }
        }
    }

    fn show_jobs(&self, context: &mut Context) -> Result<(), String> {
        if self.filter.only_job().is_some_and(|id| context.controller().records_of(id).next().is_none()) {
            return Err("slurm_load_jobs error: Invalid job id specified".into());
        }
        let layout = self.begin_table(context, FIELDS, "job");
        let scene = self.scene(context);
        let mut rows = self.filter.rows(&scene, &self.options);
        let default_order = if self.options.has("start") { "S" } else { "P,t,-p" };
        order::sort_jobs(&mut rows, self.options.value("sort").unwrap_or(default_order))?;
        if self.options.has("array") {
            rows = rows.iter().flat_map(|row| row.each_task()).map(Row::new).collect();
        }
        let text: String = rows.iter().map(|row: &Row| layout.line(&|field| (field.value)(row))).collect();
        context.print(&text);
        Ok(())
    }

    fn show_steps(&self, context: &mut Context) -> Result<(), String> {
        let layout = self.begin_table(context, steps::FIELDS, "job step");
        let scene = self.scene(context);
        let mut rows = self.filter.step_rows(&scene, &self.options);
        order::sort_steps(&mut rows, self.options.value("sort").unwrap_or("P,i"))?;
        let text: String = rows.iter().map(|row| layout.line(&|field| (field.value)(row))).collect();
        context.print(&text);
        Ok(())
    }

    fn scene<'a>(&self, context: &'a Context) -> Scene<'a> {
        let mut scene = Scene::of(context);
        scene.memory_unit = self.options.has("noconvert").then_some('M');
        scene.expands_patterns = self.options.has("expand-patterns");
        scene
    }

    /// Reads the format, and prints its faults and the headings.
    fn begin_table<V>(&self, context: &mut Context, fields: &'static [Field<V>], subject: &str) -> Layout<V> {
        let ready_made = FORMATS.iter().find(|(option, _)| self.options.has(option));
        let layout = match (self.options.value("format"), self.options.value("Format")) {
            (Some("%all"), _) => {
                let letters = ('a'..='z').chain('A'..='Z');
                let known = letters.filter(|&letter| Field::with_letter(fields, letter).is_some());
                let columns: Vec<String> = known.map(|letter| format!("%{letter}")).collect();
                Layout::from_letters(&columns.join("|"), fields)
            }
            (Some(letters), _) => Layout::from_letters(letters, fields),
            (None, Some(names)) => Layout::from_names(names, fields),
            (None, None) => Layout::from_letters(ready_made.map_or(DEFAULT_FORMAT, |found| found.1), fields),
        };
        for unknown in &layout.unknown {
            context.eprintln(&format!("squeue: error: Invalid {subject} format specification: {unknown}"));
        }
        if !self.options.has("noheader") {
            context.print(&layout.heading());
        }
        layout
    }
}

impl Lasting for Report {
    fn hear(self: Box<Self>, context: &mut Context, notice: Notice) -> Outcome {
        match notice {
            Notice::Woken => self.show(context),
            _ => Outcome::unmoved(self, &notice),
        }
    }
}

/// The list after `-j` or `-s` may stand apart from it, anywhere among the options.
fn take_operand(options: &mut Options) {
    let owner = ["jobs", "steps"].into_iter().find(|option| options.has(option));
    if let Some(owner) = owner.filter(|_| !options.operands.is_empty()) {
        let list = options.operands.remove(0);
        options.given.push((owner, list));
    }
}
