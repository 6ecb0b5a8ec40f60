//! A job's script as it runs: its current line, its variables and its output so far.

use web_sys::HtmlElement;
use yew::prelude::*;

use crate::shell::files::path;
use crate::ui::components::{Button, Icon, with_detail};
use crate::world::{JobProgress, OutputFile, as_shown};

/// Of a long script, the lines round the current one.
const MOST_LINES: usize = 400;
/// Of a long output, its end.
const MOST_OUTPUT_BYTES: usize = 20_000;
const MOST_VARIABLES: usize = 100;

#[derive(PartialEq, Properties)]
pub struct ScriptRunProps {
    pub progress: JobProgress,
    /// Runs to the next line. `None` when there will be no more.
    pub onstep: Option<Callback<()>>,
}

#[component]
pub fn ScriptRun(ScriptRunProps { progress, onstep }: &ScriptRunProps) -> Html {
    let (listing, current) = (use_node_ref(), use_node_ref());
    let number = progress.line.unwrap_or(0) as usize;
    // Until it begins, the first command is what there is to see.
    let first_command =
        || progress.script.lines().position(|line| !is_comment(line)).map_or(0, |index| index + 1);
    let in_view = if number == 0 && onstep.is_some() { first_command() } else { number };
    // The variables and the output take their room from the listing.
    use_effect_with((in_view, progress.variables.len(), progress.outputs.len(), onstep.is_some()), {
        let (listing, current) = (listing.clone(), current.clone());
        move |_| centre(&listing, &current)
    });
    let lines =
        (1..).zip(progress.script.lines()).skip(number.saturating_sub(MOST_LINES / 2)).take(MOST_LINES);
    let place = match progress.line {
        Some(line) if progress.is_running => format!("at line {line}"),
        Some(line) => format!("ended at line {line}"),
        None => "not begun".to_owned(),
    };
    html! {
        <>
            // Once the job is over, what it printed is what there is to read.
            if onstep.is_none() { <>{ for progress.outputs.iter().map(output) }</> }
            <div class="pane-header">
                <h3>{ "Script" }</h3><span class="faint">{ place }</span>
                if let Some(onclick) = onstep { <Button label="Next line" icon={Icon::NEXT_LINE} onclick={onclick.clone()} /> }
            </div>
            <div class={classes!("listing", progress.is_running.then_some("running"))} ref={listing} role="group" aria-label="The job's script" tabindex="0">
                for (index, line) in lines {
                    <p
                        ref={if index == in_view { current.clone() } else { NodeRef::default() }}
                        class={is_comment(line).then_some("faint")}
                        data-line={index.to_string()}
                        aria-current={(index == number).then_some("step")}
                    >
                        <span>{ line }</span>
                    </p>
                }
            </div>
            if !progress.variables.is_empty() {
                <div class="variables" role="group" aria-label="Variables" tabindex="0">
                    for (name, value) in progress.variables.iter().take(MOST_VARIABLES) {
                        <p><span class="token-variable">{ name }</span>{ "=" }{ &value[..value.floor_char_boundary(MOST_OUTPUT_BYTES / MOST_VARIABLES)] }</p>
                    }
                </div>
            }
            if onstep.is_some() { <>{ for progress.outputs.iter().map(output) }</> }
        </>
    }
}

fn output(OutputFile { path, text }: &OutputFile) -> Html {
    let (name, end) = (
        path::base_name(path),
        &text[text.ceil_char_boundary(text.len().saturating_sub(MOST_OUTPUT_BYTES))..],
    );
    html! {
        <>
            <div class="pane-header"><h3>{ "Output" }</h3><code class="faint">{ with_detail(name, "Where it is", path) }</code></div>
            <div class="output" role="group" aria-label={format!("Output in {name}")} tabindex="0">
                if text.is_empty() { <p class="faint">{ "The file is empty." }</p> } else { <pre>{ as_shown(end) }</pre> }
            </div>
        </>
    }
}

fn is_comment(line: &str) -> bool {
    line.trim_start().chars().next().is_none_or(|first| first == '#')
}

/// Scrolls the listing alone, where `scrollIntoView` would move the page too.
fn centre(listing: &NodeRef, line: &NodeRef) {
    if let (Some(listing), Some(line)) = (listing.cast::<HtmlElement>(), line.cast::<HtmlElement>()) {
        listing.set_scroll_top(line.offset_top() - (listing.client_height() - line.offset_height()) / 2);
    }
}
