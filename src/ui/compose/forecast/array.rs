//! An array as a whole: its totals, its end, a deadline, and each task.

use std::rc::Rc;

use yew::prelude::*;

use crate::advice::forecast::{Forecast, Sweep, percent};
use crate::ui::components::{Column, Disclosure, Row, TextField, fact, table};
use crate::ui::state::use_store;
use crate::ui::worker::{Task, use_task};
use crate::units::{Time, count_of, format_cost, format_moment, format_moment_brief};

#[derive(PartialEq, Properties)]
pub struct ArrayProps {
    pub task: Option<Rc<Task>>,
    pub forecast: Option<Rc<Forecast>>,
    /// The forecast is of an earlier script.
    pub is_stale: bool,
    pub count: u32,
    /// The script's own.
    pub deadline: Option<Time>,
}

#[component]
pub fn Array(props: &ArrayProps) -> Html {
    let (store, typed) = (use_store(), use_state(String::new));
    let sweep = use_task::<Sweep>(props.task.clone());
    let task_list = use_memo(sweep.value.clone(), |sweep| sweep.as_deref().map(tasks));
    let (now, unit) = (store.simulation().now(), &store.simulation().site().about.billing.unit);
    let due = match typed.trim() {
        "" => props.deadline.map(|deadline| Ok(deadline - now)),
        text => Some(Forecast::read_deadline(text, now)),
    };
    let verdict = match (&due, &props.forecast) {
        (Some(Err(cause)), _) => cause.clone(),
        (Some(Ok(due)), Some(forecast)) if !props.is_stale => {
            let chance = percent(forecast.chance_within(*due));
            format!("{chance} chance that every task is done by {}.", format_moment_brief(now + due))
        }
        _ => String::new(),
    };
    let onchange = {
        let typed = typed.setter();
        Callback::from(move |text| typed.set(text))
    };
    html! {
        <Disclosure title="The whole array" summary={count_of(props.count, "task")} open=true>
            if let Some(forecast) = &props.forecast {
                <div class={props.is_stale.then_some("stale")}>{ totals(forecast, unit) }</div>
            }
            <div class="inline-field">
                <TextField
                    label="Needed within, or by"
                    value={(*typed).clone()}
                    placeholder={props.deadline.map_or("36h".into(), format_moment)}
                    invalid={matches!(due, Some(Err(_)))}
                    {onchange}
                />
                <p class="sentence" role="status">{ verdict }</p>
            </div>
            <Disclosure title="Each task" summary="values and logs">
                if let Some(list) = (*task_list).clone() {
                    { list }
                } else {
                    <p class="small-print">{ if sweep.is_done { "The script could not be run." } else { "Running each task…" } }</p>
                }
            </Disclosure>
        </Disclosure>
    }
}

fn totals(forecast: &Forecast, unit: &str) -> Html {
    let range = forecast.end.is_wide().then(|| format!(" ({})", forecast.end.in_words()));
    let is_wasteful = forecast.risk.as_ref().is_some_and(|risk| risk.chance > 0.0);
    let basis = format!(" {}{}", forecast.basis_in_words(), if is_wasteful { ", and lost work" } else { "" });
    html! {
        <dl class="facts">
            { fact("Last task ends", html! { <>{ forecast.end_in_words() }<span class="faint">{ range }</span></> }) }
            { fact("Total cost", html! {
                <>{ format!("{} {unit}", format_cost(forecast.cost)) }<span class="faint">{ basis }</span></>
            }) }
            if forecast.gpu_hours > 0.0 { { fact("GPU hours", format!("{:.1}", forecast.gpu_hours)) } }
        </dl>
    }
}

fn tasks(sweep: &Sweep) -> Html {
    let rows = sweep.tasks.iter().map(|task| Row {
        cells: vec![
            task.index.to_string().into(),
            html! { <>{ for task.values.iter().map(|value| html! { <code>{ value }</code> }) }</> },
            html! { <code>{ &task.log }</code> },
        ],
        is_mine: false,
    });
    let columns = [Column::Text("Task"), Column::Text("Values"), Column::Text("Log")];
    html! {
        <>
            <div class="offers tasks">{ table("The array's tasks", &columns, rows.collect()) }</div>
            <p class="small-print">{ "From a dry run, so the job ids will differ. " }{ sweep.shortfall_in_words() }</p>
        </>
    }
}
