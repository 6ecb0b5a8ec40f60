//! Every partition that can take the job, side by side.

use std::rc::Rc;

use yew::prelude::*;

use super::speeds;
use crate::advice::Question;
use crate::advice::forecast::{Comparison, Forecast, Offer, Spread, percent, wait_in_words};
use crate::ui::components::{Column, Disclosure, Row, TextField, table};
use crate::ui::compose::known::Known;
use crate::units::{DAY, HOUR, Megabytes, UNLIMITED, format_cost};

#[derive(PartialEq, Properties)]
pub struct PartitionsProps {
    pub comparison: Rc<Comparison>,
    /// Of the job as it is. It is further along than the comparison, which comes to the same figures.
    pub forecast: Option<Rc<Forecast>>,
    pub is_done: bool,
    pub choose: Callback<Question>,
    pub known: Rc<Known>,
    pub tell: Callback<Known>,
}

#[component]
pub fn Partitions(props: &PartitionsProps) -> Html {
    let typed = use_state(String::new);
    let entered = typed
        .trim()
        .trim_end_matches(['G', 'g', 'B', 'b', ' '])
        .parse::<f64>()
        .ok()
        .filter(|&size| size >= 0.0);
    let stated = props.comparison.gpu_memory;
    let mut shown = Comparison::clone(&props.comparison);
    shown.keep_gpu_memory_of(entered.map(|size| (size * 1024.0) as Megabytes).or(stated).unwrap_or(0));
    if let (Some(own), Some(forecast)) =
        (shown.offers.iter_mut().find(|offer| offer.is_current), &props.forecast)
    {
        (own.start, own.end) = (Some(forecast.start), Some(forecast.end));
        own.risk = forecast.risk.as_ref().map(|risk| risk.chance);
    }
    let (offers, hidden) = (&shown.offers, props.comparison.offers.len() - shown.offers.len());
    let has_cards = props.comparison.offers.iter().any(|offer| offer.card.is_some());
    let has_risk = offers.iter().any(|offer| offer.risk.is_some());
    let columns = [
        Some(Column::Text("Partition")),
        has_cards.then_some(Column::Number("GPU")),
        Some(Column::Number("Cost")),
        Some(Column::Number("Starts")),
        Some(Column::Number("Ends")),
        has_risk.then_some(Column::Number("Risk")),
    ];
    let row = |offer: &Offer| {
        let cells =
            cells(offer, &props.choose).into_iter().zip(&columns).filter(|(_, column)| column.is_some());
        Row { cells: cells.map(|(cell, _)| cell).collect(), is_mine: offer.is_current }
    };
    let rows = offers.iter().map(row).collect();
    let summary = match hidden {
        _ if !props.is_done => "refining…".to_owned(),
        0 => format!("{} can take it", offers.len()),
        _ => format!("{hidden} left out for GPU memory"),
    };
    let has_assumed = offers.iter().any(|offer| offer.assumed_weights.is_some());
    let onchange = {
        let typed = typed.setter();
        Callback::from(move |text| typed.set(text))
    };
    html! {
        <Disclosure title="Partitions" {summary} open=true>
            <div class="offers">
                { table("Partitions side by side", &columns.into_iter().flatten().collect::<Vec<_>>(), rows) }
            </div>
            <p class="small-print">
                { shown.basis_in_words() }
                if has_assumed { { " *\u{a0}Assumed weights." } }
            </p>
            if has_cards {
                <div class="inline-field">
                    <TextField
                        label="GPU memory needed, GB"
                        value={(*typed).clone()}
                        placeholder={stated.map_or("any".into(), |size| size.div_ceil(1024).to_string())}
                        invalid={entered.is_none() && !typed.trim().is_empty()}
                        {onchange}
                    />
                </div>
                { speeds::speeds(&shown, &props.known, &props.tell) }
            }
        </Disclosure>
    }
}

fn cells(offer: &Offer, choose: &Callback<Question>) -> [Html; 6] {
    let (name, question) = (&offer.partition, offer.question.clone());
    let card = offer.card.as_ref().map(|card| {
        let size = card.memory_gb.map_or("?".into(), |size| format!("{size} GB"));
        html! { <span title={card.label.clone()}>{ size }</span> }
    });
    let (is_current, mark) = (offer.is_current, offer.assumed_weights.as_ref().map(|_| "*"));
    [
        html! {
            <button
                type="button"
                class="offer"
                aria-label={format!("Switch to {name}")}
                title={details(offer)}
                aria-current={is_current.then_some("true")}
                onclick={choose.reform(move |_| question.clone())}
            >
                { name }
            </button>
        },
        card.unwrap_or_default(),
        html! { <span title={offer.assumed_weights.clone()}>{ format_cost(offer.cost) }<span class="mark">{ mark }</span></span> },
        median(offer.start),
        median(offer.end),
        offer.risk.map_or(html! { <span class="faint">{ "–" }</span> }, |risk| percent(risk).into()),
    ]
}

/// All that the row's tooltips say, for the one control in it that the keyboard reaches.
fn details(offer: &Offer) -> String {
    let sentences = [
        offer.card.as_ref().map(|card| format!("{}.", card.label)),
        offer.start.map(|start| format!("Starts: {}.", start.in_words())),
        offer.end.map(|end| format!("Ends: {}.", end.in_words())),
        offer.assumed_weights.clone(),
    ];
    sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// In one unit, to keep the column narrow. The range is in its tooltip.
fn median(spread: Option<Spread>) -> Html {
    let Some(spread) = spread else { return html! { <span class="faint">{ "–" }</span> } };
    let in_units = |unit: i64, name: &str| match spread.median as f64 / unit as f64 {
        count if count >= 9.95 => format!("{count:.0} {name}"),
        count => format!("{} {name}", (count * 10.0).round() / 10.0),
    };
    let text = match spread.median {
        length if (HOUR..2 * DAY).contains(&length) => in_units(HOUR, "h"),
        length if (2 * DAY..UNLIMITED).contains(&length) => in_units(DAY, "d"),
        length => wait_in_words(length),
    };
    html! { <span title={spread.in_words()}>{ text }</span> }
}
