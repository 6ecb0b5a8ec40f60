//! What the terminal has shown.

use yew::prelude::*;

use crate::world::{Transcript, TranscriptEntry, as_shown};

#[derive(PartialEq, Properties)]
pub struct ScreenProps {
    pub transcript: Transcript,
}

#[component]
pub fn Screen(ScreenProps { transcript }: &ScreenProps) -> Html {
    let mut blocks = Vec::new();
    let mut output = String::new();
    for (_, entry) in transcript.entries() {
        match entry {
            TranscriptEntry::Output(text) => output += text,
            TranscriptEntry::Typed { prompt, line } => {
                let before = as_shown(&std::mem::take(&mut output));
                blocks.push(html! { <>{ before }<span class="prompt">{ as_shown(prompt) }</span><kbd>{ line }</kbd>{ "\n" }</> });
            }
        }
    }
    // The rest is drawn beside the cursor.
    output.truncate(output.rfind('\n').map_or(0, |end| end + 1));
    html! {
        <>
            if transcript.entries().next().is_none() {
                <p class="faint">
                    { "A simulated shell that shares this page's cluster. Try " }<kbd>{ "sinfo" }</kbd>{ ", " }
                    <kbd>{ "squeue" }</kbd>{ " or " }<kbd>{ "help" }</kbd>{ "." }
                </p>
            }
            <pre role="log" aria-label="Shell output">{ for blocks }{ as_shown(&output) }</pre>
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
