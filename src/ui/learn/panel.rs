//! The lesson, beside the ordinary views.

use gloo::timers::callback::Timeout;
use yew::prelude::*;

use super::bookmark::use_bookmark;
use super::markdown::markdown;
use super::state::{Command, Learning, view_of};
use super::{CHEAT_SHEET, library};
use crate::advice::scene::own_jobs;
use crate::lessons::{Move, Part, Step};
use crate::sched::Job;
use crate::ui::components::{Button, Icon, Look, Tone, callout, use_page_attribute};
use crate::ui::embed::Embed;
use crate::ui::frame::View;
use crate::ui::host::host;
use crate::ui::state::{Action, Store, on, use_store};
use crate::units::format_cost;

/// Long enough to see each move of a solution.
const MILLISECONDS_BETWEEN_MOVES: u32 = 700;

/// How much help the learner has asked for, and in which step.
#[derive(Clone, Copy, Default, PartialEq)]
struct Help {
    step: usize,
    hints: usize,
    shows_solution: bool,
}

struct Reader<'a> {
    store: &'a Store,
    learning: &'a Learning,
    help: Help,
    set_help: Callback<Help>,
}

#[component]
pub fn Panel() -> Html {
    let (store, help, is_folded) = (use_store(), use_state_eq(Help::default), use_state_eq(|| false));
    let course = use_memo((), |()| library::course());
    use_performance(&store);
    use_bookmark(&store);
    let index = store.learning.as_ref().map_or(0, |learning| learning.attempt.step_index());
    let point = store.learning.as_ref().and_then(|learning| learning.attempt.step()?.point);
    let has_no_job = own_jobs(store.simulation().controller(), store.user()).is_empty();
    use_page_attribute("data-lesson", Some(""));
    use_page_attribute("data-point", point.map(|part| names(part).0));
    use_page_attribute("data-no-job", has_no_job.then_some(""));
    use_effect_with(index, {
        let is_folded = is_folded.setter();
        move |&index| {
            is_folded.set(false);
            host().follow_lesson(point.map_or("", |part| names(part).0), index == 0);
        }
    });
    let Some(learning) = &store.learning else { return Html::default() };

    let (lesson, setter) = (&learning.attempt.lesson, help.setter());
    let help = if help.step == index { *help } else { Help { step: index, ..Help::default() } };
    let reader =
        Reader { store: &store, learning, help, set_help: Callback::from(move |help| setter.set(help)) };
    let is_alone = Embed::chosen() == Some(Embed::Lesson);
    let place = course.iter().position(|name| *name == learning.name).filter(|_| !is_alone);
    let number =
        place.map_or("Lesson".to_owned(), |place| format!("Lesson {} of {}", place + 1, course.len()));
    let fold = {
        let is_folded = is_folded.clone();
        move |()| is_folded.set(!*is_folded)
    };
    let leave = {
        let store = store.clone();
        move |()| {
            host().shut_terminal();
            store.dispatch(Action::Leave);
            store.dispatch(Action::Go(View::Learn, String::new()));
        }
    };
    let is_untouched =
        index == 0 && !learning.attempt.has_moved(store.player.borrow().session(), &store.lesson_script());
    html! {
        <section class={classes!("lesson", is_folded.then_some("folded"))} aria-label="Lesson">
            if is_alone { <h1 class="unseen">{ "A Slurm lesson" }</h1> }
            <div class="lesson-header">
                <div><p class="small-print">{ number }</p><h2>{ &lesson.title }</h2></div>
                <span class="fold">
                    <Button label={if *is_folded { "Unfold the lesson" } else { "Fold the lesson" }} icon={Icon::CHEVRON} icon_only=true look={Look::Quiet} onclick={fold} />
                </span>
                if !is_alone { <Button label="Leave the lesson" icon={Icon::CLOSE} icon_only=true look={Look::Quiet} onclick={leave} /> }
            </div>
            if is_alone { { views(&store) } }
            <div class="lesson-body">
                <ol class="lesson-steps">{ for lesson.steps.iter().enumerate().map(|(at, step)| reader.step(at, step)) }</ol>
                if index == lesson.steps.len() {
                    <div class="lesson-end stack">
                        <h3 tabindex="-1">{ Icon::CHECK.html() }{ "Lesson complete" }</h3>
                        if !is_alone { { way_on(place.map(|place| course.get(place + 1))) } }
                    </div>
                }
            </div>
            <div class="lesson-footer">
                <Button label="Back a step" icon={Icon::STEP_BACK} look={Look::Quiet} disabled={is_untouched} onclick={command(&store, || Command::StepBack)} />
                <Button label="Reset the lesson" look={Look::Quiet} disabled={is_untouched} onclick={command(&store, || Command::Reset)} />
            </div>
            <p class="unseen" role="status">
                { learning.attempt.step().map_or("Lesson complete.".to_owned(), |step| format!("Step {}: {}", index + 1, step.title)) }
            </p>
        </section>
    }
}

/// Makes the next move of a solution, or of a wait, whenever the player rests.
#[hook]
fn use_performance(store: &Store) {
    let next = store.learning.as_ref().and_then(|learning| learning.performance.next_move());
    let rest = next.filter(|_| !store.player.borrow().is_moving());
    let rest = rest.map(|next| if next.line == 0 { 0 } else { MILLISECONDS_BETWEEN_MOVES });
    let next_move = command(store, || Command::NextMove);
    use_effect_with((store.revision, rest), move |&(_, rest)| {
        let timer = rest.map(|rest| Timeout::new(rest, move || next_move.emit(())));
        move || drop(timer)
    });
}

impl Reader<'_> {
    fn step(&self, at: usize, step: &Step) -> Html {
        let (index, title) = (self.learning.attempt.step_index(), self.fill(&step.title));
        let mark = html! { <span class="lesson-mark" aria-hidden="true">if at < index { { Icon::CHECK.html() } } else { { at + 1 } }</span> };
        match at.cmp(&index) {
            std::cmp::Ordering::Less => html! {
                <li class="done">
                    <details open={at + 1 == index && !step.done.is_empty()}>
                        <summary>{ mark }<span class="unseen">{ "Done: " }</span>{ title }</summary>
                        { self.prose(if step.done.is_empty() { &step.text } else { &step.done }) }
                    </details>
                </li>
            },
            std::cmp::Ordering::Equal => html! {
                <li class="current" aria-current="step">
                    <h3 tabindex="-1">{ mark }{ title }</h3>
                    { self.instructions(step) }
                </li>
            },
            std::cmp::Ordering::Greater => html! { <li class="ahead"><p>{ mark }{ title }</p></li> },
        }
    }

    fn instructions(&self, step: &Step) -> Html {
        let (store, help) = (self.store, self.help);
        let more_help = |more: Help| self.set_help.reform(move |()| more);
        html! {
            <div class="stack">
                { self.prose(&step.text) }
                <div class="nudge" role="status">
                    if let Some(nudge) = &self.learning.nudge { { callout(Tone::Warning, self.prose(nudge)) } }
                </div>
                <div class="row next">{ self.waiting(step) }{ self.pointer(step) }</div>
                <div class="hints stack" role="status">
                    for hint in step.hints.iter().take(help.hints) { { callout(Tone::Info, self.prose(hint)) } }
                </div>
                if help.shows_solution { { self.solution(step) } }
                <div class="row help">
                    if !step.hints.is_empty() {
                        <Button
                            label={if help.hints == 0 || step.hints.len() == 1 { "Hint" } else { "Another hint" }}
                            look={Look::Quiet}
                            disabled={help.hints >= step.hints.len()}
                            onclick={more_help(Help { hints: help.hints + 1, ..help })}
                        />
                    }
                    if step.has_goal() {
                        <Button
                            label={if help.shows_solution { "Hide the solution" } else { "Show the solution" }}
                            look={Look::Quiet}
                            onclick={more_help(Help { shows_solution: !help.shows_solution, ..help })}
                        />
                    }
                    if step.is_optional {
                        <Button
                            label={if step.has_goal() { "Move on" } else { "Next" }}
                            title="Go on to the next step"
                            look={if step.has_goal() { Look::Quiet } else { Look::Primary }}
                            onclick={command(store, || Command::Skip)}
                        />
                    }
                </div>
            </div>
        }
    }

    /// A way to the part that matters, when another view is showing.
    fn pointer(&self, step: &Step) -> Html {
        let elsewhere = |part| Some((part, view_of(part).filter(|&view| view != self.store.view)?));
        html! {
            if let Some((part, view)) = step.point.and_then(elsewhere) {
                <Button
                    label={format!("Go to {}", names(part).1)}
                    look={if self.is_waiting(step) { Look::Plain } else { Look::Primary }}
                    onclick={on(self.store, move |()| { host().point_at(names(part).0); Action::Show(view) })}
                />
            }
        }
    }

    /// The clock stands still, and a newcomer would otherwise wait for it.
    fn waiting(&self, step: &Step) -> Html {
        let wait = |label: &'static str, look, until: Move| {
            html! { <Button {label} icon={Icon::FORWARD} {look} onclick={command(self.store, move || Command::Wait(until.clone()))} /> }
        };
        let asks_for = |wanted: Move| step.solution.iter().any(|next| next.value == wanted);
        html! {
            if self.is_waiting(step) {
                if asks_for(Move::WaitForEnd) {
                    { wait("Skip to its end", Look::Primary, Move::WaitForEnd) }
                } else {
                    { wait("Skip to its start", Look::Primary, Move::WaitForStart) }
                }
            }
        }
    }

    fn is_waiting(&self, step: &Step) -> bool {
        let jobs = own_jobs(self.store.simulation().controller(), self.store.user());
        // Skipping would be a trap while the step still asks for the node to be reclaimed.
        let is_ready = |job: &Job| {
            job.preemption.is_some()
                || job.restarts > 0
                || step.solution.iter().all(|next| next.value != Move::Reclaim)
        };
        step.solution.iter().any(|next| match next.value {
            Move::WaitForEnd => jobs.iter().any(|job| !job.is_finished() && is_ready(job)),
            Move::WaitForStart => jobs.iter().any(|job| job.is_pending()),
            _ => false,
        })
    }

    fn solution(&self, step: &Step) -> Html {
        html! {
            <div class="solution stack">
                <ol>for next in &step.solution { <li>{ self.prose(&next.value.in_words()) }</li> }</ol>
                <div><Button label="Do it for me" icon={Icon::PLAY} onclick={command(self.store, || Command::Solve)} /></div>
            </div>
        }
    }

    fn prose(&self, text: &str) -> Html {
        markdown(
            &self.fill(text),
            4,
            Some(&Callback::from(|command: String| host().put_in_terminal(&command))),
        )
    }

    fn fill(&self, text: &str) -> String {
        self.learning.attempt.fill(text, &self.store.world, format_cost)
    }
}

/// `next` is `None` for a lesson outside the course, and `Some(None)` for its last.
fn way_on(next: Option<Option<&String>>) -> Html {
    let (label, href) = match next {
        Some(Some(name)) => ("Next lesson", library::href(name)),
        Some(None) => ("Get your script and cheat sheet", library::href(CHEAT_SHEET)),
        None => ("All lessons", View::Learn.fragment()),
    };
    html! { <a class="button primary" {href}>{ label }</a> }
}

/// An embedded lesson has no header to choose a view in.
fn views(store: &Store) -> Html {
    html! {
        <nav class="navigation" aria-label="Views">
            for view in [View::Compose, View::Simulate, View::Cluster] {
                <a href={view.fragment()} aria-current={(view == store.view).then_some("page")}>{ view.title() }</a>
            }
        </nav>
    }
}

fn command(store: &Store, command: impl Fn() -> Command + 'static) -> Callback<()> {
    on(store, move |()| Action::Learn(command()))
}

/// The class of a part's element, and what a button calls it.
fn names(part: Part) -> (&'static str, &'static str) {
    match part {
        Part::Terminal => ("terminal", "the terminal"),
        Part::Script => ("script", "the script"),
        Part::Resources => ("resources", "Resources"),
        Part::Estimate => ("estimate", "the estimate"),
        Part::Job => ("my-job", "My job"),
        Part::Queue => ("queue", "the queue"),
        Part::Nodes => ("nodes", "the nodes"),
        Part::Timeline => ("timeline", "Jobs by node"),
        Part::Trends => ("trends", "Trends"),
        Part::Cluster => ("cluster", "the Cluster view"),
        Part::Usage => ("usage", "the Usage view"),
    }
}
