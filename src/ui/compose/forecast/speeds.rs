//! How fast the other cards are taken to be, and how fast they would have to be to pay.

use std::rc::Rc;

use yew::prelude::*;

use crate::advice::forecast::{Card, Comparison, Inquiry};
use crate::ui::components::{Disclosure, TextField};
use crate::ui::compose::known::Known;

pub fn speeds(comparison: &Comparison, known: &Rc<Known>, tell: &Callback<Known>) -> Option<Html> {
    let current = comparison.current()?;
    let own = current.card.as_ref()?;
    let mut cards: Vec<&Card> = comparison.offers.iter().filter_map(|offer| offer.card.as_ref()).collect();
    cards.sort_by_key(|card| &card.label);
    cards.dedup_by_key(|card| card.kind.clone());
    cards.retain(|card| card.kind != own.kind);
    let line = |card: &Card| {
        let offers = comparison.offers.iter().filter(|offer| offer.card.as_ref() == Some(card));
        let break_evens: Vec<String> =
            offers.filter_map(|offer| offer.break_even_in_words(&current.partition)).collect();
        html! { <Speed key={card.kind.clone()} card={card.clone()} own={own.speed} note={break_evens.join(" ")} known={known.clone()} tell={tell.clone()} /> }
    };
    (!cards.is_empty()).then(|| {
        html! {
            <Disclosure title="Speeds and break-even" summary="assumed">
                <p class="small-print">{ format!("Against the {}. Enter your own, if you have timed them.", own.label) }</p>
            { for cards.iter().copied().map(line) }
            </Disclosure>
        }
    })
}

#[derive(PartialEq, Properties)]
struct SpeedProps {
    card: Card,
    /// The speed of the card that the job asks for.
    own: f64,
    note: String,
    known: Rc<Known>,
    tell: Callback<Known>,
}

#[component]
fn Speed(props: &SpeedProps) -> Html {
    let wrong = use_state(|| None::<String>);
    let onchange = {
        let (known, tell, wrong) = (props.known.clone(), props.tell.clone(), wrong.setter());
        let (kind, own) = (props.card.kind.clone(), props.own);
        Callback::from(move |text: String| {
            let (mut known, ratio) = (Known::clone(&known), Inquiry::read_speed(&text));
            wrong.set((ratio.is_none() && !text.trim().is_empty()).then_some(text));
            match ratio {
                Some(ratio) => known.speeds.insert(kind.clone(), ratio * own),
                None => known.speeds.remove(&kind),
            };
            tell.emit(known);
        })
    };
    let ratio = ((props.card.speed_ratio * 100.0).round() / 100.0).to_string();
    let note = if wrong.is_some() { "A speed is a number from 0.01 to 100." } else { &props.note };
    html! {
        <div class="inline-field">
            <TextField
                label={format!("{}, times as fast", props.card.label)}
                value={(*wrong).clone().unwrap_or(ratio)}
                invalid={wrong.is_some()}
                {onchange}
            />
            if !note.is_empty() { <p class="small-print">{ note }</p> }
        </div>
    }
}
