//! The end of the course: the learner's own script, and the site's cheat sheet.

use yew::prelude::*;

use super::markdown::markdown;
use super::progress;
use crate::lessons::cheat_sheet;
use crate::ui::components::{Button, Card, Icon};
use crate::ui::frame::View;
use crate::ui::host::host;
use crate::ui::state::{Action, use_store};

const SCRIPT_NAME: &str = "train.sh";

#[component]
pub fn TakeAway() -> Html {
    let store = use_store();
    let sheet = cheat_sheet(&store.site);
    let download = |label: &'static str, name: &'static str, text: &str| {
        let text = text.to_owned();
        html! { <Button {label} icon={Icon::DOWNLOAD} onclick={move |()| host().download(name, &text)} /> }
    };
    let script_card = |script: String| {
        let (store, text) = (store.clone(), script.clone());
        let open = move |()| {
            store.dispatch(Action::Leave);
            store.dispatch(Action::Open { file_name: SCRIPT_NAME.into(), script: text.clone() });
            store.dispatch(Action::Show(View::Compose));
        };
        let actions = html! {
            <><Button label="Open in Compose" onclick={open} />{ download("Download your script", SCRIPT_NAME, &script) }</>
        };
        html! {
            <Card title="Your script" class="own-script" {actions}>
                <div class="card-section stack">
                    <p>{ "Put your own program, environment and needs in it, and it is ready for the real cluster." }</p>
                    <pre class="verbatim">{ script }</pre>
                </div>
            </Card>
        }
    };
    let actions = html! {
        <>
            <Button label="Print" onclick={|()| _ = gloo::utils::window().print()} />
            { download("Download the cheat sheet", "cheat-sheet.md", &sheet) }
        </>
    };
    html! {
        <div class="take-away document stack">
            { progress::current().script.map(script_card) }
            <Card title="Cheat sheet" class="cheat-sheet" {actions}>
                <div class="card-section">{ markdown(&sheet, 3, None) }</div>
            </Card>
        </div>
    }
}
