//! Buttons, and the menu that one opens.

use yew::prelude::*;

use super::{Icon, use_id};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Look {
    /// The one next step of a view.
    Primary,
    #[default]
    Plain,
    Quiet,
}

#[derive(PartialEq, Properties)]
pub struct ButtonProps {
    /// Its accessible name too, when only the icon shows.
    pub label: AttrValue,
    pub onclick: Callback<()>,
    #[prop_or_default]
    pub icon: Option<Icon>,
    #[prop_or_default]
    pub icon_only: bool,
    #[prop_or_default]
    pub look: Look,
    /// It can still hold the focus, which would otherwise be lost when a press disables it.
    #[prop_or_default]
    pub disabled: bool,
    /// A tooltip, such as the command that the button stands for.
    #[prop_or_default]
    pub title: Option<AttrValue>,
}

#[component]
pub fn Button(props: &ButtonProps) -> Html {
    let look = match props.look {
        Look::Primary => Some("primary"),
        Look::Plain => None,
        Look::Quiet => Some("quiet"),
    };
    let hidden_label = props.icon_only.then(|| props.label.clone());
    html! {
        <button
            type="button"
            class={classes!("button", look, props.icon_only.then_some("icon-only"))}
            title={props.title.clone().or(hidden_label.clone())}
            aria-label={hidden_label}
            aria-disabled={props.disabled.then_some("true")}
            onclick={(!props.disabled).then(|| props.onclick.reform(drop))}
        >
            { props.icon.map(Icon::html) }
            if !props.icon_only { { &props.label } }
        </button>
    }
}

#[derive(Clone, PartialEq)]
pub struct MenuItem {
    pub title: AttrValue,
    pub description: AttrValue,
    pub onclick: Callback<()>,
}

#[derive(PartialEq, Properties)]
pub struct MenuProps {
    pub label: AttrValue,
    pub items: Vec<MenuItem>,
}

#[component]
pub fn Menu(props: &MenuProps) -> Html {
    let id = use_id();
    html! {
        <>
            <button type="button" class="button quiet" popovertarget={&id}>
                { &props.label }{ Icon::CHEVRON.html() }
            </button>
            <div id={&id} class="popover menu" popover="auto">
                for item in &props.items {
                    <button type="button" popovertarget={&id} onclick={item.onclick.reform(drop)}>
                        <strong>{ &item.title }</strong>
                        <span class="small-print">{ &item.description }</span>
                    </button>
                }
            </div>
        </>
    }
}
