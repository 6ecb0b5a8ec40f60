//! `sprio`: the factors of each waiting job's priority.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use super::Context;
use super::columns::{Field, Layout, sort_by_letters};
use super::options::{Manual, Options, Stop};
use crate::sched::{Controller, Factor, Job, JobId, PriorityFactors};
use crate::site::{PartitionId, PriorityConfig, Site};

pub const MANUAL: Manual = Manual(
    "Usage: sprio [OPTIONS]
Shows what the priority of each waiting job is made of.
  -h, --noheader             no headings
  -j, --jobs[=IDS]           only these jobs
  -l, --long                 more columns
  -M, --clusters, --cluster=NAME  the cluster to ask
  -n, --norm                 each factor from 0 to 1, before it is weighted
  -o, --format=FORMAT        the columns, by letter: '%i %Y %A %F'
  -p, --partition=LIST       only these partitions
  -S, --sort=LETTERS         the order of the lines; a minus reverses one: -Y
  -u, --user, --users=LIST   only these users' jobs
  -w, --weights              the weight of each factor
      --local, --federation, --sibling  this cluster is the only one
      --helpformat           list the letters of --format
  -v, --verbose              not supported
",
);

/// One job in one of its partitions.
struct Row<'a> {
    controller: &'a Controller,
    job: &'a Job,
    partition: PartitionId,
    priority: u32,
    factors: Option<PriorityFactors>,
}

/// In upper case a letter gives a factor's points, and in lower case its value before weighting.
#[derive(Clone, Copy)]
enum Value {
    Text(fn(&Row) -> String),
    Factor(fn(&PriorityFactors) -> Factor, fn(&PriorityConfig) -> u32),
    Resources,
}

const AGE: Value = Value::Factor(|factors| factors.age, |config| config.weight_age);
const ASSOCIATION: Value = Value::Factor(|factors| factors.association, |config| config.weight_association);
const FAIR_SHARE: Value = Value::Factor(|factors| factors.fair_share, |config| config.weight_fair_share);
const JOB_SIZE: Value = Value::Factor(|factors| factors.job_size, |config| config.weight_job_size);
const PARTITION: Value = Value::Factor(|factors| factors.partition, |config| config.weight_partition);
const QOS: Value = Value::Factor(|factors| factors.qos, |config| config.weight_qos);

#[rustfmt::skip]
const FIELDS: &[Field<Value>] = &[
    Field::new('i', "", "JOBID", Value::Text(|row| row.job.id.to_string())),
    Field::new('r', "", "PARTITION", Value::Text(|row| row.site().partition(row.partition).name.clone())),
    Field::new('u', "", "USER", Value::Text(|row| row.site().accounts.user(row.job.user).name.clone())),
    Field::new('o', "", "ACCOUNT", Value::Text(|row| row.site().accounts.association(row.job.association).account.clone())),
    Field::new('n', "", "QOSNAME", Value::Text(|row| row.site().accounts.qos(row.job.qos).name.clone())),
    Field::new('c', "", "CLUSTER", Value::Text(|_| "(null)".into())),
    Field::new('Y', "", "PRIORITY", Value::Text(|row| row.priority.to_string())),
    Field::new('y', "", "PRIORITY", Value::Text(|row| format!("{:.14}", row.normalised_priority()))),
    Field::new('S', "", "SITE", Value::Text(|_| "0".into())),
    Field::new('N', "", "NICE", Value::Text(|row| row.factors.unwrap_or_default().nice.to_string())),
    Field::new('A', "", "AGE", AGE), Field::new('a', "", "AGE", AGE),
    Field::new('B', "", "ASSOC", ASSOCIATION), Field::new('b', "", "ASSOC", ASSOCIATION),
    Field::new('F', "", "FAIRSHARE", FAIR_SHARE), Field::new('f', "", "FAIRSHARE", FAIR_SHARE),
    Field::new('J', "", "JOBSIZE", JOB_SIZE), Field::new('j', "", "JOBSIZE", JOB_SIZE),
    Field::new('P', "", "PARTITION", PARTITION), Field::new('p', "", "PARTITION", PARTITION),
    Field::new('Q', "", "QOS", QOS), Field::new('q', "", "QOS", QOS),
    Field::new('T', "", "TRES", Value::Resources), Field::new('t', "", "TRES", Value::Resources),
];

pub fn run(context: &mut Context) -> Result<(), Stop> {
    let mut options = MANUAL.parse(&context.arguments)?;
    options.default_from(&[("SPRIO_FORMAT", "format")], &|name| context.variable(name));
    let controller = context.controller();
    let site: &Site = controller.site();
    if options.has("helpformat") {
        return Err(Stop::Answer(FIELDS.iter().map(Field::help_line).collect()));
    } else if !site.config.priority.multifactor {
        let only = "Only 'priority/multifactor' is supported.";
        return Err(
            format!("You are not running a supported priority plugin\n(priority/basic).\n{only}\n").into()
        );
    } else if options.has("jobs") && controller.queue().is_empty() {
        return Err(Stop::Answer("Unable to find jobs matching user/id(s) specified\n".into()));
    }
    let format = options.value("format").map_or_else(|| standard_format(site, &options), String::from);
    let layout = Layout::from_letters(&format, FIELDS).without_unknown();
    let unknown_users =
        options.list("user").into_iter().flatten().filter(|name| site.accounts.user_named(name).is_none());
    let mut complaints: String =
        unknown_users.map(|name| format!("sprio: error: Invalid user: {name}\n\n")).collect();
    complaints.extend(
        layout
            .unknown
            .iter()
            .map(|letter| format!("sprio: error: Invalid job format specification: {letter}\n")),
    );

    let mut text = options.cluster_line("sprio", site)?;
    text.extend((!options.has("noheader")).then(|| layout.heading()));
    if options.has("weights") {
        text += &layout.line(&|field| weight(site, field));
    } else {
        let mut rows = rows(controller, &options)?;
        sort_by_letters(&mut rows, options.value("sort").unwrap_or("i"), &|left, right, letter| {
            left.compare(right, letter)
        });
        text.extend(rows.iter().map(|row| layout.line(&|field| row.text(field))));
    }
    context.eprint(&complaints);
    context.print(&text);
    Ok(())
}

/// Without `--long`, only the factors that have a weight.
fn standard_format(site: &Site, options: &Options) -> String {
    let (is_long, is_normalised) = (options.has("long"), options.has("norm"));
    let is_shown = |letter: char| match Field::with_letter(FIELDS, letter).map(|field| field.value) {
        _ if is_long => true,
        Some(Value::Factor(_, weight)) => weight(&site.config.priority) > 0,
        Some(Value::Resources) => !site.config.priority.weight_tres.is_empty(),
        _ => "irYyS".contains(letter) || (letter == 'u' && options.has("user")),
    };
    let all = match is_normalised {
        true => "%.15i %9r %.8u %.8o %10y %10a %10b %10f %10j %10p %10n %10q %20t",
        false => "%.15i %9r %.8u %.8o %.10Y %.10S %.10A %.10B %.10F %.10J %.10P %.10n %.10Q %.11N %.20T",
    };
    all.split(' ').filter(|column| column.ends_with(is_shown)).collect::<Vec<_>>().join(" ")
}

fn weight(site: &Site, field: &Field<Value>) -> String {
    match (field.value, field.letter) {
        (Value::Factor(_, weight), _) => weight(&site.config.priority).to_string(),
        (Value::Resources, 'T') => site.written_setting("PriorityWeightTRES").unwrap_or("(null)").into(),
        (_, 'i') => "Weights".into(),
        (_, 'S') => "1".into(),
        _ => String::new(),
    }
}

fn rows<'a>(controller: &'a Controller, options: &Options) -> Result<Vec<Row<'a>>, String> {
    let ids = chosen_jobs(options)?;
    let queued: BTreeSet<JobId> = controller.queue().into_iter().map(|(id, _)| id).collect();
    let is_chosen = |job: &Job| ids.is_empty() || ids.contains(&job.id) || ids.contains(&job.submitted_id());
    let jobs = controller.active_jobs().filter(|job| queued.contains(&job.id) && is_chosen(job));
    let rows = jobs.flat_map(|job| {
        controller.priorities(job).map(|(partition, priority)| Row {
            controller,
            job,
            partition,
            priority,
            // A priority that an administrator has set has no factors.
            factors: job.request.priority.is_none().then(|| controller.priority_factors(job, partition)),
        })
    });
    let allows = |row: &Row, option, letter| {
        options.list(option).is_none_or(|names| names.contains(&row.text_of(letter).as_str()))
    };
    Ok(rows.filter(|row| allows(row, "user", 'u') && allows(row, "partition", 'r')).collect())
}

/// The ids may be a word of their own after `-j`.
fn chosen_jobs(options: &Options) -> Result<Vec<JobId>, String> {
    let list = match (options.value("jobs"), options.operands.first()) {
        (Some(_), Some(list)) => list,
        (None, Some(word)) => return Err(format!("sprio: error: Unrecognized option: {word}\n")),
        (list, None) => list.unwrap_or_default(),
    };
    let id = |word: &str| {
        let number = word.split('_').next().and_then(|digits| digits.parse().ok());
        number.map(JobId).ok_or(format!("sprio: error: Invalid job id: {word}\n"))
    };
    crate::site::values::items(list).map(id).collect()
}

impl Row<'_> {
    fn site(&self) -> &Site {
        self.controller.site()
    }

    /// Slurm does not scale a priority that was set outright.
    fn normalised_priority(&self) -> f64 {
        self.factors
            .map_or(self.priority.into(), |factors| factors.unrounded().max(1.0) / f64::from(u32::MAX))
    }

    fn text(&self, field: &Field<Value>) -> String {
        let is_weighted = field.letter.is_uppercase();
        match field.value {
            Value::Text(text) => text(self),
            Value::Factor(factor, _) => match self.factors.as_ref().map(factor) {
                None => "0".into(),
                Some(factor) if is_weighted => format!("{:.0}", factor.points()),
                Some(factor) => format!("{:.7}", factor.value),
            },
            Value::Resources => {
                let parts = self.site().config.priority.weight_tres.iter().filter_map(|(tres, weight)| {
                    let part = self.controller.tres_part(self.job, self.partition, tres);
                    (part > 0.0).then(|| {
                        if is_weighted {
                            format!("{tres}={:.0}", part * weight)
                        } else {
                            format!("{tres}={part:.2}")
                        }
                    })
                });
                parts.collect::<Vec<_>>().join(",")
            }
        }
    }

    fn text_of(&self, letter: char) -> String {
        Field::with_letter(FIELDS, letter).map(|field| self.text(field)).unwrap_or_default()
    }

    fn compare(&self, other: &Self, letter: char) -> Ordering {
        let (left, right) = (self.text_of(letter), other.text_of(letter));
        match letter {
            'r' | 'u' | 'o' | 'n' => left.cmp(&right),
            _ => left.parse::<f64>().unwrap_or(0.0).total_cmp(&right.parse().unwrap_or(0.0)),
        }
    }
}
