//! Ways to show facts. They hold no state, so they are functions, which cost less code than components.

use yew::prelude::*;

use super::Tone;

#[derive(Clone, Copy)]
pub enum Column<'a> {
    Text(&'a str),
    /// Aligned to the right.
    Number(&'a str),
}

#[derive(Default)]
pub struct Row {
    /// The first names the row.
    pub cells: Vec<Html>,
    /// Gives it the accent colour.
    pub is_mine: bool,
}

/// A table that scrolls sideways, by keyboard too, where it does not fit.
pub fn table(label: &str, columns: &[Column], rows: Vec<Row>) -> Html {
    let class = |column: &Column| matches!(column, Column::Number(_)).then_some("number");
    let heading = |column: &Column| {
        let (Column::Text(title) | Column::Number(title)) = column;
        html! { <th scope="col" class={class(column)}>{ *title }</th> }
    };
    let cell = |(index, (content, column)): (usize, (Html, &Column))| match index {
        0 => html! { <th scope="row" class={class(column)}>{ content }</th> },
        _ => html! { <td class={class(column)}>{ content }</td> },
    };
    html! {
        <div class="table" role="group" aria-label={label.to_owned()} tabindex="0">
            <table>
                <thead><tr>{ for columns.iter().map(heading) }</tr></thead>
                <tbody>
                    for row in rows {
                        <tr class={row.is_mine.then_some("mine")}>
                            { for row.cells.into_iter().zip(columns).enumerate().map(cell) }
                        </tr>
                    }
                </tbody>
            </table>
        </div>
    }
}

/// One line of a `<dl class="facts">`.
pub fn fact(name: impl Into<Html>, value: impl Into<Html>) -> Html {
    fn line(name: Html, value: Html) -> Html {
        html! { <><dt>{ name }</dt><dd>{ value }</dd></> }
    }
    line(name.into(), value.into())
}

/// `text`, with what is between backticks set as code.
pub fn prose(text: &str) -> Html {
    let is_balanced = text.matches('`').count().is_multiple_of(2);
    let part = |(index, part): (usize, &str)| match index % 2 {
        0 => Html::from(part),
        _ => html! { <code>{ part }</code> },
    };
    if is_balanced { text.split('`').enumerate().map(part).collect() } else { text.into() }
}

pub fn badge(tone: Tone, text: &str) -> Html {
    html! { <span class="badge" data-tone={tone.name()}>{ text }</span> }
}

/// `state` is Slurm's name for it, such as `OUT_OF_MEMORY`, which is also what picks its colour.
pub fn state_badge(state: &'static str) -> Html {
    html! { <span class="badge" data-state={state}>{ state }</span> }
}

/// A bar filled to `share`, from 0 to 1. The number itself belongs beside it.
pub fn meter(share: f64) -> Html {
    let width = format!("width:{:.1}%", 100.0 * share.clamp(0.0, 1.0));
    html! { <span class="meter" aria-hidden="true"><span style={width} /></span> }
}
