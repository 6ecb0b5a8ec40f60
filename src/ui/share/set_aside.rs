//! The list of scripts and simulations that other work took the place of.

use js_sys::Date;
use wasm_bindgen::JsValue;
use yew::prelude::*;

use super::dialog::OpenerProps;
use crate::session::{Player, Restoring};
use crate::ui::components::{Button, Look};
use crate::ui::draft::Draft;
use crate::ui::host::host;
use crate::ui::place::Visit;
use crate::ui::state::{Action, Notice, State, use_store};
use crate::ui::storage::{self, Aside, Held};
use crate::units::count_of;

#[component]
pub fn SetAside(props: &OpenerProps) -> Html {
    let (store, redraw) = (use_store(), use_force_update());
    let is_own = |aside: &Aside| matches!(&aside.held, Held::Script(draft) if *draft == store.home().draft);
    let items = storage::all_aside().into_iter().filter(|aside| !is_own(aside)).map(|aside| {
        let (title, aside) = (title(&aside.held), std::rc::Rc::new(aside));
        let when = Date::new(&JsValue::from(aside.time)).to_locale_string("default", &JsValue::UNDEFINED);
        let open = {
            let (store, aside) = (store.clone(), aside.clone());
            props.onopen.reform(move |()| match visit(&store, &aside.held) {
                Ok(visit) => store.dispatch(Action::Visit(Box::new(visit))),
                Err(cause) => store.dispatch(Action::Notify(Notice::new(cause))),
            })
        };
        let download = {
            let aside = aside.clone();
            move |()| match &aside.held {
                Held::Script(draft) => host().download(&draft.file_name, &draft.script),
                _ => host().download("sandbatch-saved.json", &aside.text),
            }
        };
        let is_readable = !matches!(aside.held, Held::Unreadable);
        let redraw = redraw.clone();
        let delete = move |()| {
            aside.delete();
            redraw.force_update();
        };
        html! {
            <li class="share-item">
                <p>{ title }<span class="small-print">{ String::from(when) }</span></p>
                if is_readable { <Button label="Open" onclick={open} /> }
                <Button label="Download" look={Look::Quiet} onclick={download} />
                <Button label="Delete" look={Look::Quiet} onclick={delete} />
            </li>
        }
    });
    let items: Vec<Html> = items.collect();
    html! {
        if !items.is_empty() {
            <h3>{ "Set aside in this browser" }</h3>
            <ul class="share-items">{ items }</ul>
        }
    }
}

fn title(held: &Held) -> String {
    match held {
        Held::Script(draft) => {
            format!("Script {}, {}", draft.file_name, count_of(draft.script.lines().count(), "line"))
        }
        Held::Session { site, save } => {
            format!("Simulation on {site}, {}", count_of(save.action_count(), "action"))
        }
        Held::Unreadable => "Work that this version cannot read".into(),
    }
}

/// What is not in `held` is the user's own, as it is now.
fn visit(state: &State, held: &Held) -> Result<Visit, String> {
    let home = state.home();
    let (site, save, draft) = match held {
        Held::Session { site, save } => (site.clone(), save.as_ref().clone(), &home.draft),
        Held::Script(draft) => (home.settings.site.clone(), home.player.borrow().save(), draft),
        Held::Unreadable => return Err("This version of Sandbatch cannot read it.".into()),
    };
    let (player, banner) = (Player::restoring(Restoring::new(save)?), "This work was set aside.".to_owned());
    Ok(Visit { site, player, draft: Draft::clone(draft), view: None, banner: Some(banner) })
}
