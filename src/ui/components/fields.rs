//! Labelled form controls.

use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use super::{Button, Icon, Look, use_id};

#[derive(PartialEq, Properties)]
pub struct TextFieldProps {
    pub label: AttrValue,
    pub value: AttrValue,
    /// Called at each keystroke.
    pub onchange: Callback<String>,
    #[prop_or_default]
    pub placeholder: AttrValue,
    /// A word or two beside the label, such as what the value means.
    #[prop_or_default]
    pub aside: AttrValue,
    /// A tooltip.
    #[prop_or_default]
    pub title: Option<AttrValue>,
    #[prop_or_default]
    pub invalid: bool,
    /// Reports an empty field only when the user leaves it, for when clearing it throws something away.
    #[prop_or_default]
    pub patient: bool,
    /// Gives it buttons and arrow keys that count down and up. It is called with -1 or 1.
    #[prop_or_default]
    pub onstep: Option<Callback<i32>>,
}

#[component]
pub fn TextField(props: &TextFieldProps) -> Html {
    let id = use_id();
    // Until the user leaves, the field shows what they typed and not what was made of it.
    let typed = use_state(|| None::<AttrValue>);
    let oninput = {
        let (typed, onchange, patient) = (typed.clone(), props.onchange.clone(), props.patient);
        move |event: InputEvent| {
            let text = event.target_unchecked_into::<HtmlInputElement>().value();
            typed.set(Some(text.clone().into()));
            if !(patient && text.trim().is_empty()) {
                onchange.emit(text);
            }
        }
    };
    let finish = {
        let (typed, onchange) = (typed.clone(), props.onchange.clone());
        Callback::from(move |()| {
            if typed.as_ref().is_some_and(|text| text.trim().is_empty()) {
                onchange.emit(String::new());
            }
            typed.set(None);
        })
    };
    let onkeydown = {
        let (finish, onstep) = (finish.clone(), props.onstep.clone());
        move |event: KeyboardEvent| match (event.key().as_str(), &onstep) {
            ("Enter", _) => finish.emit(()),
            (key @ ("ArrowUp" | "ArrowDown"), Some(onstep)) => {
                event.prevent_default();
                finish.emit(());
                onstep.emit(if key == "ArrowUp" { 1 } else { -1 });
            }
            _ => {}
        }
    };
    let step_button = |verb: &str, icon: Icon, step: i32| {
        let onclick = props.onstep.as_ref()?.reform(move |()| step);
        let label = format!("{verb} {}", props.label);
        Some(html! { <Button {label} {icon} icon_only=true look={Look::Quiet} {onclick} /> })
    };
    let aside_id = (!props.aside.is_empty()).then(|| AttrValue::from(format!("{id}-aside")));
    html! {
        <div class="field" title={props.title.clone()}>
            <label for={&id}>{ &props.label }</label>
            <div class={props.onstep.is_some().then_some("stepper")}>
                <input
                    id={&id}
                    class="input"
                    autocomplete="off"
                    autocapitalize="off"
                    spellcheck="false"
                    placeholder={&props.placeholder}
                    aria-invalid={props.invalid.then_some("true")}
                    aria-describedby={aside_id.clone()}
                    aria-description={props.title.clone()}
                    value={typed.as_ref().unwrap_or(&props.value)}
                    onblur={finish.reform(drop)}
                    {oninput}
                    {onkeydown}
                />
                { step_button("Decrease", Icon::MINUS, -1) }
                { step_button("Increase", Icon::PLUS, 1) }
            </div>
            if aside_id.is_some() { <span id={aside_id} class="aside small-print">{ &props.aside }</span> }
        </div>
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub value: String,
    pub label: String,
}

impl Choice {
    pub fn new(value: &str, label: &str) -> Self {
        Self { value: value.to_owned(), label: label.to_owned() }
    }
}

#[derive(PartialEq, Properties)]
pub struct SelectProps {
    pub label: AttrValue,
    /// One that is not among the choices is shown as it is.
    pub value: AttrValue,
    pub choices: Vec<Choice>,
    pub onchange: Callback<String>,
    /// A tooltip.
    #[prop_or_default]
    pub title: Option<AttrValue>,
    #[prop_or_default]
    pub invalid: bool,
}

#[component]
pub fn Select(props: &SelectProps) -> Html {
    let (id, element) = (use_id(), use_node_ref());
    // Once the user has touched a select, it ignores its options' `selected` attributes.
    use_effect({
        let (element, value) = (element.clone(), props.value.clone());
        move || element.cast::<HtmlSelectElement>().into_iter().for_each(|select| select.set_value(&value))
    });
    let is_known = props.choices.iter().any(|choice| choice.value == *props.value);
    let stranger = (!is_known).then(|| Choice::new(&props.value, &props.value));
    let onchange =
        props.onchange.reform(|event: Event| event.target_unchecked_into::<HtmlSelectElement>().value());
    html! {
        <div class="field" title={props.title.clone()}>
            <label for={&id}>{ &props.label }</label>
            <span class="select">
                <select id={&id} ref={element} class="input" aria-invalid={props.invalid.then_some("true")} aria-description={props.title.clone()} {onchange}>
                    for choice in props.choices.iter().chain(&stranger) {
                        <option value={choice.value.clone()}>{ &choice.label }</option>
                    }
                </select>
                { Icon::CHEVRON.html() }
            </span>
        </div>
    }
}

pub fn checkbox(label: &str, checked: bool, onchange: &Callback<bool>) -> Html {
    let onchange =
        onchange.reform(|event: Event| event.target_unchecked_into::<HtmlInputElement>().checked());
    html! { <label class="checkbox"><input type="checkbox" {checked} {onchange} />{ label }</label> }
}
