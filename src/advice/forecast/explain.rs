//! A pasted error or pending reason, in plain words.

use regex_lite::Regex;
use serde::{Deserialize, Serialize};

/// Entries are set apart by an empty line. Each has a pattern, a cause and a remedy, on a line each.
const ENTRIES: &str = include_str!("explanations.txt");

/// Of a long log, the end is where the cause is.
const MAX_BYTES: usize = 20_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    /// The words that were recognised.
    pub words: String,
    pub cause: String,
    pub help: String,
}

/// One for each different message in `text`, in order. An earlier entry keeps the words that it matches.
pub fn explain(text: &str) -> Vec<Explanation> {
    let text = &text[text.ceil_char_boundary(text.len().saturating_sub(MAX_BYTES))..];
    let lines: Vec<String> =
        text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    let text = lines.join("\n");
    let mut found: Vec<(std::ops::Range<usize>, Explanation)> = Vec::new();
    let mut add = |pattern: &str, explain: &dyn Fn(&str) -> Option<(String, String)>| {
        for captures in regex(pattern).captures_iter(&text) {
            let Some(words) = captures.name("words").or(captures.get(0)) else { continue };
            let Some((cause, help)) = explain(words.as_str()) else { continue };
            let is_new = |(span, known): &(std::ops::Range<usize>, Explanation)| {
                known.cause != cause && (span.end <= words.start() || words.end() <= span.start)
            };
            if found.iter().all(is_new) {
                found.push((
                    words.range(),
                    Explanation { words: words.as_str().replace('\n', " "), cause, help },
                ));
            }
        }
    };
    for entry in ENTRIES.split("\n\n") {
        if let [pattern, cause, help] = entry.lines().collect::<Vec<_>>()[..] {
            add(pattern, &|_| Some((cause.to_owned(), help.to_owned())));
        }
    }
    add(r"\b(Assoc|QOS)(Grp|Max|Min)\w+|\bMax\w+Per(Account|User)\b", &limit);
    found.sort_by_key(|(span, _)| span.start);
    found.into_iter().map(|(_, explanation)| explanation).collect()
}

/// A pattern that starts with `=` is an everyday word, which counts only where Slurm would print it as
/// a reason or a state: alone, in brackets, after `Reason=`, or between the bars of `sacct -P`.
fn regex(pattern: &str) -> Regex {
    let pattern = match pattern.strip_prefix('=') {
        Some(word) => format!(r"(?:^|[(|]|(?:Reason|State)[=:] ?)(?P<words>{word})(?:$|[)|]| \w+=)"),
        None => pattern.to_owned(),
    };
    // A phrase may have been wrapped by a terminal or a mail program.
    Regex::new(&format!("(?im){}", pattern.replace(' ', r"\s"))).expect("a test reads every pattern")
}

/// Slurm has over a hundred reasons for limits, and each is built from the same few words.
fn limit(name: &str) -> Option<(String, String)> {
    let name = name.to_ascii_lowercase();
    let has = |word: &str| name.contains(word);
    let resources = [
        ("gres", "GPUs (or other generic resources)"),
        ("cpu", "CPUs"),
        ("mem", "memory"),
        ("billing", "billing units"),
        ("license", "licenses"),
        ("energy", "energy"),
        ("wall", "run time"),
        ("submit", "submitted jobs"),
        ("jobs", "running jobs"),
        ("node", "nodes"),
    ];
    let resource = resources.into_iter().find(|(word, _)| has(word)).map_or("a resource", |(_, words)| words);
    let (holder, show) = match name.starts_with("assoc") {
        true => ("Your account", "`sacctmgr show assoc where user=$USER`"),
        false => ("The job's QOS", "`sacctmgr show qos`"),
    };
    let is_budget = has("grp") && !has("run") && (has("minutes") || has("wall"));
    let (cause, remedy) = if name.starts_with("qosmin") {
        (
            format!("sets a minimum of {resource}, and the job asks for less"),
            "Ask for that much, or use another partition or QOS.",
        )
    } else if has("perjob") || has("pernode") {
        let scope = match (has("pernode"), has("minutes")) {
            (true, _) => "on one node",
            (_, true) => "of one job, times its time limit",
            _ => "of one job",
        };
        (
            format!("limits the {resource} {scope}, and this job is over the limit"),
            "Waiting will not help: ask for less.",
        )
    } else if is_budget {
        (
            format!("has a budget of {resource} over time, and too little is left for this job"),
            "Shorten the job, or ask for the budget to be raised.",
        )
    } else {
        let whose = match (has("grp"), has("account")) {
            (true, _) => "all its users together",
            (_, true) => "one account",
            _ => "one user",
        };
        let counted = if has("runmin") { ", times the time left," } else { "" };
        let remedy = match has("submit") {
            true => "Submit again when some of those jobs have ended. Each array task counts.",
            false => {
                "The job starts when enough of those jobs have ended, unless it is over the limit by itself."
            }
        };
        (
            format!(
                "limits the {resource}{counted} that {whose} may have at once, and this job would go over"
            ),
            remedy,
        )
    };
    Some((format!("{holder} {cause}."), format!("{remedy} {show} lists the limits.")))
}

#[test]
fn every_entry_has_three_lines_and_a_valid_pattern() {
    for entry in ENTRIES.split("\n\n") {
        assert_eq!(entry.lines().count(), 3, "{entry}");
        assert!(!regex(entry.lines().next().unwrap()).is_match("all is well"), "{entry}");
    }
}
