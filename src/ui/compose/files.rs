//! Getting a script into the page and out of it.

use gloo::timers::callback::Timeout;
use wasm_bindgen_futures::spawn_local;
use web_sys::{FileList, HtmlElement, HtmlInputElement};
use yew::prelude::*;

use crate::input::limits;
use crate::request::decode;
use crate::ui::components::{Button, Icon, Look, Menu, MenuItem};
use crate::ui::draft::FILE_NAME;
use crate::ui::host::host;
use crate::ui::reading::{bytes_of, not_opened};
use crate::ui::share;
use crate::ui::state::{Action, Notice, Store, on, use_store};

const COPIED_MILLISECONDS: u32 = 1500;

#[component]
pub fn Toolbar() -> Html {
    let (store, chooser, is_copied) = (use_store(), use_node_ref(), use_state(|| false));
    let templates: Vec<MenuItem> = (store.site.about.templates.iter().cloned())
        .map(|template| MenuItem {
            title: template.title.into(),
            description: template.description.into(),
            onclick: on(&store, move |()| Action::Open {
                file_name: FILE_NAME.into(),
                script: template.script.clone(),
            }),
        })
        .collect();
    let choose = {
        let chooser = chooser.clone();
        Callback::from(move |()| chooser.cast::<HtmlElement>().iter().for_each(HtmlElement::click))
    };
    let chosen = {
        let store = store.clone();
        move |event: Event| {
            let input: HtmlInputElement = event.target_unchecked_into();
            open_first(&store, input.files());
            // Otherwise choosing the same file again would be no change.
            input.set_value("");
        }
    };
    let copy = {
        let (store, is_copied) = (store.clone(), is_copied.clone());
        Callback::from(move |()| spawn_local(copy(store.clone(), is_copied.setter())))
    };
    let draft = store.draft.clone();
    let download = Callback::from(move |()| host().download(&draft.file_name, &draft.script));
    let tool = |label: &'static str, icon: Icon, onclick: Callback<()>| {
        html! { <Button {label} {icon} icon_only=true look={Look::Quiet} {onclick} /> }
    };
    html! {
        <div class="toolbar">
            <Menu label="Templates" items={templates} />
            { tool("Open a file", Icon::OPEN, choose) }
            { tool("Copy", if *is_copied { Icon::CHECK } else { Icon::COPY }, copy) }
            { tool("Download", Icon::DOWNLOAD, download) }
            <input ref={chooser} type="file" hidden=true onchange={chosen} />
            <span class="unseen" role="status">{ is_copied.then_some("Copied") }</span>
        </div>
    }
}

/// Puts the first of `files` in the editor, or says why not.
pub fn open_first(store: &Store, files: Option<FileList>) {
    let Some(file) = files.and_then(|files| files.item(0)) else { return };
    if file.name().ends_with(share::FILE_ENDING) {
        return share::open_file(store, file);
    }
    let dispatcher = store.dispatcher();
    spawn_local(async move {
        let notify = |notice| dispatcher.dispatch(Action::Notify(notice));
        match bytes_of(&file, limits::SCRIPT).await.map(|bytes| decode(&bytes)) {
            Err(notice) => notify(notice),
            Ok(decoded) if decoded.text.contains('\0') => notify(not_opened(&file, "it is not text")),
            Ok(decoded) => {
                dispatcher.dispatch(Action::Open { file_name: file.name(), script: decoded.text });
                if let Some(diagnostic) = decoded.diagnostic {
                    notify(Notice::new(format!(
                        "{} Download it from here to get it as UTF-8.",
                        diagnostic.message
                    )));
                }
            }
        }
    });
}

async fn copy(store: Store, is_copied: UseStateSetter<bool>) {
    if host().copy(&store.draft.script).await.is_truthy() {
        is_copied.set(true);
        Timeout::new(COPIED_MILLISECONDS, move || is_copied.set(false)).forget();
    } else {
        let message = "The browser did not allow copying. Select the script and copy it by hand.";
        store.dispatch(Action::Notify(Notice::new(message)));
    }
}
