//! The dialog that Share opens.

use gloo::events::EventListener;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Element, HtmlElement, HtmlInputElement};
use yew::prelude::*;

use super::opening::open_file;
use super::set_aside::SetAside;
use super::shared::{Shared, script_link};
use crate::format::json;
use crate::session::{Secret, pack, remove_secrets};
use crate::site::SNAPSHOT_FILE;
use crate::ui::components::{Button, Icon, Look, Tone, callout, use_id};
use crate::ui::host::host;
use crate::ui::state::{State, use_store};
use crate::units::{count_of, format_moment_brief, format_number};

/// Browsers take more, but chat programs and ticket systems begin to refuse or cut a link around here.
const MAX_LINK_LENGTH: usize = 32_000;
const SECRETS_LISTED: usize = 5;

#[derive(PartialEq, Properties)]
pub struct ShareDialogProps {
    pub onclose: Callback<()>,
}

/// The session as it was when the dialog opened.
struct Offer {
    summary: String,
    secrets: Vec<Secret>,
    file_name: String,
    file: String,
    /// `Err` says why there is only the file.
    link: Result<String, String>,
    script_link: Option<String>,
}

#[component]
pub fn ShareDialog(props: &ShareDialogProps) -> Html {
    let (store, id, dialog) = (use_store(), use_id(), use_node_ref());
    let (is_cleaned, status) = (use_state(|| false), use_state(|| ""));
    let offer = use_memo(*is_cleaned, |&is_cleaned| Offer::of(&store, is_cleaned));
    use_effect_with((), {
        let (dialog, onclose) = (dialog.clone(), props.onclose.clone());
        move |()| {
            let listener = dialog.cast::<Element>().map(|dialog| {
                host().show_dialog(&dialog);
                EventListener::new(&dialog, "close", move |_| onclose.emit(()))
            });
            move || drop(listener)
        }
    });
    let close = {
        let dialog = dialog.clone();
        Callback::from(move |()| {
            dialog.cast::<Element>().iter().for_each(|dialog| host().close_dialog(dialog))
        })
    };
    let copy = |text: &String| {
        let (text, status) = (text.clone(), status.setter());
        Callback::from(move |()| spawn_local(copy(text.clone(), status.clone())))
    };
    let download = {
        let offer = offer.clone();
        Callback::from(move |()| host().download(&offer.file_name, &offer.file))
    };
    let set_cleaned = {
        let (is_cleaned, status) = (is_cleaned.clone(), status.setter());
        Callback::from(move |()| {
            is_cleaned.set(!*is_cleaned);
            status.set("");
        })
    };
    let is_safe = *is_cleaned || offer.secrets.is_empty();
    let look = |is_next: bool| if is_next && is_safe { Look::Primary } else { Look::Plain };
    let select = |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select();
    html! {
        <dialog class="card share-dialog" ref={&dialog} aria-labelledby={&id}>
            <div class="card-header">
                <h2 id={&id}>{ "Share this session" }</h2>
                <Button label="Close" icon={Icon::CLOSE} icon_only=true look={Look::Quiet} onclick={&close} />
            </div>
            <div class="card-section stack">
                <p>{ &offer.summary }</p>
                if !offer.secrets.is_empty() { { warning(&offer.secrets, *is_cleaned, set_cleaned) } }
                { match &offer.link {
                    Ok(link) => html! {
                        <div class="share-link">
                            <input class="input" aria-label="Link" readonly=true value={link.clone()} onfocus={select} />
                            <Button label="Copy link" icon={Icon::COPY} look={look(true)} onclick={copy(link)} />
                        </div>
                    },
                    Err(cause) => callout(Tone::Info, html! { <p>{ cause }</p> }),
                } }
                <div class="row">
                    <Button label="Download session file" icon={Icon::DOWNLOAD} look={look(offer.link.is_err())} onclick={download} />
                    if let Some(link) = &offer.script_link {
                        <Button label="Copy a short link to the script" onclick={copy(link)} />
                    }
                </div>
                <p class="small-print" role="status">
                    { if status.is_empty() { "Nothing is uploaded. Whoever has the link or the file can read all that it holds." } else { *status } }
                </p>
            </div>
            <div class="card-section stack">
                <FileChooser onopen={&close} />
                <SetAside onopen={close} />
            </div>
        </dialog>
    }
}

impl Offer {
    fn of(state: &State, is_cleaned: bool) -> Self {
        let mut shared = Shared::of(state);
        shared.session = shared.session.without_strangers();
        let mut cleaned = serde_json::to_value(&shared).expect("plain data is always valid JSON");
        let secrets = remove_secrets(&mut cleaned);
        let (file, script) = match cleaned["draft"]["script"].as_str().filter(|_| is_cleaned) {
            Some(script) => (json(&cleaned), script),
            None => (json(&shared), shared.draft.script.as_str()),
        };
        let script_link = script_link(&state.settings, script).filter(|link| link.len() <= MAX_LINK_LENGTH);
        let actions = match shared.session.action_count() {
            0 => String::new(),
            count => format!(", after {}", count_of(count, "action")),
        };
        let queue = match shared.session.setup().site.0.contains_key(SNAPSHOT_FILE) {
            true => {
                " It also holds the real queue, with numbers for the names of other users and their jobs. Accounts may keep theirs."
            }
            false => "",
        };
        let summary = format!(
            "Whoever opens it sees what you see: your script, and {} at {}{actions}.{queue}",
            state.site.about.title,
            format_moment_brief(shared.session.time()),
        );
        Self {
            summary,
            secrets,
            file_name: shared.file_name(),
            link: link(&shared.view, &file),
            file,
            script_link,
        }
    }
}

fn link(view: &str, file: &str) -> Result<String, String> {
    let from_disk =
        "This page was opened from disk, so a link to it would work for nobody else. Send the file.";
    let link = format!("{}#{view}&share={}", host().page_address().ok_or(from_disk)?, pack(file));
    if link.len() > MAX_LINK_LENGTH {
        let length = format_number(link.len() as u64);
        return Err(format!("This session is too long for a link ({length} characters). Send the file."));
    }
    Ok(link)
}

fn warning(secrets: &[Secret], is_cleaned: bool, toggle: Callback<()>) -> Html {
    let count = count_of(secrets.len(), "possible secret");
    let (tone, heading, label, look) = match is_cleaned {
        true => {
            (Tone::Good, format!("{count} left out. Your own copy is unchanged."), "Put back", Look::Plain)
        }
        false => {
            (Tone::Warning, format!("This would share {count}."), "Remove from what is shared", Look::Primary)
        }
    };
    let content = html! {
        <>
            <p><strong>{ heading }</strong></p>
            <ul class="share-secrets">
                for secret in secrets.iter().take(SECRETS_LISTED) {
                    <li><code>{ secret.hint() }</code>{ format!(" looks like {}", secret.kind) }</li>
                }
                if secrets.len() > SECRETS_LISTED { <li>{ format!("and {} more", secrets.len() - SECRETS_LISTED) }</li> }
            </ul>
            <div class="row"><Button {label} {look} onclick={toggle} /></div>
        </>
    };
    callout(tone, content)
}

async fn copy(text: String, status: UseStateSetter<&'static str>) {
    let is_copied = host().copy(&text).await.is_truthy();
    status.set(if is_copied {
        "Copied."
    } else {
        "The browser did not allow copying. Copy the link by hand."
    });
}

#[derive(PartialEq, Properties)]
pub struct OpenerProps {
    /// Called when a session is about to open.
    pub onopen: Callback<()>,
}

#[component]
fn FileChooser(props: &OpenerProps) -> Html {
    let (store, input) = (use_store(), use_node_ref());
    let choose = {
        let input = input.clone();
        move |()| input.cast::<HtmlElement>().iter().for_each(HtmlElement::click)
    };
    let onchange = props.onopen.reform(move |event: Event| {
        let files = event.target_unchecked_into::<HtmlInputElement>().files();
        files.and_then(|files| files.item(0)).into_iter().for_each(|file| open_file(&store, file));
    });
    html! {
        <div class="share-item">
            <p>{ "Were you sent a session file?" }</p>
            <Button label="Open session file" icon={Icon::OPEN} onclick={choose} />
            <input ref={input} type="file" accept=".json" hidden=true {onchange} />
        </div>
    }
}
