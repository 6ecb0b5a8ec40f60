//! What the terminal has shown.

use yew::prelude::*;

use crate::world::{Transcript, TranscriptEntry, as_shown};

const LINES_IN_A_BLOCK: usize = 100;

#[derive(PartialEq, Properties)]
pub struct ScreenProps {
    pub transcript: Transcript,
}

#[component]
pub fn Screen(ScreenProps { transcript }: &ScreenProps) -> Html {
    let mut exchanges = exchanges(transcript);
    // The rest is drawn beside the cursor.
    if let Some(Exchange { output, .. }) = exchanges.last_mut() {
        output.truncate(output.rfind('\n').map_or(0, |end| end + 1));
    }
    html! {
        <>
            if exchanges.iter().all(|exchange| exchange.typed.is_none()) {
                <p class="faint">
                    { "A simulated shell that shares this page's cluster. Try " }<kbd>{ "sinfo" }</kbd>{ ", " }
                    <kbd>{ "squeue" }</kbd>{ " or " }<kbd>{ "help" }</kbd>{ "." }
                </p>
            }
            <pre role="log" aria-label="Shell output" tabindex="0">{ for exchanges.iter().map(Exchange::html) }</pre>
        </>
    }
}

/// What has been written since the last newline, such as the question of `read -p`.
pub fn unfinished_line(transcript: &Transcript) -> String {
    let mut line = String::new();
    for (_, entry) in transcript.entries().rev() {
        let TranscriptEntry::Output(text) = entry else { break };
        line.insert_str(0, text.rsplit('\n').next().unwrap_or_default());
        if text.contains('\n') {
            break;
        }
    }
    line
}

/// A typed line and all that followed it.
struct Exchange<'a> {
    /// It never changes, so a screen reader hears only what is new.
    number: u64,
    /// The prompt and the line.
    typed: Option<(&'a str, &'a str)>,
    output: String,
}

fn exchanges(transcript: &Transcript) -> Vec<Exchange<'_>> {
    let mut exchanges: Vec<Exchange> = Vec::new();
    for (number, entry) in transcript.entries() {
        match (entry, exchanges.last_mut()) {
            (TranscriptEntry::Output(text), Some(last)) => last.output += text,
            (TranscriptEntry::Output(text), None) => {
                exchanges.push(Exchange { number, typed: None, output: text.clone() })
            }
            (TranscriptEntry::Typed { prompt, line }, _) => {
                exchanges.push(Exchange { number, typed: Some((prompt, line)), output: String::new() });
            }
        }
    }
    exchanges
}

impl Exchange<'_> {
    fn html(&self) -> Html {
        html! {
            <span key={self.number}>
                if let Some((prompt, line)) = self.typed {
                    <span class="prompt">{ as_shown(prompt) }</span><kbd>{ line }</kbd>{ "\n" }
                }
                { blocks(&as_shown(&self.output)) }
            </span>
        }
    }
}

/// The browser draws a block only when it is in sight. Unlike the rows of a long list it stays in the
/// page, so all of the output can be searched and copied, and a screen reader hears it once.
fn blocks(output: &str) -> Html {
    let lines: Vec<&str> = output.split_inclusive('\n').collect();
    // The last lines are plain text, since the view is at the end and more may be added to them.
    let (earlier, last) =
        lines.split_at(lines.len().saturating_sub(LINES_IN_A_BLOCK) / LINES_IN_A_BLOCK * LINES_IN_A_BLOCK);
    html! {
        <>
            <>for block in earlier.chunks(LINES_IN_A_BLOCK) { <span class="output-block">{ block.concat() }</span> }</>
            { last.concat() }
        </>
    }
}
