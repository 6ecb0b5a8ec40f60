//! A check's explanation, at `#compose/check/CODE`.

use yew::prelude::*;

use super::address;
use super::components::{Button, Icon, Look};
use super::frame::View;
use super::learn::markdown;
use super::state::{Action, Store, on};
use crate::advice::explanation_of;

const ROUTE: &str = "check/";

pub fn link(store: &Store, code: &str) -> Html {
    let route = format!("{ROUTE}{code}");
    let href = format!("#{}", address::name_of(View::Compose, &route));
    // Following the address would drop the link that is being visited, and give an embed's host a step of history.
    let onclick = on(store, move |event: MouseEvent| {
        event.prevent_default();
        Action::Go(View::Compose, route.clone())
    });
    html! { <a class="finding-code" {href} {onclick} title="Explain this check">{ code }</a> }
}

/// Of the check that the address names, if it names one.
pub fn panel(store: &Store) -> Option<Html> {
    let code = store.route.strip_prefix(ROUTE)?;
    let rules = &store.site.about.checks.rules;
    let own = rules.iter().find(|rule| rule.code == code).map(|rule| rule.message.as_str());
    let close = on(store, |()| Action::Go(View::Compose, String::new()));
    Some(html! {
        <aside class="check-explanation" aria-label="Explanation" tabindex="0">
            <div class="stack" role="status">
                <code>{ code }</code>
                if let Some(text) = explanation_of(code).or(own) {
                    { markdown(text, 3, None) }
                    <p class="small-print">
                        { "To switch it off, add the comment " }<code>{ format!("# sandbatch: ignore {code}") }</code>
                    </p>
                } else {
                    <p>{ "No check has this code." }</p>
                }
            </div>
            <Button label="Close the explanation" icon={Icon::CLOSE} icon_only=true look={Look::Quiet} onclick={close} />
        </aside>
    })
}
