//! The controls of time: stepping, playing, the scrubber and the clock.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::Scene;
use crate::session::Goal;
use crate::ui::components::{Button, Choice, Icon, Look, Menu, MenuItem, Select};
use crate::ui::player::{Control, control};
use crate::units::{
    HOUR, MINUTE, Seconds, Time, format_duration_words, format_moment_as, format_moment_brief,
};

const SPEEDS: [Seconds; 4] = [MINUTE, 10 * MINUTE, HOUR, 6 * HOUR];
/// The scrubber grows by this much whenever the clock runs past its end.
const SCRUBBER_GROWTH: Seconds = 12 * HOUR;

pub fn bar(scene: &Scene) -> Html {
    let (store, player, now) = (scene.store, scene.player, scene.world.now());
    let play = if player.is_moving() {
        html! { <Button label="Pause" icon={Icon::PAUSE} onclick={control(store, |()| Control::Pause)} /> }
    } else {
        html! { <Button label="Play" icon={Icon::PLAY} onclick={control(store, |()| Control::Play)} /> }
    };
    let start_over = MenuItem {
        title: "Start over".into(),
        description: "Forgets this simulation's jobs and files. The script in Compose stays.".into(),
        onclick: control(store, |()| Control::StartOver),
    };
    html! {
        <section class="card transport" aria-label="Time">
            <div class="steps">
                <Button
                    label="Step back"
                    icon={Icon::STEP_BACK}
                    disabled={!player.session().can_step_back()}
                    onclick={control(store, |()| Control::StepBack)}
                />
                { play }
                <Button label="Step" icon={Icon::STEP} look={Look::Primary} onclick={control(store, |()| Control::Step)} />
            </div>
            <div class="pace">{ speed(scene) }{ until(scene) }</div>
            { scrubber(scene) }
            <p class="clock">
                <span>{ format_moment_as(now, "%a %-d %b ") }</span>
                <strong>{ format_moment_as(now, "%H:%M") }</strong>
                <span>{ format_moment_as(now, ":%S") }</span>
            </p>
            <Menu label="Reset" items={vec![start_over]} />
        </section>
    }
}

fn speed(scene: &Scene) -> Html {
    let choices = SPEEDS
        .map(|speed| Choice::new(&speed.to_string(), &format!("{}/s", format_duration_words(speed))))
        .to_vec();
    let onchange = control(scene.store, |speed: String| Control::SetSpeed(speed.parse().unwrap_or(MINUTE)));
    html! { <Select label="Speed" title="Simulated time for each second of play" value={scene.player.speed.to_string()} {choices} {onchange} /> }
}

/// One button, so that the focus stays on it when the job starts.
fn until(scene: &Scene) -> Html {
    let job = scene.report.as_ref().map(|report| &report.job).filter(|job| !job.is_finished());
    let (label, goal) = match job {
        Some(job) if !job.is_pending() => ("Until my job ends", Goal::JobEnds(job.submitted_id())),
        Some(job) => ("Until my job starts", Goal::JobStarts(job.id)),
        None => ("Until my job starts", Goal::Time(scene.world.now())),
    };
    html! { <Button {label} icon={Icon::FORWARD} disabled={job.is_none()} onclick={control(scene.store, move |()| Control::Run(goal))} /> }
}

fn scrubber(scene: &Scene) -> Html {
    let (at, furthest) = (scene.player.destination(), scene.player.session().furthest_time());
    let opening = scene.world.simulation().opening();
    let length = ((furthest.max(at) - opening - 1) / SCRUBBER_GROWTH + 1) * SCRUBBER_GROWTH;
    let percent = |time: Time| format!("{:.2}%", 100.0 * (time - opening) as f64 / length as f64);
    let oninput = control(scene.store, move |event: InputEvent| {
        Control::Scrub(
            opening + event.target_unchecked_into::<HtmlInputElement>().value_as_number() as Time * MINUTE,
        )
    });
    html! {
        <input
            type="range"
            class="scrubber"
            style={format!("--at:{};--furthest:{}", percent(at), percent(furthest))}
            aria-label="Simulated time"
            aria-valuetext={format_moment_brief(at)}
            max={(length / MINUTE).to_string()}
            value={((at - opening) / MINUTE).to_string()}
            {oninput}
        />
    }
}
