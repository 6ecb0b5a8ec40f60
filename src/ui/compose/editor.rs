//! The script editor. CodeMirror draws it, and asks `Assistant` for everything that it knows.

use std::rc::Rc;

use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::prelude::*;

use crate::advice::assist::{self, Utf16};
use crate::diagnostic::{Diagnostic, Span};
use crate::format::json;
use crate::site::Site;
use crate::ui::components::Same;
use crate::ui::host::{CodeMirror, host};

#[derive(PartialEq, Properties)]
pub struct EditorProps {
    /// Its accessible name.
    pub label: AttrValue,
    /// Read at first and whenever `rewrites` changes. Between those, what the user types is ahead of it.
    pub text: AttrValue,
    pub rewrites: u32,
    pub site: Same<Site>,
    pub onchange: Callback<String>,
    #[prop_or_default]
    pub findings: Option<Rc<Findings>>,
    /// Each new `Rc` selects its span and takes the focus.
    #[prop_or_default]
    pub selection: Option<Rc<Span>>,
}

/// Diagnostics with the text that they are about, which the user may since have changed.
#[derive(Debug, PartialEq)]
pub struct Findings {
    pub text: String,
    pub diagnostics: Vec<Diagnostic>,
}

#[component]
pub fn Editor(props: &EditorProps) -> Html {
    let (parent, editor) = (use_node_ref(), use_mut_ref(|| None::<CodeMirror>));
    let assistant = Assistant {
        label: props.label.to_string(),
        text: props.text.to_string(),
        site: props.site.0.clone(),
        onchange: props.onchange.clone(),
    };
    // Completion offers the site's own values, so another site gets another editor.
    let site = Rc::as_ptr(&props.site.0);
    use_effect_with(site, {
        let (parent, editor) = (parent.clone(), editor.clone());
        move |_| {
            editor.replace(
                parent.cast::<Element>().map(|parent| host().create_editor(&parent, assistant.into())),
            );
            move || editor.take().iter().for_each(CodeMirror::destroy)
        }
    });
    use_effect_with(props.rewrites, {
        let (editor, text) = (editor.clone(), props.text.clone());
        move |_| editor.borrow().iter().for_each(|editor| editor.set_text(&text))
    });
    use_effect_with((props.findings.clone(), site), {
        let editor = editor.clone();
        move |(findings, _)| {
            if let (Some(editor), Some(findings)) = (&*editor.borrow(), findings) {
                editor.set_findings(
                    &findings.text,
                    &json(&assist::findings(&findings.text, &findings.diagnostics)),
                );
            }
        }
    });
    use_effect_with(props.selection.as_ref().map(Rc::as_ptr), {
        let (selection, text) = (props.selection.clone(), props.text.clone());
        move |_| {
            if let (Some(editor), Some(span)) = (&*editor.borrow(), selection) {
                let range = Utf16::new(&text).range(&span);
                editor.select(range.from, range.to);
            }
        }
    });
    html! { <div class="editor" ref={parent} /> }
}

/// `EditorOptions` in `web/editor/editor.ts`.
#[wasm_bindgen(getter_with_clone)]
pub struct Assistant {
    #[wasm_bindgen(readonly)]
    pub label: String,
    #[wasm_bindgen(readonly)]
    pub text: String,
    site: Rc<Site>,
    onchange: Callback<String>,
}

#[wasm_bindgen]
impl Assistant {
    pub fn changed(&self, text: String) {
        self.onchange.emit(text);
    }

    pub fn tokens(&self, text: &str) -> String {
        json(&assist::tokens(text))
    }

    pub fn completions(&self, text: &str, position: usize) -> String {
        json(&assist::completions(&self.site, text, position))
    }

    pub fn hover(&self, text: &str, position: usize) -> String {
        json(&assist::hover(&self.site, text, position))
    }
}
