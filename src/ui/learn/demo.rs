//! The demo for open days: captions and one large picture, until somebody touches it.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::{Interval, Timeout};
use gloo::utils::window;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::library;
use super::state::draft_of;
use crate::lessons::{Block, Catalogue, Demo, FRAMES_IN_A_WAIT};
use crate::sched::{Controller, Job};
use crate::session::Player;
use crate::site::Site;
use crate::ui::components::{Button, Icon, use_page_attribute};
use crate::ui::frame::View;
use crate::ui::host::host;
use crate::ui::place::Visit;
use crate::ui::state::{Action, Notice, Store, use_store};
use crate::units::{Time, format_moment_as};

const FRAME_MILLISECONDS: u32 = 100;
const IDLE_MILLISECONDS: u32 = 60_000;

#[derive(PartialEq, Properties)]
pub struct DemoProps {
    pub onexit: Callback<()>,
}

#[component]
pub fn DemoScreen(props: &DemoProps) -> Html {
    let (store, demo, redraw) = (use_store(), use_state(|| None::<Rc<RefCell<Demo>>>), use_force_update());
    let is_handed_over = use_state_eq(|| false);
    use_effect_with((), {
        let (store, demo, onexit) = (store.clone(), demo.setter(), props.onexit.clone());
        move |()| {
            spawn_local(async move {
                match load(&store).await {
                    Ok(loaded) => demo.set(Some(Rc::new(RefCell::new(loaded)))),
                    Err(cause) => {
                        onexit.emit(());
                        store.dispatch(Action::Notify(Notice::new(cause)));
                    }
                }
            })
        }
    });
    let resume = {
        let (store, is_handed_over) = (store.clone(), is_handed_over.setter());
        Callback::from(move |()| {
            store.dispatch(Action::Leave);
            store.dispatch(Action::DismissNotice);
            is_handed_over.set(false);
        })
    };
    let hand_over = {
        let (demo, is_handed_over) = ((*demo).clone(), is_handed_over.setter());
        Callback::from(move |()| {
            let Some(demo) = demo.as_ref().map(|demo| demo.borrow()) else { return };
            let site =
                demo.attempt().lesson.site.as_ref().map_or(&store.settings.site, |site| &site.value).clone();
            let (player, draft) = (Player::new(demo.session().clone()), draft_of(demo.script().clone()));
            store.dispatch(Action::Visit(Box::new(Visit {
                site,
                player,
                draft,
                view: Some(View::Simulate),
                banner: None,
            })));
            is_handed_over.set(true);
        })
    };
    use_page_attribute("data-demo", (!*is_handed_over).then_some(""));
    // Effects can run well after the drawing. One listener that is always there misses no key in between.
    let onkey = use_mut_ref(Callback::noop);
    onkey.replace(if *is_handed_over { Callback::noop() } else { hand_over.clone() });
    use_effect_with((), move |()| {
        let keys = EventListener::new(&window(), "keydown", move |event| press(event, &onkey.borrow()));
        move || drop(keys)
    });
    use_effect_with((demo.is_some(), *is_handed_over), {
        let (demo, resume) = ((*demo).clone(), resume.clone());
        move |&(_, is_handed_over)| {
            let idle = is_handed_over.then(|| when_idle(&resume));
            let running = demo.filter(|_| !is_handed_over).map(|demo| {
                let mut count = (0..FRAMES_IN_A_WAIT).cycle();
                Interval::new(FRAME_MILLISECONDS, move || {
                    // With reduced motion, each caption has one picture that stands still.
                    match (host().prefers_stillness(), count.next()) {
                        (false, _) => demo.borrow_mut().next_frame(),
                        (true, Some(0)) => demo.borrow_mut().next_still(),
                        (true, _) => return,
                    }
                    redraw.force_update();
                })
            });
            move || drop((idle, running))
        }
    });
    if *is_handed_over {
        return html! {
            <section class="demo-bar" aria-label="Demo">
                <p><strong>{ "It is yours. " }</strong>{ "Press Play, or try anything. The demo comes back after a quiet minute." }</p>
                <Button label="Resume the demo" icon={Icon::PLAY} onclick={resume} />
                <Button label="End the demo" onclick={&props.onexit} />
            </section>
        };
    }
    html! {
        <main class="demo" onclick={hand_over.reform(drop)}>
            if let Some(demo) = demo.as_ref().map(|demo| demo.borrow()) {
                <h1>{ &demo.attempt().lesson.title }</h1>
                <p class="caption" aria-live="polite">{ &demo.step().text }</p>
                { picture(&demo) }
                <button type="button" class="button">{ "Touch anywhere to try it yourself" }</button>
            }
        </main>
    }
}

async fn load(store: &Store) -> Result<Demo, String> {
    let mut scenes = Vec::new();
    for name in Catalogue::built_in().demo {
        scenes.push(library::begin(store, &name, library::fetch(&name).await?).await?.1);
    }
    Ok(Demo::new(scenes))
}

/// Keys such as F11 and Alt-Tab are for whoever sets the screen up.
fn press(event: &Event, hand_over: &Callback<()>) {
    use wasm_bindgen::JsCast;
    let is_typing = |key: &KeyboardEvent| {
        let is_plain = !(key.ctrl_key() || key.alt_key() || key.meta_key());
        is_plain && (key.key().chars().count() == 1 || matches!(key.key().as_str(), "Enter" | "Escape"))
    };
    if event.dyn_ref().is_some_and(is_typing) {
        hand_over.emit(());
    }
}

/// It waits for as long as the listeners are kept.
fn when_idle(then: &Callback<()>) -> Vec<EventListener> {
    let then = then.clone();
    let wait = move || {
        let then = then.clone();
        Timeout::new(IDLE_MILLISECONDS, move || then.emit(()))
    };
    let timer = Rc::new(RefCell::new(wait()));
    let listen = |name| {
        let (timer, wait, options) =
            (timer.clone(), wait.clone(), EventListenerOptions::run_in_capture_phase());
        EventListener::new_with_options(&window(), name, options, move |_| drop(timer.replace(wait())))
    };
    ["pointerdown", "pointermove", "keydown", "wheel"].map(listen).into()
}

/// One lane for each GPU of the scene's node, with time running to the right.
fn picture(demo: &Demo) -> Html {
    let (world, blocks, span) = (demo.session().world(), demo.blocks(), demo.span());
    let site = world.simulation().site();
    let node = blocks.first().and_then(|block| block.job.allocation.as_ref()?.nodes().next());
    let lanes = node.map_or(1, |node| site.node(node).gpus.len());
    let percent =
        |time: Time| 100.0 * (time.min(span.end) - span.start) as f64 / (span.end - span.start) as f64;
    let place = |Block { gpus, times, .. }: &Block, end: Time| {
        let (left, right) = (percent(times.start), percent(end));
        format!("left:{left:.2}%;width:{:.2}%;--first:{};--count:{}", right - left, gpus.start, gpus.len())
    };
    let booking = |block: &Block| {
        let style = place(block, block.job.end_time.unwrap_or(block.times.end));
        html! { <div class="block booked" {style} data-colour={colour(demo, &block.job)}>{ label(site, &block.job) }</div> }
    };
    let block = |block: &Block| {
        let (Block { job, gpus, times }, style) = (block, place(block, block.times.end));
        let notice =
            job.preemption.map(|claim| format!("width:{:.2}cqw", percent(times.end) - percent(claim.time)));
        html! {
            <div key={format!("{}.{}.{}", job.id, job.restarts, gpus.start)} class="block" {style} data-colour={colour(demo, job)}>
                if let Some(style) = notice { <span class="notice-period" {style} /> }
                { label(site, job) }
            </div>
        }
    };
    let waiting = world.simulation().controller().active_jobs().filter(|job| job.is_pending());
    html! {
        <div class="picture" role="img" aria-label={describe(world.simulation().controller())}>
            <div class="lanes" style={format!("--lanes:{lanes}")}>
                for lane in 1..=lanes { <span class="lane">{ format!("Processor {lane}") }</span> }
                <div class="blocks">{ for blocks.iter().filter(|block| block.job.holds_nodes()).map(booking) }</div>
                <div class="blocks">{ for blocks.iter().map(block) }</div>
                <span class="now" style={format!("left:{:.2}%", percent(world.now()))}><span>{ format_moment_as(world.now(), "%H:%M") }</span></span>
            </div>
            <div class="waiting">
                <h2>{ "Waiting" }</h2>
                for job in waiting { <div class="block" data-colour={colour(demo, job)}>{ label(site, job) }</div> }
            </div>
        </div>
    }
}

fn describe(controller: &Controller) -> String {
    let list = |is_listed: fn(&Job) -> bool| {
        let name = |job: &Job| format!("{} ({})", controller.site().accounts.user(job.user).name, job.name);
        let jobs = controller.active_jobs().filter(|job| is_listed(job));
        let names: Vec<String> = jobs.map(|job| name(job)).collect();
        if names.is_empty() { "nobody".to_owned() } else { names.join(", ") }
    };
    format!("Running: {}. Waiting: {}.", list(Job::holds_nodes), list(Job::is_pending))
}

fn label(site: &Site, job: &Job) -> Html {
    html! { <><strong>{ &site.accounts.user(job.user).name }</strong><span>{ &job.name }</span></> }
}

/// The hero has the accent, and each other user keeps one colour.
fn colour(demo: &Demo, job: &Job) -> &'static str {
    let uid = demo.session().world().simulation().site().accounts.user(job.user).uid;
    if job.user == demo.attempt().learner() { "mine" } else { ["one", "two"][uid as usize % 2] }
}
