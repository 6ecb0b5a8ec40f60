//! The chance of preemption, and what it would waste.

use yew::prelude::*;

use crate::advice::Figures;
use crate::advice::forecast::{Forecast, percent};
use crate::ui::components::{Column, Disclosure, Jargon, Row, table, term};
use crate::units::format_cost;

pub fn risk(figures: &Figures, forecast: &Forecast) -> Option<Html> {
    let is_stale = figures.forecast.is_none();
    let risk = forecast.risk.as_ref()?;
    let rows = risk.losses().into_iter().enumerate().map(|(index, (way, loss))| Row {
        cells: vec![way.into(), loss.work_in_words().into(), format_cost(loss.cost).into()],
        is_mine: index == 0,
    });
    let columns = [Column::Text("On average"), Column::Number("Lost work"), Column::Number("Extra cost")];
    Some(html! {
        <Disclosure title="Risk of preemption" summary={if is_stale { "…".into() } else { percent(risk.chance) }} open=true>
            <div class={classes!("stack", is_stale.then_some("stale"))}>
                if risk.chance > 0.0 {
                    <p class="sentence">{ risk.in_words(figures.tasks > 1) }</p>
                    <div class="offers">{ table("What preemption costs", &columns, rows.collect()) }</div>
                } else {
                    <p class="sentence">
                        { "It could be " }{ term(Jargon::PREEMPTION, "preempted") }
                        { format!(", but was in none of {} futures.", forecast.futures) }
                    </p>
                }
            </div>
        </Disclosure>
    })
}
