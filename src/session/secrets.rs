//! Finds what looks like a token or a password, before a session is shared.

use std::collections::BTreeSet;

use regex_lite::Regex;
use serde_json::Value;

use crate::diagnostic::Span;

const REMOVED: &str = "REMOVED";
/// A secret at least this long is also removed wherever else it stands. A shorter one may be a plain word.
const DISTINCTIVE: usize = 12;

/// What it is, lower-case words of which its line has one, and a pattern whose last group is the secret.
const KINDS: &[(&str, &[&str], &str)] = &[
    (
        "an access token",
        &["hf_", "gh", "github_pat_", "glpat-", "sk-", "nvapi-", "xox", "wandb_v1_", "aiza"],
        r"\b((?:hf_|gh[pousr]_|github_pat_|glpat-|sk-|nvapi-|xox[abprs]-|wandb_v1_|AIza)[\w-]{20,})",
    ),
    ("an AWS key", &["akia", "asia"], r"\b(A[KS]IA[0-9A-Z]{16})\b"),
    ("a web token", &["eyj"], r"\b(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,})"),
    ("an access token", &["authorization"], r"(?i)authorization: *(?:bearer|basic|token) +([\w.~+/=-]{8,})"),
    ("an API key", &["wandb"], r"wandb +login +(?:--\S+ +)*(\w{20,})"),
    ("a password in a URL", &["://"], r"://[^\s/:@]*:([^\s/@]+)@"),
    (
        "a password",
        &["sshpass", "login", "curl"],
        r#"(?:sshpass +-p *|(?:docker|podman|registry|remote) +login\b.* -p +|curl\b.* (?:-u|--user) +["']?[^\s:]+:)(?:"([^"]+)"|'([^']+)'|([^\s"']+))"#,
    ),
    (
        "a token or password",
        &["token", "pass", "secret", "key", "pwd"],
        r#"(?i)(?:--[\w-]*(?:token|password|secret|api[_-]?key) +|(?:token|passw(?:or)?d|passphrase|(?:_|storage)(?:pass|pwd)|secret|(?:api|access|secret|license|private)[_-]?key)["']?(?: *=|:) *)(?:"([^"]+)"|'([^']+)'|([^\s"';,)&|]+))"#,
    ),
];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Secret {
    pub kind: &'static str,
    value: String,
    /// The end of what stands before it on its line.
    before: String,
}

impl Secret {
    /// Enough to know it by, and too little to use: `export HF_TOKEN=hf_…`.
    pub fn hint(&self) -> String {
        let shown = if self.value.len() >= DISTINCTIVE { 3 } else { 0 };
        format!("{}{}…", self.before, self.value.chars().take(shown).collect::<String>())
    }
}

/// Replaces each secret in the strings of `data` with a word, and lists them, each once.
pub fn remove_secrets(data: &mut Value) -> Vec<Secret> {
    let patterns = KINDS.iter().map(|(_, _, pattern)| Regex::new(pattern).expect("the patterns are valid"));
    let patterns: Vec<Regex> = patterns.collect();
    let mut secrets = Vec::new();
    each_string(data, &mut |text| {
        secrets.extend(remove_private_keys(text));
        *text = text.split_inclusive('\n').map(|line| cleaned(line, &patterns, &mut secrets)).collect();
    });
    let mut seen = BTreeSet::new();
    secrets.retain(|secret| seen.insert(secret.value.clone()));
    for secret in secrets.iter().filter(|secret| secret.value.len() >= DISTINCTIVE) {
        each_string(data, &mut |text| *text = text.replace(&secret.value, REMOVED));
    }
    secrets
}

fn each_string(data: &mut Value, change: &mut dyn FnMut(&mut String)) {
    match data {
        Value::String(text) => change(text),
        Value::Array(values) => values.iter_mut().for_each(|value| each_string(value, change)),
        Value::Object(values) => values.values_mut().for_each(|value| each_string(value, change)),
        _ => {}
    }
}

fn cleaned(line: &str, patterns: &[Regex], secrets: &mut Vec<Secret>) -> String {
    let (lower, mut line) = (line.to_ascii_lowercase(), line.to_owned());
    for ((kind, words, _), pattern) in KINDS.iter().zip(patterns) {
        if !words.iter().any(|word| lower.contains(word)) {
            continue;
        }
        let values = pattern.captures_iter(&line).filter_map(|groups| groups.iter().flatten().last());
        let spans: Vec<Span> =
            values.filter(|value| is_literal(value.as_str())).map(|it| it.range()).collect();
        for span in spans.into_iter().rev() {
            let word_start = line[..span.start].trim_end().rfind(char::is_whitespace).unwrap_or(0);
            let before = line[word_start..span.start].trim_start().chars().take(40).collect();
            secrets.push(Secret { kind, value: line[span.clone()].to_owned(), before });
            line.replace_range(span, REMOVED);
        }
    }
    line
}

/// A variable, a command, a path, a placeholder or a switch only says where the secret is.
fn is_literal(value: &str) -> bool {
    let is_word = ["true", "false", "none", REMOVED].iter().any(|word| value.eq_ignore_ascii_case(word));
    let is_pointer =
        ["$", "`", "<", "[", "{", "~/", "./", "--", "os."].iter().any(|it| value.starts_with(it));
    let is_path = value.starts_with('/') && !value.contains(['+', '=']);
    value.len() >= 4 && !is_word && !is_pointer && !is_path
}

fn remove_private_keys(text: &mut String) -> Vec<Secret> {
    const HEAD: &str = "PRIVATE KEY-----";
    let (mut secrets, mut from) = (Vec::new(), 0);
    while let Some(start) = text[from..].find(HEAD).map(|index| from + index + HEAD.len()) {
        let end = text[start..].find("-----END").map_or(text.len(), |index| start + index);
        let is_beginning =
            text[..start - HEAD.len()].rsplit("-----").next().is_some_and(|it| it.starts_with("BEGIN"));
        let value = text[start..end].trim().to_owned();
        if is_beginning && is_literal(&value) {
            secrets.push(Secret { kind: "a private key", value, before: String::new() });
            text.replace_range(start..end, &format!("\n{REMOVED}\n"));
        }
        from = start;
    }
    secrets
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::site::{built_in, built_in_names};

    fn without_secrets(text: &str) -> String {
        let mut data = Value::from(text);
        let found = remove_secrets(&mut data);
        assert_eq!(found.is_empty(), data == text);
        assert!(found.iter().all(|secret| !secret.hint().contains(&secret.value)), "{found:?}");
        data.as_str().unwrap().to_owned()
    }

    #[test]
    fn secrets_go_and_the_rest_of_the_line_stays() {
        let (long, capitals) = ("a1B2".repeat(9), "A1B2".repeat(4));
        for (line, secret) in [
            ("export HF_TOKEN=% # mine", format!("hf_{long}")),
            ("python train.py %", format!("ghp_{long}")),
            ("aws configure set id %", format!("AKIA{capitals}")),
            ("export AWS_SECRET_ACCESS_KEY='%'", format!("{long}/x+y")),
            ("#SBATCH --export=ALL,WANDB_API_KEY=%,N=1", long.clone()),
            ("wandb login --relogin %", long.clone()),
            ("DB_PASSWORD=\"%\"; run", "two wörds".into()),
            ("huggingface-cli login --token %", long.clone()),
            ("git clone https://me:%@example.org/x.git", "hunter2".into()),
            ("curl -H \"Authorization: Bearer %\" example.org", long.clone()),
            ("curl -s -u me:% example.org", "hunter2".into()),
            ("sshpass -p % ssh host", "hunter2".into()),
            ("docker login -u me -p % example.org", "hunter2".into()),
            ("AccountingStoragePass=%", "hunter2".into()),
            ("{\"api_key\": \"%\"}", long.clone()),
            (
                "-----BEGIN RSA PRIVATE KEY-----\n%\n-----END RSA PRIVATE KEY-----\nls\n",
                format!("{long}\n{long}"),
            ),
            ("TOKEN=%\necho % > saved", long.clone()),
        ] {
            assert_eq!(without_secrets(&line.replace('%', &secret)), line.replace('%', REMOVED));
        }
    }

    #[test]
    fn ordinary_lines_are_left_alone() {
        for line in [
            "export TOKENIZERS_PARALLELISM=false",
            "python train.py --max_tokens 4096 --tokenizer bert-base --pad_token '<pad>' --use_auth_token=True",
            "export HF_TOKEN=$(cat ~/.token) PASSWORD=\"$SECRET\" API_KEY=~/key",
            "export PASSWORD_FILE=/run/secrets/db OLDPWD=here",
            "AccountingStoragePass=/var/run/munge/munge.socket.2",
            "apptainer pull docker://nvcr.io/nvidia/pytorch:24.01@sha256:0123",
            "#SBATCH --job-name=task-one-of-the-long-experiments",
        ] {
            assert_eq!(without_secrets(line), line);
        }
        for name in built_in_names() {
            assert_eq!(remove_secrets(&mut serde_json::to_value(built_in(name)).unwrap()), []);
        }
    }
}
