//! Getting a script into the page and out of it.

use gloo::timers::callback::Timeout;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{File, FileList, HtmlElement, HtmlInputElement};
use yew::prelude::*;

use crate::request::{MAX_SCRIPT_BYTES, decode};
use crate::ui::components::{Button, Icon, Look, Menu, MenuItem};
use crate::ui::draft::FILE_NAME;
use crate::ui::host::host;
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
        let file_name = file.name();
        let notify = |text: String| dispatcher.dispatch(Action::Notify(Notice::new(text)));
        match read(&file).await.map(|bytes| decode(&bytes)) {
            Err(cause) => notify(format!("{file_name} was not opened: {cause}.")),
            Ok(decoded) if decoded.text.contains('\0') => {
                notify(format!("{file_name} was not opened: it is not text."))
            }
            Ok(decoded) => {
                dispatcher.dispatch(Action::Open { file_name, script: decoded.text });
                if let Some(diagnostic) = decoded.diagnostic {
                    notify(format!("{} Download it from here to get it as UTF-8.", diagnostic.message));
                }
            }
        }
    });
}

async fn read(file: &File) -> Result<Vec<u8>, &'static str> {
    if file.size() > MAX_SCRIPT_BYTES as f64 {
        return Err("it is larger than any script that sbatch takes");
    }
    let buffer = JsFuture::from(file.array_buffer()).await.map_err(|_| "the browser could not read it")?;
    Ok(js_sys::Uint8Array::new(&buffer).to_vec())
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
