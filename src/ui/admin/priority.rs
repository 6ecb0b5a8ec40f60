//! The weights that order the queue.

use yew::prelude::*;

use super::Desk;
use super::controls::Cell;
use crate::ui::components::{Button, Card, Jargon, term};
use crate::units::format_duration;
use crate::world::Change;

pub fn card(desk: &Desk) -> Html {
    let priority = &desk.site().config.priority;
    let settings = [
        ("Fair share", "PriorityWeightFairshare", priority.weight_fair_share.to_string()),
        ("Time waited", "PriorityWeightAge", priority.weight_age.to_string()),
        ("Job size", "PriorityWeightJobSize", priority.weight_job_size.to_string()),
        ("Partition", "PriorityWeightPartition", priority.weight_partition.to_string()),
        ("QOS", "PriorityWeightQOS", priority.weight_qos.to_string()),
        ("Usage halves in", "PriorityDecayHalfLife", format_duration(priority.half_life)),
    ];
    let field = |(name, key, value): (&'static str, &'static str, String)| {
        let onchange = desk.propose.reform(move |value| Change::Priority { key: key.to_owned(), value });
        html! { <label class="field" title={key}>{ name }<Cell label={name} {value} {onchange} /></label> }
    };
    let set_type = desk.propose.reform(|()| Change::Priority {
        key: "PriorityType".to_owned(),
        value: "priority/multifactor".to_owned(),
    });
    let actions = html! {
        <span class="small-print">{ "The most that each factor adds to " }{ term(Jargon::PRIORITY, "priority") }</span>
    };
    html! {
        <Card title="Priority weights" {actions}>
            if priority.multifactor {
                <div class="card-section admin-fields">{ for settings.map(field) }</div>
            } else {
                <div class="card-section row">
                    <p>{ "Jobs are served in order of arrival, so weights and shares have no effect." }</p>
                    <Button label="Use weighted priority" onclick={set_type} />
                </div>
            }
        </Card>
    }
}
