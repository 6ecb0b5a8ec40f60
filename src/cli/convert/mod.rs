//! `sandbatch convert`: an HTCondor submit file as an sbatch script.

mod submit_file;

use std::collections::BTreeSet;
use std::path::PathBuf;

use clap::Args;

use self::submit_file::{SubmitFile, replace_macros};
use super::files::read_text;
use super::{Outcome, print};
use crate::diagnostic::apply_edits;
use crate::input::limits;
use crate::request::set_option;
use crate::units::{format_duration, format_memory_option, is_among, parse_plain_memory};

/// The option's value for HTCondor's, or `None` if it cannot be carried over.
type Translate = fn(&str) -> Option<String>;

const OPTIONS: [(&str, &str, Translate); 15] = [
    ("batch_name", "job-name", plain),
    ("jobbatchname", "job-name", plain),
    ("accounting_group", "account", plain),
    ("request_gpus", "gres", |count| Some(format!("gpu:{}", number(count)?))),
    ("request_cpus", "cpus-per-task", number),
    ("request_memory", "mem", |size| size_in(size, "M")),
    ("request_disk", "tmp", |size| size_in(size, "K")),
    ("allowed_execute_duration", "time", |seconds| {
        Some(format_duration(seconds.parse::<u32>().ok()?.into()))
    }),
    ("initialdir", "chdir", plain),
    ("input", "input", file_name),
    ("output", "output", file_name),
    ("error", "error", file_name),
    ("notify_user", "mail-user", plain),
    ("notification", "mail-type", mail_type),
    ("getenv", "export", |copies| copies.eq_ignore_ascii_case("true").then(|| "ALL".to_owned())),
];

/// What to do about settings that have no counterpart, by a part of their name.
const ADVICE: [(&str, &str); 7] = [
    ("require", "choose a partition or a --constraint"),
    ("gpu", "GPU memory comes with the card, so choose a partition"),
    ("transfer", "Slurm copies no files: jobs use shared storage"),
    ("checkpoint", "use --requeue, and resume from your own checkpoints"),
    ("retries", "a failed job is not run again"),
    ("runtime", "set --time"),
    ("log", "sacct shows a job's history"),
];

#[derive(Args)]
pub struct Arguments {
    /// The submit file, or - for standard input
    file: PathBuf,
}

struct Converter<'a> {
    file: &'a SubmitFile,
    /// The keys that have been carried over.
    used: Vec<&'static str>,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let text = read_text(&arguments.file, limits::SCRIPT)?;
    let script =
        convert(&text).map_err(|reason| format!("cannot convert {}: {reason}", arguments.file.display()))?;
    print(&script).map(|()| 0)
}

pub fn convert(text: &str) -> Result<String, String> {
    let file = SubmitFile::read(text)?;
    let mut converter = Converter { file: &file, used: Vec::new() };
    converter.take("universe", |kind| {
        is_among(&kind.to_ascii_lowercase(), "vanilla docker container").then_some(())
    });
    let (header, body) = (converter.header(), converter.body()?);
    Ok(format!("{header}\n{body}{}", converter.remarks(&body)))
}

impl Converter<'_> {
    fn take<T>(&mut self, key: &'static str, translate: impl Fn(&str) -> Option<T>) -> Option<T> {
        let value = translate(&self.file.value(key)?)?;
        self.used.push(key);
        Some(value)
    }

    fn header(&mut self) -> String {
        let mut header = "#!/bin/bash\n".to_owned();
        let mut set = |option: &str, value: Option<&str>| {
            header = apply_edits(&header, &set_option(&header, option, value))
        };
        for (key, option, translate) in OPTIONS {
            if let Some(value) = self.take(key, translate).filter(|value| value != "gpu:0") {
                set(option, Some(&value));
            }
        }
        if self.take("hold", |held| Some(held.eq_ignore_ascii_case("true"))) == Some(true) {
            set("hold", None);
        }
        let jobs = self.file.queue.jobs();
        if jobs > 1 {
            let throttle = self.take("max_materialize", number).map(|most| format!("%{most}"));
            set("array", Some(&format!("0-{}{}", jobs - 1, throttle.unwrap_or_default())));
        }
        // Outside an array, %a is not 0.
        if jobs > 1 { header } else { header.replace("%a", "0").replace("%A", "%j") }
    }

    fn body(&mut self) -> Result<String, String> {
        let text = |value: &str| Some(value.to_owned());
        let mut body = String::new();
        if let Some((_, items)) = &self.file.queue.list {
            let items: Vec<String> = items.iter().map(|item| self.word(item)).collect();
            let each =
                Some(self.file.queue.count).filter(|&count| count > 1).map(|count| format!(" / {count}"));
            body += &format!(
                "items=({})\nitem=${{items[SLURM_ARRAY_TASK_ID{}]}}\n",
                items.join(" "),
                each.unwrap_or_default()
            );
        }
        for setting in self.take("environment", text).map(|list| split(&list, ';')).unwrap_or_default() {
            let (name, value) = setting.split_once('=').unwrap_or((&setting, ""));
            body += &format!("export {}={}\n", self.word(name), self.word(value));
        }
        let docker = self.take("docker_image", |image| Some(format!("docker://{image}")));
        let image = docker.or_else(|| self.take("container_image", text));
        let executable = self.take("executable", text);
        let mut words: Vec<String> = Vec::new();
        if let Some(image) = image {
            let has_gpus = self.file.value("request_gpus").is_some_and(|count| count != "0");
            words.extend(["apptainer", if executable.is_some() { "exec" } else { "run" }].map(String::from));
            words.extend(has_gpus.then(|| "--nv".to_owned()).into_iter().chain([image]).chain(executable));
        } else {
            // HTCondor looks for a bare name in the submit folder, not on the PATH.
            let program = executable.ok_or("it names no executable")?;
            words.push(if program.contains('/') { program } else { format!("./{program}") });
        }
        words.extend(self.take("arguments", text).map(|list| split(&list, ' ')).unwrap_or_default());
        Ok(body + &words.iter().map(|word| self.word(word)).collect::<Vec<_>>().join(" ") + "\n")
    }

    /// One word for bash, with HTCondor's macros as variables.
    fn word(&self, text: &str) -> String {
        if !text.is_empty() && text.chars().all(|it| it.is_alphanumeric() || "-_./:=,+@%".contains(it)) {
            return text.to_owned();
        }
        let escaped = text.replace('\\', "\\\\").replace('"', "\\\"").replace('`', "\\`");
        let is_array = self.file.queue.jobs() > 1;
        // A marker keeps the dollars that are meant apart from those that must be escaped.
        let with_variables = replace_macros(&escaped.replace("$ENV(", "$(env:"), &|name| {
            Some(match name.to_ascii_lowercase().as_str() {
                "process" | "procid" if is_array => "\0{SLURM_ARRAY_TASK_ID}".to_owned(),
                "process" | "procid" => "0".to_owned(),
                "cluster" | "clusterid" if is_array => "\0{SLURM_ARRAY_JOB_ID}".to_owned(),
                "cluster" | "clusterid" => "\0{SLURM_JOB_ID}".to_owned(),
                _ if self
                    .file
                    .queue
                    .list
                    .as_ref()
                    .is_some_and(|(variable, _)| variable.eq_ignore_ascii_case(name)) =>
                {
                    "\0{item}".to_owned()
                }
                _ => format!("\0{{{}}}", name.strip_prefix("env:")?),
            })
        });
        format!("\"{}\"", with_variables.replace('$', "\\$").replace('\0', "$"))
    }

    fn remarks(&self, body: &str) -> String {
        let settings = &self.file.settings;
        let is_macro = |key: &str| {
            settings.iter().any(|(_, value)| value.to_ascii_lowercase().contains(&format!("$({key})")))
        };
        let left = settings.iter().filter(|(key, _)| !self.used.contains(&key.as_str()) && !is_macro(key));
        let describe = |(key, value): &(String, String)| {
            let advice =
                ADVICE.iter().find(|(part, _)| key.contains(part)).map(|(_, advice)| format!("  ({advice})"));
            format!("#   {key} = {value}{}\n", advice.unwrap_or_default())
        };
        // `word` escapes the dollar of a macro that it does not know.
        let macros =
            body.split("\\$(").skip(1).filter_map(|rest| Some(rest.lines().next()?.split_once(')')?.0));
        let macros = BTreeSet::from_iter(macros)
            .into_iter()
            .map(|name| format!("#   $({name})  (it is left as text)\n"));
        let unread = self.file.unread.iter().map(|line| format!("#   {line}\n"));
        let lines: String = left.map(describe).chain(macros).chain(unread).collect();
        if lines.is_empty() { lines } else { format!("\n# Not carried over from HTCondor:\n{lines}") }
    }
}

/// A list in double quotes is separated by spaces, and quoted within by `'`. An older, bare one has `separator`.
fn split(list: &str, separator: char) -> Vec<String> {
    let Some(list) = list.strip_prefix('"').and_then(|list| list.strip_suffix('"')) else {
        return list
            .split(separator)
            .map(str::trim)
            .filter(|item| !item.is_empty())
            .map(String::from)
            .collect();
    };
    let list = list.replace("\"\"", "\"");
    let (mut words, mut word, mut is_quoted) = (Vec::new(), None::<String>, false);
    let mut characters = list.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\'' if is_quoted && characters.next_if_eq(&'\'').is_some() => {
                word.get_or_insert_default().push('\'')
            }
            '\'' => (is_quoted, word) = (!is_quoted, Some(word.unwrap_or_default())),
            ' ' | '\t' if !is_quoted => words.extend(word.take()),
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    words
}

fn plain(value: &str) -> Option<String> {
    (!value.contains('$')).then(|| value.trim_matches('"').to_owned())
}

fn number(value: &str) -> Option<String> {
    value.parse::<u32>().ok().map(|count| count.to_string())
}

fn size_in(size: &str, bare_unit: &str) -> Option<String> {
    let unit = if size.ends_with(|last: char| last.is_ascii_digit()) { bare_unit } else { "" };
    Some(format_memory_option(parse_plain_memory(&format!("{}{unit}", size.replace(' ', "")))?))
}

fn file_name(name: &str) -> Option<String> {
    plain(&replace_macros(&name.replace('%', "%%"), &|name| match name.to_ascii_lowercase().as_str() {
        "process" | "procid" => Some("%a".to_owned()),
        "cluster" | "clusterid" => Some("%A".to_owned()),
        _ => None,
    }))
}

fn mail_type(when: &str) -> Option<String> {
    let kinds = [("always", "ALL"), ("complete", "END"), ("error", "FAIL"), ("never", "NONE")];
    kinds.iter().find(|(known, _)| when.eq_ignore_ascii_case(known)).map(|(_, kind)| (*kind).to_owned())
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};

    use super::*;
    use crate::request::read_script;

    fn check(text: &str, expected: Expect) {
        let converted =
            convert(text).inspect(|script| assert_eq!(read_script(script, &[], 0).diagnostics, []));
        expected.assert_eq(&converted.unwrap_or_else(|reason| reason));
    }

    #[test]
    fn a_sweep_in_a_container() {
        let text = "JobBatchName = \"my sweep\"\nuniverse = docker\ndocker_image = pytorch/pytorch\nbase = $ENV(HOME)/work\n\
            executable = python\narguments = \"$(base)/a.py --lr $(rate) \\\n --note 'it''s $5' --seed $(Process)\"\n\
            environment = \"A=1 B='x y'\"\noutput = c$(Cluster).p$(Process).out\nerror = $(rate).err\nlog = a.log\n\
            request_GPUs = 1\nrequest_CPUs = 4\nrequest_memory = 1.5 GB\nrequirements = (CUDACapability > 7)\n\
            +CanCheckpoint = true\nmax_materialize = 2\nqueue 2 rate in (0.1,\n 0.01)\nqueue\n";
        check(
            text,
            expect![[r##"
            #!/bin/bash
            #SBATCH --job-name="my sweep"
            #SBATCH --gres=gpu:1
            #SBATCH --cpus-per-task=4
            #SBATCH --mem=1536M
            #SBATCH --output=c%A.p%a.out
            #SBATCH --array=0-3%2

            items=(0.1 0.01)
            item=${items[SLURM_ARRAY_TASK_ID / 2]}
            export A=1
            export B="x y"
            apptainer exec --nv docker://pytorch/pytorch python "${HOME}/work/a.py" --lr "${item}" --note "it's \$5" --seed "${SLURM_ARRAY_TASK_ID}"

            # Not carried over from HTCondor:
            #   error = $(rate).err
            #   log = a.log  (sacct shows a job's history)
            #   requirements = (CUDACapability > 7)  (choose a partition or a --constraint)
            #   +cancheckpoint = true  (use --requeue, and resume from your own checkpoints)
            #   queue
        "##]],
        );
    }

    #[test]
    fn one_plain_job() {
        let text = "executable = run.sh\r\narguments = a $(Cluster)\r\noutput = $(Cluster).$(Process)\r\nrequest_memory = 4096\r\n\
            request_disk = 2048\r\nallowed_execute_duration = 5400\r\nQueue\r\n";
        check(
            text,
            expect![[r##"
            #!/bin/bash
            #SBATCH --mem=4G
            #SBATCH --tmp=2M
            #SBATCH --time=01:30:00
            #SBATCH --output=%j.0

            ./run.sh a "${SLURM_JOB_ID}"
        "##]],
        );
    }

    #[test]
    fn nothing_is_changed_or_dropped_without_a_word() {
        check(
            "universe = parallel\nexecutable = a\narguments = $ENV(http_proxy) $(Step)\nqueue\n",
            expect![[r##"
            #!/bin/bash

            ./a "${http_proxy}" "\$(Step)"

            # Not carried over from HTCondor:
            #   universe = parallel
            #   $(Step)  (it is left as text)
        "##]],
        );
    }

    #[test]
    fn what_cannot_be_converted_is_named() {
        check("#!/bin/bash\ndate\n", expect!["it has no `queue` line, so it is not an HTCondor submit file"]);
        check(
            "executable = a\nqueue name from list.txt\n",
            expect![
                "`queue name from list.txt` is not `queue N` or `queue NAME in (...)`: list its items that way"
            ],
        );
        check("a = $(a)$(a)\narguments = $(a)\nqueue\n", expect!["it names no executable"]);
    }
}
