//! Finding lessons, by name or by URL, and opening them.

use std::rc::Rc;

use js_sys::{decode_uri_component, encode_uri_component};
use wasm_bindgen_futures::spawn_local;

use super::bookmark;
use super::state::Command;
use crate::assets::names_in;
use crate::input::limits;
use crate::lessons::{Attempt, Catalogue, Lesson, solved_up_to};
use crate::ui::frame::View;
use crate::ui::host::host;
use crate::ui::state::{Action, Notice, Store};
use crate::ui::{address, assets};

/// Before the name of a lesson that was opened from a file, and so has no address.
pub const FROM_FILE: &str = "file:";

/// The lessons that the address chooses, or else the induction.
pub fn course() -> Vec<String> {
    chosen_course().unwrap_or_else(|| Catalogue::built_in().induction)
}

pub fn chosen_course() -> Option<Vec<String>> {
    let list = address::parameter("course")?;
    let mut names: Vec<String> = Vec::new();
    for name in list.split(',').map(|name| name.trim().to_owned()) {
        if !name.is_empty() && !names.contains(&name) {
            names.push(name);
        }
    }
    Some(names).filter(|names| !names.is_empty())
}

pub fn built_in_names() -> impl Iterator<Item = &'static str> {
    names_in("lessons").filter_map(|file| file.strip_suffix(".toml"))
}

pub fn href(name: &str) -> String {
    format!("{}/{}", View::Learn.fragment(), encode_uri_component(name))
}

pub fn from_route(route: &str) -> String {
    decode_uri_component(route).map_or_else(|_| route.to_owned(), String::from)
}

/// `Err` is a sentence, as for all below.
pub async fn fetch(name: &str) -> Result<Rc<Lesson>, String> {
    let text = match name {
        _ if name.contains('/') || name.ends_with(".toml") => assets::text(name, limits::LESSON).await?,
        _ if built_in_names().any(|known| known == name) => {
            assets::text(&format!("lessons/{name}.toml"), limits::LESSON).await?
        }
        _ => return Err(format!("There is no lesson named {name}.")),
    };
    read(name, &text)
}

pub fn read(name: &str, text: &str) -> Result<Rc<Lesson>, String> {
    Lesson::read(text).map(Rc::new).map_err(|problem| fault(name, &problem))
}

/// Gives the name of its site too.
pub async fn begin(store: &Store, name: &str, lesson: Rc<Lesson>) -> Result<(String, Attempt), String> {
    let (site, files) = match &lesson.site {
        Some(site) => {
            let files = assets::site(&site.value).await;
            (site.value.clone(), files.map_err(|cause| fault(name, &format!("line {}: {cause}", site.line)))?)
        }
        None => (store.home().settings.site.clone(), (*store.home().files).clone()),
    };
    Ok((site, Attempt::begin(lesson, files).map_err(|problem| fault(name, &problem))?))
}

pub fn open(store: &Store, name: String) {
    let store = store.clone();
    spawn_local(async move {
        let lesson = fetch(&name).await;
        start(&store, name, lesson).await;
    });
}

pub async fn start(store: &Store, name: String, lesson: Result<Rc<Lesson>, String>) {
    match async { begin(store, &name, lesson?).await }.await {
        Ok((site, attempt)) => {
            let resumed = bookmark::in_lesson(&name)
                .and_then(|mark| Some((solved_up_to(&attempt, mark.step)?, Some(mark.script))));
            let (attempt, script) = resumed.unwrap_or((attempt, None));
            // Otherwise Back would lead to the address that opens the lesson, and start it again.
            host().replace_fragment(&super::state::first_view(&attempt).fragment());
            store.dispatch(Action::Learn(Command::Begin { name, site, attempt: Box::new(attempt) }));
            script.into_iter().for_each(|script| store.dispatch(Action::SetScript(script)));
        }
        Err(message) => {
            host().replace_fragment(&View::Learn.fragment());
            store.dispatch(Action::Go(View::Learn, String::new()));
            store.dispatch(Action::Notify(Notice::new(message)));
        }
    }
}

fn fault(name: &str, problem: &dyn std::fmt::Display) -> String {
    format!("The lesson {} cannot be opened: {problem}", name.trim_start_matches(FROM_FILE))
}
