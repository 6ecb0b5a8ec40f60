//! Controls that report a value only once it is finished, since each one becomes a command.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::ui::components::{Choice, Select, TextField};

#[derive(PartialEq, Properties)]
pub struct CellProps {
    /// Not shown: the row and the column say it.
    pub label: AttrValue,
    pub value: AttrValue,
    #[prop_or_default]
    pub placeholder: AttrValue,
    #[prop_or_default]
    pub class: Classes,
    /// Called on Enter, or on leaving a changed field.
    pub onchange: Callback<String>,
}

/// A value in a table that can be typed over.
#[component]
pub fn Cell(props: &CellProps) -> Html {
    let typed = use_state(|| None::<AttrValue>);
    let text = |event: &Event| event.target_unchecked_into::<HtmlInputElement>().value();
    let oninput = {
        let typed = typed.clone();
        move |event: InputEvent| typed.set(Some(text(&event).into()))
    };
    let onchange = {
        let (typed, onchange) = (typed.clone(), props.onchange.clone());
        move |event: Event| {
            typed.set(None);
            onchange.emit(text(&event).trim().to_owned());
        }
    };
    html! {
        <input
            class={classes!("input", "admin-cell", props.class.clone())}
            aria-label={&props.label}
            autocomplete="off"
            spellcheck="false"
            placeholder={&props.placeholder}
            value={typed.as_ref().unwrap_or(&props.value)}
            {oninput}
            {onchange}
        />
    }
}

/// A choice in a table.
pub fn choice_cell(label: String, value: &str, names: &[&str], onchange: Callback<String>) -> Html {
    let choices: Vec<Choice> = names.iter().map(|name| Choice::new(name, name)).collect();
    html! { <div class="admin-choice"><Select {label} value={value.to_owned()} {choices} {onchange} /></div> }
}

#[derive(PartialEq, Properties)]
pub struct PairFormProps {
    /// Of the button.
    pub verb: AttrValue,
    pub labels: [&'static str; 2],
    #[prop_or_default]
    pub placeholders: [AttrValue; 2],
    /// Makes the second field a choice among these.
    #[prop_or_default]
    pub choices: Vec<Choice>,
    pub onsubmit: Callback<[String; 2]>,
}

/// Two fields and a button.
#[component]
pub fn PairForm(props: &PairFormProps) -> Html {
    let (first, second) = (use_state(String::new), use_state(String::new));
    let chosen = props.choices.iter().find(|choice| choice.value == *second).or(props.choices.first());
    let second_value = chosen.map_or_else(|| String::clone(&second), |choice| choice.value.clone());
    let values = [first.trim().to_owned(), second_value.trim().to_owned()];
    let disabled = values.iter().any(String::is_empty);
    let onsubmit = {
        let (first, onsubmit) = (first.clone(), props.onsubmit.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            if !disabled {
                first.set(String::new());
                onsubmit.emit(values.clone());
            }
        }
    };
    let setter = |state: &UseStateHandle<String>| {
        let setter = state.setter();
        Callback::from(move |text| setter.set(text))
    };
    let ([first_label, second_label], [first_hint, second_hint]) = (props.labels, &props.placeholders);
    html! {
        <form class="admin-form" aria-label={&props.verb} {onsubmit}>
            <TextField label={first_label} value={String::clone(&first)} placeholder={first_hint} onchange={setter(&first)} />
            if props.choices.is_empty() {
                <TextField label={second_label} value={second_value} placeholder={second_hint} onchange={setter(&second)} />
            } else {
                <Select label={second_label} value={second_value} choices={props.choices.clone()} onchange={setter(&second)} />
            }
            <button class="button" aria-disabled={disabled.then_some("true")}>{ &props.verb }</button>
        </form>
    }
}
