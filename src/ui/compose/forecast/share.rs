//! What the job does to the user's fair share.

use std::rc::Rc;

use yew::prelude::*;

use crate::advice::Figures;
use crate::ui::components::{Disclosure, TextField, meter};
use crate::ui::compose::known::Known;
use crate::units::{format_cost, format_duration_words};

pub fn fair_share(figures: &Figures, known: &Rc<Known>, tell: &Callback<Known>) -> Html {
    // The field must stay while the forecast starts again, since typing in it is what starts it.
    let (site, effect) =
        (figures.site(), figures.forecast.as_ref().and_then(|forecast| forecast.fair_share.as_ref()));
    if !site.config.priority.multifactor || site.config.priority.weight_fair_share == 0 {
        return Html::default();
    }
    let unit = &site.about.billing.unit;
    let summary =
        effect.map(|effect| format!("{:.2}, then {:.2}", effect.before, effect.after)).unwrap_or_default();
    let onchange = {
        let known = known.clone();
        tell.reform(move |recent_usage| Known { recent_usage, ..Known::clone(&known) })
    };
    let hint = match known.usage() {
        Some(_) => {
            "It is your RawUsage in sshare, divided by 3,600. It counts in these forecasts, not in Simulate."
        }
        None => "That is not a number of units, so it is left out.",
    };
    html! {
        <Disclosure title="Your fair share" {summary}>
            <div class="inline-field">
                <TextField
                    label={format!("Recent usage, {unit}")}
                    value={known.recent_usage.clone()}
                    placeholder="0"
                    invalid={known.usage().is_none()}
                    {onchange}
                />
                <p class="small-print">{ hint }</p>
            </div>
            if let Some(effect) = effect {
                <ul class="shares">
                    { line("Now".into(), effect.before) }
                    { line("After this job".into(), effect.after) }
                    for &(after, factor) in &effect.recovery { { line(format!("{} later", format_duration_words(after)), factor) } }
                </ul>
                <p class="small-print">
                    { format!("It adds {} {unit} to your {}. ", format_cost(effect.usage_added), format_cost(effect.usage_before)) }
                    { effect.in_words() }
                </p>
            }
        </Disclosure>
    }
}

fn line(when: String, factor: f64) -> Html {
    html! { <li><span>{ when }</span>{ meter(factor) }<span>{ format!("{factor:.2}") }</span></li> }
}
