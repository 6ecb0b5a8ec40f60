//! What just happened, in a sentence, and what came before it.

use yew::prelude::*;

use super::Scene;
use crate::advice::event_in_words;
use crate::sched::{Event, EventKind, JobState, Origin};
use crate::session::{Focus, Goal, Setback};
use crate::ui::player::{Control, control};
use crate::units::format_moment_brief;

const MOST_EVENTS: usize = 30;

pub fn card(scene: &Scene) -> Html {
    let events = events(scene);
    let (latest, earlier) = events.split_first().unzip();
    let headline = remark(scene, latest.is_some()).map(|remark| html! { <p class="remark">{ remark }</p> });
    let earlier = if headline.is_some() { &events[..] } else { earlier.unwrap_or_default() };
    html! {
        <section class="card story" aria-label="What just happened">
            <div class="latest" role="status" aria-live={if scene.player.is_moving() { "off" } else { "polite" }}>
                { headline.or_else(|| latest.map(|event| sentence(scene, event))) }
            </div>
            { focus_switch(scene) }
            <div class="earlier" role="group" aria-label="Earlier events" tabindex="0">
                { for earlier.iter().map(|event| sentence(scene, event)) }
            </div>
        </section>
    }
}

/// Newest first, except that of those that came together, the user's own lead.
fn events<'a>(scene: &Scene<'a>) -> Vec<&'a Event> {
    let shows_all = scene.player.focus_in_force() == Focus::Everything;
    let is_shown = |event: &&Event| shows_all || is_own(event);
    let together = scene.player.session().latest_events().into_iter().filter(is_shown).count();
    let all = scene.world.simulation().journal().into_iter().flat_map(|journal| journal.events().rev());
    let mut events: Vec<&Event> = all.filter(is_shown).take(MOST_EVENTS).collect();
    let first_own = events.iter().take(together).position(|event| is_own(event));
    first_own.inspect(|&index| events[..=index].rotate_right(1));
    events
}

/// Of any persona that the user has played.
fn is_own(event: &Event) -> bool {
    event.job.origin != Origin::Background
}

fn remark(scene: &Scene, has_events: bool) -> Option<&'static str> {
    Some(match scene.player.setback {
        _ if scene.player.is_restoring() => "Replaying your last visit…",
        Some(Setback::Unreachable(Goal::NextEvent(_)))
            if scene.own_jobs.iter().all(|job| job.is_finished()) =>
        {
            "Nothing more will happen until a job is submitted."
        }
        Some(Setback::Unreachable(_)) => {
            "Time alone will not move your job on: it waits for you to release, change or cancel it."
        }
        _ if has_events => return None,
        _ if scene.player.session().has_rewound_actions() => {
            "This is before your first job. Step to see it again."
        }
        _ if scene.world.simulation().snapshot_time().is_some() => {
            "This is the real queue, as the snapshot found it."
        }
        _ => "The cluster is empty, and nothing has happened yet.",
    })
}

fn sentence(scene: &Scene, event: &Event) -> Html {
    let state = match event.kind {
        EventKind::GraceStarted => JobState::Preempted,
        _ => event.job.state,
    };
    html! {
        <p data-state={state.name()} class={(event.job.user == scene.viewer).then_some("mine")}>
            <time>{ format_moment_brief(event.time) }</time>
            <span>{ event_in_words(scene.site, event, scene.viewer) }</span>
        </p>
    }
}

fn focus_switch(scene: &Scene) -> Html {
    let choices = [
        (Focus::Mine, "Only mine", "Steps go to your own jobs' events, while you have any"),
        (Focus::Everything, "Every event", "Steps go to anyone's events"),
    ];
    html! {
        <div class="switch" role="group" aria-label="Events">
            for (focus, label, title) in choices {
                <button
                    type="button"
                    {title}
                    aria-pressed={(scene.player.focus == focus).to_string()}
                    onclick={control(scene.store, move |_| Control::SetFocus(focus))}
                >
                    { label }
                </button>
            }
        </div>
    }
}
