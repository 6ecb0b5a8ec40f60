//! A script as a form sees it: a value for each setting, and the edits that change one.

use crate::diagnostic::{Diagnostic, Edit, Severity, Span};
use crate::request::{self, Cleaned, Piece, ProgramModels, Reading, Role};
use crate::units::{
    Megabytes, format_duration, format_memory_option, parse_plain_duration, parse_plain_memory,
};

/// What one control of a form sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    /// An option of sbatch, by its long name.
    Option(&'static str),
    /// An option without a value. Any text turns it on.
    Flag(&'static str),
    /// These three follow whichever of their options the script already uses.
    Gpus,
    Cpus,
    Memory,
    /// A key of the first `#SIM` line.
    Program(&'static str),
}

pub struct Form {
    /// The form reads and edits the script that was meant, whatever a word processor did to it.
    cleaned: Cleaned,
    pieces: Vec<Piece>,
    reading: Reading,
}

impl Form {
    pub fn read(original: &str) -> Self {
        let cleaned = request::clean(original);
        let script = &cleaned.text;
        let mut pieces = request::directive_tokens(script);
        if let Some(&(second, _)) = ProgramModels::read(script).models.get(1) {
            let start: usize = script.split_inclusive('\n').take(second - 1).map(str::len).sum();
            pieces.retain(|piece| piece.span.start < start);
        }
        Self { reading: request::read_script_with(script, &[], 0, true), cleaned, pieces }
    }

    /// As it is written, valid or not. Empty if the script does not have it.
    pub fn value(&self, setting: Setting) -> &str {
        let Some((name, span)) = self.find(setting) else { return "" };
        let unquoted = self.reading.options.iter().find(|option| option.value_span == span);
        let written = unquoted.and_then(|option| option.value.as_deref()).unwrap_or(&self.cleaned.text[span]);
        match (setting, name) {
            (Setting::Gpus, "gres") => gpu_count(written.split(',').rfind(|item| is_gpu(item)).unwrap_or("")),
            (Setting::Gpus, _) => gpu_count(written),
            _ => written,
        }
    }

    /// The option or key that holds the value, such as `mem-per-cpu`, or that would.
    pub fn name(&self, setting: Setting) -> &'static str {
        self.find(setting).map_or(setting.names()[0], |(name, _)| name)
    }

    /// Whether one of `diagnostics`, which are about this script, is an error in this setting.
    pub fn is_at_fault(&self, setting: Setting, diagnostics: &[Diagnostic]) -> bool {
        let Some((_, span)) = self.find(setting) else { return false };
        let span = self.cleaned.original_span(&span);
        let overlaps = |found: &&Diagnostic| found.span.start < span.end && span.start < found.span.end;
        let is_error =
            |found: &Diagnostic| found.severity == Severity::Error || found.code == "invalid-sim-value";
        diagnostics.iter().filter(overlaps).any(is_error)
    }

    /// Empty text takes the setting out. Text that makes no sense goes in as it is, to be explained there.
    pub fn edits(&self, setting: Setting, typed: &str) -> Vec<Edit> {
        let (script, name, typed) = (&self.cleaned.text, self.name(setting), typed.trim());
        let set = |value: &str| request::set_option(script, name, Some(value));
        let edits = match setting {
            Setting::Program(key) => request::set_program_value(script, key, Some(typed)),
            Setting::Gpus if typed.is_empty() => request::set_gpus(script, 0),
            Setting::Gpus => {
                typed.parse().map_or_else(|_| Vec::new(), |count| request::set_gpus(script, count))
            }
            _ if typed.is_empty() => request::remove_option(script, name),
            Setting::Flag(_) => request::set_option(script, name, None),
            Setting::Memory => {
                typed_memory(typed).map_or_else(|| set(typed), |size| request::set_memory(script, size))
            }
            Setting::Option("time") => {
                set(&parse_plain_duration(typed).map_or(typed.into(), format_duration))
            }
            Setting::Option(_) | Setting::Cpus => set(typed),
        };
        self.cleaned.edits_in_original(&edits)
    }

    /// The value one step up (1) or down (-1): a count changes by one, and memory doubles or halves.
    pub fn stepped(&self, setting: Setting, step: i32) -> String {
        let value = self.value(setting);
        if setting == Setting::Memory {
            let gigabytes = parse_plain_memory(value).unwrap_or(0).div_ceil(1024);
            let next = if step > 0 {
                (gigabytes + 1).next_power_of_two()
            } else {
                gigabytes.next_power_of_two() / 2
            };
            return format_memory_option(1024 * next.max(1));
        }
        let least = u32::from(setting != Setting::Gpus);
        value.parse().unwrap_or(least).saturating_add_signed(step).max(least).to_string()
    }

    /// The last place that gives `setting`, since that is the one that counts.
    fn find(&self, setting: Setting) -> Option<(&'static str, Span)> {
        self.pieces.iter().rev().find_map(|piece| {
            let name = match (setting, piece.role) {
                (Setting::Program(_), Role::SimValue(key)) => key.name,
                (Setting::Flag(_), Role::OptionName(Some(option))) => option.name,
                (Setting::Program(_) | Setting::Flag(_), _) => return None,
                (_, Role::Value(option)) => option.name,
                _ => return None,
            };
            let is_other_resource =
                name == "gres" && !self.cleaned.text[piece.span.clone()].split(',').any(is_gpu);
            (setting.names().contains(&name) && !is_other_resource).then(|| (name, piece.span.clone()))
        })
    }
}

impl Setting {
    /// The options that can hold it. The first is used when the script has none.
    pub fn names(&self) -> &[&'static str] {
        match self {
            Self::Option(name) | Self::Flag(name) | Self::Program(name) => std::slice::from_ref(name),
            Self::Gpus => &["gpus", "gres", "gpus-per-node", "gpus-per-task", "gpus-per-socket"],
            Self::Cpus => &["cpus-per-task", "cpus-per-gpu"],
            Self::Memory => &request::MEMORY_OPTIONS,
        }
    }
}

fn is_gpu(resource: &str) -> bool {
    resource.trim_start_matches(['"', '\'']).trim_start_matches("gres/").split([':', '=']).next()
        == Some("gpu")
}

/// The count in `2`, `a100:2` or `gpu:a100`.
fn gpu_count(value: &str) -> &str {
    let last = value.rsplit([':', '=']).next().unwrap_or(value);
    if last.starts_with(char::is_alphabetic) { "1" } else { last }
}

/// In a form a bare number is gigabytes, which is what people mean by it. To sbatch it is megabytes.
pub fn typed_memory(typed: &str) -> Option<Megabytes> {
    let is_bare = typed.ends_with(|last: char| last.is_ascii_digit() || last == '.');
    parse_plain_memory(&format!("{typed}{}", if is_bare { "G" } else { "" }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::apply_edits;

    /// `header` shows `shown`, and typing `typed` over that makes it `edited`.
    #[track_caller]
    fn check(setting: Setting, header: &str, shown: &str, typed: &str, edited: &str) {
        let script =
            |header| format!("#!/bin/bash\n{header}\n# mine\npython a.py\n#SIM mem=1G\npython b.py\n");
        let before = script(header);
        let form = Form::read(&before);
        assert_eq!(form.value(setting), shown);
        assert_eq!(apply_edits(&before, &form.edits(setting, typed)), script(edited));
    }

    #[test]
    fn a_setting_keeps_the_spelling_that_the_script_uses() {
        check(Setting::Gpus, "#SBATCH --gres gpu:a100:2 # two", "2", "4", "#SBATCH --gres gpu:a100:4 # two");
        check(Setting::Gpus, "#SBATCH --gres=gpu", "1", "2", "#SBATCH --gres=gpu:2");
        check(Setting::Cpus, "#SBATCH --cpus-per-gpu=3", "3", "6", "#SBATCH --cpus-per-gpu=6");
        check(Setting::Memory, "#SBATCH --mem-per-cpu=4000", "4000", "2G", "#SBATCH --mem-per-cpu=2G");
        check(Setting::Option("job-name"), "#SBATCH -J 'a b'", "a b", "c d", "#SBATCH -J 'c d'");
        check(Setting::Cpus, "#SBATCH -c 1 -c 2", "2", "3", "#SBATCH -c 1 -c 3");
    }

    #[test]
    fn a_damaged_line_is_still_understood() {
        check(Setting::Memory, "#SBATCH –mem=1G\r", "1G", "2G", "#SBATCH –mem=2G\r");
    }

    #[test]
    fn plain_words_become_what_sbatch_reads() {
        check(Setting::Memory, "#SBATCH --mem=1G", "1G", "48", "#SBATCH --mem=48G");
        check(Setting::Memory, "#SBATCH --mem=1G", "1G", "1.5 GB", "#SBATCH --mem=1536M");
        check(Setting::Option("time"), "#SBATCH -t 5", "5", "1d 6h", "#SBATCH -t 1-06:00:00");
        check(Setting::Option("time"), "#SBATCH -t soon", "soon", "4:00:00", "#SBATCH -t 4:00:00");
    }

    #[test]
    fn settings_come_and_go() {
        check(Setting::Gpus, "#SBATCH --gres=tmp:5", "", "1", "#SBATCH --gres=tmp:5\n#SBATCH --gpus=1");
        check(Setting::Gpus, "#SBATCH -c 2 -G 1", "1", "0", "#SBATCH -c 2");
        check(Setting::Flag("hold"), "#SBATCH -c 2 -H", "-H", "", "#SBATCH -c 2");
        check(Setting::Flag("hold"), "#SBATCH -c 2", "", "on", "#SBATCH -c 2\n#SBATCH --hold");
        check(Setting::Program("mem"), "#SIM exit=1 mem=2G", "2G", "3G", "#SIM exit=1 mem=3G");
    }

    #[test]
    fn steps_stop_at_the_least_that_makes_sense() {
        let form = Form::read("#!/bin/bash\n#SBATCH --mem=48G -c 1\n");
        let both_ways = |setting| [-1, 1].map(|step| form.stepped(setting, step));
        assert_eq!(both_ways(Setting::Memory), ["32G", "64G"]);
        assert_eq!(both_ways(Setting::Cpus), ["1", "2"]);
        assert_eq!(both_ways(Setting::Gpus), ["0", "1"]);
    }

    #[test]
    fn an_error_marks_only_its_own_setting() {
        let script = "#!/bin/bash\n#SBATCH --mem=lots -c 2\n";
        let form = Form::read(script);
        let marked =
            [Setting::Memory, Setting::Cpus].map(|each| form.is_at_fault(each, &form.reading.diagnostics));
        assert_eq!(marked, [true, false]);
    }
}
