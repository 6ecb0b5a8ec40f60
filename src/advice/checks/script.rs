//! All that a rule may look at. Spans are in the cleaned text.

use super::body::Body;
use super::call::Call;
use super::full::Observed;
use super::obstacles::Survey;
use super::placed::Placed;
use crate::advice::{Question, ReadScript};
use crate::diagnostic::{Diagnostic, Edit, Span, apply_edits};
use crate::request::{GivenOption, Line, Request, Sharing, lines};
use crate::sched::{Controller, Submission};
use crate::sim::Simulation;
use crate::site::{PartitionId, PartitionKind, Site, UserId};

pub const GPU_OPTIONS: &[&str] = &["gpus", "gres", "gpus-per-node", "gpus-per-task"];
pub const TASK_OPTIONS: &[&str] = &["ntasks-per-node", "ntasks", "ntasks-per-gpu"];

pub struct Script<'a> {
    pub text: &'a str,
    pub lines: Vec<Line<'a>>,
    pub site: &'a Site,
    pub read: &'a ReadScript,
    pub request: &'a Request,
    /// Of a refused job, what it will get once it is mended. `None` when that cannot be told.
    pub placed: Option<Placed>,
    pub survey: Survey,
    pub body: Body,
    /// Empty in a quick check.
    pub observed: &'a Observed,
    /// Without comment lines and plain `echo`s, and in lower case.
    code: String,
    question: &'a Question,
    idle: Controller,
}

impl<'a> Script<'a> {
    pub fn new(
        present: &'a Simulation,
        question: &'a Question,
        read: &'a ReadScript,
        observed: &'a Observed,
    ) -> Self {
        let (text, site) = (read.cleaned.text.as_str(), present.controller().site());
        let lines: Vec<Line> = lines(text).collect();
        let code: Vec<&str> = lines
            .iter()
            .filter(|line| line.is_command() && !only_prints(line.text))
            .map(|line| line.text)
            .collect();
        let idle = present.controller().idle_copy();
        let survey = Survey::of(&idle, question.user, &read.reading);
        Self {
            text,
            lines,
            site,
            read,
            request: &read.reading.request,
            placed: survey.placed.clone(),
            survey,
            body: Body::read(text, observed),
            observed,
            code: code.join("\n").to_ascii_lowercase(),
            question,
            idle,
        }
    }

    pub fn user(&self) -> UserId {
        self.question.user
    }

    pub fn user_name(&self) -> &str {
        &self.site.accounts.user(self.user()).name
    }

    /// What the same user would get with another request.
    pub fn place(&self, request: Request) -> Option<Placed> {
        Placed::on(&self.idle, Submission { request, ..self.read.submission.clone()? }).ok()?
    }

    /// What would stand in the job's way once `edits` are made.
    pub fn survey_after(&self, edits: &[Edit]) -> Survey {
        let question = Question { script: apply_edits(self.text, edits), ..self.question.clone() };
        Survey::of(&self.idle, question.user, &question.read(&self.idle).reading)
    }

    /// Whether the job can run once `edits` are made.
    pub fn runs_after(&self, edits: &[Edit]) -> bool {
        self.survey_after(edits).runs()
    }

    /// Offers a fix that changes the request, but only if the job can still run after it.
    pub fn with_trial_fix(
        &self,
        found: Diagnostic,
        title: impl Into<String>,
        edits: Vec<Edit>,
    ) -> Diagnostic {
        found.with_optional_fix(title, Some(edits).filter(|edits| self.runs_after(edits)))
    }

    pub fn option(&self, name: &str) -> Option<&'a GivenOption> {
        self.read.reading.option(name)
    }

    /// The first of `options` that is given, or else the start of the script.
    pub fn span_of(&self, options: &[&str]) -> Span {
        self.read.span_of(options)
    }

    /// Whether a comment shows sbatch being run with one of these spellings of an option.
    pub fn leaves_to_command_line(&self, spellings: &[&str]) -> bool {
        let mut usages = self.lines.iter().filter_map(|line| line.text.split_once("sbatch "));
        usages.any(|(_, rest)| spellings.iter().any(|spelling| rest.contains(spelling)))
    }

    pub fn asks_for_gpus(&self) -> bool {
        let Request { tres_per_job, tres_per_node, tres_per_socket, tres_per_task, .. } = self.request;
        let is_given = |tres: &String| tres.contains("gpu") && !tres.ends_with(":0");
        match &self.placed {
            Some(placed) => placed.allocation.resources.gpus > 0,
            None => {
                let all = [tres_per_job, tres_per_node, tres_per_socket, tres_per_task];
                self.request.sharing == Sharing::Exclusive || all.into_iter().flatten().any(is_given)
            }
        }
    }

    /// The first of the job's partitions where it can be preempted.
    pub fn risky_partition(&self) -> Option<PartitionId> {
        let mut partitions = self.placed.as_ref()?.job.partitions.iter().copied();
        partitions.find(|&id| self.site.partition_kind(id) == PartitionKind::Risk)
    }

    /// Whether a line that does more than comment or print holds one of `words`, which are in lower case and
    /// separated by spaces.
    pub fn mentions(&self, words: &str) -> bool {
        words.split_whitespace().any(|word| self.code.contains(word))
    }

    pub fn calls(&self) -> impl DoubleEndedIterator<Item = &Call> {
        self.body.calls.iter()
    }

    /// The commands that may take long.
    pub fn work(&self) -> impl DoubleEndedIterator<Item = &Call> {
        self.calls().filter(|call| call.is_work())
    }

    /// Whether it runs shell code that cannot be seen from here, and that could do anything.
    pub fn runs_unknown_code(&self) -> bool {
        !self.body.is_complete || self.calls().any(Call::hides_commands)
    }

    /// Line `number` without its indentation.
    pub fn line_span(&self, number: u32) -> Span {
        let line = self.lines.get((number as usize).saturating_sub(1)).or(self.lines.last());
        line.map_or(0..0, |line| line.end() - line.text.trim_start().len()..line.end())
    }

    /// From line `number` to the end of the last line that a backslash joins to it.
    pub fn command_span(&self, number: u32) -> Span {
        let first = self.line_span(number);
        let mut rest = self.lines.iter().skip((number as usize).saturating_sub(1));
        first.start..rest.find(|line| !line.text.ends_with('\\')).map_or(first.end, Line::end)
    }

    /// Where `text` is written in the command that starts on line `number`.
    pub fn find(&self, number: u32, text: &str) -> Option<Span> {
        let command = self.command_span(number);
        let start = command.start + self.text[command].find(text)?;
        Some(start..start + text.len())
    }

    /// As [`Self::find`], or else the line.
    pub fn word_span(&self, number: u32, text: &str) -> Span {
        self.find(number, text).unwrap_or_else(|| self.line_span(number))
    }
}

fn only_prints(line: &str) -> bool {
    line.trim_start().starts_with("echo ")
        && !line.contains(['|', '>', ';', '&', '`'])
        && !line.contains("$(")
}

pub fn replace(span: Span, text: impl Into<String>) -> Vec<Edit> {
    vec![Edit { span, text: text.into() }]
}

pub fn insert(offset: usize, text: impl Into<String>) -> Vec<Edit> {
    replace(offset..offset, text)
}

pub fn is_inside(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
