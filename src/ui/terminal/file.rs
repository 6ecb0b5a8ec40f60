//! The editor that `nano FILE` opens in the drawer.

use std::rc::Rc;

use yew::prelude::*;

use crate::commands::EditRequest;
use crate::session;
use crate::shell::files::path;
use crate::ui::components::{Button, Look, Same};
use crate::ui::compose::Editor;
use crate::ui::frame::View;
use crate::ui::player::{Control, control};
use crate::ui::state::{Action, use_store};

#[derive(PartialEq, Properties)]
pub struct FileEditorProps {
    pub file: EditRequest,
}

/// It stays open, with its text, if the file cannot be saved.
#[component]
pub fn FileEditor(FileEditorProps { file }: &FileEditorProps) -> Html {
    let (store, text) = (use_store(), use_state_eq(|| file.text.clone()));
    let at_top = use_memo((), |()| 0..0);
    let onchange = {
        let text = text.setter();
        Callback::from(move |typed| text.set(typed))
    };
    let action =
        session::Action::SaveEdit { path: file.path.clone(), user: file.user.clone(), text: (*text).clone() };
    let save = control(&store, move |()| Control::SaveFile(action.clone()));
    let compose = {
        let (store, file_name, script) =
            (store.clone(), path::base_name(&file.path).to_owned(), (*text).clone());
        move |()| {
            store.dispatch(Action::Open { file_name: file_name.clone(), script: script.clone() });
            store.dispatch(Action::Show(View::Compose));
        }
    };
    let onkeydown = {
        let save = save.clone();
        move |event: KeyboardEvent| {
            if (event.ctrl_key() || event.meta_key()) && matches!(event.key().as_str(), "s" | "o") {
                event.prevent_default();
                save.emit(());
            }
        }
    };
    html! {
        <div class="file" {onkeydown}>
            <div class="terminal-tools">
                <h2><code>{ &file.path }</code></h2>
                <Button label="Copy to Compose" look={Look::Quiet} onclick={compose} />
                <Button label={if *text == file.text { "Close" } else { "Discard" }} onclick={control(&store, |()| Control::CloseFile)} />
                <Button label="Save and close" title="Ctrl-S" look={Look::Primary} onclick={save} />
            </div>
            <Editor label="File" text={(*text).clone()} rewrites={0} site={Same(store.site.clone())} {onchange} selection={Rc::clone(&at_top)} />
        </div>
    }
}
