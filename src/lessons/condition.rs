//! One line of a goal or of a nudge's `when`: reading it, and judging it on a world.

use std::rc::Rc;

use regex_lite::Regex;

use super::attempt::{Attempt, Milestone};
use super::fields::{Fact, Field, JOB_FIELDS, Kind, NOW_FIELDS, Source};
use super::unknown;
use crate::advice::scene::{JobReport, own_jobs};
use crate::request::Command;
use crate::sched::{Job, JobState};
use crate::site::Site;
use crate::units::{parse_plain_duration, parse_plain_memory};
use crate::world::{TranscriptEntry, World, as_shown};

const SUBJECTS: [&str; 6] = ["job", "jobs", "latest", "now", "shown", "shell"];
/// Longer operators come first.
const OPERATORS: [&str; 8] = ["!=", "<=", ">=", "!~", "=", "<", ">", "~"];
/// A shell test that takes more than this fails.
const SHELL_EFFORT: u64 = 200_000;

#[derive(Debug, PartialEq)]
pub struct Condition {
    is_negated: bool,
    subject: Subject,
}

#[derive(Debug, PartialEq)]
enum Subject {
    /// At least this many jobs, or tasks of arrays, pass all the tests.
    Jobs(u32, Vec<Test>),
    /// The last job that was submitted in this step passes them, or one of its tasks does.
    Latest(Vec<Test>),
    Now(Vec<Test>),
    /// Commands have printed this at the terminal, in this step.
    Shown(Pattern),
    /// This command succeeds on the login node, in a copy of the world.
    Shell(String),
}

#[derive(Debug, PartialEq)]
struct Test {
    /// A field, or an option of sbatch with its dashes.
    name: String,
    operator: &'static str,
    value: Value,
}

#[derive(Debug, PartialEq)]
enum Value {
    OneOf(Vec<String>),
    Pattern(Pattern),
    Number(f64),
    /// One of the lesson's `[costs]`.
    Cost(String),
}

#[derive(Debug)]
struct Pattern(Regex);

/// All that a condition is judged on.
pub struct Scene<'a> {
    pub world: &'a World,
    pub attempt: &'a Attempt,
    /// Where the present step began.
    pub since: &'a Milestone,
}

impl Condition {
    pub fn read(line: &str, costs: &[&str]) -> Result<Self, String> {
        let is_negated = matches!(first_word(line).0, "no" | "not");
        let (word, rest) = first_word(if is_negated { first_word(line).1 } else { line });
        let tests = |text, fields| read_tests(text, fields, costs);
        let subject = match (word, word.parse(), first_word(rest)) {
            ("job", ..) => Subject::Jobs(1, tests(rest, JOB_FIELDS)?),
            (_, Ok(count), ("jobs", rest)) => Subject::Jobs(count, tests(rest, JOB_FIELDS)?),
            ("jobs", ..) | (_, Ok(_), _) => return Err("to count jobs, write a number and `jobs`".into()),
            ("latest", ..) => Subject::Latest(tests(rest, JOB_FIELDS)?),
            ("now" | "shown" | "shell", ..) if rest.is_empty() => {
                return Err(format!("`{word}` needs more after it"));
            }
            ("now", ..) => Subject::Now(tests(rest, NOW_FIELDS)?),
            ("shown", ..) => Subject::Shown(Pattern::read(rest)?),
            ("shell", ..) => Subject::Shell(rest.to_owned()),
            _ => return Err(unknown("the start of a condition", word, SUBJECTS)),
        };
        Ok(Self { is_negated, subject })
    }

    pub fn holds(&self, scene: &Scene) -> bool {
        let passes = |tests: &[Test], job: &Rc<Job>| scene.first_failure(tests, job).is_none();
        let is_so = match &self.subject {
            Subject::Jobs(count, tests) => {
                let jobs = scene.jobs_for(tests);
                jobs.iter().filter(|job| passes(tests, job)).map(|job| job.count()).sum::<u32>() >= *count
            }
            Subject::Latest(tests) => scene.latest().iter().any(|job| passes(tests, job)),
            Subject::Now(tests) => tests.iter().all(|test| test.accepts(scene, &test.fact(scene, None))),
            Subject::Shown(pattern) => pattern.0.is_match(&scene.shown()),
            Subject::Shell(command) => scene.shell_succeeds(command),
        };
        is_so != self.is_negated
    }

    /// How the step's latest job, now that it is over, falls short of this.
    pub fn near_miss(&self, scene: &Scene) -> Option<String> {
        let (Subject::Jobs(_, tests) | Subject::Latest(tests)) = &self.subject else { return None };
        let latest = scene.latest();
        if self.is_negated || latest.iter().any(|job| !job.is_finished()) || self.holds(scene) {
            return None;
        }
        let (job, (test, fact)) =
            latest.iter().find_map(|job| Some((job, scene.first_failure(tests, job)?)))?;
        Some(format!("Job {} is not quite it: {}.", job.label(), test.complaint(scene, &fact)))
    }
}

impl Scene<'_> {
    pub fn site(&self) -> &Site {
        self.world.simulation().site()
    }

    pub fn was_given(&self, job: &Job) -> bool {
        job.submitted_id() < self.attempt.first_job()
    }

    /// Those that the learner has submitted, unless the tests ask after another user's or given ones.
    fn jobs_for(&self, tests: &[Test]) -> Vec<Rc<Job>> {
        let asks = |name: &str| tests.iter().find(|test| test.name == name);
        let users = match asks("user") {
            Some(test) => {
                let names = self.site().accounts.users.iter().map(|user| &user.name);
                let meant = names.filter(|&name| test.accepts(self, &Fact::Text(name.clone())));
                meant.filter_map(|name| self.site().accounts.user_named(name)).collect()
            }
            None => vec![self.attempt.learner()],
        };
        let jobs = users.into_iter().flat_map(|user| own_jobs(self.world.simulation().controller(), user));
        jobs.filter(|job| asks("given").is_some() || !self.was_given(job)).collect()
    }

    /// One job, or the records of one array.
    fn latest(&self) -> Vec<Rc<Job>> {
        let mut jobs = own_jobs(self.world.simulation().controller(), self.attempt.learner());
        let newest = jobs.iter().map(|job| job.submitted_id()).max().filter(|&id| id >= self.since.next_job);
        jobs.retain(|job| Some(job.submitted_id()) == newest);
        jobs
    }

    fn first_failure<'t>(&self, tests: &'t [Test], job: &Rc<Job>) -> Option<(&'t Test, Fact)> {
        let report = JobReport::of(self.world, job);
        let mut facts = tests.iter().map(|test| (test, test.fact(self, Some(&report))));
        facts.find(|(test, fact)| !test.accepts(self, fact))
    }

    fn shown(&self) -> String {
        let is_same_terminal = self.world.persona() == self.since.session.world().persona();
        let entries =
            self.world.transcript().entries_from(if is_same_terminal { self.since.next_entry } else { 0 });
        let printed = entries.filter_map(|(_, entry)| match entry {
            TranscriptEntry::Output(text) => Some(text.as_str()),
            TranscriptEntry::Typed { .. } => None,
        });
        as_shown(&printed.collect::<String>())
    }

    fn shell_succeeds(&self, command: &str) -> bool {
        self.world.run_aside_as(self.attempt.learner(), command, SHELL_EFFORT).status == Some(0)
    }
}

impl Test {
    fn read(
        name: &str,
        operator: &'static str,
        text: &str,
        kind: Kind,
        costs: &[&str],
    ) -> Result<Self, String> {
        let is_text = matches!(kind, Kind::Text | Kind::State | Kind::YesOrNo);
        let number = |number: Option<f64>, example: &str| {
            number
                .map(Value::Number)
                .ok_or_else(|| format!("`{name}` takes {example}, and `{text}` is not one"))
        };
        let value = match kind {
            _ if operator.contains(if is_text { ['<', '>'] } else { ['~', '~'] }) => {
                return Err(format!("`{name}` cannot be compared with `{operator}`"));
            }
            _ if operator.contains('~') => Value::Pattern(Pattern::read(text)?),
            Kind::Number if costs.contains(&text) => Value::Cost(text.to_owned()),
            Kind::Number => number(text.parse().ok(), "a number or a name from [costs]")?,
            Kind::Duration => number(parse_plain_duration(text).map(|it| it as f64), "a length such as 90m")?,
            Kind::Memory => number(parse_plain_memory(text).map(|it| it as f64), "a size such as 16G")?,
            Kind::YesOrNo if !text.split(',').all(|word| matches!(word, "yes" | "no")) => {
                return Err(format!("`{name}` is `yes` or `no`"));
            }
            _ => Value::OneOf(text.split(',').map(str::to_owned).collect()),
        };
        if let (Kind::State, Value::OneOf(states)) = (kind, &value)
            && let Some(state) = states
                .iter()
                .find(|&state| serde_json::from_value::<JobState>(state.as_str().into()).is_err())
        {
            return Err(format!("`{state}` is not a job's state, such as COMPLETED or OUT_OF_MEMORY"));
        }
        Ok(Self { name: name.to_owned(), operator, value })
    }

    fn field(&self, fields: &'static [Field]) -> Option<&'static Field> {
        fields.iter().find(|field| field.name == self.name)
    }

    fn fact(&self, scene: &Scene, job: Option<&JobReport>) -> Fact {
        match (self.field(if job.is_some() { JOB_FIELDS } else { NOW_FIELDS }).map(|field| field.read), job) {
            (Some(Source::Job(read)), Some(job)) => read(scene, job),
            (Some(Source::Now(read)), _) => read(scene),
            _ => {
                let given = job.and_then(|it| it.job.request.given.get(self.name.trim_start_matches('-')));
                Fact::Text(
                    given.map_or("no", |value| if value.is_empty() { "yes" } else { value }).to_owned(),
                )
            }
        }
    }

    fn bound(&self, scene: &Scene) -> f64 {
        match &self.value {
            Value::Number(number) => *number,
            Value::Cost(name) => scene.attempt.cost(name).unwrap_or_default(),
            _ => 0.0,
        }
    }

    fn accepts(&self, scene: &Scene, fact: &Fact) -> bool {
        let matches = match (fact, &self.value) {
            (Fact::Text(text), Value::OneOf(choices)) => choices.contains(text),
            (Fact::Text(text), Value::Pattern(pattern)) => pattern.0.is_match(text),
            (Fact::Text(_), _) => false,
            (Fact::Number(number), _) => {
                // Two sums of the same prices may differ in their last bits.
                let difference = number - self.bound(scene);
                let sign = if difference.abs() < 1e-6 {
                    '='
                } else if difference < 0.0 {
                    '<'
                } else {
                    '>'
                };
                self.operator.contains(sign)
            }
        };
        matches != self.operator.starts_with('!')
    }

    fn complaint(&self, scene: &Scene, fact: &Fact) -> String {
        let field = self.field(JOB_FIELDS);
        let words = field.map_or_else(|| format!("`{}`", self.name), |field| field.words.to_owned());
        let kind = field.map_or(Kind::Text, |field| field.kind);
        let wanted = match self.operator {
            "<" => "less than ",
            "<=" => "at most ",
            ">" => "more than ",
            ">=" => "at least ",
            "!=" => "anything but ",
            _ => "",
        };
        let (has, needs) = match (fact, &self.value) {
            (Fact::Text(text), _) if kind == Kind::YesOrNo => {
                return format!(
                    "the goal {} its {words}",
                    if text == "yes" { "rules out" } else { "depends on" }
                );
            }
            (Fact::Text(text), Value::OneOf(choices)) => {
                (if text.is_empty() { "missing".to_owned() } else { text.clone() }, choices.join(" or "))
            }
            (Fact::Number(number), _) => (kind.in_words(*number), kind.in_words(self.bound(scene))),
            _ => return format!("its {words} is not what the goal needs"),
        };
        format!("its {words} is {has}, and the goal needs {wanted}{needs}")
    }
}

impl Pattern {
    /// `^` and `$` match at the ends of lines.
    fn read(text: &str) -> Result<Self, String> {
        Regex::new(&format!("(?m){text}"))
            .map(Self)
            .map_err(|error| format!("`{text}` is a bad pattern: {error}"))
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_str() == other.0.as_str()
    }
}

/// `state=COMPLETED gpus>=1 output~"two words"`.
fn read_tests(mut text: &str, fields: &'static [Field], costs: &[&str]) -> Result<Vec<Test>, String> {
    let mut tests = Vec::new();
    while !text.is_empty() {
        let (name, rest) =
            text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '-').unwrap_or(text.len()));
        let Some(operator) = OPERATORS.into_iter().find(|operator| rest.starts_with(operator)) else {
            return Err(format!(
                "`{}` is not a test such as `gpus>=1`, which has no spaces",
                first_word(text).0
            ));
        };
        let rest = &rest[operator.len()..];
        let (value, rest) = match rest.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"').ok_or("a quote is never closed")?,
            None => first_word(rest),
        };
        let kind = match fields.iter().find(|field| field.name == name) {
            Some(field) => field.kind,
            None if name.starts_with("--") && matches!(fields[0].read, Source::Job(_)) => {
                check_option(&name[2..])?;
                Kind::Text
            }
            None => return Err(unknown("a field", name, fields.iter().map(|field| field.name))),
        };
        tests.push(Test::read(name, operator, value, kind, costs)?);
        text = rest.trim_start();
    }
    Ok(tests)
}

/// No job has a misspelt option, so a test of one would give the same answer whatever the learner does.
fn check_option(name: &str) -> Result<(), String> {
    let names = |command: Command| command.documented_options().map(|option| option.name);
    let mut known = [Command::Sbatch, Command::Srun, Command::Salloc].into_iter().flat_map(names);
    let is_of_pyxis = name.contains("container-");
    match is_of_pyxis || known.any(|known| known == name) {
        true => Ok(()),
        false => Err(unknown("an option of sbatch", name, names(Command::Sbatch))),
    }
}

pub fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}
