//! `#SIM` lines: comments that say what the programs below them do.

use serde::{Deserialize, Serialize};

use super::directives::{Line, is_space, lines};
use crate::diagnostic::{Diagnostic, Edit, Span};
use crate::units::{Megabytes, Seconds, closest, parse_duration, parse_plain_duration, parse_plain_memory};

/// `None` is left for the simulation to assume.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProgramModel {
    pub runtime: Option<Seconds>,
    /// The peak, for each task.
    pub memory: Option<Megabytes>,
    /// The peak, on each GPU.
    pub gpu_memory: Option<Megabytes>,
    /// Percent.
    pub gpu_utilisation: Option<u8>,
    pub cpu_utilisation: Option<u8>,
    /// The time between checkpoints; never 0.
    pub checkpoint: Option<Seconds>,
    pub writes: Option<Megabytes>,
    /// How many files `writes` is spread over.
    #[serde(default)]
    pub files: Option<u32>,
    #[serde(default)]
    pub reads: Option<Megabytes>,
    pub exit: Option<u8>,
    /// In hundredths: how fast this GPU is against the one that was timed. `runtime` already allows for it.
    pub speed: Option<u32>,
}

/// A script's `#SIM` lines. Each holds until the next; those with no command between them add up.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ProgramModels {
    /// Each model with the line of its first `#SIM`, in order.
    pub models: Vec<(usize, ProgramModel)>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProgramKey {
    pub name: &'static str,
    pub example: &'static str,
    pub description: &'static str,
}

pub static PROGRAM_KEYS: [ProgramKey; 11] = [
    key("runtime", "1h30m", "How long the program runs."),
    key("mem", "20G", "The most main memory that it uses."),
    key("gpu-mem", "18G", "The most memory that it uses on each GPU."),
    key("gpu-util", "85", "How busy it keeps its GPUs, from 0 to 100 percent."),
    key("cpu-util", "60", "How busy it keeps its CPUs, from 0 to 100 percent."),
    key("checkpoint", "30m", "How often it saves its progress, or `none`."),
    key("writes", "5G", "How much it writes to disk."),
    key("files", "1000", "How many files it writes."),
    key("reads", "500G", "How much data it reads. The time for that is added to its run time."),
    key("exit", "0", "Its exit status, from 0 to 255."),
    key("speed", "2.2", "How many times as fast this GPU is as the one that the run times are for."),
];

const fn key(name: &'static str, example: &'static str, description: &'static str) -> ProgramKey {
    ProgramKey { name, example, description }
}

/// One `key=value` of a `#SIM` line.
#[derive(Clone, Debug)]
pub(super) struct Setting<'a> {
    pub key: &'a str,
    pub value: Option<&'a str>,
    pub span: Span,
}

impl ProgramModels {
    pub fn read(script: &str) -> Self {
        const MAX_DIAGNOSTICS: usize = 100;
        let mut all = Self::default();
        for block in blocks(script) {
            let mut model = ProgramModel::default();
            for setting in block.iter().flat_map(|&line| settings(line)) {
                if model.set(setting.key, setting.value).is_none() && all.diagnostics.len() < MAX_DIAGNOSTICS
                {
                    all.diagnostics.push(explain(&setting));
                }
            }
            // A speed is the hardware's, so it holds for the lines below too.
            model.speed = model.speed.or(all.models.last().and_then(|(_, earlier)| earlier.speed));
            if let (Some(runtime), Some(speed)) = (&mut model.runtime, model.speed) {
                *runtime = runtime.saturating_mul(100) / Seconds::from(speed);
            }
            all.models.push((block[0].number, model));
        }
        all
    }
}

impl ProgramModel {
    fn set(&mut self, key: &str, value: Option<&str>) -> Option<()> {
        let value = value?;
        let length =
            || parse_plain_duration(value).or_else(|| parse_duration(value).filter(|_| value.contains(':')));
        let percent = || value.trim_end_matches('%').parse().ok().filter(|&percent| percent <= 100);
        match key {
            "runtime" => self.runtime = Some(length().filter(|&length| length >= 0)?),
            "mem" => self.memory = Some(parse_plain_memory(value)?),
            "gpu-mem" => self.gpu_memory = Some(parse_plain_memory(value)?),
            "gpu-util" => self.gpu_utilisation = Some(percent()?),
            "cpu-util" => self.cpu_utilisation = Some(percent()?),
            "checkpoint" if value == "none" => self.checkpoint = None,
            "checkpoint" => self.checkpoint = Some(length().filter(|&length| length > 0)?),
            "writes" => self.writes = Some(parse_plain_memory(value)?),
            "files" => self.files = Some(value.parse().ok()?),
            "reads" => self.reads = Some(parse_plain_memory(value)?),
            "exit" => self.exit = Some(value.parse().ok()?),
            "speed" => {
                let speed = value.parse::<f64>().ok().filter(|speed| (0.01..=100.0).contains(speed))?;
                self.speed = Some((speed * 100.0).round() as u32);
            }
            _ => return None,
        }
        Some(())
    }
}

impl Setting<'_> {
    pub fn key_span(&self) -> Span {
        self.span.start..self.span.start + self.key.len()
    }

    pub fn value_span(&self) -> Span {
        self.span.end - self.value.map_or(0, str::len)..self.span.end
    }
}

/// Runs of `#SIM` lines with no command between them. None is empty.
pub(super) fn blocks(script: &str) -> Vec<Vec<Line<'_>>> {
    let relevant: Vec<Line> =
        lines(script).filter(|&line| line.is_command() || marker_span(line).is_some()).collect();
    relevant.split(Line::is_command).filter(|block| !block.is_empty()).map(<[Line]>::to_vec).collect()
}

/// Where `#SIM` is, if `line` is such a line. It may be indented.
pub(super) fn marker_span(line: Line) -> Option<Span> {
    let rest = line.text.trim_start_matches(is_space).strip_prefix("#SIM")?;
    let end = line.end() - rest.len();
    rest.chars().next().is_none_or(is_space).then(|| end - "#SIM".len()..end)
}

/// Up to the line's end, or to a `#` that begins a comment.
pub(super) fn settings(line: Line<'_>) -> Vec<Setting<'_>> {
    let mut next = marker_span(line).map_or(line.end(), |marker| marker.end);
    let code = line.text[next - line.start..].split('#').next().unwrap_or_default();
    let settings = code.split(is_space).map(|word| {
        let span = next..next + word.len();
        next = span.end + 1;
        let (key, value) = word.split_once('=').map_or((word, None), |(key, value)| (key, Some(value)));
        Setting { key, value, span }
    });
    settings.filter(|setting| !setting.span.is_empty()).collect()
}

/// Only a warning, because a real cluster takes the line for a comment.
fn explain(setting: &Setting) -> Diagnostic {
    let names = PROGRAM_KEYS.map(|key| key.name);
    let Some(key) = PROGRAM_KEYS.iter().find(|key| key.name == setting.key) else {
        let message = format!("#SIM has no key `{}`, so it is ignored.", setting.key);
        let diagnostic = Diagnostic::warning("unknown-sim-key", setting.key_span(), message)
            .with_help(format!("The keys are {}.", names.join(", ")));
        return match closest(setting.key, names) {
            Some(meant) => diagnostic.with_fix(
                format!("Write {meant}"),
                vec![Edit { span: setting.key_span(), text: meant.into() }],
            ),
            None => diagnostic,
        };
    };
    let message = match setting.value {
        None | Some("") => format!("{} needs a value, so it is ignored.", key.name),
        Some(value) => format!("`{value}` is not a valid {}, so it is ignored.", key.name),
    };
    Diagnostic::warning("invalid-sim-value", setting.span.clone(), message)
        .with_help(format!("{} For example: {}={}", key.description, key.name, key.example))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::request::testing::render_diagnostics;

    #[test]
    fn a_model_holds_until_the_next() {
        let script = "#!/bin/bash\nsetup\n#SIM runtime=6h mem=20G\n\n#SIM gpu-util=85% # guess\ntrain\n  #SIM exit=3\ntest\n";
        let models = ProgramModels::read(script);
        let training = ProgramModel {
            runtime: Some(6 * 3600),
            memory: Some(20 * 1024),
            gpu_utilisation: Some(85),
            ..Default::default()
        };
        let testing = ProgramModel { exit: Some(3), ..Default::default() };
        assert_eq!(models.models.iter().map(|&(_, model)| model).collect::<Vec<_>>(), [training, testing]);
        assert_eq!(models.diagnostics, []);
    }

    #[test]
    fn every_example_is_valid() {
        for key in PROGRAM_KEYS {
            assert_eq!(ProgramModel::default().set(key.name, Some(key.example)), Some(()), "{}", key.name);
        }
    }

    #[test]
    fn faults_are_reported() {
        let script = "#SIMULATE x\n#SIM runtme=1h runtime=90 gpu-util=101 checkpoint=0s exit\n";
        expect![[r#"
            2 Warning unknown-sim-key "runtme": #SIM has no key `runtme`, so it is ignored.
                fix: #SIM runtime=1h runtime=90 gpu-util=101 checkpoint=0s exit
            2 Warning invalid-sim-value "runtime=90": `90` is not a valid runtime, so it is ignored.
            2 Warning invalid-sim-value "gpu-util=101": `101` is not a valid gpu-util, so it is ignored.
            2 Warning invalid-sim-value "checkpoint=0s": `0s` is not a valid checkpoint, so it is ignored.
            2 Warning invalid-sim-value "exit": exit needs a value, so it is ignored.
        "#]]
        .assert_eq(&render_diagnostics(script, &ProgramModels::read(script).diagnostics));
    }
}
