//! The terminal: a drawer under every view. Shut, it is only its prompt.

mod file;
mod input;
mod line;
mod screen;

use web_sys::HtmlElement;
use yew::prelude::*;

use self::file::FileEditor;
use self::input::Input;
use self::screen::Screen;
use super::components::{Button, Icon, Look, use_page_attribute};
use super::player::{Control, act, control};
use super::state::{Store, use_store};
use crate::session::Action;
use crate::units::format_moment_as;

#[derive(PartialEq, Properties)]
pub struct TerminalProps {
    /// It is all that the page shows, so it is always open.
    #[prop_or_default]
    pub is_alone: bool,
}

#[component]
pub fn Terminal(&TerminalProps { is_alone }: &TerminalProps) -> Html {
    let (store, is_open, field) = (use_store(), use_state_eq(|| is_alone), use_node_ref());
    let set_open = {
        let is_open = is_open.setter();
        Callback::from(move |open| is_open.set(open || is_alone))
    };
    let file = store.player.borrow().file_to_edit.clone();
    use_page_attribute("data-terminal", (*is_open || file.is_some()).then_some(""));
    let was_editing = use_mut_ref(|| false);
    use_effect_with(file.is_some(), {
        let field = field.clone();
        move |&is_editing| {
            if was_editing.replace(is_editing) && !is_editing {
                focus(&field);
            }
        }
    });
    let onclick = {
        let (field, set_open) = (field.clone(), set_open.clone());
        move |_| {
            // A click that ends a selection is not a wish to type.
            if !super::host::host().has_selection() {
                set_open.emit(true);
                focus(&field);
            }
        }
    };
    let transcript = store.world.transcript().clone();
    let prompt = screen::unfinished_line(&transcript) + &store.world.prompt().unwrap_or_default();
    html! {
        <section class={classes!("terminal", (*is_open || file.is_some()).then_some("open"), file.is_some().then_some("editing"))} aria-label="Login shell">
            if let Some(file) = file {
                <FileEditor key={file.serial} file={file.clone()} />
            } else {
                { tools(&store, *is_open, &set_open, &field) }
                <div class="screen" {onclick}>
                    <div>
                        if *is_open { <Screen {transcript} /> }
                        <Input {prompt} {field} is_open={*is_open} {set_open} />
                    </div>
                </div>
            }
        </section>
    }
}

fn tools(store: &Store, is_open: bool, set_open: &Callback<bool>, field: &NodeRef) -> Html {
    let (world, is_moving) = (&store.world, store.player.borrow().is_moving());
    let then_type = |callback: Callback<()>| {
        let field = field.clone();
        callback.reform(move |()| focus(&field))
    };
    let look = Look::Quiet;
    html! {
        <div class="terminal-tools">
            <h2>{ Icon::TERMINAL.html() }<span>{ "Terminal" }</span></h2>
            if is_open { <span class="faint">{ format_moment_as(world.now(), "%a %H:%M:%S") }</span> }
            if world.prompt().is_none() && !is_moving {
                <Button label="Let time pass" icon={Icon::PLAY} {look} onclick={then_type(control(store, |()| Control::WaitForPrompt))} />
            }
            if world.is_running_command() {
                <Button label="Ctrl-C" title="Interrupt the command" {look} onclick={then_type(act(store, Action::Interrupt))} />
            } else if is_open && !world.is_on_laptop() && store.learning.is_none() {
                <Button label="Start on my laptop" title="Practise ssh, scp and rsync" {look} onclick={then_type(act(store, Action::BeginOnLaptop))} />
            }
            <Button
                label={if is_open { "Shut the drawer" } else { "Open the drawer" }}
                icon={Icon::CHEVRON}
                icon_only=true
                {look}
                onclick={set_open.reform(move |()| !is_open)}
            />
        </div>
    }
}

fn focus(field: &NodeRef) {
    if let Some(field) = field.cast::<HtmlElement>() {
        _ = field.focus();
    }
}
