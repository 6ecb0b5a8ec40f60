//! Takes pasted text and dropped files, and shows what would come of them.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::timers::callback::Timeout;
use wasm_bindgen_futures::spawn_local;
use web_sys::{File, FileList, HtmlElement, HtmlInputElement, HtmlTextAreaElement};
use yew::prelude::*;

use super::report;
use crate::import::{Input, import, unpack};
use crate::input::limits;
use crate::ui::components::{Button, Card, Icon, Look, use_file_drop, use_id};
use crate::ui::reading::{bytes_of, not_opened};
use crate::ui::state::{Action, Store, use_store};

/// The name under which the text box's lines are reported.
const PASTED: &str = "pasted text";
const TYPING_PAUSE_MILLISECONDS: u32 = 250;

#[derive(PartialEq, Properties)]
pub struct IntakeProps {
    pub wants_queue: bool,
}

#[derive(Default)]
struct Inputs {
    all: Vec<Input>,
    /// Counts the changes, since the texts are too long to compare.
    revision: u32,
}

enum Change {
    /// Each takes the place of any with its name.
    Add(Vec<Input>),
    Remove(String),
}

impl Reducible for Inputs {
    type Action = Change;

    fn reduce(self: Rc<Self>, change: Change) -> Rc<Self> {
        let (added, removed) = match change {
            Change::Add(inputs) => (inputs, None),
            Change::Remove(name) => (Vec::new(), Some(name)),
        };
        let stays = |old: &&Input| {
            removed.as_ref() != Some(&old.name) && added.iter().all(|new| new.name != old.name)
        };
        let mut all: Vec<Input> = self.all.iter().filter(stays).cloned().collect();
        all.extend(added);
        Rc::new(Self { all, revision: self.revision + 1 })
    }
}

#[component]
pub fn Intake(&IntakeProps { wants_queue }: &IntakeProps) -> Html {
    let (store, inputs, chooser, id) = (use_store(), use_reducer(Inputs::default), use_node_ref(), use_id());
    let pause: Rc<RefCell<Option<Timeout>>> = use_mut_ref(|| None);
    let result = use_memo(inputs.revision, |_| {
        (!inputs.all.is_empty()).then(|| import(&inputs.all, Some(&store.files)))
    });
    let take_files = {
        let (store, inputs) = (store.clone(), inputs.dispatcher());
        Callback::from(move |files| spawn_local(read_files(store.clone(), inputs.clone(), listed(files))))
    };
    use_file_drop(take_files.clone());
    let oninput = {
        let inputs = inputs.dispatcher();
        move |event: InputEvent| {
            let (area, inputs) = (event.target_unchecked_into::<HtmlTextAreaElement>(), inputs.clone());
            pause.replace(Some(Timeout::new(TYPING_PAUSE_MILLISECONDS, move || {
                let pasted = Input { name: PASTED.into(), text: area.value() };
                let is_blank = pasted.text.trim().is_empty();
                inputs.dispatch(if is_blank {
                    Change::Remove(pasted.name)
                } else {
                    Change::Add(vec![pasted])
                });
            })));
        }
    };
    let choose = {
        let chooser = chooser.clone();
        Callback::from(move |()| chooser.cast::<HtmlElement>().iter().for_each(HtmlElement::click))
    };
    let chosen = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        take_files.emit(input.files());
        // Otherwise choosing the same file again would be no change.
        input.set_value("");
    };
    let chip = |input: &Input| {
        let (inputs, name) = (inputs.dispatcher(), input.name.clone());
        let onclick = Callback::from(move |()| inputs.dispatch(Change::Remove(name.clone())));
        let label = format!("Remove {}", input.name);
        html! { <li>{ &input.name }<Button {label} icon={Icon::CLOSE} icon_only=true look={Look::Quiet} {onclick} /></li> }
    };
    let files: Vec<Html> = inputs.all.iter().filter(|input| input.name != PASTED).map(chip).collect();
    let actions = html! { <Button label="Choose files" icon={Icon::OPEN} onclick={choose} /> };
    html! {
        <>
            <Card title="2. Paste or drop it" {actions}>
                <div class="card-section stack">
                    <label class="unseen" for={&id}>{ if wants_queue { "Snapshot" } else { "Cluster description" } }</label>
                    <textarea id={&id} class="input pasted" rows="7" wrap="off" spellcheck="false" autocapitalize="off"
                        placeholder="Paste here, prompts and all" {oninput} />
                    <input ref={chooser} type="file" multiple=true hidden=true onchange={chosen} />
                    if !files.is_empty() { <ul class="chips" aria-label="Files">{ for files }</ul> }
                </div>
            </Card>
            <div aria-live="polite">{ (*result).as_ref().map(|result| report::card(&store, result, wants_queue)) }</div>
        </>
    }
}

/// The list itself lasts only as long as its event.
fn listed(files: Option<FileList>) -> Vec<File> {
    files.iter().flat_map(|files| (0..files.length()).filter_map(|index| files.item(index))).collect()
}

async fn read_files(store: Store, inputs: UseReducerDispatcher<Inputs>, files: Vec<File>) {
    let size = files.iter().map(|file| file.size()).sum::<f64>() as usize;
    let fits = limits::SITE_FILES.check(files.len()).and(limits::IMPORT.check(size));
    if let (Err(refusal), Some(largest)) = (fits, files.iter().max_by_key(|file| file.size() as u64)) {
        return store.dispatch(Action::Notify(not_opened(largest, &refusal)));
    }
    let mut read = Vec::new();
    for file in files {
        match bytes_of(&file, limits::IMPORT).await {
            Ok(bytes) => read.extend(unpack(&file.name(), bytes)),
            Err(notice) => store.dispatch(Action::Notify(notice)),
        }
    }
    if !read.is_empty() {
        inputs.dispatch(Change::Add(read));
    }
}
