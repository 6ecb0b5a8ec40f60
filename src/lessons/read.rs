//! A lesson's TOML file.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use super::condition::Condition;
use super::{Lesson, Move, Nudge, OnLine, Part, Problem, Step, words};
use crate::diagnostic::line_of;
use crate::format::read_toml;
use crate::input::{limits, unix_text};
use crate::sim::Load;

type Text = Spanned<String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LessonFile {
    #[serde(rename = "format")]
    _format: u32,
    title: String,
    #[serde(default)]
    summary: String,
    minutes: Option<u32>,
    site: Option<Text>,
    load: Option<Load>,
    seed: Option<u64>,
    user: Option<Text>,
    #[serde(default)]
    set: Vec<String>,
    #[serde(default)]
    laptop: bool,
    prepare: Option<Text>,
    #[serde(default)]
    files: BTreeMap<String, Text>,
    #[serde(default)]
    costs: BTreeMap<String, Text>,
    #[serde(default)]
    step: Vec<StepTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StepTable {
    title: Text,
    text: Text,
    done: Option<Text>,
    point: Option<Part>,
    open: Option<Text>,
    goal: Option<Text>,
    #[serde(default)]
    optional: bool,
    #[serde(default)]
    hints: Vec<Text>,
    #[serde(default)]
    nudge: Vec<NudgeTable>,
    solution: Option<Text>,
    wrong: Option<Text>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NudgeTable {
    when: Text,
    say: Text,
}

struct Reader<'a> {
    source: &'a str,
    /// Where each line ends. Counting them afresh for every text would be slow in a long file.
    line_ends: Vec<usize>,
    costs: Vec<&'a str>,
}

impl Lesson {
    pub fn read(source: &str) -> Result<Self, Problem> {
        limits::LESSON.check(source.len()).map_err(|refusal| Problem::new(1, refusal))?;
        // A file that was saved on Windows must not give its scripts carriage returns.
        let source = &*unix_text(source);
        let file = parse(source)?;
        let line_ends = source.match_indices('\n').map(|(at, _)| at).collect();
        let reader = Reader { source, line_ends, costs: file.costs.keys().map(String::as_str).collect() };
        if let Some(extra) = file.step.get(limits::LESSON_STEPS.most) {
            return Err(Problem::new(reader.line(&extra.title), limits::LESSON_STEPS.to_string()));
        }
        let steps = file.step.iter().map(|step| reader.step(step)).collect::<Result<Vec<_>, _>>()?;
        if steps.iter().all(|step| step.is_optional) {
            return Err(Problem::new(1, "a lesson needs a [[step]] that has a `goal` and is not optional"));
        }
        let placed = |text: &Option<Text>| text.as_ref().map(|text| reader.placed(text));
        let all_placed = |table: &BTreeMap<String, Text>| {
            table.iter().map(|(name, text)| (name.clone(), reader.placed(text))).collect()
        };
        Ok(Self {
            title: file.title.clone(),
            summary: file.summary.clone(),
            minutes: file.minutes.unwrap_or(5),
            site: placed(&file.site),
            load: file.load.unwrap_or(Load::Empty),
            seed: file.seed.unwrap_or(1),
            user: placed(&file.user),
            overrides: file.set.clone(),
            starts_on_laptop: file.laptop,
            files: all_placed(&file.files),
            prepare: placed(&file.prepare),
            costs: all_placed(&file.costs),
            steps,
        })
    }
}

fn parse(source: &str) -> Result<LessonFile, Problem> {
    read_toml(source).map_err(|(span, cause)| Problem::new(line_of(source, span.start), cause))
}

impl Reader<'_> {
    fn step(&self, table: &StepTable) -> Result<Step, Problem> {
        let conditions = |text: Option<&Text>| {
            let lines = self.each_line(text, |line| Condition::read(line, &self.costs))?;
            Ok::<Vec<_>, Problem>(lines.into_iter().map(|condition| condition.value).collect())
        };
        let moves = |text: &Option<Text>| {
            self.each_line(text.as_ref(), |line| {
                words::check(line, &self.costs).and_then(|()| Move::read(line))
            })
        };
        let nudge = |nudge: &NudgeTable| {
            Ok::<_, Problem>(Nudge { when: conditions(Some(&nudge.when))?, say: self.prose(&nudge.say)? })
        };
        let (line, goal, solution) =
            (self.line(&table.title), conditions(table.goal.as_ref())?, moves(&table.solution)?);
        if !goal.is_empty() && solution.is_empty() {
            return Err(Problem::new(line, "this step has a `goal`, so it needs a `solution`"));
        }
        Ok(Step {
            line,
            title: self.prose(&table.title)?,
            text: self.prose(&table.text)?,
            done: table.done.as_ref().map(|text| self.prose(text)).transpose()?.unwrap_or_default(),
            point: table.point,
            open: table.open.as_ref().map(|text| self.placed(text)),
            is_optional: table.optional || goal.is_empty(),
            goal,
            hints: table.hints.iter().map(|hint| self.prose(hint)).collect::<Result<_, _>>()?,
            nudges: table.nudge.iter().map(nudge).collect::<Result<_, _>>()?,
            solution,
            wrong: moves(&table.wrong)?,
        })
    }

    fn prose(&self, text: &Text) -> Result<String, Problem> {
        self.lines(text).try_for_each(|(line, text)| {
            words::check(text, &self.costs).map_err(|cause| Problem::new(line, cause))
        })?;
        Ok(self.placed(text).value.trim().to_owned())
    }

    /// Reads each line that is neither blank nor a comment.
    fn each_line<T>(
        &self,
        text: Option<&Text>,
        read: impl Fn(&str) -> Result<T, String>,
    ) -> Result<Vec<OnLine<T>>, Problem> {
        let lines = text.into_iter().flat_map(|text| self.lines(text));
        let lines = lines.filter(|(_, text)| !text.is_empty() && !text.starts_with('#'));
        lines
            .map(|(line, text)| match read(text) {
                Ok(value) => Ok(OnLine { line, value }),
                Err(cause) => Err(Problem::new(line, cause)),
            })
            .collect()
    }

    fn lines<'a>(&self, text: &'a Text) -> impl Iterator<Item = (usize, &'a str)> + use<'a> {
        // TOML drops a newline that follows the opening quotes, and `\n` makes a line that the file lacks.
        let written = &self.source[text.span()];
        let first =
            self.line(text) + usize::from(written.get(3..).is_some_and(|rest| rest.starts_with('\n')));
        let last = self.line_at(text.span().end);
        text.get_ref().lines().enumerate().map(move |(index, line)| (last.min(first + index), line.trim()))
    }

    fn placed(&self, text: &Text) -> OnLine<String> {
        OnLine { line: self.line(text), value: text.get_ref().clone() }
    }

    fn line(&self, text: &Text) -> usize {
        self.line_at(text.span().start)
    }

    fn line_at(&self, offset: usize) -> usize {
        1 + self.line_ends.partition_point(|&end| end < offset)
    }
}
