//! The middle of the Compose view: the editor, what is wrong with the script, and its command line.

use std::rc::Rc;

use yew::prelude::*;

use super::editor::{Editor, Findings};
use super::files::Toolbar;
use crate::diagnostic::{Diagnostic, Severity, Span, apply_edits, line_of};
use crate::ui::components::{Button, Card, Look, TextField, Tone, prose};
use crate::ui::explanation;
use crate::ui::state::{Action, Store, on, use_store};
use crate::units::count_of;

/// More than this many findings are counted, not listed.
const MOST_LISTED: usize = 50;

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
    let (listed, unlisted) = findings.diagnostics.split_at(findings.diagnostics.len().min(MOST_LISTED));
    html! {
        <Card title="Script" class="script" actions={html! { <Toolbar /> }}>
            { replaced(&store) }
            <Editor
                label="Job script"
                text={store.draft.script.clone()}
                rewrites={store.rewrites}
                site={store.site.clone()}
                onchange={on(&store, Action::Type)}
                findings={findings.clone()}
                selection={(*selection).clone()}
            />
            <p class="unseen" aria-live="polite">{ tally(&findings.diagnostics) }</p>
            if !listed.is_empty() {
                <ul class="findings" aria-label="Findings" tabindex="0">
                    for diagnostic in listed { { finding(&store, findings, diagnostic, &select) } }
                    if !unlisted.is_empty() { <li class="faint">{ format!("and {} more", unlisted.len()) }</li> }
                </ul>
            }
            if store.is_loaded { { explanation::panel(&store) } }
            { command_line(&store) }
        </Card>
    }
}

/// Read out when it changes. The list itself would be read again at every line that is typed.
fn tally(diagnostics: &[Diagnostic]) -> String {
    let count =
        |severity, noun| count_of(diagnostics.iter().filter(|each| each.severity == severity).count(), noun);
    format!("{}, {}", count(Severity::Error, "error"), count(Severity::Warning, "warning"))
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

fn finding(store: &Store, findings: &Rc<Findings>, diagnostic: &Diagnostic, select: &Callback<Span>) -> Html {
    let (tone, severity) = match diagnostic.severity {
        Severity::Error => (Tone::Danger, "Error: "),
        Severity::Warning => (Tone::Warning, "Warning: "),
        Severity::Note => (Tone::Info, "Note: "),
    };
    let span = diagnostic.span.clone();
    let line = (span != (0..0)).then(|| format!("Line {}", line_of(&findings.text, span.start)));
    html! {
        <li data-tone={tone.name()}>
            { tone.icon().html() }
            <div class="stack">
                <strong><span class="unseen">{ severity }</span>{ prose(&diagnostic.message) }</strong>
                <p>
                    if let Some(help) = &diagnostic.help { { prose(help) }{ " " } }
                    { explanation::link(store, &diagnostic.code) }
                </p>
                { fix_button(store, findings, diagnostic) }
            </div>
            if let Some(label) = line {
                <Button {label} look={Look::Quiet} onclick={select.reform(move |()| span.clone())} />
            }
        </li>
    }
}

fn fix_button(store: &Store, findings: &Rc<Findings>, diagnostic: &Diagnostic) -> Option<Html> {
    let (fix, findings) = (diagnostic.fix.clone()?, findings.clone());
    let onclick = on(store, move |()| Action::Rewrite {
        from: findings.text.clone(),
        to: apply_edits(&findings.text, &fix.edits),
    });
    Some(html! { <Button label={fix.title} {onclick} /> })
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
