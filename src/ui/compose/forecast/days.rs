//! The wait on other simulated days, from quiet to busy.

use std::rc::Rc;

use yew::prelude::*;

use crate::advice::forecast::{LOADS, Spread};
use crate::advice::{Figures, Start};
use crate::sim::Load;
use crate::ui::compose::answer::Answer;
use crate::ui::state::Store;
use crate::ui::worker::{Task, use_task};
use crate::units::MINUTE;

/// Only beside a simulated queue. It is the slowest work, so it waits for the forecast.
pub fn other_days(store: &Store, answer: &Answer, figures: &Figures) -> Html {
    let is_wanted = store.settings.load.is_made_up() && !matches!(figures.start, Start::Unknown(_));
    let task = answer.task(store, Task::ByLoad).filter(|_| !answer.is_refining);
    html! { if is_wanted { <Days {task} /> } }
}

#[derive(PartialEq, Properties)]
struct DaysProps {
    task: Option<Rc<Task>>,
}

#[component]
fn Days(DaysProps { task }: &DaysProps) -> Html {
    let progress = use_task::<Vec<Spread>>(task.clone());
    let day = |(index, load): (usize, &Load)| {
        let wait = progress.value.as_ref().and_then(|waits| waits.get(index)).map(Spread::in_words);
        let wait = wait.unwrap_or_else(|| if progress.is_done { "–" } else { "…" }.into());
        html! { <div><dt>{ format!("On a {} day", load.name()) }</dt><dd>{ wait }</dd></div> }
    };
    let waits = progress.value.as_deref().map_or(&[][..], Vec::as_slice);
    let is_out_of_order = waits.windows(2).any(|pair| pair[1].high + MINUTE < pair[0].high);
    html! {
        <div class="days">
            <dl>{ for LOADS.iter().enumerate().map(day) }</dl>
            if is_out_of_order { <p class="small-print">{ "For this job, luck counts for more than load." }</p> }
        </div>
    }
}
