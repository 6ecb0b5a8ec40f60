//! Editing the line that is being typed: history and completion.

use crate::shell::Completions;

/// Where the arrow keys have got to among the lines typed before.
#[derive(Debug, Default)]
pub struct Recall {
    /// 0 is the line being written, and 1 the last one entered.
    depth: usize,
    unfinished: String,
}

#[derive(Debug, PartialEq)]
pub enum Completed {
    /// The text before the cursor, made longer.
    To(String),
    Choices(Vec<String>),
}

impl Recall {
    /// The line `steps` further back, or `None` if there is none. `typed` is oldest first.
    pub fn go_back<'a>(
        &mut self,
        steps: isize,
        shown: &str,
        typed: impl Iterator<Item = &'a str>,
    ) -> Option<String> {
        let mut lines: Vec<&str> = typed.filter(|line| !line.trim().is_empty()).collect();
        lines.dedup();
        let depth = self.depth.checked_add_signed(steps).filter(|&depth| depth <= lines.len())?;
        if std::mem::replace(&mut self.depth, depth) == 0 {
            self.unfinished = shown.to_owned();
        }
        Some(
            lines
                .get(lines.len() - depth)
                .map_or(self.unfinished.clone(), |line| line.trim_end_matches('\n').to_owned()),
        )
    }
}

/// As bash does: as far as all candidates agree, and failing that a list of them.
pub fn complete(before_cursor: &str, Completions { start, candidates }: Completions) -> Completed {
    let (Some(first), Some(last)) = (candidates.first(), candidates.last()) else {
        return Completed::Choices(candidates);
    };
    let shared: String =
        first.chars().zip(last.chars()).take_while(|(a, b)| a == b).map(|(letter, _)| letter).collect();
    let space = if candidates.len() == 1 && !first.ends_with('/') { " " } else { "" };
    let longer = format!("{}{shared}{space}", &before_cursor[..start]);
    if longer.len() > before_cursor.len() { Completed::To(longer) } else { Completed::Choices(candidates) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn history_skips_repeats_and_gives_back_the_unfinished_line() {
        let mut recall = Recall::default();
        let mut go = |steps| recall.go_back(steps, "sq", ["ls", "pwd", "", "pwd"].into_iter());
        let seen = [-1, 1, 1, 1, -1, -1].map(|steps| go(steps).unwrap_or("-".into()));
        assert_eq!(seen, ["-", "pwd", "ls", "-", "pwd", "sq"]);
    }

    #[test]
    fn completion_goes_as_far_as_the_candidates_agree() {
        let tab = |typed, candidates: &[&str]| {
            complete(
                typed,
                Completions { start: 3, candidates: candidates.iter().map(|&word| word.into()).collect() },
            )
        };
        assert_eq!(tab("ls j", &["job.sh"]), Completed::To("ls job.sh ".into()));
        assert_eq!(tab("ls l", &["logs/"]), Completed::To("ls logs/".into()));
        assert_eq!(tab("ls j", &["job.sh", "jobs/"]), Completed::To("ls job".into()));
        assert_eq!(
            tab("ls job", &["job.sh", "jobs/"]),
            Completed::Choices(vec!["job.sh".into(), "jobs/".into()])
        );
    }
}
