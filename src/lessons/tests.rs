use std::rc::Rc;

use expect_test::expect;

use super::demo::FRAMES_IN_A_WAIT;
use super::*;
use crate::assets::files_in;
use crate::session::{Action, Focus, Player};
use crate::site::{DEFAULT_SITE, Site, built_in, built_in_names};

fn source(name: &str) -> String {
    files_in("lessons").unwrap().remove(&format!("{name}.toml")).unwrap_or_else(|| panic!("no lesson {name}"))
}

fn begin(text: &str) -> Result<Attempt, Problem> {
    let lesson = Lesson::read(text)?;
    let site = built_in(lesson.site.as_ref().map_or(DEFAULT_SITE, |site| &site.value)).unwrap();
    Attempt::begin(Rc::new(lesson), site)
}

/// A learner at a built-in lesson, on an empty cluster.
struct Desk {
    attempt: Attempt,
    player: Player,
    script: Script,
}

impl Desk {
    fn at(name: &str) -> Self {
        Self::with(&source(name).replace("load = \"quiet\"", ""))
    }

    fn with(text: &str) -> Self {
        let mut attempt = begin(text).unwrap();
        let (player, script) = attempt.restart_step(0);
        Self { attempt, player, script }
    }

    fn play(&mut self, moves: &[&str]) -> &mut Self {
        let moves: Vec<_> =
            moves.iter().map(|line| OnLine { line: 1, value: Move::read(line).unwrap() }).collect();
        let mut performance = Performance::of(&moves);
        while performance.next_move().is_some() {
            performance.play_next(&self.attempt, &mut self.player, &mut self.script).unwrap();
            self.rest();
        }
        self
    }

    fn rest(&mut self) {
        while self.player.is_moving() {
            self.player.advance(1000, &|| true);
        }
        self.attempt.judge(self.player.session(), &mut self.script);
    }

    fn is_complete(&self) -> bool {
        self.attempt.step().is_none()
    }

    fn nudge(&self) -> String {
        self.attempt.nudge(self.player.session().world()).unwrap_or_default()
    }
}

/// In several tests, so that they run side by side.
fn prove(part: usize) {
    for (name, text) in files_in("lessons").unwrap().into_iter().skip(part).step_by(2) {
        let attempt = begin(&text).unwrap_or_else(|problem| panic!("{name}: {problem}"));
        let report = check(&attempt);
        assert_eq!(report.problems, [], "{name}:\n{}", report.log);
        assert!(!report.nudges.is_empty(), "{name} has no wrong answer");
        assert!(report.nudges.iter().all(Option::is_some), "{name} lacks a nudge:\n{}", report.log);
    }
}

#[test]
fn solutions_pass_and_idling_and_wrong_answers_fail_in_half_the_lessons() {
    prove(0);
}

#[test]
fn solutions_pass_and_idling_and_wrong_answers_fail_in_the_other_half() {
    prove(1);
}

#[test]
fn the_induction_is_ten_lessons_on_one_site_in_an_hour() {
    let induction = Catalogue::built_in().induction;
    let lessons: Vec<Lesson> = induction.iter().map(|name| Lesson::read(&source(name)).unwrap()).collect();
    assert_eq!(lessons.len(), 10);
    assert!(lessons.iter().map(|lesson| lesson.minutes).sum::<u32>() <= 60);
    assert!(lessons.iter().all(|lesson| lesson.site.as_ref().unwrap().value == DEFAULT_SITE));
}

#[test]
fn the_catalogue_lists_each_lesson_once() {
    let Catalogue { topics, demo, .. } = Catalogue::built_in();
    let names = topics.into_iter().flat_map(|topic| topic.lessons).chain(demo);
    let mut listed: Vec<String> = names.map(|name| name + ".toml").collect();
    listed.sort();
    assert_eq!(listed, files_in("lessons").unwrap().into_keys().collect::<Vec<_>>());
}

#[test]
fn the_first_formats_still_open() {
    let report = check(&begin(include_str!("../../tests/formats/lesson-1.toml")).unwrap());
    assert_eq!(report.problems, []);
    assert_eq!(report.nudges, [Some("It needs more time.".to_owned())]);

    let progress = Progress::read(include_str!("../../tests/formats/progress-1.json")).unwrap();
    assert!(progress.completed.contains("first-job") && progress.script.is_some());
    assert_eq!(Progress::read(&progress.to_json()), Ok(progress));
    assert!(Progress::read(r#"{"format":2}"#).unwrap_err().contains("newer"));
    assert!(Progress::read(r#"{"format":1,"draft":{}}"#).is_err());
}

#[test]
fn the_example_in_the_manual_passes() {
    let manual = include_str!("../../docs/lessons.md");
    let example = manual.split("```toml\n").nth(1).unwrap().split("```\n").next().unwrap();
    assert_eq!(check(&begin(example).unwrap()).problems, []);
    let fields = fields::JOB_FIELDS.iter().chain(fields::NOW_FIELDS).map(|field| field.name);
    assert_eq!(fields.filter(|name| !manual.contains(&format!("`{name}`"))).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn any_right_way_passes() {
    let ways: [(&str, &[&str]); 6] = [
        ("gpu", &["$ sbatch --gres=gpu:1 --wait train.sh"]),
        ("gpu", &["$ sed -i '2a #SBATCH -G 1' train.sh", "submit", "wait"]),
        ("timeout", &["set --time=400", "$ sbatch train.sh", "$ sleep 6h"]),
        ("watch-and-cancel", &["$ scancel --name=vit", "$ sacct"]),
        ("why-waiting", &["$ scancel --me", "$ sbatch -p 3090 train.sh", "wait"]),
        ("backfill", &["set --time=100", "submit", "wait"]),
    ];
    for (name, moves) in ways {
        assert!(Desk::at(name).play(moves).is_complete(), "{name}: {moves:?}");
    }
}

#[test]
fn a_goal_can_ask_for_a_job_of_anyone_else() {
    let step = "[[step]]\ntitle = 'a'\ntext = 'b'\ngoal = 'job user!=alice'\nsolution = 'submit'";
    let mut desk = Desk::with(&format!("format = 1\ntitle = 'Others'\n{step}"));
    assert!(!desk.play(&["$ sbatch --wrap true"]).is_complete());
    assert!(desk.play(&["user bob", "$ sbatch --wrap true"]).is_complete());
}

#[test]
fn typing_the_answer_is_not_doing_it() {
    assert!(!Desk::at("gpu").play(&["$ echo sbatch --gpus=1 train.sh COMPLETED"]).is_complete());
    let mut desk = Desk::at("timeout");
    assert!(!desk.play(&["replace runtime=5h => runtime=5m", "submit", "wait"]).is_complete());
}

#[test]
fn a_miss_that_the_author_did_not_foresee_is_explained() {
    let mut desk = Desk::at("budget");
    desk.attempt.skip(desk.player.session(), &mut desk.script);
    desk.play(&["set --gpus=1", "submit"]);
    assert_eq!(desk.nudge(), "");
    expect!["Job 1500000 is not quite it: its cost is 1870.96, and the goal needs at most 843.92."]
        .assert_eq(&desk.play(&["wait"]).nudge());
}

#[test]
fn costs_follow_the_site() {
    let text = |source: &str| {
        let mut attempt = begin(source).unwrap();
        let (player, _) = attempt.restart_step(0);
        attempt.fill("{{budget}} {{unit}}", player.session().world(), |cost| format!("{cost:.2}"))
    };
    assert_eq!(text(&source("budget")), "843.92 units");
    let dearer = "set = ['PartitionName=3090 TRESBillingWeights=GRES/gpu=500']\n[costs]";
    assert_eq!(text(&source("budget").replace("[costs]", dearer)), "2000.00 units");
}

#[test]
fn going_back_takes_steps_back_but_never_the_preparation() {
    let mut desk = Desk::at("watch-and-cancel");
    desk.play(&["$ scancel {{job vit}}"]);
    assert_eq!(desk.attempt.step_index(), 3);
    let mut session = desk.player.session().clone();
    while session.can_step_back() {
        session.step_back(Focus::Everything);
    }
    desk.attempt.judge(&session, &mut desk.script);
    assert_eq!(desk.attempt.step_index(), 0);
    assert_eq!(session.world().simulation().controller().active_jobs().count(), 2);
}

#[test]
fn the_editor_and_its_file_stay_the_same() {
    let mut desk = Desk::at("first-job");
    desk.play(&["replace Goodbye => Farewell", "$ sed -i s/Hello/Hi/ hello.sh"]);
    assert!(desk.script.text.contains("Farewell") && desk.script.text.contains("Hi from"));

    let mut desk = Desk::at("partitions");
    desk.player.act(Action::WriteFile { path: "job.sh".into(), text: "uploaded".into() });
    desk.rest();
    assert_eq!(desk.play(&["$ true"]).script.text, "uploaded");
}

#[test]
fn a_bad_lesson_gets_its_line_and_cause() {
    const GOOD: &str = "format = 1\ntitle = 'T'\n#\n[[step]]\ntitle = 'S'\ntext = '''\nOne\nTwo\n'''\n\
                        goal = '''\njob\njob gpus=1\n'''\nsolution = '$ sbatch -G 1 --wrap true'\n";
    let fault = |(old, new): (&str, &str)| {
        let problems = begin(&GOOD.replacen(old, new, 1)).map(|attempt| check(&attempt).problems);
        let problem = problems.map_or_else(Some, |problems| problems.first().cloned()).expect(new);
        format!("{}\n", problem.to_string().split(", expected").next().unwrap())
    };
    assert_eq!(check(&begin(GOOD).unwrap()).problems, []);
    assert_eq!(check(&begin(&format!("\u{feff}{}", GOOD.replace('\n', "\r\n"))).unwrap()).problems, []);
    let changes = [
        ("format = 1", ""),
        ("format = 1", "format = 2\nlater = true"),
        ("#", "colour = 'red'"),
        ("#", "user = 'nobody'"),
        ("#", "prepare = 'sbatch missing.sh'"),
        ("#", "prepare = 'sleep 100d'"),
        ("#", "costs.dear = '--partition=nowhere'"),
        ("Two", "{{login}}"),
        ("gpus=1", "gpu=1"),
        ("gpus=1", "--exlusive=no"),
        ("gpus=1", "gpus = 1"),
        ("gpus=1", "state=DONE"),
        ("gpus=1", "limit>5"),
        ("gpus=1", "output~("),
        ("gpus=1", "name<a"),
        ("gpus=1", "gpus=2"),
        ("job\njob gpus=1", "no job"),
        ("$ sbatch", "sumbit"),
        ("solution", "wrong"),
        ("solution", "open = 'x.sh'\nsolution"),
        ("solution", "wrong = '$ sbatch -G 1 --wrap false'\nsolution"),
        ("sbatch -G 1 --wrap true", "sleep infinity"),
    ];
    expect![[r#"
        line 1: the file must begin with `format = 1`
        line 1: this needs a newer Sandbatch; this one reads `format = 1`
        line 3: unknown field `colour`
        line 3: There is no user named nobody here. Choose one of alice, bob, carol, dave, erin, frank, admin.
        line 3: `prepare` failed with status 1. sbatch: error: Unable to open file missing.sh
        line 3: `prepare` does not end, or takes too long
        line 3: a job with these options has no cost. The partition "nowhere" is not in this cluster description.
        line 8: `login` is not a name that text can use; choose from job, login_host, ondemand_url, site, unit, user
        line 12: `gpu` is not a field; did you mean `gpus`?
        line 12: `exlusive` is not an option of sbatch; did you mean `exclusive`?
        line 12: `gpus` is not a test such as `gpus>=1`, which has no spaces
        line 12: `DONE` is not a job's state, such as COMPLETED or OUT_OF_MEMORY
        line 12: `limit` takes a length such as 90m, and `5` is not one
        line 12: `(` is a bad pattern: found open group without closing ')'
        line 12: `name` cannot be compared with `<`
        line 5: step 1: its solution does not meet its goal. Job 1500000 is not quite it: its number of GPUs is 1, and the goal needs 2.
        line 5: doing nothing completes the lesson
        line 14: `sumbit` is not a move; did you mean `submit`?
        line 5: this step has a `goal`, so it needs a `solution`
        line 14: there is no file x.sh to open
        line 14: this wrong answer meets the goal
        line 14: this move never ends
    "#]].assert_eq(&changes.map(fault).concat());
}

#[test]
fn no_damage_to_a_lesson_makes_its_reader_panic() {
    let text = include_str!("../../tests/formats/lesson-1.toml");
    let cuts = (0..text.len()).step_by(13);
    let refused = cuts.filter(|&at| Lesson::read(&format!("{}é\"{}", &text[..at], &text[at + 1..])).is_err());
    assert!(refused.count() > 50);
}

#[test]
fn the_demo_repeats_itself_exactly() {
    let scenes: Vec<Attempt> =
        Catalogue::built_in().demo.iter().map(|name| begin(&source(name)).unwrap()).collect();
    let waits = scenes.iter().flat_map(|scene| &scene.lesson.steps).flat_map(|step| &step.solution);
    let frames =
        waits.filter(|next| matches!(next.value, Move::WaitFor(_))).count() * FRAMES_IN_A_WAIT as usize;
    let mut demo = Demo::new(scenes);
    let mut round = || {
        let (mut states, mut was_backfilled, mut was_preempted) = (Vec::new(), false, false);
        for _ in 0..frames {
            states.push((demo.step().line, demo.session().position(), demo.session().world().effort()));
            was_backfilled |= demo.blocks().iter().any(|block| block.job.backfilled);
            was_preempted |= demo.blocks().iter().any(|block| block.job.preemption.is_some());
            demo.next_frame();
        }
        assert!(was_backfilled && was_preempted);
        states
    };
    assert_eq!(round(), round());
}

#[test]
fn each_site_has_a_cheat_sheet_with_its_own_addresses() {
    for name in built_in_names() {
        let site = Site::read(&built_in(name).unwrap(), &[]).site;
        let sheet = cheat_sheet(&site);
        assert!(sheet.contains(&format!("ssh USER@{}", site.about.login_host)), "{name}");
        assert!(site.about.ondemand_url.iter().all(|url| sheet.contains(url)), "{name}");
    }
    assert!(cheat_sheet(&Site::aisurrey()).contains("| `3090_risk` | RTX 3090, 24 GB | 3 d, preemptible |"));
}

#[test]
fn the_cheat_sheet_shows_a_quota_below_a_gigabyte() {
    let mut site = Site::aisurrey();
    let quota = site.about.storage[0].quota.get_or_insert_default();
    quota.soft_size = Some(crate::site::Size { bytes: 500_000_000, base: 1000 });
    assert!(cheat_sheet(&site).contains("The quota is 500 MB."));
}

#[test]
fn a_lesson_can_be_resumed_at_any_step() {
    let attempt = begin(&source("first-job").replace("load = \"quiet\"", "")).unwrap();
    let steps = attempt.lesson.steps.len();
    for index in 0..steps {
        assert_eq!(solved_up_to(&attempt, index).map(|it| it.step_index()), Some(index));
    }
    assert!(solved_up_to(&attempt, steps + 1).is_none());
}
