//! The `%` patterns of `--output`, `--error` and `--input`.

/// What the patterns stand for.
#[derive(Clone, Copy, Debug, Default)]
pub struct FileNameValues<'a> {
    pub job_id: u32,
    pub job_name: &'a str,
    pub user: &'a str,
    /// The array's own id, for a task of one.
    pub array_job_id: Option<u32>,
    pub array_index: Option<u32>,
    /// `None` for the batch script.
    pub step: Option<u32>,
    pub node: &'a str,
    pub node_index: u32,
    pub task: u32,
}

/// What `%a` becomes outside an array: Slurm's "no value".
const NO_INDEX: u32 = 4_294_967_294;

/// The output file of a batch job that names none.
pub fn default_output_pattern(is_array: bool) -> &'static str {
    if is_array { "slurm-%A_%a.out" } else { "slurm-%j.out" }
}

/// `%x-%5j.out` becomes `train-00042.out`. A backslash anywhere turns every pattern off.
pub fn expand_file_name(pattern: &str, values: &FileNameValues) -> String {
    if pattern.contains('\\') {
        return pattern.split("\\\\").map(|part| part.replace('\\', "")).collect::<Vec<_>>().join("\\");
    }
    let mut name = String::new();
    let mut rest = pattern;
    while let Some((before, after)) = rest.split_once('%') {
        name += before;
        rest = after.trim_start_matches(|c: char| c.is_ascii_digit());
        let digits = &after[..after.len() - rest.len()];
        let width = if digits.is_empty() { 0 } else { digits.parse().unwrap_or(10).min(10) };
        let letter = rest.chars().next().filter(|&letter| letter != '%' || digits.is_empty());
        match letter.and_then(|letter| values.for_letter(letter, width)) {
            Some(text) => {
                name += &text;
                rest = &rest[1..];
            }
            // Slurm keeps a pattern that it does not know, but loses the `%` before a width.
            None => name += if digits.is_empty() { "%" } else { digits },
        }
    }
    name + rest
}

impl FileNameValues<'_> {
    fn for_letter(&self, letter: char, width: usize) -> Option<String> {
        let padded = |number: u32| format!("{number:0width$}");
        Some(match (letter, self.step) {
            ('%', _) => "%".to_owned(),
            ('A', _) => padded(self.array_job_id.unwrap_or(self.job_id)),
            ('a', _) => padded(self.array_index.unwrap_or(NO_INDEX)),
            ('b', _) => padded(self.array_index.unwrap_or(NO_INDEX) % 10),
            ('J', Some(step)) => format!("{}.{step}", padded(self.job_id)),
            ('J' | 'j', _) => padded(self.job_id),
            ('N', _) => self.node.to_owned(),
            ('n', _) => padded(self.node_index),
            ('s', step) => step.map_or_else(|| "batch".to_owned(), padded),
            ('t', _) => padded(self.task),
            ('u', _) => self.user.to_owned(),
            ('x', _) => self.job_name.to_owned(),
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_expand_as_on_a_real_cluster() {
        let job =
            FileNameValues { job_id: 6, job_name: "name", user: "alice", node: "n1", ..Default::default() };
        let task = FileNameValues { array_job_id: Some(5), array_index: Some(13), ..job };
        let step = FileNameValues { step: Some(0), ..job };
        for (pattern, values, expected) in [
            ("%x-%j_%u_%N.log", job, "name-6_alice_n1.log"),
            ("%A_%a_%b", job, "6_4294967294_4"),
            ("%J_%4s_%2t_%n_%20j_%3x", job, "6_batch_00_0_0000000006_name"),
            ("100%%_%q_%3q_%3%_%é%", job, "100%_%q_3q_3%_%é%"),
            (r"b\%j\\%j", job, r"b%j\%j"),
            ("%A_%3a_%b_%j", task, "5_013_3_6"),
            ("%3J_%3s", step, "006.0_000"),
        ] {
            assert_eq!(expand_file_name(pattern, &values), expected);
        }
    }
}
