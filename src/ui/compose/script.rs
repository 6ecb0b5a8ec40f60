//! The middle of the Compose view: the editor, what is wrong with the script, and its command line.

use std::rc::Rc;

use yew::prelude::*;

use super::editor::{Editor, Findings};
use super::files::Toolbar;
use super::findings;
use crate::diagnostic::Span;
use crate::ui::components::{Button, Card, Look, Same, TextField};
use crate::ui::explanation;
use crate::ui::state::{Action, Store, on, use_store};

#[derive(PartialEq, Properties)]
pub struct ScriptProps {
    pub findings: Rc<Findings>,
}

#[component]
pub fn Script(ScriptProps { findings }: &ScriptProps) -> Html {
    let store = use_store();
    let selection = use_state(|| None::<Rc<Span>>);
    let select = {
        let selection = selection.setter();
        Callback::from(move |span| selection.set(Some(Rc::new(span))))
    };
    html! {
        <Card title="Script" class="script" actions={html! { <Toolbar /> }}>
            { replaced(&store) }
            <Editor
                label="Job script"
                text={store.draft.script.clone()}
                rewrites={store.rewrites}
                site={Same(store.site.clone())}
                onchange={on(&store, Action::Type)}
                findings={findings.clone()}
                selection={(*selection).clone()}
            />
            { findings::list(&store, findings, &select) }
            if store.is_loaded { { explanation::panel(&store) } }
            { command_line(&store) }
        </Card>
    }
}

/// Offers back the user's own script after a file or a template has taken its place.
fn replaced(store: &Store) -> Html {
    html! {
        if let Some(old) = store.replaced.clone() {
            <div class="replaced">
                <p>{ "This replaced your own script." }</p>
                <Button
                    label="Bring it back"
                    look={Look::Quiet}
                    onclick={on(store, move |()| Action::Open { file_name: old.file_name.clone(), script: old.script.clone() })}
                />
            </div>
        }
    }
}

/// The command that the draft stands for, with the parts around the file's name left to fill in.
fn command_line(store: &Store) -> Html {
    let draft = &store.draft;
    html! {
        <div class="command-line">
            <code><span class="faint">{ "$ " }</span>{ "sbatch" }</code>
            <TextField
                label="sbatch options"
                placeholder="options"
                title="Options here override the script's own, as in --time=30"
                value={draft.overrides.clone()}
                onchange={on(store, Action::SetOverrides)}
            />
            <code>{ &draft.file_name }</code>
            <TextField
                label="Script arguments"
                placeholder="arguments"
                title="The script gets these as $1, $2 and so on"
                value={draft.arguments.clone()}
                onchange={on(store, Action::SetArguments)}
            />
        </div>
    }
}
