//! The Learn view: the course, the other lessons, and the learner's progress.

use std::collections::BTreeMap;
use std::rc::Rc;

use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::trainer::{FileButton, Trainer};
use super::{CHEAT_SHEET, DEMO, library, progress};
use crate::lessons::{Catalogue, Lesson, Progress};
use crate::ui::assets;
use crate::ui::components::{Button, Card, Icon, meter};
use crate::ui::host::host;
use crate::ui::state::{Action, Notice, Store, use_store};
use crate::units::count_of;

/// By name or URL. `Err` says why one cannot be opened.
pub type Shelf = BTreeMap<String, Result<Rc<Lesson>, String>>;

#[component]
pub fn Course() -> Html {
    let (store, shelf, redraw) = (use_store(), use_state(|| None::<Rc<Shelf>>), use_force_update());
    use_effect_with((), {
        let shelf = shelf.setter();
        move |()| spawn_local(async move { shelf.set(Some(Rc::new(fetch_all().await))) })
    });
    let Some(shelf) = &*shelf else {
        return html! { <p class="boot" role="status">{ "Fetching the lessons…" }</p> };
    };
    let (course, progress) = (library::course(), progress::current());
    let entry = |name: &String, number| entry(name, number, shelf, &progress);
    html! {
        <div class="learn document stack">
            { introduction(&course, shelf, &progress) }
            <ol class="lessons course" aria-label="The course">
                { for course.iter().enumerate().map(|(index, name)| entry(name, Some(index + 1))) }
            </ol>
            <h2 class="view-title">{ "More, when you need it" }</h2>
            for (title, names) in other_lessons(&course) {
                <section class="stack" aria-label={title.clone()}>
                    <h3>{ title }</h3>
                    <ul class="lessons">{ for names.iter().map(|name| entry(name, None)) }</ul>
                </section>
            }
            <div class="learn-tools">
                { progress_card(&store, &progress, redraw) }
                <Trainer shelf={shelf.clone()} />
            </div>
        </div>
    }
}

async fn fetch_all() -> Shelf {
    let files = assets::folder("lessons").await;
    let built_in = |name: &str| {
        let text = files.as_ref().map_err(String::clone)?.get(&format!("{name}.toml"));
        library::read(name, text.map_or("", String::as_str))
    };
    let demo = Catalogue::built_in().demo;
    let names = library::built_in_names().filter(|name| demo.iter().all(|scene| scene != name));
    let mut shelf: Shelf = names.map(|name| (name.to_owned(), built_in(name))).collect();
    for name in library::course() {
        if !shelf.contains_key(&name) {
            shelf.insert(name.clone(), library::fetch(&name).await);
        }
    }
    shelf
}

/// The built-in lessons that are not in the course, by topic.
fn other_lessons(course: &[String]) -> Vec<(String, Vec<String>)> {
    let Catalogue { topics, demo, .. } = Catalogue::built_in();
    let is_listed =
        |name: &String| demo.contains(name) || topics.iter().any(|topic| topic.lessons.contains(name));
    let unlisted = library::built_in_names().map(String::from).filter(|name| !is_listed(name)).collect();
    let mut groups: Vec<_> = topics.into_iter().map(|topic| (topic.title, topic.lessons)).collect();
    groups.push(("More".to_owned(), unlisted));
    for (_, names) in &mut groups {
        names.retain(|name| !course.contains(name) && library::built_in_names().any(|known| known == name));
    }
    groups.retain(|(_, names)| !names.is_empty());
    groups
}

fn introduction(course: &[String], shelf: &Shelf, progress: &Progress) -> Html {
    let lessons = course.iter().filter_map(|name| shelf.get(name)?.as_ref().ok());
    let minutes: u64 = lessons.map(|lesson| u64::from(lesson.minutes)).sum();
    let left: Vec<&String> = course.iter().filter(|&name| !progress.completed.contains(name)).collect();
    let done = course.len() - left.len();
    let (label, href) = match left.first() {
        Some(next) => (if done == 0 { "Start the course" } else { "Carry on" }, library::href(next)),
        None => ("Get your script and cheat sheet", library::href(CHEAT_SHEET)),
    };
    let title = match library::chosen_course() {
        Some(_) => "Your course",
        None => "From nothing to a checkpointed GPU job",
    };
    html! {
        <div class="introduction">
            <div class="stack">
                <h2>{ title }</h2>
                <p>
                    { format!("{}, about {minutes} minutes. ", count_of(course.len(), "short lesson")) }
                    { "You type real Slurm commands into a simulated cluster, which checks each step. You need no account, and can break nothing." }
                </p>
                <div class="row">
                    <a class="button primary" {href}>{ label }</a>
                    if !left.is_empty() { <a class="button" href={library::href(CHEAT_SHEET)}>{ "Cheat sheet" }</a> }
                    <a class="button" href={library::href(DEMO)}>{ Icon::PLAY.html() }{ "Watch the demo" }</a>
                </div>
            </div>
            <p class="tally">
                <span><strong>{ done }</strong>{ format!(" of {} done", course.len()) }</span>
                { meter(done as f64 / course.len() as f64) }
            </p>
        </div>
    }
}

fn entry(name: &str, number: Option<usize>, shelf: &Shelf, progress: &Progress) -> Html {
    let is_done = progress.completed.contains(name);
    match shelf.get(name) {
        Some(Ok(lesson)) => html! {
            <li class={classes!("card", is_done.then_some("done"))}>
                <span class="lesson-mark">
                    if is_done { { Icon::CHECK.html() }<span class="unseen">{ "Done" }</span> } else { { number } }
                </span>
                <a href={library::href(name)}>{ &lesson.title }</a>
                <span class="small-print">{ format!("{} min", lesson.minutes) }</span>
                <p>{ &lesson.summary }</p>
            </li>
        },
        Some(Err(cause)) => {
            html! { <li class="card"><span class="lesson-mark">{ number }</span><strong>{ name }</strong><p>{ cause }</p></li> }
        }
        None => Html::default(),
    }
}

fn progress_card(store: &Store, progress: &Progress, redraw: UseForceUpdateHandle) -> Html {
    let text = progress.to_json();
    let export = move |()| host().download("sandbatch-progress.json", &text);
    let store = store.clone();
    let import = move |(name, text): (String, String)| {
        let notice = match Progress::read(&text).map(progress::add) {
            Ok(saved) => saved.err(),
            Err(cause) => Some(Notice::new(format!("{name} was not imported: {cause}."))),
        };
        store.dispatch(notice.map_or(Action::DismissNotice, Action::Notify));
        redraw.force_update();
    };
    html! {
        <Card title="Your progress">
            <div class="card-section stack">
                <p>{ format!("{} completed. ", count_of(progress.completed.len(), "lesson")) }{ "It is kept in this browser. To carry it to another, export it." }</p>
                <div class="row">
                    <Button label="Export progress" icon={Icon::DOWNLOAD} onclick={export} />
                    <FileButton label="Import progress" onopen={import} />
                </div>
            </div>
            <div class="card-section stack">
                <p>{ "Passing this laptop on? Resetting deletes all that Sandbatch keeps in this browser: progress, scripts, simulations and imported sites." }</p>
                <div><Button label="Reset this laptop" onclick={|()| host().forget_everything()} /></div>
            </div>
        </Card>
    }
}
