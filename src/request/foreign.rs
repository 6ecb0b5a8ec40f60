//! `#PBS` and `#BSUB` lines, which sbatch reads too unless it is given `--ignore-pbs`.

use super::directives::foreign_directives;
use super::getopt::{self, Token};
use super::numbers::leading_integer;
use super::options::Argument::{None as Flag, Required};
use super::options::{Argument, OptionSpec};
use super::read::{GivenOption, Reader, Source};
use super::report::Objection;
use super::script::{FaultyLines, words_of};
use crate::diagnostic::Diagnostic;

const VALUE: Argument = Required("");

static PBS_OPTIONS: [OptionSpec; 27] = [
    OptionSpec::foreign("start_time", 'a', VALUE),
    OptionSpec::foreign("account", 'A', VALUE),
    OptionSpec::foreign("checkpoint", 'c', VALUE),
    OptionSpec::foreign("working_dir", 'C', VALUE),
    OptionSpec::foreign("initial_dir", 'd', VALUE),
    OptionSpec::foreign("error", 'e', VALUE),
    OptionSpec::foreign("hold", 'h', Flag),
    OptionSpec::foreign("interactive", 'I', Flag),
    OptionSpec::foreign("join", 'j', VALUE),
    OptionSpec::foreign("job_array", 'J', VALUE),
    OptionSpec::foreign("keep", 'k', VALUE),
    OptionSpec::foreign("resource_list", 'l', VALUE),
    OptionSpec::foreign("mail_options", 'm', VALUE),
    OptionSpec::foreign("mail_user_list", 'M', VALUE),
    OptionSpec::foreign("job_name", 'N', VALUE),
    OptionSpec::foreign("out", 'o', VALUE),
    OptionSpec::foreign("priority", 'p', VALUE),
    OptionSpec::foreign("destination", 'q', VALUE),
    OptionSpec::foreign("rerunable", 'r', VALUE),
    OptionSpec::foreign("script_path", 'S', VALUE),
    OptionSpec::foreign("array", 't', VALUE),
    OptionSpec::foreign("running_user", 'u', VALUE),
    OptionSpec::foreign("variable_list", 'v', VALUE),
    OptionSpec::foreign("all_env", 'V', Flag),
    OptionSpec::foreign("attributes", 'W', VALUE),
    OptionSpec::foreign("work_dir", 'w', VALUE),
    OptionSpec::foreign("no_std", 'z', Flag),
];

static BSUB_OPTIONS: [OptionSpec; 10] = [
    OptionSpec::foreign("cwd", 'c', VALUE),
    OptionSpec::foreign("error_file", 'e', VALUE),
    OptionSpec::foreign("job_name", 'J', VALUE),
    OptionSpec::foreign("hostname", 'm', VALUE),
    OptionSpec::foreign("memory_limit", 'M', VALUE),
    OptionSpec::foreign("tasks", 'n', VALUE),
    OptionSpec::foreign("output_file", 'o', VALUE),
    OptionSpec::foreign("queue_name", 'q', VALUE),
    OptionSpec::foreign("time", 'W', VALUE),
    OptionSpec::foreign("exclusive", 'x', Flag),
];

/// Slurm's options, by long name, with their values.
type Translation = Vec<(&'static str, String)>;

/// A script with any `#BSUB` line has its `#PBS` lines passed over.
pub(super) fn read(reader: &mut Reader, script: &str, script_name: &str) -> Vec<GivenOption> {
    let is_lsf = !foreign_directives(script, "#BSUB").is_empty();
    let (marker, table) = if is_lsf { ("#BSUB", &BSUB_OPTIONS[..]) } else { ("#PBS", &PBS_OPTIONS[..]) };
    let translate = if is_lsf { from_lsf } else { from_pbs };
    let mut words = words_of(&foreign_directives(script, marker), script_name, &mut reader.report);
    // LSF's one long option has a single dash.
    words.iter_mut().filter(|word| is_lsf && word.text == "-cwd").for_each(|word| word.text.truncate(2));
    let unreadable = |span| {
        Diagnostic::error(
            "foreign-directive",
            span,
            format!("sbatch reads {marker} lines too, and not this one."),
        )
        .with_help("Rewrite it as an #SBATCH line, or add `#SBATCH --ignore-pbs`.")
    };
    let mut options = Vec::new();
    let mut faults = FaultyLines::new(script);
    for token in getopt::tokens(&words, &table.iter().collect::<Vec<_>>()) {
        match token {
            _ if reader.report.is_finished() => break,
            Token::Option(found) => {
                let letter = found.spec.letter.unwrap_or_default();
                for (name, value) in translate(letter, found.value.as_deref().unwrap_or_default()) {
                    let (span, value_span) = (found.span.clone(), found.value_span.clone());
                    let option =
                        GivenOption { name, value: Some(value), source: Source::Script, span, value_span };
                    options.extend(reader.accept(option));
                }
            }
            Token::Mistake(mistake, span) if faults.is_first_in_line(span.start) => {
                let objection = Objection::error("Unrecognized command line parameter ?");
                reader
                    .report
                    .object(objection.after(format!("sbatch: {}", mistake.getopt_words())), unreadable(span));
            }
            Token::Operand(index) if faults.is_first_in_line(words[index].span.start) => {
                let objection = Objection::error(format!("Invalid argument: {}", words[index].text));
                reader.report.object(objection, unreadable(words[index].span.clone()));
            }
            Token::Mistake(..) | Token::Operand(_) => {}
        }
    }
    options
}

fn from_lsf(letter: char, value: &str) -> Translation {
    let (name, value) = match letter {
        'c' => ("chdir", value.to_owned()),
        'e' => ("error", value.to_owned()),
        'J' => ("job-name", value.to_owned()),
        'm' => ("nodelist", value.replace(' ', ",")),
        'M' => ("mem-per-cpu", format!("{value}K")),
        'n' => ("ntasks", value.rsplit(',').next().unwrap_or_default().to_owned()),
        'o' => ("output", value.to_owned()),
        'q' => ("partition", value.to_owned()),
        'W' => ("time", value.to_owned()),
        _ => ("exclusive", String::new()),
    };
    vec![(name, value)]
}

fn from_pbs(letter: char, value: &str) -> Translation {
    let name = match letter {
        'a' => "begin",
        'A' => "account",
        'd' | 'w' => "chdir",
        'e' => "error",
        'h' => "hold",
        'J' | 't' => "array",
        'M' => "mail-user",
        'N' => "job-name",
        'o' => "output",
        'p' => "nice",
        'q' => "partition",
        'v' => "export",
        'l' => return pbs_resources(value),
        'm' => {
            let events = [('a', "FAIL"), ('b', "BEGIN"), ('e', "END"), ('n', "NONE")];
            let named: Vec<&str> =
                events.iter().filter(|event| value.contains(event.0)).map(|event| event.1).collect();
            return vec![("mail-type", named.join(","))];
        }
        'W' => {
            return value
                .strip_prefix("depend=")
                .map(|list| ("dependency", list.to_owned()))
                .into_iter()
                .collect();
        }
        _ => return Vec::new(),
    };
    vec![(name, value.to_owned())]
}

/// `-l walltime=1:00:00,nodes=2:ppn=4`. Resources that sbatch does not know are dropped in silence.
fn pbs_resources(list: &str) -> Translation {
    let mut options = Translation::new();
    for (resource, value) in list.split(',').filter_map(|item| item.split_once('=')) {
        match resource {
            "walltime" | "cput" | "pcput" => options.push(("time", value.to_owned())),
            "mem" => options.push(("mem", value.to_owned())),
            "file" => options.push(("tmp", value.to_owned())),
            "ncpus" => options.push(("mincpus", value.to_owned())),
            "nice" => options.push(("nice", value.to_owned())),
            "proc" => options.push(("constraint", value.to_owned())),
            "naccelerators" => options.push(("gres", format!("gpu:{value}"))),
            "accelerator" if value.eq_ignore_ascii_case("true") => options.push(("gres", "gpu:1".to_owned())),
            "nodes" => options.extend(pbs_nodes(value)),
            "select" => options.extend(pbs_select(value)),
            _ => {}
        }
    }
    options
}

/// `2:ppn=4:gpus=1`, or names of nodes, in parts joined by `+`.
fn pbs_nodes(value: &str) -> Translation {
    let sum = |key: &str| {
        let counts = value.split(['+', ':']).filter_map(|field| field.strip_prefix(key)?.parse::<u32>().ok());
        counts.fold(0, u32::saturating_add)
    };
    let heads = value.split('+').filter_map(|part| part.split(':').next());
    let names: Vec<&str> = heads.filter(|head| !head.starts_with(|c: char| c.is_ascii_digit())).collect();
    let nodes = sum("");
    let counts = [
        ("nodes", nodes),
        ("ntasks", sum("ppn=").saturating_mul(nodes.max(1))),
        ("gpus-per-node", sum("gpus=")),
    ];
    let mut options: Translation = counts
        .into_iter()
        .filter(|&(_, count)| count > 0)
        .map(|(name, count)| (name, count.to_string()))
        .collect();
    options.extend((!names.is_empty()).then(|| ("nodelist", names.join(","))));
    options
}

/// `2:ncpus=8:mpiprocs=2:mem=8gb`.
fn pbs_select(value: &str) -> Translation {
    let field = |key: &str| value.split(':').find_map(|field| field.strip_prefix(key));
    let mut options = Translation::new();
    for (key, name) in
        [("", "nodes"), ("ncpus=", "mincpus"), ("mpiprocs=", "ntasks-per-node"), ("mem=", "mem")]
    {
        options.extend(field(key).map(|value| (name, value.to_owned())));
    }
    let [cpus, tasks] =
        ["ncpus=", "mpiprocs="].map(|key| field(key).map_or(0, |count| leading_integer(count).0));
    if tasks > 0 && cpus > tasks && cpus % tasks == 0 {
        options.push(("cpus-per-task", (cpus / tasks).to_string()));
    }
    options
}
