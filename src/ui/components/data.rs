//! Ways to show facts. They hold no state, so they are functions, which cost less code than components.

use yew::prelude::*;

use super::window::SHORT;
use super::{Item, LongList, Shape, Tone};

#[derive(Clone, Copy)]
pub enum Column<'a> {
    Text(&'a str),
    /// Aligned to the right.
    Number(&'a str),
}

#[derive(Clone, Default)]
pub struct Row {
    /// The first names the row.
    pub cells: Vec<Html>,
    /// Gives it the accent colour.
    pub is_mine: bool,
}

/// A table that scrolls sideways, by keyboard too, where it does not fit.
pub fn table(label: &str, columns: &[Column], rows: Vec<Row>) -> Html {
    long_table(label, columns, rows.len(), move |index| rows[index].clone())
}

/// The same, for rows that are too many to make at once. Past a screenful it scrolls under its heading.
pub fn long_table(
    label: &str,
    columns: &[Column],
    count: usize,
    row: impl Fn(usize) -> Row + 'static,
) -> Html {
    let class = |column: &Column| matches!(column, Column::Number(_)).then_some("number");
    let heading = |column: &Column| {
        let (Column::Text(title) | Column::Number(title)) = column;
        html! { <th scope="col" class={class(column)}>{ *title }</th> }
    };
    let classes: Vec<_> = columns.iter().map(class).collect();
    let cell = |(index, (content, &class)): (usize, (Html, &Option<&'static str>))| match index {
        0 => html! { <th scope="row" {class}>{ content }</th> },
        _ => html! { <td {class}>{ content }</td> },
    };
    let item = Callback::from(move |index| {
        let Row { cells, is_mine } = row(index);
        let content = cells.into_iter().zip(&classes).enumerate().map(cell).collect();
        Item { class: is_mine.then_some("mine"), title: None, content }
    });
    html! {
        <div class={classes!("table", (count > SHORT).then_some("long"))} role="group" aria-label={label.to_owned()} tabindex="0">
            <LongList {count} shape={Shape::Table(columns.iter().map(heading).collect())} {item} />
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
