//! Options whose values are lists of keywords: binding, frequencies, distribution and the like.

use super::numbers::whole_number;
use super::options::Command;
use super::report::Objection;
use super::values::invalid_specification;
use crate::units::is_among;

const GOVERNORS: &str = "conservative ondemand performance powersave schedutil userspace";
const FREQUENCIES: &str = "low medium high highm1";
const LIMITS: &str = "ALL NONE AS CORE CPU DATA FSIZE MEMLOCK NOFILE NPROC RSS STACK";

/// Passes any option that is not of this kind.
pub fn check_keywords(name: &str, value: &str, command: Command) -> Result<(), Objection> {
    let bad_value = |words: String| Err(Objection::bad_value(words));
    match name {
        "distribution" => distribution(value),
        "gres-flags" => gres_flags(value, command),
        "gpu-bind" => gpu_bind(value),
        "cpu-freq" => cpu_frequency(value),
        "cpu-bind" => {
            binding(name, value, "none rank rank_ldom socket sockets core cores thread threads ldom ldoms")
                .map_err(|cause| Objection::fatal("Failed to parse --cpu-bind= values.").after(cause.words))
        }
        "mem-bind" => binding(name, value, "none rank local sort nosort p prefer"),
        "gpu-freq" if !value.split(',').all(is_gpu_frequency) => {
            bad_value(format!("Invalid --gpu-freq argument: gpu:{value}"))
        }
        "acctg-freq" => match value.split(',').find(|item| !is_sampling_interval(item)) {
            Some(item) => bad_value(format!("Invalid --acctg-freq specification: {item}")),
            None => Ok(()),
        },
        "profile" if !value.split(',').any(|item| is_one_of(item, "all none energy task lustre network")) => {
            bad_value(format!("invalid --profile={value} option"))
        }
        "propagate" => {
            let is_limit = |item: &str| is_among(item.trim_start_matches("RLIMIT_"), LIMITS);
            value.split(',').find(|item| !item.is_empty() && !is_limit(item)).map_or(Ok(()), |item| {
                let refusal = Objection::error(format!("--propagate={value} is not valid."));
                Err(refusal.after(format!("error: Bad rlimit name: {item}")))
            })
        }
        "mpi" if !is_one_of(value, "none pmi2 pmix pmix_v5 cray_shasta list") => {
            Err(Objection::error(format!(
                "Couldn't find the specified plugin name for mpi/{value} looking at all files\n\
             error: cannot find mpi plugin for mpi/{value}\n\
             error: MPI: Cannot create context for mpi/{value}\n\
             error: MPI: Unable to load any plugin\n\
             error: Invalid MPI type '{value}', --mpi=list for acceptable types"
            )))
        }
        _ => Ok(()),
    }
}

/// `keywords` is separated by spaces. Case does not matter.
pub fn is_one_of(word: &str, keywords: &str) -> bool {
    keywords.split(' ').any(|keyword| keyword.eq_ignore_ascii_case(word))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && whole_number(text).is_some_and(|number| number >= 0)
}

fn distribution(value: &str) -> Result<(), Objection> {
    let invalid = invalid_specification("distribution");
    let is_method = |method: &str| {
        let levels: Vec<&str> = method.split(':').filter(|level| !level.is_empty()).collect();
        match levels[..] {
            [only] if is_one_of(only, "arbitrary hostfile pack nopack") => true,
            [nodes, ref within @ ..] if within.len() <= 2 => {
                is_one_of(nodes, "* block cyclic")
                    && within.iter().all(|l| is_one_of(l, "* block cyclic fcyclic"))
            }
            _ => false,
        }
    };
    match value.strip_prefix("plane") {
        Some(_) if plane_size(value).is_some() => Ok(()),
        Some(_) => Err(invalid.after("error: Invalid plane size or size not specified")),
        None if value.split(',').all(is_method) => Ok(()),
        None => Err(invalid),
    }
}

/// The 4 of `plane=4`.
pub fn plane_size(distribution: &str) -> Option<u32> {
    distribution.strip_prefix("plane=")?.split([',', ':']).next()?.parse().ok().filter(|&size| size > 0)
}

fn gres_flags(value: &str, command: Command) -> Result<(), Objection> {
    const KNOWN: &str =
        "enforce-binding disable-binding allow-task-sharing one-task-per-sharing multiple-tasks-per-sharing";
    let has = |flag| value.split(',').any(|item| is_one_of(item, flag));
    let words = match value.split(',').find(|item| !item.is_empty() && !is_one_of(item, KNOWN)) {
        Some(item) => &format!("Invalid --gres-flags specification: {item}"),
        None if has("allow-task-sharing") && command != Command::Srun => {
            "--gres-flags=allow-task-sharing is only used with srun."
        }
        None if has("enforce-binding") && has("disable-binding") => {
            "Invalid --gres-flags combo: disable-binding and enforce-binding are mutually exclusive."
        }
        None if has("one-task-per-sharing") => {
            "In order to use --gres-flags=one-task-per-sharing you must also have \
             SelectTypeParameters=MULTIPLE_SHARING_GRES_PJ in your slurm.conf"
        }
        None => return Ok(()),
    };
    Err(Objection::bad_value(words))
}

fn gpu_bind(value: &str) -> Result<(), Objection> {
    let invalid = Objection::bad_value(format!("Invalid --gpu-bind argument: {value}"));
    let binding = value.strip_prefix("verbose,").unwrap_or(value);
    match binding.split_once(':') {
        None if is_one_of(binding, "closest none") => Ok(()),
        Some(("single" | "per_task", count)) if is_number(count) => Ok(()),
        Some(("map_gpu" | "mask_gpu", list)) => {
            let digits = list.replace("0x", "");
            digits.chars().find(|&c| !c.is_ascii_hexdigit() && !",*".contains(c)).map_or(Ok(()), |stray| {
                Err(invalid
                    .after(format!("error: Failed to validate {list}, offending character is {stray}")))
            })
        }
        _ => Err(invalid),
    }
}

/// `--cpu-bind` and `--mem-bind`. Items that begin with a digit continue a `map_` or `mask_` list.
fn binding(name: &str, value: &str, kinds: &str) -> Result<(), Objection> {
    let mut in_list = false;
    for item in value.split(',') {
        let is_list = item.starts_with("map_") || item.starts_with("mask_");
        if is_list && !item.contains([':', '=']) {
            return Err(Objection::bad_value(format!("missing list for \"--{name}={item}:<list>\"")));
        }
        in_list = is_list || (in_list && item.starts_with(|c: char| c.is_ascii_hexdigit()));
        if !in_list && !is_one_of(item, kinds) && !is_one_of(item, "q quiet v verbose no help") {
            return Err(Objection::bad_value(format!("unrecognized --{name} argument \"{item}\"")));
        }
    }
    Ok(())
}

fn cpu_frequency(value: &str) -> Result<(), Objection> {
    let invalid = Objection::bad_value("Invalid --cpu-freq argument");
    let (range, governor) = value.split_once(':').map_or((value, None), |(range, name)| (range, Some(name)));
    let is_frequency = |text: &str| is_one_of(text, FREQUENCIES) || is_number(text);
    let cause = match (range.split('-').find(|part| !is_frequency(part)), governor) {
        _ if is_one_of(value, GOVERNORS) => return Ok(()),
        _ if range.split('-').any(|part| part.is_empty() || part == "0") => return Err(invalid),
        (Some(part), _) => format!("unrecognized --cpu-freq argument \"{part}\""),
        (_, Some(name)) if !is_one_of(name, GOVERNORS) => format!("illegal governor: {name} on --cpu-freq"),
        (_, None) if range.contains('-') => {
            "You must explicitly choose a governor when defining a range. Please \
            specify only one value for the desired frequency (p1) or choose a specific governor (p3)."
                .to_owned()
        }
        _ => return Ok(()),
    };
    Err(invalid.after(format!("error: {cause}")))
}

fn is_gpu_frequency(item: &str) -> bool {
    let frequency = item.strip_prefix("memory=").or(item.strip_prefix("graphics=")).unwrap_or(item);
    item == "verbose" || is_one_of(frequency, FREQUENCIES) || is_number(frequency)
}

fn is_sampling_interval(item: &str) -> bool {
    let (kind, seconds) = item.split_once('=').unwrap_or(("task", item));
    item.is_empty() || (is_one_of(kind, "task energy network filesystem") && is_number(seconds))
}
