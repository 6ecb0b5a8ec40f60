//! What a program's command line gives away about it.

use crate::commands::programs::arguments::Arguments;
use crate::shell::files::path;
use crate::units::{MINUTE, Seconds, parse_plain_duration};

#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    /// The script, module or program, as it was written.
    pub name: String,
    pub arguments: Vec<String>,
    pub language: Language,
    pub device: Device,
    /// How many processes a launcher starts for it on this node, each with a GPU of its own.
    pub workers: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Python,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Device {
    Cpu,
    /// It uses a GPU if it sees one.
    Either,
    Gpu,
}

/// Of the programs that one `#SIM` line describes, only those with the highest role take time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// Its name says that it prepares or tidies up.
    Helper,
    Unknown,
    Main,
}

const HELPER_WORDS: &str =
    "prep setup install download fetch check plot notify convert merge summar report clean";
const DEFAULT_CHECKPOINT_INTERVAL: Seconds = 30 * MINUTE;
const CHECKPOINT_NAME: &str = "last.ckpt";

impl Profile {
    pub fn new(name: &str, arguments: &[String], language: Language) -> Self {
        let device = device(Arguments(arguments));
        Self { name: name.to_owned(), arguments: arguments.to_vec(), language, device, workers: None }
    }

    pub fn short_name(&self) -> &str {
        path::base_name(&self.name)
    }

    pub fn role(&self) -> Role {
        let name = self.short_name().to_lowercase();
        let mut words = name.split(|letter: char| !letter.is_alphabetic());
        let is_helper = words.any(|word| HELPER_WORDS.split(' ').any(|start| word.starts_with(start)));
        match self.language {
            _ if self.workers.is_some() || name.contains("train") => Role::Main,
            _ if is_helper => Role::Helper,
            Language::Unknown if self.device != Device::Gpu => Role::Unknown,
            _ => Role::Main,
        }
    }

    /// Only a program that is told to save or to resume is taken to do either.
    pub fn checkpoint_interval(&self) -> Option<Seconds> {
        let mut saving =
            self.options().filter(|(name, _)| is_about_checkpoints(name) || name.starts_with("save"));
        let stated = saving.find_map(|(name, value)| {
            let unit = ["min", "hour", "sec"].into_iter().find(|unit| name.contains(unit));
            parse_plain_duration(&format!("{}{}", value?, unit.map_or("", |unit| &unit[..1])))
        });
        let saves = self.options().any(|(name, _)| is_about_checkpoints(&name) && name.contains("dir"));
        stated
            .filter(|&length| length > 0)
            .or((saves || self.resumes()).then_some(DEFAULT_CHECKPOINT_INTERVAL))
    }

    pub fn resumes(&self) -> bool {
        self.options().any(|(name, _)| name.contains("resume") && !name.starts_with("no-"))
    }

    /// Where its checkpoints go, if the arguments say.
    pub fn checkpoint_file(&self) -> Option<String> {
        let folder = self.find(&|name, _| is_about_checkpoints(name) && name.contains("dir"));
        let resumed = self.find(&|name, value| name.contains("resume") && has_extension(value));
        match (folder, resumed) {
            (None, Some(file)) => Some(file.to_owned()),
            _ => folder.or(self.output_folder()).map(|folder| path::join(folder, CHECKPOINT_NAME)),
        }
    }

    pub fn output_folder(&self) -> Option<&str> {
        let names = ["out", "output", "outdir", "out-dir", "output-dir", "save-dir", "results", "work-dir"];
        Arguments(&self.arguments).value(&names).filter(|value| !has_extension(value))
    }

    pub fn epochs(&self) -> Option<u32> {
        self.find(&|name, _| name.ends_with("epochs") && !name.contains("warm"))?.parse().ok()
    }

    /// The GPUs on each node that a Lightning program is told to use.
    pub fn lightning_devices(&self) -> Option<u32> {
        Arguments(&self.arguments).number(&["trainer.devices"])
    }

    fn options(&self) -> impl Iterator<Item = (String, Option<&str>)> {
        Arguments(&self.arguments).options()
    }

    fn find(&self, matches: &dyn Fn(&str, &str) -> bool) -> Option<&str> {
        self.options().find_map(|(name, value)| value.filter(|value| matches(&name, value)))
    }
}

fn is_about_checkpoints(option: &str) -> bool {
    option.contains("checkpoint") || option.contains("ckpt")
}

fn has_extension(file: &str) -> bool {
    let extension = path::base_name(file).rsplit_once('.').filter(|(stem, _)| !stem.is_empty());
    extension.is_some_and(|(_, extension)| extension.starts_with(char::is_alphabetic))
}

fn device(arguments: Arguments) -> Device {
    let named = arguments.value(&["device", "accelerator", "trainer.accelerator"]).unwrap_or_default();
    let count = arguments.number(&["gpus", "num-gpus", "ngpus", "trainer.devices"]);
    if named == "cpu" || arguments.has(&["cpu", "no-cuda"]) {
        Device::Cpu
    } else if named.starts_with("cuda") || named == "gpu" || count > Some(0) || arguments.has(&["cuda"]) {
        Device::Gpu
    } else {
        Device::Either
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::commands::programs::arguments::words;

    #[test]
    fn arguments_tell_of_devices_and_checkpoints() {
        let describe = |line: &str| {
            let line = words(line);
            let profile = Profile::new(&line[0], &line[1..], Language::Python);
            let (interval, file) = (profile.checkpoint_interval(), profile.checkpoint_file());
            format!("{:?} {:?} {interval:?} {file:?}\n", profile.role(), profile.device)
        };
        let lines = [
            "train.py --device cuda:0 --checkpoint-dir c --checkpoint-minutes 20",
            "fit.py --resume runs/a.pt",
            "fit.py --resume latest --output_dir=runs/0.1 --save-every 2h",
            "infer.py --checkpoint model.pt --gradient-checkpointing --out scores.csv --device=cpu",
            "tools/prepare_data.py --gpus 0",
        ];
        expect![[r#"
            Main Gpu Some(1200) Some("c/last.ckpt")
            Main Either Some(1800) Some("runs/a.pt")
            Main Either Some(7200) Some("runs/0.1/last.ckpt")
            Main Cpu None None
            Helper Either None None
        "#]]
        .assert_eq(&lines.map(describe).concat());
    }
}
