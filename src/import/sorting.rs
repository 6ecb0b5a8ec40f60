//! Tells what each file is. People rename files and paste them without a name, so the text decides.

use std::collections::BTreeMap;

use super::{ACCOUNTS_CFG, Kind, PlainInput, Report, SITE_TOML, SLURM_CONF};
use crate::input::limits;
use crate::site::{SiteFiles, from_parallelcluster, is_parallelcluster};
use crate::snapshot::Place;

const GRES_CONF: &str = "gres.conf";

#[derive(Default)]
pub struct Sorted<'a> {
    /// Those that a site's folder holds as they are.
    pub files: SiteFiles,
    /// The name that each of `files` was given under.
    pub names: BTreeMap<String, String>,
    /// What commands have printed.
    pub outputs: Vec<&'a PlainInput<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Output,
    ParallelCluster,
    /// A `slurm.conf`, or a part of one.
    Conf,
    /// Kept under this name.
    Named(&'static str),
    /// A template or another file that `site.toml` may name.
    Extra,
    Unknown,
}

pub fn sort<'a>(inputs: &'a [PlainInput], report: &mut Report) -> Sorted<'a> {
    let mut sorted = Sorted::default();
    let formats: Vec<Format> = inputs.iter().map(format_of).collect();
    let confs =
        inputs.iter().zip(&formats).filter(|(_, format)| **format == Format::Conf).map(|(input, _)| input);
    let included: Vec<&str> = confs.flat_map(|input| included_paths(&input.text)).map(base_name).collect();
    let has_description = formats.contains(&Format::Named(SITE_TOML));
    let has_conf = inputs.iter().any(|input| base_name(input.name) == SLURM_CONF);
    let (mut parts, mut unknown) = (Vec::new(), Vec::new());
    for (input, format) in inputs.iter().zip(formats) {
        let name = base_name(input.name);
        match format {
            _ if name != SLURM_CONF && included.iter().any(|path| is_meant(path, name)) => {
                sorted.keep(name, input, report)
            }
            Format::Output => sorted.outputs.push(input),
            // An exported folder has the YAML that its slurm.conf was made from.
            Format::ParallelCluster if has_conf => sorted.keep(name, input, report),
            Format::ParallelCluster => sorted.convert(input, report),
            Format::Conf if has_conf && name != SLURM_CONF => unknown.push(input),
            Format::Conf => parts.push(input),
            Format::Named(name) => sorted.keep(name, input, report),
            Format::Extra if has_description && name.ends_with(".sh") => {
                sorted.keep(&format!("templates/{name}"), input, report)
            }
            Format::Extra if has_description => sorted.keep(name, input, report),
            Format::Extra | Format::Unknown => unknown.push(input),
        }
    }
    sorted.keep_parts(&parts, report);
    let has_nothing = sorted.files.0.is_empty() && sorted.outputs.is_empty() && !report.has_errors();
    for input in unknown {
        if has_nothing {
            refuse(input, report);
        } else {
            report.add(
                Kind::Skipped,
                format!("{} has no bearing on scheduling, or is not included.", input.name),
            );
        }
    }
    sorted
}

impl Sorted<'_> {
    fn keep(&mut self, name: &str, input: &PlainInput, report: &mut Report) {
        self.files.0.insert(name.to_owned(), input.text.to_string());
        if let Some(earlier) = self.names.insert(name.to_owned(), input.name.to_owned()) {
            let message = format!("this and {earlier} are both a {name}; give one of them");
            report.at(Kind::Error, Place { file: input.name, line: 1 }, message);
        }
    }

    /// Several parts without a `slurm.conf` are read as if one included them all.
    fn keep_parts(&mut self, parts: &[&PlainInput], report: &mut Report) {
        let is_whole = |part: &&PlainInput| base_name(part.name) == SLURM_CONF;
        if parts.len() < 2 || parts.iter().any(is_whole) {
            return parts.iter().for_each(|part| self.keep(SLURM_CONF, part, report));
        }
        let mut conf = String::new();
        for (index, part) in parts.iter().enumerate() {
            let name = format!("part{}.conf", index + 1);
            conf += &format!("Include {name}\n");
            self.keep(&name, part, report);
        }
        self.files.0.insert(SLURM_CONF.into(), conf);
    }

    fn convert(&mut self, input: &PlainInput, report: &mut Report) {
        let findings = match from_parallelcluster(input.name, &input.text) {
            Ok(conversion) => {
                let said = [
                    (Kind::Taken, conversion.taken),
                    (Kind::Assumed, conversion.assumed),
                    (Kind::Skipped, conversion.skipped),
                ];
                for (kind, sentences) in said {
                    sentences.into_iter().for_each(|sentence| report.add(kind, sentence));
                }
                for (name, text) in conversion.files.0 {
                    let made = format!("what {} makes", input.name);
                    self.keep(&name, &PlainInput { name: &made, text: text.into() }, report);
                }
                conversion.warnings
            }
            Err(error) => vec![*error],
        };
        for finding in findings {
            report.finding(&finding, Some(Place { file: &finding.file, line: finding.line }));
        }
    }
}

/// The paths in the `Include` lines of a `slurm.conf`.
pub fn included_paths(text: &str) -> impl Iterator<Item = &str> {
    statements(text)
        .filter_map(|line| {
            let (word, path) = line.split_once(char::is_whitespace)?;
            word.eq_ignore_ascii_case("include").then(|| path.trim().trim_matches(['"', '“', '”']))
        })
        // One more than is allowed, so that the site's reader refuses them.
        .take(limits::INCLUDES.most + 1)
}

/// `%c` in an included path stands for the cluster's name.
fn is_meant(path: &str, name: &str) -> bool {
    path.split_once("%c").map_or(path == name, |(start, end)| name.starts_with(start) && name.ends_with(end))
}

fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The lines of `text`, without comments and the space around them.
fn statements(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.lines();
    lines.map(|line| line.split('#').next().unwrap_or(line).trim()).filter(|line| !line.is_empty())
}

fn format_of(input: &PlainInput) -> Format {
    let (name, text) = (base_name(input.name), &*input.text);
    let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
    let starts_with = |starts: &[&str]| {
        let is_start = |line: &str, start: &str| {
            line.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start))
        };
        statements(text).any(|line| starts.iter().any(|start| is_start(line, start)))
    };
    let has_key = |keys: &[&str]| {
        let mut firsts = statements(text).filter_map(|line| line.split_once('='));
        firsts.any(|(first, _)| keys.iter().any(|key| first.trim_end().eq_ignore_ascii_case(key)))
    };
    let marks =
        ["Snapshot=", "SnapshotEnd=", "JobId=", "Configuration data as of", "SLURM_VERSION", "Account|User|"];
    let is_gres_line =
        |line: &str| line.split_whitespace().any(|word| word.to_ascii_lowercase().starts_with("name="));
    match (name, ending) {
        _ if text.contains('\0') => Format::Unknown,
        (SITE_TOML, _) => Format::Named(SITE_TOML),
        (_, "toml" | "sh") => Format::Extra,
        _ if ["yaml", "yml"].contains(&ending) => Format::ParallelCluster,
        // Nothing else may be this large, and searching it all is slow.
        _ if text.len() > limits::SITE.most && !["conf", "cfg"].contains(&ending) => Format::Output,
        _ if text.len() > limits::SITE.most => Format::Named(SLURM_CONF),
        _ if starts_with(&marks)
            || statements(text).any(|line| line.contains("CPUTot=") || line.contains("TotalNodes=")) =>
        {
            Format::Output
        }
        (SLURM_CONF, _) => Format::Conf,
        (GRES_CONF, _) => Format::Named(GRES_CONF),
        _ if is_parallelcluster(text) => Format::ParallelCluster,
        _ if name == ACCOUNTS_CFG || starts_with(&["Cluster - "]) => Format::Named(ACCOUNTS_CFG),
        _ if has_key(&["PartitionName", "ClusterName", "SlurmctldHost", "ControlMachine"]) => Format::Conf,
        _ if statements(text).any(is_gres_line) => Format::Named(GRES_CONF),
        _ if has_key(&["NodeName"]) || included_paths(text).next().is_some() => Format::Conf,
        _ => Format::Unknown,
    }
}

fn refuse(input: &PlainInput, report: &mut Report) {
    let wanted = "slurm.conf, the output of `scontrol show`, or a ParallelCluster YAML file";
    let first = input.text.lines().enumerate().find(|(_, line)| !line.trim().is_empty());
    let (line, found) = match first {
        _ if input.text.contains('\0') => {
            (0, "something that is not text; unpack an archive first".to_owned())
        }
        None => (0, "nothing".to_owned()),
        Some((index, line)) => (index, format!("`{}`", line.trim().chars().take(60).collect::<String>())),
    };
    report.at(
        Kind::Error,
        Place { file: input.name, line: line + 1 },
        format!("expected {wanted}, and found {found}"),
    );
}
