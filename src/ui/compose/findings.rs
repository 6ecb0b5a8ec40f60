//! What is wrong with the script, under the editor.

use std::rc::Rc;

use yew::prelude::*;

use super::editor::Findings;
use crate::advice::with_quick_fixes;
use crate::diagnostic::{Diagnostic, Severity, Span, apply_edits, line_of};
use crate::ui::components::{Button, Look, Tone, prose};
use crate::ui::explanation;
use crate::ui::state::{Action, Store, on};
use crate::units::count_of;

/// More than this many findings are counted, not listed.
const MOST_LISTED: usize = 50;

pub fn list(store: &Store, findings: &Rc<Findings>, select: &Callback<Span>) -> Html {
    let (listed, unlisted) = findings.diagnostics.split_at(findings.diagnostics.len().min(MOST_LISTED));
    html! {
        <>
            if listed.len() > 1 { { summary(store, findings) } }
            if !listed.is_empty() {
                <ul class="findings" aria-label="Findings" tabindex="0">
                    for diagnostic in listed { { finding(store, findings, diagnostic, select) } }
                    if !unlisted.is_empty() { <li class="faint">{ format!("and {} more", unlisted.len()) }</li> }
                </ul>
            }
        </>
    }
}

/// The list scrolls, so this says how much of it there is.
fn summary(store: &Store, findings: &Findings) -> Html {
    let has_several_fixes = findings.diagnostics.iter().filter(|found| found.fix.is_some()).count() > 1;
    let (site, draft, user) = (store.simulation().site().clone(), store.draft.clone(), store.user());
    let fix_all = on(store, move |()| {
        let fixed = draft.question(user).map(|question| with_quick_fixes(&site, &question));
        Action::Rewrite { from: draft.script.clone(), to: fixed.unwrap_or_else(|_| draft.script.clone()) }
    });
    html! {
        <div class="findings-summary">
            <p>{ tally(&findings.diagnostics) }</p>
            if store.is_loaded && has_several_fixes { <Button label="Apply all fixes" onclick={fix_all} /> }
        </div>
    }
}

fn tally(diagnostics: &[Diagnostic]) -> String {
    let count = |(severity, noun): (Severity, &str)| {
        let count = diagnostics.iter().filter(|found| found.severity == severity).count();
        (count > 0).then(|| count_of(count, noun))
    };
    let kinds = [(Severity::Error, "error"), (Severity::Warning, "warning"), (Severity::Note, "note")];
    let counts: Vec<String> = kinds.into_iter().filter_map(count).collect();
    counts.join(", ")
}

fn finding(store: &Store, findings: &Rc<Findings>, diagnostic: &Diagnostic, select: &Callback<Span>) -> Html {
    let (tone, severity) = match diagnostic.severity {
        Severity::Error => (Tone::Danger, "Error: "),
        Severity::Warning => (Tone::Warning, "Warning: "),
        Severity::Note => (Tone::Info, "Note: "),
    };
    let span = diagnostic.span.clone();
    let line = (span != (0..0)).then(|| format!("Line {}", line_of(&findings.text, span.start)));
    html! {
        <li data-tone={tone.name()}>
            { tone.icon().html() }
            <div class="stack">
                <strong><span class="unseen">{ severity }</span>{ prose(&diagnostic.message) }</strong>
                <p>
                    if let Some(help) = &diagnostic.help { { prose(help) }{ " " } }
                    { explanation::link(store, &diagnostic.code) }
                </p>
                { fix_button(store, findings, diagnostic) }
            </div>
            if let Some(label) = line {
                <Button {label} look={Look::Quiet} onclick={select.reform(move |()| span.clone())} />
            }
        </li>
    }
}

fn fix_button(store: &Store, findings: &Rc<Findings>, diagnostic: &Diagnostic) -> Option<Html> {
    let (fix, findings) = (diagnostic.fix.clone()?, findings.clone());
    let onclick = on(store, move |()| Action::Rewrite {
        from: findings.text.clone(),
        to: apply_edits(&findings.text, &fix.edits),
    });
    Some(html! { <Button label={fix.title} {onclick} /> })
}
