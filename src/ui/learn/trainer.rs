//! For trainers: opening their own lessons, and putting a course together.

use std::rc::Rc;

use wasm_bindgen_futures::spawn_local;
use web_sys::{HtmlElement, HtmlInputElement};
use yew::prelude::*;

use super::course::Shelf;
use super::library;
use crate::input::{limits, text_of};
use crate::ui::components::{Button, Card, Choice, Disclosure, Icon, Look, Select, TextField};
use crate::ui::host::host;
use crate::ui::reading::bytes_of;
use crate::ui::state::{Action, use_store};

#[derive(PartialEq, Properties)]
pub struct TrainerProps {
    pub shelf: Rc<Shelf>,
}

#[component]
pub fn Trainer(TrainerProps { shelf }: &TrainerProps) -> Html {
    let (store, url, course) = (use_store(), use_state(String::new), use_state(library::course));
    let open_file = {
        let store = store.clone();
        move |(name, text): (String, String)| {
            let (store, name) = (store.clone(), format!("{}{name}", library::FROM_FILE));
            spawn_local(
                async move { library::start(&store, name.clone(), library::read(&name, &text)).await },
            );
        }
    };
    let (address, set_url) = (url.trim().to_owned(), url.setter());
    let open_url = {
        let address = address.clone();
        move |()| library::open(&store, address.clone())
    };
    // A comma would split it in two in the course's link.
    let add_url = edit(&course, move |names, ()| names.push(address.replace(',', "%2C")));
    let unchosen = shelf.keys().filter(|&name| !course.contains(name));
    let choices = unchosen.map(|name| Choice::new(name, &title_of(shelf, name)));
    let choices: Vec<Choice> = std::iter::once(Choice::new("", "Choose…")).chain(choices).collect();
    let link = host().course_link(&course.join(","));
    let copied = use_state_eq(String::new);
    let copy = {
        let (link, copied) = (link.clone(), copied.setter());
        move |()| {
            let (link, copied) = (link.clone(), copied.clone());
            spawn_local(async move {
                if host().copy(&link).await.is_truthy() {
                    copied.set(link);
                }
            });
        }
    };
    let copy_icon = if *copied == link { Icon::CHECK } else { Icon::COPY };
    html! {
        <Card title="For trainers" class="trainer">
            <div class="card-section stack">
                <p>{ "A lesson is one TOML file. Open your own from your computer, or from a link." }</p>
                <div><FileButton label="Open a lesson file" onopen={open_file} /></div>
                <div class="row address">
                    <TextField label="A lesson's link" placeholder="https://…/lesson.toml" value={(*url).clone()} onchange={move |text| set_url.set(text)} />
                    <Button label="Open" disabled={url.trim().is_empty()} onclick={open_url} />
                    <Button label="Add to my course" disabled={url.trim().is_empty()} onclick={add_url} />
                </div>
            </div>
            <Disclosure title="Choose and order a course" summary={format!("{} chosen", course.len())}>
                <ol class="chosen">{ for (0..course.len()).map(|index| chosen(&course, index, shelf)) }</ol>
                <Select label="Add a lesson" value="" {choices} onchange={edit(&course, |names, name| names.push(name))} />
                if !course.is_empty() {
                    <p>{ "Send your learners this link:" }</p>
                    <a class="verbatim" href={link.clone()}>{ link }</a>
                    <div><Button label="Copy the link" icon={copy_icon} onclick={copy} /></div>
                }
            </Disclosure>
            <Disclosure title="A room with no wifi">
                <p>
                    { "Have everyone open this page beforehand. Over HTTPS, it then works offline with every lesson. Or hand out " }
                    <code>{ "sandbatch.html" }</code>{ " on a USB stick: " }<code>{ "scripts/package" }</code>
                    { " builds that one file, with your own course in it." }
                </p>
            </Disclosure>
        </Card>
    }
}

fn chosen(course: &UseStateHandle<Vec<String>>, index: usize, shelf: &Shelf) -> Html {
    let (title, count) = (title_of(shelf, &course[index]), course.len());
    let tool = |label: String, icon, onclick: Callback<()>| html! { <Button {label} {icon} icon_only=true look={Look::Quiet} {onclick} /> };
    html! {
        <li key={course[index].clone()}>
            <span>{ &title }</span>
            { tool(format!("Move {title} up"), Icon::UP, edit(course, move |names, ()| names.swap(index, index.saturating_sub(1)))) }
            { tool(format!("Move {title} down"), Icon::CHEVRON, edit(course, move |names, ()| names.swap(index, (index + 1).min(count - 1)))) }
            { tool(format!("Remove {title}"), Icon::CLOSE, edit(course, move |names, ()| drop(names.remove(index)))) }
        </li>
    }
}

/// A course has no lesson twice.
fn edit<T: 'static>(
    course: &UseStateHandle<Vec<String>>,
    change: impl Fn(&mut Vec<String>, T) + 'static,
) -> Callback<T> {
    let course = course.clone();
    Callback::from(move |value| {
        let (mut names, mut seen) = ((*course).clone(), std::collections::BTreeSet::new());
        change(&mut names, value);
        names.retain(|name| !name.is_empty() && seen.insert(name.clone()));
        course.set(names);
    })
}

fn title_of(shelf: &Shelf, name: &str) -> String {
    shelf
        .get(name)
        .and_then(|lesson| Some(lesson.as_ref().ok()?.title.clone()))
        .unwrap_or_else(|| name.to_owned())
}

#[derive(PartialEq, Properties)]
pub struct FileButtonProps {
    pub label: AttrValue,
    /// With the file's name and text.
    pub onopen: Callback<(String, String)>,
}

#[component]
pub fn FileButton(props: &FileButtonProps) -> Html {
    let (dispatcher, chooser, onopen) = (use_store().dispatcher(), use_node_ref(), props.onopen.clone());
    let onclick = {
        let chooser = chooser.clone();
        move |()| chooser.cast::<HtmlElement>().iter().for_each(HtmlElement::click)
    };
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let Some(file) = input.files().and_then(|files| files.item(0)) else { return };
        // Otherwise choosing the same file again, as a trainer does after each edit, would be no change.
        input.set_value("");
        let (dispatcher, onopen) = (dispatcher.clone(), onopen.clone());
        spawn_local(async move {
            match bytes_of(&file, limits::LESSON).await {
                Ok(bytes) => onopen.emit((file.name(), text_of(bytes))),
                Err(notice) => dispatcher.dispatch(Action::Notify(notice)),
            }
        });
    };
    html! { <><Button label={&props.label} icon={Icon::OPEN} {onclick} /><input ref={chooser} type="file" hidden=true {onchange} /></> }
}
