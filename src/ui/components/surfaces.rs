//! Things that hold other things.

use yew::prelude::*;

use super::{Icon, Tone, use_id};

#[derive(PartialEq, Properties)]
pub struct CardProps {
    /// Its heading, and its name as a region.
    pub title: AttrValue,
    /// At the right of the heading.
    #[prop_or_default]
    pub actions: Html,
    #[prop_or_default]
    pub class: Classes,
    /// Tables and disclosures reach its edges; put anything else in a `.card-section`.
    pub children: Html,
}

#[component]
pub fn Card(props: &CardProps) -> Html {
    let id = use_id();
    html! {
        <section class={classes!("card", props.class.clone())} aria-labelledby={&id}>
            <div class="card-header"><h2 id={&id}>{ &props.title }</h2>{ props.actions.clone() }</div>
            { props.children.clone() }
        </section>
    }
}

#[derive(PartialEq, Properties)]
pub struct DisclosureProps {
    pub title: AttrValue,
    /// The gist, for those who leave it closed.
    #[prop_or_default]
    pub summary: AttrValue,
    /// Whether it starts open.
    #[prop_or_default]
    pub open: bool,
    pub children: Html,
}

/// A part of a card that opens on demand.
#[component]
pub fn Disclosure(props: &DisclosureProps) -> Html {
    html! {
        <details class="disclosure" open={props.open}>
            <summary>{ &props.title }<span class="faint">{ &props.summary }</span>{ Icon::CHEVRON.html() }</summary>
            <div class="stack">{ props.children.clone() }</div>
        </details>
    }
}

pub fn callout(tone: Tone, content: Html) -> Html {
    html! { <div class="callout" data-tone={tone.name()}>{ tone.icon().html() }<div class="stack">{ content }</div></div> }
}
